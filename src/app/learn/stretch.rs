//! Keeps the search from understating a lead.
//!
//! Most positions are close, so an evaluator that is unsure rightly stays near zero. A search on
//! that evaluator knows much more, yet its scores stay just as near zero. A network therefore
//! learns to overstate its labels a little. Before that, estimates are stretched or shrunk until they
//! agree with how their games came out, so that no round of self-play hands a wrong scale on to the
//! next.

use super::turns::Turn;
use crate::eval::{DISC, MAX_SCORE};

/// With this stretch, a large search's scores agree with the results of well-played games from the
/// opening to the endgame. `scripts/check_scale.py` measures that.
pub(super) const OF_LABELS: Stretch = Stretch(0.1);

/// This many games of a file are enough to fit its [`Correction`].
pub(super) const SURVEYED_GAMES: usize = 50_000;
/// A prior pulls the fit toward no stretch. It weighs as much as this many games with this lead in
/// discs, so that a short file is not corrected for its luck.
const PRIOR_GAMES: f32 = 1000.0;
const PRIOR_LEAD: f32 = 5.0 * DISC as f32;
/// Within these limits a stretch keeps scores in their order, and short of a wipe-out.
const LEAST_STRETCH: f32 = -0.5;
const MOST_STRETCH: f32 = 1.0;

/// The share by which a small lead grows. A large one grows by less, and a wipe-out not at all.
#[derive(Clone, Copy)]
pub(super) struct Stretch(f32);

impl Stretch {
    pub fn apply(self, score: f32) -> f32 {
        score + self.0 * growth(score)
    }

    /// The stretch that takes estimates nearest to their results, by least squares.
    fn fit(estimates_and_results: impl Iterator<Item = (f32, f32)>) -> Stretch {
        let (mut squares, mut products) = (PRIOR_GAMES * PRIOR_LEAD * PRIOR_LEAD, 0.0);
        for (estimate, result) in estimates_and_results {
            squares += growth(estimate) * growth(estimate);
            products += growth(estimate) * (result - estimate);
        }
        Stretch((products / squares).clamp(LEAST_STRETCH, MOST_STRETCH))
    }
}

/// What a stretch of 1 adds to a score.
fn growth(score: f32) -> f32 {
    let room = 1.0 - score.abs() / MAX_SCORE as f32;
    score * room * room
}

/// The stretch that the estimates in one file of games need, by the number of empties. One game's
/// result is too noisy to be a label, but thousands show this precisely.
pub(super) struct Correction([Stretch; 65]);

impl Correction {
    pub const NONE: Correction = Correction([Stretch(0.0); 65]);

    /// From the end of the games backward. A game's result is its first exact score, or else the
    /// corrected estimate before its next random move.
    pub fn fit(mut games: Vec<Vec<Turn>>) -> Correction {
        let (mut correction, mut results) = (Correction::NONE, vec![None::<f32>; games.len()]);
        for empties in 0..correction.0.len() {
            let is_due = |turn: &mut Turn| turn.board.empties() as usize == empties;
            let turns: Vec<_> = games.iter_mut().map(|game| game.pop_if(is_due)).collect();
            correction.0[empties] =
                Stretch::fit(turns.iter().zip(&results).filter_map(|(&turn, &result)| {
                    let turn = turn.filter(|it| it.learns_from_later())?;
                    Some((turn.score, turn.sign * result?))
                }));
            for (turn, result) in turns.into_iter().zip(&mut results) {
                if let Some(turn) = turn.filter(|it| result.is_none() || !it.learns_from_later()) {
                    *result = Some(turn.sign * correction.score(turn));
                }
            }
        }
        correction
    }

    /// The turn's score as it should have been.
    pub fn score(&self, Turn { board, score, is_exact, .. }: Turn) -> f32 {
        if is_exact { score } else { self.0[board.empties() as usize].apply(score) }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::board::Board;
    use crate::testing::seeded;

    fn turn(empties: u32, score: f32) -> Turn {
        let board = Board { mover: u64::MAX << empties, opponent: 0 };
        let sign = if empties.is_multiple_of(2) { 1.0 } else { -1.0 };
        Turn { board, sign, score, is_exact: empties == 10, is_random: false }
    }

    /// Games whose estimates need a stretch of 0.3. A random move changes who leads.
    fn games(count: usize) -> Vec<Vec<Turn>> {
        let mut random = seeded(45);
        let game = |_| {
            let mut lead = random.random_range(-3000.0..3000.0);
            let play = |empties| {
                let Turn { sign, is_exact, .. } = turn(empties, 0.0);
                let score = if is_exact { Stretch(0.3).apply(sign * lead) } else { sign * lead };
                let is_random = random.random_bool(0.2);
                if is_random {
                    lead = random.random_range(-3000.0..3000.0);
                }
                Turn { is_random, ..turn(empties, score) }
            };
            (10..=20).rev().map(play).collect()
        };
        (0..count).map(game).collect()
    }

    #[test]
    fn an_understated_lead_is_found_across_random_moves() {
        let correction = Correction::fit(games(30_000));
        for empties in 11..=20 {
            let Stretch(found) = correction.0[empties];
            assert!((found - 0.3).abs() < 0.03, "{empties}: {found}");
        }
        assert_eq!(correction.score(Turn { is_exact: true, ..turn(15, 800.0) }), 800.0);
    }

    #[test]
    fn a_few_games_change_little() {
        assert!((Correction::fit(games(3)).score(turn(15, 800.0)) - 800.0).abs() < 5.0);
    }

    #[test]
    fn a_stretch_keeps_the_order_of_scores_and_both_wipe_outs() {
        for stretch in [Stretch(LEAST_STRETCH), OF_LABELS, Stretch(MOST_STRETCH)] {
            let scores: Vec<_> =
                (-MAX_SCORE..=MAX_SCORE).map(|it| stretch.apply(it as f32)).collect();
            assert!(scores.is_sorted_by(|lower, higher| lower < higher));
            assert_eq!(
                [scores[0], scores[scores.len() - 1]],
                [-MAX_SCORE as f32, MAX_SCORE as f32]
            );
        }
    }
}
