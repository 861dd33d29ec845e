//! States and engines that the tests of the terminal game share.

use std::sync::Arc;

use super::input::{Action, Command};
use super::thinker::{Job, Report};
use super::{Opponent, Setup, State};
use crate::board::{Move, Position};
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::notation::Format;
use crate::player::{ClassicPlayer, Player};
use crate::review::Settings;
use crate::search::{Limits, Stop};
use crate::testing::{random_game, seeded};

pub fn engine() -> Engine {
    Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap()
}

/// A new game against `greedy`, with `random` also on the menu.
pub fn new_state(is_animated: bool) -> State {
    let opponent = |name: &str, player| {
        let (name, description) = (name.into(), "for tests".into());
        Arc::new(Opponent { name, description, player, limits: Limits::default() })
    };
    let greedy = opponent("greedy", Player::classic(ClassicPlayer::Greedy, 1));
    State::new(Setup {
        reading: Default::default(),
        opponents: vec![
            greedy.clone(),
            opponent("random", Player::classic(ClassicPlayer::Random, 1)),
        ],
        opponent: greedy,
        openings: (0..20).map(|seed| random_game(&mut seeded(seed), 52)).collect(),
        seed: 1,
        shows_hints: false,
        is_animated,
    })
}

/// The person has the side to move at the end of `game`.
pub fn state_after(game: &Game) -> State {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Format::Ggf.write(&game.clone().into())).unwrap();
    let mut state = new_state(false);
    state.load(file.path()).unwrap();
    state.apply(Action::Cancel);
    state
}

/// The first random game that comes to a position as wanted, up to there.
pub fn game_until(is_wanted: impl Fn(&Position) -> bool) -> Game {
    let cut = |mut game: Game| {
        let count = game.positions().iter().position(&is_wanted)?;
        while game.moves().len() > count {
            game.undo();
        }
        Some(game)
    };
    (0..).find_map(|seed| cut(random_game(&mut seeded(seed), 0))).unwrap()
}

impl State {
    pub(super) fn order(&mut self, command: Command) {
        self.apply(Action::Command(command));
    }

    pub(super) fn click(&mut self, square: &str) {
        self.apply(Action::Place(square.parse().unwrap()));
    }

    /// Plays the legal move nearest a1, or passes.
    pub(super) fn play_any(&mut self) {
        match self.position().legal_moves().next().unwrap() {
            Move::Place(square) => self.apply(Action::Place(square)),
            Move::Pass => self.apply(Action::Confirm),
        }
    }

    pub(super) fn submit(&mut self, text: &str) {
        text.chars().for_each(|character| self.apply(Action::Type(character)));
        self.apply(Action::Confirm);
    }

    /// Does the job that the state waits for. Hints and reviews are shallow, to be quick.
    pub(super) fn finish_job(&mut self) {
        let (mut engine, stop, limits) = (engine(), Stop::default(), Limits::depth(2));
        self.receive(match self.job().unwrap() {
            Job::Hints(position) => {
                Report::Hints(engine.search(&position, &limits.for_all_moves()))
            }
            Job::Review(game) => {
                let settings = Settings { limits, solve_from: 8 };
                Report::Review(engine.review(&game.into(), &settings))
            }
            reply => reply.run(&mut engine, &stop, |_| {}),
        });
    }
}
