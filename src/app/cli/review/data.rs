//! A review for programs: JSON and TSV.

use serde::Serialize;
use serde_json::Number;

use super::player;
use crate::app::cli::cells::{discs, json_line, names, spaced};
use crate::app::cli::pipeline::answer_row;
use crate::board::Side;
use crate::notation::{Record, board_string};
use crate::review::{Review, ReviewedMove, Standing, TurningPoint};

pub(super) const COLUMNS: &[&str] = &[
    "ply",
    "empties",
    "board",
    "side",
    "move",
    "score",
    "best",
    "best_score",
    "loss",
    "exact",
    "certainty",
    "pv",
];

#[derive(Serialize)]
struct GameObject<'a> {
    record: u64,
    board: String,
    result: Option<i32>,
    complete: bool,
    nodes: u64,
    totals: BothSides<'a>,
    turning_point: Option<TurningPointObject>,
    moves: Vec<MoveObject>,
}

#[derive(Serialize)]
struct BothSides<'a> {
    #[serde(rename = "X")]
    black: SideObject<'a>,
    #[serde(rename = "O")]
    white: SideObject<'a>,
}

#[derive(Serialize)]
struct SideObject<'a> {
    name: Option<&'a str>,
    loss: Number,
    exact_loss: Number,
    worst: Vec<BriefMoveObject>,
}

#[derive(Serialize)]
struct BriefMoveObject {
    ply: Option<u32>,
    side: String,
    r#move: String,
    best: String,
    loss: Number,
    exact: bool,
}

#[derive(Serialize)]
struct TurningPointObject {
    #[serde(flatten)]
    mistake: BriefMoveObject,
    from: &'static str,
    to: &'static str,
}

#[derive(Serialize)]
struct MoveObject {
    #[serde(flatten)]
    brief: BriefMoveObject,
    score: Number,
    best_score: Number,
    mistake: bool,
    certainty: String,
    empties: u32,
    board: String,
    pv: Vec<String>,
}

impl From<&ReviewedMove> for BriefMoveObject {
    fn from(turn: &ReviewedMove) -> BriefMoveObject {
        BriefMoveObject {
            ply: turn.ply,
            side: turn.side().to_string(),
            r#move: turn.played.first_move.to_string(),
            best: turn.best.first_move.to_string(),
            loss: discs(turn.loss()),
            exact: turn.is_exact(),
        }
    }
}

impl From<&ReviewedMove> for MoveObject {
    fn from(turn: &ReviewedMove) -> MoveObject {
        MoveObject {
            brief: turn.into(),
            score: discs(turn.played.score.hundredths()),
            best_score: discs(turn.best.score.hundredths()),
            mistake: turn.is_mistake(),
            certainty: turn.certainty().to_string(),
            empties: turn.position.empties(),
            board: board_string(&turn.position),
            pv: names(&turn.best.moves),
        }
    }
}

impl From<TurningPoint<'_>> for TurningPointObject {
    fn from(point: TurningPoint<'_>) -> TurningPointObject {
        let [from, to] = [point.from, point.to].map(|standing| match standing {
            Standing::BlackAhead => "X",
            Standing::Even => "even",
            Standing::WhiteAhead => "O",
        });
        TurningPointObject { mistake: point.mistake.into(), from, to }
    }
}

/// One line for the game.
pub(super) fn json(number: u64, record: &Record, review: &Review) -> String {
    let totals = |side| SideObject {
        name: player(record, side),
        loss: discs(review.loss(side)),
        exact_loss: discs(review.exact_loss(side)),
        worst: review.worst_moves(side).into_iter().map(BriefMoveObject::from).collect(),
    };
    json_line(&GameObject {
        record: number,
        board: board_string(&record.game.position()),
        result: record.game.result(),
        complete: review.is_complete,
        nodes: review.nodes,
        totals: BothSides { black: totals(Side::Black), white: totals(Side::White) },
        turning_point: review.turning_point().map(TurningPointObject::from),
        moves: review.moves.iter().map(MoveObject::from).collect(),
    })
}

/// One line for each move.
pub(super) fn tsv(number: u64, review: &Review) -> String {
    let row = |turn: &ReviewedMove| {
        let cells = [
            turn.ply.map(|ply| ply.to_string()).unwrap_or_default(),
            turn.position.empties().to_string(),
            board_string(&turn.position),
            turn.side().to_string(),
            turn.played.first_move.to_string(),
            discs(turn.played.score.hundredths()).to_string(),
            turn.best.first_move.to_string(),
            discs(turn.best.score.hundredths()).to_string(),
            discs(turn.loss()).to_string(),
            turn.is_exact().to_string(),
            turn.certainty().to_string(),
            spaced(&turn.best.moves),
        ];
        answer_row(number, &cells)
    };
    review.moves.iter().map(row).collect()
}
