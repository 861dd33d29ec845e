//! Small helps for the text that people read.

use std::borrow::Cow;
use std::fmt::Display;

/// A number with its noun, as in `1 game` and `2 losses`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = match noun {
        _ if number == "1" => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// The text with a blank for each character that would break a line, a table or a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The same with each such character spelled out, as in `\u{1b}`, for a message that must be exact.
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    replace_controls(text, |control| control.escape_debug().to_string())
}

/// The text with `spell` of each control character in its place.
pub(crate) fn replace_controls(text: &str, spell: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars().map(|it| if it.is_control() { spell(it) } else { it.into() }).collect()
}

/// A user's text as the content of an element in HTML or SVG.
pub(crate) fn html_text(text: &str) -> String {
    escaped(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_is_singular() {
        let texts = [counted(1, "win"), counted(0, "loss"), counted("1.50", "disc")];
        assert_eq!(texts, ["1 win", "0 losses", "1.50 discs"]);
    }
}
