//! The bytes that lines are cut from.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::encoding::Encoding;

/// An input in which line breaks are single bytes. It knows how much of it has arrived.
pub(super) struct Source<R> {
    bytes: Bytes<R>,
    /// What can be read without waiting.
    unread: usize,
}

enum Bytes<R> {
    Untouched(R),
    AsUtf8(Box<BufReader<DecodeReaderBytes<R, Vec<u8>>>>),
}

impl<R: BufRead> Source<R> {
    /// An input that has one encoding throughout comes out as UTF-8, and any other as it is.
    pub fn new(input: R, encoding: Option<Encoding>) -> Source<R> {
        let bytes = match encoding.filter(|&encoding| encoding != Encoding::UNICODE) {
            None => Bytes::Untouched(input),
            Some(Encoding(encoding)) => {
                let mut builder = DecodeReaderBytesBuilder::new();
                let decoder = builder.encoding(Some(encoding)).bom_sniffing(false).build(input);
                Bytes::AsUtf8(Box::new(BufReader::new(decoder)))
            }
        };
        Source { bytes, unread: 0 }
    }

    /// Whether more than blanks and line breaks has arrived.
    pub fn has_text(&mut self) -> bool {
        self.unread > 0 && self.fill_buf().is_ok_and(|bytes| !bytes.trim_ascii_start().is_empty())
    }
}

impl<R: BufRead> Bytes<R> {
    fn get(&mut self) -> &mut dyn BufRead {
        match self {
            Bytes::Untouched(input) => input,
            Bytes::AsUtf8(input) => input,
        }
    }
}

impl<R: BufRead> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl<R: BufRead> BufRead for Source<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.bytes.get().fill_buf().inspect(|bytes| self.unread = bytes.len())
    }

    fn consume(&mut self, length: usize) {
        self.unread -= length;
        self.bytes.get().consume(length);
    }
}
