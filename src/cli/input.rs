//! Opening the files that a subcommand reads.
