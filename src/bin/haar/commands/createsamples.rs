//! `haar createsamples`: opencv_createsamples' two ways to make a .vec file.

use crate::{
    console::{self, Skipped, counted, note},
    flags,
    input::{
        self, Base, Source,
        picture::{self, Picture},
        vec,
    },
    output::Claims,
    parallel,
    training::distort::{Cutout, Distortion, Inversion},
};
use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use haarboost::Size;
use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64Mcg;
use std::path::{Path, PathBuf};

/// Makes a .vec file from the boxes in a list (-info), or from distorted copies of one picture (-img).
#[derive(clap::Parser)]
#[command(name = "haar createsamples")]
pub struct Args {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    vec: Option<PathBuf>,
    /// A list with lines of PATH COUNT, then X Y WIDTH HEIGHT for each object
    #[arg(long, value_name = "FILE")]
    info: Option<PathBuf>,
    /// A picture of the object
    #[arg(long, value_name = "FILE")]
    img: Option<PathBuf>,
    /// The most samples to make
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    num: u32,
    /// The samples' width
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = value_parser!(u32).range(1..=1024))]
    w: u32,
    /// The samples' height
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = value_parser!(u32).range(1..=1024))]
    h: u32,

    /// A list of backgrounds to put behind the object
    #[arg(long, value_name = "FILE", help_heading = WITH_IMG)]
    bg: Option<PathBuf>,
    /// The gray level that is transparent
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = WITH_IMG)]
    bgcolor: u8,
    /// Levels this near to -bgcolor are transparent too
    #[arg(long, value_name = "N", default_value_t = 80, help_heading = WITH_IMG)]
    bgthresh: i32,
    /// Invert the object
    #[arg(long, help_heading = WITH_IMG, overrides_with = "randinv")]
    inv: bool,
    /// Invert the object at random
    #[arg(long, help_heading = WITH_IMG)]
    randinv: bool,
    /// The largest change of brightness
    #[arg(long, value_name = "N", default_value_t = 40, help_heading = WITH_IMG)]
    maxidev: u8,
    /// The largest tilt about the horizontal axis, in radians
    #[arg(long, value_name = "F", default_value_t = 1.1, value_parser = flags::finite, help_heading = WITH_IMG)]
    maxxangle: f64,
    /// The largest tilt about the vertical axis
    #[arg(long, value_name = "F", default_value_t = 1.1, value_parser = flags::finite, help_heading = WITH_IMG)]
    maxyangle: f64,
    /// The largest turn in the picture's plane
    #[arg(long, value_name = "F", default_value_t = 0.5, value_parser = flags::finite, help_heading = WITH_IMG)]
    maxzangle: f64,
    /// The seed of the random distortions
    #[arg(long, value_name = "N", default_value_t = 12345, help_heading = WITH_IMG)]
    rngseed: i64,

    /// OpenCV reads it only when it makes test images.
    #[arg(long = "maxscale", hide = true)]
    _max_scale: Option<f64>,
    #[arg(long, hide = true)]
    show: Option<Option<f64>>,
}

const WITH_IMG: &str = "With -img";

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.show.is_none(), "-show, the viewer, is not supported: leave it out");
    let skipped = Skipped::default();
    let (target, pixels) = match (&args.vec, &args.img, &args.info) {
        (Some(target), Some(object), _) => (target, args.distorted(object, target, &skipped)?),
        (Some(target), None, Some(list)) => (target, args.cropped(list, target, &skipped)?),
        (Some(_), None, None) => {
            bail!("-vec alone starts OpenCV's viewer, which is not supported: add -info or -img")
        }
        (None, Some(_), Some(_)) => bail!(
            "generating test images (-img with -info) is not supported: give -vec to make the samples directly"
        ),
        (None, ..) => bail!("give -vec FILE to write, and -info or -img to read"),
    };
    ensure!(!pixels.is_empty(), "no sample could be made");
    haarboost::write_file(target, &vec::encode(&pixels, args.area()))?;
    let made = counted(pixels.len() / args.area(), "sample");
    note(format_args!("Wrote {made} of {} to {}", args.size(), target.display()));
    Ok(())
}

impl Args {
    fn size(&self) -> Size {
        Size::new(self.w, self.h)
    }

    fn area(&self) -> usize {
        self.size().area() as usize
    }

    /// Checks the output, and that `count` samples are not too many for it.
    fn check(&self, target: &Path, sources: &[Source], count: usize) -> Result<()> {
        let (megabytes, limit) = ((2 * count as u64 * self.size().area()) >> 20, input::VEC_LIMIT_MB);
        ensure!(megabytes < limit, "{count} samples would take {megabytes} MB, past the limit of {limit}");
        let named = [&self.info, &self.img, &self.bg].into_iter().flatten();
        Claims::new(sources.iter().map(|source| &source.path).chain(named)).claim(target)
    }

    fn cropped(&self, list: &Path, target: &Path, skipped: &Skipped) -> Result<Vec<u8>> {
        let mut scenes = input::read_list(list, Base::List, skipped)?;
        let marked: usize = scenes.iter().map(Source::object_count).sum();
        ensure!(
            marked > 0,
            "{} marks no objects: write lines of PATH COUNT X Y WIDTH HEIGHT",
            list.display()
        );
        let wanted = marked.min(self.num as usize);
        self.check(target, &scenes, wanted)?;
        if wanted < marked {
            note(format_args!("{} marks {marked} objects, but -num is {wanted}", list.display()));
        }
        scenes.retain(|scene| scene.object_count() > 0);

        let cut = |scene: &Source| {
            let picture = Picture::open(&scene.path)?;
            let boxes = scene.boxes(picture.size(), skipped).into_iter();
            boxes.map(|rect| picture.resampled(rect, self.size())).collect::<Result<Vec<_>>>()
        };
        let (mut pixels, mut rest) = (Vec::new(), scenes.as_slice());
        let bar = console::bar("Cutting", wanted);
        // Each round reads only as many scenes as would be enough if none failed.
        while !rest.is_empty() && pixels.len() < wanted * self.area() {
            let mut expected = pixels.len() / self.area();
            let enough = rest.iter().position(|scene| {
                expected += scene.object_count();
                expected >= wanted
            });
            let round;
            (round, rest) = rest.split_at(enough.map_or(rest.len(), |last| last + 1));
            parallel::in_order(
                round,
                (0, 16),
                || cut,
                |scene, crops| {
                    for crop in skipped.unless_failed(scene, crops).into_iter().flatten() {
                        pixels.extend_from_slice(&crop.0);
                        bar.inc(1);
                    }
                    Ok(())
                },
            )?;
        }
        pixels.truncate(wanted * self.area());
        Ok(pixels)
    }

    fn distorted(&self, object: &Path, target: &Path, skipped: &Skipped) -> Result<Vec<u8>> {
        let picture = Picture::open(object).with_context(|| format!("cannot read {}", object.display()))?;
        let cutout = Cutout::new(&picture, self.bgcolor, self.bgthresh, self.size())?;
        let distortion = Distortion {
            max_angles: [self.maxxangle, self.maxyangle, self.maxzangle],
            max_brightness: self.maxidev,
            inversion: match (self.inv, self.randinv) {
                (true, _) => Inversion::Always,
                (_, true) => Inversion::Random,
                _ => Inversion::Never,
            },
        };
        let listed =
            self.bg.as_ref().map(|list| input::find_sources(list, Base::List, skipped)).transpose()?;
        let (mut backgrounds, count) = (listed.unwrap_or_default(), self.num as usize);
        self.check(target, &backgrounds, count)?;
        backgrounds.retain(|source| skipped.unless_failed(source, picture::size(&source.path)).is_some());
        ensure!(self.bg.is_none() || !backgrounds.is_empty(), "no background can be read");
        let random = |stream: usize| Pcg64Mcg::seed_from_u64(self.rngseed as u64 ^ (stream as u64) << 32);
        backgrounds.shuffle(&mut random(0));

        // Backgrounds take turns, so that any run of samples is varied; each is decoded once for all its turns.
        let period = if backgrounds.is_empty() { count } else { backgrounds.len() };
        let turns = |first: usize| (first..count).step_by(period);
        let paint = |&first: &usize| {
            let background = backgrounds.get(first).map(|source| Picture::open(&source.path)).transpose()?;
            let sample = |index| cutout.sample(&distortion, background.as_ref(), &mut random(index + 1));
            turns(first).map(sample).collect::<Result<Vec<_>>>()
        };
        let (mut samples, bar) = (Vec::new(), console::bar("Distorting", count));
        parallel::in_order(
            &Vec::from_iter(0..period.min(count)),
            (0, 16),
            || paint,
            |&first, painted| {
                let painted = match backgrounds.get(first) {
                    Some(source) => skipped.unless_failed(source, painted).unwrap_or_default(),
                    None => painted?,
                };
                bar.inc(painted.len() as u64);
                samples.extend(turns(first).zip(painted));
                Ok(())
            },
        )?;
        samples.sort_unstable_by_key(|&(index, _)| index);
        Ok(samples.into_iter().flat_map(|(_, pixels)| pixels).collect())
    }
}
