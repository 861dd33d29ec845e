//! The settings that a training run began with, kept beside its checkpoint so that it cannot be
//! resumed with others.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::util::edited::quotation;
use crate::util::storage::write_atomically;

const VERSION: u32 = 1;
/// The limit on a file, which is many times the length of any real recipe.
const MAX_BYTES: u64 = 4096;

/// All that decides the weights. It is stored as one JSON object.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub epochs: u32,
    pub rate: f32,
    pub lambda: f32,
    pub seed: u64,
    /// The checksum of the positions that are trained on.
    pub positions: u32,
    /// The checksum of the weights that the run began from, if any.
    pub from: Option<u32>,
    /// The checksum of the text of `--architecture`, if that was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub architecture: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

/// The part of a file that any version has.
#[derive(Deserialize)]
struct Anything {}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RecipeError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("damaged settings: {}", quotation(&.0.to_string()))]
    Damaged(#[from] serde_json::Error),
    #[error("settings of version {0} are unknown to this release")]
    Version(u32),
}

impl Recipe {
    /// Where the recipe of these weights is kept.
    pub fn path(weights: &Path) -> PathBuf {
        weights.with_added_extension("settings")
    }

    /// `None` if there is no such file, as when the weights were copied without it.
    pub fn load(path: &Path) -> Result<Option<Recipe>, RecipeError> {
        let mut bytes = Vec::new();
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?.take(MAX_BYTES).read_to_end(&mut bytes)?,
        };
        match serde_json::from_slice::<Versioned<Anything>>(&bytes)?.version {
            VERSION => Ok(Some(serde_json::from_slice(&bytes)?)),
            version => Err(RecipeError::Version(version)),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        let text = serde_json::to_string(&Versioned { version: VERSION, contents: self })?;
        write_atomically(path, (text + "\n").as_bytes())
    }

    /// The settings of this run that `resumed` would change, after `done` epochs. A finished run
    /// may be given more epochs, and `--from` and `--architecture` may be left out, since the
    /// checkpoint takes their place.
    pub fn changes(&self, resumed: &Recipe, done: u32) -> Vec<String> {
        let Recipe { epochs, rate, lambda, seed, positions, from, architecture } = *self;
        let changes = [
            (resumed.epochs != epochs && done < epochs).then(|| format!("--epochs {epochs}")),
            (resumed.rate != rate).then(|| format!("--rate {rate}")),
            (resumed.lambda != lambda).then(|| format!("--lambda {lambda}")),
            (resumed.seed != seed).then(|| format!("--seed {seed}")),
            (resumed.positions != positions).then(|| "other games".to_owned()),
            (resumed.from.is_some() && resumed.from != from).then(|| "another --from".to_owned()),
            (resumed.architecture.is_some() && resumed.architecture != architecture)
                .then(|| "another --architecture".to_owned()),
        ];
        changes.into_iter().flatten().collect()
    }
}
