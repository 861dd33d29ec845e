//! The result of one search as text, TSV or JSON.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::Number;

use crate::app::cli::cells::{discs, json_line, names, spaced};
use crate::app::cli::options::OutputFormat;
use crate::app::cli::pipeline::answer_row;
use crate::board::{Move, Position};
use crate::eval::Score;
use crate::notation::board_string;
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
];

/// A searched record.
pub(super) struct Report<'a> {
    pub number: u64,
    pub position: Position,
    pub analysis: &'a Analysis,
    /// Whether `--multipv` was given.
    pub lists_moves: bool,
    /// `None` without `--check`.
    pub passed_check: Option<bool>,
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

#[derive(Serialize)]
struct RecordObject {
    record: u64,
    board: String,
    side: String,
    #[serde(flatten)]
    best: MoveObject,
    bounds: [Number; 2],
    depth: u8,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveObject>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<&'static str>,
}

#[derive(Serialize)]
struct MoveObject {
    r#move: Option<String>,
    score: Number,
    exact: bool,
    certainty: String,
    pv: Vec<String>,
}

impl From<Row<'_>> for MoveObject {
    fn from(row: Row<'_>) -> MoveObject {
        MoveObject {
            r#move: row.moves.first().map(Move::to_string),
            score: discs(row.score.hundredths()),
            exact: row.certainty == Certainty::Exact,
            certainty: row.certainty.to_string(),
            pv: names(row.moves),
        }
    }
}

impl Report<'_> {
    pub fn render(&self, format: OutputFormat) -> String {
        match format {
            OutputFormat::Text => self.rows().enumerate().map(|row| self.text(row)).collect(),
            OutputFormat::Tsv => self.rows().enumerate().map(|row| self.tsv(row)).collect(),
            OutputFormat::Jsonl => json_line(&self.object()),
        }
    }

    fn best(&self) -> Row<'_> {
        let Analysis { score, certainty, .. } = *self.analysis;
        Row { score, certainty, moves: self.analysis.principal_variation() }
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        [self.best()].into_iter().chain(self.analysis.lines.iter().skip(1).map(Row::from))
    }

    fn check(&self) -> Option<&'static str> {
        self.passed_check.map(|passed| if passed { "ok" } else { "failed" })
    }

    /// To the microsecond, since further digits are noise.
    fn seconds(&self) -> f64 {
        self.analysis.elapsed.as_micros() as f64 / 1e6
    }

    fn text(&self, (index, row): (usize, Row<'_>)) -> String {
        let of_record = |cell: String| if index == 0 { cell } else { String::new() };
        let mut line = if row.moves.is_empty() { "game over".into() } else { spaced(row.moves) };
        if index == 0 && self.passed_check == Some(false) {
            line += "  CHECK FAILED";
        }
        text_row([
            &of_record(self.number.to_string()),
            &of_record(self.position.side_to_move().to_string()),
            &of_record(self.position.empties().to_string()),
            &row.moves.first().map_or("-".into(), Move::to_string),
            &row.score.to_string(),
            &in_plain_words(row.certainty, row.score),
            &of_record(self.analysis.nodes.to_string()),
            &of_record(format!("{:.3}", self.seconds())),
            &line,
        ])
    }

    fn tsv(&self, (index, row): (usize, Row<'_>)) -> String {
        let cells = [
            board_string(&self.position),
            self.position.side_to_move().to_string(),
            (index + 1).to_string(),
            row.moves.first().map(Move::to_string).unwrap_or_default(),
            discs(row.score.hundredths()).to_string(),
            (row.certainty == Certainty::Exact).to_string(),
            row.certainty.to_string(),
            self.analysis.depth.to_string(),
            self.analysis.nodes.to_string(),
            self.seconds().to_string(),
            spaced(row.moves),
            self.check().unwrap_or_default().to_owned(),
        ];
        answer_row(self.number, &cells)
    }

    fn object(&self) -> RecordObject {
        let Analysis { bounds: (lowest, highest), depth, nodes, ref lines, .. } = *self.analysis;
        RecordObject {
            record: self.number,
            board: board_string(&self.position),
            side: self.position.side_to_move().to_string(),
            best: self.best().into(),
            bounds: [lowest, highest].map(|bound| discs(bound.hundredths())),
            depth,
            nodes,
            seconds: self.seconds(),
            moves: self
                .lists_moves
                .then(|| lines.iter().map(|line| Row::from(line).into()).collect()),
            check: self.check(),
        }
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
        Certainty::Exact => certainty.to_string(),
        Certainty::WinLossDraw => format!("{certainty}: {}", win_loss_draw(score)),
        Certainty::Depth(_) | Certainty::Selective(_) => format!("estimate, {certainty}"),
    }
}

pub(super) fn win_loss_draw(score: Score) -> &'static str {
    match score.hundredths().cmp(&0) {
        Ordering::Greater => "win",
        Ordering::Equal => "draw",
        Ordering::Less => "loss",
    }
}

/// The state of a running search, for the progress line.
pub(super) fn progress(step: &Analysis) -> String {
    let turn = step.best_move().map(|turn| turn.to_string()).unwrap_or_default();
    let (lowest, highest) = step.bounds;
    format!("{turn} {} ({}), proven from {lowest} to {highest}", step.score, step.certainty)
}
