//! Menus, questions and file names: whatever holds up the game until it is answered.

use std::sync::Arc;

use crate::app::tui::input::{Action, Direction, Focus};
use crate::app::tui::thinker::Opponent;
use crate::board::Side;

/// How a new game begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Beginning {
    pub person: Side,
    /// A random balanced opening, in place of the usual start.
    pub has_opening: bool,
}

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
    pub(super) fn new(entries: Vec<T>, is_selected: impl Fn(&T) -> bool) -> Menu<T> {
        Menu { selected: entries.iter().position(is_selected).unwrap_or(0), entries }
    }

    /// Moves the selection, and returns the entry if the action chooses one.
    pub(super) fn apply(&mut self, action: Action) -> Option<T> {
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
    pub(super) fn suggesting(text: String) -> Prompt {
        Prompt { text, is_suggested: true, error: None }
    }

    pub(super) fn failed(text: String, error: &impl ToString) -> Prompt {
        Prompt { text, is_suggested: false, error: Some(error.to_string()) }
    }

    /// Edits the text, and returns it if the action submits it.
    pub(super) fn apply(&mut self, action: Action) -> Option<String> {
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
