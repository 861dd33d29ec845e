//! Whole conversations, held in-process. `tests/protocol.rs` runs the real program.

use std::io::Cursor;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::conversation::MAX_LINE_BYTES;
use super::*;
use crate::board::{Move, Position, Side};
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::notation::Format;
use crate::player::Player;
use crate::search::Limits;
use crate::testing::{minimax, random_game, seeded};
use crate::util::random::Random;

fn output(protocol: Option<Protocol>, input: impl Into<Vec<u8>>) -> String {
    let engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
    let session = Session::new(Player::engine(0), engine, Limits::depth(2));
    let input = Cursor::new(input.into());
    let mut output = Vec::new();
    serve(protocol, session, input, &mut output, Interrupter::default()).unwrap();
    String::from_utf8(output).unwrap()
}

/// The replies, each checked for its frame.
fn gtp(input: impl Into<Vec<u8>>) -> Vec<String> {
    let output = output(Some(Protocol::Gtp), input);
    assert!(output.is_empty() || output.ends_with("\n\n"), "{output:?}");
    let replies: Vec<String> = output.split_terminator("\n\n").map(str::to_owned).collect();
    assert!(replies.iter().all(|reply| reply.starts_with(['=', '?'])), "{output:?}");
    replies
}

fn nboard(input: impl Into<Vec<u8>>) -> Vec<String> {
    let output = output(Some(Protocol::Nboard), input);
    assert!(output.is_ascii(), "{output:?}");
    output.lines().map(str::to_owned).collect()
}

fn games_with_passes() -> impl Iterator<Item = Game> {
    let games = (0..).map(|seed| random_game(&mut seeded(seed), 0));
    games.filter(|game| game.moves().contains(&Move::Pass)).take(4)
}

fn ggf(game: &Game) -> String {
    Format::Ggf.write(&game.clone().into())
}

fn letter(side: Side) -> char {
    if side == Side::Black { 'b' } else { 'W' }
}

#[test]
fn the_first_command_decides_the_protocol() {
    assert_eq!(
        output(None, "\n# hello\nnboard 2\nping 1"),
        "set myname outflank\nstatus\npong 1\n"
    );
    assert_eq!(output(None, "name\nnboard 2"), "= outflank\n\n? unknown command\n\n");
    assert_eq!(output(None, ""), "");
}

#[test]
fn passes_may_be_left_out_asked_for_or_sent_and_undo_retraces_each_command() {
    for game in games_with_passes() {
        for pass in [None, Some("genmove {}"), Some("play {} PASS")] {
            // Two more passes after the end, as GoGui sends them.
            let last = game.position();
            let sides = game.positions().iter().map(Position::side_to_move);
            let sides = sides.chain([last.side_to_move().opponent()]);
            let turns = game.moves().iter().chain(&[Move::Pass; 2]);
            let commands = sides.map(letter).zip(turns).filter_map(|(side, turn)| match turn {
                Move::Pass => Some(pass?.replace("{}", &side.to_string())),
                _ => Some(format!("play {side} {turn}")),
            });
            let forth: Vec<_> =
                commands.map(|line| format!("outflank-position\n{line}\n")).collect();
            let back = "undo\noutflank-position\n".repeat(forth.len());
            let replies = gtp(forth.concat() + "outflank-position\n" + &back);

            assert!(replies.iter().all(|reply| reply.starts_with('=')), "{replies:?}");
            let positions: Vec<_> = replies.iter().step_by(2).collect();
            assert_eq!(*positions[forth.len()], format!("= {last}"));
            assert!(positions.iter().eq(positions.iter().rev()));
        }
    }
}

#[test]
fn a_game_against_itself_is_legal_scored_and_repeats() {
    // Enough turns for a game in which every other one is a pass.
    let game = "clear_board\n".to_owned() + &"genmove b\ngenmove w\n".repeat(61) + "final_score\n";
    let replies = gtp(game.repeat(2));
    let (first, second) = replies.split_at(replies.len() / 2);
    assert_eq!(first, second);

    let mut game = Game::default();
    let (score, moves) = first[1..].split_last().unwrap();
    for turn in moves.iter().map(|reply| reply[2..].parse().unwrap()) {
        assert!(game.play(turn).is_ok() || (game.position().is_over() && turn == Move::Pass));
    }
    let margin: i32 = score[2..].replace("B+", "").replace("W+", "-").parse().unwrap();
    assert_eq!(game.result(), Some(margin));
}

#[test]
fn a_level_changes_the_moves_but_not_the_analysis() {
    let commands = "outflank-analyze all\n".to_owned() + &"genmove b\ngenmove w\n".repeat(10);
    let after = |levels: &str| gtp(format!("outflank-set_level 1\n{levels}\n{commands}"));
    let (weak, plain) = (after("outflank-set_level 2"), after("outflank-set_level none"));
    assert_eq!(weak[2], plain[2]);
    assert_ne!(weak[3..], plain[3..]);
    assert_eq!(plain[2..], gtp(commands));
}

#[test]
fn a_saved_game_loads_back_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let game = games_with_passes().next().unwrap();
    for extension in ["ggf", "pgn", "SGF", "txt"] {
        let path = format!("\"{}/my game.{extension}\"", folder.path().display());
        let replies = gtp(format!(
            "outflank-set_position {}\noutflank-save {path}\nclear_board\noutflank-load {path}\n\
             outflank-position\nloadsgf {path} 3\noutflank-position\noutflank-load {path} 2",
            ggf(&game)
        ));
        assert_eq!(replies[4], format!("= {}", game.position()), "{replies:?}");
        assert_eq!(replies[6], format!("= {}", game.positions()[2]));
        assert!(replies[7].ends_with("there is no game 2"));
    }
}

#[test]
fn saving_replaces_one_game_but_no_collection_and_no_other_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.txt");
    for (old, is_replaced) in [("", true), ("c4", true), ("c4\nd3", false), ("buy milk", false)] {
        std::fs::write(&path, old).unwrap();
        let replies = gtp(format!("play b f5\noutflank-save \"{}\"", path.display()));
        assert_eq!(replies[1].starts_with('='), is_replaced, "{old}");
        let expected = if is_replaced { "f5\n" } else { old };
        assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    }
}

#[test]
fn saving_keeps_the_names_of_a_loaded_game_but_not_a_result_that_no_longer_holds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ggf");
    let name = format!("\"{}\"", path.display());
    for (change, result) in [("", "RE[+64.000:r]"), ("undo", "RE[?]")] {
        std::fs::write(&path, "(;GM[Othello]PB[Ann]PW[Bo]RE[64:r]B[F5];)").unwrap();
        gtp(format!("outflank-load {name}\n{change}\noutflank-save {name}"));
        let saved = std::fs::read_to_string(&path).unwrap();
        assert!(saved.contains("PB[Ann]PW[Bo]") && saved.contains(result), "{saved}");
    }
}

#[test]
fn every_entry_of_goguis_menu_is_answered() {
    let position = random_game(&mut seeded(1), 8).position();
    let menu = gtp("gogui-analyze_commands").remove(0);
    for entry in menu[2..].lines() {
        let command = entry.splitn(3, '/').nth(2).unwrap();
        let replies = gtp(format!("outflank-set_position {position}\n{command}"));
        assert!(replies[1].starts_with('='), "{entry}: {replies:?}");
    }
}

#[test]
fn a_watched_analysis_is_one_reply_that_ends_as_the_plain_one_does() {
    let replies =
        gtp("outflank-set_limits depth 5\n7 outflank-watch 2\nclear_board\noutflank-analyze 2");
    let lines: Vec<_> = replies[1].strip_prefix("=7 ").unwrap().lines().collect();
    assert!(lines.len() > 4 && lines.iter().all(|line| line.starts_with("step ")), "{lines:?}");
    let last_step = lines[lines.len() - 2..].iter().map(|line| &line[line.find("move").unwrap()..]);
    assert!(last_step.eq(replies[3][2..].lines()), "{replies:?}");
}

#[test]
fn an_overlong_line_is_refused_unless_the_excess_is_a_comment() {
    let blanks = " ".repeat(MAX_LINE_BYTES);
    let replies = gtp(format!("7 play b f5{blanks}x\n8 name #{blanks}x\nundo"));
    assert!(replies[0].starts_with("?7 syntax error: the line is longer"));
    assert_eq!(replies[1..], ["=8 outflank", "? cannot undo"]);
    let replies = nboard(format!("move F5{blanks}x\nmove F5\nping 1"));
    assert!(replies[0].starts_with("status error: the line is longer"));
    assert_eq!(replies[1..], ["pong 1"]);
}

#[test]
fn a_ping_ends_every_search_before_it_and_none_after() {
    let stale = "go\nhint 64\nanalyze\n".repeat(20);
    let replies =
        nboard(format!("set depth 60\n{stale}move F5\nping 1\nping 2\nset depth 3\nhint 1"));
    assert_eq!(replies.iter().filter(|line| line.starts_with("=== ")).count(), 20);
    assert!(!replies.iter().any(|line| line.starts_with("analysis")));
    let pong = replies.iter().position(|line| line == "pong 1").unwrap();
    assert_eq!(replies[pong + 1], "pong 2");
    assert!(replies[pong..].iter().any(|line| line.ends_with(" 0 3")), "{replies:?}");
}

#[test]
fn analyze_values_every_ply_for_black() {
    for whole in games_with_passes() {
        let tail = whole.moves().len() - 7;
        let mut game = Game::new(whole.positions()[tail]);
        whole.moves()[tail..].iter().for_each(|&turn| game.play(turn).unwrap());
        let expected = game.positions().iter().enumerate().rev().map(|(ply, &position)| {
            let sign = if position.side_to_move() == Side::Black { 1 } else { -1 };
            format!("analysis {ply} {}.00", sign * minimax(position))
        });
        let replies = nboard(format!("set game {}\nanalyze", ggf(&game)));
        assert_eq!(replies, expected.collect::<Vec<_>>());
    }
}

/// One of the commands with fitting and unfitting arguments, and now and then a stray byte.
fn random_line(random: &mut Random, commands: &str) -> Vec<u8> {
    const ARGUMENTS: &str = "b w BLACK blac\u{212a} f5 d6 c3 d3 c4 e3 f4 f6 pass PA F5/1,5/4.0E-4 \
        d6//1e400 0 1 2 0.01 -1 NaN 99999999999999999999999 \" (;GM[\u{2192}];) (;GM[Othello];) (;";
    let commands: Vec<&str> = commands.split(',').collect();
    let arguments: Vec<&str> = ARGUMENTS.split(' ').collect();
    let mut words = vec![*commands.choose(random).unwrap()];
    let count = random.random_range(0..4);
    words.extend(arguments.choose_multiple(random, count));
    let mut line = words.join(" ").into_bytes();
    if random.random_ratio(1, 8) {
        let stray = *b"\0\t\r\x7f\x80\xc3\xff#".choose(random).unwrap();
        line.insert(random.random_range(1..=line.len()), stray);
    }
    line
}

#[test]
fn every_gtp_line_gets_one_reply_and_a_refused_one_changes_nothing() {
    let commands = "play b,play w,genmove,reg_genmove,undo,boardsize,komi,time_left b,set_game,\
        time_settings 1,final_score,showboard,outflank-set_position,outflank-set_limits depth";
    let mut random = seeded(5);
    let mut input = b"outflank-position\noutflank-limits\n".to_vec();
    for _ in 0..3000 {
        input.extend(random_line(&mut random, commands));
        input.extend(b"\noutflank-position\noutflank-limits\n");
    }
    let replies = gtp(input);
    assert_eq!(replies.len(), 2 + 3 * 3000);
    for around in replies.windows(5).step_by(3).filter(|around| around[2].starts_with('?')) {
        assert_eq!(around[..2], around[3..]);
    }
}

#[test]
fn no_nboard_line_loses_a_pong() {
    let commands = "move,move,move,set game,set depth,set contempt,set,go,hint,learn,nboard,x";
    let mut random = seeded(6);
    let mut input = Vec::new();
    for number in 0..2000 {
        input.extend(random_line(&mut random, commands));
        input.extend(format!("\nping {number}\n").bytes());
    }
    let pongs = nboard(input).into_iter().filter(|line| line.starts_with("pong"));
    assert!(pongs.eq((0..2000).map(|number| format!("pong {number}"))));
}

#[test]
fn nobody_is_to_move_on_a_finished_board() {
    let replies = gtp("outflank-set_position d3c3b3d2e1d6d7e3f4\nshowboard\nundo\nshowboard\n");
    assert!(replies[1].ends_with("-\nGame over: B+64"), "{replies:?}");
    assert!(replies[3].ends_with("-\nBlack to move"), "{replies:?}");
}
