//! A game and its review in words: the heading above it, the verdict, and how a move compares.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Grade, Loss, Review, ReviewedMove, Standing, TurningPoint};
use crate::board::Side;
use crate::eval::Score;
use crate::notation::{Ending, Outcome, Record, colour, spaced};
use crate::util::text::counted;

/// What a review comes to, in a sentence or two. Every front end shows this text.
pub(crate) fn verdict(review: &Review) -> String {
    let caveat = " The review was interrupted, and covers only the last moves.";
    turning_point(review) + if review.is_complete { "" } else { caveat }
}

fn turning_point(review: &Review) -> String {
    let Some(TurningPoint { mistake, from, to }) = review.turning_point() else {
        return "No single move changed the result.".into();
    };
    let (ahead, even, basis) = match mistake.is_exact() {
        true => ("a win", "a draw", "proven"),
        false => ("a lead", "an even game", "estimate"),
    };
    let [from, to] = [from, to].map(|standing| match standing {
        Standing::BlackAhead => format!("{ahead} for Black"),
        Standing::Even => even.into(),
        Standing::WhiteAhead => format!("{ahead} for White"),
    });
    let (side, turn) = (colour(mistake.side()), numbered(mistake));
    format!("{side}'s {turn} turned {from} into {to} ({basis}).")
}

/// A sentence that compares a move with the best one.
pub(crate) fn comparison(turn: &ReviewedMove) -> String {
    let (played, best, certainty) = (&turn.played, &turn.best, turn.certainty());
    match turn.loss() {
        Loss::NONE => format!("No move was better ({certainty})."),
        loss => format!(
            "Loses {}: {}, where {} gives {} ({certainty}).",
            counted(loss, "disc"),
            played.score,
            best.first_move,
            best.score
        ),
    }
}

/// What a side's moves cost in all.
pub(crate) fn losses(review: &Review, side: Side) -> String {
    let (all, exact) = (counted(review.loss(side), "disc"), review.exact_loss(side));
    format!("{} lost {all}, {exact} of them proven.", colour(side))
}

/// What a page says about a move. The headline does not tell which move was best.
#[derive(Default, Serialize)]
pub(crate) struct Description {
    pub headline: String,
    pub comparison: String,
    pub line: String,
}

impl Description {
    /// `verb` is `plays` or `played`, as the page shows the board before or after the move.
    pub fn of(turn: &ReviewedMove, verb: &str) -> Description {
        let (side, played) = (colour(turn.side()), &turn.played);
        let grade = match turn.grade() {
            Grade::Best => "the best move",
            Grade::Good => "a good move",
            Grade::Inaccuracy => "an inaccuracy",
            Grade::Mistake => "a mistake",
            Grade::Blunder => "a blunder",
        };
        let headline = match turn.ply {
            Some(ply) => format!("{ply}. {side} {verb} {}, {grade}.", played.first_move),
            None => format!("{side} must pass."),
        };
        let comparison = match turn.loss() {
            Loss::NONE => format!("It scores {} ({}).", played.score, turn.certainty()),
            _ => comparison(turn),
        };
        Description {
            headline,
            comparison: comparison.replace('-', "\u{2212}"),
            line: format!("Best line: {}", spaced(&turn.best.moves)),
        }
    }

    pub fn headline(headline: String) -> Description {
        Description { headline, ..Description::default() }
    }
}

/// A final margin as both sides' discs, as in `40-24`. The empty squares go to the winner.
pub(crate) fn final_score(margin: i32) -> String {
    Outcome::Margin(margin.into()).as_typed()
}

/// The played move after its number, as in `23. c4`.
pub(crate) fn numbered(turn: &ReviewedMove) -> String {
    format!("{}. {}", turn.ply.unwrap_or_default(), turn.played.first_move)
}

/// What a score's sign means for the mover.
pub(crate) fn win_loss_draw(score: Score) -> &'static str {
    match score.hundredths().cmp(&0) {
        Ordering::Greater => "win",
        Ordering::Equal => "draw",
        Ordering::Less => "loss",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Heading {
    pub black: String,
    pub white: String,
    /// As in `40-24`, `White won on time` or `unfinished`.
    pub result: String,
    /// A sentence, where the last board does not simply show the result.
    pub explanation: Option<String>,
    /// The event and the date, as far as they are known.
    pub occasion: Option<String>,
}

impl Heading {
    pub fn of(record: &Record) -> Heading {
        let known = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let tags = &record.metadata;
        let occasion = [&tags.event, &tags.date].into_iter().filter_map(known);
        let (result, explanation) = result(record);
        Heading {
            black: known(&tags.black).unwrap_or_else(|| colour(Side::Black).to_owned()),
            white: known(&tags.white).unwrap_or_else(|| colour(Side::White).to_owned()),
            result,
            explanation,
            occasion: occasion.reduce(|event, date| format!("{event}, {date}")),
        }
    }
}

fn result(Record { game, metadata, .. }: &Record) -> (String, Option<String>) {
    let end = game.position();
    let discs = format!("{}-{}", end.disc_count(Side::Black), end.disc_count(Side::White));
    let winner = metadata.result.and_then(Outcome::winner).map(colour);
    let off_the_board = match (winner, metadata.ending) {
        (Some(winner), Some(Ending::Timeout)) => Some(format!("{winner} won on time")),
        (Some(winner), Some(Ending::Resignation)) => Some(format!("{winner} won by resignation")),
        _ => None,
    };
    match (off_the_board, game.result(), metadata.result) {
        (Some(result), Some(_), _) => {
            (result, Some(format!("On the board the game ended {discs}.")))
        }
        (Some(result), None, _) => (result, None),
        (None, Some(margin), _) => {
            let gets = if margin == 0 { "the players share" } else { "the winner gets" };
            let empties = counted(end.empties(), "empty square");
            let why = format!("Neither side could move at {discs}, and {gets} the {empties}.");
            let differs = metadata.result.is_some_and(|result| result.contradicts(game));
            let recorded = "That is the result on the board; the record gives another.".to_owned();
            (
                final_score(margin),
                differs.then_some(recorded).or((end.empties() > 0).then_some(why)),
            )
        }
        (None, None, Some(outcome)) => {
            let result = match outcome {
                Outcome::Margin(margin) if margin % 2.0 == 0.0 && margin.abs() <= 64.0 => {
                    final_score(margin as i32)
                }
                _ => winner.map_or("drawn".to_owned(), |winner| format!("{winner} won")),
            };
            let how =
                if metadata.ending == Some(Ending::Agreement) { "agreed" } else { "recorded" };
            (result, Some(format!("That is the {how} result; the moves stop before the end.")))
        }
        (None, None, None) => ("unfinished".to_owned(), None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::only_record;

    fn heading(text: &str) -> Heading {
        Heading::of(&only_record(text).unwrap())
    }

    #[test]
    fn a_result_that_the_board_does_not_show_is_explained() {
        let wipe_out = heading("e6f4e3f6g5d6e7f5c5");
        assert_eq!(wipe_out.result, "64-0");
        let why = "Neither side could move at 13-0, and the winner gets the 51 empty squares.";
        assert_eq!(wipe_out.explanation.unwrap(), why);
        assert!(heading("e6f4e3f6g5d6e7f5c5 30-34").explanation.unwrap().contains("another"));
        for (tag, result) in [
            ("RE[W+T]", "White won on time"),
            ("RE[B+R]", "Black won by resignation"),
            ("RE[B+16]", "40-24"),
            ("RE[W+]", "White won"),
            ("", "unfinished"),
        ] {
            assert_eq!(heading(&format!("(;GM[2]{tag};B[f5])")).result, result);
        }
    }

    #[test]
    fn the_occasion_is_the_event_and_the_date() {
        let occasion = |tags| heading(&format!("(;GM[2]{tags};B[f5])")).occasion;
        assert_eq!(occasion("EV[Club night]DT[2024-05-01]").unwrap(), "Club night, 2024-05-01");
        assert_eq!((occasion("DT[2024]").unwrap(), occasion("")), ("2024".to_owned(), None));
    }
}
