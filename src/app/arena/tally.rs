//! The running totals of a match. They do not depend on the order in which games are added.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use super::build::Build;
use super::played::{Ending, Fault, Played, Slot};
use super::settings::{Contestant, Settings};
use crate::rating::statistics::{Pairs, Sprt, SprtState};

/// An SPRT gives up once this many pairs in a row, and at least a whole round of the openings, have
/// repeated earlier ones. By the rule of three, fewer than 3% of further pairs would be new.
const MAX_REPEATS_IN_A_ROW: u32 = 100;

/// What the statistics need of a game. Two games with equal digests repeat each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Digest {
    /// A hash of the start and the moves.
    moves: u64,
    /// The first engine's result: 0, 1 or 2.
    pub half_points: u8,
}

impl Digest {
    /// The same game as the second engine sees it.
    pub fn reversed(self) -> Digest {
        Digest { half_points: 2 - self.half_points, ..self }
    }
}

/// A match with its results so far.
pub(crate) struct Match {
    pub settings: Settings,
    pub tally: Tally,
    /// The builds of the first and the second engine in the games that were read from files.
    pub builds: [Build; 2],
}

impl Match {
    pub fn new(settings: Settings) -> Match {
        Match {
            tally: Tally::new(settings.sprt, settings.opening_count()),
            builds: Default::default(),
            settings,
        }
    }
}

/// Results as the first engine sees them.
#[derive(Default)]
pub(crate) struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The pairs of which both games are in. A pair that is played several times counts once.
    pub pairs: Pairs,
    /// Takes pairs in the order of the schedule: quick games must not count before slow ones, and
    /// the verdict must not depend on jobs, shards or interruptions.
    pub sprt: Option<SprtState>,
    pub resignations: u32,
    /// Games that repeat another one move for move, whoever had which colour.
    pub duplicates: u32,
    /// Pairs that repeat another one in both games, and so are no new evidence.
    pub repeated_pairs: u32,
    thinking: [Duration; 2],
    forfeits: [[u32; Fault::ALL.len()]; 2],
    played_out: u32,
    discs: i64,
    digests: HashMap<Slot, Digest>,
    distinct_games: HashSet<u64>,
    distinct_pairs: HashSet<[Digest; 2]>,
    sprt_queue: SprtQueue,
}

/// How far the SPRT has come through the schedule.
#[derive(Default)]
struct SprtQueue {
    next_pair: u32,
    taken: HashSet<[Digest; 2]>,
    repeats_in_a_row: u32,
    openings: u32,
}

impl Tally {
    fn new(sprt: Option<Sprt>, openings: u32) -> Tally {
        let sprt_queue = SprtQueue { openings, ..SprtQueue::default() };
        Tally { sprt: sprt.map(SprtState::new), sprt_queue, ..Tally::default() }
    }

    pub fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub fn contains(&self, slot: Slot) -> bool {
        self.digests.contains_key(&slot)
    }

    pub fn has_verdict(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict().is_some())
    }

    /// Whether the SPRT has given up, because the engines only repeat their earlier games.
    pub fn is_exhausted(&self) -> bool {
        self.sprt_queue.repeats_in_a_row >= self.sprt_queue.openings.max(MAX_REPEATS_IN_A_ROW)
    }

    /// Whether the SPRT needs no more games.
    pub fn is_decided(&self) -> bool {
        self.has_verdict() || self.is_exhausted()
    }

    /// The mean margin of the games that were played out.
    pub fn mean_discs(&self) -> Option<f64> {
        (self.played_out > 0).then(|| self.discs as f64 / f64::from(self.played_out))
    }

    pub fn thinking(&self, contestant: Contestant) -> Duration {
        self.thinking[contestant.index()]
    }

    pub fn forfeits(&self, contestant: Contestant, fault: Fault) -> u32 {
        self.forfeits[contestant.index()][fault as usize]
    }

    /// Each complete pair once. The first engine has Black in its first game.
    pub(super) fn distinct_pairs(&self) -> impl Iterator<Item = [Digest; 2]> {
        self.distinct_pairs.iter().copied()
    }

    /// The games whose pair lacks its other game.
    pub(super) fn unpaired_games(&self) -> impl Iterator<Item = (Slot, Digest)> {
        let games = self.digests.iter().map(|(&slot, &digest)| (slot, digest));
        games.filter(|(slot, _)| self.complete_pair(slot.pair()).is_none())
    }

    /// Counts a game that the tally does not contain yet.
    pub fn add(&mut self, played: &Played) {
        debug_assert!(!self.contains(played.slot));
        let (count, half_points) = match played.outcome() {
            Ordering::Greater => (&mut self.wins, 2),
            Ordering::Equal => (&mut self.draws, 1),
            Ordering::Less => (&mut self.losses, 0),
        };
        *count += 1;
        match played.ending {
            Ending::Finished => self.played_out += 1,
            Ending::Resigned { .. } => self.resignations += 1,
            Ending::Forfeited { loser, fault, .. } => {
                self.forfeits[loser.index()][fault as usize] += 1;
            }
        }
        self.discs += i64::from(played.discs().unwrap_or(0));
        self.thinking = Contestant::BOTH.map(|contestant| {
            self.thinking(contestant).saturating_add(played.thinking[contestant.index()])
        });

        let moves = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((played.game.start(), played.game.moves()));
        self.duplicates += u32::from(!self.distinct_games.insert(moves));
        self.digests.insert(played.slot, Digest { moves, half_points });
        if let Some(pair) = self.complete_pair(played.slot.pair()) {
            if self.distinct_pairs.insert(pair) {
                self.pairs.add(half_points_of(pair));
            } else {
                self.repeated_pairs += 1;
            }
            self.advance_sprt();
        }
    }

    /// Gives the SPRT the complete pairs that are next in the schedule, except the repeated ones.
    fn advance_sprt(&mut self) {
        while !self.is_decided()
            && let Some(pair) = self.complete_pair(self.sprt_queue.next_pair)
            && let Some(sprt) = &mut self.sprt
        {
            let queue = &mut self.sprt_queue;
            queue.next_pair += 1;
            if queue.taken.insert(pair) {
                sprt.add(half_points_of(pair));
                queue.repeats_in_a_row = 0;
            } else {
                queue.repeats_in_a_row += 1;
            }
        }
    }

    fn complete_pair(&self, pair: u32) -> Option<[Digest; 2]> {
        let [as_black, as_white] = Slot::both_of(pair).map(|slot| self.digests.get(&slot));
        Some([*as_black?, *as_white?])
    }
}

pub(super) fn half_points_of([as_black, as_white]: [Digest; 2]) -> u8 {
    as_black.half_points + as_white.half_points
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::testing::{random_game, seeded};

    fn finished(slot: u32, seed: u64) -> Played {
        let game = random_game(&mut seeded(seed), 0);
        let thinking = [1, 2].map(Duration::from_secs);
        Played { slot: Slot(slot), game, notes: Vec::new(), thinking, ending: Ending::Finished }
    }

    fn tally(games: &[Played]) -> Tally {
        let mut tally = Tally::new(Sprt::new(0.0, 150.0), 3);
        games.iter().for_each(|played| tally.add(played));
        tally
    }

    #[test]
    fn the_order_of_games_changes_nothing() {
        let mut games: Vec<Played> = (0..200).map(|slot| finished(slot, slot.into())).collect();
        let ordered = tally(&games);
        assert!(ordered.has_verdict());
        assert_eq!(ordered.pairs.count(), 100);
        games.shuffle(&mut seeded(1));
        let shuffled = tally(&games);
        assert_eq!((shuffled.sprt, shuffled.pairs), (ordered.sprt, ordered.pairs));
    }

    #[test]
    fn repeated_pairs_count_once_in_any_order_and_end_the_test_without_a_verdict() {
        let mut games: Vec<_> = (0..400).map(|slot| finished(slot, (slot % 6).into())).collect();
        let once = tally(&games[..6]);
        assert!(!tally(&games[..205]).is_exhausted() && tally(&games[..206]).is_exhausted());
        games.shuffle(&mut seeded(1));
        let repeated = tally(&games);
        assert_eq!((repeated.sprt, repeated.pairs), (once.sprt, once.pairs));
        assert_eq!([repeated.pairs.count(), repeated.repeated_pairs], [3, 197]);
        assert!(repeated.is_exhausted() && !repeated.has_verdict());
    }

    #[test]
    fn the_same_moves_with_another_result_are_no_repeat() {
        let resigned = |slot, loser| Played {
            game: Default::default(),
            ending: Ending::Resigned { loser },
            ..finished(slot, 0)
        };
        let losers = Contestant::BOTH.into_iter().flat_map(|loser| [loser; 2]);
        let games: Vec<_> = (0..).zip(losers).map(|(slot, loser)| resigned(slot, loser)).collect();
        assert_eq!(tally(&games).pairs, Pairs([1, 0, 0, 0, 1]));
    }

    #[test]
    fn the_test_waits_at_a_missing_game() {
        let tally = tally(&[0, 1, 2, 4, 5].map(|slot| finished(slot, slot.into())));
        assert_eq!([tally.games(), tally.pairs.count()], [5, 2]);
        assert_eq!(tally.unpaired_games().count(), 1);
        assert_eq!(tally.sprt.unwrap().pairs.count(), 1);
    }

    #[test]
    fn one_game_with_colours_swapped_is_even_and_a_duplicate() {
        let tally = tally(&[0, 1, 2, 3].map(|slot| finished(slot, 7)));
        assert_eq!(tally.pairs, Pairs([0, 0, 1, 0, 0]));
        assert_eq!(tally.mean_discs(), Some(0.0));
        assert_eq!([tally.duplicates, tally.repeated_pairs], [3, 1]);
        assert_eq!(tally.thinking(Contestant::Second), Duration::from_secs(8));
    }
}
