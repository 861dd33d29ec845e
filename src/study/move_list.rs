//! The tree of moves, laid out for reading: a row for each move of the main line, with the lines
//! that could replace it below.

use serde::Serialize;

use super::state::{Mode, Study};
use crate::board::{Move, Side};
use crate::game::tree::NodeId;
use crate::review::ReviewedMove;

#[derive(Serialize)]
pub(super) struct Listed {
    /// The node after the move.
    pub node: NodeId,
    ply: Option<u32>,
    side: Side,
    r#move: Move,
}

#[derive(Serialize)]
pub(super) struct Row {
    #[serde(flatten)]
    listed: Listed,
    judged: Option<ReviewedMove>,
    variations: Vec<Vec<Item>>,
}

/// A variation is a run of moves, with its own variations in brackets.
#[derive(Serialize)]
#[serde(untagged)]
enum Item {
    Move(Listed),
    Bracket(char),
}

impl Listed {
    /// The move that leads to a node.
    pub fn of(study: &Study, node: NodeId) -> Option<Listed> {
        let (position, turn) = study.step(node)?;
        Some(Listed { node, ply: study.ply(node), side: position.side_to_move(), r#move: turn })
    }
}

pub(super) fn rows(study: &Study) -> Vec<Row> {
    let end = study.main_end();
    let row = |node: NodeId| {
        let sequels = if node == end { &study.tree[end].children[..] } else { &[] };
        // Either would give away the answer.
        let is_hidden = matches!(study.mode, Mode::Retrying { .. });
        let variation = |&first: &NodeId| {
            let mut items = Vec::new();
            add_variation(study, first, &mut items);
            items
        };
        Some(Row {
            listed: Listed::of(study, node)?,
            judged: study.judged(node).filter(|_| !is_hidden),
            variations: study
                .tree
                .alternatives(node)
                .iter()
                .chain(sequels)
                .filter(|_| !is_hidden)
                .map(variation)
                .collect(),
        })
    };
    study.main_line().filter_map(row).collect()
}

fn add_variation(study: &Study, first: NodeId, items: &mut Vec<Item>) {
    for node in study.tree.onward(first) {
        items.extend(Listed::of(study, node).map(Item::Move));
        for &alternative in study.tree.alternatives(node) {
            items.push(Item::Bracket('('));
            add_variation(study, alternative, items);
            items.push(Item::Bracket(')'));
        }
    }
}
