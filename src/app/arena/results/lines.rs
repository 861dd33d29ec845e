//! The lines of a result file that hold games, up to any damage at its end.

use std::io::BufRead;

use super::entry::LINE_STARTS;
use super::error::{Cause, MAX_LINE_BYTES};
use crate::util::lines::{Breaks, End, read_line};

/// How a file ends.
#[derive(Clone, Copy)]
pub(super) enum Tail {
    Whole,
    /// A full disk or a power cut has left something to mend before the next game: all after so
    /// many good bytes must go, and the last whole game may lack its line break.
    Damaged {
        good_bytes: u64,
        lacks_break: bool,
        has_lost_a_game: bool,
    },
}

impl Tail {
    pub fn has_lost_a_game(self) -> bool {
        matches!(self, Tail::Damaged { has_lost_a_game: true, .. })
    }
}

/// Yields each line that is not blank with its number, and nothing after a fault.
pub(super) struct GameLines<R> {
    input: R,
    number: u64,
    good_bytes: u64,
    /// Known once the last line has been taken.
    pub tail: Option<Tail>,
}

impl<R: BufRead> GameLines<R> {
    pub fn new(input: R) -> GameLines<R> {
        GameLines { input, number: 0, good_bytes: 0, tail: None }
    }

    /// The text of the next line, which is empty if that holds no game.
    fn advance(&mut self) -> Result<String, Cause> {
        let (line, end) =
            next_line(&mut self.input).inspect_err(|_| self.tail = Some(Tail::Whole))?;
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}').trim();
        let (good_bytes, length) = (self.good_bytes, line.len() as u64);
        match end {
            Ending::Break => self.good_bytes += length + 1,
            Ending::Nothing if line.is_empty() => self.tail = Some(Tail::Whole),
            _ if is_cut_short(text) => {
                let has_lost_a_game = !text.is_empty() || end == Ending::Zeros;
                self.tail = Some(Tail::Damaged { good_bytes, lacks_break: false, has_lost_a_game });
                return Ok(String::new());
            }
            _ => {
                let good_bytes = good_bytes + length;
                self.tail =
                    Some(Tail::Damaged { good_bytes, lacks_break: true, has_lost_a_game: false });
            }
        }
        Ok(text.to_owned())
    }
}

impl<R: BufRead> Iterator for GameLines<R> {
    type Item = (u64, Result<String, Cause>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.tail.is_none() {
            self.number += 1;
            let line = self.advance();
            if !line.as_ref().is_ok_and(String::is_empty) {
                return Some((self.number, line));
            }
        }
        None
    }
}

/// What follows a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Break,
    Nothing,
    /// NUL bytes up to the end of the file, which a power cut leaves in place of its last blocks.
    Zeros,
}

fn next_line(input: &mut impl BufRead) -> Result<(Vec<u8>, Ending), Cause> {
    let mut line = Vec::new();
    let end = read_line(input, &mut line, MAX_LINE_BYTES - 1, Breaks::LineFeed)?;
    let written = line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    match end {
        End::Break(_) => Ok((line, Ending::Break)),
        End::OfInput if written == line.len() => Ok((line, Ending::Nothing)),
        End::Limit => Err(Cause::TooLong),
        End::OfInput => Ok((line[..written].to_vec(), Ending::Zeros)),
    }
}

fn is_cut_short(line: &str) -> bool {
    let begins_as_ours =
        LINE_STARTS.iter().any(|start| line.starts_with(start) || start.starts_with(line));
    begins_as_ours && !line.contains(";)")
}
