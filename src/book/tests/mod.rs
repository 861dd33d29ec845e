mod advice;
mod files;

use std::collections::{BTreeSet, HashMap};
use std::fs;

use rand::seq::SliceRandom;

use super::entry::position_of;
use super::graph::Aim;
use super::*;
use crate::board::{Side, Symmetry};
use crate::engine::{Engine, Options};
use crate::eval::Evaluator;
use crate::game::Game;
use crate::player::Player;
use crate::search::{Limits, Stop};
use crate::testing::{random_game, seeded};

/// From a network that is no longer built in.
const VERSION_1: &[u8] = include_bytes!("../../../tests/fixtures/version1.book");
/// From the classic evaluator, with proofs, two depths and the marks of a shard.
const VERSION_2: &[u8] = include_bytes!("../../../tests/fixtures/version2.book");
/// With searches by nodes, and some to a depth.
const VERSION_2_NODES: &[u8] = include_bytes!("../../../tests/fixtures/version2-nodes.book");

type Built = Result<Book, BuildError>;
type Done = Result<(), BuildError>;

fn work_in(
    path: &Path,
    book: &Book,
    evaluator: Evaluator,
    work: impl FnOnce(&mut Builder) -> Done,
) -> Built {
    let engines =
        &mut [Engine::new(Options { hash_megabytes: 1, evaluator, ..Options::default() }).unwrap()];
    let searchers = Searchers { engines, stop: &Stop::default(), is_repeatable: true };
    let mut builder = Builder::new(book.clone(), None, path, searchers)?;
    work(&mut builder)?;
    Ok(builder.into_book())
}

fn work_with(evaluator: Evaluator, book: &Book, work: impl FnOnce(&mut Builder) -> Done) -> Built {
    work_in(&tempfile::tempdir().unwrap().path().join("book"), book, evaluator, work)
}

fn changed(book: &Book, work: impl FnOnce(&mut Builder) -> Done) -> Book {
    work_with(Evaluator::network(), book, work).unwrap()
}

fn growing(size: usize) -> impl FnOnce(&mut Builder) -> Done {
    move |builder| builder.grow(size, Growth::default(), None, |_| {})
}

fn adding(game: &Game) -> impl FnOnce(&mut Builder) -> Done {
    move |builder| builder.add(std::slice::from_ref(game), usize::MAX, |_| {})
}

fn book_of(size: usize) -> Book {
    changed(&Book::new(Effort::Depth(2)), growing(size))
}

fn rescored(old: &Book) -> Book {
    changed(&Book::new(Effort::Depth(2)), |builder| builder.rescore(old, None, |_| {}))
}

fn entries(book: &Book) -> Vec<(Board, Entry)> {
    book.packed.entries().map(Result::unwrap).collect()
}

fn boards(book: &Book) -> BTreeSet<Board> {
    entries(book).into_iter().map(|(board, _)| board).collect()
}

fn leaves(book: &Book, board: Board, turn: Move) -> bool {
    book.packed.find(child_of(board, turn).unwrap()).is_none()
}

fn game_with_a_pass() -> Game {
    let mut games = (0..).map(|seed| random_game(&mut seeded(seed), 12));
    games.find(|game| game.moves().contains(&Move::Pass)).unwrap()
}

/// The book as it is after a file of version 1 has been read.
fn without_its_evaluator(book: &Book) -> Book {
    let header = Header { evaluator: None, ..book.packed.header };
    Book { packed: Graph::new(header, entries(book)).pack() }
}

/// Negamax by plain recursion, with a draw worth `draw` to the mover.
fn reference(book: &Book, board: Board, draw: i32) -> Option<i32> {
    let board = board.canonical();
    let (entry, _) = book.packed.find(board)?;
    let values = children(board).filter_map(|(turn, child)| {
        let &(_, score) = match reference(book, child, -draw) {
            Some(value) => return Some(-value),
            None => entry.scored.iter().find(|scored| scored.0 == turn)?,
        };
        Some(if entry.is_solved && score.hundredths() == 0 { draw } else { score.hundredths() })
    });
    values.max()
}

/// The best line, found by ranking all moves at each step.
fn reference_line(book: &Book, mut position: Position, contempt: Contempt) -> Vec<Move> {
    let steps = std::iter::from_fn(|| {
        let turn = book.known_moves(&position, contempt).first()?.turn;
        position = position.play(turn)?;
        Some(turn)
    });
    steps.collect()
}

#[test]
fn a_player_reports_the_whole_line_of_its_book_move() {
    let (book, position) = (Book::built_in(), Position::START);
    let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
    let mut player = Player::engine(1).with_book(Arc::clone(&book));
    let choice = player.choose(&mut engine, &position, &Limits::depth(1), &Stop::default());
    let Line { first_move, moves, .. } = &choice.lines[0];
    let rest = reference_line(&book, position.play(*first_move).unwrap(), Contempt::default());
    assert!(!rest.is_empty() && moves[1..] == rest);
}

#[test]
fn values_are_the_negamax_of_the_leaves_under_any_contempt() {
    let (book, mut random) = (book_of(60), seeded(1));
    // Small scores and many proven draws, so that contempt decides.
    let mut entries = entries(&book);
    for (_, entry) in &mut entries {
        entry.is_solved = random.random();
        for (_, score) in &mut entry.scored {
            *score = Score::from_hundredths(50 * random.random_range(-2..=2));
        }
    }
    let book = Book { packed: Graph::new(book.packed.header, entries).pack() };
    for board in boards(&book) {
        for (side, sign) in [(Side::Black, 1), (Side::White, -1)] {
            for contempt in [-100, -30, 0, 70] {
                let position = Position::from_board(board, side);
                let (draw, contempt) = (sign * contempt, Contempt::new(contempt).unwrap());
                let best = &book.lines_with(&position, contempt, 1)[0];
                assert_eq!(Some(best.score.hundredths()), reference(&book, board, draw));
                assert_eq!(best.moves, reference_line(&book, position, contempt));
            }
        }
    }
}

#[test]
fn entries_added_one_by_one_in_any_order_give_the_graph_that_is_made_at_once() {
    let book = changed(&book_of(300), adding(&game_with_a_pass()));
    let (header, mut entries) = (book.packed.header, entries(&book));
    for (seed, aim) in [(1, Aim::Extend(Growth::default())), (2, Aim::Deepen(Effort::Depth(3)))] {
        entries.shuffle(&mut seeded(seed));
        let [mut stepwise, mut whole] =
            [Vec::new(), entries.clone()].map(|it| Graph::new(header, it));
        stepwise.aim_at(aim, None);
        whole.aim_at(aim, None);
        entries.iter().for_each(|entry| stepwise.insert([entry.clone()]));
        assert!(stepwise.pack() == book.packed && whole.pack() == book.packed);
        assert_eq!(stepwise.cheapest(200), whole.cheapest(200));
        assert_eq!((whole.cheapest(200).len(), stepwise.widenings().count()), (200, 0));
    }
}

#[test]
fn the_next_positions_are_the_cheapest_by_the_rules_of_the_manual() {
    fn walk(
        book: &Book,
        position: Position,
        side: Side,
        cost: i32,
        costs: &mut HashMap<Board, i32>,
    ) {
        let moves = book.known_moves(&position, Contempt::default());
        if moves.is_empty() {
            let least = costs.entry(position.board().canonical()).or_insert(cost);
            *least = cost.min(*least);
        }
        for known in &moves {
            let error = moves[0].score.hundredths() - known.score.hundredths();
            let price = match position.empties() {
                57.. => error / 4,
                _ if position.side_to_move() == side => 3 * error,
                _ => error,
            };
            walk(book, position.play(known.turn).unwrap(), side, cost + 40 + price, costs);
        }
    }
    let (book, mut costs) = (book_of(150), HashMap::new());
    for side in [Side::Black, Side::White] {
        walk(&book, Position::START, side, 0, &mut costs);
    }
    let mut expected: Vec<i32> = costs.values().copied().collect();
    expected.sort_unstable();
    let mut graph = Graph::new(book.packed.header, entries(&book));
    graph.aim_at(Aim::Extend(Growth::default()), None);
    let tasks = graph.cheapest(usize::MAX);
    assert_eq!(Vec::from_iter(tasks.iter().map(|task| costs[&task.board])), expected);
}

#[test]
fn every_image_of_a_position_has_the_same_moves() {
    let book = book_of(40);
    for board in boards(&book) {
        let moves = |image| -> BTreeSet<_> {
            let lines = book.lines(&position_of(image));
            lines
                .iter()
                .map(|line| (child_of(image, line.first_move).unwrap(), line.score))
                .collect()
        };
        assert!(!moves(board).is_empty());
        assert!(Symmetry::all().all(|symmetry| moves(symmetry.board(board)) == moves(board)));
    }
}

#[test]
fn growth_follows_good_lines_furthest_and_can_be_resumed() {
    let book = book_of(150);
    assert_eq!(changed(&Book::from_bytes(book_of(70).bytes()).unwrap(), growing(150)), book);
    // There are more positions than this within five plies, so a book that grew evenly ends there.
    let boards = boards(&book);
    assert!(boards.iter().any(|board| board.empties() < 60 - 6));
    for &board in &boards {
        let known = book.known_moves(&position_of(board), Contempt::default());
        let has_leaf = known.iter().any(|it| !boards.contains(&child_of(board, it.turn).unwrap()));
        assert!(has_leaf || known.len() == children(board).count());
    }
}

#[test]
fn growth_from_a_position_stays_below_it_and_without_a_ply_cost_goes_on_to_a_proof() {
    let (book, root) = (book_of(30), random_game(&mut seeded(6), 22).position());
    let grown =
        |ply_cost| changed(&book, |it| it.grow(90, Growth { root, ply_cost }, None, |_| {}));
    let [long, wide] = [0, 3000].map(grown);
    assert!(long.census().proven > 0 && wide.census().proven == 0, "{:?}", long.census());
    for grown in [long, wide] {
        let added = Vec::from_iter(boards(&grown).difference(&boards(&book)).copied());
        let has_parent = |board| added.iter().any(|&it| children(it).any(|it| it.1 == board));
        let orphans = Vec::from_iter(added.iter().copied().filter(|&board| !has_parent(board)));
        assert_eq!(orphans, [root.board().canonical()]);
    }
}

#[test]
fn shards_add_mostly_different_positions_and_merge_in_any_order() {
    let part = |book: &Book, index, size| {
        changed(book, |builder| {
            builder.grow(size, Growth::default(), Some(Shard { index, count: 3 }), |_| {})
        })
    };
    let parts = [0, 1, 2].map(|index| part(&Book::new(Effort::Depth(2)), index, 900));
    assert!(parts.iter().all(|part| part.size() < 500), "{parts:?}");
    assert_eq!(part(&part(&Book::new(Effort::Depth(2)), 1, 500), 1, 900), parts[1]);

    let merged = |order: [usize; 3]| {
        changed(&Book::new(Effort::Depth(2)), |builder| {
            order.iter().try_for_each(|&it| builder.merge(&parts[it]))
        })
    };
    let whole = merged([0, 1, 2]);
    assert_eq!(whole, merged([2, 0, 1]));
    assert_eq!(boards(&whole), parts.iter().flat_map(boards).collect());
    assert!(whole.size() > 800, "{whole:?}");
    assert!(entries(&whole).iter().all(|(_, entry)| entry.shard.is_none()));
}

#[test]
fn deepening_begins_at_the_end_of_the_best_line_and_ends_with_every_position() {
    let set_up = Game::new(random_game(&mut seeded(4), 16).position());
    let book = changed(&book_of(200), adding(&set_up));
    let [old, deeper] = [2, 4].map(Effort::Depth);
    let deepened =
        |book: &Book, count, shard| changed(book, |it| it.deepen(deeper, count, shard, |_| {}));
    let partly = deepened(&book, 60, None);
    assert_eq!(partly.census().by_effort, [(old, book.size() - 60), (deeper, 60)].into());
    assert_eq!(deepened(&partly, 60, None), partly);
    let line = &book.lines(&Position::START)[0].moves;
    let end =
        line[..line.len() - 1].iter().fold(Position::START, |it, &turn| it.play(turn).unwrap());
    assert_eq!(deepened(&book, 20, None).lines(&end)[0].certainty, Certainty::Book(4));

    let halves = [0, 1].map(|index| deepened(&book, usize::MAX, Some(Shard { index, count: 2 })));
    let deep = halves.each_ref().map(|half| half.census().by_effort[&deeper]);
    assert_eq!(deep[0] + deep[1], book.size());
    let merged = changed(&halves[0], |builder| builder.merge(&halves[1]));
    for whole in [merged, deepened(&partly, usize::MAX, None)] {
        assert_eq!(whole.census().by_effort, [(deeper, book.size())].into());
    }
}

#[test]
fn deepening_searches_the_moves_that_leave_the_book_and_keeps_the_other_scores() {
    let (old, effort) = (book_of(40), Effort::of_nodes(2000));
    let new = changed(&old, |it| it.deepen(effort, usize::MAX, None, |_| {}));
    assert_eq!(new.census().by_effort, [(effort, old.size())].into());
    let (inside, mut moved) = (boards(&old), 0);
    for ((board, old), (_, new)) in entries(&old).into_iter().zip(entries(&new)) {
        let stays = |(turn, _): &&(Move, Score)| inside.contains(&child_of(board, *turn).unwrap());
        if !children(board).all(|(_, child)| inside.contains(&child)) {
            assert!(old.scored.iter().filter(stays).eq(new.scored.iter().filter(stays)));
        }
        assert_eq!(new.scored.len(), old.scored.len());
        assert!(new.scored.is_sorted_by_key(|&(_, score)| -score));
        moved += usize::from(new.scored != old.scored);
    }
    assert!(moved > 30, "{moved}");
}

#[test]
fn nodes_rank_among_the_depths_by_their_work_and_solve_as_many_empties() {
    let nodes = Effort::of_nodes(100_000);
    assert_eq!(nodes.to_string(), "with 131072 nodes a move");
    assert!(Effort::Depth(16) < nodes && nodes < Effort::Depth(17) && nodes.depth() == 16);
    assert_eq!([1, Effort::MAX_NODES].map(|it| Effort::of_nodes(it).depth()), [1, 43]);

    let (effort, game) = (Effort::of_nodes(2000), random_game(&mut seeded(7), 14));
    let book = changed(&Book::new(effort), adding(&game));
    assert_eq!(Book::from_bytes(book.bytes()).unwrap(), book);
    let proven = entries(&book).into_iter().filter(|(_, entry)| entry.is_solved);
    assert_eq!(proven.map(|(board, _)| board.empties()).max(), Some(i32::from(effort.depth()) + 6));
}

#[test]
fn a_search_that_cannot_be_best_first_gets_the_nodes_for_the_same_work() {
    let nodes = |evaluator, nodes| {
        let engine = Engine::new(Options { hash_megabytes: 1, evaluator, ..Options::default() });
        Effort::of_nodes(nodes).limits(&engine.unwrap(), &Position::START, 2, 0).nodes
    };
    assert_eq!(nodes(Evaluator::network(), 2048), Some(2 * 2048));
    assert_eq!(nodes(Evaluator::classic(), 2048), Some(8 * 2048));
    assert_eq!(nodes(Evaluator::network(), 1 << 20), Some(8 << 20));
}

#[test]
fn a_position_whose_way_out_of_the_book_is_nearly_best_is_deepened_sooner() {
    let book = book_of(100);
    let order = |entries| {
        let mut graph = Graph::new(book.packed.header, entries);
        graph.aim_at(Aim::Deepen(Effort::Depth(4)), None);
        Vec::from_iter(graph.cheapest(usize::MAX).iter().map(|task| task.board))
    };
    // The score of a move that stays behind the best changes no value, only the doubt.
    let (mut entries, before) = (entries(&book), order(entries(&book)));
    let is_doubtless = |board: Board| {
        let (entry, value) = book.packed.find(board).unwrap();
        let mut exits = entry.scored.iter().filter(|it| leaves(&book, board, it.0)).peekable();
        exits.peek().is_some() && exits.all(|it| value.neutral() - it.1.hundredths() > 100)
    };
    let places: Vec<_> = (0..before.len()).filter(|&place| is_doubtless(before[place])).collect();
    let place = places[places.len() / 2];
    let board = before[place];
    let (_, entry) = entries.iter_mut().find(|it| it.0 == board).unwrap();
    let exit = entry.scored.iter_mut().find(|it| leaves(&book, board, it.0)).unwrap();
    exit.1 = Score::from_hundredths(book.packed.find(board).unwrap().1.neutral() - 1);
    assert!(order(entries)[..place].contains(&board));
}

#[test]
fn picks_vary_among_near_equal_moves_only() {
    let (book, mut random) = (book_of(60), seeded(2));
    let mut picked_a_lesser_move = false;
    for position in boards(&book).into_iter().map(position_of) {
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
    let game = game_with_a_pass();
    let book = changed(&Book::new(Effort::Depth(2)), adding(&game));
    assert_eq!(Book::from_bytes(book.bytes()).unwrap(), book);
    for (position, &turn) in game.positions().iter().zip(game.moves()) {
        let lines = book.lines(position);
        assert!(lines.iter().any(|line| line.first_move == turn));
        assert_eq!(Some(lines[0].score.hundredths()), reference(&book, position.board(), 0));
        for line in lines {
            assert_eq!(line.certainty, Certainty::Book(2));
            let mut replay = Game::new(*position);
            assert!(line.moves.iter().all(|&turn| replay.play(turn).is_ok()));
        }
    }
}

#[test]
fn no_way_into_a_book_takes_the_scores_of_another_evaluator() {
    let classic =
        work_with(Evaluator::classic(), &Book::new(Effort::Depth(2)), growing(30)).unwrap();
    let (network, game) = (book_of(30), random_game(&mut seeded(3), 50));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    for book in [&classic, &without_its_evaluator(&classic), &Book::from_bytes(VERSION_1).unwrap()]
    {
        let refused = [
            work_in(&path, book, Evaluator::network(), growing(40)),
            work_in(&path, book, Evaluator::network(), adding(&game)),
            work_in(&path, book, Evaluator::network(), |it| {
                it.deepen(Effort::Depth(9), 1, None, |_| {})
            }),
            work_in(&path, book, Evaluator::network(), |it| it.rescore(&network, None, |_| {})),
            work_in(&path, book, Evaluator::network(), |it| it.merge(&network)),
            work_in(&path, &network, Evaluator::network(), |it| it.merge(book)),
        ];
        assert!(
            refused.iter().all(|it| matches!(it, Err(BuildError::OtherEvaluator))),
            "{refused:?}"
        );
        assert!(!path.exists());
    }
}

#[test]
fn a_book_that_names_no_evaluator_goes_on_with_the_one_that_made_it() {
    assert_eq!(changed(&without_its_evaluator(&book_of(30)), growing(60)), book_of(60));
}

#[test]
fn a_rescored_book_has_the_same_positions_and_proofs_and_none_of_the_old_estimates() {
    let old = Book::from_bytes(VERSION_2).unwrap();
    let new = rescored(&old);
    assert_eq!((boards(&new), new.census()), (boards(&old), old.census()));
    let mut spoiled = entries(&old);
    for (_, entry) in spoiled.iter_mut().filter(|it| !it.1.is_solved) {
        entry.scored.iter_mut().for_each(|it| it.1 = Score::from_discs(33));
    }
    let spoiled = Book { packed: Graph::new(old.packed.header, spoiled).pack() };
    assert_eq!(rescored(&spoiled), new);
}

#[test]
fn rescoring_searches_only_the_moves_that_leave_the_book() {
    let new = rescored(&book_of(100));
    for (board, entry) in entries(&new) {
        let has_exit = children(board).any(|(turn, _)| leaves(&new, board, turn));
        assert!(entry.scored.iter().all(|it| leaves(&new, board, it.0) == has_exit));
        assert_eq!(reference(&new, board, 0), Some(new.packed.find(board).unwrap().1.neutral()));
    }
}
