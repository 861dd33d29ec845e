//! The page's files, which are part of the program. `scripts/build-site.sh` copies the same ones.

pub(super) const INDEX: &str = "index.html";

/// Each name with the contents of that file in `page`.
macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// The scripts that `review --html` embeds too. A module comes after those that it imports.
pub(crate) const SHARED_SCRIPTS: &[(&str, &str)] = embedded![
    "shared/dom.js",
    "shared/words.js",
    "shared/board.js",
    "shared/graph.js",
    "shared/moves.js",
    "shared/summary.js"
];
pub(crate) const SHARED_STYLE: &str = include_str!("page/shared/style.css");

const OTHERS: &[(&str, &str)] = embedded![
    "index.html",
    "icon.svg",
    "app.css",
    "library.css",
    "collection.css",
    "main.js",
    "backend.js",
    "activity.js",
    "clock.js",
    "controls.js",
    "database.js",
    "dialogs.js",
    "explorer.js",
    "history.js",
    "keeper.js",
    "library.js",
    "migration.js",
    "note.js",
    "notices.js",
    "opening.js",
    "picture.js",
    "puzzles.js",
    "scores.js",
    "session.js",
    "setup.js",
    "sharing.js",
    "squares.js",
    "thinker.js",
    "view.js",
];

/// The media type and the contents of a file.
pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let mut files =
        OTHERS.iter().chain(SHARED_SCRIPTS).chain(&[("shared/style.css", SHARED_STYLE)]);
    let &(_, contents) = files.find(|&&(known, _)| known == name)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, contents))
}
