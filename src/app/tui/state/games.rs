//! Beginning, loading, saving and leaving games.

use std::path::Path;
use std::sync::Arc;

use rand::seq::IndexedRandom;

use super::{Beginning, History, State};
use crate::app::tui::files::{self, Existing, FileError, Loaded};
use crate::app::tui::thinker::Opponent;
use crate::board::Side;
use crate::game::Game;
use crate::notation::{Format, Metadata, Record, colour};

/// The person's name in a saved game, by which loading finds their colour again.
const PERSON_NAME: &str = "Human";
/// Stands before the opponent's name in a saved game.
const OPPONENT_PREFIX: &str = "outflank ";

impl State {
    pub fn begin(&mut self, Beginning { person, has_opening }: Beginning) {
        let opening = has_opening.then(|| self.setup.openings.choose(&mut self.random)).flatten();
        let game = opening.cloned().unwrap_or_default();
        self.replace_game(game.into(), person);
        if has_opening {
            let length = self.game().moves().len();
            self.announce(format!("The first {length} moves are a random balanced opening."));
        }
    }

    /// Takes up the first game of a file.
    pub fn load(&mut self, path: &Path) -> Result<(), FileError> {
        let Loaded { record, has_more, warnings } = files::load(path, self.setup.reading)?;
        self.take_up(record);
        // A file of many games must not be offered as the place to save one.
        let is_offered = !has_more && Format::of_game_file(path).is_some();
        self.file_name = path.to_str().filter(|_| is_offered).map(str::to_owned);
        let part = if has_more { "the first game of " } else { "" };
        let warnings: String =
            warnings.iter().map(|warning| format!(" Warning: {warning}.")).collect();
        self.announce(format!("Loaded {part}{}.{warnings}", path.display()));
        Ok(())
    }

    /// A game that was saved here brings its players back; in any other the person has the side to
    /// move.
    pub fn take_up(&mut self, record: Record) {
        let Record { game, metadata, .. } = &record;
        let sides = [
            (Side::Black, &metadata.black, &metadata.white),
            (Side::White, &metadata.white, &metadata.black),
        ];
        let mut person = game.position().side_to_move();
        if let Some((side, _, other)) =
            sides.into_iter().find(|(_, name, _)| name.as_deref() == Some(PERSON_NAME))
        {
            person = side;
            let name = other.as_deref().and_then(|name| name.strip_prefix(OPPONENT_PREFIX));
            let known = self.setup.opponents.iter().find(|known| Some(&*known.name) == name);
            self.setup.opponent = Arc::clone(known.unwrap_or(&self.setup.opponent));
        }
        self.replace_game(record, person);
    }

    pub(super) fn save(&mut self, name: &str, existing: Existing) -> Result<(), FileError> {
        files::save(&files::typed_path(name), &self.record(), existing)?;
        self.history.mark_saved();
        self.file_name = Some(name.to_owned());
        self.announce(format!("Saved {name}."));
        Ok(())
    }

    pub fn take_side(&mut self, person: Side) {
        self.person = person;
        self.begin_turn();
        self.announce(format!("You play {}.", colour(person)));
    }

    pub fn face(&mut self, opponent: Arc<Opponent>) {
        self.setup.opponent = opponent;
        self.turn.reply = None;
        self.turn.is_hurried = false;
    }

    /// The game on the board, unless it is saved or nobody has chosen a move in it.
    pub fn unsaved_record(&self) -> Option<Record> {
        self.history.has_unsaved_moves(self.person).then(|| self.record())
    }

    /// The games of the session, other than those that were saved and left unfinished.
    pub fn into_games(mut self) -> Vec<Game> {
        self.leave_game();
        self.earlier_games
    }

    pub(super) fn remember_game(&mut self) {
        if !self.earlier_games.contains(self.game()) {
            self.earlier_games.push(self.game().clone());
        }
    }

    fn leave_game(&mut self) {
        if self.history.has_unsaved_moves(self.person) {
            self.remember_game();
        }
    }

    fn replace_game(&mut self, record: Record, person: Side) {
        self.leave_game();
        self.games_begun += 1;
        self.history = History::new(record.game.clone());
        self.origin = record;
        self.file_name = None;
        self.person = person;
        self.begin_turn();
    }

    fn record(&self) -> Record {
        let mut record = self.origin.with_game(self.game());
        if names_other_players(&record.metadata) {
            return record;
        }
        let name = |side| match side == self.person {
            true => Some(PERSON_NAME.to_owned()),
            false => Some(format!("{OPPONENT_PREFIX}{}", self.opponent().name)),
        };
        (record.metadata.black, record.metadata.white) = (name(Side::Black), name(Side::White));
        record
    }
}

/// Whether a game has names that were not given to it here, which saving must keep.
fn names_other_players(Metadata { black, white, .. }: &Metadata) -> bool {
    let is_ours =
        |person: &str, other: &str| person == PERSON_NAME && other.starts_with(OPPONENT_PREFIX);
    match (black.as_deref(), white.as_deref()) {
        (None, None) => false,
        (Some(black), Some(white)) => !is_ours(black, white) && !is_ours(white, black),
        _ => true,
    }
}
