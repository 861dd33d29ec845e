//! Menus, questions and file names: whatever holds up the game until it is answered.

use std::path::{Path, is_separator};
use std::sync::Arc;

use super::{Beginning, State};
use crate::app::tui::action::{Action, Direction, Focus};
use crate::app::tui::files::{self, Cause, Existing};
use crate::app::tui::opponent::Opponent;
use crate::board::Side;

/// What the person was about to do when an unsaved game came in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app::tui) enum Intent {
    NewGame,
    Load,
    Quit,
}

pub(in crate::app::tui) enum Dialog {
    Help,
    Opponents(Menu<Arc<Opponent>>),
    NewGame(Menu<Beginning>),
    SaveFirst(Intent),
    Save { prompt: Prompt, then: Option<Intent> },
    Replace { name: String, then: Option<Intent> },
    Load { prompt: Prompt, files: Menu<String> },
}

impl Dialog {
    pub(super) fn focus(&self) -> Focus {
        match self {
            Dialog::Help | Dialog::Opponents(_) | Dialog::NewGame(_) => Focus::Menu,
            Dialog::SaveFirst(_) | Dialog::Replace { .. } => Focus::Question,
            Dialog::Save { .. } | Dialog::Load { .. } => Focus::Text,
        }
    }
}

pub(in crate::app::tui) struct Menu<T> {
    pub entries: Vec<T>,
    pub selected: usize,
}

impl<T: Clone> Menu<T> {
    fn new(entries: Vec<T>, is_selected: impl Fn(&T) -> bool) -> Menu<T> {
        Menu { selected: entries.iter().position(is_selected).unwrap_or(0), entries }
    }

    /// Moves the selection, and returns the entry if the action chooses one.
    fn apply(&mut self, action: Action) -> Option<T> {
        let last = self.entries.len().checked_sub(1)?;
        self.selected = last.min(match action {
            Action::Step(Direction::Up) | Action::Previous => self.selected.saturating_sub(1),
            Action::Step(Direction::Down) | Action::Next => self.selected + 1,
            Action::First => 0,
            Action::Last => last,
            Action::Pick(index) => index,
            _ => self.selected,
        });
        matches!(action, Action::Confirm | Action::Pick(_))
            .then(|| self.entries[self.selected].clone())
    }
}

/// A file name being typed.
pub(in crate::app::tui) struct Prompt {
    pub text: String,
    /// The text is only a suggestion, which typing replaces.
    pub is_suggested: bool,
    /// Why the last name did not work.
    pub error: Option<String>,
}

impl Prompt {
    fn suggesting(text: String) -> Prompt {
        Prompt { text, is_suggested: true, error: None }
    }

    fn failed(text: String, error: &impl ToString) -> Prompt {
        Prompt { text, is_suggested: false, error: Some(error.to_string()) }
    }

    /// Edits the text, and returns it if the action submits it.
    fn apply(&mut self, action: Action) -> Option<String> {
        match action {
            Action::Confirm if !self.text.is_empty() => return Some(self.text.clone()),
            Action::Type(character) if self.is_suggested => self.text = character.into(),
            Action::Type(character) => self.text.push(character),
            Action::Erase => drop(self.text.pop()),
            Action::EraseAll => self.text.clear(),
            _ => return None,
        }
        (self.is_suggested, self.error) = (false, None);
        None
    }
}

impl State {
    pub(super) fn opponent_menu(&self) -> Dialog {
        let entries = self.setup.opponents.clone();
        Dialog::Opponents(Menu::new(entries, |entry| *entry == self.setup.opponent))
    }

    pub(super) fn save_prompt(&self, then: Option<Intent>) -> Dialog {
        let name = self.file_name.clone().unwrap_or_else(files::unused_name);
        Dialog::Save { prompt: Prompt::suggesting(name), then }
    }

    /// A finished game is left without a question, because its moves are printed at the end.
    pub(super) fn ask_before(&mut self, intent: Intent) -> Option<Dialog> {
        if self.history.has_unsaved_moves(self.person) && !self.position().is_over() {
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
                    return self.try_saving(with_extension(name), Existing::Keep, *then);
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

/// A bare name is saved as GGF.
fn with_extension(name: String) -> String {
    let is_bare = Path::new(&name).extension().is_none();
    if is_bare && !name.ends_with(is_separator) { name + ".ggf" } else { name }
}
