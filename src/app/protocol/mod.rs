//! Talking to a GUI or a script, in GTP or the NBoard protocol. `protocol.md` is the reference.

mod conversation;
mod gtp;
mod nboard;
#[cfg(test)]
mod tests;
mod words;

use std::fmt;
use std::io::{self, BufRead, Write};

use serde::{Deserialize, Serialize};

pub(crate) use conversation::Interrupter;
use conversation::{Line, converse};
pub(crate) use gtp::Agent;

use crate::player::Session;

/// The protocols that [`serve`] speaks, and that a match speaks to its engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Gtp,
    Nboard,
}

impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Protocol::Gtp => "GTP",
            Protocol::Nboard => "the NBoard protocol",
        })
    }
}

/// Answers the commands in `input` until it ends or one of them says to quit.
///
/// If `protocol` is `None`, the first command decides. Only reading or writing can fail.
pub(crate) fn serve(
    protocol: Option<Protocol>,
    session: Session,
    input: impl BufRead + Send + 'static,
    output: &mut impl Write,
    interrupter: Interrupter,
) -> io::Result<()> {
    let mut lines = conversation::lines(input);
    // Both protocols pass over blank lines and comments in silence.
    let first = lines.find(|line| !line.as_ref().is_ok_and(is_blank_or_comment));
    let Some(first) = first.transpose()? else { return Ok(()) };
    let detected = if nboard::is_greeting(&first) { Protocol::Nboard } else { Protocol::Gtp };
    let lines = std::iter::once(Ok(first)).chain(lines);
    match protocol.unwrap_or(detected) {
        Protocol::Gtp => converse(gtp::Gtp::new(session), lines, output, interrupter),
        Protocol::Nboard => converse(nboard::Nboard::new(session), lines, output, interrupter),
    }
}

/// Like [`serve`] in GTP, with the moves of `agent`. If that fails or chooses an illegal move, the
/// client is told why, and the conversation ends with an error of the kind `InvalidData`.
pub(crate) fn serve_agent(
    agent: Agent,
    session: Session,
    input: impl BufRead + Send + 'static,
    output: &mut impl Write,
    interrupter: Interrupter,
) -> io::Result<()> {
    let handler = gtp::Gtp::new(session).with_agent(agent);
    converse(handler, conversation::lines(input), output, interrupter)
}

fn is_blank_or_comment(line: &Line) -> bool {
    line.text.trim_start().chars().next().map_or(!line.is_cut, |first| first == '#')
}
