//! The library against the command: the same question gets the same JSON.

use std::num::NonZeroUsize;

use outflank::notation::Reader;
use outflank::review::Settings;
use outflank::{Book, ClassicPlayer, Engine, Game, Level, Limits, Options, Player, Side, Stop};
use serde::Serialize;
use serde_json::Value;

use crate::harness::{random_game, run};

fn engine() -> Engine {
    Engine::new(Options::default()).unwrap()
}

/// Compares all keys but the record's number and the time. Only a game has an opening.
fn assert_prints(arguments: &str, input: &str, result: &impl Serialize) {
    let mut printed = run(&format!("{arguments} --format jsonl"), input).objects().remove(0);
    let mut serialised = serde_json::to_value(result).unwrap();
    assert_eq!(printed.as_object_mut().unwrap().remove("record"), Some(1.into()));
    if serialised.get("opening").is_none() {
        printed.as_object_mut().unwrap().remove("opening");
    }
    let [printed_time, own_time] = [&mut printed, &mut serialised]
        .map(|object: &mut Value| object.as_object_mut().unwrap().remove("seconds"));
    assert_eq!((printed, printed_time.is_some()), (serialised, own_time.is_some()), "{arguments}");
}

#[test]
fn an_analysis_serialises_as_the_command_prints_it() {
    let [mut one, mut three] = [Limits::depth(5); 2];
    (one.multipv, three.multipv) = (NonZeroUsize::new(1), NonZeroUsize::new(3));
    for game in [40, 10, 0].map(|empties| random_game(1, empties)) {
        for (options, limits) in
            [("", Limits::depth(5)), ("--multipv 1", one), ("--multipv 3", three)]
        {
            let analysis = engine().search(&game.position(), &limits);
            assert_prints(&format!("analyze --depth 5 {options}"), &game.to_string(), &analysis);
        }
    }
}

#[test]
fn a_review_serialises_as_the_command_prints_it() {
    let text = format!("[Black \"Ann\"]\n[White \"Bo\"]\n{}\n", random_game(2, 0));
    let record = Reader::new(text.as_bytes()).next().unwrap().unwrap();
    let mut settings = Settings::default();
    (settings.limits, settings.solve_from) = (Limits::depth(3), 13);
    let used = &mut engine();
    used.review(&record, &settings);
    assert_prints("review --depth 3 --solve-from 13", &text, &used.review(&record, &settings));
}

#[test]
fn a_player_plays_the_commands_game_from_the_same_seed() {
    let level = Player::at_level(Level::new(7).unwrap(), 5).with_book(Book::built_in());
    let applet = Player::classic(ClassicPlayer::Applet, 5);
    for (options, mut player) in [("--level 7", level), ("--player applet", applet)] {
        let (mut game, engine) = (Game::default(), &mut engine());
        let (mut commands, mut replies) = (String::new(), String::new());
        while game.position().empties() > 30 {
            let position = game.position();
            let choice = player.choose(engine, &position, &Limits::default(), &Stop::default());
            let turn = choice.best_move().unwrap();
            game.play(turn).unwrap();
            let side = if position.side_to_move() == Side::Black { 'b' } else { 'w' };
            commands += &format!("genmove {side}\n");
            replies += &format!("= {turn}\n\n");
        }
        assert_eq!(run(&format!("gtp --seed 5 {options}"), &commands).stdout, replies);
    }
}
