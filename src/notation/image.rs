//! Turning and mirroring a record.

use super::names::capitals;
use super::record::Record;
use super::sgf;
use crate::board::{Move, Square, Symmetry};
use crate::game::Game;
use crate::game::tree::{NodeId, ROOT, Tree};

/// Which of the eight images of a record is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Image {
    By(Symmetry),
    /// The one whose first disc is placed on f5, as in WTHOR and in lists of openings. A record
    /// that has no such image stays as it is.
    BeginningWithF5,
}

impl Image {
    /// Turns are clockwise, and a mirror in a diagonal is named by the corners that stay.
    pub const NAMES: [(&str, Image); 8] = [
        ("f5", Image::BeginningWithF5),
        ("rotate-90", Image::By(Symmetry::QUARTER_TURN)),
        ("rotate-180", Image::By(Symmetry::new(false, 2))),
        ("rotate-270", Image::By(Symmetry::new(false, 3))),
        ("mirror-left-right", Image::By(Symmetry::LEFT_TO_RIGHT)),
        ("mirror-top-bottom", Image::By(Symmetry::TOP_TO_BOTTOM)),
        ("mirror-a1-h8", Image::By(Symmetry::new(true, 0))),
        ("mirror-a8-h1", Image::By(Symmetry::new(true, 2))),
    ];

    /// The record with all its lines, scored moves, komi bids and marked squares moved. The text of
    /// its comments stays as it is.
    pub fn of(self, mut record: Record) -> Record {
        let Some(symmetry) = self.symmetry_for(&record.game) else { return record };
        let (tree, start) = (record.tree(), record.game.start());
        let mut image = Tree::of(&Game::new(symmetry.position(start)));
        copy(&tree, ROOT, &mut image, ROOT, symmetry);
        record.set_tree(image);
        record.scores.iter_mut().for_each(|(turn, _)| *turn = symmetry.turn(*turn));
        for (key, value) in &mut record.metadata.tags {
            sgf::move_points(key, value, symmetry);
            // A bid in GGF is a move, with its evaluation after a slash.
            let (written, rest) = value.split_at(value.find('/').unwrap_or(value.len()));
            if let ("KB" | "KW", Ok(turn)) = (key.as_str(), written.parse()) {
                *value = capitals(symmetry.turn(turn)) + rest;
            }
        }
        record
    }

    fn symmetry_for(self, game: &Game) -> Option<Symmetry> {
        if let Image::By(symmetry) = self {
            return Some(symmetry);
        }
        let first = *game.moves().iter().find(|&&turn| turn != Move::Pass)?;
        let f5 = Move::Place(Square::new(5, 4)?);
        Symmetry::all().find(|&symmetry| symmetry.turn(first) == f5)
    }
}

/// Copies a node and all that follows it to `place`, which holds the image of its position.
fn copy(tree: &Tree, node: NodeId, image: &mut Tree, place: NodeId, symmetry: Symmetry) {
    let annotation = image.annotation_mut(place);
    annotation.clone_from(&tree[node].annotation);
    annotation
        .properties
        .iter_mut()
        .for_each(|(key, value)| sgf::move_points(key, value, symmetry));
    for (turn, child) in tree.continuations(node) {
        let next = image.add(place, symmetry.turn(turn));
        let next = next.expect("the rules are the same in every image");
        copy(tree, child, image, next, symmetry);
    }
}
