//! Solves that take hours: proven bounds that outlive a process, the jobs that would complete a
//! proof, and an estimate of its cost.
//!
//! ```
//! use std::num::NonZeroUsize;
//! use outflank::proof::Checkpoint;
//! use outflank::{Engine, Limits, Options, Position, Stop};
//!
//! let board = "----X------XXXO--OOOXXXXXOOOOXXO-XXOOXXOOOXOXXXXOOOXX---X-XXXX-- X";
//! let position: Position = board.parse()?;
//! let (mut engine, stop) = (Engine::new(Options::default())?, Stop::default());
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("position.proof");
//! let checkpoint = Checkpoint::open(path)?;
//!
//! let (limits, count) = (Limits::solve(), NonZeroUsize::new(4).unwrap());
//! loop {
//!     let round = engine.split(&position, &limits, Some(&checkpoint), count, &stop)?;
//!     let jobs = round.jobs.expect("nothing stops it");
//!     if jobs.is_empty() {
//!         break;
//!     }
//!     // Each job could as well go to another machine, with a checkpoint of its own.
//!     for job in jobs {
//!         engine.solve_with(&job.position, &job.limits(), &checkpoint, &stop, |_| {})?;
//!     }
//! }
//! let analysis = engine.solve_with(&position, &limits, &checkpoint, &stop, |_| {})?;
//! assert_eq!(analysis.score, engine.search(&position, &limits).score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod line;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::board::{Move, Position, Side};
use crate::engine::Engine;
use crate::eval::DISC;
use crate::notation::board_string;
use crate::search::{Analysis, Claim, Goal, Limits, Notebook, ScoreWindow, Stop};
pub use checkpoint::{Checkpoint, CheckpointError};

/// An estimate searches no more nodes than this, which take a second or two.
const MAX_ESTIMATING_NODES: u64 = 20_000_000;

/// A part of a proof that needs no other part.
///
/// It serialises to a JSON object that `outflank solve` reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// The position to solve.
    pub position: Position,
    /// The bounds against which its score is wanted.
    pub window: ScoreWindow,
    /// The moves to search, which are legal.
    pub moves: Vec<Move>,
}

impl Job {
    fn of(Claim { position, alpha, moves }: Claim) -> Job {
        let window = ScoreWindow::new(alpha / DISC, alpha / DISC + 2);
        let window = window.expect("a claim that is open lies within the scores");
        let mut squares: Vec<_> = moves.into_iter().map(|(square, _)| square).collect();
        squares.sort_by_key(|square| square.index());
        Job { position, window, moves: squares.into_iter().map(Move::Place).collect() }
    }

    /// The request that does this job.
    pub fn limits(&self) -> Limits {
        let limits = Limits { goal: Goal::Window(self.window), ..Limits::default() };
        limits.only_moves(&self.position, &self.moves).unwrap_or(limits)
    }
}

impl Serialize for Job {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            board: String,
            side: Side,
            window: ScoreWindow,
            #[serde(skip_serializing_if = "Option::is_none")]
            moves_to_search: Option<&'a [Move]>,
        }
        let Job { position, window, moves } = self;
        let moves_to_search = (moves.len() < position.legal_moves().count()).then_some(&moves[..]);
        let (board, side) = (board_string(position), position.side_to_move());
        Object { board, side, window: *window, moves_to_search }.serialize(serializer)
    }
}

/// The work that is to be done next on one proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// The largest first, and none once the proof is complete. It is `None` if a limit or a stop
    /// ended the planning.
    pub jobs: Option<Vec<Job>>,
    /// The nodes that the planning took.
    pub nodes: u64,
}

/// What a solve is expected to cost. It is usually right within a factor of three.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// All nodes of the solve.
    #[serde(rename = "expected_nodes")]
    pub nodes: u64,
    /// All of its time, with the threads of the engine that made the estimate.
    #[serde(rename = "expected_seconds", with = "crate::util::clock::as_seconds")]
    pub time: Duration,
}

impl Estimate {
    /// The estimate for a solve that has reported `step`, and has taken `nodes` and `elapsed` by
    /// now. There is none in the first milliseconds.
    pub fn during(step: &Analysis, nodes: u64, elapsed: Duration) -> Option<Estimate> {
        let (total, stretch) = step.expectation?.after(nodes.max(step.nodes))?;
        let time = Duration::from_millis((1e3 * elapsed.as_secs_f64() * stretch).ceil() as u64);
        Some(Estimate { nodes: total as u64, time })
    }
}

impl Engine {
    /// Like [`Engine::search_with`], but starts from what `checkpoint` has proven, and appends to
    /// it. It fails only if the search contradicts the checkpoint; [`Checkpoint::sync`] tells
    /// whether all was written.
    pub fn solve_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        checkpoint: &Checkpoint,
        stop: &Stop,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis, CheckpointError> {
        let notebook = Some(&checkpoint.notebook);
        let analysis = self.search_reporting(position, limits, notebook, stop, &mut progress);
        // The table has taken in the checkpoint's facts, which no other search may rest on if they
        // are false.
        checkpoint.check().inspect_err(|_| self.clear()).map(|()| analysis)
    }

    /// Up to `count` jobs that would complete the proof that `limits` ask for, if the engine's
    /// guesses hold. Solve them into the checkpoint and ask again, until there are none.
    pub fn split(
        &mut self,
        position: &Position,
        limits: &Limits,
        checkpoint: Option<&Checkpoint>,
        count: NonZeroUsize,
        stop: &Stop,
    ) -> Result<Round, CheckpointError> {
        let unkept = Notebook::new(|_| {});
        let notebook = checkpoint.map_or(&unkept, |checkpoint| &checkpoint.notebook);
        let (claims, nodes) = self.plan(position, limits, notebook, count, stop);
        checkpoint.map_or(Ok(()), Checkpoint::check).inspect_err(|_| self.clear())?;
        Ok(Round { jobs: claims.map(|claims| claims.into_iter().map(Job::of).collect()), nodes })
    }

    /// What the solve that `limits` ask for would cost. This takes a few seconds at most, and a
    /// solve that is quicker is simply measured. It is `None` if `stop` came too soon.
    pub fn estimate(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
    ) -> Option<Estimate> {
        let limits = Limits { time: None, nodes: Some(MAX_ESTIMATING_NODES), ..*limits };
        let step = self.search_with(position, &limits, stop, |_| {});
        if step.is_proven_for(&limits) {
            return Some(Estimate { nodes: step.nodes, time: step.elapsed });
        }
        Estimate::during(&step, step.nodes, step.elapsed)
    }
}
