//! One engine's line of the table.

use crate::app::arena::played::Fault;
use crate::app::arena::statistics::ratings::Rating;

/// Results as one engine sees them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, unless there is no game.
    pub fn share(self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }

    pub(super) fn add(&mut self, [wins, draws, losses]: [u32; 3]) {
        self.wins += u64::from(wins);
        self.draws += u64::from(draws);
        self.losses += u64::from(losses);
    }
}

#[derive(Default)]
pub(crate) struct Row {
    pub name: String,
    pub results: Results,
    /// Against each row of the table: the cross table.
    pub against: Vec<Results>,
    /// By [`Fault::ALL`].
    pub forfeits: [u64; Fault::ALL.len()],
    pub seconds: f64,
    pub rating: Option<Rating>,
    /// The rating if our levels are held at their published ones; `None` for a level itself.
    pub on_ladder: Option<Rating>,
}
