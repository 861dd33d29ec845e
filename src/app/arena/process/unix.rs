//! Process groups and pipes on Unix.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use rustix::time::{ClockId, clock_gettime};

/// Learns the engine's process id, waits for the end of its input, and then kills the group that
/// the engine may have founded (as `timeout` does), the engine, and its own group.
const WATCHDOG: &str = r#"
trap '' HUP INT QUIT TERM
read -r engine && { read -r _; kill -s KILL -- "-$engine"; kill -s KILL "$engine"; }
kill -s KILL 0
"#;

/// An engine and its descendants, in a process group that a small shell leads. Only we hold that
/// shell's input open, so the system closes it however we end, even by `kill -9`.
pub struct Group {
    watchdog: Child,
    engine: Option<Pid>,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Group, Child)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut group = Group { watchdog: shell.spawn()?, engine: None };
        let child = command.process_group(group.leader().as_raw_nonzero().get()).spawn()?;
        group.engine = Some(Pid::from_child(&child));
        if let Some(input) = &mut group.watchdog.stdin {
            input.write_all(format!("{}\n", child.id()).as_bytes())?;
        }
        Ok((group, child))
    }

    pub fn kill(&mut self) {
        for leader in self.engine.take().into_iter().chain([self.leader()]) {
            // A group that does not exist needs no killing.
            let _ = kill_process_group(leader, Signal::KILL);
        }
    }

    fn leader(&self) -> Pid {
        Pid::from_child(&self.watchdog)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.watchdog.wait();
    }
}

/// An engine's stdout, read on the caller's thread: a reader thread would double the wake-ups.
pub struct Output {
    pipe: ChildStdout,
    /// A read that has got nothing by then fails with `WouldBlock`.
    pub wait_until: Instant,
}

impl Output {
    pub fn new(pipe: ChildStdout) -> io::Result<Output> {
        Ok(Output { pipe, wait_until: Instant::now() })
    }
}

impl Read for Output {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let patience = self.wait_until.saturating_duration_since(Instant::now());
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        if poll(&mut [PollFd::new(&self.pipe, PollFlags::IN)], Some(&patience))? == 0 {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.pipe.read(bytes)
    }
}

/// Makes a write to an engine that has stopped reading fail with `WouldBlock`.
pub fn never_block(input: &ChildStdin) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(input, true)?)
}

/// The processor time of all our own threads so far, without that of the engines.
pub fn processor_time() -> Option<Duration> {
    clock_gettime(ClockId::ProcessCPUTime).try_into().ok()
}
