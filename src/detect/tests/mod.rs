//! The fast paths against plain ones, on random models and extreme pictures.

mod plain;
pub mod random;

use super::{
    DetectOptions, Detection, Detector, Hit, Program, Scanner,
    group::Grouper,
    pyramid::{self, Level},
};
use crate::{ErrorKind, Frame, GrayImage, Model, Orientation, Rect, Size, simd};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

fn levels(window: Size, image: Size, scale_factor: f64) -> Vec<Level> {
    let mut levels = Vec::new();
    pyramid::build(&mut levels, window, image, &DetectOptions { scale_factor, ..Default::default() })
        .unwrap();
    levels
}

#[test]
fn the_vector_scan_finds_the_plain_scans_candidates_at_every_cpu_level() {
    let (mut scanner, mut fruitful) = (Scanner::default(), 0);
    let cases = std::env::var("HAARBOOST_CASES").map_or(120, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let window = random::window(rng);
        let size =
            Size::new(window.width + rng.random_range(0..330), window.height + rng.random_range(0..110));
        let image = random::picture(rng, size);
        let model = random::model(rng, window, &image);
        let (program, levels) =
            (Program::new(&model).unwrap(), levels(window, size, rng.random_range(1.3..2.4)));
        let expected = plain::scan(&model, &image, &levels);
        fruitful += u64::from(!expected.is_empty());
        for cpu in simd::levels() {
            let mut hits = Vec::new();
            for band in levels.iter().flat_map(|level| level.bands()) {
                scanner.scan_with(cpu, &program, image.view(), &band, &mut hits).unwrap();
            }
            hits.sort_by_key(Hit::key);
            assert!(hits == expected, "seed {seed}, {cpu:?}: {} hits for {}", hits.len(), expected.len());
        }
    }
    assert!(fruitful > cases / 2, "only {fruitful} cases had candidates");
}

#[test]
fn grouping_matches_comparing_every_pair() {
    let (mut grouper, mut detections) = (Grouper::default(), Vec::new());
    for seed in 0..150 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let window = Size::new(rng.random_range(3..40), rng.random_range(3..40));
        let levels = levels(window, Size::new(160, 120), rng.random_range(1.02..1.4));
        let hit = |rng: &mut Pcg32| {
            let level = levels[rng.random_range(0..levels.len())];
            let [x, y] =
                [level.grid.width, level.grid.height].map(|n| rng.random_range(0..n.max(1)) * level.step);
            Hit { level: level.index, x, y, sum: rng.random() }
        };
        let mut hits: Vec<_> = (0..rng.random_range(0..700)).map(|_| hit(rng)).collect();
        hits.sort_by_key(Hit::key);
        hits.dedup_by_key(|hit| hit.key());
        let min_neighbors = rng.random_range(1..4);
        grouper.group(&hits, &levels, 0.0, min_neighbors, &mut detections).unwrap();
        let found: Vec<_> = detections.iter().map(|d| (d.rect, d.neighbors, d.level_weight)).collect();
        assert_eq!(found, plain::group(&hits, &levels, min_neighbors), "seed {seed}");
    }
}

fn detect(model: &Model, frame: Frame, options: DetectOptions) -> Vec<Detection> {
    Detector::new(model).detect(&frame, &options).unwrap().to_vec()
}

fn boxes(detections: &[Detection]) -> Vec<Rect> {
    detections.iter().map(|found| found.rect).collect()
}

#[test]
fn results_depend_on_neither_threads_nor_earlier_frames() {
    let rng = &mut Pcg32::seed_from_u64(7);
    let model = random::spot_model();
    let mut reused = Detector::new(&model);
    for threads in [2, 1, 5, 0, 3, 2] {
        let size = Size::new(rng.random_range(100..500), rng.random_range(100..400));
        let image = random::spots(size, &[Rect::new(20, 30, 30, 30), Rect::new(size.width - 40, 5, 20, 20)]);
        let options = DetectOptions { threads: 1, min_neighbors: threads as u32 % 2, ..Default::default() };
        let expected = detect(&model, image.frame(), options);
        assert!(expected.len() >= 2);
        assert_eq!(reused.detect(&image.frame(), &DetectOptions { threads, ..options }).unwrap(), expected);
        if threads == 5 {
            reused.release_memory();
        }
    }
}

#[test]
fn a_region_is_a_crop_and_boxes_stay_in_the_buffers_coordinates() {
    let (model, size) = (random::spot_model(), Size::new(300, 200));
    let (inside, outside) = (Rect::new(200, 50, 30, 30), Rect::new(20, 120, 30, 30));
    let image = random::spots(size, &[inside, outside]);
    let region = Rect::new(150, 10, 900, 120);
    for bits in 0..16 {
        let orientation =
            Orientation { bottom_up: bits & 4 != 0, quarter_turns: bits & 3, mirrored: bits & 8 != 0 };
        let frame = image.frame().oriented(orientation);
        let found =
            boxes(&detect(&model, frame, DetectOptions { region: Some(region), ..Default::default() }));
        assert!(found.len() == 1 && found[0].intersection(inside) == Some(inside), "{found:?}");

        let part = frame.crop(region).unwrap();
        let upright = boxes(&detect(&model, part.to_gray().unwrap().frame(), DetectOptions::default()));
        let moved = Rect { x: found[0].x - region.x, y: found[0].y - region.y, ..found[0] };
        assert_eq!(upright, [orientation.to_upright(moved, part.size())]);
    }
    let beside = DetectOptions { region: Some(Rect::new(300, 0, 50, 50)), ..Default::default() };
    assert_eq!(detect(&model, image.frame(), beside), []);
}

#[test]
fn largest_only_gives_the_largest_object() {
    let (model, large) = (random::spot_model(), Rect::new(150, 60, 60, 60));
    let image = random::spots(Size::new(320, 240), &[Rect::new(30, 30, 16, 16), large]);
    assert_eq!(detect(&model, image.frame(), DetectOptions::default()).len(), 2);
    for scale_factor in [1.1, 1.01] {
        let options = DetectOptions { largest_only: true, scale_factor, ..Default::default() };
        let found = boxes(&detect(&model, image.frame(), options));
        assert!(found.len() == 1 && found[0].intersection(large) == Some(large), "{found:?}");
    }
}

#[test]
fn video_mode_follows_objects_and_finds_new_ones_within_its_period() {
    let (model, size) = (random::spot_model(), Size::new(400, 300));
    let options = DetectOptions { video_period: 5, ..Default::default() };
    let mut detector = Detector::new(&model);
    for frame in 0..20 {
        let spots = [Rect::new(30 + 4 * frame, 40 + frame, 24, 24), Rect::new(300, 200, 18, 18)];
        let image = random::spots(size, &spots[..if frame < 7 { 1 } else { 2 }]);
        let found = boxes(detector.detect(&image.frame(), &options).unwrap());
        let due = &spots[..if frame < 7 + 4 { 1 } else { 2 }];
        let seen = |spot: &Rect| found.iter().any(|rect| rect.intersection(*spot) == Some(*spot));
        assert!(due.iter().all(seen) && found.len() <= 2, "frame {frame}: {found:?}");
    }
    let cut = random::spots(size, &[Rect::new(200, 20, 14, 14), Rect::new(20, 200, 40, 40)]);
    detector.reset();
    assert_eq!(
        detector.detect(&cut.frame(), &options).unwrap(),
        detect(&model, cut.frame(), Default::default())
    );
}

#[test]
fn a_frame_loop_allocates_nothing_after_its_first_frame() {
    let (size, plain) = (Size::new(400, 300), DetectOptions { threads: 1, ..Default::default() });
    let spots = [Rect::new(30, 40, 24, 24), Rect::new(300, 200, 18, 18), Rect::new(150, 60, 60, 60)];
    let turned = Orientation { quarter_turns: 1, ..Default::default() };
    for options in [
        plain,
        DetectOptions { equalize: true, min_neighbors: 0, ..plain },
        DetectOptions { largest_only: true, ..plain },
        DetectOptions { video_period: 3, ..plain },
    ] {
        let mut detector = Detector::new(&random::spot_model());
        for count in 0..=spots.len() {
            let image = random::spots(size, &spots[..count]);
            let allocations = allocation_counter::measure(|| {
                detector.detect(&image.frame().oriented(turned), &options).unwrap();
            });
            assert_eq!(allocations.count_total == 0, count > 0, "{count} spots, {options:?}");
        }
    }
}

#[test]
fn a_crop_scores_by_its_margin() {
    let (mut detector, size) = (Detector::new(&random::spot_model()), Size::new(48, 48));
    let mut score = |spots: &[Rect]| detector.score(&random::spots(size, spots).frame()).unwrap();
    assert!(score(&[Rect::new(12, 12, 24, 24)]).unwrap() > 0.0);
    assert!(score(&[Rect::new(0, 0, 24, 24)]).unwrap() < 0.0);
    assert_eq!(score(&[]), None);
}

#[test]
fn bad_options_are_refused_and_a_tiny_frame_is_empty() {
    let (model, image) = (random::spot_model(), GrayImage::new(Size::new(64, 64)).unwrap());
    let mut detector = Detector::new(&model);
    for scale_factor in [1.0, 0.5, f64::NAN, f64::INFINITY, 1.000_000_1] {
        let error = detector
            .detect(&image.frame(), &DetectOptions { scale_factor, ..Default::default() })
            .unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.to_string().contains("scale factor"),
            "{error}"
        );
    }
    let extreme =
        DetectOptions { scale_factor: 1e300, min_size: Size::new(u32::MAX, u32::MAX), ..Default::default() };
    assert_eq!(detector.detect(&image.frame(), &extreme).unwrap(), []);
    assert_eq!(detect(&model, Frame::gray(&[1, 2, 3], 3, 1).unwrap(), Default::default()), []);
}
