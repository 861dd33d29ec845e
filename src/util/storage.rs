//! Writing a file so that a crash or a full disk never loses its contents.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Tells whose file it is, if a killed process leaves a draft behind.
const DRAFT_PREFIX: &str = ".outflank-draft-";
/// Follows a file's name in the name of the copy that is kept while the file is overwritten.
const RESCUE_INFIX: &str = ".outflank-rescue-";

/// Replaces the file at `path` in one step, or leaves it as it was. A file that cannot be replaced
/// but can be written, such as a bind mount in a container, goes through [`overwrite`].
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    use ErrorKind::{CrossesDevices, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};

    // Follow a link, so that the file it names is replaced and the link survives.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced, and holds nothing to lose.
        return std::fs::write(path, contents);
    }
    // A rename would ask only the folder for permission.
    refuse_read_only(&path)?;
    let permissions = existing.as_ref().map(|metadata| metadata.permissions());
    let replaced = draft(folder_of(&path), DRAFT_PREFIX, contents, permissions)
        .and_then(|draft| Ok(draft.persist(&path).map(drop)?));
    match replaced.as_ref().map_err(io::Error::kind) {
        Err(ResourceBusy | CrossesDevices | PermissionDenied | ReadOnlyFilesystem)
            if existing.is_some() =>
        {
            overwrite(&path, contents)
        }
        _ => replaced,
    }
}

/// Writes over a file where it is. Until that has succeeded, a whole copy of the new contents lies
/// beside it, or in the temporary folder if its own folder is read-only.
fn overwrite(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old = file.metadata()?;
    let prefix = format!("{}{RESCUE_INFIX}", path.file_name().unwrap_or_default().display());
    let copy_in = |folder: &Path| draft(folder, &prefix, contents, Some(old.permissions()));
    let rescue = copy_in(folder_of(path)).or_else(|_| copy_in(&std::env::temp_dir()))?;

    // The part that makes the file longer goes first, so a full disk shows before a byte is lost.
    let (head, tail) = contents.split_at(old.len().min(contents.len() as u64) as usize);
    let mut write_at = |place, bytes| {
        file.seek(place)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    if let Err(error) = write_at(SeekFrom::End(0), tail) {
        file.set_len(old.len())?;
        return Err(error);
    }
    let written = write_at(SeekFrom::Start(0), head)
        .and_then(|()| file.set_len(contents.len() as u64))
        .and_then(|()| file.sync_all());
    written.or_else(|error| {
        let (_, copy) = rescue.keep()?;
        Err(io::Error::new(error.kind(), format!("{error}; it is saved as {}", copy.display())))
    })
}

/// Whether two names mean one file, even if that does not exist yet.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}

/// Creates the file at `path` in one step. Fails with `AlreadyExists` if the name is taken.
pub(crate) fn create_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    match draft(folder_of(path), DRAFT_PREFIX, contents, None)?.persist_noclobber(path) {
        Ok(_) => Ok(()),
        Err(refused) if refused.error.kind() == ErrorKind::AlreadyExists => Err(refused.error),
        // A file system without hard links may know only the rename that replaces. An empty file
        // then claims the name first.
        Err(refused) => {
            File::create_new(path)?;
            let renamed = refused.file.persist(path).map(drop);
            Ok(renamed.inspect_err(|_| _ = std::fs::remove_file(path))?)
        }
    }
}

/// Waits until the name `path` would survive a power cut. Only Unix has a call for that, and some
/// of its file systems refuse it.
pub(crate) fn sync_folder_of(path: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder_of(path))?.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file with the contents safely on disk.
fn draft(
    folder: &Path,
    prefix: &str,
    contents: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<NamedTempFile> {
    // `create_new` gives the user's usual permissions, where `tempfile` would be private.
    let mut file =
        tempfile::Builder::new().prefix(prefix).make_in(folder, |path| File::create_new(path))?;
    // Some file systems give all files the same permissions, and refuse to set any.
    let usual = file.as_file().metadata()?.permissions();
    if let Some(permissions) = permissions.filter(|permissions| *permissions != usual) {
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
    fn a_file_is_overwritten_with_longer_or_shorter_contents_and_nothing_stays_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        for contents in ["much longer", "short", "equal", ""] {
            overwrite(&path, contents.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), contents);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }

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
