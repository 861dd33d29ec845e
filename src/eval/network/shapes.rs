//! The groups of squares that the network looks at.
//!
//! Each shape is read in four rotations, as a number with a digit for each square, and that number
//! picks a row of weights. Every shape is its own mirror image, so the four rotations cover all
//! eight symmetries of the board.

use crate::board::{Bitboard, Square, Symmetry};

pub(crate) const ROTATIONS: usize = 4;
/// A pattern's number must fit 16 bits.
pub(super) const MAX_PATTERNS: usize = 1 << 16;

/// What a shape's digits say about its squares. Where a side may play depends on whole lines, which
/// no shape of discs can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    /// Whose disc is there, if any.
    Discs,
    /// Only whether there is a disc.
    Taken,
    /// Whether there is a disc, or else whether the mover may play there.
    Moves,
    /// Whether there is a disc, or else whether the opponent may play there.
    Replies,
    /// Whose disc is there, or else who may play there.
    Everything,
}

impl View {
    pub const ALL: [View; 5] =
        [View::Discs, View::Taken, View::Moves, View::Replies, View::Everything];

    /// The view's key in an architecture's text.
    pub fn name(self) -> &'static str {
        ["discs", "taken", "moves", "replies", "everything"][self as usize]
    }

    /// What a mover's disc, an opponent's disc, a move and a reply each add to a square's digit.
    pub fn digits(self) -> [u16; 4] {
        [[1, 2, 0, 0], [1, 1, 0, 0], [2, 2, 1, 0], [2, 2, 0, 1], [4, 5, 1, 2]][self as usize]
    }

    fn base(self) -> u16 {
        self.digits()[1] + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub view: View,
    /// The squares in the order of their digits, lowest first.
    squares: Vec<Square>,
    /// The reflection that maps the shape onto itself.
    pub mirror: Symmetry,
}

/// A stored row, and the two patterns that it stands for.
pub(crate) struct Fold {
    pub pattern: usize,
    /// The mirror image of `pattern`, which may be `pattern` itself.
    pub mirrored: usize,
}

impl Shape {
    /// Builds a shape from the names of its squares. The error says what is wrong with them.
    pub fn new(view: View, names: &str) -> Result<Shape, &'static str> {
        let squares: Result<Vec<Square>, _> = names.split_whitespace().map(str::parse).collect();
        let squares = squares.map_err(|_| "names something that is no square")?;
        let set = squares.iter().fold(0, |set: Bitboard, square| set | square.bit());
        if squares.is_empty() || set.count_ones() as usize != squares.len() {
            return Err("must name some squares, each once");
        }
        if usize::from(view.base()).saturating_pow(set.count_ones()) > MAX_PATTERNS {
            return Err("has too many squares");
        }
        let mut mirrors = (0..ROTATIONS).map(|turns| Symmetry::new(true, turns));
        let mirror = mirrors.rfind(|mirror| mirror.set(set) == set);
        Ok(Shape { view, squares, mirror: mirror.ok_or("is not its own mirror image")? })
    }

    pub fn names(&self) -> String {
        self.squares.iter().map(Square::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The number of ways to fill the shape.
    pub fn patterns(&self) -> usize {
        usize::from(self.view.base()).pow(self.squares.len() as u32)
    }

    /// Each square with the value of its place in the number.
    pub fn places(&self) -> impl Iterator<Item = (Square, u16)> {
        self.squares.iter().zip(0..).map(|(&square, place)| (square, self.view.base().pow(place)))
    }

    /// How many rows are stored: of a pattern and its mirror image, only the lower has one.
    pub fn stored_rows(&self) -> usize {
        let orbits =
            self.squares.iter().filter(|&&it| it.index() <= self.mirror.square(it).index());
        let own_images = usize::from(self.view.base()).pow(orbits.count() as u32);
        self.patterns().midpoint(own_images)
    }

    /// The patterns of each stored row, in the order of the weights file.
    pub fn folds(&self) -> Vec<Fold> {
        let mut images = vec![0];
        for &square in &self.squares {
            let image = self.places().find(|&(other, _)| other == self.mirror.square(square));
            let (_, value) = image.expect("a shape is its own mirror image");
            let lower = std::mem::take(&mut images);
            for digit in 0..self.view.base() {
                images.extend(lower.iter().map(|lower| lower + usize::from(digit * value)));
            }
        }
        let folds =
            images.into_iter().enumerate().map(|(pattern, mirrored)| Fold { pattern, mirrored });
        folds.filter(|fold| fold.pattern <= fold.mirrored).collect()
    }
}
