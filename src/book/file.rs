//! The book file, whose layout is in `docs/book.md`.
//!
//! Positions are sorted and carry their negamax values, so a book is used as it lies in the file:
//! opening it only compares the checksum, and a look-up decodes one short block.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Effort;
use super::entry::{Entry, PASS, Value, code_of, position_of};
use crate::board::{Bitboard, Board, Move, Square, squares};
use crate::eval::{MAX_SCORE, Score};
use crate::game::MAX_PLIES;

const MAGIC: &[u8] = b"outflank-book";
/// It has one depth for all positions, and names no evaluator.
const FIRST_VERSION: u32 = 1;
const VERSION: u32 = 2;
/// The magic, the version, the effort, the evaluator and the number of positions.
const HEADER_BYTES: usize = MAGIC.len() + 4 + 1 + 5 + 4;
const CHECKSUM_BYTES: usize = 4;
const OFFSET_BYTES: usize = 4;
/// A look-up decodes half a block on average. Longer blocks would save little space.
const POSITIONS_PER_BLOCK: usize = 16;
/// About seven million positions.
const MAX_FILE_BYTES: usize = 128 << 20;

/// The byte of an effort is a depth, or this plus the doublings of its nodes.
const FIRST_NODES_CODE: u8 = 64;
/// This stands for a position's depth if the byte of its effort follows.
const NO_DEPTH: u8 = 0;
/// Flags in the byte of a position's depth.
const SOLVED_FLAG: u8 = 1 << 6;
const SHARD_FLAG: u8 = 1 << 7;
/// Flags in the byte of its number of moves. Without any, its value is its best score.
const VALUE_FLAG: u8 = 1 << 6;
const CONTEMPT_FLAG: u8 = 1 << 7;
const NUMBER_MASK: u8 = (1 << 6) - 1;
const MOVE_BYTES: usize = 3;

const CUT_SHORT: &str = "the file is cut short";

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
    /// It holds more than about seven million positions.
    #[error("the book is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
}

/// What holds for a whole book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    /// That of the searches of new positions.
    pub effort: Effort,
    /// The checksum of the evaluator behind all of its estimates, if that is known.
    pub evaluator: Option<u32>,
}

/// The order of boards in a file. Neighbours in it have nearly the same squares taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub taken: Bitboard,
    pub mover: Bitboard,
}

impl From<Board> for Key {
    fn from(board: Board) -> Key {
        Key { taken: board.mover | board.opponent, mover: board.mover }
    }
}

/// A file whose checksum is right.
pub(super) enum Contents {
    /// Version 1, which has no values and so cannot be used as it is.
    Unpacked(Header, Vec<(Board, Entry)>),
    Packed(Packed),
}

/// The bytes of a file of the current version.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Packed {
    pub header: Header,
    pub size: usize,
    bytes: Cow<'static, [u8]>,
}

/// The bytes of a file, unless it is plainly no book. A wrong path must not fill the memory.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        bytes.reserve(file.metadata()?.len().min(MAX_FILE_BYTES as u64) as usize);
        file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

pub(super) fn check_length(bytes: &[u8]) -> Result<(), BookError> {
    if bytes.len() > MAX_FILE_BYTES { Err(BookError::TooLarge) } else { Ok(()) }
}

pub(super) fn parse(bytes: Cow<'static, [u8]>) -> Result<Contents, BookError> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(BookError::Foreign)?;
    check_length(&bytes)?;
    let version = take_number(&mut rest).map_err(damaged)?;
    if !(FIRST_VERSION..=VERSION).contains(&version) {
        return Err(BookError::Version(version));
    }
    let (mut rest, checksum) = rest.split_last_chunk().ok_or_else(|| damaged(CUT_SHORT))?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(&bytes[..bytes.len() - CHECKSUM_BYTES]) {
        return Err(damaged("wrong checksum; the file was changed or cut short"));
    }
    let effort = take(&mut rest).and_then(|[code]| effort_of(code)).map_err(damaged)?;
    if version == FIRST_VERSION {
        let entries = first_version_entries(rest, effort)?;
        return Ok(Contents::Unpacked(Header { effort, evaluator: None }, entries));
    }
    let evaluator = match take(&mut rest).map_err(damaged)? {
        [0, 0, 0, 0, 0] => None,
        [1, checksum @ ..] => Some(u32::from_le_bytes(checksum)),
        _ => return Err(damaged("the evaluator has an unknown flag")),
    };
    let size = take_number(&mut rest).map_err(damaged)? as usize;
    if rest.len() / OFFSET_BYTES < size.div_ceil(POSITIONS_PER_BLOCK) {
        return Err(damaged(CUT_SHORT));
    }
    Ok(Contents::Packed(Packed { header: Header { effort, evaluator }, size, bytes }))
}

impl Packed {
    /// Packs canonical boards that come in the order of their [`Key`].
    pub fn new<'a>(
        header: Header,
        positions: impl ExactSizeIterator<Item = (Board, &'a Entry, Value)>,
    ) -> Packed {
        let size = positions.len();
        let mut bytes = [
            MAGIC,
            &VERSION.to_le_bytes(),
            &[effort_code(header.effort), header.evaluator.is_some().into()],
            &header.evaluator.unwrap_or_default().to_le_bytes(),
            &(size as u32).to_le_bytes(),
        ]
        .concat();
        bytes.resize(HEADER_BYTES + size.div_ceil(POSITIONS_PER_BLOCK) * OFFSET_BYTES, 0);
        let mut taken_before = 0;
        for (index, (board, entry, value)) in positions.enumerate() {
            if index % POSITIONS_PER_BLOCK == 0 {
                let offset = (bytes.len() as u32).to_le_bytes();
                bytes[HEADER_BYTES..].as_chunks_mut().0[index / POSITIONS_PER_BLOCK] = offset;
                taken_before = 0;
            }
            let key = Key::from(board);
            put_board(&mut bytes, key, std::mem::replace(&mut taken_before, key.taken));
            put_entry(&mut bytes, entry, value);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Packed { header, size, bytes: bytes.into() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The entry and the value of a canonical board. Only a forged checksum can let an impossible
    /// position into a file; a look-up does not find it, and [`Packed::entries`] refuses it.
    pub fn find(&self, board: Board) -> Option<(Entry, Value)> {
        let key = Key::from(board);
        // The taken squares decide most comparisons, so most look-ups never need any colours.
        let colours = LazyCell::new(|| colours_of(key));
        let order = |it: &Record| it.taken.cmp(&key.taken).then_with(|| it.colours().cmp(&colours));
        let first_of = |offset| self.block(offset).next()?.ok();
        let is_reached = |&offset: &_| first_of(offset).is_none_or(|it| order(&it).is_le());
        let blocks = self.offsets().partition_point(is_reached);
        let mut block = self.block(self.offsets()[blocks.checked_sub(1)?]).map_while(Result::ok);
        let found = block.find(|it| order(it).is_ge())?;
        order(&found).is_eq().then(|| found.decode(board).ok())?
    }

    /// Every position, in order.
    pub fn entries(&self) -> impl Iterator<Item = Result<(Board, Entry), BookError>> {
        let mut last = None;
        self.records().enumerate().map(move |(index, record)| {
            let position = record.and_then(|record| {
                let board = checked_board(record.board())?;
                if last.replace(Key::from(board)) >= Some(board.into()) {
                    return Err("the board is out of order");
                }
                Ok((board, record.decode(board)?.0))
            });
            position.map_err(|cause| damaged_at(index, cause))
        })
    }

    /// The effort of each position's search, or `None` for a proof.
    pub fn efforts(&self) -> impl Iterator<Item = Option<Effort>> {
        let effort = |record: Record| {
            Ok((record.depth_and_flags & SOLVED_FLAG == 0).then_some(effort_of(record.effort)?))
        };
        self.records().map_while(move |record| record.and_then(effort).ok())
    }

    fn records(&self) -> impl Iterator<Item = Parsed<Record<'_>>> {
        self.offsets().iter().flat_map(|&offset| self.block(offset)).take(self.size)
    }

    /// Where in the file each block begins.
    fn offsets(&self) -> &[[u8; OFFSET_BYTES]] {
        &self.bytes[HEADER_BYTES..].as_chunks().0[..self.size.div_ceil(POSITIONS_PER_BLOCK)]
    }

    fn block(&self, offset: [u8; OFFSET_BYTES]) -> impl Iterator<Item = Parsed<Record<'_>>> {
        let place = u32::from_le_bytes(offset) as usize..self.bytes.len() - CHECKSUM_BYTES;
        let (mut rest, mut taken) = (self.bytes.get(place).unwrap_or_default(), 0);
        (0..POSITIONS_PER_BLOCK)
            .map(move |_| Record::take(&mut rest, taken).inspect(|record| taken = record.taken))
    }
}

/// A part of a file, or what is wrong with it.
type Parsed<T> = Result<T, &'static str>;

/// A position in a file, decoded only as far as it takes to compare it and to step over it.
struct Record<'a> {
    taken: Bitboard,
    colours: &'a [u8],
    depth_and_flags: u8,
    moves_and_flags: u8,
    effort: u8,
    numbers: &'a [u8],
}

impl<'a> Record<'a> {
    fn take(rest: &mut &'a [u8], taken_before: Bitboard) -> Parsed<Record<'a>> {
        let [changed_rows] = take(rest)?;
        // Writing single bytes to memory and reading them back as one word would stall the CPU.
        let mut taken = taken_before;
        for row in squares(changed_rows.into()) {
            let ([squares], shift) = (take(rest)?, row.index() as u32 * u8::BITS);
            taken = taken & !(u64::from(u8::MAX) << shift) | u64::from(squares) << shift;
        }
        let colours = rest.split_off(..colour_bytes(taken)).ok_or(CUT_SHORT)?;
        let [depth_and_flags, moves_and_flags] = take(rest)?;
        let [effort] = match depth_and_flags & NUMBER_MASK {
            NO_DEPTH => take(rest)?,
            depth => [depth],
        };
        let words = (depth_and_flags & SHARD_FLAG).count_ones()
            + (moves_and_flags & (VALUE_FLAG | CONTEMPT_FLAG)).count_ones();
        let length = usize::from(moves_and_flags & NUMBER_MASK) * MOVE_BYTES + 2 * words as usize;
        let numbers = rest.split_off(..length).ok_or(CUT_SHORT)?;
        Ok(Record { taken, colours, depth_and_flags, moves_and_flags, effort, numbers })
    }

    /// One bit for each taken square, set if the disc is the mover's.
    fn colours(&self) -> u64 {
        self.colours.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    fn board(&self) -> Board {
        let colours = self.colours();
        let own = squares(self.taken).enumerate().filter(|(bit, _)| colours >> bit & 1 == 1);
        let mover = own.map(|(_, square)| square.bit()).sum();
        Board { mover, opponent: self.taken ^ mover }
    }

    fn decode(&self, board: Board) -> Parsed<(Entry, Value)> {
        let Record { depth_and_flags, moves_and_flags, numbers: mut rest, .. } = *self;
        let mut entry = Entry {
            scored: take_moves(&mut rest, board, moves_and_flags & NUMBER_MASK)?,
            effort: effort_of(self.effort)?,
            is_solved: depth_and_flags & SOLVED_FLAG != 0,
            shard: None,
        };
        let mut score_or = |flag, usual| match moves_and_flags & flag {
            0 => Ok(usual),
            _ => take_score(&mut rest),
        };
        let lowest = score_or(VALUE_FLAG, entry.scored[0].1)?;
        let highest = score_or(CONTEMPT_FLAG, lowest)?;
        if depth_and_flags & SHARD_FLAG != 0 {
            entry.shard = Some(u16::from_le_bytes(take(&mut rest)?));
        }
        Ok((entry, Value::between(lowest, highest).ok_or("its value is impossible")?))
    }
}

fn colours_of(Key { taken, mover }: Key) -> u64 {
    squares(taken).enumerate().map(|(bit, square)| (mover >> square.index() & 1) << bit).sum()
}

fn colour_bytes(taken: Bitboard) -> usize {
    taken.count_ones().div_ceil(u8::BITS) as usize
}

fn put_board(bytes: &mut Vec<u8>, key: Key, taken_before: Bitboard) {
    let (rows, rows_before) = (key.taken.to_le_bytes(), taken_before.to_le_bytes());
    let changed = (0..rows.len()).filter(|&row| rows[row] != rows_before[row]);
    bytes.push(changed.clone().map(|row| 1 << row).sum());
    bytes.extend(changed.map(|row| rows[row]));
    bytes.extend(&colours_of(key).to_le_bytes()[..colour_bytes(key.taken)]);
}

fn put_entry(bytes: &mut Vec<u8>, entry: &Entry, value: Value) {
    let Entry { ref scored, effort, is_solved, shard } = *entry;
    let flag = |is_set: bool, flag: u8| u8::from(is_set) * flag;
    let score_bytes = |score: Score| (score.hundredths() as i16).to_le_bytes();
    let [lowest, highest] = value.extremes();
    let (has_value, has_contempt) = (lowest != scored[0].1, highest != lowest);
    let depth = if let Effort::Depth(depth) = effort { depth } else { NO_DEPTH };
    bytes.push(depth | flag(is_solved, SOLVED_FLAG) | flag(shard.is_some(), SHARD_FLAG));
    bytes
        .push(scored.len() as u8 | flag(has_value, VALUE_FLAG) | flag(has_contempt, CONTEMPT_FLAG));
    bytes.extend((depth == NO_DEPTH).then(|| effort_code(effort)));
    for &(turn, score) in scored {
        bytes.push(code_of(turn));
        bytes.extend(score_bytes(score));
    }
    let values = [has_value.then_some(lowest), has_contempt.then_some(highest)];
    bytes.extend(values.into_iter().flatten().flat_map(score_bytes));
    bytes.extend(shard.into_iter().flat_map(u16::to_le_bytes));
}

fn first_version_entries(
    mut rest: &[u8],
    effort: Effort,
) -> Result<Vec<(Board, Entry)>, BookError> {
    let mut entries: Vec<(Board, Entry)> = Vec::new();
    let take_position = |rest: &mut &[u8]| {
        let (mover, opponent) = (u64::from_le_bytes(take(rest)?), u64::from_le_bytes(take(rest)?));
        let board = checked_board(Board { mover, opponent })?;
        let [flag @ (0 | 1), count] = take(rest)? else { return Err("it has an unknown flag") };
        let scored = take_moves(rest, board, count)?;
        Ok((board, Entry { scored, effort, is_solved: flag == 1, shard: None }))
    };
    while !rest.is_empty() {
        let position = take_position(&mut rest);
        entries.push(position.map_err(|cause| damaged_at(entries.len(), cause))?);
    }
    entries.sort_unstable_by_key(|&(board, _)| Key::from(board));
    if entries.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return Err(damaged("a board comes twice"));
    }
    Ok(entries)
}

fn take_moves(rest: &mut &[u8], board: Board, count: u8) -> Parsed<Vec<(Move, Score)>> {
    let mut scored: Vec<(Move, Score)> = Vec::with_capacity(count.into());
    for _ in 0..count {
        let [code] = take(rest)?;
        let turn = Square::from_index(code.into()).map(Move::Place);
        let turn = turn
            .or((code == PASS).then_some(Move::Pass))
            .filter(|&turn| position_of(board).play(turn).is_some())
            .filter(|&turn| scored.iter().all(|&(earlier, _)| earlier != turn))
            .ok_or("a move is illegal or comes twice")?;
        scored.push((turn, take_score(rest)?));
    }
    if scored.is_empty() { Err("it has no move") } else { Ok(scored) }
}

fn take_score(rest: &mut &[u8]) -> Parsed<Score> {
    let score = i32::from(i16::from_le_bytes(take(rest)?));
    (score.abs() <= MAX_SCORE)
        .then(|| Score::from_hundredths(score))
        .ok_or("a score is out of range")
}

fn checked_board(board: Board) -> Parsed<Board> {
    let is_possible = board.mover & board.opponent == 0 && board == board.canonical();
    is_possible.then_some(board).ok_or("the board is impossible or not in canonical form")
}

fn effort_code(effort: Effort) -> u8 {
    match effort {
        Effort::Depth(depth) => depth,
        Effort::Nodes { doublings } => FIRST_NODES_CODE + doublings,
    }
}

fn effort_of(code: u8) -> Parsed<Effort> {
    match code.checked_sub(FIRST_NODES_CODE) {
        None if (1..=MAX_PLIES).contains(&code) => Ok(Effort::Depth(code)),
        Some(doublings) if u32::from(doublings) <= Effort::MAX_NODES.ilog2() => {
            Ok(Effort::Nodes { doublings })
        }
        _ => Err("the depth is out of range"),
    }
}

fn take_number(rest: &mut &[u8]) -> Parsed<u32> {
    take(rest).map(u32::from_le_bytes)
}

fn take<const BYTES: usize>(rest: &mut &[u8]) -> Parsed<[u8; BYTES]> {
    let (first, tail) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    *rest = tail;
    Ok(*first)
}

fn damaged(cause: &str) -> BookError {
    BookError::Damaged(cause.to_owned())
}

fn damaged_at(index: usize, cause: &str) -> BookError {
    damaged(&format!("position {}: {cause}", index + 1))
}
