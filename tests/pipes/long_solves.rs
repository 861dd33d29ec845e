//! `--window`, `--moves`, `--checkpoint`, `--split`, `--estimate` and `--progress`.

use std::fs;
use std::io::{BufRead, BufReader};

use outflank::notation::Format;
use serde_json::{Value, json};

use crate::harness::{
    board_line, finish, problem_line, random_game, run, start, true_score, true_scores,
};

fn solved(options: &str, input: &str) -> Value {
    let finished = run(&format!("solve --hash 1 --threads 1 --format jsonl {options}"), input);
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    finished.objects().remove(0)
}

#[test]
fn a_window_and_moves_come_from_the_options_or_from_the_record() {
    let position = random_game(5, 8).position();
    let (best, scores) = (true_score(position), true_scores(position));
    let &(worst, least) = scores.iter().min_by_key(|it| it.1).unwrap();
    assert!(least < best);
    let line = problem_line(position, &scores);

    let bound = solved(&format!("--check --window {},{}", best + 3, best + 5), &line);
    assert!(bound["bounds"][1].as_i64() <= Some(i64::from(best + 3)));
    assert_eq!(bound["exact"], bound["bounds"][0] == bound["bounds"][1]);
    assert_eq!(
        solved(&format!("--check --window {},{}", best - 1, best + 1), &line)["score"],
        best
    );
    let chosen = solved(&format!("--check --moves {worst}"), &line);
    assert_eq!((&chosen["score"], &chosen["moves_to_search"]), (&json!(least), &json!([worst])));
    // The best of some moves must not be read back as the position's score.
    assert!(run("convert --to obf", &chosen.to_string()).stdout.matches(':').next().is_none());

    let one_exact_move = json!({
        "board": line[..66], "move": worst, "score": least, "certainty": "lower bound",
        "moves": [{ "move": worst, "score": least, "certainty": "exact", "pv": [] }],
    });
    assert!(!run("convert --to obf", &one_exact_move.to_string()).stdout.contains(':'));

    let board = Format::Board.write(&position.into());
    let record =
        json!({ "board": board, "window": [least - 2, least + 2], "moves_to_search": [worst] });
    assert_eq!(solved("--window 60,64", &record.to_string())["score"], least);
    for (key, value) in [
        ("window", json!([2, 2])),
        ("moves_to_search", json!([])),
        ("moves_to_search", json!(["d4"])),
    ] {
        let refused = run("solve", &json!({ "board": board, key: value }).to_string());
        assert_eq!(refused.status, Some(1), "{key}");
        assert!(refused.stderr.contains("stdin: line 1: "), "{}", refused.stderr);
    }
    for options in
        ["--window 3", "--window 1,0", "--selectivity 100", "--wld --window -1,1", "--moves z9"]
    {
        assert_eq!(run(&format!("solve {options}"), "").status, Some(2), "{options}");
    }
    assert_eq!(solved("--selectivity 98", &line)["certainty"], "selective 98%");
}

#[test]
fn every_player_and_the_book_keep_to_the_given_moves() {
    for player in
        ["", "--level 2", "--level 9", "--player random", "--player greedy", "--player alphabeta"]
    {
        let finished = run(&format!("analyze f5 --moves f4 --hash 1 --format jsonl {player}"), "");
        assert_eq!(finished.objects()[0]["move"], "f4", "{player}");
    }
}

#[test]
fn a_solve_reports_its_progress_and_goes_on_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.proof");
    let line = board_line(random_game(1, 19).position());
    let options = format!("--multipv 3 --checkpoint '{}'", path.display());

    let mut child = start(&format!("solve '{}' --hash 1 --threads 1 {options}", line.trim()));
    while !fs::read_to_string(&path).unwrap_or_default().contains("outflank-fact") {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    finish(child);
    fs::write(&path, fs::read_to_string(&path).unwrap() + "outflank-fact 1 XO-").unwrap();
    let resumed = run(&format!("solve --hash 1 --threads 1 --format jsonl {options}"), &line);
    assert!(resumed.stderr.contains("damaged, and so skipped"), "{}", resumed.stderr);
    assert_eq!(resumed.objects()[0]["score"], solved("", &line)["score"]);

    let mut child = start("solve f5d6c3d3c4f4f6f3e6e7d7g6 --hash 1 --threads 1 --progress jsonl");
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut steps = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let step = steps.find(|step| !step["seconds_left"].is_null()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((&step["record"], &step["bounds"]), (&json!(1), &json!([-64, 64])));
    assert!(step["move"].is_string() && step["expected_nodes"].as_f64() > Some(1e12));
}

#[test]
fn the_jobs_of_a_split_are_records_that_complete_the_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = format!("--checkpoint '{}'", folder.path().join("all.proof").display());
    let line = board_line(random_game(2, 19).position());
    let mut rounds = 0;
    loop {
        let planned = run(&format!("solve --hash 1 --split 6 {checkpoint}"), &line);
        assert!(
            planned.status == Some(0) && planned.stderr.ends_with(" nodes\n"),
            "{}",
            planned.stderr
        );
        if planned.stdout.is_empty() {
            break;
        }
        assert!(planned.objects().len() <= 6);
        assert_eq!(run(&format!("solve --hash 1 {checkpoint}"), &planned.stdout).status, Some(0));
        rounds += 1;
    }
    let (alone, from_facts) = (solved("", &line), solved(&checkpoint, &line));
    assert!(rounds > 0 && from_facts["exact"] == true && from_facts["score"] == alone["score"]);
    assert!(from_facts["nodes"].as_u64() < alone["nodes"].as_u64());
    assert_eq!(solved("--estimate", &line)["expected_nodes"], alone["nodes"]);
}
