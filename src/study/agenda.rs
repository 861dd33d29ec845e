//! What the engine should think about, and in which order.

use serde::Serialize;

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
                vec![analyse(GLANCE_SECONDS), judge(study, study.main_line())],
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
            Mode::Retrying { .. } => {
                ("retry".to_owned(), vec![judge(study, study.attempt().into_iter())])
            }
        };
        Agenda {
            key: format!("{position} {task}"),
            questions: questions.into_iter().flatten().collect(),
        }
    }
}

/// The question about those moves of a line that have no verdict yet, if there are any.
fn judge(study: &Study, line: impl Iterator<Item = NodeId>) -> Option<Question> {
    let unjudged = |node: NodeId| {
        let (position, turn) =
            study.step(node).filter(|step| !study.judgements.contains_key(step))?;
        let next = study.tree[node]
            .children
            .first()
            .and_then(|&next| study.judgements.get(&study.step(next)?));
        Some(Unjudged {
            position: Text(position),
            r#move: Text(turn),
            reply: next.map(|it| it.best.clone()),
        })
    };
    let mut moves: Vec<Unjudged> = line.filter_map(unjudged).collect();
    moves.reverse();
    (!moves.is_empty()).then_some(Question::Judge { moves })
}
