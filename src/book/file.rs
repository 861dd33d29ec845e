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
use crate::util::storage::write_atomically;

const MAGIC: &[u8] = b"outflank-book";
const VERSION: u32 = 1;
/// The byte for a pass; lower ones are squares.
const PASS: u8 = 64;
/// About five million positions, or a thousand times the built-in book.
const MAX_FILE_BYTES: usize = 128 << 20;

/// Why a book could not be read or saved.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not an outflank book")]
    Foreign,
    #[error("book format version {0} is unknown to this release")]
    Version(u32),
    #[error("damaged book: {0}")]
    Damaged(&'static str),
    #[error("damaged book: position {0}: {1}")]
    DamagedEntry(usize, &'static str),
    #[error("the book is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it now holds a book of another depth")]
    Replaced,
}

impl Book {
    pub fn load(path: &Path) -> Result<Book, BookError> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        // A wrong path must not fill the memory.
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
        }
        check_length(&bytes)?;
        Book::from_bytes(&bytes)
    }

    /// Replaces the file in one step, first taking in what other programs have added to it.
    pub fn save(&mut self, path: &Path) -> Result<(), BookError> {
        if path.is_file() {
            self.merge(Book::load(path)?)?;
        }
        let bytes = self.to_bytes();
        // A book that could not be loaded again must not replace one that can.
        check_length(&bytes)?;
        Ok(write_atomically(path, &bytes)?)
    }

    fn merge(&mut self, other: Book) -> Result<(), BookError> {
        if other.depth != self.depth {
            return Err(BookError::Replaced);
        }
        let mut additions = other.entries;
        additions.retain(|board, theirs| {
            self.entries.get(board).is_none_or(|ours| ours.scored.len() < theirs.scored.len())
        });
        if !additions.is_empty() {
            self.entries.append(&mut additions);
            self.back_up_values();
        }
        Ok(())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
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

    pub fn from_bytes(bytes: &[u8]) -> Result<Book, BookError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(BookError::Foreign)?;
        let version = u32::from_le_bytes(take(&mut rest).map_err(BookError::Damaged)?);
        if version != VERSION {
            return Err(BookError::Version(version));
        }
        let (mut rest, checksum) = rest.split_last_chunk().ok_or(BookError::Damaged(CUT_SHORT))?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(&bytes[..bytes.len() - checksum.len()])
        {
            return Err(BookError::Damaged("wrong checksum; the file was changed or cut short"));
        }
        let [depth] = take(&mut rest).map_err(BookError::Damaged)?;
        if !(1..=MAX_PLIES).contains(&depth) {
            return Err(BookError::Damaged("the depth is out of range"));
        }
        let mut book = Book::new(depth);
        while !rest.is_empty() {
            let number = book.size() + 1;
            let damaged = |cause| BookError::DamagedEntry(number, cause);
            let (board, entry) = read_entry(&mut rest).map_err(damaged)?;
            if book.entries.insert(board, entry).is_some() {
                return Err(damaged("the board comes twice"));
            }
        }
        book.back_up_values();
        Ok(book)
    }
}

fn check_length(bytes: &[u8]) -> Result<(), BookError> {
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
