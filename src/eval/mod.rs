//! Position in, score out.

mod score;

pub use score::Score;
pub(crate) use score::{DISC, MAX_SCORE};
