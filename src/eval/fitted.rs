//! The search's numbers that are fitted to one network, and so travel in its weights file.
//!
//! `outflank calibrate` measures them, and the search gives them their meaning. None can change an
//! exact score.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::MAX_SCORE;

/// A number for each count from 0 to 64.
pub(crate) type Table = [i16; 65];

/// The systematic errors that are taken out of every estimate, in hundredths of a disc by empties.
/// Left in, they make scores see-saw from one depth to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Biases {
    /// By how much the evaluator overrates the side to move.
    pub of_static: Table,
    /// By how much the last ply overrates the side that plays it, even after the blend.
    pub of_last_ply: Table,
}

impl Biases {
    pub const RANGE: RangeInclusive<i16> = -MAX_SCORE as i16..=MAX_SCORE as i16;
}

/// ProbCut's error model. The standard deviation of a deep score from a shallow one is the product
/// of one entry from each table. All tables but the first are in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Margins {
    /// The deviation of a one-ply score from the static score, in hundredths of a disc.
    pub by_empties: Table,
    /// By the depth of the shallow search.
    pub by_shallow_depth: Table,
    /// By the plies between the two searches.
    pub by_gap: Table,
    /// By the mover's number of moves.
    pub by_moves: Table,
    /// By the number of moves that the opponent would have.
    pub by_replies: Table,
    /// By the size of the static score in discs, whichever side leads.
    pub by_lead: Table,
}

impl Margins {
    /// Wide enough for any network, and narrow enough that no product overflows.
    pub const RANGE: RangeInclusive<i16> = 1..=1200;
}

/// The tables of the solver's move ranking. `search::endgame::ranker` defines their entries.
pub(crate) type Ordering = [i8; ORDERING_ENTRIES];
pub(crate) const ORDERING_ENTRIES: usize = 287_535;

/// The ranker's tables as a weights file holds them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StoredOrdering {
    Current(Box<Ordering>),
    /// Those of format version 2, whose features the ranker does not have. They count in the
    /// checksum that other files record, but are neither used nor written.
    Retired(Box<[i8; RETIRED_ORDERING_ENTRIES]>),
}
const RETIRED_ORDERING_ENTRIES: usize = 125_067;

/// The fitted numbers that a weights file holds. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Calibration {
    pub biases: Option<Biases>,
    pub margins: Option<Margins>,
    pub ordering: Option<StoredOrdering>,
}

/// A complete set of fitted numbers, as a search needs it.
#[derive(Clone)]
pub(crate) struct Fitted {
    pub biases: Biases,
    pub margins: Margins,
    pub ordering: Box<Ordering>,
}

impl Calibration {
    pub(super) fn is_in_range(&self) -> bool {
        let all_in =
            |words: &[i16], range: RangeInclusive<i16>| words.iter().all(|it| range.contains(it));
        all_in(cast_slice(self.biases.as_slice()), Biases::RANGE)
            && all_in(cast_slice(self.margins.as_slice()), Margins::RANGE)
    }
}
