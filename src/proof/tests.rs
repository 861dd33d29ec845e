use std::fs;
use std::path::Path;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::*;
use crate::engine::Options;
use crate::eval::Score;
use crate::search::{Bounds, Certainty, Note, Selectivity};
use crate::testing::{minimax, random_board, random_game, seeded};
use crate::util::random::Random;

const VERSION_1: &str = include_str!("../../tests/fixtures/version1.proof");

fn engine() -> Engine {
    Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap()
}

/// A checkpoint that notes much smaller searches than a real one, so that small endgames fill it.
fn eager(path: &Path) -> Checkpoint {
    let mut checkpoint = Checkpoint::open(path).unwrap();
    checkpoint.notebook.least_nodes = 500;
    checkpoint
}

fn solve(path: &Path, position: &Position, limits: &Limits) -> Analysis {
    engine().solve_with(position, limits, &eager(path), &Stop::default(), |_| {}).unwrap()
}

fn endgame(random: &mut Random, empties: u32) -> Position {
    random_game(random, empties).position()
}

fn some_window(random: &mut Random, near: i32) -> ScoreWindow {
    let low = (near + random.random_range(-8..=4)).clamp(-65, 64);
    ScoreWindow::new(low, (low + random.random_range(1..=6)).min(65)).unwrap()
}

/// Holds a result against the true score of every move that was to be searched.
fn check(found: &Analysis, limits: &Limits, truth: impl Fn(Move) -> i32) {
    let moves = limits.moves_in(&found.position);
    let best = Score::from_discs(moves.iter().map(|&turn| truth(turn)).max().unwrap());
    let (low, high) = match limits.goal {
        Goal::Window(window) => window.discs(),
        _ => (-65, 65),
    };
    let holds = |certainty, score: Score, truth: Score| match certainty {
        Certainty::Exact => score == truth,
        Certainty::LowerBound => score <= truth && score.hundredths() >= high * DISC,
        Certainty::UpperBound => score >= truth && score.hundredths() <= low * DISC,
        _ => false,
    };
    assert!(found.is_proven_for(limits), "{found:?} {limits:?}");
    assert!(holds(found.certainty, found.score, best), "{found:?} {limits:?}");
    assert!(found.bounds.0 <= best && best <= found.bounds.1, "{found:?} {limits:?}");
    assert!(!found.is_exact() || found.bounds.0 == found.bounds.1);
    for line in &found.lines {
        assert!(moves.contains(&line.first_move));
        let own = Score::from_discs(truth(line.first_move));
        assert!(holds(line.certainty, line.score, own), "{found:?} {limits:?}");
        let end = line.moves.iter().fold(found.position, |at, &turn| at.play(turn).unwrap());
        let margin = end.final_margin(found.position.side_to_move()).map(Score::from_discs);
        assert!(!line.is_exact() || margin == Some(own), "{found:?}");
    }
}

/// A solve with some of a window, a choice of moves and a list of several.
fn some_request(random: &mut Random, position: &Position, near: i32) -> Limits {
    let mut limits = Limits::solve();
    if random.random_bool(0.7) {
        limits.goal = Goal::Window(some_window(random, near));
    }
    limits.multipv = NonZeroUsize::new(*[0, 0, 2, 64].choose(random).unwrap());
    let moves = Vec::from_iter(position.legal_moves().filter(|_| random.random()));
    limits.only_moves(position, &moves).ok().filter(|_| random.random()).unwrap_or(limits)
}

/// The true scores of a position's moves, by the plain solver.
fn scores(position: &Position) -> impl Fn(Move) -> i32 + use<> {
    let lines = engine().search(position, &Limits::solve().for_all_moves()).lines;
    move |turn| lines.iter().find(|it| it.first_move == turn).unwrap().score.hundredths() / DISC
}

#[test]
fn windows_and_chosen_moves_agree_with_minimax() {
    let (mut engine, mut random, mut passes) = (engine(), seeded(1), 0);
    for round in 0..600 {
        let position = Position::from_board(random_board(&mut random, 1 + round % 7), Side::Black);
        if !position.is_over() {
            let limits = some_request(&mut random, &position, minimax(position));
            let truth = |turn| -minimax(position.play(turn).unwrap());
            check(&engine.search(&position, &limits), &limits, truth);
            passes += usize::from(position.must_pass());
        }
    }
    assert!(passes > 5);
}

#[test]
fn one_checkpoint_serves_every_request_about_a_position() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), seeded(2));
    for empties in [13, 14, 15, 15, 16] {
        let position = endgame(&mut random, empties);
        let truth = scores(&position);
        let best = position.legal_moves().map(&truth).max().unwrap();
        for _ in 0..6 {
            let limits = some_request(&mut random, &position, best);
            check(&engine().search(&position, &limits), &limits, &truth);
            check(&solve(&folder.path().join("all"), &position, &limits), &limits, &truth);
        }
    }
}

#[test]
fn a_selective_search_is_never_called_exact() {
    let mut random = seeded(3);
    let wipe_out = "e6f4e3f6g5d6e7f5".parse::<crate::Game>().unwrap().position();
    for (position, percent) in
        [(endgame(&mut random, 6), 99), (endgame(&mut random, 17), 61), (wipe_out, 50)]
    {
        let goal = Goal::Selective(Selectivity::new(percent).unwrap());
        let limits = Limits { goal, ..Limits::default() };
        let found = engine().search(&position, &limits);
        assert_eq!(found.certainty, Certainty::Selective(percent));
        assert!(found.is_proven_for(&limits) && !found.lines[0].is_exact());
    }
}

#[test]
fn a_solve_goes_on_after_stops_and_after_torn_repeated_and_shuffled_lines() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), seeded(4));
    for round in 0..4 {
        let (path, position) = (folder.path().join(round.to_string()), endgame(&mut random, 18));
        let (truth, whole) = (scores(&position), engine().search(&position, &Limits::solve()));
        for _ in 0..3 {
            let nodes = Some(random.random_range(1..whole.nodes / 2));
            let found = solve(&path, &position, &Limits { nodes, ..Limits::solve() });
            assert!(found.bounds.0 <= whole.score && whole.score <= found.bounds.1);

            let text = fs::read_to_string(&path).unwrap();
            let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
            lines.extend_from_within(..lines.len() / 3);
            lines.extend(
                lines.choose(&mut random).map(|it| &it[..random.random_range(0..it.len())]),
            );
            lines.shuffle(&mut random);
            fs::write(&path, lines.concat()).unwrap();
        }
        check(&solve(&path, &position, &Limits::solve()), &Limits::solve(), &truth);
        let again = solve(&path, &position, &Limits::solve());
        assert!(again.is_exact() && again.nodes < whole.nodes / 4, "{again:?} {whole:?}");
    }
}

#[test]
fn rounds_of_jobs_complete_any_request_even_if_jobs_are_lost() {
    let (folder, mut random, stop) = (tempfile::tempdir().unwrap(), seeded(5), Stop::default());
    let mut all_jobs = 0;
    for (case, empties) in [12, 13, 15, 17, 17, 18, 18, 19].into_iter().enumerate() {
        let (path, position) =
            (folder.path().join(case.to_string()), endgame(&mut random, empties));
        let truth = scores(&position);
        let best = position.legal_moves().map(&truth).max().unwrap();
        let limits = if case % 2 == 0 {
            some_request(&mut random, &position, best)
        } else {
            Limits::solve()
        };
        let count = NonZeroUsize::new([1, 5, 20][case % 3]).unwrap();
        for round in 0.. {
            let planned = engine().split(&position, &limits, Some(&eager(&path)), count, &stop);
            let jobs = planned.unwrap().jobs.unwrap();
            assert!(jobs.len() <= count.get() && round < 200);
            if jobs.is_empty() {
                break;
            }
            for job in jobs.iter().filter(|_| random.random_bool(0.8)) {
                let part = folder.path().join("part");
                assert!(solve(&part, &job.position, &job.limits()).is_proven_for(&job.limits()));
                fs::write(&path, [fs::read(&path).unwrap(), fs::read(&part).unwrap()].concat())
                    .unwrap();
                fs::remove_file(part).unwrap();
                all_jobs += 1;
            }
        }
        let found = solve(&path, &position, &limits);
        check(&found, &limits, &truth);
        let alone = engine().search(&position, &limits).nodes;
        assert!(empties < 18 || found.nodes < alone / 2, "{} {alone}", found.nodes);
    }
    assert!(all_jobs > 30);
}

#[test]
fn no_change_to_a_line_is_read() {
    for text in VERSION_1.lines().take(12) {
        assert_eq!(line::write(&line::read(text).unwrap()).trim_end(), text);
        for index in 0..text.len() {
            assert_eq!(line::read(&text[..index]), Err(line::Fault::Damaged));
            for bit in 0..7 {
                let mut bytes = text.as_bytes().to_vec();
                bytes[index] ^= 1 << bit;
                assert_eq!(line::read(str::from_utf8(&bytes).unwrap()), Err(line::Fault::Damaged));
            }
        }
    }
}

#[test]
fn a_checkpoint_of_version_1_is_true_and_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let notes = Vec::from_iter(VERSION_1.lines().map(|text| line::read(text).unwrap()));
    let (root, path) = (notes.last().unwrap(), folder.path().join("proof"));
    let position = Position::from_board(root.board, Side::Black);
    let whole = engine().search(&position, &Limits::solve());
    assert_eq!(
        (root.bounds.lower, root.bounds.upper),
        (whole.score.hundredths(), whole.score.hundredths())
    );
    assert!(notes.iter().any(|note| note.selectivity.is_some()));

    let torn = format!("{}{VERSION_1}\0\0", &VERSION_1[..50]);
    let edited = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n\r\n"));
    for (text, damaged) in [(VERSION_1.trim_end(), &[][..]), (&edited, &[]), (&torn, &[1])] {
        fs::write(&path, text).unwrap();
        assert_eq!(Checkpoint::open(&path).unwrap().damaged_lines(), damaged);
        let found = solve(&path, &position, &Limits::solve());
        assert!(found.score == whole.score && found.nodes < whole.nodes / 2);
        assert_eq!(Checkpoint::open(&path).unwrap().damaged_lines(), damaged);
    }
}

#[test]
fn contradictions_and_foreign_files_are_errors() {
    let folder = tempfile::tempdir().unwrap();
    let (path, position) = (folder.path().join("proof"), endgame(&mut seeded(6), 16));
    let fact = |position: Position, lower, upper| {
        let bounds = Bounds::between(lower * DISC, upper * DISC);
        line::write(&Note { board: position.board(), bounds, selectivity: None })
    };
    let (_, child) = position.successors().next().unwrap();
    let later = "outflank-fact 2 more";
    let cases = [
        (fact(position, 2, 64) + &fact(position, -64, 0), "line 2: bounds contradict"),
        (fact(position, -64, 0) + &fact(child, -64, -2), "bounds contradict"),
        (fact(position, 3, 64), "line 1: its checksum is right"),
        (format!("{later} {:08x}\n", crc32fast::hash(later.as_bytes())), "a later release"),
        (format!("{position}\n"), "not a checkpoint"),
        ("target\nout\n".to_owned(), "not a checkpoint"),
    ];
    for (text, expected) in cases {
        fs::write(&path, &text).unwrap();
        let error = Checkpoint::open(&path).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }

    // Only the search can show that this one is false.
    let score = engine().search(&position, &Limits::solve()).score.hundredths() / DISC;
    fs::write(&path, fact(position, score + 2, 64)).unwrap();
    let solved =
        engine().solve_with(&position, &Limits::solve(), &eager(&path), &Stop::default(), |_| {});
    assert!(solved.unwrap_err().to_string().contains("bounds contradict"));
}

#[test]
fn the_estimate_of_a_quick_solve_is_its_measure_and_any_other_exceeds_the_work_so_far() {
    let (position, stop) = (endgame(&mut seeded(7), 19), Stop::default());
    let whole = engine().search(&position, &Limits::solve());
    assert_eq!(engine().estimate(&position, &Limits::solve(), &stop).unwrap().nodes, whole.nodes);

    let step =
        engine().search(&position, &Limits { nodes: Some(whole.nodes / 2), ..Limits::solve() });
    for nodes in [step.nodes, 100 * whole.nodes] {
        let estimate = Estimate::during(&step, nodes, Duration::from_secs(1)).unwrap();
        assert!(estimate.nodes > nodes && estimate.time > Duration::from_secs(1));
    }
}
