//! The players of a collection, and finding the one that a user means by a name.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use crate::util::text::counted;

/// The most players that are listed for a name that fits several.
const MAX_MATCHES: usize = 20;
/// So many of the nearest names are listed for a name that fits none.
const NEAREST: usize = 5;

/// A player's place in [`Players`].
pub(super) type PlayerId = u32;

#[derive(Clone, Debug, Default)]
pub(super) struct Players {
    all: Vec<Player>,
    /// By each spelling that the files have, and by each player's `key`.
    ids: HashMap<String, PlayerId>,
}

#[derive(Clone, Debug)]
struct Player {
    /// As the first game spells it.
    name: String,
    key: String,
    games: usize,
}

/// What two spellings of one name have in common: its words, in lower case.
fn key_of(name: &str) -> String {
    let words = name.split(|it: char| it.is_whitespace() || it == ',');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ").to_lowercase()
}

impl Players {
    /// Counts a game for the player of this name. A blank name is nobody's.
    pub fn enter(&mut self, name: &str) -> Option<PlayerId> {
        let id = self.ids.get(name).copied().or_else(|| self.add_spelling(name))?;
        self.all[id as usize].games += 1;
        Some(id)
    }

    fn add_spelling(&mut self, name: &str) -> Option<PlayerId> {
        let key = Some(key_of(name)).filter(|key| !key.is_empty())?;
        let id = *self.ids.entry(key.clone()).or_insert_with(|| {
            self.all.push(Player { name: name.trim().to_owned(), key, games: 0 });
            (self.all.len() - 1) as PlayerId
        });
        self.ids.insert(name.to_owned(), id);
        Some(id)
    }

    pub fn name(&self, id: PlayerId) -> &str {
        &self.all[id as usize].name
    }

    /// The player with just this name. Failing that, the only one whose name has all of its words,
    /// in any order; and failing that, the only one in whose name they all occur as parts.
    pub fn find(&self, name: &str) -> Result<PlayerId, UnknownPlayer> {
        let key = key_of(name);
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let words = || key.split(' ');
        let has_parts = |player: &&Player| words().all(|word| player.key.contains(word));
        let has_words =
            |player: &&&Player| words().all(|word| player.key.split(' ').any(|it| it == word));
        let mut matches: Vec<&Player> = self.all.iter().filter(has_parts).collect();
        // One word may be anybody's first name, so it must fit one player only, even as a part.
        let whole = Vec::from_iter(matches.iter().filter(has_words).filter(|_| key.contains(' ')));
        if let (&[&only], _) | (_, &[only]) = (&whole[..], &matches[..])
            && !key.is_empty()
        {
            return Ok(self.ids[&only.key]);
        }
        let count = matches.len();
        if count == 0 {
            matches = self.all.iter().collect();
            matches
                .sort_by_cached_key(|player| (distance(&key, &player.key), Reverse(player.games)));
        } else {
            matches.sort_by_key(|player| Reverse(player.games));
        }
        matches.truncate(if count == 0 { NEAREST } else { MAX_MATCHES });
        let candidates = matches.iter().map(|it| (it.name.clone(), it.games)).collect();
        Err(UnknownPlayer { name: name.trim().to_owned(), matches: count, candidates })
    }
}

/// How many letters must change before each typed word is a word of the name.
fn distance(typed: &str, name: &str) -> usize {
    // The cost grows with the product of the lengths, and a file may have a name of any length.
    const MAX_COMPARED: usize = 60;
    let [typed, name] = [typed, name].map(|it| String::from_iter(it.chars().take(MAX_COMPARED)));
    let nearest = |word| name.split(' ').map(|other| strsim::osa_distance(word, other)).min();
    typed.split(' ').filter_map(nearest).sum()
}

/// A name that fits several players, or none. It displays with the candidates.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct UnknownPlayer {
    /// The name that was asked for.
    pub name: String,
    /// How many players it fits.
    pub matches: usize,
    /// Names, each with its number of games: the busiest players that fit, or else the nearest.
    pub candidates: Vec<(String, usize)>,
}

impl fmt::Display for UnknownPlayer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let UnknownPlayer { name, matches, candidates } = self;
        let entry = |(name, games): &(String, _)| format!("{name} ({})", counted(games, "game"));
        let mut list = Vec::from_iter(candidates.iter().map(entry));
        if *matches > list.len() {
            list.push(format!("and {} more", matches - list.len()));
        }
        let list = list.join("; ");
        match matches {
            _ if candidates.is_empty() => write!(formatter, "no game names its players"),
            _ if name.is_empty() => write!(formatter, "name one of the players: {list}"),
            0 => write!(formatter, "no player is called \"{name}\"; the nearest are: {list}"),
            _ => write!(formatter, "\"{name}\" fits {matches} players: {list}"),
        }
    }
}
