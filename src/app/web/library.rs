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
        let Some((place, studies)) = loaded else { return Ok(None) };
        let state = self.games.state_of(&self.games.files()[place])?;
        let kept = match state {
            Some(state) => Kept::new(id, state.clone(), &load(&state)?),
            None => Kept::new(id, unworked(&studies[0]), &studies[0]),
        };
        Ok(Some((place, kept)))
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
                Ok(loaded.and_then(|(file, studies)| {
                    let study = &studies[place(&self.games.files()[file])?];
                    Some(Kept { revision: None, ..Kept::new(id, unworked(study), study) })
                }))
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
        self.games.update(file, &study, &state, touched)?;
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

/// The state of a game that has only its SGF.
fn unworked(study: &Study) -> State {
    State { saved: study::save(study), origin: None }
}
