//! The lines sent to the GUI, whose parser wants plain decimals and ASCII.

use std::fmt::Display;
use std::time::Duration;

use crate::eval::Score;
use crate::notation::capitals;
use crate::player::Choice;
use crate::search::{Analysis, Certainty, Line};

pub(super) fn chosen(choice: &Choice, time: Duration) -> String {
    format!("=== {}/{:.2}/{:.3}", capitals(choice.turn), choice.score.discs(), time.as_secs_f64())
}

pub(super) fn node_statistics(nodes: u64, time: Duration) -> String {
    format!("nodestats {nodes} {:.3}", time.as_secs_f64())
}

/// A `search` line for each move that is not `known` from the book. The GUI starts a new batch of
/// hints whenever DEPTH changes, so every line states the lowest certainty among them.
pub(super) fn hints(analysis: &Analysis, known: &[Line]) -> Vec<String> {
    let weakest = analysis.lines.iter().map(|line| line.certainty).min_by_key(|&it| strength(it));
    let depth = depth_field(weakest.unwrap_or(analysis.certainty), analysis.depth);
    let is_new = |line: &&Line| known.iter().all(|other| other.first_move != line.first_move);
    analysis.lines.iter().filter(is_new).map(|line| hint("search", line, &depth)).collect()
}

pub(super) fn book(line: &Line) -> String {
    hint("book", line, &depth_field(line.certainty, line.moves.len() as u8))
}

fn hint(source: &str, line: &Line, depth: &str) -> String {
    let moves: String = line.moves.iter().copied().map(capitals).collect();
    format!("{source} {moves} {:.2} 0 {depth}", line.score.discs())
}

pub(super) fn position_value(ply: usize, for_black: Score) -> String {
    format!("analysis {ply} {:.2}", for_black.discs())
}

/// An error as a status line in ASCII. The cause may quote the user's text, and one character
/// beyond Latin-1 kills the GUI's reader.
pub(super) fn error(cause: &dyn Display) -> String {
    let is_unprintable = |character: char| character != ' ' && !character.is_ascii_graphic();
    format!("status error: {cause}").replace(is_unprintable, "?")
}

fn strength(certainty: Certainty) -> (u8, u8) {
    match certainty {
        Certainty::Depth(plies) | Certainty::Book(plies) => (0, plies),
        Certainty::Selective(percent) => (1, percent),
        Certainty::WinLossDraw | Certainty::LowerBound | Certainty::UpperBound => (2, 0),
        Certainty::Exact => (3, 0),
    }
}

fn depth_field(certainty: Certainty, depth: u8) -> String {
    match certainty {
        Certainty::Depth(plies) | Certainty::Book(plies) => plies.to_string(),
        Certainty::Selective(percent) => format!("{depth}@{percent}%"),
        Certainty::WinLossDraw | Certainty::LowerBound | Certainty::UpperBound => {
            "100%W".to_owned()
        }
        Certainty::Exact => "100%".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::engine::{Engine, Options};
    use crate::search::Limits;

    #[test]
    fn a_batch_of_hints_shares_the_weakest_depth() {
        let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
        let mut analysis = engine.search(&Position::START, &Limits::depth(1).for_all_moves());
        analysis.depth = 22;
        analysis.lines.iter_mut().for_each(|line| line.certainty = Certainty::Exact);
        let weaker = [
            (Certainty::Exact, " 0 100%"),
            (Certainty::WinLossDraw, " 0 100%W"),
            (Certainty::Selective(98), " 0 22@98%"),
            (Certainty::Depth(12), " 0 12"),
        ];
        for (index, (certainty, ending)) in weaker.into_iter().enumerate() {
            analysis.lines[index].certainty = certainty;
            assert_eq!(
                hints(&analysis, &[]).iter().filter(|line| line.ends_with(ending)).count(),
                4
            );
        }
    }
}
