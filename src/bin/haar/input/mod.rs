//! Finding and reading what the user gives: pictures, folders, lists and .vec files.

mod lists;
pub mod picture;
mod source;
pub mod vec;

pub use source::{Base, Source, find_negatives, find_pictures, find_sources, join_scenes, read_list};

use anyhow::{Context, Result, ensure};
use haarboost::Model;
use std::{fs::File, io::Read, path::Path};

pub const VEC_LIMIT_MB: u64 = 4096;

/// The model in a file, or else the built-in face model.
pub fn model(path: Option<&Path>) -> Result<Model> {
    Ok(path.map_or_else(Model::face, Model::load)?)
}

/// The bytes of a file that should hold no more than `limit_mb` megabytes.
pub fn read(path: &Path, limit_mb: u64) -> Result<Vec<u8>> {
    let read = || {
        let (file, limit) = (File::open(path)?, limit_mb << 20);
        let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
        if length <= limit {
            bytes.try_reserve_exact(length as usize)?;
            // A pipe has no length to check beforehand.
            file.take(limit + 1).read_to_end(&mut bytes)?;
        }
        ensure!(length.max(bytes.len() as u64) <= limit, "it is past the limit of {limit_mb} MB");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Whether the name ends in one of `extensions`, in either case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|one| found.eq_ignore_ascii_case(one)))
}
