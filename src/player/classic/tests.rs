use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::*;
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Position, Side, Square};
use crate::eval::classic::Classic;
use crate::search::Clock;
use crate::testing::{minimax, random_board, random_game, seeded};

fn ask(player: &dyn Strategy, board: Board, limits: Limits) -> Analysis {
    analyze(player, &position(board), &limits, &Stop::default(), &mut seeded(0))
}

fn genome() -> Genome {
    Genome::from_text("outflank-genome 1 (- (* 9 my_corners) their_mobility)").unwrap()
}

fn everyone() -> [Box<dyn Strategy>; 8] {
    let classic = Classic::built_in();
    [
        Box::new(AtRandom),
        Box::new(Greedy),
        Box::new(Frey),
        Box::new(Smart),
        Box::new(Minimax(classic)),
        Box::new(AlphaBeta(classic)),
        Box::new(Applet(classic)),
        Box::new(genome()),
    ]
}

/// Scattered boards, among them forced passes and finished games.
fn scattered(empties: usize, count: u64) -> impl Iterator<Item = Board> {
    (0..count).map(move |seed| random_board(&mut seeded(seed), empties))
}

fn from_a_game(seed: u64, empties: u32) -> Board {
    random_game(&mut seeded(seed), empties).position().board()
}

fn position(board: Board) -> Position {
    Position::from_board(board, Side::Black)
}

#[test]
fn every_player_ranks_all_legal_moves_and_is_exact_only_with_a_proof() {
    let (mut passes, mut finished, mut proofs) = (0, 0, 0);
    for board in [2, 3, 4, 7].into_iter().flat_map(|empties| scattered(empties, 40)) {
        let start = position(board);
        passes += u32::from(start.must_pass());
        finished += u32::from(start.is_over());
        for player in everyone() {
            let analysis = ask(&*player, board, Limits::depth(3).for_all_moves());
            let mut moves: Vec<Move> = analysis.lines.iter().map(|line| line.first_move).collect();
            moves.sort();
            assert_eq!(moves, start.legal_moves().collect::<Vec<_>>());
            assert!(analysis.lines.is_sorted_by_key(|line| -line.score));
            assert_eq!(analysis.is_exact(), analysis.bounds.0 == analysis.bounds.1);
            assert!(!analysis.is_exact() || analysis.score == Score::from_discs(minimax(start)));
            for line in &analysis.lines {
                let end = line.moves.iter().fold(start, |at, &turn| at.play(turn).unwrap());
                if line.certainty == Certainty::Exact {
                    let truth = -minimax(start.play(line.first_move).unwrap());
                    assert_eq!(line.score, Score::from_discs(truth));
                    assert_eq!(end.final_margin(Side::Black), Some(truth));
                    proofs += 1;
                }
            }
        }
    }
    assert!(passes > 0 && finished > 0 && proofs > 0);
}

#[test]
fn greedy_leaves_itself_the_most_discs() {
    for start in (0..20).map(|seed| position(from_a_game(seed, 30))) {
        let discs = |turn| start.play(turn).unwrap().disc_count(Side::Black);
        let chosen = ask(&Greedy, start.board(), Limits::default()).best_move();
        assert_eq!(chosen.map(discs), start.legal_moves().map(discs).max());
    }
}

#[test]
fn frey_numbers_each_square_once_and_plays_the_lowest() {
    let numbers: BTreeSet<u8> = Square::all().map(Move::Place).map(frey::priority).collect();
    assert_eq!(numbers, (1..=64).collect());
    let analysis = ask(&Frey, Position::START.board(), Limits::default().for_all_moves());
    let order: Vec<_> = analysis.lines.iter().map(|line| line.first_move.to_string()).collect();
    assert_eq!(order, ["d3", "c4", "f5", "e6"]);
}

#[test]
fn smart_plays_the_highest_sum_of_endings_even_where_that_loses_a_won_game() {
    fn sum_for_black(at: Position) -> i32 {
        let sum = || at.legal_moves().map(|turn| sum_for_black(at.play(turn).unwrap())).sum();
        at.final_margin(Side::Black).map_or_else(sum, i32::signum)
    }
    let mut thrown_away = 0;
    for start in (0..200).map(|seed| position(from_a_game(seed, 6))) {
        let after = |turn| start.play(turn).unwrap();
        let sum = |turn| sum_for_black(after(turn));
        let chosen = ask(&Smart, start.board(), Limits::default()).best_move();
        assert_eq!(chosen.map(sum), start.legal_moves().map(sum).max());
        let is_lost = chosen.is_some_and(|turn| minimax(after(turn)) > 0);
        thrown_away += u32::from(minimax(start) > 0 && is_lost);
    }
    assert!(thrown_away > 0);
}

#[test]
fn smart_is_frey_until_twelve_empties() {
    let limits = Limits { nodes: Some(50), ..Limits::default() }.for_all_moves();
    let (early, late) = (from_a_game(1, 13), from_a_game(1, 12));
    assert_eq!(ask(&Smart, early, limits).lines, ask(&Frey, early, limits).lines);
    assert_eq!([early, late].map(|board| ask(&Smart, board, limits).nodes), [0, 50]);
}

#[test]
fn alphabeta_finds_the_lines_of_minimax_in_fewer_nodes() {
    let classic = Classic::built_in();
    let mut saved = 0;
    for board in (0..8).map(|seed| from_a_game(seed, 52 - 6 * seed as u32)).chain(scattered(9, 20))
    {
        for (depth, wanted) in [(1, 1), (2, 2), (3, 1), (3, 3), (4, 1)] {
            let limits = Limits { multipv: NonZeroUsize::new(wanted), ..Limits::depth(depth) };
            let full = ask(&Minimax(classic), board, limits);
            let pruned = ask(&AlphaBeta(classic), board, limits);
            assert_eq!(pruned.lines, full.lines);
            saved += full.nodes.checked_sub(pruned.nodes).unwrap();
        }
    }
    assert!(saved > 0);
}

#[test]
fn minimax_visits_the_whole_tree() {
    let analysis = ask(&Minimax(Classic::built_in()), Position::START.board(), Limits::depth(4));
    assert_eq!(analysis.nodes, 1 + 4 + 12 + 56 + 244);
}

#[test]
fn applet_is_exact_from_eight_empties_beyond_its_depth() {
    for (depth, empties, expected) in
        [(1, 9, Certainty::Exact), (1, 10, Certainty::Depth(1)), (2, 10, Certainty::Exact)]
    {
        let player = Applet(Classic::built_in());
        assert_eq!(ask(&player, from_a_game(2, empties), Limits::depth(depth)).certainty, expected);
    }
}

#[test]
fn applet_chooses_among_all_the_best_moves_and_no_others() {
    let (classic, limits) = (Classic::built_in(), Limits::depth(2));
    for board in [60, 40, 20].map(|empties| from_a_game(3, empties)) {
        let all = ask(&Minimax(classic), board, limits.for_all_moves());
        let best = all.lines.iter().filter(|line| line.score == all.score);
        let choose = |seed| {
            analyze(
                &Applet(classic),
                &position(board),
                &limits,
                &Stop::default(),
                &mut seeded(seed),
            )
            .best_move()
        };
        let chosen: BTreeSet<Move> = (0..40).flat_map(choose).collect();
        assert_eq!(chosen, best.map(|line| line.first_move).collect());
    }
}

#[test]
fn a_genome_plays_the_same_move_in_evolution_and_as_a_player() {
    for board in scattered(20, 100).filter(|&board| Portable.moves(board) != 0) {
        let fast = genome().choose(Portable, board, Portable.moves(board));
        assert_eq!(ask(&genome(), board, Limits::default()).best_move(), Some(Move::Place(fast)));
    }
}

#[test]
fn an_endless_search_ends_with_a_move_on_a_stop_or_any_limit() {
    let (endless, raised) = (Limits::depth(60), Stop::default());
    raised.raise();
    let clock = Clock::new(Duration::ZERO, Duration::ZERO);
    for (limits, stop) in [
        (endless, raised),
        (endless, Stop::when(|| true)),
        (Limits { nodes: Some(1), ..endless }, Stop::default()),
        (Limits { time: Some(Duration::from_millis(1)), ..endless }, Stop::default()),
        (Limits { clock: Some(clock), ..endless }, Stop::default()),
    ] {
        for player in everyone() {
            let analysis =
                analyze(&*player, &position(from_a_game(4, 40)), &limits, &stop, &mut seeded(0));
            assert!(analysis.best_move().is_some() && !analysis.is_exact());
        }
    }
}

#[test]
fn a_search_that_runs_out_of_nodes_gives_its_last_whole_depth() {
    let (player, board) = (Minimax(Classic::built_in()), Position::START.board());
    let cut_short = ask(&player, board, Limits { nodes: Some(200), ..Limits::depth(9) });
    assert_eq!(cut_short.lines, ask(&player, board, Limits::depth(3)).lines);
}
