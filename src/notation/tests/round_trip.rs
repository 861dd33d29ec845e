//! What is written is read back unchanged.

use std::time::Duration;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::*;
use crate::notation::{Ending, Format, Metadata, MoveNote, Outcome, TimeControl};
use crate::testing::{random_board, seeded};
use crate::util::random::Random;

const CASES: usize = 400;

/// Whatever could end a value, a tag, a line or a game, or pass for an escape.
pub(super) const NAME_PIECES: &[&str] = &[
    "Ann", " ", "[", "]", "\\", "\"", "\"]", "\n", "\r\n", "\t", "\0", ";)", "(;GM[2]", "]B[f5]",
    "{", "}", "%", "%5D", "0A", "#", "?", "］", "＂", "＼", "Ｆ５", "\u{3000}", "\u{feff}", "井上",
    "Зоя", "é", "😀",
];

fn random_name(random: &mut Random) -> Option<String> {
    let length = random.random_range(0..5);
    (length > 0).then(|| (0..length).map(|_| *NAME_PIECES.choose(random).unwrap()).collect())
}

/// A game from the usual start or from scattered discs, of any length from none to the end.
fn random_game(random: &mut Random) -> Game {
    let empties = random.random_range(0..=64);
    let side = *[Side::Black, Side::White].choose(random).unwrap();
    let set_up = Position::from_board(random_board(random, empties), side);
    let mut game = Game::new(if random.random() { set_up } else { Position::START });
    for _ in 0..*[0, 1, 2, 7, 30, 99].choose(random).unwrap() {
        let Some(turn) = game.position().legal_moves().choose(random) else { break };
        game.play(turn).unwrap();
        if turn == Move::Pass && random.random_ratio(1, 4) {
            break;
        }
    }
    game
}

fn random_clock(random: &mut Random) -> Option<TimeControl> {
    let mut time = |least| Duration::from_millis(125 * random.random_range(least..40_000));
    let clock = TimeControl { main: time(1), increment: time(0), grace: Some(time(0)) };
    [None, Some(clock), Some(TimeControl { grace: None, ..clock })][random.random_range(0..3)]
}

pub(super) fn random_record(random: &mut Random) -> Record {
    let game = random_game(random);
    let note = |random: &mut Random| MoveNote {
        evaluation: random.random::<bool>().then(|| f64::from(random.random::<i8>()) / 4.0),
        time: random.random::<bool>().then(|| Duration::from_secs(random.random_range(0..999))),
    };
    let metadata = Metadata {
        black: random_name(random),
        white: random_name(random),
        event: random_name(random),
        date: random_name(random),
        result: Some(Outcome::Margin(f64::from(2 * random.random_range(-32..=32)))),
        black_clock: random_clock(random),
        white_clock: random_clock(random),
        tags: random_name(random).map(|value| ("XY".to_owned(), value)).into_iter().collect(),
        ..Metadata::default()
    };
    let scores = game.position().legal_moves().map(|turn| (turn, random.random_range(-64..=64)));
    let scores = scores.collect();
    let notes: Vec<_> = game.moves().iter().map(|_| note(random)).collect();
    Record { scores, metadata, ..game.into() }.with_notes(&notes)
}

/// The part of a record that a format has room for.
fn kept_by(format: Format, record: &Record) -> Record {
    let Record { game, scores, metadata, .. } = record.clone();
    match format {
        Format::Board | Format::Diagram => game.position().into(),
        Format::Obf => Record { scores, ..game.position().into() },
        Format::Transcript => game.into(),
        Format::Ggf => Record { metadata, ..game.into() }.with_notes(&record.notes()),
        Format::Pgn | Format::Sgf => {
            let metadata = Metadata { black_clock: None, white_clock: None, ..metadata };
            Record { metadata, ..game.into() }.with_notes(&record.notes())
        }
    }
}

#[test]
fn a_file_of_written_records_reads_back_unchanged() {
    let mut random = seeded(6);
    let records: Vec<Record> = (0..CASES).map(|_| random_record(&mut random)).collect();
    let some = |test: fn(&Game) -> bool| records.iter().any(|record| test(&record.game));
    assert!(some(|game| game.moves().first() == Some(&Move::Pass)));
    assert!(some(|game| game.moves().last() == Some(&Move::Pass)));
    assert!(some(|game| game.start().empties() == 64) && some(|game| *game == Game::default()));

    for format in Format::ALL {
        let file: String = records.iter().map(|record| format.write(record) + "\n").collect();
        let items = read(file);
        for (item, record) in items.iter().zip(&records) {
            let item = item.clone().map(|read| Record { place: None, ..read });
            assert_eq!(item, Ok(kept_by(format, record)), "{}", format.write(record));
        }
        assert_eq!(items.len(), records.len());
    }
}

#[test]
fn no_tag_can_change_the_game() {
    let mut record = Record::from(game("f5"));
    let keys = ["B", "W", "BO", "TY", "GM", "SZ", "AB", "FEN", "PB", "a]b", "", "Round"];
    record.metadata.tags = keys.map(|key| (key.to_owned(), "10".to_owned())).into();
    for format in [Format::Ggf, Format::Pgn, Format::Sgf] {
        assert_reads_as(&format.write(&record), &record.game);
    }
}

#[test]
fn results_and_tags_are_translated() {
    let record = only_record("(;GM[Othello]PC[Paris]RB[1800]RE[-64:r]B[f5];)");
    assert_eq!(record.metadata.ending, Some(Ending::Resignation));
    assert!(Format::Ggf.write(&record).contains("RE[-64.000:r]"));
    assert!(Format::Sgf.write(&record).contains("PC[Paris]BR[1800]RE[W+R]"));
    let pgn = Format::Pgn.write(&record);
    assert!(pgn.contains("[Site \"Paris\"]\n[BlackElo \"1800\"]\n[Result \"0-64\"]\n"));
    assert!(pgn.ends_with("[Termination \"resignation\"]\n\n1. f5 0-64"));
    assert_eq!(only_record(&pgn).metadata.ending, Some(Ending::Resignation));
    assert!(Format::Pgn.write(&game(WIPE_OUT).into()).ends_with("64-0"));
}

#[test]
fn ggf_has_no_fraction_that_nboard_refuses_and_loses_none() {
    let record = only_record("(;GM[Othello]TB[0.3/0.05]TW[1:30.5/2/0.25]KM[-1.500]TY[8k]B[f5];)");
    let text = Format::Ggf.write(&record);
    assert!(text.contains("TB[0:01]TW[1:31/0:02/0:00]") && !text.contains("KM["), "{text}");
    assert_eq!(only_record(&text).metadata, record.metadata);
    let whole = Format::Ggf.write(&only_record("(;GM[Othello]TI[5:00]KM[2.000]B[f5];)"));
    assert!(whole.starts_with("(;GM[Othello]KM[2]RE[?]TI[5:00]"), "{whole}");
}

#[test]
fn a_result_as_in_chess_survives_every_notation_that_has_results() {
    let (black, white) = (Outcome::Win(Side::Black), Outcome::Win(Side::White));
    let drawn = Outcome::Margin(0.0);
    for (typed, result) in
        [("1-0", Some(black)), ("0-1", Some(white)), ("1/2-1/2", Some(drawn)), ("*", None)]
    {
        let record =
            only_record(format!("(;FF[4]\r\nGM[2]\r\nRE[{typed}]\r\n\r\n;B[fe]\r\n;W[df])"));
        assert_eq!(record.metadata.result, result);
        for format in [Format::Ggf, Format::Pgn, Format::Sgf] {
            assert_eq!(only_record(format.write(&record)).metadata.result, result, "{format}");
        }
    }
}

#[test]
fn a_typed_result_is_kept_and_one_that_differs_from_the_board_is_named() {
    for text in
        [" 30-34", " (30:34)", "\n30-34", "\nBlack disks: 30"].map(|it| WIPE_OUT.to_owned() + it)
    {
        let (items, warnings) = read_with(&text, Hints::default());
        assert!(Format::Pgn.write(items[0].as_ref().unwrap()).ends_with(" 30-34"), "{text}");
        assert!(
            matches!(&warnings[..], [only] if only.contains("not that of the board")),
            "{text}"
        );
    }
    for agreeing in ["64-0", "13-0", "1-0", "*"] {
        assert!(read_with(format!("{WIPE_OUT} {agreeing}"), Hints::default()).1.is_empty());
    }
    let row = only_record(format!("moves,result\n{WIPE_OUT},30-34"));
    assert_eq!(row.metadata.result, Some(Outcome::Margin(-4.0)));
}
