//! The ladder: the published ratings of our own levels, by which another player is placed.

use crate::player::Level;

/// The measured levels in hundredths, each with its joint rating. `docs/levels.md` has the
/// tournaments that measured them.
const RUNGS: [(u16, f64); 13] = [
    (100, 0.0),
    (200, 303.0),
    (300, 608.0),
    (400, 901.0),
    (500, 1179.0),
    (600, 1475.0),
    (700, 1729.0),
    (800, 1960.0),
    (825, 2056.0),
    (850, 2182.0),
    (875, 2314.0),
    (900, 2529.0),
    (1000, 2820.0),
];

/// The published Elo of a level. Between two measured levels it lies on a straight line.
pub fn rating_of_level(level: Level) -> f64 {
    let points = RUNGS.map(|(hundredths, elo)| (hundredths.into(), elo));
    interpolate(points, level.hundredths().into()).expect("the rungs span all levels")
}

/// The level that has this Elo, unless that is below the ladder or above it.
pub fn level_of_rating(elo: f64) -> Option<Level> {
    let hundredths = interpolate(RUNGS.map(|(hundredths, elo)| (elo, hundredths.into())), elo)?;
    Level::from_hundredths(hundredths.round() as u16)
}

/// The height at `x` of the line through some points, which are in rising order.
fn interpolate(points: [(f64, f64); RUNGS.len()], x: f64) -> Option<f64> {
    let &[(left, low), (right, high)] =
        points.array_windows().find(|[left, right]| (left.0..=right.0).contains(&x))?;
    Some(low + (high - low) * (x - left) / (right - left))
}

/// Where a rating stands among the measured levels, in words.
pub(crate) fn place_on_ladder(elo: f64) -> String {
    let level = |index: usize| f64::from(RUNGS[index].0) / f64::from(Level::WHOLE);
    match RUNGS.partition_point(|&(_, rating)| rating <= elo) {
        0 => "below level 1".into(),
        top if top == RUNGS.len() => format!("above level {}", level(top - 1)),
        above => format!("between levels {} and {}", level(above - 1), level(above)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_same_ratings() {
        let manual = include_str!("../../docs/levels.md");
        for (hundredths, rating) in RUNGS {
            let level = Level::from_hundredths(hundredths).unwrap();
            assert!(manual.contains(&format!("\n| {level} | {rating} |")), "level {level}");
            assert_eq!(rating_of_level(level), rating);
        }
        assert_eq!(place_on_ladder(RUNGS[2].1 + 1.0), "between levels 3 and 4");
        assert_eq!(place_on_ladder(RUNGS[8].1), "between levels 8.25 and 8.5");
    }

    #[test]
    fn every_level_is_found_again_by_its_rating() {
        for level in (0..2000).filter_map(Level::from_hundredths) {
            assert_eq!(level_of_rating(rating_of_level(level)), Some(level));
        }
        assert_eq!([-1.0, 1e4, f64::NAN].map(level_of_rating), [None; 3]);
    }
}
