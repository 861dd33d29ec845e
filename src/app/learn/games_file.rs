//! Writing self-play games to their file, and going on with one that was interrupted.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::notation::selfplay::{
    GamesError, GamesReader, HEADER_BYTES, Header, MAGIC, ScoredGame, Settings, Version,
    encode_game, encode_header,
};
use crate::util::sole_writer::open_as_sole_writer;

/// A longer file of zeros was not left by a power cut: the system writes a file's first block to
/// the disk long before this many bytes of games are played.
const MAX_UNWRITTEN_BYTES: u64 = 8 << 20;

/// Appends whole games to a file, which it keeps locked.
pub(crate) struct GamesWriter {
    file: File,
    pub settings: Settings,
    pub games: u64,
}

impl GamesWriter {
    /// Begins a file that must not exist yet.
    pub fn create(path: &Path, settings: Settings) -> Result<GamesWriter, GamesError> {
        let mut file =
            open_as_sole_writer(path, File::options().create_new(true))?.ok_or(GamesError::Busy)?;
        if let Err(error) = file.write_all(&current_header(settings)) {
            drop(file);
            let _ = std::fs::remove_file(path);
            return Err(error.into());
        }
        Ok(GamesWriter { file, settings, games: 0 })
    }

    /// Goes on after the last whole game, and says whether the start of another had to be dropped.
    /// Unless `is_seed_given`, the file's own seed takes the place of the one in `settings`.
    pub fn resume(
        path: &Path,
        mut settings: Settings,
        is_seed_given: bool,
    ) -> Result<(GamesWriter, bool), GamesError> {
        let mut file =
            open_as_sole_writer(path, File::options().read(true))?.ok_or(GamesError::Busy)?;
        if was_barely_begun(&file)? {
            file.set_len(0)?;
            file.rewind()?;
            file.write_all(&current_header(settings))?;
        }
        file.rewind()?;
        let mut reader = GamesReader::new(BufReader::new(&file))?;
        let header = reader.header;
        if !is_seed_given {
            settings.seed = header.settings.seed;
        }
        if header.settings != settings {
            return Err(GamesError::OtherSettings(header.settings));
        }
        let was_cut_short = loop {
            match reader.next_game() {
                Ok(Some(_)) => {}
                Ok(None) => break false,
                Err(GamesError::CutShort(_)) => break true,
                Err(error) => return Err(error),
            }
        };
        let (games, length) = (reader.games_read, reader.bytes_read);
        file.set_len(length)?;
        // A file of version 1 becomes one of version 2 by its number alone.
        if header.version == Version::First {
            file.rewind()?;
            file.write_all(&current_header(settings))?;
        }
        file.seek(SeekFrom::End(0))?;
        Ok((GamesWriter { file, settings, games }, was_cut_short))
    }

    pub fn append(&mut self, game: &ScoredGame) -> io::Result<()> {
        self.file.write_all(&encode_game(game))?;
        self.games += 1;
        Ok(())
    }
}

fn current_header(settings: Settings) -> Vec<u8> {
    encode_header(Header { version: Version::WithSetUps, settings })
}

/// Whether a run ended before its header was on the disk. A kill leaves a part of the header, and a
/// power cut can leave nothing but zeros.
fn was_barely_begun(mut file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut start)?;
    if start.len() < HEADER_BYTES && start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Ok(true);
    }
    file.rewind()?;
    // A device has no length, and its zeros may never end.
    let metadata = file.metadata()?;
    Ok(metadata.is_file()
        && metadata.len() <= MAX_UNWRITTEN_BYTES
        && BufReader::new(file).bytes().all(|byte| byte.is_ok_and(|byte| byte == 0)))
}
