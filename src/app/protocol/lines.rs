//! The input as lines of text, each of them one command.

use std::io::{self, BufRead};

use crate::util::lines::{self, Breaks, End};

/// The longest line kept. A whole game in GGF, with scores and times, is below 4 KiB.
pub(super) const MAX_LINE_BYTES: usize = 64 * 1024;

/// One line of input, without its end.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line {
    /// Bytes that are not UTF-8 have become U+FFFD.
    pub text: String,
    /// Whether the line was too long, so that `text` is only its beginning.
    pub is_cut: bool,
}

/// The lines of `input`. Each is handed over as soon as it is complete.
pub(super) fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    std::iter::from_fn(move || read_line(&mut input).transpose())
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    let end = lines::read_line(input, &mut bytes, MAX_LINE_BYTES, Breaks::LineFeed)?;
    if end == End::OfInput && bytes.is_empty() {
        return Ok(None);
    }
    let is_cut = end == End::Limit;
    if is_cut {
        input.skip_until(b'\n')?;
    }
    let text = String::from_utf8_lossy(&bytes);
    // Windows tools put a byte order mark before the first line and a CR after each.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned();
    log::debug!("> {text}");
    Ok(Some(Line { text, is_cut }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(input: &[u8]) -> Vec<Line> {
        lines(input).map(Result::unwrap).collect()
    }

    #[test]
    fn line_ends_and_stray_bytes_are_survived() {
        let texts = read(b"\xef\xbb\xbfa\r\n\nb\xff\nc").into_iter().map(|line| line.text);
        assert_eq!(texts.collect::<Vec<_>>(), ["a", "", "b\u{fffd}", "c"]);
    }

    #[test]
    fn only_lines_over_the_limit_are_cut_and_the_next_is_whole() {
        for excess in [0, 1, 2, 3 * MAX_LINE_BYTES] {
            let lines = read(("x".repeat(MAX_LINE_BYTES + excess) + "\nnext\n").as_bytes());
            assert_eq!(lines[0].is_cut, excess > 0);
            assert_eq!(lines[1..], [Line { text: "next".into(), is_cut: false }]);
        }
    }
}
