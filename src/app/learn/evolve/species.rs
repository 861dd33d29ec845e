//! The three populations.

use crate::board::Side;

/// A population that never exchanges individuals with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Species {
    Black,
    White,
    Both,
}

impl Species {
    pub const ALL: [Species; 3] = [Species::Black, Species::White, Species::Both];

    pub const fn name(self) -> &'static str {
        match self {
            Species::Black => "black",
            Species::White => "white",
            Species::Both => "both",
        }
    }

    pub(super) const fn plays(self, side: Side) -> bool {
        !matches!((self, side), (Species::Black, Side::White) | (Species::White, Side::Black))
    }
}

/// One value for each of [`Species::ALL`].
pub(crate) type PerSpecies<T> = [T; Species::ALL.len()];
