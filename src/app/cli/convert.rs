//! `outflank convert`: rewriting games and positions in another notation.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::complain;
use super::input::{self, Entry, HintArguments, InputError};
use super::options::usage_error;
use crate::notation::{Format, Image, LeftOut, Picture, ReadError, Record};
use crate::util::text::escaped;

/// The value of `--to` that asks for a picture.
const SVG: &str = "svg";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank convert --to pgn games.wtb > games.pgn
  outflank convert --to diagram f5d6c3
  outflank convert --to board --every-position game.ggf
  outflank convert --to transcript --symmetry f5 games.pgn
  outflank convert --to svg --numbered game.sgf > game.svg")]
pub(super) struct Arguments {
    /// The notation to write; board, diagram, obf and svg give the last position of a game
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = target_parser())]
    to: Target,

    /// With --to svg, draw the whole game, with the number of each move on its disc
    #[arg(long, conflicts_with = "every_position")]
    numbered: bool,

    /// Turn or mirror each game or board; f5 gives each game the image that begins with f5
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = image_parser())]
    symmetry: Option<Image>,

    /// Write every position of each game, from its start to its end, as a record of its own
    #[arg(long)]
    every_position: bool,

    /// Files in any notation, or a board or transcript itself; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    hints: HintArguments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Text(Format),
    Svg,
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let names = Format::ALL.into_iter().map(Format::name).chain([SVG]);
    PossibleValuesParser::new(names).map(|name| name.parse().map_or(Target::Svg, Target::Text))
}

fn image_parser() -> impl TypedValueParser<Value = Image> {
    PossibleValuesParser::new(Image::NAMES.map(|(name, _)| name)).try_map(|typed| {
        let found = Image::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
        found.map(|&(_, image)| image).ok_or("no such symmetry")
    })
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    if arguments.numbered && arguments.to != Target::Svg {
        return Err(usage_error("--numbered needs --to svg"));
    }
    let mut output = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    // The writer of a pipe may wait for each answer. Files are faster if they are written in
    // blocks.
    let answers_at_once = input::may_wait(&arguments.files);
    let is_terminal = io::stdout().is_terminal();
    let mut left_out = LeftOut::default();
    for Entry { file, record, .. } in input::entries(&arguments.files, arguments.hints) {
        let text = record.and_then(|record| {
            let text = arguments.convert(record, &mut left_out);
            text.map_err(|error| InputError { file, fault: error.into() })
        });
        match text {
            // A file keeps a name as it is, but on a terminal that could be a command.
            Ok(text) if is_terminal => {
                text.lines().try_for_each(|line| writeln!(output, "{}", escaped(line)))?;
            }
            Ok(text) => output.write_all(text.as_bytes())?,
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
    if let Target::Text(format) = arguments.to
        && let Some(warning) = left_out.warning(format)
    {
        complain(&format!("warning: {warning}"));
    }
    Ok(status)
}

impl Arguments {
    /// The text for one record. What a notation for whole games cannot hold is added to `left_out`.
    fn convert(&self, mut record: Record, left_out: &mut LeftOut) -> Result<String, ReadError> {
        if let Some(image) = self.symmetry {
            record = image.of(record);
        }
        if self.every_position && !record.game.moves().is_empty() {
            let positions = record.game.positions().iter();
            return positions.map(|&position| self.write(&position.into())).collect();
        }
        if let Target::Text(format) = self.to
            && !format.is_for_a_position()
        {
            *left_out |= format.left_out(&record);
        }
        self.write(&record)
    }

    fn write(&self, record: &Record) -> Result<String, ReadError> {
        let text = match self.to {
            Target::Text(format) => format.write(record) + format.separator(),
            Target::Svg if self.numbered => Picture::Numbered.svg(record) + "\n",
            Target::Svg => Picture::Position.svg(record) + "\n",
        };
        record.unless_damaged(text)
    }
}
