//! Schedules, protocols, clocks and verdicts.

use std::fs;
use std::process::Command;

use outflank::Side;
use outflank::notation::Reader;
use serde_json::{Value, json};

use crate::harness::{Folder, OPENINGS, OUTFLANK, engine, mock};

#[test]
fn each_opening_is_played_with_both_colours_and_scored_by_the_rules() {
    let folder = Folder::new();
    let run = folder.play(&engine("gtp", 2), "--openings openings --games 12 --out games");
    let run = run.succeeded();
    for opening in OPENINGS.lines() {
        let has_opening = |game: &&Value| game["moves"].as_str().unwrap().starts_with(opening);
        let blacks: Vec<_> =
            run.games.iter().filter(has_opening).map(|game| &game["black"]).collect();
        assert_eq!(blacks, ["first", "second"], "{opening}");
    }
    let file = folder.read("games");
    let margins: Vec<i32> = (Reader::new(file.as_bytes())
        .zip([Side::Black, Side::White].repeat(6)))
    .map(|(record, side)| record.unwrap().game.position().final_margin(side).unwrap())
    .collect();
    let count = |sign| margins.iter().filter(|margin| margin.signum() == sign).count();
    let summary = &run.summary;
    assert_eq!([&summary["wins"], &summary["draws"], &summary["losses"]], [1, 0, -1].map(count));
    let mean = f64::from(margins.iter().sum::<i32>()) / 12.0;
    assert!((summary["discs"].as_f64().unwrap() - mean).abs() < 1e-9);
}

#[test]
fn both_protocols_and_any_number_of_jobs_give_the_same_games() {
    let folder = Folder::new();
    let play = |first, second, options| {
        let common = "--openings openings --games 12 --seed 1 --first name=a --second name=b";
        folder
            .run(&[&engine(first, 3), &engine(second, 3)], &format!("{common} {options}"))
            .untimed()
    };
    let over_gtp = play("gtp", "gtp", "--depth 1 --first depth=2");
    assert_eq!(over_gtp, play("nboard", "nboard", "--depth 1 --first depth=2 --jobs 3"));
    assert_ne!(over_gtp, play("gtp", "nboard", "--depth 1"));
}

#[test]
fn the_printed_seed_reproduces_the_match() {
    let folder = Folder::new();
    let first = engine("gtp", 1);
    let run = folder.play(&first, "--games 4");
    let seed = run.summary["seed"].as_u64().unwrap();
    assert!(run.stderr.contains(&format!("seed {seed}")));
    let games = run.untimed();
    let with_seed = |seed| folder.play(&first, &format!("--games 4 --seed {seed}")).untimed();
    assert_eq!(games, with_seed(seed));
    assert_ne!(games[..4], with_seed(seed + 1)[..4]);
}

#[test]
fn repeated_pairs_are_no_evidence() {
    let folder = Folder::new();
    folder.write("three", "f5d6\nf5f6\nf5f4\n");
    let play = |games: u32| {
        let options = format!("--openings three --sprt -50,50 --games {games} --out {games}");
        folder.arm();
        folder.play(&mock("say-resign", "gtp"), &options).succeeded()
    };
    let (once, endless) = (play(6), play(10_000_000));
    for key in ["pairs", "elo", "elo_low", "elo_high", "status"] {
        assert_eq!(endless.summary[key], once.summary[key], "{key}");
    }
    let mut sprt = once.summary["sprt"].clone();
    sprt["exhausted"] = json!(true);
    assert_eq!([&endless.summary["sprt"], &sprt["verdict"]], [&sprt, &Value::Null]);
    assert_eq!([&endless.summary["games"], &endless.summary["repeated_pairs"]], [206, 100]);
    let text =
        Command::new(OUTFLANK).args(["match", "--report"]).arg(folder.path("10000000")).output();
    assert!(String::from_utf8(text.unwrap().stdout).unwrap().contains("count each pair once"));
    assert_eq!(folder.report("10000000").untimed(), endless.untimed());
}

#[test]
fn duplicates_are_counted() {
    let folder = Folder::new();
    folder.write("one", "f5d6\n");
    let summary = folder.play(&engine("gtp", 1), "--openings one --games 6").succeeded().summary;
    assert_eq!([&summary["duplicates"], &summary["repeated_pairs"]], [5, 2]);
}

#[test]
fn openings_may_be_set_up_positions_that_begin_with_a_pass() {
    let folder = Folder::new();
    folder.write("board", &format!("OX{} X\n", "-".repeat(62)));
    for protocol in ["gtp", "nboard"] {
        let run = folder.play(&engine(protocol, 1), "--openings board --games 2").succeeded();
        assert_eq!([&run.games[0]["discs"], &run.games[1]["discs"]], [-64, 64]);
    }
}

#[test]
fn bad_openings_are_refused_with_their_place() {
    let folder = Folder::new();
    for (text, message) in [
        ("f5d6\nf5a1\n", "bad: line 2: illegal move a1"),
        ("f5d6\ne6f4e3f6g5d6e7f5c5\n", "bad: opening 2 is a finished game"),
        ("", "bad: no opening"),
    ] {
        folder.write("bad", text);
        folder.play(&engine("gtp", 1), "--openings bad").assert_refused(1, message);
    }
}

#[test]
fn an_sprt_stops_at_its_verdict_or_says_that_the_games_ran_out() {
    let folder = Folder::new();
    folder.arm();
    let loser = mock("say-resign", "gtp");
    let run = folder.play(&loser, "--sprt -50,50 --out games").succeeded();
    // Each lost pair adds ln(p / (1 - p)) = -0.288, where p is the share of points at -50 Elo.
    assert_eq!([&run.summary["status"], &run.summary["sprt"]["verdict"]], ["verdict", "H0"]);
    assert_eq!(run.summary["games"], 22);
    assert!(folder.play(&loser, "--sprt -50,50 --out games --resume").succeeded().games.is_empty());
    assert_eq!(folder.report("games").untimed(), run.untimed());

    let summary = folder.play(&loser, "--sprt 0,5 --openings openings").succeeded().summary;
    assert_eq!([&summary["status"], &summary["games"]], [&json!("complete"), &json!(12)]);
    assert_eq!(summary["sprt"]["verdict"], Value::Null);
}

/// The commands that a mock engine gets in a match, in a working directory of its own.
fn commands_to(fault: &str, protocol: &str, options: &str) -> String {
    let folder = Folder::new();
    fs::create_dir(folder.path("home")).unwrap();
    folder.write("home/armed", "");
    folder.write("one", "f5d6\n");
    let options = format!("--openings one --games 2 --first dir=home {options}");
    folder.play(&mock(fault, protocol), &options).succeeded();
    folder.read("home/commands")
}

#[test]
fn each_engine_is_told_its_clock_in_a_form_that_it_takes() {
    let options = "--first clock=9.5+0.25";
    for (fault, settings, left) in [
        ("none", "time_settings 9.5 0.25 0\n", "time_left black 9.500 0\n"),
        ("whole-seconds", "time_settings 10 0 0\n", "time_left black 9 0\n"),
        ("no-clock", "", ""),
    ] {
        let game = format!("clear_board \n{settings}play black f5\nplay white d6\n{left}genmove");
        let commands = commands_to(fault, "gtp", options);
        assert!(commands.contains(&game), "{commands}");
    }
    let commands = commands_to("say-a1", "nboard", "--first clock=9.5+2 --first 'init=set x 1'");
    assert!(commands.starts_with("nboard 2\nset x 1\nping 1\n"), "{commands}");
    assert!(commands.contains("TI[10/2]") && commands.contains("B[F5//2.500000]W[D6];)"));
}

#[test]
fn wrong_usage_is_refused() {
    let folder = Folder::new();
    for (options, message) in [
        ("--games 7", "even number"),
        ("--games 99999999999", "even number"),
        ("--sprt 5,0", "rising"),
        ("--sprt nan,1", "rising"),
        ("--clock 1+inf", "seconds"),
        ("--clock 0", "seconds"),
        ("--shard 3/2 --seed 1", "K/N"),
        ("--shard 1/2", "--seed"),
        ("--shard 2/2 --seed 1 --games 2", "gets none"),
        ("--resume", "--out"),
        ("--first colour=red", "expected protocol="),
        ("--report games", "cannot be used"),
    ] {
        folder.play(&engine("gtp", 1), options).assert_refused(2, message);
    }
    folder.play("'open", "").assert_refused(2, "open quote");
}
