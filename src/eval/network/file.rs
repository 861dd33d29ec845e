//! The network's weights file. `docs/training.md` describes the layout.

use std::borrow::Cow;

use bytemuck::Zeroable;

use super::{GROUP_WIDTH, GROUPS, HEADS, Head, MOBILITIES, Tied, folds};
use crate::eval::WeightsError;

pub(crate) const MAGIC: &[u8; 16] = b"outflank-network";
const VERSION: u32 = 1;

pub(crate) type StoredRow = [[i8; GROUP_WIDTH]; GROUPS];

/// Everything in a weights file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameters<'a> {
    /// How many epochs the training run had finished.
    pub epochs: u32,
    /// Added to the channels, by the mover's and by the opponent's number of legal moves.
    pub mobility: [[Tied<i16>; MOBILITIES]; 2],
    pub heads: [Head; HEADS],
    /// One for each of [`folds`].
    pub rows: Cow<'a, [StoredRow]>,
}

impl Parameters<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(self.epochs.to_le_bytes());
        let words: [&[i16]; 2] =
            [bytemuck::cast_slice(&self.mobility), bytemuck::cast_slice(&self.heads)];
        bytes.extend(words.concat().into_iter().flat_map(i16::to_le_bytes));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.rows));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Parameters<'_>, WeightsError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(WeightsError::Foreign)?;
        let version = u32::from_le_bytes(take(&mut rest)?);
        if version != VERSION {
            return Err(WeightsError::Version(version));
        }
        let epochs = u32::from_le_bytes(take(&mut rest)?);
        let mut mobility: [[Tied<i16>; MOBILITIES]; 2] = Zeroable::zeroed();
        let mut heads: [Head; HEADS] = Zeroable::zeroed();
        let words: [&mut [i16]; 2] =
            [bytemuck::cast_slice_mut(&mut mobility), bytemuck::cast_slice_mut(&mut heads)];
        for word in words.into_iter().flatten() {
            *word = i16::from_le_bytes(take(&mut rest)?);
        }
        let rows =
            rest.split_off(..folds().count() * size_of::<StoredRow>()).ok_or_else(cut_short)?;
        let covered = &bytes[..bytes.len() - rest.len()];
        if u32::from_le_bytes(take(&mut rest)?) != crc32fast::hash(covered) {
            return Err(WeightsError::Damaged("the checksum does not match".to_owned()));
        }
        if !rest.is_empty() {
            return Err(WeightsError::Damaged("more bytes follow the checksum".to_owned()));
        }
        Ok(Parameters { epochs, mobility, heads, rows: Cow::Borrowed(bytemuck::cast_slice(rows)) })
    }
}

fn take<const BYTES: usize>(rest: &mut &[u8]) -> Result<[u8; BYTES], WeightsError> {
    let (first, tail) = rest.split_first_chunk().ok_or_else(cut_short)?;
    *rest = tail;
    Ok(*first)
}

fn cut_short() -> WeightsError {
    WeightsError::Damaged("the file is cut short".to_owned())
}

#[cfg(test)]
mod tests {
    use super::super::Network;
    use crate::board::Position;
    use crate::board::kernel::{Kernel, Portable};

    /// A whole file has 7 MB, so the fixture holds only the first of its rows, which then repeat.
    fn version_1_file() -> Vec<u8> {
        const BYTES_BEFORE_ROWS: usize = 7704;
        const ROW_BYTES: usize = 110_727 * 64;
        let abridged = include_bytes!("../../../tests/fixtures/version1.weights-abridged");
        let (body, checksum) = abridged.split_last_chunk::<4>().unwrap();
        let (start, rows) = body.split_at(BYTES_BEFORE_ROWS);
        start.iter().chain(rows.iter().cycle().take(ROW_BYTES)).chain(checksum).copied().collect()
    }

    #[test]
    fn a_network_of_format_version_1_still_opens_and_scores_alike() {
        let network = Network::from_bytes(&version_1_file()).unwrap();
        let first_moves = |position: &Position| position.play(position.legal_moves().next()?);
        let boards = std::iter::successors(Some(Position::START), first_moves).map(|it| it.board());
        let score = |board| network.evaluate(Portable, board, Portable.moves(board));
        let scores: Vec<i32> = boards.step_by(10).map(score).collect();
        assert_eq!(scores, [-1486, -2868, -2198, -1132, -3718, -859, -1358]);
    }
}
