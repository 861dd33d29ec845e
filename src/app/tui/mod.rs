//! A person against the engine, in the terminal.
//!
//! [`input`] turns keys and clicks into actions, [`state`] applies them, and [`draw`] shows the
//! state. The state also says which job it waits for, and the [`thinker`] does that job on a thread
//! of its own. Only this file and [`terminal`] know of the real screen and the real clock.

mod draw;
mod files;
mod input;
mod state;
mod terminal;
#[cfg(test)]
mod testing;
mod thinker;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::engine::Engine;
use input::Targets;
pub(crate) use state::{Beginning, Setup, State};
pub(crate) use terminal::Exit;
pub(crate) use terminal::is_attached;
use terminal::{Event, Screen};
pub(crate) use thinker::Opponent;
use thinker::Thinker;

/// The time between pictures while something moves.
const FRAME: Duration = Duration::from_millis(30);
/// How often a resting program checks that it still has a terminal.
const IDLE_CHECK: Duration = Duration::from_secs(1);

/// Takes over the terminal until the game is left, and gives it back as it was.
pub(crate) fn run(state: &mut State, engine: Engine) -> Exit {
    let (sender, events) = mpsc::channel();
    let session = || {
        let reports = sender.clone();
        let deliver = move |delivery| drop(reports.send(Event::Thinker(delivery)));
        let thinker = Thinker::start(engine, deliver)?;
        converse(state, Screen::open(&sender)?, thinker, &events)
    };
    // Even after a panic the moves are sound, and the caller can save them.
    catch_unwind(AssertUnwindSafe(session)).unwrap_or(Ok(Exit::Panic)).unwrap_or_else(Exit::Failure)
}

fn converse(
    state: &mut State,
    mut screen: Screen,
    mut thinker: Thinker,
    events: &Receiver<Event>,
) -> io::Result<Exit> {
    let has_colour = terminal::has_colour();
    let mut targets = Targets::default();
    let mut clock = Instant::now();
    while !state.has_quit() {
        thinker.work_on(state.job());
        if state.is_hurried() {
            thinker.hurry();
        }
        // Drawing comes last, so that a flood of mouse movements cannot leave the screen behind.
        let mut event = events.try_recv().ok();
        if event.is_none() {
            screen.draw(|frame| targets = draw::draw(frame, state, has_colour))?;
            event = events.recv_timeout(if state.is_busy() { FRAME } else { IDLE_CHECK }).ok();
        }
        let now = Instant::now();
        state.pass_time(now - std::mem::replace(&mut clock, now));
        match event {
            Some(Event::Terminal(event)) if input::is_ctrl_c(&event) => return Ok(Exit::CtrlC),
            Some(Event::Terminal(event)) => {
                if let Some(action) = input::action(&event, state.focus(), &targets) {
                    state.apply(action);
                }
            }
            Some(Event::Thinker(delivery)) => {
                if let Some(report) = thinker.accept(delivery) {
                    state.receive(report);
                }
            }
            Some(Event::Exit(exit)) => return Ok(exit),
            None if !is_attached() => return Err(io::Error::other("it was closed")),
            None => {}
        }
    }
    Ok(Exit::Quit)
}
