//! A node's moves, with what move ordering has found out about them.

use arrayvec::ArrayVec;

use crate::board::{Board, Square};

/// A move and the board that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    /// Lower is searched earlier.
    pub cost: i32,
    /// The evaluator's score for the move less the threshold, once the move has been appraised. A
    /// move that has cut before counts as far above it.
    pub margin: i32,
}

impl Child {
    #[inline(always)]
    pub fn new(board: Board, square: Square) -> Child {
        Child { board, square, cost: 0, margin: 0 }
    }
}

/// A set-up position may have more moves than any game reaches.
pub(super) type Children = ArrayVec<Child, 64>;

/// Cheapest first; equals keep their order. Comparisons of costs are coin tosses, so each move's
/// place is counted, which takes no branch.
#[inline(always)]
pub(super) fn sort(children: &mut [Child]) {
    const LANES: usize = 16;
    if children.len() > LANES {
        return children.sort_by_key(|child| child.cost);
    }
    let (mut keys, mut unsorted) = ([0; LANES], ArrayVec::<Child, LANES>::new());
    for (index, (key, child)) in keys.iter_mut().zip(&*children).enumerate() {
        *key = child.cost * LANES as i32 + index as i32;
        unsorted.push(*child);
    }
    let mut places = [0_u32; LANES];
    for &cheaper in &keys[..children.len()] {
        for (place, &key) in places.iter_mut().zip(&keys) {
            *place += u32::from(cheaper < key);
        }
    }
    for (&child, &place) in unsorted.iter().zip(&places) {
        children[place as usize] = child;
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::board::Position;
    use crate::testing::seeded;

    #[test]
    fn moves_are_sorted_as_by_a_stable_sort() {
        let mut random = seeded(42);
        for length in (0..=20).cycle().take(400) {
            let child = |square| Child {
                cost: random.random_range(-4..4) << random.random_range(0..20),
                ..Child::new(Position::START.board(), square)
            };
            let mut found: Children = Square::all().take(length).map(child).collect();
            let mut expected = found.clone();
            sort(&mut found);
            expected.sort_by_key(|child| child.cost);
            assert!(found.iter().map(|it| it.square).eq(expected.iter().map(|it| it.square)));
        }
    }
}
