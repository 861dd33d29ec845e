//! Joint ratings of a field, by maximum likelihood.
//!
//! The model is Bradley and Terry's, which is Elo's logistic curve with a draw as half a win.
//! `reach` finds the engines that the games give a finite rating, `fit` rates them, and `intervals`
//! says how sure that is. Engines are known by their numbers.

mod encounter;
mod fit;
mod intervals;
mod reach;
#[cfg(test)]
mod tests;

pub(crate) use encounter::Encounter;
use reach::Reach;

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
    if let Some(fit) = fit::fit(&encounters, &fixed) {
        let errors = intervals::half_widths(&encounters, &fit);
        for ((&engine, logit), error) in rated.iter().zip(&fit.logits).zip(errors) {
            let elo = anchors[engine].unwrap_or(logit * ELO_PER_LOGIT);
            ratings[engine] = Some(Rating { elo, error: error * ELO_PER_LOGIT });
        }
    }
    Ratings { ratings, reach: reach.counts(), parts: reach.parts() }
}
