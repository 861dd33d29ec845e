//! The files and screens of other programs.

use super::*;
use crate::notation::{Format, Outcome};

#[test]
fn signed_moves_name_their_side() {
    let record = only_record("+d3-c3+b3-b2+f5-a3+a1-c1-e3: -36 10");
    assert_eq!(record.game, game(&format!("{BEFORE_PASS} pass e3")));
    assert_eq!(record.metadata.result, Some(Outcome::Margin(-36.0)));
    assert_refused("+f5+d6: +02 10", "line 1: illegal move d6");
}

#[test]
fn an_opening_has_its_name_on_either_side() {
    for line in ["Tiger: F5d6C3", "f5d6c3\tTiger", "f5d6c3   Tiger", "Tiger\tf5 d6 c3"] {
        let record = only_record(line);
        assert_eq!(
            (&record.game, record.metadata.tag("Opening")),
            (&game("f5 d6 c3"), Some("Tiger"))
        );
    }
    assert_reads_as("No-Cat (10.f4): f5d6", &game("f5 d6"));
    assert_refused("f5d6  c9d3", "line 1: ");
    assert_refused("Tiger: f5d6a1", "line 1: illegal move a1");
}

#[test]
fn the_title_of_a_three_line_problem_is_never_read() {
    let problem = |side, title| format!("{LOPSIDED}\n{side}\n{title}\n");
    let text = problem("White", "#7: Black to move after c4") + &problem("Black", "f5 wins");
    assert_eq!(games(text), [Side::White, Side::Black].map(|side| Ok(Game::new(lopsided(side)))));
}

#[test]
fn a_record_in_place_of_a_title_is_kept() {
    for next in [
        "f5d6",
        "(;GM[2];B[f5])",
        &format!("{LOPSIDED} X % the second problem of the final in Paris"),
    ] {
        assert_eq!(games(format!("{LOPSIDED}\nWhite\n{next}"))[1], games(next)[0], "{next}");
    }
}

#[test]
fn sensei_has_names_after_the_moves() {
    let saved = "f5d6\nBlack: Ann\nWhite: \nTournament: c4 Cup #2\nYear: 2024\nBlack disks: 40\nNotes: e6?\n";
    let records: Vec<_> = read(saved.repeat(2)).into_iter().map(Result::unwrap).collect();
    let Record { game: moves, metadata, .. } = &records[1];
    assert_eq!((records.len(), moves), (2, &game("f5 d6")));
    let names = [&metadata.black, &metadata.white, &metadata.event].map(Option::as_deref);
    assert_eq!(names, [Some("Ann"), None, Some("c4 Cup #2")]);
    assert_eq!(metadata.result, Some(Outcome::Margin(16.0)));
}

#[test]
fn a_given_side_makes_a_number_the_score_and_overrules_no_stated_side() {
    let (items, warnings) = read_with(
        format!("{LOPSIDED} 0\n{LOPSIDED} -12\n{LOPSIDED}\n{LOPSIDED} X"),
        with_side(Side::White),
    );
    let found: Vec<_> =
        items.into_iter().flatten().map(|it| (it.game.start().side_to_move(), it.score)).collect();
    let expected = [
        (Side::White, Some(0.0)),
        (Side::White, Some(-12.0)),
        (Side::White, None),
        (Side::Black, None),
    ];
    assert_eq!((&found[..], warnings.len()), (&expected[..], 0));

    let (items, warnings) =
        read_with(format!("{LOPSIDED} 1\n{LOPSIDED} 0\n{LOPSIDED} 12"), Hints::default());
    assert_eq!(items[0].as_ref().unwrap().game.start(), lopsided(Side::White));
    assert!(items[2].as_ref().unwrap_err().contains("--side"));
    assert!(matches!(&warnings[..], [only] if only.contains("--side")), "{warnings:?}");
}

/// A position as Edax's console draws it, with `status` where it says whose turn it is.
fn edax_screen(position: Position, status: &str) -> String {
    let squares = respelled(&position.to_string()[..64], ['*', 'O', '-']);
    let row = |row: usize| {
        let (squares, remark) =
            (spaced(&squares[row * 8 - 8..][..8], " "), if row == 5 { status } else { "" });
        format!("{row} {squares} {row} {remark:^23} {row} |  |12|  |()|##|  |  |  | {row}\n")
    };
    let header =
        |side| format!("  A B C D E F G H            {side}            A  B  C  D  E  F  G  H\n");
    header("BLACK") + &(1..=8).map(row).collect::<String>() + &header("WHITE")
}

#[test]
fn the_console_of_edax_is_its_diagrams() {
    let end = game(WIPE_OUT).position();
    let screens =
        [edax_screen(lopsided(Side::White), "White's turn (O)"), edax_screen(end, "Black won")];
    let text = ">play f5d6\n".to_owned()
        + &screens.join("\n>go\n\nEdax plays A7\n\n")
        + "\n*** Game Over ***\n>";
    let boards: Vec<_> = games(&text).into_iter().map(|game| game.unwrap().position()).collect();
    assert_eq!((boards.len(), boards[0]), (2, lopsided(Side::White)));
    assert_eq!(boards[1].final_margin(Side::Black), Some(64));
}

#[test]
fn openspiel_states_the_side_above_the_board() {
    let rows = lopsided_rows(|number, row| {
        format!("{number} {} {number}", spaced(&row.to_lowercase(), " "))
    });
    let text = format!(
        "White (o) to play:\n  a b c d e f g h  \n{}\n  a b c d e f g h  \n",
        rows.join("\n")
    );
    assert_eq!(games(text.repeat(2)), vec![Ok(Game::new(lopsided(Side::White))); 2]);
}

#[test]
fn only_gogui_counts_rows_from_the_bottom() {
    assert_reads_as("(;FF[4]AP[GoGui:1.6.0]SZ[8]KM[6.5];B[ce];W[cf])", &game("c4 c3"));
    assert_reads_as("(;FF[4]AP[gogui-twogtp:1.6.0]SZ[8];B[ce])", &game("c4"));
    assert_reads_as("(;GM[2]SZ[8];B[cd];W[cc])", &game("c4 c3"));
    assert_refused("(;FF[4]AP[GoGui:1.6.0]SZ[19];B[pd])", "game 1: ");
}

#[test]
fn the_margin_of_an_unfinished_game_is_no_result() {
    for text in ["(;GM[Othello]RE[-127.000]B[F5];)", "(;GM[2]RE[W+127];B[f5])"] {
        assert_eq!(only_record(text).metadata.result, None, "{text}");
    }
}

#[test]
fn what_is_not_supported_is_refused_as_what_it_is() {
    for line in ["0x0000000810000000 0x0000001008000000", "34628173824,68853694464"] {
        assert_refused(line, "line 1: a pair of bitboards");
    }
    assert_refused(b"XADEKOOB\x04\x04", "an opening book of Edax");
    assert_refused(
        include_bytes!("../../../tests/fixtures/version1.book"),
        "an outflank opening book",
    );
}

#[test]
fn our_own_self_play_games_are_read_up_to_any_damage() {
    let file = include_bytes!("../../../tests/fixtures/version1.games");
    let whole = games(file);
    assert!(
        whole.len() >= 20 && whole.iter().all(|game| game.as_ref().unwrap().position().is_over())
    );
    let mut cut = games(&file[..file.len() - 1]);
    assert!(cut.pop().unwrap().unwrap_err().contains("cut short"));
    assert_eq!(cut, whole[..whole.len() - 1]);
}

#[test]
fn ggf_is_written_with_only_the_tags_that_nboard_knows() {
    let pgn = "[Event \"A|B = [c]\"]\n[Round \"3\"]\n[BlackElo \"unrated\"]\n[WhiteElo \"1500\"]\n[Notes \"outflank:x=y\"]\nf5 *";
    let record = only_record(pgn);
    let text = Format::Ggf.write(&record);
    let known = "GM PC DT PB PW RB RW TI TB TW TY BO B W RE CO KB KW KM";
    for (key, _) in text[2..].split(']').filter_map(|property| property.split_once('[')) {
        assert!(known.split(' ').any(|known| known == key), "{key} in {text}");
    }
    let again = only_record(Format::Pgn.write(&only_record(&text))).metadata;
    assert_eq!(again.event, record.metadata.event);
    assert!(record.metadata.tags.iter().all(|tag| again.tags.contains(tag)), "{again:?}");
}

#[test]
fn an_unfinished_game_of_sensei_has_no_result() {
    for counts in
        ["Black disks: 0", "Black disks: 0\nWhite disks: 64", "Black disks: 3\nWhite disks: 3"]
    {
        assert_eq!(only_record(format!("f5d6\n{counts}")).metadata.result, None, "{counts}");
    }
}

fn named(text: &str) -> Vec<(Game, String)> {
    let opening =
        |record: Record| (record.game.clone(), record.metadata.tag("Opening").unwrap().into());
    read(text).into_iter().map(|item| opening(item.expect(text))).collect()
}

#[test]
fn lists_of_openings_have_comments_columns_and_equals_signs() {
    let expected =
        [("f5 d6 c3 d3 c4", "Tiger, Old"), ("f5 d6", "縦取り"), ("c4", "C4 start (rare)")];
    let expected = expected.map(|(moves, name)| (game(moves), name.to_owned()));
    let by_sign = "//Tree: f5f6\r\n\u{3000}Tiger, Old = F5D6C3D3C4 // d3\r\n\u{3000}\u{3000}//x = F5\r\n\
                   縦取り＝Ｆ５Ｄ６\r\n\tC4 start (rare)=C4//b\r\n";
    assert_eq!(named(by_sign), expected);
    let in_columns = "// moves, name\nF5d6C3d3C4 Tiger, Old\n//\nF5d6       縦取り // c3\n";
    assert_eq!(named(in_columns), expected[..2]);
    assert_eq!(named("Ｆ５ｄ６\u{3000}縦取り"), expected[1..2]);
    for slip in ["f5d6 c9", "f5d6 cc3", "f5d6 c", "f5 d6 Tiger", "f5//1.5 d6//2", "Tiger = f5d6a1"]
    {
        assert_refused(slip, "line 1: ");
    }
    for rest in ["D 3", "\u{441}4", "and then d3 c4", "-> d3 c4", "パス d3", "pas d3", "(d3) c4"]
    {
        assert_refused(format!("f5d6c3 {rest}"), "line 1: ");
    }
    for name in ["Italian: old", "a la Tamenori", "X-square Opening", "虎"] {
        assert_eq!(only_record(format!("F5d6C3 {name}")).metadata.tag("Opening"), Some(name));
    }
}

#[test]
fn the_discs_on_the_board_of_an_unfinished_game_are_no_result() {
    let forms = ["f5d6c3 @", "f5d6c3\n@", "moves,result\nf5d6c3,@", "[Result \"@\"]\nf5 d6 c3 @"];
    for form in forms {
        let result = |counts| only_record(form.replace('@', counts)).metadata.result;
        assert_eq!([result("5-2"), result("40-24")], [None, Some(Outcome::Margin(16.0))], "{form}");
    }
}

#[test]
fn a_shared_message_is_one_game_in_any_language() {
    let link =
        "(https://www.example.org/store/apps/box.of.books?id=org.bobo.woo.othello_b2&x=0.1.0)";
    for (first, date, label) in [
        ("Sent from Othello", "Date: Wed Jan 1 10:01:00 GMT 2025", "Moves: "),
        ("Envoyé par Othello, l'appli", "Date : 1 janv. 2025, 10:01", "Suite des coups : "),
        ("オセロから送信", "日付：2025/01/01 10:01:00", "棋譜："),
        ("Отправлено из Реверси", "Дата: 01.01.2025", "Ходы: "),
    ] {
        let message = |moves: &str, score| {
            let moves = moves.replace(' ', "");
            format!(
                "{first} {link}\r\n{date}\r\n\r\n{label}{moves}\r\n\r\nZoë (c4)  (B)  {score}  (W)  Level: 3\r\n"
            )
        };
        let text = message(WIPE_OUT, "13:0") + &message("f5 d6 c3", "5:2");
        let records: Vec<_> = read(&text).into_iter().map(|item| item.expect(&text)).collect();
        let found: Vec<_> =
            records.iter().map(|it| (it.game.clone(), it.metadata.result)).collect();
        assert_eq!(
            found,
            [(game(WIPE_OUT), Some(Outcome::Margin(64.0))), (game("f5 d6 c3"), None)]
        );
        for Record { metadata, .. } in records {
            assert_eq!(
                [metadata.black, metadata.white].map(Option::unwrap),
                ["Zoë (c4)", "Level: 3"]
            );
            assert!(date.ends_with(&metadata.date.unwrap()) && metadata.tags.is_empty());
        }
    }
    assert_eq!(games("Title\nDate: today\nMoves: f5d6").len(), 2, "prose is no heading by itself");
}

#[test]
fn a_board_in_brackets_is_read_as_in_ggf() {
    let rows = lopsided_rows(|_, row| row.replace('X', "*"));
    for (key, separator) in [("", " "), ("BO", " "), ("", ""), ("", "\r\n")] {
        let board = |side| format!("{key}[8 {} {side}]\n", rows.join(separator));
        let expected = [Side::White, Side::Black].map(|side| Ok(Game::new(lopsided(side))));
        assert_eq!(games(board('O') + &board('*')), expected, "{}", board('O'));
    }
    assert_refused(format!("[10 {LOPSIDED} *]"), "line 1: board size 10");
    assert_refused(format!("[8 {} *]", &LOPSIDED[1..]), "line 1: 63 squares");
}
