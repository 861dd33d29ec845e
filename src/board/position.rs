//! Positions with colours, and the moves between them.

use super::kernel::{Kernel, Portable};
use super::{Bitboard, Board, Square, count, squares};

/// A player's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first; written `X`.
    Black,
    /// Written `O`.
    White,
}

impl Side {
    /// The other colour.
    pub const fn opponent(self) -> Side {
        match self {
            Side::Black => Side::White,
            Side::White => Side::Black,
        }
    }
}

/// One turn. It parses from, and displays as, a name such as `f5` or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A disc put on a square.
    Place(Square),
    /// Legal only when the mover cannot place a disc and the opponent can.
    Pass,
}

impl Move {
    /// The square that it fills, or the empty set for a pass.
    pub(crate) fn bit(self) -> Bitboard {
        if let Move::Place(square) = self { square.bit() } else { 0 }
    }
}

impl From<Square> for Move {
    fn from(square: Square) -> Move {
        Move::Place(square)
    }
}

/// The discs on the board and the side to move.
///
/// It parses from, and displays as, 64 of `X`, `O` and `-` from a1 to h8, and then the side.
///
/// ```
/// use outflank::{Position, Side};
///
/// let moves: Vec<String> = Position::START.legal_moves().map(|turn| turn.to_string()).collect();
/// assert_eq!(moves, ["d3", "c4", "f5", "e6"]);
///
/// let next = Position::START.play("f5".parse()?).expect("f5 is legal");
/// assert_eq!((next.disc_count(Side::Black), next.side_to_move()), (4, Side::White));
/// # Ok::<(), outflank::notation::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    side: Side,
}

impl Position {
    /// The usual start: White on d4 and e5, Black on e4 and d5, Black to move.
    pub const START: Position = Position {
        board: Board { mover: 0x0000_0008_1000_0000, opponent: 0x0000_0010_0800_0000 },
        side: Side::Black,
    };

    /// Any arrangement of discs, listed from a1 to h8, row by row.
    pub fn new(discs: [Option<Side>; 64], side_to_move: Side) -> Position {
        let discs_of = |side| {
            let owned = Square::all().filter(|square| discs[square.index()] == Some(side));
            owned.map(Square::bit).sum()
        };
        let board =
            Board { mover: discs_of(side_to_move), opponent: discs_of(side_to_move.opponent()) };
        Position::from_board(board, side_to_move)
    }

    /// Builds a position from two [bitboards](Position::discs); `None` if they share a square.
    ///
    /// ```
    /// use outflank::{Position, Side};
    ///
    /// let [black, white] = [Side::Black, Side::White].map(|side| Position::START.discs(side));
    /// assert_eq!(Position::from_discs(black, white, Side::Black), Some(Position::START));
    /// assert_eq!(Position::from_discs(1, 1, Side::Black), None);
    /// ```
    pub fn from_discs(mover: u64, opponent: u64, side_to_move: Side) -> Option<Position> {
        (mover & opponent == 0)
            .then(|| Position::from_board(Board { mover, opponent }, side_to_move))
    }

    pub(crate) const fn from_board(board: Board, side: Side) -> Position {
        debug_assert!(board.mover & board.opponent == 0);
        Position { board, side }
    }

    pub(crate) const fn board(&self) -> Board {
        self.board
    }

    /// Whose turn it is, even if that side must pass or the game is over.
    pub const fn side_to_move(&self) -> Side {
        self.side
    }

    /// The colour of the disc on a square.
    pub fn disc(&self, square: Square) -> Option<Side> {
        [Side::Black, Side::White].into_iter().find(|&side| self.discs(side) & square.bit() != 0)
    }

    /// The discs of a side as a bitboard: a1 is bit 0, b1 is bit 1, and h8 is bit 63.
    pub fn discs(&self, side: Side) -> u64 {
        if side == self.side { self.board.mover } else { self.board.opponent }
    }

    /// How many discs a side has.
    pub fn disc_count(&self, side: Side) -> u32 {
        self.discs(side).count_ones()
    }

    /// How many squares are empty.
    pub fn empties(&self) -> u32 {
        self.board.empty_squares().count_ones()
    }

    /// The legal moves from a1 to h8: only a pass if one is forced, none if the game is over.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + use<> {
        let moves = Portable.moves(self.board);
        let pass = (moves == 0 && self.can_place(self.side.opponent())).then_some(Move::Pass);
        squares(moves).map(Move::Place).chain(pass)
    }

    /// Each of [`Position::legal_moves`], with the position after it.
    pub(crate) fn successors(&self) -> impl Iterator<Item = (Move, Position)> + use<> {
        let side = self.side.opponent();
        self.board.successors().map(move |(turn, board)| (turn, Position { board, side }))
    }

    /// Whether `side` could place a disc if it were its turn.
    pub fn can_place(&self, side: Side) -> bool {
        Portable.moves(if side == self.side { self.board } else { self.board.passed() }) != 0
    }

    /// Whether a pass is the only legal move.
    pub fn must_pass(&self) -> bool {
        !self.can_place(self.side) && self.can_place(self.side.opponent())
    }

    /// Whether neither side can move.
    pub fn is_over(&self) -> bool {
        self.board.is_over()
    }

    /// The position after a move, or `None` if the move is illegal.
    pub fn play(&self, turn: Move) -> Option<Position> {
        let board = match turn {
            Move::Pass => self.must_pass().then(|| self.board.passed())?,
            Move::Place(square) if self.board.empty_squares() & square.bit() == 0 => return None,
            Move::Place(square) => {
                let flips = Portable.flips(self.board, square);
                (count(flips) > 0).then(|| self.board.played(square, flips))?
            }
        };
        Some(Position { board, side: self.side.opponent() })
    }

    /// The margin of `side` once the game is over. Empty squares go to the winner.
    pub fn final_margin(&self, side: Side) -> Option<i32> {
        let board = if side == self.side { self.board } else { self.board.passed() };
        self.is_over().then(|| board.final_margin())
    }
}

/// The rules for code that is not hot enough to need a kernel of its own.
impl Board {
    /// Each legal move from a1 to h8, or the forced pass, with the board after it.
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = (Move, Board)> {
        let moves = Portable.moves(self);
        let must_pass = moves == 0 && Portable.moves(self.passed()) != 0;
        let placed = move |square| (Move::Place(square), Portable.play(self, square));
        squares(moves).map(placed).chain(must_pass.then_some((Move::Pass, self.passed())))
    }

    /// Whether neither side can move.
    pub fn is_over(self) -> bool {
        Portable.moves(self) == 0 && Portable.moves(self.passed()) == 0
    }
}
