//! The games that are learned from, streamed from their files.
//!
//! They need not fit in memory. One reading checks each file, fits the correction of its scores and
//! cuts it into chunks of games. An epoch then takes the chunks in random order, a load at a time,
//! and shuffles each load.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::samples::{Sample, labelled};
use super::stretch::{Correction, SURVEYED_GAMES};
use super::turns::replay;
use crate::notation::selfplay::{GamesError, GamesReader, Header, encode_header};
use crate::util::random::Random;

const GAMES_PER_CHUNK: u64 = 256;
/// About eight million positions, which take 160 MB.
const CHUNKS_PER_LOAD: usize = 800;
/// Every 20th game is held out for validation, up to [`MAX_HELD_OUT_GAMES`] of each file.
const HELD_OUT_INTERVAL: u64 = 20;
const MAX_HELD_OUT_GAMES: u64 = 5000;

/// What went wrong in which file.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub(crate) struct CorpusError {
    file: String,
    cause: GamesError,
}

struct Source {
    name: String,
    file: File,
    header: Header,
    correction: Correction,
}

/// Some games that follow each other in a file.
#[derive(Clone)]
pub(super) struct Chunk {
    source: usize,
    bytes: Range<u64>,
    games_before: u64,
}

/// Whole games go to the training set or to the held-out set, since positions of one game share
/// their outcome.
#[derive(Default)]
struct Split {
    training: Vec<Sample>,
    held_out: Vec<Sample>,
}

pub(crate) struct Corpus {
    sources: Vec<Source>,
    chunks: Vec<Chunk>,
    lambda: f32,
    /// The number of positions that are trained on.
    pub positions: u64,
    pub held_out: Vec<Sample>,
    checksum: crc32fast::Hasher,
}

impl Corpus {
    /// An empty corpus, whose games will be labelled with this λ.
    pub fn new(lambda: f32) -> Corpus {
        let (sources, chunks, held_out) = Default::default();
        Corpus { sources, chunks, lambda, positions: 0, held_out, checksum: Default::default() }
    }

    /// Adds the games that a file holds now.
    pub fn add(&mut self, path: &Path) -> Result<(), CorpusError> {
        let name = path.display().to_string();
        let (source, chunks) = cut_into_chunks(path, &name, self.sources.len())
            .map_err(|cause| CorpusError { file: name, cause })?;
        self.sources.push(source);
        for load in chunks.chunks(CHUNKS_PER_LOAD) {
            for Split { training, held_out } in self.decode(load)? {
                let discs = training
                    .iter()
                    .map(|it| [it.board.mover, it.board.opponent].map(u64::to_le_bytes));
                self.checksum.update(discs.collect::<Vec<_>>().as_flattened().as_flattened());
                self.positions += training.len() as u64;
                self.held_out.extend(held_out);
            }
        }
        self.chunks.extend(chunks);
        Ok(())
    }

    /// The names of each two files that begin with the same games, the earlier file first.
    pub fn repeats(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources.iter().enumerate().filter_map(|(index, later)| {
            let is_same = |it: &&Source| it.header.settings == later.header.settings;
            Some((&*self.sources[..index].iter().find(is_same)?.name, &*later.name))
        })
    }

    /// Tells one set of games from another, whatever their labels and the names of their files.
    pub fn checksum(&self) -> u32 {
        self.checksum.clone().finalize()
    }

    /// All chunks, dealt at random into loads of about the same size.
    pub(super) fn deal(&self, random: &mut Random) -> Vec<Vec<Chunk>> {
        let mut chunks = self.chunks.clone();
        chunks.shuffle(random);
        let loads = chunks.len().div_ceil(CHUNKS_PER_LOAD).max(1);
        chunks.chunks(chunks.len().div_ceil(loads).max(1)).map(<[Chunk]>::to_vec).collect()
    }

    /// The training positions of some chunks, in random order.
    pub(super) fn load(
        &mut self,
        chunks: &[Chunk],
        random: &mut Random,
    ) -> Result<Vec<Sample>, CorpusError> {
        let splits = self.decode(chunks)?;
        let mut samples = Vec::with_capacity(splits.iter().map(|it| it.training.len()).sum());
        splits.into_iter().for_each(|split| samples.extend(split.training));
        samples.shuffle(random);
        Ok(samples)
    }

    /// Up to `count` random training positions that are wanted.
    pub fn draw(
        &mut self,
        count: usize,
        random: &mut Random,
        is_wanted: impl Fn(Sample) -> bool,
    ) -> Result<Vec<Sample>, CorpusError> {
        let mut drawn = Vec::new();
        for load in self.deal(random) {
            if drawn.len() < count {
                let wanted = self.load(&load, random)?.into_iter().filter(|&it| is_wanted(it));
                drawn.extend(wanted.take(count - drawn.len()));
            }
        }
        Ok(drawn)
    }

    /// The positions of all games, held out or not.
    pub fn into_samples(mut self) -> Result<Vec<Sample>, CorpusError> {
        let splits = self.decode(&self.chunks.clone())?;
        Ok(splits.into_iter().flat_map(|split| split.training).chain(self.held_out).collect())
    }

    /// Reads and labels some chunks. It takes `&mut self` because it moves the files' cursors.
    fn decode(&mut self, chunks: &[Chunk]) -> Result<Vec<Split>, CorpusError> {
        let read: Vec<_> =
            chunks.iter().map(|chunk| self.sources[chunk.source].read(chunk)).collect();
        let decode = |(bytes, chunk): (io::Result<Vec<u8>>, &Chunk)| {
            let Source { name, header, correction, .. } = &self.sources[chunk.source];
            let decoded = || {
                split(
                    GamesReader::after(*header, chunk.games_before, &bytes?),
                    correction,
                    self.lambda,
                )
            };
            decoded().map_err(|cause| CorpusError { file: name.clone(), cause })
        };
        // Collected in two steps, so that the error is always the first one.
        read.into_par_iter().zip(chunks).map(decode).collect::<Vec<_>>().into_iter().collect()
    }
}

impl Source {
    fn read(&mut self, Chunk { bytes: place, .. }: &Chunk) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file.seek(SeekFrom::Start(place.start))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Reads a file to its end. What cannot be read twice, such as a pipe, is kept in a temporary file.
fn cut_into_chunks(
    path: &Path,
    name: &str,
    source: usize,
) -> Result<(Source, Vec<Chunk>), GamesError> {
    let mut file = File::open(path)?;
    if !file.metadata()?.is_file() {
        let header = GamesReader::new(BufReader::with_capacity(1, &file))?.header;
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut encode_header(header).chain(&file), &mut copy)?;
        copy.rewind()?;
        file = copy;
    }
    let mut reader = GamesReader::new(BufReader::new(&file))?;
    let (mut chunks, mut survey) = (Vec::new(), Vec::new());
    loop {
        let (start, games_before) = (reader.bytes_read, reader.games_read);
        while reader.games_read < games_before + GAMES_PER_CHUNK
            && let Some(game) = reader.next_game()?
        {
            // An illegal move is reported when the chunks are decoded.
            if survey.len() < SURVEYED_GAMES {
                survey.extend(replay(&game));
            }
        }
        chunks.push(Chunk { source, bytes: start..reader.bytes_read, games_before });
        if reader.games_read < games_before + GAMES_PER_CHUNK {
            let (header, correction) = (reader.header, Correction::fit(survey));
            return Ok((Source { name: name.to_owned(), file, header, correction }, chunks));
        }
    }
}

fn split(
    mut reader: GamesReader<&[u8]>,
    correction: &Correction,
    lambda: f32,
) -> Result<Split, GamesError> {
    let mut split = Split::default();
    while let Some(game) = reader.next_game()? {
        let number = reader.games_read;
        let is_held_out = number.is_multiple_of(HELD_OUT_INTERVAL)
            && number / HELD_OUT_INTERVAL <= MAX_HELD_OUT_GAMES;
        let side = if is_held_out { &mut split.held_out } else { &mut split.training };
        let turns = replay(&game).ok_or(GamesError::Damaged(number, "illegal move"))?;
        side.extend(labelled(&turns, correction, lambda));
    }
    Ok(split)
}
