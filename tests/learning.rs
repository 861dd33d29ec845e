//! Self-play, training and weights files, from the command line.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs the program in `folder`, and returns its exit status with all that it printed.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    let output = command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn succeed(folder: &Path, arguments: &str) -> String {
    let (status, text) = run(folder, arguments);
    assert_eq!(status, 0, "{text}");
    text
}

fn refuse(folder: &Path, arguments: &str, reason: &str) {
    let (status, text) = run(folder, arguments);
    assert!(status == 1 && text.contains(reason), "{status}: {text}");
}

const UNSEEDED: &str = "selfplay --depth 1 --solve-from 12";
const SELFPLAY: &str = "selfplay --depth 1 --solve-from 12 --seed 0";
const HEADER_BYTES: usize = 38;

/// The records of a self-play file, cut as `docs/training.md` describes.
fn games(path: &Path) -> Vec<Vec<u8>> {
    let bytes = fs::read(path).unwrap();
    let mut rest = &bytes[HEADER_BYTES..];
    let length = |first: u8| 5 + 16 * usize::from(first / 128) + 3 * usize::from(first % 128);
    let records = std::iter::from_fn(|| rest.split_off(..length(*rest.first()?)));
    records.map(<[u8]>::to_vec).collect()
}

#[test]
fn jobs_shards_and_interruptions_do_not_change_the_games() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    succeed(folder, &format!("{SELFPLAY} --games 7 --jobs 1 --out whole"));
    let whole = fs::read(folder.join("whole")).unwrap();

    for length in [0, 5, HEADER_BYTES, HEADER_BYTES + 1, whole.len() / 2, whole.len() - 1] {
        fs::write(folder.join("killed"), &whole[..length]).unwrap();
        succeed(folder, &format!("{SELFPLAY} --games 7 --jobs 3 --out killed --resume"));
        assert_eq!(fs::read(folder.join("killed")).unwrap(), whole, "cut at {length}");
    }

    fs::write(folder.join("killed"), [&whole[..whole.len() / 2], &[0; 500]].concat()).unwrap();
    succeed(folder, &format!("{SELFPLAY} --games 7 --out killed --resume"));
    assert_eq!(fs::read(folder.join("killed")).unwrap(), whole, "with zeros after a power cut");

    fs::write(folder.join("killed"), [0; 500]).unwrap();
    succeed(folder, &format!("{SELFPLAY} --games 7 --out killed --resume"));
    assert_eq!(fs::read(folder.join("killed")).unwrap(), whole, "with nothing but zeros");

    let all = games(&folder.join("whole"));
    assert_eq!(all.len(), 7);
    for shard in 1..=2 {
        succeed(folder, &format!("{SELFPLAY} --games 7 --shard {shard}/2 --out part{shard}"));
        let expected: Vec<_> = all.iter().skip(shard - 1).step_by(2).cloned().collect();
        assert_eq!(games(&folder.join(format!("part{shard}"))), expected);
    }
}

#[test]
fn each_run_draws_its_own_seed_and_a_resumed_one_takes_it_from_the_file() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let report = succeed(folder, &format!("{UNSEEDED} --games 2 --out one"));
    succeed(folder, &format!("{UNSEEDED} --games 2 --out other --resume"));
    assert_ne!(games(&folder.join("one")), games(&folder.join("other")));

    let seed = report.lines().find_map(|line| line.strip_prefix("seed ")).unwrap();
    succeed(folder, &format!("{UNSEEDED} --games 5 --out one --resume"));
    succeed(folder, &format!("{UNSEEDED} --games 5 --out again --seed {seed}"));
    assert_eq!(fs::read(folder.join("one")).unwrap(), fs::read(folder.join("again")).unwrap());

    let report = succeed(folder, "calibrate bias one other again --positions 1 --out weights");
    assert_eq!(report.matches("count twice").count(), 1, "{report}");
    assert!(report.contains("again: has the seed and settings of one"), "{report}");
}

#[test]
fn a_resumed_file_of_version_1_keeps_its_games_and_becomes_version_2() {
    const VERSION_BYTE: usize = 16;
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    succeed(folder, &format!("{SELFPLAY} --games 3 --out whole"));
    succeed(folder, &format!("{SELFPLAY} --games 2 --out old"));
    let mut bytes = fs::read(folder.join("old")).unwrap();
    bytes[VERSION_BYTE] = 1;
    fs::write(folder.join("old"), bytes).unwrap();
    succeed(folder, &format!("{UNSEEDED} --games 3 --out old --resume"));
    assert_eq!(fs::read(folder.join("old")).unwrap(), fs::read(folder.join("whole")).unwrap());
}

#[test]
fn games_from_a_book_go_on_only_with_the_same_positions() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    succeed(folder, "book build small --positions 3 --depth 1");
    succeed(folder, "book build large --positions 9 --depth 1");
    succeed(folder, &format!("{SELFPLAY} --games 8 --book small --out whole"));
    assert!(games(&folder.join("whole")).iter().filter(|game| game[0] >= 128).count() >= 4);

    succeed(folder, &format!("{SELFPLAY} --games 3 --book small --out part"));
    let resume = format!("{SELFPLAY} --games 8 --out part --resume");
    refuse(folder, &resume, "other settings");
    refuse(folder, &format!("{resume} --book large"), "other settings");
    refuse(folder, &format!("{resume} --book whole"), "whole: not");
    succeed(folder, &format!("{resume} --book small"));
    assert_eq!(fs::read(folder.join("part")).unwrap(), fs::read(folder.join("whole")).unwrap());

    fs::write(folder.join("none"), "").unwrap();
    succeed(folder, "book add empty none");
    refuse(
        folder,
        &format!("{SELFPLAY} --games 1 --book empty --out never"),
        "empty: has no position",
    );
}

#[test]
fn a_refused_resume_leaves_no_file_behind() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    refuse(folder, "selfplay --games 1 --out games --resume --weights missing", "missing");
    refuse(folder, "train missing --out weights --resume", "missing");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn a_games_file_is_never_overwritten_mixed_or_read_past_damage() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let command = format!("{SELFPLAY} --games 3 --out games");
    succeed(folder, &command);
    let mut bytes = fs::read(folder.join("games")).unwrap();

    refuse(folder, &command, "games: exists");
    refuse(
        folder,
        &format!("{UNSEEDED} --games 3 --out games --resume --seed 1"),
        "other settings: --seed 0",
    );
    refuse(folder, &format!("{command} --resume --eval classic"), "other settings");
    assert_eq!(fs::read(folder.join("games")).unwrap(), bytes);

    fs::write(folder.join("short"), &bytes[..bytes.len() - 1]).unwrap();
    refuse(folder, "train short --out weights", "short: game 3: cut short");
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(folder.join("games"), &bytes).unwrap();
    refuse(folder, "train games --out weights", "games: game 3: the checksum");
    refuse(folder, &format!("{command} --resume"), "games: game 3: the checksum");
    assert_eq!(fs::read(folder.join("games")).unwrap(), bytes);
}

#[test]
fn training_lowers_the_held_out_error_and_gives_weights_that_play() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    succeed(folder, &format!("{SELFPLAY} --games 900 --out games"));
    let held_out = |report: String| -> f64 {
        let (_, figure) = report.rsplit_once("held out ").unwrap();
        figure.split(' ').next().unwrap().parse().unwrap()
    };
    let untrained = held_out(succeed(folder, "train games --out idle --epochs 1 --rate 0"));
    let trained = held_out(succeed(folder, "train games --out weights --epochs 2 --seed 5"));
    assert!(trained < 0.8 * untrained, "{trained} against {untrained}");

    refuse(folder, "train games --out weights", "weights: exists");
    succeed(folder, &format!("{UNSEEDED} --games 20 --seed 1 --out more"));
    for (change, begun) in [
        ("--rate 0.2", "--rate 0.1"),
        ("--lambda 1", "--lambda 0.85"),
        ("--seed 1", "--seed 5"),
        ("more", "other games"),
        ("--from idle", "another --from"),
    ] {
        refuse(folder, &format!("train games {change} --out weights --epochs 3 --resume"), begun);
    }
    let resumed = succeed(folder, "train games --out weights --epochs 3 --lambda 0.85 --resume");
    assert!(resumed.contains("pass 3/3") && !resumed.contains("pass 2/3"), "{resumed}");

    fs::write(folder.join("position"), "f5d6\n").unwrap();
    let analyze = "analyze position --depth 2 --weights";
    assert!(succeed(folder, &format!("{analyze} weights")).contains("depth 2"));
    refuse(folder, &format!("{analyze} weights --eval classic"), "holds network weights");
    refuse(folder, &format!("{analyze} games"), "games: not an outflank weights file");
}

#[test]
fn a_network_of_another_architecture_is_trained_calibrated_and_played() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let write = |name: &str, contents: &[u8]| fs::write(folder.join(name), contents).unwrap();
    write("games", include_bytes!("fixtures/version2.games"));
    write("small.toml", b"\xef\xbb\xbfwidth = 128\r\nphases = [30]\r\ndiscs = ['a1 b1 a2 b2']\r\n");
    let train = "train games --held-out games --epochs 1 --architecture small.toml --out";
    let report = succeed(folder, &format!("{train} weights"));
    assert!(report.starts_with("1000 positions, and 1044 held out"), "{report}");

    let trained = fs::read(folder.join("weights")).unwrap();
    let calibrate = "calibrate bias games --positions 4 --weights weights";
    succeed(folder, &format!("{calibrate} --jobs 1 --out fitted"));
    succeed(folder, &format!("{calibrate} --jobs 3 --out weights --overwrite"));
    let fitted = fs::read(folder.join("fitted")).unwrap();
    assert!(fitted.len() > trained.len() && fitted == fs::read(folder.join("weights")).unwrap());
    assert!(succeed(folder, "analyze f5d6 --depth 3 --weights fitted").contains("depth 3"));
    succeed(folder, "calibrate bias games --positions 2 --eval classic --out for-classic");

    write("small.toml", b"width = 64\ndiscs = ['a1 b1']");
    refuse(folder, &format!("{train} other"), "small.toml: discs: `a1 b1` is not its own mirror");
}

/// Files as the first version of each format wrote them must open in every later release.
#[test]
fn games_of_format_version_1_still_open() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("games"), include_bytes!("fixtures/version1.games")).unwrap();
    let report = succeed(scratch.path(), "train games --out weights --epochs 1");
    assert!(report.starts_with("836 positions, and 52 held out"), "{report}");

    let settings = scratch.path().join("weights.settings");
    let resume = "train games --out weights --epochs 2 --resume";
    fs::write(&settings, include_bytes!("fixtures/recipe1.settings")).unwrap();
    refuse(scratch.path(), resume, "other settings: --epochs 4\n");
    // A checkpoint may come without its settings.
    fs::remove_file(settings).unwrap();
    assert!(succeed(scratch.path(), resume).contains("cannot be checked"));
}
