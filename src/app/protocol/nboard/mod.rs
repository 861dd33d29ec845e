//! The NBoard protocol, version 2.

mod clock;
mod command;
mod learning;
mod reply;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::conversation::{Handler, Line, send};
use crate::board::{Move, Position, Side};
use crate::game::tree::ROOT;
use crate::notation::{MoveNote, Record};
use crate::player::Session;
use crate::search::{self, Analysis, Goal, Stop};
pub(super) use command::is_greeting;
use command::{Command, Refusal};

/// The state of an NBoard conversation.
pub(super) struct Nboard {
    session: Session,
    /// The game, with its clocks and the time of each move.
    record: Record,
    /// The position of the last `go` with the time that it took, until the client plays a move.
    thought: Option<(Position, Duration)>,
}

impl Handler for Nboard {
    type Request = Result<Command, Refusal>;

    fn parse(line: &Line) -> Option<Self::Request> {
        command::parse(line)
    }

    fn interrupts(request: &Self::Request) -> bool {
        matches!(request, Ok(Command::Ping(_)))
    }

    fn session_at(&mut self) -> (&mut Session, Position) {
        (&mut self.session, self.record.game.position())
    }

    fn answer(
        &mut self,
        request: Self::Request,
        stop: &Stop,
        output: &mut impl Write,
    ) -> io::Result<ControlFlow<()>> {
        match request {
            Ok(Command::Greeting) => {
                send(output, concat!("set myname ", env!("CARGO_PKG_NAME")))?;
                // The GUI shows "Loading" until it gets a status, even an empty one.
                send(output, "status")?;
            }
            Ok(Command::SetGame(record)) => self.start(*record),
            Ok(Command::SetDepth(plies)) => self.session.limits.depth = Some(plies),
            Ok(Command::SetContempt(contempt)) => self.session.player.contempt = contempt,
            Ok(Command::Move(turn, note)) => {
                self.play(turn, note).or_else(|refusal| send(output, &reply::error(&refusal)))?;
            }
            Ok(Command::Ping(number)) => send(output, &format!("pong {number}"))?,
            Ok(Command::Go) => self.go(stop, output)?,
            Ok(Command::Hint(moves)) => self.hint(moves, stop, output)?,
            Ok(Command::Analyze) => self.analyze(stop, output)?,
            Ok(Command::Learn) => self.learn(stop, output)?,
            Ok(Command::Quit) => return Ok(ControlFlow::Break(())),
            Err(refusal) => send(output, &reply::error(&refusal))?,
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Nboard {
    pub fn new(session: Session) -> Nboard {
        Nboard { session, record: Record::default(), thought: None }
    }

    fn start(&mut self, record: Record) {
        self.record = record;
        self.session.start_game();
    }

    fn play(&mut self, turn: Move, note: MoveNote) -> Result<(), Refusal> {
        let game = &mut self.record.game;
        // `go` answers a finished game with a pass, which a client may send back.
        if turn == Move::Pass && game.position().is_over() {
            return Ok(());
        }
        let before = game.position();
        game.play_after_forced_pass(turn).map_err(|cause| Refusal::IllegalMove(turn, cause))?;
        if let (Some((position, thinking)), Some(charged)) = (self.thought.take(), note.time)
            && position == before
        {
            self.session.record_lag(charged.saturating_sub(thinking));
        }
        let mut tree = self.record.tree().into_owned();
        let annotation = tree.annotation_mut(tree.end(ROOT));
        (annotation.evaluation, annotation.time) = (note.evaluation, note.time);
        self.record.set_tree(tree);
        Ok(())
    }

    fn go(&mut self, stop: &Stop, output: &mut impl Write) -> io::Result<()> {
        let started = Instant::now();
        let position = self.record.game.position();
        let choice = self.session.choose(&position, clock::of_mover(&self.record), stop, |_| {});
        let time = started.elapsed();
        self.thought = Some((position, time));
        send(output, &reply::node_statistics(choice.nodes, time))?;
        send(output, &reply::chosen(&choice, time))
    }

    /// Sends the book's best moves, and searches for the others if the book knows too few.
    fn hint(
        &mut self,
        moves: NonZeroUsize,
        stop: &Stop,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let position = self.record.game.position();
        let known = self.session.player.book_lines(&position, moves.get());
        known.iter().try_for_each(|line| send(output, &reply::book(line)))?;
        if !known.is_empty() && known.len() == position.legal_moves().take(moves.get()).count() {
            return send(output, &reply::node_statistics(0, Duration::ZERO));
        }
        self.search_hints(moves, &known, stop, output)
    }

    fn search_hints(
        &mut self,
        moves: NonZeroUsize,
        known: &[search::Line],
        stop: &Stop,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let mut shown = Vec::new();
        let mut outcome = Ok(());
        let mut show = |analysis: &Analysis| {
            let hints = reply::hints(analysis, known);
            if outcome.is_ok() && hints != shown {
                outcome = hints.iter().try_for_each(|line| send(output, line));
                shown = hints;
            }
            if outcome.is_err() {
                stop.raise();
            }
        };
        let position = self.record.game.position();
        let analysis = self.session.analyze(&position, Goal::BestMove, moves, stop, &mut show);
        show(&analysis);
        outcome?;
        send(output, &reply::node_statistics(analysis.nodes, analysis.elapsed))
    }

    fn learn(&mut self, stop: &Stop, output: &mut impl Write) -> io::Result<()> {
        let outcome = learning::learn(&mut self.session, &self.record.game, stop);
        // `learned` clears the GUI's status line, so it must come before any error.
        send(output, "learned")?;
        outcome.or_else(|cause| send(output, &reply::error(&cause)))
    }

    /// Scores each position, last to first, so that each search profits from the one before.
    fn analyze(&mut self, stop: &Stop, output: &mut impl Write) -> io::Result<()> {
        for (ply, position) in self.record.game.positions().iter().enumerate().rev() {
            let Analysis { score, .. } =
                self.session.analyze(position, Goal::BestMove, NonZeroUsize::MIN, stop, |_| {});
            if stop.is_raised() {
                break;
            }
            let for_black = if position.side_to_move() == Side::Black { score } else { -score };
            send(output, &reply::position_value(ply, for_black))?;
        }
        Ok(())
    }
}
