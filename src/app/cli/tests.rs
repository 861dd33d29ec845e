//! The help against the parser.

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use super::CommandLine;
use super::input::guard_board;

/// The arguments of each example in a command's help, from `outflank` up to any redirection.
fn examples(command: &clap::Command) -> Vec<Vec<String>> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let arguments = |line| {
        let words = shlex::split(line).unwrap().into_iter();
        words.skip_while(|word| word != "outflank").take_while(|word| word != ">").collect()
    };
    help.lines().skip_while(|&line| line != "Examples:").skip(1).map(arguments).collect()
}

#[test]
fn every_subcommand_shows_an_example_of_itself() {
    for command in CommandLine::command().get_subcommands() {
        let name = command.get_name();
        assert!(examples(command).iter().any(|example| example[1] == name), "{name}");
    }
}

#[test]
fn every_example_parses() {
    let root = CommandLine::command();
    for example in root.get_subcommands().chain([&root]).flat_map(examples) {
        if let Err(error) =
            CommandLine::try_parse_from(example.iter().map(|word| guard_board(word.into())))
        {
            assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{example:?}: {error}");
        }
    }
}
