//! Games between two genomes.

use crate::app::learn::opening::random_opening;
use crate::board::kernel::{Cpu, Kernel, with_kernel};
use crate::board::{Position, Side};
use crate::player::classic::Genome;
use crate::util::random::Random;

/// Each game begins with this many random moves: enough for thousands of openings, and too few to
/// decide it.
const OPENING_PLIES: u32 = 6;

/// A game that an individual has to play.
pub(super) struct Pairing<'a> {
    /// The individual's colour.
    pub side: Side,
    pub opponent: &'a Genome,
    pub start: Position,
}

impl<'a> Pairing<'a> {
    pub fn new(side: Side, opponent: &'a Genome, random: &mut Random) -> Pairing<'a> {
        Pairing { side, opponent, start: random_opening(random, OPENING_PLIES) }
    }

    /// The individual's final margin.
    #[inline(always)]
    fn play(&self, kernel: impl Kernel, individual: &Genome) -> i32 {
        let mut board = self.start.board();
        let mut has_the_move = self.start.side_to_move() == self.side;
        loop {
            let moves = kernel.moves(board);
            board = if moves != 0 {
                let mover = if has_the_move { individual } else { self.opponent };
                kernel.play(board, mover.choose(kernel, board, moves))
            } else if kernel.moves(board.passed()) != 0 {
                board.passed()
            } else {
                return if has_the_move { board.final_margin() } else { -board.final_margin() };
            };
            has_the_move = !has_the_move;
        }
    }
}

/// The sum of an individual's margins in all the games.
pub(super) fn total_margin(cpu: Cpu, individual: &Genome, pairings: &[Pairing<'_>]) -> i32 {
    let play = |pairing: &Pairing<'_>| {
        with_kernel!(cpu, |kernel| kernel.enter(
            #[inline(always)]
            || pairing.play(kernel, individual)
        ))
    };
    pairings.iter().map(play).sum()
}
