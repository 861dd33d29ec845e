//! Move generation and flips, once for each instruction set.
//!
//! Hot code is generic over a [`Kernel`], a token without size. A vector kernel's token exists only
//! after the CPU was found to support it, so a default build is both safe and fast. For the
//! compiler to use the wider instructions, that code is `#[inline(always)]` and each call that
//! cannot be inlined (recursion, a new thread) goes through [`Kernel::enter`].

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod cpu;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod lines;
mod portable;
#[cfg(any(simd128, test))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod square_lanes;
#[cfg(test)]
mod tests;

pub(crate) use cpu::{Cpu, with_kernel};
pub(crate) use lines::in_line_with;
pub(crate) use portable::Portable;
#[cfg(any(simd128, test))]
pub(crate) use simd128::Simd128;
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512, lanes::Lanes, lanes::Mask, square_lanes::SquareLanes};

use std::ops::BitXor;

use super::{Bitboard, Board, Square};

/// The operations that are worth writing for one instruction set. All kernels agree to the bit.
pub(crate) trait Kernel: Copy + Send + Sync + 'static {
    /// A set of squares in the registers that this kernel computes with; see [`Loaded`].
    type Set: Copy + BitXor<Output = Self::Set> + Into<Bitboard>;

    /// Runs an `#[inline(always)]` closure, compiled for this kernel's instruction set.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    fn load(self, set: Bitboard) -> Self::Set;

    /// The squares among `empty` on which the mover may play.
    fn moves_among(self, board: Loaded<Self>, empty: Bitboard) -> Bitboard;

    /// The discs that a move on an empty square turns over; none if it is illegal.
    fn loaded_flips(self, board: Loaded<Self>, square: Square) -> Self::Set;

    /// How many discs a move on the last empty square flips, if the mover or the opponent plays it.
    fn last_flip_counts(self, mover: Self::Set, square: Square) -> (i32, i32);

    /// The squares on which the mover may play.
    #[inline(always)]
    fn moves(self, board: Board) -> Bitboard {
        self.moves_among(Loaded::new(self, board), board.empty_squares())
    }

    /// Like [`Kernel::loaded_flips`], for a board that is not loaded.
    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> Bitboard {
        self.loaded_flips(Loaded::new(self, board), square).into()
    }

    /// See [`Board::stable_opponent_discs`].
    #[inline(always)]
    fn stable_opponent_discs(self, board: Board) -> Bitboard {
        board.stable_opponent_discs()
    }

    /// Asks the CPU to start loading a value that will be needed soon. Any address is harmless.
    #[inline(always)]
    fn prefetch<T>(self, _value: *const T) {}

    /// The board after a legal move.
    #[inline(always)]
    fn play(self, board: Board, square: Square) -> Board {
        board.played(square, self.flips(board, square))
    }
}

/// A board that stays in a kernel's registers from move to move.
///
/// In the last plies each move must wait for the flips of the one before. Taking them from a vector
/// register to a plain one and back is a third of that wait.
#[derive(Clone, Copy)]
pub(crate) struct Loaded<K: Kernel> {
    pub mover: K::Set,
    pub opponent: K::Set,
}

impl<K: Kernel> Loaded<K> {
    #[inline(always)]
    pub fn new(kernel: K, board: Board) -> Self {
        Loaded { mover: kernel.load(board.mover), opponent: kernel.load(board.opponent) }
    }

    #[inline(always)]
    pub fn board(self) -> Board {
        Board { mover: self.mover.into(), opponent: self.opponent.into() }
    }

    /// See [`Board::passed`].
    #[inline(always)]
    pub fn passed(self) -> Self {
        Loaded { mover: self.opponent, opponent: self.mover }
    }

    /// See [`Board::played`].
    #[inline(always)]
    pub fn played(self, kernel: K, square: Square, flips: K::Set) -> Self {
        // A vector is filled more quickly from memory than from the result of a shift.
        static BITS: [Bitboard; 64] = {
            let (mut bits, mut index) = ([0; 64], 0);
            while index < 64 {
                bits[index] = 1 << index;
                index += 1;
            }
            bits
        };
        let placed = self.mover ^ kernel.load(BITS[square.index()]);
        Loaded { mover: self.opponent ^ flips, opponent: placed ^ flips }
    }
}
