//! A book while it is changed: its positions linked by their moves, and what to search next.
//!
//! Drop-out expansion (Thomas Lincke, 2000) gives every line a cost for its length and for the
//! discs that its moves give away, and extends the cheapest. Good lines so grow long, and an
//! opponent who wants to leave the book early must pay for it. Costs are in hundredths of a disc.
//!
//! Each node keeps its negamax value and the cost of the cheapest line from it to a search that is
//! wanted. A new result changes these only in the node's ancestors, and the costs lead from the
//! root straight to the next searches. The work for one search thus does not grow with the book.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};

use super::Effort;
use super::entry::{Entry, Value, child_of, children, position_of};
use super::file::{Header, Key, Packed};
use crate::board::{Bitboard, Board, Move, Position, Symmetry, squares};

/// The usual cost of one more move in a line that is to be extended.
pub(crate) const EXTENDING_PLY_COST: u16 = 40;
/// The same for deepening. It is low because the ends of the best lines decide all other values.
const DEEPENING_PLY_COST: i32 = 10;
/// The book hardly ever plays a bad move itself, so its own errors cost this many times more.
const OWN_ERROR_WEIGHT: i32 = 3;
/// Games often begin with a few arbitrary moves. Within [`ARBITRARY_PLIES`] of the start, either
/// side's errors are therefore divided by [`ARBITRARY_DISCOUNT`].
const ARBITRARY_PLIES: i32 = 4;
const ARBITRARY_DISCOUNT: i32 = 4;
/// Doubt in a position's value, up to this much, is taken off the cost of deepening it.
const MAX_DOUBT: i32 = 100;
/// The cost where no line leads to a wanted search.
const UNREACHABLE: i32 = i32::MAX;

/// A new position has this many moves scored, so that one is left when the best is extended.
pub(super) const FIRST_WIDTH: usize = 2;

/// One of several runs that work on copies of one book, to be merged later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 0.
    pub index: u16,
    pub count: u16,
}

impl Shard {
    /// A shard owns the positions that it has added, and a share of those that all began with.
    pub(super) fn owns(self, board: Board, entry: &Entry) -> bool {
        let by_hash = || (board.key() % u64::from(self.count)) as u16;
        entry.shard.unwrap_or_else(by_hash) == self.index
    }
}

/// Where a book grows, and whether in width or in length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Growth {
    /// Every line begins here.
    pub root: Position,
    /// The cost of one more move. Near zero, the best lines grow until they are proven.
    pub ply_cost: u16,
}

impl Default for Growth {
    fn default() -> Growth {
        Growth { root: Position::START, ply_cost: EXTENDING_PLY_COST }
    }
}

/// The searches that are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// None, so the costs need not be worked out.
    Nothing,
    /// Those of the positions just outside the book.
    Extend(Growth),
    /// Those of the positions that have been searched with less effort than this.
    Deepen(Effort),
}

/// A search whose result the book wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Task {
    /// Canonical.
    pub board: Board,
    pub effort: Effort,
    /// How many moves get a score.
    pub width: usize,
    /// The moves that are not searched, and keep any scores that they have.
    pub kept: Bitboard,
}

impl Task {
    /// A search of as many moves as an entry has scored.
    pub fn repeating(board: Board, entry: &Entry, effort: Effort) -> Task {
        Task { board, effort, width: entry.scored.len(), kept: 0 }
    }

    /// The same for only the moves that leave the book, since negamax takes the values of the others
    /// from later positions. Those of them that `entry` has scored count toward the width. Only a
    /// search that may prove the position needs all moves.
    pub fn leaving(self, entry: &Entry, is_in_book: impl Fn(Board) -> bool) -> Task {
        let (inside, outside): (Vec<_>, Vec<_>) =
            children(self.board).partition(|&(_, child)| is_in_book(child));
        if outside.is_empty() || self.effort.solves(self.board) {
            return self;
        }
        let kept = inside.iter().fold(0, |set, (turn, _)| set | turn.bit());
        let kept_scores = entry.scored.iter().filter(|(turn, _)| turn.bit() & kept != 0).count();
        Task { width: (self.width - kept_scores).max(1), kept, ..self }
    }
}

/// The side that the book plays in a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role {
    Mover,
    Opponent,
}

const ROLES: [Role; 2] = [Role::Mover, Role::Opponent];

/// A place in [`Graph::nodes`].
type NodeId = u32;

struct Node {
    board: Board,
    entry: Entry,
    /// The positions of the book that its moves lead to, whether those were scored or not.
    children: Vec<NodeId>,
    parents: Vec<NodeId>,
    /// A bit for each of the entry's scored moves that leads out of the book.
    leaves: u64,
    /// Those of `leaves` that do not end the game.
    open_leaves: u64,
    value: Value,
    /// By [`Role`], the cost of the cheapest line from here to a wanted search.
    costs: [i32; 2],
}

/// Where a line goes from a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// It ends with a new search of the node itself.
    Here,
    /// It ends with a search of the position after this one of the scored moves.
    Leaf(usize),
    Child(NodeId, Role),
}

pub(super) struct Graph {
    pub header: Header,
    nodes: Vec<Node>,
    ids: HashMap<Board, NodeId>,
    /// The same in the order of the file, which is slower to look up.
    sorted: BTreeMap<Key, NodeId>,
    /// The positions whose scored moves are all in the book, while some other move is not.
    exhausted: BTreeSet<Board>,
    aim: Aim,
    shard: Option<Shard>,
}

impl Graph {
    /// No board may come twice.
    pub fn new(header: Header, mut entries: Vec<(Board, Entry)>) -> Graph {
        entries.sort_unstable_by_key(|&(board, _)| Key::from(board));
        let ids = entries.iter().map(|&(board, _)| board).zip(0..).collect();
        let sorted = entries.iter().map(|&(board, _)| Key::from(board)).zip(0..).collect();
        let nodes = entries.into_iter().map(|(board, entry)| Node::new(board, entry)).collect();
        let exhausted = BTreeSet::new();
        let mut graph =
            Graph { header, nodes, ids, sorted, exhausted, aim: Aim::Nothing, shard: None };
        (0..graph.size() as NodeId).for_each(|id| graph.link(id));
        graph.refresh_all();
        graph
    }

    pub fn pack(&self) -> Packed {
        let nodes = self.sorted.values().map(|&id| self.node(id));
        Packed::new(self.header, nodes.map(|node| (node.board, &node.entry, node.value)))
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn entry(&self, board: Board) -> Option<&Entry> {
        self.id(board).map(|id| &self.node(id).entry)
    }

    /// In the order of the file.
    pub fn entries(&self) -> impl Iterator<Item = (Board, &Entry)> {
        self.sorted.values().map(|&id| (self.node(id).board, &self.node(id).entry))
    }

    /// Sets which searches are wanted. With a shard, they are only those of the positions it owns.
    pub fn aim_at(&mut self, aim: Aim, shard: Option<Shard>) {
        if (self.aim, self.shard) != (aim, shard) {
            (self.aim, self.shard) = (aim, shard);
            self.refresh_all();
        }
    }

    /// Makes every position common to all shards again.
    pub fn forget_shards(&mut self) {
        self.aim_at(self.aim, None);
        self.nodes.iter_mut().for_each(|node| node.entry.shard = None);
    }

    /// Whether the book lacks the board, or has a worse search of it.
    pub fn gains_by(&self, board: Board, entry: &Entry) -> bool {
        self.entry(board).is_none_or(|own| entry.is_better_than(own))
    }

    /// Adds or replaces entries, and backs their values up.
    pub fn insert(&mut self, entries: impl IntoIterator<Item = (Board, Entry)>) {
        let mut changed = Vec::new();
        for (board, entry) in entries {
            if let Some(id) = self.id(board) {
                self.nodes[id as usize].entry = entry;
                changed.push(id);
            } else {
                let id = self.size() as NodeId;
                self.ids.insert(board, id);
                self.sorted.insert(board.into(), id);
                self.nodes.push(Node::new(board, entry));
                changed.push(id);
                changed.extend(self.parents_of(board));
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed.iter().for_each(|&id| self.link(id));
        let mut stale: BTreeSet<_> =
            changed.into_iter().map(|id| self.children_first(id)).collect();
        while let Some((.., id)) = stale.pop_first() {
            if self.refresh(id) {
                stale.extend(self.node(id).parents.iter().map(|&id| self.children_first(id)));
            }
        }
    }

    /// Once all its scored moves are extended, a position needs more of them: their values may
    /// have sunk below that of a move that the book has never scored.
    pub fn widenings(&self) -> impl Iterator<Item = Task> {
        self.exhausted.iter().filter_map(|&board| {
            let entry = self.entry(board).filter(|entry| self.owns(board, entry))?;
            Some(self.next_search(board, entry, entry.effort, 2 * entry.scored.len()))
        })
    }

    /// The first search of a position.
    pub fn new_task(&self, board: Board) -> Task {
        Task { board, effort: self.header.effort, width: FIRST_WIDTH, kept: 0 }
    }

    /// The deeper search of an entry, if one is wanted.
    pub fn deepening(&self, board: Board, entry: &Entry) -> Option<Task> {
        let effort = self.wanted_effort(board, entry)?;
        Some(self.next_search(board, entry, effort, entry.scored.len()))
    }

    fn wanted_effort(&self, board: Board, entry: &Entry) -> Option<Effort> {
        let Aim::Deepen(effort) = self.aim else { return None };
        (entry.effort < effort && !entry.is_solved && self.owns(board, entry)).then_some(effort)
    }

    /// A search after which an entry has at least `width` scores, or one for each move.
    fn next_search(&self, board: Board, entry: &Entry, effort: Effort, width: usize) -> Task {
        Task { board, effort, width, kept: 0 }.leaving(entry, |child| self.id(child).is_some())
    }

    /// Up to `count` wanted searches, at the ends of the cheapest lines from the root. They depend
    /// only on the book's entries, not on the order in which those were added.
    pub fn cheapest(&self, count: usize) -> Vec<Task> {
        let growth = if let Aim::Extend(growth) = self.aim { Some(growth) } else { None };
        let start = growth.unwrap_or_default().root.board().canonical();
        let Some(root) = self.id(start) else {
            return Vec::from_iter(
                growth.filter(|_| !start.is_over()).map(|_| self.new_task(start)),
            );
        };
        // An A* search whose estimates are exact. Of equal lines it follows the longest, and then
        // goes by the board, since a node's number depends on the book's history.
        let line = |cost_so_far: i32, from: NodeId, step: Step| {
            let (board, cost_to_go) = match step {
                Step::Child(id, role) => (self.node(id).board, self.node(id).costs[role as usize]),
                Step::Here | Step::Leaf(_) => (self.node(from).board, 0),
            };
            let cost = cost_so_far.saturating_add(cost_to_go);
            (cost != UNREACHABLE).then_some(Reverse((
                cost,
                board.empties(),
                board,
                step,
                cost_so_far,
            )))
        };
        let roots = ROLES.into_iter().filter_map(|role| line(0, root, Step::Child(root, role)));
        let (mut lines, mut visited) = (BinaryHeap::from_iter(roots), HashSet::new());
        let mut tasks = Vec::new();
        while tasks.len() < count
            && let Some(Reverse((_, _, board, step, cost_so_far))) = lines.pop()
        {
            let entry = self.entry(board).expect("a line stays within the book");
            let task = match step {
                Step::Here => self.deepening(board, entry),
                Step::Leaf(index) => {
                    child_of(board, entry.scored[index].0).map(|it| self.new_task(it))
                }
                Step::Child(id, role) => {
                    if visited.insert((id, role)) {
                        let steps = self.steps(id, role);
                        lines.extend(
                            steps.filter_map(|(cost, it)| line(cost_so_far + cost, id, it)),
                        );
                    }
                    None
                }
            };
            tasks.extend(task.filter(|task| !tasks.contains(task)));
        }
        tasks
    }

    /// Each way for a line to go on from a node, with its cost.
    fn steps(&self, id: NodeId, role: Role) -> impl Iterator<Item = (i32, Step)> {
        let node @ Node { board, entry, .. } = self.node(id);
        let is_arbitrary = Position::START.board().empties() - board.empties() < ARBITRARY_PLIES;
        let (ply_cost, leaves) = match self.aim {
            Aim::Extend(it) if self.owns(*board, entry) => (it.ply_cost.into(), node.open_leaves),
            Aim::Extend(it) => (it.ply_cost.into(), 0),
            Aim::Nothing | Aim::Deepen(_) => (DEEPENING_PLY_COST, 0),
        };
        let cost_of = move |value: Value| {
            let error = node.value.neutral() - value.neutral();
            match role {
                _ if is_arbitrary => ply_cost + error / ARBITRARY_DISCOUNT,
                Role::Mover => ply_cost + error * OWN_ERROR_WEIGHT,
                Role::Opponent => ply_cost + error,
            }
        };
        let here =
            self.wanted_effort(*board, entry).map(|_| (MAX_DOUBT - node.doubt(), Step::Here));
        let leaves = node.scored(leaves).map(move |(index, it)| (cost_of(it), Step::Leaf(index)));
        let next_role = if role == Role::Mover { Role::Opponent } else { Role::Mover };
        let children = (node.children.iter())
            .map(move |&id| (cost_of(-self.node(id).value), Step::Child(id, next_role)));
        here.into_iter().chain(leaves).chain(children).filter(|_| !entry.is_solved)
    }

    /// Works out a node's value and costs from those of its children, and says whether they
    /// changed.
    fn refresh(&mut self, id: NodeId) -> bool {
        let node = self.node(id);
        let before = (node.value, node.costs);
        let linked = node.children.iter().map(|&child| -self.node(child).value);
        let scored = node.scored(node.leaves).map(|(_, value)| value);
        let value = linked.chain(scored).fold(Value::WORST, Value::max);
        self.nodes[id as usize].value = value;
        if self.aim == Aim::Nothing {
            return value != before.0;
        }
        let whole_cost = |(cost, step): (i32, Step)| match step {
            Step::Child(child, role) => cost.saturating_add(self.node(child).costs[role as usize]),
            Step::Here | Step::Leaf(_) => cost,
        };
        let costs =
            ROLES.map(|role| self.steps(id, role).map(whole_cost).min().unwrap_or(UNREACHABLE));
        self.nodes[id as usize].costs = costs;
        (value, costs) != before
    }

    fn refresh_all(&mut self) {
        let mut order: Vec<_> =
            (0..self.size() as NodeId).map(|id| self.children_first(id)).collect();
        order.sort_unstable();
        order.into_iter().for_each(|(.., id)| _ = self.refresh(id));
    }

    /// A key that sorts a node after all that it leads to.
    fn children_first(&self, id: NodeId) -> ((i32, bool), NodeId) {
        let Node { board, entry, .. } = self.node(id);
        (entry.height(*board), id)
    }

    /// Finds out which of a node's moves stay in the book.
    fn link(&mut self, id: NodeId) {
        let board = self.node(id).board;
        let (mut leaves, mut open_leaves, mut has_exit) = (0, 0, false);
        for (turn, child) in children(board) {
            if let Some(child) = self.id(child) {
                if !self.node(id).children.contains(&child) {
                    self.nodes[id as usize].children.push(child);
                    self.nodes[child as usize].parents.push(id);
                }
                continue;
            }
            has_exit = true;
            if let Some(index) = self.node(id).entry.scored.iter().position(|it| it.0 == turn) {
                leaves |= 1 << index;
                open_leaves |= u64::from(!child.is_over()) << index;
            }
        }
        let node = &mut self.nodes[id as usize];
        (node.leaves, node.open_leaves) = (leaves, open_leaves);
        if has_exit && leaves == 0 && !node.entry.is_solved {
            self.exhausted.insert(board);
        } else {
            self.exhausted.remove(&board);
        }
    }

    /// The nodes that have a move to the board. In some image of the board, such a node has the
    /// same squares taken but one, and nodes with the same squares taken are neighbours in
    /// `sorted`.
    fn parents_of(&self, board: Board) -> Vec<NodeId> {
        let mut parents = Vec::from_iter(
            self.id(board.passed().canonical())
                .filter(|&id| self.node(id).entry.scored[0].0 == Move::Pass),
        );
        for image in Symmetry::all().map(|symmetry| symmetry.board(board)) {
            for square in squares(image.opponent) {
                let taken = Key::from(image).taken ^ square.bit();
                let alike = self.sorted.range(Key { taken, mover: 0 }..);
                for (key, &id) in alike.take_while(|(key, _)| key.taken == taken) {
                    // A move takes no disc from the side that makes it.
                    if key.mover & image.mover == 0
                        && let Some(next) =
                            position_of(self.node(id).board).play(Move::Place(square))
                        && next.board() == image
                    {
                        parents.push(id);
                    }
                }
            }
        }
        parents
    }

    fn owns(&self, board: Board, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.owns(board, entry))
    }

    fn id(&self, board: Board) -> Option<NodeId> {
        self.ids.get(&board).copied()
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl Node {
    fn new(board: Board, entry: Entry) -> Node {
        let (children, parents, leaves, open_leaves) = Default::default();
        let (value, costs) = (Value::WORST, [UNREACHABLE; 2]);
        Node { board, entry, children, parents, leaves, open_leaves, value, costs }
    }

    /// A new search scores only the moves that leave the book. So a value is in full doubt if it rests
    /// on one of those, as at the end of a line, and in less the further they are behind.
    fn doubt(&self) -> i32 {
        let gaps = self.scored(self.leaves).map(|(_, leaf)| self.value.neutral() - leaf.neutral());
        gaps.min().map_or(0, |gap| (MAX_DOUBT - gap).clamp(0, MAX_DOUBT))
    }

    /// The place and the value of each scored move whose bit is set.
    fn scored(&self, bits: u64) -> impl Iterator<Item = (usize, Value)> {
        let chosen = self.entry.scored.iter().enumerate().filter(move |it| bits >> it.0 & 1 == 1);
        chosen.map(|(index, &(_, score))| (index, self.entry.value_of(score)))
    }
}
