//! Files of format 1, which every later version must open. Never change them.

use haarboost::{Classifier, Dataset, Format, Frame, Model, Size, TrainOptions, Trainer};
use ndarray::array;
use serde_json::Value;

const CHECKPOINT: &str = include_str!("../data/format-1/checkpoint.json");
const CLASSIFIER: &[u8] = include_bytes!("../data/format-1/classifier.json");

/// What the checkpoint was trained on: noise with a bright top half, against noise.
fn dataset() -> Dataset {
    let mut state = 1_u32;
    let mut noise = |count: usize, bright: usize| -> Vec<u8> {
        let pixel = |index| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 25) as u8 + if index < bright { 10 } else { 0 }
        };
        (0..count).map(pixel).collect()
    };
    let mut dataset = Dataset::new(Size::new(12, 12)).unwrap();
    for _ in 0..40 {
        dataset.add_positive(&Frame::gray(&noise(144, 72), 12, 12).unwrap()).unwrap();
    }
    dataset.add_background(&Frame::gray(&noise(128 * 128, 0), 128, 128).unwrap()).unwrap();
    dataset
}

fn stages(model: &Model) -> Vec<Value> {
    let json: Value = serde_json::from_slice(&model.to_bytes(Format::Json).unwrap()).unwrap();
    json["haar_stages"].as_array().unwrap().clone()
}

#[test]
fn a_checkpoint_keeps_its_stages_and_goes_on_in_any_release() {
    let saved: Value = serde_json::from_str(CHECKPOINT).unwrap();
    let finished = saved["model"]["haar_stages"].as_array().unwrap();
    let options = TrainOptions::from_json(saved["options"].as_str().unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint.json");
    for text in [CHECKPOINT, &CHECKPOINT.replace(&saved["release"].to_string(), "\"0.0.1\"")] {
        std::fs::write(&path, text).unwrap();
        let mut trainer = Trainer::resume(&dataset(), &options, &path).unwrap();
        assert_eq!(trainer.progress().steps, 2);
        let trained = stages(&trainer.run().unwrap());
        assert_eq!((trained.len(), &trained[..2]), (3, &finished[..]));
    }
}

#[test]
fn a_classifier_keeps_its_margins() {
    let classifier = Classifier::from_bytes(CLASSIFIER).unwrap();
    let margins = classifier.margins(array![[1.0, 0.0], [3.0, 0.0], [3.0, 9.0]].view()).unwrap();
    assert_eq!(margins.to_vec(), [1.25, -0.75, -1.5]);
    assert_eq!(classifier.training_errors(), [0.25, 0.0]);
}
