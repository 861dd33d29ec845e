//! The classic players: known opponents, each short enough to read. `docs/players.md` has the
//! rules.
//!
//! They are written to be plain, and share nothing with the engine's search but its requests and
//! results.

mod alphabeta;
mod applet;
mod budget;
pub(crate) mod evolved;
mod frey;
mod greedy;
mod lookahead;
mod minimax;
mod named;
mod random;
mod smart;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use crate::board::{Board, Move, Position};
use crate::eval::Score;
use crate::search::{Analysis, Certainty, Limits, Line, Stop};
use crate::util::random::Random;
pub(crate) use alphabeta::AlphaBeta;
pub(crate) use applet::Applet;
use budget::Budget;
pub(crate) use evolved::Genome;
pub use evolved::GenomeError;
pub(crate) use frey::Frey;
pub(crate) use greedy::Greedy;
pub(crate) use minimax::Minimax;
pub use named::ClassicPlayer;
pub(crate) use random::AtRandom;
pub(crate) use smart::Smart;

/// How a classic player chooses its moves.
pub(crate) trait Strategy: Send + Sync {
    /// The legal moves, best first, in a game that is not over. A player may leave out all but the
    /// best [`Request::wanted`].
    fn rank(&self, board: Board, request: &mut Request<'_>) -> Vec<Line>;
}

/// What a player is asked for, and the means that it may use.
pub(crate) struct Request<'a> {
    limits: &'a Limits,
    random: &'a mut Random,
    budget: Budget<'a>,
}

impl Request<'_> {
    /// How many of the best moves are asked for.
    fn wanted(&self) -> usize {
        self.limits.multipv.map_or(1, usize::from)
    }
}

/// A player's opinion of a position, in the form of the engine's.
pub(crate) fn analyze(
    player: &dyn Strategy,
    position: &Position,
    limits: &Limits,
    stop: &Stop,
    random: &mut Random,
) -> Analysis {
    let board = position.board();
    // A classic player cannot leave moves out, so it ranks them all if only some are wanted.
    let ranked = &if limits.excluded == 0 { *limits } else { limits.for_all_moves() };
    let mut request = Request { limits: ranked, random, budget: Budget::new(limits, board, stop) };
    let mut lines = if board.is_over() { Vec::new() } else { player.rank(board, &mut request) };
    let allowed = limits.moves_in(position);
    lines.retain(|line| allowed.contains(&line.first_move));
    lines.truncate(limits.multipv.map_or(1, usize::from));

    let (score, certainty) = match lines.first() {
        Some(best) => (best.score, best.certainty),
        None => (Score::from_discs(board.final_margin()), Certainty::Exact),
    };
    let (bounds, depth) = match certainty {
        Certainty::Depth(plies) => (Score::UNBOUNDED, plies),
        _ if lines.is_empty() => ((score, score), 0),
        _ => ((score, score), board.empties() as u8),
    };
    let (nodes, elapsed) = (request.budget.nodes(), request.budget.elapsed());
    let (position, lists_moves) = (*position, limits.multipv.is_some());
    let expectation = None;
    Analysis {
        position,
        score,
        certainty,
        lines,
        bounds,
        depth,
        nodes,
        elapsed,
        lists_moves,
        expectation,
    }
}

/// The line of a player that does not think in discs: no score, and a depth of 0 to say so.
fn unscored(turn: Move) -> Line {
    let (score, certainty) = (Score::default(), Certainty::Depth(0));
    Line { first_move: turn, score, certainty, moves: vec![turn] }
}

/// Ranks the moves by a merit of the board after each. Of equal moves, the one nearest a1 is first.
fn rank_by<Merit: Ord>(board: Board, merit: impl Fn(Move, Board) -> Merit) -> Vec<Line> {
    let mut moves: Vec<_> = board.successors().collect();
    moves.sort_by_cached_key(|&(turn, next)| Reverse(merit(turn, next)));
    moves.into_iter().map(|(turn, _)| unscored(turn)).collect()
}
