//! Encodings, line ends and pipes.

use std::io::{self, BufReader, Read};

use super::*;
use crate::notation::{Format, Place};

/// Stands for a pipe that is held open: a read past what was written would never return.
struct HeldOpen;

impl Read for HeldOpen {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("would block"))
    }
}

fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    [
        text.into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ]
}

#[test]
fn encodings_line_ends_and_buffer_sizes_change_nothing() {
    let text = "Title\n\nf5d6\n(;GM[Othello]PB[Zoë 😀]\nB[d3];)\n[Black \"井上\"]\n1. c4 *\n\ne6";
    let expected = read(text);
    let places: Vec<_> =
        expected.iter().map(|item| item.as_ref().unwrap().place.unwrap()).collect();
    assert_eq!(places, [Place::Line(3), Place::Game(1), Place::Game(2), Place::Line(9)]);
    for line_end in ["\n", "\r\n", "\r"] {
        for bytes in encodings(&text.replace('\n', line_end)) {
            assert_eq!(read(&bytes), expected);
            let trickle = Reader::new(BufReader::with_capacity(1, bytes.as_slice()));
            assert_eq!(trickle.map(|item| Ok(item.unwrap())).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn utf16_without_a_mark_is_not_guessed_at() {
    for (order, label) in
        [(u16::to_le_bytes as fn(u16) -> _, "utf-16le"), (u16::to_be_bytes, "utf-16be")]
    {
        let bytes: Vec<u8> = "f5d6\nc4\n".encode_utf16().flat_map(order).collect();
        assert_refused(&bytes, "not UTF-8, and without a byte order mark");
        let (items, _) = read_with(&bytes, Hints { side: None, encoding: label.parse().ok() });
        assert_eq!(items, read("f5d6\nc4\n"));
    }
}

#[test]
fn a_compressed_file_is_refused_as_a_whole() {
    assert_refused(b"PK\x03\x04\n\x01\n\x02", "a compressed file");
    assert_reads_as("PK's games\nf5", &game("f5"));
}

#[test]
fn a_record_is_returned_without_waiting_for_more_input() {
    let record = Record::from(game("f5"));
    let written = Format::ALL.map(|format| format.write(&record));
    for text in written.iter().map(String::as_str).chain(["1. f5 *", "8/8/8/3ppp2/3Pp3/8/8/8 w"]) {
        for line_end in ["\n", "\r"] {
            for bytes in encodings(&format!("{text}{line_end}")) {
                let mut reader = Reader::new(BufReader::new(bytes.as_slice().chain(HeldOpen)));
                let position = reader.next().unwrap().map(|record| record.game.position());
                assert_eq!(position.ok(), Some(record.game.position()), "{text}");
            }
        }
    }
}

#[test]
fn a_failure_to_read_is_reported_once_and_ends_the_input() {
    for start in [b"".to_vec(), b"f5\n".into(), vec![b'x'; 3 << 20], wthor::database(&["f5"])] {
        let reader = Reader::new(BufReader::new(start.as_slice().chain(HeldOpen)));
        let items: Vec<_> = reader.take(9).collect();
        assert_eq!(items.len(), if start.is_empty() { 1 } else { 2 });
        assert_eq!(items.last().unwrap().as_ref().unwrap_err().to_string(), "would block");
    }
}
