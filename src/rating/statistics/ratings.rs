//! Joint ratings of a field, by maximum likelihood.
//!
//! The model is Bradley and Terry's, which is Elo's logistic curve with a draw as half a win.
//! [`Reach`] finds the engines to which the games give a finite rating, [`fit`] rates them, and
//! [`half_widths`] gives their intervals. Engines are known by their numbers.

use std::cmp::Reverse;

use nalgebra::{DMatrix, DVector};

use super::Pairs;

/// Elo points for each unit of the natural logarithm of the odds, in which the fit works.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
}

/// What the games say of a field.
pub(crate) struct Ratings {
    /// `None` where the likelihood has no finite peak, or nothing ties an engine to the others.
    pub ratings: Vec<Option<Rating>>,
    /// How many engines each has taken points from, directly or through others. That ranks an
    /// engine without a rating above or below those with one.
    pub reach: Vec<usize>,
    /// The engines that have played, in parts between which there is no game.
    pub parts: Vec<Vec<usize>>,
}

/// Rates a field in which `anchors` has an entry for each engine: its fixed Elo, if any. With no
/// anchor the ratings' mean is 0, and the intervals are of the difference from that mean.
pub(crate) fn rate(encounters: &[Encounter], anchors: &[Option<f64>]) -> Ratings {
    let reach = Reach::new(encounters, anchors);
    let rated = reach.rated();
    let place = |engine| rated.binary_search(&engine).ok();
    let among_rated = |encounter: &Encounter| {
        let [first, second] = encounter.engines.map(place);
        Some(Encounter { engines: [first?, second?], ..*encounter })
    };
    let encounters: Vec<Encounter> = encounters.iter().filter_map(among_rated).collect();
    let fixed: Vec<_> =
        rated.iter().map(|&engine| anchors[engine].map(|elo| elo / ELO_PER_LOGIT)).collect();

    let mut ratings = vec![None; anchors.len()];
    if let Some(fit) = fit(&encounters, &fixed) {
        let errors = half_widths(&encounters, &fit);
        for ((&engine, logit), error) in rated.iter().zip(&fit.logits).zip(errors) {
            let elo = anchors[engine].unwrap_or(logit * ELO_PER_LOGIT);
            ratings[engine] = Some(Rating { elo, error: error * ELO_PER_LOGIT });
        }
    }
    Ratings { ratings, reach: reach.counts(), parts: reach.parts() }
}

/// All games between two engines, as the first sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encounter {
    pub engines: [usize; 2],
    pub pairs: Pairs,
    /// The losses, draws and wins among the games whose other half is missing.
    pub unpaired: [u32; 3],
}

impl Encounter {
    pub fn games(&self) -> u64 {
        self.samples().map(|(count, games, _)| count * games).sum::<f64>() as u64
    }

    pub fn points(&self) -> f64 {
        self.samples().map(|(count, _, points)| count * points).sum()
    }

    /// The outcomes that are independent of each other: how often each came, its games, its points.
    fn samples(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let sample = |games| {
            move |(count, half_points): (u32, u8)| {
                (count.into(), games, f64::from(half_points) / 2.0)
            }
        };
        let pairs = self.pairs.0.into_iter().zip(0..).map(sample(2.0));
        pairs.chain(self.unpaired.into_iter().zip(0..).map(sample(1.0)))
    }
}

/// Which engines the games can compare.
///
/// An engine *reaches* those that it has taken a point from, and all that they reach. Two ratings
/// have a finite difference only if each engine reaches the other (Zermelo's condition).
struct Reach {
    /// `reaches[one][other]`. Every engine reaches itself, and the anchors reach each other.
    reaches: Vec<Vec<bool>>,
    /// Whether a chain of games links two engines, whatever their results.
    is_linked: Vec<Vec<bool>>,
    anchor: Option<usize>,
}

impl Reach {
    pub fn new(encounters: &[Encounter], anchors: &[Option<f64>]) -> Reach {
        let engines = 0..anchors.len();
        let table = |holds: &dyn Fn(usize, usize) -> bool| -> Vec<Vec<bool>> {
            engines
                .clone()
                .map(|one| engines.clone().map(|other| holds(one, other)).collect())
                .collect()
        };
        let mut is_linked = table(&|one, other| one == other);
        let mut reaches =
            table(&|one, other| one == other || anchors[one].and(anchors[other]).is_some());
        for encounter in encounters {
            let ([first, second], points, games) =
                (encounter.engines, encounter.points(), encounter.games());
            reaches[first][second] |= points > 0.0;
            reaches[second][first] |= points < games as f64;
            is_linked[first][second] |= games > 0;
            is_linked[second][first] |= games > 0;
        }
        let anchor = anchors.iter().position(Option::is_some);
        Reach { reaches: closure(reaches), is_linked: closure(is_linked), anchor }
    }

    /// The engines that get a rating, in order: those that can be compared with the anchors, or
    /// else the largest group that can with each other. Without an anchor, a field in
    /// several unconnected parts gets no ratings.
    pub fn rated(&self) -> Vec<usize> {
        let engines = 0..self.reaches.len();
        let group_of = |one: usize| -> Vec<usize> {
            engines
                .clone()
                .filter(|&other| self.reaches[one][other] && self.reaches[other][one])
                .collect()
        };
        if let Some(anchor) = self.anchor {
            return group_of(anchor);
        }
        let counts = self.counts();
        let groups = engines.clone().map(group_of).filter(|group| group.len() > 1);
        let largest = groups.min_by_key(|group| Reverse((group.len(), counts[group[0]])));
        largest.filter(|_| self.parts().len() == 1).unwrap_or_default()
    }

    pub fn counts(&self) -> Vec<usize> {
        self.reaches.iter().map(|row| members(row).len()).collect()
    }

    pub fn parts(&self) -> Vec<Vec<usize>> {
        let parts = self.is_linked.iter().map(|row| members(row)).enumerate();
        parts
            .filter(|(engine, part)| part.len() > 1 && part[0] == *engine)
            .map(|(_, part)| part)
            .collect()
    }
}

fn members(row: &[bool]) -> Vec<usize> {
    (0..row.len()).filter(|&engine| row[engine]).collect()
}

/// The transitive closure, by Warshall's algorithm.
fn closure(mut table: Vec<Vec<bool>>) -> Vec<Vec<bool>> {
    for middle in 0..table.len() {
        let onward = table[middle].clone();
        for row in table.iter_mut().filter(|row| row[middle]) {
            row.iter_mut().zip(&onward).for_each(|(cell, onward)| *cell |= onward);
        }
    }
    table
}

/// Far from the peak the curvature says little, so no rating moves further than this in one step.
const MAX_STEP: f64 = 2.0;
/// The fit ends with a step this small, which is a thousandth of an Elo point.
const PRECISION: f64 = 5e-6;
/// A fit usually takes a dozen steps. A long chain of lopsided results takes a few more for each
/// link.
const MAX_STEPS: usize = 2000;

/// The peak of the likelihood, found by Newton's method. Its ratings are logits.
struct Fit {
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

/// Fails for an empty field, and if the anchors contradict the results so strongly that rounding
/// errors would decide the fit.
fn fit(encounters: &[Encounter], fixed: &[Option<f64>]) -> Option<Fit> {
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

/// The expected shares of both engines. The second is not 1 minus the first, which would lose all
/// its precision when the first is near 1.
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

/// The variance of the points of two independent games between equals.
const EVEN_PAIR: f64 = 0.5;
/// The weight of the prior that the field's dispersion is 1, as for coin tosses.
const COIN_WEIGHT: f64 = EVEN_PAIR;
/// The weight of the prior that an encounter's dispersion is the field's.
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
        // The fit bends toward each game by this share of its residual, so the residual is too
        // small.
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

/// Half the width of each engine's 95% interval, in logits. This is Huber and White's sandwich
/// estimate, with a pair of games as the sample.
///
/// The fit's own curvature would take games for independent coin tosses. Draws and lopsided
/// openings make a pair vary less than two tosses, by a factor that is called the dispersion. It is
/// measured for each encounter from how far its pairs stray from the fit. With few games, an
/// encounter's dispersion is drawn toward the whole field's, and the field's toward 1, so that
/// pairs which all end alike claim no certainty.
fn half_widths(encounters: &[Encounter], fit: &Fit) -> Vec<f64> {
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
