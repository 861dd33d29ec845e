//! `--level`, `--player`, `--genome` and `--seed`: who chooses the moves.

use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ValueEnum};

use super::options::{EvaluatorArguments, usage_error};
use crate::chooser::{Chooser, ClassicName, Level};
use crate::eval::classic::Classic;
use crate::players::Genome;
use crate::random::fresh_seed;

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(super) struct PlayerArguments {
    /// Hold the engine to a level, from 1 (for a beginner) to 10
    #[arg(long, value_name = "N")]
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

#[derive(ValueEnum, Clone, Copy)]
enum Name {
    /// The full search
    Engine,
    /// Any legal move
    Random,
    /// The most flips
    Greedy,
    /// The first square in Peter Frey's priority matrix
    Frey,
    /// `frey`, and from 12 empties the highest sum of won and lost endings
    Smart,
    /// Minimax on the classic evaluator, to --depth or 4
    Minimax,
    /// The same result by alpha-beta
    Alphabeta,
    /// `alphabeta`, exact from 8 + depth empties, at random between equal moves
    Applet,
    /// The expression in --genome
    Evolved,
}

impl PlayerArguments {
    pub fn chooser(&self, evaluator: &EvaluatorArguments) -> anyhow::Result<Chooser> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        log::info!("seed {seed}");
        let named = |name: ClassicName| {
            let weights = if name.evaluates() { evaluator.classic()? } else { Classic::built_in() };
            Ok(Chooser::named(name, weights, seed))
        };
        match (self.player, &self.genome, self.level) {
            (None | Some(Name::Engine), None, None) => Ok(Chooser::engine(seed)),
            (None | Some(Name::Engine), None, Some(level)) => Ok(Chooser::at_level(level, seed)),
            (_, _, Some(_)) => Err(usage_error("--level is for the engine, not a classic player")),
            (None | Some(Name::Evolved), Some(path), _) => {
                let genome = Genome::load(path).with_context(|| path.display().to_string())?;
                Ok(Chooser::classic(genome, seed))
            }
            (Some(_), Some(_), _) => Err(usage_error("--genome is for --player evolved only")),
            (Some(Name::Evolved), ..) => Err(usage_error("--player evolved needs --genome")),
            (Some(Name::Random), ..) => named(ClassicName::Random),
            (Some(Name::Greedy), ..) => named(ClassicName::Greedy),
            (Some(Name::Frey), ..) => named(ClassicName::Frey),
            (Some(Name::Smart), ..) => named(ClassicName::Smart),
            (Some(Name::Minimax), ..) => named(ClassicName::Minimax),
            (Some(Name::Alphabeta), ..) => named(ClassicName::Alphabeta),
            (Some(Name::Applet), ..) => named(ClassicName::Applet),
        }
    }
}
