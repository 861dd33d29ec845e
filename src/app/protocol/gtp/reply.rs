//! The text of the replies that describe a position, limits or an analysis, whole or as it grows.

use std::io::{self, Write};

use super::command::{self, Refusal};
use crate::app::protocol::conversation::send;
use crate::board::{Position, Side};
use crate::notation::{diagram, grid, spaced};
use crate::player::Level;
use crate::search::{Analysis, Certainty, Limits, Line};

pub(super) const fn colour(side: Side) -> &'static str {
    match side {
        Side::Black => "black",
        Side::White => "white",
    }
}

/// The reply to `showboard`. It begins with a line end, so the `=` does not shift the first row.
pub(super) fn board(position: &Position) -> String {
    match final_score(position) {
        Ok(score) => format!("\n{}\nGame over: {score}", grid(position)),
        Err(_) => format!("\n{}", diagram(position)),
    }
}

pub(super) fn final_score(position: &Position) -> Result<String, Refusal> {
    Ok(match position.final_margin(Side::Black).ok_or(Refusal::CannotScore)? {
        0 => "0".to_owned(),
        margin @ 1.. => format!("B+{margin}"),
        margin => format!("W+{}", -margin),
    })
}

/// The limits in the form that `outflank-set_limits` takes.
pub(super) fn limits(limits: &Limits) -> String {
    let parts = [
        limits.depth.map(|plies| format!("depth {plies}")),
        limits.time.map(|time| format!("time {}", time.as_secs_f64())),
        limits.nodes.map(|nodes| format!("nodes {nodes}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(" ") }
}

pub(super) fn level(level: Option<Level>) -> String {
    level.map_or_else(|| "none".to_owned(), |level| level.to_string())
}

/// The reply to `help`, for a person at the keyboard.
pub(super) fn help() -> String {
    let start = "outflank is speaking GTP. Try showboard, play black f5, genmove white, and quit.\n\
                 For a game on the screen or the analysis of files, quit and run: outflank --help\n\
                 Commands:";
    command::usages().fold(start.to_owned(), |text, usage| text + "\n  " + usage)
}

/// A line of keys and values for each move, best first.
pub(super) fn analysis(analysis: &Analysis) -> String {
    let describe = |Line { first_move, score, certainty, moves }: &Line| {
        let (certainty, depth) = match *certainty {
            Certainty::Depth(plies) => ("estimate", plies),
            Certainty::Book(plies) => ("book", plies),
            Certainty::Selective(_) => ("selective", analysis.depth),
            Certainty::WinLossDraw => ("wld", analysis.depth),
            Certainty::LowerBound | Certainty::UpperBound => ("bound", analysis.depth),
            Certainty::Exact => ("exact", analysis.depth),
        };
        let moves = spaced(moves);
        format!("move {first_move} score {score} certainty {certainty} depth {depth} pv {moves}")
    };
    analysis.lines.iter().map(describe).collect::<Vec<_>>().join("\n")
}

/// The reply to `outflank-watch`: an analysis for each step, then the empty line that ends it.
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
    pub fn show(&mut self, step: &Analysis) -> io::Result<()> {
        let lines = analysis(step);
        if lines == self.last_lines {
            return Ok(());
        }
        self.steps += 1;
        let (step, nodes, seconds) = (self.steps, step.nodes, step.seconds());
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
