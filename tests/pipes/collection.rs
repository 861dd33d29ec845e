//! `explore`, `report` and `puzzles`, and the names of openings.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::harness::{random_game, run};

const CLUB: &str = "black,white,year,moves,result
Ann Lee,Bo Lee,2023,f5d6c3d3c4,40-24
Bo Lee,Ann Lee,2024,d3c5f6f5e6,20-44
Ann Lee,Cy,2024,f5f6,32-32
Cy,Ann Lee,,f5d6c5,
";
const HOSTILE: &str = "=<script>&\u{1b}[2J\t]\\";

/// Thirty whole games of a player with a hostile name, as JSON lines.
fn random_games() -> String {
    let game = |seed| json!({"black": HOSTILE, "white": "Bo", "event": HOSTILE, "moves": random_game(seed, 0).to_string()});
    (0..30).map(|seed| format!("{}\n", game(seed))).collect()
}

fn picked(objects: Vec<Value>, keys: &[&str]) -> Value {
    objects.iter().map(|it| Value::from_iter(keys.iter().map(|&key| it[key].clone()))).collect()
}

#[test]
fn analyze_and_review_name_the_last_opening_in_every_format() {
    for command in ["analyze --depth 1", "review --depth 1"] {
        let with =
            |format: &str| run(&format!("{command} --format {format}"), "d3c5f6f5e6e3\nf5\n");
        assert_eq!(picked(with("jsonl").objects(), &["opening"]), json!([["Tiger"], [null]]));
        assert_eq!(with("tsv").column("opening")[0], "Tiger");
        assert!(with("text").stdout.contains("pening: Tiger"));
    }
}

#[test]
fn explore_answers_on_the_askers_board_for_the_side_to_move() {
    let moves = |options: &str| {
        let objects = run(&format!("explore --format jsonl --depth 1 {options}"), CLUB).objects();
        assert!(objects.iter().all(|it| it["score"].is_number()));
        picked(objects, &["move", "games", "wins", "draws", "losses", "opening"])
    };
    assert_eq!(
        moves("--after c4"),
        json!([["e3", 3, 1, 0, 1, "Perpendicular"], ["c3", 1, 0, 1, 0, "Diagonal"]])
    );
    assert_eq!(moves("--after '' --player ann --as black"), json!([["f5", 2, 1, 1, 0, null]]));
    assert_eq!(moves("--after f5d6 --since 2024"), json!([["c3", 1, 0, 0, 1, "Perpendicular"]]));
    assert_eq!(moves("--after f5f4"), json!([]));

    let text = run("explore --after f5f6 --until 2024", CLUB);
    assert!(
        text.stdout.starts_with("1 game reached this position (Diagonal).")
            && text.stdout.contains("no further")
    );
    assert_eq!(text.stderr, "warning: left out 1 game without a year\n");
}

#[test]
fn the_list_of_games_reads_back_as_those_games() {
    let pgn = run("convert --to pgn", CLUB).stdout;
    for format in ["jsonl", "tsv"] {
        let games = run(&format!("explore --games --format {format}"), CLUB).stdout;
        assert_eq!(run("convert --to pgn", &games).stdout, pgn);
    }
}

#[test]
fn a_folder_stands_for_its_games_and_wthors_names_may_be_among_the_files() {
    let folder = tempdir().unwrap();
    let header = |games: u8, names: u8| [20, 26, 1, 1, games, 0, 0, 0, names, 0, 0, 0, 8, 0, 0, 0];
    let f5 = [&[0, 0, 0, 0, 0, 0, 40, 40, 56][..], &[0; 59]].concat();
    let files = [
        ("games.WTB", [&header(1, 0)[..], &f5].concat()),
        ("WTHOR.JOU", [&header(0, 1)[..], b"Ann", &[0; 17]].concat()),
        ("more.sgf", b"(;GM[2]PB[Ann];B[d3])".into()),
        ("._more.sgf", b"junk".into()),
        ("notes.txt", b"junk".into()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let named = files[..3].iter().map(|(name, _)| format!("{:?} ", folder.path().join(name)));
    for input in [format!("{:?}", folder.path()), named.collect()] {
        let found = run(&format!("explore {input} --player ann --games --format tsv"), "");
        assert_eq!((found.status, found.column("moves")), (Some(0), vec!["f5", "d3"]));
    }
}

#[test]
fn an_unclear_name_lists_the_candidates_and_a_bad_record_fails_the_run() {
    for command in ["explore", "report --no-review", "puzzles"] {
        for (name, candidates) in
            [("lee", "Ann Lee (4 games); Bo Lee (2 games)"), ("anm", "are: Ann Lee")]
        {
            let refused = run(&format!("{command} --player {name}"), CLUB);
            assert_eq!((refused.status, &*refused.stdout), (Some(2), ""));
            assert!(refused.stderr.contains(candidates), "{}", refused.stderr);
        }
        let damaged = run(&format!("{command} --player cy"), &format!("{CLUB}Cy,Di,2024,f5f5,\n"));
        assert!(damaged.status == Some(1) && damaged.stderr.starts_with("stdin: line 6: "));
        assert!(run(&format!("{command} --player cy"), "").stderr.contains("holds no game"));
    }
    assert!(run("report", CLUB).stderr.contains("name one of the players: Ann Lee (4 games)"));
}

#[test]
fn a_report_from_saved_reviews_is_the_one_that_a_search_gives() {
    let (games, limits) = (random_games(), "--depth 1 --solve-from 8");
    let reviews = run(&format!("review --format jsonl {limits}"), &games).stdout;
    let searched = run(&format!("report --player bo --format jsonl {limits}"), &games).objects();
    assert_eq!((&searched[0]["games"], &searched[0]["reviewed"]), (&30.into(), &30.into()));
    // With other limits, a second search would give other numbers.
    for input in [reviews.clone(), games + &reviews] {
        assert_eq!(run("report --player bo --format jsonl --depth 2", &input).objects(), searched);
    }
    let losses = reviews.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let sum: f64 = losses.map(|review| review["totals"]["O"]["loss"].as_f64().unwrap()).sum();
    assert!((searched[0]["loss"].as_f64().unwrap() - sum / 30.0).abs() < 0.01);
}

#[test]
fn puzzles_pass_the_solvers_check_with_one_right_move_each() {
    let puzzles = |format| {
        run(&format!("puzzles --empties 6-10 --count 8 --format {format}"), &random_games())
    };
    let listed = picked(puzzles("jsonl").objects(), &["board", "side", "move", "score"]);
    assert_eq!(listed.as_array().unwrap().len(), 8);
    for format in ["obf", "jsonl", "tsv"] {
        let check = run("solve --multipv all --check --format jsonl", &puzzles(format).stdout);
        assert_eq!(check.status, Some(0), "{}", check.stderr);
        assert_eq!(picked(check.objects(), &["board", "side", "move", "score"]), listed);
        for solved in check.objects() {
            let [best, next] = [0, 1].map(|rank| solved["moves"][rank]["score"].as_i64().unwrap());
            assert!(best >= 0 && next.signum() < best.signum(), "{solved}");
        }
    }
    let solutions = run("review --format jsonl", &puzzles("sgf").stdout).objects();
    assert!(
        solutions.iter().all(|it| it["totals"]["X"]["loss"] == 0 && it["totals"]["O"]["loss"] == 0)
    );
    assert!(solutions.len() == 8 && solutions.iter().all(|it| it["result"].is_number()));
}

#[test]
fn a_name_with_invalid_bytes_is_not_saved_in_a_set_of_puzzles() {
    let folder = tempdir().unwrap();
    let [games, set] = ["games.jsonl", "set.sgf"].map(|name| folder.path().join(name));
    let latin_1 = random_games().replace("Bo", "B~").into_bytes().into_iter();
    fs::write(&games, Vec::from_iter(latin_1.map(|it| if it == b'~' { 0xf6 } else { it })))
        .unwrap();
    let refused = run(&format!("puzzles {games:?} --empties 4-8 --out {set:?}"), "");
    assert!(refused.status == Some(1) && !set.exists(), "{}", refused.stderr);
}

#[test]
fn names_stay_text_and_no_file_is_written_over() {
    let (folder, games) = (tempdir().unwrap(), random_games());
    let [page, sheet, set] =
        ["page.html", "sheet.html", "set.sgf"].map(|name| folder.path().join(name));
    let commands = [
        "explore --games --player script".to_owned(),
        "explore --games --format tsv".to_owned(),
        "puzzles --empties 4-8 --format tsv".to_owned(),
        format!("puzzles --empties 4-8 --html {sheet:?}"),
        format!("report --player script --depth 1 --solve-from 8 --html {page:?}"),
    ];
    for command in &commands {
        let text = run(command, &games).stdout;
        assert!(
            text.contains("<script>") && !text.contains('\u{1b}') && !text.contains("\t=<"),
            "{command}"
        );
    }
    for path in [&page, &sheet] {
        let html = fs::read_to_string(path).unwrap();
        assert!(html.contains("=&lt;script&gt;&amp;\\u{1b}") && !html.contains("<script"));
    }
    let write_set = format!("puzzles --empties 4-8 --out {set:?}");
    assert_eq!(run(&write_set, &games).status, Some(0));
    let first = outflank::notation::open(&set).unwrap().next().unwrap().unwrap();
    assert_eq!(first.metadata.black.as_deref(), Some(HOSTILE));

    let onto_input = format!("puzzles {set:?} --out {set:?} --overwrite");
    for command in [
        write_set,
        onto_input,
        format!("puzzles --html {page:?}"),
        format!("report --player bo --html {set:?}"),
    ] {
        let before = [&page, &set].map(|path| fs::read(path).unwrap());
        assert_eq!(run(&command, &games).status, Some(1), "{command}");
        assert_eq!([&page, &set].map(|path| fs::read(path).unwrap()), before);
    }
}
