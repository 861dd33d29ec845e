//! Searching one record for `analyze` or `solve`.

use std::num::NonZeroUsize;

use super::check::{self, Accuracy};
use super::render::{self, Report};
use super::summary::Totals;
use crate::app::cli::pipeline::{Answer, Request, Status, Task};
use crate::board::Position;
use crate::eval::Score;
use crate::notation::Record;
use crate::player::Player;
use crate::search::{Analysis, Certainty, Goal, Limits};

/// From this many empties a solve takes seconds, and is worth sharing between cores.
pub(in crate::app::cli) const LONG_SOLVE_EMPTIES: u32 = 24;

/// What the user asked of each record.
pub(super) struct Search {
    pub player: Player,
    pub limits: Limits,
    pub check: bool,
}

impl Task for Search {
    type Totals = Totals;

    const COLUMNS: &[&str] = render::COLUMNS;

    fn text_heading(&self) -> String {
        render::text_heading()
    }

    fn wants_all_cores(&self, record: &Record) -> bool {
        let Limits { depth, nodes, goal, .. } = self.limits;
        let is_repeatable = nodes.is_some() || goal == Goal::BestMove && depth.is_some();
        let is_long = record.game.position().empties() >= LONG_SOLVE_EMPTIES;
        self.player.is_engine() && is_long && !is_repeatable
    }

    fn answer(&self, mut request: Request<'_>) -> Result<Answer<Totals>, String> {
        let position = request.record.game.position();
        let mut player = self.player.for_record(request.number);
        let analysis =
            player.search(request.engine, &position, &self.limits, request.stop, |step| {
                request.watch.show(|| Status { text: render::progress(step), steps: None });
            });

        let mut totals = Totals { nodes: analysis.nodes, accuracy: Accuracy::default() };
        let mut failure = self.shortfall(&position, &analysis, request.stop.is_raised());
        if self.check && failure.is_none() {
            let listed = check::listed_scores(request.record);
            totals.accuracy = check::accuracy(&analysis, &listed);
            failure = check::verify(&mut request, &self.limits, &analysis, &listed).err();
        }
        let report = Report {
            number: request.number,
            position,
            analysis: &analysis,
            lists_moves: self.limits.multipv.is_some(),
            passed_check: self.check.then_some(failure.is_none()),
        };
        Ok(Answer { text: report.render(request.format), failure, totals })
    }
}

impl Search {
    /// Why the analysis is less than was asked for, if it is.
    fn shortfall(&self, position: &Position, analysis: &Analysis, stopped: bool) -> Option<String> {
        let cause = match self.limits.goal {
            _ if is_proven(position, analysis, &self.limits) => return None,
            _ if stopped => "interrupted",
            Goal::BestMove => return None,
            Goal::Exact | Goal::WinLossDraw => "not solved within the limits",
        };
        let (lowest, highest) = analysis.bounds;
        Some(if analysis.bounds == Score::UNBOUNDED {
            cause.into()
        } else {
            format!("{cause}; the score is proven to lie from {lowest} to {highest}")
        })
    }
}

/// Whether the score of the position and of every move asked for is proven, as far as the goal goes.
pub(super) fn is_proven(position: &Position, analysis: &Analysis, limits: &Limits) -> bool {
    let suffices = |certainty| {
        certainty == Certainty::Exact
            || certainty == Certainty::WinLossDraw && limits.goal == Goal::WinLossDraw
    };
    let wanted = position.legal_moves().take(limits.multipv.map_or(1, NonZeroUsize::get));
    suffices(analysis.certainty)
        && analysis.lines.iter().all(|line| suffices(line.certainty))
        && analysis.lines.len() >= wanted.count()
}
