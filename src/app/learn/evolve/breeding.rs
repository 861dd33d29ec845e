//! New genomes: at random, by mutation and by crossover.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::player::classic::Genome;
use crate::player::classic::evolved::{Feature, Operator};
use crate::util::random::Random;

/// The greatest depth of a tree. It is the only limit on size, since fitness ignores size.
pub(super) const MAX_DEPTH: usize = 6;
const NEWCOMER_DEPTHS: std::ops::RangeInclusive<usize> = 2..=4;
/// The depth of the branch that a mutation puts in, at most.
const MUTATION_DEPTH: usize = 2;
/// The chance that a branch of a random tree ends before its full depth.
const EARLY_LEAF_CHANCE: f64 = 0.2;
/// The chance that a leaf is a number, and the numbers.
const CONSTANT_CHANCE: f64 = 0.15;
const CONSTANTS: std::ops::RangeInclusive<i32> = -10..=10;
/// The chance that an operation is a sum or a difference. These two keep the information of both
/// operands, whereas in a product, a minimum or a maximum one operand usually dominates.
const ADDITIVE_CHANCE: f64 = 0.8;

/// One in this many of a generation, the fittest, live on unchanged.
const SURVIVOR_RATIO: usize = 10;
/// Of the others, these shares are brand-new and mutated. The rest come from crossover.
const NEWCOMER_SHARE: f64 = 0.1;
const MUTANT_SHARE: f64 = 0.2;
/// Tournament selection: a parent is the fittest of this many individuals drawn at random.
const TOURNAMENT_SIZE: usize = 5;

/// The fittest of a population that is sorted by fitness, best first. They also lead its offspring.
pub(super) fn survivors(population: &[Genome]) -> &[Genome] {
    &population[..population.len().div_ceil(SURVIVOR_RATIO)]
}

/// The next generation of a population that is sorted by fitness, best first.
pub(super) fn offspring(parents: &[Genome], random: &mut Random) -> Vec<Genome> {
    let mut children = survivors(parents).to_vec();
    children.resize_with(parents.len(), || child(parents, random));
    children
}

fn child(parents: &[Genome], random: &mut Random) -> Genome {
    let lot: f64 = random.random();
    if lot < NEWCOMER_SHARE {
        return newcomer(random);
    }
    loop {
        let branch = if lot < NEWCOMER_SHARE + MUTANT_SHARE {
            random_tree(MUTATION_DEPTH, random)
        } else {
            random_node(&mut parent(parents, random), random).clone()
        };
        let mut child = parent(parents, random);
        *random_node(&mut child, random) = branch;
        if child.depth() <= MAX_DEPTH {
            return child;
        }
    }
}

fn parent(parents: &[Genome], random: &mut Random) -> Genome {
    let entrants = (0..TOURNAMENT_SIZE).map(|_| random.random_range(0..parents.len()));
    parents[entrants.fold(usize::MAX, usize::min)].clone()
}

pub(super) fn newcomer(random: &mut Random) -> Genome {
    random_operation(random.random_range(NEWCOMER_DEPTHS), random)
}

fn random_tree(depth: usize, random: &mut Random) -> Genome {
    if depth > 0 && !random.random_bool(EARLY_LEAF_CHANCE) {
        random_operation(depth, random)
    } else if random.random_bool(CONSTANT_CHANCE) {
        Genome::Constant(random.random_range(CONSTANTS))
    } else {
        Genome::Feature(Feature::all().choose(random).expect("there are features"))
    }
}

fn random_operation(depth: usize, random: &mut Random) -> Genome {
    let operators: &[Operator] = if random.random_bool(ADDITIVE_CHANCE) {
        &[Operator::Add, Operator::Subtract]
    } else {
        &[Operator::Multiply, Operator::Minimum, Operator::Maximum]
    };
    let operator = *operators.choose(random).expect("there are operators");
    Genome::Operation(operator, Box::new([(); 2].map(|()| random_tree(depth - 1, random))))
}

/// Any node of a tree, each with the same chance.
fn random_node<'a>(tree: &'a mut Genome, random: &mut Random) -> &'a mut Genome {
    let index = random.random_range(0..tree.size());
    node(tree, index)
}

/// Nodes are numbered from 0 in the order in which they are written.
fn node(tree: &mut Genome, index: usize) -> &mut Genome {
    if index == 0 {
        return tree;
    }
    let Genome::Operation(_, operands) = tree else { unreachable!("a leaf has only node 0") };
    let [left, right] = &mut **operands;
    match (index - 1).checked_sub(left.size()) {
        None => node(left, index - 1),
        Some(index) => node(right, index),
    }
}
