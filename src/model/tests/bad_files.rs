//! Each bad file is refused with a message that names its fault.

use super::*;
use crate::ErrorKind::{self, InvalidModel, Unsupported};

#[track_caller]
fn refused(file: impl AsRef<[u8]>, kind: ErrorKind, words: &str) {
    let error = Model::from_bytes(file.as_ref()).expect_err(words);
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?} should say {words:?}");
}

/// Replaces the first `from` in `file` by `to`, for each row.
#[track_caller]
fn edits_are_refused(file: &str, edits: &[(&str, &str, &str)]) {
    for &(from, to, words) in edits {
        assert!(file.contains(from), "{from}");
        refused(file.replacen(from, to, 1), InvalidModel, words);
    }
}

fn storage(content: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<opencv_storage>\n{content}</opencv_storage>\n")
}

#[test]
fn other_kinds_of_file_are_named() {
    refused("", InvalidModel, "empty");
    refused("\u{feff} \r\n", InvalidModel, "empty");
    for page in [
        "\n\n<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=utf-8>",
        "<!-- saved from url=(0040)https://example.com/ -->\n<HTML><body>",
        "<?xml version=\"1.0\"?><!DOCTYPE html><html xmlns=\"x\"></html>",
        "{\"payload\":{\"allShortcutsEnabled\":false}}",
    ] {
        refused(page, InvalidModel, "web page, not a model; download the file itself");
    }
    refused("404: Not Found", InvalidModel, "check the address");
    refused(
        "version https://git-lfs.github.com/spec/v1\noid sha256:0f\nsize 9\n",
        InvalidModel,
        "git lfs pull",
    );
    refused(b"\x1f\x8b\x08\0\0\0\0\0", Unsupported, "gunzip");
    refused(b"PK\x03\x04\x14\0", Unsupported, "zip archive");
    refused("%YAML:1.0\n---\ncascade:\n  stageType: BOOST\n", Unsupported, "YAML");
    refused("{\n  \"cascade\": {\"stageType\": \"BOOST\"}\n}", Unsupported, "OpenCV's JSON");
    refused(b"\xff\xd8\xff\xe0\0\x10JFIF", InvalidModel, "picture");
    refused(b"\xff\xfe<\0?\0", Unsupported, "save it as UTF-8");
    refused("pos/1.jpg 1 0 0 24 24\n", InvalidModel, "not a model");
    refused("<annotation><size/></annotation>", InvalidModel, "root is \"annotation\"");
    refused(storage(""), InvalidModel, "holds no cascade");
    refused(storage("<camera><rows>3</rows></camera>"), InvalidModel, "holds no cascade");
    refused(storage("<params><stageType>BOOST</stageType></params>"), InvalidModel, "params.xml");
    refused(storage("<stage0><weakClassifiers></weakClassifiers></stage0>"), InvalidModel, "one stage");
    refused(NEW_XML.replace("HAAR", "HOG"), Unsupported, "HOG cascade");
    refused("{\"name\": 1}", InvalidModel, "not a detection model");
    refused("{\"format\": 1, \"version\": \"1.2\"}", InvalidModel, "not a detection model");
    refused(HAAR_JSON.replace("cascade", "checkpoint"), InvalidModel, "resume the training");
    refused(HAAR_JSON.replace("cascade", "classifier"), InvalidModel, "load it as a classifier");
    refused("{\"x\":[],\"format\":\"haarboost-cascade\",\"version\":2}", Unsupported, "upgrade haarboost");
}

#[test]
fn a_file_cut_at_any_byte_is_called_cut_off() {
    for file in [HAAR_JSON, LBP_JSON, NEW_XML, OLD_XML] {
        for length in 1..file.trim_end().len() {
            refused(&file[..length], InvalidModel, "cut off");
        }
    }
}

#[test]
fn unreadable_paths_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("missing.xml")] {
        let error = Model::load(path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
        assert!(error.to_string().starts_with(&format!("cannot read {}: ", path.display())));
    }
}

#[test]
fn damaged_xml_is_refused() {
    edits_are_refused(
        NEW_XML,
        &[
            ("</height>", "</width>", "line 7: the XML is damaged: \"width\" does not close \"height\""),
            ("<width>16</width>", "", "lacks its <width>"),
            ("<width>16", "<width>16.5", "16.5 is not a size"),
            ("<width>16", "<width>16 2", "2 numbers where there should be 1"),
            ("<width>16", "<width><b/>16", "tag where a value should be"),
            ("<featureType>HAAR</featureType>", "", "lacks its <featureType>"),
            ("HAAR", "LBP", "an LBP cascade has a Haar node"),
            ("BOOST", "FOREST", "not BOOST"),
            ("<features>", "<stages/><features>", "<stages> comes twice"),
            ("<stageThreshold>1.5</stageThreshold>", "", "<stageThreshold> is missing"),
            ("4 1.25", "4 1,25", "line 21: \"1,25\" is not a number"),
            ("4 1.25", "4 &minus;1.25", "is not a number"),
            ("4 1.25", "4 1e39", "stage 0, tree 0: a threshold is inf"),
            ("4 1.25", "5 1.25", "feature 5 is not among the 5"),
            ("4 1.25", "-1 1.25", "feature -1 is not among"),
            ("0.25 -1.5", "0.25", "do not make a tree"),
            ("0.25 -1.5", "0.25 nan", "stage 1, tree 1: a leaf is NaN"),
            ("1 -3 0", "1 -4 0", "no node or leaf"),
            ("1 -3 0", "1 -1 0", "leaf 1 is reached twice"),
            ("1 -3 0", "1 1 0", "node 1 is reached twice"),
            ("-1 2 1", "-1 1 1", "node 1 leads to node 1"),
            ("-1 2 1", "-1 3 1", "node 1 leads to node 3"),
            ("<_>8 6 8 6 2.</_>", "<_>8 6 8 6 2.</_><_>0 0 1 1 1</_>", "over 3 rectangles"),
            ("<_>0 0 16 12 1.</_>", "", "no rectangle"),
            ("4 3 8 6", "-4 3 8 6", "not a size, place or index"),
        ],
    );
    edits_are_refused(
        OLD_XML,
        &[
            ("<left_val>-1.</left_val>", "", "<left_val> or <left_node> is missing"),
            ("<left_node>1<", "<left_node>0<", "node 0 leads to node 0"),
            ("<left_node>1</left_node>", "<left_val>1</left_val>", "no earlier node leads to node 1"),
            ("<trees>", "<trees><_></_>", "no nodes"),
        ],
    );
    refused(storage("<a><size>9 9</size><stages/></a>"), InvalidModel, "no stages");
}

#[test]
fn damaged_json_is_refused() {
    edits_are_refused(
        HAAR_JSON,
        &[
            ("\"version\":1,", "", "no \"version\""),
            ("\"version\":1", "\"version\":\"1\"", "invalid type: string \"1\""),
            ("\"min_contrast\"", "\"contrast\"", "unknown field `contrast`"),
            ("\"chained\":true,", "", "missing field `chained`"),
            ("\"haar_stages\"", "\"lbp_stages\":[],\"haar_stages\"", "either"),
            ("4.5", "0.5", "minimum contrast is 0.5"),
            ("4.5", "128", "minimum contrast is 128"),
            ("[[0,0,16,12,1]]", "[]", "one to three rectangles"),
            ("[8,6,8,6,2]", "[8,6,8,6,2],[8,6,8,6,2]", "one to three rectangles"),
            ("]],1,", "]],2,", "tilt is 2"),
            ("0.75", "1e39", "a leaf is inf"),
            ("0.75", "null", "line 3"),
            ("\"node\":2", "\"node\":0", "node 1 leads to node 0"),
            ("\"trees\":[", "\"trees\":[[],", "no nodes"),
            ("[[[[0,0,16,12,-1],[4,3,8,6,4]],0,1.25,-1.0,0.75]]", "", "stage 0 has no trees"),
        ],
    );
}

#[test]
fn features_stay_inside_the_window() {
    // The files' features touch the edges, so one more pixel is too much.
    let outside = "reaches outside the 16x12 window";
    edits_are_refused(
        HAAR_JSON,
        &[
            ("[8,6,8,6,", "[9,6,8,6,", outside),
            ("[8,6,8,6,", "[8,6,8,7,", outside),
            ("[8,6,8,6,", "[4294967295,6,8,6,", outside),
            ("[8,6,8,6,2", "[9,6,8,6,0", outside),
            ("[6,0,6,6,", "[5,0,6,6,", "tilted rectangle 5 0 6 6"),
            ("[6,0,6,6,", "[6,1,6,6,", outside),
            ("[6,0,6,6,", "[11,0,6,6,", outside),
        ],
    );
    edits_are_refused(
        LBP_JSON,
        &[
            ("[0,0,4,3]", "[1,0,4,3]", "outside"),
            ("[0,0,4,3]", "[0,1,4,3]", "outside"),
            ("[0,0,4,3]", "[0,0,1431655766,3]", "outside"),
            ("[0,0,4,3]", "[0,0,0,3]", "empty cells"),
        ],
    );
}

#[test]
fn windows_have_limits() {
    let is_valid = |(width, height)| {
        Model::new(Cascade { window: Size::new(width, height), ..repeated(stump(), 1, 1, false) }).is_ok()
    };
    assert!([(3, 3), (1024, 64), (64, 1024), (256, 256)].into_iter().all(is_valid));
    assert!(
        ![(2, 3), (3, 2), (1025, 3), (3, 1025), (257, 256), (1 << 16, 1 << 16)].into_iter().any(is_valid)
    );
}

#[test]
fn counts_have_limits() {
    let vine = |length: u32| {
        let link = |next| if next < length { Child::Node(next) } else { Leaf(1.0) };
        Tree { nodes: (1..=length).map(|next| Node { right: link(next), ..stump().nodes[0] }).collect() }
    };
    let largest = Model::new(repeated(vine(255), 1, 1, false)).unwrap();
    assert_eq!(open(text(&largest, Format::OpenCvXml)), largest);
    let too_big = |cascade: Cascade, words| {
        refused(json::write(&cascade).unwrap(), InvalidModel, words);
        if let Ok(xml) = xml::write(&cascade) {
            refused(xml, InvalidModel, words);
        }
    };
    too_big(repeated(vine(256), 1, 1, false), "more nodes in a tree than the limit of 255");
    too_big(repeated(stump(), 1, MAX_STAGES + 1, false), "more stages than the limit of 10000");
    too_big(repeated(stump(), MAX_NODES + 1, 1, false), "more nodes than the limit of 250000");
}

#[test]
fn size_and_nesting_have_limits() {
    refused(vec![b'<'; (64 << 20) + 1], InvalidModel, "limit of 64 MiB");
    refused(storage(&"<a>\n".repeat(100_000)), InvalidModel, "nests deeper than the limit of 32");
    refused(storage(&format!("<{}/>", "a".repeat(9000))), InvalidModel, "longer than the limit");
    refused("{\"a\":".repeat(100_000), InvalidModel, "nests deeper than the limit of 32");
    refused(format!("{{\"{}\":1}}", "a, \\\"".repeat(2000)), InvalidModel, "longer than the limit");
    refused(format!("{{\"a\":1.{}}}", "1".repeat(5000)), InvalidModel, "longer than the limit");
}
