//! The same seed gives the same model: on any threads, after a cancelled step, and from a checkpoint.

use super::*;
use crate::ErrorKind;
use std::{fs, thread};

/// A cascade, a plain one, and a single classifier.
fn kinds() -> [TrainOptions; 3] {
    let (positives, negatives) = (Some(600), Some(400));
    [
        TrainOptions { stages: 5, ..quick() },
        TrainOptions { stages: 3, positives, negatives, ..TrainOptions::traincascade() },
        TrainOptions { augment: true, positives, negatives, ..TrainOptions::classifier(5) },
    ]
}

#[test]
fn the_model_depends_on_the_seed_and_not_on_the_threads() {
    let dataset = Painter::new(1).dataset(WINDOW, 50);
    for options in kinds() {
        let model = |threads, seed| train(&dataset, &TrainOptions { threads, seed, ..options.clone() });
        let alone = model(1, 0);
        assert_eq!(model(2, 0), alone);
        assert_eq!(model(5, 0), alone);
        assert_ne!(model(1, 1), alone);
    }
}

#[test]
fn resuming_after_every_step_gives_the_very_same_model() {
    let (dataset, folder) = (Painter::new(2).dataset(WINDOW, 50), tempfile::tempdir().unwrap());
    let path = folder.path().join("checkpoint");
    for options in kinds() {
        let mut trainer = Trainer::new(&dataset, &options).unwrap();
        while trainer.progress().stop.is_none() {
            trainer.save_checkpoint(&path).unwrap();
            trainer =
                Trainer::resume(&dataset, &TrainOptions { threads: 2, ..options.clone() }, &path).unwrap();
            trainer.step().unwrap();
        }
        assert!(trainer.progress().steps >= 2, "{:?}", trainer.progress());
        assert_eq!(trainer.model().unwrap(), train(&dataset, &options));
    }
}

#[test]
fn a_checkpoint_may_go_on_for_longer_but_not_with_other_data_or_options() {
    let (dataset, folder) = (Painter::new(3).dataset(WINDOW, 50), tempfile::tempdir().unwrap());
    let path = folder.path().join("checkpoint");
    let mut trainer = Trainer::new(&dataset, &TrainOptions { stages: 2, ..quick() }).unwrap();
    trainer.run().unwrap();
    trainer.save_checkpoint(&path).unwrap();
    assert_eq!(Trainer::resume(&dataset, &quick(), &path).unwrap().run().unwrap(), train(&dataset, &quick()));

    let mut more = dataset.clone();
    more.add_background(&Painter::new(4).picture(WINDOW, &[]).frame()).unwrap();
    for (dataset, options, cause) in [
        (&Painter::new(3).dataset(WINDOW, 51), quick(), "50 positives, not 51"),
        (&Painter::new(4).dataset(WINDOW, 50), quick(), "other positives"),
        (&Painter::new(3).dataset(Size::new(16, 17), 50), quick(), "a window of"),
        (&more, quick(), "4 backgrounds, not 5"),
        (&dataset, TrainOptions { seed: 9, ..quick() }, "seed = 0, not 9"),
        (&dataset, TrainOptions { stages: 1, ..quick() }, "more than stages = 1"),
        (&dataset, TrainOptions { rounds: Some(9), ..quick() }, "rounds"),
    ] {
        let error = Trainer::resume(dataset, &options, &path).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }

    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace(env!("CARGO_PKG_VERSION"), "0.0.0-earlier")).unwrap();
    let mut later = Trainer::resume(&dataset, &quick(), &path).unwrap();
    assert_eq!(later.model().unwrap(), trainer.model().unwrap());
    assert_eq!(later.step().unwrap().steps, 3);

    for damaged in [&text[..text.len() / 2], &text.replace("\"steps\":2", "\"steps\":3")] {
        fs::write(&path, damaged).unwrap();
        assert!(Trainer::resume(&dataset, &quick(), &path).is_err());
    }
}

#[test]
fn a_step_that_another_thread_cancels_changes_nothing() {
    let dataset = Painter::new(5).dataset(WINDOW, 50);
    for options in kinds() {
        let mut trainer = Trainer::new(&dataset, &options).unwrap();
        let mut cancelled = 0;
        while trainer.progress().stop.is_none() {
            let (canceller, before) = (trainer.canceller(), trainer.progress());
            // A request that comes too late for one step stops the next.
            let stepped = thread::scope(|scope| {
                scope.spawn(|| canceller.cancel());
                trainer.step()
            });
            if let Err(error) = stepped {
                assert_eq!((error.kind(), trainer.progress()), (ErrorKind::Cancelled, before));
                cancelled += 1;
                trainer.step().or_else(|_| trainer.step()).unwrap();
            }
        }
        assert!(cancelled > 0);
        assert_eq!(trainer.model().unwrap(), train(&dataset, &options));
    }
}
