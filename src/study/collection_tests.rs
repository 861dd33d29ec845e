//! The explorer and the sets of puzzles, through the messages that the page sends.

use serde_json::{Value, json};

use super::{answer, think};
use crate::board::Position;
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::search::Stop;
use crate::testing::{minimax, random_game, seeded};

fn ask(request: Value, attachment: &str) -> Value {
    serde_json::from_str(&answer(format!("{request}\n{attachment}").as_bytes())).unwrap()
}

fn with_file(kind: &str, text: &str) -> Value {
    ask(json!({"type": kind, "files": [{"name": "file", "bytes": text.len()}]}), text)
}

fn finding(question: &Value) -> Value {
    let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
    let mut reports = Vec::<Value>::new();
    think(&mut engine, &question.to_string(), &Stop::default(), |report| {
        reports.push(serde_json::from_str(report).unwrap());
    });
    reports[0]["finding"].take()
}

/// This is the only test that collects games, since others would push its games out of the cache.
#[test]
fn the_explorer_finds_opens_and_samples_games_and_says_when_it_has_forgotten_them() {
    let games = "(;GM[2];B[a1])(;GM[2])(;GM[2]PB[Ann];B[d3]C[Kept.];W[c5];B[f6])(;GM[2]PB[Anna];B[f5];W[f6])";
    let collected = with_file("collect", games);
    assert_eq!(
        (&collected["games"], collected["notices"].as_array().unwrap().len()),
        (&2.into(), 1)
    );
    let consult = |collected: &Value, query: Value| {
        ask(json!({"type": "consult", "collection": collected["id"], "query": query}), "")["answer"]
            .take()
    };
    let after = |line, player: Option<&str>| json!({"type": "position", "line": line, "filter": {"player": player}, "listed": 9});
    let found = consult(&collected, after("f5d6", None));
    assert_eq!(
        (&found["moves"][0]["move"], &found["games"][0]["players"]),
        (&"c3".into(), &"Ann against White".into())
    );
    assert_eq!(
        consult(&collected, after("f5", Some("an")))["candidates"],
        json!([["Ann", 1], ["Anna", 1]])
    );

    let game = consult(&collected, json!({"type": "game", "index": found["games"][0]["index"]}));
    let seen = "f5d6".parse::<Game>().unwrap().position().to_string();
    let view = ask(
        json!({"type": "edit", "saved": game["saved"], "command": {"type": "seek", "seen": seen}}),
        "",
    );
    assert_eq!((&view["line"], &view["opening"]), (&"d3c5".into(), &"Perpendicular".into()));
    assert!(view["layout"][37] == "d3" && view["stored"]["sgf"].to_string().contains("Kept."));
    let reopened = ask(json!({"type": "collect", "saved": [view["saved"]]}), "");
    assert_eq!(consult(&reopened, after("c4", None))["moves"][0]["move"], "e3");

    let random = &mut seeded(4);
    let many = String::from_iter((0..40).map(|_| format!("{}\n", random_game(random, 0))));
    let query = json!({"type": "puzzles", "filter": {}, "empties": [4, 7], "count": 3, "seed": 1});
    let found = finding(&consult(&with_file("collect", &many), query)["question"]);
    assert_eq!(with_file("open_drill", found["sgf"].as_str().unwrap())["total"], 3);

    with_file("collect", "f5");
    assert_eq!(consult(&collected, after("f5", None))["type"], "forgotten");
}

/// A set, with an engine that answers at once.
struct Solver(Value);

impl Solver {
    /// Endgames in which the mover has both a winning and a losing move.
    fn with_puzzles(count: usize) -> Solver {
        let random = &mut seeded(5);
        let positions = std::iter::repeat_with(|| random_game(random, 6).position());
        let is_sharp =
            |it: &Position| minimax(*it) > 0 && it.successors().any(|it| minimax(it.1) > 0);
        let file =
            String::from_iter(positions.filter(is_sharp).take(count).map(|it| format!("{it}\n")));
        let mut solver = Solver(with_file("open_drill", &file));
        solver.send("show");
        solver
    }

    fn apply(&mut self, command: Value) {
        self.0 = ask(json!({"type": "drill", "saved": self.0["saved"], "command": command}), "");
        if !self.0["puzzle"]["question"].is_null() {
            self.apply(json!({"type": "learn", "finding": finding(&self.0["puzzle"]["question"])}));
        }
    }

    fn send(&mut self, kind: &str) {
        self.apply(json!({"type": kind}));
    }

    fn text(&self, key: &str) -> &str {
        self.0["puzzle"][key].as_str().unwrap()
    }

    fn game(&self) -> Game {
        self.text("line").parse().unwrap()
    }

    /// Plays the narrowest win, or else the worst move.
    fn play(&mut self, is_right: bool) {
        let moves = self.game().position().successors().map(|(turn, next)| (-minimax(next), turn));
        let (score, turn) = moves.filter(|it| it.0 > 0 || !is_right).min().unwrap();
        self.apply(json!({"type": "play", "move": turn}));
        let (game, solver) = (self.game(), self.game().start().side_to_move());
        let sign = if game.position().side_to_move() == solver { 1 } else { -1 };
        assert_eq!(sign * minimax(game.position()), score, "the defence gives nothing away");
    }

    fn solve(&mut self) {
        while !self.game().position().is_over() {
            self.play(true);
        }
        assert_eq!(self.text("verdict"), "solved");
    }
}

#[test]
fn any_win_solves_a_puzzle_and_a_missed_one_comes_back_after_four_others() {
    let mut solver = Solver::with_puzzles(7);
    assert!(solver.text("task").ends_with("to play and win"));
    solver.play(false);
    assert!(
        solver.text("message").starts_with("Missed: ") && solver.0["puzzle"]["wrong"].is_string()
    );
    solver.send("retry");
    solver.solve();
    assert_eq!(solver.0["count"], "Solved 0 of 7; 1 to come back");
    let mut order = Vec::new();
    for round in 0..8 {
        solver.send("next");
        order.push(solver.text("title").replace("Puzzle ", ""));
        if round != 1 {
            solver.solve();
        }
    }
    assert_eq!(order, ["2", "3", "4", "5", "1, again", "6", "7", "3"]);
    solver.send("next");
    assert_eq!(
        (&solver.0["count"], &solver.0["puzzle"]),
        (&"Solved 7 of 7, 6 at the first try".into(), &Value::Null)
    );
    solver.send("restart");
    assert_eq!((&solver.0["count"], solver.text("title")), (&"Solved 0 of 7".into(), "Puzzle 1"));
}

#[test]
fn the_answer_shows_only_when_asked_for_and_before_the_wrong_move() {
    let mut solver = Solver::with_puzzles(1);
    let start = solver.game();
    solver.play(false);
    assert!(solver.0["puzzle"]["answer"].is_null());
    solver.send("show_answer");
    let answer = solver.text("answer").parse().unwrap();
    assert!(solver.game() == start && minimax(start.position().play(answer).unwrap()) < 0);
    solver.send("next");
    solver.send("show_answer");
    solver.solve();
    assert_eq!(solver.0["solved"], 0);
}

#[test]
fn what_is_no_puzzle_is_named_and_a_damaged_set_is_refused() {
    let endgame = random_game(&mut seeded(6), 8);
    let file = format!("f5d6\n{endgame}\n{}\ne6f4e3f6g5d6e7f5c5\n", endgame.position());
    let view = with_file("open_drill", &file);
    let notices = [
        "line 1: a puzzle may have up to 24 empty squares",
        "line 3: it repeats an earlier puzzle",
        "line 4: its game is over, so it is no puzzle",
    ];
    assert_eq!((&view["total"], &view["notices"]), (&1.into(), &notices.into()));
    let saved = view["saved"].as_str().unwrap();
    for (old, new) in
        [("[0]", "[1]"), (r#""moves":[]"#, r#""moves":["d4"]"#), (":1,", ":2,"), ("{", "")]
    {
        let request =
            json!({"type": "drill", "saved": saved.replace(old, new), "command": {"type": "next"}});
        assert_eq!(ask(request, "")["type"], "error", "{new}");
    }
}

#[test]
fn a_set_of_version_1_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/puzzles1.json");
    let kept: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut solver = Solver(kept["games"][0].clone());
    solver.send("show");
    assert_eq!(solver.0["count"], "Solved 1 of 3, 1 at the first try; 1 to come back");
    assert_eq!((solver.text("title"), solver.text("verdict")), ("Puzzle 2", "missed"));
    solver.send("show_answer");
    solver.solve();
}
