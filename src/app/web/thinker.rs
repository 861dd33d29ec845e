//! The server's one engine. It works on the latest question, for as long as someone listens.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use futures_util::Stream;
use tokio::sync::mpsc;

use crate::engine::Engine;
use crate::search::Stop;
use crate::study;
use crate::util::threads::lock;

/// A listener that is this many reports behind has stopped reading, so its search is ended.
const MAX_UNREAD_REPORTS: usize = 1024;

pub(super) struct Thinker {
    engine: Mutex<Engine>,
    /// Ends the work on the latest question.
    latest: Mutex<Stop>,
}

/// The receiving end of the reports. A closed connection or tab drops it, which ends the search.
struct Listener {
    reports: mpsc::Receiver<String>,
    stop: Stop,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

impl Thinker {
    pub fn new(engine: Engine) -> Thinker {
        Thinker { engine: Mutex::new(engine), latest: Mutex::default() }
    }

    /// The reports on a question, a line each. They end early if another question is asked.
    pub fn ask(
        self: Arc<Self>,
        question: String,
    ) -> impl Stream<Item = Result<String, Infallible>> {
        let (stop, (sender, reports)) = (Stop::default(), mpsc::channel(MAX_UNREAD_REPORTS));
        std::mem::replace(&mut *lock(&self.latest), stop.clone()).raise();
        let listener = Listener { reports, stop: stop.clone() };
        tokio::task::spawn_blocking(move || {
            let engine = &mut lock(&self.engine);
            if !stop.is_raised() {
                log::debug!("thinking");
                study::think(engine, &question, &stop, |report| {
                    sender.try_send(format!("{report}\n")).unwrap_or_else(|_| stop.raise());
                });
                log::debug!("idle");
            }
        });
        futures_util::stream::unfold(listener, async |mut listener| {
            Some((Ok(listener.reports.recv().await?), listener))
        })
    }
}
