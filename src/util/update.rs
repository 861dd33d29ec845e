//! Taking turns with other programs to read, change and replace a file.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::storage::{create_atomically, refuse_irregular, refuse_read_only, write_atomically};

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
    let _lock = lock(path)?;
    Ok(write_atomically(path, &contents()?)?)
}

/// Whoever held the lock has put another file under the name, so waiting ends with a look at that.
#[cfg(unix)]
fn lock(path: &Path) -> io::Result<File> {
    use std::os::unix::fs::MetadataExt;

    loop {
        // NFS gives the lock only to a file that is open for writing.
        let file = File::options().write(true).open(path)?;
        file.lock()?;
        if file.metadata()?.ino() == path.metadata()?.ino() {
            return Ok(file);
        }
    }
}

/// On Windows a lock keeps out readers too, so it is on an empty file beside the real one.
#[cfg(not(unix))]
fn lock(path: &Path) -> io::Result<File> {
    let file = File::create(path.canonicalize()?.with_added_extension("outflank-lock"))?;
    file.lock()?;
    Ok(file)
}
