//! Absurd input, full disks and sudden deaths, under a cap on memory that only Linux enforces.

mod formats;
mod input;
mod writes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::harness::Run;

const MEMORY_CAP_KILOBYTES: u32 = 2_000_000;

/// A scratch folder that starts with a copy of the fixtures.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        let fixtures = fs::read_dir("tests/fixtures").unwrap().map(Result::unwrap);
        for fixture in fixtures.filter(|fixture| fixture.path().is_file()) {
            fs::copy(fixture.path(), folder.0.path().join(fixture.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs a shell script here, under the cap, with the program on its path.
    fn shell(&self, script: &str) -> Run {
        let programs = Path::new(env!("CARGO_BIN_EXE_outflank")).parent().unwrap();
        let script =
            format!("ulimit -c 0; ulimit -v {MEMORY_CAP_KILOBYTES}; PATH=$0:$PATH; {script}");
        let mut command = Command::new("sh");
        let output = command.current_dir(&self.0).args(["-c", &script]).arg(programs).output();
        let output = output.unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code(), stdout, stderr }
    }

    /// Asserts the status of a script, and that `text` is among what it printed.
    #[track_caller]
    fn expect(&self, script: &str, status: i32, text: &str) -> Run {
        let run = self.shell(script);
        let has_text = run.stdout.contains(text) || run.stderr.contains(text);
        let Run { stdout, stderr, .. } = &run;
        assert!(
            run.status == Some(status) && has_text,
            "{script}: {:?}\n{stdout:.1000}\n{stderr:.1000}",
            run.status
        );
        run
    }
}
