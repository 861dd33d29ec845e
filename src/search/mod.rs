//! Finding the best move.

mod analysis;
mod limits;

pub use analysis::{Analysis, Certainty, Line};
pub use limits::{Clock, Goal, Limits, Stop};
