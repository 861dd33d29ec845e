//! Advice for someone who types the options of Edax or Egaroucid, which all have a single dash.
//!
//! `docs/coming-from-edax.md` has the whole table.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};

/// Their names for an option, and what to write in its place.
const OURS: &[(&[&str], &str)] = &[
    (&["l", "level"], "--depth N sets the depth, and --level N chooses an opponent from 1 to 10"),
    (&["s", "solve"], "write `outflank solve FILE`"),
    (&["n", "n-tasks", "thread"], "write --threads N"),
    (&["h", "hash", "hash-table-size", "hashlevel"], "write --hash MB, in megabytes and not bits"),
    (&["move-time"], "write --time SECS"),
    (&["game-time", "time"], "--time SECS is for each move; a game's clock comes from the GUI"),
    (&["book-usage"], "the book is on unless you write --no-book"),
    (&["nobook"], "write --no-book"),
    (&["book-file", "b", "book"], "write --book FILE, for a book that `outflank book` has made"),
    (&["book-randomness"], "the book varies its moves by itself, and --seed N repeats them"),
    (
        &["eval-file", "eval", "evaluation"],
        "the network is built in; for one of your own, write --weights FILE",
    ),
    (&["ponder"], "write --ponder, with no value"),
    (&["gtp"], "write `outflank gtp`"),
    (&["nboard"], "write `outflank nboard`"),
    (&["count", "perft"], "write `outflank perft N`"),
    (&["selfplay"], "write `outflank selfplay --games N --out FILE`"),
    (&["playloss"], "--level N chooses a weaker opponent, from 1 to 10"),
    (&["verbose", "noise"], "write --progress jsonl, or set RUST_LOG=info"),
    (&["v", "version"], "write --version"),
    (&["q", "quiet"], "leave it out, since only results are printed"),
];

/// A message for a command line that was refused, if it has options with a single dash that should
/// have two, or that are another engine's.
pub(super) fn advice(
    command: &clap::Command,
    arguments: &[OsString],
    refusal: &clap::Error,
) -> Option<String> {
    let words: Vec<_> = arguments.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).take_while(|&it| it != "--").collect();
    let culprit = refusal.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let is_level_refused = refusal.kind() != ErrorKind::ArgumentConflict
        && (culprit == "-l" || culprit.starts_with("--level "));
    let line = |(index, word): (usize, &&str)| {
        let name = word.strip_prefix('-')?;
        // Two of their names are also ours, so those count only where they cannot be meant so.
        let has_number = || words.get(index + 1).is_some_and(|next| next.parse::<u32>().is_ok());
        if name == "l" && !is_level_refused || name == "h" && !has_number() {
            return None;
        }
        match OURS.iter().find(|(names, _)| names.contains(&name)) {
            Some((_, ours)) => Some(format!("  {word}: {ours}\n")),
            None => is_long_option(command, name).then(|| format!("  {word}: write -{word}\n")),
        }
    };
    let lines: String = words.iter().enumerate().filter_map(line).collect();
    (!lines.is_empty()).then(|| {
        format!(
            "outflank's options are not those of Edax or Egaroucid\n\n{lines}\n\
             For more, try '--help', or see docs/coming-from-edax.md.\n"
        )
    })
}

fn is_long_option(command: &clap::Command, name: &str) -> bool {
    command.get_arguments().any(|argument| argument.get_long() == Some(name))
        || command.get_subcommands().any(|inner| is_long_option(inner, name))
}
