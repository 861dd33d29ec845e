//! The named cells of a table's row or of a JSON object: what each name means, and the record that
//! they make. A cell with any other name is never looked at, and so never played.

use super::characters::{disc, fold, folded, trimmed};
use super::error::{Cause, Excerpt};
use super::names::side_statement;
use super::plain::{Kind, content, kind, read_line};
use super::record::{Metadata, Outcome, Query, Record};
use super::tags::{check_variant, decimal};
use super::transcript::{self, Sequel};
use super::{fen, foreign};
use crate::board::{Move, Side};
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
    Result,
    Variant,
    /// Our own output numbers its records, ranks the moves of each, and reports errors.
    Record,
    Rank,
    Error,
    /// Our own output also has a move, its score, and how certain that score is.
    Move,
    Score,
    Certainty,
    /// What a script asks about the row; see [`Query`].
    Id,
    Window,
    MovesToSearch,
    /// The cell after the board. As in a one-line board it gives the side to move, if it spells a
    /// side in letters and no other column does.
    AfterBoard,
}

/// The names of each column, in lower case and without blanks or underscores. If a header has two
/// names for one column, the earlier one in this list is used.
const NAMES: [(Column, &[&str]); 20] = [
    (Column::Board, &["board", "position", "fen", SECOND_BOARD]),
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
    (Column::Result, &["result"]),
    (Column::Variant, &["variant", "gametype", "rules"]),
    (Column::Record, &["record"]),
    (Column::Rank, &["rank"]),
    (Column::Error, &["error"]),
    (Column::Move, &["move"]),
    (Column::Score, &["score"]),
    (Column::Certainty, &["certainty"]),
    (Column::Id, &["id"]),
    (Column::Window, &["window"]),
    (Column::MovesToSearch, &["movestosearch"]),
    (Column::AfterBoard, &[]),
];

/// Scripts often write this column beside a plain board, so the two do not conflict.
const SECOND_BOARD: &str = "obf";

/// A column whose name contains such a word may hold a colour, but that is not the side to move.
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
        let count = |wanted: &[&str]| {
            names.iter().filter(|&name| wanted.contains(&&**name) && name != SECOND_BOARD).count()
        };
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

    /// Builds a row. `cell` returns the text of the cell with a given index.
    pub fn row<'a>(&self, cell: impl Fn(usize) -> Option<&'a str>) -> Row<'a> {
        let mut cells =
            self.places.map(|place| cell(place?).map(trimmed).filter(|it| !it.is_empty()));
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

    /// The move and its score, if the row is our own output and calls that score exact. The best
    /// of only some moves is not the position's score.
    pub fn exact_score(&self) -> Option<(Move, i32)> {
        self.get(Column::MovesToSearch).is_none().then_some(())?;
        self.get(Column::Certainty).filter(|&certainty| certainty == "exact")?;
        exact_score(self.get(Column::Move)?, self.get(Column::Score)?)
    }

    /// `given` is the side to move if the row states none.
    pub fn record(&self, given: Option<Side>) -> Result<Record, Cause> {
        self.get(Column::Variant).map_or(Ok(()), check_variant)?;
        // R writes `NA` for an empty cell.
        let moves = self.get(Column::Moves).filter(|&moves| moves != "NA");
        let record = match (self.get(Column::Board), moves) {
            (Some(board), None) => self.position(board, None, given)?,
            (None, Some(moves)) => game_in(&listed(moves), given)?,
            (Some(board), Some(moves)) => self.board_and_moves(board, &listed(moves), given)?,
            (None, None) => {
                let reported = self.get(Column::Error).map(Excerpt::in_full).map(Cause::Reported);
                return Err(
                    reported.unwrap_or(Cause::Inconsistent("the row has no board or moves"))
                );
            }
        };
        // A column named `black` or `white` may hold a disc count in place of a name.
        let is_count = |cell: &str| cell.parse().is_ok_and(|it: f64| (0.0..=64.0).contains(&it));
        let name = |column| self.get(column).filter(|name| !is_count(name));
        let result = self.get(Column::Result).and_then(|it| Outcome::typed_for(&record.game, it));
        let metadata = Metadata {
            black: name(Column::Black).map(str::to_owned),
            white: name(Column::White).map(str::to_owned),
            event: self.get(Column::Event).map(str::to_owned),
            date: self.get(Column::Date).map(str::to_owned),
            result: result.or(record.metadata.result),
            ..record.metadata
        };
        let mut record = Record { metadata, query: self.query(), ..record };
        if record.scores.is_empty() && self.get(Column::Rank).is_none_or(|rank| rank == "1") {
            self.exact_score().into_iter().for_each(|scored| _ = record.add_score(scored));
        }
        Ok(record)
    }

    fn query(&self) -> Option<Box<Query>> {
        let [id, window, moves_to_search] = [Column::Id, Column::Window, Column::MovesToSearch]
            .map(|column| self.get(column).map(str::to_owned));
        let query = Query { id: id.map(Into::into), window, moves_to_search };
        (query != Query::default()).then(|| Box::new(query))
    }

    /// The number that stands for the side to move, if one does. Programs differ on what it means,
    /// so it decides nothing, except beside a board that is in the same digits.
    fn side_number(&self, board: &str) -> Option<&'a str> {
        let is_side = |cell: &&str| decimal(cell).is_some_and(|it| (-1.0..=2.0).contains(&it));
        let cell = self.get(Column::Side).or(self.get(Column::PerhapsSide).filter(is_side))?;
        let plain = folded(cell);
        let in_digits = || {
            let first_disc = folded(board).chars().find(|&character| disc(character).is_some());
            first_disc.is_some_and(|it| it.is_ascii_digit()) && !fen::is_fen(board)
        };
        let is_agreed = matches!(&*plain, "0" | "1") && in_digits();
        (decimal(&plain).is_some() && !is_agreed).then_some(cell)
    }

    fn stated_side(&self, has_number: bool) -> Result<Option<Side>, Cause> {
        let side = |cell| {
            let cell = content(cell);
            side_statement(&cell).map(|(_, side)| side).or(cell.parse()).ok()
        };
        let named = |column| self.get(column).filter(|_| !has_number);
        if let Some(cell) = named(Column::Side) {
            let fault = || Cause::expected("the side to move, X or O", cell);
            return side(cell).map(Some).ok_or_else(fault);
        }
        let after_board =
            self.get(Column::AfterBoard).filter(|it| !folded(it).contains(['0', '1']));
        Ok([named(Column::PerhapsSide), after_board].into_iter().flatten().find_map(side))
    }

    /// The board with any moves played from it. If nothing states the side to move, it is the only
    /// one for which those moves are legal.
    fn position(
        &self,
        board: &str,
        moves: Option<&str>,
        given: Option<Side>,
    ) -> Result<Record, Cause> {
        let number = self.side_number(board);
        let stated = self.stated_side(number.is_some())?;
        let played = |mut record: Record| {
            let moves = moves.map(content).unwrap_or_default();
            transcript::play_line(&mut record, &moves, Sequel::Impossible).map(|_| record)
        };
        // A number does state a side, which may change from row to row, so the user's is no help.
        let missing = match game_in(board, stated.or(given.filter(|_| number.is_none()))) {
            Ok(Record { game, .. })
                if game.moves().is_empty()
                    && stated.is_some_and(|side| side != game.start().side_to_move()) =>
            {
                let cause = "the board and the side's column name different sides";
                return Err(Cause::Inconsistent(cause));
            }
            Err(missing @ Cause::SideMissing(_)) => missing,
            read => return played(read?),
        };
        let read_for = |side| played(game_in(board, Some(side))?);
        match (read_for(Side::Black), read_for(Side::White)) {
            (Ok(only), Err(_)) | (Err(_), Ok(only)) => Ok(only),
            (Err(black), Err(white)) => Err(std::cmp::max_by_key(white, black, Cause::ply)),
            _ => Err(number.map_or(missing, |it| Cause::SideNumber(folded(it).into_owned()))),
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
        self.position(board, Some(moves), given)
    }
}

/// A move and its exact score, which is a whole number of discs.
pub(super) fn exact_score(turn: &str, score: &str) -> Option<(Move, i32)> {
    let discs = decimal(score).filter(|discs| discs.fract() == 0.0 && discs.abs() <= 64.0)?;
    Some((turn.parse().ok()?, discs as i32))
}

/// The moves without the brackets and quotes of a list, as in a data frame's `['f5', 'd6']`.
fn listed(moves: &str) -> String {
    folded(moves).replace(['[', ']', '\''], " ")
}

/// The position or game in one cell.
pub(super) fn game_in(cell: &str, side: Option<Side>) -> Result<Record, Cause> {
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
