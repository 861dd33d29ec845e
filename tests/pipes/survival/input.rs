//! Input that is huge, endless, random or absurd.

use std::collections::BTreeSet;
use std::fs::File;
use std::os::unix::fs::FileExt;

use rand::{RngCore, SeedableRng};

use super::Folder;

const HUGE: u64 = 200 << 20;

/// Each takes a file of records as its last argument, and goes on after a bad one.
const STREAMERS: [&str; 4] = [
    "convert --to ggf",
    "analyze --jobs 1 --depth 1",
    "solve --jobs 1",
    "review --jobs 1 --depth 1",
];
/// Each takes a file of records as its last argument, and refuses it whole.
const COLLECTORS: [&str; 3] = [
    "book add new.book --jobs 1 --depth 1",
    "match outflank outflank --openings",
    "scaling --depth 1",
];
/// Each takes a file of our own as its last argument.
const LOADERS: [&str; 11] = [
    "gtp --weights",
    "gtp --book",
    "gtp --genome",
    "tune --weights",
    "book show",
    "train --out unwritten",
    "train version1.games --out unwritten --from",
    "calibrate probcut --out unwritten",
    "selfplay --games 1 --jobs 1 --resume --out",
    "match --report",
    "match outflank outflank --resume --out",
];

/// The shortest game there is, so that even `solve` has no work.
const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

impl Folder {
    /// A file with [`HUGE`] zeros, which take no room on disk, between two texts.
    fn write_huge(&self, name: &str, start: &str, end: &str) {
        let file = File::create(self.path(name)).unwrap();
        file.write_all_at(start.as_bytes(), 0).unwrap();
        file.write_all_at(end.as_bytes(), HUGE).unwrap();
    }

    /// Random bytes, which are no UTF-8 either.
    fn write_noise(&self, name: &str, end: &str) {
        let mut noise = vec![0; 100_000];
        rand_chacha::ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut noise);
        self.write(name, [&noise, end.as_bytes()].concat());
    }
}

#[test]
fn a_huge_line_or_noise_is_refused_and_the_next_record_is_read() {
    let folder = Folder::new();
    folder.write_huge("huge", "", &format!("\n{WIPE_OUT}\n"));
    folder.write_noise("noise", &format!("\n{WIPE_OUT}\n"));
    for (file, message) in [("huge", "huge: line 1: the line is longer"), ("noise", "noise: line")]
    {
        for command in STREAMERS {
            let run = folder.expect(&format!("outflank {command} {file}"), 1, message);
            assert!(!run.stdout.is_empty(), "{command} {file}");
        }
        for command in COLLECTORS {
            folder.expect(&format!("outflank {command} {file}"), 1, message);
        }
    }
}

#[test]
fn an_endless_line_ends_the_reading() {
    Folder::new().expect("outflank convert --to ggf /dev/zero", 1, "line 1: no end within 256 MiB");
}

#[test]
fn deep_branches_are_read_by_every_command() {
    let folder = Folder::new();
    let moves = ";B[d3];W[c3];B[b3];W[d2];B[e1];W[d6];B[d7];W[e3];B[f4]";
    let (open, close) = ("(;".repeat(100_000), ")".repeat(100_000));
    folder.write("deep", format!("(;GM[2]{open}{moves}{close})"));
    folder.write("unclosed", format!("(;GM[2]{open}"));
    for command in STREAMERS {
        folder.expect(&format!("outflank {command} deep"), 0, "64");
        folder.expect(
            &format!("outflank {command} unclosed"),
            1,
            "game 1: the game is never closed",
        );
    }
    let script = r"printf 'loadsgf deep\nfinal_score\n' | outflank gtp --threads 1";
    folder.expect(script, 0, "= B+64");
}

#[test]
fn every_file_option_refuses_a_file_that_is_huge_endless_or_noise() {
    let folder = Folder::new();
    folder.write_huge("huge", "", "\n");
    folder.write_noise("noise", "");
    for command in LOADERS {
        for file in ["huge", "noise", "/dev/zero"] {
            folder.expect(&format!("outflank {command} {file}"), 1, &format!("{file}: "));
        }
    }
}

#[test]
fn a_true_heading_does_not_lift_the_limit_on_size() {
    let folder = Folder::new();
    for (start, command, message) in [
        ("outflank-book\x01", "book show", "limit of 128 MiB"),
        ("outflank-network\x01", "gtp --weights", "damaged weights"),
        ("format = 'outflank-classic'\n", "gtp --weights", "limit of 1048576 bytes"),
        ("outflank-genome 1\n", "gtp --genome", "limit of 1048576 bytes"),
        ("(;GM[Othello]EV[outflank match]", "match --report", "limit of 8 MiB"),
    ] {
        folder.write_huge("huge", start, "\n");
        folder.expect(&format!("outflank {command} huge"), 1, message);
    }
    folder.write("nested", format!("format = 'outflank-classic'\na = {}", "[".repeat(100_000)));
    folder.expect("outflank gtp --weights nested", 1, "line 2");
}

#[test]
fn both_protocols_answer_the_command_after_any_bad_one() {
    let folder = Folder::new();
    let commands = [
        "boardsize #",
        "time_settings # # #",
        "time_left b # #",
        "outflank-set_limits time #",
        "outflank-set_limits nodes #",
        "outflank-analyze #",
        "set depth #",
        "set contempt #",
        "hint #",
        "set game (;GM[Othello]TI[#]B[f5/#/#];)",
    ];
    let absurd = ["NaN", "1e999", "-1", "99999999999999999999"]
        .map(|number| commands.join("\n").replace('#', number) + "\n")
        .concat();
    let files = "loadsgf /dev/zero\noutflank-save pipe.ggf\n";
    folder.expect("mkfifo pipe.ggf", 0, "");
    folder.write_huge("huge", "set game ", "\n");
    folder.write_noise("noise", &format!("\n{absurd}{files}"));
    for (protocol, last, answer) in [("gtp", "7 genmove b", "\n=7 "), ("nboard", "go", "\n=== ")] {
        let engine = format!("outflank {protocol} --threads 1 --depth 1");
        let run = folder.expect(&format!("echo {last} | cat huge noise - | {engine}"), 0, answer);
        assert!(run.stdout.lines().next().unwrap().contains("longer than 65536 bytes"));
    }
}

#[test]
fn absurd_numbers_are_wrong_usage() {
    let folder = Folder::new();
    let options = [
        "gtp --hash",
        "gtp --threads",
        "gtp --depth",
        "gtp --time",
        "gtp --level",
        "analyze --jobs",
        "review --solve-from",
        "match a b --games",
        "match a b --clock",
        "match a b --stall-timeout",
        "match a b --time-margin",
        "train games --out weights --epochs",
        "train games --out weights --rate",
        "tune --games",
        "tune --rounds",
        "evolve --individuals",
        "evolve --generations",
    ];
    for option in options {
        for number in ["NaN", "1e999", "-1", "900000000"] {
            folder.expect(&format!("outflank {option}={number}"), 2, "invalid value");
        }
    }
    for arguments in
        ["gtp --hash 900000", "gtp --threads 100000", "analyze --multipv NaN", "perft 99"]
    {
        folder.expect(&format!("outflank {arguments}"), 2, "invalid value");
    }
}

#[test]
fn tables_that_do_not_fit_in_memory_are_refused() {
    let folder = Folder::new();
    for arguments in ["gtp --hash 60000", "selfplay --games 1 --out games --jobs 256"] {
        folder.expect(&format!("outflank {arguments}"), 1, "cannot allocate the tables");
    }
}

#[test]
fn threads_that_do_not_fit_in_memory_are_refused() {
    let folder = Folder::new();
    folder.expect("outflank gtp --threads 256", 1, "cannot start the search threads");
    let engine = "'outflank --player frey --hash 1 --threads 1'";
    // Stacks this large run out after a few jobs.
    let script = format!("RUST_MIN_STACK=200000000 outflank match {engine} {engine} --jobs 16");
    folder.expect(&script, 1, "cannot start");
}

#[test]
fn a_table_that_only_just_fits_leaves_room_for_the_network() {
    let folder = Folder::new();
    // Each step is smaller than the network, so some table leaves too little for it.
    let statuses = (1704..1864).step_by(8).map(|megabytes| {
        let run = folder.shell(&format!("outflank gtp --threads 1 --hash {megabytes}"));
        assert!(!run.stderr.contains("panicked"), "{megabytes} MB: {}", run.stderr);
        run.status
    });
    assert_eq!(statuses.collect::<BTreeSet<_>>(), [Some(0), Some(1)].into());
}
