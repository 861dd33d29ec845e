//! The command line: a file for each subcommand.

mod analyze;
mod bench;
mod book;
mod calibrate;
mod cells;
mod collection;
mod completions;
mod console;
mod contest;
mod convert;
mod evolve;
mod foreign;
mod input;
mod interrupt;
mod r#match;
mod options;
mod page;
mod perft;
mod pipeline;
mod play;
mod player;
mod review;
mod scaling;
mod selfplay;
mod serve;
mod shard;
mod solve;
#[cfg(test)]
mod tests;
mod tournament;
mod train;
mod tune;
mod web;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser, Subcommand};

use crate::app::own_program;
use crate::board::kernel::Cpu;
use crate::util::text::escaped;
pub use serve::serve_agent;

/// An Othello engine and exact solver.
///
/// Without a subcommand it speaks GTP on stdin and stdout, or the NBoard protocol if the first
/// command is `nboard`.
#[derive(Parser)]
#[command(
    name = "outflank",
    bin_name = "outflank",
    version,
    args_conflicts_with_subcommands = true
)]
#[command(after_help = "Examples:
  outflank play
  outflank analyze f5d6c3
  outflank review game.pgn --html game.html
  outflank --level 5
  outflank help match")]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    serve: serve::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Speak GTP on stdin and stdout
    #[command(after_help = "Examples:
  outflank gtp --level 3
  echo genmove black | outflank gtp --time 2 --no-book")]
    Gtp(serve::Arguments),
    /// Speak the NBoard protocol on stdin and stdout
    #[command(after_help = "The NBoard command `learn` adds games to the file that --book names.

Examples:
  outflank nboard --hash 256 --ponder
  outflank nboard --book my.book")]
    Nboard(serve::Arguments),
    /// Play a game in the terminal
    Play(play::Arguments),
    /// Open an analysis board in the browser
    Web(web::Arguments),
    /// Give the best move, score and line of each position
    Analyze(analyze::Arguments),
    /// Prove the score of each position
    Solve(solve::Arguments),
    /// Score every move of each game
    Review(review::Arguments),
    /// List what many games played in a position, and how they ended
    Explore(collection::explore::Arguments),
    /// Sum up one player's results and mistakes over many games
    Report(collection::report::Arguments),
    /// Find endgame puzzles in the moves that players missed
    Puzzles(collection::puzzles::Arguments),
    /// Rewrite games and positions in another notation
    Convert(convert::Arguments),
    /// Play two engines against each other
    Match(r#match::Arguments),
    /// Rate a field of engines by a round robin or a gauntlet
    Tournament(tournament::Arguments),
    /// Play games to train a network on
    Selfplay(selfplay::Arguments),
    /// Learn a network from self-play games
    Train(train::Arguments),
    /// Fit the search's biases, margins and move ordering to a network
    Calibrate(calibrate::Arguments),
    /// Learn the classic evaluator's weights from self-play
    Tune(tune::Arguments),
    /// Breed players by genetic programming
    Evolve(evolve::Arguments),
    /// Build, extend or show an opening book
    Book(book::Arguments),
    /// Count the game tree, to check move generation
    Perft(perft::Arguments),
    /// Run a fixed search whose node count is the build's signature
    Bench(bench::Arguments),
    /// Simulate how much faster more cores would search
    Scaling(scaling::Arguments),
    /// Write a script that completes these commands in a shell
    Completions(completions::Arguments),
}

/// Logs go to stderr if `RUST_LOG` asks for them, with the seconds since the program started.
fn start_logging() {
    let start = Instant::now();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off"))
        .format(move |out, record| {
            let seconds = start.elapsed().as_secs_f64();
            let message = record.args().to_string();
            writeln!(
                out,
                "[{seconds:.4} {} {}] {}",
                record.level(),
                record.target(),
                escaped(&message)
            )
        })
        .init();
}

/// Ends the program on wrong usage, and after printing the help or the version.
fn parse_arguments(arguments: impl Iterator<Item = OsString>) -> CommandLine {
    let arguments: Vec<OsString> = arguments.map(input::guard_board).collect();
    CommandLine::try_parse_from(&arguments).unwrap_or_else(|error| {
        if let Some(advice) = foreign::advice(&CommandLine::command(), &arguments, &error) {
            clap::Error::raw(clap::error::ErrorKind::UnknownArgument, advice).exit();
        }
        // clap quotes an argument as it is, between colours of its own.
        let has_controls =
            |argument: &OsString| argument.to_string_lossy().contains(char::is_control);
        if !error.use_stderr() || !arguments.iter().any(has_controls) {
            error.exit();
        }
        error.render().to_string().lines().for_each(console::complain);
        std::process::exit(error.exit_code())
    })
}

/// Runs the command line. The status is 0 if all is well, 1 if something failed, 2 on wrong usage.
pub fn main() -> ExitCode {
    run(std::env::args_os())
}

/// The same inside another program, such as Python, once. `launcher` is the program and the
/// arguments that would run the command line again, the last of which is the file that holds this
/// code. `arguments` are the user's.
pub fn main_within(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    own_program::set(launcher);
    let status = run(["outflank".into()].into_iter().chain(arguments));
    // Only Rust's own `main` does this on the way out.
    let _ = std::io::stdout().flush();
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}

fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    start_logging();
    let command_line = parse_arguments(arguments);
    if let Err(message) = check_kernel_choice() {
        CommandLine::command().error(clap::error::ErrorKind::InvalidValue, message).exit();
    }
    let outcome = match command_line.command {
        None => serve::detect(command_line.serve),
        Some(Command::Gtp(arguments)) => serve::gtp(arguments),
        Some(Command::Nboard(arguments)) => serve::nboard(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Analyze(arguments)) => analyze::run(arguments),
        Some(Command::Solve(arguments)) => solve::run(arguments),
        Some(Command::Review(arguments)) => review::run(arguments),
        Some(Command::Explore(arguments)) => collection::explore::run(arguments),
        Some(Command::Report(arguments)) => collection::report::run(arguments),
        Some(Command::Puzzles(arguments)) => collection::puzzles::run(arguments),
        Some(Command::Convert(arguments)) => convert::run(arguments),
        Some(Command::Match(arguments)) => r#match::run(arguments),
        Some(Command::Tournament(arguments)) => tournament::run(arguments),
        Some(Command::Web(arguments)) => web::run(arguments),
        Some(Command::Selfplay(arguments)) => selfplay::run(arguments),
        Some(Command::Train(arguments)) => train::run(arguments),
        Some(Command::Calibrate(arguments)) => calibrate::run(arguments),
        Some(Command::Tune(arguments)) => tune::run(arguments),
        Some(Command::Evolve(arguments)) => evolve::run(arguments),
        Some(Command::Book(arguments)) => book::run(arguments),
        Some(Command::Perft(arguments)) => perft::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Scaling(arguments)) => scaling::run(arguments),
        Some(Command::Completions(arguments)) => {
            completions::run(arguments, CommandLine::command())
        }
    };
    outcome.unwrap_or_else(report)
}

/// A kernel that is asked for but not used would falsify a comparison.
fn check_kernel_choice() -> Result<(), String> {
    let choice = std::env::var_os(Cpu::CHOICE).unwrap_or_default();
    if choice.is_empty() || choice == Cpu::detect().name() {
        return Ok(());
    }
    let names: Vec<&str> = Cpu::supported().map(Cpu::name).collect();
    Err(format!("{} is {choice:?}, but this CPU runs: {}", Cpu::CHOICE, names.join(", ")))
}

fn report(error: anyhow::Error) -> ExitCode {
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    if console::is_broken_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    console::complain(&format!("outflank: {error:#}"));
    ExitCode::FAILURE
}
