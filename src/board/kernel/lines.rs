//! Tables of the lines through each square, built at compile time.

use crate::board::{Bitboard, Square};

/// The bit distance between neighbours along a row, a column and the two diagonals.
pub(super) const STEPS: [u32; 4] = [1, 8, 9, 7];

/// The squares seen from one square, in the order of [`STEPS`]. Fills one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    /// Towards higher bits.
    pub up: [Bitboard; 4],
    /// Towards lower bits.
    pub down: [Bitboard; 4],
}

pub(super) static RAYS: [Rays; 64] = {
    const COLUMN_AND_ROW_STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        let (square, direction) = (entry / 4, entry % 4);
        let (across, along) = COLUMN_AND_ROW_STEPS[direction];
        rays[square].up[direction] = ray(square, across, along);
        rays[square].down[direction] = ray(square, -across, -along);
        entry += 1;
    }
    rays
};

const fn ray(square: usize, across: i32, along: i32) -> Bitboard {
    let (mut column, mut row) = (square as i32 % 8 + across, square as i32 / 8 + along);
    let mut ray = 0;
    while column >= 0 && column < 8 && row >= 0 && row < 8 {
        ray |= 1 << (row * 8 + column);
        (column, row) = (column + across, row + along);
    }
    ray
}

/// For distances of 1, 2 and 4 steps along each line, two sets: the squares from which that many
/// steps down stay on the board, and the squares from which that many steps up do.
#[allow(dead_code, reason = "only the vector kernels use the lines")]
pub(super) const WITHIN_REACH: [[[Bitboard; 4]; 2]; 3] = {
    let (mut sets, mut entry) = ([[[0; 4]; 2]; 3], 0);
    while entry < 3 * 64 * 4 {
        let (round, square, line) = (entry / 256, entry / 4 % 64, entry % 4);
        sets[round][0][line] |=
            ((RAYS[square].down[line].count_ones() >= 1 << round) as u64) << square;
        sets[round][1][line] |=
            ((RAYS[square].up[line].count_ones() >= 1 << round) as u64) << square;
        entry += 1;
    }
    sets
};

/// The other squares of a square's row, its column and its two diagonals.
#[inline(always)]
pub(crate) fn in_line_with(square: Square) -> Bitboard {
    static UNIONS: [Bitboard; 64] = {
        let (mut unions, mut entry) = ([0; 64], 0);
        while entry < 64 * 4 {
            let (square, direction) = (entry / 4, entry % 4);
            unions[square] |= RAYS[square].up[direction] | RAYS[square].down[direction];
            entry += 1;
        }
        unions
    };
    UNIONS[square.index()]
}

/// The tables that count the flips of a move on the last empty square. They fill one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Lines {
    /// The other squares of each line through the square, in the order of [`STEPS`].
    pub squares: [Bitboard; 4],
    /// For each line, a table of the mover's flips plus 256 times the opponent's. Its index marks
    /// the squares that are not the mover's, with a bit for each row (in a row, for each column).
    pub tables: [&'static [u16; 256]; 4],
}

#[allow(dead_code, reason = "only the vector kernels use the lines")]
impl Lines {
    /// Counts the mover's flips and the opponent's. `row` is the row's index into its table, and
    /// the upper three bytes of `others` are the indices of the column and the diagonals.
    #[inline(always)]
    pub fn flip_counts(&self, row: u8, others: u32) -> (i32, i32) {
        let look_up = |line: usize, gaps: u8| i32::from(self.tables[line][usize::from(gaps)]);
        let along = |line: usize| look_up(line, (others >> (8 * line)) as u8);
        let both = (look_up(0, row) + along(1)) + (along(2) + along(3));
        (both & 0xff, both >> 8)
    }
}

#[allow(dead_code, reason = "only the vector kernels use the lines")]
pub(super) static LINES: [Lines; 64] = {
    let mut lines = [Lines { squares: [0; 4], tables: [&FLIP_COUNTS[0][0]; 4] }; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        let (square, direction) = (entry / 4, entry % 4);
        let (up, down) = (RAYS[square].up[direction], RAYS[square].down[direction]);
        let place = if direction == 0 { square % 8 } else { square / 8 };
        // A short diagonal lacks rows at one end only.
        let missing_below = place - down.count_ones() as usize;
        let missing_above = 7 - place - up.count_ones() as usize;
        let extent = if missing_below > 0 { 7 + missing_below } else { missing_above };
        lines[square].squares[direction] = up | down;
        lines[square].tables[direction] = &FLIP_COUNTS[extent][place];
        entry += 1;
    }
    lines
};

/// The tables of flip counts, by a line's extent and the empty square's place in it. Extents 0 to 7
/// are lines that lack 0 to 7 places at the top; 8 to 14 lack 1 to 7 at the bottom.
static FLIP_COUNTS: [[[u16; 256]; 8]; 15] = {
    let mut tables = [[[0; 256]; 8]; 15];
    let mut entry = 0;
    while entry < 15 * 8 * 256 {
        let (extent, place, mover) = (entry / 2048, entry / 256 % 8, entry as u8);
        let line = if extent < 8 { u8::MAX >> extent } else { u8::MAX << (extent - 7) };
        tables[extent][place][!mover as usize] =
            flips_in_line(mover, place) + 256 * flips_in_line(line & !mover, place);
        entry += 1;
    }
    tables
};

/// The discs between `place` and the nearest of `closers` on either side.
const fn flips_in_line(closers: u8, place: usize) -> u16 {
    let above = closers as u32 >> (place + 1);
    let below = ((closers as u32) << (8 - place)) as u8;
    let flips_above = if above == 0 { 0 } else { above.trailing_zeros() };
    let flips_below = if below == 0 { 0 } else { below.leading_zeros() };
    (flips_above + flips_below) as u16
}
