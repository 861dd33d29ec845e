//! `tune` and `evolve`, and playing with what they write.

use std::fs::read_to_string;
use std::path::Path;

use crate::harness::run;

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

fn assert_plays_with(option: &str, file: &Path) {
    let played = run(&format!("gtp --no-book {option} {}", quoted(file)), "genmove b\n");
    assert!(played.stdout.starts_with("= "), "{}", played.stderr);
}

#[test]
fn tune_writes_weights_that_load_and_replaces_a_file_only_when_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tuned.toml");
    let tune = "tune --games 10 --rounds 2 --depth 1";
    let to_file = format!("{tune} --out {}", quoted(&file));
    assert_eq!(run(&to_file, "").status, Some(0));
    assert_plays_with("--player applet --weights", &file);

    assert!(run(&format!("{to_file} --seed 1"), "").stderr.contains("--overwrite"));
    let tuned = read_to_string(&file).unwrap();
    let options = tuned.lines().next().unwrap().strip_prefix("# Tuned with").unwrap();
    assert_eq!(run(&format!("tune {options}"), "").stdout, tuned);
    assert_ne!(run(tune, "").stdout, tuned);
    assert_eq!(run(&format!("{to_file} --seed 1 --overwrite"), "").status, Some(0));
    assert_ne!(read_to_string(&file).unwrap(), tuned);
}

#[test]
fn evolve_writes_champions_that_play_and_the_command_that_repeats_them() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("new/run");
    let evolve = "evolve --individuals 4 --generations 2 --schedule chance --early-generations 1";
    let to_folder = format!("{evolve} --seed 1 --out {}", quoted(&out));
    assert_eq!(run(&to_folder, "").status, Some(0));
    assert!(run(&to_folder, "").stderr.contains("black.txt: exists"));
    assert_eq!(read_to_string(out.join("fitness.tsv")).unwrap().lines().count(), 1 + 2 * 3);

    let files = ["black.txt", "white.txt", "both.txt"].map(|name| out.join(name));
    files.iter().for_each(|file| assert_plays_with("--genome", file));
    let champions = files.map(|file| read_to_string(file).unwrap() + "\n").concat();
    let (_, command) = champions.lines().next().unwrap().split_once("outflank ").unwrap();
    assert_eq!(run(command, "").stdout, champions);
}

#[test]
fn a_file_that_was_named_by_mistake_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("round1.games");
    std::fs::write(&file, "hours of work").unwrap();
    for (command, cause) in [("calibrate probcut", "--overwrite"), ("train", "--resume")] {
        let refused = run(&format!("{command} {0} --out {0}", quoted(&file)), "");
        assert!(refused.stderr.contains(cause), "{}", refused.stderr);
        assert_eq!(read_to_string(&file).unwrap(), "hours of work");
    }
}

#[test]
fn a_file_that_the_player_has_no_use_for_is_named() {
    let (weights, book) = ("--weights assets/classic.toml", "--book tests/fixtures/version1.book");
    for (arguments, warning) in [
        (format!("analyze --player greedy {weights}"), "do not change its moves"),
        (format!("gtp --level 6 {book}"), "never plays from a book"),
        (format!("analyze --player applet {weights}"), ""),
        (format!("gtp --level 7 {book} {weights}"), ""),
    ] {
        let stderr = run(&arguments, "").stderr;
        assert!(stderr.contains(warning) && stderr.is_empty() == warning.is_empty(), "{stderr}");
    }
}

#[test]
fn settings_that_make_no_sense_are_wrong_usage() {
    for arguments in [
        "evolve --individuals 0",
        "evolve --generations 99999999",
        "evolve --chance 0.5",
        "evolve --schedule chance --chance NaN",
        "evolve --early-generations 2",
        "tune --games 0",
    ] {
        assert_eq!(run(arguments, "").status, Some(2), "{arguments}");
    }
}
