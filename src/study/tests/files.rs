//! Opening files on the board.

use super::*;

#[test]
fn a_file_gives_its_good_games_and_names_its_faults() {
    let reply = opened("f5d6\nf5f5\n(;GM[2];B[f5](;W[d6])(;W[f6];B[a1];W[a2]))\n");
    assert_eq!(reply["games"].as_array().unwrap().len(), 2);
    let notices = reply["notices"].to_string();
    assert!(notices.contains("line 2") && notices.contains("1 variation cut short"), "{notices}");
    for (text, cause) in [("", "no game"), ("f5f5", "line 1"), (&"f5\n".repeat(20_001), "limit")] {
        assert!(opened(text)["message"].as_str().unwrap().contains(cause));
    }
}

fn opened_files(files: &[(&str, &[u8])]) -> Value {
    let listed: Vec<_> =
        files.iter().map(|it| json!({"name": it.0, "bytes": it.1.len()})).collect();
    let mut request = format!("{}\n", json!({"type": "open", "pasted": false, "files": listed}));
    request.extend(files.iter().flat_map(|it| it.1).map(|&byte| char::from(byte)));
    serde_json::from_str(&answer(request.as_bytes())).unwrap()
}

#[test]
fn files_that_come_together_give_all_their_games_with_wthors_names() {
    let header = [20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0];
    let games = [&header[..], &[0, 0, 0, 0, 1, 0, 40, 40, 56], &[0; 59]].concat();
    let players = [&header[..], b"Ann", &[0; 17], b"Bo", &[0; 18]].concat();
    let events = [&header[..], b"Paris", &[0; 21]].concat();
    let reply = opened_files(&[
        ("WTHOR.JOU", &players),
        ("2024.wtb", &games),
        ("bad.txt", b"f5f5"),
        ("club.txt", b"c4"),
        ("wthor.trn", &events),
    ]);
    let titles: Vec<_> = reply["games"].as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["Ann against Bo, 40-24 (Paris)", "c4, unfinished"]);
    assert!(reply["notices"].to_string().starts_with(r#"["bad.txt: line 1"#), "{reply}");
    assert!(opened_files(&[("a.wtb", &games)])["notices"].to_string().contains("together"));
    assert!(opened_files(&[("a.jou", &players)])["message"].to_string().contains("together"));
}

#[test]
fn no_message_of_the_reader_names_an_option_on_the_page() {
    assert!(opened(&ENDING[..64])["message"].as_str().unwrap().ends_with("under Open"));
    let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/notation")];
    let mut reworded = 0;
    while let Some(path) = folders.pop() {
        if path.is_dir() {
            let entries = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
            folders.extend(entries.filter(|path| !path.ends_with("tests")));
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let on_the_page = for_the_page(line.to_owned());
            reworded += usize::from(on_the_page != line);
            // Advice on another command names that command, and its options are right.
            let is_for_another = line.contains("`outflank ") || line.contains("that command");
            let names_one =
                on_the_page.split(" --").skip(1).any(|it| it.starts_with(char::is_lowercase));
            assert!(!names_one || is_for_another || path.ends_with("selfplay.rs"), "{line}");
        }
    }
    assert!(reworded > 10, "{reworded}");
}
