//! Which build of an engine plays: the checksums of its program and of the files that its command
//! names. The same command can run another engine tomorrow, and their games must not be mixed.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::settings::{EngineSettings, Settings, split_command};
use crate::app::own_program;
use crate::util::edited::quotation;
use crate::util::threads::lock;

/// These part a file's name from the rest of a word, as in `--weights=net.bin` or in a command for
/// `sh -c`.
const SEPARATORS: [char; 8] = [' ', '\t', '=', ',', ':', ';', '"', '\''];
/// Stands in the place of the checksum of a file that has played in several versions.
const MIXED: &str = "mixed";
const READ_BYTES: usize = 1 << 16;

/// The checksum of each file, under its name in the command. Result files store this. It is empty
/// for games that were stored without checksums, and so agrees with any build.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Build(BTreeMap<String, String>);

impl Build {
    /// Adds the files of `other`. The error names a file that has another checksum there.
    pub fn merge(&mut self, other: &Build) -> Result<(), String> {
        let mut outcome = Ok(());
        for (name, checksum) in &other.0 {
            match self.0.get_mut(name) {
                None => drop(self.0.insert(name.clone(), checksum.clone())),
                Some(known) if known == checksum => {}
                Some(known) => (*known, outcome) = (MIXED.into(), Err(name.clone())),
            }
        }
        outcome
    }

    pub fn is_mixed(&self) -> bool {
        self.0.values().any(|checksum| checksum == MIXED)
    }
}

/// The builds of the engines of one run, by the engines' names.
pub(crate) struct Builds {
    engines: Mutex<HashMap<String, EngineFiles>>,
    /// Whether the user has allowed an engine's files to change.
    may_mix: bool,
}

struct EngineFiles {
    files: BTreeMap<String, Version>,
    /// Until the engine has played a game, `files` may include some that it writes itself.
    has_played: bool,
}

/// A file as it was when it was read.
#[derive(Clone)]
struct Version {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    checksum: String,
    is_program: bool,
}

impl Builds {
    /// Reads the files of these engines, except those that `is_ours` says the runner writes.
    pub fn read<'a>(
        engines: impl Iterator<Item = &'a EngineSettings>,
        may_mix: bool,
        is_ours: impl Fn(&Path) -> bool,
    ) -> Builds {
        let (mut builds, mut versions) = (HashMap::new(), HashMap::new());
        for engine in engines {
            builds.entry(engine.name.clone()).or_insert_with(|| {
                let files = files_of(engine).into_iter().filter(|(_, path)| !is_ours(path));
                let files = files.filter_map(|(name, path)| {
                    let version = versions.entry(path).or_insert_with_key(|it| Version::read(it));
                    Some((name, version.clone()?))
                });
                EngineFiles { files: files.collect(), has_played: false }
            });
        }
        Builds { engines: Mutex::new(builds), may_mix }
    }

    /// Fails if an engine of this run has played the games of an earlier match in another build.
    pub fn check_against(&self, earlier: &Settings, builds: &[Build; 2]) -> Result<(), String> {
        let engines = lock(&self.engines);
        let both = [&earlier.first, &earlier.second];
        for (engine, Build(stored)) in both.into_iter().zip(builds) {
            let Some(EngineFiles { files, .. }) = engines.get(&engine.name) else { continue };
            let differs =
                |name: &&String| files.get(*name).map(|it| &it.checksum) != stored.get(*name);
            if let Some(file) = stored.keys().find(differs).filter(|_| !self.may_mix) {
                return Err(rebuilt(&engine.name, file));
            }
        }
        Ok(())
    }

    /// Fails if an engine that is about to start is not the build that the run began with.
    pub(super) fn verify(&self, engine: &EngineSettings) -> Result<(), String> {
        let mut engines = lock(&self.engines);
        let Some(EngineFiles { files, has_played }) = engines.get_mut(&engine.name) else {
            return Ok(());
        };
        for (name, version) in files {
            if (*has_played || version.is_program) && version.is_touched() {
                match Version::read(&version.path) {
                    Some(now) if now.checksum == version.checksum || self.may_mix => *version = now,
                    None if self.may_mix => {}
                    _ => return Err(rebuilt(&engine.name, name)),
                }
            }
        }
        Ok(())
    }

    /// The build of an engine that has just played a game. A file other than a program that has
    /// changed by the end of the engine's first game is its output, and no part of the build.
    pub fn after_game(&self, engine: &EngineSettings) -> Build {
        let mut engines = lock(&self.engines);
        let Some(EngineFiles { files, has_played }) = engines.get_mut(&engine.name) else {
            return Build::default();
        };
        if !std::mem::replace(has_played, true) {
            files.retain(|_, version| version.is_program || !version.is_touched());
        }
        Build(files.iter().map(|(name, it)| (name.clone(), it.checksum.clone())).collect())
    }
}

/// The message for an engine of which `file` has changed.
pub(super) fn rebuilt(engine: &str, file: &str) -> String {
    format!(
        "{} has changed between games: `{}` is not the same file. If it plays the same, give --mix-builds",
        quotation(engine),
        quotation(file)
    )
}

impl Version {
    /// The checksum is no CRC-32. Weights and books end with theirs, which gives all such files the
    /// same one.
    fn read(path: &Path) -> Option<Version> {
        let (stamp, mut hasher) = (stamp_of(path), Xxh3::new());
        let mut file = BufReader::with_capacity(READ_BYTES, File::open(path).ok()?);
        io::copy(&mut file, &mut hasher).ok()?;
        let (checksum, is_program) =
            (format!("{:016x}", hasher.digest()), which::which(path).is_ok());
        Some(Version { path: path.into(), stamp, checksum, is_program })
    }

    fn is_touched(&self) -> bool {
        stamp_of(&self.path) != self.stamp
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The regular files that an engine's command and its `init` lines name. Any word may be a program
/// on the `PATH`, as in `nice engine`, or a Python module, as in `python3 -m agent`.
fn files_of(engine: &EngineSettings) -> BTreeMap<String, PathBuf> {
    if engine.level.is_some() {
        return own_program::file().map(|path| ("outflank".into(), path)).into_iter().collect();
    }
    let (words, directory) =
        (split_command(&engine.command).unwrap_or_default(), engine.directory());
    let (directory, mut files) = (directory.unwrap_or_default(), BTreeMap::new());
    let program = |name: &str| which::which_in(name, std::env::var_os("PATH"), &directory).ok();
    let file = |name: &str| Some(directory.join(name)).filter(|path| path.is_file());
    let module = |name: &str| {
        let stem = name.replace('.', "/");
        file(&format!("{stem}.py")).or_else(|| file(&format!("{stem}/__main__.py")))
    };
    let mut previous = "";
    for word in words.iter().chain(&engine.init) {
        let value = word.split_once('=').map(|(_, value)| value);
        for name in [&**word].into_iter().chain(value).chain(word.split(SEPARATORS)) {
            let path = match previous {
                "" => program(name),
                "-m" => module(name).or_else(|| file(name)),
                _ => file(name).or_else(|| program(name)),
            };
            // A buffered log may change only when the engine exits.
            let path = path.filter(|path| path.extension().is_none_or(|it| it != "log"));
            files.extend(path.map(|path| (name.to_owned(), path)));
        }
        previous = word;
    }
    files
}
