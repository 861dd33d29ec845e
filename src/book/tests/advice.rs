//! Analysis that draws on a book.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use super::*;
use crate::search::{Analysis, Limits};

fn analysis(book: &Book, position: &Position, limits: Limits) -> Analysis {
    let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
    book.analyze(&mut engine, position, &limits, &Stop::default(), |_| {})
}

#[test]
fn an_analysis_takes_from_the_book_only_what_rests_on_as_much_work() {
    let book = book_of(200);
    let main_line = book.lines(&Position::START).remove(0).moves;
    let play = |position: Position, &turn: &Move| position.play(turn).unwrap();
    let last = main_line[..main_line.len() - 1].iter().fold(Position::START, play);
    let cases = [(last, 2, true), (last, 8, false), (Position::START, 6, true)];
    for (position, depth, is_known) in cases {
        let found = analysis(&book, &position, Limits::depth(depth));
        assert_eq!((found.nodes == 0, found.certainty == Certainty::Book(2)), (is_known, is_known));
        assert!(!is_known || found.lines == book.lines(&position)[..1]);
    }
    let classic =
        work_with(Evaluator::classic(), &Book::new(Effort::Depth(2)), growing(20)).unwrap();
    assert_eq!(analysis(&classic, &last, Limits::depth(1)).certainty, Certainty::Depth(1));
    assert_eq!(
        analysis(&classic, &Position::START, Limits::depth(1)).certainty,
        Certainty::Depth(1)
    );
}

#[test]
fn a_book_of_searches_by_nodes_gives_way_to_a_search_of_more_nodes() {
    let game = random_game(&mut seeded(8), 56);
    let book = changed(&Book::new(Effort::of_nodes(4096)), adding(&game));
    for (nodes, is_known) in [(4096, true), (8192, false)] {
        let found = analysis(&book, &game.position(), Limits::default().within_nodes(nodes));
        assert_eq!(matches!(found.certainty, Certainty::Book(_)), is_known, "{nodes}");
    }
}

#[test]
fn an_analysis_lists_as_many_moves_as_were_asked_for_in_their_order() {
    let (book, mut mixed) = (book_of(60), 0);
    for position in boards(&book).into_iter().map(position_of) {
        let known = book.lines(&position);
        let all = analysis(&book, &position, Limits::depth(2).for_all_moves()).lines;
        let moves =
            |lines: &[Line]| HashSet::<Move>::from_iter(lines.iter().map(|it| it.first_move));
        assert_eq!(moves(&all), position.legal_moves().collect());
        assert_eq!(all.len(), position.legal_moves().count());
        assert!(all.is_sorted_by_key(|line| -line.score));
        assert!(known.iter().all(|line| all.contains(line)));
        let searched = all.iter().filter(|line| line.certainty == Certainty::Depth(2)).count();
        assert_eq!(known.len() + searched, all.len());
        mixed += usize::from(searched > 0);

        let three = Limits { multipv: NonZeroUsize::new(3), ..Limits::depth(2) };
        let scores = |lines: &[Line]| Vec::from_iter(lines.iter().take(3).map(|it| it.score));
        assert_eq!(scores(&analysis(&book, &position, three).lines), scores(&all));
    }
    assert!(mixed > 0);
}

#[test]
fn a_deepening_search_shows_the_book_until_it_knows_more() {
    let (book, mut steps) = (book_of(5), Vec::new());
    let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
    let limits = Limits::depth(9).for_all_moves();
    let record = |step: &Analysis| steps.push(step.certainty);
    book.analyze(&mut engine, &Position::START, &limits, &Stop::default(), record);
    assert_eq!((steps[0], steps[8]), (Certainty::Book(2), Certainty::Depth(9)));
}

#[test]
fn the_book_does_not_hide_a_wipe_out() {
    let game: Game = "e6f4e3f6g5d6e7f5c5".parse().unwrap();
    let book = changed(&Book::new(Effort::Depth(4)), adding(&game));
    assert!(!book.lines(&game.positions()[8]).is_empty());
    assert!(analysis(&book, &game.positions()[8], Limits::depth(4)).is_exact());
}

#[test]
fn a_proof_at_the_end_of_a_line_counts_as_one_search() {
    let game = game_with_a_pass();
    let book = changed(&Book::new(Effort::Depth(2)), adding(&game));
    let is_settled = |position| book.work_behind(position, f64::INFINITY) == Some(f64::INFINITY);
    let settled = Vec::from_iter(game.positions().iter().filter(|it| is_settled(it)));
    assert!(!settled.is_empty() && settled.iter().all(|position| position.empties() == 12));
}
