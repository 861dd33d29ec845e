//! `outflank train`: learns a network from self-play games.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::console::{complain, say, unfinished};
use super::options::{check_destination, counting_bar, fraction};
use crate::app::learn::recipe::Recipe;
use crate::app::learn::samples::Samples;
use crate::app::learn::train::{Plan, Trainer};
use crate::eval::network::{Network, Parameters};
use crate::eval::read_weights;
use crate::util::storage::write_atomically;
use crate::util::text::counted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank train round1.games --out round1.weights
  outflank train round*.games --from round1.weights --out round2.weights")]
pub(super) struct Arguments {
    /// Files written by `outflank selfplay`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The weights file to write; after each epoch it holds a checkpoint
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Start from these weights, not from nothing
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Go on from the checkpoint in --out, if there is one; the settings must be the same
    #[arg(long)]
    resume: bool,

    /// How many times to go through the games
    #[arg(long, visible_alias = "passes", value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=10_000))]
    epochs: u32,

    /// The learning rate at the start, which then falls to zero
    #[arg(long, value_name = "RATE", default_value_t = 0.1, value_parser = fraction)]
    rate: f32,

    /// The lambda of TD(lambda): the share of a label that comes from later in its game
    #[arg(long, visible_alias = "hindsight", value_name = "SHARE", default_value_t = 0.85, value_parser = fraction)]
    lambda: f32,

    /// Seed of the first weights and of the order of positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { out, epochs, rate, seed, .. } = &arguments;
    check_destination(out).with_context(|| out.display().to_string())?;
    let resumes = out.exists();
    ensure!(!resumes || arguments.resume, "{}: exists; remove it, or give --resume", out.display());
    let from = arguments.from.as_deref().filter(|from| !resumes || from.exists());
    let from = from.map(load).transpose()?;
    let checkpoint = resumes.then(|| load(out)).transpose()?;
    let samples = read_samples(&arguments.files, arguments.lambda)?;
    let mut recipe = Recipe {
        epochs: *epochs,
        rate: *rate,
        lambda: arguments.lambda,
        seed: *seed,
        positions: samples.checksum(),
        from: from.as_ref().map(Network::new).transpose()?.map(|network| network.checksum),
    };
    let first_epoch = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.epochs);
    if resumes {
        check_resumption(out, &mut recipe, first_epoch)?;
    }
    if first_epoch >= *epochs {
        say(&format!("{} has had its {}", out.display(), counted(first_epoch, "pass")))?;
        return Ok(ExitCode::SUCCESS);
    }

    let (training, held_out) = (samples.training.len() as u64, samples.held_out.len());
    ensure!(training > 0 && held_out > 0, "too few games to train on some and hold others out");
    let unfinished = |error: io::Error| unfinished(error.into(), "training");
    say(&format!("{training} positions, and {held_out} held out; errors in discs"))
        .map_err(unfinished)?;
    let recipe_path = Recipe::path(out);
    // What a run without a recipe began with stays unknown.
    if !resumes || recipe_path.exists() {
        recipe.save(&recipe_path).with_context(|| recipe_path.display().to_string())?;
    }

    let plan = Plan { epochs: *epochs, rate: *rate, seed: *seed };
    let mut trainer = Trainer::new(samples, checkpoint.or(from).as_ref(), plan)?;
    let bar = counting_bar(training * u64::from(epochs - first_epoch), "positions");
    for epoch in first_epoch..*epochs {
        let training = trainer.run_epoch(epoch, |positions| bar.inc(positions as u64));
        ensure!(training.mean().is_finite(), "training diverged; try a lower --rate");
        let parameters = trainer.parameters(epoch + 1);
        write_atomically(out, &parameters.to_bytes()).with_context(|| out.display().to_string())?;
        let held_out = trainer.held_out_errors(&parameters)?;
        // Scripts know an epoch's line by this word.
        let line = format!(
            "pass {}/{epochs}  training {:.3}  held out {:.3} (root mean square {:.3})",
            epoch + 1,
            training.mean(),
            held_out.mean(),
            held_out.root_mean_square()
        );
        let is_last = epoch + 1 == *epochs;
        bar.suspend(|| say(&line))
            .map_err(|error| if is_last { error.into() } else { unfinished(error) })?;
    }
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}

/// Refuses a recipe that differs from the one that the checkpoint in `out` began with.
fn check_resumption(out: &Path, recipe: &mut Recipe, epochs_done: u32) -> Result<()> {
    let path = Recipe::path(out);
    let Some(begun) = Recipe::load(&path).with_context(|| path.display().to_string())? else {
        complain(&format!(
            "warning: {}: missing, so the settings cannot be checked",
            path.display()
        ));
        return Ok(());
    };
    let changes = begun.changes(recipe, epochs_done).join(", ");
    ensure!(changes.is_empty(), "{}: was begun with other settings: {changes}", out.display());
    recipe.from = begun.from;
    Ok(())
}

fn load(path: &Path) -> Result<Parameters<'static>> {
    let name = || path.display().to_string();
    let bytes = read_weights(path).with_context(name)?;
    let Parameters { epochs, mobility, heads, rows } =
        Parameters::from_bytes(&bytes).with_context(name)?;
    Ok(Parameters { epochs, mobility, heads, rows: rows.into_owned().into() })
}

pub(super) fn read_samples(files: &[PathBuf], lambda: f32) -> Result<Samples> {
    let mut samples = Samples::default();
    for path in files {
        let name = || path.display().to_string();
        samples.add_games(File::open(path).with_context(name)?, lambda).with_context(name)?;
    }
    Ok(samples)
}
