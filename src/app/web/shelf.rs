//! A folder of SGF files, with an index of its games.
//!
//! The SGF files are the truth, and other programs may add, change or remove them at any time. What
//! SGF cannot hold is in a state file, whose name has the checksum of the SGF file that it belongs
//! to. So it counts only for as long as that file stays as it is.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::notation::{Format, Reader, Record};
use crate::study::{self, Fingerprint, MAX_REQUEST_BYTES, Stored, Study, json};
use crate::util::storage::{create_atomically, sync_folder_of, write_atomically};

/// What a game is known by. It is a number, so a request cannot name a path with it.
pub(super) type Id = Fingerprint;

const STATE_VERSION: u32 = 1;
/// The most characters of a player's name that go into the name of a file.
const MAX_NAME_CHARACTERS: usize = 24;

/// All that is kept of a game.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    /// The study's text.
    pub saved: String,
    pub origin: Option<Origin>,
}

/// A game's place in a file of several games that was opened.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Origin {
    pub file: Id,
    index: u32,
}

#[derive(Serialize, Deserialize)]
struct StateFile<S> {
    version: u32,
    #[serde(flatten)]
    state: S,
}

/// What was in an SGF file when it was last read.
pub(super) struct GameFile {
    pub path: PathBuf,
    pub id: Id,
    pub checksum: Fingerprint,
    pub games: Vec<Game>,
    /// Why some or all of it cannot be read.
    pub problem: Option<String>,
    /// Whether it is writable, and holds one game and nothing else that writing this game would
    /// lose. Any other file is never written. Its games go by their fingerprints, and get new files
    /// when they are kept.
    pub is_rewritable: bool,
    stamp: Stamp,
}

pub(super) struct Game {
    pub title: String,
    pub stored: Stored,
}

impl Game {
    fn of(record: &Record) -> Game {
        Game { title: study::title(record), stored: Stored::of(&Study::of(record.clone())) }
    }
}

/// A file's length and time of change. The index reads a file again when these differ.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(metadata: &Metadata) -> Stamp {
    Some((metadata.len(), metadata.modified().ok()?))
}

/// A line in the list of games.
#[derive(Serialize)]
pub(super) struct Entry {
    pub id: Id,
    title: String,
    /// The name of the file that it is in.
    file: String,
    /// When it was last on the board, in milliseconds since 1970.
    touched: u64,
    problem: Option<String>,
}

pub(super) struct Shelf {
    folder: PathBuf,
    state_folder: PathBuf,
    files: Vec<GameFile>,
}

impl Shelf {
    pub fn new(folder: PathBuf, state_folder: PathBuf) -> Shelf {
        Shelf { folder, state_folder, files: Vec::new() }
    }

    pub fn files(&self) -> &[GameFile] {
        &self.files
    }

    /// Brings the index up to date with the folder.
    pub fn scan(&mut self) -> Result<()> {
        let mut paths: Vec<PathBuf> =
            names_in(&self.folder)?.iter().map(|name| self.folder.join(name)).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf")));
        // A copy of a file may end in the same id. The original is taken to have the shorter name.
        paths.sort_by_cached_key(|path| (path.as_os_str().len(), path.as_os_str().to_owned()));
        let mut known: HashMap<OsString, GameFile> =
            self.files.drain(..).map(|file| (file.path.clone().into(), file)).collect();
        let mut taken = HashSet::new();
        let mut identify = |path: PathBuf| {
            let id = id_in_name(&path).filter(|&id| taken.insert(id));
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            (id.unwrap_or_else(|| Fingerprint::of(name)), known.remove(path.as_os_str()), path)
        };
        let found: Vec<_> = paths.into_iter().map(&mut identify).collect();
        let up_to_date = |(id, known, path): (Id, Option<GameFile>, PathBuf)| {
            let now = stamp(&path.metadata().ok().filter(Metadata::is_file)?);
            let known = known.filter(|file| file.id == id && file.stamp == now && now.is_some());
            known.or_else(|| Some(self.read(path, id)?.0))
        };
        self.files = found.into_par_iter().filter_map(up_to_date).collect();
        Ok(())
    }

    /// `None` if the file is gone.
    fn read(&self, path: PathBuf, id: Id) -> Option<(GameFile, Vec<Record>)> {
        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        let bytes = match metadata.len() > MAX_REQUEST_BYTES as u64 {
            true => Err(format!("it is longer than the limit of {} MB", MAX_REQUEST_BYTES >> 20)),
            false => fs::read(&path).map_err(|error| error.to_string()),
        };
        let (mut problem, bytes) = (bytes.as_ref().err().cloned(), bytes.unwrap_or_default());
        let mut records = Vec::new();
        for record in Reader::new(&bytes[..]) {
            match record {
                Ok(record) => records.push(record),
                Err(error) => _ = problem.get_or_insert_with(|| error.to_string()),
            }
        }
        if records.is_empty() {
            problem.get_or_insert_with(|| "there is no game in it".to_owned());
        }
        let games: Vec<Game> = records.iter().map(Game::of).collect();
        let checksum = Fingerprint::of(&bytes);
        let is_rewritable = !metadata.permissions().readonly()
            && matches!((&records[..], &problem), ([record], None)
            if games[0].stored.fingerprint == checksum
                || self.state_path(id, checksum).exists()
                || loses_nothing(record, &bytes));
        let stamp = stamp(&metadata);
        Some((GameFile { path, id, checksum, games, problem, is_rewritable, stamp }, records))
    }

    /// Reads the first file that `wanted` accepts, as it is now, and gives its place in `files`.
    pub fn load(
        &mut self,
        wanted: impl Fn(&GameFile) -> bool,
    ) -> Result<Option<(usize, Vec<Record>)>> {
        for is_stale in [false, true] {
            if is_stale {
                self.scan()?;
            }
            if let Some(place) = self.files.iter().position(&wanted)
                && let GameFile { path, id, .. } = &self.files[place]
                && let Some((file, records)) = self.read(path.clone(), *id)
            {
                self.files[place] = file;
                if wanted(&self.files[place]) {
                    return Ok(Some((place, records)));
                }
            }
        }
        Ok(None)
    }

    /// The games in the order of `files`, and the files that cannot be read whole.
    pub fn entries(&self) -> Vec<(Entry, Option<&Game>)> {
        let rewritable = self.files.iter().filter(|file| file.is_rewritable);
        let mut listed: HashSet<Id> =
            rewritable.flat_map(|file| [file.id, file.games[0].stored.fingerprint]).collect();
        let mut entries = Vec::new();
        for file in &self.files {
            let name = file.path.file_name().unwrap_or_default().display().to_string();
            let state = self.state_path(file.id, file.checksum).metadata();
            let time = state.ok().as_ref().and_then(stamp).or(file.stamp).map(|(_, time)| time);
            let age = time.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            let touched = age.unwrap_or_default().as_millis() as u64;
            let entry = |id, title: &str, problem| Entry {
                id,
                title: title.to_owned(),
                file: name.clone(),
                touched,
                problem,
            };
            if file.problem.is_some() {
                entries.push((entry(file.id, &name, file.problem.clone()), None));
            }
            for game in &file.games {
                let id = if file.is_rewritable { file.id } else { game.stored.fingerprint };
                if file.is_rewritable || listed.insert(id) {
                    entries.push((entry(id, &game.title, None), Some(game)));
                }
            }
        }
        entries
    }

    fn state_path(&self, id: Id, checksum: Fingerprint) -> PathBuf {
        self.state_folder.join(format!("{id}-{checksum}.json"))
    }

    /// The id and the checksum of each state file.
    fn state_files(&self) -> Result<Vec<(Id, Fingerprint)>> {
        let parse = |name: &OsString| {
            let (id, checksum) = name.to_str()?.strip_suffix(".json")?.split_once('-')?;
            Some((id.parse().ok()?, checksum.parse().ok()?))
        };
        Ok(names_in(&self.state_folder)?.iter().filter_map(parse).collect())
    }

    /// `None` if it is missing or damaged, since the game then still opens from its SGF file.
    fn read_state(&self, id: Id, checksum: Fingerprint) -> Result<Option<State>> {
        let path = self.state_path(id, checksum);
        let Some(bytes) = if_found(fs::read(&path), &path)? else { return Ok(None) };
        match serde_json::from_slice(&bytes) {
            Ok(StateFile { version, .. }) if version != STATE_VERSION => {
                bail!("{}: its version {version} is unknown to this release", path.display())
            }
            Ok(StateFile { state, .. }) => Ok(serde_json::from_value(state).ok()),
            Err(_) => Ok(None),
        }
    }

    /// The state that belongs to a file. One that was renamed or copied has that of its former name.
    pub fn state_of(&self, file: &GameFile) -> Result<Option<State>> {
        if let Some(state) = self.read_state(file.id, file.checksum)? {
            return Ok(Some(state));
        }
        let former = self.state_files()?.into_iter().find(|it| it.1 == file.checksum);
        former.map_or(Ok(None), |(id, checksum)| self.read_state(id, checksum))
    }

    /// If another program has changed a file, this puts the game as it was before on `other`.
    pub fn hand_over_replaced(&self, file: &GameFile, other: &mut Shelf) -> Result<()> {
        if self.state_path(file.id, file.checksum).exists() {
            return Ok(());
        }
        for (id, checksum) in self.state_files()?.into_iter().filter(|it| it.0 == file.id) {
            if let Some(state) = self.read_state(id, checksum)?
                && let Ok(study) = study::load(&state.saved)
            {
                let free = other.free_id(id)?;
                other.create(free, &study, &state, SystemTime::now())?;
                remove(&self.state_path(id, checksum))?;
            }
        }
        Ok(())
    }

    /// The opened files that the games here are from.
    pub fn origins(&self) -> Result<HashSet<Id>> {
        let mut files = HashSet::new();
        for (id, checksum) in self.state_files()? {
            files.extend(self.read_state(id, checksum)?.and_then(|it| Some(it.origin?.file)));
        }
        Ok(files)
    }

    fn write_state(
        &self,
        id: Id,
        checksum: Fingerprint,
        state: &State,
        touched: SystemTime,
    ) -> Result<()> {
        let path = self.state_path(id, checksum);
        write(&path, json(&StateFile { version: STATE_VERSION, state }).as_bytes())?;
        // The time only orders the list, so a file system that refuses it costs nothing more.
        _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(touched));
        Ok(())
    }

    /// Makes a file for a game, under an id that no game here has.
    pub fn create(
        &mut self,
        id: Id,
        study: &Study,
        state: &State,
        touched: SystemTime,
    ) -> Result<()> {
        let Stored { sgf, fingerprint } = Stored::of(study);
        let path = self.folder.join(file_name(&study.source, touched, id));
        self.write_state(id, fingerprint, state, touched)?;
        durably(&path, || create_atomically(&path, sgf.as_bytes()))?;
        self.files.extend(self.read(path, id).map(|(file, _)| file));
        Ok(())
    }

    /// Changes the game of a file, whose fingerprint was `before`. The file stays as it is if only
    /// the state has changed. If another program wrote it, `archive` first gets a copy.
    ///
    /// The new state is written first and the old one removed last, so that wherever a kill falls,
    /// the SGF file has its state.
    pub fn update(
        &self,
        file: &GameFile,
        before: Fingerprint,
        study: &Study,
        state: &State,
        touched: SystemTime,
        archive: &mut Shelf,
    ) -> Result<()> {
        let Stored { sgf, fingerprint } = Stored::of(study);
        if [file.checksum, before].contains(&fingerprint) {
            return self.write_state(file.id, file.checksum, state, touched);
        }
        if file.checksum != before {
            let (_, copy) = archive.place_for(file)?;
            durably(&copy, || create_atomically(&copy, &fs::read(&file.path)?))?;
        }
        self.write_state(file.id, fingerprint, state, touched)?;
        write(&file.path, sgf.as_bytes())?;
        remove(&self.state_path(file.id, file.checksum))
    }

    /// This id if no file has it, and otherwise one that follows from it.
    pub fn free_id(&mut self, mut id: Id) -> Result<Id> {
        self.scan()?;
        while self.files.iter().any(|file| file.id == id) {
            id = Fingerprint::of(id.to_string());
        }
        Ok(id)
    }

    /// The id and the path here for a file of another shelf. It keeps its name, unless that or its
    /// id is taken.
    fn place_for(&mut self, file: &GameFile) -> Result<(Id, PathBuf)> {
        let id = self.free_id(file.id)?;
        let mut path = self.folder.join(file.path.file_name().unwrap_or_default());
        if id != file.id || path.exists() {
            let mut name = file.path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("_{id}.sgf"));
            path.set_file_name(name);
        }
        Ok((id, path))
    }

    /// Moves a file with its state, and gives its id on the other shelf.
    pub fn move_to(&self, file: &GameFile, other: &mut Shelf) -> Result<Id> {
        let (id, target) = other.place_for(file)?;
        if let Some(state) = self.state_of(file)? {
            other.write_state(id, file.checksum, &state, SystemTime::now())?;
        }
        durably(&target, || fs::rename(&file.path, &target))?;
        sync_folder_of(&file.path)?;
        remove(&self.state_path(file.id, file.checksum))?;
        Ok(id)
    }

    /// Removes all its files for good.
    pub fn empty(&self) -> Result<()> {
        [&self.folder, &self.state_folder]
            .into_iter()
            .try_for_each(|folder| if_found(fs::remove_dir_all(folder), folder).map(drop))
    }
}

/// Whether the game of a file with these bytes can be written over it.
fn loses_nothing(record: &Record, bytes: &[u8]) -> bool {
    record.unless_damaged(Format::Sgf.write(record)).is_ok()
        && Format::Sgf.loss_in_rewriting(bytes, std::slice::from_ref(record)).is_none()
}

/// Such as `2026-01-02_Ann_Bo_0123456789abcdef.sgf`. Of the players' names it takes only letters
/// and digits, so they cannot lead out of the folder.
fn file_name(record: &Record, day: SystemTime, id: Id) -> String {
    let time = humantime::format_rfc3339_seconds(day).to_string();
    let mut words = vec![time.split('T').take(1).collect::<String>()];
    for name in [&record.metadata.black, &record.metadata.white].into_iter().flatten() {
        let letters = name.chars().filter(|letter| letter.is_alphanumeric());
        words.push(letters.take(MAX_NAME_CHARACTERS).collect());
    }
    format!("{}_{id}.sgf", words.join("_"))
}

fn id_in_name(path: &Path) -> Option<Id> {
    path.file_stem()?
        .as_encoded_bytes()
        .utf8_chunks()
        .last()?
        .valid()
        .rsplit('_')
        .next()?
        .parse()
        .ok()
}

/// The time that the page gives, in milliseconds since 1970. One in the future counts as now.
pub(super) fn time_of(milliseconds: u64) -> SystemTime {
    let now = SystemTime::now();
    UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds)).map_or(now, |time| time.min(now))
}

/// The names in a folder, without the hidden ones. A folder that does not exist yet has none.
fn names_in(folder: &Path) -> Result<Vec<OsString>> {
    let names = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.file_name())).collect());
    let mut names: Vec<OsString> = if_found(names, folder)?.unwrap_or_default();
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    Ok(names)
}

pub(super) fn if_found<T>(outcome: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).with_context(|| path.display().to_string()),
    }
}

pub(super) fn remove(path: &Path) -> Result<()> {
    if_found(fs::remove_file(path), path).map(drop)
}

pub(super) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    durably(path, || write_atomically(path, contents))
}

/// Makes the folders above `path`, lets `place` put a file there, and waits until the file's name
/// would survive a power cut.
pub(super) fn durably(path: &Path, place: impl FnOnce() -> io::Result<()>) -> Result<()> {
    let placed = make_folder_of(path).and_then(|()| place()).and_then(|()| sync_folder_of(path));
    placed.with_context(|| path.display().to_string())
}

/// A new folder is private, as a user's data folder should be.
fn make_folder_of(path: &Path) -> io::Result<()> {
    let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) else { return Ok(()) };
    make_folder_of(folder)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    sync_folder_of(folder)
}
