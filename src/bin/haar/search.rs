//! Detection over a batch of picture files, as `detect` and `eval` do it.

use crate::{
    console::{self, Skipped},
    flags,
    input::{Source, picture::Picture},
    parallel,
};
use anyhow::{Result, ensure};
use haarboost::{DetectOptions, Detection, Detector, Model, Rect, Size};
use std::path::PathBuf;

/// What to search for, and how.
#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// A model in our JSON or OpenCV's XML [default: the built-in face model]
    #[arg(long, short, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// The ratio between one searched size and the next
    #[arg(long, value_name = "F", default_value_t = DetectOptions::default().scale_factor)]
    scale_factor: f64,
    /// Keep detections with more candidates than this; 0 gives the raw candidates
    #[arg(long, value_name = "N", default_value_t = DetectOptions::default().min_neighbors)]
    min_neighbors: u32,
    /// Keep detections with at least this score; `haar eval` suggests one
    #[arg(long, value_name = "S", value_parser = flags::finite, allow_negative_numbers = true)]
    min_score: Option<f64>,
    /// The smallest box to search for [default: the model's window]
    #[arg(long, value_name = "WxH", value_parser = flags::size)]
    min_size: Option<Size>,
    /// The largest box to search for [default: the picture]
    #[arg(long, value_name = "WxH", value_parser = flags::size)]
    max_size: Option<Size>,
    /// Search only this part of each picture
    #[arg(long, value_name = "X,Y,W,H", value_parser = flags::rect)]
    region: Option<Rect>,
    /// Equalise the histogram first
    #[arg(long)]
    equalize: bool,
    /// Give only the largest object in each picture, which is faster
    #[arg(long)]
    largest_only: bool,
    /// Threads to use; 0 means one for each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub threads: usize,
}

/// What was found in one picture.
pub struct Found {
    pub size: Size,
    /// Best score first.
    pub detections: Vec<Detection>,
}

impl Search {
    /// Checks the options and loads the model.
    pub fn prepare(&self) -> Result<Model> {
        self.options(self.threads).validate()?;
        if let (Some(min), Some(max)) = (self.min_size, self.max_size.filter(|size| size.area() > 0)) {
            ensure!(min.fits_in(max), "--min-size {min} is larger than --max-size {max}");
        }
        crate::input::model(self.model.as_deref())
    }

    fn options(&self, threads: usize) -> DetectOptions {
        DetectOptions {
            scale_factor: self.scale_factor,
            min_neighbors: self.min_neighbors,
            min_size: self.min_size.unwrap_or_default(),
            max_size: self.max_size.unwrap_or_default(),
            region: self.region,
            threads,
            equalize: self.equalize,
            largest_only: self.largest_only,
            ..DetectOptions::default()
        }
    }

    /// Searches each picture, passes the result through `finish` on the same thread, and hands what that
    /// gives to `consume` in order. Pictures that fail are reported.
    pub fn run<R: Send>(
        &self,
        model: &Model,
        sources: &[Source],
        skipped: &Skipped,
        finish: impl Fn(&Source, Found) -> R + Sync,
        mut consume: impl FnMut(&Source, R) -> Result<()>,
    ) -> Result<()> {
        // With many pictures each thread takes whole ones. With few, all share each search, while the next
        // picture is decoded.
        let threads = parallel::thread_count(self.threads);
        let is_long = sources.len() >= 4 * threads;
        let (pictures_at_once, threads_each) = if is_long { (threads, 1) } else { (threads.min(2), threads) };
        let (options, finish) = (self.options(threads_each), &finish);
        let worker = || {
            let mut detector = Detector::new(model);
            move |source| Ok(finish(source, self.search(&mut detector, &options, source)?))
        };
        let bar = console::bar("Searching", sources.len());
        parallel::in_order(sources, (pictures_at_once, 16), worker, |source, result| {
            bar.inc(1);
            skipped.unless_failed(source, result).map_or(Ok(()), |result| consume(source, result))
        })
    }

    fn search(&self, detector: &mut Detector, options: &DetectOptions, source: &Source) -> Result<Found> {
        let picture = Picture::open(&source.path)?;
        let mut detections = detector.detect(&picture.frame(), options)?.to_vec();
        detections.retain(|detection| self.min_score.is_none_or(|least| detection.score >= least as f32));
        detections.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(Found { size: picture.size(), detections })
    }
}
