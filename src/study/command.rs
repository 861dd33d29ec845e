//! What the user can do to a game.

use serde::Deserialize;

use super::question::Finding;
use super::state::{Mode, Study, Text};
use crate::board::{Move, Position, Side};
use crate::game::tree::{Mark, NodeId, ROOT};
use crate::game::{BALANCED_OPENINGS, Game};
use crate::notation::{Record, colour};
use crate::player::Level;
use crate::review::{Loss, next_wrapping};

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
    /// Has the engine judge the main line.
    Review,
    /// Asks for a better move than the last one on the board, or else than the next mistake.
    Retry,
    /// Ends a review, a retry or a game against the engine.
    Analyse,
    /// Begins a game against a level.
    Challenge {
        person: Text<Side>,
        level: Text<Level>,
        from: Beginning,
        seed: u32,
    },
    TakeBack,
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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Beginning {
    Start,
    /// A balanced random opening.
    Opening,
    /// The board at hand.
    Here,
}

impl Command {
    /// The error is a sentence for the user.
    pub fn apply(self, study: &mut Study) -> Result<(), String> {
        let mut history = std::mem::take(&mut study.history);
        let is_sequel =
            matches!(self, Command::Learn { .. } | Command::Comment { is_sequel: true, .. });
        match self {
            Command::Challenge { person, level, from, seed } => {
                *study = challenge(study, person, level, from, seed)?;
                return Ok(());
            }
            Command::Undo | Command::Redo => {
                leave_retry(study);
                let is_undo = matches!(self, Command::Undo);
                if is_undo { history.undo(study)? } else { history.redo(study)? }
            }
            _ => {
                let before = study.clone();
                self.change(study)?;
                history.record(before, study, is_sequel);
            }
        }
        study.history = history;
        if study.mode == Mode::Reviewing && study.unreviewed().is_empty() {
            study.mode = Mode::Analysing;
        }
        Ok(())
    }

    fn change(self, study: &mut Study) -> Result<(), String> {
        match self {
            // The last three are not recorded in the history, so `apply` has done them.
            Command::Show | Command::Challenge { .. } | Command::Undo | Command::Redo => {}
            Command::Play { r#move: Text(turn) } => play_by_hand(study, turn)?,
            Command::PlayLine { moves } => {
                leave_exercise(study);
                for Text(turn) in moves.into_iter().filter(|turn| turn.0 != Move::Pass) {
                    play(study, turn)?;
                }
            }
            Command::Goto { node } | Command::Comment { node, .. }
                if !study.tree.contains(node) =>
            {
                return Err("There is no such move.".to_owned());
            }
            Command::Goto { node } => go(study, node),
            Command::Step { to: Step::NextMistake }
                if matches!(study.mode, Mode::Retrying { .. }) =>
            {
                retry(study, destination(study, Step::NextMistake))?
            }
            Command::Step { to } => go(study, destination(study, to)),
            Command::Promote => study.promote(),
            Command::Delete => {
                study.remove(study.last_choice(study.current));
                leave_retry(study);
            }
            Command::Comment { node, text, .. } => comment(study, node, text)?,
            Command::Mark { mark: Sign(mark) } => toggle_mark(study, mark)?,
            Command::SetUp { position: Text(position) } => study.set_up(position)?,
            Command::Review => study.mode = Mode::Reviewing,
            Command::Retry => retry(study, move_to_retry(study))?,
            Command::Analyse => {
                if let Mode::Retrying { mistake } = study.mode {
                    study.current = mistake;
                }
                study.mode = Mode::Analysing;
            }
            Command::TakeBack => {
                study.remove(own_last_move(study).ok_or("You have made no move to take back.")?)
            }
            Command::Learn { finding } => learn(study, finding)?,
        }
        Ok(())
    }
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

fn pass_if_forced(study: &mut Study) {
    study.current = study.tree.play(study.current, Move::Pass).unwrap_or(study.current);
}

/// Plays a move, and any pass that it forces.
fn play(study: &mut Study, turn: Move) -> Result<(), String> {
    let played = study.tree.play(study.current, turn);
    study.current = played.map_err(|why| format!("Cannot play {turn}: {why}."))?;
    pass_if_forced(study);
    if matches!(study.mode, Mode::Playing { .. }) {
        study.tree.promote(study.current);
    }
    Ok(())
}

fn play_by_hand(study: &mut Study, turn: Move) -> Result<(), String> {
    if study.is_engines_turn() {
        return Err(format!("It is {}'s turn.", colour(study.position().side_to_move())));
    }
    if study.attempt().is_some() {
        leave_retry(study);
    }
    play(study, turn)?;
    // A move that was made before has its reply already.
    while study.is_engines_turn()
        && let Some(&reply) = study.tree[study.current].children.first()
    {
        study.current = reply;
    }
    pass_if_forced(study);
    Ok(())
}

fn move_to_retry(study: &Study) -> NodeId {
    let last = study.last_choice(study.current);
    match study.mode {
        Mode::Retrying { mistake } => mistake,
        _ if study.judged(last).is_some_and(|it| it.loss() > Loss::default()) => last,
        _ => destination(study, Step::NextMistake),
    }
}

fn retry(study: &mut Study, mistake: NodeId) -> Result<(), String> {
    study.judged(mistake).ok_or("This move has not been reviewed.")?;
    (study.mode, study.current) = (Mode::Retrying { mistake }, study.tree.parent(mistake));
    Ok(())
}

fn go(study: &mut Study, node: NodeId) {
    study.current = node;
    if matches!(study.mode, Mode::Retrying { mistake } if node != study.tree.parent(mistake)) {
        leave_retry(study);
    }
}

fn leave_retry(study: &mut Study) {
    if matches!(study.mode, Mode::Retrying { .. }) {
        study.mode = Mode::Analysing;
    }
}

fn leave_exercise(study: &mut Study) {
    if study.mode != Mode::Reviewing {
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
        Step::NextMistake => {
            let here = if let Mode::Retrying { mistake } = study.mode { mistake } else { current };
            let is_mistake = |&node: &NodeId| study.judged(node).is_some_and(|it| it.is_mistake());
            let empties = |node: NodeId| tree[node].position.empties();
            let beside_here = |&node: &NodeId| empties(here).cmp(&empties(node));
            next_wrapping(study.main_line().filter(is_mistake), beside_here, false)
        }
    };
    destination.unwrap_or(current)
}

fn challenge(
    study: &Study,
    person: Text<Side>,
    level: Text<Level>,
    from: Beginning,
    seed: u32,
) -> Result<Study, String> {
    let game = match from {
        Beginning::Start => Game::default(),
        Beginning::Opening => {
            let openings: Vec<&str> = BALANCED_OPENINGS.lines().collect();
            openings[seed as usize % openings.len()].parse().expect("the openings are games")
        }
        Beginning::Here => study.game(),
    };
    if game.position().is_over() {
        return Err("The game is over in this position.".to_owned());
    }
    let mut record = Record::from(game);
    let mut names = ["You".to_owned(), format!("outflank level {}", level.0)].map(Some);
    names.rotate_left(person.0 as usize);
    [record.metadata.black, record.metadata.white] = names;
    let mut study = Study { mode: Mode::Playing { person, level, seed }, ..Study::of(record) };
    pass_if_forced(&mut study);
    Ok(study)
}

/// The node of the last move that the person has chosen in a game against the engine.
pub(super) fn own_last_move(study: &Study) -> Option<NodeId> {
    let Mode::Playing { person: Text(person), .. } = study.mode else { return None };
    let given = &study.source.game;
    let is_given = |(position, turn): (Position, Move)| {
        given.positions().iter().zip(given.moves()).any(|it| it == (&position, &turn))
    };
    let mut discs = study.discs_of(person, study.tree.end(ROOT));
    discs.find(|&node| !study.step(node).is_some_and(is_given))
}

/// A finding may come late, and then changes nothing that the user has done since.
fn learn(study: &mut Study, finding: Finding) -> Result<(), String> {
    match finding {
        Finding::Judged(judgement) => {
            study.judgements.insert(judgement.subject(), judgement);
        }
        Finding::Chosen { position, r#move: Text(turn) } => {
            if position.0 == study.position() && study.is_engines_turn() {
                play(study, turn)?;
            }
        }
    }
    Ok(())
}
