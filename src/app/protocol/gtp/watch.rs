//! A reply that grows while its search runs.

use std::io::{self, Write};

use super::reply;
use crate::app::protocol::conversation::send;
use crate::search::Analysis;

/// The reply to `outflank-watch`: the lines of an analysis for each step, and at last the empty
/// line.
pub(super) struct Watch<'a, W> {
    output: &'a mut W,
    /// The `=` and the id, until they have gone out with the first line.
    opening: String,
    steps: u32,
    last_lines: String,
}

impl<'a, W: Write> Watch<'a, W> {
    pub fn new(output: &'a mut W, id: &str) -> Watch<'a, W> {
        Watch { output, opening: format!("={id} "), steps: 0, last_lines: String::new() }
    }

    /// Sends a step, unless it says the same as the last.
    pub fn show(&mut self, analysis: &Analysis) -> io::Result<()> {
        let lines = reply::analysis(analysis);
        if lines == self.last_lines {
            return Ok(());
        }
        self.steps += 1;
        let (step, nodes, seconds) = (self.steps, analysis.nodes, analysis.seconds());
        for line in lines.lines() {
            let opening = std::mem::take(&mut self.opening);
            send(
                self.output,
                &format!("{opening}step {step} nodes {nodes} seconds {seconds:.3} {line}"),
            )?;
        }
        self.last_lines = lines;
        Ok(())
    }

    pub fn finish(mut self, result: &Analysis) -> io::Result<()> {
        self.show(result)?;
        send(self.output, "")
    }
}
