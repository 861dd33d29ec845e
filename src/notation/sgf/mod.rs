//! SGF: `(;GM[2]SZ[8];B[f5];W[d6])`, a tree in which the first branch at every fork is the game.

mod write;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{alpha1, anychar, char, multispace0, one_of};
use nom::combinator::{opt, peek, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};

use super::board::Discs;
use super::characters::{Parsed, folded, whole};
use super::error::{Cause, Excerpt};
use super::names::{colour_word, parse_move, parse_square};
use super::parentheses::GameText;
use super::record::{Ending, Metadata, Outcome, Record, TERMINATION};
use super::replay::Builder;
use super::tags::{
    COMMENT_CODES, Dialect, FOREIGN_TAG, check_size, decimal, decode, duration, for_black,
    without_backslashes,
};
use crate::board::{Bitboard, Move, Position, Side, Square, Symmetry, squares};
use crate::game::tree::Mark;
pub(super) use write::write;

/// The marks that SGF has a property for. Any other is written as `NAG[number]`.
const MARKS: [(Mark, &str, &str); 6] = [
    (Mark::GOOD, "TE", "1"),
    (Mark::POOR, "BM", "1"),
    (Mark::VERY_GOOD, "TE", "2"),
    (Mark::VERY_POOR, "BM", "2"),
    (Mark::INTERESTING, "IT", ""),
    (Mark::DOUBTFUL, "DO", ""),
];

#[derive(Clone, Copy)]
enum Token<'a> {
    Node,
    Key(&'a str),
    Value(&'a str),
    Open,
    Close,
}

fn token(input: &str) -> Parsed<'_, Token<'_>> {
    let text = many0_count(alt((is_not("\\]"), recognize((char('\\'), anychar)))));
    let any = alt((
        value(Token::Node, char(';')),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
        terminated(alpha1, (multispace0, peek(char('[')))).map(Token::Key),
        delimited(char('['), recognize(text), char(']')).map(Token::Value),
    ));
    preceded(multispace0, any).parse(input)
}

#[derive(Clone, Copy)]
struct Property<'a> {
    key: &'a str,
    value: &'a str,
}

impl Property<'_> {
    fn is_among(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.key.eq_ignore_ascii_case(key))
    }

    fn is_move(&self) -> bool {
        self.is_among(&["B", "W"])
    }
}

/// A token with each value joined to its key.
enum Item<'a> {
    Node,
    Property(Property<'a>),
    Open,
    Close,
}

/// The items of a game. A fault is the last of them.
fn items(mut text: &str) -> impl Iterator<Item = Result<Item<'_>, Cause>> {
    let mut key = None;
    std::iter::from_fn(move || {
        while !text.is_empty() {
            let before = std::mem::take(&mut text);
            let fault = || Some(Err(Cause::expected("a property such as B[f5]", before)));
            let Ok((rest, token)) = token(before) else { return fault() };
            let item = match (token, key.take()) {
                (Token::Value(_), None) => return fault(),
                (Token::Value(value), Some(name)) => {
                    key = Some(name);
                    Item::Property(Property { key: name, value })
                }
                (Token::Key(name), _) => {
                    (text, key) = (rest, Some(name));
                    continue;
                }
                (Token::Node, _) => Item::Node,
                (Token::Open, _) => Item::Open,
                (Token::Close, _) => Item::Close,
            };
            text = rest;
            return Some(Ok(item));
        }
        None
    })
}

/// The properties along the first branch at every fork, each with whether it is in the root node.
fn main_line(text: &str) -> impl Iterator<Item = (bool, Property<'_>)> {
    let mut nodes = 0;
    let items = items(text).map_while(Result::ok).take_while(|item| !matches!(item, Item::Close));
    items.filter_map(move |item| {
        nodes += usize::from(matches!(item, Item::Node));
        if let Item::Property(property) = item { Some((nodes <= 1, property)) } else { None }
    })
}

/// Whether a game in parentheses is SGF rather than GGF: by `GM`, or else by having SGF's own keys.
pub(super) fn is_sgf(text: &str) -> bool {
    match main_line(text).find(|(_, property)| property.is_among(&["GM"])) {
        Some((_, game)) => folded(game.value).trim().parse::<u32>().is_ok(),
        None => main_line(text)
            .any(|(is_in_root, it)| !is_in_root || matches!(it.key, "FF" | "SZ" | "AB" | "AW")),
    }
}

/// What the nodes that have been read add up to.
#[derive(Default)]
struct Contents {
    is_othello: bool,
    rows: Rows,
    metadata: Metadata,
    /// The discs of `AB` and `AW`, once there is either.
    discs: Option<Discs>,
    cleared: Bitboard,
    first_mover: Option<Side>,
    /// The side to move in a set-up position that neither states nor implies one.
    given_side: Option<Side>,
    /// Whether the start position is settled, which it is at the first move.
    has_start: bool,
    builder: Builder,
}

/// Which row the second letter of a point such as `fe` counts from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Rows {
    #[default]
    FromFirst,
    /// GoGui draws row 8 at the top, as on a Go board.
    FromLast,
}

/// Whether GoGui wrote the game. It names no game type, and so only its size tells Othello from Go.
fn is_from_gogui(text: &str) -> bool {
    let root =
        || main_line(text).map_while(|(is_in_root, property)| is_in_root.then_some(property));
    let value = |key| root().find(|property| property.key == key).map(|property| property.value);
    let is_gogui = |program: &str| program.to_ascii_lowercase().starts_with("gogui");
    value("GM").is_none() && value("SZ").is_some() && value("AP").is_some_and(is_gogui)
}

/// Whether a value may have run on over a move, because the last byte of a character in Shift_JIS,
/// GBK or Big5 was taken for a backslash before its closing bracket.
fn may_hide_a_move(value: &str) -> bool {
    value.match_indices("\\]").any(|(index, _)| {
        let (before, after) = value.split_at(index);
        before.ends_with(|last: char| !last.is_ascii()) && after.contains('[')
    })
}

/// Whether a value has run on over a move, as it does when a wrong label makes its closing bracket
/// a part of the character before.
fn holds_a_move(value: &str) -> bool {
    let opens_move = |node: &str| ["B[", "W["].iter().any(|key| node.trim_start().starts_with(key));
    !value.is_ascii() && value.split(';').skip(1).any(opens_move)
}

/// `side` is for a set-up position that neither states nor implies its side to move.
pub(super) fn read(
    GameText { text, is_damaged, is_declared }: &GameText,
    side: Option<Side>,
) -> Result<Record, Cause> {
    let mut contents = Contents { given_side: side, ..Contents::default() };
    if is_from_gogui(text) {
        (contents.is_othello, contents.rows) = (true, Rows::FromLast);
    }
    let (mut properties, mut nodes) = (Vec::new(), 0);
    for item in items(text) {
        if let Ok(Item::Property(property)) = item {
            if *is_damaged && may_hide_a_move(property.value)
                || *is_declared && holds_a_move(property.value)
            {
                let cause = "the end of a value depends on the encoding, which CA does not name rightly; give --encoding";
                contents.builder.refuse(Cause::Inconsistent(cause))?;
            }
            properties.push(property);
            continue;
        }
        contents.add_node(&properties, nodes <= 1)?;
        properties.clear();
        match item {
            Ok(Item::Open) => contents.builder.fork(),
            Ok(Item::Close) => {
                contents.settle_start(None)?;
                contents.builder.close();
            }
            Ok(_) => nodes += 1,
            Err(cause) => contents.builder.refuse(cause)?,
        }
    }
    Ok(Record { metadata: contents.metadata, ..contents.builder.finish() })
}

impl Contents {
    /// The properties of a node stand in any order. So those of the game are read first, then the
    /// move is played, and then the rest is attached to it.
    fn add_node(&mut self, properties: &[Property<'_>], is_root: bool) -> Result<(), Cause> {
        let mut annotations = Vec::new();
        for property in properties.iter().filter(|property| !property.is_move()) {
            let key = property.key.to_ascii_uppercase();
            if !self.add_to_game(&key, property.value, is_root)? {
                annotations.push((key, property.value));
            }
        }
        let mut has_move = false;
        for Property { key, value } in properties.iter().filter(|property| property.is_move()) {
            let side = if key.eq_ignore_ascii_case("B") { Side::Black } else { Side::White };
            self.settle_start(Some(side))?;
            match turn(&folded(value), self.rows) {
                Some(turn) => _ = self.builder.play(Some(side), turn)?,
                None => self.builder.refuse_word(value)?,
            }
            has_move = true;
        }
        for (key, value) in annotations {
            let mut text = decode(&without_backslashes(value), COMMENT_CODES);
            if self.rows == Rows::FromLast {
                move_points(&key, &mut text, Symmetry::TOP_TO_BOTTOM);
            }
            if key == "C" && !has_move && !is_root {
                self.builder.ahead.add_introduction(&text);
            } else {
                self.annotate(key, text);
            }
        }
        Ok(())
    }

    /// Reads a property if it is about the whole game, and says whether it is.
    fn add_to_game(&mut self, key: &str, value: &str, is_root: bool) -> Result<bool, Cause> {
        match (key, folded(value).trim()) {
            ("AB" | "AW" | "AE", _) if self.has_start => {
                self.builder.refuse(Cause::Inconsistent("discs are set up after the first move"))?
            }
            ("AB" | "AW", points) => self.set_up(points, side(&key[1..])?)?,
            ("AE", points) => self.cleared |= rectangle(points, self.rows)?,
            ("PL", mover) if !self.has_start => self.first_mover = Some(side(mover)?),
            // The first two describe the file, and the rules decide whose turn it is later.
            ("FF" | "CA" | "PL", _) => {}
            _ if !self.builder.is_in_main_line() => return Ok(false),
            ("GM", "2") => self.is_othello = true,
            ("GM", game) => return Err(Cause::GameType(Excerpt::of(game))),
            ("SZ", size) => check_size(size)?,
            ("RE", result) => {
                (self.metadata.result, self.metadata.ending) = outcome(result);
                if has_no_field(result) {
                    Dialect::Sgf.keep(&mut self.metadata, TERMINATION, result)?;
                }
            }
            // GoGui writes the komi of Go into every game.
            ("KM", _) if self.rows == Rows::FromLast => {}
            (FOREIGN_TAG, _) if let Some((key, value)) = value.split_once(':') => {
                Dialect::Sgf.keep(&mut self.metadata, key, &without_backslashes(value))?
            }
            ("PB" | "PW" | "EV" | "DT", _) => {
                Dialect::Sgf.keep(&mut self.metadata, key, &without_backslashes(value))?
            }
            _ if is_root && Dialect::Sgf.allows(key) => {
                Dialect::Sgf.keep(&mut self.metadata, key, &without_backslashes(value))?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn annotate(&mut self, key: String, text: String) {
        let mover = self.builder.mover();
        let marks = || MARKS.iter().filter(|mark| mark.1 == key);
        let mark = marks().find(|mark| mark.2 == text).or(marks().next()).map(|mark| mark.0);
        self.builder.annotate(|annotation| match key.as_str() {
            "C" => annotation.add_comment(&text),
            "V" if let Some(discs) = decimal(&text) => {
                annotation.evaluation = Some(for_black(discs, mover))
            }
            "MT" if let Some(time) = duration(&text) => annotation.time = Some(time),
            "NAG" if let Ok(number) = text.parse() => annotation.marks.push(Mark(number)),
            _ if let Some(mark) = mark => annotation.marks.push(mark),
            _ => annotation.properties.push((key, text)),
        });
    }

    fn set_up(&mut self, points: &str, side: Side) -> Result<(), Cause> {
        let discs = self.discs.get_or_insert_default();
        for square in squares(rectangle(points, self.rows)?) {
            if discs.with_side(side).disc(square) == Some(side.opponent()) {
                return Err(Cause::Inconsistent("a square is in both AB and AW"));
            }
            discs.set(square, Some(side));
        }
        Ok(())
    }

    /// Sets up the start position, unless that is done. `first_move` is the side that makes it.
    fn settle_start(&mut self, first_move: Option<Side>) -> Result<(), Cause> {
        if std::mem::replace(&mut self.has_start, true) {
            return Ok(());
        }
        if !self.is_othello {
            return Err(Cause::Inconsistent(
                "GM[2] is missing, and SGF without it is a game of Go",
            ));
        }
        let mut discs = self.discs.unwrap_or(Discs::of(Position::START));
        if self.discs.is_none() {
            squares(self.cleared).for_each(|square| discs.set(square, None));
        }
        let side = self.first_mover.or(self.discs.and(first_move.or(self.given_side)));
        self.builder.set_start(discs.position(side, "add PL[B] or PL[W], or give --side")?);
        Ok(())
    }
}

fn side(text: &str) -> Result<Side, Cause> {
    let letter = alt((value(Side::Black, one_of("Bb")), value(Side::White, one_of("Ww"))));
    whole(alt((colour_word, letter)), text).ok_or_else(|| Cause::expected("B or W", text))
}

/// `f5`, or `fe` as in Go.
fn point<'a>(rows: Rows) -> impl Parser<&'a str, Output = Square, Error = ()> {
    let letter = || one_of("abcdefgh").map(|letter| letter as usize - 'a' as usize);
    let row = letter().map(move |row| if rows == Rows::FromLast { 7 - row } else { row });
    alt((parse_square, (letter(), row).map_opt(|(column, row)| Square::new(column, row))))
}

/// The squares of one point, of two corners such as `aa:hh`, or of an empty list.
fn rectangle(text: &str, rows: Rows) -> Result<Bitboard, Cause> {
    let corners = whole(opt((point(rows), opt(preceded(char(':'), point(rows))))), text);
    let corners = corners.ok_or_else(|| Cause::expected("a square such as f5 or fe", text))?;
    let Some((first, second)) = corners else { return Ok(0) };
    let is_between = |square, along: fn(Square) -> usize| {
        let (one, other) = (along(first), along(second.unwrap_or(first)));
        (one.min(other)..=one.max(other)).contains(&along(square))
    };
    let is_inside =
        |&square: &Square| is_between(square, Square::column) && is_between(square, Square::row);
    Ok(Square::all().filter(is_inside).map(Square::bit).sum())
}

/// Moves the squares that a property such as `CR[f5]` or `LB[fe:a]` marks. Any other stays as it
/// is.
pub(super) fn move_points(key: &str, value: &mut String, symmetry: Symmetry) {
    let (first, second) = value.split_once(':').map_or((&**value, None), |it| (it.0, Some(it.1)));
    let moved = |text| whole(point(Rows::FromFirst), text).map(|square| symmetry.square(square));
    let spelled = |square: Square| match first.ends_with(|last: char| last.is_ascii_digit()) {
        true => square.to_string(),
        false => {
            [square.column(), square.row()].iter().map(|&it| char::from(b'a' + it as u8)).collect()
        }
    };
    let Some(one) = moved(first) else { return };
    let is_list = ["CR", "MA", "SL", "SQ", "TR", "DD", "VW"].contains(&key);
    *value = match (key, second, second.and_then(moved)) {
        ("LB", Some(label), _) => format!("{}:{label}", spelled(one)),
        ("AR" | "LN", _, Some(other)) => format!("{}:{}", spelled(one), spelled(other)),
        (_, None, _) if is_list => spelled(one),
        // A rectangle is named by its upper left corner first.
        (_, _, Some(other)) if is_list => {
            let corners = [usize::min, usize::max].map(|pick| {
                Square::new(pick(one.column(), other.column()), pick(one.row(), other.row()))
            });
            corners.into_iter().flatten().map(spelled).collect::<Vec<_>>().join(":")
        }
        _ => return,
    };
}

fn turn(text: &str, rows: Rows) -> Option<Move> {
    match text.trim() {
        "" | "tt" | "@@" | "@@@@" => Some(Move::Pass),
        text => whole(alt((point(rows).map(Move::Place), parse_move)), text),
    }
}

/// Whether a value of `RE` is one of those in the standard that an outcome and an ending cannot
/// hold: a void game, or a win by forfeit. It is then kept as the game's termination.
fn has_no_field(result: &str) -> bool {
    let known = ["Void", "B+F", "W+F", "B+Forfeit", "W+Forfeit"];
    known.iter().any(|known| result.eq_ignore_ascii_case(known))
}

fn outcome(text: &str) -> (Option<Outcome>, Option<Ending>) {
    if text == "0" || text.eq_ignore_ascii_case("draw") {
        return (Some(Outcome::Margin(0.0)), None);
    }
    let Some((Ok(winner), manner)) = text.split_once('+').map(|(won, how)| (side(won), how)) else {
        return (Outcome::typed(text), None);
    };
    let sign = if winner == Side::Black { 1.0 } else { -1.0 };
    let margin = decimal(manner).map(|discs| Outcome::Margin(sign * discs));
    if margin.is_some_and(Outcome::is_unfinished) {
        return (None, None);
    }
    let ending = match manner.chars().next() {
        Some('R' | 'r') => Some(Ending::Resignation),
        Some('T' | 't') => Some(Ending::Timeout),
        _ => None,
    };
    (margin.or(Some(Outcome::Win(winner))), ending)
}
