//! Up to 6 empties: ranking moves would cost more than it saves, so parity alone orders them.

use super::{NO_MOVE, odd_quadrants, stability_cut};
use crate::board::{Bitboard, Board, CORNERS};
use crate::eval::NetworkKernel;
use crate::search::worker::Worker;

impl<K: NetworkKernel> Worker<'_, K> {
    pub(super) fn solve_shallow(&mut self, board: Board, moves: Bitboard, bar: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    let replies = self.kernel.moves(board.passed());
                    return if replies == 0 {
                        board.final_margin()
                    } else {
                        -self.solve_shallow(board.passed(), replies, -bar)
                    };
                }
                if let Some(bound) = stability_cut(board, bar) {
                    return bound;
                }
                let odd = odd_quadrants(board);
                let mut best = NO_MOVE;
                let mut moves = moves;
                while moves != 0 {
                    let prefer = |set: Bitboard, wanted: Bitboard| {
                        if set & wanted != 0 { set & wanted } else { set }
                    };
                    let square =
                        crate::board::Square::first_of(prefer(prefer(moves, odd), CORNERS));
                    moves ^= square.bit();
                    let child = self.kernel.play(board, square);
                    let score = if board.empties() == 5 {
                        -self.solve_four(child, -bar, odd_quadrants(child))
                    } else {
                        -self.solve_shallow(child, self.kernel.moves(child), -bar)
                    };
                    best = best.max(score);
                    if best > bar {
                        break;
                    }
                }
                best
            },
        )
    }
}
