//! The kernel for every CPU: plain 64-bit arithmetic.

use std::ops::{BitAnd, BitOrAssign};

use super::lines::{RAYS, STEPS};
use super::{Kernel, Loaded};
use crate::board::{Bitboard, Board, SIDE_COLUMNS, Square, count};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Kernel for Portable {
    type Set = Bitboard;

    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline]
    fn load(self, set: Bitboard) -> Bitboard {
        set
    }

    #[inline]
    fn moves_among(self, board: Loaded<Self>, empty: Bitboard) -> Bitboard {
        let mut moves = 0;
        for step in STEPS {
            // A run that crosses columns cannot include columns a or h, so it never wraps.
            let inner = if step == 8 { board.opponent } else { board.opponent & !SIDE_COLUMNS };
            moves |= beyond_runs(board.mover, inner, |set, steps| set << (steps * step));
            moves |= beyond_runs(board.mover, inner, |set, steps| set >> (steps * step));
        }
        moves & empty
    }

    #[inline]
    fn loaded_flips(self, board: Loaded<Self>, square: Square) -> Bitboard {
        let board = board.board();
        let rays = &RAYS[square.index()];
        let mut flips = 0;
        for ray in rays.up {
            flips |= upward_flips(board, ray);
        }
        for ray in rays.down {
            flips |= downward_flips(board, ray);
        }
        flips
    }

    #[inline]
    fn last_flip_counts(self, mover: Bitboard, square: Square) -> (i32, i32) {
        let board = Board { mover, opponent: !mover ^ square.bit() };
        (count(self.flips(board, square)), count(self.flips(board.passed(), square)))
    }
}

/// The flips along a ray toward higher bits.
#[inline(always)]
pub(super) fn upward_flips(board: Board, ray: Bitboard) -> Bitboard {
    let ends = ray & !board.opponent;
    let closer = ends & ends.wrapping_neg() & board.mover;
    closer.saturating_sub(1) & ray
}

/// The flips along a ray toward lower bits.
#[inline(always)]
pub(super) fn downward_flips(board: Board, ray: Bitboard) -> Bitboard {
    let ends = ray & !board.opponent;
    let closer = 1 << (ends | 1).ilog2() & ends & board.mover;
    (closer << 1).wrapping_neg() & ray
}

/// The squares just past each run of up to six `inner` discs that starts beside a mover's disc.
#[inline(always)]
pub(super) fn beyond_runs<Set: Copy + BitAnd<Output = Set> + BitOrAssign>(
    mover: Set,
    inner: Set,
    shift: impl Fn(Set, u32) -> Set,
) -> Set {
    let pairs = inner & shift(inner, 1);
    let mut runs = inner & shift(mover, 1);
    runs |= inner & shift(runs, 1);
    runs |= pairs & shift(runs, 2);
    runs |= pairs & shift(runs, 2);
    shift(runs, 1)
}
