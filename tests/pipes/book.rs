//! `outflank book`, and a user's book in the protocols.

use std::collections::BTreeSet;

use outflank::Position;
use outflank::notation::Format;

use crate::harness::{find_position, random_game, run};

/// A folder, and the quoted name of a file in it.
fn scratch() -> (tempfile::TempDir, impl Fn(&str) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().to_owned();
    (folder, move |name| format!("'{}'", root.join(name).display()))
}

fn succeed(arguments: &str, input: &str) -> String {
    let finished = run(arguments, input);
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    finished.stdout
}

#[test]
fn a_book_is_the_same_whatever_the_jobs_and_the_stages() {
    let (folder, file) = scratch();
    // An empty file is as good as none.
    std::fs::write(folder.path().join("a"), "").unwrap();
    succeed(&format!("book build {} --depth 3 --positions 120 --jobs 1 --hash 1", file("a")), "");
    succeed(&format!("book build {} --depth 3 --positions 70 --jobs 3 --hash 1", file("b")), "");
    succeed(&format!("book build {} --positions 120 --jobs 2 --hash 1", file("b")), "");
    let [first, second] = ["a", "b"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert!(first == second);
}

#[test]
fn a_book_remembers_its_nodes_and_is_the_same_whatever_the_jobs() {
    let (folder, file) = scratch();
    let book = |action: &str, name, options: &str| {
        run(&format!("book {action} {} {options} --hash 1", file(name)), "")
    };
    book("build", "a", "--nodes 1000 --positions 40 --jobs 1");
    book("build", "b", "--nodes 1024 --positions 20 --jobs 3");
    let report = book("build", "b", "--positions 40 --jobs 2").stdout;
    assert!(report.ends_with("40 positions, searched with 1024 nodes a move\n"), "{report}");
    let [first, second] = ["a", "b"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert!(first == second);

    let report = book("deepen", "b", "--nodes 2000 --positions 5").stdout;
    assert!(report.ends_with(", 5 searched with 2048 nodes a move\n"), "{report}");
    for options in ["", "--nodes 0", "--nodes 2000000000000", "--nodes 2000 --depth 9"] {
        let refused = book("deepen", "b", options);
        assert!(refused.status == Some(2) && refused.stderr.contains("--nodes"), "{options}");
    }
}

#[test]
fn a_book_grows_after_the_given_moves_and_further_for_a_lower_ply_cost() {
    let (_folder, file) = scratch();
    let best_line = |cost: &str| {
        let (book, after) = (file(cost), "--after f5f4e3");
        succeed(
            &format!("book build {book} {after} --ply-cost {cost} --depth 2 --positions 40"),
            "",
        );
        assert!(succeed(&format!("book show {book} --after f5d6"), "").contains("not among them"));
        succeed(&format!("book show {book} {after}"), "").lines().nth(1).unwrap().len()
    };
    assert!(best_line("0") > best_line("9"));
    for (options, cause) in [("--ply-cost nan", "0 to 64"), ("--after e6f4e3f6g5d6e7f5c5", "over")]
    {
        let refused = run(&format!("book build {} --positions 9 {options}", file("no")), "");
        assert!(refused.status != Some(0) && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn learn_and_add_put_a_game_into_the_file() {
    let (_folder, file) = scratch();
    let game = random_game(1, 0);
    let ggf = Format::Ggf.write(&game.clone().into());
    let late = Format::Board.write(&game.positions()[40].into());
    let show = |name| succeed(&format!("book show {} --after '{late}'", file(name)), "");

    succeed(&format!("book add {} --depth 2 --plies 39 --jobs 1", file("learned")), &ggf);
    assert!(show("learned").contains("not among them"));
    let commands = format!("set game {ggf}\nlearn\n");
    let options = format!("nboard --threads 1 --book {}", file("learned"));
    assert_eq!(succeed(&options, &commands), "learned\n");
    assert!(show("learned").contains(&format!("\n{} ", game.moves()[40])));
}

#[test]
fn a_book_of_another_evaluator_learns_nothing_until_it_is_rescored() {
    let (folder, file) = scratch();
    let (old, new) = (file("old"), file("new"));
    let bytes = include_bytes!("../fixtures/version1.book");
    std::fs::write(folder.path().join("old"), bytes).unwrap();
    let ggf = Format::Ggf.write(&random_game(1, 50).into());
    let learn = |book| {
        succeed(&format!("nboard --threads 1 --book {book}"), &format!("set game {ggf}\nlearn\n"))
    };
    assert!(learn(&old).contains("old: its scores are from another evaluator"));
    let rescored = succeed(&format!("book rescore {new} --from {old}"), "");
    assert!(rescored.ends_with("12 positions, searched to depth 4\n"), "{rescored}");
    assert_eq!(learn(&new), "learned\n");
    assert_eq!(std::fs::read(folder.path().join("old")).unwrap(), bytes);
}

#[test]
fn shards_are_merged_and_the_book_is_deepened() {
    let (_folder, file) = scratch();
    let (whole, parts) = (file("whole"), [file("1"), file("2")]);
    let book = |arguments: String| {
        let report = succeed(&format!("book {arguments} --hash 1 --jobs 2"), "");
        let (size, rest) = report.rsplit_once(": ").unwrap().1.split_once(' ').unwrap();
        (size.parse::<usize>().unwrap(), rest.to_owned())
    };
    for (part, number) in parts.iter().zip(1..) {
        assert!(book(format!("build {part} --depth 1 --positions 400 --shard {number}/2")).0 < 300);
    }
    let (size, _) = book(format!("merge {whole} {}", parts.join(" ")));
    assert!(size > 360, "{size}");
    let (_, depths) = book(format!("deepen {whole} --depth 3 --positions 50"));
    let shallow = size - 50;
    assert_eq!(
        depths,
        format!("positions, {shallow} searched to depth 1, 50 searched to depth 3\n")
    );
    let (larger, depths) = book(format!("build {whole} --depth 2 --positions {}", size + 1));
    assert!(depths.contains(&format!(" {} searched to depth 2,", larger - size)), "{depths}");
}

#[test]
fn a_ping_cuts_learning_short_and_that_is_said() {
    let (_folder, file) = scratch();
    succeed(&format!("book add {} --depth 60", file("deep")), "");
    let replies =
        succeed(&format!("nboard --threads 1 --book {}", file("deep")), "learn\nping 1\n");
    assert!(replies.starts_with("learned\nstatus error: learn: interrupted"), "{replies}");
}

#[test]
fn contempt_moves_a_proven_draw_and_hints_beyond_the_book_are_searched() {
    let (_folder, file) = scratch();
    let is_drawn = |position: &Position| {
        let line = format!("{}\n", Format::Board.write(&(*position).into()));
        position.legal_moves().count() > 2
            && run("solve --threads 1 --hash 1 --format tsv", &line).column("score") == ["0"]
    };
    let position = find_position(12, is_drawn);
    let ggf = Format::Ggf.write(&position.into());
    succeed(&format!("book add {} --depth 1 --jobs 1", file("draw")), &ggf);
    let hints = |commands: &str| {
        let options = format!("nboard --threads 1 --book {}", file("draw"));
        succeed(&options, &format!("set game {ggf}\n{commands}\n"))
    };
    assert_eq!(position.side_to_move(), outflank::Side::Black);
    assert!(hints("hint 1").contains(" 0.00 0 1\n"));
    assert!(hints("set contempt 100\nhint 1").contains(" 1.00 0 1\n"));
    assert!(hints("set contempt -100\nhint 1").contains(" -1.00 0 1\n"));
    assert!(hints("set contempt x").starts_with("status error: expected set contempt N"));

    let all = hints("hint 64");
    let moves = |source| -> BTreeSet<&str> {
        all.lines().filter_map(|line| Some(&line.strip_prefix(source)?[..2])).collect()
    };
    let (known, searched) = (moves("book "), moves("search "));
    assert_eq!((known.len(), known.len() + searched.len()), (2, position.legal_moves().count()));
}

#[test]
fn the_book_varies_by_seed_and_repeats_with_it_unless_it_is_off() {
    let play = |options: &str, seed: u64| {
        let options = format!("gtp --depth 1 --threads 1 --hash 1 --seed {seed} {options}");
        succeed(&options, &"genmove b\ngenmove w\n".repeat(2))
    };
    let variety = |options| (0..6).map(|seed| play(options, seed)).collect::<BTreeSet<_>>().len();
    assert!(variety("") > 1);
    assert_eq!(variety("--no-book"), 1);
    assert_eq!(play("", 1), play("", 1));
}

#[test]
fn what_was_assumed_of_a_typed_board_is_said() {
    let board = Position::START.to_string().replace(" X", " 0");
    let shown = run(&format!("book show '--after={board}'"), "");
    assert!(shown.stderr.starts_with("warning: --after: "), "{}", shown.stderr);
}

#[test]
fn wrong_files_and_options_are_refused() {
    let (_folder, file) = scratch();
    let (book, missing) = (file("mine"), file("no/such"));
    succeed(&format!("book export {book}"), "");
    assert_eq!(succeed(&format!("book show {book}"), ""), succeed("book show", ""));
    for (arguments, status, cause) in [
        (format!("book export {book}"), 1, "mine: exists"),
        (format!("book build {book} --eval classic --positions 1"), 1, "another evaluator"),
        (format!("book merge {book} tests/fixtures/version1.book"), 1, "version1.book: its scores"),
        (format!("book merge {book} tests/fixtures/version2.book"), 1, "version2.book: its scores"),
        (format!("book deepen {book}"), 2, "--depth"),
        (format!("book deepen {missing} --depth 3"), 1, "such: "),
        (format!("book build {book} --positions 1 --shard 3/2"), 2, "expected K/N"),
        (format!("book build {missing} --positions 1"), 1, "folder does not exist"),
        (format!("book add {book} {missing}"), 1, "such: "),
        (format!("gtp --book {missing}"), 1, "such: "),
        (format!("gtp --book {book} --no-book"), 2, "cannot be used with"),
        ("book show Cargo.toml".to_owned(), 1, "Cargo.toml: not an outflank book"),
        ("book show --after f5f5".to_owned(), 2, "taken"),
    ] {
        let refused = run(&arguments, "");
        assert_eq!(refused.status, Some(status), "{arguments}");
        assert!(refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn only_an_analysis_without_limits_uses_the_book() {
    let certainty = |options: &str| {
        let finished = run(&format!("analyze f5 --format jsonl --hash 1 {options}"), "");
        finished.objects()[0]["certainty"].as_str().unwrap().to_owned()
    };
    assert_eq!(certainty(""), "book");
    for options in
        ["--depth 2", "--nodes 100", "--time 0.01", "--level 7", "--no-book", "--eval classic"]
    {
        assert!(certainty(options).starts_with("depth"), "{options}");
    }
    let reviewed = |options: &str| succeed(&format!("review f5d6 --format tsv {options}"), "");
    assert!(reviewed("").contains("\tbook\t"));
    assert!(!reviewed("--no-book").contains("book") && !reviewed("--depth 2").contains("book"));

    let hints = |options: &str| succeed(&format!("gtp --hash 1 {options}"), "outflank-analyze\n");
    assert!(hints("").contains("certainty book"));
    assert!(hints("--depth 2").contains("certainty estimate depth 2"));
}

#[test]
fn a_book_that_an_analysis_cannot_use_gets_a_warning() {
    let (_folder, file) = scratch();
    let book = file("book");
    succeed(&format!("book build {book} --depth 2 --positions 5 --eval classic --hash 1"), "");
    for (options, cause) in [("--depth 2", "under a limit"), ("", "from another evaluator")] {
        let finished = run(&format!("review f5 --book {book} {options}"), "");
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
}
