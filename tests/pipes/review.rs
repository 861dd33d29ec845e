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
    assert!(
        table
            .stdout
            .lines()
            .next()
            .unwrap()
            .ends_with("\tcertainty\tpv\terror\tgrade\tid\topening")
    );

    let text = run(QUICK, &input).stdout;
    let rows = text.lines().skip_while(|line| !line.starts_with("ply")).skip(1);
    let rows = rows.take_while(|line| !line.is_empty());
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

/// White's sixth and eighth moves walk into a wipe-out, and the author has seen one of them.
const AUTHORED: &str = "[Black \"Ann\"]\n\n1. e6 {Mine.} f4 (1... d6 {Also mine.}) 2. e3 f6 3. g5 d6 \
    4. e7 f5 $6 {Hmm.} 5. c5\n";

#[test]
fn annotating_adds_notes_beside_the_authors_and_twice_adds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["game.pgn", "game.sgf"] {
        let path = folder.path().join(name);
        let file = path.display();
        let annotate = |arguments: &str, input: &str| {
            let done = run(&format!("review {arguments} --annotate '{file}'"), input);
            assert_eq!((done.status, &*done.stderr), (Some(0), ""));
            fs::read_to_string(&path).unwrap()
        };
        let once = annotate("--depth 4", AUTHORED);
        let pgn = run("convert --to pgn", &once).stdout.replace('\n', " ");
        for kept in
            ["Ann", "{Mine.}", "1... d6 {Also mine.}", "f5 $6 {Hmm. outflank: blunder. Loses"]
        {
            assert!(pgn.contains(kept), "{kept}: {pgn}");
        }
        assert!(pgn.contains("{outflank: better, "), "{pgn}");
        assert_eq!(run("convert --to transcript", &once).stdout, "e6f4e3f6g5d6e7f5c5\n");

        assert_eq!(annotate(&format!("--depth 4 '{file}'"), ""), once);
        assert_ne!(annotate(&format!("--depth 8 '{file}'"), ""), once);
        assert_eq!(annotate("--depth 4", AUTHORED), once);

        let words = ["). I was short of time.", "outflank: level 5 played this"];
        let (head, tail) = once.split_at(once.find("Loses").unwrap());
        fs::write(&path, head.replace("Mine.", words[1]) + &tail.replacen(").", words[0], 1))
            .unwrap();
        let edited = annotate(&format!("--depth 4 '{file}'"), "");
        assert!(edited.contains(&words[0][3..]) && edited.contains(words[1]), "{edited}");
        assert_eq!(edited.matches("Loses").count(), once.matches("Loses").count());
    }
}

#[test]
fn annotating_replaces_no_file_that_holds_other_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.sgf");
    let file = path.display();
    for (contents, input, cause) in [
        ("(;GM[2];B[f5]C[Another game.])", "f5d6", "would be lost"),
        ("(;GM[2];B[f5];W[d6]C[A comment.])", "f5d6", "would be lost"),
        ("(;GM[2];B[f5])(;GM[2];B[a1])", &format!("'{file}'"), "cannot be read"),
        ("(;GM[2];B[f5](;W[d6])(;W[a1]))", &format!("'{file}'"), "variations that are not legal"),
    ] {
        fs::write(&path, contents).unwrap();
        let refused = run(&format!("{QUICK} {input} --annotate '{file}'"), "");
        assert!(refused.status == Some(1) && refused.stderr.contains(cause), "{}", refused.stderr);
        assert_eq!(fs::read_to_string(&path).unwrap(), contents);
    }
    assert_eq!(run(&format!("{QUICK} f5d6 --annotate '{file}' --overwrite"), "").status, Some(0));
    assert_eq!(run(&format!("{QUICK} f5d6 --annotate '{file}.ggf'"), "").status, Some(2));
}
