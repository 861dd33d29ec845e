//! The games that a match starts from: reading them, and making new ones from random lines that
//! our own engine finds about even.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use rand::seq::IteratorRandom;

use crate::board::{Move, Side, Square};
use crate::engine::Engine;
use crate::eval::DISC;
use crate::game::Game;
use crate::notation::{self, Hints, ReadError, Record, Warning, balanced_openings};
use crate::search::Limits;
use crate::util::parallel;
use crate::util::random::{Random, stream};

/// This limit is many times the largest list in use, and still fits in memory.
const MAX_OPENINGS: usize = 1_000_000;

/// At least one opening, and none in which the game is over.
pub(crate) struct Openings(Vec<Game>);

#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub(crate) struct OpeningsError {
    file: String,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("opening {0} is a finished game; --opening-plies cuts games short")]
    Finished(usize),
    #[error("more than the limit of {MAX_OPENINGS} openings")]
    TooMany,
    #[error("no opening")]
    Empty,
}

impl Openings {
    /// The built-in openings, each cut to at most `plies` moves.
    pub fn built_in(plies: Option<usize>) -> Result<Openings, OpeningsError> {
        Openings::collect(balanced_openings().iter().map(|game| Ok(game.clone().into())), plies)
            .map_err(|cause| OpeningsError { file: "the built-in openings".into(), cause })
    }

    /// The records of a file in any notation, each cut to at most `plies` moves.
    pub fn read(
        path: &Path,
        hints: Hints,
        plies: Option<usize>,
    ) -> Result<(Openings, Vec<Warning>), OpeningsError> {
        let read = || {
            let mut reader = notation::open(path).map_err(ReadError::from)?.with_hints(hints);
            Ok((Openings::collect(&mut reader, plies)?, reader.take_warnings()))
        };
        read().map_err(|cause| OpeningsError { file: path.display().to_string(), cause })
    }

    fn collect(
        records: impl Iterator<Item = Result<Record, ReadError>>,
        plies: Option<usize>,
    ) -> Result<Openings, Cause> {
        let mut games = Vec::new();
        for record in records {
            let mut game = record?.game;
            while plies.is_some_and(|plies| game.moves().len() > plies) {
                game.undo();
            }
            if game.position().is_over() {
                return Err(Cause::Finished(games.len() + 1));
            }
            if games.len() == MAX_OPENINGS {
                return Err(Cause::TooMany);
            }
            games.push(game);
        }
        if games.is_empty() { Err(Cause::Empty) } else { Ok(Openings(games)) }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The count and a checksum, which depend on the positions and not on their notation.
    pub fn fingerprint(&self) -> String {
        let mut checksum = crc32fast::Hasher::new();
        for position in self.0.iter().flat_map(Game::positions) {
            checksum.update(&position.discs(Side::Black).to_le_bytes());
            checksum.update(&position.discs(Side::White).to_le_bytes());
            checksum.update(&[u8::from(position.side_to_move() == Side::Black)]);
        }
        format!("{}:{:08x}", self.count(), checksum.finalize())
    }

    pub fn into_games(self) -> Vec<Game> {
        self.0
    }
}

/// The length of an opening, as in the XOT lists that tournaments use.
const PLIES: usize = 8;
/// The four first moves are mirror images, so every opening begins with f5.
const FIRST_MOVE: Move = Move::Place(Square::new(5, 4).unwrap());
/// The largest advantage that an opening may give.
const BALANCE: i32 = 2 * DISC;
/// Most random lines are lopsided. A shallow search rejects those beyond this margin cheaply.
const SCREEN_DEPTH: u8 = 4;
const SCREEN_BALANCE: i32 = 6 * DISC;
/// The jobs judge this many random lines at a time.
const BATCH: usize = 256;
/// After this many lines, nearly every position of eight plies has come up.
const MAX_LINES: usize = 2_000_000;

/// Up to `count` openings that are balanced at `depth` and distinct up to symmetry; fewer if no
/// more are found. The result depends on the seed and the evaluator, but not on how many `engines`
/// work.
pub(crate) fn generate_openings(
    count: usize,
    depth: u8,
    seed: u64,
    engines: &mut [Engine],
    mut progress: impl FnMut(usize),
) -> io::Result<Vec<Game>> {
    let mut random = stream(seed, 0);
    let mut seen = HashSet::new();
    let mut openings = Vec::new();
    for _ in 0..MAX_LINES / BATCH {
        let mut batch: Vec<Game> = (0..BATCH).filter_map(|_| random_line(&mut random)).collect();
        batch.retain(|line| seen.insert(line.position().board().canonical()));
        let balanced = parallel::map_with(batch.len(), engines, |engine, index| {
            is_balanced(&batch[index], engine, depth).then(|| batch[index].clone())
        })?;
        openings.extend(balanced.into_iter().flatten());
        openings.truncate(count);
        progress(openings.len());
        if openings.len() == count {
            break;
        }
    }
    Ok(openings)
}

fn random_line(random: &mut Random) -> Option<Game> {
    let mut line = Game::default();
    line.play(FIRST_MOVE).ok()?;
    while line.moves().len() < PLIES {
        line.play(line.position().legal_moves().choose(random)?).ok()?;
    }
    Some(line)
}

fn is_balanced(line: &Game, engine: &mut Engine, depth: u8) -> bool {
    let stages = [(SCREEN_DEPTH.min(depth), SCREEN_BALANCE), (depth, BALANCE)];
    stages.into_iter().all(|(depth, margin)| {
        engine.clear();
        engine.search(&line.position(), &Limits::depth(depth)).score.hundredths().abs() <= margin
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::num::NonZeroUsize;

    use super::*;
    use crate::engine::Options;
    use crate::notation::Reader;

    #[test]
    fn the_built_in_openings_are_thousands_and_distinct_up_to_symmetry() {
        let games = Openings::built_in(None).unwrap().into_games();
        let boards: HashSet<_> =
            games.iter().map(|game| game.position().board().canonical()).collect();
        assert_eq!(boards.len(), games.len());
        assert!(games.len() >= 2000);
    }

    #[test]
    fn the_fingerprint_follows_the_games_and_not_their_spelling() {
        let fingerprint = |text: &str, plies| {
            Openings::collect(Reader::new(text.as_bytes()), plies).unwrap().fingerprint()
        };
        let plain = fingerprint("f5d6\nf5f6\n", None);
        assert_eq!(plain, fingerprint("1. F5 D6 2. C3\nF5 F6\n", Some(2)));
        assert_ne!(plain, fingerprint("f5f6\nf5d6\n", None));
    }

    #[test]
    fn openings_are_even_distinct_and_the_same_for_any_number_of_jobs() {
        let engines = |jobs| Engine::several(&Options::default(), jobs).unwrap();
        let generate = |jobs| generate_openings(60, 2, 1, &mut engines(jobs), |_| {}).unwrap();
        let openings = generate(NonZeroUsize::MIN);
        assert_eq!(openings, generate(NonZeroUsize::new(3).unwrap()));

        let boards = openings.iter().map(|opening| opening.position().board().canonical());
        assert_eq!(boards.collect::<HashSet<_>>().len(), 60);
        let mut engine = Engine::new(Options::default()).unwrap();
        for opening in openings {
            engine.clear();
            let score = engine.search(&opening.position(), &Limits::depth(2)).score;
            assert!(score.hundredths().abs() <= BALANCE);
            assert_eq!(opening.moves().len(), PLIES);
        }
    }
}
