//! Othello Sensei's saved games: a transcript, and then lines such as `Black: Ann`.

use std::io::{self, BufRead};

use super::characters::{fold, folded};
use super::lines::Lines;
use super::record::{Metadata, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Black,
    White,
    Tournament,
    Year,
    BlackDiscs,
    WhiteDiscs,
    /// Kept among the other tags, under this name.
    Tag(&'static str),
}

const KEYS: [(&str, Key); 8] = [
    ("Black", Key::Black),
    ("White", Key::White),
    ("Tournament", Key::Tournament),
    ("Year", Key::Year),
    ("Black disks", Key::BlackDiscs),
    ("White disks", Key::WhiteDiscs),
    ("Round", Key::Tag("Round")),
    ("Notes", Key::Tag("Notes")),
];

fn entry(line: &str) -> Option<(Key, &str)> {
    let (name, value) = line.split_once([':', '：'])?;
    let name = folded(name);
    let &(_, key) = KEYS.iter().find(|(known, _)| name.trim().eq_ignore_ascii_case(known))?;
    Some((key, value.trim_matches(|character| fold(character).is_ascii_whitespace())))
}

pub(super) fn is_entry(line: &str) -> bool {
    entry(line).is_some()
}

/// Takes the entries that follow a transcript, and says whether there were any. Unless they are
/// expected, it waits for none.
pub(super) fn take_entries(
    lines: &mut Lines<impl BufRead>,
    metadata: &mut Metadata,
    is_expected: bool,
) -> io::Result<bool> {
    let (mut seen, mut discs) = (Vec::new(), [None::<u8>; 2]);
    while seen.len() < KEYS.len()
        && let Some(line) = lines.peek_optional(is_expected)?
        && let Some((key, value)) = entry(line.text).filter(|(key, _)| !seen.contains(key))
    {
        let text = (!value.is_empty()).then(|| value.to_owned());
        match key {
            Key::Black => metadata.black = text,
            Key::White => metadata.white = text,
            Key::Tournament => metadata.event = text,
            Key::Year => metadata.date = text,
            Key::BlackDiscs => discs[0] = value.parse().ok(),
            Key::WhiteDiscs => discs[1] = value.parse().ok(),
            Key::Tag(name) => metadata.tags.extend(text.map(|text| (name.to_owned(), text))),
        }
        seen.push(key);
        lines.advance();
    }
    if let [Some(black), white] = discs
        && discs != [Some(0); 2]
    {
        metadata.result = Outcome::of_discs(black, white.unwrap_or(64_u8.saturating_sub(black)));
    }
    Ok(!seen.is_empty())
}
