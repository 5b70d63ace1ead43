//! `haar convert` and `haar info`.

use crate::support::{Folder, scene};

#[test]
fn a_model_survives_conversion_both_ways() {
    let folder = Folder::new();
    folder.save("a.png", &scene(&[(10, 20, 30)]));
    folder.haar("convert ring.xml out/ring.json").succeeds();
    folder.haar("convert out/ring.json back.XML").succeeds();
    assert!(folder.text("out/ring.json").starts_with('{') && folder.text("back.XML").starts_with("<?xml"));
    let found = |model| folder.haar(&format!("detect a.png --model {model}")).succeeds().out;
    assert_eq!([found("out/ring.json"), found("back.XML")], [found("ring.xml"), found("ring.xml")]);
}

#[test]
fn conversion_spares_its_input_and_guesses_no_format() {
    let folder = Folder::new();
    folder.haar("convert ring.xml ./ring.xml").fails("also an input");
    folder.haar("convert ring.xml ring.yml").fails(".json");
    folder.haar("convert gone.xml ring.json").fails("gone.xml");
}

#[test]
fn a_minimum_contrast_that_opencv_lacks_must_be_accepted() {
    let folder = Folder::new();
    folder.haar("convert ring.xml dim.json --min-contrast 4").succeeds();
    folder.haar("convert dim.json dim.xml").fails("--min-contrast 10");
    assert!(!folder.has("dim.xml"));
    folder.haar("convert dim.json dim.xml --min-contrast 10").succeeds();
}

#[test]
fn info_describes_a_model() {
    let folder = Folder::new();
    assert!(folder.haar("info ring.xml").succeeds().out.contains("18x18"));
    assert_eq!(folder.haar("info ring.xml --format json").succeeds().json()["window"]["width"], 18);
    assert!(folder.haar("info").succeeds().out.contains("Haar"));
}
