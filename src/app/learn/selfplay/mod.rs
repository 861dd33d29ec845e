//! The engine against itself, to make training data.

mod detours;
mod openings;

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use rand::Rng;

use super::games_file::GamesWriter;
use crate::board::kernel::{Cpu, Kernel, Portable, with_kernel};
use crate::eval::Evaluator;
use crate::notation::selfplay::{Ply, ScoredGame, Settings};
use crate::search::{SearchKernel, Teacher, TrainingSearch, empties_solved_at};
use crate::util::parallel;
use crate::util::random::stream;
pub(crate) use openings::{BookStarts, MIN_BOOK_EMPTIES};
use openings::{Opening, with_a_move};

/// Plays `jobs` games at once, until the file holds `total` games. The file comes out the same
/// whatever the number of jobs.
pub(crate) fn fill(
    file: &mut GamesWriter,
    total: u64,
    evaluator: &Evaluator,
    book: Option<&BookStarts>,
    jobs: NonZeroUsize,
    mut on_game: impl FnMut() + Send,
) -> io::Result<()> {
    let (settings, missing) = (file.settings, file.games..total);
    let append = |game: ScoredGame| match file.append(&game) {
        Ok(()) => {
            on_game();
            ControlFlow::Continue(())
        }
        Err(error) => ControlFlow::Break(error),
    };
    let failure = with_kernel!(Cpu::detect(), |kernel| {
        let searches = (0..jobs.get()).map(|_| TrainingSearch::new(kernel, evaluator.weights()));
        let play = |search: &mut TrainingSearch<_>, &mut index: &mut u64| {
            search.with_teacher(|mut teacher| play_game(&mut teacher, settings, book, index))
        };
        parallel::stream(missing, &mut searches.collect::<io::Result<Vec<_>>>()?, play, append)?
    });
    failure.map_or(Ok(()), Err)
}

fn play_game<K: SearchKernel>(
    teacher: &mut Teacher<K>,
    settings: Settings,
    book: Option<&BookStarts>,
    index: u64,
) -> ScoredGame {
    let number = index.wrapping_mul(settings.shards.into()).wrapping_add(settings.shard.into());
    let mut random = stream(settings.seed, number);
    let Opening { mut game, mut board, detours } = Opening::draw(teacher, book, &mut random);

    // The last move before perfect play is the one that errs most. Were it always the same side's,
    // the labels of all earlier positions would favour the other, so half the games solve sooner.
    let solve_from = empties_solved_at(settings.depth).max(settings.solve_from.into())
        + u32::from(random.random::<bool>());

    let mut expected = None;
    while let Some((turn, moves)) = with_a_move(board) {
        let guess =
            expected.filter(|_| turn == board).unwrap_or_else(|| teacher.static_score(turn));
        let is_exact = turn.empties() as u32 <= solve_from;
        let (best, score) = if is_exact {
            teacher.solve(turn, guess)
        } else {
            teacher.estimate(turn, settings.depth, guess)
        };
        let square = detours.take(teacher, (turn, moves), score, &mut random).unwrap_or(best);
        let is_random = square != best;
        game.plies.push(Ply { square, score: Some(score as i16), is_exact, is_random });
        (board, expected) = (Portable.play(turn, square), (!is_random).then_some(-score));
    }
    game
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::learn::turns::replay;
    use crate::board::{Position, count};
    use crate::book::Book;

    fn games(book: Option<&BookStarts>) -> Vec<ScoredGame> {
        let settings =
            Settings { seed: 1, shard: 0, shards: 1, depth: 1, solve_from: 12, checksum: 0 };
        let evaluator = Evaluator::network();
        let mut search = TrainingSearch::new(Portable, evaluator.weights()).unwrap();
        let play = |index| {
            search.with_teacher(|mut teacher| play_game(&mut teacher, settings, book, index))
        };
        (0..150).map(play).collect()
    }

    #[test]
    fn games_are_legal_and_cover_close_lopsided_sparse_and_set_up_boards() {
        let games = games(None);
        assert!(games.iter().any(|game| game.start != Position::START.board()));
        let turns = games.iter().flat_map(|game| replay(game).unwrap());
        let midgames: Vec<_> = turns.filter(|it| (20..=44).contains(&it.board.empties())).collect();
        let close = midgames.iter().filter(|it| it.score.abs() < 1200.0).count();
        assert!(2 * close > midgames.len(), "{close} of {}", midgames.len());
        assert!(midgames.iter().any(|it| it.score.abs() > 4000.0));
        assert!(midgames.iter().any(|it| count(it.board.mover).min(count(it.board.opponent)) <= 4));
    }

    #[test]
    fn with_a_book_most_games_begin_in_its_openings_and_the_others_as_usual() {
        let boards = Book::built_in().boards().unwrap();
        let games = games(BookStarts::new(boards.clone()).as_ref());
        assert!(games.iter().all(|game| replay(game).is_some()));
        let (usual, others): (Vec<_>, Vec<_>) =
            games.iter().partition(|game| game.start == Position::START.board());
        let of_book = others.iter().filter(|game| boards.contains(&game.start));
        assert!(of_book.clone().all(|game| game.start.empties() > 30));
        assert!(usual.len() > 20 && of_book.count() > 100);
    }
}
