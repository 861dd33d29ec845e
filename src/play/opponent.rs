//! Someone to play against.

use crate::chooser::Chooser;
use crate::search::Limits;

/// An entry in the menu of opponents.
pub(crate) struct Opponent {
    /// Unique in the menu. Saved games carry it.
    pub name: String,
    pub description: String,
    pub chooser: Chooser,
    /// For each move.
    pub limits: Limits,
}

impl PartialEq for Opponent {
    fn eq(&self, other: &Opponent) -> bool {
        self.name == other.name
    }
}
