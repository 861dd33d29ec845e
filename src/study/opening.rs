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
#[derive(Deserialize)]
pub(super) struct Attached {
    name: String,
    bytes: usize,
}

/// Games, each as the page will keep it.
#[derive(Default, Serialize)]
pub(crate) struct Opened {
    games: Vec<Entry>,
    /// The same whenever these games are opened.
    id: Option<Fingerprint>,
    /// What could not be read, or only by a guess.
    notices: Vec<String>,
    #[serde(skip)]
    further_notices: usize,
}

#[derive(Serialize)]
struct Entry {
    title: String,
    saved: String,
}

impl Opened {
    /// All the games that can be read. It is an error if there is none.
    pub fn read(reader: Reader<impl BufRead>) -> Result<Opened, String> {
        let mut opened = Opened::default();
        opened.add_all(reader, "")?;
        opened.finish()
    }

    /// The games of all the files, in their order. WTHOR's files of names serve the others.
    pub(super) fn read_files(
        files: &[Attached],
        mut attachment: &[u8],
        hints: Hints,
    ) -> Result<Opened, String> {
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
        let mut opened = Opened::default();
        for (name, contents) in with_games {
            let reader = Reader::new(contents).with_hints(hints).with_wthor_names(names.clone());
            opened
                .add_all(reader, &if files.len() > 1 { format!("{name}: ") } else { "".into() })?;
        }
        opened.finish()
    }

    /// `origin` stands before each notice.
    fn add_all(&mut self, mut reader: Reader<impl BufRead>, origin: &str) -> Result<(), String> {
        let mut is_empty = true;
        while let Some(record) = reader.next() {
            is_empty = false;
            match record {
                Ok(record) => self.add(record, origin)?,
                Err(error) => self.note(format!("{origin}{error}")),
            }
            for warning in reader.take_warnings() {
                self.note(format!("{origin}{warning}"));
            }
            if self.further_notices > MAX_GAMES {
                return Err(self.notices.join("; "));
            }
        }
        if is_empty {
            self.note(format!("{origin}there is no game or position in it"));
        }
        Ok(())
    }

    fn add(&mut self, record: Record, origin: &str) -> Result<(), String> {
        if self.games.len() == MAX_GAMES {
            return Err(format!("it has more than the limit of {MAX_GAMES} games"));
        }
        let place = record.place.map(|place| format!("{place}: ")).unwrap_or_default();
        let study = Study::of(record);
        if study.tree.contains(MAX_MOVES + 1) {
            let why = format!("its lines have more than the limit of {MAX_MOVES} moves");
            self.note(format!("{origin}{place}{why}"));
            return Ok(());
        }
        self.games.push(Entry { title: title(&study.source), saved: saved::save(&study) });
        Ok(())
    }

    fn note(&mut self, notice: String) {
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(notice);
        } else {
            self.further_notices += 1;
        }
    }

    /// An error may still go to the command line, but the notices are always shown on the page.
    fn finish(mut self) -> Result<Opened, String> {
        if self.further_notices > 0 {
            self.notices.push(format!("and {} more", self.further_notices));
        }
        if self.games.is_empty() {
            return Err(self.notices.join("; "));
        }
        self.id = Some(Fingerprint::of(json(&self.games)));
        Ok(Opened { notices: self.notices.into_iter().map(for_the_page).collect(), ..self })
    }
}
