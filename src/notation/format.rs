//! The notations that can be written.

use std::fmt;
use std::ops::BitOrAssign;
use std::path::Path;
use std::str::FromStr;

use super::error::{Cause, Excerpt, ParseError, Place};
use super::record::{Metadata, Record};
use super::tags::Dialect;
use super::{diagram, ggf, obf, pgn, plain, sgf, transcript};
use crate::game::tree::ROOT;

/// A notation to write a record in. It parses from, and displays as, its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The last position, as 64 squares and the side to move.
    Board,
    /// The last position, drawn as eight rows.
    Diagram,
    /// The moves on one line, after the start if that is not the usual one.
    Transcript,
    /// The last position with its list of scores.
    Obf,
    /// The game with its tags, clocks, evaluations and times, on one line.
    Ggf,
    /// The whole tree with its tags.
    Pgn,
    /// The whole tree with its tags, on one line unless a comment has several.
    Sgf,
}

impl Format {
    pub(crate) const ALL: [Format; 7] = [
        Format::Board,
        Format::Diagram,
        Format::Transcript,
        Format::Obf,
        Format::Ggf,
        Format::Pgn,
        Format::Sgf,
    ];

    /// The notation for a whole game that a file's extension names.
    pub(crate) fn of_game_file(path: &Path) -> Option<Format> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "ggf" => Some(Format::Ggf),
            "pgn" => Some(Format::Pgn),
            "sgf" => Some(Format::Sgf),
            "txt" => Some(Format::Transcript),
            _ => None,
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Format::Board => "board",
            Format::Diagram => "diagram",
            Format::Transcript => "transcript",
            Format::Obf => "obf",
            Format::Ggf => "ggf",
            Format::Pgn => "pgn",
            Format::Sgf => "sgf",
        }
    }

    /// The record in this notation, with no line end after its last line.
    pub fn write(self, record: &Record) -> String {
        match self {
            Format::Board => record.game.position().to_string(),
            Format::Diagram => diagram(&record.game.position()),
            Format::Transcript => transcript(&record.game),
            Format::Obf => obf::write(record),
            Format::Ggf => ggf::write(record),
            Format::Pgn => pgn::write(record),
            Format::Sgf => sgf::write(record),
        }
    }

    /// Whether it holds only the last position of a game.
    pub(crate) fn is_for_a_position(self) -> bool {
        matches!(self, Format::Board | Format::Diagram | Format::Obf)
    }

    /// What follows each record in a file. Records of several lines get a blank line between them.
    pub(crate) fn separator(self) -> &'static str {
        if matches!(self, Format::Diagram | Format::Pgn) { "\n\n" } else { "\n" }
    }

    /// What would be gone for good if these records, in this notation, replaced the file that they
    /// were read from. `contents` are that file's bytes.
    pub(crate) fn loss_in_rewriting(self, contents: &[u8], records: &[Record]) -> Option<String> {
        let (mut left_out, mut written) = (LeftOut::default(), String::new());
        for record in records {
            left_out |= self.left_out(record);
            written += &self.write(record);
        }
        if records.iter().any(|record| record.cut_variations > 0) {
            return Some("the variations that are not legal".to_owned());
        } else if !left_out.is_empty() {
            return Some(format!("its {left_out}"));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(contents);
        let is_plain = records.iter().all(|it| matches!(it.place, Some(Place::Line(_))));
        let mut remarks = text.lines().filter_map(|line| plain::remark(line, is_plain));
        // A line inside a comment only looks like a remark, and is written up to the comment's end.
        let is_kept =
            |remark: &str| remark.split(['}', ']']).take(1).all(|it| written.contains(it));
        let lost = remarks.find(|remark| !is_kept(remark))?;
        Some(format!("the remark {}", Excerpt::of(lost)))
    }

    /// What [`Format::write`] leaves out of this record, for lack of room in the notation.
    ///
    /// ```
    /// use outflank::notation::{Format, Reader};
    ///
    /// let record = Reader::new("1. f5 d6 {Usual.} (1... f6) *".as_bytes()).next().unwrap()?;
    /// assert_eq!(Format::Ggf.left_out(&record).to_string(), "variations and comments");
    /// assert!(Format::Sgf.left_out(&record).is_empty());
    /// # Ok::<(), outflank::notation::ReadError>(())
    /// ```
    pub fn left_out(self, record: &Record) -> LeftOut {
        let mut left_out = LeftOut::default();
        let dialect = match self {
            Format::Ggf => Some(Dialect::Ggf),
            Format::Pgn => Some(Dialect::Pgn),
            Format::Sgf => Some(Dialect::Sgf),
            _ => None,
        };
        let has_tree = matches!(self, Format::Pgn | Format::Sgf);
        let Metadata { black, white, event, date, result, tags, .. } = &record.metadata;
        let has_clock = record.metadata.black_clock.or(record.metadata.white_clock).is_some();
        let has_names = [black, white, event, date].iter().any(|name| name.is_some());
        let is_lost = |(key, _): &(String, _)| dialect.is_none_or(|dialect| !dialect.holds(key));
        left_out.add(Part::Moves, self.is_for_a_position() && !record.game.moves().is_empty());
        left_out.add(Part::Scores, self != Format::Obf && !record.scores.is_empty());
        left_out.add(Part::Scores, record.score.is_some());
        left_out.add(Part::Clocks, self != Format::Ggf && has_clock);
        left_out.add(Part::Names, dialect.is_none() && has_names);
        left_out.add(Part::Results, dialect.is_none() && result.is_some());
        left_out.add(Part::Tags, tags.iter().any(is_lost));
        let Some(stored) = &record.tree else { return left_out };
        let tree = record.tree();
        // Moves that were taken back become a variation, but no notation has one without a move.
        let has_lost_its_moves =
            tree[ROOT].children.is_empty() && !stored[ROOT].children.is_empty();
        left_out.add(Part::TakenBack, has_lost_its_moves);
        for node in tree.in_order() {
            let annotation = &tree[node].annotation;
            let is_lost = |(key, _): &(String, _)| !has_tree || !Dialect::Sgf.allows(key);
            left_out.add(Part::Properties, annotation.properties.iter().any(is_lost));
            if has_tree {
                continue;
            }
            // GGF has a comment on the whole game, and an evaluation and a time for each move.
            let [keeps_comment, keeps_numbers] =
                [node == ROOT, node != ROOT].map(|has_room| has_room && self == Format::Ggf);
            left_out.add(Part::Variations, tree[node].children.len() > 1);
            left_out.add(Part::Comments, !keeps_comment && !annotation.comment.is_empty());
            left_out.add(Part::Comments, !annotation.introduction.is_empty());
            left_out.add(Part::Marks, !annotation.marks.is_empty());
            left_out.add(Part::Evaluations, !keeps_numbers && annotation.evaluation.is_some());
            left_out.add(Part::Times, !keeps_numbers && annotation.time.is_some());
        }
        left_out
    }
}

/// The parts of a record that a notation may have no room for, in the order of [`PART_NAMES`].
#[derive(Clone, Copy)]
enum Part {
    Moves,
    TakenBack,
    Variations,
    Comments,
    Marks,
    Evaluations,
    Times,
    Properties,
    Scores,
    Clocks,
    Names,
    Results,
    Tags,
}

const PART_NAMES: [&str; 13] = [
    "moves",
    "annotated moves that were taken back",
    "variations",
    "comments",
    "marks",
    "evaluations",
    "move times",
    "properties of moves",
    "scores",
    "clocks",
    "names",
    "results",
    "tags",
];

/// The kinds of things that writing leaves out. It displays as a list such as `variations, comments
/// and marks`, and `|=` gathers those of several records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut(u16);

impl LeftOut {
    /// Whether nothing is left out.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The warning for a user who asked for `format`, unless the loss goes without saying: a
    /// transcript has no names, result or tags, and a notation for a position has no game.
    pub fn warning(self, format: Format) -> Option<String> {
        let goes_beyond_tags = self.0 & ((1 << Part::Names as u16) - 1) != 0;
        let is_news =
            if format == Format::Transcript { goes_beyond_tags } else { !self.is_empty() };
        (is_news && !format.is_for_a_position())
            .then(|| format!("left out, since {format} cannot hold them: {self}"))
    }

    fn add(&mut self, part: Part, is_left_out: bool) {
        self.0 |= u16::from(is_left_out) << part as u16;
    }
}

impl BitOrAssign for LeftOut {
    fn bitor_assign(&mut self, other: LeftOut) {
        self.0 |= other.0;
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = PART_NAMES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1);
        match names.map(|(_, &name)| name).collect::<Vec<_>>().as_slice() {
            [] => formatter.pad("nothing"),
            [only] => formatter.pad(only),
            [most @ .., last] => formatter.pad(&format!("{} and {last}", most.join(", "))),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Format, ParseError> {
        let choices = "board, diagram, transcript, obf, ggf, pgn or sgf";
        let found = Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Cause::expected(choices, name).into())
    }
}
