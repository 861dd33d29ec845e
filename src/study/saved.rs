//! A study as the text that a browser keeps. Every later release must open it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::state::{History, Judgement, MAX_MOVES, Mode, Study, Text, json};
use crate::board::{Position, Side, Symmetry};
use crate::game::tree::{Annotation, Branching, Mark, NodeId, ROOT, Tree};
use crate::notation::{Ending, Metadata, Outcome, PerfectPlay, Record, TimeControl};
use crate::util::edited::quotation;

/// Version 1 had no `annotations`, but an evaluation and a time for each move of `source`.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    start: Text<Position>,
    /// The moves of the game that was opened.
    source: String,
    tags: Tags,
    /// All moves, with each line in parentheses where there are several.
    lines: String,
    /// Nodes are numbered in the order of `lines`, from 1.
    current: NodeId,
    #[serde(default)]
    annotations: Vec<SavedAnnotation>,
    /// Whether the file had invalid bytes, so that a text with U+FFFD must not be written again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    may_be_damaged: bool,
    mode: Mode,
    judgements: Vec<Judgement>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    goes_past_result: bool,
    #[serde(default, skip_serializing_if = "History::is_empty")]
    history: History,
    /// Whether the board is mirrored in its a1-h8 diagonal, and by how many quarters it is then turned.
    #[serde(skip_serializing_if = "Option::is_none")]
    orientation: Option<(bool, usize)>,
}

/// All that follows a node, with the annotations and verdicts of that node too. The node has the
/// number 0, and the others are numbered in the order of `moves`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Lines {
    /// With every pass, and with each line in parentheses where there are several.
    #[serde(skip_serializing_if = "String::is_empty")]
    moves: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    annotations: Vec<SavedAnnotation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    judgements: Vec<Judgement>,
}

impl Lines {
    pub fn of(study: &Study, first: NodeId) -> Lines {
        let order = study.tree.in_order_from(first);
        let annotations = order.iter().map(|&node| &study.tree[node].annotation).enumerate();
        let mut unsaved = study.judgements.clone();
        Lines {
            moves: lines_text(&study.tree, first),
            annotations: annotations
                .filter(|(_, annotation)| !annotation.is_empty())
                .map(|(number, annotation)| SavedAnnotation::of(number, annotation.clone()))
                .collect(),
            judgements: order.iter().filter_map(|&it| unsaved.remove(&study.step(it)?)).collect(),
        }
    }

    /// Adds the lines after `first`, which must be the tree's newest node.
    pub fn add_to(self, study: &mut Study, first: NodeId) -> Result<(), String> {
        parse_lines(&mut study.tree, first, &self.moves)?;
        for annotation in self.annotations {
            let node = first.saturating_add(annotation.node);
            if !study.tree.contains(node) {
                return Err(damaged(POINTS_PAST));
            }
            *study.tree.annotation_mut(node) = annotation.into();
        }
        for judgement in self.judgements {
            study.judgements.entry(judgement.subject()).or_insert(judgement);
        }
        Ok(())
    }
}

#[derive(Deserialize)]
pub(super) struct Versioned {
    pub version: u32,
}

/// What is said about one node. Whatever is empty is left out.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedAnnotation {
    node: NodeId,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    introduction: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Duration>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, String)>,
}

impl SavedAnnotation {
    pub fn of(node: NodeId, annotation: Annotation) -> SavedAnnotation {
        let Annotation { comment, introduction, marks, evaluation, time, properties } = annotation;
        let marks = marks.into_iter().map(|mark| mark.0).collect();
        SavedAnnotation { node, comment, introduction, marks, evaluation, time, properties }
    }
}

impl From<SavedAnnotation> for Annotation {
    fn from(saved: SavedAnnotation) -> Annotation {
        let SavedAnnotation { comment, introduction, marks, evaluation, time, properties, .. } =
            saved;
        let marks = marks.into_iter().map(Mark).collect();
        Annotation { comment, introduction, marks, evaluation, time, properties }
    }
}

/// All of [`Metadata`], since no notation has room for it all.
#[derive(Serialize, Deserialize)]
struct Tags {
    names: [Option<String>; 2],
    event: Option<String>,
    date: Option<String>,
    margin: Option<f64>,
    winner: Option<Text<Side>>,
    ending: Option<Ending>,
    perfect_play: Option<(u32, i32)>,
    clocks: [Option<(TimeControl, Option<Duration>)>; 2],
    /// Only version 1 has these.
    #[serde(default, skip_serializing)]
    notes: Vec<(Option<f64>, Option<Duration>)>,
    others: Vec<(String, String)>,
}

pub(crate) fn save(study: &Study) -> String {
    let order = study.tree.in_order();
    let renumbered = |node| order.iter().position(|&it| it == node).unwrap_or(ROOT);
    let Lines { moves: lines, annotations, mut judgements } = Lines::of(study, ROOT);
    judgements.extend(study.attempt().and_then(|it| study.judgements.get(&it)).cloned());
    json(&Saved {
        version: VERSION,
        start: Text(study.source.game.start()),
        source: lines_text(&Tree::of(&study.source.game), ROOT),
        tags: Tags::of(&study.source.metadata),
        lines,
        current: renumbered(study.current),
        annotations,
        may_be_damaged: study.source.may_be_damaged,
        mode: match study.mode {
            Mode::Retrying { mistake, tries } => {
                Mode::Retrying { mistake: renumbered(mistake), tries }
            }
            other => other,
        },
        judgements,
        goes_past_result: study.goes_past_result,
        history: study.history.clone(),
        orientation: Some(study.orientation)
            .filter(|&it| it != Symmetry::NONE)
            .map(|it| (it.is_mirrored(), it.quarter_turns())),
    })
}

const POINTS_PAST: &str = "it points past its moves";

fn damaged(why: &str) -> String {
    format!("The saved game is damaged: {}", quotation(why))
}

pub(crate) fn load(text: &str) -> Result<Study, String> {
    let unreadable = |error: serde_json::Error| damaged(&error.to_string());
    let Versioned { version } = serde_json::from_str(text).map_err(unreadable)?;
    if !(1..=VERSION).contains(&version) {
        return Err(format!(
            "The game was saved in version {version}, which is unknown to this release."
        ));
    }
    let Saved {
        start: Text(start),
        source,
        tags,
        lines,
        current,
        annotations,
        may_be_damaged,
        mode,
        judgements,
        goes_past_result,
        history,
        orientation,
        ..
    } = serde_json::from_str(text).map_err(unreadable)?;
    let mut study = Study { current, mode, goes_past_result, history, ..Study::of(start.into()) };
    let mut opened = study.tree.clone();
    parse_lines(&mut opened, ROOT, &source)?;
    let source = opened.game(opened.end(ROOT));
    Lines { moves: lines, annotations, judgements }.add_to(&mut study, ROOT)?;
    let tree = &mut study.tree;
    let mistake = if let Mode::Retrying { mistake, .. } = mode { mistake } else { ROOT };
    if !tree.contains(current.max(mistake)) {
        return Err(damaged(POINTS_PAST));
    }
    // In version 1 a move that was being tried stood on the board.
    if matches!(mode, Mode::Retrying { .. }) {
        study.current = tree.parent(mistake);
    }
    study.orientation = orientation.map_or(Symmetry::NONE, |it| Symmetry::new(it.0, it.1));
    let mut node = ROOT;
    for (&turn, &(evaluation, time)) in source.moves().iter().zip(&tags.notes) {
        let Some((_, next)) = tree.continuations(node).find(|it| it.0 == turn) else { break };
        let annotation = tree.annotation_mut(next);
        (annotation.evaluation, annotation.time, node) = (evaluation, time, next);
    }
    let mut metadata = tags.into_metadata();
    // Version 1 kept the comment on the whole game among the tags.
    for (_, comment) in metadata.tags.extract_if(.., |(key, _)| version == 1 && key == "C") {
        tree.annotation_mut(ROOT).add_comment(&comment);
    }
    Ok(Study { source: Record { metadata, may_be_damaged, ..source.into() }, ..study })
}

/// The moves after a node, as [`Lines`] has them.
fn lines_text(tree: &Tree, first: NodeId) -> String {
    let mut words = Vec::new();
    tree.walk(first, &mut |step, _| {
        words.push(match step {
            Branching::Move(turn) => turn.to_string(),
            Branching::Fork => "(".to_owned(),
            Branching::Close => ")".to_owned(),
        });
    });
    words.join(" ")
}

/// Adds the moves that [`lines_text`] wrote after `first`, which is the tree's newest node.
fn parse_lines(tree: &mut Tree, first: NodeId, words: &str) -> Result<(), String> {
    let (mut node, mut forks) = (first, Vec::new());
    for word in words.split_whitespace() {
        let next = match word {
            "(" => {
                forks.push(node);
                continue;
            }
            ")" => forks.pop(),
            _ => word.parse().ok().and_then(|turn| tree.add(node, turn).ok()),
        };
        node = next.ok_or_else(|| damaged("a move is illegal"))?;
        if node - first > MAX_MOVES {
            return Err(format!("A game may have up to {MAX_MOVES} moves in all its lines."));
        }
    }
    Ok(())
}

impl Tags {
    fn of(metadata: &Metadata) -> Tags {
        let Metadata {
            black,
            white,
            event,
            date,
            result,
            ending,
            perfect_play,
            black_clock,
            white_clock,
            tags,
        } = metadata.clone();
        let (margin, winner) = match result {
            Some(Outcome::Margin(margin)) => (Some(margin), None),
            Some(Outcome::Win(side)) => (None, Some(Text(side))),
            None => (None, None),
        };
        Tags {
            names: [black, white],
            event,
            date,
            margin,
            winner,
            ending,
            perfect_play: perfect_play.map(|it| (it.empties, it.margin)),
            clocks: [black_clock, white_clock].map(|clock| clock.map(|it| (it, it.grace))),
            notes: Vec::new(),
            others: tags,
        }
    }

    fn into_metadata(self) -> Metadata {
        let [black, white] = self.names;
        let [black_clock, white_clock] =
            self.clocks.map(|clock| clock.map(|(clock, grace)| TimeControl { grace, ..clock }));
        Metadata {
            black,
            white,
            event: self.event,
            date: self.date,
            result: self.margin.map(Outcome::Margin).or(self.winner.map(|it| Outcome::Win(it.0))),
            ending: self.ending,
            perfect_play: self
                .perfect_play
                .map(|(empties, margin)| PerfectPlay { empties, margin }),
            black_clock,
            white_clock,
            tags: self.others,
        }
    }
}
