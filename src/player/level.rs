//! The ten levels: how far each looks ahead, and how it misjudges what it sees.
//!
//! `docs/levels.md` has the matches by which the numbers were set.

use std::cmp::Reverse;
use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use rand::Rng;

use crate::board::Position;
use crate::book::NEAR_EQUAL;
use crate::engine::Engine;
use crate::eval::Score;
use crate::notation::ParseError;
use crate::search::{Analysis, Certainty, Limits, Line, Stop};
use crate::util::random::Random;

/// From level 1 up.
const STYLES: [Style; 10] = [
    Style { horizon: Horizon::Plies(1), noise: 950, greed: 1680 },
    Style { horizon: Horizon::Plies(1), noise: 755, greed: 540 },
    Style { horizon: Horizon::Plies(1), noise: 640, greed: 185 },
    Style { horizon: Horizon::Plies(2), noise: 510, greed: 75 },
    Style { horizon: Horizon::Plies(2), noise: 345, greed: 0 },
    Style { horizon: Horizon::Plies(3), noise: 285, greed: 0 },
    Style { horizon: Horizon::Plies(4), noise: 215, greed: 0 },
    Style { horizon: Horizon::Plies(6), noise: 180, greed: 0 },
    Style { horizon: Horizon::Nodes(50_000), noise: 0, greed: 0 },
    Style { horizon: Horizon::Nodes(1_000_000), noise: 0, greed: 0 },
];

/// Lower levels misjudge even an ending that they have solved.
const FIRST_WITH_PERFECT_ENDINGS: Level = Level(6);
/// Lower levels find their own openings, since the book would be out of character.
const FIRST_WITH_BOOK: Level = Level(7);
/// A level's margin in the book grows by this many times its noise. It is then about as careless in
/// the book as after it, and its openings vary more.
const NOISE_IN_BOOK_MARGIN: i32 = 2;
/// The sum of this many even draws from `-noise..=noise` is bell-shaped, with deviation `noise`.
const DRAWS_IN_NOISE: usize = 3;

/// A strength from 1, for a beginner, to 10, which makes no deliberate mistake.
///
/// A level plays the same on every machine, whatever the engine's threads and table. It parses
/// from, and displays as, its number. `docs/levels.md` says how strong each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// How a level plays. Whole numbers only, so that every machine agrees.
#[derive(Clone, Copy)]
struct Style {
    horizon: Horizon,
    /// The standard deviation of a random error in each move's score, in hundredths of a disc.
    noise: i32,
    /// The beginner's bias: what each flipped disc seems worth, in hundredths of a disc.
    greed: i32,
}

#[derive(Clone, Copy)]
enum Horizon {
    Plies(u8),
    Nodes(u64),
}

impl Level {
    /// The level with this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Level> {
        (1..=STYLES.len()).contains(&number.into()).then_some(Level(number))
    }

    /// From 1 to 10.
    pub fn number(self) -> u8 {
        self.0
    }

    /// How far behind the best a book move may be, if this level plays from the book at all.
    pub(super) fn book_margin(self) -> Option<i32> {
        (self >= FIRST_WITH_BOOK).then(|| NEAR_EQUAL + NOISE_IN_BOOK_MARGIN * self.style().noise)
    }

    fn style(self) -> Style {
        STYLES[usize::from(self.0) - 1]
    }

    /// The moves in the order in which this level likes them, each with the score that its search
    /// found. `limits` can only shorten that search.
    pub(super) fn search(
        self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        random: &mut Random,
    ) -> Analysis {
        let style = self.style();
        let narrowed = style.horizon.narrow(limits);
        if style.noise == 0 && style.greed == 0 {
            return engine.search_repeatably(position, &narrowed, stop);
        }
        let mut analysis = engine.search_repeatably(position, &narrowed.for_all_moves(), stop);
        if !(analysis.is_exact() && self >= FIRST_WITH_PERFECT_ENDINGS) {
            style.misjudge(position, &mut analysis, random);
        }
        analysis.lines.truncate(limits.multipv.map_or(1, NonZeroUsize::get));
        analysis.lists_moves = limits.multipv.is_some();
        analysis
    }
}

impl Horizon {
    fn narrow(self, limits: &Limits) -> Limits {
        match self {
            Horizon::Plies(plies) => limits.within_depth(plies),
            Horizon::Nodes(nodes) => limits.within_nodes(nodes),
        }
    }
}

impl Style {
    /// Reorders the lines by their appeal. The first may no longer be the best, so nothing about
    /// the position stays proven.
    fn misjudge(self, position: &Position, analysis: &mut Analysis, random: &mut Random) {
        if analysis.lines.is_empty() {
            return;
        }
        analysis.lines.sort_by_cached_key(|line| Reverse(self.appeal(position, line, random)));
        let estimate = Certainty::Depth(analysis.depth);
        analysis.lines.iter_mut().for_each(|line| line.certainty = estimate);
        analysis.score = analysis.lines[0].score;
        (analysis.certainty, analysis.bounds) = (estimate, Score::UNBOUNDED);
    }

    fn appeal(self, position: &Position, line: &Line, random: &mut Random) -> i32 {
        let opponent = position.side_to_move().opponent();
        let next = position.play(line.first_move).unwrap_or(*position);
        let flips = (position.disc_count(opponent) - next.disc_count(opponent)) as i32;
        let error: i32 =
            (0..DRAWS_IN_NOISE).map(|_| random.random_range(-self.noise..=self.noise)).sum();
        line.score.hundredths() + self.greed * flips + error
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Level {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Level, ParseError> {
        let level = text.parse().ok().and_then(Level::new);
        level.ok_or_else(|| ParseError::expected("a level from 1 to 10", text))
    }
}
