//! An engine as a child process: lines in, lines out, never blocked beyond a deadline.

#[cfg(any(test, not(unix)))]
mod portable;
#[cfg(unix)]
mod unix;

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

#[cfg(not(unix))]
use portable as system;
pub(crate) use system::processor_time;
#[cfg(unix)]
use unix as system;

use super::settings::EngineSettings;
use super::words::split_command;
use crate::search::Stop;
use crate::util::lines::{Breaks, End, read_line};
use crate::util::threads::lock;

/// How often a wait looks whether the match was stopped or the engine has died.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How long an engine gets to exit by itself, for instance to save its book.
const EXIT_GRACE: Duration = Duration::from_secs(2);
/// Longer lines are cut; no reply that matters comes near this.
const MAX_LINE_BYTES: usize = 4096;
/// The most that one read takes from stderr.
const CHUNK_BYTES: usize = 8192;
/// How much of an engine's own text a message quotes.
const QUOTED_CHARACTERS: usize = 200;

/// Why an engine gave no usable answer.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// The deadline passed.
    Silent,
    /// The process is gone, in the way described.
    Crashed(String),
    /// The answer breaks the rules or the protocol, in the way described.
    Illegal(String),
    /// The match was stopped, which is not the engine's fault.
    Stopped,
}

/// A running engine. Dropping it kills the engine and whatever that has started.
pub(super) struct Process {
    child: Child,
    group: system::Group,
    input: Option<ChildStdin>,
    output: BufReader<system::Output>,
    last_stderr: Arc<Mutex<Vec<u8>>>,
    stop: Stop,
}

impl Process {
    pub fn spawn(engine: &EngineSettings, stop: &Stop) -> io::Result<Process> {
        let mut command = command_of(engine)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, mut child) = system::Group::spawn(&mut command)?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams were piped");
        };
        system::never_block(&input)?;
        Ok(Process {
            child,
            group,
            input: Some(input),
            output: BufReader::new(system::Output::new(output)?),
            last_stderr: drain(errors)?,
            stop: stop.clone(),
        })
    }

    /// Writes whole lines, each with its line break.
    pub fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Failure> {
        log::trace!("{} < {lines:?}", self.child.id());
        let mut unsent = lines.as_bytes();
        while !unsent.is_empty() {
            match self.input.as_mut().map(|input| input.write(unsent)) {
                Some(Ok(sent)) => unsent = &unsent[sent..],
                Some(Err(error)) if is_temporary(&error) => thread::sleep(self.patience(deadline)?),
                _ => return Err(self.crash()),
            }
        }
        Ok(())
    }

    /// The next line of output, without blanks at either end.
    pub fn receive(&mut self, deadline: Instant) -> Result<String, Failure> {
        let mut line = Vec::new();
        loop {
            self.output.get_mut().wait_until = Instant::now() + self.patience(deadline)?;
            match read_line(&mut self.output, &mut line, 2 * MAX_LINE_BYTES, Breaks::LineFeed) {
                Ok(End::Break(_)) => break,
                Ok(End::Limit) => line.truncate(MAX_LINE_BYTES),
                // A child of the engine can keep the pipe open after the engine has died.
                Err(error) if is_temporary(&error) && self.exit_status().is_none() => {}
                Ok(End::OfInput) | Err(_) => return Err(self.crash()),
            }
        }
        line.truncate(MAX_LINE_BYTES);
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        log::trace!("{} > {line:?}", self.child.id());
        Ok(line)
    }

    /// Sends a last command and the end of input, and gives the engine a moment to exit.
    pub fn close(mut self, farewell: &str) {
        if self.send(farewell, Instant::now()).is_ok() {
            self.input = None;
            self.wait_for_exit();
        }
    }

    /// How long the next wait may last.
    fn patience(&self, deadline: Instant) -> Result<Duration, Failure> {
        if self.stop.is_raised() {
            return Err(Failure::Stopped);
        }
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Failure::Silent)?;
        Ok(left.min(WATCH_INTERVAL))
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + EXIT_GRACE;
        while self.exit_status().is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        self.exit_status()
    }

    /// Says what became of an engine whose pipes have closed.
    fn crash(&mut self) -> Failure {
        let status = self.wait_for_exit();
        // A batch system or a shutdown signals every process at once: let our own signal arrive
        // before blaming the engine. This also lets the last of its stderr come in.
        thread::sleep(WATCH_INTERVAL);
        if self.stop.is_raised() {
            return Failure::Stopped;
        }
        let fate = status.map_or("closed its pipes".into(), |status| format!("ended ({status})"));
        let stderr = lock(&self.last_stderr);
        Failure::Crashed(match String::from_utf8_lossy(&stderr).trim() {
            "" => fate,
            words => format!("{fate} after writing {} to stderr", quoted(words)),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // Both fail only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An engine's text, shortened and escaped so that it is safe in a message of one line.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(QUOTED_CHARACTERS).collect::<String>())
}

fn command_of(engine: &EngineSettings) -> io::Result<Command> {
    let words = split_command(&engine.command).ok_or(io::Error::other("a quote is not closed"))?;
    let (program, arguments) = words.split_first().ok_or(io::Error::other("it is empty"))?;
    let mut program = std::path::PathBuf::from(program);
    let directory = std::path::absolute(engine.dir.as_deref().unwrap_or(".".as_ref()))?;
    if !directory.is_dir() {
        return Err(io::Error::other(format!("{} is not a directory", directory.display())));
    }
    // Systems differ on whether a relative path is followed before or after the change of
    // directory.
    if program.components().count() > 1 {
        program = directory.join(program);
    }
    let mut command = Command::new(program);
    command.args(arguments).current_dir(directory);
    Ok(command)
}

/// Reads stderr for as long as it lasts, so that it never fills up, and keeps only its end.
fn drain(mut errors: ChildStderr) -> io::Result<Arc<Mutex<Vec<u8>>>> {
    let shared = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&shared);
    thread::Builder::new().spawn(move || {
        let mut chunk = [0; CHUNK_BYTES];
        loop {
            let length = match errors.read(&mut chunk) {
                Ok(length @ 1..) => length,
                Err(error) if is_temporary(&error) => continue,
                _ => return,
            };
            let mut kept = lock(&kept);
            kept.extend_from_slice(&chunk[..length]);
            let surplus = kept.len().saturating_sub(QUOTED_CHARACTERS);
            kept.drain(..surplus);
        }
    })?;
    Ok(shared)
}

fn is_temporary(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
