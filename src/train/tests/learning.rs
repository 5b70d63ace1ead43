//! What is learned, from which data, and why training ends.

use super::*;
use crate::{
    Boosting, ErrorKind, FeatureSet, Format, Learner, StopReason,
    train::{job::Job, negatives::Mine, sample::Sieve, sampled},
};

#[test]
fn the_defaults_learn_from_fifty_positives() {
    let mut painter = Painter::new(1);
    let model = train(&painter.dataset(WINDOW, 50), &TrainOptions::default());
    painter.assert_found_by(&model);
    let empty = painter.picture(Size::new(200, 200), &[]);
    assert_eq!(Detector::new(&model).detect(&empty.frame(), &DetectOptions::default()).unwrap(), []);
}

#[test]
fn small_large_and_oblong_windows_learn() {
    for window in [Size::new(12, 12), Size::new(100, 100), Size::new(48, 12)] {
        let mut painter = Painter::new(2);
        let model = train(&painter.dataset(window, 50), &quick());
        painter.assert_found_by(&model);
    }
}

#[test]
fn every_kind_of_boosting_learns_and_exports_to_the_same_boxes() {
    let mut painter = Painter::new(3);
    let (dataset, (scene, _)) = (painter.dataset(WINDOW, 50), painter.scene(WINDOW));
    let boxes = |model: &Model| {
        let options = DetectOptions { min_neighbors: 0, ..DetectOptions::default() };
        Vec::from_iter(Detector::new(model).detect(&scene.frame(), &options).unwrap().iter().map(|d| d.rect))
    };
    for (boosting, learner, features, chained) in [
        (Boosting::Gentle, Learner::Stump, None, true),
        (Boosting::Real, Learner::Cart(2), Some(FeatureSet::All), true),
        (Boosting::Discrete, Learner::ThreeNode, Some(FeatureSet::Basic), false),
        (Boosting::Logit, Learner::Stump, Some(FeatureSet::Edges), true),
    ] {
        let model = train(&dataset, &TrainOptions { boosting, learner, features, chained, ..quick() });
        painter.assert_found_by(&model);
        let exported = Model::from_bytes(&model.to_bytes(Format::OpenCvXml).unwrap()).unwrap();
        assert_eq!(boxes(&exported), boxes(&model), "{boosting:?}");
    }
}

#[test]
fn each_stage_meets_the_rates_that_were_asked_for() {
    let options = TrainOptions { hit_rate: Some(0.999), false_alarm_rate: 0.3, ..quick() };
    let mut trainer = Trainer::new(&Painter::new(4).dataset(WINDOW, 50), &options).unwrap();
    for _ in 0..4 {
        let progress = trainer.step().unwrap();
        assert!(progress.step_hit_rate >= 0.999 && progress.step_false_alarm_rate <= 0.3, "{progress:?}");
    }
}

#[test]
fn mirror_images_are_learned_unless_mirroring_is_off() {
    let dataset = Painter::new(5).dataset(WINDOW, 50);
    for (mirror, expected) in [(true, 0.85..=1.0), (false, 0.0..=0.15)] {
        let model = train(&dataset, &TrainOptions { mirror, stages: 14, ..quick() });
        let recall = Painter { mirrored: true, ..Painter::new(6) }.recall(&model);
        assert!(expected.contains(&recall), "{recall}");
    }
}

#[test]
fn negative_crops_teach_it_to_ignore_look_alikes_in_whole_scenes() {
    let (mut painter, mut other) = (Painter::new(14), Painter { bars: SPOTTED_F, ..Painter::new(15) });
    let mut dataset = painter.dataset(WINDOW, 50);
    let before = other.recall(&train(&dataset, &quick()));
    for _ in 0..50 {
        dataset.add_negative(&other.picture(WINDOW, &[WINDOW.into()]).frame()).unwrap();
    }
    let model = train(&dataset, &quick());
    painter.assert_found_by(&model);
    let after = other.recall(&model);
    assert!(before >= 0.5 && after <= 0.15, "{before} {after}");
}

#[test]
fn dim_objects_lower_the_minimum_contrast() {
    let mut painter = Painter { contrast: 10, ..Painter::new(7) };
    let dataset = painter.dataset(WINDOW, 50);
    let model = train(&dataset, &quick());
    assert!(model.min_contrast() < 5.0);
    painter.assert_found_by(&model);
    assert!(model.to_bytes(Format::OpenCvXml).unwrap_err().to_string().contains("contrast"));

    let too_high = TrainOptions { min_contrast: Some(20.0), ..quick() };
    let error = Trainer::new(&dataset, &too_high).unwrap().step().unwrap_err();
    assert!(error.to_string().contains("minimum contrast of 20"), "{error}");
}

#[test]
fn a_single_classifier_takes_both_kinds_of_negative_and_counts_dim_objects_as_lost() {
    let mut dataset = Painter::new(12).dataset(WINDOW, 30);
    let mut dim = Painter { contrast: 10, ..Painter::new(13) };
    for _ in 0..10 {
        dataset.add_positive(&dim.picture(WINDOW, &[WINDOW.into()]).frame()).unwrap();
    }
    dataset.add_negative(&dim.picture(WINDOW, &[]).frame()).unwrap();
    let options = TrainOptions { min_contrast: Some(10.0), ..TrainOptions::classifier(20) };
    let mut trainer = Trainer::new(&dataset, &options).unwrap();
    trainer.run().unwrap();
    assert_eq!((trainer.progress().negatives, trainer.progress().hit_rate), (2000, 0.75));
}

#[test]
fn many_positives_are_subsampled_to_the_memory_budget() {
    let (window, mut painter) = (Size::new(12, 12), Painter::new(8));
    let dataset = painter.dataset(window, 50_000);
    let options = TrainOptions { memory_mb: 32, stages: 12, ..TrainOptions::default() };
    let mut trainer = Trainer::new(&dataset, &options).unwrap();
    assert!(trainer.is_subsampled());
    let progress = trainer.step().unwrap();
    let each = window.area() as usize + sampled::bytes_per_sample(FeatureSet::Core, window);
    let taken = dataset.bytes() + each * (progress.positives + progress.negatives) as usize;
    assert!((28 << 20..32 << 20).contains(&taken), "{taken}");
    painter.assert_found_by(&trainer.run().unwrap());
}

#[test]
fn scenes_give_both_classes_and_their_objects_are_never_negatives() {
    let (mut painter, mut dataset) = (Painter::new(9), Dataset::new(WINDOW).unwrap());
    for _ in 0..15 {
        let (scene, objects) = painter.scene(WINDOW);
        dataset.add_scene(&scene.frame(), &objects).unwrap();
    }
    assert_eq!((dataset.positives(), dataset.backgrounds()), (60, 15));
    painter.assert_found_by(&train(&dataset, &quick()));

    // In every orientation, a negative shows at most the edge of a white object on black.
    let (mut scene, object) = (GrayImage::new(Size::new(90, 60)).unwrap(), Rect::new(8, 30, 20, 20));
    for (index, pixel) in (0..).zip(scene.pixels_mut()) {
        *pixel = 255 * u8::from(object.intersection(Rect::new(index % 90, index / 90, 1, 1)).is_some());
    }
    let mut dataset = Dataset::new(WINDOW).unwrap();
    dataset.add_scene(&scene.frame(), &[object]).unwrap();
    let job = Job::new(&dataset, &TrainOptions { min_contrast: Some(1.0), ..quick() }).unwrap();
    let mined = Mine::default().gather(&job, &Sieve::new(None), &job.open_model().unwrap(), 0, 1.0).unwrap();
    assert!(mined.mine.next_patch > 8 * job.patches.per_pass() && mined.passed.samples.len() > 100);
    for sample in mined.passed.samples {
        assert!(sample.pixels.pixels().iter().filter(|&&pixel| pixel > 128).count() < 170);
    }
}

#[test]
fn training_says_why_it_ended_and_keeps_its_model() {
    let dataset = Painter::new(10).dataset(WINDOW, 50);
    for (stages, target_false_alarm_rate, reason) in [
        (2, 0.0, StopReason::StepLimit),
        (40, 0.01, StopReason::TargetReached),
        (40, 0.0, StopReason::NegativesRanOut),
    ] {
        let options = TrainOptions { stages, target_false_alarm_rate, ..quick() };
        let mut trainer = Trainer::new(&dataset, &options).unwrap();
        let (model, progress) = (trainer.run().unwrap(), trainer.progress());
        assert_eq!((progress.stop, progress.steps as usize), (Some(reason), model.stage_count()));
        assert_eq!(trainer.step().unwrap(), progress);
    }
}

#[test]
fn hopeless_data_is_refused_with_the_reason() {
    let refusal = |dataset: &Dataset| {
        let options = TrainOptions { augment: false, ..quick() };
        let error = Trainer::new(dataset, &options).and_then(|mut trainer| trainer.run()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Training);
        error.to_string()
    };
    let (letter, blank) =
        (Painter::new(11).picture(WINDOW, &[WINDOW.into()]), GrayImage::new(WINDOW).unwrap());
    let mut dataset = Dataset::new(WINDOW).unwrap();
    assert!(refusal(&dataset).contains("no positives"));
    dataset.add_positive(&blank.frame()).unwrap();
    assert!(refusal(&dataset).contains("no backgrounds"));
    dataset.add_negative(&letter.frame()).unwrap();
    assert!(refusal(&dataset).contains("every positive is blank"));
    dataset.add_positive(&letter.frame()).unwrap();
    assert!(refusal(&dataset).contains("no feature tells"));
}

#[test]
fn bad_options_are_refused_by_name() {
    for (name, value) in [("hit_rate", "1.5"), ("stages", "0"), ("memory_mb", "1"), ("stagse", "3")] {
        let error = TrainOptions::from_json(&format!("{{\"{name}\": {value}}}")).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    assert!(TrainOptions { margin: f64::NAN, ..quick() }.validate().is_err());
    assert_eq!(TrainOptions::from_json("{}").unwrap(), TrainOptions::default());
}
