//! A study as the text that a browser keeps. Every later release must open it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::judgement::Judgement;
use super::state::{MAX_MOVES, Mode, Study};
use super::text::{Text, json};
use crate::board::{Position, Side};
use crate::game::Game;
use crate::game::tree::{Branching, NodeId, ROOT, Tree};
use crate::notation::{Ending, Metadata, MoveNote, Outcome, PerfectPlay, Record, TimeControl};
use crate::util::edited::quotation;

const VERSION: u32 = 1;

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
    mode: Mode,
    judgements: Vec<Judgement>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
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
    notes: Vec<(Option<f64>, Option<Duration>)>,
    others: Vec<(String, String)>,
}

pub(super) fn save(study: &Study) -> String {
    let order = study.tree.in_order();
    let renumbered = |node| order.iter().position(|&it| it == node).unwrap_or(ROOT);
    let mut unsaved = study.judgements.clone();
    json(&Saved {
        version: VERSION,
        start: Text(study.source.game.start()),
        source: spelled(&Tree::of(&study.source.game)),
        tags: Tags::of(&study.source),
        lines: spelled(&study.tree),
        current: renumbered(study.current),
        mode: match study.mode {
            Mode::Retrying { mistake } => Mode::Retrying { mistake: renumbered(mistake) },
            other => other,
        },
        judgements: order.iter().filter_map(|&node| unsaved.remove(&study.step(node)?)).collect(),
    })
}

pub(super) fn load(text: &str) -> Result<Study, String> {
    let damaged = |why: &str| format!("The saved game is damaged: {}", quotation(why));
    let unreadable = |error: serde_json::Error| damaged(&error.to_string());
    let Versioned { version } = serde_json::from_str(text).map_err(unreadable)?;
    if version != VERSION {
        return Err(format!(
            "The game was saved in version {version}, which is unknown to this release."
        ));
    }
    let Saved { start: Text(start), source, tags, lines, current, mode, judgements, .. } =
        serde_json::from_str(text).map_err(unreadable)?;
    let grown = |moves: &str| {
        let mut tree = Tree::of(&Game::new(start));
        let broken =
            tree.graft(&moves.split_whitespace().map(step).collect::<Vec<_>>(), MAX_MOVES + 1);
        if tree.contains(MAX_MOVES + 1) {
            return Err(format!("A game may have up to {MAX_MOVES} moves in all its lines."));
        }
        if broken == 0 { Ok(tree) } else { Err(damaged("a move is illegal")) }
    };
    let (source, tree) = (grown(&source)?, grown(&lines)?);
    let mistake = if let Mode::Retrying { mistake } = mode { mistake } else { ROOT };
    if !tree.contains(current.max(mistake)) {
        return Err(damaged("it points past its moves"));
    }
    Ok(Study {
        source: tags.into_record(source),
        tree,
        current,
        mode,
        judgements: judgements.into_iter().map(|it| (it.subject(), it)).collect(),
    })
}

fn spelled(tree: &Tree) -> String {
    let word = |step| match step {
        Branching::Move(turn) => turn.to_string(),
        Branching::Close => ")".to_owned(),
        _ => "(".to_owned(),
    };
    tree.series().into_iter().map(word).collect::<Vec<_>>().join(" ")
}

fn step(word: &str) -> Branching {
    match word {
        "(" => Branching::Fork,
        ")" => Branching::Close,
        _ => word.parse().map_or(Branching::Unreadable, Branching::Move),
    }
}

impl Tags {
    fn of(record: &Record) -> Tags {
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
        } = record.metadata.clone();
        let notes = if record.tree.is_some() { record.notes() } else { Vec::new() };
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
            notes: notes.into_iter().map(|note| (note.evaluation, note.time)).collect(),
            others: tags,
        }
    }

    fn into_record(self, moves: Tree) -> Record {
        let [black, white] = self.names;
        let [black_clock, white_clock] =
            self.clocks.map(|clock| clock.map(|(clock, grace)| TimeControl { grace, ..clock }));
        let metadata = Metadata {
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
        };
        let note = |(evaluation, time)| MoveNote { evaluation, time };
        let notes: Vec<_> = self.notes.into_iter().map(note).collect();
        Record { metadata, ..moves.into() }.with_notes(&notes)
    }
}
