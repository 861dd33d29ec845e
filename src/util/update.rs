//! Taking turns with other programs to read, change and replace a file.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::storage::{create_atomically, refuse_irregular, refuse_read_only, write_atomically};

/// A marker that has not grown for this long was left by a program that was killed.
const MARKER_PATIENCE: Duration = Duration::from_secs(10);
/// Its owner makes it grow this many times in that while.
const HEARTBEATS: u32 = 20;
const MARKER_POLL: Duration = Duration::from_millis(20);

/// Replaces or creates the file with what `contents` makes of it. No other update can fall between
/// the two. `contents` is called again if another program was first to create the file.
pub(crate) fn update_atomically<E: From<io::Error>>(
    path: &Path,
    mut contents: impl FnMut() -> Result<Vec<u8>, E>,
) -> Result<(), E> {
    if !path.exists() {
        match create_atomically(path, &contents()?) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => return Ok(outcome?),
        }
    }
    refuse_irregular(path)?;
    refuse_read_only(path)?;
    in_turn(path, || Ok(write_atomically(path, &contents()?)?))?
}

/// Does some work while no other program has its turn at the file, which must exist.
pub(crate) fn in_turn<T>(path: &Path, work: impl FnOnce() -> T) -> io::Result<T> {
    match lock(path)? {
        Some(_lock) => Ok(work()),
        None => with_marker(path, MARKER_PATIENCE, work),
    }
}

/// Takes turns on a file system that has no locks, as some network and container mounts do. The
/// turn belongs to whoever creates a marker file beside `path`.
fn with_marker<T>(path: &Path, patience: Duration, work: impl FnOnce() -> T) -> io::Result<T> {
    let marker = path.canonicalize()?.with_added_extension("outflank-busy");
    // The clocks of two machines may differ, so a waiter goes by its own.
    let (mut last_seen, mut last_change) = (None, Instant::now());
    let mut file = loop {
        match File::create_new(&marker) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => thread::sleep(MARKER_POLL),
            created => break created?,
        }
        // Opening the file makes NFS ask its server.
        let seen = File::open(&marker)
            .and_then(|mut file| Ok((file.seek(SeekFrom::End(0))?, file.metadata()?.modified()?)))
            .ok();
        if seen != last_seen {
            (last_seen, last_change) = (seen, Instant::now());
        } else if last_change.elapsed() > patience {
            match std::fs::remove_file(&marker) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => last_change = Instant::now(),
            }
        }
    };
    let result = thread::scope(|scope| {
        let (_is_working, has_ended) = mpsc::channel::<()>();
        thread::Builder::new().spawn_scoped(scope, move || {
            while has_ended.recv_timeout(patience / HEARTBEATS) == Err(RecvTimeoutError::Timeout) {
                let _ = file.write_all(b".").and_then(|()| file.sync_data());
            }
        })?;
        Ok(work())
    });
    let _ = std::fs::remove_file(marker);
    result
}

/// Waits for the file's lock; `None` if the file system gives none. Whoever held it has put another
/// file under the name, so the lock counts only if the name still means the locked file.
#[cfg(unix)]
fn lock(path: &Path) -> io::Result<Option<File>> {
    use std::os::unix::fs::MetadataExt;

    loop {
        // NFS gives the lock only to a file that is open for writing.
        let file = File::options().write(true).open(path)?;
        match file.lock() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(_) => return Ok(None),
            Ok(()) => {}
        }
        if file.metadata()?.ino() == path.metadata()?.ino() {
            return Ok(Some(file));
        }
    }
}

/// On Windows a lock keeps out readers too, so it is on an empty file beside the real one.
#[cfg(not(unix))]
fn lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::create(path.canonicalize()?.with_added_extension("outflank-lock"))?;
    Ok(file.lock().is_ok().then_some(file))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn without_locks_updates_still_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("file");
        fs::write(path, "").unwrap();
        let append = || write_atomically(path, &[fs::read(path)?, vec![0]].concat());
        let append_in_turn = || with_marker(path, MARKER_PATIENCE, append).unwrap().unwrap();
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..5).for_each(|_| append_in_turn()));
            }
        });
        assert_eq!(fs::read(path).unwrap().len(), 20);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn the_marker_of_a_killed_program_is_taken_over_and_a_living_one_grows() {
        let folder = tempfile::tempdir().unwrap();
        let [path, marker] = ["file", "file.outflank-busy"].map(|name| folder.path().join(name));
        fs::write(&path, "").unwrap();
        fs::write(&marker, "stale").unwrap();
        let first_heartbeat = || loop {
            if let Some(&byte) = fs::read(&marker).unwrap().first() {
                break byte;
            }
            thread::yield_now();
        };
        assert_eq!(with_marker(&path, MARKER_POLL, first_heartbeat).unwrap(), b'.');
        assert!(!marker.exists());
    }
}
