//! Changing a book in its file: searching in rounds, merging, and saving between rounds.
//!
//! All estimates in a book come from one evaluator, since negamax compares them with each other.
//! Every way into a book leads through [`Builder`], which holds to that.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::Path;
use std::time::Instant;

use super::entry::{Entry, position_of};
use super::file::{Header, check_length};
use super::graph::{Aim, Graph, Growth, Shard, Task};
use super::{Book, BookError, Effort};
use crate::board::Board;
use crate::engine::Engine;
use crate::game::Game;
use crate::search::{ALWAYS_SOLVED_EMPTIES, Stop};
use crate::util::parallel;
use crate::util::update::update_atomically;

/// A save takes time in proportion to the book. After one, searches get this many times as long, so
/// that shallow searches into a large book do not spend their time saving.
const WORK_PER_SAVE: u32 = 10;
/// A round adds the size of the book divided by this, and at most [`MAX_ROUND`] positions.
const POSITIONS_PER_ADDITION: usize = 32;
const MAX_ROUND: usize = 64;
/// Shards all grow the same book until it has this many positions for each of them, so that each
/// owns some of the best lines.
const COMMON_POSITIONS_PER_SHARD: usize = 64;
/// A game is followed to here, where every search is a proof.
const LAST_LEARNED_EMPTIES: u32 = ALWAYS_SOLVED_EMPTIES;
/// A book that names no evaluator has this many of its positions searched again. Another evaluator
/// hardly ever gives the same score to a hundredth of a disc, while threads or another size of
/// table change only some scores. Half of them must agree.
const SAMPLE_SIZE: usize = 16;

/// Why a book could not be changed. Its file is then as it was last saved.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(
        "its scores are from another evaluator; use the --eval or --weights that made it, or search \
         its positions anew with `outflank book rescore NEW --from OLD`"
    )]
    OtherEvaluator,
    #[error("another program has put the scores of another evaluator there")]
    Replaced,
    #[error("interrupted before any change")]
    Interrupted,
}

/// The engines that search for a book: one for each job, all with the same evaluator.
pub(crate) struct Searchers<'a> {
    pub engines: &'a mut [Engine],
    pub stop: &'a Stop,
    /// Whether each search begins with an empty table, so that no result depends on which job gave
    /// it. The positions of one game are searched faster without that.
    pub is_repeatable: bool,
}

impl Searchers<'_> {
    fn evaluator(&self) -> u32 {
        self.engines[0].evaluator().checksum()
    }

    /// The results of those searches that ran to their end.
    fn search(&mut self, tasks: &[Task]) -> io::Result<Vec<(Board, Entry)>> {
        let Searchers { stop, is_repeatable, .. } = *self;
        let results = parallel::map_with(tasks.len(), self.engines, |engine, index| {
            let Task { board, effort, width, kept } = tasks[index];
            if stop.is_raised() {
                return None;
            }
            if is_repeatable {
                engine.clear();
            }
            let position = position_of(board);
            let others = position.legal_moves().count().saturating_sub(kept.count_ones() as usize);
            let limits = effort.limits(engine, &position, width.min(others).max(1), kept);
            let analysis = engine.search_with(&position, &limits, stop, |_| {});
            (!stop.is_raised()).then(|| (board, Entry::new(&analysis, effort, kept)))
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    /// The checksum of the evaluator behind a book's estimates, or `None` if it has only proofs. A
    /// book that names none must be from the evaluator of these engines.
    fn evaluator_of(
        &mut self,
        header: Header,
        entries: &[(Board, Entry)],
    ) -> Result<Option<u32>, BuildError> {
        let estimates: Vec<_> = entries.iter().filter(|(_, entry)| !entry.is_solved).collect();
        if estimates.is_empty() || header.evaluator.is_some() {
            return Ok(header.evaluator.filter(|_| !estimates.is_empty()));
        }
        let sample = estimates.iter().step_by(estimates.len().div_ceil(SAMPLE_SIZE));
        let tasks =
            Vec::from_iter(sample.clone().map(|(at, it)| Task::repeating(*at, it, it.effort)));
        let was_repeatable = std::mem::replace(&mut self.is_repeatable, true);
        let again = self.search(&tasks);
        self.is_repeatable = was_repeatable;
        let again = again?;
        let agreeing =
            sample.zip(&again).filter(|(old, new)| old.1.scored[0].1 == new.1.scored[0].1);
        if again.len() < tasks.len() {
            Err(BuildError::Interrupted)
        } else if 2 * agreeing.count() < tasks.len() {
            Err(BuildError::OtherEvaluator)
        } else {
            Ok(Some(self.evaluator()))
        }
    }
}

fn entries_of(book: &Book) -> Result<Vec<(Board, Entry)>, BookError> {
    book.packed.entries().collect()
}

/// A book that grows. If it is stopped, the same calls on the saved book go on from there.
pub(crate) struct Builder<'a> {
    graph: Graph,
    path: &'a Path,
    searchers: Searchers<'a>,
    /// The book as it was opened or last saved. A file that differs was changed by another program.
    saved: Book,
    has_changes: bool,
    next_save: Instant,
}

impl<'a> Builder<'a> {
    /// Writes nothing yet. An `effort` replaces the book's own for new positions.
    pub fn new(
        book: Book,
        effort: Option<Effort>,
        path: &'a Path,
        mut searchers: Searchers<'a>,
    ) -> Result<Builder<'a>, BuildError> {
        let entries = entries_of(&book)?;
        let evaluator = searchers.evaluator_of(book.packed.header, &entries)?;
        let graph =
            Graph::new(Header { effort: effort.unwrap_or(book.effort()), evaluator }, entries);
        let next_save = Instant::now();
        Ok(Builder { graph, path, searchers, saved: book, has_changes: true, next_save })
    }

    /// The book as it is now, saved or not.
    pub fn into_book(self) -> Book {
        if self.has_changes { Book { packed: self.graph.pack() } } else { self.saved }
    }

    /// Extends the most promising lines until the book has `size` positions, or a shard has added
    /// its share of them. The rounds do not depend on `size`, which the last may overshoot.
    /// `progress` gets the size that all shards together would have reached.
    pub fn grow(
        &mut self,
        size: usize,
        growth: Growth,
        shard: Option<Shard>,
        mut progress: impl FnMut(usize),
    ) -> Result<(), BuildError> {
        self.begin()?;
        let shards = shard.map_or(1, |shard| usize::from(shard.count));
        let common_size = if shard.is_some() { shards * COMMON_POSITIONS_PER_SHARD } else { size };
        if shard.is_none() {
            self.graph.forget_shards();
        }
        let count = |graph: &Graph, shard| graph.entries().filter(|it| it.1.shard == shard).count();
        let is_begun = self.graph.entries().any(|(_, entry)| entry.shard.is_some());
        let mut reached = self.graph.size();
        self.graph.aim_at(Aim::Extend(growth), shard.filter(|_| is_begun));
        while !is_begun && self.extend(reached < common_size.min(size), None)?.is_some() {
            reached = self.graph.size();
            progress(reached);
        }
        if let Some(shard) = shard {
            self.graph.aim_at(Aim::Extend(growth), Some(shard));
            reached = count(&self.graph, None) + shards * count(&self.graph, Some(shard.index));
            while let Some(added) = self.extend(reached < size, Some(shard.index))? {
                reached += shards * added;
                progress(reached);
            }
        }
        self.save()
    }

    /// One round of growth, and the number of positions that it added; `None` if there was no more.
    fn extend(
        &mut self,
        wants_more: bool,
        shard: Option<u16>,
    ) -> Result<Option<usize>, BuildError> {
        if self.widen()? {
            return Ok(Some(0));
        }
        let count = (self.graph.size() / POSITIONS_PER_ADDITION).clamp(1, MAX_ROUND);
        let tasks = if wants_more { self.graph.cheapest(count) } else { Vec::new() };
        Ok(self.whole_round(&tasks, shard)?.then_some(tasks.len()))
    }

    /// Searches the positions that matter most again, until `count` have had this effort, or a
    /// shard has its share of them. `progress` is as in [`Builder::grow`].
    pub fn deepen(
        &mut self,
        effort: Effort,
        count: usize,
        shard: Option<Shard>,
        mut progress: impl FnMut(usize),
    ) -> Result<(), BuildError> {
        self.begin()?;
        self.graph.aim_at(Aim::Deepen(effort), shard);
        let shards = shard.map_or(1, |shard| usize::from(shard.count));
        let is_deep = |&(board, entry): &(Board, &Entry)| {
            entry.effort >= effort && shard.is_none_or(|shard| shard.owns(board, entry))
        };
        let mut reached = shards * self.graph.entries().filter(is_deep).count();
        // Positions that no line from the start leads to, as from set-up games, come last.
        let mut unreachable = Vec::new();
        loop {
            while self.widen()? {}
            let round = count.saturating_sub(reached).div_ceil(shards).min(MAX_ROUND);
            let mut tasks = self.graph.cheapest(round);
            if tasks.is_empty() && round > 0 {
                if unreachable.is_empty() {
                    let graph = &self.graph;
                    unreachable
                        .extend(graph.entries().filter_map(|it| graph.deepening(it.0, it.1)));
                }
                tasks = unreachable.split_off(unreachable.len().saturating_sub(round));
            }
            if !self.whole_round(&tasks, None)? {
                return self.save();
            }
            reached += shards * tasks.len();
            progress(reached);
        }
    }

    /// Adds the positions of each game, up to the one after `plies` moves. `progress` gets the
    /// number of games that are done.
    pub fn add(
        &mut self,
        games: &[Game],
        plies: usize,
        mut progress: impl FnMut(usize),
    ) -> Result<(), BuildError> {
        self.begin()?;
        let stop = self.searchers.stop;
        for (game, done) in games.iter().zip(1..).take_while(|_| !stop.is_raised()) {
            let mut seen = BTreeSet::new();
            let tasks: Vec<_> = (game.positions()[..=game.moves().len().min(plies)].iter())
                .filter(|position| {
                    position.empties() >= LAST_LEARNED_EMPTIES && !position.is_over()
                })
                .map(|position| position.board().canonical())
                .filter(|&board| self.graph.entry(board).is_none() && seen.insert(board))
                .map(|board| self.graph.new_task(board))
                .collect();
            let results = self.searchers.search(&tasks)?;
            self.record(results)?;
            progress(done);
        }
        while self.widen()? {}
        self.save()
    }

    /// Adds the positions of a book of any evaluator by searching them anew, with `effort` or else
    /// with the one that each had. Proofs are copied. `progress` gets the number that are done.
    pub fn rescore(
        &mut self,
        other: &Book,
        effort: Option<Effort>,
        mut progress: impl FnMut(usize),
    ) -> Result<(), BuildError> {
        let mut entries = entries_of(other)?;
        self.begin()?;
        let boards = HashSet::<Board>::from_iter(entries.iter().map(|it| it.0));
        entries.retain(|&(board, _)| self.graph.entry(board).is_none());
        let (proofs, mut estimates): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|it| it.1.is_solved);
        self.record(proofs)?;
        // Only the moves that leave the book are searched. With the ends of the lines first, the
        // values are right at every save.
        estimates.sort_by_key(|(board, entry)| entry.height(*board));
        let mut done = other.size() - estimates.len();
        for round in estimates.chunks(MAX_ROUND) {
            let task = |(board, entry): &(Board, Entry)| {
                Task::repeating(*board, entry, effort.unwrap_or(entry.effort))
                    .leaving(entry, |child| boards.contains(&child))
            };
            if !self.whole_round(&Vec::from_iter(round.iter().map(task)), None)? {
                break;
            }
            done += round.len();
            progress(done);
        }
        while self.widen()? {}
        self.save()
    }

    /// Takes in the positions of a book of the same evaluator, keeping the better search of each.
    /// It does not save, so that one bad book among several leaves the file as it was.
    pub fn merge(&mut self, other: &Book) -> Result<(), BuildError> {
        let entries = entries_of(other)?;
        let evaluator = self.searchers.evaluator_of(other.packed.header, &entries)?;
        self.adopt(evaluator)?;
        self.take_in(entries);
        self.graph.forget_shards();
        Ok(())
    }

    /// Replaces the file, after taking in what other programs have added to it.
    pub fn save(&mut self) -> Result<(), BuildError> {
        if !self.has_changes {
            return Ok(());
        }
        let (started, path, mut written) = (Instant::now(), self.path, None);
        update_atomically(path, || {
            if path.metadata().is_ok_and(|file| file.len() > 0) {
                self.catch_up_with(&Book::load(path)?)?;
            }
            let packed = written.insert(self.graph.pack());
            // A book that could not be loaded again must not replace one that can.
            check_length(packed.bytes())?;
            Ok::<_, BuildError>(packed.bytes().to_vec())
        })?;
        self.saved = Book { packed: written.expect("the update has asked for the contents") };
        self.has_changes = false;
        self.next_save = Instant::now() + started.elapsed() * WORK_PER_SAVE;
        Ok(())
    }

    fn catch_up_with(&mut self, file: &Book) -> Result<(), BuildError> {
        if *file == self.saved {
            return Ok(());
        }
        let mut entries = entries_of(file)?;
        let evaluator = file.packed.header.evaluator;
        if evaluator.is_none() {
            // Only what is new in a file of version 1 is of unknown origin.
            entries.retain(|(board, entry)| self.graph.gains_by(*board, entry));
        }
        if entries.iter().any(|(_, entry)| !entry.is_solved)
            && (evaluator.is_none() || self.adopt(evaluator).is_err())
        {
            return Err(BuildError::Replaced);
        }
        self.take_in(entries);
        Ok(())
    }

    fn take_in(&mut self, mut entries: Vec<(Board, Entry)>) {
        entries.retain(|(board, entry)| self.graph.gains_by(*board, entry));
        self.graph.insert(entries);
        self.has_changes = true;
    }

    /// Lets in the estimates of an evaluator, unless the book has those of another.
    fn adopt(&mut self, evaluator: Option<u32>) -> Result<(), BuildError> {
        let own = &mut self.graph.header.evaluator;
        *own = own.or(evaluator);
        if evaluator.is_none() || *own == evaluator {
            Ok(())
        } else {
            Err(BuildError::OtherEvaluator)
        }
    }

    /// Shows that the book may take these engines' scores and that its file can be written, before
    /// any search is spent on it.
    fn begin(&mut self) -> Result<(), BuildError> {
        self.adopt(Some(self.searchers.evaluator()))?;
        self.save()
    }

    /// Scores more moves in some positions that need it, and says whether it did.
    fn widen(&mut self) -> Result<bool, BuildError> {
        let tasks: Vec<_> = self.graph.widenings().take(MAX_ROUND).collect();
        self.whole_round(&tasks, None)
    }

    /// Makes the searches, and says whether to go on. An interrupted round is left out as a whole,
    /// so that a resumed run makes the same book. `shard` marks the positions that are new.
    fn whole_round(&mut self, tasks: &[Task], shard: Option<u16>) -> Result<bool, BuildError> {
        let mut results = self.searchers.search(tasks)?;
        if tasks.is_empty() || results.len() < tasks.len() {
            return Ok(false);
        }
        for (task, (board, entry)) in tasks.iter().zip(&mut results) {
            entry.shard = shard;
            if let Some(old) = self.graph.entry(*board) {
                entry.shard = old.shard;
                entry.keep(old, task.kept);
            }
        }
        self.record(results)?;
        Ok(true)
    }

    fn record(&mut self, results: Vec<(Board, Entry)>) -> Result<(), BuildError> {
        if !results.is_empty() {
            self.take_in(results);
        }
        if Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }
}
