//! The analysis board: all of it that is not drawing.
//!
//! The page of `outflank web` knows no rules and no notation. It keeps each game as a text that it
//! never looks into, and sends that along with whatever the user does. [`answer`] gives it the new
//! text and all that it has to show, and says what the engine should think about; [`think`] does
//! that. Neither remembers anything, so the same two functions serve behind HTTP and as
//! WebAssembly, and a stopped engine loses no work.
//!
//! Messages are JSON. Their types are in `src/app/web/page/messages.d.ts`, and they belong to the
//! page of the same release. A saved game opens in every later one.
//!
//! ```
//! use outflank::{Engine, Options, Stop, study};
//! use serde_json::{Value, json};
//!
//! let request = json!({"type": "edit", "saved": null, "command": {"type": "play", "move": "f5"}});
//! let view: Value = serde_json::from_str(&study::answer(request.to_string().as_bytes()))?;
//! assert_eq!(view["legal"], json!(["f4", "d6", "f6"]));
//!
//! let question = json!({"type": "analyse", "position": view["position"], "seconds": 0.01});
//! let mut engine = Engine::new(Options::default())?;
//! study::think(&mut engine, &question.to_string(), &Stop::default(), |report| println!("{report}"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod command;
mod history;
mod question;
mod saved;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::io::BufRead;

use serde::{Deserialize, Serialize};

use crate::board::Side;
use crate::engine::Engine;
use crate::notation::{Encoding, Format, Hints, Reader, Record};
use crate::search::Stop;
use crate::util::edited::quotation;
use command::Command;
use question::Report;
use state::{Export, MAX_MOVES, Text};
pub(crate) use state::{Study, json};
use view::{View, title};

/// The longest request, with its attachment.
pub(crate) const MAX_REQUEST_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    /// Changes a saved game, or else one at the start.
    Edit {
        saved: Option<String>,
        command: Command,
    },
    /// Reads the attachment.
    Open {
        pasted: bool,
        side: Option<Text<Side>>,
        encoding: Option<Text<Encoding>>,
    },
    Export {
        saved: String,
        format: Text<Format>,
    },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Reply {
    View(Box<View>),
    Opened(Opened),
    Text(Export),
    Error { message: String },
}

/// The reply to a request, which takes no search. A request is one line, and may be followed by the
/// bytes of a file.
pub fn answer(request: &[u8]) -> String {
    json(&reply(request).unwrap_or_else(|message| Reply::Error { message }))
}

/// Works on a question from a reply, and passes each finding to `report`. The last one is `done` or
/// `error`, unless `stop` was raised.
pub fn think(engine: &mut Engine, question: &str, stop: &Stop, mut report: impl FnMut(&str)) {
    let mut report = |finding: Report| report(&json(&finding));
    match serde_json::from_str::<question::Question>(question) {
        Ok(question) => question.work(engine, stop, &mut report),
        Err(error) => report(Report::Error { message: quotation(&error.to_string()) }),
    }
}

fn reply(request: &[u8]) -> Result<Reply, String> {
    if request.len() > MAX_REQUEST_BYTES {
        return Err(format!("That is longer than the limit of {} MB.", MAX_REQUEST_BYTES >> 20));
    }
    let (line, attachment) = memchr::memchr(b'\n', request)
        .map_or((request, &[][..]), |end| (&request[..end], &request[end + 1..]));
    Ok(match serde_json::from_slice(line).map_err(|error| quotation(&error.to_string()))? {
        Request::Edit { saved, command } => {
            let mut study = saved.as_deref().map_or_else(|| Ok(Study::default()), saved::load)?;
            command.apply(&mut study)?;
            // Loading numbers the nodes as the next request will find them.
            let saved = saved::save(&study);
            Reply::View(Box::new(View::of(&saved::load(&saved)?, saved)))
        }
        Request::Open { pasted, side, encoding } => {
            let encoding = if pasted { Some(Encoding::UNICODE) } else { encoding.map(|it| it.0) };
            let hints = Hints { side: side.map(|it| it.0), encoding };
            Reply::Opened(Opened::read(Reader::new(attachment).with_hints(hints))?)
        }
        Request::Export { saved, format: Text(format) } => {
            Reply::Text(saved::load(&saved)?.export(format)?)
        }
    })
}

/// The most games that one file may hold. A year of the WTHOR archive has far fewer, and the page
/// can still list them all.
const MAX_GAMES: usize = 20_000;
/// The most errors and warnings that are shown for one file. The rest are only counted.
const MAX_NOTICES: usize = 5;

/// The games of a file or a pasted text, each as the page will keep it.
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
        let study = Study::of(record);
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
