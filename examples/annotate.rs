//! Embeds the engine: scores every move of a game, and names a better one where there is one.
//!
//! ```sh
//! cargo run --release --example annotate -- f5d6c3d3c4f4c5b3c2
//! ```

use std::error::Error;

use outflank::{Engine, Game, Limits, Options};

const SAMPLE_GAME: &str = "f5f6e6f4g5g6g4e7";
const DEPTH: u8 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let game: Game = std::env::args().nth(1).as_deref().unwrap_or(SAMPLE_GAME).parse()?;
    let mut engine = Engine::new(Options::default())?;
    let limits = Limits::depth(DEPTH).for_all_moves();

    for (position, &played) in game.positions().iter().zip(game.moves()) {
        let analysis = engine.search(position, &limits);
        let line = analysis.lines.iter().find(|line| line.first_move == played);
        let score = line.ok_or("every legal move has a line")?.score;

        print!("{} {played:4} {score:>6}  {}", position.side_to_move(), analysis.certainty);
        match analysis.best_move() {
            Some(best) if analysis.score > score => println!("; {best} scores {}", analysis.score),
            _ => println!(),
        }
    }
    if let Some(margin) = game.result() {
        println!("Black's margin is {margin:+}");
    }
    Ok(())
}
