//! The names of openings. A name belongs to a position, so it holds in every mirror image and for
//! every order of moves that leads there.

use std::sync::LazyLock;

use crate::board::{Position, Symmetry};
use crate::game::Game;

/// After a comment and a header, each line has a transcript, a tab and a name.
const CATALOGUE: &str = include_str!("../../assets/opening-names.tsv");
/// No named position has fewer empties. A later position thus costs no look-up, and a pipe of
/// endgames never builds the table.
const FEWEST_EMPTIES: u32 = 39;

/// Every image of every opening, sorted by its board. A search of these is quicker than one hash.
static NAMES: LazyLock<Vec<(Position, &str)>> = LazyLock::new(|| {
    let images = |(position, name): (Position, _)| {
        Symmetry::all().map(move |symmetry| (symmetry.position(position), name))
    };
    let mut names = Vec::from_iter(catalogue().flat_map(images));
    names.sort_unstable_by_key(|(position, _)| position.board());
    names
});

fn catalogue() -> impl Iterator<Item = (Position, &'static str)> {
    let rows = CATALOGUE.lines().filter_map(|line| line.split_once('\t')).skip(1);
    rows.map(|(moves, name)| {
        let play = |position: Position, at: usize| position.play(moves[at..at + 2].parse().ok()?);
        let end = (0..moves.len()).step_by(2).try_fold(Position::START, play);
        (end.expect("a test plays every opening"), name)
    })
}

impl Position {
    /// The name of the opening that ends in just this position.
    pub(crate) fn opening(&self) -> Option<&'static str> {
        if self.empties() < FEWEST_EMPTIES {
            return None;
        }
        let place = NAMES.binary_search_by_key(&self.board(), |(it, _)| it.board()).ok()?;
        Some(NAMES[place]).filter(|(position, _)| position == self).map(|(_, name)| name)
    }
}

/// The name of the last of these positions that has one.
pub(crate) fn last_opening(positions: &[Position]) -> Option<&'static str> {
    positions.iter().rev().find_map(Position::opening)
}

impl Game {
    /// The name of the last opening that the game passed through, in any mirror image and by any
    /// order of moves. The names are from Robert Gatliff's catalogue.
    ///
    /// ```
    /// use outflank::Game;
    ///
    /// assert_eq!("f5d6c3d3c4".parse::<Game>()?.opening(), Some("Tiger"));
    /// assert_eq!("c4e3f6e6f5g6".parse::<Game>()?.opening(), Some("Aubrey"));
    /// assert_eq!("f5".parse::<Game>()?.opening(), None);
    /// # Ok::<(), outflank::notation::ReadError>(())
    /// ```
    pub fn opening(&self) -> Option<&'static str> {
        last_opening(self.positions())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_77_names_has_a_position_of_its_own_in_every_image() {
        assert_eq!(catalogue().count(), 77);
        for (position, name) in catalogue() {
            for symmetry in Symmetry::all() {
                assert_eq!(symmetry.position(position).opening(), Some(name));
            }
        }
    }

    #[test]
    fn a_name_holds_for_a_transposition_and_until_the_next_one() {
        let game = |moves: &str| moves.parse::<Game>().unwrap();
        assert_eq!(game("f5d6c4d3c3").position(), game("f5d6c3d3c4").position());
        assert_eq!(game("f5d6c4d3c3").opening(), Some("Tiger"));
        assert_eq!(game("f5d6c3d3c4f4").opening(), Some("Tiger"));
        assert_eq!(game("f5d6c3d3c4f4f6").opening(), Some("Stephenson"));
        assert_eq!(Game::new(game("f5d6c3d3c4f4").position()).opening(), None);
    }
}
