//! The solver for small endgames, where nearly all nodes of a proof are.
//!
//! As in Richard Delorme's Edax, it comes in tiers, each leaner than the one above:
//!
//! | Empties | File | Move order | Remembers |
//! |---|---|---|---|
//! | 6 to 12 | `ranked` | cheapest proof first, as `ranker` guesses it, or else fewest replies | in a private `cache` |
//! | 4 and 5 | `shallow` | odd quadrants first | nothing |
//! | 1 to 3 | `last`, or `last_in_lanes` with AVX-512 | an odd square first | nothing |
//!
//! Scores here are whole discs, and every search has a null window: it asks only whether the score
//! is above a `threshold`. Final margins are even and the threshold is odd, so there are no ties
//! and the opponent's threshold is `-threshold`. A result above it is a lower bound, and one below
//! it an upper bound.

mod cache;
mod isolation;
mod kernel;
mod last;
#[cfg(target_arch = "x86_64")]
mod last_in_lanes;
mod ranked;
pub(super) mod ranker;
mod rim;
mod shallow;

pub(super) use cache::LeafCache;
pub(crate) use kernel::SearchKernel;

use crate::board::kernel::Kernel;
use crate::board::{Board, count};

/// The largest endgame solved here. Its search is so short that it never checks for a stop.
pub(super) const MAX_LEAF_EMPTIES: i32 = 12;
const MAX_SHALLOW_EMPTIES: i32 = 5;
/// Stable discs seldom cut at a low threshold, so they are counted only if the threshold is at
/// least this many discs times (empties - 1).
const STABILITY_THRESHOLD_PER_EMPTY: i32 = 2;
/// Stable discs are counted only if they would cut even with this many opposing discs unstable.
const UNSTABLE_DISCS: i32 = 6;
/// The score of having no move, which is below every real score.
const NO_MOVE: i32 = -65;

/// The stability cut-off: the mover can win no disc that is stable for the opponent. Returns the
/// upper bound that follows, if it is below `threshold`.
#[inline(always)]
pub(super) fn stability_cut(kernel: impl Kernel, board: Board, threshold: i32) -> Option<i32> {
    if threshold < STABILITY_THRESHOLD_PER_EMPTY * (board.empties() - 1)
        || 64 - 2 * (count(board.opponent) - UNSTABLE_DISCS) > threshold
    {
        return None;
    }
    let bound = 64 - 2 * count(kernel.stable_opponent_discs(board));
    (bound < threshold).then_some(bound)
}
