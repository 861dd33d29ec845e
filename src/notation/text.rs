//! Telling, record by record, which notation a text is in.

use std::io::BufRead;

use super::characters::{folded, is_gap};
use super::error::{Place, ReadError};
use super::lines::{LINE_TOO_LONG, Lines};
use super::record::Record;
use super::{board, fen, ggf, obf, transcript, tree};
use crate::game::Game;

pub(super) struct TextReader<R> {
    lines: Lines<R>,
    games: u64,
}

impl<R: BufRead> TextReader<R> {
    pub fn new(lines: Lines<R>) -> TextReader<R> {
        TextReader { lines, games: 0 }
    }

    pub fn read(&mut self) -> Result<Option<Record>, ReadError> {
        while let Some(line) = self.lines.peek()? {
            let mut place = Place::Line(line.number);
            let record = if tree::opens_game(line.text) {
                self.games += 1;
                place = Place::Game(self.games);
                tree::take_game(&mut self.lines)?.and_then(|text| ggf::read(&text))
            } else {
                let text = folded(line.text);
                let text = text.split(['%', '#']).next().unwrap_or("").trim_matches(is_gap);
                let record = match text {
                    _ if line.is_cut => Some(Err(LINE_TOO_LONG)),
                    "" => None,
                    _ if fen::is_fen(text) => Some(fen::read(text).map(Record::from)),
                    _ if !transcript::is_transcript(text) && board::is_board(text) => {
                        Some(obf::read(text))
                    }
                    _ => {
                        let mut game = Game::default();
                        Some(transcript::play_line(&mut game, text).map(|_| game.into()))
                    }
                };
                self.lines.advance();
                let Some(record) = record else { continue };
                record
            };
            let record = record.map_err(|cause| cause.at(place))?;
            return Ok(Some(Record { place: Some(place), ..record }));
        }
        Ok(None)
    }
}
