use std::fs;

use super::*;
use crate::app::tui::input::Direction;
use crate::app::tui::testing::{game_until, new_state, state_after};
use crate::notation::transcript;

fn moves(state: &State) -> String {
    transcript(&state.game())
}

fn refusal(state: &State) -> &str {
    match state.notice() {
        Some(Notice::Refusal(text)) => text,
        other => panic!("no refusal but {other:?}"),
    }
}

fn prompt_error(state: &State) -> &str {
    match state.dialog() {
        Some(Dialog::Save { prompt, .. } | Dialog::Load { prompt, .. }) => {
            prompt.error.as_deref().unwrap()
        }
        _ => panic!("no prompt"),
    }
}

/// The person, as Black, and `greedy` have each moved `count` times.
fn after_rounds(count: usize) -> State {
    let mut state = new_state(false);
    for _ in 0..count {
        state.play_any();
        state.finish_job();
    }
    state
}

#[test]
fn a_square_is_played_by_name_by_click_or_by_cursor() {
    let step = Action::Step;
    let ways: [&[Action]; 4] = [
        &[Action::Column(2), Action::Hover("a1".parse().unwrap()), Action::Row(3)],
        &[Action::Place("c4".parse().unwrap())],
        &[step(Direction::Left), step(Direction::Down), Action::Confirm],
        &[Action::Previous, Action::Next, Action::Next, Action::Confirm],
    ];
    for actions in ways {
        let mut state = new_state(false);
        actions.iter().for_each(|&action| state.apply(action));
        assert_eq!(moves(&state), "c4", "{actions:?}");
    }
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let mut state = new_state(false);
    state.click("a1");
    assert_eq!(refusal(&state), "You cannot play a1: it flips no disc.");
    state.order(Command::Pass);
    assert_eq!(refusal(&state), "You may pass only if you have no move.");
    state.click("f5");
    state.click("d6");
    assert_eq!(refusal(&state), "It is not your turn.");
    assert_eq!(moves(&state), "f5");
}

#[test]
fn the_reply_waits_for_the_animation_and_for_dialogs() {
    let mut state = new_state(true);
    state.click("f5");
    state.finish_job();
    state.pass_time(FLIP_TIME / 2);
    assert_eq!((state.flip_progress(), state.game().moves().len()), (Some(0.5), 1));
    state.order(Command::Help);
    state.pass_time(REPLY_PAUSE);
    assert_eq!((state.flip_progress(), state.game().moves().len()), (None, 1));
    state.apply(Action::Cancel);
    state.pass_time(Duration::ZERO);
    assert_eq!(state.game().moves().len(), 2);
}

#[test]
fn a_new_opponent_makes_the_move_that_was_pending() {
    let mut state = new_state(true);
    state.click("f5");
    state.finish_job();
    assert!(state.job().is_none());
    state.order(Command::Opponent);
    state.apply(Action::Step(Direction::Down));
    state.apply(Action::Confirm);
    state.pass_time(REPLY_PAUSE);
    assert!(matches!(state.job(), Some(Job::Reply { opponent, .. }) if opponent.name == "random"));
}

#[test]
fn the_person_confirms_a_pass_and_the_opponent_passes_by_itself() {
    let game = game_until(Position::must_pass);
    let mut state = state_after(&game);
    assert!(state.job().is_none());
    state.apply(Action::Confirm);
    assert_eq!(state.game().moves().last(), Some(&Move::Pass));

    let mut state = state_after(&game);
    state.order(Command::SwapSides);
    state.finish_job();
    assert_eq!(state.game().moves().last(), Some(&Move::Pass));
    assert!(!state.is_opponents_turn());
}

#[test]
fn undo_and_redo_stop_only_where_the_person_places_a_disc() {
    let mut state = state_after(&game_until(Position::must_pass));
    state.apply(Action::Confirm);
    state.finish_job();
    let end = state.game();
    let choices = end.positions()[..end.moves().len()]
        .iter()
        .filter(|position| position.side_to_move() == state.person() && !position.must_pass());
    let choices: Vec<Position> = choices.copied().collect();
    for &position in choices.iter().rev() {
        state.order(Command::Undo);
        assert_eq!(state.position(), position);
    }
    state.order(Command::Undo);
    assert_eq!(refusal(&state), "You have no move to take back.");
    for &position in &choices {
        assert_eq!(state.position(), position);
        state.order(Command::Redo);
    }
    assert_eq!(state.game(), end);
}

#[test]
fn another_move_ends_the_line_to_redo() {
    let mut state = after_rounds(1);
    state.order(Command::Undo);
    state.click("e6");
    state.order(Command::Redo);
    assert_eq!(refusal(&state), "There is no move to play again.");
}

#[test]
fn hints_belong_to_one_position() {
    let mut state = new_state(false);
    state.order(Command::Hints);
    state.finish_job();
    assert_eq!(state.hints().unwrap().lines.len(), 4);
    state.click("f5");
    state.finish_job();
    assert!(state.hints().is_none());
    assert!(state.job() == Some(Job::Hints(state.position())));
}

#[test]
fn a_finished_game_is_reviewed_and_can_be_taken_up_at_a_mistake() {
    let mut state = new_state(false);
    while !state.position().is_over() {
        if state.is_opponents_turn() { state.finish_job() } else { state.play_any() }
    }
    let finished = state.game();
    state.finish_job();
    state.apply(Action::Confirm);
    assert_eq!((state.game(), state.moves_shown()), (finished.clone(), finished.moves().len()));

    state.apply(Action::Next);
    let first = state.moves_shown();
    state.apply(Action::Next);
    assert!(state.moves_shown() > first);
    state.apply(Action::Previous);
    let mistake = state.review().unwrap().current().unwrap().clone();
    assert!(mistake.is_mistake() && mistake.side() == Side::Black);
    state.apply(Action::Confirm);
    assert_eq!((state.position(), state.focus()), (finished.positions()[first], Focus::Board));
    assert_eq!(state.into_games()[0], finished);
}

#[test]
fn new_games_take_either_colour_and_repeatable_openings() {
    let openings = || {
        let mut state = new_state(false);
        [(); 3].map(|()| {
            state.order(Command::NewGame);
            state.apply(Action::Pick(3));
            assert_eq!((state.person(), state.game().moves().len()), (Side::White, 8));
            moves(&state)
        })
    };
    let first = openings();
    assert_eq!(first, openings());
    assert_ne!(first[0], first[1]);
}

#[test]
fn a_saved_game_comes_back_with_its_players_in_every_notation_that_names_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut state = state_after(&game_until(Position::must_pass));
    state.apply(Action::Confirm);
    state.order(Command::Opponent);
    state.apply(Action::Pick(1));
    for (typed, written) in [("a", "a.ggf"), ("a.pgn", "a.pgn"), ("a.SGF", "a.SGF")] {
        state.order(Command::Save);
        state.submit(folder.path().join(typed).to_str().unwrap());
        let mut other = new_state(false);
        other.order(Command::Load);
        other.submit(folder.path().join(written).to_str().unwrap());
        assert_eq!((other.game(), other.person()), (state.game(), state.person()), "{written}");
        assert_eq!(other.opponent().name, "random");
    }
}

#[test]
fn a_saved_game_comes_back_with_a_level_that_the_menu_lacks() {
    let mut state = new_state(false);
    let whole = Opponent { name: "level 8".into(), ..Opponent::clone(state.opponent()) };
    state.setup.opponents.push(whole.into());
    let text = "[Black \"Human\"]\n[White \"outflank level 8.5\"]\nf5 d6 *";
    state.take_up(crate::notation::only_record(text).unwrap());
    assert_eq!(state.opponent().name, "level 8.5");
    assert_eq!(state.opponent().player.level(), "8.5".parse().ok());
}

#[test]
fn a_loaded_game_keeps_its_names_and_its_result_while_that_holds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("club.pgn");
    fs::write(&path, "[Event \"Cup\"]\n[Black \"Human\"]\n[White \"Bo\"]\nf5 d6 1-0").unwrap();
    let mut state = new_state(false);
    state.load(&path).unwrap();
    for result in ["1-0", "*"] {
        state.save(path.to_str().unwrap(), crate::app::game_file::Existing::Replace).unwrap();
        let saved = fs::read_to_string(&path).unwrap();
        let tags = ["[Event \"Cup\"]", "[White \"Bo\"]", &format!("[Result \"{result}\"]")];
        assert!(tags.iter().all(|tag| saved.contains(tag)), "{saved}");
        state.order(Command::Undo);
    }
}

#[test]
fn comments_and_variations_are_saved_or_their_loss_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let annotated = "(;GM[2];B[f5]C[Usual.](;W[d6])(;W[f6]BM[1]))";
    let mut state = new_state(false);
    for name in ["game.sgf", "game.txt"] {
        fs::write(path(name), annotated).unwrap();
    }
    state.load(path("game.txt").as_ref()).unwrap();
    for (typed, is_named) in [("copy", false), ("copy.ggf", true)] {
        state.order(Command::Save);
        state.submit(&path(typed));
        let notice = format!("{:?}", state.notice());
        assert_eq!(notice.contains("variations, comments and marks"), is_named, "{notice}");
    }
    let copy = fs::read_to_string(path("copy.sgf")).unwrap();
    assert!(copy.contains("C[Usual.]") && copy.contains("W[f6]BM[1]"), "{copy}");

    let refusal = state.save(&path("game.txt"), crate::app::game_file::Existing::Replace);
    assert!(refusal.unwrap_err().to_string().contains("would lose its variations, comments"));
    assert_eq!(fs::read_to_string(path("game.txt")).unwrap(), annotated);
}

#[test]
fn a_file_is_replaced_only_after_a_yes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    fs::write(&path, "precious").unwrap();
    let mut state = after_rounds(1);
    state.order(Command::Save);
    state.submit(path.to_str().unwrap());
    for action in [Action::Confirm, Action::No, Action::Confirm] {
        state.apply(action);
        assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    }
    state.apply(Action::Yes);
    assert_eq!(fs::read_to_string(&path).unwrap(), moves(&state) + "\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_bad_file_is_named_with_its_fault_and_the_game_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("illegal.txt"), "f5a1\n").unwrap();
    fs::write(path("empty.txt"), "").unwrap();
    fs::create_dir(path("folder.ggf")).unwrap();
    let cases = [
        (Command::Load, "illegal.txt", "line 1: illegal move a1 at ply 2: it flips no disc"),
        (Command::Load, "empty.txt", "no game or position"),
        (Command::Load, "folder.ggf", "not a regular file"),
        (Command::Save, "folder.ggf", "not a regular file"),
        (Command::Save, "missing/game.ggf", "its folder does not exist"),
        (Command::Save, "game.doc", "the name must end in .ggf, .pgn, .sgf or .txt"),
    ];
    let game = game_until(|position| position.empties() == 50);
    for (command, name, cause) in cases {
        let mut state = state_after(&game);
        state.order(command);
        state.submit(&path(name));
        assert_eq!(prompt_error(&state), format!("{}: {cause}", path(name)));
        assert_eq!(state.game(), game);
    }
}

#[test]
fn quitting_offers_to_save_only_what_would_be_lost() {
    let mut fresh = new_state(false);
    fresh.order(Command::SwapSides);
    fresh.finish_job();
    fresh.order(Command::Quit);
    assert!(fresh.has_quit() && !fresh.has_unsaved_moves());

    let folder = tempfile::tempdir().unwrap();
    let mut state = after_rounds(2);
    state.order(Command::Quit);
    state.apply(Action::Yes);
    state.submit(folder.path().join("missing/game").to_str().unwrap());
    assert!(!state.has_quit() && state.has_unsaved_moves());
    state.apply(Action::EraseAll);
    state.submit(folder.path().join("game").to_str().unwrap());
    assert!(state.has_quit() && !state.has_unsaved_moves());
}
