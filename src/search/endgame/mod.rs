//! The solver for small endgames, where nearly all nodes of a proof are.
//!
//! As in Richard Delorme's Edax, it comes in tiers, each leaner than the one above:
//!
//! | Empties | File | Move order | Remembers |
//! |---|---|---|---|
//! | 7 to 12 | `ranked` | cheapest proof first, as `ranker` guesses it | in a private `cache` |
//! | 4 to 6 | `shallow` | odd quadrants first | nothing |
//! | 1 to 3 | `last`, or `last_in_lanes` with AVX-512 | an odd square first | nothing |
//!
//! Scores here are whole discs, and every search has a null window: it asks only whether the score
//! is above a `threshold`. Final margins are even and the threshold is odd, so there are no ties
//! and the opponent's threshold is `-threshold`. A result above it is a lower bound, and one below
//! it an upper bound.

mod cache;
mod kernel;
mod last;
#[cfg(target_arch = "x86_64")]
mod last_in_lanes;
mod ranked;
pub(super) mod ranker;
mod shallow;

pub(super) use cache::LeafCache;
pub(crate) use kernel::SearchKernel;

use crate::board::{Bitboard, Board, count};

/// The largest endgame solved here. It takes so little time that it never checks for a stop.
pub(super) const MAX_LEAF_EMPTIES: i32 = 12;
const MAX_SHALLOW_EMPTIES: i32 = 6;
/// Stable discs seldom prove a threshold lower than this many discs for each empty square, less
/// one...
const STABILITY_THRESHOLD_PER_EMPTY: i32 = 2;
/// ...or one that needs all but this many of the opponent's discs to be stable.
const UNSTABLE_DISCS: i32 = 6;
/// Below every score.
const NO_MOVE: i32 = -65;

/// The quadrant that each square lies in.
static QUADRANTS: [Bitboard; 64] = {
    let (mut quadrants, mut square) = ([0; 64], 0);
    while square < 64 {
        quadrants[square] = 0x0f0f_0f0f << (square & 0b100_100);
        square += 1;
    }
    quadrants
};

/// The stability cut-off: the mover can win no disc that is stable for the opponent. Returns the
/// upper bound that follows, if it is below `threshold`.
#[inline(always)]
pub(super) fn stability_cut(board: Board, threshold: i32) -> Option<i32> {
    if threshold < STABILITY_THRESHOLD_PER_EMPTY * (board.empties() - 1)
        || 64 - 2 * (count(board.opponent) - UNSTABLE_DISCS) > threshold
    {
        return None;
    }
    let bound = 64 - 2 * count(board.stable_opponent_discs());
    (bound < threshold).then_some(bound)
}
