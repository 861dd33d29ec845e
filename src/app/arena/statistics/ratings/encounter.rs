//! What the ratings are made from.

use crate::app::arena::statistics::Pairs;

/// All games between two engines, as the first sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encounter {
    pub engines: [usize; 2],
    pub pairs: Pairs,
    /// The losses, draws and wins among the games whose other half is missing.
    pub unpaired: [u32; 3],
}

impl Encounter {
    pub fn games(&self) -> u64 {
        self.samples().map(|(count, games, _)| count * games).sum::<f64>() as u64
    }

    pub fn points(&self) -> f64 {
        self.samples().map(|(count, _, points)| count * points).sum()
    }

    /// The outcomes that are independent of each other: how often each came, its games, its points.
    pub(super) fn samples(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let sample = |games| {
            move |(count, half_points): (u32, u8)| {
                (count.into(), games, f64::from(half_points) / 2.0)
            }
        };
        let pairs = self.pairs.0.into_iter().zip(0..).map(sample(2.0));
        pairs.chain(self.unpaired.into_iter().zip(0..).map(sample(1.0)))
    }
}
