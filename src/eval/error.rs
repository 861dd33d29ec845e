//! What can be wrong with a file of weights.

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("not an outflank weights file")]
    Foreign,
    /// It was written by a later release.
    #[error("weights format version {0} is unknown to this release")]
    Version(u32),
    /// It is one of ours, with the fault described.
    #[error("damaged weights: {0}")]
    Damaged(String),
}
