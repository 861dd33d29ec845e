//! Rating a function that chooses moves, by games against the [levels](Level). This module needs
//! the feature `rating`, which `cli` includes.
//!
//! ```
//! use outflank::rating::{Settings, rate};
//! use outflank::{Game, Level, Stop};
//!
//! let first_move = |game: &&Game| game.position().legal_moves().next().ok_or("it has none");
//! let mut settings = Settings::default();
//! (settings.levels, settings.games) = (Level::new(1).into_iter().collect(), 20);
//!
//! let placement = rate(|games| games.iter().map(first_move).collect(), &settings, &Stop::default());
//! let placement = placement.expect("the first move is always legal");
//! assert!(placement.low < placement.high && placement.low < 300.0);
//! ```
//!
//! The openings, the levels' random choices and the statistics are those of `outflank tournament`.
//! So a gauntlet of an engine named `agent`, with the same seed, plays the same games.

pub(crate) mod ladder;
pub(crate) mod statistics;

use std::cmp::Ordering;

use rand::RngCore;
use rand::seq::SliceRandom;

use crate::board::{Move, Side};
use crate::engine::{Engine, EngineError};
use crate::game::{Game, IllegalMove};
use crate::notation::balanced_openings;
use crate::player::{Level, Player};
use crate::search::{Limits, Stop};
use crate::util::random::stream;
pub use ladder::{level_of_rating, rating_of_level};
use statistics::Pairs;
use statistics::ratings::{self, Encounter, Rating};

/// The name of the rated function, which goes into the levels' seeds.
const AGENT: &str = "agent";
/// The games of each short match by which [`rate`] finds the levels to play.
const SCOUTING_GAMES: u32 = 8;
/// Those matches narrow the agent's place down to a quarter of a level.
const SCOUTING_STEP: u16 = Level::WHOLE / 4;
/// The agent then plays the level at that place, and those this far below and above it.
const SPREAD: u16 = Level::WHOLE / 2;

/// Which games [`rate`] plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The opponents. With none, short matches first find the agent's place on the ladder, and it
    /// plays the three levels around that place. Those short matches do not count.
    pub levels: Vec<Level>,
    /// The games against each level: an even number, since each opening is played with both
    /// colours. The default is 100.
    pub games: u32,
    /// Decides the openings and the levels' random choices.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { levels: Vec::new(), games: 100, seed: 0 }
    }
}

/// Where an agent stands on the ladder of levels, on which level 1 has 0 Elo.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// Infinite if the agent won every game or lost every game.
    pub elo: f64,
    /// The lower end of the 95% interval, with the levels held at their published ratings.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// From the lowest level up.
    pub matches: Vec<Match>,
}

/// The agent's games against one level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The opponent.
    pub level: Level,
    /// Two for each opening. The agent has Black in the first of them.
    pub games: Vec<Game>,
}

/// Why [`rate`] has no result. `E` is the agent's own error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RateError<E> {
    /// The agent failed.
    #[error("{0}")]
    Agent(E),
    /// The agent chose this move at the end of this game.
    #[error("the agent chose {1} after {0}: {2}")]
    Illegal(Game, Move, IllegalMove),
    /// The agent gave this many moves for that many games.
    #[error("expected a move from the agent for each of {1} games, not {0} in all")]
    MoveCount(usize, usize),
    /// [`Settings::games`] is odd, zero or above this limit, at which the openings would repeat.
    #[error("games: expected an even number from 2 to {0}")]
    Games(usize),
    /// The levels have no engine.
    #[error(transparent)]
    Engine(EngineError),
    /// The [`Stop`] was raised.
    #[error("stopped before the games were over")]
    Stopped,
}

/// Plays `agent` against the levels from balanced openings, and gives its Elo.
///
/// All games run side by side. `agent` gets those in which it can place a disc, and returns a move
/// for each. Forced passes are played for it. The levels have no book.
pub fn rate<E>(
    agent: impl FnMut(&[&Game]) -> Result<Vec<Move>, E>,
    settings: &Settings,
    stop: &Stop,
) -> Result<Placement, RateError<E>> {
    let &Settings { ref levels, games, seed } = settings;
    let mut openings = balanced_openings().to_vec();
    if !games.is_multiple_of(2) || !(1..=openings.len()).contains(&(games as usize / 2)) {
        return Err(RateError::Games(2 * openings.len()));
    }
    shuffle_openings(&mut openings, seed);
    let engine = Engine::for_levels().map_err(RateError::Engine)?;
    let mut gauntlet = Gauntlet { agent, engine, openings, seed, stop };
    let mut levels = if levels.is_empty() { gauntlet.scout()? } else { levels.clone() };
    levels.sort();
    levels.dedup();
    Ok(Placement::of(gauntlet.play(&levels, games)?))
}

/// Puts the openings of a match in the order in which they are played.
pub(crate) fn shuffle_openings(openings: &mut [Game], seed: u64) {
    openings.shuffle(&mut stream(seed, 0));
}

/// The seed of a level's choices in the game of a match with this index. It depends on the level's
/// name and its opponent's, and not on the order of play.
pub(crate) fn seed_of_game(seed: u64, names: [&str; 2], index: u32) -> u64 {
    let pairing = u64::from(crc32fast::hash(names.join("\n").as_bytes()));
    stream(seed, pairing << u32::BITS | u64::from(index)).next_u64()
}

/// The agent's colour in the game of a match with this index.
fn side_of_agent(index: u32) -> Side {
    if index.is_multiple_of(2) { Side::Black } else { Side::White }
}

impl Match {
    /// The agent's wins, draws and losses.
    pub fn results(&self) -> [usize; 3] {
        [2, 1, 0].map(|wanted| self.half_points().filter(|&it| it == wanted).count())
    }

    /// The agent's result in each game: 0, 1 or 2.
    fn half_points(&self) -> impl Iterator<Item = u8> {
        self.games.iter().zip(0..).map(|(game, index)| {
            match game.position().final_margin(side_of_agent(index)).cmp(&Some(0)) {
                Ordering::Less => 0,
                Ordering::Equal => 1,
                Ordering::Greater => 2,
            }
        })
    }

    fn pairs(&self) -> Pairs {
        let mut pairs = Pairs::default();
        self.half_points().collect::<Vec<_>>().chunks(2).for_each(|it| pairs.add(it.iter().sum()));
        pairs
    }
}

impl Placement {
    /// There is at least one match, and each has games.
    fn of(matches: Vec<Match>) -> Placement {
        // The agent is engine 0 of the field, and the levels are its anchors.
        let encounter = |(played, number): (&Match, usize)| Encounter {
            engines: [0, number],
            pairs: played.pairs(),
            ..Encounter::default()
        };
        let encounters: Vec<_> = matches.iter().zip(1..).map(encounter).collect();
        let levels = matches.iter().map(|it| Some(rating_of_level(it.level)));
        let anchors: Vec<_> = [None].into_iter().chain(levels).collect();
        let [elo, low, high] = match ratings::rate(&encounters, &anchors).ratings[0] {
            Some(Rating { elo, error }) => [elo, elo - error, elo + error],
            None => {
                // All points went one way. The match against the nearest level bounds the rating.
                let has_won = encounters[0].points() > 0.0;
                let nearest = &matches[if has_won { matches.len() - 1 } else { 0 }];
                let lead = nearest.pairs().elo().expect("a match has games");
                [lead.estimate, lead.low, lead.high].map(|it| rating_of_level(nearest.level) + it)
            }
        };
        Placement { elo, low, high, matches }
    }
}

/// An agent, and what its opponents need.
struct Gauntlet<'a, A> {
    agent: A,
    engine: Engine,
    openings: Vec<Game>,
    seed: u64,
    stop: &'a Stop,
}

/// A game under way.
struct Table {
    game: Game,
    side_of_agent: Side,
    level: Player,
}

impl<E, A: FnMut(&[&Game]) -> Result<Vec<Move>, E>> Gauntlet<'_, A> {
    /// The levels near the agent's strength, found by bisection.
    fn scout(&mut self) -> Result<Vec<Level>, RateError<E>> {
        let steps = (Level::LOWEST.hundredths()..).step_by(SCOUTING_STEP.into());
        let levels: Vec<Level> = steps.map_while(Level::from_hundredths).collect();
        let (mut low, mut high) = (0, levels.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            let [wins, _, losses] = self.play(&[levels[middle]], SCOUTING_GAMES)?[0].results();
            match wins.cmp(&losses) {
                Ordering::Less => high = middle,
                Ordering::Equal => (low, high) = (middle, middle),
                Ordering::Greater => low = middle + 1,
            }
        }
        let place = levels[low].hundredths();
        let around = [place - SPREAD, place, place + SPREAD];
        Ok(around.into_iter().filter_map(Level::from_hundredths).collect())
    }

    fn play(&mut self, levels: &[Level], games: u32) -> Result<Vec<Match>, RateError<E>> {
        let table = |level: Level, index: u32| {
            let seed = seed_of_game(self.seed, [&level.name(), AGENT], index);
            let game = self.openings[index as usize / 2].clone();
            Table {
                game,
                side_of_agent: side_of_agent(index),
                level: Player::at_level(level, seed),
            }
        };
        let schedule = levels.iter().flat_map(|&level| (0..games).map(move |it| (level, it)));
        let mut tables: Vec<Table> = schedule.map(|(level, index)| table(level, index)).collect();
        while self.play_round(&mut tables)? {}
        let mut played = tables.into_iter().map(|table| table.game);
        let of_level =
            |&level| Match { level, games: played.by_ref().take(games as usize).collect() };
        Ok(levels.iter().map(of_level).collect())
    }

    /// Plays each game up to the agent's next move, and that move. False once all games are over.
    fn play_round(&mut self, tables: &mut [Table]) -> Result<bool, RateError<E>> {
        let mut waiting = Vec::new();
        for table in tables {
            table.play_until_agents_turn(&mut self.engine, self.stop);
            if self.stop.poll() {
                return Err(RateError::Stopped);
            }
            waiting.extend((!table.game.position().is_over()).then_some(&mut table.game));
        }
        if waiting.is_empty() {
            return Ok(false);
        }
        let games: Vec<&Game> = waiting.iter().map(|game| &**game).collect();
        let moves = (self.agent)(&games).map_err(RateError::Agent)?;
        if moves.len() != games.len() {
            return Err(RateError::MoveCount(moves.len(), games.len()));
        }
        for (game, turn) in waiting.into_iter().zip(moves) {
            game.play(turn).map_err(|cause| RateError::Illegal(game.clone(), turn, cause))?;
        }
        Ok(true)
    }
}

impl Table {
    /// Plays forced passes and the level's moves, until the agent can place a disc or the game is
    /// over.
    fn play_until_agents_turn(&mut self, engine: &mut Engine, stop: &Stop) {
        loop {
            // A pass is legal only when it is forced, and then there is nothing to choose.
            let _ = self.game.play(Move::Pass);
            let position = self.game.position();
            if position.side_to_move() == self.side_of_agent {
                return;
            }
            let choice = self.level.choose(engine, &position, &Limits::default(), stop);
            let Some(turn) = choice.best_move() else { return };
            self.game.play(turn).expect("a level plays legal moves");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;

    fn rate_level(agent: &str, levels: &[&str], games: u32) -> Placement {
        let (mut engine, stop) = (Engine::for_levels().unwrap(), Stop::default());
        let mut player = Player::at_level(agent.parse().unwrap(), 1);
        let mut choose = |game: &&Game| {
            assert!(!game.position().must_pass());
            let choice = player.choose(&mut engine, &game.position(), &Limits::default(), &stop);
            choice.best_move().ok_or("the game is over")
        };
        let levels = levels.iter().map(|it| it.parse().unwrap()).collect();
        let settings = Settings { levels, games, seed: 1 };
        rate(|games| games.iter().map(&mut choose).collect(), &settings, &stop).unwrap()
    }

    #[test]
    fn a_level_with_a_fraction_is_found_at_its_own_place_on_the_ladder() {
        let Placement { elo, low, high, matches } = rate_level("2.5", &[], 20);
        let truth = rating_of_level("2.5".parse().unwrap());
        assert!((elo - truth).abs() < 150.0 && high - low < 300.0, "{low} to {high}");
        assert_eq!(matches.len(), 3);
        for Match { games, .. } in matches {
            assert!(games.iter().all(|game| game.position().is_over()));
            assert_eq!((games.len(), &games[0].moves()[..8]), (20, &games[1].moves()[..8]));
        }
    }

    #[test]
    fn a_sweep_has_no_finite_rating_but_a_bound() {
        let won = rate_level("6", &["1.25", "1", "1"], 6);
        assert_eq!(won.matches.iter().map(Match::results).collect::<Vec<_>>(), [[6, 0, 0]; 2]);
        assert!([won.elo, won.high] == [f64::INFINITY; 2] && won.low.is_finite());
        let lost = rate_level("1", &["6"], 6);
        assert!([lost.elo, lost.low] == [f64::NEG_INFINITY; 2] && lost.high.is_finite());
    }

    #[test]
    fn faults_of_the_agent_and_of_the_settings_are_named() {
        let fault = |games, answer: fn(usize) -> Result<Vec<Move>, &'static str>| {
            let settings = Settings { levels: vec![Level::LOWEST], games, seed: 1 };
            rate(|games| answer(games.len()), &settings, &Stop::default()).unwrap_err().to_string()
        };
        let centre = |count| Ok(vec![Square::new(3, 3).unwrap().into(); count]);
        assert!(fault(2, centre).starts_with("the agent chose d4 after f5"));
        assert!(fault(2, |_| Ok(Vec::new())).ends_with("each of 2 games, not 0 in all"));
        assert_eq!(fault(2, |_| Err("no luck")), "no luck");
        for games in [0, 3, 6002] {
            assert_eq!(fault(games, centre), "games: expected an even number from 2 to 6000");
        }
    }
}
