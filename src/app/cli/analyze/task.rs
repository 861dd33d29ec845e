//! Searching one record for `analyze` or `solve`, and the closing lines that sum up all records.

use std::ops::AddAssign;
use std::sync::Arc;

use super::Asked;
use super::render::{self, Report};
use crate::app::cli::pipeline::{Answer, Outcome, Request, Searching, Settings, Status, Task};
use crate::eval::{DISC, Score};
use crate::notation::Record;
use crate::player::Player;
use crate::proof::Checkpoint;
use crate::request::Searched;
use crate::review::check::{self, Accuracy, Expected};
use crate::search::{Analysis, Goal, Limits};
use crate::util::text::counted;

/// From this many empties a solve takes seconds, and is worth sharing between cores.
pub(in crate::app::cli) const LONG_SOLVE_EMPTIES: u32 = 24;

/// What the user asked of each record.
pub(super) struct Search {
    pub player: Player,
    /// The options that made the player.
    pub settings: Settings,
    pub asked: Asked,
    pub checkpoint: Option<Arc<Checkpoint>>,
    pub check: bool,
}

impl Task for Search {
    type Totals = Totals;

    const COLUMNS: &[&str] = render::COLUMNS;

    fn settings(&self) -> Settings {
        let check = self.check.then(|| ("--check".to_owned(), "given".to_owned()));
        self.asked.settings().into_iter().chain(self.settings.clone()).chain(check).collect()
    }

    fn text_heading(&self) -> String {
        render::text_heading()
    }

    fn wants_all_cores(&self, record: &Record) -> bool {
        let Limits { depth, time, nodes, goal, .. } = self.asked.limits;
        let ends_at_a_depth = goal == Goal::BestMove && (depth.is_some() || time.is_none());
        let is_repeatable = nodes.is_some() || ends_at_a_depth;
        let is_long = record.game.position().empties() >= LONG_SOLVE_EMPTIES;
        self.player.is_engine() && is_long && !is_repeatable
    }

    fn answer(&self, request: Request<'_>) -> Result<Answer<Totals>, String> {
        let Request { number, record, format, engine, stop, watch } = request;
        let (position, limits) = (record.game.position(), &self.asked.of(record)?);
        let odometer = engine.odometer();
        let show = |step: &Analysis| {
            let odometer = || Arc::clone(&odometer);
            watch
                .show(|| Status::Searching(Searching { step: step.clone(), odometer: odometer() }));
        };
        let analysis = match &self.checkpoint {
            Some(checkpoint) => (engine.solve_with(&position, limits, checkpoint, stop, show))
                .map_err(|cause| cause.to_string())?,
            None => self.player.for_record(number).analyze(engine, &position, limits, stop, show),
        };

        let mut totals = Totals { nodes: analysis.nodes, accuracy: Accuracy::default() };
        let mut failure = shortfall(&analysis, limits, stop.is_raised());
        if self.check && failure.is_none() {
            let expected = Expected::of(record, limits);
            totals.accuracy = check::accuracy(&analysis, &expected);
            failure = check::verify(engine, stop, limits, &analysis, &expected).err();
        }
        let report = Report {
            number,
            record,
            searched: Searched::new(&record.game, analysis, limits, self.player.level()),
            passed_check: self.check.then_some(failure.is_none()),
        };
        Ok(Answer { text: report.render(format), failure, totals })
    }
}

/// Why the analysis is less than was asked for, if it is.
fn shortfall(analysis: &Analysis, limits: &Limits, stopped: bool) -> Option<String> {
    let cause = match limits.goal {
        _ if analysis.is_proven_for(limits) => return None,
        _ if stopped => "interrupted",
        Goal::BestMove => return None,
        Goal::Selective(_) => "not searched to that selectivity within the limits",
        _ => "not solved within the limits",
    };
    let (lowest, highest) = analysis.bounds;
    Some(if analysis.bounds == Score::UNBOUNDED {
        cause.into()
    } else {
        format!("{cause}; the score is proven to lie from {lowest} to {highest}")
    })
}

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
    if matches!(goal, Goal::BestMove | Goal::Selective(_)) && accuracy.positions > 0 {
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
