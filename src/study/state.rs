//! One game on the analysis board.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::judgement::Judgement;
use super::text::Text;
use crate::board::{Move, Position, Side};
use crate::game::tree::{NodeId, ROOT, Tree};
use crate::notation::{Format, Record};
use crate::player::Level;
use crate::review::ReviewedMove;

/// The most moves in all the lines of a game.
pub(super) const MAX_MOVES: usize = 5000;

/// What the user is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Mode {
    #[default]
    Analysing,
    /// Analysing, while the engine judges the main line.
    Reviewing,
    Playing {
        person: Text<Side>,
        level: Text<Level>,
        seed: u32,
    },
    /// Looking for a better move than the one that led to a node.
    Retrying {
        mistake: NodeId,
    },
}

pub(super) struct Study {
    /// The game as it was opened. Its result holds for as long as it is the main line.
    pub source: Record,
    pub tree: Tree,
    /// The node on the board.
    pub current: NodeId,
    pub mode: Mode,
    /// By position and move, so that they hold however the lines are rearranged.
    pub judgements: HashMap<(Position, Move), Judgement>,
}

impl Default for Study {
    fn default() -> Study {
        Study::of(Record::default())
    }
}

impl Study {
    /// A record's game, at its last position.
    pub fn of(source: Record) -> Study {
        let tree = Tree::of(&source.game);
        Study {
            current: tree.end(ROOT),
            tree,
            source,
            mode: Mode::Analysing,
            judgements: HashMap::new(),
        }
    }

    pub fn position(&self) -> Position {
        self.tree[self.current].position
    }

    /// The main line, with the tags that are true of it.
    pub fn record(&self) -> Record {
        self.source.with_game(&self.tree.game(self.main_end()))
    }

    /// The node where the game that was opened ends, for as long as that game is on the main line.
    fn source_end(&self) -> Option<NodeId> {
        let end = self.tree.onward(ROOT).nth(self.source.game.moves().len())?;
        (self.tree.game(end) == self.source.game).then_some(end)
    }

    /// The last node of the main line. Moves after a recorded result, such as a resignation, are no
    /// part of the game.
    pub fn main_end(&self) -> NodeId {
        let is_decided = |&end: &NodeId| end != ROOT && self.source.metadata.result.is_some();
        self.source_end().filter(is_decided).unwrap_or_else(|| self.tree.end(ROOT))
    }

    /// Makes the line on the board the main one, even where it goes on after a recorded result.
    pub fn promote(&mut self) {
        self.tree.promote(self.current);
        if self.current != ROOT && self.main_line().all(|node| node != self.current) {
            self.source = self.source.with_game(&self.tree.game(self.current));
        }
    }

    /// A notation for one position gets the one on the board.
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Board | Format::Diagram | Format::Obf => format.write(&self.position().into()),
            _ => {
                let (mut record, mut tree) = (self.record(), self.tree.clone());
                let notes = record.notes();
                tree.end_main_line_at(self.main_end());
                record.set_tree(tree);
                format.write(&record.with_notes(&notes))
            }
        }
    }

    /// The move that leads to a node, with the position before it.
    pub fn step(&self, node: NodeId) -> Option<(Position, Move)> {
        self.tree[node].origin.map(|(parent, turn)| (self.tree[parent].position, turn))
    }

    /// The discs placed up to a node. A pass has no number.
    pub fn ply(&self, node: NodeId) -> Option<u32> {
        let placed = self.tree[ROOT].position.empties() - self.tree[node].position.empties();
        self.step(node).filter(|&(_, turn)| turn != Move::Pass).map(|_| placed)
    }

    /// The node of the last move that was a choice: the one before a pass.
    pub fn last_choice(&self, node: NodeId) -> NodeId {
        if self.ply(node).is_some() { node } else { self.tree.parent(node) }
    }

    /// The verdict on the move that leads to a node, as it is saved.
    pub fn judgement(&self, node: NodeId) -> Option<&Judgement> {
        self.judgements.get(&self.step(node)?)
    }

    /// The same verdict as a review gives it.
    pub fn judged(&self, node: NodeId) -> Option<ReviewedMove> {
        Some(self.judgement(node)?.reviewed(self.ply(node)))
    }

    /// The nodes of the main line that a review has yet to judge. Scores flow back from the end, so
    /// these are all up to the last move that has no verdict, or one from another continuation.
    pub fn unreviewed(&self) -> Vec<NodeId> {
        let (mut line, mut next) = (self.main_line().collect::<Vec<_>>(), None);
        while let Some(last) = line.last().and_then(|&node| self.judgement(node))
            && next.is_none_or(|next| last.follows_from(next))
        {
            line.pop();
            next = Some(last);
        }
        line
    }

    /// The nodes after the moves of the main line.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.tree.onward(ROOT).skip(1).take(self.tree.backward(self.main_end()).count() - 1)
    }

    /// While the user is retrying: the node of the move that has been tried.
    pub fn attempt(&self) -> Option<NodeId> {
        let Mode::Retrying { mistake } = self.mode else { return None };
        let before = self.tree.parent(mistake);
        self.tree
            .backward(self.current)
            .find(|&node| node != ROOT && self.tree.parent(node) == before)
    }

    /// While the user is playing: whether it is the engine's turn in the position on the board.
    pub fn is_engines_turn(&self) -> bool {
        let position = self.position();
        matches!(self.mode, Mode::Playing { person, .. } if person.0 != position.side_to_move())
            && !position.is_over()
    }
}
