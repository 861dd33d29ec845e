//! What other people's engines need: passes, a log, and their own words in an error.

use crate::harness::{Folder, engine, mock};

/// The lines of a log without their times.
fn entries(folder: &Folder) -> Vec<String> {
    folder.read("log").lines().map(|line| line.split_once("Z ").unwrap().1.to_owned()).collect()
}

#[test]
fn passes_are_left_out_sent_or_asked_for() {
    // Black must pass, and after e3 has a move.
    for (setting, as_black, as_white) in [
        ("omit", "play white", "genmove white"),
        ("send", "play black pass", "play black pass"),
        ("ask", "genmove black", "play black pass"),
    ] {
        let folder = Folder::new();
        folder.write("openings", "d3c3b3b2f5a3a1c1\n");
        let options = format!(
            "--openings openings --games 2 --log log --first name=A --first passes={setting}"
        );
        let run = folder.play(&engine("gtp", 2), &options).succeeded();
        assert!(run.games.iter().all(|game| game["ending"] == "finished"), "{run:?}");
        let entries = entries(&folder);
        let sent: Vec<_> =
            entries.iter().filter_map(|entry| Some(entry.split_once("] A <- ")?.1)).collect();
        let next: Vec<_> =
            sent.windows(2).filter(|it| it[0] == "play white c1").map(|it| it[1]).collect();
        assert!(next[0].starts_with(as_black) && next[1] == as_white, "{setting}: {next:?}");
    }
}

#[test]
fn an_engine_that_is_asked_for_a_pass_must_give_one() {
    let folder = Folder::new();
    folder.write("openings", "d3c3b3b2f5a3a1c1\n");
    folder.arm();
    let run =
        folder.play(&mock("say-h8", "gtp"), "--openings openings --games 2 --first passes=ask");
    assert_eq!(run.games[0]["reason"], "played h8 where it had to pass");
}

#[test]
fn the_log_has_every_stream_with_its_engine_and_game() {
    let folder = Folder::new();
    folder.arm();
    let options = "--games 2 --log log --first name=A --second name=B";
    folder.play(&mock("crash", "gtp"), options).succeeded();
    let first_run = entries(&folder);
    for entry in [
        "1 of A v B] A <- genmove black",
        "1 of A v B] A stderr: out of cheese",
        "2 of A v B] B -> =",
    ] {
        assert!(first_run.contains(&format!("[game {entry}")), "{entry}");
    }
    folder.play(&engine("gtp", 1), options).succeeded();
    assert!(entries(&folder).starts_with(&first_run));

    folder.play(&engine("gtp", 1), "--log openings").assert_refused(1, "is not a log");
    folder.play(&engine("gtp", 1), "--log games --out ./games").assert_refused(2, "the same file");
    if cfg!(target_os = "linux") {
        folder.play(&engine("gtp", 1), "--log /dev/full").assert_refused(1, "/dev/full: No space");
    }
}

#[test]
fn a_failure_to_start_quotes_the_engine() {
    let refuser = r"sh -c 'while read -r name _; do case $name in out*) printf %b ?never\\n\\n ;; *) printf %b =\\n\\n ;; esac; done'";
    for (command, options, words) in [
        ("sh -c 'echo no weights >&2; yes ?no | sed G'", "", r#""no" after writing "no weights""#),
        ("sh -c 'echo no licence'", "", r#""no licence" to stdout"#),
        ("sh -c 'echo first; seq 500; echo last' ", "", r#"500\nlast" to stdout"#),
        (
            "sh -c 'echo slow >&2; printf Level?; sleep 30'",
            "--start-timeout 0.5",
            r#""Level?" to stdout and "slow" to stderr"#,
        ),
        (&engine("gtp", 1), "--first protocol=nboard --start-timeout 2", "? unknown command"),
        (refuser, "--first depth=3", r#""never". It takes no depth"#),
    ] {
        Folder::new().play(command, options).assert_refused(1, words);
    }
}

#[test]
fn the_evaluations_of_an_nboard_engine_are_saved() {
    let folder = Folder::new();
    folder.arm();
    folder.write("openings", "f5d6\n");
    folder.play(&mock("say-c3/-1.25/0.1", "nboard"), "--openings openings --games 2 --out games");
    assert!(folder.read("games").contains("W[D6]B[C3/-1.25/"), "{}", folder.read("games"));
}
