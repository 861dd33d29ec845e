//! `--player`, `--genome` and `--seed`: a classic player in place of the engine.

use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ValueEnum};

use super::options::{EvaluatorArguments, usage_error};
use crate::chooser::Chooser;
use crate::players::{AlphaBeta, Applet, AtRandom, Frey, Genome, Greedy, Minimax, Smart};
use crate::random::fresh_seed;

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(super) struct PlayerArguments {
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
        Ok(match (self.player, &self.genome) {
            (None | Some(Name::Evolved), Some(path)) => {
                let genome = Genome::load(path).with_context(|| path.display().to_string())?;
                Chooser::classic(genome, seed)
            }
            (Some(_), Some(_)) => return Err(usage_error("--genome is for --player evolved only")),
            (Some(Name::Evolved), None) => {
                return Err(usage_error("--player evolved needs --genome"));
            }
            (None | Some(Name::Engine), None) => Chooser::default(),
            (Some(Name::Random), None) => Chooser::classic(AtRandom, seed),
            (Some(Name::Greedy), None) => Chooser::classic(Greedy, seed),
            (Some(Name::Frey), None) => Chooser::classic(Frey, seed),
            (Some(Name::Smart), None) => Chooser::classic(Smart, seed),
            (Some(Name::Minimax), None) => Chooser::classic(Minimax(evaluator.classic()?), seed),
            (Some(Name::Alphabeta), None) => {
                Chooser::classic(AlphaBeta(evaluator.classic()?), seed)
            }
            (Some(Name::Applet), None) => Chooser::classic(Applet(evaluator.classic()?), seed),
        })
    }
}
