//! The joint ratings of our own levels, by which another engine is placed among them.

use crate::player::Level;

/// From level 1 up. `docs/levels.md` has the tournaments that measured them.
const RATINGS: [f64; 10] =
    [0.0, 303.0, 608.0, 901.0, 1179.0, 1475.0, 1729.0, 1960.0, 2908.0, 3211.0];

pub(super) fn rating_of(level: u8) -> Option<f64> {
    Level::new(level).map(|_| RATINGS[usize::from(level) - 1])
}

/// Where a rating stands, in words.
pub(super) fn place_of(elo: f64) -> String {
    match RATINGS.partition_point(|&rating| rating <= elo) {
        0 => "below level 1".into(),
        top if top == RATINGS.len() => format!("above level {top}"),
        below => format!("between levels {below} and {}", below + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_same_ratings() {
        let manual = include_str!("../../../docs/levels.md");
        for (level, rating) in (1..).zip(RATINGS) {
            assert!(manual.contains(&format!("\n| {level} | {rating} |")), "level {level}");
        }
        assert_eq!(place_of(RATINGS[2] + 1.0), "between levels 3 and 4");
    }
}
