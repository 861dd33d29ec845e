//! The replies of GoGui's extensions: the rules of the game, and analysis drawn on the board.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use crate::board::{Move, Position, Side};
use crate::notation::{board_string, capitals, colour};
use crate::search::{Analysis, Certainty, Line};

/// The entries of GoGui's window of analyze commands, each as `type/label/command`.
pub(super) const ANALYZE_COMMANDS: &str = "\
gfx/Move scores/outflank-gfx scores
gfx/Best line/outflank-gfx line
gfx/Exact move scores/outflank-gfx scores solve
gfx/Perfect line/outflank-gfx line solve
string/Moves so far/outflank-moves
string/Position/outflank-position";

/// Which picture of an analysis GoGui draws on its board.
#[derive(Clone, Copy)]
pub(super) enum Picture {
    /// A score on each legal move.
    Scores,
    /// The best line, as numbered discs.
    Line,
}

impl Picture {
    /// How many moves need a score.
    pub fn moves(self) -> NonZeroUsize {
        match self {
            Picture::Scores => NonZeroUsize::MAX,
            Picture::Line => NonZeroUsize::MIN,
        }
    }

    /// GoGui's graphics commands, one on each line.
    pub fn of(self, analysis: &Analysis) -> String {
        let side = analysis.position.side_to_move();
        let mut commands = match self {
            Picture::Scores => scores(&analysis.lines),
            Picture::Line => vec![variation(side, analysis.principal_variation())],
        };
        let (turn, score) = (vertex(analysis.best_move().unwrap_or(Move::Pass)), analysis.score);
        commands.push(format!("TEXT {turn} {score} for {} ({})", colour(side), analysis.certainty));
        commands.join("\n")
    }
}

fn scores(lines: &[Line]) -> Vec<String> {
    let Some(best) = lines.first().filter(|best| best.first_move != Move::Pass) else {
        return Vec::new();
    };
    // A label has room for few characters, and a decimal point tells an estimate from a proof.
    let label = |line: &Line| match line.certainty {
        Certainty::Exact => format!(" {} {}", vertex(line.first_move), line.score),
        _ => format!(" {} {:+.1}", vertex(line.first_move), line.score.discs()),
    };
    let labels: String = lines.iter().map(label).collect();
    vec![format!("LABEL{labels}"), format!("COLOR green {}", vertex(best.first_move))]
}

fn variation(first: Side, moves: &[Move]) -> String {
    let letter = |side| if side == Side::Black { 'b' } else { 'w' };
    let letters = [first, first.opponent()].map(letter).into_iter().cycle();
    let moves = letters.zip(moves).map(|(letter, &turn)| format!(" {letter} {}", vertex(turn)));
    format!("VAR{}", moves.collect::<String>())
}

/// Draws the steps of a search as they come, and clears the board when it is dropped. GoGui reads
/// the drawings from stderr. Other clients get none, since they would only be noise there.
pub(super) struct LiveGraphics {
    /// `None` unless the client is GoGui.
    picture: Option<Picture>,
    has_drawn: bool,
}

impl LiveGraphics {
    pub fn new(picture: Option<Picture>) -> LiveGraphics {
        LiveGraphics { picture, has_drawn: false }
    }

    pub fn draw(&mut self, step: &Analysis) {
        if let Some(picture) = self.picture {
            self.has_drawn = true;
            to_gogui(&format!("gogui-gfx:\n{}\n\n", picture.of(step)));
        }
    }
}

impl Drop for LiveGraphics {
    fn drop(&mut self) {
        if self.has_drawn {
            to_gogui("gogui-gfx: CLEAR\n");
        }
    }
}

/// Writes to stderr and ignores errors, so that the game goes on if stderr is closed.
fn to_gogui(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// GoGui matches squares in upper case, but a pass in lower case.
fn vertex(turn: Move) -> String {
    if turn == Move::Pass { turn.to_string() } else { capitals(turn) }
}

/// GoGui draws row 1 at the bottom, and wants the rows in that order.
pub(super) fn board(position: &Position) -> String {
    let squares: Vec<String> =
        board_string(position).replace('-', ".").chars().map(String::from).collect();
    squares.chunks(8).rev().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
}

pub(super) fn legal_moves(position: &Position) -> String {
    position.legal_moves().map(vertex).collect::<Vec<_>>().join(" ")
}

pub(super) fn result(position: &Position) -> String {
    let verdict = match position.final_margin(Side::Black) {
        None => "The game is not over".to_owned(),
        Some(0) => "Draw".to_owned(),
        Some(margin @ 1..) => format!("Black wins by {margin}"),
        Some(margin) => format!("White wins by {}", -margin),
    };
    let [black, white] = [Side::Black, Side::White].map(|side| position.disc_count(side));
    format!("{verdict}. Discs: Black {black}, White {white}.")
}
