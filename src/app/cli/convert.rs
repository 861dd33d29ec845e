//! `outflank convert`: rewriting games and positions in another notation.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::complain;
use super::input::{self, HintArguments};
use crate::notation::{Format, LeftOut, Record};
use crate::util::text::escaped;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank convert --to pgn games.wtb > games.pgn
  outflank convert --to diagram f5d6c3
  outflank convert --to board --every-position game.ggf")]
pub(super) struct Arguments {
    /// The notation to write; board, diagram and obf give the last position of a game
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format_parser())]
    to: Format,

    /// Write every position of each game, from its start to its end, as a record of its own
    #[arg(long)]
    every_position: bool,

    /// Files in any notation, or a board or transcript itself; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    hints: HintArguments,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>())
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut output = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    // The writer of a pipe may wait for each answer. Files are faster without a write a record.
    let answers_at_once = input::may_wait(&arguments.files);
    let is_terminal = io::stdout().is_terminal();
    let mut left_out = LeftOut::default();
    for entry in input::entries(&arguments.files, arguments.hints) {
        if let Ok(record) = &entry.record
            && !arguments.asks_for_positions()
        {
            left_out |= arguments.to.left_out(record);
        }
        match entry.record {
            // A file keeps a name as it is, but on a terminal that could be a command.
            Ok(record) if is_terminal => {
                let text = arguments.text_of(&record);
                text.lines().try_for_each(|line| writeln!(output, "{}", escaped(line)))?;
            }
            Ok(record) => output.write_all(arguments.text_of(&record).as_bytes())?,
            Err(error) => {
                output.flush()?;
                complain(&error.to_string());
                status = ExitCode::FAILURE;
            }
        }
        if answers_at_once {
            output.flush()?;
        }
    }
    output.flush()?;
    // Whoever asks for a transcript knows that it has no names.
    if left_out.goes_beyond_tags() || arguments.to != Format::Transcript && !left_out.is_empty() {
        complain(&format!(
            "warning: left out, since {} cannot hold them: {left_out}",
            arguments.to
        ));
    }
    Ok(status)
}

impl Arguments {
    /// Whether positions are to be taken out of the games, so that nothing else is missed.
    fn asks_for_positions(&self) -> bool {
        self.every_position || self.to.is_for_a_position()
    }

    fn text_of(&self, record: &Record) -> String {
        // Records of several lines are easier to tell apart with a blank line between them.
        let end = if matches!(self.to, Format::Diagram | Format::Pgn) { "\n\n" } else { "\n" };
        let write = |record: &Record| self.to.write(record) + end;
        if self.every_position && !record.game.moves().is_empty() {
            record.game.positions().iter().map(|&position| write(&position.into())).collect()
        } else {
            write(record)
        }
    }
}
