//! Playing a set of puzzles: each one to the end against the toughest defence, and a missed one again later.
//!
//! As with a game, the page keeps the whole state as a text. Every later release must open it.

use std::collections::{HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::opening::{Attached, Notices, Refusal, readers};
use super::question::{Finding, Question};
use super::saved::Versioned;
use super::state::{Text, json};
use crate::board::{Move, Position, Side};
use crate::collection::puzzles::{effect, meets_task, task};
use crate::collection::{Puzzle, Summary};
use crate::eval::Score;
use crate::game::Game;
use crate::notation::{Hints, Record, board_string, colour, spaced};
use crate::util::edited::quotation;
use crate::util::text::counted;

const VERSION: u32 = 1;
/// The most puzzles in a set. Every request carries the whole set.
const MAX_PUZZLES: usize = 2000;
/// A missed puzzle comes back after this many others, by when its answer must be found again
/// rather than recalled.
const COMES_BACK_AFTER: usize = 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Drill {
    version: u32,
    puzzles: Vec<Item>,
    /// The places of the puzzles that are still to come. The first is on the board.
    queue: VecDeque<usize>,
    attempt: Attempt,
}

#[derive(Serialize, Deserialize)]
struct Item {
    position: Text<Position>,
    /// The game that it is from, as far as its file says.
    source: String,
    misses: u32,
    is_solved: bool,
}

/// The work on the puzzle on the board, since it last came up.
#[derive(Default, Serialize, Deserialize)]
struct Attempt {
    /// The exact score of the puzzle in discs, once the engine has proven it.
    goal: Option<i8>,
    /// The moves of both sides so far, passes included.
    moves: Vec<Text<Move>>,
    /// Whether the last of them is the solver's, and has no answer yet.
    is_waiting: bool,
    /// A way to meet the task. It begins with `moves`, as far as those are right.
    solution: Vec<Text<Move>>,
    /// The place in `moves` of the first wrong one, and the solver's exact score after it.
    slip: Option<(usize, i8)>,
    is_missed: bool,
    shows_answer: bool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum DrillCommand {
    /// Changes nothing.
    Show,
    Play {
        r#move: Text<Move>,
    },
    Learn {
        finding: Finding,
    },
    /// Goes back to the puzzle's start. A miss stays a miss.
    Retry,
    /// Goes back to before the first wrong move, and shows a right one. That counts as a miss.
    ShowAnswer,
    /// Goes to the next puzzle. One that is neither solved nor missed goes to the end of the set.
    Next,
    /// Forgets all that has been solved and missed.
    Restart,
}

/// All that the page shows of a set.
#[derive(Serialize)]
pub(crate) struct DrillView {
    /// To be kept, and sent with the next request.
    saved: String,
    /// What could not be read, in the reply that opens a set.
    notices: Vec<String>,
    solved: usize,
    total: usize,
    count: String,
    /// Absent once the whole set is solved.
    puzzle: Option<PuzzleView>,
}

#[derive(Serialize)]
struct PuzzleView {
    title: String,
    source: String,
    solver: Side,
    task: String,
    verdict: Verdict,
    message: String,
    board: String,
    legal: Vec<Move>,
    /// The discs that were placed since the solver last had the move, or else the last one.
    recent: Vec<Move>,
    wrong: Option<Move>,
    answer: Option<Move>,
    /// The puzzle with the moves so far, as a transcript.
    line: String,
    can_retry: bool,
    can_show_answer: bool,
    question: Option<Question>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Open,
    Missed,
    Solved,
}

/// The puzzle that a record holds: its start if that is an endgame, as in a file with solutions,
/// and otherwise its last position.
fn puzzle_of(record: &Record) -> Result<Position, String> {
    let (start, max) = (record.game.start(), Puzzle::MAX_EMPTIES);
    match if start.empties() <= max { start } else { record.game.position() } {
        end if end.is_over() => Err("its game is over, so it is no puzzle".to_owned()),
        end if end.empties() > max => Err(format!("a puzzle may have up to {max} empty squares")),
        end => Ok(end.play(Move::Pass).unwrap_or(end)),
    }
}

impl Drill {
    /// The puzzles of some files, in their order and without mirror images.
    pub fn open(files: &[Attached], attachment: &[u8]) -> Result<DrillView, String> {
        let (mut puzzles, mut seen, mut notices) = (Vec::new(), HashSet::new(), Notices::default());
        for (origin, reader) in readers(files, attachment, Hints::default())? {
            notices.read(reader, &origin, |record| {
                let position = puzzle_of(&record).map_err(Refusal::Record)?;
                if !seen.insert(position.board().canonical()) {
                    return Err(Refusal::Record("it repeats an earlier puzzle".to_owned()));
                } else if puzzles.len() == MAX_PUZZLES {
                    let why = format!("it has more than the limit of {MAX_PUZZLES} puzzles");
                    return Err(Refusal::All(why));
                }
                let (position, source) = (Text(position), Summary::of(&record).caption());
                puzzles.push(Item { position, source, misses: 0, is_solved: false });
                Ok(())
            })?;
        }
        let notices = notices.for_the_page();
        if puzzles.is_empty() {
            return Err(notices.join("; "));
        }
        let queue = (0..puzzles.len()).collect();
        let drill = Drill { version: VERSION, puzzles, queue, attempt: Attempt::default() };
        Ok(DrillView { notices, ..drill.view()? })
    }

    /// Applies a command to a saved set. The error is a sentence for the user.
    pub fn edit(saved: &str, command: DrillCommand) -> Result<DrillView, String> {
        let unreadable = |error: serde_json::Error| damaged(&quotation(&error.to_string()));
        let Versioned { version } = serde_json::from_str(saved).map_err(unreadable)?;
        if version != VERSION {
            return Err(format!(
                "The set was saved in version {version}, which is unknown to this release."
            ));
        }
        let mut drill: Drill = serde_json::from_str(saved).map_err(unreadable)?;
        if drill.queue.iter().any(|&place| place >= drill.puzzles.len()) {
            return Err(damaged("it points past its puzzles"));
        }
        match (command, drill.game()?) {
            (DrillCommand::Restart, _) => drill.restart(),
            (command, Some(game)) => drill.apply(command, game)?,
            (_, None) => {}
        }
        drill.view()
    }

    /// The puzzle on the board, with the moves so far.
    fn game(&self) -> Result<Option<Game>, String> {
        let Some(&place) = self.queue.front() else { return Ok(None) };
        let mut game = Game::new(self.puzzles[place].position.0);
        let played = self.attempt.moves.iter().try_for_each(|turn| game.play(turn.0));
        played.map(|()| Some(game)).map_err(|_| damaged("a move is illegal"))
    }

    fn restart(&mut self) {
        self.puzzles.iter_mut().for_each(|item| (item.misses, item.is_solved) = (0, false));
        (self.queue, self.attempt) = ((0..self.puzzles.len()).collect(), Attempt::default());
    }

    fn apply(&mut self, command: DrillCommand, mut game: Game) -> Result<(), String> {
        let (item, attempt) = (&mut self.puzzles[self.queue[0]], &mut self.attempt);
        let was_missed = attempt.is_missed;
        match command {
            DrillCommand::Play { r#move: turn } if attempt.is_solvers_turn() => {
                game.play(turn.0).map_err(|why| format!("Cannot play {}: {why}.", turn.0))?;
                attempt.moves.push(turn);
                (attempt.is_waiting, attempt.shows_answer) = (true, false);
            }
            DrillCommand::Learn { finding: Finding::Proven { position, discs, line } }
                if position.0 == game.position() && !attempt.is_solvers_turn() =>
            {
                attempt.learn(&mut game, discs, line)?;
                item.is_solved |= game.position().is_over() && !attempt.is_missed;
            }
            // A move that waits for its verdict cannot be taken back.
            DrillCommand::Retry if attempt.is_solvers_turn() => attempt.go_back(0),
            DrillCommand::ShowAnswer if attempt.can_show_answer(&game) => {
                attempt.go_back(attempt.slip.map_or(attempt.moves.len(), |(place, _)| place));
                (attempt.shows_answer, attempt.is_missed) = (true, true);
            }
            DrillCommand::Next => {
                let (place, is_solved) = (self.queue[0], item.is_solved);
                self.queue.pop_front();
                let later = if was_missed { COMES_BACK_AFTER } else { usize::MAX };
                if !is_solved {
                    self.queue.insert(later.min(self.queue.len()), place);
                }
                self.attempt = Attempt::default();
                return Ok(());
            }
            _ => {}
        }
        if attempt.is_missed && !was_missed && !item.is_solved {
            item.misses = item.misses.saturating_add(1);
        }
        Ok(())
    }

    fn view(&self) -> Result<DrillView, String> {
        let count_of =
            |is_counted: fn(&&Item) -> bool| self.puzzles.iter().filter(is_counted).count();
        let (solved, total) = (count_of(|it| it.is_solved), self.puzzles.len());
        let at_once = count_of(|it| it.is_solved && it.misses == 0);
        let mut count = format!("Solved {solved} of {total}");
        if solved > 0 {
            count += &format!(", {at_once} at the first try");
        }
        if let missed @ 1.. = count_of(|it| !it.is_solved && it.misses > 0) {
            count += &format!("; {missed} to come back");
        }
        let puzzle = self.game()?.map(|game| self.puzzle_view(&game));
        Ok(DrillView { saved: json(self), notices: Vec::new(), solved, total, count, puzzle })
    }

    fn puzzle_view(&self, game: &Game) -> PuzzleView {
        let (place, attempt) = (self.queue[0], &self.attempt);
        let (item, position, solver) =
            (&self.puzzles[place], game.position(), game.start().side_to_move());
        let is_back = item.misses > u32::from(attempt.is_missed);
        let goal = attempt.goal.map(|discs| Score::from_discs(discs.into()));
        let steps =
            game.positions().iter().zip(game.moves()).rev().filter(|it| *it.1 != Move::Pass);
        let replies = steps.clone().take_while(|it| it.0.side_to_move() != solver).count();
        let (verdict, message) = self.verdict(game);
        PuzzleView {
            title: format!("Puzzle {}{}", place + 1, if is_back { ", again" } else { "" }),
            source: item.source.clone(),
            solver,
            task: goal.map_or(format!("{} to play", colour(solver)), |goal| task(solver, goal)),
            verdict,
            message,
            board: board_string(&position),
            legal: position.legal_moves().filter(|_| attempt.is_solvers_turn()).collect(),
            recent: steps.take(replies.max(1)).map(|it| *it.1).collect(),
            wrong: attempt.slip.and_then(|(place, _)| game.moves().get(place).copied()),
            answer: attempt.answer().first().copied(),
            line: game.to_string(),
            can_retry: attempt.is_solvers_turn() && !game.moves().is_empty(),
            can_show_answer: attempt.can_show_answer(game),
            question: (!attempt.is_solvers_turn())
                .then_some(Question::Prove { position: Text(position), solver: Text(solver) }),
        }
    }

    fn verdict(&self, game: &Game) -> (Verdict, String) {
        let (attempt, solver) = (&self.attempt, game.start().side_to_move());
        let end = game.position().final_margin(solver).filter(|_| !attempt.is_waiting);
        let later = if self.puzzles[self.queue[0]].is_solved { "" } else { " It will come back." };
        let slip = attempt.slip.and_then(|(place, discs)| Some((game.moves().get(place)?, discs)));
        match (slip, end.map(|margin| effect(Score::from_discs(margin)))) {
            (Some((turn, discs)), _) => {
                let effect = effect(Score::from_discs(discs.into()));
                let only = if discs == 0 { "only " } else { "" };
                (Verdict::Missed, format!("Missed: {turn} {only}{effect}.{later}"))
            }
            (None, Some(ending)) if attempt.is_missed => {
                (Verdict::Solved, format!("That is the way: it {ending}.{later}"))
            }
            (None, Some(ending)) => (Verdict::Solved, format!("Solved: your play {ending}.")),
            _ if attempt.shows_answer => {
                (Verdict::Open, format!("The answer: {}", spaced(&attempt.answer())))
            }
            _ if !attempt.is_solvers_turn() => (Verdict::Open, String::new()),
            _ if game.moves().is_empty() => {
                let empties = counted(game.start().empties(), "empty square");
                (Verdict::Open, format!("Play it to the end: {empties}."))
            }
            _ if game.moves().last() == Some(&Move::Pass) => (
                Verdict::Open,
                format!("Right. {} must pass, so go on.", colour(solver.opponent())),
            ),
            _ if game.moves().iter().rev().nth(1) == Some(&Move::Pass) => {
                (Verdict::Open, "Right. You had to pass; now go on.".to_owned())
            }
            _ => (Verdict::Open, "Right. Go on.".to_owned()),
        }
    }
}

fn damaged(why: &str) -> String {
    format!("The saved set is damaged: {why}")
}

impl Attempt {
    /// Whether the engine has nothing to add. The game may be over.
    fn is_solvers_turn(&self) -> bool {
        self.goal.is_some() && !self.is_waiting
    }

    fn can_show_answer(&self, game: &Game) -> bool {
        let has_choice = self.slip.is_some() || !game.position().is_over();
        self.is_solvers_turn() && has_choice && !self.shows_answer
    }

    /// The way on from the board, if the solver has asked for it.
    fn answer(&self) -> Vec<Move> {
        let rest = self.solution.iter().skip(self.moves.len());
        rest.filter(|_| self.shows_answer).map(|turn| turn.0).collect()
    }

    fn go_back(&mut self, moves: usize) {
        self.moves.truncate(moves);
        (self.slip, self.shows_answer) = (None, false);
    }

    /// Takes in the proof of the position on the board: its score in `discs` for the side to move,
    /// and perfect play from there. That judges the solver's last move, and gives the defence.
    fn learn(&mut self, game: &mut Game, discs: i8, line: Vec<Text<Move>>) -> Result<(), String> {
        let (solver, reached) = (game.start().side_to_move(), discs.saturating_neg());
        let is_right = |goal: i8| {
            meets_task(Score::from_discs(reached.into()), Score::from_discs(goal.into()))
        };
        if self.slip.is_none() && self.goal.is_none_or(is_right) {
            self.solution = [&self.moves[..], &line].concat();
        } else if self.slip.is_none() {
            (self.slip, self.is_missed) =
                (Some((self.moves.len().saturating_sub(1), reached)), true);
        }
        (self.goal, self.is_waiting) = (self.goal.or(Some(discs)), false);
        for turn in line {
            if game.position().side_to_move() == solver && turn.0 != Move::Pass {
                break;
            }
            game.play(turn.0).map_err(|why| format!("Cannot play {}: {why}.", turn.0))?;
            self.moves.push(turn);
        }
        Ok(())
    }
}
