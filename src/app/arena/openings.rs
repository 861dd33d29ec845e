//! The games that a match starts from.

use std::path::Path;

use crate::board::Side;
use crate::game::{BALANCED_OPENINGS, Game};
use crate::notation::{self, Hints, ReadError, Reader, Record, Warning};

/// Many times the largest list in use, yet well within memory.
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
        Openings::collect(Reader::new(BALANCED_OPENINGS.as_bytes()), plies)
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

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
}
