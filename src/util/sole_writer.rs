//! Opening a file that no other program of ours may write meanwhile, but that any may read.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// `None` if another has the file. A device or a pipe is never refused.
#[cfg(not(windows))]
pub(crate) fn open_as_sole_writer(
    path: &Path,
    options: &mut OpenOptions,
) -> io::Result<Option<File>> {
    let file = options.write(true).open(path)?;
    // Some network file systems have no locks, which is no reason to refuse a run.
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken || !file.metadata()?.is_file()).then_some(file))
}

/// A lock on Windows keeps readers out too. There the file is opened for sharing with readers
/// alone.
#[cfg(windows)]
pub(crate) fn open_as_sole_writer(
    path: &Path,
    options: &mut OpenOptions,
) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match options.write(true).share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_second_writer_is_kept_out_and_a_reader_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let open = || open_as_sole_writer(&path, File::options().create(true)).unwrap();
        let mut writer = open().unwrap();
        writer.write_all(b"f5").unwrap();
        assert!(open().is_none());
        assert_eq!(std::fs::read(&path).unwrap(), b"f5");
    }
}
