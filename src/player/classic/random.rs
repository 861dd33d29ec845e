//! `random`: any legal move.

use rand::seq::SliceRandom;

use super::{Request, Strategy, unscored};
use crate::board::Board;
use crate::search::Line;

pub(crate) struct AtRandom;

impl Strategy for AtRandom {
    fn rank(&self, board: Board, request: &mut Request<'_>) -> Vec<Line> {
        let mut lines: Vec<Line> = board.successors().map(|(turn, _)| unscored(turn)).collect();
        lines.shuffle(request.random);
        lines
    }
}
