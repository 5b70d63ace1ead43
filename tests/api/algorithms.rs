//! The published algorithms on pictures, as one strong classifier and as the stages of a cascade.

use haarboost::{
    Boosting, Dataset, DetectOptions, Detector, FeatureSet, Format, Frame, Learner, Model, Rect, SearchKind,
    Size, Thresholds, TrainOptions, Trainer,
};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const SIDE: u32 = 12;

/// Noise, with a dark spot in a bright square at each of `objects`.
fn picture(rng: &mut Pcg32, side: u32, objects: &[Rect]) -> Vec<u8> {
    let pixel = |index| {
        let inside = |margin| {
            let within = |at, start: u32| (start + margin..start + SIDE - margin).contains(&at);
            objects.iter().any(|rect| within(index % side, rect.x) && within(index / side, rect.y))
        };
        let lift =
            [(4, 0), (2, 90)].into_iter().find(|&(margin, _)| inside(margin)).map_or(45, |ring| ring.1);
        lift + rng.random_range(0..160)
    };
    (0..side * side).map(pixel).collect()
}

fn dataset(rng: &mut Pcg32) -> Dataset {
    let window = Size::new(SIDE, SIDE);
    let mut dataset = Dataset::new(window).unwrap();
    for _ in 0..150 {
        let positive = picture(rng, SIDE, &[window.into()]);
        dataset.add_positive(&Frame::gray(&positive, SIDE, SIDE).unwrap()).unwrap();
    }
    dataset.add_background(&Frame::gray(&picture(rng, 300, &[]), 300, 300).unwrap()).unwrap();
    dataset
}

#[test]
fn both_kinds_of_model_find_their_object_after_saving_and_exporting() {
    let mut rng = Pcg32::seed_from_u64(1);
    // In the first column, since the scan, like OpenCV's, skips the window after one that the first stage rejects.
    let objects = Vec::from_iter((0..6).map(|row| Rect::new(0, row * SIDE, SIDE, SIDE)));
    let (dataset, scene) = (dataset(&mut rng), picture(&mut rng, 72, &objects));
    let algorithms = [
        (Boosting::Discrete, Learner::Stump, FeatureSet::Edges, Thresholds::Grid(10), 0.0),
        (Boosting::Discrete, Learner::ThreeNode, FeatureSet::Edges, Thresholds::Exact, 0.0),
        (Boosting::Gentle, Learner::Cart(3), FeatureSet::Basic, Thresholds::Exact, 0.3),
        (Boosting::Real, Learner::ThreeNode, FeatureSet::Core, Thresholds::Grid(32), 0.0),
        (Boosting::Logit, Learner::Stump, FeatureSet::All, Thresholds::Exact, 0.0),
    ];
    for (boosting, learner, features, thresholds, validation_share) in algorithms {
        for kind in [TrainOptions::classifier(12), TrainOptions { stages: 2, ..TrainOptions::traincascade() }]
        {
            let options = TrainOptions {
                boosting,
                learner,
                features: Some(features),
                thresholds,
                validation_share,
                search: SearchKind::Exhaustive,
                positives: Some(150),
                negatives: Some(300),
                ..kind
            };
            let model = Trainer::new(&dataset, &options).unwrap().run().unwrap();
            let detect = |model: &Model| {
                let options = DetectOptions { min_neighbors: 0, ..DetectOptions::default() };
                Detector::new(model).detect(&Frame::gray(&scene, 72, 72).unwrap(), &options).unwrap().to_vec()
            };
            let found = detect(&model);
            let hits = found.iter().filter(|found| objects.contains(&found.rect)).count();
            // Thousands of windows are tried.
            assert!(hits >= 4 && found.len() < 150, "{options:?}: {hits} of {}", found.len());
            for format in [Format::Json, Format::OpenCvXml] {
                assert_eq!(detect(&Model::from_bytes(&model.to_bytes(format).unwrap()).unwrap()), found);
            }
        }
    }
}

#[test]
fn the_error_after_each_round_is_that_of_scoring_the_crops() {
    let (mut rng, window) = (Pcg32::seed_from_u64(2), Size::new(SIDE, SIDE));
    // The labels mean nothing, so that the error takes many rounds to fall.
    let crops = Vec::from_iter((0..100).map(|index| (picture(&mut rng, SIDE, &[]), index < 40)));
    let frame = |pixels| Frame::gray(pixels, SIDE, SIDE).unwrap();
    let mut dataset = Dataset::new(window).unwrap();
    for (pixels, positive) in &crops {
        if *positive { dataset.add_positive(&frame(pixels)) } else { dataset.add_negative(&frame(pixels)) }
            .unwrap();
    }
    let options = TrainOptions {
        search: SearchKind::Exhaustive,
        features: Some(FeatureSet::Edges),
        ..TrainOptions::classifier(30)
    };
    let mut trainer = Trainer::new(&dataset, &options).unwrap();
    let errors = [(); 30].map(|()| {
        let reported = trainer.step().unwrap().training_error;
        let mut detector = Detector::new(&trainer.model().unwrap());
        let mut accepts = |pixels| detector.score(&frame(pixels)).unwrap().unwrap() >= 0.0;
        let wrong = crops.iter().filter(|(pixels, positive)| accepts(pixels) != *positive).count();
        assert_eq!(reported, wrong as f64 / 100.0);
        reported
    });
    assert!(errors[0] > 0.15 && errors[29] == 0.0, "{errors:?}");
    assert_eq!(trainer.progress().trees, 30);
}
