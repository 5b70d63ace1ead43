//! Decodes examples into a dataset that fits the memory budget.

use super::{
    budget::{Spread, object_bytes, share_out},
    examples::Crops,
};
use crate::{
    console::{self, Skipped, counted, note},
    input::{
        self, Source,
        picture::{self, Picture},
        vec,
    },
    parallel,
};
use anyhow::{Result, anyhow};
use haarboost::{Dataset, Frame, Rect, Size};

/// A background is not shrunk to less than the area of this many windows: fewer are kept instead.
const MIN_WINDOWS: u64 = 64;

type Add = fn(&mut Dataset, &Frame) -> haarboost::Result<()>;

pub struct Reader<'a> {
    pub skipped: &'a Skipped,
    pub window: Size,
    pub threads: usize,
    /// The bytes that the pictures may take. Each kind of object gets up to half of what is left, and the backgrounds
    /// the rest.
    pub budget: u64,
}

/// A decoded scene or background.
enum Scene {
    Whole(Picture, Vec<Rect>),
    /// One that cannot be kept whole: the picture to cut its objects from, if any, and a background without them.
    Reduced(Option<(Picture, Vec<Rect>)>, Option<Picture>),
}

impl Reader<'_> {
    pub fn crops(&self, crops: &Crops, dataset: &mut Dataset, add: Add) -> Result<()> {
        let (Size { width, height }, window_bytes) = (self.window, self.window.area());
        let (measured, object_bytes) = (self.measure(&crops.pictures), object_bytes(self.window)?);
        // A crop of another size is kept twice: as the window, and with no more pixels than it came with.
        let cost =
            |area: u64| if area == window_bytes { area } else { object_bytes.min(window_bytes + area) };
        // A .vec file has two bytes a pixel. One that cannot be read is reported below.
        let vec_costs = crops.vecs.iter().map(|path| path.metadata().map_or(0, |file| file.len() / 2));
        let total = vec_costs.chain(measured.iter().map(|&(_, area)| cost(area))).sum();
        let mut spread = Spread::new(total, self.room(dataset) / 2);
        for path in &crops.vecs {
            let bytes = input::read(path, input::VEC_LIMIT_MB)?;
            let samples = vec::parse(&bytes, window_bytes as usize)
                .map_err(|why| anyhow!("{}: {why}", path.display()))?;
            let (name, count, declared) = (path.display(), samples.count(), samples.declared);
            if count != declared {
                note(format_args!(
                    "{name} holds {}, though its header says {declared}",
                    counted(count, "sample")
                ));
            }
            let mut kept = samples.iter().filter(|_| spread.keeps(window_bytes));
            kept.try_for_each(|pixels| add(dataset, &Frame::gray(&pixels, width, height)?))?;
        }
        let decode = |&(source, _): &(&Source, u64)| Picture::open(&source.path);
        let measured: Vec<_> = measured.into_iter().filter(|&(_, area)| spread.keeps(cost(area))).collect();
        note_left_out(&spread, "crop");
        let bar = console::bar("Reading crops", measured.len());
        parallel::in_order(
            &measured,
            (self.threads_for(&measured), 4),
            || decode,
            |(source, _), crop| {
                bar.inc(1);
                Ok(self
                    .skipped
                    .unless_failed(source, crop)
                    .map_or(Ok(()), |crop| add(dataset, &crop.frame()))?)
            },
        )
    }

    pub fn scenes(&self, scenes: &[Source], dataset: &mut Dataset) -> Result<()> {
        let (measured, object_bytes) = (self.measure(scenes), object_bytes(self.window)?);
        let objects = scenes.iter().map(Source::object_count).sum::<usize>() as u64;
        let (wanted, room) = (objects * object_bytes, self.room(dataset));
        let mut spread = Spread::new(wanted, room / 2);
        let areas: Vec<u64> = measured.iter().map(|&(_, area)| area).collect();
        let allowed = share_out(&areas, room - wanted.min(room / 2), MIN_WINDOWS * self.window.area());
        let reduced = areas.iter().zip(&allowed).filter(|(area, allowed)| allowed < area).count();
        if reduced > 0 {
            let (reduced, dropped) =
                (counted(reduced, "background"), allowed.iter().filter(|&&area| area == 0).count());
            let dropped =
                if dropped > 0 { format!(", {dropped} of them to nothing,") } else { String::new() };
            note(format_args!("Shrinking {reduced}{dropped} to fit the memory budget"));
        }

        let threads = self.threads_for(&measured);
        let mut work: Vec<_> = measured.into_iter().map(|(source, _)| source).zip(allowed).collect();
        work.retain(|&(source, allowed)| allowed > 0 || source.object_count() > 0);
        let keeps_all = spread.keeps_all();
        let decode = |&(source, allowed): &(&Source, u64)| self.decode_scene(source, allowed, keeps_all);
        let bar = console::bar("Reading scenes", work.len());
        parallel::in_order(
            &work,
            (threads, 2),
            || decode,
            |(source, _), scene| {
                bar.inc(1);
                let Some(mut scene) = self.skipped.unless_failed(source, scene) else { return Ok(()) };
                if let Scene::Reduced(Some((_, boxes)), _) = &mut scene {
                    boxes.retain(|_| spread.keeps(object_bytes));
                }
                self.add_scene(scene, dataset)
            },
        )?;
        note_left_out(&spread, "object");
        Ok(())
    }

    fn room(&self, dataset: &Dataset) -> u64 {
        self.budget.saturating_sub(dataset.bytes() as u64)
    }

    fn decode_scene(&self, source: &Source, allowed: u64, keeps_all_objects: bool) -> Result<Scene> {
        let picture =
            Picture::open_reduced(&source.path, if source.object_count() > 0 { u64::MAX } else { allowed })?;
        let (size, boxes) = (picture.size(), source.boxes(picture.size(), self.skipped));
        // A box or a line that was refused may still stand for an object, which must not be learned as background.
        let allowed = if source.is_doubtful || boxes.len() < source.object_count() { 0 } else { allowed };
        if size.area() <= allowed && (keeps_all_objects || boxes.is_empty()) {
            return Ok(Scene::Whole(picture, boxes));
        }
        let scale = (allowed as f64 / size.area() as f64).sqrt().min(1.0);
        let scaled = |length: u32| (f64::from(length) * scale) as u32;
        let smaller = Size::new(scaled(size.width), scaled(size.height));
        let mut background =
            self.window.fits_in(smaller).then(|| picture.resampled(size.into(), smaller)).transpose()?;
        if let Some(background) = &mut background {
            for rect in &boxes {
                let covered = Rect::new(
                    scaled(rect.x),
                    scaled(rect.y),
                    scaled(rect.width) + 2,
                    scaled(rect.height) + 2,
                );
                background.blank(covered);
            }
        }
        Ok(Scene::Reduced((!boxes.is_empty()).then_some((picture, boxes)), background))
    }

    fn add_scene(&self, scene: Scene, dataset: &mut Dataset) -> Result<()> {
        let has_room =
            |picture: &Picture| self.window.fits_in(picture.size()) && self.window != picture.size();
        match scene {
            Scene::Whole(picture, boxes) => match (has_room(&picture), boxes.is_empty()) {
                (true, true) => dataset.add_background(&picture.frame())?,
                (true, false) => dataset.add_scene(&picture.frame(), &boxes)?,
                (false, true) => dataset.add_negative(&picture.frame())?,
                (false, false) => dataset.add_objects(&picture.frame(), &boxes)?,
            },
            Scene::Reduced(objects, background) => {
                objects.map(|(picture, boxes)| dataset.add_objects(&picture.frame(), &boxes)).transpose()?;
                background.map(|picture| dataset.add_background(&picture.frame())).transpose()?;
            }
        }
        Ok(())
    }

    /// The pictures whose headers can be read, with their numbers of pixels.
    fn measure<'s>(&self, sources: &'s [Source]) -> Vec<(&'s Source, u64)> {
        let area =
            |source: &Source| self.skipped.unless_failed(source, picture::size(&source.path)).map(Size::area);
        sources.iter().filter_map(|source| Some((source, area(source)?))).collect()
    }

    /// No more threads than the other half of the budget allows, if each decodes the largest picture.
    fn threads_for(&self, measured: &[(&Source, u64)]) -> usize {
        const BYTES_PER_PIXEL: u64 = 8;
        let largest = measured.iter().map(|&(_, area)| area).max().unwrap_or(1);
        parallel::thread_count(self.threads).min((self.budget / (BYTES_PER_PIXEL * largest)).max(1) as usize)
    }
}

fn note_left_out(spread: &Spread, noun: &str) {
    if spread.left_out > 0 {
        note(format_args!(
            "Leaving out {}, evenly spread, to fit the memory budget",
            counted(spread.left_out, noun)
        ));
    }
}
