//! Editing a game on the board, and the page that all of the board's tests drive.

mod files;
mod games;
mod reviews;
mod versions;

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

const ANNOTATED: &str = "(;GM[2]C[A \"quiet\" game\\].];B[f5]C[Usual.]TR[f5](;W[d6]TE[1];B[c3])\
    (;W[f6]C[Diagonal.];B[e6])(;W[f6]BM[2]))";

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
        [include_str!("../../../tests/fixtures/study1.json"), edited.0["saved"].as_str().unwrap()];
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
