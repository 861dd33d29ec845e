//! Why a command is answered with `?`.

use crate::app::protocol::lines::MAX_LINE_BYTES;

/// The messages begin with the words that GTP prescribes, since some clients compare them.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("unknown command")]
    UnknownCommand,
    #[error("syntax error: expected {0}")]
    Syntax(&'static str),
    #[error("syntax error: the line is longer than {MAX_LINE_BYTES} bytes")]
    LineTooLong,
    #[error("unsupported game")]
    UnsupportedGame,
    #[error("unacceptable size")]
    UnacceptableSize,
    #[error("illegal move")]
    IllegalMove,
    #[error("illegal move: {0} is to move")]
    OutOfTurn(&'static str),
    #[error("cannot undo")]
    CannotUndo,
    #[error("cannot score: the game is not over")]
    CannotScore,
    #[error("the game is over")]
    GameOver,
    #[error("cannot set position: {0}")]
    Position(String),
    #[error("cannot load file: {0}")]
    Load(String),
    #[error("cannot save file: {0}")]
    Save(String),
}
