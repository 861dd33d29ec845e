//! Writing a file so that a crash or a full disk leaves the old contents whole.

use std::fs::Permissions;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Tells whose file it is, if a killed process leaves a draft behind.
const DRAFT_PREFIX: &str = ".outflank-draft-";

/// Replaces the file at `path` in one step, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Follow a link, so that the file it names is replaced and the link survives.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced, and holds nothing to lose.
        return std::fs::write(path, contents);
    }
    // A rename would ask only the folder for permission.
    refuse_read_only(&path)?;
    draft(&path, contents, existing.map(|metadata| metadata.permissions()))?.persist(path)?;
    Ok(())
}

/// Creates the file at `path` in one step. Fails with `AlreadyExists` if the name is taken.
pub(crate) fn create_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    draft(path, contents, None)?.persist_noclobber(path)?;
    Ok(())
}

/// Fails if there is a file at `path` that its owner has protected.
pub(crate) fn refuse_read_only(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    Ok(())
}

/// Fails on a pipe or a device, which might block for ever, and on a folder.
pub(crate) fn refuse_irregular(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("not a regular file"));
    }
    Ok(())
}

/// A temporary file beside `path`, with the contents safely on disk.
fn draft(
    path: &Path,
    contents: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // `create_new` gives the user's usual permissions, where `tempfile` would be private.
    let mut file = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder.unwrap_or(Path::new(".")), |path| std::fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    // Through the plain file, whose errors do not name a draft that is gone when they are read.
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, b"old").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();

        let error = write_atomically(&path, b"new").unwrap_err();
        assert_eq!(error.to_string(), "the file is read-only");
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
