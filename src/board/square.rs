//! Squares, and sets of squares as 64-bit words.

/// A set of squares: bit 0 is a1, bit 7 is h1, bit 63 is h8.
pub(crate) type Bitboard = u64;

/// The four corners.
pub(crate) const CORNERS: Bitboard = 0x8100_0000_0000_0081;
/// Columns a and h.
pub(crate) const SIDE_COLUMNS: Bitboard = 0x8181_8181_8181_8181;
/// Rows 1 and 8.
pub(crate) const OUTER_ROWS: Bitboard = 0xff00_0000_0000_00ff;
/// The four edges, corners included.
pub(crate) const BORDER: Bitboard = OUTER_ROWS | SIDE_COLUMNS;
/// Column a.
pub(crate) const COLUMN_A: Bitboard = 0x0101_0101_0101_0101;
/// Column h.
pub(crate) const COLUMN_H: Bitboard = COLUMN_A << 7;

/// One of the 64 squares. Columns a-h run left to right, rows 1-8 top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square at a column and a row, both counted from 0.
    pub const fn new(column: usize, row: usize) -> Option<Square> {
        if column < 8 && row < 8 { Square::from_index(row * 8 + column) } else { None }
    }

    /// The square with this index: a1 is 0, h1 is 7, h8 is 63.
    pub const fn from_index(index: usize) -> Option<Square> {
        if index < 64 { Some(Square(index as u8)) } else { None }
    }

    /// All squares, from a1 to h8, row by row.
    pub fn all() -> impl Iterator<Item = Square> {
        squares(Bitboard::MAX)
    }

    /// The index, from 0 to 63.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask changes nothing, but lets the compiler drop bounds checks.
        (self.0 & 63) as usize
    }

    /// The column, from 0 (a) to 7 (h).
    #[inline(always)]
    pub const fn column(self) -> usize {
        self.index() % 8
    }

    /// The row, from 0 (row 1) to 7 (row 8).
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.index() / 8
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        1 << self.index()
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first_of(set: Bitboard) -> Square {
        debug_assert!(set != 0);
        Square(set.trailing_zeros() as u8 & 63)
    }
}

/// The squares of a set, lowest first.
#[inline(always)]
pub(crate) fn squares(set: Bitboard) -> Squares {
    Squares(set)
}

/// See [`squares`].
#[derive(Clone)]
pub(crate) struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::first_of(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

/// The size of a set, signed because it mostly goes into scores.
#[inline(always)]
pub(crate) const fn count(set: Bitboard) -> i32 {
    set.count_ones() as i32
}

/// The size of a set of moves, in which a corner counts twice.
#[inline(always)]
pub(crate) const fn weighted_count(moves: Bitboard) -> i32 {
    count(moves) + count(moves & CORNERS)
}

/// The set together with every square that touches it.
#[inline(always)]
pub(crate) const fn with_neighbours(set: Bitboard) -> Bitboard {
    let widened = set | (set << 1) & !COLUMN_A | (set >> 1) & !COLUMN_H;
    widened | widened << 8 | widened >> 8
}
