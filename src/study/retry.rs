//! Looking for a better move than a mistake, or than each mistake of a game in turn.
//!
//! The board stays at the position before the mistake until the user stops, and a move that is
//! tried does not enter the game. So no step can lead to a place where the answer shows.

use super::state::{Mode, Study, Text, Tries};
use crate::board::Move;
use crate::game::tree::NodeId;
use crate::notation::colour;
use crate::review::wording::{Description, numbered};
use crate::review::{Grade, Loss, ReviewedMove, next_wrapping};
use crate::util::text::counted;

impl Study {
    /// The nodes after the mistakes of the main line.
    pub(super) fn mistakes(&self) -> impl Iterator<Item = NodeId> {
        self.main_line().filter(|&node| self.judged(node).is_some_and(|it| it.is_mistake()))
    }

    /// Another mistake than the one at hand. After the last comes the first, except for a user who
    /// is trying them all.
    pub(super) fn next_mistake(&self) -> Option<NodeId> {
        let (here, wraps) = match self.mode {
            Mode::Retrying { mistake, tries } => (mistake, tries.found_before.is_none()),
            _ => (self.last_choice(self.current), true),
        };
        let empties = |node: NodeId| self.tree[node].position.empties();
        let beside_here = |&node: &NodeId| empties(here).cmp(&empties(node));
        let next = next_wrapping(self.mistakes(), beside_here, false)?;
        (next != here && (wraps || beside_here(&next).is_gt())).then_some(next)
    }

    /// The last move on the board, if the review has found a better one.
    pub(super) fn move_to_retry(&self) -> Option<NodeId> {
        let last = self.last_choice(self.current);
        self.judged(last).is_some_and(|it| it.loss() > Loss::NONE).then_some(last)
    }

    pub(super) fn retry(&mut self, mistake: NodeId, found_before: Option<usize>) {
        self.mode = Mode::Retrying { mistake, tries: Tries { found_before, ..Tries::default() } };
        self.current = self.tree.parent(mistake);
    }

    pub(super) fn retry_next(&mut self) {
        if let (Mode::Retrying { tries, .. }, Some(next)) = (self.mode, self.next_mistake()) {
            self.retry(next, tries.found());
        }
    }

    /// Changes what has been tried, and notes whether that has found a good move.
    pub(super) fn update_tries(&mut self, change: impl FnOnce(&mut Tries)) {
        if let Mode::Retrying { tries, .. } = &mut self.mode {
            change(tries);
        }
        let is_good = self.attempt_is_good() == Some(true);
        if let Mode::Retrying { tries, .. } = &mut self.mode {
            tries.is_found |= is_good && !tries.is_shown;
        }
    }

    /// The verdict on the move that is being tried, once there is one. The move that the review
    /// found best needs no other search, which might disagree.
    pub(super) fn judged_attempt(&self) -> Option<ReviewedMove> {
        let Mode::Retrying { mistake, .. } = self.mode else { return None };
        let (subject @ (_, turn), review) = (self.attempt()?, self.judged(mistake)?);
        if turn == review.best.first_move {
            return Some(ReviewedMove { played: review.best.clone(), ..review });
        }
        Some(self.judgements.get(&subject)?.reviewed(review.ply))
    }

    pub(super) fn attempt_is_good(&self) -> Option<bool> {
        let Mode::Retrying { mistake, .. } = self.mode else { return None };
        let is_another = self.attempt() != self.step(mistake);
        self.judged_attempt().map(|it| is_another && it.grade() <= Grade::Good)
    }

    /// The task, the verdict on the last try, and the answer once the user has asked for it.
    pub(super) fn describe_retry(&self) -> Option<Description> {
        let Mode::Retrying { mistake, tries } = self.mode else { return None };
        let (judged, total) = (self.judged(mistake)?, self.mistakes().count());
        let place = self.mistakes().position(|it| it == mistake).zip(tries.found());
        let count = place.map(|(index, _)| format!("Mistake {} of {total}: ", index + 1));
        let (side, played) = (colour(judged.side()), numbered(&judged));
        let mut words = match tries.attempt {
            None if tries.is_shown => Description::of(&judged, "played"),
            Some(Text(turn)) => Description::headline(self.verdict_on_attempt(turn)),
            None => Description::headline(format!("Find a better move for {side} than {played}.")),
        };
        words.headline.insert_str(0, &count.unwrap_or_default());
        let is_settled = tries.is_found || tries.is_shown;
        if let Some((_, found)) = place.filter(|&(index, _)| is_settled && index + 1 == total) {
            words.line = format!("That was the last. You found {found} of {total}.");
        }
        Some(words)
    }

    fn verdict_on_attempt(&self, turn: Move) -> String {
        let Some(judged) = self.judged_attempt() else { return format!("Judging {turn}\u{2026}") };
        let about = if judged.is_exact() { "" } else { "about " };
        let cost = format!("{about}{}", counted(judged.loss(), "disc"));
        match self.attempt_is_good() {
            Some(true) if judged.loss() == Loss::NONE => format!("{turn} is the best move."),
            Some(true) => format!("{turn} is good: it loses only {cost}."),
            _ => format!("{turn} loses {cost}. There is a better move."),
        }
    }
}
