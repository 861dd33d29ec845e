//! Opening a dialog, and acting on the person's answer.

use std::path::{Path, is_separator};

use super::State;
use super::dialog::{Beginning, Dialog, Intent, Menu, Prompt};
use crate::app::game_file::{Cause, Existing};
use crate::app::tui::files;
use crate::app::tui::input::{Action, Direction};
use crate::board::Side;

impl State {
    pub(super) fn opponent_menu(&self) -> Dialog {
        let entries = self.setup.opponents.clone();
        Dialog::Opponents(Menu::new(entries, |entry| *entry == self.setup.opponent))
    }

    pub(super) fn save_prompt(&self, then: Option<Intent>) -> Dialog {
        let name = self.file_name.clone().unwrap_or_else(|| files::unused_name(&self.record()));
        Dialog::Save { prompt: Prompt::suggesting(name), then }
    }

    /// A finished game is left without a question, because its moves are printed at the end.
    pub(super) fn ask_before(&mut self, intent: Intent) -> Option<Dialog> {
        if self.has_unsaved_moves() && !self.position().is_over() {
            Some(Dialog::SaveFirst(intent))
        } else {
            self.proceed(intent)
        }
    }

    /// Returns the dialog that is open afterward.
    pub(super) fn answer(&mut self, mut dialog: Dialog, action: Action) -> Option<Dialog> {
        match (&mut dialog, action) {
            (_, Action::Cancel) | (Dialog::Help, Action::Confirm | Action::Command(_)) => {
                return None;
            }
            (Dialog::Opponents(menu), _) => {
                if let Some(opponent) = menu.apply(action) {
                    self.face(opponent);
                    return None;
                }
            }
            (Dialog::NewGame(menu), _) => {
                if let Some(beginning) = menu.apply(action) {
                    self.begin(beginning);
                    return None;
                }
            }
            (Dialog::SaveFirst(intent), Action::Yes) => {
                return Some(self.save_prompt(Some(*intent)));
            }
            (Dialog::SaveFirst(intent), Action::No) => return self.proceed(*intent),
            (Dialog::Save { prompt, then }, _) => {
                if let Some(name) = prompt.apply(action) {
                    return self.try_saving(self.with_extension(name), Existing::Keep, *then);
                }
            }
            (Dialog::Replace { name, then }, Action::Yes) => {
                return self.try_saving(name.clone(), Existing::Replace, *then);
            }
            (Dialog::Replace { name, then }, Action::No) => {
                return Some(Dialog::Save {
                    prompt: Prompt::suggesting(name.clone()),
                    then: *then,
                });
            }
            (Dialog::Load { prompt, files }, _) => {
                if let Some(name) = choose_file(prompt, files, action) {
                    let error = self.load(&files::typed_path(&name)).err()?;
                    *prompt = Prompt::failed(name, &error);
                }
            }
            _ => {}
        }
        Some(dialog)
    }

    fn with_extension(&self, name: String) -> String {
        let is_bare = Path::new(&name).extension().is_none() && !name.ends_with(is_separator);
        if is_bare { format!("{name}.{}", files::usual_format(&self.record())) } else { name }
    }

    fn try_saving(
        &mut self,
        name: String,
        existing: Existing,
        then: Option<Intent>,
    ) -> Option<Dialog> {
        match self.save(&name, existing) {
            Ok(()) => self.proceed(then?),
            Err(error) if matches!(error.cause, Cause::Exists) => {
                Some(Dialog::Replace { name, then })
            }
            Err(error) => Some(Dialog::Save { prompt: Prompt::failed(name, &error), then }),
        }
    }

    fn proceed(&mut self, intent: Intent) -> Option<Dialog> {
        match intent {
            Intent::NewGame => {
                let both_colours = |has_opening| {
                    [Side::Black, Side::White].map(|person| Beginning { person, has_opening })
                };
                let entries = [false, true].map(both_colours).concat();
                Some(Dialog::NewGame(Menu::new(entries, |entry| entry.person == self.person)))
            }
            Intent::Load => {
                let files = Menu::new(files::game_files(), |_| true);
                let newest = files.entries.first().cloned().unwrap_or_default();
                Some(Dialog::Load { prompt: Prompt::suggesting(newest), files })
            }
            Intent::Quit => {
                self.has_quit = true;
                None
            }
        }
    }
}

/// Lets the list fill in the prompt, and returns the name if the action settles on one.
fn choose_file(prompt: &mut Prompt, files: &mut Menu<String>, action: Action) -> Option<String> {
    match action {
        Action::Pick(_) => files.apply(action),
        Action::Step(Direction::Up | Direction::Down) | Action::Next | Action::Previous => {
            files.apply(action);
            *prompt = Prompt::suggesting(files.entries.get(files.selected)?.clone());
            None
        }
        _ => prompt.apply(action),
    }
}
