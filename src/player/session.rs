//! A player through a series of games, as a GUI or a match keeps one: with its own engine, the
//! user's limits, and what it has pondered.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::pondering::PonderedAnswers;
use crate::board::{Move, Position};
use crate::book::Book;
use crate::engine::Engine;
use crate::eval::Score;
use crate::notation::Hints;
use crate::player::Player;
use crate::search::{Analysis, Clock, Goal, Limits, Stop};

/// The time for a search that has neither a limit nor a clock.
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// A player, the engine that it thinks with, and the limits that the user has set.
pub(crate) struct Session {
    pub player: Player,
    engine: Engine,
    has_claimed_memory: bool,
    /// Depth, time and nodes only. The other fields belong to single requests.
    pub limits: Limits,
    /// Where the player's book came from, if that is the user's own.
    pub book_file: Option<PathBuf>,
    /// How to read the files of games that the user loads.
    pub reading: Hints,
    /// Whether to think on the opponent's time.
    pub ponders: bool,
    /// The position after the move that was chosen last.
    left_to_opponent: Option<Position>,
    /// The nodes that the limits allowed for that move.
    planned_nodes: f64,
    pondered: PonderedAnswers,
}

/// A move to play, and what is known about it.
pub(crate) struct Choice {
    /// A pass also if the game is over.
    pub turn: Move,
    pub score: Score,
    pub nodes: u64,
}

impl Session {
    pub fn new(player: Player, engine: Engine, limits: Limits) -> Session {
        Session {
            player,
            engine,
            has_claimed_memory: false,
            limits,
            book_file: None,
            reading: Hints::default(),
            ponders: false,
            left_to_opponent: None,
            planned_nodes: 0.0,
            pondered: PonderedAnswers::default(),
        }
    }

    /// Forgets earlier games, so that a game without time limits repeats.
    pub fn start_game(&mut self) {
        self.engine.clear();
        self.left_to_opponent = None;
        // Page faults are paid now, while no clock runs. Only the plain engine plays by this table.
        if self.player.is_engine() && !std::mem::replace(&mut self.has_claimed_memory, true) {
            self.engine.claim_memory();
        }
    }

    /// Chooses a move within the limits and the mover's clock.
    pub fn choose(
        &mut self,
        position: &Position,
        clock: Option<Clock>,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Choice {
        let limits = or_default(&self.player, Limits { clock, ..self.limits });
        let is_searched = |_: &Analysis| {
            self.player.is_engine() && !self.player.stays_in_book(&self.engine, position, &limits)
        };
        let analysis = (self.pondered.take(position, &self.limits).filter(is_searched))
            .unwrap_or_else(|| {
                self.player.choose_move(&mut self.engine, position, &limits, stop, progress)
            });
        let Analysis { score, certainty, nodes, elapsed, .. } = analysis;
        log::info!("{score} ({certainty}), {nodes} nodes in {elapsed:.3?}, {clock:.3?}");
        let turn = analysis.best_move().unwrap_or(Move::Pass);
        self.left_to_opponent = position.play(turn);
        self.planned_nodes = self.engine.planned_nodes(position, &limits);
        Choice { turn, score, nodes }
    }

    /// The move that [`Session::choose`] would play now. It leaves the random choices as they were.
    pub fn suggest(
        &mut self,
        position: &Position,
        clock: Option<Clock>,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Move {
        let player = self.player.clone();
        let Choice { turn, .. } = self.choose(position, clock, stop, progress);
        self.player = player;
        turn
    }

    /// Takes in how much more the client's clock charged for a move than it took here.
    pub fn record_lag(&mut self, lag: Duration) {
        self.engine.record_lag(lag);
    }

    /// Whether it is the opponent's time, and thinking could help. Levels and classic players keep
    /// nothing from one search to the next.
    pub fn would_ponder(&self, position: &Position) -> bool {
        self.ponders && self.player.is_engine() && self.left_to_opponent == Some(*position)
    }

    /// Searches for the opponent. That prepares every reply, and the best one most.
    pub fn ponder(&mut self, position: &Position, stop: &Stop) {
        log::info!("pondering");
        if self.limits.are_repeatable() {
            self.pondered.fill(&mut self.engine, position, &self.limits, stop);
        } else {
            self.engine.ponder(position, self.planned_nodes, stop);
        }
    }

    /// The player's book, if it has one, with the engine that can extend it.
    pub fn book_and_engine(&mut self) -> Option<(&mut Arc<Book>, &mut Engine)> {
        Some((self.player.book.as_mut()?, &mut self.engine))
    }

    /// Scores the best `moves` moves. No clock applies, and to a proof no limit either. Where the
    /// user has set no limit, the book gives the scores that it knows better.
    pub fn analyze(
        &mut self,
        position: &Position,
        goal: Goal,
        moves: NonZeroUsize,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        // A level is a handicap for the opponent, not for the user's hints. Any other player is
        // copied, so that a hint uses up none of the random choices of the game.
        let mut player =
            if self.player.level().is_some() { Player::engine(0) } else { self.player.clone() };
        let limits = if goal == Goal::BestMove {
            or_default(&player, self.limits)
        } else {
            Limits::default()
        };
        let limits = Limits { goal, multipv: Some(moves), ..limits };
        match &self.player.book {
            Some(book) if player.is_engine() && self.limits == Limits::default() => {
                book.analyze(&mut self.engine, position, &limits, stop, progress)
            }
            _ => player.search(&mut self.engine, position, &limits, stop, progress),
        }
    }
}

fn or_default(player: &Player, limits: Limits) -> Limits {
    if limits == Limits::default() {
        player.default_limits(Limits::time(DEFAULT_TIME))
    } else {
        limits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;
    use crate::player::ClassicPlayer;
    use crate::testing::{random_game, seeded};

    fn session(player: Player, limits: Limits) -> Session {
        let engine = Engine::new(Options { hash_megabytes: 4, ..Options::default() }).unwrap();
        Session::new(player, engine, limits)
    }

    #[test]
    fn pondering_follows_an_own_move_and_saves_work_on_the_next() {
        let (start, stop) = (random_game(&mut seeded(1), 18).position(), Stop::default());
        let [without, with] = [false, true].map(|ponders| {
            let mut session = session(Player::engine(0), Limits::time(Duration::from_secs(3600)));
            session.ponders = ponders;
            let left = start.play(session.choose(&start, None, &stop, |_| {}).turn).unwrap();
            assert_eq!([start, left].map(|it| session.would_ponder(&it)), [false, ponders]);
            session.engine.clear();
            if ponders {
                session.ponder(&left, &stop);
            }
            let reply = session.engine.search_repeatably(&left, &Limits::solve(), &stop);
            session
                .choose(&left.play(reply.best_move().unwrap()).unwrap(), None, &stop, |_| {})
                .nodes
        });
        assert!(with < without / 2, "{with} nodes against {without}");
    }

    #[test]
    fn under_a_depth_or_node_limit_a_game_owes_nothing_to_hints_or_pondering() {
        let by_nodes = Limits { nodes: Some(300), ..Limits::default() };
        let at_random = Player::classic(ClassicPlayer::Random, 1);
        let mut with_book = Player::engine(1);
        with_book.book = Some(Book::built_in());
        let opponents = [
            (Player::engine(1), Limits::depth(2)),
            (with_book, by_nodes),
            (at_random, Limits::default()),
        ];
        for (player, limits) in opponents {
            let [plain, helped] = [false, true].map(|asks| {
                let (mut session, stop) = (session(player.clone(), limits), Stop::default());
                let (mut position, mut choices) = (Position::START, Vec::new());
                session.ponders = asks;
                while !position.is_over() {
                    if asks {
                        session.limits = Limits::depth(6);
                        session.analyze(
                            &position,
                            Goal::BestMove,
                            NonZeroUsize::MAX,
                            &stop,
                            |_| {},
                        );
                        session.suggest(&position, None, &stop, |_| {});
                        session.limits = limits;
                    }
                    let ample = Some(Clock::new(Duration::from_secs(36_000), Duration::ZERO));
                    let Choice { turn, score, nodes } =
                        session.choose(&position, ample, &stop, |_| {});
                    choices.push((turn, score, nodes));
                    position = position.play(turn).unwrap();
                    if session.would_ponder(&position) {
                        session.ponder(&position, &stop);
                    }
                    let reply = position.legal_moves().last();
                    position = reply.and_then(|reply| position.play(reply)).unwrap_or(position);
                }
                choices
            });
            assert_eq!(plain, helped, "{limits:?}");
        }
    }

    #[test]
    fn a_clock_replaces_the_default_time_but_not_the_users_limits() {
        let clock = Some(Clock::new(Duration::from_secs(300), Duration::ZERO));
        let limits = |set, clock| or_default(&Player::engine(0), Limits { clock, ..set });
        let (none, depth) = (Limits::default(), Limits::depth(9));
        assert_eq!(limits(none, None), Limits::time(DEFAULT_TIME));
        assert_eq!(limits(none, clock), Limits { clock, ..none });
        assert_eq!(limits(depth, None), depth);
        assert_eq!(limits(depth, clock), Limits { clock, ..depth });
    }
}
