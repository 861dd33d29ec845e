//! Writing a review into the game's tree, beside what the author has written there.
//!
//! Each line of a comment that comes from a review begins with [`SIGNATURE`]. That is how a second
//! review finds the first one's notes, and replaces them instead of adding to them.

use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{alpha1, alphanumeric1, char};
use nom::combinator::{opt, value, verify};
use nom::number::complete::double;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::wording::comparison;
use super::{Grade, Review, ReviewedMove};
use crate::game::Game;
use crate::game::tree::{Mark, NodeId, ROOT, Tree};
use crate::notation::Record;

const SIGNATURE: &str = "outflank: ";
/// The comment on the first move of a better line begins with this, after the signature.
const BETTER: &str = "better, ";
/// The mark for each grade that gets one, and how the comment spells it if the review has added it.
const MARKS: [(Grade, Mark, &str); 2] =
    [(Grade::Mistake, Mark::POOR, " (?)"), (Grade::Blunder, Mark::VERY_POOR, " (??)")];

impl Review {
    /// The record that was reviewed, with notes at each mistake: a comment with the grade and the
    /// scores, a `?` or `??` unless the move has a mark already, and the better line as a
    /// variation. The notes of an earlier review are replaced, and all else stays.
    ///
    /// ```
    /// use outflank::notation::{Format, Record};
    /// use outflank::review::Settings;
    /// use outflank::{Engine, Game, Options};
    ///
    /// let record = Record::from("e6f4e3f6g5d6e7f5c5".parse::<Game>()?);
    /// let review = Engine::new(Options::default())?.review(&record, &Settings::default());
    /// let annotated = review.annotate(&record);
    /// assert!(Format::Pgn.write(&annotated).contains("outflank: blunder"));
    /// assert_eq!(review.annotate(&annotated), annotated);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn annotate(&self, record: &Record) -> Record {
        let mut annotated = without_review(record);
        let mut tree = annotated.tree().into_owned();
        let main_line: Vec<NodeId> = tree.onward(ROOT).skip(1).collect();
        for turn in self.moves.iter().filter(|turn| turn.is_mistake()) {
            let is_played_at = |node: &&NodeId| {
                tree[**node].origin.map(|(before, played)| (tree[before].position, played))
                    == Some((turn.position, turn.played.first_move))
            };
            if let Some(&node) = main_line.iter().find(is_played_at) {
                add_notes(&mut tree, node, turn);
            }
        }
        annotated.set_tree(tree);
        annotated
    }
}

fn add_notes(tree: &mut Tree, node: NodeId, turn: &ReviewedMove) {
    let annotation = tree.annotation_mut(node);
    let own =
        MARKS.iter().find(|&&(grade, ..)| grade == turn.grade() && annotation.marks.is_empty());
    annotation.marks.extend(own.map(|&(_, mark, _)| mark));
    let (grade, spelled) = (turn.grade(), own.map_or("", |&(.., spelled)| spelled));
    annotation.add_comment(&format!("{SIGNATURE}{grade}{spelled}. {}", comparison(turn)));

    let before = tree.parent(node);
    let is_there =
        |(first, other): (_, NodeId)| first == turn.best.first_move && is_better_line(tree, other);
    if tree.continuations(before).any(is_there) {
        return;
    }
    let mut line = Game::new(turn.position);
    if turn.best.moves.iter().all(|&next| line.play(next).is_ok()) {
        tree.append(before, &line, 0);
        let first = *tree[before].children.last().expect("the line was added");
        tree.annotation_mut(first).add_comment(&format!("{SIGNATURE}{BETTER}{}", turn.best.score));
    }
}

fn is_better_line(tree: &Tree, first: NodeId) -> bool {
    tree[first].annotation.comment.strip_prefix(SIGNATURE).is_some_and(|it| it.starts_with(BETTER))
}

/// The record less the notes that a review has added to its main line. A better line in which the
/// author has since written or branched is the author's, and stays.
pub(crate) fn without_review(record: &Record) -> Record {
    let mut tree = record.tree().into_owned();
    for node in tree.onward(ROOT).skip(1).collect::<Vec<_>>() {
        for first in tree.alternatives(node).to_vec() {
            if is_better_line(&tree, first) && is_untouched(&tree, first) {
                tree.remove(first);
            }
        }
        let annotation = tree.annotation_mut(node);
        let mut authors = Vec::new();
        for line in annotation.comment.split('\n') {
            let Ok((rest, mark)) = own_note(line) else {
                authors.push(line);
                continue;
            };
            annotation.marks.retain(|&other| Some(other) != mark);
            authors.extend(Some(rest.trim_start()).filter(|rest| !rest.is_empty()));
        }
        annotation.comment = authors.join("\n");
    }
    let mut record = record.clone();
    record.set_tree(tree);
    record
}

/// Parses the sentences that [`add_notes`] has put at the start of a line, and gives the mark that
/// came with them. Whatever follows is the author's.
fn own_note(line: &str) -> IResult<&str, Option<Mark>> {
    let graded = |(grade, mark, spelled): (Grade, Mark, &'static str)| {
        preceded(
            verify(alpha1, move |it: &str| it == grade.to_string()),
            opt(value(mark, tag(spelled))),
        )
    };
    let [mistake, blunder] = MARKS.map(graded);
    let scores = (tag(". Loses "), double, tag(" disc"), opt(char('s')), tag(": "), double);
    let best = (tag(", where "), alphanumeric1, tag(" gives "), double);
    let certainty = (tag(" ("), is_not("()"), tag(")."));
    delimited(tag(SIGNATURE), mistake.or(blunder), (scores, best, certainty)).parse(line)
}

/// Whether a better line holds nothing but its moves and the review's one comment.
fn is_untouched(tree: &Tree, first: NodeId) -> bool {
    let mut heading = tree[first].annotation.clone();
    let comment = std::mem::take(&mut heading.comment);
    let score = comment.strip_prefix(SIGNATURE).and_then(|it| it.strip_prefix(BETTER));
    score.is_some_and(|score| score.parse::<f64>().is_ok())
        && heading.is_empty()
        && tree.onward(first).all(|node| tree[node].children.len() <= 1)
        && tree.onward(first).skip(1).all(|node| tree[node].annotation.is_empty())
}
