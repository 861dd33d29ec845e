//! Playing the moves of a record, by the rules on passes that all notations share, and building its
//! tree.

use super::error::{Cause, Excerpt};
use super::names::colour;
use super::record::{MoveNote, Record};
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::game::tree::{Annotation, Node, NodeId, ROOT, Tree};

/// Plays a written move, after a forced pass if that was left out. A pass after the end is ignored.
pub(super) fn play(game: &mut Game, turn: Move) -> Result<(), Cause> {
    if turn == Move::Pass && game.position().is_over() {
        return Ok(());
    }
    let played = game.play_after_forced_pass(turn);
    played.map_err(|reason| Cause::Illegal { turn, ply: next_ply(game), reason })
}

/// Like [`play`], for notations that say who moves.
pub(super) fn play_as(game: &mut Game, side: Side, turn: Move) -> Result<(), Cause> {
    let position = game.position();
    let pass_left_out = turn != Move::Pass && position.must_pass();
    let on_turn = position.side_to_move();
    let mover = if pass_left_out { on_turn.opponent() } else { on_turn };
    if side != mover && !position.is_over() {
        return Err(Cause::OutOfTurn { turn, ply: next_ply(game), mover: colour(mover) });
    }
    play(game, turn)
}

/// The fault of finding `text` where the game's next move should be.
pub(super) fn unreadable_move(game: &Game, text: &str) -> Cause {
    Cause::UnreadableMove { text: Excerpt::of(text), ply: next_ply(game) }
}

/// Plies count discs placed, from 1, so they do not depend on whether passes are written.
fn next_ply(game: &Game) -> usize {
    game.moves().iter().filter(|&&turn| turn != Move::Pass).count() + 1
}

/// Builds a record from moves, annotations and variations, in the order of their text.
///
/// A bad move in the main line is an error. One in a variation only ends that variation, and is
/// counted. Open variations are kept in a list, so no nesting can overflow the stack.
#[derive(Default)]
pub(super) struct Builder {
    /// The main line so far.
    game: Game,
    /// Made when the first annotation or variation comes.
    tree: Option<Tree>,
    cursor: Cursor,
    /// Where the text goes on when each open line is closed.
    outer: Vec<Cursor>,
    main_end: NodeId,
    is_main_closed: bool,
    /// The introduction and the marks that stand before the next move.
    pub ahead: Annotation,
    cut_variations: usize,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    node: NodeId,
    line: Line,
    /// Whether a move has been played since this line was opened.
    has_moves: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Line {
    #[default]
    Main,
    Variation,
    /// The rest of a variation after a bad move.
    Cut,
}

impl Builder {
    /// Goes on from the moves of a game.
    pub fn new(game: Game) -> Builder {
        let end = game.moves().len();
        let cursor = Cursor { node: end, line: Line::Main, has_moves: end > 0 };
        Builder { game, cursor, main_end: end, ..Builder::default() }
    }

    /// Replaces the start position, and keeps what was said about it. No move may have been played
    /// yet.
    pub fn set_start(&mut self, start: Position) {
        self.game = Game::new(start);
        if let Some(old) = self.tree.take() {
            let Node { position, mut annotation, .. } = old[ROOT].clone();
            if position.side_to_move() != start.side_to_move() {
                annotation.evaluation = annotation.evaluation.map(|discs| 0.0 - discs);
            }
            self.annotate(|root| *root = annotation);
        }
    }

    pub fn main_line(&self) -> &Game {
        &self.game
    }

    pub fn is_in_main_line(&self) -> bool {
        self.cursor.line == Line::Main
    }

    /// The position where the text stands.
    pub fn position(&self) -> Position {
        let node = self.cursor.node;
        self.tree.as_ref().map_or_else(|| self.game.positions()[node], |tree| tree[node].position)
    }

    /// The side that made the last move, or at the root the side to move.
    pub fn mover(&mut self) -> Side {
        let (node, tree) = (self.cursor.node, self.tree());
        tree[tree.parent(node)].position.side_to_move()
    }

    fn tree(&mut self) -> &mut Tree {
        self.tree.get_or_insert_with(|| Tree::of(&self.game))
    }

    /// Plays a move as [`play`] does, or as [`play_as`] if the notation says who moves. Returns
    /// whether the move got a node.
    pub fn play(&mut self, side: Option<Side>, turn: Move) -> Result<bool, Cause> {
        let play_in = |game: &mut Game| match side {
            Some(side) => play_as(game, side, turn),
            None => play(game, turn),
        };
        let before = self.cursor.node;
        let line = self.cursor.line;
        match line {
            Line::Main => {
                let length = self.game.moves().len();
                play_in(&mut self.game)?;
                self.main_end = match &mut self.tree {
                    Some(tree) => tree.append(before, &self.game, length),
                    None => self.game.moves().len(),
                };
                self.cursor.node = self.main_end;
            }
            // The line that this one replaces left out the pass before its move.
            Line::Variation if turn == Move::Pass && self.begins_after_pass() => {}
            Line::Variation => {
                let mut step = Game::new(self.position());
                if let Err(cause) = play_in(&mut step) {
                    return self.refuse(cause).map(|()| false);
                }
                // Lines that all leave out the same pass share its node.
                let tree = self.tree();
                self.cursor.node = match (step.moves(), tree[before].children.first()) {
                    ([Move::Pass, _], Some(&pass)) => tree.append(pass, &step, 1),
                    _ => tree.append(before, &step, 0),
                };
            }
            Line::Cut => {}
        }
        let is_played = self.cursor.node != before;
        self.cursor.has_moves |= is_played;
        if is_played && self.has_text_ahead() {
            let ahead = std::mem::take(&mut self.ahead);
            self.annotate(|annotation| *annotation = ahead);
        }
        Ok(is_played)
    }

    fn begins_after_pass(&mut self) -> bool {
        let Cursor { node, has_moves, .. } = self.cursor;
        !has_moves && matches!(self.tree()[node].origin, Some((_, Move::Pass)))
    }

    /// Plays a move that comes with its evaluation and its time.
    pub fn play_noted(
        &mut self,
        side: Option<Side>,
        turn: Move,
        note: MoveNote,
    ) -> Result<(), Cause> {
        if self.play(side, turn)? && note != MoveNote::default() {
            self.annotate(|it| (it.evaluation, it.time) = (note.evaluation, note.time));
        }
        Ok(())
    }

    /// Ends the current line at a fault, which is an error only in the main line.
    pub fn refuse(&mut self, cause: Cause) -> Result<(), Cause> {
        match self.cursor.line {
            Line::Main => return Err(cause),
            Line::Variation => self.settle_ahead(),
            Line::Cut => return Ok(()),
        }
        self.cut_variations += 1;
        self.cursor.line = Line::Cut;
        Ok(())
    }

    /// Ends the current line at text that stands in place of a move.
    pub fn refuse_word(&mut self, text: &str) -> Result<(), Cause> {
        self.refuse(unreadable_move(&self.game, text))
    }

    /// Changes what is said about the last move.
    pub fn annotate(&mut self, change: impl FnOnce(&mut Annotation)) {
        let Cursor { node, line, .. } = self.cursor;
        if line != Line::Cut {
            change(self.tree().annotation_mut(node));
        }
    }

    fn has_text_ahead(&self) -> bool {
        !self.ahead.introduction.is_empty() || !self.ahead.marks.is_empty()
    }

    /// Gives the last move what was meant for a next one, since none has come.
    fn settle_ahead(&mut self) {
        if self.has_text_ahead() {
            let ahead = std::mem::take(&mut self.ahead);
            self.annotate(|annotation| {
                annotation.add_comment(&ahead.introduction);
                annotation.marks.extend(ahead.marks);
            });
        }
    }

    /// Opens a line that goes on from here, as in SGF. The first such line continues this one.
    pub fn fork(&mut self) {
        self.settle_ahead();
        self.outer.push(self.cursor);
        self.cursor.has_moves = false;
    }

    /// Opens a variation in place of the last move, as in PGN.
    pub fn open_alternative(&mut self) {
        let Cursor { node, line, has_moves } = self.cursor;
        self.fork();
        if line != Line::Cut {
            let parent = self.tree().parent(node);
            self.cursor.node = if has_moves { parent } else { node };
            self.cursor.line = Line::Variation;
        }
    }

    /// How many lines are open.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Closes the line that was opened last.
    pub fn close(&mut self) {
        if self.cursor.has_moves || self.cursor.line == Line::Cut {
            self.settle_ahead();
        }
        self.is_main_closed |= self.is_in_main_line();
        self.cursor = self.outer.pop().unwrap_or(self.cursor);
        self.settle_ahead();
        if self.is_main_closed && self.is_in_main_line() {
            self.cursor.line = Line::Variation;
        }
    }

    pub fn finish(mut self) -> Record {
        self.settle_ahead();
        if let Some(tree) = &mut self.tree {
            // A game without moves has none that a variation could replace.
            if self.main_end == ROOT {
                self.cut_variations += tree[ROOT].children.len();
            }
            tree.end_main_line_at(self.main_end);
        }
        let tree = self.tree.filter(|tree| !tree.is_plain());
        Record { tree, cut_variations: self.cut_variations, ..self.game.into() }
    }
}
