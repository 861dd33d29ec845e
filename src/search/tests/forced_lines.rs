//! Games that end early, held against a plain full-width search.

use std::sync::LazyLock;

use rand::Rng;
use rand::seq::IteratorRandom;

use super::super::TrainingSearch;
use super::super::wipe_out::{self, Reach};
use super::{by_nodes, check_lines, engine};
use crate::board::kernel::{Cpu, Portable, with_kernel};
use crate::board::{Board, Move, Position, Side};
use crate::eval::MAX_SCORE;
use crate::testing::{minimax, seeded};
use crate::util::random::Random;
use crate::{Analysis, Certainty, Evaluator, Goal, Limits, Score};

/// Whether `side` can take every disc within `plies`, passes included.
fn wipes_out(position: Position, side: Side, plies: i32) -> bool {
    if position.is_over() || plies == 0 {
        return position.final_margin(side) == Some(64);
    }
    let mut outcomes =
        position.legal_moves().map(|turn| wipes_out(position.play(turn).unwrap(), side, plies - 1));
    if position.side_to_move() == side { outcomes.any(|it| it) } else { outcomes.all(|it| it) }
}

/// The mover's score in discs, if either side can take every disc within `plies`.
fn forced_score(position: Position, plies: i32) -> Option<i32> {
    let mover = position.side_to_move();
    let sides = [(mover, 64), (mover.opponent(), -64)];
    sides.into_iter().find(|&(side, _)| wipes_out(position, side, plies)).map(|(_, score)| score)
}

/// The last positions of a game in which one side hoards discs and the other gives them away, if
/// it ends in an early wipe-out.
fn lopsided_game(random: &mut Random) -> Option<Vec<Position>> {
    let mut positions = vec![Position::START];
    let hoarder = if random.random() { Side::Black } else { Side::White };
    while let position = *positions.last()?
        && !position.is_over()
    {
        let nexts = position.legal_moves().filter_map(|turn| position.play(turn));
        let next = nexts.choose_multiple(random, 3).into_iter();
        let next = next.min_by_key(|next| next.disc_count(hoarder.opponent()))?;
        positions.push(Some(next).filter(|next| next.empties() > 26)?);
    }
    let end = positions.pop()?;
    (end.final_margin(hoarder) == Some(64)).then(|| positions.split_off(positions.len() - 8))
}

/// A position shortly before a wipe-out, with the plies and score if it is forced within 7 plies.
type Case = (Position, Option<(i32, i32)>);

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut random = seeded(20);
    let games = std::iter::repeat_with(|| lopsided_game(&mut random)).flatten().take(60);
    let shortest =
        |position| (1..=7).find_map(|plies| Some((plies, forced_score(position, plies)?)));
    let cases: Vec<Case> = games.flatten().map(|position| (position, shortest(position))).collect();
    for plies in 1..=7 {
        assert!(cases.iter().any(|case| case.1.is_some_and(|it| it.0 == plies)), "{plies} plies");
    }
    cases
});

fn forced_cases() -> impl Iterator<Item = (Position, i32, i32)> {
    CASES
        .iter()
        .filter_map(|&(position, forced)| forced.map(|(plies, score)| (position, plies, score)))
}

fn fresh_search(position: Position, limits: &Limits) -> Analysis {
    let analysis = engine(1).search(&position, limits);
    check_lines(position, &analysis);
    analysis
}

#[test]
fn the_scan_finds_exactly_the_wipe_outs_within_its_plies() {
    for &(position, forced) in CASES.iter().filter(|case| !case.0.must_pass()) {
        for (plies, cpu) in (1..=7).flat_map(|plies| Cpu::supported().map(move |cpu| (plies, cpu)))
        {
            let reach = Reach::complete(plies);
            let found = with_kernel!(cpu, |kernel| wipe_out::scan(kernel, position.board(), reach));
            let expected = forced.filter(|it| it.0 <= plies).map(|it| it.1 * MAX_SCORE / 64);
            // The scan also finds wipe-outs that are longer only because the attacker passes.
            let is_longer =
                || found.map(|it| it * 64 / MAX_SCORE) == forced_score(position, plies + 2);
            assert!(found == expected || expected.is_none() && is_longer(), "{position} {plies}");
        }
    }
}

#[test]
fn a_forced_wipe_out_is_exact_at_any_limit_and_ends_the_search() {
    let outcome = Limits { goal: Goal::WinLossDraw, ..Limits::default() };
    for (position, plies, score) in forced_cases() {
        let depth = Limits::depth(if plies <= 5 { 8 } else { 10 });
        // The last three limits set no bound, so only the proof ends those searches.
        for limits in [depth, by_nodes(1_000_000), Limits::default(), Limits::solve(), outcome] {
            let analysis = fresh_search(position, &limits);
            let score = Score::from_discs(score);
            assert_eq!((analysis.score, analysis.is_exact()), (score, true), "{position}");
            assert_eq!(
                (analysis.lines[0].certainty, analysis.bounds),
                (Certainty::Exact, (score, score))
            );
            assert!(analysis.depth <= 10, "{position}");
            let next = position.play(analysis.best_move().unwrap()).unwrap();
            let kept = (0..=10).find_map(|plies| forced_score(next, plies));
            assert_eq!(kept.map(Score::from_discs), Some(-score), "{position}");
        }
    }
}

#[test]
fn the_nodes_of_the_tree_see_wipe_outs_without_the_scan_at_the_root() {
    let evaluator = Evaluator::network();
    let mut search = TrainingSearch::new(Portable, evaluator.weights()).unwrap();
    for (position, plies, score) in forced_cases() {
        let scores = search.scores_by_depth(position.board(), plies as u8 + 2);
        assert_eq!(scores.last(), Some(&(score * MAX_SCORE / 64)), "{position}");
    }
}

#[test]
fn a_move_into_a_wipe_out_is_proven_to_lose_and_is_not_played() {
    let mut traps = 0;
    for &(position, _) in CASES.iter().filter(|case| case.1.is_none()) {
        let loses = |turn| forced_score(position.play(turn).unwrap(), 3) == Some(64);
        if !position.legal_moves().any(loses) {
            continue;
        }
        traps += 1;
        for line in fresh_search(position, &Limits::depth(4).for_all_moves()).lines {
            let is_proven_loss =
                (line.score, line.certainty) == (Score::from_discs(-64), Certainty::Exact);
            assert!(is_proven_loss || !loses(line.first_move), "{position}: {line:?}");
        }
        // Wherever the search is broken off, it does not play what it knows to lose.
        for nodes in (0..400).step_by(40) {
            let listed = fresh_search(position, &by_nodes(nodes).for_all_moves());
            assert_eq!(listed.lines.len(), position.legal_moves().count());
            assert!(listed.score > Score::from_discs(-64), "{position}: {listed:?}");
            let analysis = fresh_search(position, &by_nodes(nodes));
            assert!(analysis.score > Score::from_discs(-64), "{position}: {analysis:?}");
            assert!(analysis.depth < 6 || !loses(analysis.best_move().unwrap()), "{position}");
        }
    }
    assert!(traps > 20, "{traps}");
}

#[test]
fn other_moves_keep_deepening_beside_a_proven_one() {
    let position = "f5f4e3f6d3c3c4c5d6f3e6c6c7".parse::<crate::Game>().unwrap().position();
    let analysis = fresh_search(position, &Limits::depth(6).for_all_moves());
    assert_eq!((analysis.best_move(), analysis.is_exact()), ("b8".parse().ok(), true));
    let certainties: Vec<_> = analysis.lines.iter().map(|line| line.certainty).take(2).collect();
    assert_eq!(certainties, [Certainty::Exact, Certainty::Depth(6)]);
}

/// Whether every line from here ends the game within `plies`.
fn ends_within(position: Position, plies: i32) -> bool {
    let goes_on = |turn: Move| !ends_within(position.play(turn).unwrap(), plies - 1);
    position.is_over() || plies > 0 && !position.legal_moves().any(goes_on)
}

#[test]
fn a_game_that_must_end_early_with_discs_on_both_sides_is_exact() {
    let (mut random, mut engine) = (seeded(21), engine(1));
    // A few scattered discs soon run out of moves.
    let mut scattered = || (0..4).fold(u64::MAX, |set, _| set & random.random::<u64>());
    let boards = std::iter::repeat_with(|| [scattered(), scattered()])
        .map(|[mover, other]| Board { mover, opponent: other & !mover });
    let positions = boards.map(|board| Position::from_board(board, Side::Black));
    let endings = positions.filter(|it| !ends_within(*it, 1) && ends_within(*it, 5));
    for position in endings.filter(|it| minimax(*it).abs() < 64).take(100) {
        for limits in [Limits::depth(5), by_nodes(100_000).for_all_moves()] {
            engine.clear();
            let analysis = engine.search(&position, &limits);
            let expected = Score::from_discs(minimax(position));
            assert_eq!((analysis.score, analysis.is_exact()), (expected, true), "{position}");
            assert!(analysis.depth <= 5, "{position}");
            check_lines(position, &analysis);
        }
    }
}
