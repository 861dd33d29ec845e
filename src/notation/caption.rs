//! What may follow a transcript on lines of its own: a result, a score line such as
//! `Ann (B) 41:23 (W) Bo`, or entries such as `Black: Ann`, as in Othello Sensei's saved games.

use std::io::{self, BufRead};

use nom::Parser;
use nom::character::complete::{anychar, char, one_of, space0, u8};
use nom::sequence::{delimited, separated_pair};

use super::characters::{fold, folded, trimmed};
use super::lines::Lines;
use super::record::{Outcome, Record};
use super::transcript;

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
    Some((key, trimmed(value)))
}

pub(super) fn is_entry(line: &str) -> bool {
    entry(line).is_some()
}

/// Takes the entries that follow a transcript, and says whether there were any. It waits for input
/// only if entries are expected.
pub(super) fn take_entries(
    lines: &mut Lines<impl BufRead>,
    Record { game, metadata, .. }: &mut Record,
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
    if let [Some(black), white] = discs {
        // Sensei has no result for an unfinished game, and then writes that Black has no discs.
        let is_unset = black == 0 && (game.result().is_none() || white == Some(0));
        let white = white.unwrap_or(64_u8.saturating_sub(black));
        metadata.result = Outcome::of_counts(game, black, white).filter(|_| !is_unset);
    }
    Ok(!seen.is_empty())
}

/// The kind of line that [`take_score`] has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Score {
    Result,
    WithNames,
}

/// Takes a result or a score line, if that is the next line and has arrived.
pub(super) fn take_score(
    lines: &mut Lines<impl BufRead>,
    Record { game, metadata, .. }: &mut Record,
) -> io::Result<Option<Score>> {
    let Some(line) = lines.peek_optional(false)? else { return Ok(None) };
    let score = if let Some(([black, white], (black_discs, white_discs))) = score_line(line.text) {
        let name = |name: &str| Some(name.to_owned()).filter(|name| !name.is_empty());
        (metadata.black, metadata.white) = (name(black), name(white));
        metadata.result = Outcome::of_counts(game, black_discs, white_discs);
        Score::WithNames
    } else if let Some(result) = transcript::lone_result(&folded(line.text)) {
        metadata.result = metadata.result.or(Outcome::typed_for(game, result));
        Score::Result
    } else {
        return Ok(None);
    };
    lines.advance();
    Ok(Some(score))
}

/// The names and the disc counts of a score line, Black's first.
pub(super) fn score_line(line: &str) -> Option<([&str; 2], (u8, u8))> {
    /// Enough characters for both colours and the counts, however they are spaced.
    const MIDDLE: usize = 48;
    if line.is_ascii() && !line.contains('(') {
        return None;
    }
    line.match_indices(['(', '（']).find_map(|(index, _)| {
        let middle: String = line[index..].chars().take(MIDDLE).map(fold).collect();
        let colour = || delimited((space0::<_, ()>, char('(')), anychar, (char(')'), space0));
        let counts = separated_pair(u8, (space0, one_of(":-"), space0), u8);
        let (rest, (first, counts, _)) =
            (colour(), counts, colour()).parse(middle.as_str()).ok()?;
        let taken = middle.chars().count() - rest.chars().count();
        let end = line[index..].char_indices().nth(taken).map_or(line.len(), |it| index + it.0);
        let (left, right) = (trimmed(&line[..index]), trimmed(&line[end..]));
        Some(match first {
            'W' | 'w' | '白' => ([right, left], (counts.1, counts.0)),
            _ => ([left, right], counts),
        })
    })
}
