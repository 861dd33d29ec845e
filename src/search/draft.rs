//! How deep and how carefully a position is searched.

use super::Certainty;

/// One rung of the ladder of selective searches to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rung(u8);

impl Rung {
    /// A line is skipped if it looks this many hundredths of a standard deviation too good or too
    /// bad, with the share of a normal distribution that lies within so many.
    const SIGMAS_AND_PERCENT: [(i32, u8); 4] = [(110, 73), (150, 87), (200, 95), (260, 99)];
    pub const ALL: [Rung; 4] = [Rung(0), Rung(1), Rung(2), Rung(3)];

    pub fn sigmas(self) -> i32 {
        Rung::SIGMAS_AND_PERCENT[usize::from(self.0)].0
    }
}

/// Ordered by worth: a result may stand in for any search of the same or a lower draft, so a
/// selective result never passes for an exact one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Draft {
    /// So many plies, always fewer than there are empties. A pass is not a ply.
    Plies(u8),
    /// To the end of the game, skipping unlikely lines.
    Selective(Rung),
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

    /// One byte that keeps the order.
    #[inline(always)]
    pub fn rank(self) -> u8 {
        match self {
            Draft::Plies(depth) => depth,
            Draft::Selective(Rung(rung)) => 64 + rung,
            Draft::Exact => u8::MAX,
        }
    }

    pub fn certainty(self) -> Certainty {
        match self {
            Draft::Plies(depth) => Certainty::Depth(depth),
            Draft::Selective(Rung(rung)) => {
                Certainty::Selective(Rung::SIGMAS_AND_PERCENT[usize::from(rung)].1)
            }
            Draft::Exact => Certainty::Exact,
        }
    }
}
