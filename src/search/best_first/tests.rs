//! Tests of one branch, and of whole searches through `Engine`.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::Rng;

use super::super::node::Child;
use super::super::tests::{by_nodes, check_lines, engine};
use super::branch::{Branch, MAX_MOVES, MAX_VISITS};
use crate::board::kernel::Cpu;
use crate::board::{Position, Side, Square};
use crate::eval::DISC;
use crate::testing::{random_board, random_game, seeded};
use crate::{Analysis, Certainty, Clock, Engine, Game, Limits, Options, Stop};

/// A new branch whose moves have these scores, on the first squares of the board.
fn branch(own: i32, scores: &[i32]) -> Branch {
    let board = Position::START.board();
    let child =
        |(square, &score): (Square, &i32)| Child { cost: -score, ..Child::new(board, square) };
    Branch::new(own, &Vec::from_iter(Square::all().zip(scores).map(child)), 135)
}

/// Visits a branch without changing a score, and returns how often each move was visited.
fn visit(branch: &mut Branch, until: u32) -> [u32; MAX_MOVES] {
    let mut visits = [0; MAX_MOVES];
    while branch.visits() < until {
        let place = branch.most_urgent(0);
        branch.count_batch(place, until);
        visits[branch.square(place).index()] = branch.visits_of(place);
    }
    visits
}

fn fresh_search(engine: &mut Engine, position: Position, limits: &Limits) -> Analysis {
    engine.clear();
    let analysis = engine.search(&position, limits);
    check_lines(position, &analysis);
    analysis
}

#[test]
fn better_moves_get_more_visits_and_a_poor_one_gets_some_in_the_end() {
    let visits = visit(&mut branch(0, &[-300, 50, -900, 0]), MAX_VISITS);
    assert!(visits[1] > visits[3] && visits[3] > visits[0] && visits[0] > visits[2], "{visits:?}");
    assert!(visits[2] > 0 && visits[4..] == [0; MAX_MOVES - 4], "{visits:?}");
    assert_eq!(visits.iter().sum::<u32>(), MAX_VISITS - 1);
}

#[test]
fn a_value_lies_near_the_best_score_and_a_second_good_move_raises_it() {
    let mut random = seeded(60);
    for _ in 0..2000 {
        let (moves, best) = (random.random_range(1..=MAX_MOVES), random.random_range(-6400..=6400));
        let mut scores = Vec::from_iter((0..moves).map(|_| random.random_range(-6400..=best)));
        scores[random.random_range(0..moves)] = best;
        let mut branch = branch(best, &scores);
        assert_eq!(branch.score(branch.favourite().0), best);
        let visits = visit(&mut branch, MAX_VISITS >> random.random_range(0..=25));
        assert!(visits[moves..].iter().all(|&visits| visits == 0));
        assert!((branch.value() - best).abs() < 2 * DISC && branch.value().abs() < 64 * DISC);
    }
    assert!(branch(0, &[0, -20]).value() > branch(0, &[0, -900]).value());
}

#[test]
fn it_chooses_better_than_the_depth_first_search_with_as_many_nodes() {
    let (mut engine, mut random, mut losses) = (engine(1), seeded(61), [0.0; 2]);
    for _ in 0..600 {
        let position = random_game(&mut random, 14).position();
        let exact = fresh_search(&mut engine, position, &Limits::solve().for_all_moves());
        let limits = [by_nodes(1000), Limits { depth: Some(7), ..by_nodes(1000) }];
        for (loss, limits) in losses.iter_mut().zip(limits) {
            let chosen = fresh_search(&mut engine, position, &limits).best_move();
            let line = exact.lines.iter().find(|line| Some(line.first_move) == chosen);
            *loss += line.map_or(0.0, |line| exact.score.discs() - line.score.discs());
        }
    }
    assert!(losses[0] < losses[1], "{losses:?}");
}

#[test]
fn a_second_line_is_scored_better_than_by_the_depth_first_search_with_as_many_nodes() {
    let (mut engine, mut random, mut errors) = (engine(1), seeded(69), [0.0; 2]);
    for _ in 0..150 {
        let position = random_game(&mut random, 15).position();
        let exact = fresh_search(&mut engine, position, &Limits::solve().for_all_moves());
        let two = Limits { multipv: NonZeroUsize::new(2), ..by_nodes(2000) };
        for (error, limits) in errors.iter_mut().zip([two, Limits { is_depth_first: true, ..two }])
        {
            let Some(line) = fresh_search(&mut engine, position, &limits).lines.pop() else {
                continue;
            };
            let truth = exact.lines.iter().find(|it| it.first_move == line.first_move).unwrap();
            *error += (truth.score.discs() - line.score.discs()).abs();
        }
    }
    assert!(errors[0] < errors[1], "{errors:?}");
}

#[test]
fn it_lists_as_many_moves_as_are_asked_for_and_none_that_is_excluded() {
    let (mut engines, mut random) = ([1, 4].map(engine), seeded(70));
    for round in 0..80 {
        let position = match round % 2 {
            0 => random_game(&mut random, 40).position(),
            _ => Position::from_board(random_board(&mut random, 36), Side::White),
        };
        let allowed = Vec::from_iter(position.legal_moves().filter(|_| random.random_ratio(2, 3)));
        let wanted = random.random_range(1..=6);
        let limits = Limits { multipv: NonZeroUsize::new(wanted), ..by_nodes(8000) };
        let Ok(limits) = limits.only_moves(&position, &allowed) else { continue };
        for engine in &mut engines {
            // The tree already knows the best move, which may be excluded.
            engine.search(&position, &by_nodes(3000));
            let analysis = engine.search(&position, &limits);
            check_lines(position, &analysis);
            let listed = HashSet::<_>::from_iter(analysis.lines.iter().map(|line| line.first_move));
            assert_eq!(listed.len(), wanted.min(allowed.len()), "{position:x?}");
            assert!(listed.iter().all(|turn| allowed.contains(turn)), "{position:x?}");
        }
    }
}

#[test]
fn a_search_of_the_poorer_moves_does_not_make_them_the_favourites_of_the_next() {
    let (mut engine, mut random) = (engine(1), seeded(71));
    for _ in 0..6 {
        let position = random_game(&mut random, 44).position();
        // They are the moves that a small search rejects by itself, and by a clear margin.
        let all = fresh_search(&mut engine, position, &by_nodes(30_000).for_all_moves()).lines;
        let usual = fresh_search(&mut engine, position, &by_nodes(3000)).best_move();
        let usual = all.iter().find(|line| Some(line.first_move) == usual).unwrap();
        let poorer = all.iter().filter(|line| usual.score.discs() - line.score.discs() > 2.0);
        let poorer = Vec::from_iter(poorer.map(|line| line.first_move));
        let limits = by_nodes(100_000).only_moves(&position, &poorer).unwrap();
        fresh_search(&mut engine, position, &limits);
        let next = engine.search(&position, &by_nodes(3000)).best_move().unwrap();
        assert!(!poorer.contains(&next), "{position:x?}");
    }
}

#[test]
fn it_solves_the_ends_of_main_lines_and_leaves_true_bounds() {
    let (mut engine, mut random, mut solved) = (engine(1), seeded(72), 0);
    for _ in 0..12 {
        let mut position = random_game(&mut random, 20).position();
        let analysis = fresh_search(&mut engine, position, &by_nodes(150_000));
        for &turn in analysis.principal_variation() {
            position = if position.empties() > 13 { position.play(turn).unwrap() } else { break };
        }
        if matches!(analysis.certainty, Certainty::Depth(_)) && position.empties() == 13 {
            let warm = engine.search(&position, &Limits::solve());
            let cold = fresh_search(&mut engine, position, &Limits::solve());
            assert_eq!(warm.score, cold.score, "{position:x?}");
            solved += usize::from(4 * warm.nodes < cold.nodes);
        }
    }
    assert!(solved > 0);
}

#[test]
fn every_kernel_grows_the_same_tree() {
    let position = random_game(&mut seeded(62), 40).position();
    let results = Vec::from_iter(Cpu::supported().map(|cpu| {
        let engine = &mut Engine::on(cpu, Options::default()).unwrap();
        let Analysis { lines, nodes, .. } = fresh_search(engine, position, &by_nodes(30_000));
        (lines, nodes)
    }));
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
}

#[test]
fn any_board_gets_legal_lines_within_its_bounds_on_any_threads() {
    let (mut engines, mut random, mut crowded) = ([1, 4].map(engine), seeded(63), 0);
    for round in 0..120 {
        let empties = random.random_range(17..50);
        let position = match round % 2 {
            0 => random_game(&mut random, empties).position(),
            _ => Position::from_board(random_board(&mut random, empties as usize), Side::White),
        };
        crowded += u32::from(position.legal_moves().count() > MAX_MOVES);
        let limits = by_nodes(random.random_range(1000..8000));
        let check = |step: &Analysis| {
            check_lines(position, step);
            assert!(step.bounds.0 <= step.score && step.score <= step.bounds.1);
            assert!(u32::from(step.depth) <= position.empties());
        };
        for engine in &mut engines {
            check(&engine.search_with(&position, &limits, &Stop::default(), check));
        }
    }
    assert!(crowded > 0);
}

#[test]
fn the_next_move_finds_its_part_of_the_tree_until_the_engine_is_cleared() {
    let (mut engine, position) = (engine(1), random_game(&mut seeded(64), 44).position());
    let first = fresh_search(&mut engine, position, &by_nodes(50_000));
    let next = position.play(first.best_move().unwrap()).unwrap();
    let warm = engine.search(&next, &by_nodes(1000));
    let [cold, again] = [0; 2].map(|_| fresh_search(&mut engine, next, &by_nodes(1000)));
    assert!(warm.depth > cold.depth + 2, "{} against {}", warm.depth, cold.depth);
    assert_eq!((cold.lines, cold.nodes), (again.lines, again.nodes));
}

#[test]
fn a_small_search_keeps_its_limit_in_the_tree_of_a_large_one() {
    // The best lines of this close game are solved, so their visits cost little and grow huge.
    let close = "f5d6c3d3c4f4c5b3c2e3d2c6b4a3g3g4f3c1b5a4a6d1e2f2g1f6e6g6f1g5h4d7h6e1b1";
    let mut engine = engine(1);
    for nodes in [300_000, 1_000_000] {
        let mut position = close.parse::<Game>().unwrap().position();
        let large = fresh_search(&mut engine, position, &by_nodes(nodes));
        for &turn in &large.principal_variation()[..4] {
            let nodes = engine.search(&position, &by_nodes(1000)).nodes;
            assert!(nodes < 20_000, "{nodes} in {position:x?}");
            position = position.play(turn).unwrap();
        }
    }
}

#[test]
fn a_solved_game_is_not_estimated_again() {
    let (mut engine, position) = (engine(1), random_game(&mut seeded(65), 19).position());
    let solved = fresh_search(&mut engine, position, &Limits::solve());
    let next = position.play(solved.best_move().unwrap()).unwrap();
    let analysis = engine.search(&next, &by_nodes(20_000));
    assert_eq!((analysis.score, analysis.certainty), (-solved.score, Certainty::Exact));
    let again = engine.search(&position, &by_nodes(30_000));
    assert_eq!((again.score, again.certainty), (solved.score, Certainty::Exact));
}

#[test]
fn it_reports_as_its_nodes_double_and_ends_on_its_last_report() {
    let (mut engine, position) = (engine(1), random_game(&mut seeded(67), 44).position());
    for _ in ["a new tree", "the same tree again"] {
        let mut steps = Vec::new();
        let keep = |step: &Analysis| steps.push(step.clone());
        let analysis = engine.search_with(&position, &by_nodes(20_000), &Stop::default(), keep);
        assert_eq!(steps.last().map(|step| &step.lines), Some(&analysis.lines));
        assert!(steps.iter().any(|step| (5000..20_000).contains(&step.nodes)));
    }
}

#[test]
fn pondering_grows_the_tree_that_the_next_search_uses() {
    let (mut engine, position) = (engine(1), random_game(&mut seeded(68), 44).position());
    let cold = fresh_search(&mut engine, position, &by_nodes(2000));
    let polls = AtomicU32::new(0);
    engine.ponder(&position, 2000.0, &Stop::when(move || polls.fetch_add(1, Relaxed) > 1000));
    let warm = engine.search(&position, &by_nodes(2000));
    assert!(warm.depth > cold.depth + 2, "{} against {}", warm.depth, cold.depth);
}

#[test]
fn a_stop_ends_it_with_a_move() {
    let (position, stop) = (random_game(&mut seeded(66), 44).position(), Stop::default());
    let clock = Some(Clock::new(Duration::from_secs(300), Duration::ZERO));
    let limits = Limits { clock, ..by_nodes(200_000) };
    let analysis = engine(1).search_with(&position, &limits, &stop, |step| {
        if step.depth >= 3 {
            stop.raise();
        }
    });
    check_lines(position, &analysis);
    assert!(analysis.best_move().is_some() && analysis.nodes < 10_000);
}
