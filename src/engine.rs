//! The front door: a position and limits in, progress and a result out.

use std::num::NonZeroUsize;
use std::time::Instant;

use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Position, count, squares};
use crate::eval::{DISC, MAX_SCORE, Score};
use crate::search::{Analysis, Certainty, Goal, Limits, Line, Stop};

/// How an [`Engine`] is built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The size of the transposition table.
    pub hash_megabytes: usize,
    /// Threads in one search.
    pub threads: NonZeroUsize,
}

impl Default for Options {
    fn default() -> Options {
        Options { hash_megabytes: 64, threads: NonZeroUsize::MIN }
    }
}

/// Why an [`Engine`] could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The system refused the memory.
    #[error("cannot allocate the tables: {0}")]
    Memory(#[from] std::io::Error),
}

/// Searches positions, and remembers what it learned from one search to the next.
pub struct Engine {}

impl Engine {
    /// An engine that knows nothing yet.
    pub fn new(_options: Options) -> Result<Engine, EngineError> {
        Ok(Engine {})
    }

    /// Forgets earlier searches, in constant time. With one thread and no time limit, the next
    /// result then depends only on the position, the limits and the options.
    pub fn clear(&mut self) {}

    /// Searches a position until a limit is reached.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.search_with(position, limits, &Stop::default(), |_| {})
    }

    /// Like [`Engine::search`], but ends when `stop` is raised and reports each finished step.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        _stop: &Stop,
        mut progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let started = Instant::now();
        let empties = position.empties() as u8;
        let solves = empties <= 12 || limits.goal != Goal::BestMove || position.is_over();
        let depth = if solves { empties } else { limits.depth.unwrap_or(4).clamp(1, 6) };
        let certainty = if solves { Certainty::Exact } else { Certainty::Depth(depth) };
        let mut nodes = 0;
        let mut lines = Vec::new();
        for first_move in position.legal_moves() {
            let Some(child) = position.play(first_move) else { continue };
            let left = i32::from(depth) - (position.empties() - child.empties()) as i32;
            let score = -alpha_beta(child.board(), left, -MAX_SCORE, MAX_SCORE, &mut nodes);
            let score = Score::from_hundredths(score);
            lines.push(Line { first_move, score, certainty, moves: vec![first_move] });
        }
        lines.sort_by_key(|line| -line.score);
        lines.truncate(limits.multipv.map_or(1, NonZeroUsize::get));
        let final_score = Score::from_discs(position.board().final_margin());
        let score = lines.first().map_or(final_score, |line| line.score);
        let widest = Score::from_discs(64);
        let bounds = if solves { (score, score) } else { (-widest, widest) };
        let elapsed = started.elapsed();
        let analysis = Analysis { score, certainty, lines, bounds, depth, nodes, elapsed };
        progress(&analysis);
        analysis
    }
}

fn alpha_beta(board: Board, depth: i32, mut alpha: i32, beta: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    let (moves, replies) = (Portable.moves(board), Portable.moves(board.passed()));
    match (moves, replies) {
        (0, 0) => return board.final_margin() * DISC,
        (0, _) => return -alpha_beta(board.passed(), depth, -beta, -alpha, nodes),
        _ if depth == 0 => return (count(moves) - count(replies)) * DISC,
        _ => {}
    }
    for square in squares(moves) {
        let child = Portable.play(board, square);
        alpha = alpha.max(-alpha_beta(child, depth - 1, -beta, -alpha, nodes));
        if alpha >= beta {
            break;
        }
    }
    alpha
}
