//! How hard a review looks.

use crate::search::Limits;

/// How hard a review looks. With the default, a game takes a few seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// For each move that is estimated. The default is depth 12.
    pub limits: Limits,
    /// Moves with at most this many empties before them are solved, whatever the limits. The
    /// default is 20.
    pub solve_from: u32,
}

impl Settings {
    pub(crate) const DEFAULT_DEPTH: u8 = 12;
    pub(crate) const DEFAULT_SOLVE_FROM: u32 = 20;
}

impl Default for Settings {
    fn default() -> Settings {
        let limits = Limits::depth(Settings::DEFAULT_DEPTH);
        Settings { limits, solve_from: Settings::DEFAULT_SOLVE_FROM }
    }
}
