//! WTHOR, the binary database of the French federation: games in `.wtb`, names in `.jou` and
//! `.trn`.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::encoding::Encoding;
use super::error::{Cause, Concern, Place, ReadError};
use super::lines::read_up_to;
use super::record::{Metadata, Outcome, PerfectPlay, Record};
use super::replay;
use crate::board::{Move, Square};
use crate::game::Game;

pub(super) const HEADER_LENGTH: usize = 16;
const GAME_LENGTH: usize = 68;
const PLAYER_LENGTH: usize = 20;
const TOURNAMENT_LENGTH: usize = 26;
/// Games refer to names by 16 bits, so later names are not read.
const MAX_NAMES: usize = 1 << u16::BITS;

/// A file begins with the century it was written in, or 0 if undated. No text begins with such a
/// byte.
pub(super) fn may_begin_with(byte: u8) -> bool {
    matches!(byte, 0 | 19..=21)
}

/// Whether these first bytes, of which there may be fewer than a header, hold a date.
pub(super) fn is_header(bytes: &[u8]) -> bool {
    match *bytes {
        [19..=21, _, 0..=12, 0..=31, ..] => true,
        [0, 0, 0, 0, ..] => bytes.iter().take(HEADER_LENGTH).any(|&byte| byte != 0),
        _ => false,
    }
}

#[derive(Clone, Copy, Default)]
struct Header {
    games: u32,
    year: u16,
    /// From how many empty squares the theoretical score was computed.
    empties: u8,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Header, Cause> {
        if bytes.len() < HEADER_LENGTH {
            return Err(Cause::Truncated("the WTHOR header is incomplete"));
        }
        let games = u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]);
        let (names, year) = (number_at(bytes, 8), number_at(bytes, 10));
        match (bytes[12], bytes[13]) {
            _ if games == 0 && names > 0 => {
                Err(Cause::Inconsistent("a WTHOR file of names; give the .wtb file beside it"))
            }
            (0 | 8, 0) => Ok(Header { games, year, empties: bytes[14] }),
            (0 | 8, _) => Err(Cause::Inconsistent("WTHOR solitaire puzzles are not supported")),
            (size, _) => Err(Cause::BoardSize(size.to_string())),
        }
    }
}

fn number_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

/// The contents of the name files. Games load without them.
#[derive(Clone, Default)]
pub(crate) struct Names {
    players: Vec<String>,
    tournaments: Vec<String>,
}

impl Names {
    /// The names that lie beside a file of games, in the encoding given or else the usual one.
    pub(super) fn beside(games: &Path, encoding: Option<Encoding>) -> Names {
        let folder = games.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut names = Names::default();
        for extension in [".jou", ".trn"] {
            match read_names(folder.unwrap_or(Path::new(".")), extension) {
                Ok(bytes) => _ = names.take_from(extension, &bytes, encoding),
                Err(error) => log::debug!("no {extension} names: {error}"),
            }
        }
        names
    }

    /// Takes the names from a file if its extension is that of a file of names, and says so.
    pub fn take_from(&mut self, file: &str, bytes: &[u8], encoding: Option<Encoding>) -> bool {
        let (names, length) = match file.to_ascii_lowercase().rsplit_once('.') {
            Some((_, "jou")) => (&mut self.players, PLAYER_LENGTH),
            Some((_, "trn")) => (&mut self.tournaments, TOURNAMENT_LENGTH),
            _ => return false,
        };
        let name = |record: &[u8]| {
            let name = record.split(|&byte| byte == 0).next().unwrap_or_default();
            encoding.unwrap_or(Encoding::WESTERN).decode(name).0.trim_end().to_owned()
        };
        let records = bytes.get(HEADER_LENGTH..).unwrap_or_default().chunks_exact(length);
        *names = records.take(MAX_NAMES).map(name).collect();
        true
    }

    /// Says where the names that are missing would come from.
    pub(super) fn concern(&self) -> Option<Concern> {
        match (self.players.is_empty(), self.tournaments.is_empty()) {
            (true, true) => Some(Concern::NoNames("players or events", "WTHOR.JOU and WTHOR.TRN")),
            (true, false) => Some(Concern::NoNames("players", "WTHOR.JOU")),
            (false, true) => Some(Concern::NoNames("events", "WTHOR.TRN")),
            (false, false) => None,
        }
    }
}

fn read_names(folder: &Path, extension: &str) -> io::Result<Vec<u8>> {
    let paths: Vec<_> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    let path = ["wthor", "wth"].iter().find_map(|stem| {
        let wanted = format!("{stem}{extension}");
        let is_wanted =
            |path: &Path| path.file_name().is_some_and(|n| n.eq_ignore_ascii_case(&wanted));
        paths.iter().find(|path| is_wanted(path) && path.is_file())
    });
    let mut file = BufReader::new(File::open(path.ok_or(io::ErrorKind::NotFound)?)?);
    let mut bytes = Vec::new();
    read_up_to(&mut file, HEADER_LENGTH + MAX_NAMES * TOURNAMENT_LENGTH, &mut bytes)?;
    Ok(bytes)
}

pub(super) struct WthorReader<R> {
    input: R,
    names: Names,
    header: Header,
    games_left: u32,
    games_read: u64,
    /// Set by a fault after which no further game can be found.
    has_ended: bool,
}

impl<R: BufRead> WthorReader<R> {
    pub fn new(input: R, names: Names) -> WthorReader<R> {
        let header = Header::default();
        WthorReader { input, names, header, games_left: 0, games_read: 0, has_ended: false }
    }

    pub fn read(&mut self) -> Result<Option<Record>, ReadError> {
        if self.has_ended {
            return Ok(None);
        }
        let bytes = self.next_game();
        self.has_ended = !matches!(bytes, Ok(Some(_)));
        let Some(bytes) = bytes? else { return Ok(None) };
        let place = Place::Game(self.games_read);
        let game = replay_moves(&bytes[8..]).map_err(|cause| cause.at(place))?;
        Ok(Some(Record { metadata: self.metadata(&bytes), place: Some(place), ..game.into() }))
    }

    fn next_game(&mut self) -> Result<Option<Vec<u8>>, ReadError> {
        let mut bytes = Vec::new();
        // Another header may follow the last game, as after `cat *.wtb`.
        while self.games_left == 0 {
            if read_up_to(&mut self.input, HEADER_LENGTH, &mut bytes)?.is_empty() {
                return Ok(None);
            }
            if !is_header(&bytes) {
                let cause =
                    Cause::Inconsistent("more data follows the games that the header counts");
                return Err(cause.at(Place::Game(self.games_read + 1)));
            }
            self.header = Header::read(&bytes).map_err(Cause::in_file)?;
            self.games_left = self.header.games;
            bytes.clear();
        }
        self.games_left -= 1;
        self.games_read += 1;
        if read_up_to(&mut self.input, GAME_LENGTH, &mut bytes)?.len() < GAME_LENGTH {
            let cause = Cause::Truncated("it ends before the games that its header counts");
            return Err(cause.at(Place::Game(self.games_read)));
        }
        Ok(Some(bytes))
    }

    fn metadata(&self, game: &[u8]) -> Metadata {
        let name = |names: &[String], offset| {
            names.get(usize::from(number_at(game, offset))).filter(|name| !name.is_empty()).cloned()
        };
        let margin = |black_discs: u8| (black_discs <= 64).then(|| 2 * i32::from(black_discs) - 64);
        let empties = self.header.empties.into();
        Metadata {
            event: name(&self.names.tournaments, 0),
            black: name(&self.names.players, 2),
            white: name(&self.names.players, 4),
            date: (self.header.year > 0).then(|| self.header.year.to_string()),
            result: margin(game[6]).map(|margin| Outcome::Margin(margin.into())),
            perfect_play: margin(game[7])
                .filter(|_| empties > 0)
                .map(|margin| PerfectPlay { empties, margin }),
            ..Metadata::default()
        }
    }
}

/// A move is ten times its row plus its column, both from 1. Zeros pad a short game.
fn replay_moves(codes: &[u8]) -> Result<Game, Cause> {
    let length = codes.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
    let mut game = Game::with_room();
    for &code in &codes[..length] {
        let from_zero = |digit: u8| usize::from(digit.wrapping_sub(1));
        let square = Square::new(from_zero(code % 10), from_zero(code / 10));
        let square =
            square.ok_or_else(|| replay::unreadable_move(&game, &format!("byte {code}")))?;
        replay::play(&mut game, Move::Place(square))?;
    }
    Ok(game)
}
