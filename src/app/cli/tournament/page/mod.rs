//! The standings as one HTML page that needs no other file, and no script.

mod plot;

use super::table::{self, Cells, NAME_COLUMN};
use crate::app::arena::Standings;
use crate::app::cli::page::{PageKind, html_text};

pub(super) const KIND: PageKind = PageKind {
    name: "tournament",
    generator: "outflank-tournament ",
    others: "a result file or the log",
};

pub(super) fn render(heading: &str, standings: &Standings) -> String {
    let notes: String =
        standings.notes.iter().map(|it| format!("<p>{}</p>\n", html_text(it))).collect();
    // The cross table is green where the row's engine is ahead, and red where it is behind.
    let tint = |row: usize, column: usize| {
        let share = standings.rows[row].against[column.checked_sub(NAME_COLUMN + 1)?].share()?;
        let colour = if share < 0.5 { "behind" } else { "ahead" };
        Some(format!(r#" class="{colour}" style="--lead:{:.2}""#, (2.0 * share - 1.0).abs()))
    };
    format!(
        include_str!("page.html"),
        generator = KIND.generator,
        version = env!("CARGO_PKG_VERSION"),
        style = include_str!("page.css"),
        heading = html_text(heading),
        plot = plot::render(&standings.rows),
        notes = notes,
        standings = table_of(&table::standings_cells(standings), |_, _| None),
        cross_table = table_of(&table::cross_cells(standings), tint),
    )
}

/// `attributes` may give those of a cell of the body.
fn table_of(cells: &Cells, attributes: impl Fn(usize, usize) -> Option<String>) -> String {
    let header: String =
        cells[0].iter().map(|it| format!(r#"<th scope="col">{it}</th>"#)).collect();
    let row = |(row, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| match column {
            NAME_COLUMN => format!(r#"<th scope="row"><bdi>{}</bdi></th>"#, html_text(text)),
            _ => format!("<td{}>{text}</td>", attributes(row, column).unwrap_or_default()),
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let body: String = cells[1..].iter().enumerate().map(row).collect();
    format!("<table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>")
}
