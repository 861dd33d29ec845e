//! Proofs for games that end early with discs on both sides, because neither has a move.
//!
//! A score of 64 proves itself, since no estimate is ever that high. Any other final margin looks
//! like an estimate once the search has backed it up. It is proven here, by a full-width search in
//! which an unfinished game counts against whoever makes the claim.

use super::window::FINAL_STEP;
use crate::board::{Board, Move, Position, Side};
use crate::eval::DISC;

/// A proof is given up after so many positions. Games end early where there are few moves, so the
/// proofs that exist are small.
const MAX_POSITIONS: u32 = 10_000;

/// Perfect play to the end of the game, if both sides can hold the mover's result to `score` and
/// end the game within `plies`.
pub(super) fn proven_line(board: Board, score: i32, mut plies: i32) -> Option<Vec<Move>> {
    if score % FINAL_STEP != 0 {
        return None;
    }
    let (mut position, mut score) = (Position::from_board(board, Side::Black), score);
    let side = position.side_to_move();
    if !can_end(position, side, score, plies) || !can_end(position, side.opponent(), -score, plies)
    {
        return None;
    }
    // The mover keeps to its own proof, and the other side's covers every move.
    let mut line = Vec::new();
    while !position.is_over() {
        let mover = position.side_to_move();
        let (turn, next) = position
            .successors()
            .find(|&(turn, next)| can_end(next, mover, score, plies - cost(turn)))?;
        line.push(turn);
        (position, score, plies) = (next, -score, plies - cost(turn));
    }
    Some(line)
}

/// Whether the mover can end the game within `plies`, on `score` or more.
pub(super) fn secures(board: Board, score: i32, plies: i32) -> bool {
    can_end(Position::from_board(board, Side::Black), Side::Black, score, plies)
}

fn can_end(position: Position, side: Side, score: i32, plies: i32) -> bool {
    Claim { side, score, positions_left: MAX_POSITIONS }.holds(position, plies)
}

/// That a side can end the game on this score or more.
struct Claim {
    side: Side,
    score: i32,
    positions_left: u32,
}

impl Claim {
    fn holds(&mut self, position: Position, plies: i32) -> bool {
        if let Some(margin) = position.final_margin(self.side) {
            return margin * DISC >= self.score;
        }
        if plies <= 0 || self.positions_left == 0 {
            return false;
        }
        self.positions_left -= 1;
        let has_the_choice = position.side_to_move() == self.side;
        let mut outcomes =
            position.successors().map(|(turn, next)| self.holds(next, plies - cost(turn)));
        if has_the_choice { outcomes.any(|holds| holds) } else { outcomes.all(|holds| holds) }
    }
}

/// A pass is not a ply.
fn cost(turn: Move) -> i32 {
    (turn != Move::Pass).into()
}
