//! The Go Text Protocol, version 2, as Othello clients use it.

mod clock;
mod command;
mod game;
mod records;
mod refusal;
mod reply;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Instant;

use super::conversation::{Handler, send};
use super::lines::Line;
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::player::Session;
use crate::search::{Goal, Stop};
use clock::Clocks;
use command::{Action, Command, Query, Request};
use game::GtpGame;
use refusal::Refusal;

/// The state of a GTP conversation.
pub(super) struct Gtp {
    session: Session,
    game: GtpGame,
    clocks: Clocks,
}

impl Handler for Gtp {
    type Request = Request;

    fn parse(line: &Line) -> Option<Request> {
        command::parse(line)
    }

    fn interrupts(request: &Request) -> bool {
        matches!(request.command, Ok(Command::Do(Action::Stop)))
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
        let outcome = command.and_then(|command| match command {
            Command::Do(action) => self.act(action).map(|()| String::new()),
            Command::Ask(query) => self.reply_to(query, stop),
        });
        let (sign, text) = match outcome {
            Ok(text) => ('=', text),
            Err(refusal) => ('?', refusal.to_string()),
        };
        // Some clients find a reply's text by skipping two characters, so the blank always stays.
        send(output, &format!("{sign}{id} {text}\n"))?;
        Ok(if quits { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Gtp {
    pub fn new(session: Session) -> Gtp {
        Gtp { session, game: GtpGame::default(), clocks: Clocks::default() }
    }

    fn act(&mut self, action: Action) -> Result<(), Refusal> {
        match action {
            // The loop has already seen to `Stop`, and `answer` sees to `Quit`.
            Action::Stop | Action::Quit | Action::Komi => {}
            Action::ClearBoard | Action::BoardSize(8) => self.start(Game::default()),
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
            Action::SetLevel(level) => self.session.player.set_level(level),
            Action::SetPosition(text) => self.start(records::from_text(&text)?),
            Action::Load(path, number) => self.start(records::load(&path, number)?),
            Action::LoadSgf(path, until) => self.start(records::load_until(&path, until)?),
            Action::Save(path) => records::save(&path, self.game.as_game())?,
        }
        Ok(())
    }

    fn reply_to(&mut self, query: Query, stop: &Stop) -> Result<String, Refusal> {
        let position = self.game.position();
        Ok(match query {
            Query::Constant(text) => text.to_owned(),
            Query::Known(name) => command::names().any(|known| known == name).to_string(),
            Query::Commands => command::names().collect::<Vec<_>>().join("\n"),
            Query::GenerateMove(side) => self.generate_move(side, stop)?.to_string(),
            Query::SuggestMove(side) => self.suggest_move(side, stop)?.to_string(),
            Query::Board => reply::board(&position),
            Query::FinalScore => reply::final_score(&position)?,
            Query::RulesBoard => reply::gogui_board(&position),
            Query::RulesLegalMoves => reply::gogui_legal_moves(&position),
            Query::RulesSideToMove => reply::colour(position.side_to_move()).to_owned(),
            Query::RulesFinalResult => reply::gogui_result(&position),
            Query::Position => position.to_string(),
            Query::Limits => reply::limits(&self.session.limits),
            Query::Level => reply::level(self.session.player.level()),
            Query::Analysis(goal, moves) => self.analyze(goal, moves, stop)?,
        })
    }

    fn start(&mut self, game: Game) {
        self.game = GtpGame::new(game);
        self.clocks.restart();
        self.session.start_game();
    }

    fn suggest_move(&mut self, side: Side, stop: &Stop) -> Result<Move, Refusal> {
        let Some(position) = self.game.position_for(side)? else { return Ok(Move::Pass) };
        Ok(self.session.suggest(&position, self.clocks.of(side), stop))
    }

    fn generate_move(&mut self, side: Side, stop: &Stop) -> Result<Move, Refusal> {
        let started = Instant::now();
        let turn = match self.game.position_for(side)? {
            Some(position) => self.session.choose(&position, self.clocks.of(side), stop).turn,
            None => Move::Pass,
        };
        self.game.play(side, turn)?;
        self.clocks.charge(side, started.elapsed());
        Ok(turn)
    }

    fn analyze(&mut self, goal: Goal, moves: NonZeroUsize, stop: &Stop) -> Result<String, Refusal> {
        let position = self.game.position();
        if position.is_over() {
            return Err(Refusal::GameOver);
        }
        Ok(reply::analysis(&self.session.analyze(&position, goal, moves, stop, |_| {})))
    }
}

fn is_othello(name: &str) -> bool {
    name.eq_ignore_ascii_case("Othello") || name.eq_ignore_ascii_case("Reversi")
}
