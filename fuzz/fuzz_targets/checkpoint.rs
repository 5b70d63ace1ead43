//! Training checkpoints. Whatever resumes is trained one step further.
#![no_main]

use haarboost::{Dataset, Frame, Size, TrainOptions, Trainer};
use std::{path::Path, sync::LazyLock};
use tempfile::NamedTempFile;

static DATASET: LazyLock<Dataset> = LazyLock::new(|| {
    let noise = |index: u32| (index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 24) as u8;
    let mut dataset = Dataset::new(Size::new(8, 8)).unwrap();
    for sample in 0..30 {
        let pixels: Vec<u8> =
            (0..64).map(|i| noise(64 * sample + i) / 4 * 3 + 30 * u8::from(i % 8 < 4)).collect();
        dataset.add_positive(&Frame::gray(&pixels, 8, 8).unwrap()).unwrap();
    }
    let pixels: Vec<u8> = (5000..).take(40 * 40).map(noise).collect();
    dataset.add_background(&Frame::gray(&pixels, 40, 40).unwrap()).unwrap();
    dataset
});

/// A cascade and a single classifier, both tiny.
fn jobs() -> [TrainOptions; 2] {
    let cascade = TrainOptions {
        max_trees: 2,
        negatives: Some(20),
        augment: false,
        effort: 0.1,
        threads: 1,
        ..TrainOptions::default()
    };
    [TrainOptions { rounds: Some(9), ..cascade.clone() }, cascade]
}

/// A checkpoint opens only with its own data and options, so the seeds are made here.
fn write_seeds() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/checkpoint");
    for (job, options) in jobs().iter().enumerate() {
        let mut trainer = Trainer::new(&DATASET, options).unwrap();
        for step in 0..3 {
            trainer.save_checkpoint(corpus.join(format!("seed-{job}-{step}"))).unwrap();
            trainer.step().unwrap();
        }
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    for options in jobs() {
        let Ok(mut trainer) = Trainer::resume(&DATASET, &options, &file) else { continue };
        // A model that rejects everything, say, cannot be trained further.
        let _ = trainer.step();
        trainer.model().iter().for_each(haarboost_fuzz::exercise);
    }
});
