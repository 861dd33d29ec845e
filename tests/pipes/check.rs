//! `--check`.

use outflank::{Move, Position};

use crate::harness::{board_line, find_position, problem_line, run, true_scores};

/// A won position with at least three moves, each worse than the one before.
fn problem() -> (Position, Vec<(Move, i32)>) {
    let position = find_position(7, |&position| {
        let scores = true_scores(position);
        scores.len() >= 3 && scores[0].1 > 0 && scores.is_sorted_by(|one, next| one.1 > next.1 + 2)
    });
    (position, true_scores(position))
}

fn passes(arguments: &str, position: Position, scores: &[(Move, i32)]) -> bool {
    let checked =
        run(&format!("{arguments} --check --format jsonl"), &problem_line(position, scores));
    let passed = checked.status == Some(0);
    assert_eq!(checked.objects()[0]["check"], if passed { "ok" } else { "failed" });
    assert_eq!(checked.stderr.starts_with("stdin: line 1: "), !passed, "{}", checked.stderr);
    passed
}

#[test]
fn a_right_list_passes() {
    let (position, scores) = problem();
    for arguments in ["solve", "solve --multipv 2", "solve --multipv all", "solve --wld", "analyze"]
    {
        assert!(passes(arguments, position, &scores), "{arguments}");
        assert!(passes(arguments, position, &scores[..1]), "{arguments}");
    }
}

#[test]
fn a_wrong_score_fails_wherever_it_is_proven() {
    let (position, scores) = problem();
    let lowered = |index: usize| {
        let mut scores = scores.clone();
        scores[index].1 -= 2;
        scores
    };
    assert!(!passes("solve", position, &lowered(0)));
    assert!(!passes("analyze", position, &lowered(0)));
    assert!(passes("solve", position, &lowered(1)));
    assert!(!passes("solve --multipv 2", position, &lowered(1)));
    assert!(!passes("solve --multipv all", position, &lowered(2)));
}

#[test]
fn a_wrong_best_move_fails_although_the_score_is_right() {
    let (position, scores) = problem();
    let ((best, top), (second, next)) = (scores[0], scores[1]);
    assert!(!passes("solve", position, &[(second, top), (best, next)]));
    assert!(!passes("solve", position, &[(second, top)]));
}

#[test]
fn a_list_may_name_either_of_two_best_moves() {
    let position = find_position(
        7,
        |&position| matches!(true_scores(position)[..], [(_, first), (_, second), ..] if first == second),
    );
    let scores = true_scores(position);
    assert!(passes("solve", position, &scores[..1]) && passes("solve", position, &scores[1..2]));
}

#[test]
fn win_loss_draw_checks_the_sign_alone() {
    let (position, scores) = problem();
    assert!(passes("solve --wld", position, &[(scores[0].0, 64)]));
    assert!(!passes("solve --wld", position, &[(scores[0].0, 0)]));
}

#[test]
fn a_record_without_scores_does_not_pass() {
    for command in ["solve", "analyze"] {
        let checked = run(&format!("{command} --check"), &board_line(problem().0));
        assert_eq!(checked.status, Some(1));
        assert!(
            checked.stderr.contains("line 1: the record lists no scores"),
            "{}",
            checked.stderr
        );
    }
}

#[test]
fn an_empty_input_does_not_pass() {
    assert_eq!((run("solve --check", "").status, run("solve", "").status), (Some(1), Some(0)));
}

#[test]
fn estimates_are_measured_but_do_not_fail() {
    let answer =
        &run("analyze --depth 2 --format jsonl", &board_line(Position::START)).objects()[0];
    let is_chosen = |turn: Move| answer["move"] == turn.to_string();
    let list = |chosen, other| {
        let score = |turn| (turn, if is_chosen(turn) { chosen } else { other });
        problem_line(Position::START, &Position::START.legal_moves().map(score).collect::<Vec<_>>())
    };
    let checked = run("analyze --depth 2 --check", &(list(40, 30) + &list(34, 40)));
    let error = 40.0 - answer["score"].as_f64().unwrap();
    let expected = format!(
        "mean absolute error {error:.3} discs, best move in 1 of 2 (50.0%), mean loss 3.000 discs"
    );
    assert_eq!((checked.status, checked.stderr.lines().last()), (Some(0), Some(&*expected)));
}
