//! What the targets in `.fuzz/` do with their input. Only `cargo fuzz` compiles this module.
//!
//! Each function reads the bytes, uses whatever was accepted as the program would, and panics if a
//! promise is broken.

use std::io::{self, BufRead, Cursor, Read};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use tempfile::TempDir;

use crate::app::arena::{Archive, Match, ResultFile, Standings};
use crate::app::learn::corpus::Corpus;
use crate::app::protocol::{self, Interrupter, Protocol};
use crate::board::{Position, Side};
use crate::book::{Book, Builder, Contempt, Effort, NEAR_EQUAL, Searchers};
use crate::engine::{Engine, Options};
use crate::eval::Evaluator;
use crate::eval::classic::Classic;
use crate::eval::network::{self, Architecture, Network};
use crate::notation::{Format, Hints, Reader, Record, parse_ggf, selfplay};
use crate::player::Player;
use crate::player::Session;
use crate::player::classic::{self, Genome};
use crate::search::{Limits, Stop};
use crate::util::random::stream;

const CHECKSUM_BYTES: usize = 4;
/// Deep enough to run sums of evaluations through the search.
const DEPTH: u8 = 2;

/// Every notation, WTHOR included. A record that was read survives being written in any format.
pub fn notation(bytes: &[u8]) {
    // Half of all inputs are read as with `--side`.
    let hints =
        Hints { side: bytes.len().is_multiple_of(2).then_some(Side::White), encoding: None };
    let items: Vec<_> = Reader::new(bytes).with_hints(hints).take(bytes.len() + 1).collect();
    assert!(items.len() <= bytes.len(), "the reader makes no progress");
    // The NBoard protocol and result files take GGF without the reader.
    let direct = parse_ggf(&String::from_utf8_lossy(bytes)).ok();
    for item in items.into_iter().chain(direct.map(Ok)) {
        match item {
            Ok(record) => Format::ALL.into_iter().for_each(|format| read_back(format, &record)),
            Err(error) => assert_printable(&error.to_string()),
        }
    }
}

fn read_back(format: Format, record: &Record) {
    let text = format.write(record);
    let items: Vec<_> = Reader::new(text.as_bytes()).collect();
    let [Ok(again)] = &items[..] else { panic!("{text}\nreads as {items:?}") };
    match format {
        Format::Board | Format::Diagram => assert_eq!(again.game.start(), record.game.position()),
        Format::Obf => {
            assert_eq!(again.game.start(), record.game.position());
            assert_eq!(again.scores, record.scores);
        }
        Format::Transcript => assert_eq!(again.game, record.game),
        Format::Ggf | Format::Pgn | Format::Sgf => {
            let names = |Record { metadata, .. }: &Record| {
                [&metadata.black, &metadata.white, &metadata.event].map(Clone::clone)
            };
            assert_eq!((&again.game, names(again)), (&record.game, names(record)), "{text}");
        }
    }
}

/// A message is one line, and cannot steer the terminal that shows it.
fn assert_printable(message: &str) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}

/// Books, self-play games and networks (which are also the checkpoints of training), each as it
/// is and with its checksums put right.
pub fn binary_files(bytes: &[u8]) {
    book(bytes);
    book(&with_checksum(bytes[..bytes.len().saturating_sub(CHECKSUM_BYTES)].to_vec()));
    games(bytes);
    games(&with_game_checksums(bytes));
    if bytes.starts_with(network::MAGIC) {
        weights(bytes);
    }
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn with_game_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let mut rest = bytes.get_mut(selfplay::HEADER_BYTES..).unwrap_or_default();
    while let Some(&mut first_byte) = rest.split_off_first_mut()
        && let Some(contents) = rest.split_off_mut(..selfplay::checked_bytes(first_byte))
        && let Some(checksum) = rest.split_off_mut(..CHECKSUM_BYTES)
    {
        checksum.copy_from_slice(&selfplay::game_checksum(contents));
    }
    bytes
}

fn book(bytes: &[u8]) {
    let book = match Book::from_bytes(bytes) {
        Ok(book) => book,
        Err(error) => return assert_printable(&error.to_string()),
    };
    assert_eq!(Book::from_bytes(book.bytes()).unwrap(), book);
    let (folder, engines) = (TempDir::new().unwrap(), &mut [engine(Evaluator::classic())]);
    let (path, stop) = (folder.path().join("book"), &Stop::default());
    // Searches as deep as the file says could take hours, so the book is only unpacked.
    stop.raise();
    let searchers = Searchers { engines, stop, is_repeatable: true };
    match Builder::new(book.clone(), None, &path, searchers) {
        Ok(builder) => assert_eq!(builder.into_book().size(), book.size()),
        Err(error) => assert_printable(&error.to_string()),
    }
    let (mut position, mut random) = (Position::START, stream(0, 0));
    while let Some(line) = book.pick(&position, Contempt::default(), NEAR_EQUAL, &mut random) {
        position = position.play(line.first_move).expect("a book move is legal");
    }
}

fn games(bytes: &[u8]) {
    /// Any λ that makes labels depend on each other.
    const LAMBDA: f32 = 0.5;
    if let Err(error) = Corpus::new(LAMBDA).add(&file_with(bytes)) {
        assert_printable(&error.to_string());
    }
}

/// No input is as long as a network, so it is laid over the start of a small one.
fn weights(bytes: &[u8]) {
    const MAGIC_AND_VERSION_BYTES: usize = 20;
    let second = include_bytes!("../../tests/fixtures/version2.weights").as_slice();
    let third = include_bytes!("../../tests/fixtures/version3.weights").as_slice();
    let whole = if bytes.starts_with(&second[..MAGIC_AND_VERSION_BYTES]) { second } else { third };
    let rest = whole[..whole.len() - CHECKSUM_BYTES].get(bytes.len()..).unwrap_or_default();
    match Network::from_bytes(&with_checksum([bytes, rest].concat())) {
        Ok(network) => search_on(network.into()),
        Err(error) => assert_printable(&error.to_string()),
    }
}

fn file_with(bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let path = FOLDER.path().join("input");
    fs::write(&path, bytes).unwrap();
    path
}

fn engine(evaluator: Evaluator) -> Engine {
    Engine::new(Options { hash_megabytes: 1, evaluator, ..Options::default() }).unwrap()
}

fn search_on(evaluator: Evaluator) {
    let analysis = engine(evaluator).search(&Position::START, &Limits::depth(DEPTH));
    assert!(analysis.best_move().is_some());
}

/// Classic weights, genomes and architectures.
pub fn edited_files(bytes: &[u8]) {
    match Architecture::parse(&String::from_utf8_lossy(bytes)) {
        Ok(parsed) => assert_eq!(Architecture::parse(&parsed.to_string()), Ok(parsed)),
        Err(error) => assert_printable(&error),
    }
    match Classic::from_bytes(bytes) {
        Ok(classic) => {
            assert_eq!(Classic::from_text(&classic.to_text()).unwrap(), classic);
            search_on(classic.into());
        }
        Err(error) => assert_printable(&error.to_string()),
    }
    match Genome::from_bytes(bytes) {
        Ok(genome) => {
            assert_eq!(Genome::from_text(&genome.to_text("")).unwrap(), genome);
            let (start, limits) = (&Position::START, Limits::default());
            classic::analyze(&genome, start, &limits, &Stop::default(), &mut stream(0, 0));
        }
        Err(error) => assert_printable(&error.to_string()),
    }
}

/// A result file, as `match --resume` and `match --report` read it.
pub fn match_results(bytes: &[u8]) {
    let path = file_with(bytes);
    let mut archive = Archive::pool();
    if let Err(error) = ResultFile::resume(&path, &mut archive) {
        assert_printable(&error.to_string());
    }
    for Match { tally, .. } in &archive.matches {
        assert_eq!(tally.pairs.elo().is_some(), tally.pairs.count() > 0);
    }
    let standings = Standings::new(&archive.matches, &[]).into_iter().flat_map(|it| it.rows);
    assert!(standings.filter_map(|row| row.rating).all(|it| (it.elo + it.error).is_finite()));
    assert!(fs::read(&path).unwrap() == bytes, "reading changed the file");
}

/// A GTP conversation, in an empty folder that no file name can leave.
pub fn gtp(bytes: &[u8]) {
    let folder = TempDir::new().unwrap();
    let home = env::current_dir().unwrap();
    env::set_current_dir(&folder).unwrap();
    let confined = bytes.iter().map(|&byte| if b"/\\".contains(&byte) { b'_' } else { byte });
    let output = converse(Protocol::Gtp, Book::built_in(), None, confined.collect());
    env::set_current_dir(home).unwrap();

    assert!(output.is_empty() || output.ends_with("\n\n"), "{output:?}");
    let mut replies = output.split_terminator("\n\n");
    assert!(replies.all(|reply| reply.starts_with(['=', '?'])), "{output:?}");
}

/// An NBoard conversation, after which the engine still answers.
pub fn nboard(bytes: &[u8]) {
    let folder = TempDir::new().unwrap();
    let book = Book::new(Effort::Depth(DEPTH));
    let input = [bytes, b"\nping 7\n"].concat();
    let book_file = Some(folder.path().join("learned.book"));
    let output = converse(Protocol::Nboard, Arc::new(book), book_file, input);

    assert!(output.is_ascii(), "{output:?}");
    let may_quit = String::from_utf8_lossy(bytes).contains("quit");
    assert!(may_quit || output.ends_with("pong 7\n"), "{output:?}");
}

fn converse(
    protocol: Protocol,
    book: Arc<Book>,
    book_file: Option<PathBuf>,
    input: Vec<u8>,
) -> String {
    let mut player = Player::engine(0);
    player.book = Some(book);
    let mut session = Session::new(player, engine(Evaluator::network()), Limits::depth(DEPTH));
    session.book_file = book_file;
    let interrupter = Interrupter::default();
    let input = Impatient { input: Cursor::new(input), interrupter: interrupter.clone() };
    let mut output = Vec::new();
    protocol::serve(Some(protocol), session, input, &mut output, interrupter).unwrap();
    String::from_utf8(output).unwrap()
}

/// Input that stops the search of each line before handing it over, so that every search ends
/// after its first iteration, whatever limits the commands have set.
struct Impatient {
    input: Cursor<Vec<u8>>,
    interrupter: Interrupter,
}

impl Read for Impatient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.interrupter.abandon();
        self.input.read(buffer)
    }
}

impl BufRead for Impatient {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.interrupter.abandon();
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.input.consume(length);
    }
}
