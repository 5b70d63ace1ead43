//! Boosting on a matrix.

use haarboost::{BoostOptions, Boosting, Classifier, ErrorKind, Learner, StartWeights, Thresholds};
use ndarray::{Array2, array, s};
use rand::{Rng, SeedableRng};

const LABELS: [i32; 6] = [1, 1, 1, -1, -1, -1];
const ALPHAS: [f64; 5] =
    [0.34657359027997275, 0.5493061443340549, 0.5493061443340549, 0.4777557225137181, 0.49926441505556346];
const KINDS: [Boosting; 4] = [Boosting::Discrete, Boosting::Gentle, Boosting::Real, Boosting::Logit];

fn worked_samples() -> Array2<f64> {
    array![
        [1.0, 2.1, 0.3],
        [2.0, 1.1, 0.4],
        [1.3, 1.0, 1.2],
        [1.0, 1.0, 1.1],
        [2.0, 1.0, 1.3],
        [7.0, 2.0, 0.35]
    ]
}

fn train(samples: &Array2<f64>, labels: &[i32], json: &str) -> haarboost::Result<Classifier> {
    Classifier::train(samples.view(), labels, &BoostOptions::from_json(json)?)
}

/// Each stump's feature, threshold, and left and right votes, as they are printed.
fn stumps(classifier: &Classifier) -> Vec<[f64; 4]> {
    let stump = |line: &str| {
        let words = Vec::from_iter(line.split(' '));
        [&words[3][1..], words[5], words[7], words[9]].map(|number| number.parse().unwrap())
    };
    classifier.to_string().lines().map(stump).collect()
}

/// Points in a cube, positive inside a ball around one corner.
fn ball(count: usize, seed: u64) -> (Array2<f64>, Vec<i32>) {
    let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
    let samples = Array2::<f64>::from_shape_simple_fn((count, 3), || rng.random());
    let labels = samples.rows().into_iter().map(|row| if row.dot(&row) < 1.0 { 1 } else { -1 }).collect();
    (samples, labels)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: haarboost::Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

#[test]
fn the_worked_example_gives_the_published_stumps() {
    // The feature, the threshold, and the vote at or below it.
    let published = [(0.0, 1.6, 1.0), (1.0, 1.0, -1.0), (0.0, 2.2, 1.0), (2.0, 0.3, 1.0), (0.0, 1.0, -1.0)];
    let margins = [1.42367719, 0.77354739, 0.36808228, -0.63044655, -0.32506490, -0.32506490];
    for start_weights in [StartWeights::Balanced, StartWeights::Uniform] {
        let options = BoostOptions { thresholds: Thresholds::Grid(10), start_weights, ..Default::default() };
        let classifier = Classifier::train(worked_samples().view(), &LABELS, &options).unwrap();
        assert_eq!(classifier.rounds(), 5);
        for ((stump, (feature, threshold, vote)), alpha) in
            stumps(&classifier).iter().zip(published).zip(ALPHAS)
        {
            assert_eq!(stump[..2], [feature, threshold]);
            assert!((stump[2] - vote * alpha).abs() < 1e-14 && stump[3] == -stump[2], "{stump:?}");
        }
        for (margin, expected) in classifier.margins(worked_samples().view()).unwrap().iter().zip(margins) {
            assert!((margin - expected).abs() < 1e-8, "{margin}");
        }
        assert_eq!(classifier.predict(worked_samples().view()).unwrap(), LABELS);
        assert_eq!([classifier.training_errors()[0], classifier.training_errors()[4]], [1.0 / 3.0, 0.0]);
    }
}

#[test]
fn exact_thresholds_give_the_same_alphas() {
    let stumps = stumps(&train(&worked_samples(), &[1, 1, 1, 0, 0, 0], "{}").unwrap());
    assert_eq!((stumps.len(), stumps[0][1]), (5, 1.65));
    assert!(stumps.iter().zip(ALPHAS).all(|(stump, alpha)| (stump[2].abs() - alpha).abs() < 1e-14));
}

#[test]
fn training_stops_at_the_round_count_or_the_target_error() {
    let rounds = |json| train(&worked_samples(), &LABELS, json).unwrap().rounds();
    assert_eq!(rounds(r#"{"rounds": 3}"#), 3);
    assert_eq!(rounds(r#"{"target_error": 0.34}"#), 1);
    assert_eq!(rounds(r#"{"rounds": 3000, "target_error": null}"#), 3000);
}

#[test]
fn balanced_weights_protect_a_rare_class() {
    let (samples, labels) = (array![[0.0], [0.0], [0.0], [1.0], [1.0], [1.0]], [0, 0, 0, 0, 0, 1]);
    let says = |json| train(&samples, &labels, json).unwrap().predict(array![[1.0]].view()).unwrap();
    assert_eq!(says(r#"{"rounds": 1}"#), [1]);
    assert_eq!(says(r#"{"rounds": 1, "start_weights": "uniform"}"#), [-1]);
}

#[test]
fn every_boosting_learns_with_every_learner_and_survives_saving() {
    let ((samples, labels), (unseen, truth)) = (ball(500, 1), ball(1000, 2));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ball.json");
    let learners =
        [(Learner::Stump, 0.0), (Learner::ThreeNode, 0.0), (Learner::Cart(3), 0.0), (Learner::Cart(8), 0.3)];
    for (boosting, (learner, validation_share)) in
        KINDS.into_iter().flat_map(|kind| learners.map(|l| (kind, l)))
    {
        let options =
            BoostOptions { boosting, learner, validation_share, target_error: None, ..Default::default() };
        let classifier = Classifier::train(samples.view(), &labels, &options).unwrap();
        let wrong =
            classifier.predict(unseen.view()).unwrap().iter().zip(&truth).filter(|(a, b)| a != b).count();
        assert!(wrong < 80, "{options:?}: {wrong} of 1000");
        classifier.save(&path).unwrap();
        assert_eq!(Classifier::load(&path).unwrap(), classifier);
    }
}

#[test]
fn threads_and_memory_layout_change_nothing() {
    let mut rng = rand_pcg::Pcg32::seed_from_u64(3);
    let samples = Array2::from_shape_simple_fn((100, 12_000), || f64::from(rng.random_range(0..9)));
    let labels = Vec::from_iter((0..100).map(|sample| sample % 2));
    let options =
        |threads| BoostOptions { learner: Learner::ThreeNode, rounds: 6, threads, ..Default::default() };
    let by_column = samples.t().as_standard_layout().into_owned();
    assert_eq!(
        Classifier::train(samples.view(), &labels, &options(1)).unwrap(),
        Classifier::train(by_column.t(), &labels, &options(3)).unwrap()
    );
}

#[test]
fn a_perfect_first_learner_gets_a_finite_vote() {
    let (samples, labels) = (array![[5.0, 0.0], [5.0, 1.0]], [-1, 1]);
    let alpha = 0.5 * 1e16_f64.ln();
    let [feature, threshold, left, right] = stumps(&train(&samples, &labels, "{}").unwrap())[0];
    assert!([feature, threshold, left] == [1.0, 0.5, -right] && (right - alpha).abs() < 1e-12);
    for boosting in KINDS {
        let options = BoostOptions { boosting, rounds: 2000, target_error: None, ..Default::default() };
        let classifier = Classifier::train(samples.view(), &labels, &options).unwrap();
        let margins = classifier.margins(samples.view()).unwrap();
        assert!(classifier.rounds() == 2000 && margins[1].is_normal() && margins[0] < 0.0, "{boosting:?}");
    }
}

#[test]
fn extreme_and_nearly_equal_values_are_told_apart() {
    let pairs =
        [[f64::MIN, f64::MAX], [1.0, 1f64.next_up()], [-0.0, 5e-324], [f64::MAX.next_down(), f64::MAX]];
    for [low, high] in pairs {
        for json in ["{}", r#"{"thresholds": {"grid": 2}}"#] {
            let samples = array![[high], [low]];
            let bytes = train(&samples, &[1, -1], json).unwrap().to_bytes().unwrap();
            assert_eq!(Classifier::from_bytes(&bytes).unwrap().predict(samples.view()).unwrap(), [1, -1]);
        }
    }
    assert_refused(train(&array![[0.0], [-0.0]], &[1, -1], "{}"), ErrorKind::Training, "constant");
}

#[test]
fn hopeless_data_is_an_error_at_first_and_a_stop_later() {
    let (square, xor) = (array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [-1, 1, 1, -1]);
    for json in ["{}", r#"{"thresholds": {"grid": 10}}"#, r#"{"boosting": "gentle"}"#] {
        assert_refused(train(&square, &xor, json), ErrorKind::Training, "better than chance");
        assert_refused(
            train(&Array2::ones((4, 2)), &xor, json),
            ErrorKind::Training,
            "every feature is constant",
        );
        assert_refused(train(&square, &[1; 4], json), ErrorKind::Training, "4 positives and 0 negatives");
    }
    let noisy = array![[0.0], [0.0], [0.0], [1.0], [1.0], [1.0]];
    assert_eq!(train(&noisy, &[1, 1, 0, 1, 0, 0], "{}").unwrap().training_errors(), [1.0 / 3.0]);
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let (kind, samples) = (ErrorKind::InvalidArgument, worked_samples());
    let classifier = train(&samples, &LABELS, "{}").unwrap();
    for value in [f64::NAN, f64::INFINITY] {
        let mut samples = samples.clone();
        samples[(4, 2)] = value;
        assert_refused(train(&samples, &LABELS, "{}"), kind, "feature 2 of sample 4");
        assert_refused(classifier.predict(samples.view()), kind, "feature 2 of sample 4");
    }
    assert_refused(classifier.margins(samples.slice(s![.., ..2])), kind, "have 2 features");
    assert_refused(train(&samples, &LABELS[1..], "{}"), kind, "5 labels for 6 samples");
    assert_refused(train(&samples, &[1, 1, 1, 2, 2, 2], "{}"), kind, "sample 3 has the label 2");
    assert_refused(train(&Array2::zeros((6, 0)), &LABELS, "{}"), kind, "empty");
    for (json, cause) in [
        (r#"{"round": 3}"#, "unknown field `round`"),
        (r#"{"rounds": 0}"#, "rounds must"),
        (r#"{"target_error": 1.5}"#, "target_error must"),
        (r#"{"boosting": "mild"}"#, "`gentle`"),
        (r#"{"learner": {"cart": 0}}"#, "depth"),
        (r#"{"thresholds": {"grid": 0}}"#, "steps"),
        (r#"{"weight_trim": 0}"#, "weight_trim must"),
        (r#"{"validation_share": 1}"#, "validation_share must"),
        (r#"{"validation_share": 0.3}"#, "nothing to prune"),
    ] {
        assert_refused(BoostOptions::from_json(json), kind, cause);
    }
}

/// Every later version must read this.
const FORMAT_1: &str = r#"{"format":"haarboost-classifier","version":1,"features":2,"training_errors":[0.25],
"trees":[[[0,0.5,{"leaf":-1.0},{"node":1}],[1,2.0,{"leaf":0.5},{"leaf":-0.25}]]]}"#;

#[test]
fn format_1_loads_and_damaged_files_do_not() {
    for text in [FORMAT_1, &format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))] {
        let classifier = Classifier::from_bytes(text.as_bytes()).unwrap();
        let margins = classifier.margins(array![[0.5, 9.0], [1.0, 2.0], [1.0, 3.0]].view()).unwrap();
        assert_eq!((margins, classifier.training_errors()), (vec![-1.0, 0.5, -0.25], &[0.25][..]));
    }
    for (from, to, cause) in [
        (r#"{"node":1}"#, r#"{"node":0}"#, "round 1"),
        (r#"{"node":1}"#, r#"{"node":2}"#, "round 1"),
        ("[1,2.0", "[2,2.0", "feature 2"),
        ("0.5}", "1e999}", "out of range"),
        ("]]]}", "", "cut off"),
        ("[0.25]", "[]", "0 training errors"),
        ("haarboost-classifier", "haarboost-cascade", "not a classifier"),
    ] {
        assert_refused(
            Classifier::from_bytes(FORMAT_1.replace(from, to).as_bytes()),
            ErrorKind::InvalidModel,
            cause,
        );
    }
    let newer = br#"{"format":"haarboost-classifier","version":2,"rounds":7}"#;
    assert_refused(Classifier::from_bytes(newer), ErrorKind::Unsupported, "version 2");
    assert_refused(Classifier::load("no such file.json"), ErrorKind::Io, "no such file.json");
}
