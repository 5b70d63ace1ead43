//! Discrete AdaBoost on six samples: prints the five stumps, whose votes are ± alpha, and the margins.

use haarboost::{BoostOptions, Classifier, Thresholds};
use ndarray::array;

fn main() -> haarboost::Result<()> {
    let samples = array![
        [1.0, 2.1, 0.3],
        [2.0, 1.1, 0.4],
        [1.3, 1.0, 1.2],
        [1.0, 1.0, 1.1],
        [2.0, 1.0, 1.3],
        [7.0, 2.0, 0.35],
    ];
    let labels = [1, 1, 1, -1, -1, -1];
    let options = BoostOptions { thresholds: Thresholds::Grid(10), ..BoostOptions::default() };
    let classifier = Classifier::train(samples.view(), &labels, &options)?;

    println!("Each stump votes + or - its alpha:\n{classifier}");
    println!("training errors: {:.3?}", classifier.training_errors());
    println!("margins: {:.8?}", classifier.margins(samples.view())?);
    Ok(())
}
