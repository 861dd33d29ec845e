//! `outflank convert`, run as a user would.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

const AFTER_F5: &str = "---------------------------OX------XXX-------------------------- O";

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.arg("convert").args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn convert(arguments: &[&str], input: &str) -> (Option<i32>, String, String) {
    let mut child = start(arguments);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn every_position_of_a_game_includes_both_sides_of_a_pass() {
    let (status, boards, _) = convert(&["--to", "board", "--every-position"], "d3c3b3b2f5a3a1c1e3");
    let sides: String = boards.lines().map(|board| &board[65..]).collect();
    assert_eq!((status, sides.as_str()), (Some(0), "XOXOXOXOXOX"));
}

#[test]
fn bad_records_and_files_are_named_and_the_rest_is_converted() {
    let folder = tempfile::tempdir().unwrap();
    let [good, missing] = ["good", "missing"].map(|name| folder.path().join(name));
    std::fs::write(&good, "(;GM[2];B[c4])").unwrap();
    let [good, missing] = [&good, &missing].map(|path| path.to_str().unwrap());

    let (status, games, errors) =
        convert(&["--to", "transcript", missing, "-", good], "f5\na1\nd3");
    assert_eq!((status, games.as_str()), (Some(1), "f5\nd3\nc4\n"));
    let errors: Vec<&str> = errors.lines().collect();
    assert!(errors[0].starts_with(&format!("{missing}: ")), "{errors:?}");
    assert_eq!(errors[1..], ["stdin: line 2: illegal move a1 at ply 1: it flips no disc"]);
}

#[test]
fn an_unknown_format_is_wrong_usage() {
    let (status, _, message) = convert(&["--to", "wthor"], "");
    assert_eq!(status, Some(2));
    assert!(message.contains("board, diagram, transcript"), "{message}");
}

#[test]
fn an_open_pipe_is_answered_and_a_closed_one_ends_the_run_quietly() {
    let mut child = start(&["--to", "board"]);
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "f5").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(answer, AFTER_F5);

    writeln!(input, "d3").unwrap();
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn one_warning_says_what_a_notation_cannot_hold() {
    let games = "1. f5 {Usual.} d6 *\n1. c4 e3 (1... c3) *\n";
    let warning = "warning: left out, since transcript cannot hold them: variations and comments\n";
    let (status, moves, errors) = convert(&["--to", "transcript"], games);
    assert_eq!((status, moves.as_str(), errors.as_str()), (Some(0), "f5d6\nc4e3\n", warning));
    for format in ["pgn", "sgf", "board"] {
        assert_eq!(convert(&["--to", format], games).2, "", "{format}");
    }
    assert_eq!(convert(&["--to", "transcript"], "[Black \"Ann\"]\n1. f5 *").2, "");
}

#[test]
fn games_are_turned_and_drawn() {
    assert_eq!(convert(&["--to", "transcript", "--symmetry", "f5"], "c4e3\nd3").1, "f5d6\nf5\n");
    let (status, pictures, _) = convert(&["--to", "SVG", "--numbered"], "f5d6\nc4");
    let numbers: Vec<bool> = pictures.lines().map(|svg| svg.contains(r#"0.420" fill="#)).collect();
    assert_eq!((status, numbers), (Some(0), vec![true, true]));
    assert_eq!(convert(&["--to", "pgn", "--numbered", "f5"], "").0, Some(2));
}
