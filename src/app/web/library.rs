//! The games that `outflank web` keeps: a folder of SGF files, and what the page may do with it.
//!
//! The requests are the methods of `Library` in `page/messages.d.ts`. Several servers may share one
//! folder, since each makes its changes under a lock on a file in it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::shelf::{self, Entry, GameFile, Id, Shelf, State};
use crate::notation::Record;
use crate::study::{self, Fingerprint, Stored, Study, json};
use crate::util::update::in_turn;

/// The folder in the library that holds all but its games.
const HIDDEN: &str = ".outflank";

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    List { shelf: ShelfName },
    Find { id: Id },
    Keep { game: Draft },
    Move { id: Id, to: ShelfName },
    EmptyDeleted,
    All,
    KeepFile { file: OpenedFile },
    FindFile { id: Id },
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShelfName {
    Games,
    Deleted,
}

/// A game as the page wants it kept.
#[derive(Deserialize)]
struct Draft {
    id: Id,
    #[serde(flatten)]
    state: State,
    /// The revision that it was made from, or `None` for a new game.
    revision: Option<Fingerprint>,
    touched: u64,
}

/// A game as the library has it.
#[derive(Serialize)]
struct Kept {
    id: Id,
    #[serde(flatten)]
    state: State,
    /// `None` for a game that has no file of its own yet.
    revision: Option<Fingerprint>,
    fingerprint: Fingerprint,
}

impl Kept {
    fn new(id: Id, state: State, study: &Study) -> Kept {
        let revision = Some(Fingerprint::of(&state.saved));
        Kept { id, state, revision, fingerprint: Stored::of(study).fingerprint }
    }
}

/// The games of a file that was opened, for the page's list of them.
#[derive(Serialize, Deserialize)]
struct OpenedFile {
    id: Id,
    games: Value,
}

#[derive(Serialize)]
struct Listing {
    folder: String,
    entries: Vec<Entry>,
}

pub(crate) struct Library {
    folder: PathBuf,
    games: Shelf,
    deleted: Shelf,
}

impl Library {
    /// The folder is made when the first game is kept.
    pub fn new(folder: &Path) -> Result<Library> {
        let folder = std::path::absolute(folder).context("the library's folder")?;
        if folder.exists() && !folder.is_dir() {
            bail!("{}: the library must be a folder", folder.display());
        }
        let hidden = folder.join(HIDDEN);
        Ok(Library {
            games: Shelf::new(folder.clone(), hidden.join("state")),
            deleted: Shelf::new(hidden.join("deleted"), hidden.join("deleted-state")),
            folder,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads the folder ahead of the first request, which reports any error.
    pub(super) fn prepare(&mut self) {
        _ = self.games.scan();
    }

    /// The reply to a request, as JSON. A change is on the disk by then.
    pub(super) fn answer(&mut self, request: &[u8]) -> Result<String> {
        Ok(match serde_json::from_slice(request)? {
            Request::List { shelf } => json(&self.list(shelf)?),
            Request::Find { id } => json(&self.find(id)?),
            Request::Keep { game } => json(&self.change(|library| library.keep(game))?),
            Request::Move { id, to } => json(&self.change(|library| library.move_game(id, to))?),
            Request::EmptyDeleted => json(&self.change(Library::empty_deleted)?),
            Request::All => json(&self.all()?),
            Request::KeepFile { file } => {
                json(&shelf::write(&self.opened_path(file.id), json(&file).as_bytes())?)
            }
            Request::FindFile { id } => {
                let path = self.opened_path(id);
                shelf::if_found(fs::read_to_string(&path), &path)?.unwrap_or(json(&()))
            }
        })
    }

    /// Does some work while no other server changes the library.
    fn change<T>(&mut self, work: impl FnOnce(&mut Library) -> Result<T>) -> Result<T> {
        let lock = self.folder.join(HIDDEN).join("lock");
        if !lock.exists() {
            shelf::durably(&lock, || {
                File::options().append(true).create(true).open(&lock).map(drop)
            })?;
        }
        in_turn(&lock, || work(self)).with_context(|| lock.display().to_string())?
    }

    fn opened_path(&self, id: Id) -> PathBuf {
        self.folder.join(HIDDEN).join("opened").join(format!("{id}.json"))
    }

    fn list(&mut self, name: ShelfName) -> Result<Listing> {
        let shelf = if name == ShelfName::Games { &mut self.games } else { &mut self.deleted };
        shelf.scan()?;
        let entries = shelf.entries().into_iter().map(|(entry, _)| entry).collect();
        Ok(Listing { folder: self.folder.display().to_string(), entries })
    }

    /// All the games as one SGF file.
    fn all(&mut self) -> Result<String> {
        self.games.scan()?;
        Ok(self
            .games
            .entries()
            .iter()
            .filter_map(|(_, game)| Some(&*(*game)?.stored.sgf))
            .collect())
    }

    /// The game that has a file of its own under this id, with the file's place on the shelf.
    fn find_own(&mut self, id: Id) -> Result<Option<(usize, Kept)>> {
        let loaded = self.games.load(|file| file.is_rewritable && file.id == id)?;
        let Some((place, records)) = loaded else { return Ok(None) };
        Ok(Some((place, self.kept(id, &self.games.files()[place], &records[0])?)))
    }

    /// A game of a file, with the file's state if it has one.
    fn kept(&self, id: Id, file: &GameFile, record: &Record) -> Result<Kept> {
        if let Some(state) = self.games.state_of(file)? {
            return Ok(Kept::new(id, state.clone(), &load(&state)?));
        }
        let study = Study::of(record.clone());
        Ok(Kept::new(id, State { saved: study::save(&study), origin: None }, &study))
    }

    /// The game with this id, or else one with this fingerprint.
    fn find(&mut self, id: Id) -> Result<Option<Kept>> {
        if let Some((_, kept)) = self.find_own(id)? {
            return Ok(Some(kept));
        }
        let place = |file: &GameFile| file.games.iter().position(|it| it.stored.fingerprint == id);
        let holders = self.games.files().iter().filter(|file| place(file).is_some());
        match holders.max_by_key(|file| file.is_rewritable).map(|it| (it.id, it.is_rewritable)) {
            None => Ok(None),
            Some((own, true)) => Ok(self.find_own(own)?.map(|(_, kept)| kept)),
            Some((_, false)) => {
                let loaded = self.games.load(|file| place(file).is_some())?;
                let Some((file, records)) = loaded else { return Ok(None) };
                let file = &self.games.files()[file];
                let kept = place(file).map(|place| self.kept(id, file, &records[place]));
                Ok(kept.transpose()?.map(|kept| Kept { revision: None, ..kept }))
            }
        }
    }

    /// Keeps a game, unless the library no longer has the revision that it was made from. The reply
    /// is what the library holds under its id afterwards.
    fn keep(&mut self, Draft { id, state, revision, touched }: Draft) -> Result<Option<Kept>> {
        let (study, touched) = (load(&state)?, shelf::time_of(touched));
        let Some((place, held)) = self.find_own(id)? else {
            if revision.is_some() {
                return Ok(None);
            }
            // A file that is no longer rewritable may still have the id.
            let id = self.games.free_id(id)?;
            self.games.create(id, &study, &state, touched)?;
            return Ok(Some(Kept::new(id, state, &study)));
        };
        let file = &self.games.files()[place];
        self.games.hand_over_replaced(file, &mut self.deleted)?;
        if held.revision != revision && held.state.saved != state.saved {
            return Ok(Some(held));
        }
        self.games.update(file, held.fingerprint, &study, &state, touched, &mut self.deleted)?;
        Ok(Some(Kept::new(id, state, &study)))
    }

    /// Deletes or restores the file of a game, and gives the game's new id.
    fn move_game(&mut self, id: Id, to: ShelfName) -> Result<Id> {
        let (from, to) = match to {
            ShelfName::Games => (&mut self.deleted, &mut self.games),
            ShelfName::Deleted => (&mut self.games, &mut self.deleted),
        };
        from.scan()?;
        let has_game = |file: &&GameFile| {
            !file.is_rewritable && file.games.iter().any(|game| game.stored.fingerprint == id)
        };
        let own = from.files().iter().find(|file| file.id == id);
        let file = own.or_else(|| from.files().iter().find(has_game));
        let file = file.context("That game is no longer there.")?;
        if file.games.len() > 1 {
            bail!("{} holds other games too, so it is left as it is.", file.path.display());
        }
        from.move_to(file, to)
    }

    /// An opened file goes with the last of its games.
    fn empty_deleted(&mut self) -> Result<()> {
        let origins = self.deleted.origins()?;
        let needed = if origins.is_empty() { HashSet::new() } else { self.games.origins()? };
        self.deleted.empty()?;
        origins.difference(&needed).try_for_each(|&id| shelf::remove(&self.opened_path(id)))
    }
}

fn load(state: &State) -> Result<Study> {
    study::load(&state.saved).map_err(|why| anyhow!(why))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tempfile::{TempDir, tempdir};

    use super::*;

    /// The id of the game in the fixture, and of each game that a test keeps.
    const ID: &str = "d0009d7c5d3ba7c2";

    /// Each request is made to a new library, as if by a server that has just begun.
    fn ask(folder: &Path, request: Value) -> Value {
        let reply = Library::new(folder).unwrap().answer(request.to_string().as_bytes());
        serde_json::from_str(&reply.unwrap()).unwrap()
    }

    fn find(folder: &Path, id: &Value) -> Value {
        ask(folder, json!({"type": "find", "id": id}))
    }

    fn list(folder: &Path, shelf: &str) -> Vec<Value> {
        ask(folder, json!({"type": "list", "shelf": shelf}))["entries"].as_array().unwrap().clone()
    }

    fn view(game: &Value, command: Value) -> Value {
        let request = json!({"type": "edit", "saved": game["saved"], "command": command});
        serde_json::from_str(&study::answer(request.to_string().as_bytes())).unwrap()
    }

    /// What the library holds after it was asked to keep the result of a command.
    fn change(folder: &Path, game: &Value, command: Value) -> Value {
        let mut game = game.clone();
        (game["saved"], game["touched"]) = (view(&game, command)["saved"].clone(), 0.into());
        ask(folder, json!({"type": "keep", "game": game}))
    }

    fn play(turn: &str) -> Value {
        json!({"type": "play", "move": turn})
    }

    /// A library with the game f5, that game, and its file.
    fn with_one_game() -> (TempDir, Value, PathBuf) {
        let folder = tempdir().unwrap();
        let game = change(folder.path(), &json!({"id": ID}), play("f5"));
        let file = folder.path().join(format!("1970-01-01_{ID}.sgf"));
        (folder, game, file)
    }

    #[test]
    fn a_library_of_version_1_opens_whole() {
        let folder = &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/library1");
        let game = find(folder, &ID.into());
        assert_eq!(view(&game, json!({"type": "show"}))["line"], "f5d6");
        assert_eq!(view(&game, json!({"type": "show"}))["can_undo"], true);
        let file = ask(folder, json!({"type": "find_file", "id": game["origin"]["file"]}));
        assert_eq!(file["games"][1]["title"], "Cy against Di, unfinished");
        assert_eq!(list(folder, "deleted")[0]["title"], "d3 c5, unfinished");
        // Opening a game again finds it only for as long as its fingerprint stays the same.
        assert_eq!(view(&file["games"][0], json!({"type": "show"}))["stored"]["fingerprint"], ID);
    }

    #[test]
    fn a_kill_between_the_two_files_leaves_the_earlier_game_with_its_state() {
        let (folder, game, file) = with_one_game();
        let states = fs::read_dir(folder.path().join(".outflank/state")).unwrap();
        let paths = states.map(|entry| entry.unwrap().path()).chain([file]);
        let before: Vec<_> = paths.map(|path| (fs::read(&path).unwrap(), path)).collect();
        change(folder.path(), &game, play("d6"));
        before.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
        assert_eq!(find(folder.path(), &game["id"]), game);
    }

    #[test]
    fn a_renamed_file_keeps_its_state_and_a_damaged_state_costs_no_move() {
        let (folder, game, file) = with_one_game();
        let folder = folder.path();
        fs::rename(file, folder.join("mine.SGF")).unwrap();
        let id = &list(folder, "games")[0]["id"];
        assert_eq!(find(folder, id)["saved"], game["saved"]);
        for state in fs::read_dir(folder.join(".outflank/state")).unwrap() {
            fs::write(state.unwrap().path(), "\0\0").unwrap();
        }
        assert_eq!(view(&find(folder, id), json!({"type": "show"}))["line"], "f5");
    }

    #[test]
    fn neither_version_is_lost_when_another_program_writes_over_a_game() {
        let (folder, game, file) = with_one_game();
        let (folder, foreign) = (folder.path(), "(;GM[2];B[dc]XY[kept])");
        fs::write(&file, foreign).unwrap();
        let held = change(folder, &game, play("d6"));
        assert_eq!(fs::read_to_string(&file).unwrap(), foreign);
        change(folder, &held, play("c3"));
        assert!(fs::read_to_string(&file).unwrap().contains(";B[d3]XY[kept];W[c3]"));

        let deleted = list(folder, "deleted");
        let path =
            |entry: &Value| folder.join(".outflank/deleted").join(entry["file"].as_str().unwrap());
        let texts: Vec<_> =
            deleted.iter().map(|it| fs::read_to_string(path(it)).unwrap()).collect();
        assert!(texts.len() == 2 && texts.contains(&foreign.to_owned()), "{texts:?}");
        let ours = deleted.iter().find(|entry| entry["title"] == "f5, unfinished").unwrap();
        let id = ask(folder, json!({"type": "move", "id": ours["id"], "to": "games"}));
        assert_eq!(find(folder, &id)["saved"], game["saved"]);
        assert_eq!(list(folder, "games").len(), 2);
    }

    #[test]
    fn a_file_that_would_lose_something_is_never_written() {
        let files: [&[u8]; 4] = [
            b"(;GM[2];B[f5])(;GM[2];B[d3])",
            b"(;GM[2];B[f5])(;GM[2];B[a1])",
            b"(;GM[2](;B[f5])(;B[a1]))",
            b"(;GM[2]PB[\xc5sa];B[f5])",
        ];
        for contents in files {
            let folder = tempdir().unwrap();
            let (folder, file) = (folder.path(), folder.path().join("theirs.sgf"));
            fs::write(&file, contents).unwrap();
            let entry = list(folder, "games").into_iter().find(|it| it["problem"].is_null());
            let game = change(folder, &find(folder, &entry.unwrap()["id"]), play("d6"));
            let game = change(folder, &game, play("c3"));
            assert_eq!(view(&find(folder, &game["id"]), json!({"type": "show"}))["line"], "f5d6c3");
            assert_eq!(fs::read(file).unwrap(), contents);
        }
    }

    #[test]
    fn servers_that_race_for_one_game_overwrite_nothing() {
        let (folder, game, _) = with_one_game();
        let comment = |game: &Value| {
            let sgf = view(game, json!({"type": "show"}))["stored"]["sgf"].to_string();
            sgf.chars().filter(|letter| "wxyz".contains(*letter)).collect::<String>()
        };
        let append = |letter: char| loop {
            let before = find(folder.path(), &game["id"]);
            let text = format!("{}{letter}", comment(&before));
            let command = json!({"type": "comment", "node": 1, "text": text, "is_sequel": false});
            if comment(&change(folder.path(), &before, command)).starts_with(&text) {
                break;
            }
        };
        std::thread::scope(|scope| {
            for letter in "wxyz".chars() {
                scope.spawn(move || (0..4).for_each(|_| append(letter)));
            }
        });
        assert_eq!(comment(&find(folder.path(), &game["id"])).len(), 16);
    }

    #[test]
    fn emptying_removes_the_deleted_games_and_the_opened_files_that_only_they_need() {
        let folder = tempdir().unwrap();
        let (folder, file) = (folder.path(), json!({"id": ID, "games": []}));
        ask(folder, json!({"type": "keep_file", "file": file}));
        let ids = [ID, "0000000000000001"];
        for id in ids {
            change(folder, &json!({"id": id, "origin": {"file": ID, "index": 0}}), play("f5"));
        }
        for (id, left) in ids.into_iter().zip([file, Value::Null]) {
            ask(folder, json!({"type": "move", "id": id, "to": "deleted"}));
            ask(folder, json!({"type": "empty_deleted"}));
            assert!(list(folder, "deleted").is_empty());
            assert_eq!(ask(folder, json!({"type": "find_file", "id": ID})), left);
        }
    }
}
