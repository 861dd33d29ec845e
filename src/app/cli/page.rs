//! What the HTML pages of `--html` share.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::options::check_destination;
use crate::util::storage::is_same_file;

/// How much of an existing file is searched for the generator tag that marks our pages.
const HEAD_BYTES: u64 = 1024;

pub(super) struct PageKind {
    pub name: &'static str,
    /// How the content of its `<meta name="generator">` begins.
    pub generator: &'static str,
    /// What the command's other files are called in a message.
    pub others: &'static str,
}

impl PageKind {
    /// Finds the common mistakes in `--html` before the work rather than after it. A page replaces
    /// only an older one of its kind: `--html *.pgn` must not cost the first game.
    pub fn check_destination(&self, path: &Path, others: &[PathBuf]) -> anyhow::Result<()> {
        check_destination(path)?;
        ensure!(!others.iter().any(|other| is_same_file(path, other)), "it is {}", self.others);
        let mut head = Vec::new();
        if path.is_file() {
            File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        }
        let mark = format!(r#"<meta name="generator" content="{}"#, self.generator);
        let is_ours = String::from_utf8_lossy(&head).contains(&mark);
        ensure!(head.is_empty() || is_ours, "it exists, and is not a {} page", self.name);
        Ok(())
    }
}
