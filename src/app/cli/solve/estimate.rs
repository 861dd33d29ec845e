//! `outflank solve --estimate`: what each solve would cost.

use std::process::ExitCode;
use std::time::Duration;

use serde::Serialize;

use crate::app::cli::analyze::{Asked, LONG_SOLVE_EMPTIES};
use crate::app::cli::cells::{self, json_line, rough_time};
use crate::app::cli::console::complain;
use crate::app::cli::options::OutputFormat;
use crate::app::cli::pipeline::{
    self, Answer, PipelineArguments, Request, Settings, Task, tsv_row,
};
use crate::board::Side;
use crate::notation::{Record, board_string};
use crate::proof::Estimate;

pub(super) fn run(arguments: &PipelineArguments, asked: Asked) -> anyhow::Result<ExitCode> {
    let outcome = pipeline::run(arguments, Forecast(asked))?;
    if arguments.format == OutputFormat::Text && outcome.records > 1 {
        let time = Duration::try_from_secs_f64(outcome.totals).unwrap_or(Duration::MAX);
        complain(&format!("about {} in all, one after the other", rough_time(time)));
    }
    Ok(outcome.exit_code())
}

struct Forecast(Asked);

#[derive(Serialize)]
struct Object {
    board: String,
    side: Side,
    #[serde(flatten)]
    estimate: Estimate,
}

impl Task for Forecast {
    /// The expected seconds.
    type Totals = f64;

    const COLUMNS: &[&str] =
        &["board", "side", "expected_nodes", "expected_seconds", "error", "id"];

    fn settings(&self) -> Settings {
        let mut settings = self.0.settings();
        settings.insert("--estimate".into(), "given".into());
        settings
    }

    fn text_heading(&self) -> String {
        text_row(["record", "side", "empties", "expected nodes", "seconds", "time"])
    }

    /// The solve would have all cores, so its estimate must too.
    fn wants_all_cores(&self, record: &Record) -> bool {
        record.game.position().empties() >= LONG_SOLVE_EMPTIES
    }

    fn answer(&self, request: Request<'_>) -> Result<Answer<f64>, String> {
        let Request { number, record, format, engine, stop, .. } = request;
        let position = record.game.position();
        let estimate = engine.estimate(&position, &self.0.of(record)?, stop);
        let estimate = estimate.filter(|_| !stop.is_raised()).ok_or("interrupted")?;
        let (board, side) = (board_string(&position), position.side_to_move());
        let (nodes, seconds) = (estimate.nodes.to_string(), estimate.time.as_secs_f64());
        let text = match format {
            OutputFormat::Text => text_row([
                &number.to_string(),
                &side.to_string(),
                &position.empties().to_string(),
                &nodes,
                &format!("{seconds:.1}"),
                &(rough_time(estimate.time) + &cells::id_remark(record)),
            ]),
            OutputFormat::Tsv => {
                let (side, seconds) = (side.to_string(), seconds.to_string());
                tsv_row(number, &[board, side, nodes, seconds, String::new(), cells::id(record)])
            }
            OutputFormat::Jsonl => json_line(number, record, &Object { board, side, estimate }),
        };
        Ok(Answer { text, failure: None, totals: seconds })
    }
}

fn text_row([record, side, empties, nodes, seconds, time]: [&str; 6]) -> String {
    format!("{record:>6} {side:>4} {empties:>7} {nodes:>20} {seconds:>12}  {time}\n")
}
