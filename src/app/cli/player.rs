//! `--level`, `--player`, `--genome`, `--seed` and `--book`: who chooses the moves.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Context;
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::book;
use super::console::complain;
use super::options::{EvaluatorArguments, usage_error};
use super::pipeline::{Settings, describe_input};
use crate::book::Book;
use crate::eval::classic::Classic;
use crate::player::classic::Genome;
use crate::player::{ClassicPlayer, Level, Player};
use crate::util::random::fresh_seed;

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(super) struct PlayerArguments {
    /// Hold the engine to a level, from 1 (for a beginner) to 10, such as 3 or 8.5
    #[arg(short, long, value_name = "N")]
    level: Option<Level>,

    /// Who chooses the moves [default: engine, or evolved with --genome]
    #[arg(long, value_name = "NAME")]
    player: Option<Name>,

    /// The genome that `evolved` plays, as written by `outflank evolve`
    #[arg(long, value_name = "FILE")]
    genome: Option<PathBuf>,

    /// Seed of every random choice [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy)]
enum Name {
    Engine,
    Classic(ClassicPlayer),
    Evolved,
}

impl Name {
    fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            Name::Engine => ("engine", "the full search"),
            Name::Classic(classic) => classic.name_and_description(),
            Name::Evolved => ("evolved", "plays the expression in --genome"),
        }
    }
}

impl ValueEnum for Name {
    fn value_variants<'a>() -> &'a [Name] {
        static ALL: LazyLock<Vec<Name>> = LazyLock::new(|| {
            [&[Name::Engine][..], &ClassicPlayer::ALL.map(Name::Classic), &[Name::Evolved]].concat()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, description) = self.name_and_description();
        Some(PossibleValue::new(name).help(description))
    }
}

impl PlayerArguments {
    /// The name of the player that `--player` or `--genome` asks for.
    pub fn name(&self) -> Option<&'static str> {
        let name = self.player.or(self.genome.as_ref().map(|_| Name::Evolved))?;
        Some(name.name_and_description().0)
    }

    /// The options that were given, for a file that is to be resumed.
    pub fn settings(&self) -> Settings {
        let options = [
            ("--level", self.level.map(|level| level.to_string())),
            ("--player", self.name().map(str::to_owned)),
            ("--genome", self.genome.as_deref().and_then(describe_input)),
            ("--seed", self.seed.map(|seed| seed.to_string())),
        ];
        options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }

    pub fn open(&self, evaluator: &EvaluatorArguments) -> anyhow::Result<Player> {
        let player = self.build(evaluator)?;
        if !player.uses_weights() && (evaluator.weights.is_some() || evaluator.eval.is_some()) {
            complain(
                "warning: this player evaluates no positions, so --weights and --eval do not change its moves",
            );
        }
        Ok(player)
    }

    fn build(&self, evaluator: &EvaluatorArguments) -> anyhow::Result<Player> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        log::info!("seed {seed}");
        match (self.player, &self.genome, self.level) {
            (None | Some(Name::Engine), None, None) => Ok(Player::engine(seed)),
            (None | Some(Name::Engine), None, Some(level)) => Ok(Player::at_level(level, seed)),
            (_, _, Some(_)) => Err(usage_error("--level is for the engine, not a classic player")),
            (None | Some(Name::Evolved), Some(path), _) => {
                let name = || path.display().to_string();
                Player::evolved(&Genome::read(path).with_context(name)?, seed).with_context(name)
            }
            (Some(_), Some(_), _) => Err(usage_error("--genome is for --player evolved only")),
            (Some(Name::Evolved), ..) => Err(usage_error("--player evolved needs --genome")),
            (Some(Name::Classic(name)), ..) => {
                let weights =
                    if name.evaluates() { evaluator.classic()? } else { Classic::built_in() };
                Ok(Player::classic_on(name, weights, seed))
            }
        }
    }
}

// For the subcommands that play games, and those that analyse with the book.
#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(super) struct BookArguments {
    /// An opening book in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,

    /// Search every position
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
}

impl BookArguments {
    pub fn open(&self) -> anyhow::Result<Option<Arc<Book>>> {
        (!self.no_book).then(|| book::open(self.book.as_deref())).transpose()
    }

    /// The book for an analysis, which has none under a limit or with another evaluator.
    pub fn open_to_analyse(
        &self,
        is_limited: bool,
        evaluator: &EvaluatorArguments,
    ) -> anyhow::Result<Option<Arc<Book>>> {
        if is_limited && self.book.is_none() {
            return Ok(None);
        }
        let book = self.open()?;
        if let (Some(book), Some(path)) = (&book, &self.book) {
            let name = path.display();
            if is_limited {
                complain(&format!("warning: {name} is not used under a limit or for a player"));
            } else if !book.suits(&evaluator.evaluator()?) {
                complain(&format!(
                    "warning: {name} is not used: its scores are from another evaluator"
                ));
            }
        }
        Ok(book.filter(|_| !is_limited))
    }
}

/// The book that a run uses, for a file that is to be resumed.
pub(super) fn book_setting(book: Option<&Book>) -> Option<(String, String)> {
    // A book ends in its own CRC-32, so that of the whole file is the same for every book.
    let checksum = xxhash_rust::xxh3::xxh3_64(book?.bytes());
    Some(("the book".to_owned(), format!("one with checksum {checksum:016x}")))
}

// For the subcommands that choose nothing at random, so that a script can give all the same
// options.
#[derive(Args)]
pub(super) struct UnusedSeed {
    #[arg(long = "seed", value_name = "N", hide = true)]
    _seed: Option<u64>,
}
