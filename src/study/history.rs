//! Undo and redo.
//!
//! No command says how it is undone. The game is compared before and after the command, and only
//! what differs is kept, so that a move costs some fifty bytes in a tree of any size. The
//! comparison relies on a tree never reusing a node's number.

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::saved::{Lines, SavedAnnotation};
use super::state::{History, Study, Text};
use crate::board::{Move, Position};
use crate::game::tree::{NodeId, ROOT};

/// How many edits can be undone.
const MAX_EDITS: usize = 500;
/// The oldest edits are forgotten once the history is larger than this. The latest always stays.
const MAX_BYTES: usize = 1 << 20;

/// What turns one state of a game into another. A node is named by its place in
/// `Tree::in_order`, which saving and loading leave as it is.
#[derive(Serialize, Deserialize)]
struct Edit {
    /// The node that was on the board in the state that this edit applies to, and in its result.
    at: [usize; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<NodeEdit>,
    /// Only a game without moves can get another start.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Text<Position>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goes_past_result: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct NodeEdit {
    node: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    children: Option<Vec<Child>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotation: Option<SavedAnnotation>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Child {
    /// The child that has this index now.
    Kept(usize),
    /// A move that is not in the tree now, with all that follows it.
    Added(Text<Move>, Lines),
}

impl Edit {
    /// The edit that turns `from` into `to`, unless they are the same game. Both descend from one
    /// tree of `shared` nodes, so a smaller number means the same node in both.
    fn between(from: &Study, to: &Study, shared: usize) -> Option<Edit> {
        let (order, new_order) = (from.tree.in_order(), to.tree.in_order());
        let mut is_kept = vec![false; shared];
        new_order.iter().filter(|&&node| node < shared).for_each(|&node| is_kept[node] = true);
        let node_edit = |(number, &node): (usize, &NodeId)| {
            let (old, new) = (&from.tree[node], &to.tree[node]);
            let child = |(turn, child): (Move, NodeId)| {
                let index = old.children.iter().position(|&it| it == child && child < shared);
                index.map_or_else(|| Child::Added(Text(turn), Lines::of(to, child)), Child::Kept)
            };
            let has_same_children =
                old.children == new.children && new.children.iter().all(|&it| it < shared);
            let children =
                (!has_same_children).then(|| to.tree.continuations(node).map(child).collect());
            // `is_empty` is much faster than a comparison, and most nodes have no annotation.
            let says_the_same = old.annotation.is_empty() && new.annotation.is_empty()
                || old.annotation == new.annotation;
            let annotation =
                (!says_the_same).then(|| SavedAnnotation::of(ROOT, new.annotation.clone()));
            let edit = NodeEdit { node: number, children, annotation };
            (!(has_same_children && says_the_same)).then_some(edit)
        };
        let kept = order.iter().enumerate().filter(|(_, node)| is_kept.get(**node) == Some(&true));
        let place = |order: &[NodeId], node| order.iter().position(|&it| it == node).unwrap_or(0);
        let start = to.tree[ROOT].position;
        let edit = Edit {
            at: [place(&order, from.current), place(&new_order, to.current)],
            nodes: kept.filter_map(node_edit).collect(),
            start: (start != from.tree[ROOT].position).then_some(Text(start)),
            goes_past_result: Some(to.goes_past_result).filter(|&it| it != from.goes_past_result),
        };
        (!edit.nodes.is_empty() || edit.start.is_some() || edit.goes_past_result.is_some())
            .then_some(edit)
    }

    /// Applies a stored edit, and gives the study as it was before. It fails if the edit is damaged.
    fn apply(stored: &RawValue, study: &mut Study) -> Option<Study> {
        let Edit { at, nodes, start, goes_past_result } =
            serde_json::from_str(stored.get()).ok()?;
        let order = study.tree.in_order();
        study.current = *order.get(at[0])?;
        let before = study.clone();
        for NodeEdit { node, children, annotation } in nodes {
            let node = *order.get(node)?;
            if let Some(annotation) = annotation {
                *study.tree.annotation_mut(node) = annotation.into();
            }
            let Some(children) = children else { continue };
            let mut unused: Vec<_> = study.tree[node].children.iter().copied().map(Some).collect();
            let restore = |child| match child {
                Child::Kept(index) => unused.get_mut(index)?.take(),
                Child::Added(Text(turn), lines) => {
                    let first = study.tree.add(node, turn).ok()?;
                    lines.add_to(study, first).ok().map(|_| first)
                }
            };
            let children = children.into_iter().map(restore).collect::<Option<_>>()?;
            study.tree.set_children(node, children);
        }
        if let Some(Text(start)) = start {
            study.set_up(start).ok()?;
        }
        study.goes_past_result = goes_past_result.unwrap_or(study.goes_past_result);
        study.current = *study.tree.in_order().get(at[1])?;
        Some(before)
    }

    fn push_onto(self, stack: &mut Vec<Box<RawValue>>) {
        stack.push(to_raw_value(&self).expect("an edit has only strings for keys"));
        let mut bytes = 0;
        let sizes = stack.iter().rev().take(MAX_EDITS).map(|edit| edit.get().len());
        let fits = |size: &usize| {
            bytes += size;
            bytes <= MAX_BYTES
        };
        let kept = sizes.take_while(fits).count();
        stack.drain(..stack.len() - kept.max(1));
    }
}

impl History {
    /// Notes what a command has changed, if anything. With `is_sequel` that is undone together with
    /// the edit before it, as the engine's reply is with the move that it answers.
    pub fn record(&mut self, mut before: Study, after: &Study, is_sequel: bool) {
        let shared = before.tree.len();
        let Some(edit) = Edit::between(after, &before, shared) else { return };
        self.redo.clear();
        if !is_sequel {
            edit.push_onto(&mut self.undo);
        } else if self.undo.pop().and_then(|last| Edit::apply(&last, &mut before)).is_some()
            && let Some(both) = Edit::between(after, &before, shared)
        {
            both.push_onto(&mut self.undo);
        }
    }

    /// With nothing to undo, it changes nothing.
    pub fn undo(&mut self, study: &mut Study) -> Result<(), String> {
        shift(&mut self.undo, &mut self.redo, study)
    }

    pub fn redo(&mut self, study: &mut Study) -> Result<(), String> {
        shift(&mut self.redo, &mut self.undo, study)
    }
}

/// Applies the last edit of one stack, and puts its inverse on the other.
fn shift(
    from: &mut Vec<Box<RawValue>>,
    to: &mut Vec<Box<RawValue>>,
    study: &mut Study,
) -> Result<(), String> {
    let Some(edit) = from.pop() else { return Ok(()) };
    let before = Edit::apply(&edit, study).ok_or("The saved game's history is damaged.")?;
    if let Some(inverse) = Edit::between(study, &before, before.tree.len()) {
        inverse.push_onto(to);
    }
    Ok(())
}
