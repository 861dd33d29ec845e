//! A fault on one thread must end the search on all of them.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::super::{Pace, SearchKernel, Searcher};
use crate::board::kernel::{Kernel, Loaded, Portable};
use crate::board::{Bitboard, Position, Square};
use crate::eval::{NetworkKernel, Weights};
use crate::{Evaluator, Limits, Stop};

/// The portable kernel, but it panics on every helper thread.
#[derive(Clone, Copy)]
struct Faulty;

impl Kernel for Faulty {
    type Set = Bitboard;

    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        assert!(rayon_core::current_thread_index().is_none(), "a helper has failed");
        body()
    }

    fn load(self, set: Bitboard) -> Bitboard {
        set
    }

    fn moves_among(self, board: Loaded<Self>, empty: Bitboard) -> Bitboard {
        Portable.moves(board.board()) & empty
    }

    fn loaded_flips(self, board: Loaded<Self>, square: Square) -> Bitboard {
        Portable.flips(board.board(), square)
    }

    fn last_flip_counts(self, mover: Bitboard, square: Square) -> (i32, i32) {
        Portable.last_flip_counts(mover, square)
    }
}

type Vector = <Portable as NetworkKernel>::Vector;

/// Leaves these operations on two vectors to the portable kernel.
macro_rules! portable {
    ($($name:ident),*) => {$(
        fn $name(self, left: Vector, right: Vector) -> Vector {
            Portable.$name(left, right)
        }
    )*};
}

impl NetworkKernel for Faulty {
    type Vector = Vector;

    portable!(add_bytes, add, add_wide, multiply, dot_pairs, min, max);

    fn shift_right(self, vector: Vector, bits: i32) -> Vector {
        Portable.shift_right(vector, bits)
    }

    fn interleave(self, left: Vector, right: Vector) -> [Vector; 2] {
        Portable.interleave(left, right)
    }

    fn turn(self, vector: Vector) -> Vector {
        Portable.turn(vector)
    }
}

impl SearchKernel for Faulty {}

fn depth_reached(
    searcher: &mut Searcher,
    tools: (impl SearchKernel, Weights),
    limits: Limits,
) -> u8 {
    let (start, stop) = (&Position::START, Stop::default());
    let means = crate::search::Means {
        kernel: tools.0,
        weights: tools.1,
        notebook: None,
        stop: &stop,
        virtual_time: None,
    };
    searcher.search(means, start, &limits, &mut Pace::default(), &mut |_| {}).depth
}

#[test]
fn a_panic_on_a_helper_reaches_the_caller_and_leaves_the_searcher_usable() {
    let evaluator = Evaluator::network();
    for threads in [2, 5].map(|count| NonZeroUsize::new(count).unwrap()) {
        let searcher = &mut Searcher::new(1 << 20).unwrap().with_threads(threads).unwrap();
        let endless = || depth_reached(searcher, (Faulty, evaluator.weights()), Limits::default());
        let cause = catch_unwind(AssertUnwindSafe(endless)).unwrap_err();
        assert_eq!(cause.downcast_ref(), Some(&"a helper has failed"));
        assert_eq!(depth_reached(searcher, (Portable, evaluator.weights()), Limits::depth(9)), 9);
    }
}
