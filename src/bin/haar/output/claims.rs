//! Checking output paths before the work starts.

use anyhow::{Context, Result, bail, ensure};
use std::{
    collections::HashSet,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

/// The files that a command reads and those that it will write, however their paths are spelled.
pub struct Claims {
    inputs: HashSet<PathBuf>,
    /// In lower case, as many file systems do not tell the difference.
    outputs: HashSet<String>,
    tried_folders: HashSet<PathBuf>,
}

impl Claims {
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        Self { inputs, outputs: HashSet::new(), tried_folders: HashSet::new() }
    }

    /// Makes the folder of `path` if need be, and checks that the file can be written and is not spoken for.
    pub fn claim(&mut self, path: &Path) -> Result<()> {
        ensure!(
            self.try_claim(path)?,
            "{} is also an input or another output: choose another name",
            path.display()
        );
        Ok(())
    }

    /// [`Self::claim`], but says `false` if the file is spoken for.
    pub fn try_claim(&mut self, path: &Path) -> Result<bool> {
        let real = self.writable(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(!self.inputs.contains(&real) && self.outputs.insert(real.to_string_lossy().to_lowercase()))
    }

    /// The real place of `path`, once a file has been tried in its folder.
    fn writable(&mut self, path: &Path) -> Result<PathBuf> {
        let names_a_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let Some(name) = path.file_name().filter(|_| !names_a_folder) else {
            bail!("it is a folder: give a file's name")
        };
        match fs::metadata(path) {
            // A device or a pipe is written in place.
            Ok(old) if !old.is_file() => return Ok(path.into()),
            Ok(old) => ensure!(!old.permissions().readonly(), "the file is read-only"),
            Err(_) => {}
        }
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        if self.tried_folders.insert(folder.into()) {
            ensure!(!folder.is_file(), "{} is a file, not a folder", folder.display());
            fs::create_dir_all(folder)?;
            let trial = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[0]));
            trial.map_err(|cause| std::io::Error::from(cause.kind()))?;
        }
        match fs::canonicalize(path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                Ok(fs::canonicalize(folder)?.join(name))
            }
            found => Ok(found?),
        }
    }
}
