//! Diagrams.

use super::*;

const HEADER: &str = "  a b c d e f g h";
const RULE: &str = "  +---+---+---+---+---+---+---+---+";

fn numbered() -> Vec<String> {
    lopsided_rows(|number, row| format!("{number} {}", spaced(row, " ")))
}

/// The numbered rows with something added to one of them.
fn with_remark(index: usize, remark: &str) -> String {
    let mut rows = numbered();
    rows[index] += remark;
    rows.join("\n")
}

#[test]
fn every_layout_gives_the_same_position() {
    let boxed = |number, row: &str| format!("{number} | {} | {number}", spaced(row, " | "));
    let upside_down = |rows: Vec<String>| rows.into_iter().rev().collect::<Vec<_>>().join("\n");
    let drawings = [
        lopsided_rows(|_, row| row.to_owned()).join("\n"),
        lopsided_rows(|_, row| spaced(row, " ")).join("\n\n"),
        lopsided_rows(|number, row| format!("{number}{row}{number}")).join("\n"),
        lopsided_rows(|number, row| format!("{number}. {}", spaced(row, " "))).join("\n"),
        lopsided_rows(|number, row| format!("{number},{}", spaced(row, ","))).join("\n"),
        format!("{HEADER}\n{}\n{HEADER}", numbered().join("\n")),
        upside_down(numbered()),
        upside_down(lopsided_rows(|number, row| format!("{} {number}", spaced(row, " ")))),
        format!("{RULE}\n{}\n{RULE}", lopsided_rows(boxed).join(&format!("\n{RULE}\n"))),
        lopsided_rows(|number, row| boxed(number, row).replace('-', " ")).join("\n"),
    ];
    for drawing in &drawings {
        for alphabet in [['X', 'O', '-'], ['*', 'O', '.'], ['b', 'w', '_'], ['●', '○', '·']] {
            let drawing = respelled(drawing, alphabet).replace(&respelled(RULE, alphabet), RULE);
            for text in [
                format!("{drawing}\nWhite to move"),
                format!("O to move\n{drawing}"),
                format!("Puzzle\n{drawing}\nO"),
                full_width(&format!("WHITE to move\n{drawing}\nWhite to move.")),
            ] {
                assert_reads_as(&text, &Game::new(lopsided(Side::White)));
            }
        }
    }
}

#[test]
fn digits_can_be_both_row_numbers_and_discs() {
    let digits = |row: &str| spaced(&respelled(row, ['0', '1', '.']), " ");
    let rows = lopsided_rows(|number, row| format!("{number} {}", digits(row)));
    assert_reads_as(&format!("{}\n1", rows.join("\n")), &Game::new(lopsided(Side::White)));
    let signed = lopsided_rows(|_, row| spaced(&respelled(row, ['1', 'm', '0']), " "));
    assert_refused(signed.join("\n").replace('m', "-1") + "\n1", "line 2: unknown square value -1");
}

#[test]
fn text_right_of_a_row_is_ignored_unless_it_states_the_side() {
    for remark in [" 3 O: discs = 7", "   X 12  O 14", " X 4:59", " BLACK: 18 WHITE: 17", " Bob"] {
        let text = format!("{}\nBlack to move", with_remark(2, remark));
        assert_reads_as(&text, &Game::new(lopsided(Side::Black)));
    }
    for remark in [" O to move", " 3 O to move", "   ply 9, WHITE to move"] {
        assert_reads_as(&with_remark(2, remark), &Game::new(lopsided(Side::White)));
    }
}

#[test]
fn each_of_several_diagrams_gets_its_own_side() {
    let rows = format!("{HEADER}\n{}\n{HEADER}", numbered().join("\n"));
    let beside = with_remark(1, "  X to move");
    let text = format!(
        "White to move\n{rows}\nWhite to move\n{rows}\n{rows}\nX\n{rows}\nO to move\n\
         {beside}\nBlack to move\n{}\n{HEADER}",
        with_remark(7, "  O to move")
    );
    let sides = [Side::White, Side::White, Side::Black, Side::White, Side::Black, Side::White];
    assert_eq!(games(text), sides.map(|side| Ok(Game::new(lopsided(side)))));
}

#[test]
fn a_faulty_diagram_is_one_error_and_the_next_is_read() {
    let good = format!("{HEADER}\n{}\nX", numbered().join("\n"));
    for (bad, message) in [
        (good.replace("\n5 - - - X O - - -", ""), "line 2: 7 rows instead of 8"),
        (good.replace("5 - - - X", "5 - - X"), "line 6: 7 squares instead of 8"),
        (good.replace("5 - - - X", "5 - - - - X"), "line 6: 9 squares instead of 8"),
        (good.replace("X O - - -\n6", "X O - - O to move\n6"), "line 6: 7 squares"),
        (good.replace("5 - - - X", "5 - ? - X"), "line 6: unknown square character ?"),
        (good.replace("5 - - - X O", "5 - - - X 0"), "line 6: unknown square character 0"),
        (good.replace("\n5 ", "\n4 "), "line 2: the row numbers are not 1 to 8"),
        (good.replace("\nX", ""), "line 2: side to move missing"),
        (format!("X to move\n{}", with_remark(0, "  O to move")), "line 2: both Black and White"),
    ] {
        let items = games(format!("{bad}\n{good}"));
        assert!(items[0].as_ref().is_err_and(|found| found.starts_with(message)), "{items:?}");
        assert_eq!(items[1..], [Ok(Game::new(lopsided(Side::Black)))], "{bad}");
    }
}
