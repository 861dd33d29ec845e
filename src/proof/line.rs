//! One line of a checkpoint. `docs/long-solves.md` describes the format.

use crate::board::{Move, Position, Side};
use crate::eval::{DISC, MAX_SCORE};
use crate::notation::board_string;
use crate::search::{Bounds, Note, Selectivity};

/// Every line begins with this, and nothing else in a line is like it.
pub(super) const MARK: &str = "outflank-";
const VERSION: &str = "1";
const FACT: &str = "outflank-fact";
const GUESS: &str = "outflank-guess";
const NO_MOVE: &str = "-";

/// Why a line was not read.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// Its checksum is wrong, so nothing in it can be trusted.
    Damaged,
    /// It is whole, but of a kind or a version that this release does not know.
    Unknown,
    /// It is whole, but says what cannot be.
    Impossible,
}

/// The line with its line break. The mover's discs are `X`.
pub(super) fn write(&Note { board, bounds, selectivity }: &Note) -> String {
    let Bounds { lower, upper, best_move, nodes } = bounds;
    let kind = match selectivity {
        None => format!("{FACT} {VERSION}"),
        Some(level) => format!("{GUESS} {VERSION} {}", level.percent()),
    };
    let board = board_string(&Position::from_board(board, Side::Black));
    let turn = best_move.map_or(NO_MOVE.to_owned(), |square| square.to_string());
    let text = format!("{kind} {board} {} {} {turn} {nodes}", lower / DISC, upper / DISC);
    format!("{text} {:08x}\n", crc32fast::hash(text.as_bytes()))
}

/// Whether a line, however damaged, seems to be from a checkpoint.
pub(super) fn looks_like_ours(line: &str) -> bool {
    line.contains(FACT) || line.contains(GUESS)
}

/// Whether some text is what is left of a line that was torn within its first word.
pub(super) fn is_a_stub(text: &str) -> bool {
    FACT.starts_with(text) || GUESS.starts_with(text)
}

pub(super) fn read(line: &str) -> Result<Note, Fault> {
    let (text, checksum) = line.rsplit_once(' ').ok_or(Fault::Damaged)?;
    if checksum != format!("{:08x}", crc32fast::hash(text.as_bytes())) {
        return Err(Fault::Damaged);
    }
    let words: Vec<&str> = text.split(' ').collect();
    let (selectivity, rest) = match words[..] {
        [FACT, VERSION, ref rest @ ..] => (None, rest),
        [GUESS, VERSION, percent, ref rest @ ..] => {
            (Some(percent.parse::<Selectivity>().map_err(|_| Fault::Impossible)?), rest)
        }
        _ => return Err(Fault::Unknown),
    };
    note(rest, selectivity).ok_or(Fault::Impossible)
}

fn note(words: &[&str], selectivity: Option<Selectivity>) -> Option<Note> {
    let [board, lower, upper, turn, nodes] = *words else { return None };
    let discs = |letter| board.bytes().rfold(0, |set, it| set << 1 | u64::from(it == letter));
    let position = Position::from_discs(discs(b'X'), discs(b'O'), Side::Black)
        .filter(|position| board_string(position) == board && position.can_place(Side::Black))?;
    let score = |word: &str| {
        let discs = i32::from(word.parse::<i8>().ok()?);
        (discs % 2 == 0 && discs.abs() * DISC <= MAX_SCORE).then_some(discs * DISC)
    };
    let best_move = match turn {
        NO_MOVE => None,
        _ => Some(turn.parse().ok().filter(|&it| position.play(Move::Place(it)).is_some())?),
    };
    let (lower, upper, nodes) = (score(lower)?, score(upper)?, nodes.parse().ok()?);
    let bounds = Bounds { lower, upper, best_move, nodes };
    (lower <= upper).then_some(Note { board: position.board(), bounds, selectivity })
}
