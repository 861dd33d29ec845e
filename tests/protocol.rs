//! The real program on real pipes: the dialogues in `protocol.md`, and the ways a client leaves.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

const REFERENCE: &str = include_str!("../protocol.md");

fn command(arguments: &str, folder: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command
        .args(arguments.split_whitespace())
        .args(["--threads", "1", "--hash", "1"])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .env_remove("RUST_LOG");
    command
}

fn start(arguments: &str, folder: &tempfile::TempDir) -> Child {
    command(arguments, folder).spawn().unwrap()
}

fn assert_ends_quietly(engine: Child) {
    let output = engine.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
}

/// In a pattern, `*` stands for any text.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(head)
        .is_some_and(|rest| (0..=rest.len()).any(|skipped| matches(tail, &rest[skipped..])))
}

/// Sends each `>` line once the `<` lines before it have come.
fn replay(dialogue: &str) {
    let (arguments, script) = dialogue.split_once('\n').unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut engine = start(arguments, &folder);
    let mut input = engine.stdin.take().unwrap();
    let output = BufReader::new(engine.stdout.take().unwrap());
    let mut output = output.lines().map(Result::unwrap).filter(|line| !line.is_empty());
    let mut may_skip = false;
    for line in script.lines() {
        match line.split_at(2) {
            ("> ", command) => writeln!(input, "{command}").unwrap(),
            ("< ", "...") => may_skip = true,
            ("< ", pattern) => {
                let fits = |reply: &String| matches(pattern, reply.trim_end());
                let reply = if may_skip { output.find(fits) } else { output.next() };
                assert!(reply.as_ref().is_some_and(fits), "expected {pattern:?}, got {reply:?}");
                may_skip = false;
            }
            _ => panic!("not a line of dialogue: {line}"),
        }
    }
    drop(input);
    assert_eq!(output.next(), None);
    assert_ends_quietly(engine);
}

#[test]
fn the_dialogues_in_the_reference_are_true() {
    let blocks = REFERENCE.split("```").skip(1).step_by(2);
    let dialogues: Vec<_> =
        blocks.filter_map(|block| block.trim_start().strip_prefix("$ outflank")).collect();
    assert!(!dialogues.is_empty());
    dialogues.into_iter().for_each(replay);
}

#[test]
fn the_reference_has_a_row_for_every_gtp_command() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = start("gtp", &folder);
    writeln!(engine.stdin.take().unwrap(), "list_commands").unwrap();
    let listed = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
    for name in listed.strip_prefix("= ").unwrap().split_whitespace() {
        let has_row = |end| REFERENCE.contains(&format!("\n| `{name}{end}"));
        assert!(has_row('`') || has_row(' '), "{name}");
    }
}

#[test]
fn only_gogui_gets_live_graphics() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, gogui] = ["name", "gogui-analyze_commands"].map(|first| {
        let mut engine = start("gtp --no-book --depth 3", &folder);
        writeln!(engine.stdin.take().unwrap(), "{first}\ngenmove b").unwrap();
        String::from_utf8(engine.wait_with_output().unwrap().stderr).unwrap()
    });
    assert_eq!(plain, "");
    assert!(
        gogui.starts_with("gogui-gfx:\nVAR b ") && gogui.ends_with("\n\ngogui-gfx: CLEAR\n"),
        "{gogui}"
    );
}

#[test]
fn quit_does_not_wait_for_the_input_to_close() {
    let folder = tempfile::tempdir().unwrap();
    for protocol in ["gtp", "nboard"] {
        let mut engine = start(protocol, &folder);
        let mut input = engine.stdin.take().unwrap();
        writeln!(input, "quit").unwrap();
        assert_ends_quietly(engine);
    }
}

#[test]
fn endless_pondering_gives_way_to_any_command_and_to_the_end_of_input() {
    let folder = tempfile::tempdir().unwrap();
    for (protocol, request, marker, question, answer) in [
        ("gtp", "genmove b", "= ", "name", "= outflank"),
        ("nboard", "go", "=== ", "learn", "learned"),
    ] {
        let mut engine = command(&format!("{protocol} --ponder --nodes 100"), &folder);
        let mut engine = engine.env("RUST_LOG", "info").spawn().unwrap();
        let mut input = engine.stdin.take().unwrap();
        let mut output = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut log = BufReader::new(engine.stderr.take().unwrap()).lines().map(Result::unwrap);

        writeln!(input, "{request}").unwrap();
        let chosen = output.find_map(|line| Some(line.strip_prefix(marker)?.to_owned())).unwrap();
        if protocol == "nboard" {
            writeln!(input, "move {chosen}").unwrap();
        }
        assert!(log.any(|line| line.ends_with("pondering")));
        writeln!(input, "{question}").unwrap();
        assert!(output.any(|line| line == answer));
        assert!(log.any(|line| line.ends_with("pondering")));
        drop(input);
        assert!(engine.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn a_closed_output_ends_an_endless_search() {
    let folder = tempfile::tempdir().unwrap();
    for commands in ["name\noutflank-solve", "nboard 2\nset depth 60\ngo"] {
        let mut engine = start("--no-book", &folder);
        writeln!(engine.stdin.take().unwrap(), "{commands}").unwrap();
        let mut output = BufReader::new(engine.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        drop(output);
        assert_ends_quietly(engine);
    }
}

#[test]
fn saving_keeps_comments_or_says_what_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let annotated = "(;GM[2];B[f5]C[Usual.](;W[d6])(;W[f6]C[Diagonal.]))";
    std::fs::write(folder.path().join("game.sgf"), annotated).unwrap();
    let mut engine = start("gtp", &folder);
    let commands = "outflank-load game.sgf\nplay b c3\noutflank-save game.sgf\noutflank-save game.ggf\n\
                    undo\nundo\nundo\noutflank-save game.sgf";
    writeln!(engine.stdin.take().unwrap(), "{commands}").unwrap();
    let output = engine.wait_with_output().unwrap();
    let [replies, warnings] =
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let refusals: Vec<&str> = replies.lines().filter(|line| line.starts_with('?')).collect();
    assert!(
        matches!(refusals[..], [only] if only.contains("would lose its annotated")),
        "{replies}"
    );
    assert!(read("game.sgf").contains("C[Usual.](;W[d6];B[c3])(;W[f6]C[Diagonal.])"));
    assert_eq!(
        warnings,
        "warning: left out, since ggf cannot hold them: variations and comments\n"
    );
    assert!(read("game.ggf").contains("B[C3]"));
}

#[test]
fn saving_over_the_loaded_file_drops_nothing_without_a_word() {
    let cases: [(&str, &[u8], &str, &str); 6] = [
        ("g.txt", b"f5d6c3 // the tiger\n", "", "would lose the remark"),
        ("g.txt", b"My best game\nf5d6c3\n", "", "would lose the remark"),
        ("g.pgn", b"% my note\n[Black \"Ann\"]\n\n1. f5 *\n", "", "would lose the remark"),
        ("g.pgn", b"[Black \"Ann\"]\n\n1. f5 {Was\n# 1} d6 *\n", "", ""),
        ("g.pgn", b"[Black \"M\xfcller\"]\n\n1. f5 d6 *\n", "", ""),
        ("g.sgf", b"(;GM[2]RE[W+R];B[f5];W[d6])", "undo", "taken back, and the result"),
    ];
    for (name, contents, edit, complaint) in cases {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), contents).unwrap();
        let mut engine = start("gtp --encoding windows-1252", &folder);
        writeln!(
            engine.stdin.take().unwrap(),
            "outflank-load {name}\n{edit}\noutflank-save {name}"
        )
        .unwrap();
        let output = engine.wait_with_output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(complaint), "{said}");
        assert_eq!(said.contains(char::is_alphabetic), !complaint.is_empty(), "{said}");
        let is_unchanged = std::fs::read(folder.path().join(name)).unwrap() == contents;
        assert_eq!(is_unchanged, said.contains('?'), "{said}");
    }
}

#[test]
fn saving_keeps_what_another_program_has_added_to_the_loaded_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.sgf");
    std::fs::write(&path, "(;GM[2];B[f5])").unwrap();
    let mut engine = start("gtp", &folder);
    let mut input = engine.stdin.take().unwrap();
    let mut replies = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut ask = |command: &str| {
        writeln!(input, "{command}").unwrap();
        replies.find(|line| !line.is_empty()).unwrap()
    };
    // The engine's own saves are no change by another program.
    for command in
        ["outflank-load g.sgf", "play w d6", "outflank-save g.sgf", "outflank-save g.sgf"]
    {
        assert!(ask(command).starts_with('='), "{command}");
    }
    let commented = "(;GM[2];B[f5]C[Mine];W[d6])";
    std::fs::write(&path, commented).unwrap();
    assert!(ask("outflank-save g.sgf").contains("another program has changed it"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), commented);
    ask("quit");
    engine.wait().unwrap();
}
