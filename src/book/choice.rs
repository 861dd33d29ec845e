//! Looking moves up, and picking one to play.

use std::cmp::Reverse;

use rand::Rng;

use super::{Book, Contempt};
use crate::board::{Move, Position};
use crate::eval::Score;
use crate::search::{Certainty, Line};
use crate::util::random::Random;

/// The margin at full strength, in hundredths of a disc. Half of it leaves too few lines.
pub(crate) const NEAR_EQUAL: i32 = 125;

impl Book {
    /// The moves that the book knows, best first, each with its best line. No score counts as
    /// proven, since negamax mixes the results of many searches.
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        self.lines_with(position, Contempt::default())
    }

    pub(crate) fn lines_with(&self, position: &Position, contempt: Contempt) -> Vec<Line> {
        let moves = self.scored_moves(position, contempt).into_iter();
        moves.map(|scored| self.line(position, scored, contempt)).collect()
    }

    /// One of the moves less than a positive `margin` behind the best; the closer, the likelier.
    pub(crate) fn pick(
        &self,
        position: &Position,
        contempt: Contempt,
        margin: i32,
        random: &mut Random,
    ) -> Option<Line> {
        let moves = self.scored_moves(position, contempt);
        let threshold = moves.first()?.1.hundredths() - margin;
        let weight = |&(_, score): &(Move, Score)| (score.hundredths() - threshold).max(0);
        let mut ticket = random.random_range(0..moves.iter().map(weight).sum::<i32>());
        let picked = moves.into_iter().find(|scored| {
            ticket -= weight(scored);
            ticket < 0
        });
        Some(self.line(position, picked?, contempt))
    }

    fn scored_moves(&self, position: &Position, contempt: Contempt) -> Vec<(Move, Score)> {
        let known = self.known_moves(position.board()).into_iter();
        let mut moves: Vec<_> =
            known.map(|it| (it.turn, it.value.score(position.side_to_move(), contempt))).collect();
        moves.sort_by_key(|&(_, score)| Reverse(score));
        moves
    }

    fn line(
        &self,
        position: &Position,
        (first_move, score): (Move, Score),
        contempt: Contempt,
    ) -> Line {
        let steps = std::iter::successors(Some((*position, first_move)), |(position, turn)| {
            let next = position.play(*turn)?;
            Some((next, self.scored_moves(&next, contempt).first()?.0))
        });
        let moves = steps.map(|(_, turn)| turn).collect();
        Line { first_move, score, certainty: Certainty::Depth(self.depth), moves }
    }
}
