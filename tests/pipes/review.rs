//! What `review` writes. The page is tried in a browser by `.ci/steps/review_page.sh`.

use std::fs;

use outflank::notation::{Format, Record};
use outflank::{Game, Move};
use serde_json::{Value, json};

use crate::harness::{board_line, random_game, run};

const QUICK: &str = "review --depth 2 --solve-from 8";
const AWKWARD_NAME: &str = "</script><b>{{games}}\u{1b}";

fn game_with_a_pass() -> Game {
    (0..).map(|seed| random_game(seed, 0)).find(|game| game.moves().contains(&Move::Pass)).unwrap()
}

fn as_ggf(game: Game, black: &str) -> String {
    let mut record = Record::from(game);
    record.metadata.black = Some(black.into());
    Format::Ggf.write(&record) + "\n"
}

#[test]
fn json_has_every_move_and_totals_that_add_up() {
    let game = game_with_a_pass();
    let reviewed = run(&format!("{QUICK} --format jsonl"), &as_ggf(game.clone(), "Ada"));
    assert_eq!((reviewed.status, &*reviewed.stderr), (Some(0), ""));
    let object = &reviewed.objects()[0];
    assert_eq!((&object["result"], &object["complete"]), (&json!(game.result()), &json!(true)));
    assert_eq!(
        (&object["totals"]["X"]["name"], &object["totals"]["O"]["name"]),
        (&json!("Ada"), &Value::Null)
    );

    let moves = object["moves"].as_array().unwrap();
    let hundredths = |value: &Value| (value.as_f64().unwrap() * 100.0).round() as i32;
    assert_eq!(moves.len(), game.moves().len());
    for (turn, played) in moves.iter().zip(game.moves()) {
        assert_eq!(turn["move"], played.to_string());
        assert_eq!(turn["pv"][0], turn["best"]);
        let loss = hundredths(&turn["loss"]);
        assert_eq!(loss, hundredths(&turn["best_score"]) - hundredths(&turn["score"]));
        assert_eq!(turn["grade"] == "best", loss == 0);
        assert_eq!(turn["mistake"], turn["grade"] == "mistake" || turn["grade"] == "blunder");
        assert!(if turn["move"] == turn["best"] { loss == 0 } else { loss > 0 }, "{turn}");
        assert!(
            turn["empties"].as_u64() > Some(8) || turn["exact"] == true && turn["loss"].is_i64()
        );
    }
    for side in ["X", "O"] {
        let losses =
            moves.iter().filter(|turn| turn["side"] == side).map(|turn| hundredths(&turn["loss"]));
        assert_eq!(hundredths(&object["totals"][side]["loss"]), losses.clone().sum::<i32>());
        assert_eq!(Some(hundredths(&object["totals"][side]["worst"][0]["loss"])), losses.max());
    }
}

#[test]
fn text_and_tsv_have_a_row_for_each_move() {
    let game = game_with_a_pass();
    let input = as_ggf(game.clone(), AWKWARD_NAME);
    let played: Vec<_> = game.moves().iter().map(Move::to_string).collect();
    let table = run(&format!("{QUICK} --format tsv"), &input);
    assert_eq!(table.column("move"), played);
    assert!(table.column("grade").contains(&"blunder"));
    assert!(table.stdout.lines().next().unwrap().ends_with("\tcertainty\tpv\terror\tgrade"));

    let text = run(QUICK, &input).stdout;
    let rows = text.lines().skip(3).take_while(|line| !line.is_empty());
    assert_eq!(rows.map(|row| row[6..10].trim()).collect::<Vec<_>>(), played);
    assert!(
        text.contains("Black lost ") && text.contains('═') && !text.contains('\u{1b}'),
        "{text}"
    );
}

#[test]
fn a_lone_position_is_refused_and_the_games_go_on() {
    let input = board_line(Game::default().position()) + "f5d6\n";
    let reviewed = run(&format!("{QUICK} --format jsonl"), &input);
    assert_eq!(reviewed.status, Some(1));
    assert!(
        reviewed.stderr.starts_with("stdin: line 1: there are no moves"),
        "{}",
        reviewed.stderr
    );
    assert_eq!(reviewed.objects()[1]["result"], Value::Null);
}

#[test]
fn the_page_holds_the_json_of_every_game_and_no_markup_from_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let input = as_ggf(random_game(1, 50), AWKWARD_NAME) + &as_ggf(random_game(2, 50), "Bo");
    let reviewed = run(&format!("{QUICK} --format jsonl --html '{}'", path.display()), &input);

    let page = fs::read_to_string(path).unwrap();
    let data = page.split_once(r#"type="application/json">"#).unwrap().1.split('<').next().unwrap();
    assert_eq!(serde_json::from_str::<Vec<Value>>(data).unwrap(), reviewed.objects());
    assert_eq!(reviewed.objects().len(), 2);
}

#[test]
fn the_page_replaces_nothing_by_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    fs::write(&path, "f5d6\n").unwrap();
    let file = path.display();
    for (arguments, cause) in [
        (format!("--html '{file}' '{file}'"), "one of the files to review"),
        (format!("--html '{file}'"), "is not a review page"),
        (format!("--html '{file}.html'"), "no game was reviewed"),
        (format!("--html '{file}.d/page.html' '{file}'"), "folder does not exist"),
    ] {
        let refused = run(&format!("{QUICK} {arguments}"), "");
        assert_eq!((refused.status, &*refused.stdout), (Some(1), ""));
        assert!(refused.stderr.contains(cause), "{}", refused.stderr);
    }
    assert_eq!(fs::read_to_string(path).unwrap(), "f5d6\n");
}
