//! Writing GGF, with no tag that would stop NBoard.

use std::time::Duration;

use super::{ENDINGS, check_type, comment, parse_ggf_move};
use crate::board::{Move, Side};
use crate::notation::board::board_string;
use crate::notation::names::{capitals, initial};
use crate::notation::record::{MoveNote, Outcome, Record};
use crate::notation::replay;
use crate::notation::tags::Dialect;
use crate::notation::time_control::TimeControl;

/// The margin that GGS records for a win without a score.
const FORFEIT_MARGIN: f64 = 64.0;

/// The record on one line.
pub(in crate::notation) fn write(record: &Record) -> String {
    let Record { game, metadata, .. } = record;
    let mut properties = vec![("GM", "Othello".to_owned())];
    let (mut known, mut others) = (Vec::<(&str, String)>::new(), Vec::new());
    for tag in Dialect::Ggf.tags_to_write(metadata) {
        let has_its_own = nboard_reads(&tag) && known.iter().all(|(key, _)| *key != tag.0);
        if has_its_own { &mut known } else { &mut others }.push(tag);
    }
    properties.extend(comment::pack(&others).map(|value| ("CO", value)));
    properties.extend(known);
    properties.push(("RE", result_text(record)));
    if metadata.black_clock == metadata.white_clock {
        properties.extend(metadata.black_clock.map(|clock| ("TI", clock_text(clock))));
    } else {
        properties.push(("TB", clock_text(metadata.black_clock.unwrap_or_default())));
        properties.push(("TW", clock_text(metadata.white_clock.unwrap_or_default())));
    }
    let kind = metadata.tag("TY").filter(|kind| is_type_of_standard_game(kind));
    properties.push(("TY", kind.unwrap_or("8").to_owned()));
    let start = format!("8 {} {}", board_string(&game.start()), game.start().side_to_move());
    properties.push(("BO", start.replace('X', "*")));
    for (index, (side, turn)) in replay::moves_with_sides(game).enumerate() {
        let note = metadata.notes.get(index).copied().unwrap_or_default();
        properties.push((initial(side), move_text(turn, note)));
    }
    let text: String = properties.iter().map(|(key, value)| format!("{key}[{value}]")).collect();
    format!("(;{text};)")
}

/// Whether NBoard knows a tag of the metadata, and its value is of the kind that GGF has there.
fn nboard_reads((key, value): &(&str, String)) -> bool {
    match *key {
        "PC" | "DT" | "PB" | "PW" => true,
        "RB" | "RW" | "KM" => value.parse().is_ok_and(f64::is_finite),
        "KB" | "KW" => parse_ggf_move(value).is_some(),
        _ => false,
    }
}

fn is_type_of_standard_game(kind: &str) -> bool {
    kind.chars().all(|character| character.is_ascii_alphanumeric()) && check_type(kind).is_ok()
}

fn result_text(record: &Record) -> String {
    let ending = ENDINGS.iter().find(|ending| Some(ending.1) == record.metadata.ending);
    let margin = match (record.outcome(), record.game.result()) {
        (Some(Outcome::Margin(margin)), _) => margin,
        (Some(Outcome::Win(Side::Black)), _) if ending.is_some() => FORFEIT_MARGIN,
        (Some(Outcome::Win(Side::White)), _) if ending.is_some() => -FORFEIT_MARGIN,
        // GGF cannot name a winner without a margin, so the board must supply one.
        (Some(win), Some(margin)) if win.winner() == Outcome::Margin(margin.into()).winner() => {
            margin.into()
        }
        _ => return "?".to_owned(),
    };
    format!("{margin:+.3}{}", ending.map_or(String::new(), |ending| format!(":{}", ending.0)))
}

fn clock_text(clock: TimeControl) -> String {
    let time_text = |time: Duration| {
        let minutes = time.as_secs() / 60;
        let seconds = (time - Duration::from_secs(minutes * 60)).as_millis() as f64 / 1000.0;
        format!("{minutes}:{}{seconds}", if seconds < 10.0 { "0" } else { "" })
    };
    let increment = (!clock.increment.is_zero()).then_some(clock.increment);
    let parts = [Some(clock.main), increment, clock.grace];
    slashed(parts.map(|part| part.map(time_text)))
}

fn move_text(turn: Move, note: MoveNote) -> String {
    let evaluation = note.evaluation.map(|discs| format!("{discs:.2}"));
    let seconds = note.time.map(|time| format!("{:.3}", time.as_secs_f64()));
    slashed([Some(capitals(turn)), evaluation, seconds])
}

fn slashed(parts: [Option<String>; 3]) -> String {
    parts.map(Option::unwrap_or_default).join("/").trim_end_matches('/').to_owned()
}
