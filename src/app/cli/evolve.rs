//! `outflank evolve`: breeds players by genetic programming.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::console::complain;
use super::options::{check_output, default_small_jobs, fraction, thread_count, usage_error};
use crate::app::learn::evolve::{Schedule, Settings, Species, Standing, evolve};
use crate::util::random::fresh_seed;
use crate::util::storage::write_atomically;

/// The most individuals or generations: more than a day's work, and well within memory.
const MAX_COUNT: usize = 100_000;
const DEFAULT_EARLY_GENERATIONS: usize = 3;
const DEFAULT_CHANCE: f32 = 0.3;

const TABLE_FILE: &str = "fitness.tsv";
const TABLE_VERSION: u32 = 1;
const COLUMNS: [&str; 6] =
    ["generation", "species", "best_fitness", "mean_fitness", "mean_size", "against_reference"];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank evolve --seed 1 --out run1
  outflank match \"outflank --genome run1/both.txt\" \"outflank --player frey\"")]
pub(super) struct Arguments {
    /// The folder for black.txt, white.txt, both.txt and fitness.tsv [default: champions to stdout]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace those files if they exist
    #[arg(long, requires = "out")]
    overwrite: bool,

    /// Individuals in each of the three species
    #[arg(long, value_name = "N", default_value = "150", value_parser = count)]
    individuals: NonZeroUsize,

    /// Generations, the random first one included
    #[arg(long, value_name = "N", default_value = "10", value_parser = count)]
    generations: NonZeroUsize,

    /// Who meets the reference opponent
    #[arg(long, value_name = "NAME", default_value = "black")]
    schedule: ScheduleName,

    /// How many generations are early, for `early` and `chance` [default: 3]
    #[arg(long, value_name = "N")]
    early_generations: Option<usize>,

    /// The chance that a later game is against the reference, for `chance` [default: 0.3]
    #[arg(long, value_name = "SHARE", value_parser = fraction)]
    chance: Option<f32>,

    /// Seed of every random choice [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Games at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,
}

#[derive(ValueEnum, Clone, Copy)]
enum ScheduleName {
    /// Nobody
    Coevolution,
    /// The Black and both-colour species, in the early generations
    Early,
    /// The same, and later by --chance
    Chance,
    /// The Black species always, the others never
    Black,
}

fn count(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MAX_COUNT);
    count.ok_or_else(|| format!("expected a whole number from 1 to {MAX_COUNT}"))
}

impl Arguments {
    fn settings(&self) -> Result<Settings> {
        let generations = self.early_generations.unwrap_or(DEFAULT_EARLY_GENERATIONS);
        let schedule = match (self.schedule, self.early_generations, self.chance) {
            (ScheduleName::Chance, _, chance) => {
                Schedule::Chance { generations, chance: chance.unwrap_or(DEFAULT_CHANCE) }
            }
            (_, _, Some(_)) => return Err(usage_error("--chance needs --schedule chance")),
            (ScheduleName::Early, ..) => Schedule::Early { generations },
            (_, Some(_), _) => {
                return Err(usage_error("--early-generations needs --schedule early or chance"));
            }
            (ScheduleName::Coevolution, ..) => Schedule::Coevolution,
            (ScheduleName::Black, ..) => Schedule::Black,
        };
        Ok(Settings {
            individuals: self.individuals,
            generations: self.generations,
            schedule,
            seed: self.seed.unwrap_or_else(fresh_seed),
            jobs: self.jobs.unwrap_or_else(default_small_jobs),
        })
    }
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    let settings = arguments.settings()?;
    if let Some(folder) = &arguments.out {
        prepare(folder, arguments.overwrite)?;
    }
    let command = command_line(&settings);
    complain(&command);
    complain(&aligned(&COLUMNS));
    let mut table = format!("{}\tversion\n", COLUMNS.join("\t"));
    let champions = evolve(settings, |standing| {
        let cells = cells(&standing);
        complain(&aligned(&cells));
        table += &format!("{}\t{TABLE_VERSION}\n", cells.join("\t"));
    });
    let champions = champions?;

    for (species, champion) in Species::ALL.into_iter().zip(champions) {
        let text = champion.to_text(&format!("Champion `{}` of: {command}", species.name()));
        match &arguments.out {
            Some(folder) => save(&champion_file(folder, species), &text)?,
            None => writeln!(io::stdout(), "{text}")?,
        }
    }
    if let Some(folder) = &arguments.out {
        save(&folder.join(TABLE_FILE), &table)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Makes the folder, and refuses before the work rather than after it.
fn prepare(folder: &Path, overwrite: bool) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let champions = Species::ALL.map(|species| champion_file(folder, species));
    champions
        .iter()
        .chain([&folder.join(TABLE_FILE)])
        .try_for_each(|path| check_output(path, overwrite))
}

fn champion_file(folder: &Path, species: Species) -> PathBuf {
    folder.join(species.name()).with_extension("txt")
}

fn save(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, text.as_bytes()).with_context(|| path.display().to_string())
}

/// The command that repeats a run.
fn command_line(settings: &Settings) -> String {
    let Settings { individuals, generations, seed, .. } = settings;
    let schedule = match settings.schedule {
        Schedule::Coevolution => "coevolution".to_owned(),
        Schedule::Early { generations } => format!("early --early-generations {generations}"),
        Schedule::Chance { generations, chance } => {
            format!("chance --early-generations {generations} --chance {chance}")
        }
        Schedule::Black => "black".to_owned(),
    };
    format!(
        "outflank evolve --individuals {individuals} --generations {generations} \
         --schedule {schedule} --seed {seed}"
    )
}

fn cells(standing: &Standing) -> [String; COLUMNS.len()] {
    [
        standing.generation.to_string(),
        standing.species.name().to_owned(),
        format!("{:.1}", standing.best_fitness),
        format!("{:.1}", standing.mean_fitness),
        format!("{:.1}", standing.mean_size),
        format!("{:.1}", standing.against_reference),
    ]
}

/// Each cell under the end of its column's name.
fn aligned(cells: &[impl AsRef<str>]) -> String {
    let pad = |(cell, name): (&str, &str)| format!("{cell:>0$}", name.len());
    cells.iter().map(AsRef::as_ref).zip(COLUMNS).map(pad).collect::<Vec<_>>().join("  ")
}
