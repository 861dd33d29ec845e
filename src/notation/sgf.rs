//! SGF: `(;GM[2]SZ[8];B[f5];W[d6])`, a tree of which the first branch is the game.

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
use super::names::{capitals, colour_word, initial, parse_move, parse_square};
use super::record::{Ending, Metadata, Outcome, Record};
use super::replay;
use super::tags::{Dialect, check_size, decimal, without_backslashes};
use super::tree::Tree;
use crate::board::{Bitboard, Move, Position, Side, Square, squares};
use crate::game::Game;
use crate::game::tree::{self, Branching, ROOT};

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

struct Property<'a> {
    /// Counts from 1, which is the root.
    node: usize,
    key: &'a str,
    value: &'a str,
}

/// The properties along the first branch at every fork: all that precede the first `)`.
fn main_line(mut text: &str) -> impl Iterator<Item = Result<Property<'_>, Cause>> {
    let (mut node, mut key) = (0, None);
    std::iter::from_fn(move || {
        loop {
            let fault = |text| Some(Err(Cause::expected("a property such as B[f5]", text)));
            let before = std::mem::replace(&mut text, ")");
            let Ok((rest, token)) = token(before) else { return fault(before) };
            match (token, key) {
                (Token::Close, _) => return None,
                (Token::Value(_), None) => return fault(before),
                (Token::Value(value), Some(key)) => {
                    text = rest;
                    return Some(Ok(Property { node, key, value }));
                }
                (Token::Key(name), _) => key = Some(name),
                (Token::Node, _) => (node, key) = (node + 1, None),
                (Token::Open, _) => key = None,
            }
            text = rest;
        }
    })
}

/// Whether a game in parentheses is SGF rather than GGF: by `GM`, or else by having SGF's own keys.
pub(super) fn is_sgf(text: &str) -> bool {
    let properties = || main_line(text).map_while(Result::ok);
    match properties().find(|property| property.key.eq_ignore_ascii_case("GM")) {
        Some(game) => folded(game.value).trim().parse::<u32>().is_ok(),
        None => properties().any(|p| p.node > 1 || matches!(p.key, "FF" | "SZ" | "AB" | "AW")),
    }
}

/// What the properties of the main line add up to.
#[derive(Default)]
struct Contents<'a> {
    is_othello: bool,
    rows: Rows,
    metadata: Metadata,
    /// The discs of `AB` and `AW`, once there is either.
    discs: Option<Discs>,
    cleared: Bitboard,
    first_mover: Option<Side>,
    moves: Vec<(Side, &'a str)>,
    node_of_first_move: Option<usize>,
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
    let root = || main_line(text).map_while(Result::ok).take_while(|property| property.node == 1);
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
    Tree { text, is_guessed, is_declared }: &Tree,
    side: Option<Side>,
) -> Result<Record, Cause> {
    let mut contents = Contents::default();
    if is_from_gogui(text) {
        (contents.is_othello, contents.rows) = (true, Rows::FromLast);
    }
    for property in main_line(text) {
        let property = property?;
        if *is_guessed && may_hide_a_move(property.value)
            || *is_declared && holds_a_move(property.value)
        {
            let cause = "the end of a value depends on the encoding, which CA does not name rightly; give --encoding";
            return Err(Cause::Inconsistent(cause));
        }
        contents.add(&property)?;
    }
    if !contents.is_othello {
        return Err(Cause::Inconsistent("GM[2] is missing, and SGF without it is a game of Go"));
    }
    let mut game = Game::new(contents.start(side)?);
    for (side, text) in contents.moves {
        let turn = turn(&folded(text), contents.rows)
            .ok_or_else(|| replay::unreadable_move(&game, text))?;
        replay::play_as(&mut game, side, turn)?;
    }
    Ok(Record {
        metadata: contents.metadata,
        variations: variations(text, contents.rows),
        ..game.into()
    })
}

/// All the lines of a game, if it has more than one.
fn variations(mut text: &str, rows: Rows) -> Vec<Branching> {
    let (mut series, mut is_move, mut has_moves) = (Vec::new(), false, false);
    if text.matches('(').nth(1).is_none() {
        return series;
    }
    while let Ok((rest, token)) = token(text) {
        match token {
            Token::Open => series.push(Branching::Fork),
            Token::Close => series.push(Branching::Close),
            Token::Key(key) => {
                let is_among = |keys: &[&str]| keys.iter().any(|it| key.eq_ignore_ascii_case(it));
                is_move = is_among(&["B", "W"]);
                has_moves |= is_move;
                // A line cannot go on from a board that was changed by hand.
                if has_moves && is_among(&["AB", "AW", "AE"]) {
                    series.push(Branching::Unreadable);
                }
            }
            Token::Value(value) if is_move => series
                .push(turn(&folded(value), rows).map_or(Branching::Unreadable, Branching::Move)),
            Token::Value(_) | Token::Node => {}
        }
        text = rest;
    }
    if series.iter().filter(|&&step| step == Branching::Fork).count() > 1 {
        series
    } else {
        Vec::new()
    }
}

impl<'a> Contents<'a> {
    fn add(&mut self, &Property { node, key, value }: &Property<'a>) -> Result<(), Cause> {
        let key = key.to_ascii_uppercase();
        let plain = folded(value);
        let is_after_moves = self.node_of_first_move.is_some_and(|first| first < node);
        match (key.as_str(), plain.trim()) {
            ("B" | "W", _) => {
                self.node_of_first_move.get_or_insert(node);
                self.moves.push((side(&key)?, value));
            }
            ("AB" | "AW" | "AE", _) if is_after_moves => {
                return Err(Cause::Inconsistent("discs are set up after the first move"));
            }
            ("AB" | "AW", points) => self.set_up(points, side(&key[1..])?)?,
            ("AE", points) => self.cleared |= rectangle(points, self.rows)?,
            ("PL", mover) if !is_after_moves => self.first_mover = Some(side(mover)?),
            ("GM", "2") => self.is_othello = true,
            ("GM", game) => return Err(Cause::GameType(Excerpt::of(game))),
            ("SZ", size) => check_size(size)?,
            ("RE", result) => (self.metadata.result, self.metadata.ending) = outcome(result),
            // The first two describe the file, and later nodes hold comments and marks.
            ("FF" | "CA" | "PL", _) => {}
            // GoGui writes the komi of Go into every game.
            ("KM", _) if self.rows == Rows::FromLast => {}
            _ if node > 1 && !matches!(key.as_str(), "PB" | "PW" | "EV" | "DT") => {}
            _ => Dialect::Sgf.keep(&mut self.metadata, &key, &without_backslashes(value))?,
        }
        Ok(())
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

    fn start(&self, given: Option<Side>) -> Result<Position, Cause> {
        let mut discs = self.discs.unwrap_or(Discs::of(Position::START));
        if self.discs.is_none() {
            squares(self.cleared).for_each(|square| discs.set(square, None));
        }
        let implied = self.discs.and(self.moves.first().map(|&(side, _)| side).or(given));
        discs.position(self.first_mover.or(implied), "add PL[B] or PL[W], or give --side")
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

fn turn(text: &str, rows: Rows) -> Option<Move> {
    match text.trim() {
        "" | "tt" | "@@" | "@@@@" => Some(Move::Pass),
        text => whole(alt((point(rows).map(Move::Place), parse_move)), text),
    }
}

fn outcome(text: &str) -> (Option<Outcome>, Option<Ending>) {
    if text == "0" || text.eq_ignore_ascii_case("draw") {
        return (Some(Outcome::Margin(0.0)), None);
    }
    let Some((Ok(winner), manner)) = text.split_once('+').map(|(won, how)| (side(won), how)) else {
        return (None, None);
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

/// The record on one line, with squares and passes as Edax spells them. Its game is the main line of
/// `lines`.
pub(super) fn write(record: &Record, lines: &tree::Tree) -> String {
    let mut tags = Dialect::Sgf.tags_to_write(&record.metadata);
    tags.extend(result_text(record).map(|result| ("RE", result)));
    let tags: String = tags.iter().map(|(key, value)| format!("{key}[{value}]")).collect();
    let mut moves = String::new();
    lines.walk(ROOT, &mut |step, node| {
        let side = initial(lines[lines.parent(node)].position.side_to_move());
        moves += &match step {
            Branching::Move(Move::Pass) => format!(";{side}[{}]", capitals(Move::Pass)),
            Branching::Move(turn) => format!(";{side}[{turn}]"),
            Branching::Close => ")".to_owned(),
            _ => "(".to_owned(),
        };
    });
    format!("(;GM[2]FF[4]CA[UTF-8]SZ[8]{tags}{}{moves})", setup_text(record.game.start()))
}

fn setup_text(start: Position) -> String {
    let list = |side| {
        let values: String = squares(start.discs(side)).map(|at| format!("[{at}]")).collect();
        if values.is_empty() { values } else { format!("A{}{values}", initial(side)) }
    };
    // With no disc to list, only clearing the board keeps the usual start from being assumed.
    let clear = if start.empties() == 64 { "AE[aa:hh]" } else { "" };
    let mover = initial(start.side_to_move());
    format!("{clear}{}{}PL[{mover}]", list(Side::Black), list(Side::White))
}

fn result_text(record: &Record) -> Option<String> {
    let outcome = record.outcome()?;
    let Some(winner) = outcome.winner() else { return Some("0".to_owned()) };
    let manner = match (record.metadata.ending, outcome) {
        (Some(Ending::Resignation), _) => "R".to_owned(),
        (Some(Ending::Timeout), _) => "T".to_owned(),
        (_, Outcome::Margin(margin)) => margin.abs().to_string(),
        (_, Outcome::Win(_)) => String::new(),
    };
    Some(format!("{}+{manner}", initial(winner)))
}
