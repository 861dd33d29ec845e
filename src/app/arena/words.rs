//! Splitting an engine's command into a program and its arguments.

/// The words as a Unix shell would find them, or `None` if a quote is not closed. On Windows a
/// backslash is part of a path, and escapes nothing.
pub(crate) fn split_command(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(command) } else { shlex::split(command) }
}

fn split_keeping_backslashes(command: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so that can stand in for them.
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let words = split_keeping_backslashes(r#"'C:\My Games\e.exe' .\book "\\host\a b\""#);
        assert_eq!(words.unwrap(), [r"C:\My Games\e.exe", r".\book", r"\\host\a b\"]);
    }
}
