//! The kernel for 128-bit vectors: NEON and WebAssembly, through the `wide` crate.
//!
//! Both lanes of such a vector shift the same way. So one lane holds the board, and the other holds
//! it upside down, where downward rays run upward too. This is Toshihiko Okuhara's method for SSE2.
//! Only the row is left to plain arithmetic.

use bytemuck::cast;
use wide::{u8x16, u64x2};

use super::lines::{LINES, RAYS, STEPS};
use super::portable::{beyond_runs, downward_flips, upward_flips};
use super::{Kernel, Loaded};
use crate::board::{Bitboard, SIDE_COLUMNS, Square};

/// This token needs no detection: a build either has such vectors throughout, or leaves it out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128;

/// For each square's column and diagonals: the upward ray, and the downward ray upside down.
static RAY_PAIRS: [[u64x2; 3]; 64] = {
    let (mut pairs, mut entry) = ([[u64x2::from_array([0; 2]); 3]; 64], 0);
    while entry < 64 * 3 {
        let (rays, line) = (&RAYS[entry / 3], 1 + entry % 3);
        pairs[entry / 3][entry % 3] =
            u64x2::from_array([rays.up[line], rays.down[line].swap_bytes()]);
        entry += 1;
    }
    pairs
};

/// Turns the second lane upside down.
#[inline(always)]
fn turn_second(lanes: u64x2) -> u64x2 {
    const SOURCES: u8x16 =
        u8x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 15, 14, 13, 12, 11, 10, 9, 8]);
    cast(cast::<_, u8x16>(lanes).shuffle(SOURCES))
}

#[inline(always)]
fn both_ways(set: Bitboard) -> u64x2 {
    turn_second(u64x2::splat(set))
}

/// The squares of both lanes together, the right way up.
#[inline(always)]
fn united(lanes: u64x2) -> Bitboard {
    let [upward, downward] = turn_second(lanes).to_array();
    upward | downward
}

impl Kernel for Simd128 {
    type Set = Bitboard;

    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn load(self, set: Bitboard) -> Bitboard {
        set
    }

    #[inline(always)]
    fn moves_among(self, board: Loaded<Self>, empty: Bitboard) -> Bitboard {
        let (mover, opponent) = (both_ways(board.mover), both_ways(board.opponent));
        let [_, column, diagonal, antidiagonal] = STEPS;
        let along =
            |inner, step| beyond_runs(mover, inner, |set: u64x2, steps| set << (steps * step));
        let inner = opponent & u64x2::splat(!SIDE_COLUMNS);
        let across_rows =
            along(opponent, column) | along(inner, diagonal) | along(inner, antidiagonal);

        // Toward higher bits, adding a run's first disc carries to the square past its last.
        let inner = board.opponent & !SIDE_COLUMNS;
        let in_rows = (inner + (inner & board.mover << 1))
            | beyond_runs(board.mover, inner, |set, steps| set >> steps);
        (united(across_rows) | in_rows) & empty
    }

    #[inline(always)]
    fn loaded_flips(self, board: Loaded<Self>, square: Square) -> Bitboard {
        let board = board.board();
        let (mover, opponent) = (both_ways(board.mover), both_ways(board.opponent));
        let mut flips = u64x2::ZERO;
        for &rays in &RAY_PAIRS[square.index()] {
            // Subtracting one borrows as far as the first square that is not the opponent's. The
            // run is closed if that square is the mover's.
            let ends = rays & !opponent;
            let reach = (ends ^ (ends - u64x2::ONE)) & rays;
            let run = reach & !mover;
            flips |= run & !run.simd_eq(reach);
        }
        let rays = &RAYS[square.index()];
        united(flips) | upward_flips(board, rays.up[0]) | downward_flips(board, rays.down[0])
    }

    #[inline(always)]
    fn last_flip_counts(self, mover: Bitboard, square: Square) -> (i32, i32) {
        // A column or diagonal has one square in each byte, so one bit a byte packs it by row.
        let lines = &LINES[square.index()];
        let [row, column, diagonal, antidiagonal] = lines.squares;
        let by_rows = |lines: [Bitboard; 2]| {
            let own: u8x16 = cast(u64x2::splat(mover) & u64x2::from_array(lines));
            own.simd_eq(u8x16::ZERO).to_bitmask()
        };
        let packed = by_rows([row, column]) | by_rows([diagonal, antidiagonal]) << 16;
        lines.flip_counts((!mover >> (8 * square.row())) as u8, packed)
    }
}
