//! Whatever a front door calls exact, and every bound that it gives, is held against an independent
//! solve. The positions are rich in passes, single moves and early ends.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use outflank::notation::{Format, Record};
use outflank::review::Settings;
use outflank::{
    ClassicPlayer, Clock, Engine, Game, Goal, Level, Limits, Move, Options, Player, Position, Side,
    Stop, study,
};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::harness::{board_line, run};

/// White must pass. Black can then end the game at once on +54, or play on and take every disc.
const PASS_BEFORE_AN_EARLY_END: &str = "d3c3c4c5c6e3b3c7d2a3f5g5b7e6c2b5a4f3g2a7a2g3h5g1h1g4f2a5a6\
    e1f1g6a8b4f7c1d6e2d1g7h7g8b1e7d7e8b2";
/// Fewer empties are solved whatever the limits, and more would be slow to check.
const EMPTIES: std::ops::RangeInclusive<u32> = 13..=15;
const POSITIONS_OF_A_KIND: usize = 12;

fn successors(position: Position) -> impl Iterator<Item = (Move, Position)> {
    position.legal_moves().map(move |turn| (turn, position.play(turn).unwrap()))
}

/// Textbook alpha-beta, which shares nothing with the engine but the rules.
fn alpha_beta(position: Position, mut alpha: i32, beta: i32) -> i32 {
    let mut nexts: Vec<Position> = successors(position).map(|(_, next)| next).collect();
    if nexts.is_empty() {
        return position.final_margin(position.side_to_move()).unwrap();
    }
    if position.empties() > 4 {
        nexts.sort_by_cached_key(|next| next.legal_moves().count());
    }
    for next in nexts {
        if alpha < beta {
            alpha = alpha.max(-alpha_beta(next, -beta, -alpha));
        }
    }
    alpha
}

/// Whether perfect play gives the mover at least `score`.
fn reaches(position: Position, score: i32) -> bool {
    static KNOWN: LazyLock<Mutex<HashMap<Position, (i32, i32)>>> = LazyLock::new(Mutex::default);
    let known = || *KNOWN.lock().unwrap().entry(position).or_insert((-64, 64));
    let (lower, upper) = known();
    if score <= lower || score > upper {
        return score <= lower;
    }
    let is_reached = alpha_beta(position, score - 1, score) >= score;
    let bounds = if is_reached { (score, upper) } else { (lower, score - 1) };
    KNOWN.lock().unwrap().insert(position, bounds);
    is_reached
}

fn lies_within(position: Position, lower: f64, upper: f64) -> bool {
    reaches(position, lower.ceil() as i32) && !reaches(position, upper.floor() as i32 + 1)
}

fn can_end_within(position: Position, turns: u32) -> bool {
    position.is_over()
        || turns > 0 && successors(position).any(|(_, next)| can_end_within(next, turns - 1))
}

/// A game in which one side hoards discs and the other gives them away, more or less.
fn lopsided_game(random: &mut ChaCha8Rng) -> Game {
    let (mut game, choices) = (Game::default(), random.random_range(1..=4));
    let victim = if random.random() { Side::Black } else { Side::White };
    while let Some((turn, _)) = successors(game.position())
        .choose_multiple(random, choices)
        .into_iter()
        .min_by_key(|(_, next)| next.disc_count(victim))
    {
        game.play(turn).unwrap();
    }
    game
}

/// The ends of games, each from a position of one of the kinds that are hard to get right.
static ENDINGS: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let kinds: [fn(Position) -> bool; 5] = [
        |position| position.must_pass() && can_end_within(position, 3),
        |position| position.must_pass(),
        |position| position.legal_moves().count() == 1 && can_end_within(position, 4),
        |position| position.legal_moves().count() > 2 && can_end_within(position, 2),
        |position| position.legal_moves().count() > 2,
    ];
    let mut random = ChaCha8Rng::seed_from_u64(25);
    let mut ending = |is_of_the_kind: fn(Position) -> bool| {
        let game = lopsided_game(&mut random);
        let is_wanted = |&it: &Position| EMPTIES.contains(&it.empties()) && is_of_the_kind(it);
        let first = game.positions()[..game.moves().len()].iter().position(is_wanted)?;
        let mut ending = Game::new(game.positions()[first]);
        game.moves()[first..].iter().for_each(|&turn| ending.play(turn).unwrap());
        Some(ending)
    };
    let mut endings = vec![Game::new(PASS_BEFORE_AN_EARLY_END.parse::<Game>().unwrap().position())];
    endings[0].play(Move::Pass).unwrap();
    for kind in kinds {
        endings.extend(std::iter::repeat_with(|| ending(kind)).flatten().take(POSITIONS_OF_A_KIND));
    }
    endings
});

fn positions() -> impl Iterator<Item = Position> {
    ENDINGS.iter().map(Game::start)
}

/// Checks what a certainty says of a position's score, and tells whether it said anything.
fn check_score(position: Position, score: f64, certainty: &str) -> bool {
    let (lower, upper) = match certainty {
        "exact" => (score, score),
        "win/loss/draw" if score > 0.0 => (score, 64.0),
        "win/loss/draw" if score < 0.0 => (-64.0, score),
        "win/loss/draw" => (0.0, 0.0),
        _ => return false,
    };
    assert!(lies_within(position, lower, upper), "{position} is not {score} ({certainty})");
    true
}

/// A move's score, as one of the doors gives it.
struct Claim {
    score: f64,
    certainty: String,
    moves: Vec<Move>,
}

impl Claim {
    fn of(object: &Value, score: &str) -> Claim {
        let moves = object["pv"].as_array().unwrap().iter();
        assert_eq!(object["exact"], object["certainty"] == "exact");
        Claim {
            score: object[score].as_f64().unwrap(),
            certainty: object["certainty"].as_str().unwrap().to_owned(),
            moves: moves.map(|turn| turn.as_str().unwrap().parse().unwrap()).collect(),
        }
    }
}

/// Checks a list of the best moves, and counts its proofs.
fn check_list(position: Position, list: &[Claim]) -> usize {
    assert!(list.is_sorted_by(|one, next| one.score >= next.score), "{position}");
    if let Some(last) = list.last().filter(|last| last.certainty == "exact") {
        let is_listed = |turn| list.iter().any(|claim| claim.moves[0] == turn);
        for (turn, next) in successors(position).filter(|&(turn, _)| !is_listed(turn)) {
            assert!(lies_within(next, -last.score, 64.0), "{position}: {turn} is better");
        }
    }
    let is_proof = |Claim { score, certainty, moves }: &&Claim| {
        let end = moves.iter().try_fold(position, |at, &turn| at.play(turn)).expect("a legal line");
        let margin = end.final_margin(position.side_to_move()).map(f64::from);
        assert!(certainty != "exact" || margin == Some(*score), "{position}: {moves:?}");
        check_score(position.play(moves[0]).unwrap(), -score, certainty)
    };
    list.iter().filter(is_proof).count()
}

fn position_of(object: &Value) -> Position {
    let [board, side] = ["board", "side"].map(|key| object[key].as_str().unwrap());
    format!("{board} {side}").parse().unwrap()
}

/// Checks an analysis in JSON, and counts its proofs.
fn check_analysis(analysis: &Value) -> usize {
    let (position, best) = (position_of(analysis), Claim::of(analysis, "score"));
    let [lower, upper] = [0, 1].map(|end| analysis["bounds"][end].as_f64().unwrap());
    assert!(lies_within(position, lower, upper), "{analysis}");
    assert!((lower..=upper).contains(&best.score), "{analysis}");
    check_score(position, best.score, &best.certainty);
    let list = match analysis["moves"].as_array() {
        Some(moves) => moves.iter().map(|line| Claim::of(line, "score")).collect(),
        None => vec![best],
    };
    check_list(position, &list)
}

/// Checks a review in JSON, and counts its proven moves.
fn check_review(review: &Value) -> usize {
    let moves = review["moves"].as_array().unwrap();
    for pair in moves.windows(2) {
        let [played, next] = [&pair[0]["score"], &pair[1]["best_score"]].map(|it| it.as_f64());
        assert_eq!(played, next.map(|score| -score), "{review}");
    }
    let is_proof = |turn: &&Value| {
        let (position, best) = (position_of(turn), Claim::of(turn, "best_score"));
        let next = position.play(turn["move"].as_str().unwrap().parse().unwrap()).unwrap();
        check_score(next, -turn["score"].as_f64().unwrap(), &best.certainty);
        check_score(position, best.score, &best.certainty);
        check_list(position, &[best]) > 0
    };
    moves.iter().filter(is_proof).count()
}

fn engine(threads: usize) -> Engine {
    let mut options = Options::default();
    (options.hash_megabytes, options.threads) = (1, NonZeroUsize::new(threads).unwrap());
    Engine::new(options).unwrap()
}

fn random_limits(random: &mut ChaCha8Rng) -> Limits {
    let mut limits = Limits::default();
    let tiny = Duration::from_micros(random.random_range(0..2000));
    match random.random_range(0..6) {
        0 | 1 => limits.depth = Some(random.random_range(1..=7)),
        2 => limits.nodes = Some(1 << random.random_range(0..16) | random.random_range(0..100)),
        3 => limits.time = Some(tiny),
        4 => limits.clock = Some(Clock::new(tiny * 100, Duration::ZERO)),
        _ => {}
    }
    limits.goal =
        *[Goal::BestMove, Goal::BestMove, Goal::Exact, Goal::WinLossDraw].choose(random).unwrap();
    limits.multipv = NonZeroUsize::new(*[0, 1, 2, 3, 64].choose(random).unwrap());
    limits
}

/// A stop that raises itself at a random moment, which may lie after the end of the search.
fn random_stop(random: &mut ChaCha8Rng) -> Stop {
    let polls_left = AtomicU32::new(1 << random.random_range(0..10) | random.random_range(0..8));
    Stop::when(move || polls_left.fetch_sub(1, Ordering::Relaxed) == 0)
}

#[test]
fn a_forced_pass_is_worth_the_best_reply_and_not_the_first_that_is_proven() {
    let position = positions().next().unwrap();
    assert!(position.must_pass() && lies_within(position, -64.0, -64.0));
    let shallow = engine(1).search(&position, &Limits::depth(4).for_all_moves());
    assert_eq!(check_analysis(&json!(shallow)), 0);
    assert_eq!(shallow.bounds.1.discs(), -54.0);
    let solved = engine(1).search(&position, &Limits::solve());
    assert_eq!((solved.score.discs(), check_analysis(&json!(solved))), (-64.0, 1));
}

#[test]
fn the_library_proves_what_it_claims_at_every_step() {
    let (mut random, mut engines) = (ChaCha8Rng::seed_from_u64(1), [engine(1), engine(2)]);
    let (mut proofs, mut partial_bounds) = (0, 0);
    for (position, round) in positions().flat_map(|it| (0..24).map(move |round| (it, round))) {
        let engine = &mut engines[usize::from(round % 4 == 0)];
        if round % 3 != 0 {
            engine.clear();
        }
        let (limits, stop) = (random_limits(&mut random), random_stop(&mut random));
        let mut steps = Vec::new();
        let last = engine.search_with(&position, &limits, &stop, |step| steps.push(step.clone()));
        for step in steps.iter().chain([&last]) {
            proofs += check_analysis(&json!(step));
            let width = step.bounds.1.discs() - step.bounds.0.discs();
            partial_bounds += usize::from(width > 0.0 && width < 128.0);
        }
    }
    assert!(proofs > 1000 && partial_bounds > 200, "{proofs} {partial_bounds}");
}

#[test]
fn levels_and_classic_players_prove_what_they_claim() {
    let levels = [1, 6, 8, 9].map(|number| Player::at_level(Level::new(number).unwrap(), 1));
    let classics =
        [ClassicPlayer::Greedy, ClassicPlayer::AlphaBeta].map(|it| Player::classic(it, 1));
    let (mut engine, stop, mut proofs) = (engine(1), Stop::default(), 0);
    for mut player in levels.into_iter().chain(classics) {
        for position in positions() {
            let choice = json!(player.choose(&mut engine, &position, &Limits::default(), &stop));
            proofs += check_analysis(&choice);
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn the_pipe_proves_what_it_claims() {
    let input: String = positions().map(board_line).collect();
    for command in [
        "analyze --depth 2",
        "analyze --depth 4 --multipv 1",
        "analyze --depth 5 --multipv 2",
        "analyze --nodes 900 --multipv all",
        "analyze --time 0.001 --multipv 3",
        "solve --nodes 4000",
        "solve --wld --multipv all",
        "solve --wld --nodes 2500 --multipv 2 --threads 2",
    ] {
        let answers = run(&format!("{command} --hash 1 --format jsonl"), &input).objects();
        assert_eq!(answers.len(), ENDINGS.len(), "{command}");
        assert!(answers.iter().map(check_analysis).sum::<usize>() > 0, "{command}");
    }
}

#[test]
fn gtp_proves_what_it_claims() {
    let requests = [
        "outflank-set_limits depth 4\n1 outflank-analyze",
        "outflank-set_limits depth 3\n1 outflank-watch 2",
        "outflank-set_limits nodes 1500\n1 outflank-watch all",
        "1 outflank-solve wld 2",
        "1 outflank-watch solve\noutflank-stop",
    ];
    let claim = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        let after = |key| &words[words.iter().position(|&word| word == key).unwrap() + 1..];
        Claim {
            score: after("score")[0].parse().unwrap(),
            certainty: after("certainty")[0].replace("wld", "win/loss/draw"),
            moves: after("pv").iter().map(|turn| turn.parse().unwrap()).collect(),
        }
    };
    for request in requests {
        let ask = |position| format!("outflank-set_position {position}\n{request}\n");
        let output = run("gtp --hash 1", &positions().map(ask).collect::<String>()).stdout;
        let replies: Vec<_> =
            output.split("\n\n").filter_map(|it| it.strip_prefix("=1 ")).collect();
        assert_eq!(replies.len(), ENDINGS.len(), "{output}");
        let mut proofs = 0;
        for (position, reply) in positions().zip(replies) {
            let step = |line: &str| line.split_once("nodes").map(|(step, _)| step.to_owned());
            let lines: Vec<&str> = reply.lines().collect();
            for list in lines.chunk_by(|one, next| step(one) == step(next)) {
                proofs +=
                    check_list(position, &list.iter().map(|it| claim(it)).collect::<Vec<_>>());
            }
        }
        assert!(proofs > 0, "{request}");
    }
}

#[test]
fn nboard_proves_what_it_claims() {
    for (depth, count) in [(2, 1), (4, 1), (5, 3), (9, 2)] {
        let ask = |position: Position| {
            format!("set game {}\nhint {count}\n", Format::Ggf.write(&position.into()))
        };
        let input =
            format!("nboard 2\nset depth {depth}\n{}", positions().map(ask).collect::<String>());
        let output = run("--hash 1 --no-book", &input).stdout;
        assert_eq!(output.matches("nodestats").count(), ENDINGS.len(), "{output}");
        let mut proofs = 0;
        for (position, reply) in positions().zip(output.split("nodestats")) {
            let claim = |line: &str| {
                let words: Vec<&str> = line.strip_prefix("search ")?.split(' ').collect();
                let turn = |at: usize| words[0][at..at + 2].replace("PA", "pass").parse().unwrap();
                Some(Claim {
                    score: words[1].parse().unwrap(),
                    certainty: words[3].replace("100%W", "win/loss/draw").replace("100%", "exact"),
                    moves: (0..words[0].len()).step_by(2).map(turn).collect(),
                })
            };
            let hints: Vec<Claim> = reply.lines().filter_map(claim).collect();
            let steps = hints.chunks(position.legal_moves().take(count).count());
            proofs += steps.map(|list| check_list(position, list)).sum::<usize>();
        }
        assert!(proofs > 0, "depth {depth}");
    }
}

#[test]
fn a_review_proves_what_it_claims_and_adds_up_wherever_it_is_stopped() {
    let (mut random, mut engine, mut proofs) = (ChaCha8Rng::seed_from_u64(2), engine(1), 0);
    for (ending, round) in ENDINGS.iter().flat_map(|it| (0..4).map(move |round| (it, round))) {
        let mut game = ending.clone();
        for _ in 0..random.random_range(0..game.moves().len()) * (round % 2) {
            game.undo();
        }
        let mut settings = Settings::default();
        settings.limits = random_limits(&mut random);
        settings.solve_from = random.random_range(0..16);
        let stop = if round < 2 { Stop::default() } else { random_stop(&mut random) };
        let review = engine.review_with(&Record::from(game), &settings, &stop, |_, _| {});
        proofs += check_review(&json!(review));
        for turn in &review.moves {
            let (played, best) = (&turn.played, &turn.best);
            let next = turn.position.play(played.first_move).unwrap();
            check_score(next, -played.score.discs(), &played.certainty.to_string());
            check_score(turn.position, best.score.discs(), &best.certainty.to_string());
        }
    }
    let games: String =
        ENDINGS.iter().map(|it| Format::Ggf.write(&it.clone().into()) + "\n").collect();
    let reviews =
        run("review --nodes 2000 --solve-from 0 --hash 1 --format jsonl", &games).objects();
    assert!(proofs > 500 && reviews.iter().map(check_review).sum::<usize>() > 100, "{proofs}");
}

#[test]
fn the_analysis_board_proves_what_it_claims() {
    let (mut random, mut engine, mut proofs) = (ChaCha8Rng::seed_from_u64(3), engine(1), 0);
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let edit = |view: &Value, command: Value| {
        let request = json!({"type": "edit", "saved": view["saved"], "command": command});
        parse(&study::answer(request.to_string().as_bytes()))
    };
    for ending in ENDINGS.iter() {
        let mut think = |question: Value, stop: Stop| {
            let mut reports = Vec::new();
            study::think(&mut engine, &question.to_string(), &stop, |it| reports.push(parse(it)));
            reports
        };
        for kind in ["analyse", "solve"] {
            let question = json!({"type": kind, "position": ending.start().to_string()});
            let reports = think(question, random_stop(&mut random));
            proofs += reports
                .iter()
                .filter_map(|it| it.get("analysis"))
                .map(check_analysis)
                .sum::<usize>();
        }
        let request = json!({"type": "open", "pasted": true}).to_string();
        let text = Format::Ggf.write(&ending.clone().into());
        let opened = parse(&study::answer(format!("{request}\n{text}").as_bytes()));
        let mut view = edit(&opened["games"][0], json!({"type": "review"}));
        while view["activity"]["type"] == "reviewing" {
            let question = view["agenda"]["questions"].as_array().unwrap().last().unwrap().clone();
            let stop = if random.random() { Stop::default() } else { random_stop(&mut random) };
            for finding in think(question, stop).iter().filter_map(|it| it.get("finding")) {
                view = edit(&view, json!({"type": "learn", "finding": finding}));
            }
        }
        proofs += check_review(&view["review"]);
    }
    assert!(proofs > 300, "{proofs}");
}
