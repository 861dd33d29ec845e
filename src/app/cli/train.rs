//! `outflank train`: learns a network from self-play games.

use std::io;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;

use super::console::{complain, say, unfinished};
use super::options::{all_cores, check_destination, counting_bar, fraction, thread_count};
use crate::app::learn::corpus::Corpus;
use crate::app::learn::recipe::Recipe;
use crate::app::learn::samples::Sample;
use crate::app::learn::train::{Errors, Plan, Trainer};
use crate::eval::network::{Architecture, Network, Parameters, Precision};
use crate::eval::read_weights;
use crate::util::edited;
use crate::util::storage::write_atomically;
use crate::util::text::counted;

/// The labels of `--held-out` do not follow `--lambda`, so that any two runs can be compared.
const HELD_OUT_LAMBDA: f32 = 0.8;
/// Estimated labels are reported apart for these empties.
const STAGES: [RangeInclusive<i32>; 3] = [0..=29, 30..=39, 40..=60];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank train round1.games --out round1.weights
  outflank train round*.games --from round1.weights --out round2.weights
  outflank train round*.games --architecture wide.toml --held-out deep.games --out wide.weights")]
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

    /// The network's shapes and sizes, as TOML [default: those of --from, or the built-in ones]
    #[arg(long, value_name = "FILE")]
    architecture: Option<PathBuf>,

    /// Measure the error on these games, not on a share of the others
    #[arg(long, value_name = "FILE")]
    held_out: Option<PathBuf>,

    /// Go on from the checkpoint in --out, if there is one; the settings must be the same
    #[arg(long)]
    resume: bool,

    /// How many times to go through the games
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=10_000))]
    epochs: u32,

    /// The learning rate at the start, which then falls to zero
    #[arg(long, value_name = "RATE", default_value_t = 0.1, value_parser = fraction)]
    rate: f32,

    /// The lambda of TD(lambda): the share of a label that comes from later in its game
    #[arg(long, value_name = "SHARE", default_value_t = 0.85, value_parser = fraction)]
    lambda: f32,

    /// Seed of the first weights and of the order of positions [default: that of the checkpoint
    /// with --resume, or else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Threads, which do not change the result [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    on_threads(arguments.threads.unwrap_or_else(all_cores), || train(&arguments))
}

/// Runs `work` with a pool of `threads` for all that it does in parallel.
pub(super) fn on_threads<T: Send>(
    threads: NonZeroUsize,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build();
    pool.context("cannot start the threads")?.install(work)
}

fn train(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { out, epochs, rate, seed, .. } = arguments;
    check_destination(out).with_context(|| out.display().to_string())?;
    let resumes = out.exists();
    ensure!(!resumes || arguments.resume, "{}: exists; remove it, or give --resume", out.display());
    let from = arguments.from.as_deref().filter(|from| !resumes || from.exists());
    let from = from.map(load).transpose()?;
    let checkpoint = resumes.then(|| load(out)).transpose()?;
    let architecture = arguments.architecture.as_deref().map(load_architecture).transpose()?;
    let mut corpus = open_corpus(&arguments.files, arguments.lambda)?;
    let mut recipe = Recipe {
        epochs: *epochs,
        rate: *rate,
        lambda: arguments.lambda,
        seed: seed.unwrap_or_default(),
        positions: corpus.checksum(),
        from: from.as_ref().map(Parameters::checksum),
        architecture: architecture.as_ref().map(|it| crc32fast::hash(it.to_string().as_bytes())),
    };
    let first_epoch = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.epochs);
    if resumes {
        check_resumption(arguments, &mut recipe, first_epoch)?;
    }
    if first_epoch >= *epochs {
        say(&format!("{} has had its {}", out.display(), counted(first_epoch, "pass")))?;
        return Ok(ExitCode::SUCCESS);
    }

    let held_out = match &arguments.held_out {
        Some(path) => open_corpus(std::slice::from_ref(path), HELD_OUT_LAMBDA)?.into_samples()?,
        None => std::mem::take(&mut corpus.held_out),
    };
    let training = corpus.positions;
    ensure!(
        training > 0 && !held_out.is_empty(),
        "too few games to train on some and hold others out"
    );
    let unfinished = |error: io::Error| unfinished(error.into(), "training");
    say(&format!("{training} positions, and {} held out; errors in discs", held_out.len()))
        .map_err(unfinished)?;
    let recipe_path = Recipe::path(out);
    // A resumed run that has no settings file gets none, since its first settings are unknown.
    if !resumes || recipe_path.exists() {
        recipe.save(&recipe_path).with_context(|| recipe_path.display().to_string())?;
    }

    let plan = Plan { epochs: *epochs, rate: *rate, seed: recipe.seed };
    let parent = checkpoint.or(from);
    let architecture = architecture.or_else(|| parent.as_ref().map(|it| it.architecture.clone()));
    let architecture = architecture.unwrap_or_else(|| Parameters::built_in().architecture);
    let mut trainer = Trainer::new(corpus, architecture, parent.as_ref(), plan)?;
    let bar = counting_bar(training * u64::from(epochs - first_epoch), "positions");
    for epoch in first_epoch..*epochs {
        let training = trainer.run_epoch(epoch, |positions| bar.inc(positions as u64))?;
        ensure!(training.mean().is_finite(), "training diverged; try a lower --rate");
        let parameters = trainer.parameters(epoch + 1);
        write_atomically(out, &parameters.to_bytes()).with_context(|| out.display().to_string())?;
        let held_out = held_out_errors(&Network::new(&parameters)?, &held_out);
        // Scripts know an epoch's line by this word.
        let line =
            format!("pass {}/{epochs}  training {:.3}  {held_out}", epoch + 1, training.mean());
        let is_last = epoch + 1 == *epochs;
        bar.suspend(|| say(&line))
            .map_err(|error| if is_last { error.into() } else { unfinished(error) })?;
    }
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}

/// The mean errors on all samples, on those with exact labels, and on the others by stage.
fn held_out_errors(network: &Network, samples: &[Sample]) -> String {
    let errors = |is_wanted: &dyn Fn(&&Sample) -> bool| {
        Errors::of(network, samples.iter().filter(is_wanted))
    };
    let all = errors(&|_| true);
    let stages = STAGES.map(|stage| {
        let name = format!("{}-{} empties", stage.start(), stage.end());
        (name, errors(&|it| !it.is_exact && stage.contains(&it.empties())))
    });
    let parts = [("exact".to_owned(), errors(&|it| it.is_exact))].into_iter().chain(stages);
    let parts = parts.filter(|(_, errors)| errors.count > 0);
    let parts: String =
        parts.map(|(name, errors)| format!("  {name} {:.3}", errors.mean())).collect();
    format!("held out {:.3} (root mean square {:.3}){parts}", all.mean(), all.root_mean_square())
}

/// Refuses a recipe that differs from the one that the checkpoint in `out` began with. A seed,
/// a start or an architecture that was left out is taken from there.
fn check_resumption(arguments: &Arguments, recipe: &mut Recipe, epochs_done: u32) -> Result<()> {
    let out = &arguments.out;
    let path = Recipe::path(out);
    let Some(begun) = Recipe::load(&path).with_context(|| path.display().to_string())? else {
        complain(&format!(
            "warning: {}: missing, so the settings cannot be checked",
            path.display()
        ));
        return Ok(());
    };
    recipe.seed = arguments.seed.unwrap_or(begun.seed);
    let changes = begun.changes(recipe, epochs_done).join(", ");
    ensure!(changes.is_empty(), "{}: was begun with other settings: {changes}", out.display());
    (recipe.from, recipe.architecture) = (begun.from, begun.architecture);
    Ok(())
}

pub(super) fn load(path: &Path) -> Result<Parameters<'static>> {
    let name = || path.display().to_string();
    let bytes = read_weights(path).with_context(name)?;
    Ok(Parameters::from_bytes(&bytes).with_context(name)?.into_owned())
}

fn load_architecture(path: &Path) -> Result<Architecture> {
    let name = || path.display().to_string();
    let text = edited::decode(&read_weights(path).with_context(name)?);
    let architecture = Architecture::parse(&text).map_err(|why| anyhow!(why)).with_context(name)?;
    ensure!(
        architecture.precision == Precision::SixBits,
        "{}: bits: training makes weights of 6",
        name()
    );
    Ok(architecture)
}

pub(super) fn open_corpus(files: &[PathBuf], lambda: f32) -> Result<Corpus> {
    let mut corpus = Corpus::new(lambda);
    files.iter().try_for_each(|path| corpus.add(path))?;
    for (earlier, later) in corpus.repeats() {
        complain(&format!(
            "warning: {later}: has the seed and settings of {earlier}, so their games count twice"
        ));
    }
    Ok(corpus)
}
