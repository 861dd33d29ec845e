//! What the players that search on the classic evaluator have in common.

use super::budget::{Budget, Stopped};
use super::{Frey, Request, Strategy};
use crate::board::kernel::Portable;
use crate::board::{Board, Move};
use crate::eval::classic::Classic;
use crate::eval::{DISC, MAX_SCORE, Score};
use crate::search::{Certainty, Line};

/// The plies to search unless a depth is given.
const DEFAULT_DEPTH: u8 = 4;
/// Above every score.
pub(super) const INFINITY: i32 = MAX_SCORE + 1;

/// A score for the mover, and the play that leads to it.
pub(super) struct Variation {
    pub score: i32,
    last_move_first: Vec<Move>,
}

impl Variation {
    /// Worse than any real variation.
    pub const NONE: Variation = Variation { score: -INFINITY, last_move_first: Vec::new() };

    /// The value of a board, if the search ends there: at its depth, or with the game.
    pub fn leaf(classic: &Classic, board: Board, depth: u8) -> Option<Variation> {
        let score = match depth {
            _ if board.is_over() => board.final_margin() * DISC,
            0 => classic.evaluate(Portable, board).clamp(1 - MAX_SCORE, MAX_SCORE - 1),
            _ => return None,
        };
        Some(Variation { score, last_move_first: Vec::new() })
    }

    /// Takes over `turn` and the opponent's `reply` to it, if they leave the mover better off.
    pub fn improve(&mut self, turn: Move, mut reply: Variation) {
        if -reply.score > self.score {
            reply.last_move_first.push(turn);
            *self = Variation { score: -reply.score, ..reply };
        }
    }
}

/// The depth that is left after a move. A pass uses none, so a search of as many plies as there are
/// empties reaches the end of every line.
pub(super) fn depth_after(turn: Move, depth: u8) -> u8 {
    if turn == Move::Pass { depth } else { depth - 1 }
}

/// The root of a search.
pub(super) struct Root<'a> {
    pub board: Board,
    /// Of equal moves, the first one here is chosen.
    pub moves: &'a [(Move, Board)],
    pub depth: u8,
}

impl Root<'_> {
    /// The best moves with their scores. `search` values the board after a move, at a depth; its
    /// third argument is the score from which that move is of no more interest.
    pub fn best_lines(
        &self,
        request: &mut Request<'_>,
        search: impl Fn(Board, u8, i32, &mut Budget<'_>) -> Result<Variation, Stopped>,
    ) -> Result<Vec<Line>, Stopped> {
        request.budget.visit()?;
        let reaches_the_end = i32::from(self.depth) >= self.board.empties();
        let certainty =
            if reaches_the_end { Certainty::Exact } else { Certainty::Depth(self.depth) };
        let mut lines: Vec<Line> = Vec::new();
        for &(turn, next) in self.moves {
            let last_wanted = lines.get(request.wanted() - 1);
            let to_beat = last_wanted.map_or(-INFINITY, |line| line.score.hundredths());
            let reply = search(next, depth_after(turn, self.depth), -to_beat, &mut request.budget)?;
            if -reply.score > to_beat {
                let score = Score::from_hundredths(-reply.score);
                let moves = [turn].into_iter().chain(reply.last_move_first.into_iter().rev());
                let place = lines.partition_point(|line| line.score >= score);
                let line = Line { first_move: turn, score, certainty, moves: moves.collect() };
                lines.insert(place, line);
            }
        }
        Ok(lines)
    }
}

/// The result of `search` at the depth asked for. Under a limit on time or nodes it deepens
/// iteratively, so that it has a result to fall back on. With no finished search, `frey` decides.
pub(super) fn within_limits(
    board: Board,
    request: &mut Request<'_>,
    search: impl Fn(u8, &mut Request<'_>) -> Result<Vec<Line>, Stopped>,
) -> Vec<Line> {
    let last = request.limits.depth.unwrap_or(DEFAULT_DEPTH).max(1);
    let first = if request.budget.is_limited() { 1 } else { last };
    let mut deepest = None;
    for depth in first..=last {
        let Ok(lines) = search(depth, request) else { break };
        if deepest.insert(lines)[0].certainty == Certainty::Exact {
            break;
        }
    }
    deepest.unwrap_or_else(|| Frey.rank(board, request))
}
