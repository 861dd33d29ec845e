//! What a person can ask for, whether by key or by mouse.

use ratatui::layout::{Position as Point, Rect};

use crate::board::Square;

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
