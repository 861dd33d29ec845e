//! What the user can do to a game.

use serde::Deserialize;

use super::question::Finding;
use super::state::{Mode, Study, Text};
use crate::board::{Move, Position, Side};
use crate::game::tree::{NodeId, ROOT};
use crate::game::{BALANCED_OPENINGS, Game};
use crate::notation::{Record, colour};
use crate::player::Level;
use crate::review::{Loss, next_wrapping};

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
        match self {
            Command::Show => {}
            Command::Play { r#move: Text(turn) } => play_by_hand(study, turn)?,
            Command::PlayLine { moves } => {
                leave_exercise(study);
                for Text(turn) in moves.into_iter().filter(|turn| turn.0 != Move::Pass) {
                    play(study, turn)?;
                }
            }
            Command::Goto { node } if !study.tree.contains(node) => {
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
                let node = study.last_choice(study.current);
                study.tree.remove(node);
                study.current = study.tree.parent(node);
                leave_retry(study);
            }
            Command::Review => study.mode = Mode::Reviewing,
            Command::Retry => retry(study, move_to_retry(study))?,
            Command::Analyse => {
                if let Mode::Retrying { mistake } = study.mode {
                    study.current = mistake;
                }
                study.mode = Mode::Analysing;
            }
            Command::Challenge { person, level, from, seed } => {
                *study = challenge(study, person, level, from, seed)?
            }
            Command::TakeBack => {
                let node = own_last_move(study).ok_or("You have made no move to take back.")?;
                study.tree.remove(node);
                study.current = study.tree.parent(node);
            }
            Command::Learn { finding } => learn(study, finding)?,
        }
        if study.mode == Mode::Reviewing && study.unreviewed().is_empty() {
            study.mode = Mode::Analysing;
        }
        Ok(())
    }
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
