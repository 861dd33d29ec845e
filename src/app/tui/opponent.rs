//! Someone to play against.

use crate::player::Player;
use crate::search::Limits;

/// An entry in the menu of opponents.
pub(crate) struct Opponent {
    /// Unique in the menu. Saved games carry it.
    pub name: String,
    pub description: String,
    pub player: Player,
    /// For each move.
    pub limits: Limits,
}

impl PartialEq for Opponent {
    fn eq(&self, other: &Opponent) -> bool {
        self.name == other.name
    }
}
