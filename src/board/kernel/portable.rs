//! The kernel for every CPU: plain 64-bit arithmetic.

use super::Kernel;
use super::lines::{RAYS, STEPS};
use crate::board::{Bitboard, Board, SIDE_COLUMNS, Square, count};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Kernel for Portable {
    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline]
    fn moves(self, board: Board) -> Bitboard {
        let mut moves = 0;
        for step in STEPS {
            // A run that crosses columns cannot include columns a or h, so it never wraps.
            let inner = if step == 8 { board.opponent } else { board.opponent & !SIDE_COLUMNS };
            moves |= beyond_runs(board.mover, inner, |set, steps| set << (steps * step));
            moves |= beyond_runs(board.mover, inner, |set, steps| set >> (steps * step));
        }
        moves & board.empty_squares()
    }

    #[inline]
    fn flips(self, board: Board, square: Square) -> Bitboard {
        let rays = &RAYS[square.index()];
        let mut flips = 0;
        for ray in rays.up {
            let ends = ray & !board.opponent;
            let closer = ends & ends.wrapping_neg() & board.mover;
            flips |= closer.saturating_sub(1) & ray;
        }
        for ray in rays.down {
            let ends = ray & !board.opponent;
            let closer = 1 << (ends | 1).ilog2() & ends & board.mover;
            flips |= (closer << 1).wrapping_neg() & ray;
        }
        flips
    }

    #[inline]
    fn last_flip_counts(self, mover: Bitboard, square: Square) -> [i32; 2] {
        let board = Board { mover, opponent: !mover ^ square.bit() };
        [count(self.flips(board, square)), count(self.flips(board.passed(), square))]
    }
}

/// The squares just past each run of up to six `inner` discs that starts beside a mover's disc.
#[inline(always)]
fn beyond_runs(
    mover: Bitboard,
    inner: Bitboard,
    shift: impl Fn(Bitboard, u32) -> Bitboard,
) -> Bitboard {
    let pairs = inner & shift(inner, 1);
    let mut runs = inner & shift(mover, 1);
    runs |= inner & shift(runs, 1);
    runs |= pairs & shift(runs, 2);
    runs |= pairs & shift(runs, 2);
    shift(runs, 1)
}
