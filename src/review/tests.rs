use super::Standing::{BlackAhead, Even, WhiteAhead};
use super::*;
use crate::board::Square;
use crate::book::Book;
use crate::engine::Options;
use crate::eval::{DISC, Score};
use crate::game::Game;
use crate::player::{Level, Player};
use crate::search::{Certainty, Limits, Line};
use crate::testing::{minimax, random_game, seeded};

fn engine() -> Engine {
    Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap()
}

fn review_with(game: &Game, limits: Limits, solve_from: u32) -> Review {
    engine().review(&game.clone().into(), &Settings { limits, solve_from })
}

/// The part of a game from `empties` on.
fn ending(game: &Game, empties: u32) -> Game {
    let first = game.positions().iter().position(|position| position.empties() <= empties).unwrap();
    let mut ending = Game::new(game.positions()[first]);
    game.moves()[first..].iter().for_each(|&turn| ending.play(turn).unwrap());
    ending
}

#[test]
fn exact_losses_agree_with_minimax_in_finished_and_unfinished_games() {
    let mut random = seeded(1);
    let mut passes = 0;
    for last_empties in [0, 0, 0, 3].repeat(8) {
        let game = ending(&random_game(&mut random, last_empties), 8);
        let review = review_with(&game, Limits::depth(1), 8);
        assert!(review.is_complete);
        for turn in &review.moves {
            let next = turn.position.play(turn.played.first_move).unwrap();
            assert_eq!(turn.played.score, Score::from_discs(-minimax(next)));
            assert_eq!(turn.best.score, Score::from_discs(minimax(turn.position)));
            assert!(turn.is_exact());
            assert_eq!(turn.loss().hundredths() == 0, turn.best == turn.played);

            let end =
                turn.best.moves.iter().fold(turn.position, |at, &turn| at.play(turn).unwrap());
            assert_eq!(end.final_margin(turn.side()).map(Score::from_discs), Some(turn.best.score));
            passes += usize::from(turn.ply.is_none());
        }
    }
    assert!(passes > 0);
}

#[test]
fn the_result_corrected_by_both_losses_is_that_of_perfect_play() {
    let game = ending(&random_game(&mut seeded(2), 0), 14);
    let review = review_with(&game, Limits::depth(1), 14);
    let corrected = game.result().unwrap() * DISC + review.loss(Side::Black).hundredths()
        - review.loss(Side::White).hundredths();
    let solved = engine().search(&game.start(), &Limits::solve());
    assert_eq!(corrected, review.moves[0].for_black(solved.score).hundredths());
    assert_eq!(review.loss(Side::Black).hundredths(), review.exact_loss(Side::Black).hundredths());
}

#[test]
fn a_wipe_out_in_the_opening_is_exact() {
    let game = "e6f4e3f6g5d6e7f5c5".parse().unwrap();
    let last = review_with(&game, Limits::depth(2), 0).moves.pop().unwrap();
    assert_eq!((last.certainty(), last.played.score), (Certainty::Exact, Score::from_discs(64)));
}

#[test]
fn a_missed_wipe_out_is_the_best_move_and_proves_nothing_of_the_one_played() {
    let game = "f5f4e3f6d3c3c4c5d6f3e6c6c7c8".parse().unwrap();
    let review = review_with(&game, Limits::depth(6), 0);
    let [.., winning, _, missed] = &review.moves[..] else { panic!("too few moves") };
    assert_eq!(
        (missed.best.first_move, missed.best.score),
        ("b8".parse().unwrap(), Score::from_discs(64))
    );
    assert!(missed.loss().hundredths() > 32 * DISC && !missed.is_exact());
    assert_eq!((winning.played.score, winning.is_exact()), (Score::from_discs(64), true));
}

/// A game between two levels that make mistakes, from the position with `empties` on.
fn played_ending(seed: u64, empties: u32) -> Game {
    let mut player = Player::at_level(Level::new(6).unwrap(), seed);
    let (mut engine, mut game) = (engine(), Game::default());
    let mut choose = |at| player.choose(&mut engine, &at, &Limits::default(), &Stop::default());
    while let Some(turn) = choose(game.position()).best_move() {
        game.play(turn).unwrap();
    }
    ending(&game, empties)
}

#[test]
fn every_move_is_worth_the_next_position_so_the_losses_add_up_to_the_result() {
    let by_nodes = Limits { nodes: Some(2_000), ..Limits::default() };
    for (seed, limits) in [Limits::depth(1), Limits::depth(4), by_nodes].into_iter().enumerate() {
        let game = played_ending(seed as u64, 60);
        let review = review_with(&game, limits, 10);
        for pair in review.moves.windows(2) {
            assert_eq!(pair[0].played.score, -pair[1].best.score, "{limits:?}");
        }
        let [black, white] = [Side::Black, Side::White].map(|side| review.loss(side).hundredths());
        let first = review.moves[0].best.score.hundredths();
        assert_eq!(first - black + white, game.result().unwrap() * DISC, "{limits:?}");
    }
}

#[test]
fn a_move_that_throws_a_close_game_away_is_found_before_the_exact_part() {
    let (mut turns, mut marked) = (0, 0);
    for seed in 0..40 {
        // Depth 4 solves a close game from 16 empties.
        let game = played_ending(seed, 16);
        let [review, truth] = [8, 16].map(|from| review_with(&game, Limits::depth(4), from));
        for (turn, solved) in review.moves.iter().zip(&truth.moves) {
            let [best, played] = [&solved.best, &solved.played].map(|it| it.score.hundredths());
            if best.signum() != played.signum() {
                turns += 1;
                marked += usize::from(turn.is_mistake());
            }
            assert!(!turn.is_mistake() || best > played, "{}", turn.position);
        }
        let ply = |review: &Review| review.turning_point().map(|point| point.mistake.ply);
        assert!(ply(&truth).is_none() || ply(&truth) == ply(&review), "{game}");
    }
    assert!(turns >= 5 && marked == turns, "{marked} of {turns}");
}

#[test]
fn a_loss_in_doubt_is_searched_deeper_but_never_beyond_a_node_limit() {
    let game = played_ending(1, 60);
    let review = review_with(&game, Limits::depth(4), 0);
    let midgame = review.moves.iter().filter(|turn| turn.position.empties() > 20);
    let doubted: Vec<_> = midgame.filter(|turn| turn.grade() >= Grade::Inaccuracy).collect();
    assert!(!doubted.is_empty());
    assert!(doubted.iter().all(|turn| matches!(turn.certainty(), Certainty::Depth(5..=8))));

    let (game, nodes) = (random_game(&mut seeded(3), 40), 8_000);
    let review = review_with(&game, Limits { nodes: Some(nodes), ..Limits::default() }, 0);
    // A search ends a few nodes late, and the game's last position is searched too.
    assert!(review.nodes < (nodes + 300) * game.positions().len() as u64, "{}", review.nodes);
}

#[test]
fn a_move_loses_nothing_to_its_mirror_image() {
    for game in ["d3c5e6e3", "c4c3c2", "f5f4", "e6f6f5d6"] {
        let review = review_with(&game.parse().unwrap(), Limits::depth(3), 0);
        assert_eq!(review.moves[0].grade(), Grade::Best, "{game}");
    }
}

#[test]
fn the_same_side_is_to_move_at_every_horizon() {
    let game = random_game(&mut seeded(4), 48);
    let by_nodes = Limits { nodes: Some(5_000), ..Limits::default() };
    for limits in [Limits::depth(1), Limits::depth(3), Limits::depth(4), by_nodes] {
        let horizon = |turn: &ReviewedMove| match turn.certainty() {
            Certainty::Depth(plies) => (turn.position.empties() - u32::from(plies)) % 2,
            other => panic!("{other:?} has no horizon"),
        };
        // The first move has no rival to search.
        let horizons: Vec<_> =
            review_with(&game, limits, 0).moves[1..].iter().map(horizon).collect();
        assert_eq!(horizons, [horizons[0]; 11], "{limits:?}");
    }
}

#[test]
fn a_pass_in_the_midgame_costs_nothing_and_keeps_the_score() {
    let mut random = seeded(5);
    let mut game = std::iter::repeat_with(|| random_game(&mut random, 30))
        .find(|game| game.position().must_pass())
        .unwrap();
    game.play(Move::Pass).unwrap();
    assert_eq!(
        review_with(&game, Limits::depth(2), 0).moves.last().unwrap().loss().hundredths(),
        0
    );

    game.play(game.position().legal_moves().next().unwrap()).unwrap();
    let review = review_with(&game, Limits::depth(2), 0);
    let [.., before, pass, after] = &review.moves[..] else { panic!("too few moves") };
    assert_eq!([before.ply, pass.ply, after.ply], [Some(30), None, Some(31)]);
    assert_eq!((pass.loss().hundredths(), pass.played.score), (0, -after.best.score));
}

#[test]
fn a_stopped_review_keeps_the_moves_it_has_finished() {
    let game = random_game(&mut seeded(6), 50);
    let settings = Settings { limits: Limits::depth(2), solve_from: 0 };
    let stop = Stop::default();
    let stop_after_four = |done, _: &Position| {
        if done == 4 {
            stop.raise();
        }
    };
    let stopped = engine().review_with(&game.clone().into(), &settings, &stop, stop_after_four);
    assert!(!stopped.is_complete);
    let last_four = review_with(&ending(&game, 54), settings.limits, 0).moves.into_iter();
    let renumbered =
        last_four.map(|turn| ReviewedMove { ply: turn.ply.map(|ply| ply + 6), ..turn });
    assert_eq!(stopped.moves, renumbered.collect::<Vec<_>>());
}

/// A review in which Black and White take turns, from Black's view of the best and the played move.
fn made_up(certainty: Certainty, scores: &[(i32, i32)]) -> Review {
    let turn = Move::Place(Square::from_index(0).unwrap());
    let moves = scores.iter().zip(1..).map(|(&(best, played), ply)| {
        let (side, sign) = if ply % 2 == 1 { (Side::Black, 1) } else { (Side::White, -1) };
        let [best, played] = [best, played].map(|discs| Line {
            first_move: turn,
            score: Score::from_discs(sign * discs),
            certainty,
            moves: vec![turn],
        });
        ReviewedMove { position: Position::new([None; 64], side), ply: Some(ply), played, best }
    });
    Review {
        moves: moves.collect(),
        is_complete: true,
        nodes: 0,
        end: Position::START,
        names: [None, None],
        opening: None,
        event: None,
        date: None,
        recorded_result: None,
    }
}

fn turning_point(certainty: Certainty, scores: &[(i32, i32)]) -> Option<(u32, Standing, Standing)> {
    let review = made_up(certainty, scores);
    review.turning_point().map(|point| (point.mistake.ply.unwrap(), point.from, point.to))
}

#[test]
fn a_proven_turning_point_is_the_last_move_that_changed_the_result() {
    let proven = |scores| turning_point(Certainty::Exact, scores);
    let back_and_forth = [(0, -4), (-4, 6), (6, -2), (-2, -2), (-2, -40)];
    assert_eq!(proven(&back_and_forth), Some((3, BlackAhead, WhiteAhead)));
    assert_eq!(proven(&[(-2, -2), (-2, 0), (0, 0)]), Some((2, WhiteAhead, Even)));
    assert_eq!(proven(&[(20, 2), (2, 10)]), None);
}

#[test]
fn an_estimated_turning_point_is_a_mistake_after_which_the_winner_stays_ahead() {
    let estimated = |scores| turning_point(Certainty::Depth(12), scores);
    // White's last mistake comes when the game is already lost.
    let wavering = [(0, 0), (0, 6), (6, 6), (6, 20), (20, 18), (18, 18)];
    assert_eq!(estimated(&wavering), Some((2, Even, BlackAhead)));
    // A small lead counts, since it holds.
    assert_eq!(estimated(&[(3, -3), (-3, -3), (-3, -5)]), Some((1, Even, WhiteAhead)));
    // No mistake takes away White's lead, so the early one did not decide the game.
    let drifting =
        [(0, 0), (0, 6), (6, -4), (-4, -2), (-2, -2), (-2, 0), (0, 0), (0, 2), (2, 2), (2, 4)];
    assert_eq!(estimated(&drifting), None);
    assert_eq!(estimated(&[(0, 0), (0, 2), (2, 2), (2, 4)]), None);
}

#[test]
fn a_grade_weighs_the_loss_against_the_error_and_the_result() {
    use Certainty::{Depth, Exact};
    use Grade::*;
    for (certainty, best, played, expected) in [
        (Exact, 6, 6, Best),
        (Exact, 6, 4, Inaccuracy),
        (Exact, -20, -28, Inaccuracy),
        (Exact, -20, -30, Mistake),
        (Exact, 2, 0, Mistake),
        (Exact, 0, -2, Mistake),
        (Exact, 2, -2, Blunder),
        (Exact, 40, 20, Blunder),
        (Depth(12), 1, -1, Good),
        (Depth(12), 1, -2, Inaccuracy),
        (Depth(4), 1, -2, Good),
        (Depth(12), 20, 9, Inaccuracy),
        (Depth(12), 20, 8, Mistake),
        (Depth(12), 2, -2, Mistake),
        (Depth(12), 5, 2, Mistake),
        (Depth(12), 4, -4, Blunder),
    ] {
        let for_black = made_up(certainty, &[(best, played)]).moves.remove(0);
        let for_white = made_up(certainty, &[(0, 0), (-best, -played)]).moves.remove(1);
        for turn in [for_black, for_white] {
            assert_eq!(turn.grade(), expected, "{best} to {played} ({certainty})");
            assert_eq!(turn.is_mistake(), matches!(expected, Mistake | Blunder));
        }
    }
}

#[test]
fn the_worst_moves_are_the_largest_mistakes_of_that_side() {
    let review = made_up(
        Certainty::Depth(12),
        &[(0, -5), (0, 0), (0, -8), (0, 30), (0, -4), (0, 2), (0, -6)],
    );
    let plies =
        |side| review.worst_moves(side).iter().flat_map(|turn| turn.ply).collect::<Vec<_>>();
    assert_eq!((plies(Side::Black), plies(Side::White)), (vec![3, 7, 1], vec![4]));
    assert_eq!(
        (review.loss(Side::Black).hundredths(), review.exact_loss(Side::Black).hundredths()),
        (23 * DISC, 0)
    );
}

/// At depth 1 the review's own scores are far from the book's, so the step between them is large.
#[test]
fn leaving_the_book_is_nobodys_fault_and_the_scores_still_add_up() {
    let (book, mut engine, stop) = (Book::built_in(), engine(), Stop::default());
    let settings = Settings { limits: Limits::depth(1), solve_from: 0 };
    let mut from_the_book = 0;
    for seed in 0..20 {
        let (mut game, mut random) = (Game::default(), seeded(seed));
        while game.moves().len() < 12
            && let Some(line) = book.pick(&game.position(), Default::default(), DISC, &mut random)
        {
            game.play(line.first_move).unwrap();
        }
        let good_moves = game.moves().len();
        while game.moves().len() < 18
            && let Some(turn) = engine.search(&game.position(), &Limits::depth(1)).best_move()
        {
            game.play(turn).unwrap();
        }
        let review =
            engine.review_with_book(&game.into(), &settings, Some(&book), &stop, |_, _| {});
        assert!(review.moves[..good_moves].iter().all(|turn| turn.grade() <= Grade::Good));
        assert!(review.moves.windows(2).all(|pair| pair[0].played.score == -pair[1].best.score));
        for turn in review.moves.iter().filter(|it| matches!(it.best.certainty, Certainty::Book(_)))
        {
            // Where a search has marked the book's move down, the score is that of a later rival.
            let (mut position, mut score, mut is_found) = (turn.position, turn.best.score, false);
            for &next in &turn.best.moves {
                let is_it = |line: &Line| (line.first_move, line.score) == (next, score);
                is_found |= book.lines(&position).iter().any(is_it);
                (position, score) = (position.play(next).unwrap(), -score);
            }
            assert!(is_found, "{turn:?}");
            from_the_book += 1;
        }
    }
    assert!(from_the_book > 20);
}
