//! How one player does over many games, and where the discs go.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{ControlFlow, RangeInclusive};

use serde::{Serialize, Serializer};

use super::games::{Collection, CollectionError, Entry, Filter, Summary, Tally, on_engines};
use crate::board::{Board, Move, Position, Side};
use crate::book::{Book, last_opening};
use crate::engine::Engine;
use crate::eval::{DISC, Score};
use crate::game::Game;
use crate::notation::{SavedVerdict, board_string, spaced};
use crate::review::{Grade, ReviewedMove, Settings};
use crate::search::{Certainty, Line, Stop};

/// The phases of a game, by the empties before a move: 20 moves each. A default review solves the last.
const PHASES: [(&str, RangeInclusive<u32>); 3] =
    [("opening", 41..=64), ("midgame", 21..=40), ("endgame", 0..=20)];
/// An estimate counts as a won position from this lead on, which is four times its usual error.
const CLEAR_LEAD: i32 = 8 * DISC;

/// A player's results and mistakes. It serialises to what `outflank report` prints as JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The player's full name.
    pub player: String,
    /// All the player's games.
    #[serde(flatten)]
    pub total: Group,
    /// With Black, and with White.
    pub colours: Vec<Group>,
    /// By colour and by the last opening that a game passed through, the most frequent first.
    pub openings: Vec<Group>,
    /// From the first year to the last, and then the games without a year.
    pub years: Vec<Group>,
    /// The opening, the midgame and the endgame. There are none if no game has a review.
    pub phases: Vec<Phase>,
    /// The proven wins first, and among those the largest.
    pub thrown_wins: Vec<ThrownWin>,
    /// The costliest in all first.
    pub recurring_mistakes: Vec<Habit>,
}

/// Some of a player's games, with what they have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The player's colour, in a group by colour or by opening.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// In a group by opening, its name, unless it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<&'static str>,
    /// In a group by year, that year, unless it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u16>,
    /// How they ended for the player.
    #[serde(flatten)]
    pub tally: Tally,
    /// How many of them have a review.
    pub reviewed: u32,
    /// The discs that the player lost in each of those, on average.
    pub loss: Option<f64>,
    #[serde(skip)]
    lost_hundredths: i64,
}

/// What the moves in one part of the game cost, over the reviewed games that reached it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// `opening`, `midgame` or `endgame`.
    pub phase: &'static str,
    /// The games in which the player moved in it.
    pub games: u32,
    /// The discs that the player lost in it, on average for a game.
    pub loss: f64,
    /// The same for the opponents.
    pub opponent_loss: f64,
    /// The player's moves that are graded as a mistake or a blunder, in all the games.
    pub mistakes: u32,
    /// Whether all those losses are proven.
    pub exact: bool,
}

/// A move beside a better one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The position before it.
    #[serde(flatten, serialize_with = "board_and_side")]
    pub position: Position,
    /// Discs placed in the game, this one included.
    pub ply: u32,
    /// The move that was played.
    #[serde(rename = "move")]
    pub turn: Move,
    /// Its score.
    pub score: Score,
    /// The best move.
    pub best: Move,
    /// The score of the best move.
    pub best_score: Score,
    /// Whether both scores are proven.
    pub exact: bool,
}

/// A game that the player did not win, with the last move that gave away a won position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ThrownWin {
    /// Its best move was proven to win, or estimated at 8 discs or more, and it left no lead at all.
    #[serde(flatten)]
    pub mistake: Mistake,
    /// The game.
    pub game: Summary,
}

/// The same inaccuracy, mistake or blunder in several games, in any mirror image.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Habit {
    /// As it was in the last of those games.
    #[serde(flatten)]
    pub mistake: Mistake,
    /// The moves that led to it in that game.
    pub after: String,
    /// The last opening among those moves.
    pub opening: Option<&'static str>,
    /// The discs that it lost, on average.
    pub loss: f64,
    /// The games in which it was graded so.
    #[serde(flatten)]
    pub tally: Tally,
}

fn board_and_side<S: Serializer>(position: &Position, to: S) -> Result<S::Ok, S::Error> {
    let side = position.side_to_move().to_string();
    to.collect_map([("board", board_string(position)), ("side", side)])
}

/// A mean of hundredths, in discs with two decimals.
fn mean(hundredths: i64, count: u32) -> f64 {
    (hundredths as f64 / f64::from(count.max(1))).round() / f64::from(DISC)
}

/// A move of a reviewed game.
struct Judged<'a> {
    game: &'a Game,
    index: usize,
    verdict: &'a SavedVerdict,
}

impl Judged<'_> {
    fn position(&self) -> Position {
        self.game.positions()[self.index]
    }

    fn loss(&self) -> i64 {
        i64::from(self.verdict.best_score) - i64::from(self.verdict.score)
    }

    fn mistake(&self) -> Mistake {
        let SavedVerdict { best, score, best_score, is_exact: exact, .. } = *self.verdict;
        let [score, best_score] = [score, best_score].map(|it| Score::from_hundredths(it.into()));
        let (position, turn) = (self.position(), self.game.moves()[self.index]);
        let ply = self.game.start().empties() - position.empties() + 1;
        Mistake { position, ply, turn, score, best, best_score, exact }
    }

    /// The saved grade. The reviews of 79f1694 have none, so their scores are graded here.
    fn grade(&self) -> Grade {
        let saved = self.verdict.grade.and_then(|place| Grade::ALL.get(usize::from(place)));
        saved.copied().unwrap_or_else(|| {
            let Mistake { position, turn, score, best, best_score, exact, .. } = self.mistake();
            let certainty =
                if exact { Certainty::Exact } else { Certainty::Depth(Settings::DEFAULT_DEPTH) };
            let [played, best] = [(turn, score), (best, best_score)].map(|(first_move, score)| {
                Line { first_move, score, certainty, moves: Vec::new() }
            });
            ReviewedMove { position, ply: None, played, best }.grade()
        })
    }

    fn throws_a_win(&self) -> bool {
        let SavedVerdict { score, best_score, is_exact, .. } = *self.verdict;
        score <= 0 && i32::from(best_score) >= if is_exact { 1 } else { CLEAR_LEAD }
    }
}

fn saved(turn: &ReviewedMove) -> SavedVerdict {
    SavedVerdict {
        best: turn.best.first_move,
        score: turn.played.score.hundredths() as i16,
        best_score: turn.best.score.hundredths() as i16,
        is_exact: turn.is_exact(),
        grade: Some(turn.grade() as u8),
    }
}

#[derive(Clone, Copy, Default)]
struct PhaseSums {
    games: u32,
    own: i64,
    opponent: i64,
    mistakes: u32,
    has_estimates: bool,
}

/// A report in the making.
#[derive(Default)]
struct Sums {
    total: Group,
    colours: BTreeMap<usize, Group>,
    openings: BTreeMap<(usize, Option<&'static str>), Group>,
    /// The key sorts the games without a year last.
    years: BTreeMap<(bool, Option<u16>), Group>,
    phases: [PhaseSums; PHASES.len()],
    thrown_wins: Vec<ThrownWin>,
    /// By the boards before and after the move, with the hundredths that it has lost in all.
    habits: BTreeMap<[Board; 2], (Habit, i64)>,
}

impl Sums {
    fn add(&mut self, entry: &Entry, side: Side, verdicts: &[SavedVerdict], summary: &Summary) {
        let game = &entry.game();
        let judged = |(index, verdict)| Judged { game, index, verdict };
        let (own, opponents): (Vec<_>, Vec<_>) = (verdicts.iter().enumerate().map(judged))
            .partition(|it| it.position().side_to_move() == side);
        let (colour, opening, year) = (side as usize, summary.opening, entry.year);
        let by_colour = Group { side: Some(side), ..Group::default() };
        let groups = [
            &mut self.total,
            self.colours.entry(colour).or_insert(by_colour.clone()),
            self.openings.entry((colour, opening)).or_insert(Group { opening, ..by_colour }),
            self.years.entry((year.is_none(), year)).or_insert(Group { year, ..Group::default() }),
        ];
        for group in groups {
            group.tally.count(entry.outcome, side);
            group.reviewed += u32::from(!verdicts.is_empty());
            group.lost_hundredths += own.iter().map(Judged::loss).sum::<i64>();
            group.loss = (group.reviewed > 0).then(|| mean(group.lost_hundredths, group.reviewed));
        }
        self.add_to_phases(&own, &opponents);
        if entry.outcome.is_some_and(|it| it.winner() != Some(side))
            && let Some(last) = own.iter().rfind(|it| it.throws_a_win())
        {
            self.thrown_wins.push(ThrownWin { mistake: last.mistake(), game: summary.clone() });
        }
        for judged in own.iter().filter(|it| it.grade() >= Grade::Inaccuracy) {
            self.add_to_habits(judged, entry);
        }
    }

    fn add_to_phases(&mut self, own: &[Judged<'_>], opponents: &[Judged<'_>]) {
        for ((_, empties), sums) in PHASES.iter().zip(&mut self.phases) {
            let [own, opponents] = [own, opponents].map(|moves| {
                Vec::from_iter(moves.iter().filter(|it| empties.contains(&it.position().empties())))
            });
            if !own.is_empty() {
                sums.games += 1;
                sums.own += own.iter().map(|it| it.loss()).sum::<i64>();
                sums.opponent += opponents.iter().map(|it| it.loss()).sum::<i64>();
                sums.mistakes +=
                    own.iter().filter(|it| it.grade() >= Grade::Mistake).count() as u32;
                sums.has_estimates |= own.iter().chain(&opponents).any(|it| !it.verdict.is_exact);
            }
        }
    }

    fn add_to_habits(&mut self, judged @ &Judged { game, index, .. }: &Judged<'_>, entry: &Entry) {
        let key = [index, index + 1].map(|it| game.positions()[it].board().canonical());
        let earlier = self.habits.get(&key);
        let (mut tally, lost) = earlier.map_or_else(Default::default, |it| (it.0.tally, it.1));
        Tally::count(&mut tally, entry.outcome, judged.position().side_to_move());
        let lost = lost + judged.loss();
        let habit = Habit {
            mistake: judged.mistake(),
            after: spaced(&game.moves()[..index]),
            opening: last_opening(&game.positions()[..=index]),
            loss: mean(lost, tally.games),
            tally,
        };
        self.habits.insert(key, (habit, lost));
    }

    fn into_report(mut self, player: String) -> Report {
        let mut openings = Vec::from_iter(self.openings.into_values());
        openings.sort_by_key(|it| (it.side == Some(Side::White), Reverse(it.tally.games)));
        let phase = |(&(phase, _), sums): (&(_, _), PhaseSums)| Phase {
            phase,
            games: sums.games,
            loss: mean(sums.own, sums.games),
            opponent_loss: mean(sums.opponent, sums.games),
            mistakes: sums.mistakes,
            exact: !sums.has_estimates,
        };
        self.thrown_wins.sort_by_key(|it| Reverse((it.mistake.exact, it.mistake.best_score)));
        let mut habits =
            Vec::from_iter(self.habits.into_values().filter(|it| it.0.tally.games > 1));
        habits.sort_by_key(|&(_, lost)| Reverse(lost));
        Report {
            player,
            total: self.total,
            colours: self.colours.into_values().collect(),
            openings,
            years: self.years.into_values().collect(),
            phases: PHASES.iter().zip(self.phases).map(phase).filter(|it| it.games > 0).collect(),
            thrown_wins: self.thrown_wins,
            recurring_mistakes: habits.into_iter().map(|(habit, _)| habit).collect(),
        }
    }
}

impl Collection {
    /// Reports on the filter's player, without a search. Discs lost and mistakes are those of the
    /// games that have a review: a saved one that was added, or one from [`Collection::review`].
    ///
    /// ```
    /// use outflank::collection::{Collection, Filter};
    /// use outflank::notation::Reader;
    ///
    /// let mut games = Collection::default();
    /// let table = "black,white,year,moves,result\nAnn Lee,Bo,2024,f5d6c3d3c4,40-24\n";
    /// games.add(&Reader::new(table.as_bytes()).next().unwrap()?)?;
    /// let report = games.report(&Filter::player("lee"))?;
    /// assert_eq!((&*report.player, report.total.tally.wins), ("Ann Lee", 1));
    /// assert_eq!((report.openings[0].opening, report.years[0].year), (Some("Tiger"), Some(2024)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn report(&self, filter: &Filter) -> Result<Report, CollectionError> {
        let selection = self.select(filter)?;
        // No name fits a blank one, and the error lists the players.
        let player = selection.player.map_or_else(|| self.players.find(""), Ok)?;
        let mut sums = Sums::default();
        for (index, verdicts) in self.with_verdicts(filter)? {
            let (entry, summary) = (&self.entries[index], self.summary(index));
            for side in [Side::Black, Side::White] {
                if selection.has_side(entry, side) {
                    sums.add(entry, side, verdicts, &summary);
                }
            }
        }
        Ok(sums.into_report(self.players.name(player).to_owned()))
    }

    /// Reviews those of the filter's games that have no review yet, and keeps the verdicts.
    ///
    /// Each of the `engines` works on a game of its own. `progress` gets the games done and the games
    /// to do. Once `stop` is raised, the other games stay without a review.
    pub fn review(
        &mut self,
        filter: &Filter,
        settings: &Settings,
        book: Option<&Book>,
        engines: &mut [Engine],
        stop: &Stop,
        mut progress: impl FnMut(usize, usize) + Send,
    ) -> Result<(), CollectionError> {
        let games = self.unreviewed(filter)?;
        let review = |engine: &mut Engine, index: usize| {
            let record = self.record_of(&self.entries[index]);
            engine.review_with_book(&record, settings, book, stop, |_, _| {})
        };
        let mut verdicts = Vec::new();
        on_engines(engines, &games, review, |review| {
            if !review.is_complete {
                return ControlFlow::Break(());
            }
            verdicts.push(review.moves.iter().map(saved).collect());
            progress(verdicts.len(), games.len());
            ControlFlow::Continue(())
        })?;
        games.into_iter().zip(verdicts).for_each(|(index, all)| self.entries[index].verdicts = all);
        Ok(())
    }

    /// The places of the filter's games that have no review.
    pub(crate) fn unreviewed(&self, filter: &Filter) -> Result<Vec<usize>, CollectionError> {
        let games = self.with_verdicts(filter)?.into_iter();
        Ok(games.filter(|(_, verdicts)| verdicts.is_empty()).map(|(index, _)| index).collect())
    }

    /// The places of the filter's games, each with its verdicts. A game that was added both as it is
    /// and as a saved review counts once. The game gives the date and the result, which a review of
    /// 79f1694 lacks.
    fn with_verdicts(
        &self,
        filter: &Filter,
    ) -> Result<Vec<(usize, &[SavedVerdict])>, CollectionError> {
        let (selection, pairs) = (self.select(filter)?, self.saved_reviews());
        let used: HashSet<usize> = pairs.values().copied().collect();
        let games = self.selected(selection).filter(|index| !used.contains(index));
        Ok(games.map(|it| (it, &*self.entries[*pairs.get(&it).unwrap_or(&it)].verdicts)).collect())
    }

    /// For each game that was also added as a saved review, the place of that review.
    pub(super) fn saved_reviews(&self) -> HashMap<usize, usize> {
        let key = |index: usize| {
            let Entry { start, steps, ends_with_pass, players, .. } = &self.entries[index];
            (start, steps, ends_with_pass, players)
        };
        let (plain, reviewed): (Vec<usize>, Vec<usize>) =
            (0..self.len()).partition(|&index| !self.entries[index].is_saved_review);
        let mut spare = HashMap::<_, Vec<usize>>::new();
        reviewed
            .into_iter()
            .rev()
            .for_each(|index| spare.entry(key(index)).or_default().push(index));
        let review_of = |index| Some((index, spare.get_mut(&key(index))?.pop()?));
        plain.into_iter().filter_map(review_of).collect()
    }
}
