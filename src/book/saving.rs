//! Saving a book without losing what another program has added to its file.

use std::io;
use std::path::Path;

use super::file::check_length;
use super::{Book, BookError};
use crate::util::update::update_atomically;

/// Why a book could not be saved. Its file is then as it was.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Book(#[from] BookError),
    #[error("it now holds a book of another depth")]
    Replaced,
}

impl Book {
    /// Replaces the file in one step, first taking in what other programs have added to it.
    pub(crate) fn save(&mut self, path: &Path) -> Result<(), SaveError> {
        update_atomically(path, || {
            if path.is_file() {
                self.merge(Book::load(path)?)?;
            }
            let bytes = self.to_bytes();
            // A book that could not be loaded again must not replace one that can.
            check_length(&bytes)?;
            Ok(bytes)
        })
    }

    fn merge(&mut self, other: Book) -> Result<(), SaveError> {
        if other.depth != self.depth {
            return Err(SaveError::Replaced);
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
}
