//! The two engine processes of one job.

use super::driver::{Driver, Launcher, StartError};
use super::played::{Ending, Played, Slot};
use super::process::GameLabel;
use super::referee::{self, Abandoned, Rules};
use super::settings::{Contestant, EngineSettings, Settings};
use crate::game::Game;

/// Engines stay running from game to game, unless they forfeit or the next pairing has no use for
/// them. A job so never has more than two. Dropping the pair kills them.
#[derive(Default)]
pub(super) struct EnginePair {
    running: Vec<Running>,
    label: GameLabel,
}

struct Running {
    engine: EngineSettings,
    driver: Box<dyn Driver>,
}

impl EnginePair {
    /// Has these engines running in this order, and no other.
    pub fn prepare(
        &mut self,
        engines: &[&EngineSettings],
        label: String,
        launcher: &Launcher,
    ) -> Result<(), StartError> {
        let (mut kept, unwanted): (Vec<_>, Vec<_>) =
            self.running.drain(..).partition(|it| engines.contains(&&it.engine));
        unwanted.into_iter().for_each(|it| it.driver.quit());
        self.label.set(label);
        for &engine in engines {
            self.running.push(match kept.iter().position(|it| it.engine == *engine) {
                Some(index) => kept.swap_remove(index),
                None => {
                    Running { engine: engine.clone(), driver: launcher.start(engine, &self.label)? }
                }
            });
        }
        Ok(())
    }

    pub fn prepare_game(
        &mut self,
        settings: &Settings,
        slot: Slot,
        launcher: &Launcher,
    ) -> Result<(), StartError> {
        let engines = Contestant::BOTH.map(|it| settings.engine(it));
        self.prepare(&engines, settings.name_of_game(slot.number()), launcher)
    }

    /// Plays one game, or says why it has no result.
    pub fn play(
        &mut self,
        settings: &Settings,
        may_replay: bool,
        slot: Slot,
        opening: &Game,
        launcher: &Launcher,
    ) -> Result<Result<Played, Abandoned>, StartError> {
        let prepared = self.prepare_game(settings, slot, launcher);
        if launcher.stop.is_raised() {
            return Ok(Err(Abandoned::Stopped));
        }
        prepared?;
        let [first, second] = &mut self.running[..] else { unreachable!("both were prepared") };
        let drivers = [&mut *first.driver as &mut dyn Driver, &mut *second.driver];
        let rules = Rules { limits_thinking: launcher.limits_thinking, may_replay };
        let played = referee::play(settings, rules, drivers, slot, opening);
        match played {
            Ok(Played { ending: Ending::Forfeited { loser, .. }, .. }) => {
                drop(self.running.remove(loser.index()))
            }
            Ok(_) => {}
            // An engine in the middle of a search may not listen to `quit`.
            Err(_) => self.running.clear(),
        }
        Ok(played)
    }

    pub fn into_drivers(self) -> impl Iterator<Item = Box<dyn Driver>> {
        self.running.into_iter().map(|it| it.driver)
    }
}
