//! How self-play games begin. A network is sound only in positions like those that it has learned
//! from, so the openings cover what users bring as well as what good players reach.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::board::kernel::{Kernel, Portable};
use crate::board::{Bitboard, Board, CORNERS, Position, Square, count, squares};
use crate::eval::DISC;
use crate::game::MAX_PLIES;
use crate::notation::selfplay::{Ply, ScoredGame};
use crate::search::{SearchKernel, Teacher};
use crate::util::random::Random;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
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
const KINDS: [(Kind, RangeInclusive<usize>, u32); 5] = [
    (Kind::Close, 2..=16, 54),
    (Kind::Close, 14..=34, 16),
    (Kind::Wild, 16..=46, 16),
    (Kind::WeakPlay, 6..=46, 10),
    (Kind::SetUp, 0..=44, 4),
];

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

/// The part of a game that is not searched.
pub(super) struct Opening {
    pub game: ScoredGame,
    /// The board after the opening.
    pub board: Board,
    /// Whether the rest of the game should be kept close too.
    pub stays_close: bool,
}

impl Opening {
    /// A random opening of one of the [`KINDS`].
    pub fn draw<K: SearchKernel>(teacher: &mut Teacher<K>, random: &mut Random) -> Opening {
        let (kind, plies, _) =
            KINDS.choose_weighted(random, |kind| kind.2).expect("there are kinds");
        let plies = random.random_range(plies.clone());
        let mut habits = [Habit::Random; 2];
        if *kind == Kind::WeakPlay {
            habits = habits.map(|_| *Habit::ALL.choose(random).expect("there are habits"));
        }
        let mut opening = Opening::played(habits, plies, random);
        if *kind == Kind::SetUp {
            opening.board = rearranged(opening.board, random);
            opening.game = ScoredGame { start: opening.board, plies: Vec::new() };
        } else if *kind == Kind::Close {
            for _ in 0..CLOSE_TRIES {
                if teacher.static_score(opening.board).abs() <= CLOSE_LEAD {
                    break;
                }
                opening = Opening::played(habits, plies, random);
            }
            opening.stays_close = true;
        }
        opening
    }

    /// Plays `length` plies from the start, with the habits of the mover and of the opponent.
    fn played(mut habits: [Habit; 2], length: usize, random: &mut Random) -> Opening {
        let start = Position::START.board();
        let (mut board, mut plies) = (start, Vec::new());
        while plies.len() < length
            && let Some((turn, moves)) = with_a_move(board)
        {
            habits.rotate_left(usize::from(turn != board));
            let square = habits[0].choose(turn, moves, random);
            plies.push(Ply { square, score: None, is_exact: false, is_random: true });
            board = Portable.play(turn, square);
            habits.reverse();
        }
        Opening { game: ScoredGame { start, plies }, board, stays_close: false }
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

pub(super) fn random_square(moves: Bitboard, random: &mut Random) -> Square {
    squares(moves).choose(random).expect("there is a move")
}
