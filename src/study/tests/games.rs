//! Playing against a level.

use super::*;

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
