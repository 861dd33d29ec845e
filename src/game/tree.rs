//! A game with its variations, comments and marks.
//!
//! Every notation reads into a [`Tree`] and writes from it; see
//! [`Record::tree`](crate::notation::Record::tree). A [`Game`] is one line of it.
//!
//! ```
//! use outflank::Game;
//! use outflank::notation::{Format, Record};
//! use outflank::tree::{Mark, ROOT, Tree};
//!
//! let mut tree = Tree::of(&"f5d6".parse::<Game>()?);
//! let first = tree[ROOT].children[0];
//! let parallel = tree.play(first, "f4".parse()?)?;
//! tree.annotation_mut(parallel).marks.push(Mark::POOR);
//! tree.annotation_mut(parallel).add_comment("Rarely played.");
//!
//! let pgn = Format::Pgn.write(&Record::from(tree));
//! assert!(pgn.contains("1. f5 d6 (1... f4 $2 {Rarely played.})"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::time::Duration;

use smallvec::SmallVec;

use super::{Game, IllegalMove};
use crate::board::{Move, Position};

/// A place in a [`Tree`]. It stays valid for as long as the tree lives.
pub type NodeId = usize;
/// The node of the start position.
pub const ROOT: NodeId = 0;

/// A verdict on a move or a position, by its number among PGN's annotation glyphs: `$2` is `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(pub u8);

impl Mark {
    /// `!`
    pub const GOOD: Mark = Mark(1);
    /// `?`
    pub const POOR: Mark = Mark(2);
    /// `!!`
    pub const VERY_GOOD: Mark = Mark(3);
    /// `??`
    pub const VERY_POOR: Mark = Mark(4);
    /// `!?`
    pub const INTERESTING: Mark = Mark(5);
    /// `?!`
    pub const DOUBTFUL: Mark = Mark(6);

    /// The marks that people write as signs. The longer spellings come first, for a parser's sake.
    pub(crate) const SIGNS: [(&str, Mark); 6] = [
        ("!!", Mark::VERY_GOOD),
        ("??", Mark::VERY_POOR),
        ("!?", Mark::INTERESTING),
        ("?!", Mark::DOUBTFUL),
        ("!", Mark::GOOD),
        ("?", Mark::POOR),
    ];

    /// How people write it, if it is a verdict on a move.
    pub(crate) fn sign(self) -> Option<&'static str> {
        Mark::SIGNS.iter().find(|&&(_, mark)| mark == self).map(|&(sign, _)| sign)
    }
}

/// What is said about a move, or at the root about the start position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Annotation {
    /// The text that follows the move. It is empty if there is none.
    pub comment: String,
    /// The text that leads up to the move, as `Better is` may open a variation. The root has none.
    pub introduction: String,
    /// Verdicts such as `?` and `!`.
    pub marks: Vec<Mark>,
    /// The final margin in discs that is expected for the side that made the move, or at the root
    /// for the side to move. It is never taken for a proof.
    pub evaluation: Option<f64>,
    /// How long the mover thought.
    pub time: Option<Duration>,
    /// The SGF properties that have no field here, with one entry for each key and value.
    pub properties: Vec<(String, String)>,
}

impl Annotation {
    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        // Comparing with an empty annotation would be several times slower, since `memcmp` on
        // AVX-512 stalls on the dangling pointer of an empty string.
        let Annotation { comment, introduction, marks, evaluation, time, properties } = self;
        comment.is_empty()
            && introduction.is_empty()
            && marks.is_empty()
            && evaluation.is_none()
            && time.is_none()
            && properties.is_empty()
    }

    /// Adds text to the comment, on a line of its own.
    pub fn add_comment(&mut self, text: &str) {
        add_line(&mut self.comment, text);
    }

    pub(crate) fn add_introduction(&mut self, text: &str) {
        add_line(&mut self.introduction, text);
    }
}

fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() && !line.is_empty() {
        text.push('\n');
    }
    *text += line;
}

/// A position in a [`Tree`], with the move that leads to it. Indexing a tree gives one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The position after the move.
    pub position: Position,
    /// The node before, and the move that leads here from it. The root has none.
    pub origin: Option<(NodeId, Move)>,
    /// The main continuation comes first. Two of them may have the same move, as they may in a
    /// file.
    pub children: SmallVec<[NodeId; 2]>,
    /// What is said about the move.
    pub annotation: Annotation,
}

impl Node {
    fn new(position: Position, origin: Option<(NodeId, Move)>) -> Node {
        Node { position, origin, children: SmallVec::new(), annotation: Annotation::default() }
    }
}

/// A start position and any number of legal lines from it. The first child of each node continues
/// the main line, and every pass has a node.
///
/// Trees are equal if they have the same lines and annotations, however their nodes are numbered. A
/// method panics if it is given a node of another tree.
// A legal line has at most 128 moves and passes, so code may recurse along one.
#[derive(Clone, Debug)]
pub struct Tree(Vec<Node>);

/// One step of a tree that is written out as a series, the way that SGF does it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branching {
    Move(Move),
    /// Opens one of several lines that go on from here.
    Fork,
    /// Goes back to where the last line was opened.
    Close,
}

impl Tree {
    /// A game without variations or annotations. The node after its `n`th move is `n`.
    pub fn of(game: &Game) -> Tree {
        let room = game.positions().len() + game.position().empties() as usize;
        let mut tree = Tree(Vec::with_capacity(room));
        tree.0.push(Node::new(game.start(), None));
        tree.append(ROOT, game, 0);
        tree
    }

    /// What is said about a node, for changing it.
    pub fn annotation_mut(&mut self, node: NodeId) -> &mut Annotation {
        &mut self.0[node].annotation
    }

    /// The node after a move, and after any forced pass before it. A move that is not in the tree
    /// yet becomes the last of its alternatives.
    pub fn play(&mut self, mut node: NodeId, turn: Move) -> Result<NodeId, IllegalMove> {
        let mut game = Game::new(self[node].position);
        game.play_after_forced_pass(turn)?;
        for (index, &turn) in game.moves().iter().enumerate() {
            let known = self.continuations(node).find(|&(other, _)| other == turn);
            let Some((_, child)) = known else { return Ok(self.append(node, &game, index)) };
            node = child;
        }
        Ok(node)
    }

    /// Adds a game's moves from the index `first` on as a new line, even if the tree has them
    /// already, and returns its last node. `node` must hold the position before that move.
    pub(crate) fn append(&mut self, mut node: NodeId, game: &Game, first: usize) -> NodeId {
        debug_assert_eq!(self[node].position, game.positions()[first]);
        for (&turn, &position) in game.moves()[first..].iter().zip(&game.positions()[first + 1..]) {
            let child = self.0.len();
            self.0.push(Node::new(position, Some((node, turn))));
            self.0[node].children.push(child);
            node = child;
        }
        node
    }

    /// Adds one move as a new line, even if the tree has it already. It implies no pass.
    pub(crate) fn add(&mut self, node: NodeId, turn: Move) -> Result<NodeId, IllegalMove> {
        let mut step = Game::new(self[node].position);
        step.play(turn)?;
        Ok(self.append(node, &step, 0))
    }

    /// Puts a node's children in another order. Those that are not named are cut off.
    pub(crate) fn set_children(&mut self, node: NodeId, children: SmallVec<[NodeId; 2]>) {
        debug_assert!(children.iter().all(|child| self[node].children.contains(child)));
        self.0[node].children = children;
    }

    /// Makes the line through a node the main one.
    pub fn promote(&mut self, node: NodeId) {
        for node in self.backward(node).collect::<Vec<_>>() {
            let parent = self.parent(node);
            self.0[parent].children.sort_by_key(|&child| child != node);
        }
    }

    /// Makes the line up to a node the whole main line. A notation can keep later moves out of the
    /// game only as a variation that repeats its last move, so that is what they become. After the
    /// root, which has no move to repeat, they are removed.
    pub fn end_main_line_at(&mut self, end: NodeId) {
        self.promote(end);
        let later = std::mem::take(&mut self.0[end].children);
        let Some((parent, _)) = self[end].origin.filter(|_| !later.is_empty()) else { return };
        let repeat = self.0.len();
        for &child in &later {
            self.0[child].origin = self[child].origin.map(|(_, turn)| (repeat, turn));
        }
        self.0.push(Node { children: later, ..Node::new(self[end].position, self[end].origin) });
        self.0[parent].children.insert(1, repeat);
    }

    /// Cuts off a node and all that follows it.
    pub fn remove(&mut self, node: NodeId) {
        let parent = self.parent(node);
        self.0[parent].children.retain(|child| *child != node);
    }

    /// Whether the tree has given out this number, even to a node that was removed since.
    pub fn contains(&self, node: NodeId) -> bool {
        node < self.0.len()
    }

    /// How many numbers the tree has given out.
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The node before this one. The root is its own parent.
    pub fn parent(&self, node: NodeId) -> NodeId {
        self[node].origin.map_or(ROOT, |(parent, _)| parent)
    }

    /// The moves that go on from a node, each with the node that it leads to.
    pub fn continuations(&self, node: NodeId) -> impl Iterator<Item = (Move, NodeId)> {
        self[node].children.iter().filter_map(|&child| Some((self[child].origin?.1, child)))
    }

    /// The other moves in place of a main one. A move that is not the main one has none.
    pub fn alternatives(&self, node: NodeId) -> &[NodeId] {
        self[self.parent(node)].children.strip_prefix(&[node]).unwrap_or_default()
    }

    /// The node and its main continuations. From [`ROOT`] that is the main line.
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

    /// Every node, each before its children, and each line before its later alternatives.
    pub fn in_order(&self) -> Vec<NodeId> {
        self.in_order_from(ROOT)
    }

    /// A node and all that follow it, in the same order.
    pub(crate) fn in_order_from(&self, first: NodeId) -> Vec<NodeId> {
        let mut nodes = vec![first];
        self.walk(first, &mut |step, node| {
            nodes.extend(matches!(step, Branching::Move(_)).then_some(node))
        });
        nodes
    }

    /// Whether a [`Game`] could hold all of it.
    pub(crate) fn is_plain(&self) -> bool {
        let is_plain = |node: &Node| node.children.len() <= 1 && node.annotation.is_empty();
        self.onward(ROOT).all(|node| is_plain(&self[node]))
    }

    /// Passes each step of the series below a node to `visit`, with the node that it concerns.
    pub(crate) fn walk(&self, node: NodeId, visit: &mut impl FnMut(Branching, NodeId)) {
        let forks = self[node].children.len() > 1;
        for (turn, child) in self.continuations(node) {
            forks.then(|| visit(Branching::Fork, child));
            visit(Branching::Move(turn), child);
            self.walk(child, visit);
            forks.then(|| visit(Branching::Close, child));
        }
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Tree) -> bool {
        fn contents(tree: &Tree) -> impl Iterator<Item = (Position, usize, &Annotation)> {
            let nodes = tree.in_order().into_iter().map(|node| &tree[node]);
            nodes.map(|node| (node.position, node.children.len(), &node.annotation))
        }
        contents(self).eq(contents(other))
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.0[node]
    }
}
