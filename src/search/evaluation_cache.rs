//! The evaluation cache: one thread's recent static scores.

use std::io;

use crate::board::Board;
use crate::board::kernel::Kernel;
use crate::util::memory::LargeArray;

const CACHE_ENTRIES: usize = 1 << 16;

/// What a position is worth without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StaticEval {
    pub score: i32,
    /// Whether the game is over, so that the score is its result.
    pub is_final: bool,
}

/// Recent evaluations. Ordering, ProbCut and the next iteration all ask for the same positions.
pub(super) struct EvaluationCache {
    /// Each entry is a board's [`tag`]. Its low 16 bits hold twice the score, plus one if final.
    entries: LargeArray<u64>,
}

impl EvaluationCache {
    pub fn new() -> io::Result<EvaluationCache> {
        Ok(EvaluationCache { entries: LargeArray::zeroed(CACHE_ENTRIES)? })
    }

    #[inline(always)]
    pub fn prefetch(&self, kernel: impl Kernel, board: Board) {
        kernel.prefetch(&self.entries[index(board)]);
    }

    #[inline(always)]
    pub fn get(&self, board: Board) -> Option<StaticEval> {
        let entry = self.entries[index(board)];
        let value = StaticEval { score: (entry as i16 >> 1).into(), is_final: entry & 1 == 1 };
        (entry & !0xffff == tag(board)).then_some(value)
    }

    #[inline(always)]
    pub fn put(&mut self, board: Board, StaticEval { score, is_final }: StaticEval) {
        self.entries[index(board)] =
            tag(board) | u64::from((score << 1) as u16) | u64::from(is_final);
    }
}

#[inline(always)]
fn index(board: Board) -> usize {
    board.key() as usize % CACHE_ENTRIES
}

/// The upper 48 bits of an entry, which tell boards apart. The key alone would not do: it can be
/// the same for boards that differ only in rows 4 and 8.
#[inline(always)]
fn tag(board: Board) -> u64 {
    (board.key() ^ board.mover) & !0xffff
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::MAX_SCORE;

    #[test]
    fn boards_with_the_same_key_do_not_share_an_evaluation() {
        let board = Board { mover: 0x0810_0000_0000, opponent: 0x1008_0000_0000 };
        let with_h8_and_h4 =
            Board { mover: board.mover | 1 << 63, opponent: board.opponent | 1 << 31 };
        assert_eq!(board.key(), with_h8_and_h4.key());
        let mut cache = EvaluationCache::new().unwrap();
        for (score, is_final) in [(-251, false), (-MAX_SCORE, true), (MAX_SCORE, true)] {
            let value = StaticEval { score, is_final };
            cache.put(board, value);
            assert_eq!((cache.get(board), cache.get(with_h8_and_h4)), (Some(value), None));
        }
    }
}
