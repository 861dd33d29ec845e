//! Result files: protecting, resuming and joining them.

use crate::harness::{Folder, Run, engine};

fn play(folder: &Folder, options: &str) -> Run {
    folder.play(&engine("gtp", 2), &format!("--openings openings {options}"))
}

#[test]
fn shards_add_up_to_the_whole_match() {
    let folder = Folder::new();
    let options = "--games 10 --seed 5 --sprt 0,30";
    for shard in 1..=3 {
        play(&folder, &format!("{options} --shard {shard}/3 --out part{shard}")).succeeded();
    }
    let whole = play(&folder, options).untimed();
    assert_eq!(folder.report("part3 part1 part2").untimed(), whole);
    folder.write("joined", &["part1", "part2", "part3"].map(|name| folder.read(name)).concat());
    assert_eq!(folder.report("joined").untimed(), whole);
    assert_eq!(folder.report("part1 part3").summary["status"], "partial");
}

#[test]
fn a_report_counts_no_game_twice_and_mixes_no_matches() {
    let folder = Folder::new();
    play(&folder, "--games 4 --seed 1 --shard 1/2 --out one").succeeded();
    play(&folder, "--games 4 --seed 2 --shard 2/2 --out other").succeeded();
    folder.report("one ./one").assert_refused(1, "./one: line 1: game 1 has been counted already");
    folder.report("one other").assert_refused(1, "another match: seed is 2, not 1");
    folder.write("plain", "(;GM[Othello]B[f5];)\n");
    folder.report("plain").assert_refused(1, "plain: line 1: not a game written by");
    folder.report("missing").assert_refused(1, "missing: No such file");
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let folder = Folder::new();
    folder.write("notes", "my notes");
    play(&folder, "--games 2 --out notes").assert_refused(1, "the file exists");
    play(&folder, "--games 2 --out notes --resume").assert_refused(1, "notes: line 1");
    folder.play("./no-such-engine", "--out notes --overwrite").assert_refused(1, "cannot start");
    assert_eq!(folder.read("notes"), "my notes");
    play(&folder, "--games 2 --out notes --overwrite").succeeded();
    assert_eq!(folder.report("notes").succeeded().games.len(), 2);
}

#[test]
fn resuming_with_other_settings_is_refused() {
    let folder = Folder::new();
    play(&folder, "--games 4 --seed 1 --out games").succeeded();
    let before = folder.read("games");
    for (options, message) in [
        ("--games 6", "games is 6, not 4"),
        ("--games 4 --seed 2", "seed is 2, not 1"),
        ("--games 4 --second depth=3", "second depth is 3, not null"),
        ("--games 4 --clock 5", "first clock is"),
        ("--games 4 --opening-plies 2", "openings is"),
        ("--games 4 --seed 1 --shard 1/2", "shard is 1/2, not 1/1"),
    ] {
        play(&folder, &format!("--out games --resume {options}")).assert_refused(1, message);
    }
    assert_eq!(folder.read("games"), before);
}

#[test]
fn a_file_cut_off_anywhere_is_resumed_without_loss() {
    let folder = Folder::new();
    let options = "--games 4 --seed 1 --out games --resume";
    let whole = play(&folder, options).untimed();
    let file = folder.read("games");
    let first_line = file.find('\n').unwrap();
    for (length, kept) in [(5, 0), (first_line - 1, 0), (first_line, 1), (first_line + 200, 1)] {
        folder.write("games", &file[..length]);
        assert_eq!(play(&folder, options).succeeded().games.len(), 4 - kept);
        assert_eq!(folder.report("games").untimed(), whole);
    }
}

#[test]
fn zeros_after_a_power_cut_cost_no_whole_game() {
    let folder = Folder::new();
    let options = "--games 4 --seed 1 --out games --resume";
    let whole = play(&folder, options).untimed();
    let file = folder.read("games");
    let line = file.find('\n').unwrap();
    for (length, kept) in [(0, 0), (line, 1), (line + 1, 1), (line + 200, 1), (file.len(), 4)] {
        folder.write("games", &(file[..length].to_owned() + &"\0".repeat(4096)));
        assert_eq!(folder.report("games").games.len(), kept);
        assert_eq!(play(&folder, options).succeeded().games.len(), 4 - kept);
        assert!(!folder.read("games").contains('\0'));
        assert_eq!(folder.report("games").untimed(), whole);
    }
}

#[test]
fn a_file_of_version_1_is_resumed_in_version_2() {
    let folder = Folder::new();
    let options = "--games 4 --seed 1 --out games --resume";
    let whole = play(&folder, options).untimed();
    let file = folder.read("games");
    // Version 1 had the same tags, each on its own.
    let (tags, rest) =
        file.lines().next().unwrap().split_once("CO[outflank:").unwrap().1.split_once(']').unwrap();
    let tags: String = tags.split('|').map(|tag| tag.replacen('=', "[", 1) + "]").collect();
    folder.write("games", &format!("(;GM[Othello]{}{rest}\n", tags.replace("MV[2]", "MV[1]")));
    assert_eq!(play(&folder, options).succeeded().games.len(), 3);
    assert_eq!(folder.report("games").untimed(), whole);
}

#[test]
fn a_match_that_a_closed_output_ends_has_failed() {
    let folder = Folder::new();
    let mut command =
        folder.command(&[&engine("gtp", 1), &engine("gtp", 1)], "--games 100 --out games");
    command.stdout(std::io::pipe().unwrap().1);
    let run = Run::from(command.output().unwrap());
    run.assert_refused(1, "the match is unfinished");
    assert!(!folder.report("games").succeeded().games.is_empty());
}
