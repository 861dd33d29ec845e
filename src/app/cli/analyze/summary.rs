//! The closing lines on stderr.

use std::ops::AddAssign;

use crate::app::cli::pipeline::Outcome;
use crate::eval::DISC;
use crate::review::check::Accuracy;
use crate::search::Goal;
use crate::util::text::counted;

/// The sums over all records.
#[derive(Default)]
pub(super) struct Totals {
    pub nodes: u64,
    pub accuracy: Accuracy,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Totals) {
        self.nodes += other.nodes;
        self.accuracy += other.accuracy;
    }
}

/// The work done and, after `--check`, how it went.
pub(super) fn describe(outcome: &Outcome<Totals>, goal: Goal) -> String {
    let Outcome { records, failures, totals: Totals { nodes, accuracy }, elapsed, .. } = outcome;
    let (records, nodes) = (counted(records, "record"), counted(nodes, "node"));
    let seconds = elapsed.as_secs_f64();
    let work = format!("{records}, {failures} failed, {nodes}, {seconds:.3} seconds");
    if goal == Goal::BestMove && accuracy.positions > 0 {
        format!("{work}\n{}", describe_accuracy(accuracy))
    } else {
        work
    }
}

fn describe_accuracy(accuracy: &Accuracy) -> String {
    let Accuracy { positions, score_error, lists, best_moves, listed_moves, loss } = *accuracy;
    let mean_discs = |sum: u64, count: u64| sum as f64 / f64::from(DISC) / count as f64;
    let mut text = format!("mean absolute error {:.3} discs", mean_discs(score_error, positions));
    if lists > 0 {
        let percent = 100.0 * best_moves as f64 / lists as f64;
        text += &format!(", best move in {best_moves} of {lists} ({percent:.1}%)");
    }
    if listed_moves > 0 {
        text += &format!(", mean loss {:.3} discs", mean_discs(loss, listed_moves));
    }
    if listed_moves < lists {
        text += &format!(" (the chosen move is not listed in {})", lists - listed_moves);
    }
    text
}
