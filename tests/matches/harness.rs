//! A scratch folder in which matches are run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const OUTFLANK: &str = env!("CARGO_BIN_EXE_outflank");
const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/matches/mock_engine.sh");

pub const OPENINGS: &str = "f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7\nf5f6d3g5h5h4f7h6\nf5f4e3f6d3\n\
                            f5d6c5f4e3c6d3f6e6d7\nf5f6e6f4g5e7d7d6\nf5d6c4d3c3f4\n";

/// The command of our own engine, which always chooses alike.
pub fn engine(protocol: &str, depth: u8) -> String {
    format!("'{OUTFLANK}' {protocol} --depth {depth} --threads 1 --hash 1 --no-book")
}

/// The command of an engine that shows a fault once after [`Folder::arm`].
pub fn mock(fault: &str, protocol: &str) -> String {
    format!("sh '{MOCK}' {fault} {}", engine(protocol, 2))
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write("openings", OPENINGS);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn arm(&self) {
        self.write("armed", "");
    }

    /// `outflank match` with JSON output, these engines if any, and options split as by a shell.
    pub fn command(&self, engines: &[&str], options: &str) -> Command {
        self.subcommand("match", engines, options)
    }

    pub fn tournament(&self, engines: &[&str], options: &str) -> Run {
        Run::from(self.subcommand("tournament", engines, options).output().unwrap())
    }

    pub fn subcommand(&self, name: &str, engines: &[&str], options: &str) -> Command {
        let mut command = Command::new(OUTFLANK);
        command.current_dir(self.0.path()).args([name, "--format", "jsonl"]);
        command.args(engines).args(shlex::split(options).unwrap());
        command
    }

    pub fn run(&self, engines: &[&str], options: &str) -> Run {
        Run::from(self.command(engines, options).output().unwrap())
    }

    /// A match of `first` against a weak engine.
    pub fn play(&self, first: &str, options: &str) -> Run {
        self.run(&[first, &engine("gtp", 1)], options)
    }

    pub fn report(&self, files: &str) -> Run {
        self.run(&[], &format!("--report {files}"))
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stderr: String,
    /// In the order of the schedule.
    pub games: Vec<Value>,
    /// Null if there is none.
    pub summary: Value,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let lines = String::from_utf8(output.stdout).unwrap();
        let (mut games, mut summaries): (Vec<Value>, Vec<Value>) = lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .partition(|line| line["game"].is_u64());
        games.sort_by_key(|game| game["game"].as_u64());
        let stderr = String::from_utf8(output.stderr).unwrap();
        Run { status: output.status.code(), stderr, games, summary: summaries.pop().into() }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeded(self) -> Run {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_refused(&self, status: i32, message: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(self.stderr.contains(message), "no {message:?} in {}", self.stderr);
        assert_eq!(self.summary, Value::Null);
    }

    /// All games and the summary, without what depends on the speed of the machine.
    #[track_caller]
    pub fn untimed(self) -> Vec<Value> {
        let Run { mut games, summary, .. } = self.succeeded();
        games.push(summary);
        for line in &mut games {
            let fields = line.as_object_mut().unwrap();
            fields.retain(|key, _| !key.ends_with("_seconds") && key != "overhead_ms");
        }
        games
    }
}
