//! Everything that the screen shows, and how actions, reports and time change it.

mod answering;
mod dialog;
mod games;
mod playing;
mod reviewing;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use super::input::{Action, Command, Focus};
use super::thinker::{Job, Opponent, Report};
use crate::app::game_file::Source;
use crate::board::{Move, Position, Side, Square};
use crate::game::Game;
use crate::notation::Hints;
use crate::review::{Review, ReviewedMove};
use crate::search::Analysis;
use crate::study::Study;
use crate::util::random::{Random, stream};
pub(crate) use dialog::Beginning;
use dialog::Intent;
pub(super) use dialog::{Dialog, Menu, Prompt};

/// How long the discs of a move take to turn over.
const FLIP_TIME: Duration = Duration::from_millis(360);
/// The least time before the opponent moves, so that the eye can tell one move from the next.
const REPLY_PAUSE: Duration = Duration::from_millis(550);
/// More than the moves and passes of any game, so that each move has a random stream of its own.
const STREAMS_PER_GAME: u64 = 256;

/// What a session begins with.
pub(crate) struct Setup {
    pub opponent: Arc<Opponent>,
    /// The menu of opponents.
    pub opponents: Vec<Arc<Opponent>>,
    /// Balanced openings.
    pub openings: Vec<Game>,
    pub seed: u64,
    /// How to read the files that are loaded.
    pub reading: Hints,
    pub shows_hints: bool,
    pub is_animated: bool,
}

/// A line for the person, which lasts until their next action.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Notice {
    News(String),
    Refusal(String),
}

/// The review on the screen.
pub(super) enum Reviewing {
    Running {
        done: usize,
    },
    /// The board stands before move number `step`, counted from 0, or else at the end.
    Ready {
        review: Review,
        step: usize,
    },
}

impl Reviewing {
    /// The move that was played in the position on the board.
    pub fn current(&self) -> Option<&ReviewedMove> {
        match self {
            Reviewing::Running { .. } => None,
            Reviewing::Ready { review, step } => review.moves.get(*step),
        }
    }
}

/// What holds only as long as the position and the players stay the same.
#[derive(Default)]
struct Turn {
    age: Duration,
    /// Whether a move led here, and not undoing or loading.
    follows_a_move: bool,
    typed_column: Option<usize>,
    /// The opponent's move, waiting for its moment.
    reply: Option<Move>,
    is_hurried: bool,
    review: Option<Reviewing>,
}

pub(crate) struct State {
    setup: Setup,
    random: Random,
    games_begun: u64,
    /// Games of this session that were finished or abandoned.
    earlier_games: Vec<Game>,
    /// The game as it was begun or loaded, and every line that has been on the board since.
    study: Study,
    /// The file that the game was loaded from.
    source: Option<Source>,
    /// The game as it was when begun, loaded or last saved. Moves beyond it are unsaved.
    saved_game: Game,
    /// Where this game was loaded from or saved to.
    file_name: Option<String>,
    person: Side,
    turn: Turn,
    /// The latest hints, and the position that they are for.
    hints: Option<(Position, Analysis)>,
    cursor: Square,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    has_quit: bool,
}

impl State {
    /// The usual start, with the person as Black.
    pub fn new(setup: Setup) -> State {
        let mut state = State {
            random: stream(setup.seed, 0),
            setup,
            games_begun: 0,
            earlier_games: Vec::new(),
            study: Study::default(),
            source: None,
            saved_game: Game::default(),
            file_name: None,
            person: Side::Black,
            turn: Turn::default(),
            hints: None,
            cursor: Square::first_of(1),
            dialog: None,
            notice: None,
            has_quit: false,
        };
        state.cycle_cursor(Action::Next);
        state
    }

    pub(super) fn apply(&mut self, action: Action) {
        if !matches!(action, Action::Hover(_)) {
            self.notice = None;
        }
        match (self.dialog.take(), action) {
            (Some(dialog), _) => self.dialog = self.answer(dialog, action),
            (None, Action::Command(command)) => self.obey(command),
            (None, _) if self.turn.review.is_some() => self.browse(action),
            (None, _) => self.act_on_board(action),
        }
    }

    fn obey(&mut self, command: Command) {
        self.turn.typed_column = None;
        match command {
            Command::Hints => self.setup.shows_hints ^= true,
            Command::Undo if self.study.back_to_last_disc_of(self.person) => self.begin_turn(),
            Command::Undo => self.refuse("You have no move to take back."),
            Command::Redo if self.study.on_to_next_disc_of(self.person) => self.begin_turn(),
            Command::Redo => self.refuse("There is no move to play again."),
            Command::Pass => self.play_for_person(Move::Pass),
            Command::MoveNow => self.turn.is_hurried = self.is_opponents_turn(),
            Command::SwapSides => self.take_side(self.person.opponent()),
            Command::Opponent => self.dialog = Some(self.opponent_menu()),
            Command::NewGame => self.dialog = self.ask_before(Intent::NewGame),
            Command::Save => self.dialog = Some(self.save_prompt(None)),
            Command::Load => self.dialog = self.ask_before(Intent::Load),
            Command::Review => self.toggle_review(),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Quit => self.dialog = self.ask_before(Intent::Quit),
        }
    }

    /// What the engine should be working on. It follows from the state alone, so no search can be
    /// forgotten or outlive its purpose.
    pub(super) fn job(&self) -> Option<Job> {
        let position = self.position();
        match &self.turn.review {
            Some(Reviewing::Running { .. }) => Some(Job::Review(self.game())),
            Some(Reviewing::Ready { .. }) => None,
            None if self.is_opponents_turn() => self.turn.reply.is_none().then(|| Job::Reply {
                position,
                opponent: Arc::clone(&self.setup.opponent),
                stream: self.games_begun * STREAMS_PER_GAME + self.game().moves().len() as u64,
            }),
            None => (self.setup.shows_hints && position.can_place(self.person))
                .then_some(Job::Hints(position)),
        }
    }

    /// Takes a report on the current [`State::job`].
    pub(super) fn receive(&mut self, report: Report) {
        match report {
            Report::Reply(turn) => self.turn.reply = Some(turn),
            Report::Hints(analysis) => self.hints = Some((self.position(), analysis)),
            Report::MovesReviewed(done) => self.turn.review = Some(Reviewing::Running { done }),
            Report::Review(review) => {
                self.turn.review = Some(Reviewing::Ready { step: review.moves.len(), review });
            }
        }
        self.play_reply_if_due();
    }

    pub(super) fn pass_time(&mut self, time: Duration) {
        self.turn.age = self.turn.age.saturating_add(time);
        self.play_reply_if_due();
    }

    fn play_reply_if_due(&mut self) {
        let is_due =
            !self.setup.is_animated || self.turn.is_hurried || self.turn.age >= REPLY_PAUSE;
        // Nothing moves behind a dialog: the person may be saving, or choosing another opponent.
        if is_due
            && self.focus() == Focus::Board
            && let Some(turn) = self.turn.reply.take()
        {
            self.play(turn);
        }
    }

    fn begin_turn(&mut self) {
        self.turn = Turn::default();
        if self.position().is_over() && !self.game().moves().is_empty() {
            self.toggle_review();
        }
    }

    fn announce(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice::News(text.into()));
    }

    fn refuse(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice::Refusal(text.into()));
    }
}

/// What the screen and the main loop read.
impl State {
    pub(super) fn game(&self) -> Game {
        self.study.game()
    }

    pub(super) fn position(&self) -> Position {
        self.study.position()
    }

    /// How many moves lie before the position on the screen: all, except in a review.
    pub(super) fn moves_shown(&self) -> usize {
        match self.turn.review {
            Some(Reviewing::Ready { step, .. }) => step,
            _ => self.game().moves().len(),
        }
    }

    pub(super) fn person(&self) -> Side {
        self.person
    }

    pub(super) fn opponent(&self) -> &Opponent {
        &self.setup.opponent
    }

    pub(super) fn is_opponents_turn(&self) -> bool {
        self.position().side_to_move() != self.person && !self.position().is_over()
    }

    pub(super) fn cursor(&self) -> Square {
        self.cursor
    }

    pub(super) fn typed_column(&self) -> Option<usize> {
        self.turn.typed_column
    }

    pub(super) fn hints(&self) -> Option<&Analysis> {
        let (position, analysis) = self.hints.as_ref()?;
        (self.job() == Some(Job::Hints(*position))).then_some(analysis)
    }

    pub(super) fn review(&self) -> Option<&Reviewing> {
        self.turn.review.as_ref()
    }

    pub(super) fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    pub(super) fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub(super) fn focus(&self) -> Focus {
        match &self.dialog {
            Some(dialog) => dialog.focus(),
            None if self.turn.review.is_some() => Focus::Review,
            None => Focus::Board,
        }
    }

    /// How long this turn has lasted.
    pub(super) fn turn_age(&self) -> Duration {
        self.turn.age
    }

    /// From 0 to 1, while the discs of the last move are turning.
    pub(super) fn flip_progress(&self) -> Option<f32> {
        let is_turning =
            self.setup.is_animated && self.turn.follows_a_move && self.turn.age < FLIP_TIME;
        is_turning.then(|| self.turn.age.div_duration_f32(FLIP_TIME))
    }

    /// Whether time alone will change the picture.
    pub(super) fn is_busy(&self) -> bool {
        self.flip_progress().is_some() || self.is_opponents_turn() && self.focus() == Focus::Board
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.turn.is_hurried && self.turn.review.is_none()
    }

    pub(super) fn has_quit(&self) -> bool {
        self.has_quit
    }
}
