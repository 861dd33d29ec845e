//! The groups of squares that the network looks at.
//!
//! Each shape is read in four rotations, as a number in base 3 with a digit for each square, and
//! that number picks a row of weights. Every shape is its own mirror image, so the four rotations
//! cover all eight symmetries of the board.

use crate::board::{Square, Symmetry};

pub(crate) const ROTATIONS: usize = 4;

/// Swaps rows with columns, and keeps a1.
const DIAGONAL: Symmetry = Symmetry::new(true, 0);
/// Swaps left and right.
const UPRIGHT: Symmetry = Symmetry::new(true, 1);
/// Swaps a1 and h8.
const ANTIDIAGONAL: Symmetry = Symmetry::new(true, 2);

/// Shapes whose digits say whose disc is on a square.
pub(super) const DISC_SHAPES: [Shape; 10] = [
    Shape::new("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2", UPRIGHT),
    Shape::new("a1 c1 d1 e1 f1 h1 c2 d2 e2 f2", UPRIGHT),
    Shape::new("a1 b1 c1 a2 b2 c2 a3 b3 c3", DIAGONAL),
    Shape::new("a2 b2 c2 d2 e2 f2 g2 h2", UPRIGHT),
    Shape::new("a3 b3 c3 d3 e3 f3 g3 h3", UPRIGHT),
    Shape::new("a4 b4 c4 d4 e4 f4 g4 h4", UPRIGHT),
    Shape::new("a1 b2 c3 d4 e5 f6 g7 h8", ANTIDIAGONAL),
    Shape::new("g1 f2 e3 d4 c5 b6 a7", DIAGONAL),
    Shape::new("f1 e2 d3 c4 b5 a6 b2 a1", DIAGONAL),
    Shape::new("e1 d2 c3 b4 a5 d1 c2 b3 a4", DIAGONAL),
];

/// Shapes whose digits say whether a square is taken, or else whether one side may play there.
/// They are read once for each side. Access depends on whole lines, which no disc shape can see.
pub(super) const ACCESS_SHAPES: [Shape; 2] = [
    Shape::new("a1 b1 c1 a2 b2 c2 a3 b3", DIAGONAL),
    Shape::new("c1 d1 e1 f1 c2 d2 e2 f2", UPRIGHT),
];

pub(crate) const SHAPE_COUNT: usize = DISC_SHAPES.len() + 2 * ACCESS_SHAPES.len();

/// The disc shapes, the mover's access shapes, then the opponent's.
pub(crate) const SHAPES: [Shape; SHAPE_COUNT] = {
    let mut shapes = [DISC_SHAPES[0]; SHAPE_COUNT];
    let mut index = 0;
    while index < SHAPE_COUNT {
        shapes[index] = match index.checked_sub(DISC_SHAPES.len()) {
            None => DISC_SHAPES[index],
            Some(access) => ACCESS_SHAPES[access % ACCESS_SHAPES.len()],
        };
        index += 1;
    }
    shapes
};

/// Where each shape's rows start in the table of all rows; the last entry is the total.
pub(crate) const FIRST_ROWS: [usize; SHAPE_COUNT + 1] = {
    let mut first_rows = [0; SHAPE_COUNT + 1];
    let mut index = 0;
    while index < SHAPE_COUNT {
        first_rows[index + 1] = first_rows[index] + SHAPES[index].patterns();
        index += 1;
    }
    first_rows
};

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// Square names, each followed by a blank; the lowest digit comes first.
    names: &'static [u8],
    /// Maps the shape onto itself.
    pub mirror: Symmetry,
}

impl Shape {
    const fn new(names: &'static str, mirror: Symmetry) -> Shape {
        Shape { names: names.as_bytes(), mirror }
    }

    /// The number of ways to fill the shape.
    pub const fn patterns(&self) -> usize {
        3_usize.pow(self.names.len().div_ceil(3) as u32)
    }

    /// Each square with the value of its digit.
    pub fn digits(&self) -> impl Iterator<Item = (Square, u16)> + use<> {
        self.names.chunks(3).zip(0..).map(|(name, place)| {
            let square = Square::new(usize::from(name[0] - b'a'), usize::from(name[1] - b'1'));
            (square.expect("shapes name real squares"), 3_u16.pow(place))
        })
    }

    /// For each pattern, the pattern that is its mirror image.
    pub fn mirrored_patterns(&self) -> Vec<u16> {
        let mut mirrored = vec![0];
        for (square, _) in self.digits() {
            let image = self.digits().find(|&(other, _)| other == self.mirror.square(square));
            let (_, value) = image.expect("a shape is its own mirror image");
            mirrored = (0..3)
                .flat_map(|digit| mirrored.iter().map(move |lower| lower + digit * value))
                .collect();
        }
        mirrored
    }
}
