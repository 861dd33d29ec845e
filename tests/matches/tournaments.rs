//! Fields of engines. Our levels serve as those, since their games depend only on the seed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Folder, Run, engine};

const FIELD: &str = "--levels 1-3 --games 6 --seed 1";

/// The games as who played which moves.
fn games(run: &Run) -> BTreeSet<String> {
    let keys = ["game", "black", "white", "moves"];
    run.games.iter().map(|game| json!(keys.map(|key| &game[key])).to_string()).collect()
}

/// One key of each engine, best first.
fn column(run: &Run, key: &str) -> Value {
    run.summary["standings"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn table(run: &Run) -> [Value; 5] {
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    ["name", "games", "points", "elo", "elo_error"].map(|key| column(run, key))
}

#[test]
fn every_pairing_plays_each_opening_with_both_colours_before_any_plays_the_next() {
    let folder = Folder::new();
    let run = folder.tournament(&[], &format!("{FIELD} --out games")).succeeded();
    assert_eq!(
        (column(&run, "games"), &run.summary["status"]),
        (json!([12, 12, 12]), &json!("complete"))
    );
    for round in run.games.chunks(6) {
        let openings: BTreeSet<_> =
            round.iter().map(|game| &game["moves"].as_str().unwrap()[..16]).collect();
        let colours: BTreeSet<_> =
            round.iter().map(|it| json!([it["black"], it["white"]]).to_string()).collect();
        assert_eq!((openings.len(), colours.len()), (1, 6));
    }
    let first_round: Vec<_> = folder.read("games").lines().take(6).map(str::to_owned).collect();
    folder.write("stopped", &first_round[..4].join("\n"));
    assert_eq!(folder.tournament(&[], "--report stopped").summary["scheduled"], 18);
    folder.write("stopped", &first_round.join("\n"));
    let stopped = folder.tournament(&[], "--report stopped");
    assert_eq!(
        (column(&stopped, "games"), &stopped.summary["status"]),
        (json!([4, 4, 4]), &json!("partial"))
    );
}

#[test]
fn jobs_shards_and_interruptions_change_neither_games_nor_table() {
    let folder = Folder::new();
    let whole = folder.tournament(&[], &format!("{FIELD} --out whole"));
    for shard in 1..=2 {
        folder.tournament(&[], &format!("{FIELD} --jobs 3 --shard {shard}/2 --out part{shard}"));
    }
    let pooled = folder.tournament(&[], "--report part2 part1");
    assert_eq!((games(&pooled), table(&pooled)), (games(&whole), table(&whole)));
    folder.tournament(&[], "--report part1 whole").assert_refused(1, "has been counted already");

    folder.tournament(&[], "--levels 1-3 --games 2 --seed 1 --out again");
    let twice = folder.tournament(&[], "--report whole again");
    assert_eq!(table(&twice)[3..], table(&whole)[3..]);
    assert_eq!(twice.summary["repeated_pairs"], 3);
    let notes = twice.summary["notes"].to_string();
    assert!(notes.contains("3 whole pairs repeated"), "{notes}");

    let file = folder.read("whole");
    let cut = file.match_indices('\n').nth(6).unwrap().0 + 100;
    folder.write("torn", &file[..cut]);
    let resumed = folder.tournament(&[], "--levels 1-3 --games 6 --out torn --resume");
    assert_eq!((resumed.games.len(), table(&resumed)), (11, table(&whole)));
    assert_eq!(games(&folder.tournament(&[], "--report torn")), games(&whole));
}

#[test]
fn repeats_change_no_rating_whoever_was_first_and_even_without_their_partners() {
    let folder = Folder::new();
    // Neither may win every game, or there would be no rating.
    let [one, two] = [2, 3].map(|depth| engine("gtp", depth));
    let options = "--openings openings --seed 1";
    folder.run(&[&one, &two], &format!("{options} --games 12 --out once")).succeeded();
    folder.run(&[&two, &one], &format!("{options} --games 26 --out more")).succeeded();
    folder.write("more", &folder.read("more").lines().take(25).collect::<Vec<_>>().join("\n"));
    let once = table(&folder.tournament(&[], "--report once"));
    assert!(once[3][0].is_f64());
    let pooled = folder.tournament(&[], "--report once more");
    assert_eq!((&table(&pooled)[3..], &pooled.summary["repeated_pairs"]), (&once[3..], &json!(12)));
}

#[test]
fn an_engine_is_added_without_replaying_the_rest() {
    let folder = Folder::new();
    let [one, two, new] = [1, 2, 3].map(|depth| engine("gtp", depth));
    let options = "--games 2 --out games --resume";
    folder.run(&[&two, &one], options).succeeded();
    let gauntlet = folder.tournament(&[&new, &one, &two], &format!("{options} --gauntlet"));
    assert_eq!((gauntlet.games.len(), column(&gauntlet, "games")), (4, json!([4, 4, 4])));
    assert_eq!(folder.tournament(&[&one, &two, &new], options).succeeded().games.len(), 0);

    let before = folder.read("games");
    folder.tournament(&[&one, &new], options).assert_refused(1, "the field lacks");
    for (change, message) in [
        ("--set 1:passes=send", "passes is \"send\", not null"),
        ("--stall-timeout 9", "stall_timeout is 9"),
    ] {
        folder
            .tournament(&[&one, &two, &new], &format!("{options} {change}"))
            .assert_refused(1, message);
    }
    assert_eq!(folder.read("games"), before);
}

#[test]
fn a_report_pools_matches_of_any_version_by_name() {
    let folder = Folder::new();
    folder.write("old", include_str!("../fixtures/version1.ggf"));
    let greedy = "outflank --player greedy";
    folder.play(
        &engine("gtp", 1),
        &format!("--games 2 --out new --first 'name={greedy}' --second name=other"),
    );
    let run = folder.tournament(&[], &format!("--report old new --anchor '{greedy}=1000'"));
    let elos: Vec<_> = column(&run, "elo")
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_f64().unwrap().round())
        .collect();
    assert_eq!(
        (elos, &column(&run, "name")[0]),
        (vec![1191.0, 1000.0, 1000.0], &json!("outflank --player random --seed 1"))
    );
    assert!(run.summary["notes"].to_string().contains("2 different settings"));

    folder.play(&engine("gtp", 1), "--games 2 --out apart");
    let split = folder.tournament(&[], "--report old apart").succeeded();
    assert_eq!(column(&split, "elo"), json!([null, null, null, null]));
    assert!(split.summary["notes"].to_string().contains("unconnected parts"));
}

#[test]
fn levels_with_a_fraction_are_listed_stored_and_resumed() {
    let (folder, field) =
        (Folder::new(), "--levels 1.1-1.6:0.5,1.50 --games 2 --seed 1 --out games");
    let played = folder.tournament(&[], field);
    let mut names = column(&played, "name").as_array().unwrap().clone();
    names.sort_by_key(|name| name.to_string());
    assert_eq!(names, ["level 1.1", "level 1.5", "level 1.6"]);
    let resumed = folder.tournament(&[], &format!("{field} --resume"));
    assert_eq!(column(&resumed, "points"), column(&played, "points"));
}

#[test]
fn a_gauntlet_places_its_engine_on_the_ladder_and_a_perfect_score_has_no_number() {
    let folder = Folder::new();
    let run = folder.tournament(
        &[&engine("gtp", 4)],
        "--gauntlet --levels 1,9 --games 4 --seed 1 --set 1:name=agent",
    );
    assert_eq!(
        (column(&run, "name"), column(&run, "games")),
        (json!(["level 9", "agent", "level 1"]), json!([4, 8, 4]))
    );
    assert_eq!(column(&run, "elo"), json!([null, null, null]));
    let notes = run.summary["notes"].to_string();
    assert!(
        notes.contains("level 9 has a perfect score") && notes.contains("agent is at"),
        "{notes}"
    );
    assert!(column(&run, "ladder_elo")[1].is_f64());
    let sweep = folder.tournament(&[&engine("gtp", 4)], "--levels 1 --games 2 --seed 1");
    assert!(sweep.summary["notes"].to_string().contains("is above level 1"));
}

#[test]
fn no_job_has_more_than_two_engines() {
    let folder = Folder::new();
    let counted =
        format!(r#"sh -c 'echo + >>lives; "$@"; echo - >>lives' sh {}"#, engine("gtp", 1));
    folder.tournament(&[counted.as_str(); 6], "--games 2 --jobs 2").succeeded();
    let mut alive = 0;
    for change in folder.read("lives").lines() {
        alive += if change == "+" { 1 } else { -1 };
        assert!(alive <= 4);
    }
    assert_eq!(alive, 0);
}

#[test]
fn levels_share_processes_and_play_as_they_do_in_their_own() {
    let (folder, options) = (Folder::new(), "--games 4 --seed 1 --jobs 1");
    let play = |levels| folder.tournament(&[], &format!("--levels {levels} {options}")).succeeded();
    let pairings = ["1,2.5", "1,4", "1,7", "2.5,4", "2.5,7", "4,7"];
    let apart: BTreeSet<_> = pairings.into_iter().flat_map(|it| games(&play(it))).collect();
    assert_eq!((games(&play("1,2.5,4,7 --log log")), apart.len()), (apart, 24));

    let log = folder.read("log");
    assert_eq!(log.matches("<- boardsize").count(), 2);
    for level in ["1", "2.5", "4", "7"] {
        let line = format!("] level {level} <- outflank-set_level {level}\n");
        assert_eq!(log.matches(&line).count(), 12, "{level}");
    }
}

#[test]
fn a_field_file_gives_each_engine_its_settings() {
    let folder = Folder::new();
    folder.write("engine", &format!("exec {}", engine("$1", 1)));
    let fixture = include_str!("../fixtures/field1.toml");
    folder.write("field", &format!("\u{feff}{}", fixture.replace('\n', "\r\n")));
    folder.tournament(&[], "--field field --games 2 --log log --set 2:name=B").succeeded();
    let log = folder.read("log");
    assert!(
        ["A <- komi 0", "A <- name", "B <- set depth 2", "TI[61/0]"]
            .iter()
            .all(|it| log.contains(it))
    );

    for (rest, message) in [
        ("depth = 99", "field: line 5: depth: expected a depth"),
        ("name = 1.10", "field: line 5: name: expected a string"),
        ("colour = 'red'", "field: line 5: colour: expected protocol="),
        ("[[engine]]\nname = 'B'", "field: line 5: this engine has no `command"),
        ("[engines]", "field: line 5: unknown field `engines`"),
    ] {
        folder.write("field", &format!("# Mine\n\n[[engine]]\ncommand = 'a'\n{rest}"));
        folder.tournament(&[], "--field field").assert_refused(1, message);
    }
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let folder = Folder::new();
    for (options, status, message) in [
        ("--levels 3", 2, "2 to 500 engines"),
        ("--levels 3-4:0", 2, "levels from 1 to 10"),
        ("--levels 3-11", 2, "levels from 1 to 10"),
        ("--levels 1-2 --set 1:depth=2", 2, "there is no engine 1"),
        ("--levels 1-2 --anchor nobody=0", 2, "the names are: level 1, level 2"),
        ("--levels 1-2 --html openings", 1, "is not a tournament page"),
        ("--levels 1-2 --html games", 1, "a result file"),
        ("--levels 1-3 --field no-such", 1, "no-such: No such file"),
    ] {
        folder.tournament(&[], &format!("{options} --out games")).assert_refused(status, message);
    }
    let ours = engine("gtp", 1);
    folder
        .tournament(&[&ours, &ours, "./missing"], "--out games")
        .assert_refused(1, "cannot start `./missing`");
    assert!(!folder.path("games").exists());
}

#[test]
fn a_name_stays_text_on_the_page() {
    let folder = Folder::new();
    let ours = engine("gtp", 1);
    for _ in 0..2 {
        folder
            .tournament(&[&ours, &ours], "--games 2 --html page --set '1:name=<script>{plot}&'")
            .succeeded();
    }
    let page = folder.read("page");
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;{plot}&amp;"));
    assert_eq!(page.matches("class=\"interval\"").count(), 2);
}
