//! What the engine should think about and in which order, and what it finds.

use std::slice;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::state::{Judgement, Mode, SavedLine, Study, Text};
use crate::board::{Move, Position, Side};
use crate::book::Book;
use crate::collection::puzzles::Prover;
use crate::collection::{Collection, Filter, PuzzleSettings};
use crate::engine::Engine;
use crate::notation::{Format, Reader};
use crate::player::{Level, Player};
use crate::review::Settings;
use crate::review::judge::Judge;
use crate::search::{Analysis, Limits, Stop};

/// A question holds all that its answer depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Question {
    /// The score of every move, ever deeper. With no time given, it goes on to a proof.
    Analyse {
        position: Text<Position>,
        seconds: Option<f32>,
    },
    /// The exact score of the position alone.
    Solve {
        position: Text<Position>,
    },
    /// The move that a level plays.
    Choose {
        position: Text<Position>,
        level: Text<Level>,
        seed: u64,
    },
    /// Verdicts on a line of moves, as a review gives them. The last move comes first, and `reply`
    /// is the best play after it, if an earlier question has found that.
    Judge {
        moves: Vec<Unjudged>,
        reply: Option<SavedLine>,
    },
    /// The exact score of a puzzle's position, and perfect play against the toughest defence.
    Prove {
        position: Text<Position>,
        solver: Text<Side>,
    },
    FindPuzzles(PuzzleSearch),
}

/// Some games, and the puzzles that are wanted from them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PuzzleSearch {
    pub sgf: String,
    pub player: Option<String>,
    pub side: Option<Text<Side>>,
    pub empties: (u32, u32),
    pub count: usize,
}

impl PuzzleSearch {
    /// The puzzles as SGF, which is empty if there is none.
    fn run(self, engine: &mut Engine, stop: &Stop) -> String {
        let PuzzleSearch { sgf, player, side, empties: (fewest, most), count } = self;
        let mut games = Collection::default();
        Reader::of_text(&sgf).flatten().for_each(|record| _ = games.add(&record));
        let filter = Filter { player, side: side.map(|it| it.0), ..Filter::default() };
        let settings = PuzzleSettings { empties: fewest..=most, count: Some(count), seed: None };
        // It fails only where none of the games is the player's.
        let found = games.puzzles(&filter, &settings, slice::from_mut(engine), stop, |_, _, _| {});
        found.unwrap_or_default().iter().map(|it| Format::Sgf.write(&it.record())).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unjudged {
    pub position: Text<Position>,
    pub r#move: Text<Move>,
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
    Chosen {
        position: Text<Position>,
        r#move: Text<Move>,
    },
    Judged(Judgement),
    /// `discs` is the score for the side to move.
    Proven {
        position: Text<Position>,
        discs: i8,
        line: Vec<Text<Move>>,
    },
    Puzzles {
        sgf: String,
    },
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
            Question::Judge { moves, reply } => judge(engine, &moves, reply, stop, report),
            Question::Prove { position, solver } => {
                if let Some(found) = (Prover { engine, stop }).solution(position.0, solver.0) {
                    let (discs, line) =
                        (found.score.discs() as i8, found.moves.into_iter().map(Text).collect());
                    report(Report::Finding { finding: Finding::Proven { position, discs, line } });
                }
            }
            Question::FindPuzzles(search) => {
                let sgf = search.run(engine, stop);
                if !stop.is_raised() {
                    report(Report::Finding { finding: Finding::Puzzles { sgf } });
                }
            }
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
    let show = |analysis: &Analysis| report(Report::Scores { analysis });
    let analysis = &Book::built_in().analyze(engine, position, limits, stop, show);
    report(Report::Scores { analysis });
}

fn judge(
    engine: &mut Engine,
    moves: &[Unjudged],
    reply: Option<SavedLine>,
    stop: &Stop,
    report: &mut dyn FnMut(Report),
) {
    let after = |it: &Unjudged| it.position.0.play(it.r#move.0);
    let is_a_line = moves.windows(2).all(|pair| after(&pair[1]) == Some(pair[0].position.0));
    let Some(end) = moves.first().and_then(after).filter(|_| is_a_line) else {
        return report(Report::Error { message: "The moves are not a line of play.".to_owned() });
    };
    let (book, reply) = (Book::built_in(), reply.map(|it| it.line()));
    let mut judge = Judge::new(engine, Settings::default(), Some(&book), stop, end, reply);
    let mut reported = Vec::new();
    for Unjudged { position, r#move } in moves {
        if judge.add_earlier(position.0, r#move.0).is_none() {
            return;
        }
        // Judging a move may have changed the verdicts on later ones.
        let verdicts: Vec<_> = judge.verdicts().collect();
        for (index, verdict @ (position, played, best)) in verdicts.iter().enumerate() {
            if reported.get(index) != Some(verdict) {
                let (played, best) = (SavedLine::of(played), SavedLine::of(best));
                let judgement = Judgement { position: Text(*position), played, best };
                report(Report::Finding { finding: Finding::Judged(judgement) });
            }
        }
        reported = verdicts;
    }
}

/// A position gets this long before a review goes on, so that it has scores at once...
const GLANCE_SECONDS: f32 = 0.15;
/// ...and otherwise this long, so that a forgotten page does not drain a battery.
const ANALYSIS_SECONDS: f32 = 30.0;
/// A hint is the move of the strongest level.
const HINTING_LEVEL: u8 = 10;

#[derive(Serialize)]
pub(super) struct Agenda {
    /// Names the task. The page restarts the engine only when this changes.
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
                let wants_hint = study.hint().is_some_and(|hint| hint.r#move.is_none());
                let hinting = Level::new(HINTING_LEVEL).filter(|_| wants_hint).map(Text);
                let level = is_due.then_some(level).or(hinting);
                let seed = u64::from(seed) << u8::BITS | u64::from(position.empties());
                let choose = |level| Question::Choose { position: Text(position), level, seed };
                (format!("play {} {seed}", level.is_some()), vec![level.map(choose)])
            }
            Mode::Retrying { .. } => {
                let attempt = study.attempt().filter(|_| study.judged_attempt().is_none());
                (format!("retry {:?}", attempt.map(|it| it.1)), vec![about(attempt, None)])
            }
        };
        Agenda {
            key: format!("{position} {task}"),
            questions: questions.into_iter().flatten().collect(),
        }
    }
}

/// The question about a line of moves, unless it is empty. `reply` is the best play after it.
fn about(
    line: impl IntoIterator<Item = (Position, Move)>,
    reply: Option<SavedLine>,
) -> Option<Question> {
    let unjudged = |(position, turn)| Unjudged { position: Text(position), r#move: Text(turn) };
    let mut moves: Vec<_> = line.into_iter().map(unjudged).collect();
    moves.reverse();
    (!moves.is_empty()).then_some(Question::Judge { moves, reply })
}

fn review(study: &Study) -> Option<Question> {
    let line = study.unreviewed();
    let next = study.main_line().nth(line.len()).and_then(|next| study.judgement(next));
    about(line.iter().filter_map(|&node| study.step(node)), next.map(|it| it.best.clone()))
}
