//! The book file. `docs/book.md` describes the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Book;
use super::boards::child_of;
use super::entry::Entry;
use crate::board::{Board, Move, Square};
use crate::eval::{MAX_SCORE, Score};
use crate::game::MAX_PLIES;

const MAGIC: &[u8] = b"outflank-book";
const VERSION: u32 = 1;
/// The byte for a pass; lower ones are squares.
const PASS: u8 = 64;
/// About five million positions, or a thousand times the built-in book.
const MAX_FILE_BYTES: usize = 128 << 20;

/// Why a book file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not an outflank book")]
    Foreign,
    /// It was written by a later release.
    #[error("book format version {0} is unknown to this release")]
    Version(u32),
    /// It is one of ours, with the fault described.
    #[error("damaged book: {0}")]
    Damaged(String),
    /// It holds more than about five million positions.
    #[error("the book is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
}

impl Book {
    /// The book in a file that `outflank book` has written.
    pub fn load(path: impl AsRef<Path>) -> Result<Book, BookError> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        // A wrong path must not fill the memory.
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
        }
        Book::from_bytes(&bytes)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION.to_le_bytes(), &[self.depth]].concat();
        for (board, Entry { scored, is_solved }) in &self.entries {
            bytes.extend([board.mover, board.opponent].into_iter().flat_map(u64::to_le_bytes));
            bytes.extend([u8::from(*is_solved), scored.len() as u8]);
            for (turn, score) in scored {
                bytes.push(match turn {
                    Move::Place(square) => square.index() as u8,
                    Move::Pass => PASS,
                });
                bytes.extend((score.hundredths() as i16).to_le_bytes());
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The same from the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Book, BookError> {
        let damaged = |cause: &str| BookError::Damaged(cause.to_owned());
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(BookError::Foreign)?;
        check_length(bytes)?;
        let version = u32::from_le_bytes(take(&mut rest).map_err(damaged)?);
        if version != VERSION {
            return Err(BookError::Version(version));
        }
        let (mut rest, checksum) = rest.split_last_chunk().ok_or_else(|| damaged(CUT_SHORT))?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(&bytes[..bytes.len() - checksum.len()])
        {
            return Err(damaged("wrong checksum; the file was changed or cut short"));
        }
        let [depth] = take(&mut rest).map_err(damaged)?;
        if !(1..=MAX_PLIES).contains(&depth) {
            return Err(damaged("the depth is out of range"));
        }
        let mut book = Book::new(depth);
        while !rest.is_empty() {
            let number = book.size() + 1;
            let damaged = |cause| damaged(&format!("position {number}: {cause}"));
            let (board, entry) = read_entry(&mut rest).map_err(damaged)?;
            if book.entries.insert(board, entry).is_some() {
                return Err(damaged("the board comes twice"));
            }
        }
        book.back_up_values();
        Ok(book)
    }
}

pub(super) fn check_length(bytes: &[u8]) -> Result<(), BookError> {
    if bytes.len() > MAX_FILE_BYTES { Err(BookError::TooLarge) } else { Ok(()) }
}

const CUT_SHORT: &str = "the file is cut short";

fn read_entry(rest: &mut &[u8]) -> Result<(Board, Entry), &'static str> {
    let (mover, opponent) = (u64::from_le_bytes(take(rest)?), u64::from_le_bytes(take(rest)?));
    let board = Board { mover, opponent };
    if mover & opponent != 0 || board != board.canonical() {
        return Err("the board is impossible or not in canonical form");
    }
    let [flag @ (0 | 1), count @ 1..=u8::MAX] = take(rest)? else {
        return Err("it has an unknown flag or no move");
    };
    let mut scored: Vec<(Move, Score)> = Vec::new();
    for _ in 0..count {
        let [code] = take(rest)?;
        let turn = Square::from_index(code.into()).map(Move::Place);
        let turn = turn
            .or((code == PASS).then_some(Move::Pass))
            .filter(|&turn| child_of(board, turn).is_some())
            .filter(|&turn| scored.iter().all(|&(earlier, _)| earlier != turn))
            .ok_or("a move is illegal or comes twice")?;
        let score = i32::from(i16::from_le_bytes(take(rest)?));
        if score.abs() > MAX_SCORE {
            return Err("a score is out of range");
        }
        scored.push((turn, Score::from_hundredths(score)));
    }
    Ok((board, Entry { scored, is_solved: flag == 1 }))
}

fn take<const BYTES: usize>(rest: &mut &[u8]) -> Result<[u8; BYTES], &'static str> {
    let (first, tail) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    *rest = tail;
    Ok(*first)
}
