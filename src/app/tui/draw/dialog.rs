//! The box in front of the board.

use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

use super::canvas::{Button, Canvas};
use super::layout::{below, row, scroll};
use super::palette;
use crate::app::tui::input::{Action, BINDINGS, Targets};
use crate::app::tui::state::{Beginning, Dialog, Menu, Prompt};
use crate::notation::colour;
use crate::util::text::printable;

const WIDTH: u16 = 62;
/// The rows that a box adds to its contents: the two borders, a blank row and the buttons.
const FRAME_HEIGHT: u16 = 4;
/// The rows for the typed name, and for an error that quotes it.
const PROMPT_HEIGHT: u16 = 4;
const QUESTION_HEIGHT: u16 = 2;
const MAX_FILES_SHOWN: usize = 8;

const BOARD_KEYS: [(&str, &str); 4] = [
    ("click, f5", "play a square"),
    ("arrows", "move the cursor"),
    ("Tab", "go to the next legal move"),
    ("Enter", "play at the cursor"),
];

pub fn draw(canvas: &mut Canvas<'_>, dialog: &Dialog) {
    // Nothing behind the box answers to a click.
    canvas.targets = Targets::default();
    let cancel = || Button::new("Esc", "cancel", Action::Cancel);
    let confirm = |label| [Button::new("Enter", label, Action::Confirm), cancel()];
    let answers =
        [Button::new('y', "yes", Action::Yes), Button::new('n', "no", Action::No), cancel()];
    match dialog {
        Dialog::Help => {
            let commands =
                BINDINGS.iter().map(|binding| entry(&binding.key.to_string(), binding.help));
            let keys = BOARD_KEYS.iter().map(|(key, help)| entry(key, help));
            let lines: Vec<Line<'_>> = keys.chain(commands).collect();
            let close = [Button::new("Esc", "close", Action::Cancel)];
            let area = open(canvas, "Keys", lines.len() as u16, &close);
            canvas.put(Paragraph::new(lines), area);
        }
        Dialog::Opponents(menu) => {
            let area = open(canvas, "Opponent", menu.entries.len() as u16, &confirm("choose"));
            draw_menu(canvas, area, menu, |opponent| entry(&opponent.name, &opponent.description));
        }
        Dialog::NewGame(menu) => {
            let area = open(canvas, "New game", menu.entries.len() as u16, &confirm("begin"));
            draw_menu(canvas, area, menu, |&Beginning { person, has_opening }| {
                let start =
                    if has_opening { "a random balanced opening" } else { "the usual start" };
                entry(&format!("As {}", colour(person)), &format!("from {start}"))
            });
        }
        Dialog::SaveFirst(_) => {
            let area = open(canvas, "Unsaved game", QUESTION_HEIGHT, &answers);
            canvas.put(wrapped("Save this game first?".into()), area);
        }
        Dialog::Replace { name, .. } => {
            let area = open(canvas, "Replace the file?", QUESTION_HEIGHT, &answers);
            canvas.put(wrapped(format!("{} already exists.", printable(name)).into()), area);
        }
        Dialog::Save { prompt, .. } => {
            let area = open(canvas, "Save as", PROMPT_HEIGHT, &confirm("save"));
            draw_prompt(
                canvas,
                area,
                prompt,
                "The ending picks the notation: .ggf, .pgn, .sgf or .txt.",
            );
        }
        Dialog::Load { prompt, files } => {
            let height = PROMPT_HEIGHT + files.entries.len().min(MAX_FILES_SHOWN) as u16;
            let area = open(canvas, "Load", height, &confirm("load"));
            draw_prompt(
                canvas,
                area,
                prompt,
                "Type the name of a game or position, in any notation.",
            );
            draw_menu(canvas, below(area, PROMPT_HEIGHT), files, |name| printable(name).into());
        }
    }
}

/// Draws an empty box with its buttons, and returns the room inside: `height` rows, if they fit.
fn open(canvas: &mut Canvas<'_>, title: &str, height: u16, buttons: &[Button]) -> Rect {
    let height = height.saturating_add(FRAME_HEIGHT);
    let area = canvas.buffer.area.centered(Constraint::Length(WIDTH), Constraint::Length(height));
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1))
        .title(format!(" {title} ").bold())
        .style(Style::new().fg(palette::TEXT).bg(palette::DIALOG));
    let inside = block.inner(area);
    canvas.put(Clear, area);
    canvas.put(block, area);
    canvas.buttons(below(inside, inside.height.saturating_sub(1)), buttons);
    Rect { height: area.height.saturating_sub(FRAME_HEIGHT), ..inside }
}

fn entry(name: &str, description: &str) -> Line<'static> {
    Line::from(vec![format!("{name:<11}").fg(palette::ACCENT), description.to_owned().into()])
}

fn wrapped(text: Span<'_>) -> Paragraph<'_> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

fn draw_menu<T>(
    canvas: &mut Canvas<'_>,
    area: Rect,
    menu: &Menu<T>,
    describe: impl Fn(&T) -> Line<'static>,
) {
    let first = scroll(menu.entries.len(), menu.selected, area.height);
    for ((index, entry), area) in menu.entries.iter().enumerate().skip(first).zip(area.rows()) {
        let mut line = describe(entry);
        let is_selected = index == menu.selected;
        line.spans.insert(0, if is_selected { "▸ " } else { "  " }.into());
        canvas.put(if is_selected { line.bg(palette::BACKGROUND).bold() } else { line }, area);
        canvas.targets.add(area, Action::Pick(index));
    }
}

fn draw_prompt(canvas: &mut Canvas<'_>, area: Rect, prompt: &Prompt, advice: &str) {
    let text = Span::from(printable(&prompt.text));
    let text = if prompt.is_suggested { text.reversed() } else { text };
    let line = Line::from(vec![text, "_".fg(palette::ACCENT)]).bg(palette::BACKGROUND);
    // A long name shows its end, where the typing is.
    let is_long = line.width() > area.width.into();
    canvas.put(if is_long { line.right_aligned() } else { line }, row(area, 0));
    let remark = match &prompt.error {
        Some(error) => printable(error).fg(palette::BAD),
        None => advice.fg(palette::FAINT),
    };
    canvas.put(wrapped(remark), below(Rect { height: area.height.min(PROMPT_HEIGHT), ..area }, 1));
}
