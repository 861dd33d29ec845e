//! How sure the ratings are: Huber and White's sandwich estimate, with a pair of games as the
//! sample.
//!
//! The fit's own curvature would take games for independent tosses of a coin. Draws and lopsided
//! openings make a pair vary less than that, by a factor that is called the dispersion. It is
//! measured for each encounter from how far its pairs stray from the fit. An encounter with few
//! games borrows from the whole field's, and that from the coin's, so that pairs which all end
//! alike claim no certainty.

use super::encounter::Encounter;
use super::fit::Fit;

/// The variance of the points of two independent games between equals.
const EVEN_PAIR: f64 = 0.5;
/// The coin counts as this much evidence for the field's dispersion...
const COIN_WEIGHT: f64 = EVEN_PAIR;
/// ...and the field's as this much for an encounter's.
const FIELD_WEIGHT: f64 = 4.0 * EVEN_PAIR;
/// The 97.5th percentile of the normal distribution.
const NORMAL_QUANTILE: f64 = 1.959_964;

/// The squared residuals of some games, and what they would add up to for a coin.
#[derive(Clone, Copy)]
struct Spread {
    observed: f64,
    expected: f64,
}

impl Spread {
    fn of(encounter: &Encounter, fit: &Fit) -> Spread {
        let ([first, second], [share, rest]) = (encounter.engines, fit.shares(encounter));
        let lead_by = |engine| fit.influence[(first, engine)] - fit.influence[(second, engine)];
        // The fit bends toward each game by this share of its residual, which so looks smaller.
        let leverage = share * rest * (lead_by(first) - lead_by(second));
        let mut spread = Spread { observed: 0.0, expected: 0.0 };
        for (count, games, points) in encounter.samples() {
            spread.observed += count * (points - games * share).powi(2);
            spread.expected += count * games * share * rest * (1.0 - games * leverage).max(0.0);
        }
        spread
    }

    fn dispersion(self, prior: f64, weight: f64) -> f64 {
        (self.observed + prior * weight) / (self.expected + weight)
    }
}

/// Half the width of each engine's 95% interval, in logits.
pub(super) fn half_widths(encounters: &[Encounter], fit: &Fit) -> Vec<f64> {
    let spreads: Vec<Spread> = encounters.iter().map(|it| Spread::of(it, fit)).collect();
    let field = Spread {
        observed: spreads.iter().map(|it| it.observed).sum(),
        expected: spreads.iter().map(|it| it.expected).sum(),
    };
    let prior = field.dispersion(1.0, COIN_WEIGHT);
    let least = Spread { observed: 0.0, ..field }.dispersion(1.0, COIN_WEIGHT);

    let mut variances = vec![0.0; fit.logits.len()];
    for (encounter, spread) in encounters.iter().zip(spreads) {
        let ([first, second], [share, rest]) = (encounter.engines, fit.shares(encounter));
        let of_points = spread.dispersion(prior, FIELD_WEIGHT).max(least)
            * encounter.games() as f64
            * share
            * rest;
        for (engine, variance) in variances.iter_mut().enumerate() {
            *variance += of_points
                * (fit.influence[(engine, first)] - fit.influence[(engine, second)]).powi(2);
        }
    }
    let quantile = student_quantile((field.expected + COIN_WEIGHT) / EVEN_PAIR);
    variances.into_iter().map(|variance| quantile * variance.sqrt()).collect()
}

/// The 97.5th percentile of Student's t, to first order in Fisher's expansion.
fn student_quantile(degrees_of_freedom: f64) -> f64 {
    NORMAL_QUANTILE + (NORMAL_QUANTILE.powi(3) + NORMAL_QUANTILE) / (4.0 * degrees_of_freedom)
}
