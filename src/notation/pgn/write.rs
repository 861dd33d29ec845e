//! Writing PGN, and the words of its `Termination` tag.

use super::moves::COMMANDS;
use crate::board::{Position, Side};
use crate::game::tree::{NodeId, ROOT, Tree};
use crate::notation::characters::fold;
use crate::notation::fen;
use crate::notation::record::{Ending, Outcome, Record, TERMINATION};
use crate::notation::tags::{COMMENT_CODES, Dialect, duration_text, encode, for_black};

/// Pairs of moves on a written line, which keeps it within 80 columns.
const PAIRS_PER_LINE: usize = 6;
/// A line that a comment has made longer than this is broken before the next move.
const COLUMNS_WITH_COMMENTS: usize = 60;

/// Passes are written `pass`, because a closing `--` would be read as padding.
pub(in crate::notation) fn write(record: &Record) -> String {
    let result = result_text(record.outcome());
    let mut tags = Dialect::Pgn.tags_to_write(&record.metadata);
    tags.push(("Result", result.clone()));
    if let Some(ending) = record.metadata.ending
        && record.metadata.tag(TERMINATION).is_none()
    {
        tags.push((TERMINATION, termination(ending).to_owned()));
    }
    if record.game.start() != Position::START {
        tags.push(("FEN", fen::write(&record.game.start())));
    }
    let tags: String = tags.iter().map(|(key, value)| format!("[{key} \"{value}\"]\n")).collect();
    let mut moves = String::new();
    let tree = record.tree();
    write_annotation(&tree, ROOT, &mut moves);
    if !moves.is_empty() {
        moves = moves.trim_start().to_owned() + "\n";
    }
    write_line(&tree, tree[ROOT].children.first().copied(), 0, &mut moves);
    format!("{tags}\n{moves}{result}")
}

/// Writes the line that begins with the move to `next`. `before` counts the moves before that one.
fn write_line(tree: &Tree, mut next: Option<NodeId>, mut before: usize, text: &mut String) {
    let mut is_resumed = true;
    while let Some((node, (_, turn))) = next.and_then(|node| Some((node, tree[node].origin?))) {
        let annotation = &tree[node].annotation;
        let introduction = (!annotation.introduction.is_empty())
            .then(|| comment_text(&annotation.introduction) + " ");
        // Anywhere but at the start of a side line, only the number sets it off from the last move.
        let opens_side_line = text.ends_with('(');
        text.extend(introduction.as_deref().filter(|_| opens_side_line));
        match before % 2 {
            0 => *text += &format!("{}. ", before / 2 + 1),
            _ if is_resumed || introduction.is_some() => {
                *text += &format!("{}... ", before / 2 + 1)
            }
            _ => {}
        }
        text.extend(introduction.as_deref().filter(|_| !opens_side_line));
        *text += &turn.to_string();
        write_annotation(tree, node, text);
        let has_comment = text.ends_with('}');
        next = tree[node].children.first().copied();
        let ends_a_pair = before % 2 == 1 || next.is_none();
        let is_full = ends_a_pair && (before / 2 + 1).is_multiple_of(PAIRS_PER_LINE)
            || has_comment
                && text.rsplit('\n').next().is_some_and(|it| it.len() > COLUMNS_WITH_COMMENTS);
        text.push(if is_full { '\n' } else { ' ' });
        let alternatives = tree.alternatives(node);
        for &alternative in alternatives {
            text.push('(');
            write_line(tree, Some(alternative), before, text);
            text.pop();
            *text += ")\n";
        }
        (before, is_resumed) = (before + 1, has_comment || !alternatives.is_empty());
    }
}

/// Writes what follows a move, with a blank before each part. The commands have braces of their
/// own, so that the comment reads back exactly.
fn write_annotation(tree: &Tree, node: NodeId, text: &mut String) {
    let annotation = &tree[node].annotation;
    if annotation.is_empty() {
        return;
    }
    text.extend(annotation.marks.iter().map(|mark| format!(" ${}", mark.0)));
    let [evaluation, time, property] = COMMANDS;
    let mover = tree[tree.parent(node)].position.side_to_move();
    let mut commands = Vec::new();
    commands
        .extend(annotation.evaluation.map(|it| format!("[{evaluation}{}]", for_black(it, mover))));
    commands.extend(annotation.time.map(|it| format!("[{time}{}]", duration_text(it, true))));
    for (key, value) in annotation.properties.iter().filter(|(key, _)| Dialect::Sgf.allows(key)) {
        let value = encode(value, COMMENT_CODES, |character, _| "\n\r[]}".contains(character));
        commands.push(format!("[{property}{key} {value}]"));
    }
    if !commands.is_empty() {
        *text += &format!(" {{{}}}", commands.join(" "));
    }
    if !annotation.comment.is_empty() {
        text.extend([" ", &comment_text(&annotation.comment)]);
    }
}

/// The comment in its braces. PGN has no escapes there, so what would close the comment, or pass
/// for a command, a tag or a line to skip, is written as a code.
fn comment_text(comment: &str) -> String {
    let needs_code = |character, rest: &str| match character {
        '\n' => {
            let mut next_line =
                rest.chars().map(fold).skip_while(|it| matches!(it, ' ' | '\t' | '\x0c'));
            matches!(next_line.next(), Some('[' | '%'))
        }
        '[' => COMMANDS.iter().any(|command| rest.starts_with(command)),
        _ => matches!(character, '\r' | '}'),
    };
    let text = encode(comment, COMMENT_CODES, needs_code);
    // The reader takes one blank off each end of a padded comment.
    let padding =
        if text.len() > 1 && text.starts_with(' ') && text.ends_with(' ') { " " } else { "" };
    format!("{{{padding}{text}{padding}}}")
}

fn result_text(outcome: Option<Outcome>) -> String {
    match (outcome, outcome.and_then(Outcome::winner)) {
        (Some(Outcome::Margin(margin)), _) if margin % 2.0 == 0.0 && margin.abs() <= 64.0 => {
            format!("{}-{}", 32.0 + margin / 2.0, 32.0 - margin / 2.0)
        }
        (_, Some(Side::Black)) => "1-0".to_owned(),
        (_, Some(Side::White)) => "0-1".to_owned(),
        (_, None) => "*".to_owned(),
    }
}

pub(in crate::notation) fn termination(ending: Ending) -> &'static str {
    match ending {
        Ending::Resignation => "resignation",
        Ending::Timeout => "time forfeit",
        Ending::Agreement => "agreement",
    }
}

/// The standard has `time forfeit`, and sites write anything from `time` to `Ann won on time`. The
/// last word counts, so that no name is taken for an ending.
pub(super) fn ending(text: &str) -> Option<Ending> {
    match text.to_ascii_lowercase().trim_end_matches(" forfeit").rsplit(' ').next()? {
        "resignation" | "resign" | "resigned" => Some(Ending::Resignation),
        "time" | "timeout" => Some(Ending::Timeout),
        "agreement" => Some(Ending::Agreement),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_are_read_as_we_and_others_write_them() {
        for known in [Ending::Resignation, Ending::Timeout, Ending::Agreement] {
            assert_eq!(ending(termination(known)), Some(known));
        }
        assert_eq!(ending("Ann won on time"), Some(Ending::Timeout));
        assert_eq!((ending("normal"), ending("Time won")), (None, None));
    }
}
