//! From bytes to text.

use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1251};

use super::*;
use crate::notation::Format;

fn labelled(label: &str) -> Hints {
    Hints { side: None, encoding: Some(label.parse().unwrap()) }
}

/// The last byte of each name is that of a backslash or of a closing bracket.
const TRAPS: [(&encoding_rs::Encoding, &str); 4] =
    [(SHIFT_JIS, "発表"), (SHIFT_JIS, "希望"), (BIG5, "成功"), (GBK, "運")];

#[test]
fn sgf_is_decoded_by_its_own_label_wherever_that_stands_in_the_root() {
    for (encoding, name) in TRAPS {
        let (label, player) = (format!("CA[{}]", encoding.name()), format!("PB[{name}]"));
        for root in [
            format!("\nGC[a (b)]\r\n\r\n{player}\r{label}"),
            format!("{label}{player}"),
            format!("{player}{label}"),
            format!("{player}\n{label}\n"),
        ] {
            let text = format!("(;GM[2]{root};B[f5]C[{name}];W[d6]C[{name}];B[c3])\n");
            let input = [&encoding.encode(&text).0[..], "(;GM[2]PB[Zoë])".as_bytes()].concat();
            let (items, warnings) = read_with(input, Hints::default());
            let [first, second] = [0, 1].map(|index| items[index].clone().unwrap());
            assert_eq!((first.game, warnings), (game("f5 d6 c3"), vec![]), "{text}");
            assert_eq!(
                [first.metadata.black.unwrap(), second.metadata.black.unwrap()],
                [name, "Zoë"]
            );
        }
    }
}

#[test]
fn without_a_label_no_move_vanishes_unnoticed() {
    let bytes = SHIFT_JIS.encode("(;GM[2];B[f5]C[発表];W[d6];B[c3])").0;
    assert_refused(&bytes, "game 1: the end of a value depends on the encoding");
    assert_eq!(read_with(&bytes, labelled("sjis")).0[0].clone().unwrap().game, game("f5 d6 c3"));
}

#[test]
fn nor_does_one_under_a_stale_label() {
    let text = "(;GM[2]CA[gb2312];B[f5];W[d6]C[好];B[c3])";
    assert_refused(text, "game 1: the end of a value depends on the encoding");
    assert_eq!(read_with(text, labelled("utf-8")).0[0].clone().unwrap().game, game("f5 d6 c3"));
}

#[test]
fn a_mark_overrules_the_option_which_overrules_utf8() {
    let text = "[Black \"Иван\"]\nf5 *\n[Black \"Иван\"]\nf5 *\n";
    let name_and_warnings = |bytes: &[u8], hints| {
        let (items, warnings) = read_with(bytes, hints);
        (items[1].clone().unwrap().metadata.black.unwrap(), warnings)
    };
    let cyrillic = WINDOWS_1251.encode(text).0;
    let marked = format!("\u{feff}{text}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&cyrillic[..], marked.as_bytes(), &wide] {
        assert_eq!(name_and_warnings(bytes, labelled("windows-1251")), ("Иван".into(), vec![]));
    }
    let (damaged, warnings) = name_and_warnings(&cyrillic, Hints::default());
    assert_eq!((damaged, warnings.len()), ("\u{fffd}".repeat(4), 1));
    assert!(warnings[0].starts_with("line 1: ") && warnings[0].contains("--encoding"));
}

#[test]
fn invalid_bytes_change_no_move_and_are_never_saved() {
    for text in
        ["[Black \"発表\"]\n1. f5 d6 *", "(;GM[2]PB[井上];B[f5];W[d6])", "f5d6\nBlack: 発表"]
    {
        let (items, warnings) = read_with(SHIFT_JIS.encode(text).0, Hints::default());
        let record = items[0].as_ref().expect(text);
        assert_eq!((&record.game, warnings.len()), (&game("f5 d6"), 1), "{text}");
        let written = |format: Format| record.unless_damaged(format.write(record));
        assert_eq!(written(Format::Transcript).unwrap(), "f5d6");
        assert!(written(Format::Pgn).unwrap_err().to_string().contains("--encoding"));
    }
    assert_refused(SHIFT_JIS.encode("f5d6 ｃ３").0, "line 1: unreadable move");
    let typed = only_record("[Black \"\u{fffd}\"]\nf5 *");
    assert!(typed.unless_damaged(Format::Pgn.write(&typed)).is_ok());
}
