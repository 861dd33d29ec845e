//! The review as one HTML page that needs no other file.

use serde::Serialize;

use crate::app::cli::page::PageKind;
use crate::app::web::files::{SHARED_SCRIPTS, SHARED_STYLE};
use crate::board::Side;
use crate::review::wording::{Description, losses};
use crate::review::{Heading, Review};
use crate::study::json;

pub(super) const KIND: PageKind =
    PageKind { name: "review", generator: "outflank ", others: "one of the files to review" };

/// What the page knows of a game.
#[derive(Serialize)]
pub(super) struct Game {
    /// Its object of `--format jsonl`. The other fields are the words that go with that.
    #[serde(skip)]
    json: String,
    heading: Heading,
    losses: [String; 2],
    descriptions: Vec<Description>,
}

impl Game {
    pub fn new(json: String, heading: Heading, review: &Review) -> Game {
        let losses = [Side::Black, Side::White].map(|side| losses(review, side));
        let descriptions = review.moves.iter().map(|it| Description::of(it, "plays")).collect();
        Game { json, heading, losses, descriptions }
    }
}

pub(super) fn render(games: &[Game]) -> String {
    let reviews: Vec<&str> = games.iter().map(|game| &*game.json).collect();
    let data = [("data", format!("[{}]", reviews.join(","))), ("words", json(&games))];
    // Within a script element only `<` can start markup. In JSON it occurs only within strings,
    // where this escape means the same.
    let elements = data.map(|(id, json)| {
        let json = json.replace('<', "\\u003c");
        format!(r#"<script id="{id}" type="application/json">{json}</script>"#)
    });
    include_str!("page.html")
        .replace("{{version}}", env!("CARGO_PKG_VERSION"))
        .replace("{{style}}", &[SHARED_STYLE, include_str!("page.css")].concat())
        .replace("{{script}}", &(shared_script() + include_str!("page.js")))
        // Last, so that a name is never taken for a placeholder.
        .replace("{{data}}", &elements.join("\n"))
}

/// The modules that the page shares with the analysis board, as one plain script. Each of their
/// imports stands on one line.
fn shared_script() -> String {
    let lines = SHARED_SCRIPTS.iter().flat_map(|(_, module)| module.split_inclusive('\n'));
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}
