//! What the standard library alone can do for processes and pipes, on systems other than Unix.
//!
//! An engine is killed when it is dropped, but its own children are not, and if we are killed
//! it is only told so by the end of its input.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

/// The most that one read takes from the pipe.
const CHUNK_BYTES: usize = 8192;

pub struct Group;

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Group, Child)> {
        Ok((Group, command.spawn()?))
    }

    pub fn kill(&mut self) {}

    pub fn processor_times(&self) -> Option<Vec<(i32, u64)>> {
        None
    }
}

/// An engine's stdout, read by a thread so that a wait for it can time out.
pub struct Output {
    chunks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    /// A read that has got nothing by then fails with `WouldBlock`.
    pub wait_until: Instant,
}

impl Output {
    pub fn new(mut pipe: ChildStdout) -> io::Result<Output> {
        let (sender, receiver) = sync_channel(1);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; CHUNK_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Output { chunks: receiver, unread: VecDeque::new(), wait_until: Instant::now() })
    }
}

impl Read for Output {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            let patience = self.wait_until.saturating_duration_since(Instant::now());
            match self.chunks.recv_timeout(patience) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.unread.read(bytes)
    }
}

/// A game's commands fit in a pipe's buffer, so in practice a write does not block.
pub fn never_block(_: &ChildStdin) -> io::Result<()> {
    Ok(())
}

pub fn processor_time() -> Option<Duration> {
    None
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::process::Stdio;

    use super::*;

    #[test]
    fn output_tells_silence_from_text_and_from_the_end() {
        let mut command = Command::new("cat");
        let (mut group, mut child) =
            Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped())).unwrap();
        let mut input = child.stdin.take().unwrap();
        never_block(&input).unwrap();
        let mut output = Output::new(child.stdout.take().unwrap()).unwrap();
        let mut bytes = Vec::new();

        let silence = output.read(&mut [0]).unwrap_err();
        assert_eq!(silence.kind(), io::ErrorKind::WouldBlock);
        input.write_all(b"f5\n").unwrap();
        drop(input);
        output.wait_until += Duration::from_secs(60);
        output.read_to_end(&mut bytes).unwrap();
        assert_eq!(bytes, b"f5\n");

        assert_eq!(group.processor_times(), None);
        group.kill();
        child.wait().unwrap();
        assert_eq!(processor_time(), None);
    }
}
