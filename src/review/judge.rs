//! Scoring a played move and the best move so that they can be compared.

use super::Settings;
use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::eval::{DISC, MAX_SCORE, Score};
use crate::search::{Analysis, Certainty, Limits, Line, Stop};

/// Searches the positions of one game, last first. A method returns `None` once it is stopped.
pub(crate) struct Judge<'a> {
    engine: &'a mut Engine,
    settings: Settings,
    stop: &'a Stop,
    nodes: u64,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a mut Engine, settings: Settings, stop: &'a Stop) -> Judge<'a> {
        Judge { engine, settings, stop, nodes: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The lines of the played move and of the best one. `reply` is the best line from `next`, the
    /// position after the move, unless the record ends there.
    pub fn compare(
        &mut self,
        position: &Position,
        turn: Move,
        next: &Position,
        reply: Option<&Line>,
    ) -> Option<(Line, Line)> {
        let is_solved = position.empties() <= self.settings.solve_from;
        let (played, best) = match reply {
            // A pass changes nothing but the point of view.
            Some(reply) if is_solved || turn == Move::Pass => self
                .beside_best(position, before(turn, reply.score, reply.certainty, &reply.moves))?,
            None if is_solved || ends_the_game_unrivalled(position, next) => {
                let rest = self.search(next, &Limits::solve(), |_| {})?;
                let played = before(turn, rest.score, rest.certainty, rest.principal_variation());
                self.beside_best(position, played)?
            }
            _ => self.estimate(position, turn)?,
        };
        let best = if best.score > played.score { best } else { played.clone() };
        Some((played, best))
    }

    /// Solves for the best line, unless no move can beat `played`. The table still holds the proof
    /// of the played move, which is why a review runs backward.
    fn beside_best(&mut self, position: &Position, played: Line) -> Option<(Line, Line)> {
        if position.legal_moves().count() == 1 || played.score.hundredths() == MAX_SCORE {
            return Some((played.clone(), played));
        }
        let solved = self.search(position, &Limits::solve(), |_| {})?;
        Some((played, solved.lines.into_iter().next()?))
    }

    /// Takes both lines from one step of one search.
    fn estimate(&mut self, position: &Position, turn: Move) -> Option<(Line, Line)> {
        // The table knows how the played move went on, deeper or even exactly, and nothing of its
        // rivals. Their estimates would be held against its hindsight.
        self.engine.clear();
        let horizon = Horizon::new(position, self.settings.limits.depth);
        let limits = Limits { depth: horizon.depth_limit(), ..self.settings.limits };
        let mut comparable = None;
        let last = self.search(position, &limits.for_all_moves(), |step| {
            let pair = played_and_best(step, turn).filter(|(played, best)| {
                // A wipe-out outweighs any bias of the score beside it.
                [played, best].iter().any(|line| line.score.hundredths().abs() == MAX_SCORE)
                    || [played, best].iter().all(|line| horizon.admits(line.certainty))
            });
            comparable = pair.or(comparable.take());
        })?;
        comparable.or_else(|| played_and_best(&last, turn))
    }

    fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: impl FnMut(&Analysis),
    ) -> Option<Analysis> {
        let analysis = self.engine.search_with(position, limits, self.stop, progress);
        self.nodes += analysis.nodes;
        (!self.stop.is_raised()).then_some(analysis)
    }
}

/// Whether a move ends the game and no other can be better, so that it is proven without a search.
fn ends_the_game_unrivalled(position: &Position, next: &Position) -> bool {
    let margin = next.final_margin(position.side_to_move());
    margin.is_some_and(|discs| discs * DISC == MAX_SCORE || position.legal_moves().count() == 1)
}

/// The line of `turn`, given the score and the best play of the position after it.
fn before(turn: Move, score: Score, certainty: Certainty, rest: &[Move]) -> Line {
    Line { first_move: turn, score: -score, certainty, moves: [&[turn], rest].concat() }
}

fn played_and_best(analysis: &Analysis, turn: Move) -> Option<(Line, Line)> {
    let played = analysis.lines.iter().find(|line| line.first_move == turn)?;
    // A move's own score may be proven while a rival might still be better.
    let judged = |line: &Line| match line.certainty {
        Certainty::Exact if line.score == analysis.score => {
            Line { certainty: analysis.certainty, ..line.clone() }
        }
        _ => line.clone(),
    };
    Some((judged(played), judged(analysis.lines.first()?)))
}

/// Keeps the same parity of empties, and so but for passes the same side to move, where the
/// searches of a game end.
///
/// The search takes out the bias toward either side, but only on average and only as it was
/// measured on the built-in network. At a fixed depth the rest would change sides with every move
/// of the game, and the scores would zigzag. So the depth alternates instead.
struct Horizon {
    limit: Option<u8>,
    is_odd: bool,
}

impl Horizon {
    fn new(position: &Position, limit: Option<u8>) -> Horizon {
        Horizon { limit, is_odd: (position.empties() + u32::from(limit.unwrap_or(0))) % 2 == 1 }
    }

    /// The user's depth or one less; but 2 in place of 0.
    fn depth_limit(&self) -> Option<u8> {
        self.limit.map(|limit| match limit {
            _ if self.admits(Certainty::Depth(limit)) => limit,
            0 | 1 => limit + 1,
            _ => limit - 1,
        })
    }

    fn admits(&self, certainty: Certainty) -> bool {
        match certainty {
            Certainty::Depth(plies) => (plies % 2 == 1) == self.is_odd,
            _ => true,
        }
    }
}
