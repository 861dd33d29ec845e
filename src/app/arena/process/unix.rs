//! Process groups and pipes on Unix.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Write};
use std::iter::successors;
use std::os::unix::fs::FileTypeExt;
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

    /// The id and the processor time of the engine and of each process that it has started. `None`
    /// if these might not show all its work: one that has a socket, such as `ssh` or `docker`, may
    /// be waiting for a search elsewhere. Only Linux shows the sockets.
    pub fn processor_times(&self) -> Option<Vec<(i32, u64)>> {
        let entries = fs::read_dir("/proc").ok()?;
        let ids = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let all: BTreeMap<i32, Stat> = ids.filter_map(|id| Some((id, Stat::of(id)?))).collect();
        let [engine, leader] = [self.engine?, self.leader()].map(Pid::as_raw_pid);
        let mut times = Vec::new();
        for (&id, stat) in &all {
            // An orphan keeps its group, and a process with a group of its own keeps its parent.
            let mut ancestors = successors(Some(stat), |it| all.get(&it.parent)).take(all.len());
            if ancestors.any(|it| it.group == leader || it.group == engine) {
                for file in fs::read_dir(format!("/proc/{id}/fd")).ok()? {
                    if fs::metadata(file.ok()?.path()).ok()?.file_type().is_socket() {
                        return None;
                    }
                }
                times.push((id, stat.ticks));
            }
        }
        // The engine is missing if it runs as another user, whose processes are hidden from us.
        all.contains_key(&engine).then_some(times)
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

/// Part of a process's `stat` file on Linux.
struct Stat {
    parent: i32,
    group: i32,
    /// The processor time of all its threads.
    ticks: u64,
}

impl Stat {
    fn of(id: i32) -> Option<Stat> {
        let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The fields are numbered as in proc(5). The second is a name, in brackets, with any text.
        let fields: Vec<_> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(14)? + field(15)?;
        Some(Stat { parent: field(4)? as i32, group: field(5)? as i32, ticks })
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
