//! How far a match or a tournament has come.

use serde::Serialize;

use crate::app::arena::Match;

/// Why there are no more games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::app::cli) enum Status {
    Verdict,
    Complete,
    /// The SPRT has given up. To a script this is one more way to end without a verdict.
    #[serde(rename = "complete")]
    Exhausted,
    Interrupted,
    /// An engine could not be restarted, or a result could not be written.
    Failed,
    /// The files of a report lack some games.
    Partial,
}

impl Status {
    /// The status of matches that have reached their end, with so many games `scheduled` in all.
    pub fn of(matches: &[Match], scheduled: u64) -> Option<Status> {
        match matches {
            [only] if only.tally.has_verdict() => Some(Status::Verdict),
            _ if games_in(matches) == scheduled => Some(Status::Complete),
            [only] if only.tally.is_exhausted() => Some(Status::Exhausted),
            _ => None,
        }
    }

    /// `contest` is `match` or `tournament`.
    pub fn explanation(self, contest: &str) -> String {
        match self {
            Status::Verdict => "the test has its verdict".into(),
            Status::Complete => "all were played".into(),
            Status::Exhausted => "more would only repeat them".into(),
            Status::Interrupted => format!("the {contest} was interrupted"),
            Status::Failed => format!("an error ended the {contest}"),
            Status::Partial => "the others are not in these files".into(),
        }
    }
}

pub(super) fn games_in(matches: &[Match]) -> u64 {
    matches.iter().map(|it| u64::from(it.tally.games())).sum()
}
