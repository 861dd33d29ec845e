//! Small helps for the text that people read.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_is_singular() {
        let texts = [counted(1, "win"), counted(0, "loss"), counted("1.50", "disc")];
        assert_eq!(texts, ["1 win", "0 losses", "1.50 discs"]);
    }
}
