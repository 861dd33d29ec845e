//! Writing SGF.

use std::collections::HashMap;
use std::fmt::Write;

use super::{MARKS, has_no_field, outcome};
use crate::board::{Move, Position, Side, squares};
use crate::game::tree::{Branching, NodeId, ROOT, Tree};
use crate::notation::names::{capitals, initial};
use crate::notation::pgn;
use crate::notation::record::{Ending, Outcome, Record, TERMINATION};
use crate::notation::tags::{
    COMMENT_CODES, Dialect, FOREIGN_TAG, breaks_sgf, encode, for_black, with_backslashes,
};

/// The record with squares and passes as Edax spells them. It is one line, unless a comment has
/// several.
pub(in crate::notation) fn write(record: &Record) -> String {
    let tree = record.tree();
    let metadata = &record.metadata;
    let mut tags = Dialect::Sgf.tags_to_write(metadata);
    let termination = metadata.tag(TERMINATION);
    let as_read = termination.filter(|&it| has_no_field(it) && outcome(it).0 == metadata.result);
    let result = as_read.map(str::to_owned).or_else(|| result_text(record));
    // The tag goes where `RE` says the same.
    let ending = result.as_deref().and_then(|result| outcome(result).1);
    if let Some(said) = as_read.or(ending.map(pgn::termination)) {
        tags.retain(|(key, value)| {
            *key != FOREIGN_TAG || *value != format!("{TERMINATION}:{said}")
        });
    }
    tags.extend(result.map(|result| ("RE", result)));
    let mut text = "(;GM[2]FF[4]CA[UTF-8]SZ[8]".to_owned();
    write_properties(tags, &mut text);
    text += &setup_text(record.game.start());
    write_annotation(&tree, ROOT, &mut text);
    tree.walk(ROOT, &mut |step, node| match step {
        Branching::Move(turn) => {
            let introduction = &tree[node].annotation.introduction;
            if !introduction.is_empty() {
                _ = write!(text, ";C[{}]", escape_text(introduction));
            }
            let side = initial(tree[tree.parent(node)].position.side_to_move());
            _ = match turn {
                Move::Pass => write!(text, ";{side}[{}]", capitals(turn)),
                Move::Place(_) => write!(text, ";{side}[{turn}]"),
            };
            write_annotation(&tree, node, &mut text);
        }
        Branching::Close => text.push(')'),
        _ => text.push('('),
    });
    text + ")"
}

/// Writes all of a node's annotation but its introduction.
fn write_annotation(tree: &Tree, node: NodeId, text: &mut String) {
    let annotation = &tree[node].annotation;
    if annotation.is_empty() {
        return;
    }
    let mut fields = Vec::new();
    for (index, &mark) in annotation.marks.iter().enumerate() {
        // SGF allows one verdict on a move, and none where there is no move.
        let own = MARKS.iter().find(|known| known.0 == mark && index == 0 && node != ROOT);
        fields.push(own.map_or(("NAG", mark.0.to_string()), |own| (own.1, own.2.to_owned())));
    }
    let mover = tree[tree.parent(node)].position.side_to_move();
    fields.extend(annotation.evaluation.map(|discs| ("V", for_black(discs, mover).to_string())));
    fields.extend(annotation.time.map(|time| ("MT", time.as_secs_f64().to_string())));
    if !annotation.comment.is_empty() {
        fields.push(("C", escape_text(&annotation.comment)));
    }
    write_properties(fields, text);
    let others = annotation.properties.iter().filter(|(key, _)| Dialect::Sgf.allows(key));
    let others: Vec<_> = others.map(|(key, value)| (key.as_str(), escape_text(value))).collect();
    // In the root node they would be read as tags of the game.
    if node == ROOT && !others.is_empty() {
        text.push(';');
    }
    write_properties(others, text);
}

/// Writes escaped values. A key may stand only once in a node, so its values come together.
fn write_properties(mut properties: Vec<(&str, String)>, text: &mut String) {
    let mut first_places = HashMap::new();
    for (index, (key, _)) in properties.iter().enumerate() {
        first_places.entry(*key).or_insert(index);
    }
    properties.sort_by_key(|(key, _)| first_places[key]);
    for values in properties.chunk_by(|one, other| one.0 == other.0) {
        *text += values[0].0;
        values.iter().for_each(|(_, value)| text.extend(["[", value, "]"]));
    }
}

fn escape_text(text: &str) -> String {
    with_backslashes(encode(text, COMMENT_CODES, breaks_sgf), ']')
}

fn setup_text(start: Position) -> String {
    let list = |side| {
        let values: String = squares(start.discs(side)).map(|at| format!("[{at}]")).collect();
        if values.is_empty() { values } else { format!("A{}{values}", initial(side)) }
    };
    // With no disc to list, only clearing the board keeps the usual start from being assumed.
    let clear = if start.empties() == 64 { "AE[aa:hh]" } else { "" };
    let mover = initial(start.side_to_move());
    format!("{clear}{}{}PL[{mover}]", list(Side::Black), list(Side::White))
}

fn result_text(record: &Record) -> Option<String> {
    let outcome = record.outcome()?;
    let Some(winner) = outcome.winner() else { return Some("0".to_owned()) };
    let manner = match (record.metadata.ending, outcome) {
        (Some(Ending::Resignation), _) => "R".to_owned(),
        (Some(Ending::Timeout), _) => "T".to_owned(),
        (_, Outcome::Margin(margin)) => margin.abs().to_string(),
        (_, Outcome::Win(_)) => String::new(),
    };
    Some(format!("{}+{manner}", initial(winner)))
}
