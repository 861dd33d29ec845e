//! Who answers a request for a move: the engine, the engine held to a level, or a classic player.

pub(crate) mod classic;
mod level;
mod prepared;
mod session;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::board::Position;
use crate::book::{Book, Contempt, NEAR_EQUAL};
use crate::engine::Engine;
use crate::eval::Score;
use crate::eval::classic::Classic;
use crate::search::{ALWAYS_SOLVED_EMPTIES, Analysis, Goal, Limits, Line, Stop};
use crate::util::clock::Instant;
use crate::util::random::{Random, stream};
pub(crate) use classic::ClassicPlayer;
use classic::Strategy;
pub(crate) use level::Level;
pub(crate) use session::{Choice, Session};

/// With no choice to make, a search serves only to put a rough score beside the move.
const FORCED_MOVE_DEPTH: u8 = 2;

/// A way to choose moves, whose random choices all follow from one seed.
#[derive(Clone)]
pub(crate) struct Player {
    kind: Kind,
    seed: u64,
    random: Random,
    /// Only [`Player::choose`] plays from it, and only for the engine and its higher levels.
    pub book: Option<Arc<Book>>,
    pub contempt: Contempt,
}

#[derive(Clone)]
enum Kind {
    Engine,
    Level(Level),
    Classic(Arc<dyn Strategy>),
}

impl Default for Player {
    fn default() -> Player {
        Player::engine(0)
    }
}

impl Player {
    /// The engine, as strong as its limits allow, and so far without a book.
    pub fn engine(seed: u64) -> Player {
        Player::new(Kind::Engine, seed)
    }

    /// The engine at a level, which needs no other limits. Higher levels have the built-in book.
    pub fn at_level(level: Level, seed: u64) -> Player {
        let book = level.book_margin().map(|_| Book::built_in());
        Player { book, ..Player::new(Kind::Level(level), seed) }
    }

    /// A classic player by name. `weights` matter only to those that evaluate.
    pub fn named(name: ClassicPlayer, weights: Classic, seed: u64) -> Player {
        Player::new(Kind::Classic(name.strategy(weights)), seed)
    }

    /// Any classic player.
    pub fn classic(player: impl Strategy + 'static, seed: u64) -> Player {
        Player::new(Kind::Classic(Arc::new(player)), seed)
    }

    fn new(kind: Kind, seed: u64) -> Player {
        Player { kind, seed, random: stream(seed, 0), book: None, contempt: Contempt::default() }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether this is the engine without a level.
    pub fn is_engine(&self) -> bool {
        matches!(self.kind, Kind::Engine)
    }

    pub fn level(&self) -> Option<Level> {
        match self.kind {
            Kind::Level(level) => Some(level),
            Kind::Engine | Kind::Classic(_) => None,
        }
    }

    /// Hands the moves to the engine, at a level or at none.
    pub fn set_level(&mut self, level: Option<Level>) {
        self.kind = level.map_or(Kind::Engine, Kind::Level);
    }

    /// The same player, with random choices that do not depend on those for any other record.
    pub fn for_record(&self, number: u64) -> Player {
        Player { random: stream(self.seed, number), ..self.clone() }
    }

    /// The limits if the user has set none. A level or a classic player has its own.
    pub fn default_limits(&self, for_the_engine: Limits) -> Limits {
        if self.is_engine() { for_the_engine } else { Limits::default() }
    }

    /// The move to play in a game. Unlike [`Player::search`], it looks in the book, and
    /// spends no time on a forced move. Under a depth or node limit it starts from an empty table.
    pub fn choose(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
    ) -> Analysis {
        if let Some(analysis) = self.book_move(position) {
            return analysis;
        }
        // What hints or analysis left in the table would make the engine stronger than its limit.
        if limits.fix_the_strength() {
            engine.clear();
        }
        let is_forced = position.legal_moves().count() <= 1;
        let limits = if is_forced { limits.within_depth(FORCED_MOVE_DEPTH) } else { *limits };
        self.search(engine, position, &limits, stop, |_| {})
    }

    /// The moves that the book knows, best first. A classic player has no book.
    pub fn book_lines(&self, position: &Position) -> Vec<Line> {
        let book = self.book.as_ref().filter(|_| !matches!(self.kind, Kind::Classic(_)));
        book.map_or_else(Vec::new, |book| book.lines(position, self.contempt))
    }

    fn book_move(&mut self, position: &Position) -> Option<Analysis> {
        let started = Instant::now();
        let margin = match self.kind {
            Kind::Engine => NEAR_EQUAL,
            Kind::Level(level) => level.book_margin()?,
            Kind::Classic(_) => return None,
        };
        // Contempt could make the book give away an ending that every search proves.
        let book = self.book.as_ref().filter(|_| position.empties() > ALWAYS_SOLVED_EMPTIES)?;
        let line = book.pick(position, self.contempt, margin, &mut self.random)?;
        Some(Analysis {
            score: line.score,
            certainty: line.certainty,
            lines: vec![line],
            bounds: Score::UNBOUNDED,
            depth: book.depth(),
            nodes: 0,
            elapsed: started.elapsed(),
        })
    }

    /// Like [`Engine::search_with`]. A proof is always the plain engine's work, and only that
    /// reports progress.
    pub fn search(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let random = &mut self.random;
        match (&self.kind, limits.goal) {
            (Kind::Level(level), Goal::BestMove) => {
                level.search(engine, position, limits, stop, random)
            }
            (Kind::Classic(player), Goal::BestMove) => {
                classic::analyze(&**player, position.board(), limits, stop, random)
            }
            _ => engine.search_with(position, limits, stop, progress),
        }
    }
}
