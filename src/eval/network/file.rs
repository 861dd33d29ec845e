//! The network's weights file. `docs/training.md` describes the layout.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::architecture::Architecture;
use super::layout::{Block, HEADS, MOBILITIES, Slice};
use crate::eval::WeightsError;
use crate::eval::fitted::{Calibration, StoredOrdering};

pub(crate) const MAGIC: &[u8; 16] = b"outflank-network";
/// Version 1 has one fixed architecture and no calibration.
const FIRST_VERSION: u32 = 1;
/// Version 2 differs from the current version only in the tables of its move ranking.
const SECOND_VERSION: u32 = 2;
const VERSION: u32 = 3;
const CHECKSUM_BYTES: usize = 4;

pub(super) static BUILT_IN: &[u8] = include_bytes!("../../../assets/network.weights");

/// Everything in a weights file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameters<'a> {
    /// How many epochs the training run had finished.
    pub epochs: u32,
    pub architecture: Architecture,
    pub calibration: Calibration,
    /// For each slice, the biases for the mover's and for the opponent's number of legal moves.
    pub mobility: Vec<[[Block<i16>; MOBILITIES]; 2]>,
    /// One head for each number of empties, with the blocks of [`Architecture::head_roles`].
    pub heads: Vec<Vec<Block<i16>>>,
    /// The stored rows, ordered by shape, then phase, then fold, then slice.
    pub rows: Cow<'a, [Slice<i8>]>,
}

impl<'a> Parameters<'a> {
    /// The built-in weights. They are part of the program, so only a test verifies their checksum.
    pub fn built_in() -> Parameters<'static> {
        Parameters::read(&mut &*BUILT_IN).expect("the built-in weights are valid")
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Parameters<'a>, WeightsError> {
        let mut rest = bytes;
        let parameters = Parameters::read(&mut rest)?;
        let covered = &bytes[..bytes.len() - rest.len()];
        if take_number(&mut rest)? != crc32fast::hash(covered) {
            return Err(damaged("the checksum does not match"));
        }
        if !rest.is_empty() {
            return Err(damaged("more bytes follow the checksum"));
        }
        Ok(parameters)
    }

    /// Reads everything but the checksum, and leaves the checksum in `rest`.
    fn read(rest: &mut &'a [u8]) -> Result<Parameters<'a>, WeightsError> {
        *rest = rest.strip_prefix(MAGIC).ok_or(WeightsError::Foreign)?;
        let version = take_number(rest)?;
        if !(FIRST_VERSION..=VERSION).contains(&version) {
            return Err(WeightsError::Version(version));
        }
        let epochs = take_number(rest)?;
        let (architecture, calibration) = match version {
            FIRST_VERSION => (Architecture::first(), Calibration::default()),
            _ => (take_architecture(rest)?, take_calibration(rest, version)?),
        };
        let blocks = architecture.head_roles().len();
        let mobility = take_words(rest, architecture.slices())?;
        let heads = (0..HEADS).map(|_| take_words(rest, blocks)).collect::<Result<_, _>>()?;
        let rows = take(rest, architecture.stored_slices() * size_of::<Slice<i8>>())?;
        Ok(Parameters {
            epochs,
            architecture,
            calibration,
            mobility,
            heads,
            rows: Cow::Borrowed(cast_slice(rows)),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            [MAGIC.as_slice(), &VERSION.to_le_bytes(), &self.epochs.to_le_bytes()].concat();
        let mut sections = self.sections();
        if let Some(StoredOrdering::Retired(_)) = self.calibration.ordering {
            sections[2].clear();
        }
        for section in [self.architecture.to_string().into_bytes()].into_iter().chain(sections) {
            bytes.extend((section.len() as u32).to_le_bytes());
            bytes.extend(section);
        }
        bytes.reserve(size_of_val(&*self.rows) + CHECKSUM_BYTES);
        bytes.extend(self.dense_bytes());
        bytes.extend_from_slice(cast_slice(&self.rows));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// A checksum of all the numbers that the search depends on. Other files record it, so it must
    /// stay the same for the same weights.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.sections().iter().for_each(|section| hasher.update(section));
        hasher.update(&self.dense_bytes());
        hasher.update(cast_slice(&self.rows));
        hasher.finalize()
    }

    pub fn into_owned(self) -> Parameters<'static> {
        Parameters { rows: Cow::Owned(self.rows.into_owned()), ..self }
    }

    /// The three sections of the calibration, as bytes. A missing part gives an empty section.
    fn sections(&self) -> [Vec<u8>; 3] {
        let Calibration { biases, margins, ordering } = &self.calibration;
        let ordering = match ordering {
            Some(StoredOrdering::Current(tables)) => cast_slice(&tables[..]),
            Some(StoredOrdering::Retired(tables)) => cast_slice(&tables[..]),
            None => &[],
        };
        [word_bytes(biases.as_slice()), word_bytes(margins.as_slice()), ordering.to_vec()]
    }

    fn dense_bytes(&self) -> Vec<u8> {
        [word_bytes(&self.mobility), word_bytes(&self.heads.concat())].concat()
    }
}

fn take_architecture(rest: &mut &[u8]) -> Result<Architecture, WeightsError> {
    let text =
        str::from_utf8(take_section(rest)?).map_err(|_| damaged("the architecture is no text"))?;
    Architecture::parse(text).map_err(|why| damaged(&format!("the architecture: {why}")))
}

fn take_calibration(rest: &mut &[u8], version: u32) -> Result<Calibration, WeightsError> {
    let (biases, margins) = (take_table(rest)?, take_table(rest)?);
    let ordering = match take_section(rest)? {
        [] => None,
        tables if version == SECOND_VERSION => Some(StoredOrdering::Retired(boxed(tables)?)),
        tables => Some(StoredOrdering::Current(boxed(tables)?)),
    };
    let calibration = Calibration { biases, margins, ordering };
    calibration
        .is_in_range()
        .then_some(calibration)
        .ok_or_else(|| damaged("a fitted number is out of range"))
}

fn boxed<const LENGTH: usize>(section: &[u8]) -> Result<Box<[i8; LENGTH]>, WeightsError> {
    Box::<[i8]>::from(cast_slice(section)).try_into().map_err(|_| wrong_length())
}

/// A section that holds one `T` of 16-bit numbers, or nothing.
fn take_table<T: Pod>(rest: &mut &[u8]) -> Result<Option<T>, WeightsError> {
    match take_section(rest)? {
        [] => Ok(None),
        mut section if section.len() == size_of::<T>() => Ok(take_words(&mut section, 1)?.pop()),
        _ => Err(wrong_length()),
    }
}

/// Takes a section: a 32-bit length, and then that many bytes.
fn take_section<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], WeightsError> {
    let length = take_number(rest)?;
    take(rest, length as usize)
}

/// Takes `count` values, each of which consists of little-endian 16-bit numbers.
fn take_words<T: Pod>(rest: &mut &[u8], count: usize) -> Result<Vec<T>, WeightsError> {
    let (bytes, mut values) =
        (take(rest, count * size_of::<T>())?, vec![Zeroable::zeroed(); count]);
    for (word, &bytes) in cast_slice_mut(&mut values).iter_mut().zip(bytes.as_chunks().0) {
        *word = i16::from_le_bytes(bytes);
    }
    Ok(values)
}

fn word_bytes<T: Pod>(values: &[T]) -> Vec<u8> {
    cast_slice(values).iter().copied().flat_map(i16::to_le_bytes).collect()
}

fn take_number(rest: &mut &[u8]) -> Result<u32, WeightsError> {
    Ok(u32::from_le_bytes(take(rest, size_of::<u32>())?.as_chunks().0[0]))
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8], WeightsError> {
    rest.split_off(..count).ok_or_else(|| damaged("the file is cut short"))
}

fn wrong_length() -> WeightsError {
    damaged("a fitted table has the wrong length")
}

fn damaged(why: &str) -> WeightsError {
    WeightsError::Damaged(why.to_owned())
}
