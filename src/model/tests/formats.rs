//! Good files give the right model, and saving loses nothing.

use super::*;
use crate::{Detector, ErrorKind, Frame, detect::tests::random};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

#[test]
fn files_of_format_1_keep_their_content() {
    assert_eq!(open(HAAR_JSON).cascade(), &haar_cascade(4.5, true));
    assert_eq!(open(LBP_JSON).cascade(), &lbp_cascade());
}

#[test]
fn files_of_format_1_keep_their_meaning() {
    let score = |file, Size { width, height }, spot: Rect, brightness| {
        let is_spot = |i| spot.intersection(Rect::new(i % width, i / width, 1, 1)).is_some();
        let pixels: Vec<u8> = (0..width * height).map(|i| brightness * u8::from(is_spot(i))).collect();
        Detector::new(&open(file)).score(&Frame::gray(&pixels, width, height).unwrap()).unwrap()
    };
    let haar = |brightness| score(HAAR_JSON, Size::new(16, 12), Rect::new(4, 3, 8, 6), brightness);
    // The leaves are 0.75 in the first stage, then 1 and 0.25; the standard deviation is 0.47 of the brightness.
    assert!((haar(10).unwrap() - (0.75 + 1.0 + 0.25 - 1.5)).abs() < 1e-4);
    assert_eq!(haar(9), None);
    // The codes are 0 and then 255.
    let lbp = score(LBP_JSON, Size::new(12, 9), Rect::new(4, 5, 4, 1), 9);
    assert!((lbp.unwrap() - (0.5 - 0.25)).abs() < 1e-4);
}

#[test]
fn both_xml_formats_give_the_same_trees() {
    assert_eq!(open(NEW_XML).cascade(), &haar_cascade(10.0, false));
    assert_eq!(open(OLD_XML).cascade(), &haar_cascade(10.0, false));
    assert_eq!(open(LBP_XML).cascade(), &lbp_cascade());
}

#[test]
fn files_load_as_people_save_them() {
    for file in [HAAR_JSON, LBP_JSON, NEW_XML, OLD_XML] {
        for variant in [
            format!("\u{feff}{file}"),
            format!("\r\n\n  {file}\n\n"),
            file.replace('\n', "\r\n"),
            file.replace('\n', "\r"),
            file.replace('\n', " "),
            file.replace("  ", "\t"),
            file.trim_end().to_owned(),
        ] {
            assert_eq!(open(&variant), open(file), "{variant}");
        }
    }
    for file in [NEW_XML, OLD_XML] {
        let (head, tail) = file.split_once("The trees").unwrap();
        let comment = b"Jos\xe9 & Ana <a@b> -- \xa9 ---- \"it's </opencv_storage> ";
        assert_eq!(open([head.as_bytes(), comment, tail.as_bytes()].concat()), open(file));
        for (from, to) in [
            ("<?xml version=\"1.0\"?>", ""),
            ("<opencv_storage>", "<!DOCTYPE opencv_storage>\n<opencv_storage >"),
            ("<stages>", "<note by='a > \"b\"'/><more><a>x &amp; y</a><b /></more><stages>"),
            ("</rects>", "</rects\n>"),
            ("0 0 16 12", " 0 <!-- y -->0\n16  12"),
            ("e-00", "E-00"),
            ("</opencv_storage>", "<second><stages/></second></opencv_storage>"),
        ] {
            assert!(file.contains(from));
            assert_eq!(open(file.replace(from, to)), open(file), "{to}");
        }
    }
    let pretty: serde_json::Value = serde_json::from_str(HAAR_JSON).unwrap();
    assert_eq!(open(format!("{pretty:#}")), open(HAAR_JSON), "with its keys sorted");
}

#[test]
fn children_are_ignored_in_a_cascade_of_stumps() {
    let model = Model::new(repeated(stump(), 2, 1, false)).unwrap();
    let odd = text(&model, Format::OpenCvXml).replace("<internalNodes>0 -1", "<internalNodes>-1 0");
    assert!(odd.contains(">-1 0 1"));
    assert_eq!(open(odd), model);
}

#[test]
fn random_models_survive_both_formats() {
    for seed in 0..200 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let window = random::window(rng);
        let picture = random::picture(rng, Size::new(140, 140));
        let model = random::model(rng, window, &picture);
        assert_eq!(open(text(&model, Format::Json)), model, "seed {seed}");
        let model = model.with_min_contrast(10.0).unwrap();
        assert_eq!(open(text(&model, Format::OpenCvXml)), model, "seed {seed}");
    }
}

#[test]
fn every_number_keeps_its_bits() {
    let mut rng = Pcg32::seed_from_u64(1);
    let awkward = [7.038531e-26, -7.038531e-26, f32::MAX, f32::MIN, 1e-45, 16_777_216.0, 999_999.0, 32_768.0];
    let random = (0..3000).map(|_| f32::from_bits(rng.random())).filter(|number| number.is_finite());
    let stages = awkward.into_iter().chain(random).map(|number| {
        let test = haar_test(&[([0, 0, 1, 1], number)], false, number);
        Stage { trees: vec![tree([(test, Leaf(number), Leaf(-number))])], threshold: number, chained: false }
    });
    let model = Model::new(Cascade { stages: Stages::Haar(stages.collect()), ..lbp_cascade() }).unwrap();
    for format in [Format::Json, Format::OpenCvXml] {
        assert!(open(text(&model, format)) == model, "{format:?}");
    }
}

#[test]
fn json_holds_a_chain_once_and_xml_repeats_it() {
    let model = Model::new(repeated(stump(), 2, 3, true)).unwrap();
    assert_eq!(text(&model, Format::Json).matches("[0,0,2,2,1]").count(), 6);
    let xml = text(&model, Format::OpenCvXml);
    assert_eq!(xml.matches("<internalNodes>").count(), 2 + 4 + 6);
    assert_eq!(xml.matches("<rects>").count(), 6);
    assert!(xml.starts_with("<?xml version=\"1.0\"?>\n") && !xml.contains("/>"));
    assert_eq!(open(xml), model);
}

#[test]
fn the_longest_4000_nodes_stay_under_400_kb() {
    let parts = [([10, 10, 12, 12], -1.0), ([10, 10, 12, 12], 2.0), ([10, 10, 12, 12], 2.0)];
    let longest =
        tree([(haar_test(&parts, false, -0.001_234_567_8), Leaf(-0.123_456_79), Leaf(0.123_456_79))]);
    let model = Model::new(repeated(longest, 100, 40, true)).unwrap();
    assert!(text(&model, Format::Json).len() < 400_000);
}

#[test]
fn export_is_refused_with_the_reason() {
    let dim = open(HAAR_JSON);
    let refusal = dim.to_bytes(Format::OpenCvXml).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
    assert!(refusal.to_string().contains("minimum contrast is 4.5, but OpenCV fixes it at 10"));
    let accepted = dim.with_min_contrast(10.0).unwrap();
    assert_eq!(open(text(&accepted, Format::OpenCvXml)).cascade(), &haar_cascade(10.0, true));
    for wrong in [0.9, 127.5, f32::NAN] {
        assert_eq!(dim.with_min_contrast(wrong).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    let long_chain = Model::new(repeated(stump(), 1, 1000, true)).unwrap();
    assert!(long_chain.to_bytes(Format::OpenCvXml).unwrap_err().to_string().contains("500500 nodes"));
}

#[test]
fn paths_may_hold_any_characters_and_content_decides_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let model = open(NEW_XML);
    for (name, format) in [("visage é 顔.XML", Format::OpenCvXml), ("лицо.json", Format::Json)] {
        let (path, renamed) = (folder.path().join(name), folder.path().join("model.bytes"));
        assert_eq!(Format::from_path(&path), format);
        model.save(&path, format).unwrap();
        assert_eq!(Model::load(&path).unwrap(), model);
        std::fs::rename(path, &renamed).unwrap();
        assert_eq!(Model::load(renamed).unwrap(), model);
    }
}

#[test]
fn info_counts_the_parts() {
    let expected = serde_json::json!({
        "window": {"width": 16, "height": 12}, "features": "haar", "min_contrast": 4.5, "stages": 2,
        "chained_stages": 1, "trees": 3, "nodes": 5, "tilted_nodes": 1, "max_tree_nodes": 3,
    });
    assert_eq!(serde_json::to_value(open(HAAR_JSON).info()).unwrap(), expected);
    assert_eq!(open(LBP_JSON).feature_kind(), FeatureKind::Lbp);
}
