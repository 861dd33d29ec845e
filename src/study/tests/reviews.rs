//! Reviewing a game on the board, and trying its mistakes again.

use super::*;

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
