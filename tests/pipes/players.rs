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

#[test]
fn the_choice_of_a_level_is_marked_in_every_format() {
    let text = run("analyze -l 5 --multipv all", "f5\n");
    assert_eq!(text.stdout.matches("(the choice of level 5)").count(), 1);
    assert!(text.stderr.contains("not a depth") && text.stderr.contains("--depth"));
    assert_eq!(run("analyze -l 5 --format tsv", "f5\n").column("level"), ["5"]);
    let json = run("analyze -l 5 --format jsonl", "f5\n");
    assert_eq!(json.objects()[0]["level"], 5);

    let again = run("analyze --depth 5 --format jsonl", &json.stdout);
    assert!(again.objects()[0].get("level").is_none() && again.stderr.is_empty());
}

#[test]
fn the_options_of_other_engines_get_an_error_that_names_ours() {
    for (arguments, ours) in [
        ("-solve problems.obf", "`outflank solve FILE`"),
        ("-n 2", "--threads N"),
        ("analyze -level 5", "--depth N"),
        ("analyze -l 21", "--depth N"),
        ("solve -l 60", "--depth N"),
        ("gtp -book-usage off", "--no-book"),
        ("gtp -eval eval.egev2", "--weights FILE"),
        ("-h 22", "--hash MB"),
        ("-l 6 -hash 25 -nobook", "--hash MB"),
        ("analyze -depth 5", "write --depth"),
    ] {
        let refused = run(arguments, "");
        assert_eq!(refused.status, Some(2), "{arguments}");
        assert!(refused.stderr.contains(ours), "{arguments}: {}", refused.stderr);
    }
    for arguments in ["-h", "analyze -l 5 --dept 3", "analyze --dept 3 -- -n"] {
        assert!(!run(arguments, "").stderr.contains("Edax"), "{arguments}");
    }
}

#[test]
fn a_request_to_the_library_gets_the_line_of_the_command() {
    use outflank::request::Request;
    use outflank::{Engine, Options, Stop};

    let mut engine = Engine::new(Options::default()).unwrap();
    let (middle, ending) = (random_game(3, 40).to_string(), random_game(3, 16).to_string());
    for (game, command, json) in [
        ("f5d6", "analyze", "{}"),
        ("f5", "analyze --depth 6 --moves f4,f6", r#"{"depth": 6, "moves": ["f4", "f6"]}"#),
        (&middle, "analyze --nodes 9999 --multipv 2", r#"{"nodes": 9999, "multipv": 2}"#),
        (&middle, "analyze -l 2 --seed 5 --multipv all", r#"{"level":2,"seed":5,"multipv":"all"}"#),
        (&ending, "solve", "{}"),
        (&ending, "solve --wld", r#"{"wld": true}"#),
        (&ending, "solve --window -2,4", r#"{"window": [-2, 4]}"#),
        (&ending, "solve --selectivity 87", r#"{"selectivity": 87}"#),
        ("f5d6c3g5", "review", "{}"),
        (&ending, "review --depth 2 --solve-from 17", r#"{"depth": 2, "solve_from": 17}"#),
    ] {
        let task = command.split(' ').next().unwrap().parse().unwrap();
        let (record, request) = (outflank::request::read(game), Request::from_json(json));
        let (record, request) = (record.unwrap().0, request.unwrap());
        let answer = engine.answer(task, &record, &request, &Stop::default(), None).unwrap();
        let printed = run(&format!("{command} --threads 1 --format jsonl"), &format!("{game}\n"));
        let mut objects = [serde_json::to_value(answer).unwrap(), printed.objects().remove(0)];
        for object in &mut objects {
            object.as_object_mut().unwrap().retain(|key, _| key != "record" && key != "seconds");
        }
        assert_eq!(objects[0], objects[1], "{command}");
    }
}
