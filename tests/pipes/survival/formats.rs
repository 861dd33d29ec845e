//! Files of earlier and of later releases. Each format's own tests open the other fixtures.

use super::Folder;

#[test]
fn match_results_of_every_format_version_still_open() {
    for version in [1, 2] {
        let command = format!("outflank match --report version{version}.ggf --format jsonl");
        let summary = Folder::new().expect(&command, 0, "").objects().pop().unwrap();
        assert_eq!(
            (&summary["status"], &summary["sprt"]["elo1"]),
            (&"complete".into(), &10.0.into())
        );
        assert_eq!(
            ["wins", "draws", "losses"].map(|key| summary[key].as_u64().unwrap()),
            [1, 0, 3]
        );
    }
}

#[test]
fn a_later_version_of_each_format_is_named_as_such() {
    let folder = Folder::new();
    for (fixture, before_version, command) in [
        ("book", "outflank-book", "book show"),
        ("games", "outflank-games\0\0", "train --out unwritten"),
        ("genome", "outflank-genome ", "gtp --genome"),
        ("ggf", "MV[", "match --report"),
        ("toml", "version = ", "gtp --weights"),
        ("weights-abridged", "outflank-network", "gtp --weights"),
    ] {
        let (mut bytes, mark) = (folder.read(&format!("version1.{fixture}")), before_version);
        let start = bytes.windows(mark.len()).position(|it| it == mark.as_bytes()).unwrap();
        bytes[start + mark.len()] += 8;
        folder.write("later", bytes);
        let text = if fixture == "genome" { "knows, found `9`" } else { "version 9 is unknown" };
        folder.expect(&format!("outflank {command} later"), 1, text);
    }
}
