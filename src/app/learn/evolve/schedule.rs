//! Who meets the reference opponent, and when.

use rand::Rng;

use super::Species;
use crate::board::Side;
use crate::util::random::Random;

/// Which games are played against the reference opponent. All others are against another species.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    /// No game.
    Coevolution,
    /// All games of the first generations.
    Early { generations: usize },
    /// The same, and each later game with a chance from 0 to 1.
    Chance { generations: usize, chance: f32 },
    /// All games of the Black species, and none of the others.
    Black,
}

impl Schedule {
    /// Decides for one game. The reference plays White, so the White species never meets it.
    pub(super) fn meets_reference(
        self,
        species: Species,
        generation: usize,
        random: &mut Random,
    ) -> bool {
        match self {
            _ if !species.plays(Side::Black) => false,
            Schedule::Coevolution => false,
            Schedule::Early { generations } => generation <= generations,
            Schedule::Chance { generations, chance } => {
                generation <= generations || random.random_bool(chance.into())
            }
            Schedule::Black => species == Species::Black,
        }
    }
}
