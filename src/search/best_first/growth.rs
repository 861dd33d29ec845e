//! Growing the tree: batches of visits walk down from the root, open new branches at its edge, and
//! carry their values back up.

use super::branch::{Branch, MAX_MOVES, MAX_VISITS, Tree};
use super::plan::Subject;
use crate::board::{Bitboard, Board, Move, Square, squares};
use crate::eval::DISC;
use crate::search::deepening::follow;
use crate::search::draft::Draft;
use crate::search::node::{Child, Children, search_around};
use crate::search::wipe_out::{self, Reach};
use crate::search::worker::{Part, Worker};
use crate::search::{SearchKernel, probcut};

/// A position with this many empties is solved on its first visit. Each further empty square
/// multiplies the visits after which it is solved by `SOLVING_GROWTH`, as it does the cost of solving.
/// So the lines that matter most end in exact scores, and not in the network's errors.
const SOLVED_EMPTIES: usize = 6;
const SOLVING_GROWTH: f64 = 2.5;
const VISITS_TO_SOLVE: [u32; 65] = {
    let (mut table, mut empties, mut visits) = ([1; 65], SOLVED_EMPTIES, 1.0);
    while empties < table.len() {
        table[empties] = visits as u32;
        (empties, visits) = (empties + 1, visits * SOLVING_GROWTH);
    }
    table
};
/// A new branch is scanned for wipe-outs within this many plies.
const SCANNED_PLIES: i32 = 3;

/// What the logarithm of the bonuses gains at the root, where the choice is made.
const ROOT_BREADTH: i32 = 185;
/// A side that is above the root's score has no need of a better move, and one that is below it has.
/// So the logarithm of the bonuses falls by this percentage of the mover's lead over that score, up
/// to `MAX_LEAD` either way. That is the reasoning of alpha-beta, made gradual.
const LEAD_PERCENT: i32 = 430;
const MAX_LEAD: i32 = 180;

/// One step for each line gives the root the visits so far, divided by this number.
const VISITS_PER_STEP: u32 = 16;
/// Threads see each other's batches in branches of at least this many visits.
const MIN_SHARED_VISITS: u32 = 8;

/// Where in the tree a visit is.
#[derive(Clone, Copy)]
struct Path {
    /// The plies from the root, not counting passes.
    plies: u32,
    /// The root's score, for the side that is to move here.
    goal: i32,
}

/// One thread's work on the tree.
pub(super) struct Growth<'a, 'b, K> {
    worker: &'a mut Worker<'b, K>,
    tree: &'a Tree,
    subject: Subject,
    last_root: Option<Branch>,
    /// The root's moves that get no visit in this step.
    skipped: Bitboard,
    steps: usize,
    /// The visits that this thread has asked of the root.
    own_visits: u32,
    opened: u64,
    /// The sum of the plies from the root to the moves of each opened branch.
    opened_plies: u64,
}

impl<'a, 'b, K: SearchKernel> Growth<'a, 'b, K> {
    pub fn new(worker: &'a mut Worker<'b, K>, tree: &'a Tree, subject: Subject) -> Self {
        let (last_root, skipped, steps, own_visits, opened, opened_plies) = Default::default();
        Growth {
            worker,
            tree,
            subject,
            last_root,
            skipped,
            steps,
            own_visits,
            opened,
            opened_plies,
        }
    }

    /// The mean depth of the positions that this thread has scored.
    pub fn depth(&self) -> u8 {
        self.opened_plies.checked_div(self.opened).unwrap_or(1) as u8
    }

    pub fn team_nodes(&self) -> u64 {
        self.worker.team_nodes()
    }

    #[inline(always)]
    pub fn is_aborted(&self) -> bool {
        self.worker.shared.stop_condition.is_aborted()
    }

    /// The visits soon run out if the best line ends in a solved position, where they cost nothing.
    pub fn has_visits_left(&self) -> bool {
        self.last_root.map_or(0, |root| root.visits()).max(self.own_visits) < MAX_VISITS
    }

    /// Grows the tree a little, and returns the root's branch without the excluded moves. The steps
    /// serve the lines by turns: the one for the second line skips the favourite move, and so on.
    pub fn step(&mut self) -> Branch {
        let Subject { board, excluded, lines } = self.subject;
        // The tree has no answer while another thread writes the root.
        let known = self.last_root.into_iter().chain(self.tree.get(self.subject.key()));
        let mut branch = known.max_by_key(Branch::visits).unwrap_or_else(|| {
            let own = self.worker.estimate(board);
            self.open(board, own, 0)
        });
        let ahead = &branch.without(excluded).ranking()[..self.steps % lines];
        self.skipped = ahead.iter().fold(excluded, |set, &it| set | branch.square(it).bit());
        self.steps += 1;
        let visits = 1 + self.own_visits / (VISITS_PER_STEP * lines as u32);
        self.own_visits += visits;
        let until = (branch.visits() + visits).min(MAX_VISITS);
        self.worker.kernel.enter(
            #[inline(always)]
            || self.grow(board, &mut branch, until, Path { plies: 0, goal: 0 }),
        );
        self.last_root.insert(branch).without(excluded)
    }

    /// The line of favourite moves after a move of the root, and the board that it ends on. It is
    /// at most `plies` long, not counting passes.
    pub fn line_after(&self, first: Square, plies: u8) -> (Vec<Move>, Board) {
        let favourite = |board| {
            let solved = self.worker.shared.table.get(board);
            let grown = || self.tree.get(board).map(|it| it.square(it.favourite().0));
            solved.and_then(|entry| entry.best_move_by(Draft::Exact)).or_else(grown)
        };
        follow(self.worker.kernel.play(self.subject.board, first), plies.into(), favourite)
    }

    /// The value of a board once it has had `until` visits. `own` is what was known of it before.
    fn visit(&mut self, board: Board, own: i32, until: u32, path: Path) -> i32 {
        self.worker.kernel.enter(
            #[inline(always)]
            move || {
                self.worker.count_nodes(Part::Upper, 1);
                if until >= VISITS_TO_SOLVE[board.empties() as usize] {
                    return self.solve(board, own);
                }
                // A first visit seldom finds the board in the tree, so it does not wait for memory
                // to say so, but asks when it has scored the moves.
                let is_first = until == 1;
                let mut branch = if !is_first && let Some(branch) = self.tree.get(board) {
                    branch
                } else if let Some(score) = self.without_a_branch(board, own, until, path) {
                    return score;
                } else {
                    let opened = self.open(board, own, path.plies);
                    self.tree.get(board).unwrap_or(opened)
                };
                self.grow(board, &mut branch, until, path);
                branch.value()
            },
        )
    }

    #[inline(always)]
    fn grow(&mut self, board: Board, branch: &mut Branch, until: u32, mut path: Path) {
        let is_shared = until >= MIN_SHARED_VISITS && self.worker.shared.team.has_helpers();
        let key = if path.plies == 0 { self.subject.key() } else { board };
        while branch.visits() < until && self.worker.check_abort().is_ok() {
            let place = if path.plies == 0 {
                let contenders = branch.without(self.skipped);
                path.goal = contenders.best_score();
                contenders.most_urgent(ROOT_BREADTH)
            } else {
                let lead = (branch.best_score() - path.goal).clamp(-MAX_LEAD, MAX_LEAD);
                branch.most_urgent(-lead * LEAD_PERCENT / 100)
            };
            let child = self.worker.kernel.play(board, branch.square(place));
            self.tree.prefetch(self.worker.kernel, child);
            branch.count_batch(place, until);
            if is_shared {
                self.tree.put(key, *branch);
            }
            let onward = Path { plies: path.plies + 1, goal: -path.goal };
            let score = -self.visit(child, -branch.score(place), branch.visits_of(place), onward);
            if is_shared
                && let Some(newer) = self.tree.get(key)
                && newer.visits() >= branch.visits()
            {
                *branch = newer;
            }
            if !self.is_aborted() {
                branch.set_score(place, score);
            }
        }
        self.tree.put(key, *branch);
    }

    /// The exact score of a board, or the `guess` if the search is over first. The transposition table
    /// keeps it for later visits.
    fn solve(&mut self, board: Board, guess: i32) -> i32 {
        let solved = search_around(guess, Draft::Exact, |window| {
            self.worker.search(board, Draft::Exact, window).map(|score| (score, ()))
        });
        solved.map_or(guess, |(score, ())| score)
    }

    /// The value of a board that needs no branch: its game is soon over, or the mover must pass.
    #[inline(always)]
    fn without_a_branch(&mut self, board: Board, own: i32, until: u32, path: Path) -> Option<i32> {
        let kernel = self.worker.kernel;
        if kernel.moves(board) != 0 {
            wipe_out::scan(kernel, board, Reach::usual(SCANNED_PLIES))
        } else if kernel.moves(board.passed()) == 0 {
            Some(board.final_margin() * DISC)
        } else {
            Some(-self.visit(board.passed(), -own, until, Path { goal: -path.goal, ..path }))
        }
    }

    /// Scores every move of a board that is `plies` from the root.
    fn open(&mut self, board: Board, own: i32, plies: u32) -> Branch {
        let (kernel, worker) = (self.worker.kernel, &mut *self.worker);
        self.opened += 1;
        self.opened_plies += u64::from(plies) + 1;
        kernel.enter(
            #[inline(always)]
            move || {
                let mut children = Children::new();
                for square in squares(kernel.moves(board)) {
                    let child = kernel.play(board, square);
                    worker.prefetch_estimate(child);
                    children.push(Child::new(child, square));
                }
                worker.count_nodes(Part::Evaluated, children.len() as u64);
                for child in &mut children {
                    child.cost = worker.estimate(child.board);
                }
                if children.len() > MAX_MOVES {
                    children.sort_by_key(|child| child.cost);
                    children.truncate(MAX_MOVES);
                }
                let usual = worker.shared.fitted.margins.by_empties[board.empties() as usize];
                let deviation = i32::from(usual) * probcut::caution_by_discs(board) / 100;
                Branch::new(own, &children, deviation)
            },
        )
    }
}
