//! Plays a level, with the opening book, against a classic player, and prints the game.
//!
//! ```sh
//! cargo run --release --example play_level -- 7 frey
//! ```

use std::error::Error;

use outflank::notation::{Format, Record};
use outflank::{Book, ClassicPlayer, Engine, Game, Level, Limits, Options, Player, Side, Stop};

/// The same seed gives the same game on every machine.
const SEED: u64 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let level: Level = arguments.next().as_deref().unwrap_or("7").parse()?;
    let rival: ClassicPlayer = arguments.next().as_deref().unwrap_or("frey").parse()?;

    let mut engine = Engine::new(Options::default())?;
    let mut black = Player::at_level(level, SEED).with_book(Book::built_in());
    let mut white = Player::classic(rival, SEED);
    // Neither needs limits, since each has its own.
    let (limits, stop) = (Limits::default(), Stop::default());

    let mut game = Game::default();
    loop {
        let position = game.position();
        let player = if position.side_to_move() == Side::Black { &mut black } else { &mut white };
        let choice = player.choose(&mut engine, &position, &limits, &stop);
        let Some(turn) = choice.best_move() else { break };
        game.play(turn)?;
    }

    let mut record = Record::from(game);
    record.metadata.black = Some(format!("level {level}"));
    record.metadata.white = Some(rival.to_string());
    println!("{}", Format::Pgn.write(&record));
    Ok(())
}
