use std::collections::{BTreeMap, HashSet};

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::*;
use crate::board::{Move, Position, Side, Symmetry};
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::notation::{Format, Outcome, Reader, Record};
use crate::review::Settings;
use crate::search::{Limits, Stop};
use crate::testing::{minimax, random_board, random_game, seeded};
use crate::util::random::Random;

fn engines(count: usize) -> Vec<Engine> {
    let options = Options { hash_megabytes: 1, ..Options::default() };
    (0..count).map(|_| Engine::new(options.clone()).unwrap()).collect()
}

fn collection_of(records: &[Record]) -> Collection {
    let mut collection = Collection::default();
    records.iter().for_each(|record| collection.add(record).unwrap());
    collection
}

fn read(text: &str) -> Collection {
    collection_of(&Vec::from_iter(Reader::of_text(text).map(Result::unwrap)))
}

fn image(game: &Game, symmetry: Symmetry) -> Game {
    let mut image = Game::new(symmetry.position(game.start()));
    game.moves().iter().for_each(|&turn| image.play(symmetry.turn(turn)).unwrap());
    image
}

/// Games that branch off one another, in all images. Some begin on lopsided boards, where passes
/// are common, some begin in the middle of another, and some stop early.
fn related_games(random: &mut Random, count: usize) -> Vec<Record> {
    let mut records = Vec::<Record>::new();
    while records.len() < count {
        let mut game = match records.choose(random).filter(|_| random.random_bool(0.85)) {
            Some(other) => image(&other.game, Symmetry::all().choose(random).unwrap()),
            None if random.random_bool(0.5) => Game::default(),
            None => Game::new(Position::from_board(random_board(random, 9), Side::White)),
        };
        (0..random.random_range(0..=game.moves().len())).for_each(|_| _ = game.undo());
        if random.random_bool(0.1) {
            game = Game::new(game.position());
        }
        while let Some(turn) = game.position().legal_moves().choose(random)
            && random.random_bool(0.98)
        {
            game.play(turn).unwrap();
        }
        let mut record = Record::from(game);
        let metadata = &mut record.metadata;
        [metadata.black, metadata.white] =
            [(); 2].map(|()| ["Ann", "Bo", "Cy"].choose(random).map(|&name| name.to_owned()));
        metadata.date =
            random.random_bool(0.8).then(|| random.random_range(2020..2024).to_string());
        metadata.result = random.random_bool(0.1).then_some(Outcome::Win(Side::White));
        records.extend(Some(record).filter(|it| !it.game.moves().is_empty()));
    }
    records
}

/// Games, wins, draws and losses by the board that a move leads to, from a replay of every game.
fn replayed(records: &[&Record], asked: Position) -> BTreeMap<Option<[u64; 2]>, [u32; 4]> {
    let images = Vec::from_iter(Symmetry::all().map(|it| it.position(asked)));
    let mut counts = BTreeMap::<_, [u32; 4]>::new();
    for Record { game, metadata, .. } in records {
        let Some(index) = game.positions().iter().position(|it| images.contains(it)) else {
            continue;
        };
        let key =
            game.moves().get(index).map(|&turn| class_of(asked, game.positions()[index], turn));
        let for_black = metadata.result.map(|_| -1).or(game.result());
        let margin = for_black.map(|it| if asked.side_to_move() == Side::Black { it } else { -it });
        let row = counts.entry(key).or_default();
        row[0] += 1;
        margin.into_iter().for_each(|margin| row[(2 - margin.signum()) as usize] += 1);
    }
    counts
}

/// The least of the moves on the asker's board that a move in an image of it can be.
fn class_of(asked: Position, image: Position, turn: Move) -> [u64; 2] {
    let back = Symmetry::all().filter(|it| it.position(image) == asked);
    [back.map(|it| it.turn(turn).bit()).min().unwrap(), u64::from(turn == Move::Pass)]
}

#[test]
fn the_explorers_counts_equal_a_plain_replay() {
    let random = &mut seeded(1);
    let records = related_games(random, 300);
    let collection = collection_of(&records);
    let (mut passes, mut twins, mut merged) = (0, 0, 0);
    for round in 0..1500 {
        let positions = records.choose(random).unwrap().game.positions();
        let reach = if round % 2 == 0 { positions.len().min(5) } else { positions.len() };
        let symmetry = Symmetry::all().choose(random).unwrap();
        let asked = symmetry.position(*positions[..reach].choose(random).unwrap());
        let filter = match round % 5 {
            0 => Filter::player("ann"),
            1 => Filter { side: Some(Side::White), since: Some(2022), ..Filter::player("ann") },
            _ => Filter::default(),
        };
        let is_wanted = |Record { metadata, .. }: &&Record| {
            let [black, white] =
                [&metadata.black, &metadata.white].map(|it| it.as_deref() == Some("Ann"));
            match round % 5 {
                0 => black || white,
                1 => white && metadata.date.as_deref() >= Some("2022"),
                _ => true,
            }
        };
        let mut expected = replayed(&Vec::from_iter(records.iter().filter(is_wanted)), asked);
        let found = collection.explore(&Game::new(asked), &filter).unwrap();
        assert_eq!(found.tally.games, expected.values().map(|row| row[0]).sum::<u32>());
        assert_eq!(found.games().count(), found.tally.games as usize);
        expected.remove(&None);
        let row = |Continuation { turn, tally, .. }: &Continuation| {
            (
                Some(class_of(asked, asked, *turn)),
                [tally.games, tally.wins, tally.draws, tally.losses],
            )
        };
        assert_eq!(BTreeMap::from_iter(found.moves.iter().map(row)), expected, "{asked}");
        assert_eq!(found.moves.len(), expected.len());
        for Continuation { turn, same, tally, .. } in &found.moves {
            assert!(asked.play(*turn).is_some());
            passes += usize::from(*turn == Move::Pass);
            twins += usize::from(!same.is_empty());
            merged += usize::from(tally.games > 1);
        }
    }
    assert!(passes > 10 && twins > 20 && merged > 500, "{passes} {twins} {merged}");
}

#[test]
fn every_game_comes_back_as_it_was_added() {
    let records = related_games(&mut seeded(2), 100);
    let collection = collection_of(&records);
    for (index, record) in records.iter().enumerate() {
        assert_eq!(
            Format::Sgf.write(&collection.record(index).unwrap()),
            Format::Sgf.write(record)
        );
        let json = serde_json::to_string(&collection.summary(index)).unwrap();
        assert_eq!(read(&json).summary(0), Summary { index: 0, ..collection.summary(index) });
    }
}

#[test]
fn the_usual_one_of_several_same_moves_stands_for_them_and_gets_a_score() {
    let collection = read("f5d6\nf5f6\nd3c5\n");
    let mut found = collection.explore(&Game::default(), &Filter::default()).unwrap();
    found.score(&mut engines(1)[0], &Limits::depth(2), None, &Stop::default());
    let [row] = &found.moves[..] else { panic!("{found:?}") };
    let json = serde_json::to_value(row).unwrap();
    assert_eq!((&json["move"], &json["unfinished"]), (&"f5".into(), &3.into()));
    assert_eq!(
        (&json["same"], &json["certainty"]),
        (&["d3", "c4", "e6"].into(), &"depth 2".into())
    );
}

#[test]
fn years_are_read_from_dates_as_files_spell_them_and_the_latest_games_come_first() {
    let dates =
        ["2021.05.01", "01/02/2019", "1071523443", "20240501", "????.??.??", "1999-12-31_23:59"];
    let collection = read(&dates.map(|date| format!("(;GM[2]DT[{date}];B[f5])")).join("\n"));
    let years = Vec::from_iter(collection.entries.iter().map(|entry| entry.year));
    assert_eq!(years, [Some(2021), Some(2019), Some(2003), Some(2024), None, Some(1999)]);
    let found = collection.explore(&Game::default(), &Filter::default()).unwrap();
    assert_eq!(Vec::from_iter(found.latest_games(3).iter().map(|it| it.game.index)), [3, 0, 1]);
}

#[test]
fn a_name_finds_one_player_or_lists_the_candidates() {
    let names = ["Lee Ann", "lee,  ANN", "Lee Anna", "Lee", "Kleeman Bo", "Zoë Roth", " "];
    let collection = read(&names.map(|name| format!("(;GM[2]PB[{name}];B[f5])")).join("\n"));
    let find = |name| collection.player(name);
    for (typed, name) in
        [("LEE ANN", 0), ("ann lee", 0), ("anna", 2), ("lee", 3), ("klee", 4), ("ZOË", 5)]
    {
        assert_eq!(find(typed), Ok(names[name]));
    }
    let refusal = |name| find(name).unwrap_err().to_string();
    assert_eq!(refusal("ann"), "\"ann\" fits 2 players: Lee Ann (2 games); Lee Anna (1 game)");
    assert!(refusal("zoe roht").contains("the nearest are: Zoë Roth (1 game);"));
    assert!(refusal("").starts_with("name one of the players: Lee Ann (2 games);"));
    let nameless = read("f5").report(&Filter::player("ann")).unwrap_err();
    assert_eq!(nameless.to_string(), "no game names its players");
}

fn scores(position: Position) -> Vec<(Move, i32)> {
    position.successors().map(|(turn, next)| (turn, -minimax(next))).collect()
}

/// Random games that are close enough at 7 empties to have puzzles.
fn close_games(count: usize) -> Vec<Record> {
    let random = &mut seeded(3);
    let games = std::iter::repeat_with(|| random_game(random, 0));
    let is_close = |game: &Game| game.result().unwrap().abs() < 12;
    let mut records: Vec<Record> = games.filter(is_close).take(count).map(Record::from).collect();
    records.iter_mut().for_each(|record| record.metadata.white = Some("Ann".into()));
    records
}

#[test]
fn the_puzzles_are_just_the_missed_only_moves_once_each_and_the_easiest_first() {
    let mut records = close_games(40);
    let mut expected = HashSet::new();
    for Record { game, .. } in &records {
        for (&position, &turn) in game.positions().iter().zip(game.moves()) {
            let scores =
                if (2..=7).contains(&position.empties()) { scores(position) } else { continue };
            let best = scores.iter().map(|it| it.1.signum()).max().unwrap();
            let right = Vec::from_iter(scores.iter().filter(|it| it.1.signum() == best));
            expected
                .extend((best >= 0 && right.len() == 1 && right[0].0 != turn).then_some(position));
        }
    }
    records.extend(records.clone().iter().map(|it| image(&it.game, Symmetry::QUARTER_TURN).into()));
    let collection = collection_of(&records);
    let find = |filter: &Filter, count, jobs| {
        let settings = PuzzleSettings { empties: 2..=7, count, seed: None };
        collection
            .puzzles(filter, &settings, &mut engines(jobs), &Stop::default(), |_, _, _| {})
            .unwrap()
    };
    let puzzles = find(&Filter::default(), None, 1);
    assert!(expected.len() > 15 && puzzles.len() == expected.len());
    assert_eq!(HashSet::from_iter(puzzles.iter().map(|it| it.position)), expected);
    assert!(puzzles.is_sorted_by_key(|it| it.difficulty) && puzzles[0].difficulty >= 1.0);
    for puzzle in &puzzles {
        let mut listed = puzzle.problem().scores;
        listed.sort();
        assert_eq!(listed, scores(puzzle.position));
        // Neither side gives away a disc in the solution, which runs to the end.
        let game = puzzle.record().game;
        let side = puzzle.position.side_to_move();
        let value =
            |it: &Position| if it.side_to_move() == side { minimax(*it) } else { -minimax(*it) };
        assert!(
            game.positions().iter().all(|it| f64::from(value(it)) == puzzle.answer().score.discs())
        );
        assert!(game.position().is_over() && game.moves() == puzzle.solution);
    }
    assert_eq!(find(&Filter::default(), Some(5), 3), find(&Filter::default(), Some(5), 1));
    let of_white = puzzles.iter().filter(|it| it.position.side_to_move() == Side::White);
    assert_eq!(find(&Filter::player("ann"), None, 2), Vec::from_iter(of_white.cloned()));
}

#[test]
fn of_equal_defences_the_solution_takes_the_one_that_leaves_the_fewest_right_moves() {
    let share = |position: Position| {
        let scores = scores(position);
        let least = scores.iter().map(|it| it.1).max().unwrap_or(0).min(1);
        let right = scores.iter().filter(|it| it.1 >= least).count();
        right.max(1) as f64 / scores.len().max(1) as f64
    };
    let (engine, stop, mut choices) = (&mut engines(1)[0], &Stop::default(), 0);
    for Record { game, .. } in close_games(60) {
        let &position = game.positions().iter().find(|it| it.empties() == 6).unwrap();
        let solver = position.side_to_move().opponent();
        let chosen = puzzles::Prover { engine, stop }.solution(position, solver).unwrap().moves[0];
        let best = position.successors().filter(|it| -minimax(it.1) == minimax(position));
        let shares = Vec::from_iter(best.map(|it| share(it.1)));
        assert!(shares.iter().all(|&other| share(position.play(chosen).unwrap()) <= other));
        choices += usize::from(shares.iter().any(|&other| other != shares[0]));
    }
    assert!(choices > 0);
}

/// Ann has Black and wins with best play, but each of her games has the same losing move.
fn games_of_ann() -> (Vec<Record>, Puzzle) {
    let settings = PuzzleSettings { empties: 6..=7, ..PuzzleSettings::default() };
    let found = collection_of(&close_games(40)).puzzles(
        &Filter::default(),
        &settings,
        &mut engines(1),
        &Stop::default(),
        |_, _, _| {},
    );
    let is_thrown = |it: &Puzzle| {
        it.position.side_to_move() == Side::Black
            && it.answer().score.discs() * it.played.score.discs() < 0.0
    };
    let puzzle = found.unwrap().into_iter().find(is_thrown).unwrap();
    let mut game = Game::new(puzzle.position);
    puzzle.played.moves.iter().for_each(|&turn| game.play(turn).unwrap());
    let record = |(symmetry, year): (Symmetry, &str)| {
        let mut record = Record::from(image(&game, symmetry));
        (record.metadata.black, record.metadata.date) = (Some("Ann".into()), Some(year.into()));
        record
    };
    let records = [(Symmetry::LEFT_TO_RIGHT, "2023"), (Symmetry::NONE, "2024")].map(record);
    (records.into(), puzzle)
}

fn reviewed_report(records: &[Record]) -> Report {
    let (mut collection, filter) = (collection_of(records), Filter::player("ann"));
    let (settings, stop) = (Settings::default(), Stop::default());
    collection.review(&filter, &settings, None, &mut engines(2), &stop, |_, _| {}).unwrap();
    collection.report(&filter).unwrap()
}

#[test]
fn a_report_finds_the_thrown_wins_and_the_mistake_that_recurs_in_a_mirror_image() {
    let (mut records, puzzle) = games_of_ann();
    let on_time = "(;GM[2]PB[Bo]PW[ann]RE[W+T];B[f5];W[d6])";
    records.push(Reader::of_text(on_time).next().unwrap().unwrap());
    let report = reviewed_report(&records);
    let lost = puzzle.answer().score.discs() - puzzle.played.score.discs();
    let results = |it: &Group| (it.tally.wins, it.tally.losses);
    assert_eq!(Vec::from_iter(report.colours.iter().map(results)), [(0, 2), (1, 0)]);
    assert_eq!(
        (report.colours[0].loss, report.openings[1].opening),
        (Some(lost), Some("Perpendicular"))
    );
    assert_eq!(
        Vec::from_iter(report.years.iter().map(|it| it.year)),
        [Some(2023), Some(2024), None]
    );
    let endgame = Phase {
        phase: "endgame",
        games: 2,
        loss: lost,
        opponent_loss: 0.0,
        mistakes: 2,
        exact: true,
    };
    assert_eq!((report.phases[0].phase, &report.phases[1]), ("opening", &endgame));
    assert_eq!(report.thrown_wins.len(), 2);
    let [Habit { mistake, loss, tally, .. }] = &report.recurring_mistakes[..] else { panic!() };
    assert_eq!((mistake.position, mistake.best), (puzzle.position, puzzle.answer().first_move));
    assert_eq!((*loss, tally.losses), (lost, 2));
}

#[test]
fn a_game_that_was_played_twice_counts_twice_when_one_of_them_is_reviewed() {
    let row =
        |year| format!(r#"{{"moves": "f5d6", "black": "Nan", "white": "Bo", "date": "{year}"}}"#);
    let mut collection = read(&[row(2023), row(2024)].join("\n"));
    let later = Filter { since: Some(2024), ..Filter::player("Nan") };
    let settings = Settings { limits: Limits::depth(1), ..Settings::default() };
    collection
        .review(&later, &settings, None, &mut engines(1), &Stop::default(), |_, _| {})
        .unwrap();
    assert_eq!(collection.report(&Filter::player("Nan")).unwrap().years.len(), 2);
}

#[test]
fn saved_reviews_give_the_same_report_and_a_game_beside_its_review_counts_once() {
    let (records, _) = games_of_ann();
    let review = |record| serde_json::to_value(engines(1)[0].review(record, &Settings::default()));
    let mut reviews = Vec::from_iter(records.iter().map(|record| review(record).unwrap()));
    let saved = |reviews: &[serde_json::Value]| {
        Vec::from_iter(
            reviews.iter().map(|it| Reader::of_text(&it.to_string()).next().unwrap().unwrap()),
        )
    };
    let report =
        |records: &[Record]| collection_of(records).report(&Filter::player("ann")).unwrap();
    assert_eq!(report(&saved(&reviews)), reviewed_report(&records));

    // A review of 79f1694 has neither a date nor grades.
    for review in &mut reviews {
        review["date"].take();
        review["moves"].as_array_mut().unwrap().iter_mut().for_each(|it| _ = it["grade"].take());
    }
    assert_eq!(report(&[records.clone(), saved(&reviews)].concat()), reviewed_report(&records));
    assert_eq!(collection_of(&[records.clone(), saved(&reviews)].concat()).undated(), 0);

    reviews[0]["complete"] = false.into();
    reviews[1]["moves"][1]["score"] = "high".into();
    for record in saved(&reviews) {
        assert!(matches!(Collection::default().add(&record), Err(CollectionError::PartialReview)));
    }
}
