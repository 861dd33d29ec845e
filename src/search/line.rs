//! The line of play behind a score.
//!
//! Outside [`Kernel::enter`] the portable kernel is the faster one, so cold code like this uses it.

use super::SearchKernel;
use super::draft::Draft;
use super::endgame::MAX_LEAF_EMPTIES;
use super::table::Entry;
use super::window::Window;
use super::wipe_out::{self, Reach};
use super::worker::{Aborted, Worker};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Move, Square, count, squares};
use crate::eval::MAX_SCORE;

impl<K: SearchKernel> Worker<'_, K> {
    /// The table's best moves from `board`, for at most `plies` discs.
    pub fn remembered_line(&self, mut board: Board, plies: i32) -> Vec<Move> {
        let mut line = Vec::new();
        for _ in 0..plies {
            let must_pass = Portable.moves(board) == 0;
            if must_pass {
                board = board.passed();
            }
            let Some(square) = self.remembered_move(board) else { break };
            line.extend(must_pass.then_some(Move::Pass));
            line.push(Move::Place(square));
            board = Portable.play(board, square);
        }
        line
    }

    /// Perfect play from a board whose exact score is `score`, to the end of the game. Every move
    /// is proven, so the line is right whatever the table has lost.
    pub fn proven_line(&mut self, mut board: Board, mut score: i32) -> Result<Vec<Move>, Aborted> {
        let mut line = Vec::new();
        loop {
            if Portable.moves(board) != 0 {
                let square = self.move_that_reaches(board, score)?;
                line.push(Move::Place(square));
                board = Portable.play(board, square);
            } else if Portable.moves(board.passed()) != 0 {
                line.push(Move::Pass);
                board = board.passed();
            } else {
                return Ok(line);
            }
            score = -score;
        }
    }

    fn move_that_reaches(&mut self, board: Board, score: i32) -> Result<Square, Aborted> {
        let remembered = self.remembered_move(board);
        let mut candidates: Vec<Square> = squares(Portable.moves(board)).collect();
        candidates.sort_by_cached_key(|&square| {
            (Some(square) != remembered, count(Portable.moves(Portable.play(board, square))))
        });
        if score == -MAX_SCORE {
            return Ok(candidates[0]);
        }
        if score == MAX_SCORE
            && let Some(square) = self.wipe_out_move(board, &candidates)?
        {
            return Ok(square);
        }
        let window = Window::reaching(score, Draft::Exact).flipped();
        let (&last, others) = candidates.split_last().expect("the mover has a move");
        for &square in others {
            if -self.search(Portable.play(board, square), Draft::Exact, window)? >= score {
                return Ok(square);
            }
        }
        // Some move reaches an exact score, so the last one needs no search.
        Ok(last)
    }

    /// Finds a proven wipe-out again without solving, since the board may still be nearly empty:
    /// by the shortest scan, in the table, or else by deepening as the search did.
    fn wipe_out_move(&mut self, board: Board, moves: &[Square]) -> Result<Option<Square>, Aborted> {
        let mut scans = (1..=wipe_out::MAX_PLIES).step_by(2).map(Reach::complete);
        let known = scans
            .find_map(|reach| wipe_out::winning_attack(self.kernel, board, reach))
            .or_else(|| self.shared.table.get(board)?.wipe_out_move());
        if known.is_some() {
            return Ok(known);
        }
        for depth in 2..board.empties() - MAX_LEAF_EMPTIES {
            for &square in moves {
                let child = Portable.play(board, square);
                if self.search(child, Draft::Plies(depth as u8), Window::FULL)? == -MAX_SCORE {
                    return Ok(Some(square));
                }
            }
        }
        Ok(None)
    }

    fn remembered_move(&self, board: Board) -> Option<Square> {
        self.shared.table.get(board).and_then(Entry::best_move)
    }
}
