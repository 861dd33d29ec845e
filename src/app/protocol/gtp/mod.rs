//! The Go Text Protocol, version 2, as Othello clients use it.

mod clock;
mod command;
mod game;
mod gogui;
mod reply;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use super::conversation::{Handler, Line, send};
use crate::app::game_file::{self, Existing, Loaded, Saving, Source};
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::notation::{Record, spaced};
use crate::player::Session;
use crate::search::{Analysis, Goal, Stop};
use crate::util::text::escaped;
use clock::Clocks;
use command::{Action, Command, Query, Refusal, Request};
use game::GtpGame;
use gogui::{LiveGraphics, Picture};
use reply::Watch;

/// Chooses a move in a game whose side to move can place a disc, or says why it cannot.
type Choose = dyn FnMut(&Game) -> Result<Move, String>;

/// A function of another program that plays in place of the session's player. Analysis is still the
/// engine's.
pub(crate) struct Agent {
    pub name: String,
    pub choose: Box<Choose>,
}

impl Agent {
    /// A legal move in `game`, after any forced pass that the client has left out.
    fn ask(&mut self, game: &Game) -> Result<Move, Refusal> {
        let mut game = game.clone();
        let _ = game.play(Move::Pass);
        let turn = (self.choose)(&game)
            .map_err(|why| Refusal::Agent(format!("the agent failed: {}", escaped(&why))))?;
        let illegal =
            |game, why| Refusal::Agent(format!("the agent chose {turn} after {game}: {why}"));
        game.play(turn).map(|()| turn).map_err(|why| illegal(game, why))
    }
}

/// The state of a GTP conversation.
pub(super) struct Gtp {
    session: Session,
    agent: Option<Agent>,
    game: GtpGame,
    clocks: Clocks,
    /// The game as it was set or loaded, with its tags, comments and variations.
    origin: Record,
    /// The file that `origin` was loaded from.
    source: Option<Source>,
    /// Whether the client has asked for the analyze commands, as only GoGui's window does.
    has_gogui: bool,
}

impl Handler for Gtp {
    type Request = Request;

    fn parse(line: &Line) -> Option<Request> {
        command::parse(line)
    }

    fn interrupts(request: &Request) -> bool {
        matches!(request.command, Ok(Command::Do(Action::Stop) | Command::Interrupt))
    }

    fn session_at(&mut self) -> (&mut Session, Position) {
        (&mut self.session, self.game.position())
    }

    fn answer(
        &mut self,
        Request { id, command }: Request,
        stop: &Stop,
        output: &mut impl Write,
    ) -> io::Result<ControlFlow<()>> {
        let quits = matches!(command, Ok(Command::Do(Action::Quit)));
        let outcome = match command {
            Ok(Command::Do(action)) => self.act(action).map(|()| String::new()),
            Ok(Command::Ask(query)) => self.reply_to(query, stop),
            Ok(Command::Watch(..)) if self.game.position().is_over() => Err(Refusal::GameOver),
            Ok(Command::Watch(goal, moves)) => {
                return self
                    .watch(goal, moves, stop, Watch::new(output, &id))
                    .map(ControlFlow::Continue);
            }
            Ok(Command::Interrupt) => return Ok(ControlFlow::Continue(())),
            Err(refusal) => Err(refusal),
        };
        let has_failed = matches!(outcome, Err(Refusal::Agent(_)));
        let (sign, text) = match outcome {
            Ok(text) => ('=', text),
            Err(refusal) => ('?', refusal.to_string()),
        };
        // Some clients find a reply's text by skipping two characters, so the blank always stays.
        send(output, &format!("{sign}{id} {text}\n"))?;
        if has_failed {
            return Err(io::Error::new(io::ErrorKind::InvalidData, text));
        }
        Ok(if quits { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Gtp {
    pub fn new(session: Session) -> Gtp {
        let (game, clocks, origin) = Default::default();
        Gtp { session, agent: None, game, clocks, origin, source: None, has_gogui: false }
    }

    pub fn with_agent(self, agent: Agent) -> Gtp {
        Gtp { agent: Some(agent), ..self }
    }

    fn act(&mut self, action: Action) -> Result<(), Refusal> {
        match action {
            // The reading thread has already handled `Stop`, and `answer` handles `Quit`.
            Action::Stop | Action::Quit | Action::Komi => {}
            Action::ClearBoard | Action::BoardSize(8) => self.start(Record::default()),
            Action::BoardSize(_) => return Err(Refusal::UnacceptableSize),
            Action::SetGame(name) if is_othello(&name) => {}
            Action::SetGame(_) => return Err(Refusal::UnsupportedGame),
            Action::Play(side, turn) => self.game.play(side, turn)?,
            Action::Undo => self.game.undo()?,
            Action::TimeSettings(settings) => self.clocks = Clocks::new(settings),
            Action::TimeLeft(side, time, stones) => {
                if let Some(lag) = self.clocks.correct(side, time, stones) {
                    self.session.record_lag(lag);
                }
            }
            Action::SetLimits(limits) => self.session.limits = limits,
            Action::SetLevel(_) if self.agent.is_some() => return Err(Refusal::AgentHasNoLevels),
            Action::SetLevel(level) => self.session.player.set_level(level),
            Action::SetSeed(seed) => self.session.player.reseed(seed),
            Action::SetPosition(text) => {
                let (record, warnings) = Record::parse(&text, None)
                    .map_err(|error| Refusal::Position(error.to_string()))?;
                warnings.iter().for_each(warn);
                self.start(record);
            }
            Action::Load(path, number) => self.load(&path, number)?,
            Action::LoadSgf(path, until) => {
                self.load(&path, NonZeroUsize::MIN)?;
                until.inspect(|number| self.game.keep_discs(number.get() - 1));
            }
            Action::Save(path) => {
                let record = &self.origin.with_game(self.game.as_game());
                let (source, hints) = (self.source.as_mut(), self.session.reading);
                let saving = Saving { record, loaded: &self.origin, source, hints };
                let saved = saving.to(&path, Existing::ReplaceOneGame);
                saved.map_err(|error| Refusal::Save(error.to_string()))?.iter().for_each(warn);
            }
        }
        Ok(())
    }

    fn reply_to(&mut self, query: Query, stop: &Stop) -> Result<String, Refusal> {
        let position = self.game.position();
        Ok(match query {
            Query::Constant(text) => text.to_owned(),
            Query::Name => {
                escaped(self.agent.as_ref().map_or(env!("CARGO_PKG_NAME"), |it| &it.name))
                    .into_owned()
            }
            Query::Known(name) => command::names().any(|known| known == name).to_string(),
            Query::Commands => command::names().collect::<Vec<_>>().join("\n"),
            Query::Help => reply::help(),
            Query::GenerateMove(side) => self.generate_move(side, stop)?.to_string(),
            Query::SuggestMove(side) => self.suggest_move(side, stop)?.to_string(),
            Query::Board => reply::board(&position),
            Query::FinalScore => reply::final_score(&position)?,
            Query::RulesBoard => gogui::board(&position),
            Query::RulesLegalMoves => gogui::legal_moves(&position),
            Query::RulesSideToMove => reply::colour(position.side_to_move()).to_owned(),
            Query::RulesFinalResult => gogui::result(&position),
            Query::AnalyzeCommands => {
                self.has_gogui = true;
                gogui::ANALYZE_COMMANDS.to_owned()
            }
            Query::Graphics(goal, picture) => {
                picture.of(&self.analyze(goal, picture.moves(), picture, stop)?)
            }
            Query::Moves => spaced(self.game.as_game().moves()),
            Query::Position => position.to_string(),
            Query::Limits => reply::limits(&self.session.limits),
            Query::Level => reply::level(self.session.player.level()),
            Query::Analysis(goal, moves) => {
                reply::analysis(&self.analyze(goal, moves, Picture::Line, stop)?)
            }
        })
    }

    fn load(&mut self, path: &Path, number: NonZeroUsize) -> Result<(), Refusal> {
        let Loaded { record, warnings, .. } = game_file::load(path, number, self.session.reading)
            .map_err(|error| Refusal::Load(error.to_string()))?;
        warnings.iter().for_each(warn);
        let source = Source::new(path, &record);
        self.start(record);
        self.source = Some(source);
        Ok(())
    }

    fn start(&mut self, record: Record) {
        self.game = GtpGame::new(record.game.clone());
        (self.origin, self.source) = (record, None);
        self.clocks.restart();
        self.session.start_game();
    }

    fn suggest_move(&mut self, side: Side, stop: &Stop) -> Result<Move, Refusal> {
        let Some(position) = self.game.position_for(side)? else { return Ok(Move::Pass) };
        if let Some(agent) = &mut self.agent {
            return agent.ask(self.game.as_game());
        }
        let mut graphics = self.live(Picture::Line);
        Ok(self.session.suggest(&position, self.clocks.of(side), stop, |step| graphics.draw(step)))
    }

    fn generate_move(&mut self, side: Side, stop: &Stop) -> Result<Move, Refusal> {
        let started = Instant::now();
        let mut graphics = self.live(Picture::Line);
        let draw = |step: &Analysis| graphics.draw(step);
        let turn = match (self.game.position_for(side)?, &mut self.agent) {
            (None, _) => Move::Pass,
            (Some(_), Some(agent)) => agent.ask(self.game.as_game())?,
            (Some(position), None) => {
                self.session.choose(&position, self.clocks.of(side), stop, draw).turn
            }
        };
        self.game.play(side, turn)?;
        self.clocks.charge(side, started.elapsed());
        Ok(turn)
    }

    fn analyze(
        &mut self,
        goal: Goal,
        moves: NonZeroUsize,
        picture: Picture,
        stop: &Stop,
    ) -> Result<Analysis, Refusal> {
        let position = self.game.position();
        if position.is_over() {
            return Err(Refusal::GameOver);
        }
        let mut graphics = self.live(picture);
        Ok(self.session.analyze(&position, goal, moves, stop, |step| graphics.draw(step)))
    }

    fn watch(
        &mut self,
        goal: Goal,
        moves: NonZeroUsize,
        stop: &Stop,
        mut watch: Watch<impl Write>,
    ) -> io::Result<()> {
        let mut outcome = Ok(());
        let result = self.session.analyze(&self.game.position(), goal, moves, stop, |step| {
            if outcome.is_ok() {
                outcome = watch.show(step).inspect_err(|_| stop.raise());
            }
        });
        outcome.and_then(|()| watch.finish(&result))
    }

    fn live(&self, picture: Picture) -> LiveGraphics {
        LiveGraphics::new(self.has_gogui.then_some(picture))
    }
}

/// GTP has no reply for a command that works with a warning, so that goes to stderr.
fn warn(warning: &impl ToString) {
    let _ = writeln!(io::stderr(), "warning: {}", escaped(&warning.to_string()));
}

fn is_othello(name: &str) -> bool {
    name.eq_ignore_ascii_case("Othello") || name.eq_ignore_ascii_case("Reversi")
}
