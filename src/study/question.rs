//! What the engine is asked, and what it finds.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::judgement::{Judgement, SavedLine};
use super::text::Text;
use crate::board::{Move, Position};
use crate::book::Book;
use crate::engine::Engine;
use crate::player::{Level, Player};
use crate::review::Settings;
use crate::review::judge::Judge;
use crate::search::{Analysis, Limits, Stop};

/// A question holds all that its answer depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Question {
    /// The score of every move, ever deeper. With no time given, it goes on to a proof.
    Analyse { position: Text<Position>, seconds: Option<f32> },
    /// The exact score of the position alone.
    Solve { position: Text<Position> },
    /// The move that a level plays.
    Choose { position: Text<Position>, level: Text<Level>, seed: u64 },
    /// Verdicts on moves, as a review gives them. The later moves of a game come first.
    Judge { moves: Vec<Unjudged> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unjudged {
    pub position: Text<Position>,
    pub r#move: Text<Move>,
    /// The best line after the move, if an earlier question has found it.
    pub reply: Option<SavedLine>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Report<'a> {
    Scores {
        analysis: &'a Analysis,
    },
    /// To be handed back in a command, since it changes the game.
    Finding {
        finding: Finding,
    },
    Done,
    Error {
        message: String,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Finding {
    Chosen { position: Text<Position>, r#move: Text<Move> },
    Judged(Judgement),
}

impl Question {
    pub fn work(self, engine: &mut Engine, stop: &Stop, report: &mut dyn FnMut(Report)) {
        match self {
            Question::Analyse { position, seconds } => {
                let time = seconds.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok());
                let limits = Limits { time, ..Limits::default() }.for_all_moves();
                search(engine, &position.0, &limits, stop, report);
            }
            Question::Solve { position } => {
                engine.clear();
                search(engine, &position.0, &Limits::solve(), stop, report);
            }
            Question::Choose { position, level, seed } => {
                let mut player = Player::at_level(level.0, seed).with_book(Book::built_in());
                let choice = player.choose(engine, &position.0, &Limits::default(), stop);
                if let Some(turn) = choice.best_move().filter(|_| !stop.is_raised()) {
                    report(Report::Finding {
                        finding: Finding::Chosen { position, r#move: Text(turn) },
                    });
                }
            }
            Question::Judge { moves } => judge(engine, moves, stop, report),
        }
        if !stop.is_raised() {
            report(Report::Done);
        }
    }
}

fn search(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &Stop,
    report: &mut dyn FnMut(Report),
) {
    let analysis =
        &engine.search_with(position, limits, stop, |analysis| report(Report::Scores { analysis }));
    report(Report::Scores { analysis });
}

fn judge(engine: &mut Engine, moves: Vec<Unjudged>, stop: &Stop, report: &mut dyn FnMut(Report)) {
    // So that no verdict depends on what was analysed before.
    engine.clear();
    let (mut judge, mut later) = (Judge::new(engine, Settings::default(), stop), None::<Judgement>);
    for Unjudged { position, r#move: Text(turn), reply } in moves {
        let Some(next) = position.0.play(turn) else { continue };
        let reply = later
            .take()
            .filter(|it| it.position.0 == next)
            .map(|it| it.best)
            .or(reply)
            .map(|it| it.line());
        let Some((played, best)) = judge.compare(&position.0, turn, &next, reply.as_ref()) else {
            return;
        };
        let judgement =
            Judgement { position, played: SavedLine::of(&played), best: SavedLine::of(&best) };
        report(Report::Finding { finding: Finding::Judged(later.insert(judgement).clone()) });
    }
}
