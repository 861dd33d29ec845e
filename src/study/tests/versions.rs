//! Games that earlier versions of the board have saved.

use super::*;

#[test]
fn a_game_saved_in_version_1_opens_whole() {
    let mut page = Page(json!({"saved": include_str!("../../../tests/fixtures/study1.json")}));
    assert_eq!(
        page.act("show").0["title"],
        "Ann against Bo, White won on time (Club night, 2026-01-02)"
    );
    assert_eq!((page.lines().as_str(), &page.0["line"]), ("f5 ( d6 c3 ) ( f6 )", &json!("f5f6")));
    assert_eq!(page.0["rows"][0]["judged"]["score"], -0.5);
    assert!(page.export("ggf").contains("B[F5/1.5"), "{}", page.export("ggf"));
    let commented = include_str!("../../../tests/fixtures/study1.json").replace("\"PC\"", "\"C\"");
    assert!(Page(json!({"saved": commented})).export("sgf").contains("C[Lyon]"));
}

#[test]
fn a_game_saved_in_version_2_opens_whole() {
    let page = Page(json!({"saved": include_str!("../../../tests/fixtures/study2.json")}));
    assert_eq!(page.export("sgf"), Format::Sgf.write(&only_record(ANNOTATED).unwrap()));
}

#[test]
fn the_edits_saved_in_version_2_can_be_undone_and_redone() {
    let mut page =
        Page(json!({"saved": include_str!("../../../tests/fixtures/study2-edited.json")}));
    assert!(page.act("redo").export("sgf").contains("B[f5]C[Usual.]"));
    assert_eq!(
        (page.export("transcript").as_str(), &page.0["layout"][0]),
        ("f5d6c3d3", &json!("a8"))
    );
    while page.0["can_undo"] == true {
        page.act("undo");
    }
    let original = "(;GM[2]RE[W+R];B[f5](;W[d6];B[c3])(;W[f6]C[Diagonal.];B[e6]))";
    assert_eq!(page.export("sgf"), Page::open(original).export("sgf"));
}

#[test]
fn a_game_or_a_retry_that_was_under_way_in_version_1_goes_on() {
    let mut saved: Value =
        serde_json::from_str(include_str!("../../../tests/fixtures/study1.json")).unwrap();
    let mut shown = |mode: Value| {
        saved["mode"] = mode;
        Page(json!({"saved": saved.to_string()})).act("show").0.clone()
    };
    let playing = shown(json!({"type": "playing", "person": "X", "level": "2", "seed": 1}));
    assert_eq!(playing["activity"], json!({"type": "playing", "hint": null, "clock": null}));
    let retrying = shown(json!({"type": "retrying", "mistake": 1}));
    assert_eq!((&retrying["activity"]["mistake"], &retrying["current"]), (&json!("f5"), &json!(0)));
}
