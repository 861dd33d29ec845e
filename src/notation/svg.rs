//! A board as a picture, for books, slides, posts and notebooks. A square is one unit wide.

use std::fmt::Write;

use super::names::colour;
use super::record::Record;
use crate::board::{Move, Side, Square, Symmetry};
use crate::game::Game;
use crate::util::text::html_text;

const FELT: &str = "#237a57";
const FRAME: &str = "#16573d";
const LAST_MOVE: &str = "#ffd24a";
const DISC_RADIUS: f64 = 0.41;
const DOT_RADIUS: f64 = 0.09;
const LABEL_SIZE: f64 = 0.34;
const NUMBER_SIZE: f64 = 0.42;
/// How far the middle of a digit lies above its baseline, as a share of the font's size.
const HALF_DIGIT_HEIGHT: f64 = 0.35;
/// The caption is made smaller where it would be wider than the board.
const CAPTION_WIDTH: f64 = 8.0;
/// The width of a Latin letter as a share of the font's size, on the generous side.
const LETTER_WIDTH: f64 = 0.6;

/// A way to draw a record.
///
/// ```
/// use outflank::Game;
/// use outflank::notation::Picture;
///
/// let svg = Picture::Position.svg(&"f5d6".parse::<Game>()?.into());
/// assert!(svg.contains("<title>Black 3, White 3; Black to move</title>"));
/// # Ok::<(), outflank::notation::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// The last position, with a dot on the last move and on each legal one.
    Position,
    /// The whole game: each disc in the colour that it was placed in, with the number of its move.
    Numbered,
}

impl Picture {
    /// An SVG document on one line.
    pub fn svg(self, record: &Record) -> String {
        self.svg_as_seen(record, Symmetry::NONE)
    }

    /// The same picture of a board that is turned or mirrored. Each square keeps its name.
    pub(crate) fn svg_as_seen(self, record: &Record, orientation: Symmetry) -> String {
        let centre = |square| centre(orientation.square(square));
        let circle = |square, radius, fill| circle(centre(square), radius, fill);
        let game = &record.game;
        let mut shapes =
            format!(r#"<rect x="-1" y="-1" width="9" height="9.7" rx=".2" fill="{FRAME}"/>"#);
        for square in Square::all() {
            let (x, y) = centre(square);
            let (left, top) = (x - 0.48, y - 0.48);
            _ = write!(
                shapes,
                r#"<rect x="{left:.2}" y="{top:.2}" width=".96" height=".96" fill="{FELT}"/>"#
            );
            if square.column() == square.row() {
                let name = square.to_string();
                let (mut above, mut beside) = name.split_at(1);
                if orientation.is_mirrored() != (orientation.quarter_turns() % 2 == 1) {
                    (above, beside) = (beside, above);
                }
                shapes += &text((x, -0.76), LABEL_SIZE, Side::White, above);
                shapes += &text((-0.74, y), LABEL_SIZE, Side::White, beside);
            }
        }
        let shown = if self == Picture::Position { game.position() } else { game.start() };
        shapes.extend(
            Square::all().filter_map(|at| Some(circle(at, DISC_RADIUS, fill(shown.disc(at)?)))),
        );
        match self {
            Picture::Position => {
                let legal = shown.legal_moves().filter_map(square_of);
                shapes.extend(legal.map(|square| circle(square, DOT_RADIUS, FRAME)));
                shapes.extend(placed(game).last().map(|(_, at)| circle(at, DOT_RADIUS, LAST_MOVE)));
            }
            Picture::Numbered => {
                for ((side, square), number) in placed(game).zip(1..) {
                    shapes += &circle(square, DISC_RADIUS, fill(side));
                    shapes +=
                        &text(centre(square), NUMBER_SIZE, side.opponent(), &number.to_string());
                }
            }
        }
        let caption = self.caption(record);
        // Most characters that take three bytes are twice as wide as a Latin letter.
        let letters: usize = caption.chars().map(|it| if it.len_utf8() > 2 { 2 } else { 1 }).sum();
        let size = LABEL_SIZE.min(CAPTION_WIDTH / (letters as f64 * LETTER_WIDTH));
        // XML has no way to write these two characters.
        let caption = html_text(&caption).replace(['\u{fffe}', '\u{ffff}'], " ");
        shapes += &text((3.5, 8.08), size, Side::White, &caption);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 9 9.7" width="324" role="img" font-family="sans-serif" text-anchor="middle"><title>{caption}</title>{shapes}</svg>"#
        )
    }

    /// The discs of each side. A numbered game has the players' names, as far as they are known.
    fn caption(self, Record { game, metadata, .. }: &Record) -> String {
        let position = game.position();
        let [black, white] =
            [(Side::Black, &metadata.black), (Side::White, &metadata.white)].map(|(side, name)| {
                let discs = position.disc_count(side);
                match name.as_ref().filter(|_| self == Picture::Numbered) {
                    Some(name) => format!("{name} ({}) {discs}", colour(side)),
                    None => format!("{} {discs}", colour(side)),
                }
            });
        match (position.is_over(), self) {
            (true, Picture::Numbered) => format!("{black}, {white}"),
            (true, Picture::Position) => format!("{black}, {white}; game over"),
            (false, _) => format!("{black}, {white}; {} to move", colour(position.side_to_move())),
        }
    }
}

/// Each disc that was placed, with the side that placed it.
fn placed(game: &Game) -> impl Iterator<Item = (Side, Square)> {
    let steps = game.positions().iter().zip(game.moves());
    steps.filter_map(|(before, &turn)| Some((before.side_to_move(), square_of(turn)?)))
}

fn square_of(turn: Move) -> Option<Square> {
    if let Move::Place(square) = turn { Some(square) } else { None }
}

fn centre(square: Square) -> (f64, f64) {
    (square.column() as f64, square.row() as f64)
}

fn fill(side: Side) -> &'static str {
    if side == Side::Black { "#1a1d1f" } else { "#f8f7f2" }
}

fn circle((x, y): (f64, f64), radius: f64, fill: &str) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#)
}

/// Escaped text around a point, in the colour of a side's discs.
fn text((x, y): (f64, f64), size: f64, ink: Side, text: &str) -> String {
    let (baseline, fill) = (y + size * HALF_DIGIT_HEIGHT, fill(ink));
    format!(r#"<text x="{x}" y="{baseline:.2}" font-size="{size:.3}" fill="{fill}">{text}</text>"#)
}
