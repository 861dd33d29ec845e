//! The analysis board: all of it that is not drawing.
//!
//! The page of `outflank web` knows no rules and no notation. It keeps each game as a text that it
//! never looks into, and sends that along with whatever the user does. [`answer`] gives it the new
//! text and all that it has to show, and says what the engine should think about; [`think`] does
//! that. Neither remembers anything but a cache of the explorer's games, so the same two functions
//! serve behind HTTP and as WebAssembly, and a stopped engine loses no work.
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

mod activity;
#[cfg(test)]
mod collection_tests;
mod command;
mod drill;
mod explorer;
mod history;
mod opening;
mod play;
mod question;
mod retry;
mod saved;
mod state;
mod stored;
#[cfg(test)]
mod tests;
mod view;

use serde::{Deserialize, Serialize};

use crate::board::Side;
use crate::engine::Engine;
use crate::notation::{Encoding, Format, Hints, Picture, Reader};
use crate::search::Stop;
use crate::util::edited::quotation;
use command::Command;
use drill::{Drill, DrillCommand, DrillView};
use explorer::{Answer, Collected, Query};
pub(crate) use opening::Opened;
use opening::{Attached, for_the_page, readers};
use question::Report;
use state::{Export, Text};
pub(crate) use state::{Study, json};
pub(crate) use stored::Fingerprint;
use view::View;
#[cfg(feature = "cli")]
pub(crate) use {
    saved::{load, save},
    stored::Stored,
    view::title,
};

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
    /// Reads the attachment, which is one text unless `files` divides it.
    Open {
        #[serde(default)]
        files: Vec<Attached>,
        pasted: bool,
        side: Option<Text<Side>>,
        encoding: Option<Text<Encoding>>,
    },
    Export {
        saved: String,
        format: Wanted,
    },
    /// Gives the explorer the games of the attached files, or else those of `saved`.
    Collect {
        #[serde(default)]
        files: Vec<Attached>,
        #[serde(default)]
        saved: Vec<String>,
    },
    Consult {
        collection: Fingerprint,
        query: Query,
    },
    /// Makes a set of the puzzles in the attached files.
    OpenDrill {
        files: Vec<Attached>,
    },
    Drill {
        saved: String,
        command: DrillCommand,
    },
}

/// What a game can be written as.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wanted {
    /// With the review as annotations.
    ReviewedSgf,
    ReviewedPgn,
    /// The board as SVG.
    Picture,
    NumberedPicture,
    #[serde(untagged)]
    Notation(Text<Format>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Reply {
    View(Box<View>),
    Opened(Opened),
    Text(Export),
    Collected(Collected),
    Consulted { answer: Answer },
    DrillView(Box<DrillView>),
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
            let remark = command.apply(&mut study)?;
            // Loading numbers the nodes as the next request will find them.
            let saved = saved::save(&study);
            Reply::View(Box::new(View::of(&saved::load(&saved)?, saved, remark)))
        }
        Request::Open { files, pasted, side, encoding } => {
            let encoding = if pasted { Some(Encoding::UNICODE) } else { encoding.map(|it| it.0) };
            let hints = Hints { side: side.map(|it| it.0), encoding };
            let opened = match files.is_empty() {
                true => Opened::read(Reader::new(attachment).with_hints(hints)),
                false => readers(&files, attachment, hints).and_then(Opened::read_all),
            };
            Reply::Opened(opened.map_err(for_the_page)?)
        }
        Request::Collect { files, saved } => {
            Reply::Collected(explorer::collect(files, attachment, saved).map_err(for_the_page)?)
        }
        Request::Consult { collection, query } => {
            Reply::Consulted { answer: explorer::consult(collection, query)? }
        }
        Request::OpenDrill { files } => {
            Reply::DrillView(Box::new(Drill::open(&files, attachment).map_err(for_the_page)?))
        }
        Request::Drill { saved, command } => {
            Reply::DrillView(Box::new(Drill::edit(&saved, command)?))
        }
        Request::Export { saved, format } => {
            let study = saved::load(&saved)?;
            Reply::Text(match format {
                Wanted::ReviewedSgf => study.export_with_review(Format::Sgf)?,
                Wanted::ReviewedPgn => study.export_with_review(Format::Pgn)?,
                Wanted::Picture => study.draw(Picture::Position)?,
                Wanted::NumberedPicture => study.draw(Picture::Numbered)?,
                Wanted::Notation(Text(format)) => study.export(format)?,
            })
        }
    })
}
