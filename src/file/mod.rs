//! What every file that the library reads or writes has in common.

mod foreign;
pub mod json;

pub use foreign::{WEB_PAGE, text};

use crate::{Error, Result, memory};
use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

/// The largest file that is read or made. OpenCV's largest cascade has under 4 MiB.
const MAX_BYTES: u64 = 64 << 20;

/// What to say of a file that stops early.
pub const CUT_OFF: &str = "the file is cut off before its end; download or copy it again";

/// The longest name, string or number. Parsers copy those without a way to report running out of memory.
pub const MAX_WORD_BYTES: usize = 4096;
const MAX_DEPTH: usize = 32;

pub fn word_too_long() -> Error {
    Error::model(format_args!("the file has a word longer than the limit of {MAX_WORD_BYTES} bytes"))
}

#[inline]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::model(format_args!("the file nests deeper than the limit of {MAX_DEPTH}")));
    }
    Ok(())
}

fn check_length(length: u64) -> Result<()> {
    if length > MAX_BYTES {
        return Err(Error::model(format_args!(
            "the file is larger than the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }
    Ok(())
}

/// Reads a file and parses it. Any failure names the file.
pub fn load<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let unreadable = |cause| Error::io("read", path, &cause);
    let named = |error: Error| error.context(path.display());
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    check_length(length).map_err(named)?;
    let mut bytes = memory::with_capacity(length as usize)?;
    // A pipe or a device states no length, and may never end.
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    parse(&bytes).map_err(named)
}

/// Writes a file atomically: after a crash or on a full disk, it holds its old content or all of the new.
///
/// An existing file keeps its permissions, and a link to it stays a link. A device or a pipe is written in place.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let written = match fs::metadata(path) {
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        Ok(old) => fs::canonicalize(path).and_then(|target| replace(&target, bytes, Some(old.permissions()))),
        Err(_) => std::path::absolute(path).and_then(|target| replace(&target, bytes, None)),
    };
    written.map_err(|cause| Error::io("write", path, &cause))
}

fn replace(target: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    // Opened here, as tempfile would make it private to its owner and put its name in the messages.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        // FAT and some network file systems have none to set.
        let _ = draft.as_file().set_permissions(permissions);
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

/// Collects what `write` writes, as long as it fits in memory and could be read again.
pub fn render(write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<Vec<u8>> {
    let mut output = Output { bytes: Vec::new(), failure: None };
    match write(&mut output) {
        Ok(()) => Ok(output.bytes),
        Err(cause) => Err(output.failure.unwrap_or_else(|| Error::model(cause))),
    }
}

/// A file's bytes in the making.
pub struct Output {
    bytes: Vec<u8>,
    failure: Option<Error>,
}

impl Output {
    fn reserve(&mut self, more: usize) -> Result<()> {
        check_length((self.bytes.len() + more) as u64)?;
        Ok(self.bytes.try_reserve(more)?)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    // Serializers call it for every comma.
    #[inline(never)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Err(failure) = self.reserve(bytes.len()) {
            self.failure = Some(failure);
            return Err(io::ErrorKind::Other.into());
        }
        self.bytes.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_write_replaces_the_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.json");
        write_file(&path, b"the first content").unwrap();
        write_file(&path, b"second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        for wrong in [folder.path(), &folder.path().join("missing/model.json"), &folder.path().join("new/")] {
            assert_eq!(write_file(wrong, b"third").unwrap_err().kind(), ErrorKind::Io);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_write_keeps_permissions_and_links() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [path, plain, link] = ["path", "plain", "link"].map(|name| folder.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        write_file(&path, b"first").unwrap();
        fs::write(&plain, b"").unwrap();
        assert_eq!(mode(&path), mode(&plain));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("path", &link).unwrap();
        write_file(&link, b"second").unwrap();
        assert!(link.is_symlink());
        assert_eq!(mode(&path), 0o640);

        fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
        assert!(write_file(&path, b"third").unwrap_err().to_string().contains("read-only"));
        assert_eq!(fs::read(&path).unwrap(), b"second");
    }
}
