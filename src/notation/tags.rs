//! The tags of GGF, PGN and SGF: which key means what, and how any text survives in a value.

use nom::Parser;
use nom::bytes::complete::take;
use nom::character::complete::char;
use nom::sequence::preceded;

use super::characters::{Parsed, folded};
use super::error::{Cause, Excerpt};
use super::record::Metadata;

/// Real games have a dozen.
const MAX_TAGS: usize = 1000;

/// The notations that have tags, in the order of the columns of [`Keys`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Ggf,
    Pgn,
    Sgf,
}

/// The keys of one tag in GGF, PGN and SGF.
type Keys = [&'static str; 3];

const EVENT: Keys = ["EV", "Event", "EV"];
const DATE: Keys = ["DT", "Date", "DT"];
const BLACK: Keys = ["PB", "Black", "PB"];
const WHITE: Keys = ["PW", "White", "PW"];

/// Tags without a field in [`Metadata`] whose keys change with the notation.
const SYNONYMS: [Keys; 6] = [
    ["PC", "Site", "PC"],
    ["RO", "Round", "RO"],
    ["ON", "Opening", "ON"],
    ["CO", "Notes", "GC"],
    ["RB", "BlackElo", "BR"],
    ["RW", "WhiteElo", "WR"],
];

impl Dialect {
    /// Keys that the writer fills in itself, or that would change the game if a tag had them.
    fn reserved_keys(self) -> &'static [&'static str] {
        match self {
            Dialect::Ggf => &["GM", "TY", "BO", "RE", "TI", "TB", "TW", "B", "W"],
            Dialect::Pgn => &["Result", "FEN", "SetUp"],
            Dialect::Sgf => &["GM", "FF", "CA", "SZ", "AB", "AW", "AE", "PL", "RE", "B", "W"],
        }
    }

    fn allows(self, key: &str) -> bool {
        let is_allowed = |character: char| match self {
            Dialect::Ggf | Dialect::Pgn => character.is_ascii_alphanumeric() || character == '_',
            Dialect::Sgf => character.is_ascii_uppercase(),
        };
        let fields = [EVENT, DATE, BLACK, WHITE].map(|keys| keys[self as usize]);
        let mut taken = fields.iter().chain(self.reserved_keys());
        !key.is_empty()
            && key.chars().all(is_allowed)
            && !taken.any(|k| key.eq_ignore_ascii_case(k))
    }

    /// Files a tag that the notation's reader has no use for itself. Of repeated names and dates,
    /// the first counts.
    pub fn keep(self, metadata: &mut Metadata, key: &str, value: &str) -> Result<(), Cause> {
        if value.is_empty() || self == Dialect::Pgn && value == "?" {
            return Ok(());
        }
        let fields = [
            (EVENT, &mut metadata.event),
            (DATE, &mut metadata.date),
            (BLACK, &mut metadata.black),
            (WHITE, &mut metadata.white),
        ];
        match fields.into_iter().find(|(keys, _)| key.eq_ignore_ascii_case(keys[self as usize])) {
            Some((_, field)) => _ = field.get_or_insert_with(|| decode(value)),
            None if metadata.tags.len() == MAX_TAGS => return Err(Cause::TooManyTags(MAX_TAGS)),
            None => metadata.tags.push((key.to_owned(), decode(value))),
        }
        Ok(())
    }

    /// The keys and escaped values of the names, the date and the other tags that fit the notation.
    pub fn tags_to_write(self, metadata: &Metadata) -> Vec<(&str, String)> {
        let fields = [
            (EVENT, &metadata.event),
            (DATE, &metadata.date),
            (BLACK, &metadata.black),
            (WHITE, &metadata.white),
        ];
        let fields = fields.into_iter().filter_map(|(keys, value)| {
            let unknown = (self == Dialect::Pgn).then(|| "?".to_owned());
            Some((keys[self as usize], value.as_ref().map(|text| self.escape(text)).or(unknown)?))
        });
        let others = metadata.tags.iter().filter_map(|(key, value)| {
            let synonyms = SYNONYMS.iter().find(|keys| keys.contains(&key.as_str()));
            let key = synonyms.map_or(key.as_str(), |keys| keys[self as usize]);
            self.allows(key).then(|| (key, self.escape(value)))
        });
        fields.chain(others).collect()
    }

    /// Uses the notation's own backslash where it has one, and a code such as `%0A` elsewhere.
    /// GGF has no escapes, and other programs end a value at any `]` and a game at any `;)`.
    pub fn escape(self, text: &str) -> String {
        let mut escaped = String::new();
        for (index, character) in text.char_indices() {
            let needs_code = match (self, character) {
                (Dialect::Ggf, '[' | ']' | '\\' | ';') => true,
                (Dialect::Pgn, '?') => text == "?",
                (_, '%') => percent_code(&text[index..]).is_ok(),
                _ => matches!(character, '\t' | '\n' | '\r'),
            };
            match (self, character) {
                _ if needs_code => escaped += &format!("%{:02X}", u32::from(character)),
                (Dialect::Pgn, '"' | '\\') | (Dialect::Sgf, ']' | '\\') => {
                    escaped.extend(['\\', character]);
                }
                _ => escaped.push(character),
            }
        }
        escaped
    }
}

/// One of the codes that [`Dialect::escape`] writes. Others, as in `100%20`, are plain text.
fn percent_code(input: &str) -> Parsed<'_, char> {
    let character = |code: &str| {
        let character = char::from(u8::from_str_radix(code, 16).ok()?);
        ("\t\n\r[]\\;?%".contains(character) && !code.starts_with('+')).then_some(character)
    };
    preceded(char('%'), take(2_usize).map_opt(character)).parse(input)
}

fn decode(mut value: &str) -> String {
    let mut text = String::new();
    while let Some(index) = value.find('%') {
        let (rest, character) = percent_code(&value[index..]).unwrap_or((&value[index + 1..], '%'));
        text += &value[..index];
        text.push(character);
        value = rest;
    }
    text + value
}

/// Undoes the escapes of PGN and SGF. An escaped line end only wraps the value, and goes too.
pub(super) fn without_backslashes(value: &str) -> String {
    let mut text = String::new();
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next().filter(|&escaped| escaped != '\n')),
            _ => text.push(character),
        }
    }
    text
}

/// Refuses every board size but 8.
pub(super) fn check_size(size: &str) -> Result<(), Cause> {
    match folded(size).trim() {
        "8" | "8:8" => Ok(()),
        size if size.parse::<u16>().is_ok() => Err(Cause::BoardSize(size.to_owned())),
        size => Err(Cause::BoardSize(Excerpt::of(size).to_string())),
    }
}

/// A finite decimal number, with a point or a comma.
pub(super) fn decimal(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
