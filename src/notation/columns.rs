//! The named cells of a table's row or of a JSON object: what each name means, and the record that
//! they make. A cell with any other name is never looked at, and so never played.

use super::characters::{fold, folded};
use super::error::{Cause, Excerpt};
use super::names::side_statement;
use super::plain::{Kind, content, kind, read_line};
use super::record::{Metadata, Record};
use super::{foreign, transcript};
use crate::board::Side;
use crate::game::Game;

/// What a cell holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Board,
    Side,
    /// The moves of the game.
    Moves,
    /// The side to move if no column is sure to be that, and the cell spells a side.
    PerhapsSide,
    Black,
    White,
    Event,
    Date,
    /// Our own output numbers its records, ranks the moves of each, and reports errors.
    Record,
    Rank,
    Error,
    /// The cell after the board, which is the side as in any one-line board if it spells one in
    /// letters and nothing else is.
    AfterBoard,
}

/// Names in lower case, without blanks or underscores. Of two for one column, the earlier is the
/// better.
const NAMES: [(Column, &[&str]); 12] = [
    (Column::Board, &["board", "position", "fen"]),
    (Column::Side, &["side", "turn", "tomove", "sidetomove"]),
    (Column::Moves, &["moves", "gamemoves", "transcript"]),
    (
        Column::PerhapsSide,
        &[
            "toplay",
            "stm",
            "mover",
            "nextplayer",
            "currentplayer",
            "playertomove",
            "player",
            "colour",
            "color",
        ],
    ),
    (Column::Black, &["blackplayername", "blackname", "blackplayer", "playerblack", "black"]),
    (Column::White, &["whiteplayername", "whitename", "whiteplayer", "playerwhite", "white"]),
    (Column::Event, &["tournamentname", "eventname", "tournament", "event"]),
    (Column::Date, &["date", "year"]),
    (Column::Record, &["record"]),
    (Column::Rank, &["rank"]),
    (Column::Error, &["error"]),
    (Column::AfterBoard, &[]),
];

/// A column with one of these in its name may hold a side, but not the one to move.
const OTHER_SIDES: [&str; 6] = ["win", "result", "outcome", "last", "prev", "name"];

/// A name as it is compared.
pub(super) fn plain_name(name: &str) -> String {
    let is_kept = |character: &char| !matches!(character, ' ' | '\t' | '_' | '-');
    name.chars().map(fold).filter(is_kept).collect::<String>().to_ascii_lowercase()
}

/// Where each [`Column`] stands among some names.
pub(super) struct Layout {
    places: [Option<usize>; NAMES.len()],
    /// Whether two names mean the board, the side or the moves.
    pub is_ambiguous: bool,
}

impl Layout {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Layout {
        let names: Vec<String> = names.map(plain_name).collect();
        let place = |wanted: &&str| names.iter().position(|name| name == wanted);
        let count =
            |wanted: &[&str]| names.iter().filter(|name| wanted.contains(&&***name)).count();
        let mut places = NAMES.map(|(_, wanted)| wanted.iter().find_map(place));
        let may_be_side = |&next: &usize| {
            !places.contains(&Some(next))
                && names
                    .get(next)
                    .is_some_and(|name| !OTHER_SIDES.iter().any(|it| name.contains(it)))
        };
        let after_board = places[Column::Board as usize].map(|board| board + 1).filter(may_be_side);
        places[Column::AfterBoard as usize] = after_board;
        Layout {
            places,
            is_ambiguous: NAMES[..=Column::Moves as usize].iter().any(|(_, it)| count(it) > 1),
        }
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    /// Whether the names include a board or the moves of a game.
    pub fn is_usable(&self) -> bool {
        self.place(Column::Board).or(self.place(Column::Moves)).is_some()
    }

    /// The row whose cell in each place `cell` gives.
    pub fn row<'a>(&self, cell: impl Fn(usize) -> Option<&'a str>) -> Row<'a> {
        let trim =
            |text: &'a str| text.trim_matches(|character| fold(character).is_ascii_whitespace());
        let mut cells = self.places.map(|place| cell(place?).map(trim).filter(|it| !it.is_empty()));
        if self.place(Column::Side).is_some() {
            cells[Column::PerhapsSide as usize] = None;
            cells[Column::AfterBoard as usize] = None;
        }
        // In the games of a match, `black` says which engine had that colour.
        if self.place(Column::White).is_none() {
            cells[Column::Black as usize] = None;
        }
        Row(cells)
    }
}

/// The cells that are not empty, by column.
pub(super) struct Row<'a>([Option<&'a str>; NAMES.len()]);

impl<'a> Row<'a> {
    pub fn get(&self, column: Column) -> Option<&'a str> {
        self.0[column as usize]
    }

    /// Whether the side to move is a 0 or a 1 beside a board in letters. Programs differ on those.
    pub fn has_digit_for_side(&self) -> bool {
        matches!(self.get(Column::Side).or(self.get(Column::PerhapsSide)), Some("0" | "1"))
            && self.get(Column::Board).is_some_and(|board| !board.contains(['0', '1']))
    }

    /// `given` is the side to move if the row states none.
    pub fn record(&self, given: Option<Side>) -> Result<Record, Cause> {
        // R writes `NA` for an empty cell.
        let moves = self.get(Column::Moves).filter(|&moves| moves != "NA");
        let record = match (self.get(Column::Board), moves) {
            (Some(board), None) => self.position(board, given)?,
            (None, Some(moves)) => game_in(&listed(moves), given)?,
            (Some(board), Some(moves)) => self.board_and_moves(board, &listed(moves), given)?,
            (None, None) => {
                let reported = self.get(Column::Error).map(Excerpt::in_full).map(Cause::Reported);
                return Err(
                    reported.unwrap_or(Cause::Inconsistent("the row has no board or moves"))
                );
            }
        };
        // A column of that name may as well count discs.
        let name = |column| self.get(column).filter(|name| name.parse::<f64>().is_err());
        let metadata = Metadata {
            black: name(Column::Black).map(str::to_owned),
            white: name(Column::White).map(str::to_owned),
            event: self.get(Column::Event).map(str::to_owned),
            date: self.get(Column::Date).map(str::to_owned),
            ..record.metadata
        };
        Ok(Record { metadata, ..record })
    }

    fn stated_side(&self) -> Result<Option<Side>, Cause> {
        let side = |cell| {
            let cell = content(cell);
            side_statement(&cell).map(|(_, side)| side).or(cell.parse()).ok()
        };
        match self.get(Column::Side) {
            Some(cell) => side(cell)
                .map(Some)
                .ok_or_else(|| Cause::expected("the side to move, X or O", cell)),
            None => {
                let after_board =
                    self.get(Column::AfterBoard).filter(|it| !it.contains(['0', '1']));
                Ok([self.get(Column::PerhapsSide), after_board]
                    .into_iter()
                    .flatten()
                    .find_map(side))
            }
        }
    }

    fn position(&self, board: &str, given: Option<Side>) -> Result<Record, Cause> {
        let stated = self.stated_side()?;
        let record = game_in(board, stated.or(given))?;
        match stated {
            Some(side)
                if record.game.moves().is_empty() && side != record.game.start().side_to_move() =>
            {
                Err(Cause::Inconsistent("the board and the side's column name different sides"))
            }
            _ => Ok(record),
        }
    }

    /// The board is where the moves lead from the usual start, or else where they begin.
    fn board_and_moves(
        &self,
        board: &str,
        moves: &str,
        given: Option<Side>,
    ) -> Result<Record, Cause> {
        let discs =
            |game: &Game| [Side::Black, Side::White].map(|side| game.position().discs(side));
        if let (Ok(end), Ok(whole)) = (game_in(board, Some(Side::Black)), game_in(moves, given))
            && discs(&end.game) == discs(&whole.game)
        {
            return Ok(whole);
        }
        let mut record = self.position(board, given)?;
        transcript::play_line(&mut record.game, &content(moves))?;
        Ok(record)
    }
}

/// The moves without the brackets and quotes of a list, as in a data frame's `['f5', 'd6']`.
fn listed(moves: &str) -> String {
    folded(moves).replace(['[', ']', '\''], " ")
}

/// The position or game in one cell.
fn game_in(cell: &str, side: Option<Side>) -> Result<Record, Cause> {
    if let Some(damage) = foreign::spreadsheet_error(cell) {
        return Err(damage);
    }
    // An apostrophe keeps a spreadsheet from taking a board for a formula.
    let text = content(cell.strip_prefix('\'').unwrap_or(cell));
    let kind = match kind(&text) {
        Kind::Diagram(_) => Kind::Board,
        kind => kind,
    };
    read_line(&text, &kind, side).map(|(record, _)| record)
}
