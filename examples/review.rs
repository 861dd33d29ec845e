//! Reviews a game: what each side gave away, its worst moves, and the one that decided the result.
//!
//! ```sh
//! cargo run --release --example review -- e6f4e3f6g5d6e7f5c5
//! ```

use std::error::Error;

use outflank::notation::Record;
use outflank::review::Settings;
use outflank::{Engine, Game, Options, Side};

const SAMPLE_GAME: &str = "e6f4e3f6g5d6e7f5c5";

fn main() -> Result<(), Box<dyn Error>> {
    let game: Game = std::env::args().nth(1).as_deref().unwrap_or(SAMPLE_GAME).parse()?;
    let mut engine = Engine::new(Options::default())?;
    let review = engine.review(&Record::from(game), &Settings::default());

    for side in [Side::Black, Side::White] {
        println!("{side:?} lost {} discs", review.loss(side));
        for mistake in review.worst_moves(side) {
            let (played, best) = (mistake.played.first_move, mistake.best.first_move);
            println!(
                "  {played} cost {} ({}); {best} was best",
                mistake.loss(),
                mistake.certainty()
            );
        }
    }
    if let Some(point) = review.turning_point() {
        let turn = point.mistake.played.first_move;
        println!("{turn} decided it: from {:?} to {:?}", point.from, point.to);
    }
    Ok(())
}
