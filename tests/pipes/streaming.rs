//! Pipes that are held open.

use crate::harness::{finish, receive, run, send, start};

#[test]
fn each_line_is_answered_while_the_pipe_stays_open() {
    let mut child = start("analyze --depth 2 --jobs 3 --format jsonl");
    for (number, line) in (1..).zip(["f5\n", "f5f5\n", "f5d6\n"]) {
        send(&mut child, line);
        assert_eq!(receive(&mut child)["record"], number);
    }
    drop(child.stdin.take());
    assert_eq!(finish(child).status, Some(1));
}

#[test]
fn many_records_come_out_in_order() {
    let count = 10_000;
    let table = run("analyze --depth 1 --jobs 4 --format tsv", &"f5\nf5d6c3\n".repeat(count / 2));
    assert!(table.column("record").into_iter().map(|cell| cell.parse()).eq((1..=count).map(Ok)));
}
