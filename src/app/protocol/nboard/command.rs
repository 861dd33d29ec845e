//! From a line of the NBoard protocol to a [`Command`].

use std::num::NonZeroUsize;

use nom::Parser;
use nom::combinator::{opt, success};

use crate::app::protocol::conversation::{Line, MAX_LINE_BYTES};
use crate::app::protocol::words::{Parsed, argument, depth, keyword, move_count, whole, word};
use crate::board::Move;
use crate::book::Contempt;
use crate::notation::{MoveNote, ParseError, Record, parse_ggf, parse_ggf_move};

pub(in crate::app::protocol) enum Command {
    Greeting,
    SetGame(Box<Record>),
    SetDepth(u8),
    SetContempt(Contempt),
    Move(Move, MoveNote),
    Ping(i64),
    Go,
    Hint(NonZeroUsize),
    Analyze,
    Learn,
    Quit,
}

/// Why a known command was not carried out.
#[derive(Debug, thiserror::Error)]
pub(in crate::app::protocol) enum Refusal {
    #[error("expected {0}")]
    Syntax(&'static str),
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    LineTooLong,
    #[error("set game: {0}")]
    Game(#[from] ParseError),
    #[error("move {0}: {1}")]
    IllegalMove(Move, crate::game::IllegalMove),
}

/// Parses a line, or returns `None` if the protocol says to ignore it.
pub(super) fn parse(line: &Line) -> Option<Result<Command, Refusal>> {
    let (arguments, name) = name(&line.text).ok()?;
    let expect = |usage, command: Option<Command>| command.ok_or(Refusal::Syntax(usage));
    let command = match name {
        (None, "nboard") => Ok(Command::Greeting),
        (Some(_), "game") => game(arguments),
        (Some(_), "depth") => {
            expect("set depth 1-60", whole(depth.map(Command::SetDepth), arguments))
        }
        (Some(_), "contempt") => {
            let contempt = whole(argument.map_opt(Contempt::new), arguments);
            expect("set contempt N, from -6400 to 6400", contempt.map(Command::SetContempt))
        }
        (None, "move") => expect("move MOVE[/EVAL[/SECONDS]]", noted_move(arguments)),
        (None, "ping") => {
            expect("ping N", whole(argument.or(success(0)), arguments).map(Command::Ping))
        }
        (None, "go") => Ok(Command::Go),
        (None, "hint") => expect("hint N", whole(move_count.map(Command::Hint), arguments)),
        (None, "analyze") => Ok(Command::Analyze),
        (None, "learn") => Ok(Command::Learn),
        (None, "quit") => Ok(Command::Quit),
        // Version 1 of the protocol sent a move without the word `move`.
        _ => Ok(noted_move(&line.text)?),
    };
    Some(if line.is_cut { Err(Refusal::LineTooLong) } else { command })
}

/// A command's name, after the word `set` if it has one.
fn name(input: &str) -> Parsed<'_, (Option<&str>, &str)> {
    (opt(keyword("set")), word).parse(input)
}

fn game(text: &str) -> Result<Command, Refusal> {
    Ok(Command::SetGame(Box::new(parse_ggf(text)?)))
}

fn noted_move(text: &str) -> Option<Command> {
    parse_ggf_move(text.trim()).map(|(turn, note)| Command::Move(turn, note))
}

/// Whether this line opens a conversation in the NBoard protocol.
pub(in crate::app::protocol) fn is_greeting(line: &Line) -> bool {
    keyword("nboard").parse(&line.text).is_ok()
}
