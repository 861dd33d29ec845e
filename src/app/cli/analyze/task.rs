//! Searching one record for `analyze` or `solve`.

use super::render::{self, Report};
use super::summary::Totals;
use crate::app::cli::pipeline::{Answer, Request, Status, Task};
use crate::eval::Score;
use crate::notation::Record;
use crate::player::Player;
use crate::review::check::{self, Accuracy, Expected};
use crate::search::{Analysis, Goal, Limits};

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

    fn answer(&self, request: Request<'_>) -> Result<Answer<Totals>, String> {
        let position = request.record.game.position();
        let mut player = self.player.for_record(request.number);
        let analysis =
            player.search(request.engine, &position, &self.limits, request.stop, |step| {
                request.watch.show(|| Status { text: render::progress(step), steps: None });
            });

        let mut totals = Totals { nodes: analysis.nodes, accuracy: Accuracy::default() };
        let mut failure = self.shortfall(&analysis, request.stop.is_raised());
        if self.check && failure.is_none() {
            let expected = Expected::from(request.record);
            totals.accuracy = check::accuracy(&analysis, &expected);
            failure =
                check::verify(request.engine, request.stop, &self.limits, &analysis, &expected)
                    .err();
        }
        let report = Report {
            number: request.number,
            analysis: &analysis,
            passed_check: self.check.then_some(failure.is_none()),
        };
        Ok(Answer { text: report.render(request.format), failure, totals })
    }
}

impl Search {
    /// Why the analysis is less than was asked for, if it is.
    fn shortfall(&self, analysis: &Analysis, stopped: bool) -> Option<String> {
        let cause = match self.limits.goal {
            _ if analysis.is_proven_for(&self.limits) => return None,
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
