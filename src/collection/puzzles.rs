//! Endgame puzzles from the moves that players missed, and the toughest defence against a solver.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use rand::seq::SliceRandom;
use serde::{Serialize, Serializer};

use super::games::{Collection, CollectionError, Filter, Summary, on_engines};
use crate::board::{Move, Position, Side};
use crate::engine::Engine;
use crate::eval::Score;
use crate::game::Game;
use crate::game::tree::{Mark, ROOT, Tree};
use crate::notation::{Metadata, Record, board_string, colour};
use crate::search::{Certainty, Goal, Limits, Line, Stop};
use crate::util::random;

/// Which puzzles are wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzleSettings {
    /// How many empties a puzzle may have. The default is 8 to 16. No puzzle has more than
    /// [`Puzzle::MAX_EMPTIES`].
    pub empties: RangeInclusive<u32>,
    /// The search ends once it has found this many. By default it goes through all the games.
    pub count: Option<usize>,
    /// Takes the games in a random order, so that each seed gives other puzzles within the `count`.
    pub seed: Option<u64>,
}

impl Default for PuzzleSettings {
    fn default() -> PuzzleSettings {
        PuzzleSettings { empties: 8..=16, count: None, seed: None }
    }
}

/// A position in which just one move wins, or just one saves the draw, and a player missed it.
///
/// It serialises to a line of `outflank puzzles`, which the reader takes for the position with its
/// exact scores.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position, as it lay in the game.
    pub position: Position,
    /// Every legal move with its proven score, the right one first.
    pub lines: Vec<Line>,
    /// Perfect play to the end, against the toughest defence.
    pub solution: Vec<Move>,
    /// A solver who guessed every move of the solution would get through with a chance of one in 2
    /// to this power.
    pub difficulty: f64,
    /// The move that was played in its place, with its proven score.
    pub played: Line,
    /// The game that it is from.
    pub game: Summary,
}

impl Puzzle {
    /// With more empties, proving every move would keep a solver waiting.
    pub const MAX_EMPTIES: u32 = 24;

    /// The one right move, with its score.
    pub fn answer(&self) -> &Line {
        &self.lines[0]
    }

    /// As in `Black to play and win`.
    pub fn task(&self) -> String {
        task(self.position.side_to_move(), self.answer().score)
    }

    /// The position with the score of every move, as OBF holds it.
    pub fn problem(&self) -> Record {
        let scores = self.lines.iter().map(|it| (it.first_move, it.score.discs() as i32)).collect();
        Record { scores, ..self.position.into() }
    }

    /// The position with the solution as its main line, and the game's move as a variation.
    pub fn record(&self) -> Record {
        let mut tree = Tree::of(&Game::new(self.position));
        tree.annotation_mut(ROOT).add_comment(&format!("{}.", self.task()));
        let (answer, played) = (self.answer(), &self.played);
        let lines = [
            (&self.solution, Mark::GOOD, format!("The only move that {}.", effect(answer.score))),
            (
                &played.moves,
                Mark::POOR,
                format!("Played in the game. It {}.", effect(played.score)),
            ),
        ];
        for (moves, mark, comment) in lines {
            let play = |node, &turn| tree.play(node, turn).expect("a proven line is legal");
            moves.iter().fold(ROOT, play);
            let first = *tree[ROOT].children.last().expect("a line has a move");
            tree.annotation_mut(first).marks.push(mark);
            tree.annotation_mut(first).add_comment(&comment);
        }
        let Summary { black, white, event, date, .. } = self.game.clone();
        let metadata = Metadata { black, white, event, date, ..Metadata::default() };
        Record { metadata, ..tree.into() }
    }
}

/// What a solver must do in a position with this exact score.
pub(crate) fn task(side: Side, score: Score) -> String {
    match score.discs() as i32 {
        1.. => format!("{} to play and win", colour(side)),
        0 => format!("{} to play and draw", colour(side)),
        discs => format!("{} to play and lose by only {}", colour(side), -discs),
    }
}

/// What a move with this exact score does, as in `wins by 4`.
pub(crate) fn effect(score: Score) -> String {
    match score.discs() as i32 {
        discs @ 1.. => format!("wins by {discs}"),
        0 => "draws".to_owned(),
        discs => format!("loses by {}", -discs),
    }
}

/// Whether a score meets the task of a position whose exact score is `best`. Any win will do.
pub(crate) fn meets_task(score: Score, best: Score) -> bool {
    score >= best || score > Score::default()
}

/// Perfect play from a position to the end of the game.
pub(crate) struct Solution {
    /// For the side to move.
    pub score: Score,
    pub moves: Vec<Move>,
    difficulty: f64,
}

/// Proves things about endgames. A method returns `None` once it is stopped.
pub(crate) struct Prover<'a> {
    pub engine: &'a mut Engine,
    pub stop: &'a Stop,
}

impl Prover<'_> {
    /// 1, 0 or -1, as the side to move wins, draws or loses.
    fn result(&mut self, position: &Position) -> Option<i32> {
        let limits = Limits { goal: Goal::WinLossDraw, ..Limits::default() };
        let analysis = self.engine.search_with(position, &limits, self.stop, |_| {});
        analysis.is_proven_for(&limits).then(|| analysis.score.hundredths().signum())
    }

    /// Every move with its exact score: the best first, and equal ones from a1 to h8.
    fn lines(&mut self, position: &Position) -> Option<Vec<Line>> {
        let limits = Limits::solve().for_all_moves();
        let mut analysis = self.engine.search_with(position, &limits, self.stop, |_| {});
        analysis.lines.sort_by_key(|line| (-line.score, line.first_move));
        analysis.is_proven_for(&limits).then_some(analysis.lines)
    }

    /// Plays a position out. The solver makes a best move. So does the defender, who of several
    /// takes the one after which the solver is least likely to guess right.
    pub fn solution(&mut self, start: Position, solver: Side) -> Option<Solution> {
        let (mut position, mut lines) = (start, self.lines(&start)?);
        let end = || Score::from_discs(start.board().final_margin());
        let score = lines.first().map_or_else(end, |best| best.score);
        let mut solution = Solution { score, moves: Vec::new(), difficulty: 0.0 };
        while let Some(best) = lines.first() {
            let is_solvers_turn = position.side_to_move() == solver;
            let equals = lines.iter().take_while(|line| line.score == best.score);
            let mut choices = Vec::new();
            for line in equals.take(if is_solvers_turn { 1 } else { usize::MAX }) {
                let next = position.play(line.first_move)?;
                choices.push((line.first_move, next, self.lines(&next)?));
            }
            if is_solvers_turn {
                solution.difficulty += guesswork(&lines);
            }
            let toughest = |one: &(_, _, Vec<Line>), other: &(_, _, Vec<Line>)| {
                guesswork(&other.2).total_cmp(&guesswork(&one.2))
            };
            let turn;
            (turn, position, lines) = choices.into_iter().min_by(toughest)?;
            solution.moves.push(turn);
        }
        Some(solution)
    }

    /// The puzzles of one game, the earliest first, among the positions that are wanted.
    fn puzzles_in(
        &mut self,
        game: &Game,
        is_wanted: impl Fn(&Position) -> bool,
        summary: impl Fn() -> Summary,
    ) -> Option<Vec<Puzzle>> {
        let (mut puzzles, mut known) = (Vec::new(), None::<(Position, i32)>);
        // Backward, so that each proof finds the later ones in the table.
        for (pair, &turn) in game.positions().windows(2).zip(game.moves()).rev() {
            let (position, next) = (pair[0], pair[1]);
            if !is_wanted(&position) || position.legal_moves().nth(1).is_none() {
                continue;
            }
            let reached = match known {
                Some((later, result)) if later == next => -result,
                _ => -self.result(&next)?,
            };
            let possible = if reached > 0 { reached } else { self.result(&position)? };
            known = Some((position, possible));
            if possible == reached {
                continue;
            }
            let lines = self.lines(&position)?;
            if meets_task(lines[1].score, lines[0].score) {
                continue;
            }
            let played = lines.iter().find(|line| line.first_move == turn)?.clone();
            let Solution { moves: solution, difficulty, .. } =
                self.solution(position, position.side_to_move())?;
            let difficulty = (10.0 * difficulty).round() / 10.0;
            puzzles.push(Puzzle { position, lines, solution, difficulty, played, game: summary() });
        }
        puzzles.reverse();
        Some(puzzles)
    }
}

/// The bits that it takes to guess a move that meets the task, among these scored moves.
fn guesswork(lines: &[Line]) -> f64 {
    let right = lines.iter().filter(|line| meets_task(line.score, lines[0].score)).count();
    if right == 0 { 0.0 } else { (lines.len() as f64 / right as f64).log2() }
}

impl Collection {
    /// Finds puzzles, the easiest first. With a player in the filter, only that player's misses
    /// count. No puzzle is a mirror image of another.
    ///
    /// Each of the `engines` works on a game of its own, and their number does not change the
    /// result. `progress` gets the games done, all the games, and the puzzles found. Once `stop` is
    /// raised, the result is the puzzles so far.
    ///
    /// ```
    /// use outflank::collection::{Collection, Filter, PuzzleSettings};
    /// use outflank::{Engine, Game, Options, Stop};
    ///
    /// let game: Game = "f5d6c3d3c4f4f6g5e6f7d7c5g3f3c6e7f8b4g6b6e8c7h4c8b3d2d8g8a4a5a3b5g4e3f2g2\
    ///     e2e1c1d1h1g1c2f1g7b2a1a2b1h8h7h6h5h2h3a6a7a8b7b8".parse()?;
    /// let mut games = Collection::default();
    /// games.add(&game.into())?;
    /// let (filter, settings) = (Filter::default(), PuzzleSettings::default());
    /// let engines = &mut [Engine::new(Options::default())?];
    /// for puzzle in games.puzzles(&filter, &settings, engines, &Stop::default(), |_, _, _| {})? {
    ///     println!("{}: {}", puzzle.task(), puzzle.answer().first_move);
    ///     assert!(puzzle.played.score < puzzle.answer().score);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn puzzles(
        &self,
        filter: &Filter,
        settings: &PuzzleSettings,
        engines: &mut [Engine],
        stop: &Stop,
        mut progress: impl FnMut(usize, usize, usize) + Send,
    ) -> Result<Vec<Puzzle>, CollectionError> {
        let selection = self.select(filter)?;
        let games = self.drawn(filter, settings.seed)?;
        let search = |engine: &mut Engine, index: usize| {
            let entry = &self.entries[index];
            let is_wanted = |position: &Position| {
                settings.empties.contains(&position.empties())
                    && position.empties() <= Puzzle::MAX_EMPTIES
                    && selection.has_side(entry, position.side_to_move())
            };
            Prover { engine, stop }.puzzles_in(&entry.game(), is_wanted, || self.summary(index))
        };
        let (mut puzzles, mut seen, mut done) = (Vec::new(), HashSet::new(), 0);
        let wanted = settings.count.unwrap_or(usize::MAX);
        on_engines(engines, &games, search, |found| {
            let Some(found) = found else { return ControlFlow::Break(()) };
            let is_new = |puzzle: &Puzzle| seen.insert(puzzle.position.board().canonical());
            puzzles.extend(found.into_iter().filter(is_new));
            puzzles.truncate(wanted);
            done += 1;
            progress(done, games.len(), puzzles.len());
            let is_over = puzzles.len() == wanted || stop.is_raised();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        puzzles.sort_by(|one, other| {
            let by_empties = one.position.empties().cmp(&other.position.empties());
            one.difficulty.total_cmp(&other.difficulty).then(by_empties)
        });
        Ok(puzzles)
    }

    /// The places of a filter's games, which a seed shuffles.
    pub(crate) fn drawn(
        &self,
        filter: &Filter,
        seed: Option<u64>,
    ) -> Result<Vec<usize>, CollectionError> {
        let mut games: Vec<usize> = self.selected(self.select(filter)?).collect();
        if let Some(seed) = seed {
            games.shuffle(&mut random::stream(seed, 0));
        }
        Ok(games)
    }
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            board: String,
            side: Side,
            r#move: Move,
            score: Score,
            exact: bool,
            certainty: Certainty,
            pv: &'a [Move],
            empties: u32,
            difficulty: f64,
            played: Move,
            played_score: Score,
            game: &'a Summary,
            moves: &'a [Line],
        }
        let object = Object {
            board: board_string(&self.position),
            side: self.position.side_to_move(),
            r#move: self.answer().first_move,
            score: self.answer().score,
            exact: self.answer().is_exact(),
            certainty: self.answer().certainty,
            pv: &self.solution,
            empties: self.position.empties(),
            difficulty: self.difficulty,
            played: self.played.first_move,
            played_score: self.played.score,
            game: &self.game,
            moves: &self.lines,
        };
        object.serialize(serializer)
    }
}
