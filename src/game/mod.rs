//! A game: a start position and the moves played from it.

pub mod tree;

use crate::board::{Move, Position, Side};

/// The discs that a game from the usual start can place, and so the greatest depth of a search.
pub(crate) const MAX_PLIES: u8 = 60;
/// A transcript on each line. Made by `outflank match --generate-openings`; `docs/matches.md` gives
/// the command.
pub(crate) const BALANCED_OPENINGS: &str = include_str!("../../assets/openings.txt");

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The square already holds a disc.
    #[error("the square is taken")]
    Occupied,
    /// The move would turn over no disc.
    #[error("it flips no disc")]
    NoFlips,
    /// A side may pass only when it cannot place a disc.
    #[error("pass while a legal move exists")]
    VoluntaryPass,
    /// Neither side has a move.
    #[error("the game is over")]
    GameOver,
}

impl IllegalMove {
    /// Why a position refuses a move that is known to be illegal.
    pub(crate) fn of(position: &Position, turn: Move) -> IllegalMove {
        match turn {
            _ if position.is_over() => IllegalMove::GameOver,
            Move::Pass => IllegalMove::VoluntaryPass,
            Move::Place(square) if position.disc(square).is_some() => IllegalMove::Occupied,
            Move::Place(_) => IllegalMove::NoFlips,
        }
    }
}

/// A start position and legal moves from it. Every pass is among the moves.
///
/// It parses from one game or board in any [notation](crate::notation), and displays as a
/// transcript.
///
/// ```
/// use outflank::{Game, IllegalMove};
///
/// let mut game: Game = "1. F5 D6".parse()?;
/// game.play("c3".parse()?)?;
/// assert_eq!(game.play("a1".parse()?), Err(IllegalMove::NoFlips));
/// assert_eq!(game.to_string(), "f5d6c3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Game {
        Game { positions: vec![start], moves: Vec::new() }
    }

    /// A game from the usual start, with room for all its moves and a few passes. A reader of whole
    /// games thus saves growing it ten times.
    pub(crate) fn with_room() -> Game {
        const ROOM: usize = MAX_PLIES as usize + 4;
        let mut positions = Vec::with_capacity(ROOM + 1);
        positions.push(Position::START);
        Game { positions, moves: Vec::with_capacity(ROOM) }
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.positions[0]
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The position before each move, and then the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves so far, passes included.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move for the side to move. A refused move changes nothing.
    pub fn play(&mut self, turn: Move) -> Result<(), IllegalMove> {
        let position = self.position();
        let next = position.play(turn).ok_or_else(|| IllegalMove::of(&position, turn))?;
        self.positions.push(next);
        self.moves.push(turn);
        Ok(())
    }

    /// Like [`Game::play`], but first plays a forced pass that the caller left out.
    pub fn play_after_forced_pass(&mut self, turn: Move) -> Result<(), IllegalMove> {
        // A pass is rare, so only a refused move is worth the search for the legal ones.
        let played = self.play(turn);
        if played.is_ok() || turn == Move::Pass || !self.position().must_pass() {
            return played;
        }
        self.play(Move::Pass)?;
        self.play(turn).inspect_err(|_| {
            self.undo();
        })
    }

    /// Takes back the last move or pass, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let turn = self.moves.pop()?;
        self.positions.pop();
        Some(turn)
    }

    /// Black's margin once the game is over. Empty squares go to the winner.
    pub fn result(&self) -> Option<i32> {
        self.position().final_margin(Side::Black)
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::new(Position::START)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;
    use crate::testing::{random_game, seeded};

    #[test]
    fn a_left_out_pass_is_played_only_together_with_a_legal_move() {
        let mut random = seeded(2);
        let mut game = loop {
            let game = random_game(&mut random, 4);
            if game.position().must_pass() {
                break game;
            }
        };
        let before = game.clone();
        let centre = Move::Place(Square::new(3, 3).unwrap());
        assert_eq!(game.play_after_forced_pass(centre), Err(IllegalMove::Occupied));
        assert_eq!(game, before);

        let reply = game.position().play(Move::Pass).unwrap().legal_moves().next().unwrap();
        game.play_after_forced_pass(reply).unwrap();
        assert_eq!([game.undo(), game.undo()], [Some(reply), Some(Move::Pass)]);
        assert_eq!(game, before);
    }

    #[test]
    fn passes_are_refused_unless_forced() {
        assert_eq!(Game::default().play(Move::Pass), Err(IllegalMove::VoluntaryPass));
        let mut finished = random_game(&mut seeded(3), 0);
        assert_eq!(finished.play(Move::Pass), Err(IllegalMove::GameOver));
    }

    #[test]
    fn the_winner_gets_the_empty_squares() {
        let mut discs = [None; 64];
        discs[..13].fill(Some(Side::White));
        assert_eq!(Game::new(Position::new(discs, Side::Black)).result(), Some(-64));
        assert_eq!(Game::default().result(), None);
    }
}
