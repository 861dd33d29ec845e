//! All that the page shows of a game.

use serde::Serialize;

use super::command::own_last_move;
use super::question::Agenda;
use super::state::{Export, Mode, Study, Text};
use super::stored::Stored;
use crate::board::{Move, Position, Side};
use crate::game::tree::{NodeId, ROOT};
use crate::notation::{Format, Record, board_string, colour};
use crate::review::wording::final_score;
use crate::review::{Grade, Heading, Loss, Review, ReviewedMove};

/// A game without players' names is listed by this many of its first moves.
const MOVES_IN_A_TITLE: usize = 6;

#[derive(Serialize)]
pub(crate) struct View {
    /// To be kept, and sent with the next request.
    saved: String,
    title: String,
    heading: Heading,
    /// The comments on the game and on the last move, and the file's other tags.
    tags: Vec<(String, String)>,
    position: Text<Position>,
    board: String,
    side: Side,
    /// The moves that the user may make.
    legal: Vec<Move>,
    is_over: bool,
    /// Whose turn it is, or who has won.
    status: String,
    current: NodeId,
    /// The last move that was a choice, and the verdict on it.
    last: Option<Listed>,
    judged: Option<ReviewedMove>,
    /// How many moves of the main line lead toward the board, and whether it lies on that line.
    main_moves: usize,
    is_main: bool,
    rows: Vec<Row>,
    /// The review of the main line, once each of its moves has a verdict.
    review: Option<Review>,
    /// Whether a review would have anything to judge.
    needs_review: bool,
    can_undo: bool,
    can_redo: bool,
    activity: Activity,
    agenda: Agenda,
    /// The moves up to the board, as a transcript.
    line: String,
    /// The whole game, so that it can be saved even without an engine.
    sgf: Option<Export>,
    stored: Stored,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Activity {
    Analysing,
    Reviewing { done: usize, total: usize },
    Playing { can_take_back: bool, is_finished: bool },
    Retrying { mistake: Option<Listed>, attempt: Option<Attempt> },
}

/// The verdict on a move that was tried, which does not tell the best one.
#[derive(Serialize)]
struct Attempt {
    r#move: Move,
    /// Unknown until the engine has judged it.
    verdict: Option<AttemptVerdict>,
}

#[derive(Serialize)]
struct AttemptVerdict {
    loss: Loss,
    is_good: bool,
    exact: bool,
}

impl View {
    pub(super) fn of(study: &Study, saved: String) -> View {
        let (position, record, tree) = (study.position(), study.record(), &study.tree);
        let main_line: Vec<NodeId> = [ROOT].into_iter().chain(study.main_line()).collect();
        let on_main = tree
            .backward(study.current)
            .find_map(|node| main_line.iter().position(|&it| it == node));
        let is_open = !matches!(study.mode, Mode::Retrying { .. });
        let last = study.last_choice(study.current);
        let verdicts: Option<Vec<ReviewedMove>> =
            study.main_line().map(|node| study.judged(node)).collect();
        let heading = Heading::of(&record);
        let explanations = [heading.explanation.clone(), study.displaced_result()];
        let explanation = explanations.into_iter().flatten().reduce(|one, two| one + " " + &two);
        View {
            saved,
            title: title(&record),
            heading: Heading { explanation, ..heading },
            position: Text(position),
            board: board_string(&position),
            side: position.side_to_move(),
            legal: position.legal_moves().filter(|_| !study.is_engines_turn()).collect(),
            is_over: position.is_over(),
            status: status(study),
            current: study.current,
            last: Listed::of(study, last),
            judged: study.judged(last).filter(|_| is_open),
            main_moves: on_main.unwrap_or(0),
            is_main: main_line.contains(&study.current),
            rows: rows(study),
            review: verdicts
                .filter(|it| is_open && !it.is_empty())
                .map(|it| Review::new(&record, it, 0)),
            needs_review: !study.unreviewed().is_empty(),
            can_undo: !study.history.undo.is_empty(),
            can_redo: !study.history.redo.is_empty(),
            activity: Activity::of(study),
            agenda: Agenda::of(study),
            line: study.game().to_string(),
            sgf: study.export(Format::Sgf).ok(),
            stored: Stored::of(study),
            tags: comments(study).filter(|_| is_open).chain(record.metadata.tags).collect(),
        }
    }
}

impl Activity {
    fn of(study: &Study) -> Activity {
        match study.mode {
            Mode::Analysing => Activity::Analysing,
            Mode::Reviewing => Activity::Reviewing {
                done: study.main_line().count() - study.unreviewed().len(),
                total: study.main_line().count(),
            },
            Mode::Playing { .. } => Activity::Playing {
                can_take_back: own_last_move(study).is_some(),
                is_finished: study.tree[study.tree.end(ROOT)].position.is_over(),
            },
            Mode::Retrying { mistake } => {
                let verdict = |it: ReviewedMove| AttemptVerdict {
                    loss: it.loss(),
                    is_good: it.grade() <= Grade::Good,
                    exact: it.is_exact(),
                };
                let attempt = |node| {
                    Some(Attempt {
                        r#move: study.step(node)?.1,
                        verdict: study.judged(node).map(verdict),
                    })
                };
                Activity::Retrying {
                    mistake: Listed::of(study, mistake),
                    attempt: study.attempt().and_then(attempt),
                }
            }
        }
    }
}

/// The comment on the whole game and those on the last move, each with a label.
fn comments(study: &Study) -> impl Iterator<Item = (String, String)> {
    let last = Some(study.last_choice(study.current)).filter(|&node| node != ROOT);
    let of = |node: NodeId| &study.tree[node].annotation;
    let labelled = [
        ("Comment", Some(&of(ROOT).comment)),
        ("Before this move", last.map(|node| &of(node).introduction)),
        ("On this move", last.map(|node| &of(node).comment)),
    ];
    labelled.into_iter().filter_map(|(label, text)| {
        Some((label.to_owned(), text.filter(|text| !text.is_empty())?.clone()))
    })
}

fn status(study: &Study) -> String {
    let position = study.position();
    let (mover, other) =
        (colour(position.side_to_move()), colour(position.side_to_move().opponent()));
    let has_passed = study.step(study.current).is_some_and(|(_, turn)| turn == Move::Pass);
    match position.final_margin(Side::Black) {
        Some(0) => "Game over: a draw".to_owned(),
        Some(margin) => {
            let winner = colour(if margin > 0 { Side::Black } else { Side::White });
            let empties = if position.empties() > 0 { " with the empty squares" } else { "" };
            format!("{winner} wins {}{empties}", final_score(margin.abs()))
        }
        None if position.must_pass() => format!("{mover} has no move, and must pass"),
        None if has_passed => format!("{other} passed; {mover} moves again"),
        None => format!("{mover} to move"),
    }
}

/// What a game is called in a list.
pub(crate) fn title(record: &Record) -> String {
    let Heading { black, white, result, occasion, .. } = Heading::of(record);
    let (game, start) = (&record.game, record.game.start());
    let what = if record.metadata.black.is_some() || record.metadata.white.is_some() {
        format!("{black} against {white}, {result}")
    } else if start != Position::START {
        format!("Position with {} empty, {} to move", start.empties(), colour(start.side_to_move()))
    } else if game.moves().is_empty() {
        "New game".to_owned()
    } else {
        let first: Vec<String> =
            game.moves().iter().take(MOVES_IN_A_TITLE).map(Move::to_string).collect();
        format!("{}, {result}", first.join(" "))
    };
    occasion.map_or_else(|| what.clone(), |occasion| format!("{what} ({occasion})"))
}

#[derive(Serialize)]
struct Listed {
    /// The node after the move.
    pub node: NodeId,
    ply: Option<u32>,
    side: Side,
    r#move: Move,
}

/// A move of the main line in the list of moves, with the lines that could replace it.
#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    listed: Listed,
    judged: Option<ReviewedMove>,
    variations: Vec<Vec<Item>>,
}

/// A variation is a run of moves, with its own variations in brackets.
#[derive(Serialize)]
#[serde(untagged)]
enum Item {
    Move(Listed),
    Bracket(char),
}

impl Listed {
    /// The move that leads to a node.
    pub fn of(study: &Study, node: NodeId) -> Option<Listed> {
        let (position, turn) = study.step(node)?;
        Some(Listed { node, ply: study.ply(node), side: position.side_to_move(), r#move: turn })
    }
}

fn rows(study: &Study) -> Vec<Row> {
    let end = study.main_end();
    let row = |node: NodeId| {
        let sequels = if node == end { &study.tree[end].children[..] } else { &[] };
        // During a retry, a verdict or a variation would give away the answer.
        let is_hidden = matches!(study.mode, Mode::Retrying { .. });
        let variation = |&first: &NodeId| {
            let mut items = Vec::new();
            add_variation(study, first, &mut items);
            items
        };
        Some(Row {
            listed: Listed::of(study, node)?,
            judged: study.judged(node).filter(|_| !is_hidden),
            variations: study
                .tree
                .alternatives(node)
                .iter()
                .chain(sequels)
                .filter(|_| !is_hidden)
                .map(variation)
                .collect(),
        })
    };
    study.main_line().filter_map(row).collect()
}

fn add_variation(study: &Study, first: NodeId, items: &mut Vec<Item>) {
    for node in study.tree.onward(first) {
        items.extend(Listed::of(study, node).map(Item::Move));
        for &alternative in study.tree.alternatives(node) {
            items.push(Item::Bracket('('));
            add_variation(study, alternative, items);
            items.push(Item::Bracket(')'));
        }
    }
}
