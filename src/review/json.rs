//! How a review serialises. `docs/analysis.md` describes the keys, which are a promise.

use serde::{Serialize, Serializer};

use super::wording::verdict;
use super::{Grade, Loss, Review, ReviewedMove, Standing, TurningPoint};
use crate::board::{Move, Side};
use crate::eval::Score;
use crate::notation::board_string;
use crate::search::Certainty;

#[derive(Serialize)]
struct ReviewObject<'a> {
    board: String,
    result: Option<i32>,
    recorded_result: Option<&'a str>,
    event: Option<&'a str>,
    date: Option<&'a str>,
    opening: Option<&'a str>,
    complete: bool,
    nodes: u64,
    totals: BothSides<'a>,
    turning_point: Option<TurningPointObject>,
    verdict: String,
    moves: &'a [ReviewedMove],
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
    loss: Loss,
    exact_loss: Loss,
    worst: Vec<BriefMoveObject>,
}

#[derive(Serialize)]
struct BriefMoveObject {
    ply: Option<u32>,
    side: Side,
    r#move: Move,
    best: Move,
    loss: Loss,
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
struct MoveObject<'a> {
    #[serde(flatten)]
    brief: BriefMoveObject,
    score: Score,
    best_score: Score,
    grade: Grade,
    mistake: bool,
    certainty: Certainty,
    empties: u32,
    board: String,
    pv: &'a [Move],
}

impl From<&ReviewedMove> for BriefMoveObject {
    fn from(turn: &ReviewedMove) -> BriefMoveObject {
        BriefMoveObject {
            ply: turn.ply,
            side: turn.side(),
            r#move: turn.played.first_move,
            best: turn.best.first_move,
            loss: turn.loss(),
            exact: turn.is_exact(),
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

impl Serialize for ReviewedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = MoveObject {
            brief: self.into(),
            score: self.played.score,
            best_score: self.best.score,
            grade: self.grade(),
            mistake: self.is_mistake(),
            certainty: self.certainty(),
            empties: self.position.empties(),
            board: board_string(&self.position),
            pv: &self.best.moves,
        };
        object.serialize(serializer)
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let totals = |side| SideObject {
            name: self.name(side),
            loss: self.loss(side),
            exact_loss: self.exact_loss(side),
            worst: self.worst_moves(side).into_iter().map(BriefMoveObject::from).collect(),
        };
        let object = ReviewObject {
            board: board_string(&self.end),
            result: self.result(),
            recorded_result: self.recorded_result.as_deref(),
            event: self.event.as_deref(),
            date: self.date.as_deref(),
            opening: self.opening,
            complete: self.is_complete,
            nodes: self.nodes,
            totals: BothSides { black: totals(Side::Black), white: totals(Side::White) },
            turning_point: self.turning_point().map(TurningPointObject::from),
            verdict: verdict(self),
            moves: &self.moves,
        };
        object.serialize(serializer)
    }
}
