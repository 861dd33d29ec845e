//! A game with its variations.

use super::{Game, IllegalMove};
use crate::board::{Move, Position};

/// A place in a [`Tree`]. The start is [`ROOT`].
pub(crate) type NodeId = usize;
pub(crate) const ROOT: NodeId = 0;

/// A tree written out as a series, the way that notations do it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branching {
    Move(Move),
    /// Opens a line that goes on from here, as in SGF.
    Fork,
    /// Opens a line in place of the last move, as in PGN.
    Alternative,
    /// Goes back to where the last line was opened.
    Close,
    /// Stands for a move, but spells none.
    Unreadable,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub position: Position,
    /// The node before, and the move that leads here from it.
    pub origin: Option<(NodeId, Move)>,
    /// The main continuation comes first.
    pub children: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree(Vec<Node>);

impl Tree {
    /// A game without variations.
    pub fn of(game: &Game) -> Tree {
        let mut tree =
            Tree(vec![Node { position: game.start(), origin: None, children: Vec::new() }]);
        game.moves()
            .iter()
            .fold(ROOT, |node, &turn| tree.play(node, turn).expect("a game is legal"));
        tree
    }

    /// Adds the lines of a series, which may leave out forced passes, until there are more than
    /// `limit` nodes. Returns how many lines end early, at something that is no legal move.
    pub fn graft(&mut self, series: &[Branching], limit: usize) -> usize {
        let (mut place, mut opened_at, mut broken) = (Some(ROOT), Vec::new(), 0);
        for &step in series {
            place = match (step, place) {
                _ if self.0.len() > limit => break,
                (Branching::Fork | Branching::Alternative, _) => {
                    opened_at.push(place);
                    place.map(|node| if step == Branching::Fork { node } else { self.parent(node) })
                }
                (Branching::Close, _) => opened_at.pop().flatten(),
                (_, None) => None,
                // PGN pads its last pair of moves with what also spells a pass.
                (Branching::Move(Move::Pass), Some(node)) if !self[node].position.must_pass() => {
                    place
                }
                (_, Some(node)) => {
                    let next = if let Branching::Move(turn) = step {
                        self.play(node, turn).ok()
                    } else {
                        None
                    };
                    broken += usize::from(next.is_none());
                    next
                }
            };
        }
        broken
    }

    /// The whole tree as a series, with every pass and no [`Branching::Alternative`].
    pub fn series(&self) -> Vec<Branching> {
        let mut series = Vec::new();
        self.walk(ROOT, &mut |step, _| series.push(step));
        series
    }

    /// Passes each step of that series below a node to `visit`, with the node that it concerns.
    pub fn walk(&self, node: NodeId, visit: &mut impl FnMut(Branching, NodeId)) {
        let forks = self[node].children.len() > 1;
        for (turn, child) in self.continuations(node) {
            forks.then(|| visit(Branching::Fork, child));
            visit(Branching::Move(turn), child);
            self.walk(child, visit);
            forks.then(|| visit(Branching::Close, child));
        }
    }

    /// The nodes in the order of the series, after the root.
    pub fn in_order(&self) -> Vec<NodeId> {
        let mut nodes = vec![ROOT];
        self.walk(ROOT, &mut |step, node| {
            nodes.extend(matches!(step, Branching::Move(_)).then_some(node))
        });
        nodes
    }

    /// The moves that go on from a node, each with the node that it leads to.
    pub fn continuations(&self, node: NodeId) -> impl Iterator<Item = (Move, NodeId)> {
        self[node].children.iter().filter_map(|&child| Some((self[child].origin?.1, child)))
    }

    /// The other moves in place of a main one. A move that is not the main one has none.
    pub fn alternatives(&self, node: NodeId) -> &[NodeId] {
        self[self.parent(node)].children.strip_prefix(&[node]).unwrap_or_default()
    }

    pub fn contains(&self, node: NodeId) -> bool {
        node < self.0.len()
    }

    /// The root is its own.
    pub fn parent(&self, node: NodeId) -> NodeId {
        self[node].origin.map_or(ROOT, |(parent, _)| parent)
    }

    /// The node after a move, and after any forced pass before it. A new one becomes the last of
    /// its alternatives.
    pub fn play(&mut self, mut node: NodeId, turn: Move) -> Result<NodeId, IllegalMove> {
        let mut game = Game::new(self[node].position);
        game.play_after_forced_pass(turn)?;
        for (&turn, &position) in game.moves().iter().zip(&game.positions()[1..]) {
            let known = self.continuations(node).find(|&(other, _)| other == turn);
            node = known.map(|(_, child)| child).unwrap_or_else(|| {
                let child = self.0.len();
                self.0.push(Node { position, origin: Some((node, turn)), children: Vec::new() });
                self.0[node].children.push(child);
                child
            });
        }
        Ok(node)
    }

    /// The node and its main continuations.
    pub fn onward(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self[node].children.first().copied())
    }

    /// The node and those before it, back to the root.
    pub fn backward(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| Some(self[node].origin?.0))
    }

    /// The last node of the main continuation.
    pub fn end(&self, node: NodeId) -> NodeId {
        self.onward(node).last().unwrap_or(node)
    }

    /// The game up to a node.
    pub fn game(&self, node: NodeId) -> Game {
        let mut path: Vec<&Node> = self.backward(node).map(|node| &self[node]).collect();
        path.reverse();
        Game {
            positions: path.iter().map(|node| node.position).collect(),
            moves: path.iter().filter_map(|node| Some(node.origin?.1)).collect(),
        }
    }

    /// Makes the line through a node the main one.
    pub fn promote(&mut self, node: NodeId) {
        for node in self.backward(node).collect::<Vec<_>>() {
            let parent = self.parent(node);
            self.0[parent].children.sort_by_key(|&child| child != node);
        }
    }

    /// The tree as it is written for a game that stops at `end`. A notation can keep later moves
    /// out of the game only as a variation that repeats its last move.
    pub fn stopping_at(&self, end: NodeId) -> Tree {
        let mut tree = self.clone();
        if end != ROOT && !self[end].children.is_empty() {
            let last = Node { children: Vec::new(), ..self[end].clone() };
            tree.0[self.parent(end)].children.insert(0, self.0.len());
            tree.0.push(last);
        }
        tree
    }

    /// Cuts off a node and all that follows it.
    pub fn remove(&mut self, node: NodeId) {
        let parent = self.parent(node);
        self.0[parent].children.retain(|&child| child != node);
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.0[node]
    }
}
