//! From a file or a pasted text to saved games.

use std::io::BufRead;

use serde::Serialize;

use super::saved;
use super::state::{MAX_MOVES, Study};
use super::view::title;
use crate::notation::{Reader, Record};

/// Several times a year of the WTHOR archive. A page can still list so many.
const MAX_GAMES: usize = 20_000;
/// Of the faults and warnings of a file, so many are spelled out.
const MAX_NOTICES: usize = 5;

#[derive(Default, Serialize)]
pub(crate) struct Opened {
    games: Vec<Entry>,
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
    pub fn read(mut reader: Reader<impl BufRead>) -> Result<Opened, String> {
        let mut opened = Opened::default();
        while let Some(record) = reader.next() {
            match record {
                Ok(record) => opened.add(record)?,
                Err(error) => opened.note(error.to_string()),
            }
            reader.take_warnings().iter().for_each(|warning| opened.note(warning.to_string()));
            if opened.further_notices > MAX_GAMES {
                return Err(opened.notices.join("; "));
            }
        }
        if opened.further_notices > 0 {
            opened.notices.push(format!("and {} more", opened.further_notices));
        }
        match (opened.games.is_empty(), opened.notices.is_empty()) {
            (true, true) => Err("there is no game or position in it".to_owned()),
            (true, false) => Err(opened.notices.join("; ")),
            (false, _) => Ok(opened),
        }
    }

    fn add(&mut self, record: Record) -> Result<(), String> {
        if self.games.len() == MAX_GAMES {
            return Err(format!("it has more than the limit of {MAX_GAMES} games"));
        }
        let place = record.place.map(|place| format!("{place}: ")).unwrap_or_default();
        let mut study = Study::of(record);
        study.tree.graft(&study.source.tree().series(), MAX_MOVES + 1);
        if study.tree.contains(MAX_MOVES + 1) {
            self.note(format!("{place}its lines have more than the limit of {MAX_MOVES} moves"));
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
}
