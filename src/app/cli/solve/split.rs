//! `outflank solve --split`: the jobs of one round.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::Arc;

use crate::app::cli::analyze::{Asked, LONG_SOLVE_EMPTIES};
use crate::app::cli::cells::json;
use crate::app::cli::console::{complain, output_closed};
use crate::app::cli::options::OutputFormat;
use crate::app::cli::pipeline::{self, Answer, Ending, PipelineArguments, Request, Settings, Task};
use crate::notation::Record;
use crate::proof::{Checkpoint, Round};

pub(super) fn run(
    arguments: &PipelineArguments,
    asked: Asked,
    checkpoint: Option<Arc<Checkpoint>>,
    count: NonZeroUsize,
) -> anyhow::Result<ExitCode> {
    // As text, a record that fails prints nothing that could be taken for a job.
    let mut arguments = arguments.clone();
    arguments.format = OutputFormat::Text;
    let outcome = pipeline::run(&arguments, Split { asked, checkpoint, count })?;
    if outcome.ending == Ending::OutputClosed {
        return Err(output_closed("the list of jobs"));
    }
    anyhow::ensure!(
        outcome.records > 0 || outcome.ending != Ending::EndOfInput,
        "the input holds no position to split"
    );
    complain(&format!("{} nodes", outcome.totals));
    Ok(outcome.exit_code())
}

struct Split {
    asked: Asked,
    checkpoint: Option<Arc<Checkpoint>>,
    count: NonZeroUsize,
}

impl Task for Split {
    /// The nodes of the planning.
    type Totals = u64;

    const COLUMNS: &[&str] = &[];

    fn settings(&self) -> Settings {
        self.asked.settings()
    }

    fn wants_all_cores(&self, record: &Record) -> bool {
        record.game.position().empties() >= LONG_SOLVE_EMPTIES
    }

    fn answer(&self, request: Request<'_>) -> Result<Answer<u64>, String> {
        let (position, limits) = (request.record.game.position(), self.asked.of(request.record)?);
        let checkpoint = self.checkpoint.as_deref();
        let round = request.engine.split(&position, &limits, checkpoint, self.count, request.stop);
        let Round { jobs, nodes } = round.map_err(|cause| cause.to_string())?;
        let failure = jobs.is_none().then(|| "stopped before the jobs were known".to_owned());
        let text = jobs.iter().flatten().map(|job| json(job) + "\n").collect();
        Ok(Answer { text, failure, totals: nodes })
    }
}
