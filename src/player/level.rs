//! The levels: how far each of the ten whole ones looks ahead, and how it misjudges what it sees. A
//! level with a fraction plays each move as one of its two whole neighbours.
//!
//! `docs/levels.md` has the matches by which the numbers were set.

use std::cmp::Reverse;
use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, digit1, u8 as whole_number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use rand::Rng;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::board::Position;
use crate::book::NEAR_EQUAL;
use crate::engine::Engine;
use crate::eval::Score;
use crate::notation::ParseError;
use crate::search::{Analysis, Certainty, Limits, Line, Stop};
use crate::util::random::Random;

/// From level 1 up.
const STYLES: [Style; 10] = [
    Style { horizon: Horizon::Plies(1), noise: 1070, greed: 1900 },
    Style { horizon: Horizon::Plies(1), noise: 805, greed: 575 },
    Style { horizon: Horizon::Plies(1), noise: 700, greed: 200 },
    Style { horizon: Horizon::Plies(2), noise: 585, greed: 85 },
    Style { horizon: Horizon::Plies(2), noise: 400, greed: 0 },
    Style { horizon: Horizon::Plies(3), noise: 330, greed: 0 },
    Style { horizon: Horizon::Plies(4), noise: 250, greed: 0 },
    Style { horizon: Horizon::Plies(6), noise: 210, greed: 0 },
    Style { horizon: Horizon::Nodes(50_000), noise: 0, greed: 0 },
    Style { horizon: Horizon::Nodes(1_000_000), noise: 0, greed: 0 },
];

/// Lower levels misjudge even an ending that they have solved.
const FIRST_WITH_PERFECT_ENDINGS: Level = Level(6 * Level::WHOLE);
/// Lower levels find their own openings, since the book would be out of character.
const FIRST_WITH_BOOK: Level = Level(7 * Level::WHOLE);
/// A level's margin in the book grows by this many times its noise. It is then about as careless in
/// the book as after it, and its openings vary more.
const NOISE_IN_BOOK_MARGIN: i32 = 2;
/// The sum of this many even draws from `-noise..=noise` is bell-shaped, with deviation `noise`.
const DRAWS_IN_NOISE: usize = 3;

/// A strength from 1, for a beginner, to 10, which makes no deliberate mistake.
///
/// A level plays the same on every machine, whatever the engine's threads and table. It parses
/// from, displays and serialises as its number, which may have two decimals. `docs/levels.md` says
/// how strong each is.
///
/// ```
/// use outflank::Level;
///
/// let level: Level = "8.5".parse()?;
/// assert!(Level::new(8) < Some(level) && f64::from(level) == 8.5);
/// # Ok::<(), outflank::notation::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u16);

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
    /// A level is kept in hundredths, so this is the step from one whole level to the next.
    pub(crate) const WHOLE: u16 = 100;
    pub(crate) const LOWEST: Level = Level(Level::WHOLE);
    const HIGHEST: Level = Level(STYLES.len() as u16 * Level::WHOLE);

    /// The whole level with this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Level> {
        Level::from_hundredths(u16::from(number) * Level::WHOLE)
    }

    /// From 1 to 10, without the fraction. `f64::from` gives the number with it.
    pub fn number(self) -> u8 {
        (self.0 / Level::WHOLE) as u8
    }

    pub(crate) fn from_hundredths(hundredths: u16) -> Option<Level> {
        Some(Level(hundredths)).filter(|it| (Level::LOWEST..=Level::HIGHEST).contains(it))
    }

    pub(crate) fn hundredths(self) -> u16 {
        self.0
    }

    /// The hundredths of a plain number with up to two decimals, such as `0.25`.
    pub(crate) fn parse_hundredths(text: &str) -> Option<u16> {
        let number = (opt(char::<_, ()>('+')), whole_number, opt(preceded(char('.'), digit1)));
        let (_, (_, whole, decimals)) = all_consuming(number).parse(text).ok()?;
        let decimals =
            Some(decimals.unwrap_or("").trim_end_matches('0')).filter(|it| it.len() <= 2);
        Some(u16::from(whole) * Level::WHOLE + format!("{:0<2}", decimals?).parse::<u16>().ok()?)
    }

    /// What tournaments and saved games call it.
    pub(crate) fn name(self) -> String {
        format!("level {self}")
    }

    /// The whole level at or below this one, and the one at or above it.
    fn neighbours(self) -> [Level; 2] {
        [Level(self.0 - self.0 % Level::WHOLE), Level(self.0.next_multiple_of(Level::WHOLE))]
    }

    /// Of a hundred moves, how many it plays as the whole level above it.
    fn upper_share(self) -> u16 {
        self.0 % Level::WHOLE
    }

    /// The whole level that plays the next move. A whole level draws no random number for this.
    fn for_one_move(self, random: &mut Random) -> Level {
        let ([lower, upper], share) = (self.neighbours(), self.upper_share());
        if share > 0 && random.random_range(0..Level::WHOLE) < share { upper } else { lower }
    }

    /// How far behind the best a book move may be, if this level plays from the book at all.
    pub(super) fn book_margin(self) -> Option<i32> {
        let [lower, upper] = self.neighbours().map(|it| it.style().noise);
        let noise =
            lower + (upper - lower) * i32::from(self.upper_share()) / i32::from(Level::WHOLE);
        (self >= FIRST_WITH_BOOK).then_some(NEAR_EQUAL + NOISE_IN_BOOK_MARGIN * noise)
    }

    fn style(self) -> Style {
        STYLES[usize::from(self.number()) - 1]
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
        let level = self.for_one_move(random);
        let style = level.style();
        let narrowed = style.horizon.narrow(limits);
        if style.noise == 0 && style.greed == 0 {
            return engine.search_repeatably(position, &narrowed, stop);
        }
        let mut analysis = engine.search_repeatably(position, &narrowed.for_all_moves(), stop);
        if !(analysis.is_exact() && level >= FIRST_WITH_PERFECT_ENDINGS) {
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

impl From<Level> for f64 {
    fn from(level: Level) -> f64 {
        f64::from(level.0) / f64::from(Level::WHOLE)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(formatter)
    }
}

impl FromStr for Level {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Level, ParseError> {
        let level = Level::parse_hundredths(text).and_then(Level::from_hundredths);
        let expected = "a level from 1 to 10, with at most two decimals";
        level.ok_or_else(|| ParseError::expected(expected, text))
    }
}

/// A whole level is an integer, as in the result files of every release.
impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % Level::WHOLE {
            0 => serializer.serialize_u8(self.number()),
            _ => serializer.serialize_f64(f64::from(*self)),
        }
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Level, D::Error> {
        f64::deserialize(deserializer)?.to_string().parse().map_err(de::Error::custom)
    }
}
