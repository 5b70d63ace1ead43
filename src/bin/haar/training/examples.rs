//! The user's files, sorted into positives, negatives and scenes.

use super::reader::Reader;
use crate::{
    console::Skipped,
    input::{self, Base, Source, has_extension},
};
use anyhow::{Context, Result, bail, ensure};
use haarboost::{Dataset, TrainOptions};
use std::{
    fs, mem,
    path::{Path, PathBuf},
};

/// The files to train on, found but not yet decoded.
#[derive(Default)]
pub struct Examples {
    positives: Crops,
    negatives: Crops,
    /// Backgrounds, and scenes with their boxes.
    scenes: Vec<Source>,
    /// The folders, lists and .vec files that were given.
    given: Vec<PathBuf>,
    skipped: Skipped,
}

#[derive(Default)]
pub struct Crops {
    pub vecs: Vec<PathBuf>,
    pub pictures: Vec<Source>,
}

impl Examples {
    /// Adds a .vec file, or a folder or list of crops, or a list of annotated scenes.
    pub fn add_positives(&mut self, path: &Path) -> Result<()> {
        if has_extension(path, &["vec"]) {
            return self.add_positive_vec(path);
        }
        // Its pictures are most likely whole scenes, which would make useless crops.
        let list =
            ["info.dat", "info.lst"].map(|name| path.join(name)).into_iter().find(|list| list.is_file());
        if let Some(list) = list {
            bail!("{} marks the objects in its folder: give that list, or move it away", list.display());
        }
        self.given.push(path.into());
        for source in input::find_sources(path, Base::List, &self.skipped)? {
            if source.is_annotated() { &mut self.scenes } else { &mut self.positives.pictures }.push(source);
        }
        self.scenes = input::join_scenes(mem::take(&mut self.scenes));
        Ok(())
    }

    /// Adds a .vec file of any name.
    pub fn add_positive_vec(&mut self, path: &Path) -> Result<()> {
        fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        self.given.push(path.into());
        self.positives.vecs.push(path.into());
        Ok(())
    }

    /// Adds a folder or list of pictures without the object, or a .vec file of such crops.
    pub fn add_backgrounds(&mut self, path: &Path, base: Base) -> Result<()> {
        if has_extension(path, &["vec"]) {
            return self.add_negative_crops(path);
        }
        let found = self.find_negatives(path, base)?;
        self.scenes.extend(found);
        Ok(())
    }

    /// Adds a .vec file, folder or list of negatives that are each resized to the window.
    pub fn add_negative_crops(&mut self, path: &Path) -> Result<()> {
        if has_extension(path, &["vec"]) {
            self.given.push(path.into());
            self.negatives.vecs.push(path.into());
        } else {
            let found = self.find_negatives(path, Base::List)?;
            self.negatives.pictures.extend(found);
        }
        Ok(())
    }

    fn find_negatives(&mut self, path: &Path, base: Base) -> Result<Vec<Source>> {
        self.given.push(path.into());
        let scenes = self.scenes.iter().filter(|scene| scene.is_annotated());
        input::find_negatives(path, base, self.positives.pictures.iter().chain(scenes), &self.skipped)
    }

    /// Every file that will be read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let pictures = [&self.positives.pictures, &self.negatives.pictures, &self.scenes];
        pictures.into_iter().flatten().map(|source| &source.path).chain(&self.given)
    }

    /// How many inputs were reported as unusable so far.
    pub fn skipped(&self) -> usize {
        self.skipped.count()
    }

    /// Decodes everything into `dataset`, which may take half of the memory budget.
    pub fn load(&self, dataset: &mut Dataset, options: &TrainOptions) -> Result<()> {
        let budget = (u64::from(options.memory_mb) << 20) / 2;
        let reader =
            Reader { skipped: &self.skipped, window: dataset.window(), threads: options.threads, budget };
        reader.crops(&self.positives, dataset, Dataset::add_positive)?;
        reader.crops(&self.negatives, dataset, Dataset::add_negative)?;
        reader.scenes(&self.scenes, dataset)?;
        ensure!(dataset.positives() > 0, "there is no positive example that can be used");
        ensure!(
            dataset.backgrounds() + dataset.negatives() > 0,
            "there is no negative example that can be used: training needs pictures without the object"
        );
        Ok(())
    }
}
