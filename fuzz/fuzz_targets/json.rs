//! Our own models, and classifiers of feature matrices.
#![no_main]

use haarboost::{Classifier, Model};
use ndarray::Array2;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = Model::from_bytes(bytes) {
        haarboost_fuzz::exercise(&model);
    }
    if let Ok(classifier) = Classifier::from_bytes(bytes) {
        let shape = (4, classifier.feature_count().min(1000));
        let samples = Array2::from_shape_fn(shape, |(row, column)| (row * 3 + column % 5) as f64 - 4.0);
        let margins = |classifier: &Classifier| format!("{:?}", classifier.margins(samples.view()));
        let reloaded = Classifier::from_bytes(&classifier.to_bytes().unwrap()).unwrap();
        assert_eq!(margins(&reloaded), margins(&classifier));
    }
});
