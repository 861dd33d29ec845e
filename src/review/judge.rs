//! Scoring the moves of a game, from the last to the first, so that the scores add up.
//!
//! A played move is worth what the position after it is worth, and a position is worth the better
//! of the played move and its best rival. Only the rivals are searched. Whatever a later search or
//! proof shows therefore flows back, and the losses add up to the result.
//!
//! A loss then rests on two estimates: that of the rival, and that of the later position where best
//! play leaves the game. If the loss is larger than their error, either the move was bad or one of
//! them is wrong, so both are searched deeper until they stop changing. Near the end of the game, a
//! move that may have changed the result is solved.
//!
//! In the opening the book supplies the rivals. Its scores and the review's own differ a little
//! where the game leaves the book, and that difference must not count as anybody's error.

use super::verdict::error_of_a_loss;
use crate::board::{Bitboard, Move, Position};
use crate::book::{Book, Contempt};
use crate::engine::Engine;
use crate::eval::{DISC, MAX_SCORE, Score};
use crate::search::{Analysis, Certainty, Limits, Line, Stop};

/// Each entry is one search of a position: its extra depth in plies, and its share of a time or
/// node limit in quarters. Each search builds on the table of the one before.
const LOOKS: [(u8, u8); 3] = [(0, 1), (2, 1), (4, 2)];
/// An estimate that a deeper search changes by no more than this is trusted.
const STEADY: i32 = DISC;
/// A game is close if its score lies within this many errors of a draw. A move near the end is
/// solved unless it keeps a larger lead, or even the best move trails by more.
const ERRORS_IN_A_CLOSE_GAME: i32 = 3;

/// How hard a review looks. With the default, a game takes about a second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// For each move that is estimated. The default is depth 12. A move whose verdict is in doubt
    /// is searched deeper than the depth, or solved, but never beyond a time or a node limit.
    pub limits: Limits,
    /// Moves with at most this many empties before them are solved, whatever the limits. The
    /// default is 20.
    pub solve_from: u32,
}

impl Settings {
    pub(crate) const DEFAULT_DEPTH: u8 = 12;
    pub(crate) const DEFAULT_SOLVE_FROM: u32 = 20;
}

impl Default for Settings {
    fn default() -> Settings {
        let limits = Limits::depth(Settings::DEFAULT_DEPTH);
        Settings { limits, solve_from: Settings::DEFAULT_SOLVE_FROM }
    }
}

/// The most empties at which a review of this depth solves a close game. Those proofs take about as
/// long as all of its estimates.
fn close_games_solved_from(depth: u8) -> u32 {
    (u32::from(depth) + 12).min(u32::from(depth) / 2 + 18)
}

/// Judges one line of moves. A method returns `None` once it is stopped.
pub(crate) struct Judge<'a> {
    engine: &'a mut Engine,
    settings: Settings,
    book: Option<&'a Book>,
    stop: &'a Stop,
    nodes: u64,
    /// The position where the line ends, and then ever earlier ones.
    steps: Vec<Step>,
}

/// A position of the line, and what is known of it.
struct Step {
    position: Position,
    /// The played move, scored by the step after it. There is none where the line ends.
    played: Option<Line>,
    /// The squares of the played move and of its mirror images. These are the same move, so no
    /// estimate may put one above another.
    equals: Bitboard,
    /// The best of the other moves, once it has been searched.
    searched: Option<Line>,
    /// The same by the book, if that knows better.
    booked: Option<Booked>,
    /// How many times the position has been searched.
    looks: usize,
    /// Whether another look would be wasted.
    is_steady: bool,
    /// Whether the position is searched no further, because it is proven or because an earlier
    /// review has supplied its score.
    is_final: bool,
}

/// What the book says of a step.
struct Booked {
    rival: Line,
    /// By how much the played move is worse, in hundredths of a disc, if the book knows it too.
    loss: Option<i32>,
}

impl Step {
    fn new(position: Position, played: Option<Line>) -> Step {
        let image = |turn| Some(position.play(turn)?.board().canonical());
        let own = played.as_ref().and_then(|played| image(played.first_move));
        let (equals, rivals): (Vec<Move>, Vec<Move>) =
            position.legal_moves().partition(|&turn| image(turn) == own);
        let equals = equals.into_iter().map(Move::bit).sum();
        let is_final = rivals.is_empty() || played.as_ref().is_some_and(is_a_wipe_out);
        Step {
            position,
            played,
            equals,
            searched: None,
            booked: None,
            looks: 0,
            is_steady: is_final,
            is_final,
        }
    }

    /// The best of the other moves, if one is known.
    ///
    /// The book's rival may put the played move in the wrong only as far as a comparison on one
    /// scale bears out: the book's own, or else that of two searches. Beyond that, and beyond the
    /// error of any estimate, its score gives way.
    fn rival(&self) -> Option<Line> {
        let is_proven = self.searched.as_ref().is_some_and(Line::is_exact);
        let Some(Booked { rival, loss }) = self.booked.as_ref().filter(|_| !is_proven) else {
            return self.searched.clone();
        };
        let Some(played) = self.played.as_ref().filter(|it| !it.is_exact()) else {
            return Some(rival.clone());
        };
        let own = played.score.hundredths();
        let searched_loss = || Some(self.searched.as_ref()?.score.hundredths() - own);
        let error = error_of_a_loss(rival.certainty);
        let highest = own + loss.or_else(searched_loss).map_or(error, |loss| loss.max(error));
        if rival.score.hundredths() <= highest {
            return Some(rival.clone());
        }
        let score = Score::from_hundredths(highest);
        Some(Line { score, certainty: played.certainty, ..rival.clone() })
    }

    /// The better of the played move and its rival, unless the game is over. Its score is the
    /// position's, which is proven only if both moves are, or if the better one takes every disc.
    fn best(&self) -> Option<Line> {
        let (Some(played), Some(rival)) = (&self.played, &self.rival()) else {
            return self.played.clone().or_else(|| self.rival());
        };
        let better = if self.rival_is_better() { rival } else { played };
        let certainty = match rival.certainty {
            _ if is_a_wipe_out(better) => Certainty::Exact,
            Certainty::Exact | Certainty::WinLossDraw if !played.is_exact() => played.certainty,
            Certainty::Book(_) if !better.is_exact() => better.certainty,
            of_the_rival => of_the_rival,
        };
        Some(Line { certainty, ..better.clone() })
    }

    fn rival_is_better(&self) -> bool {
        self.rival().map(|it| it.score) > self.played.as_ref().map(|it| it.score)
    }

    /// The line of the move that leads here.
    fn reached_by(&self, turn: Move) -> Line {
        let margin = || Score::from_discs(self.position.board().final_margin());
        match self.best() {
            Some(best) => Line::through(&[turn], best.score, best.certainty, &best.moves),
            None => Line::through(&[turn], margin(), Certainty::Exact, &[]),
        }
    }

    /// The scores of the played move and of the best move, in hundredths of a disc.
    fn scores(&self) -> Option<(i32, i32)> {
        let played = self.played.as_ref()?.score;
        let best = self.rival().map_or(played, |rival| rival.score.max(played));
        Some((played.hundredths(), best.hundredths()))
    }
}

impl<'a> Judge<'a> {
    /// A judge of the line that leads to `end`. `known` is the best line from there, if an earlier
    /// review has found it.
    pub fn new(
        engine: &'a mut Engine,
        settings: Settings,
        book: Option<&'a Book>,
        stop: &'a Stop,
        end: Position,
        known: Option<Line>,
    ) -> Judge<'a> {
        // So that no verdict depends on what the engine did before.
        engine.clear();
        let mut last = Step::new(end, None);
        if known.is_some() {
            last = Step { searched: known, is_steady: true, is_final: true, ..last };
        }
        Judge { engine, settings, book, stop, nodes: 0, steps: vec![last] }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The position, the played line and the best line of each move so far, the last move first.
    pub fn verdicts(&self) -> impl Iterator<Item = (Position, Line, Line)> {
        let verdict = |step: &Step| Some((step.position, step.played.clone()?, step.best()?));
        self.steps.iter().filter_map(verdict)
    }

    /// Judges the move before those so far, which may also change their verdicts.
    pub fn add_earlier(&mut self, position: Position, turn: Move) -> Option<()> {
        let index = self.steps.len();
        let is_solved = position.empties() <= self.settings.solve_from;
        if index == 1 && !is_solved {
            self.consult_book(0);
            if !self.steps[0].is_final {
                self.look(0)?;
            }
        }
        self.steps.push(Step::new(position, Some(self.steps[index - 1].reached_by(turn))));
        if !is_solved {
            self.consult_book(index);
        }
        let outcome = if is_solved || self.needs_a_proof(index) {
            self.solve_up_to(index)
        } else if self.steps[index].is_final {
            Some(())
        } else {
            self.look(index)
        };
        if outcome.is_none() {
            // A move whose rivals have had no search has no verdict.
            self.steps.pop();
        }
        outcome?;
        self.resolve_doubts()
    }

    /// Takes a step's rival from the book. If that knows the played move too, or there is none, the
    /// step needs no search.
    fn consult_book(&mut self, index: usize) {
        let step = &mut self.steps[index];
        let Some(book) = self.book.filter(|_| !step.is_final) else { return };
        let planned = self.engine.planned_nodes(&step.position, &self.settings.limits);
        let advice = book.advice(&step.position, self.engine.evaluator(), planned);
        let (equals, rivals): (Vec<_>, Vec<_>) =
            advice.into_iter().partition(|it| it.line.first_move.bit() & step.equals != 0);
        let Some(rival) = rivals.into_iter().next().filter(|it| it.work >= planned) else { return };
        let loss = |own: &Line| rival.line.score.hundredths() - own.score.hundredths();
        let loss = equals.first().map(|own| loss(&own.line));
        step.is_final = loss.is_some() || step.played.is_none();
        step.is_steady = step.is_final;
        let rival = book.continued(&step.position, rival.line, Contempt::default());
        step.booked = Some(Booked { rival, loss });
    }

    /// Searches again wherever a verdict is in doubt. Each search may raise doubts elsewhere.
    fn resolve_doubts(&mut self) -> Option<()> {
        loop {
            let mut moves = 1..self.steps.len();
            if let Some(index) = moves.clone().find(|&index| self.needs_a_proof(index)) {
                self.solve_up_to(index)?;
            } else if let Some(index) = moves.find_map(|index| self.shaky_estimate_behind(index)) {
                self.look(index)?;
            } else {
                return Some(());
            }
        }
    }

    /// Whether a move is near enough the end to be solved, and may have changed the result. A time
    /// or a node limit leaves no room for such a proof.
    fn needs_a_proof(&self, index: usize) -> bool {
        let Limits { depth: Some(depth), time: None, nodes: None, .. } = self.settings.limits
        else {
            return false;
        };
        let step = &self.steps[index];
        let close = ERRORS_IN_A_CLOSE_GAME * error_of_a_loss(Certainty::Depth(depth));
        !step.is_final
            && step.position.empties() <= close_games_solved_from(depth)
            && step.scores().is_some_and(|(played, best)| played <= close && best >= -close)
    }

    /// The step to search again if a move's loss exceeds the error. The loss rests on two
    /// estimates, and this picks the one with fewer searches. It is `None` if both are steady.
    fn shaky_estimate_behind(&self, index: usize) -> Option<usize> {
        let step = &self.steps[index];
        let (played, best) = step.scores().filter(|(played, best)| played < best)?;
        if best - played <= error_of_a_loss(step.best()?.certainty) {
            return None;
        }
        let later = (0..index).rfind(|&later| self.steps[later].rival_is_better());
        let shaky = later.into_iter().chain([index]).filter(|&it| !self.steps[it].is_steady);
        shaky.min_by_key(|&it| self.steps[it].looks)
    }

    /// Gives the rivals of a step's move their next search.
    fn look(&mut self, index: usize) -> Option<()> {
        let Step { position, looks, .. } = self.steps[index];
        let (deeper, quarters) = LOOKS[looks];
        let given = self.settings.limits;
        let horizon = Horizon::new(&position, given.depth);
        let limits = Limits {
            depth: horizon.depth_limit().map(|depth| depth.saturating_add(deeper)),
            time: given.time.map(|time| time / 4 * u32::from(quarters)),
            nodes: given.nodes.map(|nodes| nodes / 4 * u64::from(quarters)),
            ..given
        };
        let mut comparable = None;
        let last = self.search_rivals(index, limits, |step| {
            if horizon.admits(step.certainty) {
                comparable = step.lines.first().cloned();
            }
        })?;
        let rival = comparable.filter(|_| !last.is_exact()).unwrap_or(last);

        let step = &mut self.steps[index];
        let change = |old: &Line| (old.score.hundredths() - rival.score.hundredths()).abs();
        step.looks += 1;
        step.is_final = rival.is_exact();
        step.is_steady = step.is_final
            || step.looks == LOOKS.len()
            || step.searched.as_ref().is_some_and(|old| change(old) <= STEADY);
        self.set_rival(index, rival);
        Some(())
    }

    /// Solves a step and all the later ones, the latest first. The table then holds the proof of
    /// each played move while its rivals are searched.
    fn solve_up_to(&mut self, last: usize) -> Option<()> {
        for index in 0..=last {
            let Step { position, played, is_final, .. } = &self.steps[index];
            if *is_final {
                continue;
            }
            // Once the played move is proven, a rival only has to be shown to be no better.
            let rival = if played.as_ref().is_some_and(Line::is_exact) {
                self.search(*position, &Limits::solve(), |_| {})?
            } else {
                self.search_rivals(index, Limits::solve(), |_| {})?
            };
            (self.steps[index].is_steady, self.steps[index].is_final) = (true, true);
            self.set_rival(index, rival);
        }
        Some(())
    }

    /// Takes in a rival's line, and passes the change back through the earlier moves.
    fn set_rival(&mut self, index: usize, rival: Line) {
        self.steps[index].searched = Some(rival);
        for earlier in index + 1..self.steps.len() {
            let turn = self.steps[earlier].played.as_ref().map(|played| played.first_move);
            self.steps[earlier].played = turn.map(|turn| self.steps[earlier - 1].reached_by(turn));
        }
    }

    fn search_rivals(
        &mut self,
        index: usize,
        limits: Limits,
        progress: impl FnMut(&Analysis),
    ) -> Option<Line> {
        let Step { position, equals: excluded, .. } = self.steps[index];
        self.search(
            position,
            &Limits { excluded, multipv: None, is_depth_first: true, ..limits },
            progress,
        )
    }

    /// The best line of a position in which the game is not over.
    fn search(
        &mut self,
        position: Position,
        limits: &Limits,
        progress: impl FnMut(&Analysis),
    ) -> Option<Line> {
        let analysis = self.engine.search_with(&position, limits, self.stop, progress);
        self.nodes += analysis.nodes;
        analysis.lines.into_iter().next().filter(|_| !self.stop.is_raised())
    }
}

/// Whether a move is proven to take every disc, so that no other can be better.
fn is_a_wipe_out(line: &Line) -> bool {
    line.is_exact() && line.score.hundredths() == MAX_SCORE
}

/// Keeps the same parity of empties, and so but for passes the same side to move, where the
/// searches of a game end.
///
/// The search takes out the bias toward either side, but only on average and only as it was
/// measured on the built-in network. At a fixed depth the rest would change sides with every move
/// of the game, and the scores would zigzag. So the depth alternates instead.
struct Horizon {
    limit: Option<u8>,
    is_odd: bool,
}

impl Horizon {
    fn new(position: &Position, limit: Option<u8>) -> Horizon {
        Horizon { limit, is_odd: (position.empties() + u32::from(limit.unwrap_or(0))) % 2 == 1 }
    }

    /// The user's depth, or one ply less if that has the right parity. Depth 1 becomes 2 instead.
    fn depth_limit(&self) -> Option<u8> {
        self.limit.map(|limit| match limit {
            _ if self.admits(Certainty::Depth(limit)) => limit,
            0 | 1 => limit + 1,
            _ => limit - 1,
        })
    }

    fn admits(&self, certainty: Certainty) -> bool {
        match certainty {
            Certainty::Depth(plies) => (plies % 2 == 1) == self.is_odd,
            _ => true,
        }
    }
}
