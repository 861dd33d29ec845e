//! A runner that is interrupted, suspended or killed while an engine hangs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Run, engine, mock};

fn make_pipe(folder: &Folder, name: &str) {
    assert!(Command::new("mkfifo").arg(folder.path(name)).status().unwrap().success());
}

/// A runner whose first engine hangs, and the pipe that this engine and its child hold open.
struct Stuck {
    runner: Child,
    alive: BufReader<File>,
}

impl Stuck {
    fn start(folder: &Folder, first: &str, options: &str) -> Stuck {
        folder.arm();
        make_pipe(folder, "alive");
        let mut command = folder.command(&[first, &engine("gtp", 1)], options);
        let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut alive = BufReader::new(File::open(folder.path("alive")).unwrap());
        alive.read_line(&mut String::new()).unwrap();
        Stuck { runner, alive }
    }

    /// Sends the runner a signal if one is given, and checks that nothing outlives it.
    fn end(mut self, signal: Option<Signal>) -> Run {
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&self.runner), signal).unwrap();
        }
        let run = Run::from(self.runner.wait_with_output().unwrap());
        let mut last_words = String::new();
        self.alive.read_to_string(&mut last_words).unwrap();
        assert_eq!(last_words, "");
        run
    }
}

#[test]
fn a_match_that_is_stopped_and_resumed_equals_the_uninterrupted_one() {
    let first = mock("hang-in-game-7", "gtp");
    let options = "--openings openings --games 12";
    let whole = Folder::new().play(&first, &format!("{options} --seed 3")).untimed();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let folder = Folder::new();
        let stuck = Stuck::start(&folder, &first, &format!("{options} --seed 3 --out games"));
        let resume = format!("{options} --out games --resume --jobs 2");
        folder.play(&first, &resume).assert_refused(1, "another run is writing");

        let stopped = stuck.end(Some(signal));
        assert_eq!(stopped.games.len(), 6);
        if signal != Signal::KILL {
            assert_eq!(stopped.status, Some(128 + signal.as_raw()));
            assert_eq!(stopped.summary["status"], "interrupted");
        }
        assert_eq!(folder.play(&first, &resume).untimed(), whole[6..]);
        assert_eq!(folder.report("games").untimed(), whole);
    }
}

#[test]
fn a_stalled_engine_is_killed_with_its_children() {
    let folder = Folder::new();
    let stuck = Stuck::start(&folder, &mock("hang", "gtp"), "--games 2 --stall-timeout 1");
    assert_eq!(stuck.end(None).succeeded().summary["forfeits"]["stall"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_in_a_process_group_of_its_own_does_not_outlive_the_runner() {
    for signal in [Signal::INT, Signal::KILL] {
        let folder = Folder::new();
        let first = format!("timeout 100 {}", mock("hang", "gtp"));
        assert!(Stuck::start(&folder, &first, "").end(Some(signal)).games.is_empty());
    }
}

#[test]
fn a_match_under_nohup_survives_a_hang_up() {
    let folder = Folder::new();
    let plain = folder.command(&[&engine("gtp", 1), &engine("gtp", 1)], "--games 20");
    let mut command = Command::new("nohup");
    command.arg(plain.get_program()).args(plain.get_args());
    let mut runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first output comes after the signal handlers are in place.
    runner.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&runner), Signal::HUP).unwrap();
    assert!(runner.wait_with_output().unwrap().status.success());
}

fn suspend(runner: &Child, time: Duration) {
    kill_process(Pid::from_child(runner), Signal::STOP).unwrap();
    sleep(time);
    kill_process(Pid::from_child(runner), Signal::CONT).unwrap();
}

#[test]
fn a_suspended_runner_forfeits_no_game_and_replays_those_on_a_clock() {
    for (contest, limit, is_replayed) in [
        ("match", "--clock 3", true),
        ("tournament", "--clock 3", true),
        ("match", "--stall-timeout 3", false),
    ] {
        let folder = Folder::new();
        folder.arm();
        make_pipe(&folder, "go");
        let engines = [&*mock("held", "gtp"), &engine("gtp", 1)];
        let mut command = folder.subcommand(contest, &engines, &format!("--games 2 {limit}"));
        let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut go = File::options().write(true).open(folder.path("go")).unwrap();
        suspend(&runner, Duration::from_millis(3100));
        writeln!(go).unwrap();
        let run = Run::from(runner.wait_with_output().unwrap()).succeeded();
        assert_eq!([&run.games[0]["ending"], &run.games[1]["ending"]], ["finished"; 2], "{run:?}");
        assert_eq!(run.stderr.contains("suspended; playing it again"), is_replayed, "{run:?}");
    }
}

#[test]
fn a_hung_engine_loses_however_often_the_runner_is_suspended() {
    let folder = Folder::new();
    let hung = format!("sh -c 'touch armed; exec \"$@\"' sh {}", mock("silent", "gtp"));
    let mut command = folder.command(&[&hung, &engine("gtp", 1)], "--games 2 --first clock=0.1");
    let mut runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while runner.try_wait().unwrap().is_none() {
        suspend(&runner, Duration::from_millis(300));
        sleep(Duration::from_millis(60));
    }
    let run = Run::from(runner.wait_with_output().unwrap()).succeeded();
    assert_eq!(run.summary["first_forfeits"]["time"], 2);
}
