//! Beginning, loading, saving and leaving games.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use rand::seq::IndexedRandom;

use super::{Beginning, State};
use crate::app::game_file::{self, Existing, FileError, Loaded, Saving, Source};
use crate::app::tui::files;
use crate::app::tui::thinker::Opponent;
use crate::board::Side;
use crate::game::Game;
use crate::notation::{Format, Metadata, Record, colour};
use crate::player::Level;
use crate::study::Study;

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

    /// Loads the first game of a file.
    pub fn load(&mut self, path: &Path) -> Result<(), FileError> {
        let Loaded { record, has_more, warnings } =
            game_file::load(path, NonZeroUsize::MIN, self.setup.reading)?;
        let source = Source::new(path, &record);
        self.take_up(record);
        self.source = Some(source);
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
            if let Some(opponent) = name.and_then(|name| self.opponent_named(name)) {
                self.setup.opponent = opponent;
            }
        }
        self.replace_game(record, person);
    }

    /// The menu has only the whole levels, so a level with a fraction is made from the one below.
    fn opponent_named(&self, name: &str) -> Option<Arc<Opponent>> {
        let listed = |name: &str| self.setup.opponents.iter().find(|known| known.name == name);
        listed(name).cloned().or_else(|| {
            let level: Level = name.strip_prefix("level ")?.parse().ok()?;
            let whole = listed(&Level::new(level.number())?.name())?;
            let mut opponent = Opponent { name: level.name(), ..Opponent::clone(whole) };
            opponent.player.set_level(Some(level));
            Some(Arc::new(opponent))
        })
    }

    pub(super) fn save(&mut self, name: &str, existing: Existing) -> Result<(), FileError> {
        let (loaded, hints) = (&self.study.source, self.setup.reading);
        let saving = Saving { record: &self.record(), loaded, source: self.source.as_mut(), hints };
        let warning = saving.to(&files::typed_path(name), existing)?;
        let warning = warning.map(|it| format!(" Warning: {it}.")).unwrap_or_default();
        self.saved_game = self.game();
        self.file_name = Some(name.to_owned());
        self.announce(format!("Saved {name}.{warning}"));
        Ok(())
    }

    /// Saves the game in the current folder when nobody can be asked for a name, and returns the
    /// name.
    pub fn rescue(&mut self) -> Result<String, FileError> {
        let name = files::unused_name(&self.record());
        self.save(&name, Existing::Keep).map(|()| name)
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

    /// Whether leaving now would lose a move that somebody chose. The opponent's answer to a saved
    /// or new game does not count, because the engine would play it again.
    pub fn has_unsaved_moves(&self) -> bool {
        let game = self.game();
        let pairs = game.moves().iter().zip(self.saved_game.moves());
        let shared = pairs.take_while(|(played, kept)| played == kept).count();
        match &game.positions()[shared..] {
            [before, _] => before.side_to_move() == self.person && !before.must_pass(),
            since => since.len() > 2,
        }
    }

    /// The games of the session, other than those that were saved and left unfinished.
    pub fn into_games(mut self) -> Vec<Game> {
        self.leave_game();
        self.earlier_games
    }

    pub(super) fn remember_game(&mut self) {
        if !self.earlier_games.contains(&self.game()) {
            self.earlier_games.push(self.game());
        }
    }

    fn leave_game(&mut self) {
        if self.has_unsaved_moves() {
            self.remember_game();
        }
    }

    fn replace_game(&mut self, record: Record, person: Side) {
        self.leave_game();
        self.games_begun += 1;
        self.saved_game = record.game.clone();
        self.study = Study::of(record);
        (self.file_name, self.source) = (None, None);
        self.person = person;
        self.begin_turn();
    }

    /// The game to save: with the variations that it was loaded with, but not with the person's own
    /// moves that were taken back.
    pub(super) fn record(&self) -> Record {
        let mut record = self.study.source.with_game(&self.game());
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
