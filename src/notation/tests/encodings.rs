//! From bytes to text.

use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1251};

use super::*;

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
        for root in
            [format!("{label}{player}"), format!("{player}{label}"), format!("{player}\n{label}\n")]
        {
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
fn a_mark_overrules_the_option_which_overrules_the_guess() {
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
    let (guessed, warnings) = name_and_warnings(&cyrillic, Hints::default());
    assert_eq!((&*guessed, warnings.len()), ("Èâàí", 1));
    assert!(warnings[0].starts_with("line 1: ") && warnings[0].contains("--encoding"));
    assert_eq!(only_record(b"[Black \"\x8aimon\"]\nf5 *").metadata.black.unwrap(), "Šimon");
}
