//! JSON of data sets and of other programs.

use serde_json::{Map, Value, json};

use super::*;

#[test]
fn objects_read_alike_on_lines_in_a_list_and_spread_out() {
    let rows =
        [json!({"board": LOPSIDED, "side": "O", "move": "c4"}), json!({"moves": ["f5", "d6"]})];
    let expected = [Ok(Game::new(lopsided(Side::White))), Ok(game("f5 d6"))];
    let [first, second] = &rows;
    let list = json!(rows);
    for text in [
        format!("{first}\n{second}"),
        format!("{first:#}{second:#}"),
        format!("{list}"),
        format!("{list:#}"),
    ] {
        assert_eq!(games(&text), expected, "{text}");
    }
}

#[test]
fn othello_quest_has_an_opening_passes_and_an_ending() {
    let moves =
        json!([{"m": "a1", "t": 900}, {"m": "c1"}, {"m": "-"}, {"m": "e3"}, {"s": "LOSE:RESIGN"}]);
    let text = json!({
        "players": [{"name": "Ann"}, {"name": "Bo"}],
        "position": {"startPos": "d3c3b3b2f5a3", "moves": moves},
    });
    let record = only_record(text.to_string());
    assert_eq!(record.game, game(&format!("{BEFORE_PASS} pass e3")));
    assert_eq!([record.metadata.black, record.metadata.white].map(Option::unwrap), ["Ann", "Bo"]);
}

/// The entries that Egaroucid keeps for a game: one for each number of discs, after any pass.
fn egaroucid_entries(game: &Game) -> Map<String, Value> {
    let mut entries = Map::new();
    let mut policy = -1;
    for (index, position) in game.positions().iter().enumerate() {
        if let Some(Move::Place(square)) = index.checked_sub(1).map(|last| game.moves()[last]) {
            policy = 63 - square.index() as i32;
        }
        let mover = position.side_to_move();
        let entry = json!({
            "board_player": position.discs(mover).reverse_bits(),
            "board_opponent": position.discs(mover.opponent()).reverse_bits(),
            "player": u8::from(mover == Side::White),
            "policy": policy,
        });
        entries.insert((64 - position.empties()).to_string(), entry);
    }
    entries
}

#[test]
fn an_egaroucid_game_is_its_last_unbroken_run_of_boards() {
    let whole = game(&format!("{BEFORE_PASS} pass e3"));
    let mut entries = egaroucid_entries(&whole);
    entries.insert("black_player".into(), "Ann".into());
    let record = only_record(format!("{:#}", json!(entries)));
    assert_eq!((record.game, record.metadata.black.unwrap()), (whole, "Ann".to_owned()));

    let start = lopsided(Side::White);
    let edited = game_from(start, &start.legal_moves().next().unwrap().to_string());
    entries.extend(egaroucid_entries(&edited));
    assert_reads_as(&json!(entries).to_string(), &edited);
}

#[test]
fn a_bad_object_is_named_and_costs_no_other() {
    let deep = format!("{{\"a\":{}{}}}", "[".repeat(32), "]".repeat(32));
    let large = format!("{{\"a\":\"{}\"}}", "x".repeat(1 << 20));
    for (bad, cause) in [
        (r#"{"id":1,"cells":2}"#, "its keys are \"cells, id\""),
        (r#"{"moves":"f5a1"}"#, "illegal move a1"),
        (r#"{"moves":"f5",}"#, "bad JSON: trailing comma"),
        (r#"{"moves":"f5"#, "is never closed"),
        (r#"{"record":1,"error":"no such file"}"#, "no such file"),
        (&deep, "limit of 32 levels"),
        (&large, "1 MiB"),
    ] {
        let items = games(format!("{bad}\n{{\"moves\":\"f5\"}}\n"));
        let error = items[0].as_ref().unwrap_err();
        assert!(error.starts_with("line 1: ") && error.contains(cause), "{error}");
        assert_eq!(items[1..], [Ok(game("f5"))]);
    }
    assert!(games(r#"[{"moves":"f5"},"#)[1].is_err(), "a list that was cut off");
}

#[test]
fn no_move_in_a_list_is_dropped_and_no_games_are_joined() {
    assert_reads_as(r#"{"moves":[{"move":"f5"},{"move":"d6","score":2}]}"#, &game("f5 d6"));
    assert_refused(r#"{"position":{"moves":[{"move":"f5"}]}}"#, "line 1: unreadable move");
    assert_refused(r#"{"moves":["f5d6","c3d3"]}"#, "line 1: a list of moves");
}

#[test]
fn the_records_may_be_the_one_list_in_an_object() {
    let rows = json!([{"board": LOPSIDED, "turn": "white"}, {"id": 2, "moves": "f5d6"}]);
    let expected = [Ok(Game::new(lopsided(Side::White))), Ok(game("f5 d6"))];
    for key in ["data", "問題", "moves", "position"] {
        let file = json!({"authors": [{"name": "Ann"}], "board": "8x8", key: rows, "tags": ["f5"]});
        for text in
            [format!("{file}"), format!("{file:#}"), format!("{file:#}").replace('\n', "\r\n")]
        {
            assert_eq!(games(&text), expected, "{text}");
        }
    }
    let items = games("{\"games\": [\n{\"moves\": \"f5a1\"},\n{\"moves\": \"f5\"}]}");
    assert!(items[0].as_ref().unwrap_err().starts_with("line 2: item 1: illegal move a1"));
    assert_eq!(items[1..], [Ok(game("f5"))]);
    assert_refused(json!({"a": rows, "b": rows}).to_string(), "line 1: both \"a\" and \"b\"");
    let large = json!({"rows": vec![json!({"moves": "f5", "note": "x".repeat(2000)}); 600]});
    assert_eq!(games(large.to_string()), vec![Ok(game("f5")); 600]);
}

#[test]
fn each_string_of_a_list_is_a_game() {
    let list = json!(["f5d6", "C4 E3", format!("{LOPSIDED} O")]);
    let expected = [game("f5 d6"), game("c4 e3"), Game::new(lopsided(Side::White))].map(Ok);
    for text in
        [format!("{list}"), format!("\u{feff}{list:#}\n"), format!("{list}").replace(',', ",\r")]
    {
        assert_eq!(games(&text), expected, "{text}");
    }
    let items = games(r#"["f5a1", "", "f5"]"#);
    assert!(items[0].is_err() && items[1].is_err() && items[2..] == [Ok(game("f5"))], "{items:?}");
}

#[test]
fn the_rows_of_a_data_frame_keep_the_order_of_the_file() {
    let frame =
        r#"{"elo":{"10":null,"9":1.5,"b":NaN},"transcript":{"10":"f5","9":"c4","b":"d3a1"}}"#;
    for text in [frame.to_owned(), frame.replace('{', "{\n  ").replace(',', ",\n  ")] {
        let items = games(&text);
        assert_eq!(items[..2], [Ok(game("f5")), Ok(game("c4"))], "{text}");
        assert!(items[2].as_ref().unwrap_err().starts_with("line 1: row \"b\": illegal move a1"));
    }
    let frame =
        format!(r#"{{"board":{{"0":"{LOPSIDED}","1":"{LOPSIDED}"}},"side":{{"1":"X","0":"O"}}}}"#);
    assert_eq!(games(frame), [Side::White, Side::Black].map(|side| Ok(Game::new(lopsided(side)))));
}

#[test]
fn pythons_words_for_no_number_do_no_harm() {
    let text = r#"{"a": NaN, "b": [Infinity, -Infinity], "black": "NaN y", "white": "Infinity!", "moves": "f5"}"#;
    let record = only_record(text);
    assert_eq!((record.game, record.metadata.black.unwrap()), (game("f5"), "NaN y".to_owned()));
    assert_refused(
        format!(r#"{{"board": "{LOPSIDED}", "side": NaN}}"#),
        "line 1: side to move missing",
    );
}
