//! An engine as a child process: lines in, lines out, never blocked beyond a time limit.

#[cfg(any(test, not(unix)))]
mod portable;
mod trace;
#[cfg(unix)]
mod unix;

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use super::settings::{EngineSettings, split_command};
use crate::app::own_program;
use crate::search::Stop;
use crate::util::lines::{Breaks, End, read_line};
#[cfg(not(unix))]
use portable as system;
pub(crate) use system::processor_time;
pub(crate) use trace::Log;
pub(super) use trace::{GameLabel, Trace};
use trace::{QUOTED_CHARACTERS, Stream};
#[cfg(unix)]
use unix as system;

/// How often a wait checks whether the match was stopped or the engine has died.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How long an engine gets to exit by itself, for instance to save its book.
const EXIT_GRACE: Duration = Duration::from_secs(2);
/// Longer lines are cut; no reply that matters comes near this.
const MAX_LINE_BYTES: usize = 4096;
/// At most this much of the output that no request has read goes into the trace.
const CHUNK_BYTES: usize = 8192;

/// Why an engine gave no usable answer.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// Its [`Limit`] has passed.
    Silent,
    /// The process is gone.
    Crashed(Crash),
    /// The answer breaks the rules or the protocol, in the way described.
    Illegal(String),
    /// The match was stopped, which is not the engine's fault.
    Stopped,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Crash {
    /// What became of the process, as a sentence without its subject.
    pub fate: String,
    /// The clause that quotes the end of its stderr, if there is any.
    pub last_words: String,
}

/// A running engine. Dropping it kills the engine and every process that the engine has started.
pub(super) struct Process {
    child: Child,
    group: system::Group,
    input: Option<ChildStdin>,
    output: BufReader<system::Output>,
    stderr_reader: JoinHandle<()>,
    trace: Arc<Trace>,
    stop: Stop,
    /// Times the request under way.
    pub timer: Timer,
    /// Under [`Limit::Idle`]: the time used at the last check, and what that check found.
    last_check: (Duration, Option<Activity>),
}

/// The lines that an engine has written, and the processor time of each of its processes.
type Activity = (u64, Vec<(i32, u64)>);

impl Process {
    pub fn spawn(engine: &EngineSettings, trace: Arc<Trace>, stop: &Stop) -> io::Result<Process> {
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
            stderr_reader: drain(errors, Arc::clone(&trace))?,
            trace,
            stop: stop.clone(),
            timer: Timer::start(Limit::Time(Duration::ZERO)),
            last_check: Default::default(),
        })
    }

    /// Logs all further lines under another engine's name.
    pub fn rename(&self, engine: &str) {
        self.trace.rename(engine);
    }

    /// Begins a request. All sending and receiving until the next one must fit in `limit`.
    pub fn allow(&mut self, limit: Limit) {
        (self.timer, self.last_check) = (Timer::start(limit), Default::default());
    }

    /// Writes whole lines, each with its line break.
    pub fn send(&mut self, lines: &str) -> Result<(), Failure> {
        lines.lines().for_each(|line| self.trace.line(Stream::Stdin, line.as_bytes()));
        let mut unsent = lines.as_bytes();
        while !unsent.is_empty() {
            match self.input.as_mut().map(|input| input.write(unsent)) {
                Some(Ok(sent)) => unsent = &unsent[sent..],
                Some(Err(error)) if is_temporary(&error) => thread::sleep(self.next_wait()?),
                _ => return Err(self.crash()),
            }
        }
        Ok(())
    }

    /// The next line of output, without blanks at either end.
    pub fn receive(&mut self) -> Result<String, Failure> {
        let mut line = Vec::new();
        let outcome = self.read_line(&mut line);
        line.truncate(MAX_LINE_BYTES);
        // Half a line, such as a prompt, may be all that explains a silence.
        if outcome.is_ok() || !line.is_empty() {
            self.trace.line(Stream::Stdout, &line);
        }
        outcome.map(|()| String::from_utf8_lossy(&line).trim().to_owned())
    }

    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<(), Failure> {
        loop {
            let next_wait = self.next_wait()?;
            self.output.get_mut().wait_until = Instant::now() + next_wait;
            match read_line(&mut self.output, line, 2 * MAX_LINE_BYTES, Breaks::LineFeed) {
                Ok(End::Break(_)) => return Ok(()),
                Ok(End::Limit) => line.truncate(MAX_LINE_BYTES),
                // A child of the engine can keep the pipe open after the engine has died.
                Err(error) if is_temporary(&error) && self.exit_status().is_none() => {}
                Ok(End::OfInput) | Err(_) => return Err(self.crash()),
            }
        }
    }

    /// Traces what the engine wrote last, when no reply is awaited any more.
    fn trace_unread_output(&mut self) {
        let mut unread = Vec::new();
        self.output.get_mut().wait_until = Instant::now();
        // The read fails when the pipe is empty, but keeps the bytes that it has got.
        let _ = (&mut self.output).take(CHUNK_BYTES as u64).read_to_end(&mut unread);
        for line in unread.split_inclusive(|&byte| byte == b'\n') {
            self.trace.line(Stream::Stdout, line);
        }
    }

    /// Sends a last command and the end of input, and gives the engine a moment to exit.
    pub fn close(mut self, farewell: &str) {
        self.allow(Limit::Time(Duration::ZERO));
        if self.send(farewell).is_ok() {
            self.input = None;
            self.wait_for_exit();
            self.trace_unread_output();
        }
    }

    /// How long the next wait may last.
    fn next_wait(&mut self) -> Result<Duration, Failure> {
        if self.stop.is_raised() {
            return Err(Failure::Stopped);
        }
        let used = self.timer.read();
        let limit = self.timer.limit;
        match limit {
            Limit::Time(time) => {
                Ok(time.checked_sub(used).ok_or(Failure::Silent)?.min(WATCH_INTERVAL))
            }
            Limit::Idle(period) if used >= self.last_check.0 + period && self.is_idle(used) => {
                Err(Failure::Silent)
            }
            Limit::Idle(_) => Ok(WATCH_INTERVAL),
        }
    }

    /// Whether the engine has certainly done nothing since the last check.
    fn is_idle(&mut self, used: Duration) -> bool {
        let activity = self.group.processor_times().map(|times| (self.trace.lines(), times));
        let (_, before) = std::mem::replace(&mut self.last_check, (used, activity));
        before.is_some() && before == self.last_check.1
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + EXIT_GRACE;
        while self.exit_status().is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
            // An unread timer would take this wait for a suspension.
            self.timer.read();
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
        self.trace_unread_output();
        Failure::Crashed(Crash { fate, last_words: self.trace.last_words() })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // Both fail only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
        // The last of its stderr belongs in the log, but a daemon could hold that open for ever.
        let deadline = Instant::now() + WATCH_INTERVAL;
        while !self.stderr_reader.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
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
    let directory = engine.directory()?;
    if !directory.is_dir() {
        return Err(io::Error::other(format!("{} is not a directory", directory.display())));
    }
    // Systems differ on whether a relative path is followed before or after the change of
    // directory.
    if program.components().count() > 1 {
        program = directory.join(program);
    }
    let mut command =
        if engine.level.is_some() { own_program::command()? } else { Command::new(program) };
    command.args(arguments).current_dir(directory);
    Ok(command)
}

/// Reads stderr for as long as it lasts, so that it never fills up.
fn drain(errors: ChildStderr, trace: Arc<Trace>) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        let mut errors = BufReader::new(errors);
        loop {
            let mut line = Vec::new();
            let end = read_line(&mut errors, &mut line, MAX_LINE_BYTES, Breaks::LineFeed);
            let goes_on = matches!(end, Ok(End::Break(_) | End::Limit));
            if goes_on || !line.is_empty() {
                trace.line(Stream::Stderr, &line);
            }
            if !goes_on {
                return;
            }
        }
    })
}

fn is_temporary(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

/// A waiting runner reads its timer every [`WATCH_INTERVAL`]. A gap as long as this means
/// that the runner itself stood still: it was suspended, or the machine slept.
const SUSPENSION: Duration = Duration::from_millis(250);

/// How long an engine may take to answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Limit {
    Time(Duration),
    /// Any time, unless the engine shows no sign of life for a whole period of this length.
    Idle(Duration),
}

/// A stopwatch that does not count the time for which the runner was suspended.
pub(super) struct Timer {
    pub limit: Limit,
    pub was_suspended: bool,
    used: Duration,
    /// On Linux and macOS the first of these clocks stands still while the machine sleeps, so only
    /// the second shows a sleep.
    last_reading: (Instant, SystemTime),
}

impl Timer {
    pub fn start(limit: Limit) -> Timer {
        let last_reading = (Instant::now(), SystemTime::now());
        Timer { limit, was_suspended: false, used: Duration::ZERO, last_reading }
    }

    /// The time used so far.
    pub fn read(&mut self) -> Duration {
        self.read_at((Instant::now(), SystemTime::now()))
    }

    fn read_at(&mut self, now: (Instant, SystemTime)) -> Duration {
        let (instant, date) = std::mem::replace(&mut self.last_reading, now);
        let gap = now.0 - instant;
        if gap.max(now.1.duration_since(date).unwrap_or_default()) < SUSPENSION {
            self.used += gap;
        } else {
            self.was_suspended = true;
            // Charging one wait lets a hung engine run out of time even if every gap is long.
            self.used += gap.min(WATCH_INTERVAL);
        }
        self.used
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::app::protocol::Protocol;

    /// The first line of a script that may be idle for a fifth of a second at a time.
    fn answer_of(script: &str) -> Result<String, Failure> {
        let command = format!("bash -c '{script}'");
        let engine = EngineSettings::new("engine".into(), command, Protocol::Gtp);
        let trace = Arc::new(Trace::new(&engine.name, GameLabel::default(), None));
        let mut process = Process::spawn(&engine, trace, &Stop::default()).unwrap();
        process.allow(Limit::Idle(Duration::from_millis(200)));
        process.receive()
    }

    #[test]
    fn an_engine_is_dead_if_it_neither_computes_nor_writes() {
        for script in ["read -r never; echo late", "kill -STOP $$; echo late"] {
            assert_eq!(answer_of(script), Err(Failure::Silent), "{script}");
        }
        let in_a_child = "timeout 1.5 sh -c \"while :; do :; done\"; echo f5";
        let with_comments = "for _ in {1..20}; do echo hmm >&2; read -rt 0.05; done; echo f5";
        for script in [in_a_child, with_comments] {
            assert_eq!(answer_of(script).as_deref(), Ok("f5"), "{script}");
        }
    }

    #[test]
    fn an_engine_with_a_socket_may_be_waiting_for_another_machine() {
        let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let port = server.local_addr().unwrap().port();
        let script = format!("exec 3<>/dev/tcp/127.0.0.1/{port}; sleep 1; echo f5");
        assert_eq!(answer_of(&script).as_deref(), Ok("f5"));
    }

    #[test]
    fn a_suspension_and_a_sleep_are_noticed_and_not_charged() {
        let millis = Duration::from_millis;
        // How far the two clocks move, what is charged, and whether it was a suspension.
        for (steady, wall, charged, was_suspended) in
            [(60, 60, 60, false), (9000, 9000, 50, true), (20, 9000, 20, true)]
        {
            let mut timer = Timer::start(Limit::Time(Duration::ZERO));
            let (instant, date) = timer.last_reading;
            let used = timer.read_at((instant + millis(steady), date + millis(wall)));
            assert_eq!((used, timer.was_suspended), (millis(charged), was_suspended));
        }
    }
}
