//! Writing GGF, with no tag or value that would stop NBoard.

use std::time::Duration;

use super::{ENDINGS, GAME_COMMENT, comment, parse_ggf_move};
use crate::board::{Move, Side};
use crate::game::tree::ROOT;
use crate::notation::board::board_string;
use crate::notation::names::{capitals, initial};
use crate::notation::record::{MoveNote, Outcome, Record};
use crate::notation::tags::{Dialect, check_type, decimal, duration_text};
use crate::notation::time_control::TimeControl;

/// The margin that GGS records for a win without a score.
const FORFEIT_MARGIN: f64 = 64.0;

/// The record on one line.
pub(in crate::notation) fn write(record: &Record) -> String {
    let Record { game, metadata, .. } = record;
    let mut properties = vec![("GM", "Othello".to_owned())];
    let (mut known, mut others) = (Vec::<(&str, String)>::new(), Vec::new());
    for (key, value) in Dialect::Ggf.tags_to_write(metadata) {
        match value_for_nboard(key, &value).filter(|_| known.iter().all(|tag| tag.0 != key)) {
            Some(value) => known.push((key, value)),
            None => others.push((key, value)),
        }
    }
    let clocks = [("TB", metadata.black_clock), ("TW", metadata.white_clock)];
    for (key, clock) in clocks {
        let exact = clock.filter(|&clock| clock != in_whole_seconds(clock));
        others.extend(exact.map(|clock| (key, clock_text(clock))));
    }
    let result = result_text(record);
    if let (None, Some(Outcome::Win(winner))) = (&result, metadata.result) {
        others.push(("RE", if winner == Side::Black { "1-0" } else { "0-1" }.to_owned()));
    }
    let game_comment = record.tree.as_ref().map(|tree| &tree[ROOT].annotation.comment);
    let game_comment = game_comment.filter(|text| !text.is_empty());
    others.extend(game_comment.map(|text| (GAME_COMMENT, Dialect::Ggf.escape(text))));

    properties.extend(comment::pack(&others).map(|value| ("CO", value)));
    properties.extend(known);
    properties.push(("RE", result.unwrap_or_else(|| "?".to_owned())));
    let rounded = |clock| clock_text(in_whole_seconds(clock));
    if metadata.black_clock == metadata.white_clock {
        properties.extend(metadata.black_clock.map(|clock| ("TI", rounded(clock))));
    } else {
        properties.extend(clocks.map(|(key, clock)| (key, rounded(clock.unwrap_or_default()))));
    }
    let kind = metadata.tag("TY").filter(|kind| is_type_of_standard_game(kind));
    properties.push(("TY", kind.unwrap_or("8").to_owned()));
    let start = format!("8 {} {}", board_string(&game.start()), game.start().side_to_move());
    properties.push(("BO", start.replace('X', "*")));
    let notes = if record.tree.is_some() { record.notes() } else { Vec::new() };
    for (index, (before, &turn)) in game.positions().iter().zip(game.moves()).enumerate() {
        let note = notes.get(index).copied().unwrap_or_default();
        properties.push((initial(before.side_to_move()), move_text(turn, note)));
    }
    let text: String = properties.iter().map(|(key, value)| format!("{key}[{value}]")).collect();
    format!("(;{text};)")
}

/// The value as NBoard can read it, if NBoard knows the tag and the value is of the kind that it
/// expects there. It refuses a komi with a fraction, even `2.000`.
fn value_for_nboard(key: &str, value: &str) -> Option<String> {
    match key {
        "PC" | "DT" | "PB" | "PW" => Some(value.to_owned()),
        "RB" | "RW" if value.parse().is_ok_and(f64::is_finite) => Some(value.to_owned()),
        "KB" | "KW" if parse_ggf_move(value).is_some() => Some(value.to_owned()),
        "KM" => {
            let komi = decimal(value).filter(|komi| komi.fract() == 0.0 && komi.abs() <= 64.0)?;
            Some((komi as i32).to_string())
        }
        _ => None,
    }
}

/// NBoard refuses a clock with a fraction of a second.
fn in_whole_seconds(clock: TimeControl) -> TimeControl {
    let rounded_down = |time: Duration| Duration::from_secs(time.as_secs());
    TimeControl {
        main: clock.main_rounded_up(),
        increment: rounded_down(clock.increment),
        grace: clock.grace.map(rounded_down),
    }
}

fn is_type_of_standard_game(kind: &str) -> bool {
    kind.chars().all(|character| character.is_ascii_alphanumeric()) && check_type(kind).is_ok()
}

fn result_text(record: &Record) -> Option<String> {
    let ending = ENDINGS.iter().find(|ending| Some(ending.1) == record.metadata.ending);
    let margin = match (record.outcome(), record.game.result()) {
        (Some(Outcome::Margin(margin)), _) => margin,
        (Some(Outcome::Win(Side::Black)), _) if ending.is_some() => FORFEIT_MARGIN,
        (Some(Outcome::Win(Side::White)), _) if ending.is_some() => -FORFEIT_MARGIN,
        // GGF cannot name a winner without a margin, so the board must supply one.
        (Some(win), Some(margin)) if win.winner() == Outcome::Margin(margin.into()).winner() => {
            margin.into()
        }
        _ => return None,
    };
    let suffix = ending.map_or(String::new(), |ending| format!(":{}", ending.0));
    Some(format!("{margin:+.3}{suffix}"))
}

fn clock_text(clock: TimeControl) -> String {
    let increment = (!clock.increment.is_zero()).then_some(clock.increment);
    let parts = [Some(clock.main), increment, clock.grace];
    slashed(parts.map(|part| part.map(|time| duration_text(time, false))))
}

fn move_text(turn: Move, note: MoveNote) -> String {
    let evaluation = note.evaluation.map(|discs| format!("{discs:.2}"));
    let seconds = note.time.map(|time| format!("{:.3}", time.as_secs_f64()));
    slashed([Some(capitals(turn)), evaluation, seconds])
}

fn slashed(parts: [Option<String>; 3]) -> String {
    parts.map(Option::unwrap_or_default).join("/").trim_end_matches('/').to_owned()
}
