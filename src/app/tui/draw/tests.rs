use std::time::Duration;

use rand::seq::IndexedRandom;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use ratatui::style::Color;

use super::*;
use crate::app::tui::input::{self, Action, BINDINGS, Command, Direction, Focus};
use crate::app::tui::testing::{game_until, new_state, state_after};
use crate::board::{Move, Position, Side, Square};
use crate::testing::seeded;

/// Screens for the large, the medium and the small board, and for the small one alone.
const SCREENS: [(u16, u16); 4] = [(100, 32), (80, 24), (64, 16), (27, 14)];

struct Picture {
    buffer: Buffer,
    targets: Targets,
}

impl Picture {
    fn of(state: &State, (width, height): (u16, u16), has_colour: bool) -> Picture {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let mut targets = Targets::default();
        terminal.draw(|frame| targets = draw(frame, state, has_colour)).unwrap();
        Picture { buffer: terminal.backend().buffer().clone(), targets }
    }

    fn usual(state: &State) -> Picture {
        Picture::of(state, (80, 24), true)
    }

    fn text(&self) -> String {
        let line = |cells: &[Cell]| cells.iter().map(Cell::symbol).collect::<String>();
        let rows = self.buffer.content.chunks(self.buffer.area.width.into());
        rows.map(|cells| line(cells).trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    fn assert_shows(&self, wanted: &str) {
        assert!(self.text().contains(wanted), "no {wanted:?} in\n{}", self.text());
    }

    /// The cells in which a click lands on a square.
    fn cells(&self, square: Square) -> Vec<&Cell> {
        let is_on_square = |&point: &_| self.targets.at(point) == Some(Action::Place(square));
        self.buffer.area.positions().filter(is_on_square).map(|point| &self.buffer[point]).collect()
    }

    fn has_colour(&self, square: Square, colour: Color) -> bool {
        self.cells(square)
            .iter()
            .any(|cell| cell.bg == colour || cell.fg == colour && cell.symbol() != " ")
    }

    fn squares_with(&self, colour: Color) -> String {
        let squares = Square::all().filter(|&square| self.has_colour(square, colour));
        squares.map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
    }

    /// Clicks the first place where `text` stands.
    fn click(&self, state: &mut State, text: &str) {
        let screen = self.text();
        let (row, line) = (0..).zip(screen.lines()).find(|(_, line)| line.contains(text)).unwrap();
        let column = line[..line.find(text).unwrap()].chars().count() as u16;
        let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
        let event = Event::Mouse(MouseEvent { kind, column, row, modifiers });
        state.apply(input::action(&event, state.focus(), &self.targets).unwrap());
    }
}

#[test]
fn every_size_shows_the_discs_the_legal_moves_and_the_last_move() {
    let mut state = new_state(false);
    state.click("f5");
    state.order(Command::SwapSides);
    state.apply(Action::Hover("a1".parse().unwrap()));
    for screen in SCREENS {
        let picture = Picture::of(&state, screen, true);
        assert_eq!(picture.squares_with(palette::disc(Side::Black)), "e4 d5 e5 f5");
        assert_eq!(picture.squares_with(palette::disc(Side::White)), "d4");
        assert_eq!(picture.squares_with(palette::LEGAL_MOVE), "f4 d6 f6");
        assert_eq!(picture.squares_with(palette::LAST_MOVE), "f5");
        assert_eq!(picture.squares_with(palette::FLIPPED), "e5");
        assert_eq!(picture.squares_with(palette::CURSOR), "a1");
    }
}

#[test]
fn the_panel_names_the_opening() {
    Picture::usual(&state_after(&"f5d6c3d3c4f4".parse().unwrap())).assert_shows("Tiger");
}

#[test]
fn without_colour_the_board_is_in_letters() {
    let mut state = new_state(false);
    state.click("f5");
    state.order(Command::SwapSides);
    state.apply(Action::Next);
    let picture = Picture::of(&state, (80, 24), false);
    picture.assert_shows(" 4   .    .    .    O    X    *    .    .");
    picture.assert_shows(" 5   .    .    .    X  ' X '( X )  .    .");
    picture.assert_shows(" 6   .    .    .  [ * ]  .    *    .    .");
    picture.assert_shows("Black  4  greedy");
}

#[test]
fn a_flipped_disc_narrows_in_its_old_colour_and_widens_in_its_new_one() {
    let mut state = new_state(true);
    state.click("f5");
    let square = "e5".parse().unwrap();
    let mut frames = Vec::new();
    while state.flip_progress().is_some() {
        let picture = Picture::usual(&state);
        let width = picture.cells(square).iter().filter(|cell| cell.symbol() != " ").count() / 2;
        frames.push((picture.has_colour(square, palette::disc(Side::Black)), width));
        state.pass_time(Duration::from_millis(20));
    }
    frames.dedup();
    assert_eq!(frames, [(false, 5), (false, 3), (false, 1), (true, 1), (true, 3), (true, 5)]);
}

#[test]
fn hints_put_a_score_on_each_legal_square() {
    let mut state = state_after(&game_until(|position| position.empties() == 9));
    state.order(Command::Hints);
    state.finish_job();
    let lines = &state.hints().unwrap().lines;
    assert_eq!(lines.len(), state.position().legal_moves().count());
    for screen in SCREENS {
        let picture = Picture::of(&state, screen, true);
        for line in lines {
            let Move::Place(square) = line.first_move else { panic!("a pass") };
            let text: String = picture.cells(square).into_iter().map(Cell::symbol).collect();
            assert_eq!(text.trim(), line.score.to_string());
        }
    }
}

#[test]
fn passes_are_spelled_out() {
    let game = game_until(Position::must_pass);
    let mut state = state_after(&game);
    Picture::usual(&state).assert_shows("You have no move. Press Enter to pass.");
    state.order(Command::SwapSides);
    Picture::usual(&state).assert_shows("has no move and must pass.");
    state.finish_job();
    Picture::usual(&state).assert_shows("had no move and passed. You play again.");
    Picture::usual(&state).assert_shows("    pass");
}

#[test]
fn the_end_shows_the_result_and_a_review_to_click_through() {
    let game = game_until(|position| position.final_margin(position.side_to_move()) == Some(-10));
    let mut state = state_after(&game);
    state.order(Command::Review);
    Picture::usual(&state).assert_shows("Game over: you lose 27-37.");
    Picture::usual(&state).assert_shows("Reviewing: 0 of");
    state.finish_job();
    Picture::usual(&state).click(&mut state, "58.");
    let turn = state.review().unwrap().current().unwrap();
    let (square, score) = (turn.played.first_move, turn.played.score);
    Picture::usual(&state).assert_shows(&format!("played 58. {square}, scoring {score}."));
}

#[test]
fn buttons_and_menus_answer_to_clicks_and_a_dialog_covers_the_board() {
    let mut state = new_state(false);
    Picture::usual(&state).click(&mut state, "opponent");
    assert!(Square::all().all(|square| Picture::usual(&state).cells(square).is_empty()));
    Picture::usual(&state).click(&mut state, "random");
    Picture::usual(&state).assert_shows("White  2  random");
}

#[test]
fn a_tiny_screen_says_what_it_lacks() {
    Picture::of(&new_state(false), (26, 14), true).assert_shows("The board needs 27 columns");
    Picture::of(&new_state(false), (80, 13), true).assert_shows("and 14 rows");
}

#[test]
fn any_actions_on_any_screen_draw_without_a_panic_or_a_control_character() {
    let commands = BINDINGS.iter().map(|binding| Action::Command(binding.command));
    let steps = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    let mut actions: Vec<Action> = commands.chain(steps.map(Action::Step)).collect();
    actions.extend([Action::Next, Action::First, Action::Last, Action::Pick(99), Action::No]);
    actions.extend([Action::Type('界'), Action::Type('\u{1b}'), Action::Erase]);
    actions.extend([Action::Confirm, Action::Cancel, Action::Next].repeat(3));
    let lengths = [0, 1, 2, 3, 5, 13, 14, 15, 22, 27, 30, 43, 61, 77, 93, 130];

    let mut random = seeded(8);
    let mut state = state_after(&game_until(|position| position.empties() == 3));
    for _ in 0..1500 {
        let action = *actions.choose(&mut random).unwrap();
        // No file is read or written.
        if state.focus() != Focus::Text || !matches!(action, Action::Confirm | Action::Pick(_)) {
            state.apply(action);
        }
        if state.job().is_some() && action == Action::Next {
            state.finish_job();
        }
        let [width, height] = [(); 2].map(|()| *lengths.choose(&mut random).unwrap());
        let picture = Picture::of(&state, (width, height), height % 2 == 0);
        assert!(
            picture.buffer.content.iter().all(|cell| !cell.symbol().contains(char::is_control))
        );
    }
}
