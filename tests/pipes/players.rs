//! `--player`, `--genome` and `--seed`.

use outflank::Position;

use crate::harness::{board_line, find_position, random_game, run, true_score};

const NAMES: [&str; 7] = ["random", "greedy", "frey", "smart", "minimax", "alphabeta", "applet"];

#[test]
fn each_player_makes_the_same_move_in_analyze_and_in_both_protocols() {
    let game = random_game(1, 40);
    let (board, side) = (board_line(game.position()), game.position().side_to_move());
    let ggf = outflank::notation::Format::Ggf.write(&game.into());
    let colour = if side == outflank::Side::Black { "b" } else { "w" };
    let gtp = format!("outflank-set_position {board}genmove {colour}\n");
    let nboard = format!("nboard 2\nset game {ggf}\ngo\n");
    let choosers = NAMES[1..6].iter().map(|name| format!("--player {name}"));
    for options in choosers.chain(["--genome assets/reference-genome.txt".to_owned()]) {
        let analyzed = run(&format!("analyze --format tsv {options}"), &board);
        let turn = analyzed.column("move")[0];
        assert_eq!(run(&options, &gtp).stdout, format!("= \n\n= {turn}\n\n"), "{options}");
        let chosen = format!("=== {}/", turn.to_uppercase());
        assert!(run(&options, &nboard).stdout.contains(&chosen), "{options}");
    }
}

#[test]
fn a_seed_repeats_the_random_choices_whatever_the_jobs() {
    let starts = board_line(Position::START).repeat(30);
    let games = "clear_board\ngenmove b\n".repeat(30);
    for name in ["random", "applet"] {
        let analyze = |options| {
            run(&format!("analyze --player {name} --format tsv {options}"), &starts)
                .column("move")
                .concat()
        };
        let first = analyze("--seed 1 --jobs 1");
        assert_eq!(analyze("--seed 1 --jobs 3"), first);
        assert_ne!(analyze("--seed 2"), first);

        let play = |seed| run(&format!("gtp --player {name} --seed {seed}"), &games).stdout;
        assert_eq!(play(1), play(1));
        assert_ne!(play(1), play(2));
        assert!(["d3", "c4", "f5", "e6"].iter().all(|turn| play(1).contains(turn)));
    }
}

#[test]
fn only_a_search_to_the_end_is_called_exact() {
    let position = find_position(7, |position| position.legal_moves().count() > 1);
    for name in NAMES {
        let analyzed =
            run(&format!("analyze --player {name} --format jsonl"), &board_line(position));
        let object = &analyzed.objects()[0];
        assert_eq!(object["exact"], name == "applet");
        assert!(name != "applet" || object["score"] == true_score(position));
    }
}

#[test]
fn weights_reach_the_players_that_search() {
    let board = board_line(random_game(2, 30).position());
    let score = |options| {
        run(&format!("analyze --player alphabeta --format jsonl {options}"), &board).objects()[0]["score"].clone()
    };
    assert_eq!(score("--weights assets/classic.toml"), score(""));
    assert_ne!(score("--weights assets/classic-untuned.toml"), score(""));
}

#[test]
fn options_that_do_not_fit_are_refused() {
    for (options, status, cause) in [
        ("--player nobody", 2, "frey"),
        ("--level 11", 2, "from 1 to 10"),
        ("--level 3 --player frey", 2, "not a classic player"),
        ("--player evolved", 2, "needs --genome"),
        ("--player frey --genome any.txt", 2, "for --player evolved only"),
        ("--player applet --eval network", 2, "classic evaluator only"),
        ("--player minimax --weights assets/network.weights", 1, "holds a network"),
        ("--genome missing.txt", 1, "missing.txt: "),
        ("--genome assets/classic.toml", 1, "classic.toml: not an outflank genome"),
    ] {
        for command in ["gtp", "analyze"] {
            let refused = run(&format!("{command} {options}"), "");
            assert_eq!(refused.status, Some(status), "{options}");
            assert!(refused.stderr.contains(cause), "{}", refused.stderr);
        }
    }
}

#[test]
fn every_subcommand_that_searches_records_takes_a_seed_and_no_book() {
    for command in ["analyze", "solve", "review"] {
        assert_eq!(run(&format!("{command} --seed 1 --no-book"), "").status, Some(0), "{command}");
    }
}

/// Egaroucid's match scripts append these two to an engine's command.
#[test]
fn the_level_and_the_threads_have_short_flags() {
    let moves = "genmove b\ngenmove w\n".repeat(4);
    let short = run("--seed 1 -l 3 -t 1", &moves);
    assert_eq!(short.status, Some(0), "{}", short.stderr);
    assert_eq!(short.stdout, run("--seed 1 --level 3 --threads 1", &moves).stdout);
}
