//! Writing PGN.

use super::termination;
use crate::board::{Position, Side};
use crate::game::tree::{NodeId, ROOT, Tree};
use crate::notation::fen;
use crate::notation::record::{Outcome, Record};
use crate::notation::tags::Dialect;

/// Pairs of moves on a written line, which keeps it within 80 columns.
const PAIRS_PER_LINE: usize = 6;

/// Passes are written `pass`, because a closing `--` would be read as padding. The record's
/// game is the main line of the tree.
pub(in crate::notation) fn write(record: &Record, tree: &Tree) -> String {
    let result = result_text(record.outcome());
    let mut tags = Dialect::Pgn.tags_to_write(&record.metadata);
    tags.push(("Result", result.clone()));
    if let Some(ending) = record.metadata.ending
        && record.metadata.tag(termination::KEY).is_none()
    {
        tags.push((termination::KEY, termination::text(ending).to_owned()));
    }
    if record.game.start() != Position::START {
        tags.push(("FEN", fen::write(&record.game.start())));
    }
    let tags: String = tags.iter().map(|(key, value)| format!("[{key} \"{value}\"]\n")).collect();
    let mut moves = String::new();
    write_line(tree, tree[ROOT].children.first().copied(), 0, &mut moves);
    format!("{tags}\n{moves}{result}")
}

/// Writes the line that begins with the move to `next`, which has so many before it.
fn write_line(tree: &Tree, mut next: Option<NodeId>, mut before: usize, text: &mut String) {
    let mut is_resumed = true;
    while let Some((node, (_, turn))) = next.and_then(|node| Some((node, tree[node].origin?))) {
        match before % 2 {
            0 => *text += &format!("{}. ", before / 2 + 1),
            _ if is_resumed => *text += &format!("{}... ", before / 2 + 1),
            _ => {}
        }
        *text += &turn.to_string();
        next = tree[node].children.first().copied();
        let ends_a_pair = before % 2 == 1 || next.is_none();
        text.push(if ends_a_pair && (before / 2 + 1).is_multiple_of(PAIRS_PER_LINE) {
            '\n'
        } else {
            ' '
        });
        let alternatives = tree.alternatives(node);
        for &alternative in alternatives {
            text.push('(');
            write_line(tree, Some(alternative), before, text);
            text.pop();
            *text += ")\n";
        }
        (before, is_resumed) = (before + 1, !alternatives.is_empty());
    }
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
