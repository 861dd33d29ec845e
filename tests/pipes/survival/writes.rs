//! Every writer, stopped in the middle of a write by a limit on the size of files.
//!
//! The write that reaches the limit is cut short. The next one fails as on a full disk if the
//! signal `XFSZ` is ignored, and otherwise kills the process on the spot, as `kill -9` would.

use std::fs;

use super::Folder;

#[derive(Clone, Copy, PartialEq)]
enum Mishap {
    FullDisk,
    Kill,
}

const MISHAPS: [Mishap; 2] = [Mishap::FullDisk, Mishap::Kill];

impl Folder {
    /// Runs a command that cannot write past so many blocks of 512 bytes in any file.
    #[track_caller]
    fn suffer(&self, mishap: Mishap, blocks: u32, command: &str) {
        let limited = format!("ulimit -f {blocks}; exec outflank {command}");
        match mishap {
            Mishap::FullDisk => {
                let run = self.shell(&format!("trap '' XFSZ; {limited}"));
                let message = run.stdout + &run.stderr;
                assert!(message.contains("File too large"), "{command}: {message}");
                // A protocol reports the failure and goes on.
                let is_protocol = command.starts_with("gtp") || command.starts_with("nboard");
                assert_eq!(run.status, Some(i32::from(!is_protocol)), "{command}");
            }
            Mishap::Kill => assert_eq!(self.shell(&limited).status, None, "{command}"),
        }
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn a_file_that_is_replaced_stays_as_it_was() {
    let folder = Folder::new();
    folder.write("game", "f5d6c3");
    folder.write("save", "outflank-save saved.txt\n");
    folder.write("saved.txt", "f5");
    folder.write("learn", "learn\n");
    folder.write("black.txt", "an earlier champion");
    folder.expect("outflank review game --jobs 1 --depth 1 --html page", 0, "");
    folder.expect("outflank train version1.games --out weights --epochs 1", 0, "pass 1/1");
    for (file, blocks, command) in [
        ("saved.txt", 0, "gtp --threads 1 <save"),
        ("version2.book", 0, "nboard --threads 1 --eval classic --book version2.book <learn"),
        ("version2.book", 0, "book add version2.book game --eval classic --jobs 1"),
        ("version1.toml", 0, "tune --games 2 --rounds 1 --depth 1 --out version1.toml --overwrite"),
        ("black.txt", 0, "evolve --individuals 2 --generations 1 --out . --overwrite"),
        ("page", 1, "review game --jobs 1 --depth 2 --html page"),
        ("weights", 1000, "train version1.games --out weights --epochs 2 --resume"),
    ] {
        for mishap in MISHAPS {
            let (before, files) = (folder.read(file), folder.file_count());
            folder.suffer(mishap, blocks, command);
            assert!(folder.read(file) == before, "{command}");
            // Only a process that lives can remove its draft.
            assert_eq!(folder.file_count(), files + usize::from(mishap == Mishap::Kill));
        }
    }
}

#[test]
fn self_play_goes_on_from_its_last_whole_game() {
    let folder = Folder::new();
    let command = "selfplay --depth 1 --solve-from 12 --games 8 --seed 0 --jobs 1 --resume --out";
    folder.expect(&format!("outflank {command} whole"), 0, "holds 8 games");
    for (mishap, blocks) in MISHAPS.into_iter().zip(1..) {
        folder.suffer(mishap, blocks, &format!("{command} games"));
        assert!(folder.read("whole").starts_with(&folder.read("games")));
    }
    folder.expect(&format!("outflank {command} games"), 0, "cut short");
    assert_eq!(folder.read("games"), folder.read("whole"));
}

#[test]
fn a_match_goes_on_from_its_last_whole_game() {
    let engine = "'outflank --player greedy --threads 1 --hash 1'";
    let command = format!("match {engine} {engine} --games 4 --resume --out games");
    for mishap in MISHAPS {
        let folder = Folder::new();
        folder.suffer(mishap, 5, &command);
        let torn = String::from_utf8(folder.read("games")).unwrap();
        let (whole_games, _) = torn.rsplit_once('\n').unwrap();
        folder.expect(&format!("outflank {command}"), 0, "cut short");
        assert!(folder.read("games").starts_with(whole_games.as_bytes()));
        folder.expect("outflank match --report games", 0, "4 of 4");
    }
}

#[test]
fn results_that_cannot_be_printed_are_a_failure() {
    let folder = Folder::new();
    folder.write("game", "d3c3b3d2e1d6d7e3f4");
    for command in [
        "convert --to ggf game",
        "analyze game",
        "solve game",
        "review --depth 1 game",
        "explore --depth 1 game",
        "match --report version1.ggf",
        "book show",
        "perft 1",
        "gtp --threads 1 <game",
    ] {
        folder.expect(&format!("outflank {command} >/dev/full"), 1, "No space left");
    }
}
