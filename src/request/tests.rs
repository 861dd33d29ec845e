//! Requests in JSON, and their answers.

use std::collections::HashSet;

use super::*;
use crate::{Engine, Stop};

fn ask(engine: &mut Engine, task: &str, game: &str, json: &str) -> Result<Value, RequestError> {
    let (record, request) = (read(game).unwrap().0, Request::from_json(json)?);
    let answer = engine.answer(task.parse()?, &record, &request, &Stop::default(), None)?;
    Ok(serde_json::to_value(answer).unwrap())
}

fn engine() -> Engine {
    Engine::new(options(None, Some(1)).unwrap()).unwrap()
}

#[test]
fn a_bad_option_is_named() {
    let mut engine = engine();
    for (task, json, message) in [
        ("think", "{}", "task: expected analyze, solve, choose or review, found think"),
        ("analyze", "[]", "options: invalid type: sequence"),
        ("analyze", r#"{"dept": 3}"#, "dept: there is no such option"),
        ("analyze", r#"{"depth": 0}"#, "depth: expected a whole number from 1 to 60, found 0"),
        ("analyze", r#"{"depth": 257}"#, "depth: expected a whole number from 1 to 60"),
        ("analyze", r#"{"depth": 2.5}"#, "depth: expected a whole number, found 2.5"),
        ("analyze", r#"{"time": 0}"#, "time: expected seconds above 0"),
        ("analyze", r#"{"time": 1e300}"#, "time: expected seconds above 0"),
        ("analyze", r#"{"nodes": 0}"#, "nodes: expected a whole number from 1, found 0"),
        ("analyze", r#"{"nodes": -1}"#, "nodes: expected a whole number from 1, found -1"),
        ("analyze", r#"{"multipv": 0}"#, "multipv: expected a whole number from 1, found 0"),
        ("analyze", r#"{"moves": []}"#, "moves: the list of moves to search is empty"),
        ("analyze", r#"{"moves": ["a1"]}"#, "moves: a1 cannot be searched"),
        ("analyze", r#"{"moves": ["z9"]}"#, "moves: expected a square"),
        ("analyze", r#"{"level": 11}"#, "level: expected a level from 1 to 10"),
        ("analyze", r#"{"level": 1, "selectivity": 73}"#, "give only one of level and"),
        ("analyze", r#"{"wld": true}"#, "wld: not an option of analyze"),
        ("solve", r#"{"depth": 3}"#, "depth: not an option of solve"),
        ("solve", r#"{"window": [2, 2]}"#, "window: expected LOW,HIGH"),
        ("solve", r#"{"selectivity": 100}"#, "selectivity: expected a percentage"),
        ("solve", r#"{"wld": true, "window": [0, 2]}"#, "give only one of wld, window"),
        ("choose", r#"{"increment": 2}"#, "increment: give clock too"),
        ("choose", r#"{"clock": -1}"#, "clock: expected seconds from 0"),
        ("review", r#"{"solve_from": 65}"#, "solve_from: expected a whole number from 0 to 64"),
    ] {
        let error = ask(&mut engine, task, "f5", json).unwrap_err().to_string();
        assert!(error.starts_with(message), "{task} {json}: {error}");
    }
    assert!(ask(&mut engine, "choose", "e6f4e3f6g5d6e7f5c5", "{}").is_err());
    assert!(ask(&mut engine, "review", "", "{}").is_err());
    assert!(options(Some(0), None).is_err() && options(None, Some(65537)).is_err());
}

#[test]
fn a_level_varies_its_moves_unless_it_has_a_seed() {
    let mut engine = engine();
    let mut moves = |json| -> HashSet<String> {
        let choose = |_| ask(&mut engine, "choose", "", json).unwrap()["move"].to_string();
        (0..40).map(choose).collect()
    };
    assert_eq!(moves(r#"{"level": 2, "seed": 7, "depth": null}"#).len(), 1);
    assert!(moves(r#"{"level": 2}"#).len() > 1);
}

#[test]
fn a_level_may_have_the_rounding_error_of_a_float() {
    let level = |number: f64| {
        let json = format!(r#"{{"level": {number}}}"#);
        ask(&mut engine(), "choose", "", &json).map(|mut answer| answer["level"].take())
    };
    assert_eq!(level(3.0 * 1.1), Ok(3.3.into()));
    assert_eq!(level(5.3_f32.into()), Ok(5.3.into()));
    assert!(level(3.333).is_err());
}

#[test]
fn the_book_answers_unless_it_is_refused() {
    let mut engine = engine();
    let mut certainty = |json| ask(&mut engine, "choose", "f5", json).unwrap()["certainty"].take();
    assert_eq!(certainty(r#"{"depth": 3}"#), "book");
    assert_eq!(certainty(r#"{"depth": 3, "book": false}"#), "depth 3");
}
