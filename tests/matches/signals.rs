//! A runner that is interrupted or killed while an engine hangs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Run, engine, mock};

/// A runner whose first engine hangs, and the pipe that this engine and its child hold open.
struct Stuck {
    runner: Child,
    alive: BufReader<File>,
}

impl Stuck {
    fn start(folder: &Folder, first: &str, options: &str) -> Stuck {
        folder.arm();
        assert!(Command::new("mkfifo").arg(folder.path("alive")).status().unwrap().success());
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
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let folder = Folder::new();
        let stuck = Stuck::start(&folder, &first, &format!("{options} --seed 3 --out games"));
        let resume = format!("{options} --out games --resume --jobs 2");
        folder.play(&first, &resume).assert_refused(1, "another match is writing");

        let stopped = stuck.end(Some(signal));
        assert_eq!(stopped.games.len(), 6);
        if signal != Signal::KILL {
            assert_eq!(stopped.status, Some(130));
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
