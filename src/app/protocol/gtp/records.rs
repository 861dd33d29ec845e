//! Games from text and files, and games into files.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::Path;

use super::command::Refusal;
use crate::game::Game;
use crate::notation::{self, Format, Record};
use crate::util::storage::{refuse_irregular, write_atomically};

/// The one game or position that a line spells, in any notation.
pub(super) fn from_text(text: &str) -> Result<Record, Refusal> {
    notation::only_record(text).map_err(|error| Refusal::Position(error.to_string()))
}

/// The game with this number in a file of any notation.
pub(super) fn load(path: &Path, number: NonZeroUsize) -> Result<Record, Refusal> {
    let refusal = |cause: &dyn Display| Refusal::Load(format!("{}: {cause}", path.display()));
    refuse_irregular(path).map_err(|cause| refusal(&cause))?;
    let mut records = notation::open(path).map_err(|error| refusal(&error))?;
    let record = records.nth(number.get() - 1);
    let record = record.ok_or_else(|| refusal(&format!("there is no game {number}")))?;
    record.map_err(|error| refusal(&error))
}

/// The first game of a file, up to just before its `move_number`th disc is placed.
pub(super) fn load_until(
    path: &Path,
    move_number: Option<NonZeroUsize>,
) -> Result<Record, Refusal> {
    let record = load(path, NonZeroUsize::MIN)?;
    let mut game = record.game.clone();
    let placed = |game: &Game| (game.start().empties() - game.position().empties()) as usize;
    while move_number.is_some_and(|number| placed(&game) >= number.get()) {
        game.undo();
    }
    Ok(record.with_game(&game))
}

/// Writes the game in the notation that the file's extension names.
pub(super) fn save(path: &Path, record: &Record) -> Result<(), Refusal> {
    let refusal = |cause: &dyn Display| Refusal::Save(format!("{}: {cause}", path.display()));
    let format = Format::of_game_file(path)
        .ok_or_else(|| refusal(&"the name must end in .ggf, .pgn, .sgf or .txt"))?;
    refuse_irregular(path).map_err(|cause| refusal(&cause))?;
    if !is_replaceable(path) {
        return Err(refusal(&"it exists, and holds something other than one game"));
    }
    let text = record.unless_damaged(format.write(record) + "\n").map_err(|it| refusal(&it))?;
    write_atomically(path, text.as_bytes()).map_err(|error| refusal(&error))
}

/// Whether saving may overwrite the file. GTP cannot ask the user, so only an empty file or a
/// single game is replaced, never a collection or other text.
fn is_replaceable(path: &Path) -> bool {
    let Ok(mut records) = notation::open(path) else { return !path.exists() };
    matches!((records.next(), records.next()), (None | Some(Ok(_)), None))
}
