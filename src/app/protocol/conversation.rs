//! The loop: one thread reads and parses commands while another answers them in order.
//!
//! Reading ahead is what lets a command such as `ping` end a search from behind other commands.
//! Every command travels with a [`Stop`], which it shares with all commands since the last
//! interruption. An interruption raises that flag and puts a fresh one in its place, so it ends
//! each search asked for before it, running or queued, and none asked for after it.
//!
//! While no command waits, a third thread may ponder, until the next command or the end of input.

use std::io::{self, BufRead, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use crate::board::Position;
use crate::player::Session;
use crate::search::Stop;
use crate::util::lines::{self, Breaks, End};
use crate::util::threads::lock;

/// How far reading runs ahead of answering, so that endless input cannot fill the memory.
/// One parsed line can take a few hundred kilobytes.
const MAX_QUEUED_COMMANDS: usize = 1000;

/// One protocol: its parser and its state.
pub(super) trait Handler {
    /// A parsed line, or the reason why it is refused.
    type Request: Send + 'static;

    /// Parses a line, or returns `None` if the line gets no answer.
    fn parse(line: &Line) -> Option<Self::Request>;

    /// Whether the request ends the searches that were asked for before it.
    fn interrupts(request: &Self::Request) -> bool;

    /// The session, and the position in the game.
    fn session_at(&mut self) -> (&mut Session, Position);

    /// Carries out a request, and breaks if it ends the conversation.
    fn answer(
        &mut self,
        request: Self::Request,
        stop: &Stop,
        output: &mut impl Write,
    ) -> io::Result<ControlFlow<()>>;
}

/// Ends the searches of a conversation from any thread. Clones act on the same conversation.
#[derive(Clone, Default)]
pub(crate) struct Interrupter(Arc<Mutex<Flags>>);

#[derive(Default)]
struct Flags {
    commands: Stop,
    pondering: Stop,
}

impl Interrupter {
    /// Ends the searches asked for so far.
    fn interrupt(&self) {
        let mut flags = self.flags();
        // A flag that is already raised means that the client is gone, so it must stay raised.
        if !flags.commands.is_raised() {
            std::mem::take(&mut flags.commands).raise();
        }
    }

    /// Ends the searches asked for so far and all later ones, for when the client is gone.
    pub fn abandon(&self) {
        let flags = self.flags();
        flags.commands.raise();
        flags.pondering.raise();
    }

    /// A fresh flag that ends one spell of pondering. It starts raised if the client is gone.
    fn begin_pondering(&self) -> Stop {
        let mut flags = self.flags();
        flags.pondering = Stop::default();
        if flags.commands.is_raised() {
            flags.pondering.raise();
        }
        flags.pondering.clone()
    }

    fn flags(&self) -> MutexGuard<'_, Flags> {
        lock(&self.0)
    }
}

/// Answers `lines` until they end or a command says to quit.
pub(super) fn converse<H: Handler + 'static>(
    mut handler: H,
    lines: impl Iterator<Item = io::Result<Line>> + Send + 'static,
    output: &mut impl Write,
    interrupter: Interrupter,
) -> io::Result<()> {
    let (sender, queue) = sync_channel(MAX_QUEUED_COMMANDS);
    let for_the_reader = interrupter.clone();
    // This thread is never joined: after `quit` it may be blocked on an input that stays open.
    thread::Builder::new()
        .name("input".into())
        .spawn(move || read_ahead::<H>(lines, &sender, &for_the_reader))
        .map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))?;
    while let Some(received) =
        queue.try_recv().ok().or_else(|| wait(&queue, handler.session_at(), &interrupter))
    {
        let (request, stop) = received?;
        if handler.answer(request, &stop, output)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Waits for the next command, pondering meanwhile if the user has asked for that.
fn wait<T>(
    queue: &Receiver<T>,
    (session, position): (&mut Session, Position),
    interrupter: &Interrupter,
) -> Option<T> {
    if !session.would_ponder(&position) {
        return queue.recv().ok();
    }
    let stop = interrupter.begin_pondering();
    thread::scope(|scope| {
        let ponder = || session.ponder(&position, &stop);
        if let Err(error) = thread::Builder::new().name("ponder".into()).spawn_scoped(scope, ponder)
        {
            log::warn!("cannot ponder: {error}");
        }
        let received = queue.recv().ok();
        stop.raise();
        received
    })
}

fn read_ahead<H: Handler>(
    lines: impl Iterator<Item = io::Result<Line>>,
    queue: &SyncSender<io::Result<(H::Request, Stop)>>,
    interrupter: &Interrupter,
) {
    for request in lines.filter_map(|line| line.map(|line| H::parse(&line)).transpose()) {
        if request.as_ref().is_ok_and(H::interrupts) {
            interrupter.interrupt();
        }
        let stop = interrupter.flags().commands.clone();
        if queue.send(request.map(|request| (request, stop))).is_err() {
            return;
        }
    }
}

/// Writes `text` and a line end in one piece, and flushes.
pub(super) fn send(output: &mut impl Write, text: &str) -> io::Result<()> {
    log::debug!("< {}", text.trim_end());
    output.write_all(format!("{text}\n").as_bytes())?;
    output.flush()
}

/// The longest line kept. A whole game in GGF, with scores and times, is below 4 KiB.
pub(super) const MAX_LINE_BYTES: usize = 64 * 1024;

/// One line of input, without its end.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line {
    /// The text, in which bytes that are not UTF-8 have become U+FFFD.
    pub text: String,
    /// Whether the line was too long, so that `text` is only its beginning.
    pub is_cut: bool,
}

/// The lines of `input`. Each is handed over as soon as it is complete.
pub(super) fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    std::iter::from_fn(move || read_line(&mut input).transpose())
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let end = lines::read_line(input, &mut bytes, MAX_LINE_BYTES, Breaks::LineFeed)?;
    if end == End::OfInput && bytes.is_empty() {
        return Ok(None);
    }
    let is_cut = end == End::Limit;
    if is_cut {
        input.skip_until(b'\n')?;
    }
    let text = String::from_utf8_lossy(&bytes);
    // Windows tools put a byte order mark before the first line and a CR after each.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned();
    log::debug!("> {text}");
    Ok(Some(Line { text, is_cut }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(input: &[u8]) -> Vec<Line> {
        lines(input).map(Result::unwrap).collect()
    }

    #[test]
    fn line_ends_and_stray_bytes_are_survived() {
        let texts = read(b"\xef\xbb\xbfa\r\n\nb\xff\nc").into_iter().map(|line| line.text);
        assert_eq!(texts.collect::<Vec<_>>(), ["a", "", "b\u{fffd}", "c"]);
    }

    #[test]
    fn only_lines_over_the_limit_are_cut_and_the_next_is_whole() {
        for excess in [0, 1, 2, 3 * MAX_LINE_BYTES] {
            let lines = read(("x".repeat(MAX_LINE_BYTES + excess) + "\nnext\n").as_bytes());
            assert_eq!(lines[0].is_cut, excess > 0);
            assert_eq!(lines[1..], [Line { text: "next".into(), is_cut: false }]);
        }
    }
}
