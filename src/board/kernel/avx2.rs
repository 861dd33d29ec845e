//! The AVX2 kernel: a row, a column and two diagonals in the four lanes of one register.
//!
//! Moves come from a parallel-prefix fill along all four lines at once, as Toshihiko Okuhara
//! vectorised it. Flips are by acepck's method: a mask for each ray, a borrow upward and a
//! comparison downward.
//!
//! PEXT is left out on purpose: it would gain under 2%, and is very slow on Zen 1 and 2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::BitXor;

use bytemuck::cast;

use super::lines::{LINES, RAYS, STEPS, WITHIN_REACH};
use super::{Kernel, Loaded};
use crate::board::{BORDER, Bitboard, Board, OUTER_ROWS, SIDE_COLUMNS, Square};

/// The search for stable discs spreads this many rounds before it checks whether any were added.
const ROUNDS_PER_CHECK: usize = 3;

/// Proof that the CPU has AVX2, BMI1, BMI2, LZCNT and POPCNT. Only [`Avx2::detect`] builds one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

/// The same set in each of four lanes. Only an [`Avx2`] token builds one.
#[derive(Clone, Copy)]
pub(crate) struct Fourfold(pub(super) __m256i);

impl BitXor for Fourfold {
    type Output = Fourfold;

    #[inline(always)]
    fn bitxor(self, other: Fourfold) -> Fourfold {
        // SAFETY: `self` proves that the CPU has AVX2.
        Fourfold(unsafe { _mm256_xor_si256(self.0, other.0) })
    }
}

impl From<Fourfold> for Bitboard {
    #[inline(always)]
    fn from(set: Fourfold) -> Bitboard {
        // SAFETY: `set` proves that the CPU has AVX2.
        unsafe { _mm_cvtsi128_si64(_mm256_castsi256_si128(set.0)) as Bitboard }
    }
}

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Avx2(()))
    }

    /// The distance of `times` steps in each lane's direction.
    #[inline(always)]
    fn steps(self, times: u64) -> __m256i {
        let [row, column, diagonal, antidiagonal] = STEPS;
        let scaled = |step: u32| u64::from(step) * times;
        cast([scaled(row), scaled(column), scaled(diagonal), scaled(antidiagonal)])
    }

    /// ORs the four lanes together, and puts the result in every lane.
    #[inline(always)]
    pub(super) fn union_of_lanes(self, lanes: __m256i) -> Fourfold {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let pairs = _mm256_or_si256(lanes, _mm256_shuffle_epi32::<0b01_00_11_10>(lanes));
            Fourfold(_mm256_or_si256(pairs, swap_halves(pairs)))
        }
    }
}

/// Swaps the 128-bit halves. This is assembly because the compiler turns the intrinsic into
/// `vpermq`, which takes twice as long on AMD's CPUs.
#[inline]
#[target_feature(enable = "avx2")]
fn swap_halves(vector: __m256i) -> __m256i {
    let swapped;
    // SAFETY: the instruction is AVX, and only writes its first operand.
    unsafe {
        std::arch::asm!(
            "vperm2i128 {0}, {1}, {1}, 1",
            lateout(ymm_reg) swapped,
            in(ymm_reg) vector,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    swapped
}

impl Kernel for Avx2 {
    type Set = Fourfold;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` proves that the CPU has every feature enabled above.
        unsafe { with_features(body) }
    }

    #[inline(always)]
    fn load(self, set: Bitboard) -> Fourfold {
        // SAFETY: `self` proves that the CPU has AVX2.
        Fourfold(unsafe { _mm256_set1_epi64x(set as i64) })
    }

    #[inline(always)]
    fn moves_among(self, board: Loaded<Self>, empty: Bitboard) -> Bitboard {
        const CAN_BE_FLIPPED: [Bitboard; 4] = [!SIDE_COLUMNS, !0, !SIDE_COLUMNS, !SIDE_COLUMNS];
        let (one, two) = (self.steps(1), self.steps(2));
        // SAFETY: `self` proves that the CPU has AVX2.
        let beyond_runs = unsafe {
            let mover = board.mover.0;
            let inner = _mm256_and_si256(board.opponent.0, cast(CAN_BE_FLIPPED));
            let up_pairs = _mm256_and_si256(inner, _mm256_sllv_epi64(inner, one));
            let down_pairs = _mm256_srlv_epi64(up_pairs, one);

            // Grow runs of opposing discs from the mover's: two single steps, two double ones.
            let mut up = _mm256_and_si256(inner, _mm256_sllv_epi64(mover, one));
            let mut down = _mm256_and_si256(inner, _mm256_srlv_epi64(mover, one));
            for (above, below, step) in
                [(inner, inner, one), (up_pairs, down_pairs, two), (up_pairs, down_pairs, two)]
            {
                up = _mm256_or_si256(up, _mm256_and_si256(above, _mm256_sllv_epi64(up, step)));
                down =
                    _mm256_or_si256(down, _mm256_and_si256(below, _mm256_srlv_epi64(down, step)));
            }
            _mm256_or_si256(_mm256_sllv_epi64(up, one), _mm256_srlv_epi64(down, one))
        };
        Bitboard::from(self.union_of_lanes(beyond_runs)) & empty
    }

    #[inline(always)]
    fn loaded_flips(self, board: Loaded<Self>, square: Square) -> Fourfold {
        let rays = &RAYS[square.index()];
        let (up, down): (__m256i, __m256i) = (cast(rays.up), cast(rays.down));
        // SAFETY: `self` proves that the CPU has AVX2.
        let flips = unsafe {
            let (mover, opponent) = (board.mover.0, board.opponent.0);

            // Upward, subtracting one borrows as far as the first square that is not the
            // opponent's. The run is closed if that square is the mover's.
            let ends = _mm256_andnot_si256(opponent, up);
            let borrowed = _mm256_xor_si256(ends, _mm256_add_epi64(ends, _mm256_set1_epi64x(-1)));
            let reach = _mm256_and_si256(borrowed, up);
            let run = _mm256_andnot_si256(mover, reach);
            let up_flips = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, reach), run);

            // Downward, the run is the ray above the mover's nearest disc. It is closed if that
            // disc is nearer than any gap. No such ray has bit 63, so signed comparison is safe.
            let own = _mm256_and_si256(mover, down);
            let gaps = _mm256_xor_si256(_mm256_andnot_si256(opponent, down), own);
            let mut shadow = own;
            for times in [1, 2, 4] {
                shadow = _mm256_or_si256(shadow, _mm256_srlv_epi64(shadow, self.steps(times)));
            }
            let run = _mm256_andnot_si256(shadow, down);
            _mm256_or_si256(up_flips, _mm256_and_si256(run, _mm256_cmpgt_epi64(own, gaps)))
        };
        self.union_of_lanes(flips)
    }

    #[inline(always)]
    fn last_flip_counts(self, mover: Fourfold, square: Square) -> (i32, i32) {
        let lines = &LINES[square.index()];
        // A column or diagonal has one square in each byte, so one bit a byte packs it by row.
        // SAFETY: `self` proves that the CPU has AVX2.
        let packed = unsafe {
            let own = _mm256_and_si256(mover.0, cast(lines.squares));
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(own, _mm256_setzero_si256()))
        };
        lines.flip_counts((!Bitboard::from(mover) >> (8 * square.row())) as u8, packed as u32)
    }

    #[inline(always)]
    fn stable_opponent_discs(self, board: Board) -> Bitboard {
        let (opponent, one) = (self.load(board.opponent).0, self.steps(1));
        let empty = self.load(board.empty_squares()).0;
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            // A disc is exposed along a line that has an empty square, unless it ends that line.
            let (mut up, mut down) = (empty, empty);
            for (round, [from_below, from_above]) in WITHIN_REACH.into_iter().enumerate() {
                let step = self.steps(1 << round);
                up = _mm256_or_si256(
                    up,
                    _mm256_and_si256(cast(from_below), _mm256_sllv_epi64(up, step)),
                );
                down = _mm256_or_si256(
                    down,
                    _mm256_and_si256(cast(from_above), _mm256_srlv_epi64(down, step)),
                );
            }
            const ENDS: [Bitboard; 4] = [SIDE_COLUMNS, OUTER_ROWS, BORDER, BORDER];
            let exposed = _mm256_andnot_si256(cast(ENDS), _mm256_or_si256(up, down));

            // A stable neighbour shields a disc along the line that they share. A shift that wraps
            // lands on the end of a line, which is never exposed.
            let mut stable = _mm256_andnot_si256(self.union_of_lanes(exposed).0, opponent);
            loop {
                let mut before = stable;
                for _ in 0..ROUNDS_PER_CHECK {
                    before = stable;
                    let beside = _mm256_or_si256(
                        _mm256_sllv_epi64(stable, one),
                        _mm256_srlv_epi64(stable, one),
                    );
                    let unshielded = self.union_of_lanes(_mm256_andnot_si256(beside, exposed));
                    stable = _mm256_andnot_si256(unshielded.0, opponent);
                }
                let grown = Bitboard::from(Fourfold(stable));
                if grown == Bitboard::from(Fourfold(before)) {
                    return grown;
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        // SAFETY: a prefetch changes no memory and cannot fault, and every x86-64 CPU has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(value.cast()) }
    }
}
