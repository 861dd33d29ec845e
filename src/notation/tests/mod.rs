//! Tests of reading and writing, through [`Reader`] and [`Format`](super::Format).

mod boards;
mod diagrams;
mod encodings;
mod json;
mod other_programs;
mod robustness;
mod round_trip;
mod streams;
mod tables;
mod tagged_games;
mod transcripts;
mod trees;
mod wthor;

use super::{Hints, Reader, Record};
use crate::board::{Move, Position, Side};
use crate::game::Game;

/// No symmetry or change of colours maps this board onto itself, so any misreading shows.
const LOPSIDED: &str = "\
    X-------\
    -O------\
    --XO----\
    ---OXX--\
    ---XO---\
    ----OOX-\
    -------O\
    XX------";

/// After these moves Black must pass, and White can then play e3.
const BEFORE_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";

/// The shortest game: White has no disc left.
const WIPE_OUT: &str = "d3 c3 b3 d2 e1 d6 d7 e3 f4";

/// Built without the parsers under test.
fn lopsided(side: Side) -> Position {
    let disc = |index: usize| match LOPSIDED.as_bytes()[index] {
        b'X' => Some(Side::Black),
        b'O' => Some(Side::White),
        _ => None,
    };
    Position::new(std::array::from_fn(disc), side)
}

/// The rows of [`LOPSIDED`], each spelled by `spell` from its number and its squares.
fn lopsided_rows(spell: impl Fn(usize, &str) -> String) -> Vec<String> {
    (0..8).map(|row| spell(row + 1, &LOPSIDED[row * 8..][..8])).collect()
}

fn spaced(text: &str, separator: &str) -> String {
    text.chars().map(String::from).collect::<Vec<_>>().join(separator)
}

/// The text with other characters for Black, White and empty.
fn respelled(text: &str, [black, white, empty]: [char; 3]) -> String {
    let swap = |character| match character {
        'X' => black,
        'O' => white,
        '-' => empty,
        other => other,
    };
    text.chars().map(swap).collect()
}

fn full_width(text: &str) -> String {
    let widen = |character| match character {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(character) + 0xfee0).unwrap(),
        other => other,
    };
    text.chars().map(widen).collect()
}

/// A game from blank-separated moves, with every pass written.
fn game_from(start: Position, moves: &str) -> Game {
    let mut game = Game::new(start);
    for turn in moves.split_whitespace() {
        game.play(turn.parse::<Move>().unwrap()).unwrap();
    }
    game
}

fn game(moves: &str) -> Game {
    game_from(Position::START, moves)
}

/// Each record, or the message of its error.
fn read(input: impl AsRef<[u8]>) -> Vec<Result<Record, String>> {
    Reader::new(input.as_ref()).map(|item| item.map_err(|error| error.to_string())).collect()
}

/// The same with options, and the warnings too.
fn read_with(input: impl AsRef<[u8]>, hints: Hints) -> (Vec<Result<Record, String>>, Vec<String>) {
    let mut reader = Reader::new(input.as_ref()).with_hints(hints);
    let items = reader.by_ref().map(|item| item.map_err(|error| error.to_string())).collect();
    (items, reader.take_warnings().iter().map(ToString::to_string).collect())
}

fn with_side(side: Side) -> Hints {
    Hints { side: Some(side), encoding: None }
}

fn games(input: impl AsRef<[u8]>) -> Vec<Result<Game, String>> {
    read(input).into_iter().map(|item| item.map(|record| record.game)).collect()
}

#[track_caller]
fn only_record(input: impl AsRef<[u8]>) -> Record {
    match read(&input).as_slice() {
        [Ok(record)] => record.clone(),
        other => panic!("{}\nreads as {other:?}", String::from_utf8_lossy(input.as_ref())),
    }
}

#[track_caller]
fn assert_reads_as(text: &str, expected: &Game) {
    assert_eq!(&only_record(text).game, expected, "{text}");
}

/// Asserts that the input is a single error whose message begins with `start`.
#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, start: &str) {
    let items = games(&input);
    let text = String::from_utf8_lossy(&input.as_ref()[..input.as_ref().len().min(500)]);
    assert!(
        matches!(items.as_slice(), [Err(message)] if message.starts_with(start)),
        "{text}\nreads as {items:?}\ninstead of {start}"
    );
}
