//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::{env, panic, thread};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event as TerminalEvent,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::{Frame, Terminal};

use super::thinker::Delivery;

/// Holds a whole picture, which would flicker if it went out in pieces.
const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

/// Global because the panic hook gives the terminal back too, from any thread.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether stdin and stdout are a terminal. One that has hung up does not count.
pub(crate) fn is_attached() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Under `NO_COLOR` crossterm drops every colour, so the discs need shapes of their own.
pub(super) fn has_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The terminal in raw mode on its alternate screen, until this is dropped.
pub(super) struct Screen {
    /// Never dropped: ratatui would complain on stderr about a closed terminal, and panic at that.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl Screen {
    /// From now on input, signals and panics arrive as events.
    pub fn open(events: &Sender<Event>) -> io::Result<Screen> {
        forward_signals(events.clone())?;
        forward_panics(events.clone());
        let output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout());
        let screen =
            Screen { terminal: ManuallyDrop::new(Terminal::new(CrosstermBackend::new(output))?) };
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        let clear = terminal::Clear(terminal::ClearType::All);
        execute!(io::stdout(), EnterAlternateScreen, clear, EnableMouseCapture)?;
        forward_input(events.clone())?;
        Ok(screen)
    }

    pub fn draw(&mut self, picture: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        // Leave the message of another thread's panic in sight.
        if IS_TAKEN.load(Ordering::SeqCst) {
            self.terminal.draw(picture)?;
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // These fail only if the terminal is gone, and then there is nothing to restore.
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// Reading has a thread of its own because crossterm never returns from a terminal that hung up.
fn forward_input(events: Sender<Event>) -> io::Result<()> {
    let forward = move || loop {
        match event::read() {
            Ok(event) => drop(events.send(Event::Terminal(event))),
            Err(error) => return drop(events.send(Event::Exit(Exit::Failure(error)))),
        }
    };
    thread::Builder::new().name("input".into()).spawn(forward).map(drop)
}

/// The terminal goes back first, or the message would vanish with the alternate screen.
fn forward_panics(events: Sender<Event>) {
    let print_message = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        give_back();
        print_message(panic);
        let _ = events.send(Event::Exit(Exit::Panic));
    }));
}

#[cfg(unix)]
fn forward_signals(events: Sender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let forward = move || {
        for number in signals.forever() {
            let _ = events.send(Event::Exit(Exit::Signal(number as u8)));
        }
    };
    thread::Builder::new().name("signals".into()).spawn(forward).map(drop)
}

/// Here Ctrl-C arrives as a key, and a console that closes needs no restoring.
#[cfg(not(unix))]
fn forward_signals(_: Sender<Event>) -> io::Result<()> {
    Ok(())
}

/// Why the game left the screen.
#[derive(Debug)]
pub(crate) enum Exit {
    Quit,
    CtrlC,
    /// The number of a signal that asks the program to end.
    #[cfg_attr(not(unix), expect(dead_code))]
    Signal(u8),
    Failure(io::Error),
    /// The message is already on stderr.
    Panic,
}

/// Whatever wakes the main loop.
pub(super) enum Event {
    Terminal(TerminalEvent),
    Thinker(Delivery),
    Exit(Exit),
}
