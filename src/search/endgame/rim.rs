//! The patterns on the rim of the board, for the ranker: the four edges and the four corners of
//! three by three squares, each read as a number in base 3.

use crate::board::{Bitboard, Square};

const EDGE_PATTERNS: u16 = 3_u16.pow(8);
/// The number of patterns: those of an edge, then those of a corner. All four edges are read in the
/// same rotation and share their numbers, and so do the four corners.
pub(super) const RIM_PATTERNS: usize = (EDGE_PATTERNS + 3_u16.pow(9)) as usize;

/// A set of squares as eight numbers in base 3, one for each edge and corner, with the digit 1 for
/// a square in the set. Each takes 16 bits of one integer, so that one addition adds all eight.
#[derive(Clone, Copy)]
pub(super) struct Rim(u128);

const fn lane(index: u32, number: u16) -> u128 {
    (number as u128) << (16 * index)
}

/// The [`Rim`] of every set of squares within one row, indexed by the row and then by the set.
static ROWS: [[u128; 256]; 8] = {
    let (mut rows, mut entry) = ([[0; 256]; 8], 0);
    while entry < 8 * 256 * 8 {
        let (row, set, column) = (entry / 2048, entry / 8 % 256, entry % 8);
        let (mut across, mut down, mut turns) = (column as u32, row as u32, 0);
        while turns < 4 && set >> column & 1 == 1 {
            if down == 0 {
                rows[row][set] += lane(turns, 3_u16.pow(across));
            }
            if across < 3 && down < 3 {
                rows[row][set] += lane(4 + turns, 3_u16.pow(3 * down + across));
            }
            (across, down, turns) = (down, 7 - across, turns + 1);
        }
        entry += 1;
    }
    rows
};

impl Rim {
    #[inline(always)]
    pub fn of(set: Bitboard) -> Rim {
        let mut sum = 0;
        for (table, row) in ROWS.iter().zip(set.to_le_bytes()) {
            sum += table[usize::from(row)];
        }
        Rim(sum)
    }

    /// Removes `part`, which must be a subset, from the set.
    #[inline(always)]
    pub fn without(self, part: Rim) -> Rim {
        Rim(self.0 - part.0)
    }

    #[inline(always)]
    pub fn of_square(square: Square) -> Rim {
        Rim(ROWS[square.row()][1 << square.column()])
    }

    /// The patterns in which the squares of `self` have the digit 1 and those of `twos` the
    /// digit 2. No square may be in both.
    #[inline(always)]
    pub fn patterns(self, twos: Rim) -> [usize; 8] {
        let (numbers, mut patterns) = (self.0 + 2 * twos.0, [0; 8]);
        for (index, pattern) in patterns.iter_mut().enumerate() {
            let first = if index < 4 { 0 } else { EDGE_PATTERNS };
            *pattern = usize::from(first) + usize::from((numbers >> (16 * index)) as u16);
        }
        patterns
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Symmetry;
    use crate::testing::{random_board, seeded};

    #[test]
    fn patterns_are_those_of_the_first_edge_and_corner_of_each_turned_board() {
        let mut random = seeded(41);
        for _ in 0..200 {
            let board = random_board(&mut random, 20);
            let mut expected = Vec::new();
            for turned in (0..4).map(|turns| Symmetry::new(false, turns).board(board)) {
                let digit = |index: usize| {
                    let bit = Square::from_index(index).unwrap().bit();
                    u16::from(turned.mover & bit != 0) + 2 * u16::from(turned.opponent & bit != 0)
                };
                let number =
                    |squares: &[usize]| squares.iter().fold(0, |it, &at| 3 * it + digit(at));
                expected.push(number(&[7, 6, 5, 4, 3, 2, 1, 0]));
                expected.push(EDGE_PATTERNS + number(&[18, 17, 16, 10, 9, 8, 2, 1, 0]));
            }
            let spare = Square::first_of(board.empty_squares());
            let twos = Rim::of(board.opponent | spare.bit()).without(Rim::of_square(spare));
            let mut found = Rim::of(board.mover).patterns(twos);
            found.sort();
            expected.sort();
            assert_eq!(found.map(|it| it as u16)[..], expected, "{board:x?}");
        }
    }
}
