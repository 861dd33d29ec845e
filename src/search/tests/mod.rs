//! Tests of the search through `Engine`, against plain reference searches.

mod estimates;
mod forced_lines;
mod panics;
mod scaling;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use rand::Rng;

use crate::board::kernel::{Cpu, Kernel, Portable};
use crate::board::{Board, Move, Position, Side, squares};
use crate::testing::{minimax, random_board, random_game, seeded};
use crate::util::random::Random;
use crate::{Analysis, Certainty, Engine, Evaluator, Goal, Limits, Options, Score, Stop};

pub(super) fn by_nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

pub(super) fn engine(threads: usize) -> Engine {
    let threads = NonZeroUsize::new(threads).unwrap();
    Engine::new(Options { hash_megabytes: 1, threads, ..Options::default() }).unwrap()
}

/// A random endgame: from a game, or of scattered discs, where passes and wipe-outs are common.
fn endgame(random: &mut Random, empties: u32) -> Position {
    if random.random() {
        random_game(random, empties).position()
    } else {
        Position::from_board(random_board(random, empties as usize), Side::White)
    }
}

/// Textbook alpha-beta with no table and no pruning by guesswork, for boards too big for minimax.
fn alpha_beta(board: Board, mut alpha: i32, beta: i32) -> i32 {
    let mut children: Vec<Board> =
        squares(Portable.moves(board)).map(|square| Portable.play(board, square)).collect();
    if children.is_empty() {
        let is_over = Portable.moves(board.passed()) == 0;
        return if is_over {
            board.final_margin()
        } else {
            -alpha_beta(board.passed(), -beta, -alpha)
        };
    }
    if board.empties() > 5 {
        children.sort_by_cached_key(|&child| Portable.moves(child).count_ones());
    }
    for child in children {
        if alpha < beta {
            alpha = alpha.max(-alpha_beta(child, -beta, -alpha));
        }
    }
    alpha
}

fn true_score(position: Position) -> Score {
    Score::from_discs(alpha_beta(position.board(), -64, 64))
}

/// Every line must be legal, and an exact one must end the game on its score.
pub(super) fn check_lines(position: Position, analysis: &Analysis) {
    assert_eq!(analysis.lines.is_empty(), position.is_over());
    assert!(analysis.lines.is_sorted_by_key(|line| -line.score));
    for line in &analysis.lines {
        assert_eq!(line.first_move, line.moves[0]);
        let end = line.moves.iter().try_fold(position, |position, &turn| position.play(turn));
        let margin = end.expect("a legal line").final_margin(position.side_to_move());
        if line.certainty == Certainty::Exact {
            assert_eq!(margin.map(Score::from_discs), Some(line.score), "{position:x?}");
        }
    }
}

#[test]
fn every_move_scores_as_in_plain_minimax() {
    let (mut engine, mut random) = (engine(1), seeded(10));
    let (mut passes, mut wipe_outs, mut early_ends) = (0, 0, 0);
    for round in 0..1500 {
        let position = endgame(&mut random, round % 9);
        let analysis = engine.search(&position, &Limits::depth(1).for_all_moves());
        assert_eq!(
            (analysis.score, analysis.is_exact()),
            (Score::from_discs(minimax(position)), true)
        );
        assert_eq!(analysis.lines.len(), position.legal_moves().count());
        for line in &analysis.lines {
            let expected = -minimax(position.play(line.first_move).unwrap());
            assert_eq!(line.score, Score::from_discs(expected), "{position:x?}");
        }
        check_lines(position, &analysis);
        let placed = analysis.principal_variation().iter().filter(|&&turn| turn != Move::Pass);
        early_ends += u32::from(placed.count() < position.empties() as usize);
        passes += u32::from(position.must_pass());
        wipe_outs += u32::from(analysis.score.discs().abs() == 64.0);
    }
    assert!(passes > 20 && wipe_outs > 20 && early_ends > 20, "{passes} {wipe_outs} {early_ends}");
}

#[test]
fn the_best_few_moves_and_the_outcome_agree_with_alpha_beta() {
    let (mut engine, mut random) = (engine(1), seeded(11));
    for round in 0..60 {
        let position = endgame(&mut random, 9 + round % 6);
        let mut expected: Vec<Score> =
            position.legal_moves().map(|turn| -true_score(position.play(turn).unwrap())).collect();
        expected.sort_by_key(|&score| -score);

        let outcome = Limits { goal: Goal::WinLossDraw, ..Limits::default() };
        for limits in [outcome, outcome.for_all_moves()] {
            for (line, exact) in engine.search(&position, &limits).lines.iter().zip(&expected) {
                assert_eq!(line.score.hundredths().signum(), exact.hundredths().signum());
                let own = -true_score(position.play(line.first_move).unwrap());
                assert!(line.score.hundredths().abs() <= own.hundredths().abs());
            }
        }

        let analysis =
            engine.search(&position, &Limits { multipv: NonZeroUsize::new(3), ..Limits::solve() });
        expected.truncate(3);
        assert_eq!(analysis.lines.iter().map(|line| line.score).collect::<Vec<_>>(), expected);
        check_lines(position, &analysis);
    }
}

/// Breaks searches off at random, then solves with the same table.
fn check_interrupted_solves(positions: u32, seed: u64) {
    let (mut engines, mut random) = ([1, 2, 16].map(engine), seeded(seed));
    let mut referee = engine(1);
    for round in 0..positions {
        let position = endgame(&mut random, 12 + round % 5);
        // Confirming a score is far quicker than finding it.
        referee.clear();
        let expected = referee.search(&position, &Limits::solve()).score;
        let discs = expected.discs() as i32;
        assert_eq!(alpha_beta(position.board(), discs - 1, discs + 1), discs, "{position:x?}");
        for engine in &mut engines {
            for goal in [Goal::BestMove, Goal::Exact] {
                let nodes = Some(1 << random.random_range(0..18) | random.random_range(0..1000));
                let broken = engine.search(&position, &Limits { nodes, goal, ..Limits::default() });
                assert!(
                    broken.bounds.0 <= expected && expected <= broken.bounds.1,
                    "{position:x?}"
                );
                assert!(!broken.is_exact() || broken.score == expected, "{position:x?}");
                check_lines(position, &broken);
            }
            let solved = engine.search(&position, &Limits::solve());
            assert_eq!((solved.score, solved.is_exact()), (expected, true), "{position:x?}");
            check_lines(position, &solved);
        }
    }
}

#[test]
fn exact_scores_survive_threads_a_tiny_table_and_interruptions() {
    check_interrupted_solves(40, 12);
}

#[test]
#[ignore = "takes minutes; run with --release"]
fn exact_scores_survive_in_ten_thousand_endgames() {
    check_interrupted_solves(10_000, 13);
}

#[test]
fn a_raised_stop_still_gives_a_legal_move_and_claims_no_proof() {
    let stop = Stop::default();
    stop.raise();
    for threads in [1, 3] {
        let analysis =
            engine(threads).search_with(&Position::START, &Limits::solve(), &stop, |_| {});
        assert_eq!(analysis.certainty, Certainty::Depth(1));
        check_lines(Position::START, &analysis);
    }
}

#[test]
fn a_stop_raised_during_the_search_ends_it() {
    let stop = Stop::default();
    let analysis = engine(2).search_with(&Position::START, &Limits::default(), &stop, |analysis| {
        if analysis.depth == 9 {
            stop.raise();
        }
    });
    assert_eq!(analysis.certainty, Certainty::Depth(9));
}

#[test]
fn a_callback_is_asked_on_the_callers_thread_alone_until_it_ends_the_search() {
    const CALLS: u32 = 500;
    for threads in [1, 3] {
        let (caller, calls) = (thread::current().id(), Arc::new(AtomicU32::new(0)));
        let counter = Arc::clone(&calls);
        let stop = Stop::when(move || {
            assert_eq!(thread::current().id(), caller);
            counter.fetch_add(1, Relaxed) + 1 == CALLS
        });
        let analysis =
            engine(threads).search_with(&Position::START, &Limits::solve(), &stop, |_| {});
        check_lines(Position::START, &analysis);
        assert_eq!((stop.is_raised(), calls.load(Relaxed)), (true, CALLS));
    }
}

#[test]
fn an_unfinished_proof_scores_within_its_bounds() {
    let (mut random, mut engine) = (seeded(16), engine(1));
    for _ in 0..60 {
        let position = random_game(&mut random, 14).position();
        let nodes = Some(random.random_range(2_000..20_000));
        let analysis =
            engine.search(&position, &Limits { nodes, ..Limits::solve().for_all_moves() });
        let (lowest, highest) = analysis.bounds;
        assert!((lowest..=highest).contains(&analysis.score), "{position}: {analysis:?}");
        assert_eq!(analysis.lines.len(), position.legal_moves().count());
        check_lines(position, &analysis);
    }
}

#[test]
fn a_node_limit_is_kept_closely() {
    let position = random_game(&mut seeded(14), 40).position();
    let analysis =
        engine(1).search(&position, &Limits { nodes: Some(30_000), ..Limits::default() });
    assert!((30_000..30_100).contains(&analysis.nodes), "{}", analysis.nodes);
}

#[test]
fn results_depend_on_neither_the_kernel_nor_searches_before_a_clear() {
    let mut random = seeded(15);
    for evaluator in [Evaluator::network(), Evaluator::classic()] {
        let options = Options { hash_megabytes: 1, evaluator, ..Options::default() };
        let mut used = Engine::new(options.clone()).unwrap();
        for empties in [50, 35, 20, 15, 13] {
            let position = random_game(&mut random, empties).position();
            used.search(&position, &Limits::depth(5));
            used.clear();
            let first = used.search(&position, &Limits::depth(8));
            check_lines(position, &first);
            for cpu in Cpu::supported() {
                let mut fresh = Engine::on(cpu, options.clone()).unwrap();
                let second = fresh.search(&position, &Limits::depth(8));
                assert_eq!((&first.lines, first.nodes), (&second.lines, second.nodes), "{cpu:?}");
            }
        }
    }
}
