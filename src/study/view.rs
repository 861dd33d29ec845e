//! All that the page shows of a game.

use serde::Serialize;

use super::activity::{Activity, Offers, message, passer, recent_moves, status};
use super::question::Agenda;
use super::state::{Export, Study, Text};
use super::stored::Stored;
use crate::board::{Move, Position, Side, Square};
use crate::game::tree::{Mark, NodeId, ROOT};
use crate::notation::{Format, Record, board_string, colour};
use crate::review::wording::{Description, losses};
use crate::review::{Heading, Review, ReviewedMove};

/// A game without players' names is listed by this many of its first moves.
const MOVES_IN_A_TITLE: usize = 6;

#[derive(Serialize)]
pub(crate) struct View {
    /// To be kept, and sent with the next request.
    saved: String,
    title: String,
    heading: Heading,
    /// The comment and the marks that can be edited now.
    note: Option<Note>,
    /// The other comments that bear on the board, and the file's other tags.
    tags: Vec<(String, String)>,
    position: Text<Position>,
    board: String,
    /// The squares as they lie on the screen, row by row from the top left.
    layout: Vec<Move>,
    side: Side,
    /// The moves that the user may make.
    legal: Vec<Move>,
    is_over: bool,
    /// Whose turn it is, or who has won.
    status: String,
    /// The last opening on the way to the board.
    opening: Option<&'static str>,
    message: Option<Description>,
    /// The discs that were placed last, and the words for a pass among or after them.
    recent: Vec<Move>,
    pass: Option<String>,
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
    /// What each side has lost by that review.
    losses: Option<[String; 2]>,
    /// Whether a review would have anything to judge.
    needs_review: bool,
    #[serde(flatten)]
    offers: Offers,
    activity: Activity,
    agenda: Agenda,
    /// The moves up to the board, as a transcript.
    line: String,
    /// The whole game, so that it can be saved even without an engine.
    sgf: Option<Export>,
    stored: Stored,
}

/// What the user has written about the last move on the board, or at the start about the game.
#[derive(Serialize)]
struct Note {
    node: NodeId,
    comment: String,
    marks: Vec<String>,
}

impl View {
    pub(super) fn of(study: &Study, saved: String, remark: Option<String>) -> View {
        let (position, record, tree) = (study.position(), study.record(), &study.tree);
        let main_line: Vec<NodeId> = [ROOT].into_iter().chain(study.main_line()).collect();
        let on_main = tree
            .backward(study.current)
            .find_map(|node| main_line.iter().position(|&it| it == node));
        let is_open = !study.is_retrying();
        let last = study.last_choice(study.current);
        let review = study.review().filter(|_| is_open);
        let mut layout: Vec<Square> = Square::all().collect();
        layout.sort_by_key(|&it| study.orientation.square(it).index());
        let note = || Note {
            node: last,
            comment: tree[last].annotation.comment.clone(),
            marks: marks(study, last),
        };
        let recent = recent_moves(study).into_iter().map(|(_, turn)| turn);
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
            opening: study.game().opening(),
            message: remark.map(Description::headline).or_else(|| message(study)),
            recent: recent.filter(|&turn| turn != Move::Pass).collect(),
            pass: passer(study).map(|side| format!("{} passed", colour(side))),
            layout: layout.into_iter().map(Move::Place).collect(),
            note: study.is_free().then(note),
            current: study.current,
            last: Listed::of(study, last),
            judged: study.judged(last).filter(|_| is_open),
            main_moves: on_main.unwrap_or(0),
            is_main: main_line.contains(&study.current),
            rows: rows(study),
            losses: review
                .as_ref()
                .map(|it| [Side::Black, Side::White].map(|side| losses(it, side))),
            review,
            needs_review: !study.unreviewed().is_empty(),
            offers: Offers::of(study),
            activity: Activity::of(study),
            agenda: Agenda::of(study),
            line: study.game().to_string(),
            sgf: study.export(Format::Sgf).ok(),
            stored: Stored::of(study),
            tags: comments(study).filter(|_| is_open).chain(record.metadata.tags).collect(),
        }
    }
}

/// The comments that bear on the board besides its [`Note`], each with a label.
fn comments(study: &Study) -> impl Iterator<Item = (String, String)> {
    let (current, last) = (study.current, study.last_choice(study.current));
    let of = |node: NodeId| &study.tree[node].annotation;
    let labelled = [
        ("On the game", (last != ROOT).then(|| &of(ROOT).comment)),
        ("Before this move", Some(&of(last).introduction)),
        ("On the pass", (last != current).then(|| &of(current).comment)),
    ];
    labelled.into_iter().filter_map(|(label, text)| {
        Some((label.to_owned(), text.filter(|text| !text.is_empty())?.clone()))
    })
}

/// A node's marks as PGN spells them: `?!`, or `$14` for one that has no sign.
fn marks(study: &Study, node: NodeId) -> Vec<String> {
    let spelled = |mark: &Mark| mark.sign().map_or_else(|| format!("${}", mark.0), str::to_owned);
    study.tree[node].annotation.marks.iter().map(spelled).collect()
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_comment: bool,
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
        let annotation = &study.tree[node].annotation;
        Some(Listed {
            node,
            ply: study.ply(node),
            side: position.side_to_move(),
            r#move: turn,
            marks: marks(study, node),
            has_comment: !(annotation.comment.is_empty() && annotation.introduction.is_empty()),
        })
    }
}

fn rows(study: &Study) -> Vec<Row> {
    let end = study.main_end();
    // During a retry, a verdict, a variation or a later move could give away the answer.
    let is_hidden = study.is_retrying();
    let is_shown =
        |&node: &NodeId| !is_hidden || study.tree.backward(study.current).any(|it| it == node);
    let row = |node: NodeId| {
        let sequels = if node == end { &study.tree[end].children[..] } else { &[] };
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
    study.main_line().filter(is_shown).filter_map(row).collect()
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
