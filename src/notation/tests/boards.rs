//! Names, one-line boards, OBF and FEN.

use super::*;
use crate::board::Square;

#[test]
fn names_parse_in_every_spelling() {
    assert!(Square::all().all(|square| square.to_string().parse::<Square>().unwrap() == square));
    assert_eq!("Ｆ５".parse::<Square>().ok(), Square::new(5, 4));
    for pass in ["pass", "PASS", "pa", "PA", "Ps", "--"] {
        assert_eq!(pass.parse::<Move>().unwrap(), Move::Pass);
    }
    for white in ["O", "w", "WHITE", "○", "1"] {
        assert_eq!(white.parse::<Side>().unwrap(), Side::White);
    }
    for wrong in ["", "i1", "a9", "a10", "pas", "blac\u{212a}"] {
        assert!(wrong.parse::<Move>().is_err() && wrong.parse::<Side>().is_err(), "{wrong}");
    }
}

#[test]
fn every_alphabet_layout_and_side_gives_the_same_position() {
    let alphabets =
        [['X', 'O', '-'], ['x', 'o', '.'], ['*', 'O', '_'], ['b', 'w', '-'], ['B', 'W', '.']];
    let rows = lopsided_rows(|_, row| row.to_owned());
    let layouts = [
        LOPSIDED.to_owned(),
        rows.join(" "),
        rows.join("/"),
        rows.join(" / "),
        spaced(LOPSIDED, " "),
        spaced(LOPSIDED, ","),
    ];
    for alphabet in alphabets.into_iter().chain([['●', '○', '·'], ['0', '1', '-']]) {
        for (side, letter, word) in [(Side::Black, "X", "black"), (Side::White, "O", "White")] {
            for layout in &layouts {
                for gap in ["", " ", "\t", ",", ", ", ";", "\",\""] {
                    if gap.is_empty() && layout.len() == 2 * LOPSIDED.len() - 1 {
                        // Where every square is set off, so must the side be.
                        continue;
                    }
                    let board = respelled(&format!("{layout}{gap}"), alphabet);
                    for name in [respelled(letter, alphabet).as_str(), word] {
                        for suffix in ["", " to move", " to move.", ";", " % why not"] {
                            let line = format!("{board}{name}{suffix}");
                            assert_reads_as(&line, &Game::new(lopsided(side)));
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn a_position_displays_and_parses_as_a_one_line_board() {
    let text = format!("{LOPSIDED} O");
    assert_eq!(lopsided(Side::White).to_string(), text);
    assert_eq!(full_width(&text).parse::<Position>().unwrap(), lopsided(Side::White));
    assert!(format!("{text} f5").parse::<Position>().is_err());
}

#[test]
fn a_missing_side_is_inferred_only_where_one_makes_sense() {
    let squares = |position: Position| position.to_string()[..64].to_owned();
    assert_reads_as(&squares(Position::START), &Game::default());
    assert_reads_as(&spaced(&squares(Position::START), " "), &Game::default());
    let after_pass = game(&format!("{BEFORE_PASS} pass")).position();
    assert_reads_as(&squares(after_pass), &Game::new(after_pass));
    assert_refused(LOPSIDED, "line 1: side to move missing; add X or O");
    assert_refused(squares(game(WIPE_OUT).position()), "line 1: side to move missing");
}

#[test]
fn wrong_boards_are_refused_with_the_cause() {
    let digits = respelled(LOPSIDED, ['1', '2', '0']);
    let signed = spaced(&respelled(LOPSIDED, ['1', 'm', '0']), ",").replace('m', "-1");
    for (line, cause) in [
        (format!("{} X", &LOPSIDED[1..]), "63 squares instead of 64"),
        (format!("{},O; a2:+2;", &LOPSIDED[1..]), "63 squares instead of 64"),
        (format!("{} black", &LOPSIDED[1..]), "63 squares instead of 64"),
        (format!("{} X b3", &LOPSIDED[2..]), "62 squares instead of 64"),
        (format!("{LOPSIDED}X O"), "65 squares instead of 64"),
        (format!("{LOPSIDED}-"), "65 squares instead of 64"),
        (format!("O,{}X", &LOPSIDED[1..]), "expected the 64 squares first"),
        (format!("{LOPSIDED} Z"), "expected the side to move"),
        (format!("{} X", LOPSIDED.replacen('O', "0", 1)), "unknown square character 0"),
        (format!("{} X", LOPSIDED.replacen('O', "?", 1)), "unknown square character ?"),
        (format!("1,{LOPSIDED},X"), "the digit 1 among letters"),
        (format!("{digits} 1"), "unknown square character 2"),
        (format!("{signed},1"), "unknown square value -1"),
        (format!("{} 1", signed.replace(',', "")), "unknown square value -1"),
    ] {
        assert_refused(&line, &format!("line 1: {cause}"));
    }
}

#[test]
fn scored_moves_are_listed_and_unscored_ones_are_played() {
    let start = Position::START;
    let scores = ["f5", "d3"].map(|name| name.parse().unwrap()).into_iter().zip([2, -10]);
    for list in ["; F5:+2; D3:-10;", ";f5:2;d3:-10", " F5 : +2 ; D3:-10; --:-127;"] {
        let record = only_record(format!("{start}{list}"));
        assert_eq!((record.game, record.scores), (Game::default(), scores.clone().collect()));
    }
    for moves in [";f5d6", " f5 d6", "; 1. F5\n2. D6"] {
        assert_reads_as(&format!("{start}{moves}"), &game("f5 d6"));
    }
    let stuck = game(BEFORE_PASS).position();
    assert_eq!(only_record(format!("{stuck}; PA:-4;")).scores, [(Move::Pass, -4)]);
    assert_reads_as(&format!("{stuck} -- e3"), &game_from(stuck, "pass e3"));

    assert_refused(format!("{start}; A1:+2;"), "line 1: illegal move a1 in the list");
    assert_refused(format!("{start}; F5:+66;"), "line 1: expected a move and a score");
    assert_refused(format!("{start}; F5:+2; D3;"), "line 1: expected a move and a score");
}

#[test]
fn the_letters_of_a_fen_decide_its_row_order() {
    let expected = Game::new(lopsided(Side::White));
    assert_reads_as("pp6/7P/4PPp1/3pP3/3Ppp2/2pP4/1P6/p7 w - - 0 1", &expected);
    assert_reads_as("b7/1w6/2bw4/3wbb2/3bw3/4wwb1/7w/bb6 w", &expected);
    assert_reads_as("B7/1W6/2BW4/3WBB2/3BW3/4WWB1/7W/BB6,W", &expected);
    assert_reads_as("8/8/8/3pP3/3Pp3/8/8/8", &Game::default());

    assert_refused("8/8/8/3pP3/3Pp3/8/8 b", "line 1: 7 rows instead of 8");
    assert_refused("8/8/8/3pP4/3Pp3/8/8/8 b", "line 1: expected a FEN row of 8 squares");
    assert_refused("8/8/8/3pP3/3bw3/8/8/8 b", "line 1: expected a FEN row in p and P");
}

#[test]
fn only_a_first_line_without_othello_in_it_is_a_title() {
    for title in ["Problems", "board,to_move", "Game1 of 20210101", "*** Book ***", "3/1/2024"] {
        assert_reads_as(&format!("# note\n\n{title}\n,,\nf5"), &game("f5"));
    }
    for line in ["Table A1", "xf5d6", "Black to move", "?XO--XO--?"] {
        let items = games(format!("{line}\nf5"));
        assert!(items[0].as_ref().is_err_and(|message| message.starts_with("line 1: ")), "{line}");
        assert_eq!(items[1..], [Ok(game("f5"))]);
    }
    assert!(games("Title\nSubtitle\nf5")[0].as_ref().is_err_and(|m| m.starts_with("line 2: ")));
    assert_refused("\nShopping list\n", "line 2: no position or game");
    assert_refused("% only a comment", "line 1: no position or game");
    assert!(read("").is_empty() && read("\u{feff}\n \n").is_empty());
}
