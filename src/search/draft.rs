//! How deep and how carefully a position is searched.

use std::str::FromStr;

use crate::notation::ParseError;

/// How sure a search to the end of the game must be before it skips a line, from 50 to 99 percent.
///
/// A solve runs such searches from the lowest level up, and each prepares the next, as in Richard
/// Delorme's Edax. It parses from its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(u8);

impl Selectivity {
    /// Some percentages of a normal distribution, each with the distance from the mean within which
    /// it lies, in hundredths of a standard deviation. A line must look that far outside the window
    /// to be skipped. Between these points the distance is interpolated, which errs toward caution.
    const PERCENT_AND_SIGMAS: [(u8, i32); 5] =
        [(50, 68), (73, 110), (87, 150), (95, 200), (99, 260)];
    pub(super) const LOWEST: Selectivity = Selectivity(50);
    /// The levels that a search climbs by itself.
    pub(super) const ALL: [Selectivity; 4] =
        [Selectivity(73), Selectivity(87), Selectivity(95), Selectivity(99)];

    /// The level with this percentage, if it is from 50 to 99.
    pub fn new(percent: u8) -> Option<Selectivity> {
        (Selectivity::LOWEST.0..100).contains(&percent).then_some(Selectivity(percent))
    }

    /// From 50 to 99.
    pub fn percent(self) -> u8 {
        self.0
    }

    pub(super) fn sigmas(self) -> i32 {
        let points = &Selectivity::PERCENT_AND_SIGMAS;
        let above = points.partition_point(|point| point.0 < self.0).max(1);
        let ((from, low), (to, high)) = (points[above - 1], points[above]);
        low + (high - low) * i32::from(self.0 - from) / i32::from(to - from)
    }
}

impl FromStr for Selectivity {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Selectivity, ParseError> {
        let level = text.strip_suffix('%').unwrap_or(text).parse().ok().and_then(Selectivity::new);
        level.ok_or_else(|| ParseError::expected("a percentage from 50 to 99", text))
    }
}

/// The draft of a search: how much of it is left below a node.
///
/// Drafts are ordered by worth. A result may stand in for any search of the same or a lower draft,
/// so a selective result never passes for an exact one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Draft {
    /// A search to a fixed depth in plies, which is below the number of empties. A pass is no ply.
    Plies(u8),
    /// To the end of the game, skipping unlikely lines.
    Selective(Selectivity),
    /// To the end of the game, skipping nothing that could matter.
    Exact,
}

impl Draft {
    #[inline(always)]
    pub fn reaches_the_end(self) -> bool {
        !matches!(self, Draft::Plies(_))
    }

    /// The draft that is left `plies` further down.
    #[inline(always)]
    pub fn less(self, plies: u8) -> Draft {
        match self {
            Draft::Plies(depth) => Draft::Plies(depth.saturating_sub(plies)),
            to_the_end => to_the_end,
        }
    }

    /// The number of plies that this draft covers in a position.
    #[inline(always)]
    pub fn depth(self, empties: i32) -> i32 {
        match self {
            Draft::Plies(depth) => depth.into(),
            _ => empties,
        }
    }

    /// The draft as one byte, for the table. Bytes compare in the same order as drafts.
    #[inline(always)]
    pub fn rank(self) -> u8 {
        match self {
            Draft::Plies(depth) => depth,
            Draft::Selective(Selectivity(level)) => 64 + level,
            Draft::Exact => u8::MAX,
        }
    }
}
