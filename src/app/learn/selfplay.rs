//! The engine against itself, to make training data.

use std::io;
use std::ops::ControlFlow;

use rand::Rng;
use rand::seq::IteratorRandom;

use super::games_file::GamesWriter;
use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::notation::selfplay::{Ply, Settings};
use crate::search::{Analysis, Limits, empties_solved_at};
use crate::util::parallel;
use crate::util::random::{Random, stream};

/// Most games open with a few random moves, and reach positions like those of real games.
const SHORT_OPENING: std::ops::RangeInclusive<usize> = 2..=14;
/// The others open with many, and reach the odd positions that a search also has to judge.
const LONG_OPENING: std::ops::RangeInclusive<usize> = 12..=36;
const LONG_OPENING_SHARE: f64 = 0.25;
/// Precision matters most in close games, so few openings with a greater lead are played out.
const LOPSIDED_DISCS: f64 = 12.0;
const LOPSIDED_SHARE_KEPT: f64 = 0.15;
/// After the opening, this share of moves is random.
const RANDOM_MOVE_SHARE: f64 = 0.02;

/// Plays games with one thread for each engine, until the file holds `total`. The file comes out
/// the same whatever the number of engines.
pub(crate) fn fill(
    file: &mut GamesWriter,
    total: u64,
    engines: &mut [Engine],
    mut on_game: impl FnMut() + Send,
) -> io::Result<()> {
    let (settings, missing) = (file.settings, file.games..total);
    let play = |engine: &mut Engine, &mut index: &mut u64| play_game(engine, settings, index);
    let append = |game: Vec<Ply>| match file.append(&game) {
        Ok(()) => {
            on_game();
            ControlFlow::Continue(())
        }
        Err(error) => ControlFlow::Break(error),
    };
    parallel::stream(missing, engines, play, append)?.map_or(Ok(()), Err)
}

fn play_game(engine: &mut Engine, settings: Settings, index: u64) -> Vec<Ply> {
    let number = index.wrapping_mul(settings.shards.into()).wrapping_add(settings.shard.into());
    let mut random = stream(settings.seed, number);
    engine.clear();
    let (mut position, mut plies) = opening(engine, &mut random);

    // The last move before perfect play is the one that errs most. Were it always the same side's,
    // the labels of all earlier positions would favour the other, so half the games solve sooner.
    let solve_from = empties_solved_at(settings.depth).max(settings.solve_from.into())
        + u32::from(random.random::<bool>());

    while !position.is_over() {
        let is_solved = position.empties() <= solve_from;
        let limits = if is_solved { Limits::solve() } else { Limits::depth(settings.depth) };
        let analysis = engine.search(&position, &limits);
        if analysis.is_exact() {
            plies.extend(perfect_play(&analysis));
            break;
        }
        let best = analysis.best_move();
        let turn = if random.random_bool(RANDOM_MOVE_SHARE) {
            position.legal_moves().choose(&mut random)
        } else {
            best
        };
        if let Some(Move::Place(square)) = turn {
            let score = Some(analysis.score.hundredths() as i16);
            plies.push(Ply { square, score, is_exact: false, is_random: turn != best });
        }
        position = turn.and_then(|turn| position.play(turn)).expect("the move is legal");
    }
    plies
}

fn opening(engine: &mut Engine, random: &mut Random) -> (Position, Vec<Ply>) {
    let lengths = if random.random_bool(LONG_OPENING_SHARE) { LONG_OPENING } else { SHORT_OPENING };
    let length = random.random_range(lengths);
    loop {
        let (mut position, mut plies) = (Position::START, Vec::new());
        while plies.len() < length
            && let Some(turn) = position.legal_moves().choose(random)
        {
            if let Move::Place(square) = turn {
                plies.push(Ply { square, score: None, is_exact: false, is_random: true });
            }
            position = position.play(turn).expect("the move is legal");
        }
        let lead = engine.search(&position, &Limits::depth(1)).score.discs().abs();
        if lead <= LOPSIDED_DISCS || random.random_bool(LOPSIDED_SHARE_KEPT) {
            return (position, plies);
        }
    }
}

/// An exact line gives the rest of the game and every score in it.
fn perfect_play(analysis: &Analysis) -> impl Iterator<Item = Ply> {
    let scores = [analysis.score, -analysis.score].into_iter().cycle();
    analysis.principal_variation().iter().zip(scores).filter_map(|(&turn, score)| {
        let Move::Place(square) = turn else { return None };
        Some(Ply {
            square,
            score: Some(score.hundredths() as i16),
            is_exact: true,
            is_random: false,
        })
    })
}
