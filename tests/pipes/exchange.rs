//! Games as arguments, our own output as input, and users' text in our output.

use std::process::Command;

use outflank::notation::Reader;

use crate::harness::{board_line, random_game, run, true_score};

const AFTER_F5: &str = "---------------------------OX------XXX-------------------------- O";

#[test]
fn an_argument_that_names_no_file_is_a_game_or_a_position() {
    for (arguments, expected) in [
        ("f5d6c3 c4e3".to_owned(), "f5d6c3\nc4e3\n".to_owned()),
        ("f5 f6 e6".to_owned(), "f5f6e6\n".to_owned()),
        (format!("'{AFTER_F5}'"), format!("{AFTER_F5}\n")),
        (AFTER_F5.to_owned(), format!("{AFTER_F5}\n")),
        (format!("{} --side white", &AFTER_F5[..64]), format!("{AFTER_F5}\n")),
    ] {
        assert_eq!(run(&format!("convert --to transcript {arguments}"), "").stdout, expected);
    }
    for (argument, cause) in [
        ("f5a1", "illegal move a1"),
        (&AFTER_F5[1..64], "63 squares"),
        ("'0x810000000 0x1008000000'", "bitboards"),
        ("games.pgn", "(os error 2)"),
        ("e6%20game.pgn", "(os error 2)"),
    ] {
        let refused = run(&format!("analyze {argument}"), "");
        assert!(refused.status == Some(1) && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn a_file_comes_before_the_game_that_its_name_spells() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f5"), "c4").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.current_dir(&folder).args(["convert", "--to", "transcript", "f5"]);
    assert_eq!(command.output().unwrap().stdout, b"c4\n");
}

#[test]
fn our_own_output_reads_back() {
    let games = [random_game(1, 30), random_game(2, 0), random_game(2, 0)];
    let transcripts: String = games.iter().map(|game| format!("{game}\n")).collect();
    let boards: String = games.iter().map(|game| board_line(game.position())).collect();
    for format in ["tsv", "jsonl"] {
        let analysis =
            run(&format!("analyze --depth 1 --multipv 3 --format {format}"), &transcripts);
        assert_eq!(run("convert --to board", &analysis.stdout).stdout, boards, "{format}");
    }
    let review = run("review --depth 1 --solve-from 4 --format jsonl", &transcripts);
    assert_eq!(run("convert --to transcript", &review.stdout).stdout, transcripts);
}

#[test]
fn exact_scores_reach_obf_and_estimates_do_not() {
    let positions = (0..40).map(|seed| random_game(seed, 7).position()).filter(|it| !it.is_over());
    let positions: Vec<_> = positions.collect();
    let boards: String = positions.iter().copied().map(board_line).collect();
    for format in ["tsv", "jsonl"] {
        let obf = |command| {
            let converted = run(
                "convert --to obf",
                &run(&format!("{command} --format {format}"), &boards).stdout,
            );
            assert_eq!(converted.stderr, "");
            let records = Reader::new(converted.stdout.as_bytes());
            records.map(|record| record.unwrap().scores).collect::<Vec<_>>()
        };
        let (all, best) = (obf("solve --multipv all"), obf("solve"));
        for (index, position) in positions.iter().enumerate() {
            assert_eq!((all[index].len(), best[index].len()), (position.legal_moves().count(), 1));
            assert_eq!(best[index][0].1, true_score(*position));
            for &(turn, score) in &all[index] {
                assert_eq!(score, -true_score(position.play(turn).unwrap()), "{format}");
            }
        }
        let estimated = run(&format!("analyze --depth 2 --multipv all --format {format} f5"), "");
        assert_eq!(run("convert --to obf", &estimated.stdout).stdout, format!("{AFTER_F5};\n"));
    }
    let refused = run("convert --to obf", &run("solve --multipv all", &boards).stdout);
    assert!(refused.stdout.is_empty() && refused.stderr.lines().count() == 1, "{}", refused.stderr);
    assert!(refused.stderr.contains("--format jsonl"), "{}", refused.stderr);
}

#[test]
fn a_score_after_a_board_is_checked() {
    let position = random_game(3, 6).position();
    let (board, side) = (&board_line(position)[..64], position.side_to_move());
    let input = format!("{board} {}\n{board} 1\n", true_score(position));
    let checked = run(&format!("solve --check --side {side} --format tsv"), &input);
    assert_eq!(checked.column("check"), ["ok", "failed"]);
}

#[test]
fn no_text_of_a_user_can_steer_a_terminal() {
    let name = "'no\x1b[2J\u{9b}such\x07/x'";
    for command in [
        "analyze --format jsonl",
        "review --format tsv",
        "analyze --depth",
        "analyze --encoding",
        "gtp --weights",
        "book export",
        "match --report",
        "match a b --openings",
        "tournament a b --anchor x=1",
        "train --out unwritten",
        "",
    ] {
        let refused = run(&format!("{command} {name}"), "");
        let printed = (refused.stdout + &refused.stderr).replace(['\n', '\t'], "");
        assert!(printed.contains("such") && !printed.contains(char::is_control), "{printed:?}");
    }
    let review = run("review --depth 1 --format jsonl", "[Black \"\x1b\u{9b}\"]\nf5 *");
    assert!(!review.stdout.trim_end().contains(char::is_control));
    assert_eq!(review.objects()[0]["totals"]["X"]["name"], "\x1b\u{9b}");
}

#[test]
fn no_text_of_a_user_is_a_formula_in_a_table() {
    let table = run("analyze --format tsv -- =1+1 +x @x -x.txt ' =x'", "");
    let errors = table.column("error");
    assert!(errors.len() == 5 && errors.iter().all(|cell| cell.starts_with('\'')), "{errors:?}");
}

#[test]
fn work_that_a_closed_output_leaves_undone_is_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("games"), include_bytes!("../fixtures/version1.games"))
        .unwrap();
    for arguments in [
        "train games --out weights",
        "solve --check games",
        "review games --depth 1 --solve-from 0 --html page",
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
        command.current_dir(&folder).args(arguments.split(' ')).stdout(std::io::pipe().unwrap().1);
        assert_eq!(command.output().unwrap().status.code(), Some(1), "{arguments}");
    }
}

#[test]
fn a_game_that_is_typed_as_an_argument_gets_the_warnings_of_a_file() {
    let game = "(;GM[2];B[f5](;W[d6])(;W[a1]))";
    for done in [run(&format!("convert --to sgf '{game}'"), ""), run("convert --to sgf", game)] {
        assert_eq!(done.stderr.matches("variation cut short").count(), 1, "{}", done.stderr);
    }
}
