//! `outflank completions`: teaches a shell the subcommands and their options.

use std::io::{self, Write};
use std::process::ExitCode;

use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank completions bash > ~/.local/share/bash-completion/completions/outflank
  outflank completions fish > ~/.config/fish/completions/outflank.fish")]
pub(super) struct Arguments {
    /// The shell to write a script for
    shell: Shell,
}

pub(super) fn run(arguments: Arguments, mut command: clap::Command) -> anyhow::Result<ExitCode> {
    // The generator would panic on a closed stdout.
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(arguments.shell, &mut command, name, &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
