use std::collections::BTreeSet;

use rand::Rng;

use super::boards::child_of;
use super::*;
use crate::board::{Position, Side, Symmetry};
use crate::engine::{Engine, Options};
use crate::eval::Score;
use crate::game::Game;
use crate::search::Certainty;
use crate::testing::{random_game, seeded};

const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/version1.book");

fn grow(book: &mut Book, questions: impl Fn(&Book) -> Vec<Question>) {
    let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
    let mut answer = |question: Question| {
        engine.clear();
        (question, engine.search(&question.position, &question.limits))
    };
    loop {
        let answers: Vec<_> = questions(book).into_iter().map(&mut answer).collect();
        if answers.is_empty() {
            return;
        }
        book.record(&answers);
    }
}

fn book_of(size: usize) -> Book {
    let mut book = Book::new(2);
    grow(&mut book, |book| book.questions_toward(size));
    book
}

/// Negamax by plain recursion, with a draw worth `draw` to the mover.
fn reference(book: &Book, board: Board, draw: i32) -> Option<i32> {
    let board = board.canonical();
    let entry = book.entries.get(&board)?;
    let values = children(board).filter_map(|(turn, child)| {
        let &(_, score) = match reference(book, child, -draw) {
            Some(value) => return Some(-value),
            None => entry.scored.iter().find(|scored| scored.0 == turn)?,
        };
        Some(if entry.is_solved && score.hundredths() == 0 { draw } else { score.hundredths() })
    });
    values.max()
}

#[test]
fn values_are_the_negamax_of_the_leaves_under_any_contempt() {
    let (mut book, mut random) = (book_of(60), seeded(1));
    // Small scores and many proven draws, so that contempt decides.
    for entry in book.entries.values_mut() {
        entry.is_solved = random.random();
        for (_, score) in &mut entry.scored {
            *score = Score::from_hundredths(50 * random.random_range(-2..=2));
        }
    }
    book.back_up_values();
    for &board in book.entries.keys() {
        for (side, sign) in [(Side::Black, 1), (Side::White, -1)] {
            for contempt in [-100, -30, 0, 70] {
                let position = Position::from_board(board, side);
                let best = &book.lines_with(&position, Contempt::new(contempt).unwrap())[0];
                assert_eq!(Some(best.score.hundredths()), reference(&book, board, sign * contempt));
            }
        }
    }
}

#[test]
fn every_image_of_a_position_has_the_same_moves() {
    let book = book_of(40);
    for &board in book.entries.keys() {
        let moves = |image| -> BTreeSet<_> {
            let lines = book.lines(&position_of(image));
            lines
                .iter()
                .map(|line| (child_of(image, line.first_move).unwrap(), line.score))
                .collect()
        };
        assert!(Symmetry::all().all(|symmetry| moves(symmetry.board(board)) == moves(board)));
    }
}

#[test]
fn growth_follows_good_lines_furthest_and_can_be_resumed() {
    let book = book_of(150);
    let mut resumed = Book::from_bytes(&book_of(70).to_bytes()).unwrap();
    grow(&mut resumed, |book| book.questions_toward(150));
    assert_eq!(resumed, book);
    // There are more positions than this within five plies, so a book that grew evenly ends there.
    assert!(book.entries.keys().any(|board| board.empties() < 60 - 6));
    for &board in book.entries.keys() {
        let known = book.known_moves(board);
        let has_leaf = known.iter().any(|known| !book.entries.contains_key(&known.child));
        assert!(has_leaf || known.len() == children(board).count());
    }
}

#[test]
fn picks_vary_among_near_equal_moves_only() {
    let (book, mut random) = (book_of(60), seeded(2));
    let mut picked_a_lesser_move = false;
    for position in book.entries.keys().map(|&board| position_of(board)) {
        let best = book.lines(&position)[0].score.hundredths();
        for _ in 0..10 {
            let line = book.pick(&position, Contempt::default(), NEAR_EQUAL, &mut random).unwrap();
            assert!(best - line.score.hundredths() < NEAR_EQUAL);
            picked_a_lesser_move |= line.score.hundredths() < best;
        }
    }
    assert!(picked_a_lesser_move);
    let outside = random_game(&mut random, 30).position();
    assert_eq!(book.pick(&outside, Contempt::default(), NEAR_EQUAL, &mut random), None);
}

#[test]
fn a_game_is_learned_through_its_passes_and_no_score_is_called_exact() {
    let mut games = (0..).map(|seed| random_game(&mut seeded(seed), 12));
    let game = games.find(|game| game.moves().contains(&Move::Pass)).unwrap();
    let mut book = Book::new(2);
    grow(&mut book, |book| book.questions_about(game.positions()));
    assert_eq!(Book::from_bytes(&book.to_bytes()).unwrap(), book);
    for (position, &turn) in game.positions().iter().zip(game.moves()) {
        let lines = book.lines(position);
        assert!(lines.iter().any(|line| line.first_move == turn));
        assert_eq!(Some(lines[0].score.hundredths()), reference(&book, position.board(), 0));
        for line in lines {
            assert_eq!(line.certainty, Certainty::Depth(2));
            let mut replay = Game::new(*position);
            assert!(line.moves.iter().all(|&turn| replay.play(turn).is_ok()));
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn saving_keeps_what_others_have_added_and_spares_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.book");
    let game = random_game(&mut seeded(3), 50);
    let mut theirs = Book::new(2);
    grow(&mut theirs, |book| book.questions_about(game.positions()));
    theirs.save(&path).unwrap();
    book_of(10).save(&path).unwrap();
    let both = Book::load(&path).unwrap();
    let mut boards = theirs.entries.into_keys().chain(book_of(10).entries.into_keys());
    assert!(boards.all(|board| both.entries.contains_key(&board)));

    assert!(matches!(Book::new(3).save(&path), Err(SaveError::Replaced)));
    std::fs::write(&path, "notes").unwrap();
    assert!(matches!(Book::new(2).save(&path), Err(SaveError::Book(BookError::Foreign))));
    assert_eq!(std::fs::read(&path).unwrap(), b"notes");
}

#[test]
fn a_version_1_file_still_opens() {
    let book = Book::from_bytes(FIXTURE).unwrap();
    assert_eq!((book.depth(), book.size()), (4, 12));
    assert_eq!(book.lines(&Position::START).len(), 4);
    assert_eq!(book.to_bytes(), FIXTURE);
}

#[test]
fn the_built_in_book_is_small_and_knows_the_start() {
    let book = Book::built_in();
    assert!(book.to_bytes().len() < 1_000_000);
    assert_eq!(book.lines(&Position::START).len(), 4);
}

#[test]
fn damage_is_refused_and_a_forged_checksum_causes_no_panic() {
    let mut faults = BTreeSet::new();
    for index in 0..FIXTURE.len() {
        assert!(Book::from_bytes(&FIXTURE[..index]).is_err());
        for bit in 0..8 {
            let mut bytes = FIXTURE.to_vec();
            bytes[index] ^= 1 << bit;
            assert!(Book::from_bytes(&bytes).is_err());
            bytes.truncate(FIXTURE.len() - 4);
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            match Book::from_bytes(&bytes) {
                Ok(book) => {
                    let questions = book.questions_toward(100);
                    assert!(questions.iter().all(|question| !question.position.is_over()));
                    assert_eq!(Book::from_bytes(&book.to_bytes()).unwrap(), book);
                }
                Err(error) => _ = faults.insert(error.to_string()),
            }
        }
    }
    for expected in ["not an outflank book", "version 3 is", "position 12: a move is illegal"] {
        assert!(faults.iter().any(|fault| fault.contains(expected)), "{faults:?}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn saves_at_the_same_moment_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("shared.book");
    let built_in = Book::built_in();
    let entries: Vec<_> = built_in.entries.iter().take(64).collect();
    std::thread::scope(|scope| {
        for share in entries.chunks(8) {
            scope.spawn(move || {
                for &(&board, entry) in share {
                    let mut book = Book::new(1);
                    book.entries.insert(board, entry.clone());
                    book.save(path).unwrap();
                }
            });
        }
    });
    assert_eq!(Book::load(path).unwrap().size(), entries.len());
}
