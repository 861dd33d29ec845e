//! Reading the games of a pasted text, or of files that were chosen or dropped together.

use std::io::BufRead;

use serde::{Deserialize, Serialize};

use super::saved;
use super::state::{MAX_MOVES, Study, json};
use super::stored::Fingerprint;
use super::view::title;
use crate::notation::{Hints, Reader, Record, WthorNames};

/// The most games that can be opened at once. A year of the WTHOR archive has far fewer, and the
/// page can still list them all.
const MAX_GAMES: usize = 20_000;
/// The most errors and warnings that are shown. The rest are only counted.
const MAX_NOTICES: usize = 5;

/// The reader words its advice for the command line. This is the same advice for the page, with the
/// longer phrases first. A test checks that it covers every option that the reader names.
const ADVICE: [(&str, &str); 6] = [
    ("give --side", "choose the side to move under Open"),
    ("give --encoding utf-16le or utf-16be", "choose the encoding utf-16le or utf-16be under Open"),
    ("give --encoding", "choose the file's encoding under Open"),
    ("; give them to --weights", ""),
    ("in the folder of a .wtb file that is given by name", "if opened together with the games"),
    ("give the .wtb file beside it", "open it together with a .wtb file"),
];

pub(super) fn for_the_page(message: String) -> String {
    ADVICE.iter().fold(message, |message, (command, page)| message.replace(command, page))
}

/// One of the files that stand one after another in a request's attachment.
#[derive(Serialize, Deserialize)]
pub(super) struct Attached {
    name: String,
    bytes: usize,
}

/// A reader for each file of games, with the words that stand before a notice about it. WTHOR's
/// files of names serve the others.
pub(super) fn readers<'a>(
    files: &'a [Attached],
    mut attachment: &'a [u8],
    hints: Hints,
) -> Result<impl Iterator<Item = (String, Reader<&'a [u8]>)>, String> {
    let (mut names, mut with_games) = (WthorNames::default(), Vec::new());
    for Attached { name, bytes } in files {
        let contents = attachment.split_off(..*bytes).ok_or("a file has not arrived whole")?;
        if !names.take_from(name, contents, hints.encoding) {
            with_games.push((name, contents));
        }
    }
    if with_games.is_empty() {
        return Err("it holds WTHOR's names; open it together with a .wtb file".to_owned());
    }
    Ok(with_games.into_iter().map(move |(name, contents)| {
        let origin = if files.len() > 1 { format!("{name}: ") } else { String::new() };
        (origin, Reader::new(contents).with_hints(hints).with_wthor_names(names.clone()))
    }))
}

/// Why a record is not taken.
pub(super) enum Refusal {
    /// The records after it still are.
    Record(String),
    All(String),
}

/// What could not be read, or only by a guess.
#[derive(Default)]
pub(super) struct Notices {
    shown: Vec<String>,
    further: usize,
}

impl Notices {
    /// Passes each record to `take`, and notes all else. `origin` stands before each notice.
    pub fn read(
        &mut self,
        mut reader: Reader<impl BufRead>,
        origin: &str,
        mut take: impl FnMut(Record) -> Result<(), Refusal>,
    ) -> Result<(), String> {
        let mut is_empty = true;
        while let Some(record) = reader.next() {
            is_empty = false;
            match record.map(|record| (record.place, take(record))) {
                Ok((_, Ok(()))) => {}
                Ok((_, Err(Refusal::All(why)))) => return Err(why),
                Ok((place, Err(Refusal::Record(why)))) => {
                    let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
                    self.note(format!("{origin}{place}{why}"));
                }
                Err(error) => self.note(format!("{origin}{error}")),
            }
            for warning in reader.take_warnings() {
                self.note(format!("{origin}{warning}"));
            }
            if self.further > MAX_GAMES {
                return Err(self.shown.join("; "));
            }
        }
        if is_empty {
            self.note(format!("{origin}there is no game or position in it"));
        }
        Ok(())
    }

    fn note(&mut self, notice: String) {
        if self.shown.len() < MAX_NOTICES {
            self.shown.push(notice);
        } else {
            self.further += 1;
        }
    }

    fn all(self) -> Vec<String> {
        let further = (self.further > 0).then(|| format!("and {} more", self.further));
        self.shown.into_iter().chain(further).collect()
    }

    pub fn for_the_page(self) -> Vec<String> {
        self.all().into_iter().map(for_the_page).collect()
    }
}

/// Games, each as the page will keep it.
#[derive(Serialize)]
pub(crate) struct Opened {
    games: Vec<Entry>,
    /// The same whenever these games are opened.
    id: Fingerprint,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct Entry {
    title: String,
    saved: String,
}

impl Opened {
    /// All the games that can be read. It is an error if there is none.
    pub fn read(reader: Reader<impl BufRead>) -> Result<Opened, String> {
        Opened::read_all([(String::new(), reader)].into_iter())
    }

    /// The same for several [`readers`], in their order.
    pub(super) fn read_all(
        readers: impl Iterator<Item = (String, Reader<impl BufRead>)>,
    ) -> Result<Opened, String> {
        let (mut games, mut notices) = (Vec::new(), Notices::default());
        for (origin, reader) in readers {
            notices.read(reader, &origin, |record| {
                if games.len() == MAX_GAMES {
                    let why = format!("it has more than the limit of {MAX_GAMES} games");
                    return Err(Refusal::All(why + ". The board's explorer takes far more"));
                }
                let study = Study::of(record);
                if study.tree.contains(MAX_MOVES + 1) {
                    let why = format!("its lines have more than the limit of {MAX_MOVES} moves");
                    return Err(Refusal::Record(why));
                }
                games.push(Entry { title: title(&study.source), saved: saved::save(&study) });
                Ok(())
            })?;
        }
        // An error may still go to the command line, but the notices are always shown on the page.
        if games.is_empty() {
            return Err(notices.all().join("; "));
        }
        Ok(Opened { id: Fingerprint::of(json(&games)), games, notices: notices.for_the_page() })
    }
}
