//! Every line to and from an engine goes into the file of `--log`. The first and the last lines are
//! also kept, for the message about a failure.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::search::Stop;
use crate::util::text::escaped;
use crate::util::threads::lock;

/// How much of an engine's own text a message quotes.
pub(super) const QUOTED_CHARACTERS: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Stdin,
    Stdout,
    Stderr,
}

/// Names the game that one job is playing. Clones see its changes.
#[derive(Clone, Default)]
pub(in crate::app::arena) struct GameLabel(Arc<Mutex<String>>);

impl GameLabel {
    pub fn set(&self, label: String) {
        *lock(&self.0) = label;
    }
}

pub(in crate::app::arena) struct Trace {
    engine: Mutex<String>,
    game: GameLabel,
    log: Option<Arc<Log>>,
    stdout: Mutex<Excerpt>,
    stderr: Mutex<Excerpt>,
}

impl Trace {
    pub fn new(engine: &str, game: GameLabel, log: Option<Arc<Log>>) -> Trace {
        let (stdout, stderr) = Default::default();
        Trace { engine: Mutex::new(engine.to_owned()), game, log, stdout, stderr }
    }

    pub(super) fn rename(&self, engine: &str) {
        engine.clone_into(&mut lock(&self.engine));
    }

    pub(super) fn line(&self, stream: Stream, line: &[u8]) {
        let line = line.trim_ascii_end();
        let (mark, words) = match stream {
            Stream::Stdin => ("<-", None),
            Stream::Stdout => ("->", Some(&self.stdout)),
            Stream::Stderr => ("stderr:", Some(&self.stderr)),
        };
        if let Some(words) = words {
            lock(words).add(line);
        }
        let entry = || {
            let (game, text) = (lock(&self.game.0), String::from_utf8_lossy(line));
            escaped(&format!("[{game}] {} {mark} {text}", lock(&self.engine))).into_owned()
        };
        log::trace!("{}", entry());
        if let Some(log) = &self.log {
            log.write(&entry());
        }
    }

    /// How many lines the engine has written to either stream.
    pub fn lines(&self) -> u64 {
        lock(&self.stdout).lines + lock(&self.stderr).lines
    }

    /// A clause that quotes the end of stderr, or nothing.
    pub fn last_words(&self) -> String {
        let quotation = lock(&self.stderr).end();
        quotation.map(|words| format!(" after writing {words} to stderr")).unwrap_or_default()
    }

    /// A clause that quotes both streams since the engine started, or nothing.
    pub fn all_words(&self) -> String {
        let quote = |(words, name)| Some(format!("{} to {name}", lock::<Excerpt>(words).whole()?));
        let quotes: Vec<_> = [(&self.stdout, "stdout"), (&self.stderr, "stderr")]
            .into_iter()
            .filter_map(quote)
            .collect();
        if quotes.is_empty() {
            String::new()
        } else {
            format!(" after writing {}", quotes.join(" and "))
        }
    }
}

/// Both ends of a stream. A usage error stands at the start, and a traceback's cause at the end.
#[derive(Default)]
struct Excerpt {
    bytes: Vec<u8>,
    has_lost_its_middle: bool,
    lines: u64,
}

impl Excerpt {
    fn add(&mut self, line: &[u8]) {
        self.lines += 1;
        if !self.bytes.is_empty() && !line.is_empty() {
            self.bytes.push(b'\n');
        }
        self.bytes.extend_from_slice(line);
        if self.bytes.len() > 2 * QUOTED_CHARACTERS {
            self.bytes.drain(QUOTED_CHARACTERS..self.bytes.len() - QUOTED_CHARACTERS);
            self.has_lost_its_middle = true;
        }
    }

    fn end(&self) -> Option<String> {
        quote(&self.bytes[self.bytes.len().saturating_sub(QUOTED_CHARACTERS)..])
    }

    fn whole(&self) -> Option<String> {
        match self.has_lost_its_middle {
            true => {
                Some(format!("{} ... {}", quote(&self.bytes[..QUOTED_CHARACTERS])?, self.end()?))
            }
            false => quote(&self.bytes),
        }
    }
}

fn quote(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| format!("{:?}", String::from_utf8_lossy(bytes)))
}

/// The length of a time such as `2026-01-31T12:00:00.000000Z`.
const TIME_BYTES: u64 = 27;

pub(crate) struct Log {
    path: PathBuf,
    /// Opened for the first line, so that a run that is refused leaves no empty log. The first
    /// error takes the place of the file.
    file: Mutex<Option<io::Result<File>>>,
    /// Raised by a failed write.
    stop: Stop,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct LogError {
    path: PathBuf,
    cause: String,
}

impl Log {
    /// Begins a log, or adds to one. Any other file that holds something is refused.
    pub fn open(path: &Path, stop: &Stop) -> Result<Log, LogError> {
        let check = || {
            let mut start = Vec::new();
            if path.is_file() {
                File::open(path)?.take(TIME_BYTES).read_to_end(&mut start)?;
            }
            if !start.is_empty()
                && humantime::parse_rfc3339(&String::from_utf8_lossy(&start)).is_err()
            {
                return Err(io::Error::other("it exists, and is not a log"));
            }
            Ok(())
        };
        let log =
            Log { path: path.into(), file: Mutex::new(check().err().map(Err)), stop: stop.clone() };
        log.check().map(|()| log)
    }

    /// Appends a whole line, after the time.
    pub(super) fn write(&self, entry: &str) {
        let mut file = lock(&self.file);
        let state =
            file.get_or_insert_with(|| File::options().append(true).create(true).open(&self.path));
        let line = format!("{} {entry}\n", humantime::format_rfc3339_micros(SystemTime::now()));
        if let Ok(file) = &mut *state
            && let Err(error) = file.write_all(line.as_bytes())
        {
            *state = Err(error);
        }
        if state.is_err() {
            self.stop.raise();
        }
    }

    /// Fails if any write has failed.
    pub fn check(&self) -> Result<(), LogError> {
        let error =
            |cause: &io::Error| LogError { path: self.path.clone(), cause: cause.to_string() };
        lock(&self.file).iter().try_for_each(|file| file.as_ref().map(drop).map_err(error))
    }
}
