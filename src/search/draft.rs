//! How deep and how carefully a position is searched.

use super::Certainty;

/// How sure ProbCut must be before it skips a line, in a search to the end of the game. Such
/// searches run from the lowest selectivity level up, and each prepares the next, as in Richard
/// Delorme's Edax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Selectivity(u8);

impl Selectivity {
    /// Each level has two numbers. The first is how far outside the window a line must look to be
    /// skipped, in hundredths of a standard deviation. The second is the percentage of a normal
    /// distribution that lies within that distance of its mean.
    const SIGMAS_AND_PERCENT: [(i32, u8); 4] = [(110, 73), (150, 87), (200, 95), (260, 99)];
    pub const ALL: [Selectivity; 4] =
        [Selectivity(0), Selectivity(1), Selectivity(2), Selectivity(3)];

    pub fn sigmas(self) -> i32 {
        Selectivity::SIGMAS_AND_PERCENT[usize::from(self.0)].0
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

    /// The certainty of a score that a search of this draft gave, and that no proof backs.
    pub fn certainty_of_estimates(self) -> Certainty {
        let level = match self {
            Draft::Plies(depth) => return Certainty::Depth(depth),
            Draft::Selective(Selectivity(level)) => usize::from(level),
            Draft::Exact => Selectivity::ALL.len() - 1,
        };
        Certainty::Selective(Selectivity::SIGMAS_AND_PERCENT[level].1)
    }
}
