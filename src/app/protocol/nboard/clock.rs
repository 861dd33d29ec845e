//! The game clock. NBoard never sends the time left, so it is computed from the moves' times.

use std::time::Duration;

use crate::notation::Record;
use crate::search::Clock;

/// The clock of the side to move, if the game has one.
///
/// The grace period is left out, since to use it is to have lost on time.
pub(super) fn of_mover(record @ Record { game, metadata, .. }: &Record) -> Option<Clock> {
    let side = game.position().side_to_move();
    let control = metadata.clock(side)?;
    let notes = record.notes();
    let (mut granted, mut used) = (control.main, Duration::ZERO);
    for ply in (0..game.moves().len()).filter(|&ply| game.positions()[ply].side_to_move() == side) {
        granted += control.increment;
        used += notes[ply].time.unwrap_or_default();
    }
    Some(Clock::new(granted.saturating_sub(used), control.increment))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_ggf;

    fn seconds_left(properties: &str) -> Option<f64> {
        let record = parse_ggf(&format!("(;GM[Othello]{properties};)")).unwrap();
        of_mover(&record).map(|clock| clock.remaining.as_secs_f64())
    }

    #[test]
    fn the_movers_own_times_and_increments_count() {
        assert_eq!(seconds_left("TI[5:00]B[F5//3.5]W[D6//100]"), Some(296.5));
        assert_eq!(seconds_left("TI[1:00/2]B[F5/1,50/10]W[D6]B[C3]W[D3//9]"), Some(54.0));
        assert_eq!(seconds_left("TB[5:00]TW[45]B[F5//3]"), Some(45.0));
        assert_eq!(seconds_left("TI[10//2:00]B[F5//11]W[D6]"), Some(0.0));
        assert_eq!(seconds_left("TI[0]"), None);
    }
}
