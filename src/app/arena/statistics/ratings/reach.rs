//! Which engines the games can compare.
//!
//! An engine *reaches* those that it has taken a point from, and all that they reach. Two ratings
//! have a finite difference only if each engine reaches the other (Zermelo's condition).

use std::cmp::Reverse;

use super::encounter::Encounter;

pub(super) struct Reach {
    /// `reaches[one][other]`. Every engine reaches itself, and the anchors reach each other.
    reaches: Vec<Vec<bool>>,
    /// The same if every game counted for both sides, and anchors for nothing.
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
    /// else the largest group that can with each other. Of several parts, none is preferred.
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
