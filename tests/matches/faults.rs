//! Engines that misbehave.

use serde_json::json;

use crate::harness::{Folder, engine, mock};

const PROTOCOLS: [&str; 2] = ["gtp", "nboard"];

/// Checks that a fault forfeits the first game, for this reason, and that a new process plays on.
#[track_caller]
fn assert_forfeit(fault: &str, protocol: &str, options: &str, ending: &str, reason: &str) {
    let folder = Folder::new();
    folder.arm();
    let run = folder.play(&mock(fault, protocol), &format!("--games 2 --out games {options}"));
    let run = run.succeeded();
    let [forfeited, next] = &run.games[..] else { panic!("{run:?}") };
    assert_eq!([&forfeited["result"], &forfeited["ending"]], ["loss", ending], "{forfeited}");
    assert!(forfeited["reason"].as_str().unwrap().contains(reason), "{forfeited}");
    assert!(run.stderr.contains(reason));
    assert_eq!(next["ending"], "finished");

    let mut counts = json!({ "time": 0, "crash": 0, "illegal": 0, "stall": 0 });
    counts[ending] = json!(1);
    assert_eq!([&run.summary["forfeits"], &run.summary["first_forfeits"]], [&counts; 2]);
    assert_eq!(run.summary["discs"].as_f64(), next["discs"].as_f64());
    assert_eq!(folder.report("games").untimed(), run.untimed());
}

#[test]
fn a_crash_is_told_with_its_last_words() {
    for protocol in PROTOCOLS {
        assert_forfeit("crash", protocol, "", "crash", "3) after writing \"out of cheese\"");
    }
}

#[test]
fn a_crash_is_noticed_although_a_child_holds_the_pipes() {
    assert_forfeit("crash-leaving-child", "gtp", "", "crash", "exit status: 3");
}

#[test]
fn silence_without_a_clock_is_a_stall() {
    assert_forfeit("silent", "gtp", "--stall-timeout 1", "stall", "did not answer for 1 s");
}

#[test]
fn endless_output_is_no_answer() {
    assert_forfeit("babble", "nboard", "--stall-timeout 1", "stall", "did not answer for 1 s");
}

#[test]
fn silence_on_the_clock_is_a_loss_on_time() {
    // The margin keeps the cured engine safe on a busy machine.
    let options = "--first clock=0.3 --time-margin 0.7";
    for protocol in PROTOCOLS {
        assert_forfeit("silent", protocol, options, "time", "in the 0.300 s it had");
    }
}

#[test]
fn every_move_is_checked() {
    for protocol in PROTOCOLS {
        assert_forfeit("say-d4", protocol, "", "illegal", "played d4: the square is taken");
        assert_forfeit("say-pass", protocol, "", "illegal", "pass while a legal move exists");
        assert_forfeit("say-z9", protocol, "", "illegal", "answered \"z9\", which is no move");
    }
    assert_forfeit("refuse", "gtp", "", "illegal", "refused `play black f5`");
}

#[test]
fn a_resignation_is_a_loss_but_no_forfeit() {
    let folder = Folder::new();
    folder.arm();
    let summary = folder.play(&mock("say-resign", "gtp"), "--games 2").succeeded().summary;
    assert_eq!([&summary["losses"], &summary["resignations"]], [2, 2]);
    assert_eq!(summary["forfeits"]["illegal"], 0);
}

#[test]
fn floods_and_banners_block_nothing() {
    for protocol in PROTOCOLS {
        let folder = Folder::new();
        folder.arm();
        let run = folder.play(&mock("flood", protocol), "--games 2").succeeded();
        assert_eq!([&run.games[0]["ending"], &run.games[1]["ending"]], ["finished"; 2]);
    }
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_game() {
    let ours = engine("gtp", 1);
    for (command, options, message) in [
        ("./no-such-engine", "", "cannot start `./no-such-engine`: No such file"),
        ("sh -c 'echo no weights >&2'", "", "after writing \"no weights\""),
        ("sleep 30", "--start-timeout 0.1", "did not answer in GTP within 0.1 s"),
        (&ours, "--first dir=nowhere", "nowhere is not a directory"),
        (&ours, "--first init=fly", "refused `fly`"),
    ] {
        let folder = Folder::new();
        folder.play(command, &format!("--out games {options}")).assert_refused(1, message);
        folder.play(command, &format!("--out games --resume {options}")).assert_refused(1, message);
        assert!(!folder.path("games").exists());
    }
}

#[test]
fn an_engine_that_cannot_restart_ends_the_match_and_keeps_its_games() {
    let folder = Folder::new();
    folder.arm();
    let run = folder.play(&mock("crash", "gtp").replace("--hash", "--no-such"), "--out games");
    assert_eq!((run.status, &run.summary["status"]), (Some(1), &json!("failed")));
    assert!(run.stderr.contains("cannot start"));
    assert_eq!(folder.report("games").games.len(), 1);
}
