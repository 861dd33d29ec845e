//! GGF, PGN and SGF.

use std::time::Duration;

use super::*;
use crate::notation::{Ending, MoveNote, Outcome, Place, TimeControl, parse_ggf};

fn ggf(properties: &str) -> String {
    format!("(;GM[Othello]{properties};)")
}

/// The moves of [`BEFORE_PASS`] as properties, each after `prefix`.
fn moves_before_pass(prefix: &str) -> String {
    let moves = BEFORE_PASS.split(' ').zip(["B", "W"].iter().cycle());
    moves.map(|(square, side)| format!("{prefix}{side}[{square}]")).collect()
}

#[test]
fn ggf_gives_names_result_clocks_and_notes() {
    let text = "(;GM[othello]PC[club]PB[[bot] Ann :)]PW[]RB[1800]KB[c4]RE[-3.5:t]\
                TB[1:00:30/5/2:00]TW[0]B[F5/1,50/4.0E-1]W[d6/NaN/1e300]B[c3//0:02];)";
    let record = parse_ggf(text).unwrap();
    let metadata = &record.metadata;
    assert_eq!(
        (metadata.black.as_deref(), metadata.white.as_deref()),
        (Some("[bot] Ann :)"), None)
    );
    assert_eq!((metadata.tag("RB"), metadata.tag("KB")), (Some("1800"), Some("c4")));
    assert_eq!(metadata.result, Some(Outcome::Margin(-3.5)));
    assert_eq!(metadata.ending, Some(Ending::Timeout));
    let seconds = Duration::from_secs;
    let clock =
        TimeControl { main: seconds(3630), increment: seconds(5), grace: Some(seconds(120)) };
    assert_eq!((metadata.clock(Side::Black), metadata.clock(Side::White)), (Some(clock), None));
    let note = |evaluation, time| MoveNote { evaluation, time };
    let first = note(Some(1.5), Some(Duration::from_millis(400)));
    assert_eq!(record.notes(), [first, note(None, None), note(None, Some(seconds(2)))]);
}

#[test]
fn ggf_starts_from_its_own_board() {
    let rows = lopsided_rows(|_, row| row.replace('X', "*"));
    for separator in ["", " ", "\r\n"] {
        let text = ggf(&format!("\nTY[s8r16]\nBO[8 {} O]\nW[b3]\n", rows.join(separator)));
        for text in [full_width(&text), format!("1 {text}"), text.replace(" O]", " 0]")] {
            assert_reads_as(&text, &game_from(lopsided(Side::White), "b3"));
        }
    }
    for pass in ["", "B[PA]", "B[pass//0.1]"] {
        let record = only_record(ggf(&format!("{}{pass}W[e3/7]", moves_before_pass(""))));
        assert_eq!(record.game, game(&format!("{BEFORE_PASS} pass e3")));
        assert_eq!(record.notes()[9].evaluation, Some(7.0));
    }
}

#[test]
fn other_games_and_broken_ones_are_refused() {
    for (text, cause) in [
        (ggf("TY[10]"), "board size 10 not supported"),
        (ggf("TY[s88r20]"), "board size 88 not supported"),
        (ggf("BO[6 ------ *]"), "board size 6 not supported"),
        (ggf("TY[a8]"), "anti game not supported"),
        (ggf("TY[8r20]B[f5]"), "a game with a random start has no BO"),
        (ggf("B[f5]B[d6]"), "illegal move d6 at ply 2: it is White's turn"),
        (ggf("B[f5]W[z9]"), "unreadable move \"z9\" at ply 2"),
        (ggf("PB[Ann];B[f5]"), "expected a property"),
        ("(;GM[Othello]B[f5]W[d".into(), "the game is never closed"),
        ("(;GM[Chess];)".into(), "game type \"Chess\" not supported"),
        ("(;GM[1]SZ[19];B[dd])".into(), "game type \"1\" not supported"),
        ("(;FF[4];B[fe])".into(), "GM[2] is missing"),
        ("(;GM[2]SZ[10])".into(), "board size 10 not supported"),
        ("(;GM[2];B[f5];AB[a1])".into(), "discs are set up after the first move"),
        ("(;GM[2]AB[a1]AW[a1]PL[B])".into(), "a square is in both AB and AW"),
        ("(;GM[2];B[f5];W[])".into(), "illegal move pass at ply 2"),
        ("[Event \"\"]\n1. f5 -- 2. d6".into(), "illegal move pass at ply 2"),
        ("[Event \"\"]\n1. f5 Nf6".into(), "unreadable move \"Nf6\" at ply 2"),
        ("[Event \"\"]\n1. f5 1-0 d6".into(), "expected no move after the result"),
        ("[Event \"\"]\n1. f5 (d3".into(), "a (side line) is never closed"),
        ("[Event \"\"]\n1. f5 { d6".into(), "a {comment} is never closed"),
        ("[Event \"\"]\n[Black Ann]\n1. f5".into(), "expected a tag"),
    ] {
        assert_refused(&text, &format!("game 1: {cause}"));
        let next = if text.starts_with('[') { "[Event \"\"]\n1. f5".into() } else { ggf("B[f5]") };
        let items = read(format!("{text}\n{next}"));
        let second = items[1].clone().map(|record| (record.game, record.place));
        assert_eq!((items.len(), second), (2, Ok((game("f5"), Some(Place::Game(2))))), "{text}");
    }
}

#[test]
fn the_game_of_pgn_is_its_main_line() {
    for moves in [
        "1. f5 d6 2. c3 d3",
        "\n1.\nf5 d6 2.\nc3\n\nd3 34-30",
        "{a1 first} 1. f5! {see\n[Site \"b2\"] (} d6?! $4 2. c3 ; c4 {\n2... d3 *",
        "1. f5 (1. d3 c3 {)} (1... e3 0-1) 2. c4) d6 2. c3 d3 {[Event \"x\"]} 1/2-1/2 {end}\n{more}",
        "1. F5 D6\n3. C3 D3\n5. -- --\n7. -- --\n0-1\n; the end",
    ] {
        let text = format!("; by Ann\n[Event \"Cup a1\"] [Event \"again\"]\n{moves}");
        assert_reads_as(&text, &game("f5 d6 c3 d3"));
        assert_reads_as(&full_width(text.split_once('\n').unwrap().1), &game("f5 d6 c3 d3"));
    }
    let text = format!("[Event \"\"]\n{BEFORE_PASS} -- e3 --");
    assert_reads_as(&text, &game(&format!("{BEFORE_PASS} pass e3")));
}

#[test]
fn a_pgn_tag_after_moves_starts_the_next_game() {
    let text = "[Black \"A\"]\nf5\n[White \"B\"]\nd3 *[Black \"C\"]\n\n[Black \"D\"] c4";
    assert_eq!(games(text), ["f5", "d3", "", "c4"].map(|moves| Ok(game(moves))));
}

#[test]
fn pgn_gives_its_start_and_a_result_with_black_first() {
    let text =
        "[FEN \"pp6/7P/4PPp1/3pP3/3Ppp2/2pP4/1P6/p7 w - - 0 1\"]\n[Black \"Ann \"A\" Lee\"]\n1. b3";
    let record = only_record(text);
    assert_eq!(record.game, game_from(lopsided(Side::White), "b3"));
    assert_eq!(record.metadata.black.unwrap(), "Ann \"A\" Lee");
    for (text, outcome) in [
        ("1-0", Some(Outcome::Win(Side::Black))),
        ("20-44", Some(Outcome::Margin(-24.0))),
        ("13-0", Some(Outcome::Margin(64.0))),
        ("*", None),
    ] {
        assert_eq!(only_record(format!("[Result \"{text}\"]\nf5")).metadata.result, outcome);
        assert_eq!(only_record(format!("[Event \"\"]\nf5 {text}")).metadata.result, outcome);
    }
}

#[test]
fn sgf_follows_the_first_branch() {
    for text in [
        "(;GM[2];B[f5];W[d6];B[c3])",
        "(\n;FF[4]\nGM [2] SZ[8]\n;B[fe]\n;W[df]C[not B[a1\\]; (nor) this\\\\];B[cc])",
        "(;GM[2]B[f5](;W[d6](;B[c3])(;B[c5]))(;W[f6];B[zz]);)",
        "(;GM[2]AB[e4][d5]AW[dd][ee];B[F5];W[D6];B[C3];)",
    ] {
        assert_reads_as(text, &game("f5 d6 c3"));
        assert_reads_as(&full_width(text), &game("f5 d6 c3"));
    }
    for pass in ["", ";B[PA]", ";B[@@@@]", ";B[]", ";B[tt]"] {
        let text = format!("(;GM[2]{}{pass};W[e3])", moves_before_pass(";"));
        assert_reads_as(&text, &game(&format!("{BEFORE_PASS} pass e3")));
    }
}

#[test]
fn sgf_sets_up_its_start() {
    let discs = "AB[a1][c3][ed:fd][d5][g6][ah:bh]AW[b2][d3][d4][e5][e6][f6][h7]";
    assert_reads_as(&format!("(;GM[2]{discs}PL[W])"), &Game::new(lopsided(Side::White)));
    let record = only_record(format!("(;GM[2]RE[W+R]{discs};W[b3])"));
    assert_eq!(record.game, game_from(lopsided(Side::White), "b3"));
    assert_eq!(record.metadata.result, Some(Outcome::Win(Side::White)));
    assert_refused(format!("(;GM[2]{discs})"), "game 1: side to move missing");
}

#[test]
fn the_anti_variant_is_refused_in_every_notation_that_can_name_it() {
    let samples = |name: &str| {
        [
            format!("[Variant \"{name}\"]\n1. f5 *"),
            format!("(;GM[2]RU[{name}];B[f5])"),
            format!("(;GM[2]TAG[Variant:{name}];B[f5])"),
            format!("(;GM[Othello]CO[outflank:Variant={name}]B[f5];)"),
            format!("moves,variant\nf5,{name}"),
            format!(r#"{{"moves": "f5", "variant": "{name}"}}"#),
            format!(r#"{{"gtype": "{name}", "position": {{"moves": [{{"m": "f5"}}]}}}}"#),
        ]
    };
    let names = ["Anti", "AntiOthello", "antiflipello", "Reversed Reversi", "Othello (misère)"];
    for text in names.into_iter().flat_map(samples).chain(["[TY \"8a\"]\nf5 *".to_owned()]) {
        let items = games(&text);
        assert!(matches!(&items[..], [Err(it)] if it.contains("anti game")), "{text}: {items:?}");
    }
    for text in ["Reversi", "Othello", "Standard", "From Position"].into_iter().flat_map(samples) {
        assert_reads_as(&text, &game("f5"));
    }
}
