//! Transcripts, and the rules on passes.

use super::*;

#[test]
fn every_spelling_gives_the_same_game() {
    for text in [
        "f5d6c3d3",
        "F5 d6,C3, d3",
        "F5-D6-C3-D3",
        "1. f5 d6 2. c3 d3 *",
        "1: f5 2: d6 3: c3 4: d3 34:30",
        "f5、d6、c3、d3 (34-30)",
        "1.f52.d63.c34.d3",
        "1) f5 d6 2) c3 d3 1/2-1/2",
        "1. f5 d6\n\n% a remark\n2. c3\n2... d3\n34-30",
        "f5d6c3d3 34-30 # a remark",
        "\"f5\";\"d6\";\"c3\";\"d3\"",
    ] {
        assert_reads_as(text, &game("f5 d6 c3 d3"));
        assert_reads_as(&full_width(text), &game("f5 d6 c3 d3"));
    }
}

#[test]
fn only_a_number_above_one_continues_a_game() {
    let expected = ["f5 d6 c3", "d3 c3", "c4"].map(|moves| Ok(game(moves)));
    assert_eq!(games("1. f5 d6\n2. c3\n1. d3 c3\nc4"), expected);
    assert_refused("2. f5", "line 1: expected move 1");
}

#[test]
fn a_forced_pass_may_be_written_or_left_out() {
    for pass in ["", "pa", "PS", "pass", "Pass", "--"] {
        let text = format!("{BEFORE_PASS} {pass} e3");
        assert_reads_as(&text, &game(&format!("{BEFORE_PASS} pass e3")));
        assert_reads_as(&text.replace(' ', ""), &game(&format!("{BEFORE_PASS} pass e3")));
    }
    let dashed = format!("{BEFORE_PASS} pass e3");
    assert_reads_as(&dashed.replace(' ', "-"), &game(&dashed));
    assert_reads_as(&format!("1. {BEFORE_PASS}\n5. --"), &game(&format!("{BEFORE_PASS} pass")));
    assert_reads_as(&format!("{WIPE_OUT} pa pa"), &game(WIPE_OUT));
}

#[test]
fn a_bad_move_is_named_with_its_ply() {
    assert_refused("f5 pa d6", "line 1: illegal move pass at ply 2: pass while a legal move");
    // Black could play c3 here, but that is no sign that White passed.
    assert_refused("f5 c3", "line 1: illegal move c3 at ply 2");
    assert_refused(format!("{BEFORE_PASS} pa e3 h8"), "line 1: illegal move h8 at ply 10");
    assert_refused(format!("{WIPE_OUT} a1"), "line 1: illegal move a1 at ply 10: the game is over");
    assert_refused("f5 d6 i3", "line 1: unreadable move \"i3\" at ply 3");
    assert_refused("f5 34-30 d6", "line 1: unreadable move \"34-30\" at ply 2");
    assert_refused("1. f5 d6\n2. a1 d3\n3. c4 f4\n1-0", "line 2: illegal move a1 at ply 3");
}
