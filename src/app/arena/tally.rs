//! The running totals of a match. They do not depend on the order in which games are added.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use super::played::{Ending, Fault, Played, Slot};
use super::settings::{Contestant, Settings};
use super::statistics::{Pairs, Sprt, SprtState};

/// What is remembered of each game.
#[derive(Clone, Copy)]
struct Entry {
    half_points: u8,
    /// A hash of the start and the moves.
    course: u64,
}

/// A match with its results so far.
pub(crate) struct Match {
    pub settings: Settings,
    pub tally: Tally,
}

impl Match {
    pub fn new(settings: Settings) -> Match {
        Match { tally: Tally::new(settings.sprt), settings }
    }
}

/// Results as the first engine sees them.
#[derive(Default)]
pub(crate) struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The pairs of which both games are in.
    pub pairs: Pairs,
    /// The losses, draws and wins among the games whose other half is missing.
    pub unpaired: [u32; 3],
    /// Takes pairs in the order of the schedule: quick games must not be heard first, and the
    /// verdict must not depend on jobs, shards or interruptions.
    pub sprt: Option<SprtState>,
    pub resignations: u32,
    /// Games that repeat another one move for move, whoever had which colour.
    pub duplicates: u32,
    /// Pairs that repeat another one in both games, and so may add nothing but false confidence.
    pub repeated_pairs: u32,
    thinking: [Duration; 2],
    forfeits: [[u32; Fault::ALL.len()]; 2],
    played_out: u32,
    discs: i64,
    entries: HashMap<Slot, Entry>,
    courses: HashSet<u64>,
    pair_courses: HashSet<[u64; 2]>,
}

impl Tally {
    pub fn new(sprt: Option<Sprt>) -> Tally {
        Tally { sprt: sprt.map(SprtState::new), ..Tally::default() }
    }

    pub fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub fn contains(&self, slot: Slot) -> bool {
        self.entries.contains_key(&slot)
    }

    pub fn has_verdict(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict().is_some())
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

    /// What tells each complete pair from the others, as one engine saw its two games.
    pub fn distinct_pairs(&self, contestant: Contestant) -> impl Iterator<Item = [u64; 2]> {
        let seen_by = move |&[one, other]: &[u64; 2]| {
            if contestant == Contestant::First { [one, other] } else { [other, one] }
        };
        self.pair_courses.iter().map(seen_by)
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
        self.unpaired[usize::from(half_points)] += 1;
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

        let course = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((played.game.start(), played.game.moves()));
        self.duplicates += u32::from(!self.courses.insert(course));
        self.entries.insert(played.slot, Entry { half_points, course });
        self.count_pair(played.slot.pair());
    }

    fn count_pair(&mut self, pair: u32) {
        let Some((half_points, courses)) = self.complete_pair(pair) else { return };
        self.pairs.add(half_points);
        for slot in Slot::both_of(pair) {
            self.unpaired[usize::from(self.entries[&slot].half_points)] -= 1;
        }
        self.repeated_pairs += u32::from(!self.pair_courses.insert(courses));
        while let Some(mut sprt) = self.sprt.filter(|sprt| sprt.verdict().is_none())
            && let Some((half_points, _)) = self.complete_pair(sprt.pairs.count())
        {
            sprt.add(half_points);
            self.sprt = Some(sprt);
        }
    }

    /// A pair's half points and the courses of its games, if both are in.
    fn complete_pair(&self, pair: u32) -> Option<(u8, [u64; 2])> {
        let [as_black, as_white] = Slot::both_of(pair).map(|slot| self.entries.get(&slot));
        let (as_black, as_white) = as_black.zip(as_white)?;
        Some((as_black.half_points + as_white.half_points, [as_black.course, as_white.course]))
    }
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
        let mut tally = Tally::new(Sprt::new(0.0, 150.0));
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
    fn the_test_waits_at_a_missing_game() {
        let tally = tally(&[0, 1, 2, 4, 5].map(|slot| finished(slot, slot.into())));
        assert_eq!([tally.games(), tally.pairs.count()], [5, 2]);
        assert_eq!(tally.unpaired.iter().sum::<u32>(), 1);
        assert_eq!(tally.sprt.unwrap().pairs.count(), 1);
    }

    #[test]
    fn one_game_with_colours_swapped_is_even_and_a_duplicate() {
        let tally = tally(&[0, 1, 2, 3].map(|slot| finished(slot, 7)));
        assert_eq!(tally.pairs, Pairs([0, 0, 2, 0, 0]));
        assert_eq!(tally.mean_discs(), Some(0.0));
        assert_eq!([tally.duplicates, tally.repeated_pairs], [3, 1]);
        assert_eq!(tally.thinking(Contestant::Second), Duration::from_secs(8));
    }
}
