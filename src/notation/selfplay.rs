//! Our own file of self-play games. `docs/training.md` describes the layout.

use std::io::{self, BufRead, Read};

use super::error::{Cause, Place, ReadError};
use super::record::{MoveNote, Record, Step};
use super::replay::Builder;
use crate::board::{Board, Move, Position, Side, Square};
use crate::game::{Game, MAX_PLIES};

pub(crate) const MAGIC: &[u8; 16] = b"outflank-games\0\0";
pub(crate) const HEADER_BYTES: usize = 38;
const BOARD_BYTES: usize = 16;
const PLY_BYTES: usize = 3;
const CHECKSUM_BYTES: usize = 4;

/// In the number of moves: the game has a board of its own to start from.
const SET_UP_FLAG: u8 = 1 << 7;
const RANDOM_FLAG: u8 = 1 << 6;
const EXACT_FLAG: u8 = 1 << 7;
const NO_SCORE: i16 = i16::MIN;
/// A wipe-out, in hundredths of a disc.
const MAX_SCORE: i16 = 6400;

#[derive(Debug, thiserror::Error)]
pub(crate) enum GamesError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a file of outflank self-play games")]
    Foreign,
    #[error("self-play format version {0} is unknown to this release")]
    Version(u32),
    #[error("the header is damaged")]
    Header,
    #[error("game {0}: {1}")]
    Damaged(u64, &'static str),
    #[error("game {0}: cut short; `outflank selfplay --resume` plays it again")]
    CutShort(u64),
    #[error("it was begun with other settings: {0}")]
    OtherSettings(Settings),
    #[error("another run is writing it")]
    Busy,
}

/// The versions of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    /// Every game begins at the usual start.
    First = 1,
    WithSetUps = 2,
}

/// The start of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub version: Version,
    pub settings: Settings,
}

/// Together with the engine's weights and any book, these decide every game in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub seed: u64,
    /// Which of `shards` this file is, from 0.
    pub shard: u16,
    pub shards: u16,
    pub depth: u8,
    pub solve_from: u8,
    /// The checksum of the evaluator's weights, and of the book's positions if games begin there.
    pub checksum: u32,
}

impl std::fmt::Display for Settings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Settings { seed, shard, shards, depth, solve_from, checksum } = *self;
        write!(
            formatter,
            "--seed {seed} --shard {}/{shards} --depth {depth} --solve-from {solve_from}, \
             and weights and book with checksum {checksum:08x}",
            u32::from(shard) + 1
        )
    }
}

/// One disc placed. Passes are left out, since the rules imply them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ply {
    pub square: Square,
    /// The mover's score before the move, in hundredths of a disc, if it was searched.
    pub score: Option<i16>,
    pub is_exact: bool,
    /// Played in place of the best move.
    pub is_random: bool,
}

/// One game of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ScoredGame {
    /// Its mover is Black.
    pub start: Board,
    pub plies: Vec<Ply>,
}

/// Reads the games of a file in order.
pub(crate) struct GamesReader<R> {
    input: R,
    pub header: Header,
    pub games_read: u64,
    /// The length of the header and the whole games so far.
    pub bytes_read: u64,
}

impl<R: BufRead> GamesReader<R> {
    pub fn new(mut input: R) -> Result<GamesReader<R>, GamesError> {
        let header = read_up_to(&mut input, HEADER_BYTES)?;
        let mut fields = header.strip_prefix(MAGIC).ok_or(GamesError::Foreign)?;
        let version = match u32::from_le_bytes(take(&mut fields)?) {
            1 => Version::First,
            2 => Version::WithSetUps,
            unknown => return Err(GamesError::Version(unknown)),
        };
        let settings = Settings {
            seed: u64::from_le_bytes(take(&mut fields)?),
            shard: u16::from_le_bytes(take(&mut fields)?),
            shards: u16::from_le_bytes(take(&mut fields)?),
            depth: u8::from_le_bytes(take(&mut fields)?),
            solve_from: u8::from_le_bytes(take(&mut fields)?),
            checksum: u32::from_le_bytes(take(&mut fields)?),
        };
        Ok(GamesReader::after(Header { version, settings }, 0, input))
    }

    /// Reads a part of a file, which begins after `games_read` whole games.
    pub fn after(header: Header, games_read: u64, input: R) -> GamesReader<R> {
        GamesReader { input, header, games_read, bytes_read: HEADER_BYTES as u64 }
    }

    pub fn next_game(&mut self) -> Result<Option<ScoredGame>, GamesError> {
        let number = self.games_read + 1;
        let [first_byte] = read_up_to(&mut self.input, 1)?[..] else { return Ok(None) };
        let is_set_up = first_byte & SET_UP_FLAG != 0;
        if first_byte & !SET_UP_FLAG > MAX_PLIES
            || is_set_up && self.header.version == Version::First
        {
            return Err(GamesError::Damaged(number, "too many moves"));
        }
        let expected = checked_bytes(first_byte) + CHECKSUM_BYTES;
        let body = read_up_to(&mut self.input, expected)?;
        if body.len() < expected {
            return Err(GamesError::CutShort(number));
        }
        let (mut contents, checksum) = body.split_at(expected - CHECKSUM_BYTES);
        if checksum != game_checksum(contents) {
            // A power cut can leave zeros in place of the file's last blocks.
            let is_unwritten = checksum.ends_with(&[0; 2])
                && self.input.by_ref().bytes().all(|byte| byte.is_ok_and(|byte| byte == 0));
            return Err(if is_unwritten {
                GamesError::CutShort(number)
            } else {
                GamesError::Damaged(number, "the checksum does not match")
            });
        }
        let mut start = Position::START.board();
        if is_set_up {
            start.mover = u64::from_le_bytes(take(&mut contents)?);
            start.opponent = u64::from_le_bytes(take(&mut contents)?);
            if start.mover & start.opponent != 0 || start.empties() > MAX_PLIES.into() {
                return Err(GamesError::Damaged(number, "an impossible board"));
            }
        }
        let plies: Vec<Ply> = contents.as_chunks().0.iter().map(decode_ply).collect();
        if plies.iter().filter_map(|ply| ply.score).any(|score| score.abs() > MAX_SCORE) {
            return Err(GamesError::Damaged(number, "a score beyond 64 discs"));
        }
        self.games_read = number;
        self.bytes_read += 1 + expected as u64;
        Ok(Some(ScoredGame { start, plies }))
    }

    /// The next game as a record, with the scores as evaluations. Nothing can be read after a
    /// fault.
    pub(super) fn read(&mut self) -> Step {
        let Some(ScoredGame { start, plies }) = self.next_game()? else { return Ok(None) };
        let mut builder = Builder::new(Game::new(Position::from_board(start, Side::Black)));
        let replayed = plies.iter().try_for_each(|ply| {
            let evaluation = ply.score.map(|hundredths| f64::from(hundredths) / 100.0);
            builder.play_noted(None, Move::Place(ply.square), MoveNote { evaluation, time: None })
        });
        Record::at(Place::Game(self.games_read), replayed.map(|()| builder.finish()))
    }
}

impl From<GamesError> for ReadError {
    fn from(error: GamesError) -> ReadError {
        match error {
            GamesError::Io(error) => error.into(),
            GamesError::Damaged(game, why) => Cause::Inconsistent(why).at(Place::Game(game)),
            GamesError::CutShort(game) => {
                Cause::Truncated("its last game is cut short").at(Place::Game(game))
            }
            other => Cause::Described(other.to_string()).in_file(),
        }
    }
}

pub(crate) fn encode_header(Header { version, settings }: Header) -> Vec<u8> {
    let fields: [&[u8]; 7] = [
        MAGIC,
        &(version as u32).to_le_bytes(),
        &settings.seed.to_le_bytes(),
        &settings.shard.to_le_bytes(),
        &settings.shards.to_le_bytes(),
        &[settings.depth, settings.solve_from],
        &settings.checksum.to_le_bytes(),
    ];
    fields.concat()
}

pub(crate) fn encode_game(ScoredGame { start, plies }: &ScoredGame) -> Vec<u8> {
    let mut bytes = vec![plies.len() as u8];
    if *start != Position::START.board() {
        bytes[0] |= SET_UP_FLAG;
        bytes.extend([start.mover, start.opponent].into_iter().flat_map(u64::to_le_bytes));
    }
    bytes.extend(plies.iter().flat_map(encode_ply));
    bytes.extend(game_checksum(&bytes[1..]));
    bytes
}

/// How many bytes lie between a game's first byte and its checksum.
pub(crate) fn checked_bytes(first_byte: u8) -> usize {
    let board = if first_byte & SET_UP_FLAG == 0 { 0 } else { BOARD_BYTES };
    board + usize::from(first_byte & !SET_UP_FLAG) * PLY_BYTES
}

fn encode_ply(ply: &Ply) -> [u8; PLY_BYTES] {
    let flags = (u8::from(ply.is_random) * RANDOM_FLAG) | (u8::from(ply.is_exact) * EXACT_FLAG);
    let [low, high] = ply.score.unwrap_or(NO_SCORE).to_le_bytes();
    [ply.square.index() as u8 | flags, low, high]
}

fn decode_ply(&[first, low, high]: &[u8; PLY_BYTES]) -> Ply {
    Ply {
        square: Square::first_of(1 << (first % 64)),
        score: Some(i16::from_le_bytes([low, high])).filter(|&score| score != NO_SCORE),
        is_exact: first & EXACT_FLAG != 0,
        is_random: first & RANDOM_FLAG != 0,
    }
}

/// Inverted, so that a run of zero bytes left by a crash is no valid game.
pub(crate) fn game_checksum(contents: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (!crc32fast::hash(contents)).to_le_bytes()
}

fn read_up_to(input: &mut impl Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    input.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn take<const BYTES: usize>(fields: &mut &[u8]) -> Result<[u8; BYTES], GamesError> {
    let (first, rest) = fields.split_first_chunk().ok_or(GamesError::Header)?;
    *fields = rest;
    Ok(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_past_a_wipe_out_is_refused_though_its_checksum_is_right() {
        let settings =
            Settings { seed: 0, shard: 0, shards: 1, depth: 1, solve_from: 0, checksum: 0 };
        let header = Header { version: Version::WithSetUps, settings };
        let read_back = |score| {
            let square = Square::first_of(1);
            let ply = Ply { square, score: Some(score), is_exact: true, is_random: false };
            let bytes =
                encode_game(&ScoredGame { start: Position::START.board(), plies: vec![ply] });
            let game = GamesReader::after(header, 6, &bytes[..]).next_game();
            game.map(|game| game.unwrap().plies[0].score).map_err(|error| error.to_string())
        };
        for score in [-6400, 6400] {
            assert_eq!(read_back(score), Ok(Some(score)));
        }
        for score in [-i16::MAX, -6401, 6401] {
            assert_eq!(read_back(score), Err("game 7: a score beyond 64 discs".to_owned()));
        }
    }
}
