//! Tags inside a GGF comment: `CO[outflank:EV=Spring Open|RO=3]`.
//!
//! NBoard stops reading at any tag that it does not know, but ignores what a comment says. So every
//! other tag is written there. A `|` in a value is doubled.

const MARK: &str = "outflank:";

/// The value of the comment that holds these tags, whose values are already escaped.
pub(super) fn pack(tags: &[(&str, String)]) -> Option<String> {
    let packed = |(key, value): &(&str, String)| format!("{key}={}", value.replace('|', "||"));
    match tags {
        [] => None,
        [("CO", own)] if !own.starts_with(MARK) => Some(own.clone()),
        _ => Some(MARK.to_owned() + &tags.iter().map(packed).collect::<Vec<_>>().join("|")),
    }
}

/// The tags in a comment, unless it is an ordinary one.
pub(super) fn unpack(comment: &str) -> Option<Vec<(String, String)>> {
    let mut characters = comment.strip_prefix(MARK)?.chars().peekable();
    let mut entries = vec![String::new()];
    while let Some(character) = characters.next() {
        if character == '|' && characters.next_if_eq(&'|').is_none() {
            entries.push(String::new());
        } else {
            entries.last_mut()?.push(character);
        }
    }
    let tag = |entry: &String| entry.split_once('=').map(|(key, value)| (key.into(), value.into()));
    entries.iter().map(tag).collect()
}
