//! The peak of the likelihood, by Newton's method. Ratings here are logits.

use nalgebra::{DMatrix, DVector};

use super::encounter::Encounter;

/// Far from the peak the curvature says little, so no rating moves further than this in one step.
const MAX_STEP: f64 = 2.0;
/// The fit ends with a step this small, which is a thousandth of an Elo point.
const PRECISION: f64 = 5e-6;
/// A dozen are usual, and a long chain of lopsided results takes a few more for each link.
const MAX_STEPS: usize = 2000;

pub(super) struct Fit {
    pub logits: DVector<f64>,
    /// By how much the rating of each row's engine rises with a point more for each column's.
    pub influence: DMatrix<f64>,
}

impl Fit {
    /// The share of the points that the first engine is expected to take, and that of the second.
    pub fn shares(&self, encounter: &Encounter) -> [f64; 2] {
        shares(&self.logits, encounter)
    }
}

/// `None` for an empty field, and if anchors are so far from the results that rounding decides.
pub(super) fn fit(encounters: &[Encounter], fixed: &[Option<f64>]) -> Option<Fit> {
    // Only differences count. Without an anchor, one engine is held and the mean taken out at the
    // end.
    let anchors: Vec<f64> = fixed.iter().flatten().copied().collect();
    let start = anchors.iter().sum::<f64>() / anchors.len().max(1) as f64;
    let is_held = |engine: usize| fixed[engine].is_some() || anchors.is_empty() && engine == 0;
    let mut logits =
        DVector::from_iterator(fixed.len(), fixed.iter().map(|it| it.unwrap_or(start)));

    for _ in (0..MAX_STEPS).take_while(|_| !fixed.is_empty()) {
        let (slope, curvature) = derivatives(encounters, &logits, is_held);
        let curvature = curvature.cholesky()?;
        let mut step = curvature.solve(&slope);
        step /= (step.amax() / MAX_STEP).max(1.0);
        let before = log_likelihood(encounters, &logits);
        while step.amax() > PRECISION && log_likelihood(encounters, &(&logits + &step)) < before {
            step /= 2.0;
        }
        logits += &step;
        if step.amax() <= PRECISION {
            let mut influence = curvature.inverse();
            (0..fixed.len()).filter(|&it| is_held(it)).for_each(|it| influence[(it, it)] = 0.0);
            if anchors.is_empty() {
                logits.add_scalar_mut(-logits.mean());
                influence.column_iter_mut().for_each(|mut it| it.add_scalar_mut(-it.mean()));
            }
            return Some(Fit { logits, influence });
        }
    }
    None
}

/// Both are worked out, since one minus a share that is nearly one has no digits left.
fn shares(
    logits: &DVector<f64>,
    &Encounter { engines: [first, second], .. }: &Encounter,
) -> [f64; 2] {
    let lead = logits[first] - logits[second];
    [lead, -lead].map(|lead| 1.0 / (1.0 + (-lead).exp()))
}

fn log_likelihood(encounters: &[Encounter], logits: &DVector<f64>) -> f64 {
    let of_one = |encounter: &Encounter| {
        let ([first, second], points) = (shares(logits, encounter), encounter.points());
        points * first.ln() + (encounter.games() as f64 - points) * second.ln()
    };
    encounters.iter().map(of_one).sum()
}

/// The gradient of the log-likelihood, which is each engine's points less those expected, and minus
/// its Hessian. An engine that is held gets a row that keeps it in place.
fn derivatives(
    encounters: &[Encounter],
    logits: &DVector<f64>,
    is_held: impl Fn(usize) -> bool,
) -> (DVector<f64>, DMatrix<f64>) {
    let count = logits.len();
    let (mut slope, mut curvature) = (DVector::zeros(count), DMatrix::zeros(count, count));
    for encounter in encounters {
        let ([first, second], [share, rest]) = (encounter.engines, shares(logits, encounter));
        let games = encounter.games() as f64;
        let (surplus, weight) = (encounter.points() - games * share, games * share * rest);
        for (one, other, surplus) in [(first, second, surplus), (second, first, -surplus)] {
            slope[one] += surplus;
            curvature[(one, one)] += weight;
            curvature[(one, other)] -= weight;
        }
    }
    for engine in (0..count).filter(|&engine| is_held(engine)) {
        slope[engine] = 0.0;
        curvature.fill_row(engine, 0.0);
        curvature.fill_column(engine, 0.0);
        curvature[(engine, engine)] = 1.0;
    }
    (slope, curvature)
}
