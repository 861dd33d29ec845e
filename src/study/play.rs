//! A game against a level: how it begins, taking back, the hint and the clock.

use serde::Deserialize;

use super::state::{Hint, Mode, Study, Text};
use crate::board::{Move, Position, Side};
use crate::game::tree::{NodeId, ROOT};
use crate::game::{BALANCED_OPENINGS, Game};
use crate::notation::{Ending, Outcome, Record};
use crate::player::Level;

const MILLISECONDS_A_MINUTE: u32 = 60_000;

#[derive(Debug, Deserialize)]
pub(super) struct Challenge {
    person: Text<Side>,
    level: Text<Level>,
    from: Beginning,
    seed: u32,
    /// The person's time for the whole game. A level needs no clock, since it moves at once.
    minutes: Option<u8>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Beginning {
    Start,
    /// A balanced random opening.
    Opening,
    /// The board at hand.
    Here,
}

impl Challenge {
    /// The new game.
    pub fn begin(self, at_hand: &Study) -> Result<Study, String> {
        let Challenge { person, level, from, seed, minutes } = self;
        let game = match from {
            Beginning::Start => Game::default(),
            Beginning::Opening => {
                let openings: Vec<&str> = BALANCED_OPENINGS.lines().collect();
                openings[seed as usize % openings.len()].parse().expect("the openings are games")
            }
            Beginning::Here => at_hand.game(),
        };
        if game.position().is_over() {
            return Err("The game is over in this position.".to_owned());
        }
        let mut record = Record::from(game);
        let mut names = ["You".to_owned(), format!("outflank level {}", level.0)].map(Some);
        names.rotate_left(person.0 as usize);
        [record.metadata.black, record.metadata.white] = names;
        let milliseconds_left = minutes.map(|minutes| u32::from(minutes) * MILLISECONDS_A_MINUTE);
        let mode = Mode::Playing { person, level, seed, milliseconds_left, hint: None };
        let mut study = Study { mode, orientation: at_hand.orientation, ..Study::of(record) };
        study.pass_if_forced();
        Ok(study)
    }
}

impl Study {
    /// The person's side, while a game against a level is on.
    pub(super) fn person(&self) -> Option<Side> {
        if let Mode::Playing { person, .. } = self.mode { Some(person.0) } else { None }
    }

    /// Whether it is the engine's turn in the position on the board.
    pub(super) fn is_engines_turn(&self) -> bool {
        let position = self.position();
        self.person() == Some(position.side_to_move().opponent()) && !position.is_over()
    }

    /// The node of the last move on the way to the board that the person has chosen.
    pub(super) fn own_last_move(&self) -> Option<NodeId> {
        let given = &self.source.game;
        let is_given = |(position, turn): (Position, Move)| {
            given.positions().iter().zip(given.moves()).any(|it| it == (&position, &turn))
        };
        let mut discs = self.discs_of(self.person()?, self.current);
        discs.find(|&node| !self.step(node).is_some_and(is_given))
    }

    /// The hint that was asked for in the position on the board.
    pub(super) fn hint(&self) -> Option<Hint> {
        let Mode::Playing { hint, .. } = self.mode else { return None };
        hint.filter(|hint| hint.position.0 == self.position())
    }

    pub(super) fn can_hint(&self) -> bool {
        let position = self.position();
        let side = position.side_to_move();
        self.person() == Some(side) && position.can_place(side) && self.hint().is_none()
    }

    /// Asks for a hint, or with a move gives it.
    pub(super) fn set_hint(&mut self, turn: Option<Move>) {
        let position = Text(self.position());
        if let Mode::Playing { hint, .. } = &mut self.mode {
            *hint = Some(Hint { position, r#move: turn.map(Text) });
        }
    }

    /// The last position of the game, wherever the user is looking.
    pub(super) fn latest_position(&self) -> Position {
        self.tree[self.tree.end(ROOT)].position
    }

    /// Takes time off the person's clock. When none is left, the game is lost on time.
    pub(super) fn spend(&mut self, milliseconds: u32) {
        let is_over = self.latest_position().is_over();
        let Mode::Playing { person, milliseconds_left: Some(left), .. } = &mut self.mode else {
            return;
        };
        *left = left.saturating_sub(milliseconds);
        if *left > 0 || is_over {
            return;
        }
        let winner = person.0.opponent();
        (self.mode, self.current) = (Mode::Analysing, self.tree.end(ROOT));
        self.source = self.source.with_game(&self.game());
        self.source.metadata.result = Some(Outcome::Win(winner));
        self.source.metadata.ending = Some(Ending::Timeout);
    }
}
