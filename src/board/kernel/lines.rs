//! Tables of the lines through each square, built at compile time.

use crate::board::Bitboard;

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

/// Discs turned over in a full line, by the place of the move and the mover's discs in the line.
pub(super) static FULL_LINE_FLIPS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, mover) = (entry / 256, entry as u32 % 256);
        let above = mover >> (place + 1);
        let below = (mover << (8 - place)) as u8;
        let flips_above = if above == 0 { 0 } else { above.trailing_zeros() };
        let flips_below = if below == 0 { 0 } else { below.leading_zeros() };
        table[place][mover as usize] = (flips_above + flips_below) as u8;
        entry += 1;
    }
    table
};
