//! Genetic programming (John Koza): three species of [`Genome`] that improve by playing each other.

mod breeding;
mod pairing;
mod schedule;
mod species;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::io;
use std::num::NonZeroUsize;

use rand::seq::IndexedRandom;

use crate::board::Side;
use crate::board::kernel::Cpu;
use crate::player::classic::Genome;
use crate::util::parallel;
use crate::util::random::{Random, stream};
use pairing::{Pairing, total_margin};
pub(crate) use schedule::Schedule;
use species::PerSpecies;
pub(crate) use species::Species;

/// Fitness is the mean margin of this many games.
const GAMES: usize = 5;
/// A few games cannot tell the best individual from a lucky one. This many of the last generation's
/// fittest therefore play a final for the title of champion.
const FINALISTS: usize = 30;
/// The number of games that each finalist plays.
const FINAL_GAMES: usize = 100;
/// Fitness is relative and cannot show progress. This many games against the reference do, and have
/// no effect on the run.
const YARDSTICK_GAMES: usize = 40;

/// All that decides a run; `jobs` decides only its speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// The number of individuals in each species.
    pub individuals: NonZeroUsize,
    pub generations: NonZeroUsize,
    pub schedule: Schedule,
    pub seed: u64,
    pub jobs: NonZeroUsize,
}

/// How a species did in one generation. Fitness and margins are in discs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Standing {
    /// Counted from 1.
    pub generation: usize,
    pub species: Species,
    pub best_fitness: f64,
    pub mean_fitness: f64,
    pub mean_size: f64,
    /// The mean margin of the fittest individual, as Black.
    pub against_reference: f64,
}

/// Runs all generations, passes each standing to `report`, and returns the champions. It fails
/// only if a thread cannot be started.
pub(crate) fn evolve(
    settings: Settings,
    mut report: impl FnMut(Standing),
) -> io::Result<PerSpecies<Genome>> {
    // Only this thread draws numbers, so the jobs cannot change their order.
    let random = &mut stream(settings.seed, 0);
    let founders =
        |_| (0..settings.individuals.get()).map(|_| breeding::newcomer(random)).collect();
    let populations = Species::ALL.map(founders);
    let mut world =
        World { settings, cpu: Cpu::detect(), reference: reference(), generation: 1, populations };
    loop {
        for species in Species::ALL {
            let margins = world.select(species, GAMES, usize::MAX, random)?;
            report(world.standing(species, &margins));
        }
        if world.generation == settings.generations.get() {
            break;
        }
        world.populations = world.populations.map(|parents| breeding::offspring(&parents, random));
        world.generation += 1;
    }
    for species in Species::ALL {
        world.select(species, FINAL_GAMES, FINALISTS, random)?;
    }
    Ok(world.populations.map(|mut population| population.swap_remove(0)))
}

/// The fixed opponent that anchors the fitness.
fn reference() -> Genome {
    Genome::from_text(include_str!("../../../../assets/reference-genome.txt"))
        .expect("a test reads the reference")
}

struct World {
    settings: Settings,
    cpu: Cpu,
    reference: Genome,
    generation: usize,
    populations: PerSpecies<Vec<Genome>>,
}

impl World {
    /// Has the first `entrants` of a species play, sorts them by their total margins, best first,
    /// and returns those. All meet the same opponents from the same openings, so that none is
    /// fitter by the luck of the draw.
    fn select(
        &mut self,
        species: Species,
        games: usize,
        entrants: usize,
        random: &mut Random,
    ) -> io::Result<Vec<i32>> {
        let pairings: Vec<_> = (0..games).map(|game| self.pairing(species, game, random)).collect();
        let population = &self.populations[species as usize];
        let margins = parallel::map(entrants.min(population.len()), self.settings.jobs, |index| {
            total_margin(self.cpu, &population[index], &pairings)
        })?;

        let population = &mut self.populations[species as usize];
        let mut ranking: Vec<_> = population.drain(..margins.len()).zip(margins).collect();
        ranking.sort_by_key(|&(_, margin)| Reverse(margin));
        let (sorted, margins): (Vec<_>, _) = ranking.into_iter().unzip();
        population.splice(..0, sorted);
        Ok(margins)
    }

    fn pairing(&self, species: Species, game: usize, random: &mut Random) -> Pairing<'_> {
        if self.settings.schedule.meets_reference(species, self.generation, random) {
            return Pairing::new(Side::Black, &self.reference, random);
        }
        let takes_black = match species {
            Species::Both => (self.generation + game).is_multiple_of(2),
            _ => species.plays(Side::Black),
        };
        let side = if takes_black { Side::Black } else { Side::White };
        let mut rivals = Species::ALL.to_vec();
        rivals.retain(|&rival| rival != species && rival.plays(side.opponent()));
        let rivals = rivals.choose(random).map(|&rival| &self.populations[rival as usize]);
        // Most children are worse than their parents, and beating those would teach little.
        let opponent = rivals.and_then(|rivals| breeding::survivors(rivals).choose(random));
        Pairing::new(
            side,
            opponent.expect("each colour has two species, and none is empty"),
            random,
        )
    }

    fn standing(&self, species: Species, margins: &[i32]) -> Standing {
        let population = &self.populations[species as usize];
        let mean = |sum: f64| sum / population.len() as f64;
        let same_each_time = &mut stream(self.settings.seed, 1);
        let pairing = |_| Pairing::new(Side::Black, &self.reference, same_each_time);
        let yardstick: Vec<_> = (0..YARDSTICK_GAMES).map(pairing).collect();
        let against_reference = f64::from(total_margin(self.cpu, &population[0], &yardstick));
        Standing {
            generation: self.generation,
            species,
            best_fitness: f64::from(margins[0]) / GAMES as f64,
            mean_fitness: mean(margins.iter().copied().map(f64::from).sum()) / GAMES as f64,
            mean_size: mean(population.iter().map(Genome::size).sum::<usize>() as f64),
            against_reference: against_reference / YARDSTICK_GAMES as f64,
        }
    }
}
