//! The review as one HTML page that needs no other file.

use crate::app::cli::page::PageKind;

pub(super) const KIND: PageKind =
    PageKind { name: "review", generator: "outflank ", others: "one of the files to review" };

/// The page for these games, each a JSON object as `--format jsonl` writes it.
pub(super) fn render(games: &[String]) -> String {
    // Within a script element only `<` can start markup. In JSON it occurs only within strings,
    // where this escape means the same.
    let games = games.join(",").replace('<', "\\u003c");
    include_str!("page.html")
        .replace("{{version}}", env!("CARGO_PKG_VERSION"))
        .replace("{{style}}", include_str!("page.css"))
        .replace("{{script}}", include_str!("page.js"))
        // Last, so that a name is never taken for a placeholder.
        .replace("{{games}}", &games)
}
