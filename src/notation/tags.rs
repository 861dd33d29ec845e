//! The tags of GGF, PGN and SGF: which key means what, and how any text survives in a value or a
//! comment.

use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::{tag, take};
use nom::character::complete::{char, digit1};
use nom::combinator::opt;
use nom::sequence::preceded;

use super::characters::{Parsed, folded};
use super::error::{Cause, Excerpt};
use super::parentheses;
use super::record::Metadata;
use crate::board::Side;

/// The most tags of one game. Real games have about a dozen.
const MAX_TAGS: usize = 1000;
/// Longer times are taken for garbage, which also keeps sums of them from overflowing.
const MAX_SECONDS: f64 = 1e9;

/// The characters that a text may spell as a code: the prefix, and two hexadecimal digits.
#[derive(Clone, Copy)]
pub(super) struct Codes {
    prefix: &'static str,
    characters: &'static str,
}

const TAG_CODES: Codes = Codes { prefix: "%", characters: "\t\n\r[]\\;?%" };
/// Comments quote web addresses, which are full of codes such as `%5B` that must stay as they are.
pub(super) const COMMENT_CODES: Codes = Codes { prefix: "%u00", characters: "\n\r[]}%" };
/// The SGF property for a tag whose key SGF does not allow: `TAG[Annotator:Ann]`.
pub(super) const FOREIGN_TAG: &str = "TAG";
/// The SGF properties that the fields of an annotation are written as. `MT` and `NAG` are our own.
pub(super) const ANNOTATION_KEYS: [&str; 8] = ["C", "V", "MT", "TE", "BM", "IT", "DO", "NAG"];

/// The keys of the tags that may name the rules of a game.
const VARIANT_KEYS: [&str; 6] = ["Variant", "GameType", "Rules", "Ruleset", "RU", "VA"];
/// How programs begin the names of the variant in which the fewest discs win.
const ANTI_NAMES: [&str; 7] =
    ["anti", "misere", "misère", "losing", "loser", "suicide", "giveaway"];
/// These also describe an opening or the colours, so they name that variant only
/// alone or beside the game's name.
const REVERSE_NAMES: [&str; 2] = ["reverse", "inverse"];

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
            Dialect::Ggf => &["GM", "TY", "BO", "RE", "TI", "TB", "TW", "B", "W", "C"],
            Dialect::Pgn => &["Result", "FEN", "SetUp"],
            Dialect::Sgf => &["GM", "FF", "CA", "SZ", "AB", "AW", "AE", "PL", "RE", "B", "W"],
        }
    }

    /// Whether a tag can be written under this key, and is read back as the same tag.
    pub fn allows(self, key: &str) -> bool {
        let is_allowed = |character: char| match self {
            Dialect::Ggf | Dialect::Pgn => character.is_ascii_alphanumeric() || character == '_',
            Dialect::Sgf => character.is_ascii_uppercase(),
        };
        let fields = [EVENT, DATE, BLACK, WHITE].map(|keys| keys[self as usize]);
        let mut taken = fields.iter().chain(self.reserved_keys());
        !key.is_empty()
            && key.chars().all(is_allowed)
            && !taken.any(|k| key.eq_ignore_ascii_case(k))
            && !(self == Dialect::Sgf && (ANNOTATION_KEYS.contains(&key) || key == FOREIGN_TAG))
    }

    /// Whether the notation has room for a tag, under its own key or inside another tag.
    pub fn holds(self, key: &str) -> bool {
        self.allows(self.synonym(key))
            || self == Dialect::Sgf && Dialect::Pgn.allows(key)
            || self == Dialect::Ggf && key == "TY"
    }

    fn synonym(self, key: &str) -> &str {
        SYNONYMS.iter().find(|keys| keys.contains(&key)).map_or(key, |keys| keys[self as usize])
    }

    /// Stores a tag that does not affect the moves. Of repeated names and dates,
    /// the first counts.
    pub fn keep(self, metadata: &mut Metadata, key: &str, value: &str) -> Result<(), Cause> {
        if value.is_empty() || self == Dialect::Pgn && value == "?" {
            return Ok(());
        }
        if VARIANT_KEYS.iter().any(|known| key.eq_ignore_ascii_case(known)) {
            check_variant(value)?;
        } else if key == "TY"
            && matches!(check_type(value), Err(Cause::AntiGame))
            && value.contains('8')
        {
            return Err(Cause::AntiGame);
        }
        let fields = [
            (EVENT, &mut metadata.event),
            (DATE, &mut metadata.date),
            (BLACK, &mut metadata.black),
            (WHITE, &mut metadata.white),
        ];
        match fields.into_iter().find(|(keys, _)| key.eq_ignore_ascii_case(keys[self as usize])) {
            Some((_, field)) => _ = field.get_or_insert_with(|| decode(value, TAG_CODES)),
            None if metadata.tags.len() == MAX_TAGS => return Err(Cause::TooManyTags(MAX_TAGS)),
            None => metadata.tags.push((key.to_owned(), decode(value, TAG_CODES))),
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
        let others = metadata.tags.iter().filter_map(|(key, value)| match self.synonym(key) {
            // SGF's comment on the game is the one tag that may have several lines.
            key @ "GC" if self == Dialect::Sgf => {
                Some((key, with_backslashes(encode(value, TAG_CODES, breaks_sgf), ']')))
            }
            key if self.allows(key) => Some((key, self.escape(value))),
            key if self == Dialect::Sgf && self.holds(key) => {
                Some((FOREIGN_TAG, format!("{key}:{}", self.escape(value))))
            }
            _ => None,
        });
        fields.chain(others).collect()
    }

    /// Uses the notation's own backslash where it has one, and a code such as `%0A` elsewhere.
    /// GGF has no escapes, and other programs end a value at any `]` and a game at any `;)`.
    pub fn escape(self, text: &str) -> String {
        let coded = encode(text, TAG_CODES, |character, _| match (self, character) {
            (Dialect::Ggf, '[' | ']' | '\\' | ';') => true,
            (Dialect::Pgn, '?') => text == "?",
            _ => matches!(character, '\t' | '\n' | '\r'),
        });
        match self {
            Dialect::Ggf => coded,
            Dialect::Pgn => with_backslashes(coded, '"'),
            Dialect::Sgf => with_backslashes(coded, ']'),
        }
    }
}

/// Whether a character of an SGF text needs a code, given the text after it. Line breaks stay as
/// they are, unless the next line would pass for the start of another game.
pub(super) fn breaks_sgf(character: char, rest: &str) -> bool {
    match character {
        '\n' => parentheses::opens_game(rest.split('\n').next().unwrap_or_default()),
        _ => character == '\r',
    }
}

/// Writes a code such as `%0A` for each character that `needs_code`, given the text after it, and
/// for each `%` that would be read as one of the `codes`.
pub(super) fn encode(text: &str, codes: Codes, needs_code: impl Fn(char, &str) -> bool) -> String {
    let mut coded = String::new();
    for (index, character) in text.char_indices() {
        let rest = &text[index + character.len_utf8()..];
        if needs_code(character, rest) || percent_code(&text[index..], codes).is_ok() {
            coded += &format!("{}{:02X}", codes.prefix, u32::from(character));
        } else {
            coded.push(character);
        }
    }
    coded
}

/// Parses the code of a character in `codes`. Other codes, as in `100%20`, are plain text.
fn percent_code(input: &str, codes: Codes) -> Parsed<'_, char> {
    let character = |code: &str| {
        let character = char::from(u8::from_str_radix(code, 16).ok()?);
        (codes.characters.contains(character) && !code.starts_with('+')).then_some(character)
    };
    preceded(tag(codes.prefix), take(2_usize).map_opt(character)).parse(input)
}

/// Undoes [`encode`].
pub(super) fn decode(mut value: &str, codes: Codes) -> String {
    let mut text = String::new();
    while let Some(index) = value.find('%') {
        let (rest, character) =
            percent_code(&value[index..], codes).unwrap_or((&value[index + 1..], '%'));
        text += &value[..index];
        text.push(character);
        value = rest;
    }
    text + value
}

/// Puts a backslash before each backslash, and before the character that would close the value.
pub(super) fn with_backslashes(text: String, closing: char) -> String {
    if !text.contains(['\\', closing]) {
        return text;
    }
    text.replace('\\', "\\\\").replace(closing, &format!("\\{closing}"))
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

/// `[[h:]m:]s`.
pub(super) fn duration(text: &str) -> Option<Duration> {
    let add_part = |total: f64, part| Some(total * 60.0 + decimal(part)?);
    let seconds = text.split(':').try_fold(0.0, add_part)?;
    (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds.abs()))
}

/// `m:ss` with any fraction of a second, or `h:mm:ss` if the hours are wanted.
pub(super) fn duration_text(time: Duration, has_hours: bool) -> String {
    let minutes = time.as_secs() / 60;
    let fraction = format!(".{:09}", time.subsec_nanos());
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    match has_hours {
        true => {
            format!("{}:{:02}:{:02}{fraction}", minutes / 60, minutes % 60, time.as_secs() % 60)
        }
        false => format!("{minutes}:{:02}{fraction}", time.as_secs() % 60),
    }
}

/// Turns the mover's evaluation into Black's, which is what PGN and SGF hold, or back again.
pub(super) fn for_black(evaluation: f64, mover: Side) -> f64 {
    if mover == Side::Black { evaluation } else { 0.0 - evaluation }
}

/// Refuses a game whose rules are named as those of the anti variant. Its moves would replay
/// without a fault, but every score would have the wrong sign.
pub(super) fn check_variant(name: &str) -> Result<(), Cause> {
    let name = folded(name).to_lowercase();
    let words = || name.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    let is_among = |names: &[&str], word: &str| names.iter().any(|start| word.starts_with(start));
    let others: Vec<&str> =
        words().filter(|&word| word != "othello" && word != "reversi").collect();
    let is_anti = words().any(|word| is_among(&ANTI_NAMES, word))
        || matches!(others[..], [only] if is_among(&REVERSE_NAMES, only));
    if is_anti { Err(Cause::AntiGame) } else { Ok(()) }
}

/// GGF's `TY` is a size and letters in any order. The number after `r` counts discs.
pub(super) fn check_type(kind: &str) -> Result<(), Cause> {
    let kind = kind.to_ascii_lowercase();
    let mut rest = kind.as_str();
    while let Some(first) = rest.chars().next() {
        if let Ok((after, (random, number))) = (opt(char::<_, ()>('r')), digit1).parse(rest) {
            random.map_or_else(|| check_size(number), |_| Ok(()))?;
            rest = after;
        } else {
            rest = &rest[first.len_utf8()..];
        }
    }
    if kind.contains('a') { Err(Cause::AntiGame) } else { Ok(()) }
}
