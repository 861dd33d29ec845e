//! Calls to the Rust library, for scripts/binding_speed.py, which describes the exchange.

use std::error::Error;
use std::hint::black_box;
use std::io::stdin;

use outflank::notation::Record;
use outflank::review::Settings;
use outflank::{Book, Engine, Game, Limits, Move, Options, Player, Stop};

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new(Options::default())?;
    for line in stdin().lines() {
        let line = line?;
        let [kind, number, repeats, text] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return Err("expected KIND NUMBER REPEATS GAME".into());
        };
        let (number, mut game): (u8, Game) = (number.parse()?, text.parse()?);
        let first = game.position().legal_moves().next().unwrap_or(Move::Pass);
        let player = Player::at_level(number.clamp(1, 10).to_string().parse()?, 1);
        let mut sum = 0;
        for _ in 0..repeats.parse::<u32>()? {
            let position = black_box(&game).position();
            sum += match kind {
                "parse" => black_box(text.parse::<Game>()).is_ok().into(),
                "legal" => (position.legal_moves().map(black_box).count() > 0).into(),
                "play" => (game.play(first).is_ok() && game.undo().is_some()).into(),
                "analyze" | "solve" => {
                    let limits =
                        if kind == "solve" { Limits::solve() } else { Limits::depth(number) };
                    engine.clear();
                    engine.search(&position, &limits).nodes
                }
                "choose" => {
                    let mut player = player.clone().with_book(Book::built_in());
                    player
                        .choose(&mut engine, &position, &Limits::default(), &Stop::default())
                        .nodes
                }
                _ => {
                    let mut settings = Settings::default();
                    (settings.limits, settings.solve_from) = (Limits::depth(number), 14);
                    engine.review(&Record::from(game.clone()), &settings).nodes
                }
            };
        }
        println!("{sum}");
    }
    Ok(())
}
