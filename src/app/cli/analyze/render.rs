//! The result of one search as text, TSV or JSON.

use serde::Serialize;

use crate::app::cli::cells::{self, json_line, number};
use crate::app::cli::options::OutputFormat;
use crate::app::cli::pipeline::tsv_row;
use crate::board::Move;
use crate::eval::Score;
use crate::notation::{Record, board_string, spaced};
use crate::request::Searched;
use crate::review::wording::win_loss_draw;
use crate::search::{Analysis, Certainty, Line};

pub(super) const COLUMNS: &[&str] = &[
    "board",
    "side",
    "rank",
    "move",
    "score",
    "exact",
    "certainty",
    "depth",
    "nodes",
    "seconds",
    "pv",
    "check",
    "error",
    "lower",
    "upper",
    "moves_to_search",
    "id",
    "level",
    "opening",
];

/// A searched record.
pub(super) struct Report<'a> {
    pub number: u64,
    pub record: &'a Record,
    pub searched: Searched,
    /// `None` without `--check`.
    pub passed_check: Option<bool>,
}

#[derive(Serialize)]
struct Object<'a> {
    #[serde(flatten)]
    searched: &'a Searched,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<&'static str>,
}

/// A move with its score, or the score alone of a finished game.
struct Row<'a> {
    score: Score,
    certainty: Certainty,
    moves: &'a [Move],
}

impl<'a> From<&'a Line> for Row<'a> {
    fn from(line: &'a Line) -> Row<'a> {
        Row { score: line.score, certainty: line.certainty, moves: &line.moves }
    }
}

impl Report<'_> {
    pub fn render(&self, format: OutputFormat) -> String {
        match format {
            OutputFormat::Text => self.rows().enumerate().map(|row| self.text(row)).collect(),
            OutputFormat::Tsv => self.rows().enumerate().map(|row| self.tsv(row)).collect(),
            OutputFormat::Jsonl => {
                let object = Object { searched: &self.searched, check: self.check() };
                json_line(self.number, self.record, &object)
            }
        }
    }

    fn best(&self) -> Row<'_> {
        let Analysis { score, certainty, .. } = self.searched.analysis;
        Row { score, certainty, moves: self.searched.analysis.principal_variation() }
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        [self.best()].into_iter().chain(self.searched.analysis.lines.iter().skip(1).map(Row::from))
    }

    fn check(&self) -> Option<&'static str> {
        self.passed_check.map(|passed| if passed { "ok" } else { "failed" })
    }

    fn text(&self, (index, row): (usize, Row<'_>)) -> String {
        let Searched { analysis, moves_to_search, level, .. } = &self.searched;
        let of_record = |cell: String| if index == 0 { cell } else { String::new() };
        let mut line = if row.moves.is_empty() { "game over".into() } else { spaced(row.moves) };
        if index == 0 && self.passed_check == Some(false) {
            line += "  CHECK FAILED";
        }
        if let Some(moves) = moves_to_search {
            line += &of_record(format!("  (only {} searched)", spaced(moves)));
        }
        if let Some(level) = level.filter(|_| !row.moves.is_empty()) {
            line += &of_record(format!("  (the choice of level {level})"));
        }
        if let Some(name) = self.searched.opening {
            line += &of_record(format!("  (opening: {name})"));
        }
        line += &of_record(cells::id_remark(self.record));
        text_row([
            &of_record(self.number.to_string()),
            &of_record(analysis.position.side_to_move().to_string()),
            &of_record(analysis.position.empties().to_string()),
            &row.moves.first().map_or("-".into(), Move::to_string),
            &row.score.to_string(),
            &in_plain_words(row.certainty, row.score),
            &of_record(analysis.nodes.to_string()),
            &of_record(format!("{:.3}", analysis.seconds())),
            &line,
        ])
    }

    fn tsv(&self, (index, row): (usize, Row<'_>)) -> String {
        let Searched { analysis, moves_to_search, level, .. } = &self.searched;
        let cells = [
            board_string(&analysis.position),
            analysis.position.side_to_move().to_string(),
            (index + 1).to_string(),
            row.moves.first().map(Move::to_string).unwrap_or_default(),
            number(row.score),
            (row.certainty == Certainty::Exact).to_string(),
            row.certainty.to_string(),
            analysis.depth.to_string(),
            analysis.nodes.to_string(),
            analysis.seconds().to_string(),
            spaced(row.moves),
            self.check().unwrap_or_default().to_owned(),
            String::new(),
            number(analysis.bounds.0),
            number(analysis.bounds.1),
            moves_to_search.as_deref().map(spaced).unwrap_or_default(),
            cells::id(self.record),
            level.map(|level| level.to_string()).unwrap_or_default(),
            self.searched.opening.unwrap_or_default().to_owned(),
        ];
        tsv_row(self.number, &cells)
    }
}

pub(super) fn text_heading() -> String {
    text_row([
        "record",
        "side",
        "empties",
        "move",
        "score",
        "certainty",
        "nodes",
        "seconds",
        "line",
    ])
}

fn text_row(
    [record, side, empties, turn, score, certainty, nodes, seconds, line]: [&str; 9],
) -> String {
    format!(
        "{record:>6} {side:>4} {empties:>7}  {turn:<4} {score:>6}  {certainty:<23} \
         {nodes:>11} {seconds:>8}  {line}\n"
    )
}

/// The certainty, worded so that nobody takes an estimate or a bound for the result.
fn in_plain_words(certainty: Certainty, score: Score) -> String {
    match certainty {
        Certainty::Exact | Certainty::LowerBound | Certainty::UpperBound => certainty.to_string(),
        Certainty::WinLossDraw => format!("{certainty}: {}", win_loss_draw(score)),
        Certainty::Depth(_) | Certainty::Selective(_) | Certainty::Book(_) => {
            format!("estimate, {certainty}")
        }
    }
}
