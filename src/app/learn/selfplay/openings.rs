//! How self-play games begin. A network is sound only in positions like those that it has learned
//! from, so the openings cover what users bring as well as what good players reach.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::detours::{Detours, plausible_square, random_square};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Bitboard, Board, CORNERS, Position, Square, count, squares};
use crate::eval::DISC;
use crate::game::MAX_PLIES;
use crate::notation::selfplay::{Ply, ScoredGame};
use crate::search::{SearchKernel, Teacher};
use crate::util::random::Random;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Plausible moves, which lead to positions like those of real games and of opening books.
    Balanced,
    /// Random moves that leave the game close, where precision matters most.
    Close,
    /// Random moves, wherever they lead.
    Wild,
    /// Each side follows a [`Habit`].
    WeakPlay,
    /// A set-up board, which may be unreachable in a real game.
    SetUp,
}

/// Each kind with its plies, and its share of the games in percent.
const KINDS: [(Kind, RangeInclusive<usize>, u32); 6] = [
    (Kind::Balanced, 6..=22, 60),
    (Kind::Close, 2..=16, 16),
    (Kind::Close, 14..=34, 7),
    (Kind::Wild, 16..=46, 9),
    (Kind::WeakPlay, 6..=46, 5),
    (Kind::SetUp, 0..=44, 3),
];

/// Given a book, this share of the games begins at its positions, and [`KINDS`] divides the rest.
const BOOK_SHARE: f64 = 0.75;
/// Later positions of a book lie on a few long lines, which would get too many games.
pub(crate) const MIN_BOOK_EMPTIES: i32 = 38;

/// A game is close if neither side seems to lead by more.
const CLOSE_LEAD: i32 = 10 * DISC;
/// Up to this many random openings are tried in search of a close one.
const CLOSE_TRIES: usize = 8;
/// The share of moves in which a side follows its habit.
const HABIT_SHARE: f64 = 0.85;
/// On a set-up board, up to this share of the squares is filled anew.
const MAX_CHANGED_SHARE: f64 = 0.25;

/// How a weak player chooses. Greedy play against frugal play leaves one side very few discs.
#[derive(Clone, Copy)]
enum Habit {
    Random,
    MostFlips,
    FewestFlips,
    FewestReplies,
}

impl Habit {
    const ALL: [Habit; 4] =
        [Habit::Random, Habit::MostFlips, Habit::FewestFlips, Habit::FewestReplies];

    fn choose(self, board: Board, moves: Bitboard, random: &mut Random) -> Square {
        let cost = match self {
            _ if !random.random_bool(HABIT_SHARE) => return random_square(moves, random),
            Habit::Random => return random_square(moves, random),
            Habit::MostFlips => |child: Board| count(child.mover),
            Habit::FewestFlips => |child: Board| count(child.opponent),
            Habit::FewestReplies => |child: Board| count(Portable.moves(child)),
        };
        let rank = |&square: &Square| (cost(Portable.play(board, square)), random.random::<u8>());
        squares(moves).min_by_key(rank).expect("there is a move")
    }
}

/// The positions of an opening book at which games may begin. There is at least one.
///
/// A network errs alike in all positions that share a structure, so no search can average that
/// error away. Many games from the very openings that people play teach it those structures.
pub(crate) struct BookStarts(Vec<Board>);

impl BookStarts {
    /// `None` if all of the book's boards are too late in the game.
    pub fn new(mut boards: Vec<Board>) -> Option<BookStarts> {
        boards.retain(|board| board.empties() >= MIN_BOOK_EMPTIES);
        (!boards.is_empty()).then_some(BookStarts(boards))
    }

    /// Goes on from an earlier checksum, so that the result tells these starts from others too.
    pub fn checksum_after(&self, earlier: u32) -> u32 {
        let mut checksum = crc32fast::Hasher::new_with_initial(earlier);
        for discs in self.0.iter().flat_map(|board| [board.mover, board.opponent]) {
            checksum.update(&discs.to_le_bytes());
        }
        checksum.finalize()
    }
}

/// The part of a game that is not searched.
pub(super) struct Opening {
    pub game: ScoredGame,
    /// The board after the opening.
    pub board: Board,
    /// How the rest of the game leaves the best line.
    pub detours: Detours,
}

impl Opening {
    /// A random opening from the book, or of one of the [`KINDS`].
    pub fn draw<K: SearchKernel>(
        teacher: &mut Teacher<K>,
        book: Option<&BookStarts>,
        random: &mut Random,
    ) -> Opening {
        if let Some(BookStarts(boards)) = book
            && random.random_bool(BOOK_SHARE)
        {
            let board = *boards.choose(random).expect("there is a start");
            let game = ScoredGame { start: board, plies: Vec::new() };
            return Opening { game, board, detours: Detours::Plausible };
        }
        let (kind, plies, _) =
            KINDS.choose_weighted(random, |kind| kind.2).expect("there are kinds");
        let plies = random.random_range(plies.clone());
        if *kind == Kind::Balanced {
            let choose = |_, board, moves| plausible_square(teacher, board, moves, random);
            return Opening { detours: Detours::Plausible, ..Opening::played(plies, choose) };
        }
        let mut habits = [Habit::Random; 2];
        if *kind == Kind::WeakPlay {
            habits = habits.map(|_| *Habit::ALL.choose(random).expect("there are habits"));
        }
        let by_habit = |random: &mut Random| {
            Opening::played(plies, |side, board, moves| habits[side].choose(board, moves, random))
        };
        let mut opening = by_habit(random);
        if *kind == Kind::SetUp {
            opening.board = rearranged(opening.board, random);
            opening.game = ScoredGame { start: opening.board, plies: Vec::new() };
        } else if *kind == Kind::Close {
            for _ in 0..CLOSE_TRIES {
                if teacher.static_score(opening.board).abs() <= CLOSE_LEAD {
                    break;
                }
                opening = by_habit(random);
            }
            opening.detours = Detours::Generous;
        }
        opening
    }

    /// Plays `length` plies from the start. `choose` gets the side, 0 for Black, with its board and
    /// its moves.
    fn played(length: usize, mut choose: impl FnMut(usize, Board, Bitboard) -> Square) -> Opening {
        let start = Position::START.board();
        let (mut board, mut side, mut plies) = (start, 0, Vec::new());
        while plies.len() < length
            && let Some((turn, moves)) = with_a_move(board)
        {
            side ^= usize::from(turn != board);
            let square = choose(side, turn, moves);
            plies.push(Ply { square, score: None, is_exact: false, is_random: true });
            board = Portable.play(turn, square);
            side ^= 1;
        }
        Opening { game: ScoredGame { start, plies }, board, detours: Detours::Random }
    }
}

/// The board with a handicap of corners, or with discs taken away, added and turned anywhere.
fn rearranged(board: Board, random: &mut Random) -> Board {
    let changed = if random.random() {
        let corners = CORNERS & random.random::<Bitboard>();
        let handicap = Board { mover: board.mover | corners, opponent: board.opponent & !corners };
        if random.random() { handicap } else { handicap.passed() }
    } else {
        let share = random.random_range(0.0..MAX_CHANGED_SHARE);
        let mut set = |share| -> Bitboard {
            Square::all().filter(|_| random.random_bool(share)).map(Square::bit).sum()
        };
        let (anew, empty, own) = (set(share), set(f64::from(board.empties()) / 64.0), set(0.5));
        Board {
            mover: board.mover & !anew | anew & !empty & own,
            opponent: board.opponent & !anew | anew & !empty & !own,
        }
    };
    if changed.empties() <= MAX_PLIES.into() { changed } else { board }
}

/// The board after any pass, with its moves. `None` once the game is over.
pub(super) fn with_a_move(board: Board) -> Option<(Board, Bitboard)> {
    [board, board.passed()]
        .into_iter()
        .map(|turn| (turn, Portable.moves(turn)))
        .find(|it| it.1 != 0)
}
