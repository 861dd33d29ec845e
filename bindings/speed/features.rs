//! The library's rows of scripts/benchmark.py. `features KIND [FILE [ARGUMENT]]` does one kind of
//! work on each record of the file, and prints how many results it got.
//!
//! It must also build against 79f1694, so newer parts of the library are behind Cargo features,
//! which are named after their modules.

use std::error::Error;
use std::hint::black_box;

use outflank::notation::{self, Format, Record};
use outflank::review::Settings;
use outflank::{Book, Engine, Game, Limits, Options, Player, Stop};

type Count = Result<usize, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [kind, file, argument] = [1, 2, 3].map(|it| arguments.get(it).map_or("", String::as_str));
    println!("{}", work(kind, file, argument)?);
    Ok(())
}

fn work(kind: &str, file: &str, argument: &str) -> Count {
    let engine = || Engine::new(Options::default());
    match kind {
        "start" => {
            let analysis = engine()?.search(&Game::default().position(), &Limits::depth(1));
            Ok(analysis.best_move().iter().count())
        }
        "read" => count(file, |record| black_box(record).game.position().empties() < 60),
        "write" => {
            let format: Format = argument.parse()?;
            count(file, |record| !format.write(record).is_empty())
        }
        "replay" => count(file, |record| {
            let mut game = Game::default();
            record.game.moves().iter().all(|&turn| {
                black_box(game.position().legal_moves().count());
                game.play(turn).is_ok()
            })
        }),
        "analyze" | "solve" => {
            let limits = argument.parse().map_or_else(|_| Limits::solve(), Limits::depth);
            let mut engine = engine()?;
            count(file, |record| {
                engine.clear();
                engine.search(&record.game.position(), &limits).best_move().is_some()
            })
        }
        "review" => {
            let (mut engine, settings) = (engine()?, review_settings(argument)?);
            count(file, |record| engine.review(record, &settings).nodes > 0)
        }
        "choose" => {
            let (mut engine, mut player) = (engine()?, Player::at_level(argument.parse()?, 1));
            let (limits, stop) = (Limits::default(), Stop::default());
            count(file, |record| {
                let choice = player.choose(&mut engine, &record.game.position(), &limits, &stop);
                choice.best_move().is_some()
            })
        }
        "book" => {
            let book = Book::built_in();
            count(file, |record| !book.lines(&record.game.position()).is_empty())
        }
        #[cfg(feature = "collection")]
        "explore" | "report" | "puzzles" => collection(kind, file, argument),
        #[cfg(feature = "batch")]
        "environment" => environment(argument.parse()?),
        _ => Err(format!("unknown kind {kind}").into()),
    }
}

/// The number of records for which `succeeds` holds.
fn count(file: &str, mut succeeds: impl FnMut(&Record) -> bool) -> Count {
    notation::open(file)?.map(|record| Ok(usize::from(succeeds(&record?)))).sum()
}

fn review_settings(nodes: &str) -> Result<Settings, Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.limits = Limits::default();
    (settings.limits.nodes, settings.solve_from) = (Some(nodes.parse()?), 12);
    Ok(settings)
}

#[cfg(feature = "collection")]
fn collection(kind: &str, file: &str, player: &str) -> Count {
    use outflank::collection::{Collection, Filter, PuzzleSettings};

    let (mut games, all) = (Collection::default(), Filter::default());
    for record in notation::open(file)? {
        games.add(&record?)?;
    }
    Ok(match kind {
        "explore" => games.explore(&Game::default(), &all)?.games().count(),
        "report" => black_box(games.report(&Filter::player(player))).map(|_| games.len())?,
        _ => {
            let (settings, stop) = (PuzzleSettings::default(), Stop::default());
            let mut engines = [Engine::new(Options::default())?];
            games.puzzles(&all, &settings, &mut engines, &stop, |_, _, _| ())?.len()
        }
    })
}

#[cfg(feature = "batch")]
fn environment(size: usize) -> Count {
    use outflank::batch::{Environment, Rules};

    let (mut games, stop) = (Environment::new(size, Rules::default())?, Stop::default());
    games.reset(Some(1), &stop);
    let mut stepped = 0;
    for _ in 0..200 {
        let moves = games.random_moves();
        stepped = games.step(&moves, &stop)?.ok_or("the step was stopped")?.len();
    }
    Ok(stepped)
}
