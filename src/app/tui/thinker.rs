//! The engine's thread, which keeps the screen from ever waiting for a search.

use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use super::job::{Job, Report};
use crate::engine::Engine;
use crate::search::Stop;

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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::app::tui::opponent::Opponent;
    use crate::app::tui::testing::engine;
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
