//! The experiments' pictures, and their random division into training and test samples.

use anyhow::{Context, Result, ensure};
use haarboost::{Frame, GrayImage, Size};
use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The files of one class, in groups that a split never divides.
type Groups = Vec<Vec<PathBuf>>;

/// One of the tasks that the two learners are compared on.
pub struct Task {
    pub name: &'static str,
    pub window: Size,
    /// The samples in the training half, and in the test half.
    pub half: usize,
    positives: Groups,
    negatives: Groups,
}

/// As many positives as negatives, at the window's size.
pub struct Samples {
    pub positives: Vec<GrayImage>,
    pub negatives: Vec<GrayImage>,
}

impl Task {
    /// AR faces, grouped by subject, against non-faces.
    pub fn ar(data: &Path) -> Result<Self> {
        let subject = |file: &PathBuf| Some(file.file_name()?.to_str()?.split_once('_')?.0.to_owned());
        let faces = files(&data.join("ar"))?;
        let positives = faces.chunk_by(|a, b| subject(a) == subject(b)).map(Vec::from).collect();
        Ok(Self { name: "ar", positives, ..Self::faces24(data)? })
    }

    /// Zeros against the other digits.
    pub fn digits(data: &Path) -> Result<Self> {
        let digit = |digit: u8| singly(&data.join("digits").join(digit.to_string()));
        let negatives = (1..10).map(digit).collect::<Result<Vec<_>>>()?.concat();
        Ok(Self { name: "digits", window: Size::new(20, 20), half: 500, positives: digit(0)?, negatives })
    }

    /// Viola and Jones's faces, which vary far more than AR's, against non-faces.
    pub fn faces24(data: &Path) -> Result<Self> {
        let (positives, negatives) =
            (singly(&data.join("faces24/face"))?, singly(&data.join("faces24/non-face"))?);
        Ok(Self { name: "faces24", window: Size::new(24, 24), half: 1000, positives, negatives })
    }

    /// Training and test samples. Splits with the same seed and test count share their test samples.
    pub fn split(&self, seed: u64, training: usize, test: usize) -> Result<[Samples; 2]> {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut divide = |groups: &Groups| -> Result<[Vec<GrayImage>; 2]> {
            let mut groups = groups.clone();
            groups.shuffle(&mut rng);
            let mut groups = groups.into_iter();
            let mut take = |count| -> Result<Vec<_>> {
                let files = Vec::from_iter(groups.by_ref().flatten().take(count));
                ensure!(files.len() == count, "{} has too few pictures", self.name);
                files.iter().map(|file| Ok(read(file)?.frame().resampled(self.window)?)).collect()
            };
            let test = take(test / 2)?;
            Ok([take(training / 2)?, test])
        };
        let ([positives, test_positives], [negatives, test_negatives]) =
            (divide(&self.positives)?, divide(&self.negatives)?);
        Ok([
            Samples { positives, negatives },
            Samples { positives: test_positives, negatives: test_negatives },
        ])
    }
}

impl Samples {
    /// Each sample, and whether it is positive.
    pub fn labelled(&self) -> impl Iterator<Item = (&GrayImage, bool)> {
        let positives = self.positives.iter().map(|sample| (sample, true));
        positives.chain(self.negatives.iter().map(|sample| (sample, false)))
    }
}

pub fn read(file: &Path) -> Result<GrayImage> {
    gray(&image::open(file).with_context(|| format!("cannot read {}", file.display()))?.into_luma8())
}

pub fn gray(picture: &image::GrayImage) -> Result<GrayImage> {
    Ok(Frame::gray(picture, picture.width(), picture.height())?.to_gray()?)
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| image::ImageFormat::from_path(file).is_ok());
    files.sort();
    Ok(files)
}

fn singly(folder: &Path) -> Result<Groups> {
    Ok(files(folder)?.into_iter().map(|file| vec![file]).collect())
}
