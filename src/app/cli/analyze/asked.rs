//! What is asked of one record: the command's limits, narrowed by its moves and the record's own.

use std::str::FromStr;

use crate::app::cli::pipeline::Settings;
use crate::board::Move;
use crate::notation::{ParseError, Record, spaced};
use crate::search::{Goal, Limits, ScoreWindow};

/// Moves that are parted by commas or blanks.
#[derive(Clone)]
pub(in crate::app::cli) struct MoveList(pub Vec<Move>);

impl FromStr for MoveList {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<MoveList, ParseError> {
        words(text).map(str::parse).collect::<Result<_, _>>().map(MoveList)
    }
}

/// A table holds a list as its program prints it, such as `[-1, 1]` or `['a1', 'b2']`.
fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ', '[', ']', '(', ')', '\'', '"']).filter(|word| !word.is_empty())
}

/// The words of a list with commas between them. A data frame writes a whole number as `1.0`.
fn whole_numbers(list: &str) -> String {
    Vec::from_iter(words(list).map(|word| word.strip_suffix(".0").unwrap_or(word))).join(",")
}

/// The request for every record.
pub(in crate::app::cli) struct Asked {
    pub limits: Limits,
    pub moves: Option<MoveList>,
    /// Whether a record's `window` counts, as it does for a solve.
    pub takes_windows: bool,
}

impl Asked {
    /// The limits for a record. Its own `moves_to_search` and `window` replace the command's.
    pub fn of(&self, record: &Record) -> Result<Limits, String> {
        let mut limits = self.limits;
        let query = record.query.as_deref();
        if let Some(text) = query.and_then(|it| it.window.as_ref()).filter(|_| self.takes_windows) {
            let window = whole_numbers(text).parse::<ScoreWindow>();
            limits.goal = Goal::Window(window.map_err(|cause| format!("window: {cause}"))?);
        }
        let own = query.and_then(|it| it.moves_to_search.as_deref()).map(MoveList::from_str);
        let own = own.transpose().map_err(|cause| format!("moves_to_search: {cause}"))?;
        match own.as_ref().or(self.moves.as_ref()) {
            Some(MoveList(moves)) => {
                limits.only_moves(&record.game.position(), moves).map_err(|it| it.to_string())
            }
            None => Ok(limits),
        }
    }

    pub fn settings(&self) -> Settings {
        let mut settings = crate::app::cli::options::settings_of(&self.limits);
        settings.extend(self.moves.as_ref().map(|moves| ("--moves".into(), spaced(&moves.0))));
        settings
    }
}
