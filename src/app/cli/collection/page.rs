//! What the report's page and the sheet of puzzles share. Neither needs a script or another file.

use std::fmt::Write;

use crate::app::cli::page::PageKind;
use crate::board::{Move, Position, Side, Square};
use crate::notation::colour;
use crate::util::text::html_text;

/// `title` is plain text, and `body` is markup.
pub(super) fn document(kind: &PageKind, title: &str, body: &str) -> String {
    format!(
        include_str!("page.html"),
        generator = kind.generator,
        version = env!("CARGO_PKG_VERSION"),
        title = html_text(title),
        style = include_str!("page.css"),
        empty_board = empty_board(),
        body = body,
    )
}

/// The grid and the names of the columns and rows, to which every diagram refers. A square is ten
/// units wide, and the middle of a1 is the origin.
fn empty_board() -> String {
    let mut shapes = r#"<rect class="felt" x="-5" y="-5" width="80" height="80"/>"#.to_owned();
    for (column, index) in ('a'..='h').zip(0..) {
        let (middle, edge, row) = (10 * index, 10 * index - 5, index + 1);
        _ = write!(
            shapes,
            r#"<path class="grid" d="M{edge} -5v80M-5 {edge}h80"/><text x="{middle}" y="-6.6">{column}</text><text x="-7.8" y="{middle}" dy="1.3">{row}</text>"#
        );
    }
    shapes
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Best,
    Wrong,
}

/// Unlike `notation::Picture`, this takes its colours from the page, so that paper gets a white
/// board, and it shows no legal moves, which a solver must find.
pub(super) fn diagram(position: &Position, marks: &[(Mark, Move)]) -> String {
    let centre = |square: Square| (10 * square.column(), 10 * square.row());
    let mut shapes = String::new();
    for (square, side) in Square::all().filter_map(|it| Some((it, position.disc(it)?))) {
        let (x, y) = centre(square);
        _ = write!(shapes, r#"<circle class="{side}" cx="{x}" cy="{y}" r="4"/>"#);
    }
    for &(mark, turn) in marks {
        let Move::Place(square) = turn else { continue };
        let (x, y) = centre(square);
        _ = match mark {
            Mark::Best => write!(shapes, r#"<circle class="best" cx="{x}" cy="{y}" r="2.8"/>"#),
            Mark::Wrong => write!(
                shapes,
                r#"<path class="wrong" d="M{x} {y}m-2.4-2.4l4.8 4.8m0-4.8l-4.8 4.8"/>"#
            ),
        };
    }
    let label = format!(
        "{} empty squares, {} to move",
        position.empties(),
        colour(position.side_to_move())
    );
    format!(
        r##"<svg viewBox="-10.5 -10.5 86 86" role="img" aria-label="{label}"><use href="#board"/>{shapes}</svg>"##
    )
}

/// A disc in a line of text.
pub(super) fn disc(side: Side) -> String {
    format!(r#"<span class="disc {side}"></span>"#)
}
