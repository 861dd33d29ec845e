//! Making openings: random lines that our own engine finds about even.

use std::collections::HashSet;
use std::io;

use rand::seq::IteratorRandom;

use crate::board::{Move, Square};
use crate::engine::Engine;
use crate::eval::DISC;
use crate::game::Game;
use crate::search::Limits;
use crate::util::parallel;
use crate::util::random::{Random, stream};

/// The length of an opening, as in the XOT lists that tournaments use.
const PLIES: usize = 8;
/// The four first moves are mirror images, so every opening begins with f5.
const FIRST_MOVE: Move = Move::Place(Square::new(5, 4).unwrap());
/// The largest advantage that an opening may give.
const BALANCE: i32 = 2 * DISC;
/// Most random lines are lopsided. A shallow search rejects those beyond this margin cheaply.
const SCREEN_DEPTH: u8 = 4;
const SCREEN_BALANCE: i32 = 6 * DISC;
/// Random lines drawn before the jobs meet again.
const BATCH: usize = 256;
/// After this many lines, nearly every position of eight plies has come up.
const MAX_LINES: usize = 2_000_000;

/// Up to `count` openings that are balanced at `depth` and distinct up to symmetry; fewer if no
/// more are found. The result depends on the seed and the evaluator, but not on how many `engines`
/// work.
pub(crate) fn generate_openings(
    count: usize,
    depth: u8,
    seed: u64,
    engines: &mut [Engine],
    mut progress: impl FnMut(usize),
) -> io::Result<Vec<Game>> {
    let mut random = stream(seed, 0);
    let mut seen = HashSet::new();
    let mut openings = Vec::new();
    for _ in 0..MAX_LINES / BATCH {
        let mut batch: Vec<Game> = (0..BATCH).filter_map(|_| random_line(&mut random)).collect();
        batch.retain(|line| seen.insert(line.position().board().canonical()));
        let balanced = parallel::map_with(batch.len(), engines, |engine, index| {
            is_balanced(&batch[index], engine, depth).then(|| batch[index].clone())
        })?;
        openings.extend(balanced.into_iter().flatten());
        openings.truncate(count);
        progress(openings.len());
        if openings.len() == count {
            break;
        }
    }
    Ok(openings)
}

fn random_line(random: &mut Random) -> Option<Game> {
    let mut line = Game::default();
    line.play(FIRST_MOVE).ok()?;
    while line.moves().len() < PLIES {
        line.play(line.position().legal_moves().choose(random)?).ok()?;
    }
    Some(line)
}

fn is_balanced(line: &Game, engine: &mut Engine, depth: u8) -> bool {
    let stages = [(SCREEN_DEPTH.min(depth), SCREEN_BALANCE), (depth, BALANCE)];
    stages.into_iter().all(|(depth, margin)| {
        engine.clear();
        engine.search(&line.position(), &Limits::depth(depth)).score.hundredths().abs() <= margin
    })
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::engine::Options;

    #[test]
    fn openings_are_even_distinct_and_the_same_for_any_number_of_jobs() {
        let engines = |jobs| Engine::several(&Options::default(), jobs).unwrap();
        let generate = |jobs| generate_openings(60, 2, 1, &mut engines(jobs), |_| {}).unwrap();
        let openings = generate(NonZeroUsize::MIN);
        assert_eq!(openings, generate(NonZeroUsize::new(3).unwrap()));

        let boards = openings.iter().map(|opening| opening.position().board().canonical());
        assert_eq!(boards.collect::<HashSet<_>>().len(), 60);
        let mut engine = Engine::new(Options::default()).unwrap();
        for opening in openings {
            engine.clear();
            let score = engine.search(&opening.position(), &Limits::depth(2)).score;
            assert!(score.hundredths().abs() <= BALANCE);
            assert_eq!(opening.moves().len(), PLIES);
        }
    }
}
