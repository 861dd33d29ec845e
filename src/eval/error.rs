//! What can be wrong with a file of weights.

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file holds something other than outflank's weights.
    #[error("not an outflank weights file")]
    Foreign,
    /// The file has this format version, which this release does not know.
    #[error("weights format version {0} is unknown to this release")]
    Version(u32),
    /// The file is a weights file, but has the fault that the text describes.
    #[error("damaged weights: {0}")]
    Damaged(String),
}
