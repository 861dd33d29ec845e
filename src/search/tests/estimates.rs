//! Estimates must agree with each other, whatever the depth and however many are asked for.

use std::num::NonZeroUsize;

use super::engine;
use crate::board::Position;
use crate::testing::{random_game, seeded};
use crate::{Analysis, Engine, Limits, Stop};

/// Positions from the engine's own games after random openings.
fn midgames(engine: &mut Engine, empties: u32, count: u64) -> Vec<Position> {
    let play = |seed| {
        let mut position = random_game(&mut seeded(seed), 52).position();
        while position.empties() > empties || position.must_pass() {
            position = position.play(engine.search(&position, &Limits::depth(2)).best_move()?)?;
        }
        Some(position)
    };
    (0..count).filter_map(play).collect()
}

fn fresh_search(engine: &mut Engine, position: &Position, limits: Limits) -> Analysis {
    engine.clear();
    engine.search(position, &limits)
}

#[test]
fn scores_do_not_see_saw_with_the_depth() {
    let engine = &mut engine(1);
    for empties in [24, 25, 36] {
        let positions = midgames(engine, empties, 200);
        let means = [3, 4, 5, 6].map(|depth| {
            let score = |it| fresh_search(engine, it, Limits::depth(depth)).score.discs();
            positions.iter().map(score).sum::<f64>() / positions.len() as f64
        });
        // Uncorrected, the odd depths are over a disc higher.
        let swing = (means[0] - means[1] + means[2] - means[3]) / 2.0;
        assert!(swing.abs() < 0.4, "{means:?} at {empties} empties");
    }
}

#[test]
fn depths_are_skipped_only_on_the_way_to_one_move_at_a_given_depth() {
    let engine = &mut engine(1);
    let mut depths = |limits: Limits| {
        let mut depths = Vec::new();
        engine.search_with(&Position::START, &limits, &Stop::default(), |it| depths.push(it.depth));
        depths
    };
    assert_eq!(depths(Limits::depth(2)), [1, 2]);
    assert_eq!(depths(Limits::depth(7)), [1, 3, 5, 7]);
    assert_eq!(depths(Limits::depth(8)), [1, 4, 6, 8]);
    assert_eq!(depths(Limits::depth(4).for_all_moves()), [1, 2, 3, 4]);
    assert_eq!(depths(Limits { nodes: Some(1 << 20), ..Limits::depth(4) }), [1, 2, 3, 4]);
}

#[test]
fn a_short_list_has_the_moves_that_the_whole_list_rates_best() {
    let engine = &mut engine(1);
    let mut omissions = 0;
    for position in midgames(engine, 32, 200) {
        let all = fresh_search(engine, &position, Limits::depth(4).for_all_moves()).lines;
        for wanted in [1, 3] {
            let limits = Limits { multipv: NonZeroUsize::new(wanted), ..Limits::depth(4) };
            let few = fresh_search(engine, &position, limits).lines;
            let (listed, left_out): (Vec<_>, Vec<_>) =
                all.iter().partition(|line| few.iter().any(|it| it.first_move == line.first_move));
            let gap = left_out.first().zip(listed.last());
            omissions +=
                u32::from(gap.is_some_and(|(a, b)| a.score.discs() > b.score.discs() + 2.0));
        }
    }
    assert!(omissions <= 3, "{omissions}");
}
