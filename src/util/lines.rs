//! Reading a line in bounded memory, whatever bytes the input holds.

use std::io::{self, BufRead};

/// The bytes that end a line.
#[derive(Clone, Copy)]
pub(crate) enum Breaks {
    LineFeed,
    /// Also a carriage return, as on old Macs. The caller skips the line feed that may follow.
    LineFeedOrReturn,
}

/// Why reading stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// At this line break, which is consumed but not kept.
    Break(u8),
    /// The line has one byte more than the limit, and the rest of it is unread.
    Limit,
    OfInput,
}

/// Appends to `line` up to the next line break, and never waits for a byte beyond it. After an
/// error, such as a time-out, `line` has what came so far, and another call goes on from there.
pub(crate) fn read_line(
    input: &mut impl BufRead,
    line: &mut Vec<u8>,
    limit: usize,
    breaks: Breaks,
) -> io::Result<End> {
    while line.len() <= limit {
        let available = match input.fill_buf() {
            Ok([]) => return Ok(End::OfInput),
            Ok(available) => &available[..available.len().min(limit + 1 - line.len())],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let found = match breaks {
            Breaks::LineFeed => memchr::memchr(b'\n', available),
            Breaks::LineFeedOrReturn => memchr::memchr2(b'\n', b'\r', available),
        };
        let length = found.unwrap_or(available.len());
        line.extend_from_slice(&available[..length]);
        let end = available.get(length).copied().map(End::Break);
        input.consume(length + usize::from(end.is_some()));
        if let Some(end) = end {
            return Ok(end);
        }
    }
    Ok(End::Limit)
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn pieces_end_at_a_break_past_the_limit_or_with_the_input_however_it_arrives() {
        let expected = [
            ("abc", End::Break(b'\n')),
            ("", End::Break(b'\r')),
            ("defg", End::Limit),
            ("h", End::OfInput),
        ];
        for capacity in 1..12 {
            let mut input = BufReader::with_capacity(capacity, "abc\n\rdefgh".as_bytes());
            for (text, end) in expected {
                let mut line = Vec::new();
                let found = read_line(&mut input, &mut line, 3, Breaks::LineFeedOrReturn).unwrap();
                assert_eq!((&line[..], found), (text.as_bytes(), end));
            }
        }
    }
}
