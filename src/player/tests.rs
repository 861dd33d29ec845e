use std::num::NonZeroUsize;
use std::time::Duration;

use super::*;
use crate::board::Move;
use crate::board::Side;
use crate::engine::Options;
use crate::game::Game;
use crate::search::Clock;
use crate::testing::{minimax, random_board, random_game, seeded};

fn engine(hash_megabytes: usize, threads: usize) -> Engine {
    let threads = NonZeroUsize::new(threads).unwrap();
    Engine::new(Options { hash_megabytes, threads, ..Options::default() }).unwrap()
}

fn at_level(number: u8, seed: u64) -> Player {
    Player::at_level(Level::new(number).unwrap(), seed).with_book(Book::built_in())
}

fn choose(player: &mut Player, engine: &mut Engine, position: &Position) -> Analysis {
    player.choose(engine, position, &Limits::default(), &Stop::default())
}

fn game(mut player: Player, engine: &mut Engine) -> Game {
    let mut game = Game::default();
    while let Some(turn) = choose(&mut player, engine, &game.position()).best_move() {
        game.play(turn).unwrap();
    }
    game
}

#[test]
fn only_one_to_ten_with_two_decimals_are_levels() {
    let shown = |texts: &str| -> Vec<String> {
        texts.split(' ').flat_map(str::parse::<Level>).map(|it| it.to_string()).collect()
    };
    assert_eq!(shown("1 10 +3 8.5 8.50 1.05 10.000"), ["1", "10", "3", "8.5", "8.5", "1.05", "10"]);
    assert_eq!(shown("0 11 256 -1 x  0.99 10.01 8.125 8. .5 8,5 1e0 NaN 8.-5"), [""; 0]);
    for level in (0..2000).filter_map(Level::from_hundredths) {
        let json = serde_json::to_string(&level).unwrap();
        assert_eq!((serde_json::from_str(&json).ok(), json), (Some(level), level.to_string()));
    }
}

#[test]
fn a_level_with_a_fraction_plays_that_share_of_its_moves_as_the_level_above() {
    let (engine, position) = (&mut engine(1, 1), random_game(&mut seeded(1), 40).position());
    let mut player = Player::at_level("3.25".parse().unwrap(), 1);
    let depths: Vec<u8> = (0..400).map(|_| choose(&mut player, engine, &position).depth).collect();
    let [lower, upper] = [1, 2].map(|depth| depths.iter().filter(|&&it| it == depth).count());
    assert!(lower + upper == 400 && (75..125).contains(&upper), "{lower} and {upper}");
}

#[test]
fn a_levels_games_differ_by_seed_and_repeat_with_it() {
    let engine = &mut engine(1, 1);
    let first = game(at_level(3, 1), engine);
    assert!(first.position().is_over());
    assert_ne!(game(at_level(3, 2), engine), first);
    assert_eq!(game(at_level(3, 1), engine), first);
}

#[test]
fn a_level_does_not_depend_on_threads_table_or_earlier_searches() {
    let position = random_game(&mut seeded(1), 36).position();
    let mut used = engine(2, 3);
    used.search(&position, &Limits::depth(8));
    let [plain, other] =
        [engine(1, 1), used].map(|mut engine| choose(&mut at_level(9, 1), &mut engine, &position));
    assert_eq!((plain.lines, plain.nodes), (other.lines, other.nodes));
}

#[test]
fn low_levels_err_in_endings_and_claim_no_proof_while_high_ones_are_perfect() {
    let (engine, mut random) = (&mut engine(1, 1), seeded(2));
    let (mut low, mut high) = (at_level(1, 1), at_level(6, 1));
    let (mut mistakes, mut passes) = (0, 0);
    for _ in 0..200 {
        let position = Position::from_board(random_board(&mut random, 6), Side::Black);
        let result = |turn: Move| -minimax(position.play(turn).unwrap());
        let [weak, strong] = [&mut low, &mut high].map(|it| choose(it, engine, &position));
        assert!(strong.is_exact());
        assert_eq!(weak.is_exact(), position.is_over());
        if let Some((weak, strong)) = weak.best_move().zip(strong.best_move()) {
            assert_eq!(result(strong), minimax(position));
            mistakes += u32::from(result(weak) < result(strong));
            passes += u32::from(weak == Move::Pass);
        }
    }
    assert!(mistakes > 0 && passes > 0);
}

#[test]
fn a_forced_move_gets_a_shallow_search() {
    let mut games = (0..).map(|seed| random_game(&mut seeded(seed), 20).position());
    let forced = games.find(|position| position.legal_moves().count() == 1).unwrap();
    let (limits, stop) = (Limits::depth(30), Stop::default());
    let analysis = Player::engine(0).choose(&mut engine(1, 1), &forced, &limits, &stop);
    assert_eq!(analysis.depth, FORCED_MOVE_DEPTH);
}

#[test]
fn only_the_engine_and_its_higher_levels_play_from_the_book_and_a_search_never_does() {
    let (engine, limits, stop) = (&mut engine(1, 1), Limits::depth(2), Stop::default());
    let minimax = Player::classic(ClassicPlayer::Minimax, 1);
    let players = [
        (Player::engine(1), true),
        (at_level(7, 1), true),
        (at_level(6, 1), false),
        (minimax, false),
    ];
    for (mut player, uses_the_book) in players {
        player.book = Some(Book::built_in());
        let chosen = player.choose(engine, &Position::START, &limits, &stop);
        assert_eq!(chosen.nodes == 0, uses_the_book);
        assert!(!chosen.is_exact());
        assert!(player.search(engine, &Position::START, &limits, &stop, |_| {}).nodes > 0);
    }
}

#[test]
fn a_request_for_a_proof_gets_no_book_move() {
    let limits = Limits { nodes: Some(100), ..Limits::solve() };
    let mut player = Player::engine(1).with_book(Book::built_in());
    assert!(
        player.choose(&mut engine(1, 1), &Position::START, &limits, &Stop::default()).nodes > 0
    );
}

fn on_the_main_line(empties: u32) -> Position {
    let main_line = Book::built_in().lines(&Position::START).remove(0).moves;
    let plies = (Position::START.empties() - empties) as usize;
    main_line[..plies].iter().fold(Position::START, |position, &turn| position.play(turn).unwrap())
}

#[test]
fn after_the_opening_a_level_leaves_the_book_and_so_does_a_search_that_can_prove_more() {
    let stays = |player: Player, empties, depth| {
        let player = player.with_book(Book::built_in());
        player.stays_in_book(&engine(1, 1), &on_the_main_line(empties), &Limits::depth(depth))
    };
    assert!(stays(Player::engine(0), 36, 30) && stays(at_level(7, 0), 36, 30));
    assert!(stays(Player::engine(0), 28, 8));
    assert!(!stays(Player::engine(0), 28, 30) && !stays(at_level(7, 0), 28, 8));
}

#[test]
fn the_engine_leaves_the_book_where_its_clock_pays_for_a_better_search() {
    let (engine, last) = (engine(1, 1), on_the_main_line(36));
    let stays = |player: Player, position, seconds, depth| {
        let clock = Some(Clock::new(Duration::from_secs(seconds), Duration::ZERO));
        let limits = Limits { clock, depth, ..Limits::default() };
        player.with_book(Book::built_in()).stays_in_book(&engine, &position, &limits)
    };
    assert!(stays(Player::engine(0), last, 1, None));
    assert!(!stays(Player::engine(0), last, 36_000, None));
    assert!(stays(Player::engine(0), last, 36_000, Some(8)));
    assert!(stays(Player::engine(0), Position::START, 36_000, None));
    assert!(stays(at_level(10, 0), last, 36_000, None));
}
