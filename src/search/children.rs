//! A node's moves, with what move ordering has found out about them.

use arrayvec::ArrayVec;

use crate::board::{Board, Square};

/// A move and the board that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    /// Lower is searched earlier.
    pub cost: i32,
    /// The evaluator's score for the move less the threshold, once the move has been appraised.
    pub margin: i32,
}

impl Child {
    #[inline(always)]
    pub fn new(board: Board, square: Square) -> Child {
        Child { board, square, cost: 0, margin: 0 }
    }
}

/// A set-up position may have more moves than any game reaches.
pub(super) type Children = ArrayVec<Child, 64>;

/// Cheapest first. Unlike the standard library's, this sort is inlined into the kernel's code.
#[inline(always)]
pub(super) fn sort(children: &mut [Child]) {
    for end in 1..children.len() {
        let (child, mut place) = (children[end], end);
        while place > 0 && children[place - 1].cost > child.cost {
            children[place] = children[place - 1];
            place -= 1;
        }
        children[place] = child;
    }
}
