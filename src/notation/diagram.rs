//! Diagrams: a board drawn as eight rows, with the side to move near it.

use std::io::{self, BufRead};

use super::board::{Discs, board_string};
use super::characters::disc;
use super::diagram_line::{Part, Row};
use super::error::{Cause, Place, ReadError};
use super::lines::Lines;
use super::names::colour;
use super::plain::{Kind, kind, peek_content};
use super::record::{Record, Step};
use crate::board::{Position, Side, Square};

const HOW_TO_GIVE_THE_SIDE: &str =
    "add a line such as \"Black to move\" below the diagram, or give --side";
const TWO_SIDES: Cause = Cause::Inconsistent("both Black and White are said to move");

/// What the record before says about the lines that follow it.
///
/// A diagram is answered as soon as its side is known, so its lower rule, its lower header and a
/// repeat of its side are met only when the next record is looked for.
#[derive(Clone, Copy)]
pub(super) enum Before {
    NoDiagram,
    Diagram(Side),
    FaultyDiagram,
}

/// The lines of one diagram, as far as they have been read.
struct Drawing {
    before: Before,
    first_line: u64,
    /// A row that could not be read is `None`.
    rows: Vec<Option<Row>>,
    side: Option<Side>,
    /// Whether `side` may only be a second statement of the previous diagram's side.
    side_may_be_repeat: bool,
    says_over: bool,
    fault: Option<ReadError>,
}

/// Takes the diagram that begins at the current line. `None` if there was only the end of the
/// diagram before. `given` is the side to move if it states none.
pub(super) fn take(lines: &mut Lines<impl BufRead>, before: Before, given: Option<Side>) -> Step {
    let mut drawing = Drawing {
        before,
        first_line: lines.peek()?.map_or(0, |line| line.number),
        rows: Vec::new(),
        side: None,
        side_may_be_repeat: false,
        says_over: false,
        fault: None,
    };
    drawing.read(lines)?;
    drawing.finish(given)
}

impl Drawing {
    fn read(&mut self, lines: &mut Lines<impl BufRead>) -> io::Result<()> {
        while (self.rows.len() < 8 || self.side.is_none() && !self.is_over())
            && let Some((number, line)) = peek_content(lines)?
            && let Kind::Diagram(part) = kind(&line)
            && self.belongs(&part)
        {
            if let Err(cause) = self.add(part, number) {
                self.fault.get_or_insert(cause.at(Place::Line(number)));
            }
            lines.advance();
        }
        Ok(())
    }

    /// Whether the diagram says that the game is over, and is right. It then needs no side to move.
    fn is_over(&self) -> bool {
        let rows: Vec<Row> = self.rows.iter().flatten().copied().collect();
        (self.says_over || rows.iter().any(|row| row.says_over))
            && discs(&rows).is_ok_and(|discs| discs.with_side(Side::Black).is_over())
    }

    /// Whether a line belongs to this diagram rather than to the next. This one may end with rows
    /// missing.
    fn belongs(&self, part: &Part) -> bool {
        match part {
            Part::Header => self.rows.is_empty() || self.rows.len() == 8,
            Part::Rule | Part::GameOver => true,
            Part::Row(_) if self.rows.len() == 8 => false,
            Part::Row(Ok(Row { left: left @ Some(_), .. })) => {
                !matches!(self.rows.first(), Some(Some(first)) if first.left == *left)
            }
            Part::Row(_) => true,
            Part::Statement(_) | Part::LoneSide(_) => self.rows.is_empty() || self.side.is_none(),
        }
    }

    fn add(&mut self, part: Part, number: u64) -> Result<(), Cause> {
        let repeats = |side| match self.before {
            _ if !self.rows.is_empty() || self.side.is_some() => false,
            Before::Diagram(previous) => side == previous,
            Before::FaultyDiagram => true,
            Before::NoDiagram => false,
        };
        match part {
            Part::Header | Part::Rule => Ok(()),
            Part::GameOver => {
                self.says_over = true;
                Ok(())
            }
            Part::LoneSide(side) if repeats(side) => Ok(()),
            Part::LoneSide(_) if self.rows.is_empty() => {
                Err(Cause::Inconsistent("a lone side belongs on the line after a diagram's rows"))
            }
            Part::Statement(side) if repeats(side) => {
                (self.side, self.side_may_be_repeat) = (Some(side), true);
                Ok(())
            }
            Part::Statement(side) | Part::LoneSide(side) => {
                if self.rows.is_empty() {
                    self.first_line = number;
                }
                self.state_side(side)
            }
            Part::Row(row) => {
                if self.rows.is_empty() {
                    self.first_line = number;
                }
                self.rows.push(row.as_ref().ok().copied());
                row?.side.map_or(Ok(()), |side| self.state_side(side))
            }
        }
    }

    fn state_side(&mut self, side: Side) -> Result<(), Cause> {
        let may_change = std::mem::take(&mut self.side_may_be_repeat);
        match self.side.replace(side) {
            Some(earlier) if earlier != side && !may_change => Err(TWO_SIDES),
            _ => Ok(()),
        }
    }

    fn finish(self, given: Option<Side>) -> Step {
        let side = self.side.or(given).or_else(|| self.is_over().then_some(Side::Black));
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let says_nothing_new = self.side.is_none() || self.side_may_be_repeat;
        let may_be_tail = self.says_over || !matches!(self.before, Before::NoDiagram);
        if self.rows.is_empty() && says_nothing_new && may_be_tail {
            return Ok(None);
        }
        let rows: Vec<Row> = self.rows.into_iter().flatten().collect();
        let position = discs(&rows).and_then(|all| all.position(side, HOW_TO_GIVE_THE_SIDE));
        Record::at(Place::Line(self.first_line), position.map(Record::from))
    }
}

fn discs(rows: &[Row]) -> Result<Discs, Cause> {
    match rows.len() {
        0 => return Err(Cause::Inconsistent("part of a diagram, but no rows follow")),
        8 => {}
        count => return Err(Cause::RowCount(count)),
    }
    let characters = || rows.iter().flat_map(|row| row.squares).filter(|&c| disc(c).is_some());
    if characters().any(|character| !character.is_ascii_digit())
        && let Some(digit) = characters().find(char::is_ascii_digit)
    {
        return Err(Cause::SquareCharacter(digit));
    }
    let mut discs = Discs::default();
    for (row, number) in rows.iter().zip(row_order(rows)?) {
        for (square, character) in Square::all().skip(number * 8).zip(row.squares) {
            discs.set(square, disc(character));
        }
    }
    Ok(discs)
}

/// Which row of the board each line is. A number right of only some rows is text, not an order.
fn row_order(rows: &[Row]) -> Result<Vec<usize>, Cause> {
    let left: Vec<usize> = rows.iter().filter_map(|row| row.left).collect();
    let right: Option<Vec<usize>> = rows.iter().map(|row| row.right).collect();
    let order = match right {
        Some(right) if left.is_empty() => right,
        None if left.is_empty() => (0..8).collect(),
        Some(right) if right != left => Vec::new(),
        _ => left,
    };
    let has_every_row = (0..8).all(|number| order.contains(&number));
    let fault = "the row numbers are not 1 to 8, each once and the same on both sides";
    if has_every_row { Ok(order) } else { Err(Cause::Inconsistent(fault)) }
}

/// A column header, eight numbered rows and the side to move, with no line end after the last.
pub(crate) fn diagram(position: &Position) -> String {
    format!("{}\n{} to move", grid(position), colour(position.side_to_move()))
}

/// The labelled rows of a diagram.
pub(crate) fn grid(position: &Position) -> String {
    let mut text = "  a b c d e f g h".to_owned();
    for (index, square) in board_string(position).chars().enumerate() {
        if index % 8 == 0 {
            text += &format!("\n{}", index / 8 + 1);
        }
        text.extend([' ', square]);
    }
    text
}
