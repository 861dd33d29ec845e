use super::*;
use crate::player::classic::analyze;
use crate::search::{Limits, Stop};
use crate::testing::seeded;

fn settings(schedule: Schedule, seed: u64, jobs: usize) -> Settings {
    let [individuals, generations, jobs] = [20, 3, jobs].map(|n| NonZeroUsize::new(n).unwrap());
    Settings { individuals, generations, schedule, seed, jobs }
}

fn run(settings: Settings) -> (Vec<Standing>, PerSpecies<Genome>) {
    let mut standings = Vec::new();
    let champions = evolve(settings, |standing| standings.push(standing));
    (standings, champions.unwrap())
}

#[test]
fn a_seed_repeats_a_run_whatever_the_jobs() {
    let first = run(settings(Schedule::Black, 1, 1));
    assert_eq!(run(settings(Schedule::Black, 1, 3)), first);
    assert_ne!(run(settings(Schedule::Black, 2, 1)).1, first.1);
}

#[test]
fn fitness_against_a_fixed_opponent_rises() {
    let longer = NonZeroUsize::new(8).unwrap();
    let (mut standings, _) =
        run(Settings { generations: longer, ..settings(Schedule::Black, 3, 1) });
    standings.retain(|standing| standing.species == Species::Black);
    assert!(standings[7].mean_fitness > standings[0].mean_fitness + 5.0, "{standings:?}");
}

/// The kinds of game that each species plays in a generation: its colour, and its opponent.
fn opponents(schedule: Schedule, generation: usize) -> PerSpecies<String> {
    let populations = Species::ALL.map(|species| vec![Genome::Constant(species as i32)]);
    let (settings, cpu) = (settings(schedule, 0, 1), Cpu::detect());
    let world = World { settings, cpu, reference: reference(), generation, populations };
    let random = &mut seeded(4);
    Species::ALL.map(|species| {
        let describe = |game| {
            let Pairing { side, opponent, .. } = world.pairing(species, game, random);
            match opponent {
                Genome::Constant(index) => {
                    format!("{side}-{}", Species::ALL[*index as usize].name())
                }
                _ => format!("{side}-reference"),
            }
        };
        let kinds: std::collections::BTreeSet<String> = (0..100).map(describe).collect();
        Vec::from_iter(kinds).join(" ")
    })
}

#[test]
fn each_schedule_pairs_the_species_as_it_says() {
    let among_themselves @ [_, white, both] =
        ["X-both X-white", "O-black O-both", "O-black X-white"];
    let anchored = ["X-reference", white, "X-reference"];
    let mixed = ["X-both X-reference X-white", white, "O-black X-reference X-white"];
    let early = Schedule::Early { generations: 2 };
    let chance = Schedule::Chance { generations: 2, chance: 0.3 };
    assert_eq!(opponents(Schedule::Coevolution, 1), among_themselves);
    assert_eq!([opponents(early, 2), opponents(early, 3)], [anchored, among_themselves]);
    assert_eq!([opponents(chance, 2), opponents(chance, 3)], [anchored, mixed]);
    assert_eq!(opponents(Schedule::Black, 9), ["X-reference", white, both]);
}

#[test]
fn a_pairing_ends_as_the_game_between_the_two_players_does() {
    let (random, reference) = (&mut seeded(5), reference());
    for side in [Side::Black, Side::White].repeat(15) {
        let individual = breeding::newcomer(random);
        let pairings = [Pairing::new(side, &reference, random)];
        let mut position = pairings[0].start;
        while !position.is_over() {
            let mover = if position.side_to_move() == side { &individual } else { &reference };
            let choice = analyze(mover, &position, &Limits::default(), &Stop::default(), random);
            position = position.play(choice.best_move().unwrap()).unwrap();
        }
        for cpu in Cpu::supported() {
            assert_eq!(
                Some(total_margin(cpu, &individual, &pairings)),
                position.final_margin(side)
            );
        }
    }
}

#[test]
fn offspring_keep_the_fittest_stay_within_the_depth_and_read_back() {
    let random = &mut seeded(6);
    let mut population: Vec<_> = (0..40).map(|_| breeding::newcomer(random)).collect();
    for _ in 0..20 {
        // The largest count as the fittest, to press against the cap.
        population.sort_by_key(|genome| Reverse(genome.size()));
        let children = breeding::offspring(&population, random);
        assert_eq!((children.len(), &children[0]), (40, &population[0]));
        population = children;
    }
    assert_eq!(population.iter().map(Genome::depth).max(), Some(breeding::MAX_DEPTH));
    for genome in population {
        assert_eq!(Genome::from_text(&genome.to_text("remark")).unwrap(), genome);
    }
}
