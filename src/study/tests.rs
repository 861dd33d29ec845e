use rand::Rng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::*;
use crate::notation::{Record, only_record};
use crate::review::Settings;
use crate::testing::seeded;
use crate::{Game, Limits, Options, Position};

/// White's last move leaves Black without one.
const BEFORE_A_PASS: &str = "d3c3b3b2f5a3a1";
/// Twelve empties, which are solved at once.
const ENDING: &str = "--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X";

fn ask(request: Value, attachment: &str) -> Value {
    serde_json::from_str(&answer(format!("{request}\n{attachment}").as_bytes())).unwrap()
}

fn opened(text: &str) -> Value {
    ask(json!({"type": "open", "pasted": true}), text)
}

/// The page's part: it keeps the last view.
struct Page(Value);

impl Page {
    fn open(text: &str) -> Page {
        let mut page = Page(opened(text)["games"][0].clone());
        page.send(json!({"type": "show"}));
        page
    }

    fn reply(&self, command: Value) -> Value {
        ask(json!({"type": "edit", "saved": self.0["saved"], "command": command}), "")
    }

    fn send(&mut self, command: Value) -> &mut Page {
        self.0 = self.reply(command);
        assert_eq!(self.0["type"], "view", "{}", self.0);
        self
    }

    fn act(&mut self, kind: &str) -> &mut Page {
        self.send(json!({"type": kind}))
    }

    fn step(&mut self, to: &str) -> &mut Page {
        self.send(json!({"type": "step", "to": to}))
    }

    fn play(&mut self, moves: &str) -> &mut Page {
        for turn in moves.split(' ') {
            self.send(json!({"type": "play", "move": turn}));
        }
        self
    }

    fn export(&self, format: &str) -> String {
        let reply = ask(json!({"type": "export", "saved": self.0["saved"], "format": format}), "");
        reply["text"].as_str().unwrap().to_owned()
    }

    fn lines(&self) -> String {
        let saved: Value = serde_json::from_str(self.0["saved"].as_str().unwrap()).unwrap();
        saved["lines"].as_str().unwrap().to_owned()
    }

    /// Hands back up to `count` findings on the agenda.
    fn let_engine_work(&mut self, engine: &mut Engine, count: usize) -> &mut Page {
        let mut findings = Vec::new();
        let questions = self.0["agenda"]["questions"].as_array().unwrap();
        for question in questions.iter().filter(|it| it["type"] != "analyse") {
            think(engine, &question.to_string(), &Stop::default(), |report| {
                findings
                    .extend(serde_json::from_str::<Value>(report).unwrap().get("finding").cloned());
            });
        }
        for finding in findings.into_iter().take(count) {
            self.send(json!({"type": "learn", "finding": finding}));
        }
        self
    }
}

fn engine() -> Engine {
    Engine::new(Options { hash_megabytes: 2, ..Options::default() }).unwrap()
}

/// The ending, played by always taking the first legal move.
fn badly_played_ending() -> Game {
    let mut game: Game = ENDING.parse().unwrap();
    while let Some(turn) = game.position().legal_moves().next() {
        game.play(turn).unwrap();
    }
    game
}

#[test]
fn variations_are_walked_promoted_and_deleted() {
    let mut page = Page::open("f5d6c3");
    page.step("back").step("back").play("f6 e6").step("back").play("c4");
    assert_eq!(page.lines(), "f5 ( d6 c3 ) ( f6 ( e6 ) ( c4 ) )");
    assert_eq!((&page.0["is_main"], &page.0["main_moves"]), (&json!(false), &json!(1)));
    assert_eq!(page.step("next_line").0["line"], "f5f6e6");
    assert_eq!(
        page.step("previous_line").act("promote").lines(),
        "f5 ( f6 ( c4 ) ( e6 ) ) ( d6 c3 )"
    );
    assert_eq!(page.step("back").act("delete").lines(), "f5 d6 c3");
    assert_eq!(page.0["line"], "f5");
    assert_eq!(page.reply(json!({"type": "play", "move": "a1"}))["type"], "error");
}

#[test]
fn a_forced_pass_is_played_shown_and_deleted_with_its_move() {
    let mut page = Page::open(BEFORE_A_PASS);
    assert_eq!(page.play("c1").0["status"], "Black passed; White moves again");
    assert_eq!(page.0["last"]["move"], "c1");
    assert_eq!(page.step("back").0["legal"], json!(["pass"]));
    assert_eq!(page.play("pass").act("delete").export("transcript"), BEFORE_A_PASS);
    page.send(json!({"type": "play_line", "moves": ["c1"]}));
    assert_eq!(page.0["status"], "Black passed; White moves again");
}

#[test]
fn random_trees_survive_every_notation_that_has_variations() {
    let mut random = seeded(41);
    for start in [BEFORE_A_PASS, ENDING, "f5"] {
        let mut page = Page::open(start);
        while page.lines().matches('(').count() < 12 {
            match page.0["legal"].as_array().unwrap().choose(&mut random).cloned() {
                Some(turn) if random.random_bool(0.6) => page.play(turn.as_str().unwrap()),
                _ if random.random_bool(0.1) => {
                    page.act(["promote", "delete"].choose(&mut random).unwrap())
                }
                _ => page.step(["back", "back", "next_line"].choose(&mut random).unwrap()),
            };
        }
        for format in ["sgf", "pgn"] {
            assert_eq!(
                Page::open(&page.export(format)).lines(),
                page.lines(),
                "{}",
                page.export(format)
            );
        }
    }
}

#[test]
fn tags_survive_and_the_result_holds_only_for_the_game_that_was_opened() {
    let text = "(;GM[Othello]PC[Café]PB[Ann]PW[Bo]RE[-64.000:t]TI[05:00/00:02/02:00]TY[8]\
        BO[8 ---------------------------O*------*O--------------------------- *]B[F5/1.5/2.25]W[D6];)";
    let mut page = Page::open(text);
    let written = Format::Ggf.write(&only_record(text).unwrap());
    assert_eq!(page.export("ggf"), written);
    assert_eq!(page.step("back").play("f6").act("promote").0["heading"]["result"], "unfinished");
    assert_eq!(page.step("next_line").act("promote").0["heading"]["result"], "White won on time");
    assert_eq!(page.export("ggf"), written);
}

#[test]
fn moves_after_a_resignation_are_a_variation_until_they_are_promoted() {
    let mut page = Page::open("(;GM[2]RE[W+R];B[f5];W[d6];B[c3])");
    page.play("d3 c4");
    for text in ["sgf", "pgn"].map(|format| page.export(format)) {
        let again = Page::open(&text);
        assert_eq!(again.0["heading"]["result"], "White won by resignation", "{text}");
        assert_eq!(again.lines(), "f5 d6 ( c3 ) ( c3 d3 c4 )", "{text}");
    }
    assert_eq!((page.export("transcript").as_str(), &page.0["is_main"]), ("f5d6c3", &json!(false)));
    assert_eq!(page.act("promote").0["heading"]["result"], "unfinished");
    assert_eq!(page.export("transcript"), "f5d6c3d3c4");
}

#[test]
fn a_recorded_result_is_shown_and_exported_whichever_line_is_the_main_one() {
    let sentence = "The game as it was played has the recorded result: White won by resignation.";
    for (steps_back, turn) in [(0, "d3"), (2, "f6")] {
        let mut page = Page::open("(;GM[2]RE[W+R];B[f5];W[d6];B[c3])");
        (0..steps_back).for_each(|_| _ = page.step("back"));
        assert_eq!(page.play(turn).act("promote").0["heading"]["explanation"], sentence);
        let sgf = page.export("sgf");
        assert!(sgf.contains(&format!("B[c3]C[{sentence}]")) && !sgf.contains("RE["), "{sgf}");
        assert_eq!(page.act("delete").0["heading"]["result"], "White won by resignation");
        assert_eq!(page.step("end").play("d3").export("transcript"), "f5d6c3");
    }
}

/// The saved game less the place in it and its history.
fn contents(page: &Page) -> Value {
    let mut saved: Value = serde_json::from_str(page.0["saved"].as_str().unwrap()).unwrap();
    saved.as_object_mut().unwrap().retain(|key, _| key != "history" && key != "current");
    saved
}

#[test]
fn random_edits_are_undone_and_redone_one_by_one() {
    let mut random = seeded(43);
    let resigned = "(;GM[2]RE[W+R];B[f5](;W[d6]C[Usual.])(;W[f6]BM[1];B[e6])(;W[f6]))";
    for start in [BEFORE_A_PASS, ENDING, resigned] {
        let mut page = Page::open(start);
        let (mut states, mut at) = (vec![contents(&page)], 0_usize);
        for count in 0..400 {
            let turn = page.0["legal"].as_array().unwrap().choose(&mut random).cloned();
            let to = ["back", "back", "next_line", "end"].choose(&mut random).unwrap();
            let mark = ["?", "!!"].choose(&mut random).unwrap();
            let command = match (random.random_range(0..16), turn) {
                (0..4, Some(turn)) => json!({"type": "play", "move": turn}),
                (4, _) => json!({"type": "promote"}),
                (5, _) => json!({"type": "delete"}),
                (6, _) if !page.0["last"].is_null() => json!({"type": "mark", "mark": mark}),
                (7, _) => {
                    let (node, text) = (&page.0["current"], count.to_string());
                    json!({"type": "comment", "node": node, "text": text, "is_sequel": false})
                }
                (8..11, _) => json!({"type": "undo"}),
                (11..13, _) => json!({"type": "redo"}),
                _ => json!({"type": "step", "to": to}),
            };
            let now = contents(page.send(command.clone()));
            match command["type"].as_str().unwrap() {
                "undo" => at = at.saturating_sub(1),
                "redo" => at = (at + 1).min(states.len() - 1),
                _ if now == states[at] => {}
                _ => {
                    at += 1;
                    states.splice(at.., [now.clone()]);
                }
            }
            assert_eq!(now, states[at], "{command}");
            assert_eq!(page.0["can_undo"], at > 0);
            assert_eq!(page.0["can_redo"], at + 1 < states.len());
        }
        assert!(at > 20, "{at}");
        states[..at].iter().rev().for_each(|it| assert_eq!(&contents(page.act("undo")), it));
        states[1..].iter().for_each(|it| assert_eq!(&contents(page.act("redo")), it));
    }
}

#[test]
fn undo_goes_to_the_edit_and_brings_back_the_review_of_deleted_moves() {
    let mut page = Page::open(&badly_played_ending().to_string());
    page.act("review").let_engine_work(&mut engine(), usize::MAX).step("start").step("forward");
    let (review, line) = (page.0["review"].clone(), page.0["line"].clone());
    assert_eq!(page.act("delete").0["rows"], json!([]));
    assert!(page.0["message"]["headline"].as_str().unwrap().ends_with("moves after it."));
    assert_eq!((&page.act("undo").0["review"].clone(), &page.0["line"]), (&review, &line));
    assert_eq!(page.step("end").act("redo").act("undo").0["line"], line);
}

#[test]
fn a_typed_comment_and_a_move_with_its_reply_are_each_undone_as_one() {
    let mut page = Page::open("f5");
    for (text, is_sequel) in [("Old", false), ("N", false), ("Ne", true), ("New", true)] {
        page.send(json!({"type": "comment", "node": 1, "text": text, "is_sequel": is_sequel}));
    }
    assert!(page.act("undo").export("sgf").contains("C[Old]"));
    assert!(page.act("redo").export("sgf").contains("C[New]"));

    page.send(json!({"type": "challenge", "person": "X", "level": "1", "from": "here", "seed": 1}));
    let mut engine = engine();
    assert_eq!(page.let_engine_work(&mut engine, 1).0["can_undo"], false);
    let (before, turn) = (page.lines(), page.0["legal"][0].clone());
    let after = page.play(turn.as_str().unwrap()).let_engine_work(&mut engine, 1).lines();
    assert_eq!((page.act("undo").lines(), page.act("redo").lines()), (before, after));
}

#[test]
fn a_board_that_is_set_up_is_undone_and_a_game_cannot_be_set_up() {
    let mut page = Page(json!({}));
    let start = page.act("show").0["position"].clone();
    let set_up = json!({"type": "set_up", "position": ENDING});
    assert_eq!(page.send(set_up.clone()).0["position"], ENDING);
    assert_eq!(page.act("undo").0["position"], start);
    assert_eq!(page.act("redo").0["position"], ENDING);
    assert_eq!(Page::open("f5").reply(set_up)["type"], "error");
}

#[test]
fn the_history_grows_by_a_few_bytes_an_edit_in_a_large_tree_and_has_an_end() {
    let (mut random, mut study) = (seeded(44), Study::default());
    while study.tree.len() < 1000 {
        let from = random.random_range(0..study.tree.len());
        let moves: Vec<_> = study.tree[from].position.legal_moves().collect();
        _ = moves.choose(&mut random).map(|&turn| study.tree.play(from, turn));
    }
    let size = |study: &Study| json(&study.history).len();
    let mut apply = |command: Value| {
        let before = size(&study);
        serde_json::from_value::<Command>(command).unwrap().apply(&mut study).unwrap();
        (size(&study).saturating_sub(before), study.history.undo.len())
    };
    apply(json!({"type": "goto", "node": 999}));
    assert!((1..600).contains(&apply(json!({"type": "promote"})).0));
    let edits: Vec<_> = (0..510).map(|_| apply(json!({"type": "mark", "mark": "?"}))).collect();
    assert!(edits.iter().all(|&(bytes, _)| bytes < 100));
    assert_eq!(edits.last().unwrap().1, 500);
}

#[test]
fn signs_in_a_side_line_are_no_fault_and_a_changed_board_is() {
    assert_eq!(opened("[Event \"?\"]\n\n1. f5 d6 (1... f6 +-) *")["notices"], json!([]));
    let notices = opened("(;GM[2];B[f5](;W[d6])(;AB[a1];W[f6]))")["notices"].to_string();
    assert!(notices.contains("1 variation cut short"), "{notices}");
}

#[test]
fn a_move_made_again_gets_its_reply_and_any_own_move_can_be_taken_back() {
    let mut page = Page::open("f5d6c3d3c4f4");
    page.send(json!({"type": "challenge", "person": "X", "level": "1", "from": "here", "seed": 1}));
    assert_eq!(page.step("start").play("f5").0["line"], "f5d6");
    assert_eq!(page.play("c5").act("take_back").0["line"], "f5d6");
}

#[test]
fn a_file_gives_its_good_games_and_names_its_faults() {
    let reply = opened("f5d6\nf5f5\n(;GM[2];B[f5](;W[d6])(;W[f6];B[a1];W[a2]))\n");
    assert_eq!(reply["games"].as_array().unwrap().len(), 2);
    let notices = reply["notices"].to_string();
    assert!(notices.contains("line 2") && notices.contains("1 variation cut short"), "{notices}");
    for (text, cause) in [("", "no game"), ("f5f5", "line 1"), (&"f5\n".repeat(20_001), "limit")] {
        assert!(opened(text)["message"].as_str().unwrap().contains(cause));
    }
}

fn opened_files(files: &[(&str, &[u8])]) -> Value {
    let listed: Vec<_> =
        files.iter().map(|it| json!({"name": it.0, "bytes": it.1.len()})).collect();
    let mut request = format!("{}\n", json!({"type": "open", "pasted": false, "files": listed}));
    request.extend(files.iter().flat_map(|it| it.1).map(|&byte| char::from(byte)));
    serde_json::from_str(&answer(request.as_bytes())).unwrap()
}

#[test]
fn files_that_come_together_give_all_their_games_with_wthors_names() {
    let header = [20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0];
    let games = [&header[..], &[0, 0, 0, 0, 1, 0, 40, 40, 56], &[0; 59]].concat();
    let players = [&header[..], b"Ann", &[0; 17], b"Bo", &[0; 18]].concat();
    let events = [&header[..], b"Paris", &[0; 21]].concat();
    let reply = opened_files(&[
        ("WTHOR.JOU", &players),
        ("2024.wtb", &games),
        ("bad.txt", b"f5f5"),
        ("club.txt", b"c4"),
        ("wthor.trn", &events),
    ]);
    let titles: Vec<_> = reply["games"].as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["Ann against Bo, 40-24 (Paris)", "c4, unfinished"]);
    assert!(reply["notices"].to_string().starts_with(r#"["bad.txt: line 1"#), "{reply}");
    assert!(opened_files(&[("a.wtb", &games)])["notices"].to_string().contains("together"));
    assert!(opened_files(&[("a.jou", &players)])["message"].to_string().contains("together"));
}

#[test]
fn no_message_of_the_reader_names_an_option_on_the_page() {
    assert!(opened(&ENDING[..64])["message"].as_str().unwrap().ends_with("under Open"));
    let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/notation")];
    let mut reworded = 0;
    while let Some(path) = folders.pop() {
        if path.is_dir() {
            let entries = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
            folders.extend(entries.filter(|path| !path.ends_with("tests")));
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let on_the_page = for_the_page(line.to_owned());
            reworded += usize::from(on_the_page != line);
            // Advice on another command names that command, and its options are right.
            let is_for_another = line.contains("`outflank ") || line.contains("that command");
            let names_one =
                on_the_page.split(" --").skip(1).any(|it| it.starts_with(char::is_lowercase));
            assert!(!names_one || is_for_another || path.ends_with("selfplay.rs"), "{line}");
        }
    }
    assert!(reworded > 10, "{reworded}");
}

#[test]
fn an_interrupted_review_comes_to_the_verdicts_of_the_library() {
    let (game, mut engine) = (badly_played_ending(), engine());
    let mut page = Page::open(&game.to_string());
    page.act("review").let_engine_work(&mut engine, 5);
    assert_eq!((&page.0["activity"]["done"], &page.0["review"]), (&json!(5), &Value::Null));
    page.let_engine_work(&mut engine, usize::MAX);
    assert_eq!(page.0["activity"]["type"], "analysing");
    let expected = json!(engine.review(&Record::from(game), &Settings::default()));
    assert_eq!(page.0["review"]["totals"]["X"]["loss"], expected["totals"]["X"]["loss"]);
    let scores = |review: &Value| -> Vec<_> {
        review["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| [it["score"].clone(), it["best_score"].clone()])
            .collect()
    };
    assert_eq!(scores(&page.0["review"]), scores(&expected));
}

#[test]
fn a_review_is_made_again_as_far_as_a_new_continuation_changes_it() {
    let (mut page, mut engine) = (Page::open("f5d6c3d3c4"), engine());
    page.act("review").let_engine_work(&mut engine, usize::MAX);
    assert_eq!(page.0["needs_review"], false);
    assert_eq!(page.play("f4 d7").0["needs_review"], true);
    page.act("review").let_engine_work(&mut engine, usize::MAX);
    let moves = page.0["review"]["moves"].as_array().unwrap();
    assert_eq!((moves.len(), &page.0["needs_review"]), (7, &json!(false)));
    for pair in moves.windows(2) {
        assert_eq!(pair[0]["score"].as_f64(), pair[1]["best_score"].as_f64().map(|it| -it));
    }
}

fn reviewed_ending(engine: &mut Engine) -> Page {
    let mut page = Page::open(&badly_played_ending().to_string());
    page.act("review").let_engine_work(engine, usize::MAX);
    page
}

fn mistakes(page: &Page) -> Vec<Value> {
    let moves = page.0["review"]["moves"].as_array().unwrap();
    moves.iter().filter(|it| it["mistake"] == true).cloned().collect()
}

#[test]
fn a_retry_hides_the_answer_whatever_is_done_until_it_is_asked_for() {
    let mut engine = engine();
    let mut page = reviewed_ending(&mut engine);
    let (mistake, lines) = (page.step("next_mistake").0["judged"].clone(), page.lines());
    let legal = page.act("retry").0["legal"].as_array().unwrap().clone();
    let wrong = legal.iter().filter(|&turn| *turn != mistake["best"]);
    let steps = ["start", "back", "forward", "end", "next_line"];
    let commands = (wrong.map(|turn| json!({"type": "play", "move": turn})))
        .chain(steps.map(|to| json!({"type": "step", "to": to})))
        .chain([json!({"type": "goto", "node": 3})]);
    for command in commands {
        let mut shown = page.send(command).let_engine_work(&mut engine, 1).0.clone();
        assert_eq!((&shown["board"], page.lines()), (&mistake["board"], lines.clone()));
        assert_eq!(shown["agenda"]["questions"], json!([]));
        let is_unseen = |key: &str| ["saved", "stored", "sgf", "legal", "layout"].contains(&key);
        shown.as_object_mut().unwrap().retain(|key, _| !is_unseen(key));
        assert!(!shown.to_string().contains(mistake["best"].as_str().unwrap()), "{shown}");
    }
    let verdict = page.play(mistake["move"].as_str().unwrap()).0["message"]["headline"].to_string();
    assert!(verdict.contains(&format!("loses {} discs. There is", mistake["loss"])), "{verdict}");
    assert_eq!(
        page.play(mistake["best"].as_str().unwrap()).0["activity"]["attempt"]["is_good"],
        true
    );
    assert_eq!(page.act("show_answer").0["activity"]["answer"], mistake);
    assert_eq!(page.act("analyse").0["board"], mistake["board"]);
}

#[test]
fn trying_the_mistakes_counts_them_and_ends_with_the_last() {
    let mut page = reviewed_ending(&mut engine());
    let mistakes = mistakes(&page);
    let total = mistakes.len();
    assert!(total >= 2);
    page.act("try_mistakes");
    for (number, mistake) in (1..).zip(&mistakes) {
        let task = page.0["message"]["headline"].as_str().unwrap();
        assert!(task.starts_with(&format!("Mistake {number} of {total}: Find")), "{task}");
        // A move that was shown first is not found.
        if number == 1 {
            page.act("show_answer");
        }
        page.play(mistake["best"].as_str().unwrap());
        assert_eq!(page.0["can_go_to_mistake"], number < total);
        page.step("next_mistake");
    }
    let end = format!("That was the last. You found {} of {total}.", total - 1);
    assert_eq!(page.0["message"]["line"], end);
}

#[test]
fn the_next_mistake_is_offered_only_if_there_is_another() {
    let mut page = reviewed_ending(&mut engine());
    page.step("next_mistake");
    assert_eq!(page.0["can_go_to_mistake"], true);
    assert_eq!(page.step("forward").act("delete").0["can_go_to_mistake"], false);
    assert_eq!(page.act("retry").0["can_go_to_mistake"], false);
    assert_eq!(page.act("analyse").0["can_go_to_mistake"], true);
}

#[test]
fn a_review_is_exported_as_annotations_beside_the_users_own() {
    let mut page = reviewed_ending(&mut engine());
    page.send(json!({"type": "comment", "node": 1, "text": "Mine.", "is_sequel": false}));
    for format in ["reviewed_sgf", "reviewed_pgn"] {
        let text = page.export(format);
        assert_eq!(text.matches("outflank: better").count(), mistakes(&page).len(), "{text}");
        assert!(text.contains("Mine."));
    }
    assert!(!page.export("sgf").contains("outflank:"));
    let request =
        json!({"type": "export", "saved": Page::open("f5").0["saved"], "format": "reviewed_sgf"});
    assert_eq!(ask(request, "")["type"], "error");
}

#[test]
fn a_turned_board_moves_the_squares_and_the_picture_but_not_the_game() {
    let mut page = Page::open("f5");
    let corners = |page: &Page| [0, 7, 63].map(|index| page.0["layout"][index].clone());
    assert_eq!(corners(page.act("turn")), ["a8", "a1", "h1"]);
    let picture = page.export("picture");
    // The dot on f5, and the label above the leftmost column.
    assert!(picture.contains(r#"<circle cx="3" cy="5" r="0.09" fill="#) && picture.contains(">8<"));
    let top_left = picture.split(r#"<text x="0" "#).nth(1).unwrap();
    assert!(top_left.split_once("</text>").unwrap().0.ends_with('8'), "{picture}");
    assert_eq!(corners(page.act("mirror")), ["a1", "a8", "h8"]);
    assert_eq!((page.export("transcript").as_str(), &page.0["can_undo"]), ("f5", &json!(false)));
}

fn challenged(game: &str, person: &str) -> Page {
    let mut page = Page::open(game);
    page.send(json!({
        "type": "challenge", "person": person, "level": "1", "from": "here", "seed": 1, "minutes": 1,
    }));
    page
}

#[test]
fn taking_back_never_goes_forward() {
    let (mut page, mut engine) = (challenged("f5", "O"), engine());
    for _ in 0..3 {
        let turn = page.0["legal"][0].clone();
        page.play(turn.as_str().unwrap()).let_engine_work(&mut engine, 1);
    }
    assert_eq!(page.step("start").step("forward").0["can_take_back"], false);
    assert_eq!(page.step("forward").step("forward").act("take_back").0["line"], "f5");
}

#[test]
fn a_pass_is_told_until_the_person_moves_again() {
    let mut page = challenged(BEFORE_A_PASS, "X");
    let chosen = json!({"type": "chosen", "position": page.0["position"], "move": "c1"});
    page.send(json!({"type": "learn", "finding": chosen})).let_engine_work(&mut engine(), 1);
    assert_eq!(page.0["pass"], "Black passed");
    assert_eq!(page.0["message"]["headline"], "You had no move, and passed.");
    assert_eq!(page.0["recent"].as_array().unwrap().last().unwrap(), "c1");
    assert_eq!(page.act("analyse").0["pass"], Value::Null);
}

#[test]
fn a_hint_is_a_best_move_and_is_not_played() {
    let (mut page, mut engine) = (challenged(ENDING, "X"), engine());
    let hint = page.act("hint").let_engine_work(&mut engine, 1).0["activity"]["hint"].clone();
    let start: Position = ENDING.parse().unwrap();
    let after = start.play(hint.as_str().unwrap().parse().unwrap()).unwrap();
    let mut solve = |position| engine.search(position, &Limits::solve()).score;
    assert_eq!(solve(&start), -solve(&after));
    assert_eq!((page.lines().as_str(), &page.0["agenda"]["questions"]), ("", &json!([])));
    assert_eq!(page.play(hint.as_str().unwrap()).0["activity"]["hint"], Value::Null);
}

#[test]
fn the_clock_runs_on_the_persons_turn_and_can_lose_the_game() {
    let mut page = challenged("f5", "O");
    let spend = json!({"type": "spend", "milliseconds": 40_000});
    let clock = |is_running| json!({"milliseconds": 20_000, "is_running": is_running});
    assert_eq!(page.send(spend.clone()).step("start").0["activity"]["clock"], clock(true));
    assert_eq!(page.step("end").play("d6").0["activity"]["clock"], clock(false));
    assert_eq!(page.send(spend).0["heading"]["result"], "Black won on time");
    assert!(page.play("c3").export("sgf").contains("RE[B+T"), "{}", page.export("sgf"));
}

#[test]
fn a_game_against_a_level_is_played_to_its_end_with_moves_taken_back() {
    let (mut page, mut engine) = (Page::open("f5"), engine());
    page.send(
        json!({"type": "challenge", "person": "O", "level": "2", "from": "opening", "seed": 7}),
    );
    let opening = page.0["line"].clone();
    assert_eq!(page.reply(json!({"type": "take_back"}))["type"], "error");
    let mut own_turns = Vec::new();
    while page.0["is_over"] == false {
        match page.0["legal"][0].as_str().map(str::to_owned) {
            Some(turn) => {
                assert_eq!(page.0["side"], "O");
                own_turns.push(page.0["line"].clone());
                page.play(&turn)
            }
            None => page.let_engine_work(&mut engine, 1),
        };
    }
    assert_eq!(page.0["heading"]["white"], "You");
    for line in own_turns.iter().rev() {
        assert_eq!(&page.act("take_back").0["line"], line);
    }
    assert!(page.0["line"].as_str().unwrap().starts_with(opening.as_str().unwrap()));
    assert_eq!(page.0["can_take_back"], false);
}

#[test]
fn a_game_saved_in_version_1_opens_whole() {
    let mut page = Page(json!({"saved": include_str!("../../tests/fixtures/study1.json")}));
    assert_eq!(
        page.act("show").0["title"],
        "Ann against Bo, White won on time (Club night, 2026-01-02)"
    );
    assert_eq!((page.lines().as_str(), &page.0["line"]), ("f5 ( d6 c3 ) ( f6 )", &json!("f5f6")));
    assert_eq!(page.0["rows"][0]["judged"]["score"], -0.5);
    assert!(page.export("ggf").contains("B[F5/1.5"), "{}", page.export("ggf"));
    let commented = include_str!("../../tests/fixtures/study1.json").replace("\"PC\"", "\"C\"");
    assert!(Page(json!({"saved": commented})).export("sgf").contains("C[Lyon]"));
}

const ANNOTATED: &str = "(;GM[2]C[A \"quiet\" game\\].];B[f5]C[Usual.]TR[f5](;W[d6]TE[1];B[c3])\
    (;W[f6]C[Diagonal.];B[e6])(;W[f6]BM[2]))";

#[test]
fn a_game_saved_in_version_2_opens_whole() {
    let page = Page(json!({"saved": include_str!("../../tests/fixtures/study2.json")}));
    assert_eq!(page.export("sgf"), Format::Sgf.write(&only_record(ANNOTATED).unwrap()));
}

#[test]
fn the_edits_saved_in_version_2_can_be_undone_and_redone() {
    let mut page = Page(json!({"saved": include_str!("../../tests/fixtures/study2-edited.json")}));
    assert!(page.act("redo").export("sgf").contains("B[f5]C[Usual.]"));
    assert_eq!(
        (page.export("transcript").as_str(), &page.0["layout"][0]),
        ("f5d6c3d3", &json!("a8"))
    );
    while page.0["can_undo"] == true {
        page.act("undo");
    }
    let original = "(;GM[2]RE[W+R];B[f5](;W[d6];B[c3])(;W[f6]C[Diagonal.];B[e6]))";
    assert_eq!(page.export("sgf"), Page::open(original).export("sgf"));
}

#[test]
fn a_game_or_a_retry_that_was_under_way_in_version_1_goes_on() {
    let mut saved: Value =
        serde_json::from_str(include_str!("../../tests/fixtures/study1.json")).unwrap();
    let mut shown = |mode: Value| {
        saved["mode"] = mode;
        Page(json!({"saved": saved.to_string()})).act("show").0.clone()
    };
    let playing = shown(json!({"type": "playing", "person": "X", "level": "2", "seed": 1}));
    assert_eq!(playing["activity"], json!({"type": "playing", "hint": null, "clock": null}));
    let retrying = shown(json!({"type": "retrying", "mistake": 1}));
    assert_eq!((&retrying["activity"]["mistake"], &retrying["current"]), (&json!("f5"), &json!(0)));
}

#[test]
fn a_comment_past_the_limit_is_refused() {
    let comment = |length| {
        let text = "é".repeat(length);
        Page::open("f5")
            .reply(json!({"type": "comment", "node": 1, "text": text, "is_sequel": false}))
    };
    assert_eq!([&comment(20_000)["type"], &comment(20_001)["type"]], ["view", "error"]);
}

#[test]
fn comments_and_marks_stay_with_their_moves_and_an_export_names_what_it_leaves_out() {
    let (mut page, record) = (Page::open(ANNOTATED), only_record(ANNOTATED).unwrap());
    assert_eq!(page.export("pgn"), Format::Pgn.write(&record));
    page.step("start").play("f5 f6").act("promote");
    assert_eq!(page.0["note"]["comment"], "Diagonal.");
    page.step("back").play("d6").act("promote");
    assert_eq!(page.export("sgf"), Format::Sgf.write(&record));
    let warning = |format| {
        ask(json!({"type": "export", "saved": page.0["saved"], "format": format}), "")["warning"]
            .clone()
    };
    assert!(warning("ggf").as_str().unwrap().contains("variations, comments, marks"));
    assert_eq!([warning("sgf"), warning("board")], [Value::Null, Value::Null]);
}

#[test]
fn a_game_with_invalid_bytes_opens_and_is_exported_only_without_its_damaged_text() {
    let request = json!({"type": "open", "pasted": false}).to_string();
    let file = [request.as_bytes(), b"\n(;GM[2]PB[Ren\xe9];B[f5])"].concat();
    let opened: Value = serde_json::from_str(&answer(&file)).unwrap();
    let page = Page(opened["games"][0].clone());
    assert_eq!(page.export("transcript"), "f5");
    let refusal = ask(json!({"type": "export", "saved": page.0["saved"], "format": "sgf"}), "");
    assert!(refusal["message"].as_str().unwrap().contains("encoding"), "{refusal}");
}

#[test]
fn a_damaged_request_gets_an_error_or_a_view_and_never_a_panic() {
    let mut edited = Page::open(ANNOTATED);
    edited.step("back").act("delete").play("f4").act("promote").act("undo").act("turn");
    let texts =
        [include_str!("../../tests/fixtures/study1.json"), edited.0["saved"].as_str().unwrap()];
    let (mut errors, mut random) = (0, seeded(42));
    for saved in texts.into_iter().cycle().take(1500) {
        let mut bytes = saved.as_bytes().to_vec();
        bytes[random.random_range(0..saved.len())] = *b"019()-afXO ".choose(&mut random).unwrap();
        let page = Page(json!({"saved": String::from_utf8(bytes).unwrap()}));
        let kind =
            ["show", "retry", "delete", "review", "undo", "redo"].choose(&mut random).unwrap();
        errors += usize::from(page.reply(json!({"type": kind}))["type"] == "error");
    }
    assert!((500..1500).contains(&errors), "{errors}");
}
