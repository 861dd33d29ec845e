//! Tables with a header.

use super::*;

fn position(side: Side) -> Result<Game, String> {
    Ok(Game::new(lopsided(side)))
}

#[test]
fn only_the_column_of_the_games_moves_is_played() {
    let reply = lopsided(Side::White).legal_moves().next().unwrap();
    for name in ["best_move", "move", "Next Move", "pv", "note"] {
        for separator in [",", ";", "\t"] {
            let table =
                format!("board,side,{name}\n{LOPSIDED},O,{reply}\n").replace(',', separator);
            assert_eq!(games(&table), [position(Side::White)], "{table}");
        }
    }
    let played = game_from(lopsided(Side::White), &reply.to_string());
    assert_reads_as(&format!("board,side,moves\n{LOPSIDED},O,{reply}"), &played);
}

#[test]
fn columns_come_in_any_order_and_spelling_under_any_title() {
    for title in ["", "Week 3: from f5 to c4\n", "Puzzles;;;\n;;;\n\n", "sep=;\n"] {
        let table =
            format!("{title};\"Side To Move\"; id ;POSITION\n0; White ;#e6;\"{LOPSIDED}\"\n;;;\n");
        assert_eq!(games(&table), [position(Side::White)], "{table}");
    }
}

#[test]
fn other_cells_may_hold_anything() {
    let table = "id,notes,game_moves\n#1,\"f5, 50% \"\"sure\"\"\n\n(;GM[2])\",f5d6\n%2,[a],\"['c4', 'e3']\"\n";
    assert_eq!(games(table), [Ok(game("f5 d6")), Ok(game("c4 e3"))]);
}

#[test]
fn a_first_cell_may_have_several_lines_and_the_table_a_fence() {
    assert_reads_as("```csv\nnotes,moves\n\"c4\nor e6\",f5\n```\n", &game("f5"));
}

#[test]
fn names_are_kept_where_the_header_has_them() {
    let table = "tournamentName,blackPlayerName,whitePlayerName,year,transcript\nOpen,\"Lee, Ann\",Bo,2020,f5";
    let metadata = only_record(table).metadata;
    let found = [metadata.event, metadata.black, metadata.white, metadata.date].map(Option::unwrap);
    assert_eq!(found, ["Open", "Lee, Ann", "Bo", "2020"]);
}

#[test]
fn a_cell_that_a_spreadsheet_has_damaged_is_an_error_and_no_comment() {
    for damage in ["#NAME?", "#NOM?", "#¿NOMBRE?", "#VALUE!", "#WERT!", "#NV", "#ÈÌß?"] {
        for header in ["board,side\n", ""] {
            let items = games(format!("{header}{damage},X\n#NOTE! a comment\n{LOPSIDED},X\n"));
            assert!(
                items[0].as_ref().unwrap_err().contains(&format!("{damage} instead of a board"))
            );
            assert_eq!(items[1..], [position(Side::Black)]);
        }
    }
}

#[test]
fn a_header_that_does_not_say_what_to_read_is_quoted() {
    assert_refused("board,position\nf5,f5\n", "line 1: the header \"board,position\" names two");
    let table = format!("squares,who,best_move\n{LOPSIDED},X,c4\n{LOPSIDED},X,c4\n");
    assert_refused(table, "line 1: the header \"squares,who,best_move\" names no column");
}

#[test]
fn a_bad_row_names_its_line_and_costs_no_other() {
    let items = games("id,moves\n1,f5a1\n2,f5,d6\n3,\n4,f5\n5,\"f5\n");
    let faults = [
        "line 2: illegal move a1",
        "line 3: 3 cells",
        "line 4: the row has no",
        "line 6: a quoted",
    ];
    let errors: Vec<_> = items.iter().filter_map(|item| item.as_ref().err()).collect();
    assert!(errors.iter().zip(faults).all(|(error, fault)| error.starts_with(fault)), "{errors:?}");
    assert_eq!((errors.len(), &items[3]), (4, &Ok(game("f5"))));
}

#[test]
fn joined_files_each_keep_their_own_header() {
    let table = format!("id,moves\n1,f5\nside,board\nO,{LOPSIDED}\n");
    assert_eq!(games(table), [Ok(game("f5")), position(Side::White)]);
}

#[test]
fn a_move_is_not_played_under_any_form_of_header() {
    let reply = lopsided(Side::White).legal_moves().next().unwrap();
    for (header, separator) in [
        ("board side best_move", " "),
        ("# board;side;best_move", ";"),
        ("# board,side,score", ","),
    ] {
        let table = format!("{header}\n{LOPSIDED}{separator}O{separator}{reply}");
        assert_eq!(games(&table), [position(Side::White)], "{table}");
    }
    for header in ["state,player,move", "state,player,pv", "board,side,\"best\nmove\""] {
        let items = games(format!("{header}\n{LOPSIDED},O,\n{LOPSIDED},O,{reply}"));
        assert!(!items.is_empty() && items.iter().all(Result::is_err), "{header}: {items:?}");
    }
}

#[test]
fn the_cell_after_the_board_may_be_its_side_whatever_its_name() {
    assert_eq!(games(format!("board,whose_turn,id\n{LOPSIDED},O,7")), [position(Side::White)]);
    assert_refused(format!("board,winner\n{LOPSIDED},O"), "line 2: ");
    assert_refused(format!("board,value\n{LOPSIDED},1"), "line 2: ");
}

#[test]
fn no_row_or_bad_record_vanishes() {
    let items = games("id,moves,note\n1,f5,\"5 min\n2,c4,x\n3,d3,\"fine\"\n#4,e6\n");
    assert!(items[0].as_ref().unwrap_err().contains("up to line 4 are not read"));
    assert_eq!(items[1..], [Ok(game("e6"))]);
    assert_eq!(games("f5f5\nf5d6z9\nid,moves\n1,f5").iter().filter(|it| it.is_err()).count(), 2);
}

#[test]
fn a_title_or_a_comment_that_names_a_column_opens_no_table() {
    assert_reads_as("moves,,,\nf5,d6,c3,d3", &game("f5 d6 c3 d3"));
    assert_reads_as("Opening\tSequence\nTiger\tf5d6", &game("f5 d6"));
    assert_eq!(
        games(format!("# board, side\n{LOPSIDED} O % Paris, 2020")),
        [position(Side::White)]
    );
}

#[test]
fn a_column_of_obf_holds_the_board_and_the_side() {
    for table in [
        format!("obf,id\n{LOPSIDED} O;,1"),
        format!("n\tOBF\tscore\r\n7\t{LOPSIDED} O; B3:+2;\t2\r\n"),
        format!("low;obf\n-64;\"{LOPSIDED} O;\""),
        format!("board,side,obf\n{LOPSIDED},O,{LOPSIDED} O;"),
    ] {
        assert_eq!(games(&table), [position(Side::White)], "{table}");
    }
}

#[test]
fn a_number_never_decides_the_side() {
    let can_play = |side, turn| lopsided(side).play(turn).is_some();
    for side in [Side::Black, Side::White] {
        let own =
            lopsided(side).legal_moves().find(|&turn| !can_play(side.opponent(), turn)).unwrap();
        for (name, number) in
            [("turn", "1"), ("side", "-1"), ("to_move", "0"), ("player", "2"), ("side", "1.0")]
        {
            let table = format!("board,{name},moves\n{LOPSIDED},{number},{own}");
            let object = format!(r#"{{"board":"{LOPSIDED}","{name}":{number},"moves":["{own}"]}}"#);
            for text in [&table, &object] {
                let (items, warnings) = read_with(text, with_side(side.opponent()));
                let played = game_from(lopsided(side), &own.to_string());
                assert_eq!((&items[0].as_ref().unwrap().game, warnings), (&played, vec![]));
            }
            let cause = format!("line 2: the side is the number {number}, which programs use for");
            assert_refused(table.replace(&format!(",{own}"), ","), &cause);
        }
    }
    assert_refused(format!("board,turn,moves\n{LOPSIDED},1,h1"), "line 2: illegal move h1");
    assert_refused(
        "fen,side\npp6/7P/4PPp1/3pP3/3Ppp2/2pP4/1P6/p7,1",
        "line 2: the side is the number",
    );
    // Other things may still tell: the board's own side, or the same digits. The user cannot.
    let digits = respelled(LOPSIDED, ['0', '1', '-']);
    let table = format!("board,side\n{LOPSIDED} O,0\n{digits},1");
    assert_eq!(games(table), [position(Side::White), position(Side::White)]);
    let (items, _) = read_with(format!("board,side\n{LOPSIDED},1"), with_side(Side::Black));
    assert!(items[0].as_ref().unwrap_err().to_string().contains("the side is the number 1"));
}

#[test]
fn our_own_rows_give_their_exact_scores_up_to_the_first_estimate() {
    let rows = |record, certainties: [&str; 3]| -> String {
        let row = |((rank, turn), certainty)| {
            format!("{record}\t{}\t{rank}\t{turn}\t-{rank}0\t{certainty}\n", Position::START)
        };
        (1..).zip(["f5", "d3", "c4"]).zip(certainties).map(row).collect()
    };
    let table = "record\tboard\trank\tmove\tscore\tcertainty\n".to_owned()
        + &rows(1, ["exact"; 3])
        + &rows(2, ["exact", "depth 8", "exact"])
        + &rows(3, ["99%", "exact", "exact"]);
    let (items, warnings) = read_with(table, Hints::default());
    let lists: Vec<_> = items.into_iter().map(|item| item.unwrap().scores).collect();
    let all =
        [("f5", -10), ("d3", -20), ("c4", -30)].map(|(turn, score)| (turn.parse().unwrap(), score));
    assert_eq!((lists, warnings), (vec![all.to_vec(), all[..1].to_vec(), vec![]], vec![]));
}
