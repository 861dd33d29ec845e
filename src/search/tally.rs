//! Node counts by the part of the search, for `scripts/profile_tiers.py`. Without the feature
//! `tally`, they compile to nothing.

/// What kind of node is counted.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// A node of `pvs`, in the midgame or above the solver's leaves.
    Upper,
    /// A position that is only evaluated.
    Evaluated,
    /// A node of `endgame::ranked`.
    Ranked,
    /// One with five empties.
    Five,
    /// One with two to four. The last empty square is never counted.
    LastFour,
}

impl Part {
    const ALL: [Part; 5] = [Part::Upper, Part::Evaluated, Part::Ranked, Part::Five, Part::LastFour];
}

/// One thread's counts in one search.
#[derive(Default)]
pub(super) struct Tally([u64; Part::ALL.len()]);

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, part: Part, nodes: u64) {
        if cfg!(feature = "tally") {
            self.0[part as usize] += nodes;
        }
    }
}

#[cfg(feature = "tally")]
impl Drop for Tally {
    fn drop(&mut self) {
        for (part, nodes) in Part::ALL.into_iter().zip(self.0) {
            log::info!("{part:?}: {nodes} nodes");
        }
    }
}
