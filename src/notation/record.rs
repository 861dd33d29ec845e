//! A game or a position, with what its file says about it.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::error::{Cause, Place, ReadError};
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::game::tree::{ROOT, Tree};
use crate::util::clock::as_seconds;

/// The tag that says how a game ended off the board.
pub(super) const TERMINATION: &str = "Termination";

/// One entry of a file. A lone position is a game without moves.
///
/// To write one of your own, start from a [`Game`], a [`Position`] or a [`Tree`]:
///
/// ```
/// use outflank::Game;
/// use outflank::notation::{Format, Record};
///
/// let mut game = Game::default();
/// game.play("f5".parse()?)?;
/// let mut record = Record::from(game);
/// record.metadata.black = Some("Ann".into());
/// assert!(Format::Pgn.write(&record).contains(r#"[Black "Ann"]"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The main line of [`Record::tree`], with every pass that a later move implies.
    pub game: Game,
    /// An OBF list: moves in the game's last position, with the mover's exact margin in discs.
    pub scores: Vec<(Move, i32)>,
    /// A score of the last position that names no move: the mover's margin in discs.
    pub score: Option<f64>,
    /// Names, result, clocks and other tags.
    pub metadata: Metadata,
    /// Where the record begins, if it was read from a file.
    pub place: Option<Place>,
    /// Absent while `game` holds all there is, so that a transcript or a board builds no tree.
    pub(crate) tree: Option<Tree>,
    /// How many of the file's variations are cut short, at something that is no legal move.
    pub(crate) cut_variations: usize,
    /// Whether its input had bytes that are not valid in the encoding, by the time it was read.
    pub(crate) may_be_damaged: bool,
    /// Absent unless a table's row or a JSON object has such cells.
    pub(crate) query: Option<Box<Query>>,
    /// Absent unless the record is the JSON of a review. There is one for each move and pass of
    /// `game`, or fewer if the review was interrupted or is damaged.
    pub(crate) verdicts: Option<Box<[SavedVerdict]>>,
}

/// What a saved review says about one move. The scores are hundredths of a disc for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SavedVerdict {
    pub best: Move,
    pub score: i16,
    pub best_score: i16,
    pub is_exact: bool,
    /// A place in [`SavedVerdict::GRADES`]. The reviews of 79f1694 have no grades.
    pub grade: Option<u8>,
}

impl SavedVerdict {
    /// How a review spells its grades, from the best to the worst.
    pub const GRADES: [&str; 5] = ["best", "good", "inaccuracy", "mistake", "blunder"];
}

/// What a script says about one of its records, for the command that answers it. Only that command
/// checks the texts, since to any other they are columns like all that it does not read.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Query {
    /// Comes out again with the result.
    pub id: Option<serde_json::Value>,
    pub window: Option<String>,
    pub moves_to_search: Option<String>,
}

impl Record {
    /// Gives a record or its fault the place in the file where it was read.
    pub(super) fn at(place: Place, read: Result<Record, Cause>) -> Step {
        let placed = |record| Some(Record { place: Some(place), ..record });
        read.map(placed).map_err(|cause| cause.at(place))
    }

    /// The game with its variations, comments, marks, evaluations and times.
    ///
    /// Its main line is always [`Record::game`]. If that was changed in a record with variations or
    /// annotations, the moves that it no longer has are a variation.
    pub fn tree(&self) -> Cow<'_, Tree> {
        match &self.tree {
            Some(tree) if tree.game(tree.end(ROOT)) == self.game => Cow::Borrowed(tree),
            Some(tree) if tree[ROOT].position == self.game.start() => {
                let mut tree = tree.clone();
                let play = |node, &turn| tree.play(node, turn).expect("a game is legal");
                let end = self.game.moves().iter().fold(ROOT, play);
                tree.end_main_line_at(end);
                Cow::Owned(tree)
            }
            _ => Cow::Owned(Tree::of(&self.game)),
        }
    }

    /// Replaces the tree, and [`Record::game`] by its main line. The result and the tags stay.
    pub fn set_tree(&mut self, tree: Tree) {
        self.game = tree.game(tree.end(ROOT));
        self.tree = (!tree.is_plain()).then_some(tree);
    }

    /// The record once its game has become another, by moves played or taken back. Names, tags and
    /// the [tree](Record::tree) stay. The result and the scores go, since they were true only of
    /// the old moves.
    pub fn with_game(&self, game: &Game) -> Record {
        if *game == self.game {
            return self.clone();
        }
        let mut metadata =
            Metadata { result: None, ending: None, perfect_play: None, ..self.metadata.clone() };
        metadata.tags.retain(|(key, _)| key != TERMINATION);
        let (tree, may_be_damaged) = (self.tree.clone(), self.may_be_damaged);
        Record { metadata, tree, may_be_damaged, ..game.clone().into() }
    }

    /// Passes on the text that was written from this record, unless that would save a name or a
    /// comment in which the reader had to replace invalid bytes.
    pub fn unless_damaged(&self, written: String) -> Result<String, ReadError> {
        if !self.may_be_damaged || !written.contains(char::REPLACEMENT_CHARACTER) {
            return Ok(written);
        }
        Err(self.place.map_or(Cause::DamagedText.in_file(), |place| Cause::DamagedText.at(place)))
    }

    /// The evaluation and the time that the tree has for each move of the main line.
    pub(crate) fn notes(&self) -> Vec<MoveNote> {
        let tree = self.tree();
        let annotations = tree.onward(ROOT).skip(1).map(|node| &tree[node].annotation);
        annotations.map(|it| MoveNote { evaluation: it.evaluation, time: it.time }).collect()
    }

    /// Gives the first moves of the main line these evaluations and times.
    pub(crate) fn with_notes(mut self, notes: &[MoveNote]) -> Record {
        let mut tree = self.tree().into_owned();
        let main_line: Vec<_> = tree.onward(ROOT).skip(1).collect();
        for (node, note) in main_line.into_iter().zip(notes) {
            let annotation = tree.annotation_mut(node);
            (annotation.evaluation, annotation.time) = (note.evaluation, note.time);
        }
        self.set_tree(tree);
        self
    }

    /// Adds to the list of scores, and says whether the move is legal and so was added.
    pub(super) fn add_score(&mut self, scored @ (turn, _): (Move, i32)) -> bool {
        let is_legal = self.game.position().play(turn).is_some();
        self.scores.extend(is_legal.then_some(scored));
        is_legal
    }

    /// The recorded result, or else that of the board if the game is over.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.metadata.result.or_else(|| Some(Outcome::Margin(self.game.result()?.into())))
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Record {
        Record {
            game,
            scores: Vec::new(),
            score: None,
            metadata: Metadata::default(),
            place: None,
            tree: None,
            cut_variations: 0,
            may_be_damaged: false,
            query: None,
            verdicts: None,
        }
    }
}

impl From<Tree> for Record {
    fn from(tree: Tree) -> Record {
        let mut record = Record::default();
        record.set_tree(tree);
        record
    }
}

impl From<Position> for Record {
    fn from(position: Position) -> Record {
        Game::new(position).into()
    }
}

/// What a file says about a game. None of it is checked against the moves.
///
/// It also carries the clocks and the way the game ended, from the reader to any
/// [`Format`](super::Format) that has room for them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metadata {
    /// The name of the player with Black.
    pub black: Option<String>,
    /// The name of the player with White.
    pub white: Option<String>,
    /// The tournament or other occasion.
    pub event: Option<String>,
    /// The date, spelled as in the file.
    pub date: Option<String>,
    /// The recorded result.
    pub result: Option<Outcome>,
    /// Why the game ended, if not on the board.
    pub(crate) ending: Option<Ending>,
    /// WTHOR's theoretical score.
    pub perfect_play: Option<PerfectPlay>,
    /// Black's clock as the game begins.
    pub(crate) black_clock: Option<TimeControl>,
    /// White's clock as the game begins.
    pub(crate) white_clock: Option<TimeControl>,
    /// The other tags as keys and values, in order.
    pub tags: Vec<(String, String)>,
}

impl Metadata {
    /// The value of the first of the other tags that has this key.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// The clock of one side as the game begins.
    pub(crate) fn clock(&self, side: Side) -> Option<TimeControl> {
        match side {
            Side::Black => self.black_clock,
            Side::White => self.white_clock,
        }
    }
}

/// One step of reading: a record, a fault, or `None` for text that is neither.
pub(super) type Step = Result<Option<Record>, ReadError>;

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Black's margin in discs. Komi can make it fractional.
    Margin(f64),
    /// A win whose margin is not recorded.
    Win(Side),
}

impl Outcome {
    /// Edax writes a margin of -127 for a game that has not ended.
    pub(super) fn is_unfinished(self) -> bool {
        matches!(self, Outcome::Margin(margin) if margin.abs() == 127.0)
    }

    /// The result of a game that ended with these disc counts. Empty squares go to the winner.
    pub(super) fn of_discs(black: u8, white: u8) -> Option<Outcome> {
        let (black, white) = (i32::from(black), i32::from(white));
        let (lead, empties) = (black - white, 64 - black - white);
        (empties >= 0).then(|| Outcome::Margin((lead + lead.signum() * empties).into()))
    }

    /// The result that two disc counts state for a game. Counts that are just those on the board of
    /// an unfinished game state none.
    pub(super) fn of_counts(game: &Game, black: u8, white: u8) -> Option<Outcome> {
        let on_board = [Side::Black, Side::White].map(|side| game.position().disc_count(side));
        let is_running_count = game.result().is_none() && on_board == [black, white].map(u32::from);
        Outcome::of_discs(black, white).filter(|_| !is_running_count)
    }

    /// The result that is typed beside a game's moves, unless it only counts the discs so far.
    pub(super) fn typed_for(game: &Game, text: &str) -> Option<Outcome> {
        let (black, white) = text.split_once(['-', ':'])?;
        match (black.trim().parse(), white.trim().parse()) {
            (Ok(black), Ok(white)) => {
                Outcome::of_counts(game, black, white).and(Outcome::typed(text))
            }
            _ => Outcome::typed(text),
        }
    }

    /// A result as players type it, with Black first: `34-30` in discs, or `1-0` in points.
    pub(super) fn typed(text: &str) -> Option<Outcome> {
        let (black, white) = text.split_once(['-', ':'])?;
        match (black.trim(), white.trim()) {
            ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => Some(Outcome::Margin(0.0)),
            ("1", "0") => Some(Outcome::Win(Side::Black)),
            ("0", "1") => Some(Outcome::Win(Side::White)),
            (black, white) => Outcome::of_discs(black.parse().ok()?, white.parse().ok()?),
        }
    }

    /// The text that [`Outcome::typed`] reads. A margin that no discs can show is given in points.
    pub(crate) fn as_typed(self) -> String {
        match self {
            Outcome::Margin(margin) if margin % 2.0 == 0.0 && margin.abs() <= 64.0 => {
                format!("{}-{}", (64.0 + margin) / 2.0, (64.0 - margin) / 2.0)
            }
            _ if self.winner() == Some(Side::Black) => "1-0".to_owned(),
            _ => "0-1".to_owned(),
        }
    }

    /// Whether a game that was played to its end has another result on the board.
    pub(crate) fn contradicts(self, game: &Game) -> bool {
        game.result().map(|margin| Outcome::Margin(margin.into())).is_some_and(|board| match self {
            Outcome::Win(side) => board.winner() != Some(side),
            margin => margin != board,
        })
    }

    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::Win(side) => Some(side),
            Outcome::Margin(margin) if margin > 0.0 => Some(Side::Black),
            Outcome::Margin(margin) => (margin < 0.0).then_some(Side::White),
        }
    }
}

/// A way for a game to end off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Timeout,
    /// The players agreed on the score.
    Agreement,
}

/// The result that the game would have had if both sides had played perfectly from some point on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerfectPlay {
    /// The number of empty squares where perfect play begins.
    pub empties: u32,
    /// Black's margin in discs.
    pub margin: i32,
}

/// The part of a move's annotation that GGF and the NBoard protocol spell beside the move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveNote {
    /// The margin that the mover expected, in discs.
    pub evaluation: Option<f64>,
    /// How long the mover thought.
    pub time: Option<Duration>,
}

/// One side's clock as a game begins, in a GGF record or in a match. Match results store its
/// fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimeControl {
    /// The time for the whole game.
    #[serde(with = "as_seconds")]
    pub main: Duration,
    /// Added after each move.
    #[serde(with = "as_seconds")]
    pub increment: Duration,
    /// Extra time to finish a game that is already lost on time. Only GGF records state it.
    #[serde(skip)]
    pub grace: Option<Duration>,
}

impl TimeControl {
    pub fn new(main: Duration, increment: Duration) -> TimeControl {
        TimeControl { main, increment, grace: None }
    }

    /// The main time for engines that count in whole seconds, to whom 0 would mean no clock.
    pub fn main_rounded_up(self) -> Duration {
        Duration::from_secs(self.main.as_secs() + u64::from(self.main.subsec_nanos() > 0))
    }
}
