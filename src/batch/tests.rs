use rand::seq::IteratorRandom;

use super::*;
use crate::engine::{Engine, Options};
use crate::player::{ClassicPlayer, Player};
use crate::search::{Limits, Stop};
use crate::testing::{random_board, random_game, seeded};

/// Scattered discs, with many passes and finished games among them.
fn positions() -> Vec<Position> {
    let mut random = seeded(1);
    (0..2000)
        .map(|it| Position::from_board(random_board(&mut random, it % 64), Side::Black))
        .collect()
}

fn boards() -> Vec<Discs> {
    positions().iter().map(discs_of).collect()
}

#[test]
fn every_number_is_played_or_refused_as_in_a_game() {
    let (mut legal, mut scores) = (vec![[false; ACTIONS]; 2000], vec![0.0; 2000]);
    legal_moves(&boards(), &mut legal).unwrap();
    final_scores(&boards(), &mut scores).unwrap();
    assert!(legal.iter().any(|mask| mask[64]) && scores.iter().any(|it| !it.is_nan()));
    for ((position, mask), score) in positions().into_iter().zip(legal).zip(scores) {
        let result = position.final_margin(Side::Black).map(|margin| margin as f32);
        assert_eq!(Some(score).filter(|it| !it.is_nan()), result);
        for number in -2..=65 {
            let (mut game, mut next) = (Game::new(position), [[0; 2]]);
            let expected = match move_of(number) {
                Ok(turn) => game.play(turn).map_err(|why| Fault::Illegal(turn, why)),
                Err(_) if number == -1 && position.is_over() => Ok(()),
                Err(fault) => Err(fault),
            };
            let outcome = play(&[discs_of(&position)], &[number], &mut next);
            assert_eq!(outcome.map_err(|error| error.cause), expected);
            assert!(expected.is_err() || next[0] == discs_of(&game.position()));
            assert!(mask.get(number as usize).is_none_or(|&it| it == expected.is_ok()));
        }
    }
}

#[test]
fn a_fault_names_its_position() {
    let (start, next) = (discs_of(&Position::START), &mut [[0; 2]; 2]);
    let mut fault = |board, number| play(&[start, board], &[37, number], next).unwrap_err();
    assert_eq!(fault([3, 1], 37).to_string(), "position 1: the two sides share a square");
    assert_eq!(fault(start, 0).to_string(), "position 1: illegal move a1 (0): it flips no disc");
}

#[test]
fn images_keep_their_moves_and_share_one_canonical_board() {
    let (boards, mut random) = (boards(), seeded(2));
    let turns: Vec<_> = positions().iter().map(|it| it.legal_moves().choose(&mut random)).collect();
    let after = |boards: &[Discs], symmetry| {
        let number =
            |it: &Option<Move>| it.map_or(-1, |it| number_of(image_of_move(it, symmetry)).into());
        let mut next = boards.to_vec();
        play(boards, &turns.iter().map(number).collect::<Vec<i64>>(), &mut next).unwrap();
        next
    };
    let image = |boards: &[Discs], symmetry| {
        let mut turned = boards.to_vec();
        images(boards, symmetry, &mut turned).unwrap();
        turned
    };
    for symmetry in 0..SYMMETRIES {
        let (turned, mut least) = (image(&boards, symmetry), boards.clone());
        let mut by = vec![0; boards.len()];
        assert_eq!(after(&turned, symmetry), image(&after(&boards, 0), symmetry));
        canonical(&turned, &mut least, &mut by).unwrap();
        for ((position, turned), (least, by)) in
            positions().iter().zip(turned).zip(least.into_iter().zip(by))
        {
            assert_eq!(
                [discs(position.board().canonical()), image(&[turned], by.into())[0]],
                [least; 2]
            );
        }
    }
}

#[test]
fn static_scores_lie_near_those_of_a_search_and_are_exact_at_the_end() {
    let (mut engine, mut random) = (Engine::new(Options::default()).unwrap(), seeded(3));
    let positions: Vec<_> =
        (0..200).map(|it| random_game(&mut random, it % 50).position()).collect();
    let (boards, mut scores): (Vec<_>, _) = (positions.iter().map(discs_of).collect(), [0.0; 200]);
    evaluate(&Evaluator::network(), &boards, &mut scores).unwrap();
    let error = |(position, score): (&Position, f32)| {
        let error = (engine.search(position, &Limits::depth(2)).score.discs() as f32 - score).abs();
        assert!(error == 0.0 || position.empties() > 4);
        error
    };
    assert!(positions.iter().zip(scores).map(error).sum::<f32>() / 200.0 < 4.0);
    // Any arrangement of discs has a score.
    evaluate(&Evaluator::network(), &self::boards(), &mut [0.0; 2000]).unwrap();
}

#[test]
fn numbers_may_leave_out_passes_and_be_padded_after_the_end() {
    let has_pass = |game: &Game| game.moves().contains(&Move::Pass);
    let whole = (0..).map(|seed| random_game(&mut seeded(seed), 0)).find(has_pass).unwrap();
    let numbers = whole.moves().iter().map(|&turn| i64::from(number_of(turn)));
    let numbers: Vec<_> = numbers.filter(|&it| it != 64).chain([-1, -1]).collect();
    let mut game = Game::default();
    assert_eq!((play_numbers(&mut game, &numbers), game), (Ok(()), whole));
    let early = play_numbers(&mut Game::default(), &[37, -1]);
    assert_eq!(early, Err(BatchError { index: 1, cause: Fault::NoMove(-1) }));
}

fn step_at_random(games: &mut Environment) -> (Vec<i64>, Vec<Option<Ending>>) {
    let moves = games.random_moves();
    let endings = games.step(&moves, &Stop::default()).unwrap().unwrap();
    (moves, endings)
}

#[test]
fn self_play_follows_the_rules_and_begins_anew() {
    let mut environment = Environment::new(50, Rules::default()).unwrap();
    let (mut games, mut finished) = (vec![Game::default(); 50], 0);
    for _ in 0..200 {
        let (moves, endings) = step_at_random(&mut environment);
        for ((game, number), ending) in games.iter_mut().zip(moves).zip(endings) {
            let side = game.position().side_to_move();
            game.play(move_of(number).unwrap()).unwrap();
            assert_eq!(ending.map(|it| it.margin), game.position().final_margin(side));
            if let Some(ending) = ending {
                assert_eq!(ending.position, std::mem::take(game).position());
                finished += 1;
            }
        }
        assert!(games.iter().map(Game::position).eq(environment.positions().iter().copied()));
    }
    assert!(finished >= 150);
}

#[test]
fn against_an_opponent_the_caller_keeps_its_side_and_a_fault_or_a_stop_changes_nothing() {
    let opponent = Some(Player::classic(ClassicPlayer::Random, 0));
    let rules = Rules { opponent, side: Some(Side::White), has_openings: true, ..Rules::default() };
    let [mut plain, mut troubled] = [(); 2].map(|()| Environment::new(9, rules.clone()).unwrap());
    let raised = Stop::when(|| true);
    troubled.reset(Some(2), &Stop::default());
    for games in [&mut plain, &mut troubled] {
        games.reset(Some(1), &Stop::default());
    }
    for _ in 0..100 {
        let (moves, endings) = step_at_random(&mut plain);
        let last_is_taken = [&moves[..8], &[27]].concat();
        assert_eq!(troubled.step(&last_is_taken, &Stop::default()).unwrap_err().index, 8);
        assert_eq!(
            (troubled.step(&moves, &raised), troubled.reset(None, &raised)),
            (Ok(None), None)
        );
        assert_eq!(troubled.step(&moves, &Stop::default()), Ok(Some(endings)));
        assert_eq!(plain.positions(), troubled.positions());
        assert!(plain.positions().iter().all(|it| it.side_to_move() == Side::White));
    }
}

#[test]
fn no_opening_is_one_move_from_its_end() {
    let next =
        crate::notation::balanced_openings().iter().flat_map(|it| it.position().successors());
    assert_eq!(next.filter(|(_, position)| position.is_over()).count(), 0);
}

#[test]
fn an_illegal_move_may_lose_its_game_but_a_number_of_no_move_is_still_refused() {
    let rules = Rules { illegal_moves_lose: true, ..Rules::default() };
    let (mut games, stop) = (Environment::new(2, rules).unwrap(), Stop::default());
    let forfeit =
        Ending { position: Position::START, side: Side::Black, margin: -64, is_forfeit: true };
    assert_eq!(games.step(&[0, 37], &stop), Ok(Some(vec![Some(forfeit), None])));
    assert_eq!(games.step(&[0, 65], &stop).unwrap_err().cause, Fault::NoMove(65));
}
