//! Writing PGN.

use crate::board::{Move, Position, Side};
use crate::notation::fen;
use crate::notation::record::{Outcome, Record};
use crate::notation::tags::Dialect;

/// Pairs of moves on a written line, which keeps it within 80 columns.
const PAIRS_PER_LINE: usize = 6;

/// Passes are written `pass`, because a closing `--` would be read as padding.
pub(in crate::notation) fn write(record: &Record) -> String {
    let result = result_text(record.outcome());
    let mut tags = Dialect::Pgn.tags_to_write(&record.metadata);
    tags.push(("Result", result.clone()));
    if record.game.start() != Position::START {
        tags.push(("FEN", fen::write(&record.game.start())));
    }
    let tags: String = tags.iter().map(|(key, value)| format!("[{key} \"{value}\"]\n")).collect();
    let mut moves = String::new();
    for (index, pair) in record.game.moves().chunks(2).enumerate() {
        let pair: Vec<_> = pair.iter().map(Move::to_string).collect();
        moves += &format!("{}. {}", index + 1, pair.join(" "));
        moves.push(if (index + 1) % PAIRS_PER_LINE == 0 { '\n' } else { ' ' });
    }
    format!("{tags}\n{moves}{result}")
}

fn result_text(outcome: Option<Outcome>) -> String {
    match (outcome, outcome.and_then(Outcome::winner)) {
        (Some(Outcome::Margin(margin)), _) if margin % 2.0 == 0.0 && margin.abs() <= 64.0 => {
            format!("{}-{}", 32.0 + margin / 2.0, 32.0 - margin / 2.0)
        }
        (_, Some(Side::Black)) => "1-0".to_owned(),
        (_, Some(Side::White)) => "0-1".to_owned(),
        (_, None) => "*".to_owned(),
    }
}
