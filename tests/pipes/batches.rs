//! `--out`, `--resume`, `--shard`, and the id of a record.

use std::fs;
use std::path::PathBuf;

use rand::{Rng, SeedableRng};

use crate::harness::{Run, board_line, finish, random_game, run, send, start};

struct Folder(tempfile::TempDir);

impl Folder {
    /// A folder with some endgames in `input`, of which the third cannot be read.
    fn new(records: u64) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        let line = |seed| {
            if seed == 2 { "f5a1\n".into() } else { board_line(random_game(seed, 9).position()) }
        };
        fs::write(folder.path("input"), String::from_iter((0..records).map(line))).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The arguments with each `@` standing for the folder.
    fn arguments(&self, command: &str) -> String {
        format!("{} --hash 1", command.replace('@', &format!("'{}'/", self.0.path().display())))
    }

    fn run(&self, command: &str) -> Run {
        run(&self.arguments(command), "")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn refuses(&self, command: &str, cause: &str) {
        let before = ["out", "out.resume"].map(|name| self.read(name));
        let refused = self.run(command);
        assert_eq!(refused.status, Some(1));
        assert!(refused.stderr.contains(cause), "{}", refused.stderr);
        assert_eq!(["out", "out.resume"].map(|name| self.read(name)), before);
    }
}

/// The text without its decimal numbers, which in an exact result are only the seconds.
fn timeless(text: &str) -> Vec<&str> {
    text.split([' ', '\t', ',', ':'])
        .filter(|word| !word.is_empty() && !word.contains(['.', 'e']))
        .collect()
}

#[test]
fn a_run_that_is_cut_anywhere_ends_with_each_record_once() {
    let (folder, mut random) = (Folder::new(8), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    for format in ["text", "tsv", "jsonl"] {
        let command = format!("solve @input --multipv 2 --format {format}");
        let expected = folder.run(&command).stdout;
        let whole = folder.run(&format!("{command} --out @out --overwrite"));
        assert_eq!((whole.status, &*whole.stdout), (Some(1), ""));
        for _ in 0..6 {
            let results = folder.read("out");
            assert_eq!(timeless(&results), timeless(&expected));
            let zeros = "\0".repeat(if random.random() { 0 } else { 2000 });
            fs::write(
                folder.path("out"),
                results[..random.random_range(0..=results.len())].to_owned() + &zeros,
            )
            .unwrap();
            // The record that cannot be read still counts, whichever run has met it.
            assert_eq!(
                folder.run(&format!("{command} --out @out --resume --jobs 2")).status,
                Some(1)
            );
        }
        assert_eq!(timeless(&folder.read("out")), timeless(&expected));
    }
}

#[test]
fn a_killed_run_goes_on_from_the_same_stream_and_from_no_other() {
    let folder = Folder::new(6);
    let (input, command) =
        (folder.read("input"), folder.arguments("solve --format jsonl --out @out --resume"));
    let mut child = start(&command);
    send(&mut child, &String::from_iter(input.split_inclusive('\n').take(4)));
    while fs::read_to_string(folder.path("out")).unwrap_or_default().lines().count() < 4 {
        std::thread::yield_now();
    }
    assert!(run(&command, "").stderr.contains("another run is writing"));
    child.kill().unwrap();
    finish(child);

    assert!(
        run(&command, &format!("f5\n{input}")).stderr.contains("record 1 of the input has changed")
    );
    assert!(run(&command, "").stderr.contains("more records than the input has"));
    assert!(run(&command, &input).stderr.contains("already holds 4 records, of which 1 failed"));
    assert_eq!(
        timeless(&folder.read("out")),
        timeless(&run("solve --format jsonl --hash 1", &input).stdout)
    );
}

#[test]
fn other_settings_another_input_and_edited_results_are_refused() {
    let folder = Folder::new(2);
    assert_eq!(folder.run("analyze @input --depth 2 --out @out").status, Some(0));
    folder.refuses("analyze @input --depth 2 --out @out", "the file exists");
    folder.refuses("analyze @input --out @input --overwrite", "is also the input");
    folder.refuses("analyze @nothing --out @out --overwrite", "no such file");
    folder.refuses("review @input --out @out --overwrite --html @out", "is also --out");
    folder.refuses("solve @input --out @out --overwrite --checkpoint @out.resume", "its journal");
    for (options, cause) in [
        ("--depth 3", "--depth was 2, and is now 3"),
        ("--depth 2 --format tsv", "--format was text"),
        ("--depth 2 --shard 1/2", "--shard was none"),
        ("--depth 2 --level 3", "--level was none"),
        ("--depth 2 --eval classic", "the evaluator"),
    ] {
        folder.refuses(&format!("analyze @input {options} --out @out --resume"), cause);
    }
    folder.refuses("review @input --depth 2 --out @out --resume", "other settings");

    let (command, results) = ("analyze @input --depth 2 --out @out --resume", folder.read("out"));
    fs::write(folder.path("out"), results.replace("exact", "EXACT")).unwrap();
    folder.refuses(command, "the result of record 1 was edited");
    fs::write(folder.path("out"), results.clone() + "my note\n").unwrap();
    assert!(folder.run(command).stderr.contains("out.unlisted"));
    assert_eq!((folder.read("out"), &*folder.read("out.unlisted")), (results, "my note\n"));

    fs::write(folder.path("input"), folder.read("input") + "f5\n").unwrap();
    folder.refuses(command, "input file 1");
}

#[test]
fn a_record_that_a_limit_cut_short_stays_unsolved() {
    let folder = Folder::new(0);
    fs::write(folder.path("input"), "f5d6\n").unwrap();
    for _ in 0..2 {
        assert_eq!(
            folder.run("solve @input --nodes 100 --format jsonl --out @out --resume").status,
            Some(1)
        );
        assert_eq!(folder.read("out").matches(r#""exact":false"#).count(), 1);
    }
}

#[test]
fn shards_together_answer_every_record_under_its_own_number() {
    let folder = Folder::new(7);
    let numbers = |shard: &str| {
        let objects = folder.run(&format!("solve @input --format jsonl --shard {shard}")).objects();
        Vec::from_iter(objects.iter().map(|object| object["record"].as_u64().unwrap()))
    };
    assert_eq!(["1/3", "2/3", "3/3"].map(numbers), [vec![1, 4, 7], vec![2, 5], vec![3, 6]]);
}

#[test]
fn a_journal_of_version_1_is_resumed() {
    let folder = Folder::new(0);
    fs::write(folder.path("out"), include_str!("../fixtures/journal1.txt")).unwrap();
    fs::write(folder.path("out.resume"), include_str!("../fixtures/journal1.txt.resume")).unwrap();
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version1.toml");
    let command = format!("analyze --depth 1 --weights '{weights}' --out @out --resume");
    let resumed = run(&folder.arguments(&command), "f5\nf5a1\nf5d6\n");
    assert!(
        resumed.stderr.contains("already holds 2 records, of which 1 failed"),
        "{}",
        resumed.stderr
    );
    assert_eq!(folder.read("out").lines().count(), 3);
}

#[test]
fn an_id_comes_out_again() {
    let json =
        "{\"id\":7,\"moves\":\"f5\"}\n{\"ID\":\"=a\\tb\",\"moves\":\"f5d6\"}\n{\"moves\":\"f5\"}\n";
    for command in ["analyze --depth 1", "review --depth 1", "solve --moves a1"] {
        let objects = run(&format!("{command} --format jsonl"), json).objects();
        let ids = Vec::from_iter(objects.iter().map(|object| object["id"].to_string()));
        assert_eq!(ids, ["7", r#""=a\tb""#, "null"]);
        let table = run(&format!("{command} --format tsv"), "moves,id\nf5,007\nf5,=x\nf5,-3\n");
        assert_eq!(table.column("id"), ["007", "'=x", "-3"]);
    }
    let long = run(
        "analyze --depth 1 --format jsonl",
        r#"{"id":123456789012345678901234567890,"moves":"f5"}"#,
    );
    assert_eq!(long.objects()[0]["id"], "123456789012345678901234567890");
    assert!(run("analyze --depth 1", json).stdout.contains("(id 7)"));
}
