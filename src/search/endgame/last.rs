//! The last four empties: the squares are arguments, and trying one is cheaper than listing moves.

use super::NO_MOVE;
use crate::board::{Bitboard, Board, Square, count};
use crate::eval::NetworkKernel;
use crate::search::worker::Worker;

impl<K: NetworkKernel> Worker<'_, K> {
    /// Tries the squares in `odd` quadrants first.
    #[inline(always)]
    pub(super) fn solve_four(&mut self, board: Board, bar: i32, odd: Bitboard) -> i32 {
        let (mut first, mut later) = (board.empty_squares() & odd, board.empty_squares() & !odd);
        let mut next = || {
            let square = Square::first_of(if first != 0 { first } else { later });
            first &= !square.bit();
            later &= !square.bit();
            square
        };
        let (a, b, c, d) = (next(), next(), next(), next());
        let choices = [(a, [b, c, d]), (b, [a, c, d]), (c, [d, a, b]), (d, [c, a, b])];
        self.best_choice(board, bar, choices, Self::solve_three)
    }

    fn solve_three(&mut self, board: Board, bar: i32, [a, b, c]: [Square; 3]) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.best_choice(
                    board,
                    bar,
                    [(a, [b, c]), (b, [a, c]), (c, [a, b])],
                    #[inline(always)]
                    |worker, board, bar, rest| worker.solve_two(board, bar, rest),
                )
            },
        )
    }

    #[inline(always)]
    fn solve_two(&mut self, board: Board, bar: i32, [a, b]: [Square; 2]) -> i32 {
        self.best_choice(
            board,
            bar,
            [(a, b), (b, a)],
            #[inline(always)]
            |worker, board, bar, rest| worker.solve_one(board, bar, rest),
        )
    }

    /// No move is made: the score is a count of discs and a count of flips.
    #[inline(always)]
    fn solve_one(&mut self, board: Board, bar: i32, square: Square) -> i32 {
        self.nodes += 1;
        let lead = 2 * count(board.mover) - 63;
        let flips = self.kernel.last_flip_count(board.mover, square);
        if flips > 0 {
            return lead + 1 + 2 * flips;
        }
        let if_nobody_moves = lead + lead.signum();
        if if_nobody_moves < bar {
            return if_nobody_moves;
        }
        match self.kernel.last_flip_count(board.opponent, square) {
            0 => if_nobody_moves,
            flips => lead - 1 - 2 * flips,
        }
    }

    /// Searches each square with the rest left to `solve_rest`, passing if none is legal.
    #[inline(always)]
    fn best_choice<const COUNT: usize, Rest: Copy>(
        &mut self,
        mut board: Board,
        mut bar: i32,
        choices: [(Square, Rest); COUNT],
        solve_rest: impl Fn(&mut Self, Board, i32, Rest) -> i32,
    ) -> i32 {
        self.nodes += 1;
        for sign in [1, -1] {
            let mut best = NO_MOVE;
            for index in 0..COUNT {
                let (square, rest) = choices[index];
                let flips = self.kernel.flips(board, square);
                if flips != 0 {
                    best = best.max(-solve_rest(self, board.played(square, flips), -bar, rest));
                    if best > bar {
                        return sign * best;
                    }
                }
            }
            if best != NO_MOVE {
                return sign * best;
            }
            (board, bar) = (board.passed(), -bar);
        }
        board.final_margin()
    }
}
