//! The standings as one HTML page that needs no other file, and no script.

use super::table::{self, Cells, NAME_COLUMN, elo};
use crate::app::arena::{Rating, Row, Standings};
use crate::app::cli::page::PageKind;
use crate::util::text::html_text;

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
        plot = plot(&standings.rows),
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

/// In pixels. `page.css` gives the names beside the plot the same height.
const ROW_HEIGHT: usize = 28;
/// The axis has at most about this many labelled lines.
const TICKS: f64 = 6.0;
/// The least Elo that the axis spans, so that equal ratings still get one.
const MIN_SPAN: f64 = 20.0;

/// The horizontal axis, from one round number to another.
struct Axis {
    low: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    fn covering(ratings: impl Iterator<Item = Rating> + Clone) -> Option<Axis> {
        let low = ratings.clone().map(|it| it.elo - it.error).reduce(f64::min)?;
        let high = ratings.map(|it| it.elo + it.error).fold(low + MIN_SPAN, f64::max);
        let rough = (high - low) / TICKS;
        let power = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0, 10.0].map(|it| it * power).into_iter().find(|&it| it >= rough)?;
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        Some(Axis { low: first * step, step, steps: (last - first) as u32 })
    }

    fn x(&self, elo: f64) -> String {
        format!("{:.2}%", 100.0 * (elo - self.low) / (self.step * f64::from(self.steps)))
    }
}

/// The ratings with their intervals as a forest plot, or nothing if no engine has a rating. Its
/// horizontal positions are percentages, so the plot takes any width while its text keeps its size.
fn plot(rows: &[Row]) -> String {
    let Some(axis) = Axis::covering(rows.iter().filter_map(|row| row.rating)) else {
        return String::new();
    };
    let bottom = rows.len() * ROW_HEIGHT;
    let tick = |index| {
        let elo = axis.low + axis.step * f64::from(index);
        let (x, y) = (axis.x(elo), bottom + ROW_HEIGHT / 2);
        format!(
            r#"<line class="grid" x1="{x}" x2="{x}" y2="{bottom}"/><text x="{x}" y="{y}">{}</text>"#,
            elo as i64
        )
    };
    let mark = |(index, row): (usize, &Row)| {
        let y = index * ROW_HEIGHT + ROW_HEIGHT / 2;
        let Some(rating) = row.rating else {
            return format!(r#"<text x="50%" y="{y}">no rating</text>"#);
        };
        let [low, x, high] = [-rating.error, 0.0, rating.error].map(|it| axis.x(rating.elo + it));
        format!(
            r#"<g><title>{}: {} ± {:.0}</title><line class="interval" x1="{low}" x2="{high}" y1="{y}" y2="{y}"/><circle cx="{x}" cy="{y}" r="5"/></g>"#,
            html_text(&row.name),
            elo(rating),
            rating.error
        )
    };
    let names: String =
        rows.iter().map(|row| format!("<div><bdi>{}</bdi></div>", html_text(&row.name))).collect();
    let shapes: Vec<_> =
        (0..=axis.steps).map(tick).chain(rows.iter().enumerate().map(mark)).collect();
    format!(
        "<div class=\"plot card\"><div class=\"names\">{names}</div>\n\
         <svg height=\"{}\" role=\"img\" aria-label=\"Ratings with their 95% intervals\">\n{}\n</svg></div>",
        bottom + ROW_HEIGHT,
        shapes.join("\n")
    )
}
