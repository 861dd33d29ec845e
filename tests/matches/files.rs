//! Result files: protecting, resuming and joining them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::harness::{Folder, OUTFLANK, Run, engine, mock};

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

#[test]
fn a_refused_run_leaves_no_file() {
    let folder = Folder::new();
    let ours = engine("gtp", 1);
    for (contest, first, options) in [
        ("match", "./missing", "--log log"),
        ("match", &ours, "--games 2 --shard 2/2 --seed 1"),
        ("match", &ours, "--log games"),
        ("match", &ours, "--log openings"),
        ("tournament", "./missing", "--log log --html page"),
        ("tournament", &ours, "--anchor nobody=0"),
    ] {
        let options = format!("--out games --resume {options}");
        let run = folder.subcommand(contest, &[first, &ours], &options).output().unwrap();
        assert!(!run.status.success() && !folder.path("games").exists(), "{options}");
        assert!(!folder.path("page").exists());
        assert!(fs::read(folder.path("log")).map_or(true, |log| !log.is_empty()), "{options}");
    }
}

/// Makes `bin/agent`, which runs our engine, and `net`, which ends with its own CRC-32 as weights
/// do.
fn build(folder: &Folder, program: &str, weights: &str) {
    fs::create_dir_all(folder.path("bin")).unwrap();
    // A file that this process had open for writing could be busy in a child of another test.
    let script = format!("#!/bin/sh\n# {program}\nexec {}\n", engine("gtp", 2));
    let mut write = Command::new("sh");
    write.args(["-c", r#"printf %s "$1" >"$0""#]).arg(folder.path("bin/agent")).arg(script);
    assert!(write.status().unwrap().success());
    fs::set_permissions(folder.path("bin/agent"), fs::Permissions::from_mode(0o755)).unwrap();
    let checksum = crc32fast::hash(weights.as_bytes()).to_le_bytes();
    fs::write(folder.path("net"), [weights.as_bytes(), &checksum].concat()).unwrap();
}

#[test]
fn a_rebuilt_engine_is_not_resumed() {
    for (contest, command, rebuilt, file) in [
        ("match", "bin/agent", ["new", "old"], "bin/agent"),
        ("match", "agent", ["new", "old"], "agent"),
        ("match", "nice agent", ["new", "old"], "agent"),
        ("match", "sh bin/agent", ["new", "old"], "bin/agent"),
        ("match", "agent net", ["old", "new"], "net"),
        ("match", "sh -c 'exec agent --weights=net'", ["old", "new"], "net"),
        ("tournament", "agent", ["new", "old"], "agent"),
    ] {
        let folder = Folder::new();
        let play = |options: &str| {
            let options = format!("--games 2 --out games --resume {options}");
            let mut run = folder.subcommand(contest, &[command, &engine("gtp", 1)], &options);
            let path = format!("{}:{}", folder.path("bin").display(), env!("PATH"));
            Run::from(run.env("PATH", path).output().unwrap())
        };
        build(&folder, "old", "old");
        play("").succeeded();
        let half = folder.read("games").lines().next().unwrap().to_owned();
        folder.write("games", &half);
        build(&folder, rebuilt[0], rebuilt[1]);
        play("").assert_refused(1, &format!("`{file}` is not the same file"));
        assert_eq!(folder.read("games"), half);
        assert_eq!(play("--mix-builds").succeeded().games.len(), 1);

        folder.write("games", &half);
        build(&folder, "old", "old");
        assert_eq!(play("").succeeded().games.len(), 1);
    }
}

#[test]
fn shards_of_two_builds_are_not_merged_and_a_pool_names_them() {
    let folder = Folder::new();
    for (name, options) in [("one", "1 --shard 1/2"), ("two", "1 --shard 2/2"), ("other", "2")] {
        build(&folder, name, "");
        folder.play("bin/agent", &format!("--games 4 --out {name} --seed {options}")).succeeded();
    }
    folder.report("one two").assert_refused(1, "two: line 1: agent has changed");
    folder.tournament(&[], "--report one two").assert_refused(1, "agent has changed");
    assert_eq!(folder.report("one two --mix-builds").succeeded().games.len(), 4);
    let notes = folder.tournament(&[], "--report one other").summary["notes"].to_string();
    assert!(notes.contains("agent has played in several builds"), "{notes}");
}

#[test]
fn our_levels_are_builds_too() {
    let folder = Folder::new();
    let options = "--levels 1-2 --games 2 --out games --resume";
    folder.tournament(&[], options).succeeded();
    let script = format!("cp '{OUTFLANK}' new; echo >>new; ./new tournament {options}");
    let run = Command::new("sh").args(["-c", &script]).current_dir(folder.path(".")).output();
    Run::from(run.unwrap()).assert_refused(1, "level 1 has changed");
}

#[test]
fn an_engine_that_is_rebuilt_during_a_run_is_not_restarted() {
    let folder = Folder::new();
    build(&folder, "old", "");
    folder.arm();
    let script = r#"sh -c 'echo >>bin/agent; exec "$@"' sh"#;
    let run = folder.play(&format!("{script} {} bin/agent", mock("crash", "gtp")), "--games 2");
    assert_eq!((run.status, run.games.len()), (Some(1), 1));
    assert!(run.stderr.contains("`bin/agent` is not the same file"), "{}", run.stderr);
}

#[test]
fn a_file_that_an_engine_writes_is_no_part_of_its_build() {
    let folder = Folder::new();
    folder.write("diary", "");
    folder.arm();
    let first = format!(r#"sh -c 'echo started >>"$0"; exec "$@"' diary {}"#, mock("crash", "gtp"));
    for games in [2, 0] {
        let run = folder.play(&first, "--games 2 --out games --resume").succeeded();
        assert_eq!(run.games.len(), games);
    }
    assert_eq!(folder.read("diary").lines().count(), 2);
}

#[test]
fn released_files_resume() {
    let folder = Folder::new();
    fs::create_dir(folder.path("bin")).unwrap();
    std::os::unix::fs::symlink(OUTFLANK, folder.path("bin/outflank")).unwrap();
    for (fixture, options) in [
        (include_str!("../fixtures/version2.ggf"), ""),
        (include_str!("../fixtures/version2.ggf"), "--stall-timeout 60"),
        (include_str!("../fixtures/version2-builds.ggf"), "--mix-builds"),
    ] {
        folder.write("games", fixture.lines().next().unwrap());
        let engines = ["outflank --player greedy", "outflank --player random --seed 1"];
        let options = format!("--games 4 --clock 9+1 --sprt 0,10 --out games --resume {options}");
        let run = folder.command(&engines, &options).env("PATH", folder.path("bin")).output();
        assert_eq!(Run::from(run.unwrap()).succeeded().games.len(), 3);
    }
}
