//! How a search's results serialise. `docs/analysis.md` describes the keys, which are a promise.

use serde::{Serialize, Serializer};

use super::{Analysis, Certainty, Line};
use crate::board::{Move, Side};
use crate::eval::Score;
use crate::notation::board_string;

#[derive(Serialize)]
struct AnalysisObject<'a> {
    board: String,
    side: Side,
    #[serde(flatten)]
    best: LineObject<'a>,
    bounds: (Score, Score),
    depth: u8,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [Line]>,
}

#[derive(Serialize)]
struct LineObject<'a> {
    /// None once the game is over.
    r#move: Option<Move>,
    score: Score,
    exact: bool,
    certainty: Certainty,
    pv: &'a [Move],
}

impl LineObject<'_> {
    fn new(score: Score, certainty: Certainty, pv: &[Move]) -> LineObject<'_> {
        let exact = certainty == Certainty::Exact;
        LineObject { r#move: pv.first().copied(), score, exact, certainty, pv }
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = AnalysisObject {
            board: board_string(&self.position),
            side: self.position.side_to_move(),
            best: LineObject::new(self.score, self.certainty, self.principal_variation()),
            bounds: self.bounds,
            depth: self.depth,
            nodes: self.nodes,
            seconds: self.seconds(),
            moves: self.lists_moves.then_some(&self.lines),
        };
        object.serialize(serializer)
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        LineObject::new(self.score, self.certainty, &self.moves).serialize(serializer)
    }
}

impl Serialize for Certainty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
