//! `--out` and `--resume`: results in a file that the same command can go on with.
//!
//! The file holds exactly what would have gone to stdout. A journal beside it has the run's
//! settings, and for each record a checksum of its input and of its result. A record goes into the
//! journal first, so a kill can leave the results short of the journal, but never ahead of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::app::cli::console::complain;
use crate::app::cli::input::Entry;
use crate::notation::transcript;
use crate::util::log_file::LogFile;
use crate::util::text::counted;

const MARK: &str = "outflank-journal ";
const VERSION: &str = "1";
const JOURNAL_SUFFIX: &str = ".resume";
const SET_ASIDE_SUFFIX: &str = ".unlisted";

/// All that decides a run's results, by the name that a user knows it by.
pub(in crate::app::cli) type Settings = BTreeMap<String, String>;

/// A record that an earlier run has answered.
struct Listed {
    input: u32,
    bytes: u64,
    output: u32,
    has_failed: bool,
}

impl Listed {
    fn line(&self) -> String {
        let Listed { input, bytes, output, has_failed } = self;
        format!("{input:08x} {bytes} {output:08x} {}\n", if *has_failed { "failed" } else { "ok" })
    }

    fn read(line: &str) -> Option<Listed> {
        let [input, bytes, output, state] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let checksum = |word| u32::from_str_radix(word, 16).ok();
        let listed = Listed {
            input: checksum(input)?,
            bytes: bytes.parse().ok()?,
            output: checksum(output)?,
            has_failed: state == "failed",
        };
        (listed.line() == line).then_some(listed)
    }
}

/// The file of `--out`.
pub(super) struct SavedResults {
    path: PathBuf,
    results: LogFile,
    /// There is none beside a device or a pipe.
    journal: Option<LogFile>,
    /// What earlier runs have left: records, failures among them, and bytes of results.
    pub records: u64,
    pub failures: u64,
    pub bytes: u64,
}

impl SavedResults {
    pub fn create(path: &Path, overwrite: bool, settings: &Settings) -> Result<SavedResults> {
        let journal_path = journal_of(path);
        ensure!(
            is_replaceable(&journal_path),
            "{}: is in the way of the journal of --out",
            journal_path.display()
        );
        let results = LogFile::create(path, overwrite).with_context(|| name(path))?;
        SavedResults::begin(path, results, settings)
    }

    fn begin(path: &Path, results: LogFile, settings: &Settings) -> Result<SavedResults> {
        let journal_path = journal_of(path);
        let begin_journal = || {
            let mut journal = LogFile::create(&journal_path, true)?;
            journal.append(&format!("{MARK}{VERSION} {}\n", serde_json::to_string(settings)?))?;
            anyhow::Ok(journal)
        };
        let journal = results.is_regular().then(begin_journal).transpose();
        let journal = journal.with_context(|| name(&journal_path))?;
        Ok(SavedResults { path: path.into(), results, journal, records: 0, failures: 0, bytes: 0 })
    }

    /// Goes on with a file, and takes the records that it holds off the front of `entries`.
    pub fn resume(
        path: &Path,
        settings: &Settings,
        entries: &mut impl Iterator<Item = Entry>,
    ) -> Result<SavedResults> {
        let results = LogFile::resume(path).with_context(|| name(path))?;
        let is_begun = |it: &LogFile| it.contents().metadata().is_ok_and(|it| it.len() > 0);
        let Some(results) = results.filter(is_begun) else {
            return SavedResults::create(path, true, settings);
        };
        let journal_path = journal_of(path);
        let journal = LogFile::resume(&journal_path).with_context(|| name(&journal_path))?;
        let missing =
            || format!("{}: cannot be resumed without {}", name(path), name(&journal_path));
        let journal = journal.with_context(missing)?;
        let mut saved = SavedResults {
            path: path.into(),
            results,
            journal: None,
            records: 0,
            failures: 0,
            bytes: 0,
        };
        saved.journal = Some(saved.replay(journal, settings, entries).with_context(|| name(path))?);
        Ok(saved)
    }

    /// Checks the settings, and then each listed record against the input and the results.
    fn replay(
        &mut self,
        mut journal: LogFile,
        settings: &Settings,
        entries: &mut impl Iterator<Item = Entry>,
    ) -> Result<LogFile> {
        let mut lines = BufReader::new(journal.contents());
        let mut next_line = || {
            let mut line = Vec::new();
            lines.read_until(b'\n', &mut line).map(|_| String::from_utf8_lossy(&line).into_owned())
        };
        let header = next_line()?;
        check_settings(&header, settings)?;
        let mut journal_bytes = header.len() as u64;
        let mut results = BufReader::new(self.results.contents());
        let mut text = Vec::new();
        loop {
            let line = next_line()?;
            let Some(listed) = Listed::read(&line) else { break };
            results.by_ref().take(listed.bytes).read_to_end(&mut text)?;
            // A kill leaves part of a result, and a power cut may leave zeros in its place.
            if (text.len() as u64) < listed.bytes || text.last() == Some(&0) {
                break;
            }
            let entry = entries.next().context("it holds more records than the input has")?;
            let number = entry.number;
            ensure!(
                fingerprint(&entry) == listed.input,
                "record {number} of the input has changed"
            );
            ensure!(
                crc32fast::hash(&text) == listed.output,
                "the result of record {number} was edited"
            );
            self.records += 1;
            self.failures += u64::from(listed.has_failed);
            self.bytes += listed.bytes;
            journal_bytes += line.len() as u64;
            text.clear();
        }
        results.read_to_end(&mut text)?;
        self.set_aside(&text)?;
        self.results.go_on_after(self.bytes, "");
        journal.go_on_after(journal_bytes, "");
        // The old end goes now, so that no new line of the journal can stand beside an old result.
        self.results.append("")?;
        Ok(journal)
    }

    /// Keeps the end of the results that is no whole record of the journal. A kill or a power cut
    /// can leave that, but so can a person's own changes.
    fn set_aside(&self, rest: &[u8]) -> Result<()> {
        if rest.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        let path = with_suffix(&self.path, SET_ASIDE_SUFFIX);
        let keep = |mut file: File| file.write_all(rest).and_then(|()| file.sync_all());
        File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(keep)
            .with_context(|| name(&path))?;
        let (file, bytes, path) = (name(&self.path), counted(rest.len(), "byte"), name(&path));
        complain(&format!(
            "warning: {file}: its last {bytes} are no whole result, and have moved to {path}"
        ));
        Ok(())
    }

    /// Adds the result of the record with this [`fingerprint`].
    pub fn append(&mut self, input: u32, text: &str, has_failed: bool) -> Result<()> {
        let (bytes, output) = (text.len() as u64, crc32fast::hash(text.as_bytes()));
        let line = Listed { input, bytes, output, has_failed }.line();
        let listed = self.journal.as_mut().map_or(Ok(()), |journal| journal.append(&line));
        listed.and_then(|()| self.results.append(text)).with_context(|| name(&self.path))
    }

    pub fn close(self) -> Result<()> {
        let listed = self.journal.map_or(Ok(()), LogFile::close);
        self.results.close().and(listed).with_context(|| name(&self.path))
    }
}

fn check_settings(header: &str, settings: &Settings) -> Result<()> {
    let fields = header.strip_prefix(MARK).and_then(|rest| rest.split_once(' '));
    let (version, earlier) = fields.context("its journal is damaged")?;
    ensure!(version == VERSION, "its journal is from a later release of outflank");
    let earlier: Settings = serde_json::from_str(earlier).context("its journal is damaged")?;
    let value = |settings: &Settings, key| settings.get(key).cloned().unwrap_or("none".into());
    let mut keys = earlier.keys().chain(settings.keys());
    match keys.find(|&key| earlier.get(key) != settings.get(key)) {
        Some(key) => {
            let (old, new) = (value(&earlier, key), value(settings, key));
            bail!("it was begun with other settings: {key} was {old}, and is now {new}")
        }
        None => Ok(()),
    }
}

/// A checksum of all in a record that its result may depend on.
pub(super) fn fingerprint(entry: &Entry) -> u32 {
    let text = match &entry.record {
        Ok(record) => {
            let (start, moves) = (record.game.start(), transcript(&record.game));
            let names = (&record.metadata.black, &record.metadata.white);
            let scores = (&record.scores, record.score);
            serde_json::json!([start.to_string(), moves, names, scores, record.query]).to_string()
        }
        Err(error) => error.fault.to_string(),
    };
    crc32fast::hash(text.as_bytes())
}

/// The size and the checksum of a regular file, so that a change shows even in a part that has not
/// been answered yet.
pub(in crate::app::cli) fn describe_input(path: &Path) -> Option<String> {
    let size = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
    let (mut file, mut checksum) =
        (BufReader::new(File::open(path).ok()?), crc32fast::Hasher::new());
    while let piece @ [_, ..] = file.fill_buf().ok()? {
        checksum.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    Some(format!("{} with checksum {:08x}", counted(size, "byte"), checksum.finalize()))
}

/// Whether a path is free, or holds no more than an earlier journal.
fn is_replaceable(path: &Path) -> bool {
    let start = |file: File| io::read_to_string(file.take(MARK.len() as u64));
    !path.exists()
        || path.is_file() && File::open(path).and_then(start).is_ok_and(|it| MARK.starts_with(&it))
}

/// The journal that goes with a file of results.
pub(super) fn journal_of(path: &Path) -> PathBuf {
    with_suffix(path, JOURNAL_SUFFIX)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn name(path: &Path) -> String {
    path.display().to_string()
}
