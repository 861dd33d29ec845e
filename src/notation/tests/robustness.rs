//! Limits, and input that is no notation at all.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::round_trip::random_record;
use super::*;
use crate::notation::lines::{MAX_LINE, MAX_RECORD};
use crate::notation::{Format, parse_ggf};
use crate::testing::seeded;
use crate::util::random::Random;

const MUTATED_FILES: usize = 6000;

/// Text that means something to some notation, so that mutants get past the first checks.
const SPLICES: &[&str] = &[
    "(;",
    ";)",
    "(",
    ")",
    "[",
    "]",
    "\\",
    "\"",
    "{",
    "}",
    "\n",
    "\r",
    " ",
    "--",
    "1.",
    "/",
    ":",
    "|",
    "%",
    "●",
    "［",
    "＂",
    "\u{212a}",
    "\u{feff}",
    "\0",
    "1e999",
    "99999999999999999999",
    "-1",
    " to move",
    "AB[aa:zz]",
    "TI[1e18:0]",
    "[FEN \"",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let start = random.random_range(0..=bytes.len());
    let end = (start + random.random_range(0..4)).min(bytes.len());
    let replacement = match random.random_range(0..8) {
        0 => return bytes.truncate(start),
        1 => (0..random.random_range(0..200)).map(|_| random.random::<u8>()).collect(),
        2 => vec![random.random()],
        3 => Vec::new(),
        _ => SPLICES.choose(random).unwrap().as_bytes().to_vec(),
    };
    bytes.splice(start..end, replacement);
}

#[test]
fn damaged_input_gives_errors_or_records_that_can_be_written() {
    let mut random = seeded(7);
    for _ in 0..MUTATED_FILES {
        let format = *Format::ALL.choose(&mut random).unwrap();
        let text = format.write(&random_record(&mut random));
        let mut bytes = match random.random_range(0..10) {
            0 => wthor::database(&[WIPE_OUT, BEFORE_PASS]),
            1 => full_width(&text).into(),
            2 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => (0..text.len()).map(|_| random.random::<u8>()).collect(),
            _ => text.into(),
        };
        for _ in 0..random.random_range(1..4) {
            mutate(&mut bytes, &mut random);
        }
        // Each item takes at least a byte, so more items than bytes would be an endless loop.
        let items: Vec<_> = Reader::new(bytes.as_slice()).take(bytes.len() + 1).collect();
        assert!(items.len() <= bytes.len());
        let parsed = parse_ggf(&String::from_utf8_lossy(&bytes)).ok();
        for record in items.into_iter().flatten().chain(parsed) {
            let again = only_record(format.write(&record));
            assert_eq!(again.game.position(), record.game.position());
        }
    }
}

#[test]
fn a_line_or_game_over_its_limit_is_one_error() {
    let long = "é".repeat(MAX_LINE);
    let comments = format!("{{{}}}\n", "x".repeat(1000)).repeat(MAX_RECORD / 1000);
    for (text, message) in [
        (long.clone(), "line 1: the line is longer than the limit of 1 MiB"),
        (format!("[Event \"\"]\n{{{long}}}"), "game 1: the line is longer"),
        (format!("[Event \"\"]\n{comments}f5"), "game 1: the game is longer"),
        (format!("(;GM[2]C[{comments}])"), "game 1: the game is longer than the limit of 8 MiB"),
        (format!("(;GM[Othello]{};)", "XY[z]".repeat(1001)), "game 1: more than the limit of 1000"),
    ] {
        let items = games(format!("{text}\n[Event \"\"]\nf5"));
        assert!(items[0].as_ref().is_err_and(|found| found.starts_with(message)), "{items:?}");
        assert_eq!(items[1..], [Ok(game("f5"))]);
    }
}

#[test]
fn games_in_parentheses_can_share_a_line_of_any_length() {
    let name = "井".repeat(1000);
    let items = read(format!("1 (;GM[Othello]PB[{name}]B[f5];)").repeat(1000));
    assert_eq!(items.len(), 1000);
    assert!(items.iter().all(|item| item.as_ref().unwrap().metadata.black.as_ref() == Some(&name)));
}

#[test]
fn deep_nesting_needs_no_stack() {
    let (open, close) = ("(;C[deeper]".repeat(100_000), ")".repeat(100_000));
    assert_reads_as(&format!("(;GM[2];B[f5]{open};W[d6]{close})"), &game("f5 d6"));
    assert_reads_as(&format!("[Event \"\"]\nf5 {}{close} d6", "(".repeat(100_000)), &game("f5 d6"));
}
