//! The standings and the cross table as cells, and those as text.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::app::arena::{Rating, Results, Row, Standings};
use crate::app::cli::cells::aligned;
use crate::util::text::escaped;

/// The column of both tables that has the engine's name. All others hold numbers.
pub(super) const NAME_COLUMN: usize = 1;
/// The live standings end with the score, and their numbers take about this many characters.
const LIVE_COLUMNS: usize = 7;
const LIVE_NUMBERS_WIDTH: usize = 44;
/// Stands where there is no number.
const NONE: &str = "-";

/// Rows of cells, of which the first is the header.
pub(super) type Cells = Vec<Vec<String>>;

pub(super) fn standings_cells(standings: &Standings) -> Cells {
    let header =
        ["Rank", "Engine", "Elo", "±", "Games", "Points", "Score", "Draws", "Forfeits", "Seconds"];
    let cells = |(row, rank): (&Row, usize)| {
        let Row { results, rating, .. } = row;
        let per_game = |sum: f64| results.share().map(|_| sum / results.games() as f64);
        vec![
            rank.to_string(),
            escaped(&row.name).into_owned(),
            rating.map_or(NONE.into(), elo),
            rating.map_or(NONE.into(), |it| format!("{:.0}", it.error)),
            results.games().to_string(),
            format!("{:.1}", results.points()),
            results.share().map_or(NONE.into(), |share| format!("{:.1}%", 100.0 * share)),
            results.draws.to_string(),
            row.forfeits.iter().sum::<u64>().to_string(),
            per_game(row.seconds).map_or(NONE.into(), |seconds| format!("{seconds:.3}")),
        ]
    };
    [header.map(String::from).to_vec()]
        .into_iter()
        .chain(standings.rows.iter().zip(1..).map(cells))
        .collect()
}

/// Each row's points out of its games against the engine whose rank heads the column.
pub(super) fn cross_cells(standings: &Standings) -> Cells {
    let ranks = (1..=standings.rows.len()).map(|rank| rank.to_string());
    let header = ["Rank".into(), "Engine".into()].into_iter().chain(ranks.clone()).collect();
    let cell = |it: &Results| {
        it.share().map_or(NONE.into(), |_| format!("{}/{}", it.points(), it.games()))
    };
    let cells = |(row, rank): (&Row, String)| {
        [rank, escaped(&row.name).into_owned()]
            .into_iter()
            .chain(row.against.iter().map(cell))
            .collect()
    };
    [header].into_iter().chain(standings.rows.iter().zip(ranks).map(cells)).collect()
}

/// In whole points, and never `-0`.
pub(super) fn elo(rating: Rating) -> String {
    (rating.elo.round() as i64).to_string()
}

/// The top left of the standings, within a terminal of this size.
pub(super) fn live(standings: &Standings, width: usize, height: usize) -> Vec<String> {
    let mut cells = standings_cells(standings);
    cells.truncate(height.max(1));
    let room = width.saturating_sub(LIVE_NUMBERS_WIDTH);
    for row in &mut cells {
        row.truncate(LIVE_COLUMNS);
        row[NAME_COLUMN] = shortened(&row[NAME_COLUMN], room);
    }
    aligned(&cells, &[NAME_COLUMN])
        .iter()
        .map(|line| fitting(line.chars(), width.saturating_sub(1)))
        .collect()
}

/// Cuts the middle out of a long name, since commands tend to differ at either end.
fn shortened(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.to_owned();
    }
    let half = width.saturating_sub(1) / 2;
    let end: String = fitting(name.chars().rev(), half).chars().rev().collect();
    format!("{}…{end}", fitting(name.chars(), half))
}

fn fitting(characters: impl Iterator<Item = char>, mut width: usize) -> String {
    let fits =
        |it: &char| width.checked_sub(it.width().unwrap_or(0)).map(|left| width = left).is_some();
    characters.take_while(fits).collect()
}

pub(super) fn report(heading: &str, table: &Standings) -> Vec<String> {
    let parts = [
        vec![heading.to_owned()],
        aligned(&standings_cells(table), &[NAME_COLUMN]),
        aligned(&cross_cells(table), &[NAME_COLUMN]),
        table.notes.clone(),
    ];
    parts.join(&String::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn live_standings_fit_the_terminal() {
        let row =
            |number| Row { name: format!("{} {number}", "長い".repeat(30)), ..Row::default() };
        let standings =
            Standings { rows: (0..30).map(row).collect(), notes: Vec::new(), repeated_pairs: 0 };
        for width in [0, 20, 80] {
            let lines = live(&standings, width, 10);
            assert!(lines.len() == 10 && lines.iter().all(|line| line.width() <= width));
        }
        assert!(live(&standings, 80, 10)[9].contains("い 8"));
    }
}
