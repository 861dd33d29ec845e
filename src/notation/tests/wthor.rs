//! WTHOR.

use super::*;
use crate::notation::{Outcome, PerfectPlay, open};

fn header(games: u8, names: u8) -> Vec<u8> {
    vec![20, 24, 10, 13, games, 0, 0, 0, names, 0, 0xe8, 0x07, 8, 0, 24, 0]
}

/// Games in tournament 0 between players 1 and 2, which Black won 40-24 and could have won 42-22.
pub(super) fn database(games: &[&str]) -> Vec<u8> {
    let mut bytes = header(games.len() as u8, 0);
    for moves in games {
        let code = |name: &str| (name.as_bytes()[1] - b'0') * 10 + name.as_bytes()[0] - b'a' + 1;
        bytes.extend([0, 0, 1, 0, 2, 0, 40, 42]);
        bytes.extend(moves.split(' ').map(code).chain(std::iter::repeat(0)).take(60));
    }
    bytes
}

fn name_file(names: &[&[u8]], length: usize) -> Vec<u8> {
    let padded = |name: &&[u8]| [name, &vec![0; length - name.len()][..]].concat();
    [header(0, names.len() as u8), names.iter().flat_map(padded).collect()].concat()
}

#[test]
fn games_load_with_their_scores_and_passes() {
    let record = only_record(database(&[&format!("{BEFORE_PASS} e3")]));
    assert_eq!(record.game, game(&format!("{BEFORE_PASS} pass e3")));
    assert_eq!(record.metadata.result, Some(Outcome::Margin(16.0)));
    assert_eq!(record.metadata.perfect_play, Some(PerfectPlay { empties: 24, margin: 20 }));
    assert_eq!((record.metadata.date.as_deref(), record.metadata.black), (Some("2024"), None));
    let joined = [database(&["f5"]), database(&["d3"])].concat();
    assert_eq!(games(joined), [Ok(game("f5")), Ok(game("d3"))]);
}

#[test]
fn names_come_from_files_beside_the_games_as_far_as_they_go() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("2024.WTB", database(&["f5"]));
    write("Wthor.JOU", name_file(&[b"???", b"Ren\xe9e"], 20));
    write("wth.trn", name_file(&[b"Spring Cup"], 26));
    let metadata = open(folder.path().join("2024.WTB")).unwrap().next().unwrap().unwrap().metadata;
    let names = [metadata.black, metadata.white, metadata.event];
    assert_eq!(names, [Some("Renée".into()), None, Some("Spring Cup".into())]);
}

#[test]
fn faults_name_the_game_and_spare_the_others() {
    let bytes = database(&["f5 a1", "f5", "d3"]);
    let items = games(&bytes[..bytes.len() - 1]);
    assert!(items[0].as_ref().unwrap_err().starts_with("game 1: illegal move a1 at ply 2"));
    assert_eq!(items[1], Ok(game("f5")));
    assert!(items[2].as_ref().unwrap_err().starts_with("game 3: truncated file"));
    assert_eq!(items.len(), 3);

    let changed = |offset: usize, byte| {
        let mut bytes = database(&["f5 d6 c3"]);
        bytes[offset] = byte;
        bytes
    };
    assert_refused(changed(12, 10), "board size 10 not supported");
    assert_refused(changed(13, 1), "WTHOR solitaire puzzles are not supported");
    assert_refused(changed(25, 0), "game 1: unreadable move \"byte 0\" at ply 2");
    assert_refused(changed(4, 0), "game 1: more data follows");
    assert_refused(&bytes[..9], "truncated file");
    assert_refused(name_file(&[b"Ann"], 20), "a WTHOR file of names");
    assert_eq!(only_record(changed(12, 0)).game, game("f5 d6 c3"));
}
