//! What the engine should think about, and in which order.

use serde::Serialize;

use super::judgement::SavedLine;
use super::question::{Question, Unjudged};
use super::state::{Mode, Study};
use super::text::Text;
use crate::game::tree::NodeId;

/// A position gets this long before a review goes on, so that it has scores at once...
const GLANCE_SECONDS: f32 = 0.15;
/// ...and otherwise this long, so that a forgotten page does not drain a battery.
const ANALYSIS_SECONDS: f32 = 30.0;

#[derive(Serialize)]
pub(super) struct Agenda {
    /// While this stays the same, the work on an earlier agenda is still the work on this one.
    key: String,
    questions: Vec<Question>,
}

impl Agenda {
    pub fn of(study: &Study) -> Agenda {
        let (position, tree) = (study.position(), &study.tree);
        let analyse = |seconds| {
            (!position.is_over())
                .then_some(Question::Analyse { position: Text(position), seconds: Some(seconds) })
        };
        let (task, questions) = match study.mode {
            Mode::Analysing => ("analyse".to_owned(), vec![analyse(ANALYSIS_SECONDS)]),
            Mode::Reviewing => (
                format!("review {}", tree.game(study.main_end())),
                vec![analyse(GLANCE_SECONDS), review(study)],
            ),
            Mode::Playing { level, seed, .. } => {
                let is_due = study.is_engines_turn() && tree[study.current].children.is_empty();
                let seed = u64::from(seed) << u8::BITS | u64::from(position.empties());
                (
                    format!("play {is_due} {seed}"),
                    vec![is_due.then_some(Question::Choose {
                        position: Text(position),
                        level,
                        seed,
                    })],
                )
            }
            Mode::Retrying { mistake } => ("retry".to_owned(), vec![retry(study, mistake)]),
        };
        Agenda {
            key: format!("{position} {task}"),
            questions: questions.into_iter().flatten().collect(),
        }
    }
}

/// The question about a line of moves, unless it is empty. `reply` is the best play after it.
fn judge(study: &Study, line: &[NodeId], reply: Option<SavedLine>) -> Option<Question> {
    let unjudged = |(position, turn)| Unjudged { position: Text(position), r#move: Text(turn) };
    let moves: Vec<_> =
        line.iter().rev().filter_map(|&node| study.step(node)).map(unjudged).collect();
    (!moves.is_empty()).then_some(Question::Judge { moves, reply })
}

fn review(study: &Study) -> Option<Question> {
    let line = study.unreviewed();
    let next = study.main_line().nth(line.len()).and_then(|next| study.judgement(next));
    judge(study, &line, next.map(|it| it.best.clone()))
}

/// The question about the move that the user has tried in place of a mistake.
fn retry(study: &Study, mistake: NodeId) -> Option<Question> {
    let attempt = study.attempt().filter(|&it| study.judgement(it).is_none())?;
    // The move that the review found best keeps the score that it had there.
    let reply = study.judgement(mistake).and_then(|it| it.best.after(study.step(attempt)?.1));
    judge(study, &[attempt], reply)
}
