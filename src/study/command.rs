//! What the user can do to a game.

use serde::Deserialize;

use super::play::Challenge;
use super::question::Finding;
use super::state::{Mode, Study, Text};
use crate::board::{Move, Position, Symmetry};
use crate::game::tree::{Mark, NodeId, ROOT};
use crate::game::{Game, IllegalMove};
use crate::notation::colour;
use crate::util::text::counted;

/// The most characters in a comment that is typed. Every request carries the whole game.
const MAX_COMMENT_LENGTH: usize = 20_000;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Command {
    /// Changes nothing.
    Show,
    Play {
        r#move: Text<Move>,
    },
    /// Plays several moves, such as an expected line.
    PlayLine {
        moves: Vec<Text<Move>>,
    },
    Goto {
        node: NodeId,
    },
    Step {
        to: Step,
    },
    /// Goes to where the game has an image of this position, and turns the board to look like it.
    Seek {
        seen: Text<Position>,
    },
    /// Makes the line on the board the main one.
    Promote,
    /// Removes the last move on the board, and all that follows it.
    Delete,
    /// Replaces the comment on a move, or at the root on the game. `is_sequel` says that the user
    /// is still typing the same text, which is then undone as one.
    Comment {
        node: NodeId,
        text: String,
        is_sequel: bool,
    },
    /// Gives the last move on the board a mark such as `?` in place of any other, or takes it away
    /// if the move has it already.
    Mark {
        mark: Sign,
    },
    /// Replaces the position of a game that has no moves.
    SetUp {
        position: Text<Position>,
    },
    Undo,
    Redo,
    /// Turns the board on the screen by a quarter, clockwise.
    Turn,
    /// Exchanges left and right on the screen.
    Mirror,
    /// Has the engine judge the main line.
    Review,
    /// Asks for a better move than the last one on the board.
    Retry,
    /// Asks for a better move than each mistake in turn.
    TryMistakes,
    ShowAnswer,
    /// Ends a review, a retry or a game against the engine.
    Analyse,
    /// Begins a game against a level.
    Challenge(Challenge),
    TakeBack,
    Hint,
    /// Takes the time that the person has thought off the clock.
    Spend {
        milliseconds: u32,
    },
    Learn {
        finding: Finding,
    },
}

/// A mark as people write it, such as `?!`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Sign(Mark);

impl TryFrom<String> for Sign {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Sign, &'static str> {
        let found = Mark::SIGNS.iter().find(|(sign, _)| *sign == text);
        found.map(|&(_, mark)| Sign(mark)).ok_or("there is no such mark")
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Start,
    Back,
    Forward,
    End,
    /// To the line before this one, at the nearest fork.
    PreviousLine,
    NextLine,
    NextMistake,
}

impl Command {
    /// The error is a sentence for the user. So is the result, if the board would not show what the
    /// command has done.
    pub fn apply(self, study: &mut Study) -> Result<Option<String>, String> {
        let (mut history, mut remark) = (std::mem::take(&mut study.history), None);
        let is_sequel =
            matches!(self, Command::Learn { .. } | Command::Comment { is_sequel: true, .. });
        match self {
            Command::Challenge(challenge) => {
                *study = challenge.begin(study)?;
                return Ok(None);
            }
            Command::Undo | Command::Redo => {
                leave_retry(study);
                let is_undo = matches!(self, Command::Undo);
                if is_undo { history.undo(study)? } else { history.redo(study)? }
            }
            _ => {
                remark = matches!(self, Command::Delete).then(|| deletion(study)).flatten();
                let before = study.clone();
                self.change(study)?;
                history.record(before, study, is_sequel);
            }
        }
        study.history = history;
        if study.mode == Mode::Reviewing && study.unreviewed().is_empty() {
            study.mode = Mode::Analysing;
        }
        Ok(remark)
    }

    fn change(self, study: &mut Study) -> Result<(), String> {
        match self {
            // The last three are not recorded in the history, so `apply` has done them.
            Command::Show | Command::Challenge(_) | Command::Undo | Command::Redo => {}
            Command::Play { r#move: Text(turn) } if study.is_retrying() => attempt(study, turn)?,
            Command::Play { r#move: Text(turn) } => play_by_hand(study, turn)?,
            Command::PlayLine { moves } => {
                if !study.is_free() {
                    study.mode = Mode::Analysing;
                }
                for Text(turn) in moves.into_iter().filter(|turn| turn.0 != Move::Pass) {
                    play(study, turn)?;
                }
            }
            Command::Goto { node } | Command::Comment { node, .. }
                if !study.tree.contains(node) =>
            {
                return Err("There is no such move.".to_owned());
            }
            Command::Step { to: Step::NextMistake } if study.is_retrying() => study.retry_next(),
            Command::Goto { .. } | Command::Step { .. } if study.is_retrying() => {}
            Command::Goto { node } => study.current = node,
            Command::Step { to } => study.current = destination(study, to),
            Command::Seek { seen: Text(seen) } => seek(study, seen)?,
            Command::Promote => study.promote(),
            Command::Delete => {
                leave_retry(study);
                study.remove(study.last_choice(study.current));
            }
            Command::Comment { node, text, .. } => comment(study, node, text)?,
            Command::Mark { mark: Sign(mark) } => toggle_mark(study, mark)?,
            Command::SetUp { position: Text(position) } => study.set_up(position)?,
            Command::Turn => study.orientation = study.orientation.then(Symmetry::QUARTER_TURN),
            Command::Mirror => study.orientation = study.orientation.then(Symmetry::LEFT_TO_RIGHT),
            Command::Review => study.mode = Mode::Reviewing,
            Command::Retry => {
                let mistake = study.move_to_retry();
                study.retry(mistake.ok_or("No review has found a better move than this.")?, None);
            }
            Command::TryMistakes => {
                let first = study.mistakes().next();
                study.retry(first.ok_or("No review has found a mistake in this game.")?, Some(0));
            }
            Command::ShowAnswer => {
                study.update_tries(|tries| (tries.is_shown, tries.attempt) = (true, None));
            }
            Command::Analyse => study.mode = Mode::Analysing,
            Command::TakeBack => {
                study.remove(study.own_last_move().ok_or("You have made no move to take back.")?);
            }
            Command::Hint if study.can_hint() => study.set_hint(None),
            Command::Hint => return Err("A hint is for your own turn in a game.".to_owned()),
            Command::Spend { milliseconds } => study.spend(milliseconds),
            Command::Learn { finding } => learn(study, finding)?,
        }
        Ok(())
    }
}

/// Says how much goes with the last move on the board, since most of that is out of sight.
fn deletion(study: &Study) -> Option<String> {
    let node = study.last_choice(study.current);
    let (_, turn) = study.step(node)?;
    Some(match study.tree.in_order_from(node).len() - 1 {
        0 => format!("Deleted {turn}."),
        later => format!("Deleted {turn} and {} after it.", counted(later, "move")),
    })
}

fn comment(study: &mut Study, node: NodeId, text: String) -> Result<(), String> {
    let comment = &mut study.tree.annotation_mut(node).comment;
    // A longer comment from a file can still be shortened.
    if text.chars().count() > MAX_COMMENT_LENGTH.max(comment.chars().count()) {
        return Err(format!("A comment may have up to {MAX_COMMENT_LENGTH} characters."));
    }
    *comment = text;
    Ok(())
}

fn toggle_mark(study: &mut Study, mark: Mark) -> Result<(), String> {
    let node = Some(study.last_choice(study.current)).filter(|&node| node != ROOT);
    let marks = &mut study.tree.annotation_mut(node.ok_or("There is no move to mark.")?).marks;
    let had_it = marks.contains(&mark);
    marks.retain(|other| other.sign().is_none());
    marks.extend((!had_it).then_some(mark));
    Ok(())
}

fn cannot_play(turn: Move, why: IllegalMove) -> String {
    format!("Cannot play {turn}: {why}.")
}

/// Plays a move, and any pass that it forces.
fn play(study: &mut Study, turn: Move) -> Result<(), String> {
    study.current = study.tree.play(study.current, turn).map_err(|why| cannot_play(turn, why))?;
    study.pass_if_forced();
    if study.person().is_some() {
        study.tree.promote(study.current);
    }
    Ok(())
}

fn play_by_hand(study: &mut Study, turn: Move) -> Result<(), String> {
    if study.is_engines_turn() {
        return Err(format!("It is {}'s turn.", colour(study.position().side_to_move())));
    }
    play(study, turn)?;
    // A move that was made before has its reply already.
    while study.is_engines_turn()
        && let Some(&reply) = study.tree[study.current].children.first()
    {
        study.current = reply;
    }
    study.pass_if_forced();
    Ok(())
}

fn attempt(study: &mut Study, turn: Move) -> Result<(), String> {
    Game::new(study.position()).play(turn).map_err(|why| cannot_play(turn, why))?;
    study.update_tries(|tries| tries.attempt = Some(Text(turn)));
    Ok(())
}

fn seek(study: &mut Study, seen: Position) -> Result<(), String> {
    let place = |node: NodeId| {
        let mut orientations = [study.orientation].into_iter().chain(Symmetry::all());
        Some((node, orientations.find(|it| it.position(study.tree[node].position) == seen)?))
    };
    let found = study.tree.in_order().into_iter().find_map(place);
    (study.current, study.orientation) = found.ok_or("The game no longer has that position.")?;
    leave_retry(study);
    Ok(())
}

fn leave_retry(study: &mut Study) {
    if study.is_retrying() {
        study.mode = Mode::Analysing;
    }
}

fn destination(study: &Study, step: Step) -> NodeId {
    let (tree, current) = (&study.tree, study.current);
    let neighbour = |offset: isize| {
        let fork = tree
            .backward(current)
            .find(|&node| node != ROOT && tree[tree.parent(node)].children.len() > 1)?;
        let lines = &tree[tree.parent(fork)].children;
        let index = lines.iter().position(|&line| line == fork)?;
        Some(lines[(index + lines.len()).wrapping_add_signed(offset) % lines.len()])
    };
    let destination = match step {
        Step::Start => Some(ROOT),
        Step::Back => Some(tree.parent(current)),
        Step::Forward => tree.onward(current).nth(1),
        Step::End => Some(tree.end(current)),
        Step::PreviousLine => neighbour(-1),
        Step::NextLine => neighbour(1),
        Step::NextMistake => study.next_mistake(),
    };
    destination.unwrap_or(current)
}

/// A finding may come late, and then changes nothing that the user has done since.
fn learn(study: &mut Study, finding: Finding) -> Result<(), String> {
    match finding {
        Finding::Judged(judgement) => {
            study.judgements.insert(judgement.subject(), judgement);
            study.update_tries(|_| {});
        }
        Finding::Chosen { position, .. } if position.0 != study.position() => {}
        Finding::Chosen { r#move: Text(turn), .. } if study.is_engines_turn() => play(study, turn)?,
        Finding::Chosen { r#move: Text(turn), .. } if study.hint().is_some() => {
            study.set_hint(Some(turn));
        }
        Finding::Chosen { .. } | Finding::Proven { .. } | Finding::Puzzles { .. } => {}
    }
    Ok(())
}
