//! Many games that are stepped together and begin anew as they end, for reinforcement learning.

use arrayvec::ArrayVec;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore};

use super::{BatchError, Fault, number_of, played};
use crate::board::{Move, Position, Side};
use crate::engine::{Engine, EngineError};
use crate::game::Game;
use crate::notation::balanced_openings;
use crate::player::Player;
use crate::search::{Limits, Stop};
use crate::util::random::{Random, stream};

/// The margin of a game that is lost by an illegal move.
const FORFEIT: i32 = -64;

/// How the games of an [`Environment`] are played. The default is self-play from the usual start.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rules {
    /// Answers each of the caller's moves. It must need no limits, as a level or a classic player
    /// does. Without one the caller moves for both sides.
    pub opponent: Option<Player>,
    /// The caller's colour against an opponent. Without one, it is drawn anew for each game.
    pub side: Option<Side>,
    /// Whether each game begins from a random balanced opening.
    pub has_openings: bool,
    /// Whether an illegal move loses its game by 64 discs. Otherwise it is an error.
    pub illegal_moves_lose: bool,
}

/// How a game of an [`Environment`] has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The last position.
    pub position: Position,
    /// The side that the caller moved for in this step.
    pub side: Side,
    /// That side's margin.
    pub margin: i32,
    /// Whether that side lost by an illegal move.
    pub is_forfeit: bool,
}

/// Games that all take one move in each step. A forced pass is a step like any other, so in
/// self-play the colours always alternate. A game that ends is replaced within the same step.
///
/// ```
/// use outflank::Stop;
/// use outflank::batch::{Environment, Rules};
///
/// let (mut games, stop) = (Environment::new(16, Rules::default())?, Stop::default());
/// games.reset(Some(1), &stop);
/// let mut endings = Vec::new();
/// for _ in 0..100 {
///     let moves = games.random_moves();
///     endings.extend(games.step(&moves, &stop)?.into_iter().flatten().flatten());
/// }
/// assert!(endings.len() >= 16 && endings[0].position.is_over());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Environment {
    positions: Vec<Position>,
    dealer: Dealer,
    /// For [`Environment::random_moves`] alone, so that asking for them changes no game.
    sampling: Random,
    engine: Option<Engine>,
}

/// Begins the games, and plays the opponent's moves. It holds all of their random choices.
#[derive(Clone, Debug)]
struct Dealer {
    rules: Rules,
    random: Random,
}

impl Environment {
    /// `count` games at the usual start. [`Environment::reset`] begins them by the rules, and gives
    /// them a seed. Only an opponent's engine can fail.
    pub fn new(count: usize, rules: Rules) -> Result<Environment, EngineError> {
        Ok(Environment {
            positions: vec![Position::START; count],
            engine: rules.opponent.is_some().then(Engine::for_levels).transpose()?,
            dealer: Dealer { rules, random: stream(0, 0) },
            sampling: stream(0, 1),
        })
    }

    /// The position of each game. The caller is to move in all of them.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Begins all games anew. With a seed, all random choices begin anew too. If `stop` is raised,
    /// nothing changes and the result is `None`.
    pub fn reset(&mut self, seed: Option<u64>, stop: &Stop) -> Option<()> {
        let (mut dealer, mut sampling) = (self.dealer.clone(), self.sampling.clone());
        if let Some(seed) = seed {
            (dealer.random, sampling) = (stream(seed, 0), stream(seed, 1));
            dealer.rules.opponent.iter_mut().for_each(|it| it.reseed(dealer.random.next_u64()));
        }
        let begun = self.positions.iter().map(|_| dealer.begin(&mut self.engine, stop));
        self.positions = begun.collect::<Option<_>>()?;
        (self.dealer, self.sampling) = (dealer, sampling);
        Some(())
    }

    /// Plays one move in each game and the opponent's answer, and tells which games have ended.
    /// After an error nothing has changed. The same holds if `stop` is raised, and the result is
    /// then `None`. It panics unless there is one move for each game.
    pub fn step(
        &mut self,
        moves: &[i64],
        stop: &Stop,
    ) -> Result<Option<Vec<Option<Ending>>>, BatchError> {
        assert_eq!(moves.len(), self.positions.len(), "there must be one move for each game");
        let mut next = Vec::with_capacity(moves.len());
        for (index, (&position, &number)) in self.positions.iter().zip(moves).enumerate() {
            next.push(match played(position, number) {
                Ok(position) => Some(position),
                Err(Fault::Illegal(..)) if self.dealer.rules.illegal_moves_lose => None,
                Err(cause) => return Err(BatchError { index, cause }),
            });
        }
        Ok(self.answer(&next, stop))
    }

    /// Goes on from the positions after the caller's moves, where `None` stands for a forfeit.
    fn answer(&mut self, next: &[Option<Position>], stop: &Stop) -> Option<Vec<Option<Ending>>> {
        let (mut dealer, mut positions) = (self.dealer.clone(), self.positions.clone());
        let mut endings = Vec::with_capacity(next.len());
        for (position, &next) in positions.iter_mut().zip(next) {
            let side = position.side_to_move();
            let margin = match next {
                Some(next) => {
                    *position = dealer.reply(next, &mut self.engine, stop)?;
                    position.final_margin(side)
                }
                None => Some(FORFEIT),
            };
            let is_forfeit = next.is_none();
            endings.push(margin.map(|margin| Ending {
                position: *position,
                side,
                margin,
                is_forfeit,
            }));
            if margin.is_some() {
                *position = dealer.begin(&mut self.engine, stop)?;
            }
        }
        (self.dealer, self.positions) = (dealer, positions);
        Some(endings)
    }

    /// A legal move for each game, with all of them equally likely.
    pub fn random_moves(&mut self) -> Vec<i64> {
        let choose = |position: &Position| {
            let legal: ArrayVec<Move, 64> = position.legal_moves().collect();
            let turn = legal.choose(&mut self.sampling);
            number_of(*turn.expect("a finished game is replaced at once")).into()
        };
        self.positions.iter().map(choose).collect()
    }
}

impl Dealer {
    /// The first position of a game in which the caller is to move.
    fn begin(&mut self, engine: &mut Option<Engine>, stop: &Stop) -> Option<Position> {
        let opening = self.rules.has_openings.then(|| balanced_openings().choose(&mut self.random));
        let start = opening.flatten().map_or(Position::START, Game::position);
        let waits = match self.rules.side {
            Some(side) => side != start.side_to_move(),
            None => self.random.random(),
        };
        // No single move ends a game from the start or from a balanced opening.
        if waits { self.reply(start, engine, stop) } else { Some(start) }
    }

    /// The position after the opponent's move or pass, if there is an opponent and it has one.
    #[inline]
    fn reply(
        &mut self,
        position: Position,
        engine: &mut Option<Engine>,
        stop: &Stop,
    ) -> Option<Position> {
        let (Some(opponent), Some(engine)) = (&mut self.rules.opponent, engine) else {
            return Some(position);
        };
        let turn = opponent.choose(engine, &position, &Limits::default(), stop).best_move();
        (!stop.poll()).then(|| turn.and_then(|turn| position.play(turn)).unwrap_or(position))
    }
}
