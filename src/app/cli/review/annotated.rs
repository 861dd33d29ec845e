//! The file that `--annotate` writes. It may be the very file that is reviewed, so it is replaced
//! only if the new games hold all that a person has put into the old ones.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use crate::app::cli::console::complain;
use crate::app::cli::options::{check_destination, usage_error};
use crate::app::cli::pipeline::PipelineArguments;
use crate::notation::{self, Format, Hints, LeftOut, Record};
use crate::review::annotate::without_review;
use crate::util::storage::{is_same_file, refuse_irregular, write_atomically};

const REMEDY: &str = "choose another name, or give --overwrite";

pub(super) struct AnnotatedFile<'a> {
    path: &'a Path,
    format: Format,
    /// How to read the file, if it is also an input.
    hints: Hints,
    may_overwrite: bool,
}

impl<'a> AnnotatedFile<'a> {
    /// Finds the common mistakes in the name before the work rather than after it.
    pub fn new(
        path: &'a Path,
        input: &PipelineArguments,
        may_overwrite: bool,
    ) -> anyhow::Result<AnnotatedFile<'a>> {
        let format =
            Format::of_game_file(path).filter(|it| matches!(it, Format::Sgf | Format::Pgn));
        let format = format.ok_or_else(|| usage_error("--annotate needs a .sgf or .pgn file"))?;
        let is_input = input.files.iter().any(|file| is_same_file(path, file));
        let hints = if is_input { input.hints.into() } else { Hints::default() };
        let file = AnnotatedFile { path, format, hints, may_overwrite };
        let check = || {
            check_destination(path)?;
            refuse_irregular(path)?;
            file.existing_games().map(drop)
        };
        check().with_context(|| file.failure())?;
        Ok(file)
    }

    pub fn write(&self, records: &[Record]) -> anyhow::Result<()> {
        self.replace(records).with_context(|| self.failure())
    }

    fn replace(&self, records: &[Record]) -> anyhow::Result<()> {
        ensure!(!records.is_empty(), "no game was reviewed");
        let mut unmatched = self.existing_games()?;
        let (mut text, mut left_out) = (String::new(), LeftOut::default());
        for record in records {
            if !unmatched.is_empty() {
                unmatched.remove(&self.format.write(&without_review(record)));
            }
            left_out |= self.format.left_out(record);
            text += &record.unless_damaged(self.format.write(record) + self.format.separator())?;
        }
        ensure!(unmatched.is_empty(), "it holds games or comments that would be lost; {REMEDY}");
        write_atomically(self.path, text.as_bytes())?;
        if let Some(warning) = left_out.warning(self.format) {
            complain(&format!("warning: {}: {warning}", self.path.display()));
        }
        Ok(())
    }

    /// The games that the file has now, each as it would be written without a review's notes.
    fn existing_games(&self) -> anyhow::Result<HashSet<String>> {
        if self.may_overwrite || !self.path.exists() {
            return Ok(HashSet::new());
        }
        let records = notation::open(self.path)?.with_hints(self.hints);
        let records: Vec<Record> = records
            .collect::<Result<_, _>>()
            .map_err(|fault| anyhow!("part of it cannot be read ({fault}); {REMEDY}"))?;
        if let Some(loss) = self.format.loss_in_rewriting(&fs::read(self.path)?, &records) {
            bail!("it would lose {loss}; {REMEDY}");
        }
        Ok(records.iter().map(|record| self.format.write(&without_review(record))).collect())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
