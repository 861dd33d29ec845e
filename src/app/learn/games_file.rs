//! Writing self-play games to their file, and going on with one that was interrupted.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::notation::selfplay::{
    GamesError, GamesReader, HEADER_BYTES, Header, ScoredGame, Settings, Version, encode_game,
    encode_header,
};
use crate::util::sole_writer::open_as_sole_writer;

/// More games than are played before the system writes a file's first block to the disk.
const MAX_UNWRITTEN_BYTES: u64 = 8 << 20;

/// Appends whole games to a file, which it keeps locked.
pub(crate) struct GamesWriter {
    file: File,
    pub header: Header,
    pub games: u64,
}

impl GamesWriter {
    /// Begins a file that must not exist yet.
    pub fn create(path: &Path, settings: Settings) -> Result<GamesWriter, GamesError> {
        let mut file =
            open_as_sole_writer(path, File::options().create_new(true))?.ok_or(GamesError::Busy)?;
        let header = Header { version: Version::WithSetUps, settings };
        file.write_all(&encode_header(header))?;
        Ok(GamesWriter { file, header, games: 0 })
    }

    /// Goes on after the last whole game, and says whether the start of another had to be dropped.
    /// The file keeps its version.
    pub fn resume(path: &Path, settings: Settings) -> Result<(GamesWriter, bool), GamesError> {
        let mut file =
            open_as_sole_writer(path, File::options().read(true))?.ok_or(GamesError::Busy)?;
        // A power cut can leave only zeros of a file that was just begun.
        if (1..=MAX_UNWRITTEN_BYTES).contains(&file.metadata()?.len())
            && BufReader::new(&file).bytes().all(|byte| byte.is_ok_and(|byte| byte == 0))
        {
            file.set_len(0)?;
        }
        file.rewind()?;
        // A full disk or a kill can end a run even before its header is whole.
        let mut start = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut start)?;
        let headers = [Version::WithSetUps, Version::First]
            .map(|version| encode_header(Header { version, settings }));
        if let Some(missing) = headers.iter().find_map(|header| header.strip_prefix(&start[..])) {
            file.write_all(missing)?;
        }
        file.rewind()?;
        let mut reader = GamesReader::new(BufReader::new(&file))?;
        let header = reader.header;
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
        file.seek(SeekFrom::End(0))?;
        Ok((GamesWriter { file, header, games }, was_cut_short))
    }

    pub fn append(&mut self, game: &ScoredGame) -> io::Result<()> {
        self.file.write_all(&encode_game(game))?;
        self.games += 1;
        Ok(())
    }
}
