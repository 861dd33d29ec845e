//! What a person can ask for, and how keys and the mouse ask for it.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position as Point, Rect};

use crate::board::Square;

/// A command's key, its word on the screen and its line in the help.
pub(super) struct Binding {
    pub key: char,
    pub command: Command,
    pub label: &'static str,
    pub help: &'static str,
}

/// The letters `a` to `h` name columns, so no command has one.
pub(super) const BINDINGS: [Binding; 13] = [
    bind('i', Command::Hints, "hints", "show a score on each legal move"),
    bind('u', Command::Undo, "undo", "take back your last move"),
    bind('r', Command::Redo, "redo", "play it again"),
    bind('p', Command::Pass, "pass", "pass, when you have no move"),
    bind('m', Command::MoveNow, "move now", "make the opponent move now"),
    bind('x', Command::SwapSides, "swap", "swap colours with the opponent"),
    bind('o', Command::Opponent, "opponent", "choose a level or a classic player"),
    bind('n', Command::NewGame, "new", "begin a new game"),
    bind('s', Command::Save, "save", "save the game"),
    bind('l', Command::Load, "load", "load a game or a position"),
    bind('v', Command::Review, "review", "review the moves so far"),
    bind('?', Command::Help, "help", "show these keys"),
    bind('q', Command::Quit, "quit", "quit"),
];

const fn bind(key: char, command: Command, label: &'static str, help: &'static str) -> Binding {
    Binding { key, command, label, help }
}

/// In raw mode Ctrl-C is a key and not a signal.
pub(super) fn is_ctrl_c(event: &Event) -> bool {
    matches!(event, Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL)
}

pub(super) fn action(event: &Event, focus: Focus, targets: &Targets) -> Option<Action> {
    match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => from_key(key, focus),
        Event::Mouse(mouse) => from_mouse(mouse, focus, targets),
        _ => None,
    }
}

fn from_key(key: &KeyEvent, focus: Focus) -> Option<Action> {
    let [control, alt] =
        [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    Some(match key.code {
        KeyCode::Char('u') if control => Action::EraseAll,
        // Some terminals send this for Backspace.
        KeyCode::Char('h') if control => Action::Erase,
        // Both together are AltGr, which types ordinary characters.
        KeyCode::Char(_) if control != alt => return None,
        KeyCode::Char(character) if focus == Focus::Text => Action::Type(character),
        KeyCode::Char(character) => return from_character(character.to_ascii_lowercase(), focus),
        KeyCode::Up => Action::Step(Direction::Up),
        KeyCode::Down => Action::Step(Direction::Down),
        KeyCode::Left => Action::Step(Direction::Left),
        KeyCode::Right => Action::Step(Direction::Right),
        KeyCode::Tab => Action::Next,
        KeyCode::BackTab => Action::Previous,
        KeyCode::Home => Action::First,
        KeyCode::End => Action::Last,
        KeyCode::Enter => Action::Confirm,
        KeyCode::Esc => Action::Cancel,
        KeyCode::Backspace => Action::Erase,
        _ => return None,
    })
}

fn from_character(character: char, focus: Focus) -> Option<Action> {
    let after = |first: char| character as usize - first as usize;
    Some(match (focus, character) {
        (_, ' ') => Action::Confirm,
        (Focus::Question, 'y') => Action::Yes,
        (Focus::Question, 'n') => Action::No,
        (Focus::Menu, 'q') => Action::Cancel,
        (Focus::Board, 'a'..='h') => Action::Column(after('a')),
        (Focus::Board, '1'..='8') => Action::Row(after('1')),
        _ => Action::Command(BINDINGS.iter().find(|binding| binding.key == character)?.command),
    })
}

fn from_mouse(mouse: &MouseEvent, focus: Focus, targets: &Targets) -> Option<Action> {
    let target = targets.at((mouse.column, mouse.row).into());
    let scrolls = matches!(focus, Focus::Review | Focus::Menu);
    match (mouse.kind, target) {
        (MouseEventKind::Down(MouseButton::Left), _) => target,
        (MouseEventKind::Moved, Some(Action::Place(square))) => Some(Action::Hover(square)),
        (MouseEventKind::ScrollUp, _) if scrolls => Some(Action::Step(Direction::Up)),
        (MouseEventKind::ScrollDown, _) if scrolls => Some(Action::Step(Direction::Down)),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Command(Command),
    Step(Direction),
    /// To the next legal move, or in a review to the next mistake.
    Next,
    Previous,
    First,
    Last,
    Confirm,
    Cancel,
    /// The letter of a square's name, counted from 0.
    Column(usize),
    /// The digit of a square's name, counted from 0.
    Row(usize),
    /// The mouse is over a square.
    Hover(Square),
    Place(Square),
    /// An entry of a menu, or a move of a review.
    Pick(usize),
    Type(char),
    Erase,
    EraseAll,
    Yes,
    No,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Hints,
    Undo,
    Redo,
    Pass,
    MoveNow,
    SwapSides,
    Opponent,
    NewGame,
    Save,
    Load,
    Review,
    Help,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// What keys are taken for at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Focus {
    Board,
    Review,
    Menu,
    Question,
    Text,
}

/// The parts of the last picture that answer to a click.
#[derive(Default)]
pub(super) struct Targets(Vec<(Rect, Action)>);

impl Targets {
    pub fn add(&mut self, area: Rect, action: Action) {
        self.0.push((area, action));
    }

    /// What was drawn last lies on top.
    pub fn at(&self, point: Point) -> Option<Action> {
        self.0.iter().rev().find(|(area, _)| area.contains(point)).map(|&(_, action)| action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(character: char, modifiers: KeyModifiers, focus: Focus) -> Option<Action> {
        let event = Event::Key(KeyEvent::new(KeyCode::Char(character), modifiers));
        action(&event, focus, &Targets::default())
    }

    #[test]
    fn every_command_is_reached_by_its_own_key() {
        for Binding { key, command, .. } in BINDINGS {
            assert_eq!(
                press(key, KeyModifiers::NONE, Focus::Board),
                Some(Action::Command(command))
            );
        }
    }

    #[test]
    fn the_focus_decides_what_a_letter_means() {
        let meanings = [Focus::Board, Focus::Question, Focus::Text]
            .map(|focus| press('N', KeyModifiers::SHIFT, focus).unwrap());
        assert_eq!(meanings, [Action::Command(Command::NewGame), Action::No, Action::Type('N')]);
        assert_eq!(press('F', KeyModifiers::SHIFT, Focus::Board), Some(Action::Column(5)));
        assert_eq!(press('s', KeyModifiers::CONTROL, Focus::Text), None);
    }
}
