//! The series of ever deeper iterations that makes up a search.

use super::draft::{Draft, Rung};
use super::{Goal, Limits};

/// Up to this many empties are solved at once, whatever the limits.
pub(crate) const ALWAYS_SOLVED_EMPTIES: i32 = 12;

/// The iterations for a position, in order. Each leaves best moves and a score for the next.
pub(super) fn iterations(empties: i32, limits: &Limits) -> Vec<Draft> {
    if empties <= ALWAYS_SOLVED_EMPTIES {
        return vec![Draft::Exact];
    }
    let plies = |depth: i32| Draft::Plies(depth as u8);
    let rungs = |mask: i32| {
        Rung::ALL
            .into_iter()
            .enumerate()
            .filter(move |(index, _)| mask >> index & 1 == 1)
            .map(|(_, rung)| Draft::Selective(rung))
    };
    let depth_limit = limits.depth.filter(|_| limits.goal == Goal::BestMove).map(i32::from);
    let mut drafts: Vec<Draft> = Vec::new();
    if limits.goal != Goal::BestMove || depth_limit.is_some_and(|depth| empties <= depth + 6) {
        drafts.push(plies(1));
        drafts.extend((2..=empties - knob!(SPRE, 12)).step_by(2).map(plies));
        drafts.extend(rungs(if empties < knob!(SR1, 19) {
            0
        } else if empties < knob!(SR2, 24) {
            knob!(SM1, 1)
        } else {
            knob!(SM2, 5)
        }));
        drafts.push(Draft::Exact);
        return drafts;
    }
    let deepest = if empties < 18 { empties - 7 } else { empties - knob!(PRE, 10) };
    drafts.extend((1..=deepest.min(depth_limit.unwrap_or(i32::MAX)).max(1)).map(plies));
    if empties >= 18 {
        let affordable = depth_limit.map_or(4, |depth| (depth - deepest).max(0));
        drafts.extend(rungs(knob!(RUNGS, 15)).take(affordable as usize));
    }
    if depth_limit.is_none() {
        drafts.push(Draft::Exact);
    }
    drafts
}
