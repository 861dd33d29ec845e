//! Move generation and flips, once for each instruction set.
//!
//! Hot code is generic over a [`Kernel`], a token without size. An AVX2 token exists only after
//! the CPU was found to support it, so a default build is both safe and fast. For the compiler
//! to use the wider instructions, that code is `#[inline(always)]` and each call that cannot be
//! inlined (recursion, a new thread) goes through [`Kernel::enter`].

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lines;
mod portable;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use portable::Portable;

use super::{Bitboard, Board, Square};

/// The operations that are worth writing for one instruction set. All kernels agree to the bit.
pub(crate) trait Kernel: Copy + Send + Sync + 'static {
    /// Runs an `#[inline(always)]` closure, compiled for this kernel's instruction set.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    /// The squares on which the mover may play.
    fn moves(self, board: Board) -> Bitboard;

    /// The discs that a move on an empty square turns over; none if it is illegal.
    fn flips(self, board: Board, square: Square) -> Bitboard;

    /// How many discs a move on the last empty square turns over: the mover's, and the opponent's.
    fn last_flip_counts(self, mover: Bitboard, square: Square) -> [i32; 2];

    /// Asks the CPU to start loading a value that will be needed soon.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}

    /// The board after a legal move.
    #[inline(always)]
    fn play(self, board: Board, square: Square) -> Board {
        board.played(square, self.flips(board, square))
    }
}

/// The kernel that this process uses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable(Portable),
}

impl Cpu {
    /// The fastest kernel this CPU runs, unless `OUTFLANK_KERNEL=portable` asks for the plain one.
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect()
            && std::env::var_os("OUTFLANK_KERNEL").is_none_or(|name| name != "portable")
        {
            return Cpu::Avx2(avx2);
        }
        Cpu::Portable(Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(_) => "avx2",
            Cpu::Portable(_) => "portable",
        }
    }
}

/// Evaluates an expression with `$kernel` bound to the token inside a [`Cpu`].
macro_rules! with_kernel {
    ($cpu:expr, |$kernel:ident| $body:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Cpu::Avx2($kernel) => $body,
            $crate::board::kernel::Cpu::Portable($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;
