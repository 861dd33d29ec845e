//! The evaluators, which estimate a position's score without a search: `network` and `classic`.

pub(crate) mod classic;
mod error;
pub(crate) mod fitted;
pub(crate) mod network;
mod score;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::board::{Bitboard, Board};
use classic::Classic;
pub use error::WeightsError;
use fitted::Fitted;
use network::Network;
pub(crate) use network::NetworkKernel;
pub use score::Score;
pub(crate) use score::{DISC, MAX_SCORE, serialize_discs};

/// Searches solve the last empties, so a network learns no position with fewer than this.
pub(crate) const MIN_LEARNED_EMPTIES: i32 = 5;
/// The most that is read of a weights file, so that a wrong path cannot fill the memory. It is
/// several times the size of our largest one.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The engine's judgement of unfinished positions. Clones share their weights.
#[derive(Clone, Default)]
pub struct Evaluator(Kind);

#[derive(Clone, Default)]
enum Kind {
    /// Unpacked on first use, so that commands which never search start at once.
    #[default]
    BuiltInNetwork,
    Network(Arc<Network>),
    Classic(Classic),
}

impl Evaluator {
    /// The built-in pattern network, which is the default and by far the stronger.
    pub fn network() -> Evaluator {
        Evaluator(Kind::BuiltInNetwork)
    }

    /// Weighted mobility, corners, edges and stability, with the built-in weights.
    pub fn classic() -> Evaluator {
        Classic::built_in().into()
    }

    /// A network or classic weights from a file, told apart by content.
    pub fn load(path: impl AsRef<Path>) -> Result<Evaluator, WeightsError> {
        Evaluator::from_bytes(&read_weights(path.as_ref())?)
    }

    /// Like [`Evaluator::load`], for a file's contents, say from a browser or `include_bytes!`.
    ///
    /// ```
    /// use outflank::{Engine, Evaluator, Limits, Options, Position};
    ///
    /// let mut options = Options::default();
    /// options.evaluator = Evaluator::from_bytes(&std::fs::read("assets/classic.toml")?)?;
    /// let analysis = Engine::new(options)?.search(&Position::START, &Limits::depth(2));
    /// assert!(analysis.best_move().is_some());
    /// assert!(Evaluator::from_bytes(b"a shopping list").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Evaluator, WeightsError> {
        if bytes.starts_with(network::MAGIC) {
            return Ok(Network::from_bytes(bytes)?.into());
        }
        Ok(Classic::from_bytes(bytes)?.into())
    }

    pub(crate) fn is_classic(&self) -> bool {
        matches!(self.0, Kind::Classic(_))
    }

    /// Tells one set of weights from another.
    pub(crate) fn checksum(&self) -> u32 {
        self.weights().checksum()
    }

    pub(crate) fn weights(&self) -> Weights<'_> {
        match &self.0 {
            Kind::BuiltInNetwork => Weights::Network(Network::built_in()),
            Kind::Network(network) => Weights::Network(network),
            Kind::Classic(classic) => Weights::Classic(classic),
        }
    }
}

pub(crate) fn read_weights(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl From<Classic> for Evaluator {
    fn from(classic: Classic) -> Evaluator {
        Evaluator(Kind::Classic(classic))
    }
}

impl From<Network> for Evaluator {
    fn from(network: Network) -> Evaluator {
        Evaluator(Kind::Network(Arc::new(network)))
    }
}

impl fmt::Debug for Evaluator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.is_classic() { "classic" } else { "network" })
    }
}

/// An [`Evaluator`] that is ready for the search.
#[derive(Clone, Copy)]
pub(crate) enum Weights<'a> {
    Network(&'a Network),
    Classic(&'a Classic),
}

impl<'a> Weights<'a> {
    /// The search's numbers that go with these weights.
    pub fn fitted(self) -> &'a Fitted {
        match self {
            Weights::Network(network) => &network.fitted,
            Weights::Classic(_) => network::default_fitted(),
        }
    }

    /// See [`Evaluator::checksum`].
    pub fn checksum(self) -> u32 {
        match self {
            Weights::Network(network) => network.checksum,
            Weights::Classic(classic) => {
                crc32fast::hash(&classic.weights.map(i16::to_le_bytes).concat())
            }
        }
    }

    /// The expected margin of a mover whose legal moves are `moves`. It is never as good or as
    /// bad as a real wipe-out.
    #[inline(always)]
    pub fn evaluate(self, kernel: impl NetworkKernel, board: Board, moves: Bitboard) -> i32 {
        let score = match self {
            Weights::Network(network) => network.evaluate(kernel, board, moves),
            Weights::Classic(classic) => classic.evaluate(kernel, board),
        };
        score.clamp(1 - MAX_SCORE, MAX_SCORE - 1)
    }
}
