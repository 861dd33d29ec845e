//! What `analyze` and `solve` write.

use outflank::Position;
use serde_json::{Value, json};

use crate::harness::{board_line, find_position, random_game, run, true_score, true_scores};

#[test]
fn every_move_gets_its_exact_score_as_a_whole_number() {
    let positions: Vec<_> = (0..10).map(|seed| random_game(seed, 7).position()).collect();
    let input: String = positions.iter().copied().map(board_line).collect();
    let solved = run("solve --multipv all --format jsonl", &input);
    assert_eq!((solved.status, &*solved.stderr), (Some(0), ""));
    assert_eq!(solved.objects().len(), positions.len());

    for (object, position) in solved.objects().iter().zip(positions) {
        let (board, side) = (object["board"].as_str().unwrap(), object["side"].as_str().unwrap());
        assert_eq!(format!("{board} {side}\n"), board_line(position));
        assert_eq!(object["score"], json!(true_score(position)));
        assert_eq!(object["bounds"], json!([object["score"], object["score"]]));
        assert_eq!((&object["exact"], &object["certainty"]), (&json!(true), &json!("exact")));
        assert_eq!(object["pv"][0], object["move"]);
        let found: Vec<_> =
            object["moves"].as_array().unwrap().iter().map(|line| &line["score"]).collect();
        let expected: Vec<_> = true_scores(position).into_iter().map(|(_, score)| score).collect();
        assert_eq!(json!(found), json!(expected));
    }
}

#[test]
fn a_forced_pass_is_the_one_move_and_a_finished_game_has_none() {
    let (passing, finished) = (find_position(5, Position::must_pass), random_game(1, 0).position());
    let input = board_line(passing) + &board_line(finished);
    let objects = run("analyze --multipv all --format jsonl", &input).objects();
    assert_eq!(objects[0]["move"], "pass");
    assert_eq!(objects[0]["moves"].as_array().unwrap().len(), 1);
    assert_eq!(objects[0]["score"], true_score(passing));
    assert_eq!((&objects[1]["move"], &objects[1]["moves"]), (&Value::Null, &json!([])));
    assert_eq!(objects[1]["score"], true_score(finished));
    assert!(run("solve", &input).stdout.contains("game over"));
}

#[test]
fn every_format_tells_an_estimate_from_a_proof() {
    let input = "f5d6c3\n".to_owned() + &board_line(random_game(2, 6).position());
    let objects = run("analyze --depth 3 --format jsonl", &input).objects();
    assert_eq!(
        (&objects[0]["exact"], &objects[0]["certainty"]),
        (&json!(false), &json!("depth 3"))
    );
    assert!(objects[0].get("moves").is_none());

    let table = run("analyze --depth 3 --format tsv", &input);
    assert_eq!(table.column("exact"), ["false", "true"]);
    assert_eq!(table.column("certainty"), ["depth 3", "exact"]);

    let text = run("analyze --depth 3", &input);
    let lines: Vec<_> = text.stdout.lines().collect();
    assert!(lines[1].contains("estimate, depth 3") && lines[2].contains("exact"), "{lines:?}");
    assert!(text.stderr.starts_with("2 records, 0 failed, "), "{}", text.stderr);
}

#[test]
fn multipv_gives_a_row_for_each_move() {
    let table = run("analyze --depth 2 --multipv 3 --format tsv", &board_line(Position::START));
    assert_eq!(table.column("record"), ["1", "1", "1"]);
    assert_eq!(table.column("rank"), ["1", "2", "3"]);
}

#[test]
fn a_bad_line_is_named_and_the_rest_go_on() {
    let input = "f5d6\nf5a1\nf5f6\n";
    let lines = run("analyze --depth 1 --format jsonl", input);
    let objects = lines.objects();
    assert_eq!(lines.status, Some(1));
    assert!(lines.stderr.starts_with("stdin: line 2: "), "{}", lines.stderr);
    assert_eq!(objects[1], json!({"record": 2, "error": lines.stderr.trim_end()}));
    assert!(objects[2]["move"].is_string());

    let table = run("analyze --depth 1 --format tsv", input);
    assert_eq!(table.column("error"), ["", lines.stderr.trim_end(), ""]);
}

#[test]
fn results_depend_neither_on_neighbours_nor_on_jobs() {
    let lines: Vec<_> = (0..24).map(|seed| board_line(random_game(seed, 40).position())).collect();
    let results = |options: &str, input: String| -> Vec<Value> {
        let objects = run(&format!("analyze --format jsonl {options}"), &input).objects();
        let essence =
            |object: &Value| json!(["board", "score", "pv", "nodes"].map(|key| &object[key]));
        objects.iter().map(essence).collect()
    };
    for limit in ["--depth 4", "--nodes 2000"] {
        let in_order = results(&format!("{limit} --jobs 1"), lines.concat());
        assert_eq!(in_order.len(), lines.len());
        assert_eq!(results(limit, lines.concat()), in_order);
        let mut backward =
            results(&format!("{limit} --jobs 5"), lines.iter().rev().cloned().collect());
        backward.reverse();
        assert_eq!(backward, in_order);
    }
}

#[test]
fn wrong_usage_has_status_two() {
    for arguments in
        ["analyze --multipv 0", "analyze --jobs 0", "analyze --wld", "solve --time nan"]
    {
        assert_eq!(run(arguments, "").status, Some(2), "{arguments}");
    }
}

#[test]
fn a_solve_that_runs_out_is_not_exact_and_fails() {
    for limit in ["--nodes 1000", "--time 0.01", "--wld --nodes 1000"] {
        let solved = run(&format!("solve {limit} --format jsonl"), "f5d6\n");
        let object = &solved.objects()[0];
        assert_eq!((solved.status, &object["exact"]), (Some(1), &json!(false)), "{limit}");
        assert!(object["move"].is_string());
        assert!(solved.stderr.starts_with("stdin: line 1: not solved"), "{}", solved.stderr);
    }
}

#[test]
fn win_loss_draw_proves_a_bound_and_says_so() {
    let line = board_line(random_game(3, 14).position());
    let exact = run("solve --format jsonl", &line).objects()[0]["score"].as_i64().unwrap();
    let solved = run("solve --wld --format jsonl", &line);
    let object = &solved.objects()[0];
    assert_eq!((solved.status, &object["certainty"]), (Some(0), &json!("win/loss/draw")));
    assert_eq!(object["exact"], false);
    assert_eq!(object["score"].as_i64().unwrap().signum(), exact.signum());
    let [lowest, highest] = [0, 1].map(|end| object["bounds"][end].as_i64().unwrap());
    assert!((lowest..=highest).contains(&exact));
}
