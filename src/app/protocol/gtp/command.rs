//! From a line of GTP to a [`Command`], and the reasons for which one can be refused.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use self::Command::{Ask, Do};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{char, digit0, digit1, space0};
use nom::combinator::{all_consuming, opt, success, value, verify};
use nom::multi::fold_many1;
use nom::sequence::{delimited, preceded};

use super::clock::{Reported, TimeSettings};
use super::gogui::Picture;
use crate::app::protocol::conversation::{Line, MAX_LINE_BYTES};
use crate::app::protocol::words::{
    Parsed, argument, depth, keyword, move_count, remainder, whole, word,
};
use crate::board::{Move, Side};
use crate::player::Level;
use crate::search::{Goal, Limits};

/// The largest time accepted: more than any game lasts, or any client sends for "no limit".
const MAX_SECONDS: f64 = 1e10;

/// A line that asks for a reply.
pub(in crate::app::protocol) struct Request {
    /// The command's id, which the reply repeats. Most clients send none, and it is then empty.
    pub(super) id: String,
    pub(super) command: Result<Command, Refusal>,
}

pub(super) enum Command {
    Do(Action),
    Ask(Query),
    /// An analysis whose reply grows with each step.
    Watch(Goal, NonZeroUsize),
    /// GoGui's comment `# interrupt`: a stop that gets no reply.
    Interrupt,
}

/// A command whose reply is empty.
pub(super) enum Action {
    Quit,
    Stop,
    SetGame(String),
    BoardSize(u64),
    Komi,
    ClearBoard,
    Play(Side, Move),
    Undo,
    TimeSettings(TimeSettings),
    TimeLeft(Side, Reported, u32),
    SetLimits(Limits),
    SetLevel(Option<Level>),
    SetSeed(u64),
    SetPosition(String),
    Load(PathBuf, NonZeroUsize),
    LoadSgf(PathBuf, Option<NonZeroUsize>),
    Save(PathBuf),
}

/// A command whose reply has text.
pub(super) enum Query {
    Constant(&'static str),
    Known(String),
    Commands,
    Help,
    GenerateMove(Side),
    SuggestMove(Side),
    Board,
    FinalScore,
    RulesBoard,
    RulesLegalMoves,
    RulesSideToMove,
    RulesFinalResult,
    AnalyzeCommands,
    Graphics(Goal, Picture),
    Position,
    Moves,
    Limits,
    Level,
    Name,
    Analysis(Goal, NonZeroUsize),
}

/// The parser of a command's arguments.
type Arguments = for<'a> fn(&'a str) -> Parsed<'a, Command>;

/// Every command: its name with the form of its arguments, and their parser.
const COMMANDS: &[(&str, Arguments)] = &[
    ("protocol_version", |input| Ok((input, Ask(Query::Constant("2"))))),
    ("name", |input| Ok((input, Ask(Query::Name)))),
    ("version", |input| Ok((input, Ask(Query::Constant(env!("CARGO_PKG_VERSION")))))),
    ("known_command NAME", |input| word.map(|name| Ask(Query::Known(name.into()))).parse(input)),
    ("list_commands", |input| Ok((input, Ask(Query::Commands)))),
    ("help", |input| Ok((input, Ask(Query::Help)))),
    ("quit", |input| Ok((input, Do(Action::Quit)))),
    ("list_games", |input| Ok((input, Ask(Query::Constant("Othello"))))),
    ("set_game NAME", |input| remainder.map(Action::SetGame).map(Do).parse(input)),
    ("boardsize SIZE", |input| argument.map(Action::BoardSize).map(Do).parse(input)),
    ("clear_board", |input| Ok((input, Do(Action::ClearBoard)))),
    ("komi NUMBER", |input| argument.map(|_: f64| Do(Action::Komi)).parse(input)),
    ("play COLOUR MOVE", play),
    ("genmove COLOUR", |input| colour.map(Query::GenerateMove).map(Ask).parse(input)),
    ("reg_genmove COLOUR", |input| colour.map(Query::SuggestMove).map(Ask).parse(input)),
    ("undo", |input| Ok((input, Do(Action::Undo)))),
    ("showboard", |input| Ok((input, Ask(Query::Board)))),
    ("final_score", |input| Ok((input, Ask(Query::FinalScore)))),
    ("time_settings SECONDS SECONDS STONES", time_settings),
    ("time_left COLOUR SECONDS STONES", time_left),
    ("loadsgf FILE [MOVE_NUMBER]", load_sgf),
    ("gogui-rules_game_id", |input| Ok((input, Ask(Query::Constant("Othello"))))),
    ("gogui-rules_board_size", |input| Ok((input, Ask(Query::Constant("8"))))),
    ("gogui-rules_board", |input| Ok((input, Ask(Query::RulesBoard)))),
    ("gogui-rules_legal_moves", |input| Ok((input, Ask(Query::RulesLegalMoves)))),
    ("gogui-rules_side_to_move", |input| Ok((input, Ask(Query::RulesSideToMove)))),
    ("gogui-rules_final_result", |input| Ok((input, Ask(Query::RulesFinalResult)))),
    ("gogui-analyze_commands", |input| Ok((input, Ask(Query::AnalyzeCommands)))),
    ("gogui-interrupt", |input| Ok((input, Ask(Query::Constant(""))))),
    ("outflank-gfx scores|line [solve [wld]]", graphics),
    ("outflank-moves", |input| Ok((input, Ask(Query::Moves)))),
    ("outflank-position", |input| Ok((input, Ask(Query::Position)))),
    ("outflank-set_position BOARD|GAME", set_position),
    ("outflank-limits", |input| Ok((input, Ask(Query::Limits)))),
    ("outflank-set_limits none | [depth 1-60] [time SECONDS] [nodes N]", set_limits),
    ("outflank-level", |input| Ok((input, Ask(Query::Level)))),
    ("outflank-set_level 1-10|none", set_level),
    ("outflank-set_seed N", |input| argument.map(Action::SetSeed).map(Do).parse(input)),
    ("outflank-analyze [N|all]", analyze),
    ("outflank-solve [wld] [N|all]", solve),
    ("outflank-watch [solve [wld]] [N|all]", watch),
    ("outflank-stop", |input| Ok((input, Do(Action::Stop)))),
    ("outflank-save FILE", |input| path.map(Action::Save).map(Do).parse(input)),
    ("outflank-load FILE [GAME_NUMBER]", load),
];

/// The names of all commands.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    usages().filter_map(|usage| usage.split(' ').next())
}

/// The names with the form of their arguments.
pub(super) fn usages() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(usage, _)| usage)
}

/// Parses a line, or returns `None` for a blank line or a comment.
pub(super) fn parse(line: &Line) -> Option<Request> {
    if line.text.trim() == "# interrupt" {
        return Some(Request { id: String::new(), command: Ok(Command::Interrupt) });
    }
    // GTP's preprocessing: comments go, and so do all control characters but the tab.
    let kept = line.text.chars().take_while(|&character| character != '#');
    let text: String = kept.filter(|&kept| kept == '\t' || !kept.is_control()).collect();
    let is_cut = line.is_cut && !line.text.contains('#');
    if text.trim().is_empty() && !is_cut {
        return None;
    }
    let (text, id) = word.and_then(all_consuming(digit1)).parse(&text).unwrap_or((&text, ""));
    let command = if is_cut { Err(Refusal::LineTooLong) } else { command(text) };
    Some(Request { id: id.to_owned(), command })
}

fn command(text: &str) -> Result<Command, Refusal> {
    let (text, name) = word(text).map_err(|_| Refusal::UnknownCommand)?;
    let index = names().position(|known| known == name).ok_or(Refusal::UnknownCommand)?;
    let (usage, arguments) = COMMANDS[index];
    whole(arguments, text).ok_or(Refusal::Syntax(usage))
}

fn colour(input: &str) -> Parsed<'_, Side> {
    let side = |name: &str| match name.to_ascii_lowercase().as_str() {
        "b" | "black" => Some(Side::Black),
        "w" | "white" => Some(Side::White),
        _ => None,
    };
    word.map_opt(side).parse(input)
}

fn play(input: &str) -> Parsed<'_, Command> {
    (colour, argument).map(|(side, turn)| Do(Action::Play(side, turn))).parse(input)
}

/// A plain decimal number: no sign, no exponent.
fn seconds(input: &str) -> Parsed<'_, Duration> {
    let is_decimal = |text: &str| whole((digit0, opt(char('.')), digit0), text).is_some();
    let number = verify(word, is_decimal).map_res(str::parse);
    verify(number, |&seconds| seconds <= MAX_SECONDS).map(Duration::from_secs_f64).parse(input)
}

fn time_settings(input: &str) -> Parsed<'_, Command> {
    let (input, (main, period, stones)) = (seconds, seconds, argument).parse(input)?;
    Ok((input, Do(Action::TimeSettings(TimeSettings { main, period, stones }))))
}

fn time_left(input: &str) -> Parsed<'_, Command> {
    let time = alt((
        // A client that does not forfeit lets its clock run below zero.
        value(Reported::Precise(Duration::ZERO), (space0, char('-'), seconds)),
        verify(word, |text: &str| text.contains('.')).and_then(seconds).map(Reported::Precise),
        seconds.map(Reported::Rounded),
    ));
    let (input, (side, time, stones)) = (colour, time, argument).parse(input)?;
    Ok((input, Do(Action::TimeLeft(side, time, stones))))
}

/// A file name: one word, or any text in double quotes. A name with bad UTF-8 is refused, since it
/// would name a different file.
fn path(input: &str) -> Parsed<'_, PathBuf> {
    let quoted = preceded(space0, delimited(char('"'), is_not("\""), char('"')));
    let is_intact = |name: &str| !name.contains(['"', char::REPLACEMENT_CHARACTER]);
    verify(quoted.or(word), is_intact).map(PathBuf::from).parse(input)
}

fn load_sgf(input: &str) -> Parsed<'_, Command> {
    (path, opt(argument)).map(|(path, number)| Do(Action::LoadSgf(path, number))).parse(input)
}

fn load(input: &str) -> Parsed<'_, Command> {
    let number = argument.or(success(NonZeroUsize::MIN));
    (path, number).map(|(path, number)| Do(Action::Load(path, number))).parse(input)
}

fn set_position(input: &str) -> Parsed<'_, Command> {
    remainder.map(Action::SetPosition).map(Do).parse(input)
}

fn set_limits(input: &str) -> Parsed<'_, Command> {
    let only_nodes = |nodes: NonZeroU64| Limits { nodes: Some(nodes.get()), ..Limits::default() };
    let one = alt((
        preceded(keyword("depth"), depth).map(Limits::depth),
        preceded(keyword("time"), verify(seconds, |time| !time.is_zero())).map(Limits::time),
        preceded(keyword("nodes"), argument).map(only_nodes),
    ));
    let several = fold_many1(one, Limits::default, |earlier, later| Limits {
        depth: later.depth.or(earlier.depth),
        time: later.time.or(earlier.time),
        nodes: later.nodes.or(earlier.nodes),
        ..earlier
    });
    let none = value(Limits::default(), keyword("none"));
    none.or(several).map(Action::SetLimits).map(Do).parse(input)
}

fn set_level(input: &str) -> Parsed<'_, Command> {
    argument.map(Some).or(value(None, keyword("none"))).map(Action::SetLevel).map(Do).parse(input)
}

fn proof(input: &str) -> Parsed<'_, Goal> {
    value(Goal::WinLossDraw, keyword("wld")).or(success(Goal::Exact)).parse(input)
}

fn goal(input: &str) -> Parsed<'_, Goal> {
    preceded(keyword("solve"), proof).or(success(Goal::BestMove)).parse(input)
}

fn best_moves(input: &str) -> Parsed<'_, NonZeroUsize> {
    move_count.or(success(NonZeroUsize::MIN)).parse(input)
}

fn analyze(input: &str) -> Parsed<'_, Command> {
    best_moves.map(|moves| Ask(Query::Analysis(Goal::BestMove, moves))).parse(input)
}

fn solve(input: &str) -> Parsed<'_, Command> {
    (proof, best_moves).map(|(goal, moves)| Ask(Query::Analysis(goal, moves))).parse(input)
}

fn watch(input: &str) -> Parsed<'_, Command> {
    (goal, best_moves).map(|(goal, moves)| Command::Watch(goal, moves)).parse(input)
}

fn graphics(input: &str) -> Parsed<'_, Command> {
    let picture =
        value(Picture::Scores, keyword("scores")).or(value(Picture::Line, keyword("line")));
    (picture, goal).map(|(picture, goal)| Ask(Query::Graphics(goal, picture))).parse(input)
}

/// Why a command failed. Each message begins with GTP's own words, since some clients compare them.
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
    #[error("{0}")]
    Agent(String),
    #[error("an agent has no levels")]
    AgentHasNoLevels,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_make_a_reported_time_precise() {
        let reported = |time| match command(&format!("time_left b {time} 0")) {
            Ok(Do(Action::TimeLeft(_, reported, _))) => Some(reported),
            _ => None,
        };
        let millis = Duration::from_millis;
        assert_eq!(reported("2"), Some(Reported::Rounded(millis(2000))));
        assert_eq!(reported("2.0"), Some(Reported::Precise(millis(2000))));
        assert_eq!(reported(".25"), Some(Reported::Precise(millis(250))));
        assert_eq!(reported("-3"), Some(Reported::Precise(Duration::ZERO)));
        for absurd in ["NaN", "inf", "1e3", ".", "1.2.3", "99999999999999999999999"] {
            assert_eq!(reported(absurd), None, "{absurd}");
        }
    }
}
