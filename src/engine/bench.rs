//! The benchmark: a fixed search whose node count is the build's signature.
//!
//! The count is the same on every CPU. A refactor or a pure speed-up leaves it alone.

use super::Engine;
use crate::board::Position;
use crate::game::Game;
use crate::search::{Analysis, Limits};

/// The positions come from games that the engine plays against itself from these first moves.
const OPENINGS: [&str; 3] = ["f5 d6 c3 d3 c4", "f5 f6 e6 f4 g5", "f5 f4 e3 f6 d3"];
const PLAYING_DEPTH: u8 = 3;
const MIDGAME_EMPTIES: [u32; 3] = [50, 40, 30];
const MIDGAME_DEPTH: u8 = 14;
const ENDGAME_EMPTIES: [u32; 2] = [20, 18];
/// `--quick` lowers the midgame depth and the endgames' empties by this much.
const QUICK_SAVING: u8 = 4;

/// The positions of one phase of the game, and how they are searched.
pub(crate) struct Suite {
    pub name: &'static str,
    positions: Vec<Position>,
    limits: Limits,
}

impl Suite {
    /// The midgame suite and the endgame suite, from games that this engine plays.
    pub fn both(engine: &mut Engine, is_quick: bool) -> [Suite; 2] {
        let games = OPENINGS.map(|opening| play(engine, opening));
        let suite = |name, empties: &[u32], limits| {
            let positions = games.iter().flat_map(Game::positions).copied();
            let positions = positions.filter(|it| empties.contains(&it.empties())).collect();
            Suite { name, positions, limits }
        };
        let saving = if is_quick { QUICK_SAVING } else { 0 };
        let endgame_empties = ENDGAME_EMPTIES.map(|empties| empties - u32::from(saving));
        [
            suite("midgame", &MIDGAME_EMPTIES, Limits::depth(MIDGAME_DEPTH - saving)),
            suite("endgame", &endgame_empties, Limits::solve()),
        ]
    }

    /// Searches each position from an empty table.
    pub fn search(&self, engine: &mut Engine) -> impl Iterator<Item = Analysis> {
        self.positions.iter().map(|position| {
            engine.clear();
            engine.search(position, &self.limits)
        })
    }
}

fn play(engine: &mut Engine, opening: &str) -> Game {
    let mut game: Game = opening.parse().expect("the openings are legal");
    let limits = Limits::depth(PLAYING_DEPTH);
    while let Some(best) = engine.search(&game.position(), &limits).best_move() {
        game.play(best).expect("the engine's move is legal");
    }
    game
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Cpu;
    use crate::engine::Options;

    /// What `outflank bench --quick` prints.
    const QUICK_SIGNATURE: u64 = 483_154;

    #[test]
    fn every_kernel_counts_the_signature() {
        for cpu in Cpu::supported() {
            let engine = &mut Engine::on(cpu, Options::default()).unwrap();
            let suites = Suite::both(engine, true);
            let nodes = suites.map(|suite| suite.search(engine).map(|it| it.nodes).sum::<u64>());
            assert_eq!(
                nodes.iter().sum::<u64>(),
                QUICK_SIGNATURE,
                "the {} kernel searches another tree than before. If you meant to change how the \
                 engine plays, put the new count in QUICK_SIGNATURE, and a match in the commit: see \
                 CONTRIBUTING.md",
                cpu.name()
            );
        }
    }
}
