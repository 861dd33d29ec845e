//! Who chooses a move: the engine, the engine held to a level, or a classic player.
//!
//! A [`Player`] answers one request at a time. A `session` keeps one through a series of games.

pub(crate) mod classic;
mod level;
mod pondering;
mod session;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use crate::board::Position;
use crate::book::{Book, Contempt, from_lines, margin_in};
use crate::engine::Engine;
use crate::eval::classic::Classic;
use crate::eval::{Evaluator, Weights};
use crate::search::{ALWAYS_SOLVED_EMPTIES, Analysis, Certainty, Goal, Limits, Line, Stop};
use crate::util::clock::Instant;
use crate::util::random::{Random, stream};
pub use classic::{ClassicPlayer, GenomeError};
use classic::{Genome, Strategy};
pub use level::Level;
pub(crate) use session::{Choice, DEFAULT_TIME, Session};

/// With no choice to make, a search serves only to put a rough score beside the move.
const FORCED_MOVE_DEPTH: u8 = 2;
/// The depth of an analysis that has no limit: repeatable, and mostly well under a second.
pub(crate) const ANALYSIS_DEPTH: u8 = 16;
/// The engine leaves the book for a search with this many times the book's work. With less, the
/// time is better saved for later moves.
const LEAVING_FACTOR: f64 = 2.0;
/// A value that rests on this much work is played on any clock, so that the first moves still vary.
const MAX_DEMANDED_NODES: f64 = 2e8;
/// With fewer empties the opening is over. A deep search may then prove what the book estimates,
/// and a level would play far above its strength by following the book's long lines.
const OPENING_EMPTIES: u32 = 36;

/// Someone to play a game: the engine at full strength, a [`Level`], or a [`ClassicPlayer`].
///
/// All of its random choices follow from its seed. It thinks with an [`Engine`] that it is lent for
/// each move, so one engine can serve both sides.
///
/// ```
/// use outflank::{Book, ClassicPlayer, Engine, Game, Level, Limits, Options, Player, Side, Stop};
///
/// let mut engine = Engine::new(Options::default())?;
/// let mut black = Player::at_level("7".parse::<Level>()?, 1).with_book(Book::built_in());
/// let mut white = Player::classic(ClassicPlayer::Greedy, 1);
///
/// let mut game = Game::default();
/// while !game.position().is_over() {
///     let position = game.position();
///     let player = if position.side_to_move() == Side::Black { &mut black } else { &mut white };
///     let choice = player.choose(&mut engine, &position, &Limits::default(), &Stop::default());
///     game.play(choice.best_move().expect("the game is not over"))?;
/// }
/// assert!(game.result() > Some(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Player {
    kind: Kind,
    seed: u64,
    random: Random,
    /// The engine and its higher levels play from it, and the engine analyses with it.
    pub(crate) book: Option<Arc<Book>>,
    pub(crate) contempt: Contempt,
}

#[derive(Clone)]
enum Kind {
    Engine,
    Level(Level),
    Classic { strategy: Arc<dyn Strategy>, uses_weights: bool },
}

impl Player {
    /// The engine, as strong as the limits of each move allow.
    pub fn engine(seed: u64) -> Player {
        Player::new(Kind::Engine, seed)
    }

    /// The engine held to a level.
    pub fn at_level(level: Level, seed: u64) -> Player {
        Player::new(Kind::Level(level), seed)
    }

    /// A classic player. Those that evaluate have the built-in classic weights.
    pub fn classic(player: ClassicPlayer, seed: u64) -> Player {
        Player::classic_on(player, Classic::built_in(), seed)
    }

    /// A classic player on the classic weights that `evaluator` holds. It is `None` if the player
    /// evaluates positions and `evaluator` is a network.
    ///
    /// ```
    /// use outflank::{ClassicPlayer, Evaluator, Player};
    ///
    /// let untuned = Evaluator::load("assets/classic-untuned.toml")?;
    /// assert!(Player::classic_with(ClassicPlayer::Applet, &untuned, 1).is_some());
    /// assert!(Player::classic_with(ClassicPlayer::Applet, &Evaluator::network(), 1).is_none());
    /// # Ok::<(), outflank::WeightsError>(())
    /// ```
    pub fn classic_with(player: ClassicPlayer, evaluator: &Evaluator, seed: u64) -> Option<Player> {
        match evaluator.weights() {
            Weights::Classic(weights) => Some(Player::classic_on(player, *weights, seed)),
            Weights::Network(_) => (!player.evaluates()).then(|| Player::classic(player, seed)),
        }
    }

    pub(crate) fn classic_on(player: ClassicPlayer, weights: Classic, seed: u64) -> Player {
        let (strategy, uses_weights) = (player.strategy(weights), player.evaluates());
        Player::new(Kind::Classic { strategy, uses_weights }, seed)
    }

    /// The classic player that `outflank evolve` has bred, from the contents of its file.
    ///
    /// ```
    /// use outflank::Player;
    ///
    /// assert!(Player::evolved(b"outflank-genome 1 (- my_corners their_mobility)", 1).is_ok());
    /// let error = Player::evolved(b"outflank-genome 1 luck", 1).unwrap_err();
    /// assert!(error.to_string().starts_with("line 1: expected a feature"));
    /// ```
    pub fn evolved(genome: &[u8], seed: u64) -> Result<Player, GenomeError> {
        let strategy = Arc::new(Genome::from_bytes(genome)?);
        Ok(Player::new(Kind::Classic { strategy, uses_weights: false }, seed))
    }

    /// The same player with an opening book. Levels 1 to 6 and the classic players ignore it.
    pub fn with_book(self, book: Arc<Book>) -> Player {
        Player { book: Some(book), ..self }
    }

    /// Whether a book can change its moves.
    pub fn uses_book(&self) -> bool {
        self.book_margin(&Position::START).is_some()
    }

    /// Whether weights can change its moves. Some classic players, such as `greedy`, have none.
    pub fn uses_weights(&self) -> bool {
        !matches!(self.kind, Kind::Classic { uses_weights: false, .. })
    }

    fn new(kind: Kind, seed: u64) -> Player {
        Player { kind, seed, random: stream(seed, 0), book: None, contempt: Contempt::default() }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether this is the engine without a level.
    pub(crate) fn is_engine(&self) -> bool {
        matches!(self.kind, Kind::Engine)
    }

    /// The level that it is held to, if any.
    pub fn level(&self) -> Option<Level> {
        match self.kind {
            Kind::Level(level) => Some(level),
            Kind::Engine | Kind::Classic { .. } => None,
        }
    }

    /// Hands the moves to the engine, at a level or at none.
    pub(crate) fn set_level(&mut self, level: Option<Level>) {
        self.kind = level.map_or(Kind::Engine, Kind::Level);
    }

    /// Begins the random choices anew, as if the player had been made with this seed.
    pub fn reseed(&mut self, seed: u64) {
        (self.seed, self.random) = (seed, stream(seed, 0));
    }

    /// The same player, with random choices that do not depend on those for any other record. This
    /// lets `outflank analyze`, which numbers records from 1, answer them in any order with the
    /// same results.
    pub fn for_record(&self, number: u64) -> Player {
        Player { random: stream(self.seed, number), ..self.clone() }
    }

    /// The limits if the user has set none. A level or a classic player has its own.
    pub(crate) fn default_limits(&self, for_the_engine: Limits) -> Limits {
        if self.is_engine() { for_the_engine } else { Limits::default() }
    }

    /// The move to play, as the first line of an analysis. A book move and a forced move take no
    /// time. On a clock, and after the first 24 moves under any limit, the engine leaves its book
    /// where it can afford a better search.
    ///
    /// Levels and classic players need no limits, and any that are given can only shorten their
    /// search, except that a depth replaces a classic player's 4 plies. [`Player::engine`] needs
    /// some, or it searches until the game is solved. Under a depth or node limit the engine is
    /// cleared first, so that the move owes nothing to earlier searches.
    pub fn choose(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
    ) -> Analysis {
        self.choose_with(engine, position, limits, stop, |_| {})
    }

    /// The same, with the steps of the plain engine's search as they finish.
    pub(crate) fn choose_with(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let mut analysis = self.choose_move(engine, position, limits, stop, progress);
        if let (Some(book), Certainty::Book(_)) = (&self.book, analysis.certainty) {
            let continued = |line| book.continued(position, line, self.contempt);
            analysis.lines = analysis.lines.into_iter().map(continued).collect();
        }
        analysis
    }

    /// The same for a caller that shows no line: that of a book move holds only the move.
    fn choose_move(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        if let Some(analysis) = self.book_move(engine, position, limits) {
            return analysis;
        }
        // What hints or analysis left in the table would make the engine stronger than its limit.
        if limits.are_repeatable() {
            engine.clear();
        }
        let is_forced = position.legal_moves().count() <= 1;
        let limits = if is_forced { limits.within_depth(FORCED_MOVE_DEPTH) } else { *limits };
        self.search(engine, position, &limits, stop, progress)
    }

    /// Up to `count` moves that the book knows, best first. A classic player has no book.
    pub(crate) fn book_lines(&self, position: &Position, count: usize) -> Vec<Line> {
        let book = self.book.as_ref().filter(|_| !matches!(self.kind, Kind::Classic { .. }));
        book.map_or_else(Vec::new, |book| book.lines_with(position, self.contempt, count))
    }

    /// How far behind the best a book move may be, if this player plays from a book at all.
    fn book_margin(&self, position: &Position) -> Option<i32> {
        match self.kind {
            Kind::Engine => Some(margin_in(position)),
            Kind::Level(level) => level.book_margin(),
            Kind::Classic { .. } => None,
        }
    }

    /// Whether to play from the book. The engine leaves it where the clock, or after the opening any
    /// limit, pays for a search that knows more. A level leaves it at the end of the opening.
    pub(crate) fn stays_in_book(
        &self,
        engine: &Engine,
        position: &Position,
        limits: &Limits,
    ) -> bool {
        let Some(book) = self.book.as_ref().filter(|_| self.uses_book()) else { return false };
        let is_opening = position.empties() >= OPENING_EMPTIES;
        let enough = if self.is_engine() && (limits.clock.is_some() || !is_opening) {
            (engine.planned_work(position, limits) / LEAVING_FACTOR).min(MAX_DEMANDED_NODES)
        } else if is_opening {
            0.0
        } else {
            return false;
        };
        // Contempt could make the book give away an ending that every search proves.
        (limits.goal, limits.excluded) == (Goal::BestMove, 0)
            && position.empties() > ALWAYS_SOLVED_EMPTIES
            && book.work_behind(position, enough).is_some_and(|work| work >= enough)
    }

    fn book_move(
        &mut self,
        engine: &Engine,
        position: &Position,
        limits: &Limits,
    ) -> Option<Analysis> {
        let started = Instant::now();
        let margin =
            self.book_margin(position).filter(|_| self.stays_in_book(engine, position, limits))?;
        let line = self.book.as_ref()?.pick(position, self.contempt, margin, &mut self.random)?;
        Some(Analysis { elapsed: started.elapsed(), ..from_lines(position, vec![line], limits) })
    }

    /// What `outflank analyze` answers. With a depth, time or node limit that is
    /// [`Player::search`]. With none, the engine searches to depth 16, and takes a move's score
    /// from its book wherever that knows as much or more.
    ///
    /// ```
    /// use outflank::{Book, Certainty, Engine, Limits, Options, Player, Position, Stop};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// let mut player = Player::engine(0).with_book(Book::built_in());
    /// let (limits, stop) = (Limits::default(), Stop::default());
    /// let analysis = player.analyze(&mut engine, &Position::START, &limits, &stop, |_| {});
    /// assert!(matches!(analysis.certainty, Certainty::Book(_)));
    /// # Ok::<(), outflank::EngineError>(())
    /// ```
    pub fn analyze(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        if !self.is_engine()
            || (Limits { multipv: None, excluded: 0, ..*limits }) != Limits::default()
        {
            return self.search(engine, position, limits, stop, progress);
        }
        let limits = &limits.within_depth(ANALYSIS_DEPTH);
        match &self.book {
            Some(book) => book.analyze(engine, position, limits, stop, progress),
            None => engine.search_with(position, limits, stop, progress),
        }
    }

    /// Like [`Engine::search_with`], with this player's judgement of the moves and never the book.
    /// A proof is always the plain engine's work, and only that reports progress.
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
            (Kind::Classic { strategy, .. }, Goal::BestMove) => {
                classic::analyze(&**strategy, position, limits, stop, random)
            }
            _ => engine.search_with(position, limits, stop, progress),
        }
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Player");
        fields.field("level", &self.level()).field("seed", &self.seed).field("book", &self.book);
        fields.finish_non_exhaustive()
    }
}
