//! The engine's jobs, and the thread that does them so that the screen never waits for a search.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::game::Game;
use crate::player::Player;
use crate::review::{Review, Settings};
use crate::search::{Analysis, Limits, Stop};

/// Runs one job at a time, and drops the reports of any that is no longer wanted.
pub(super) struct Thinker {
    orders: Sender<Order>,
    latest: Option<Order>,
    tickets_issued: u64,
}

#[derive(Clone)]
struct Order {
    ticket: u64,
    job: Job,
    stop: Stop,
}

/// A report on its way to [`Thinker::accept`].
pub(super) struct Delivery {
    ticket: u64,
    report: Report,
}

impl Thinker {
    pub fn start(
        mut engine: Engine,
        deliver: impl Fn(Delivery) + Send + 'static,
    ) -> io::Result<Thinker> {
        let (orders, inbox) = mpsc::channel();
        thread::Builder::new().name("thinker".into()).spawn(move || {
            for Order { ticket, job, stop } in inbox {
                let send = |report| deliver(Delivery { ticket, report });
                send(job.run(&mut engine, &stop, send));
            }
        })?;
        Ok(Thinker { orders, latest: None, tickets_issued: 0 })
    }

    /// Abandons the latest job for this one, unless they are the same.
    pub fn work_on(&mut self, job: Option<Job>) {
        if self.latest.as_ref().map(|order| &order.job) == job.as_ref() {
            return;
        }
        self.hurry();
        self.tickets_issued += 1;
        let ticket = self.tickets_issued;
        self.latest = job.map(|job| Order { ticket, job, stop: Stop::default() });
        if let Some(order) = &self.latest {
            // The thread ends early only by a panic, which ends the program too.
            let _ = self.orders.send(order.clone());
        }
    }

    /// Makes the latest job report what it has so far.
    pub fn hurry(&self) {
        if let Some(order) = &self.latest {
            order.stop.raise();
        }
    }

    /// The report, if it belongs to the latest job.
    pub fn accept(&self, delivery: Delivery) -> Option<Report> {
        (self.latest.as_ref()?.ticket == delivery.ticket).then_some(delivery.report)
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.hurry();
    }
}

/// Hints deepen on the screen up to this depth.
const HINT_DEPTH: u8 = 14;
/// A little lighter than `outflank review`, because a person is waiting.
const REVIEW_DEPTH: u8 = 10;
const REVIEW_SOLVE_FROM: u32 = 18;

#[derive(Clone, PartialEq)]
pub(super) enum Job {
    /// The opponent's move, with the number of the random stream to draw from.
    Reply {
        position: Position,
        opponent: Arc<Opponent>,
        stream: u64,
    },
    Hints(Position),
    Review(Game),
}

#[derive(Debug, PartialEq)]
pub(super) enum Report {
    Reply(Move),
    Hints(Analysis),
    MovesReviewed(usize),
    Review(Review),
}

impl Job {
    /// Does the job, and returns its last report.
    pub fn run(
        &self,
        engine: &mut Engine,
        stop: &Stop,
        mut progress: impl FnMut(Report),
    ) -> Report {
        // What the hints left in the table would make the opponent stronger than its limits.
        engine.clear();
        match self {
            Job::Reply { position, opponent, stream } => {
                let mut player = opponent.player.for_record(*stream);
                let analysis = player.choose(engine, position, &opponent.limits, stop);
                Report::Reply(analysis.best_move().unwrap_or(Move::Pass))
            }
            Job::Hints(position) => {
                let limits = Limits::depth(HINT_DEPTH).for_all_moves();
                let show = |step: &Analysis| progress(Report::Hints(step.clone()));
                Report::Hints(engine.search_with(position, &limits, stop, show))
            }
            Job::Review(game) => {
                let settings =
                    Settings { limits: Limits::depth(REVIEW_DEPTH), solve_from: REVIEW_SOLVE_FROM };
                let count = |done, _: &Position| progress(Report::MovesReviewed(done));
                Report::Review(engine.review_with(&game.clone().into(), &settings, stop, count))
            }
        }
    }
}

/// An entry in the menu of opponents.
#[derive(Clone)]
pub(crate) struct Opponent {
    /// Unique in the menu. Saved games carry it.
    pub name: String,
    pub description: String,
    pub player: Player,
    /// For each move.
    pub limits: Limits,
}

impl PartialEq for Opponent {
    fn eq(&self, other: &Opponent) -> bool {
        self.name == other.name
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::app::tui::testing::engine;
    use crate::app::tui::thinker::Opponent;
    use crate::board::Position;
    use crate::player::Player;
    use crate::search::Limits;

    #[test]
    fn an_endless_search_yields_to_a_new_job_and_to_hurrying() {
        let (sender, deliveries) = mpsc::channel();
        let mut thinker =
            Thinker::start(engine(), move |delivery| drop(sender.send(delivery))).unwrap();
        let opponent = Arc::new(Opponent {
            name: "endless".into(),
            description: String::new(),
            player: Player::engine(0),
            limits: Limits::solve(),
        });
        let job = |position| Some(Job::Reply { position, opponent: opponent.clone(), stream: 0 });
        let later = Position::START.play("f5".parse().unwrap()).unwrap();

        thinker.work_on(job(Position::START));
        thinker.work_on(job(later));
        assert_eq!(thinker.accept(deliveries.recv().unwrap()), None);

        thinker.work_on(job(later));
        thinker.hurry();
        let report = thinker.accept(deliveries.recv().unwrap());
        assert!(matches!(report, Some(Report::Reply(turn)) if later.play(turn).is_some()));
    }
}
