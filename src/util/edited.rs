//! Small text files that people edit, as editors and shells save them.

use super::text::escaped;

/// Room for a parser's list of all the keys that it knows.
const MAX_MESSAGE_CHARACTERS: usize = 300;

/// UTF-8, or UTF-16 with a byte order mark, which is what `>` writes in Windows PowerShell.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The text with LF line ends, and without the look-alikes that come with pasting.
pub(crate) fn plain(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let characters = text.chars().filter_map(|character| match character {
        '\u{feff}' | '\u{200b}' => None,
        '\r' | '\n' => Some('\n'),
        '\u{2013}' | '\u{2212}' => Some('-'),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    });
    characters.collect()
}

/// A message that quotes a file, on one line of bounded length that cannot steer a terminal.
pub(crate) fn quotation(message: &str) -> String {
    let start: String = message.chars().take(MAX_MESSAGE_CHARACTERS).collect();
    let more = if start.len() < message.len() { "..." } else { "" };
    format!("{}{more}", escaped(&start))
}

/// The cause of a fault at a byte of the text, after the number of its line.
pub(crate) fn located(text: &str, offset: usize, cause: &str) -> String {
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    format!("line {line}: {}", quotation(cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_text_reads_alike() {
        let saved = "\u{feff}edge\u{a0}= \u{2212}1\r\n\r# é\n";
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes().to_vec(), little, big] {
            assert_eq!(plain(&decode(&bytes)), "edge = -1\n\n# é\n");
        }
    }
}
