//! Finding the best move.
//!
//! From the top down: `deepening` runs the iterations of a request, `root` searches the moves of
//! one iteration, `pvs` is the recursive search, and `endgame` solves its last empties. `probcut`
//! skips unlikely lines, `wipe_out` finds those that end early, and `proof` keeps what is proven
//! apart from what is estimated. For long solves, `notebook` keeps the large results, `jobs` cuts a
//! proof into parts, and `expectation` foresees its size. `best_first` takes over from `deepening`
//! where midgame moves are to be scored in a limited time.

mod analysis;
mod best_first;
mod clock;
mod deepening;
mod draft;
mod endgame;
mod estimate;
mod evaluation_cache;
mod expectation;
mod forecast;
mod history;
mod jobs;
mod limits;
mod node;
mod notebook;
mod ordering;
mod probcut;
mod proof;
mod pvs;
mod resuming;
mod risk;
mod root;
mod searcher;
mod slots;
mod split;
mod stop;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod training;
mod virtual_time;
mod wipe_out;
mod worker;

pub use analysis::{Analysis, Certainty, Line};
pub(crate) use best_first::BEST_FIRST_WORTH;
pub(crate) use clock::{Pace, nodes_for_depth, planned_nodes};
pub(crate) use deepening::{ALWAYS_SOLVED_EMPTIES, empties_solved_at};
pub use draft::Selectivity;
pub(crate) use endgame::SearchKernel;
pub(crate) use endgame::ranker::{
    Candidate, Choice, TABLE_SIZE, Tier, UNITS_PER_DISC, UNITS_PER_REPLY, margin_feature,
};
pub(crate) use estimate::{OWN_PERCENT, static_score};
pub(crate) use expectation::Expectation;
pub(crate) use jobs::Claim;
pub use limits::{Clock, Goal, Limits, MovesError, ScoreWindow};
pub(crate) use notebook::{Bounds, Contradiction, Note, Notebook};
pub(crate) use searcher::{Means, Searcher};
pub use stop::Stop;
pub(crate) use training::Teacher;
pub(crate) use training::{ProofCost, TrainingSearch};
pub(crate) use virtual_time::{Timing, VirtualTime};
