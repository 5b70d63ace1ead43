//! `haar eval`.

use crate::support::{Folder, scene};
use quick_xml::{Reader, events::Event};

/// Three marked objects of which two are there, and one that is there but is not marked.
fn scenes() -> Folder {
    let folder = Folder::new();
    folder.save("set/a & b's.png", &scene(&[(10, 20, 30), (80, 40, 60)]));
    folder.save("set/c.png", &scene(&[(50, 50, 40)]));
    folder.write("set/info.dat", "a & b's.png 3 10 20 30 30 80 40 60 60 0 90 32 32\nc.png 0\n");
    folder
}

#[test]
fn the_figures_are_those_counted_by_hand() {
    let report = scenes().haar("eval set/info.dat -m ring.xml --format json").succeeds().json();
    let counts = ["scenes", "objects", "hits", "false_alarms"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(counts, [2, 3, 2, 1]);
    assert_eq!([&report["precision"], &report["recall"]], [2.0 / 3.0; 2]);
    assert!((4.0 / 9.0..=2.0 / 3.0).contains(&report["average_precision"].as_f64().unwrap()));
}

#[test]
fn a_line_for_each_box_means_the_same_as_a_line_for_each_scene() {
    let folder = scenes();
    let lines = "a & b's.png 1 10 20 30 30\nc.png 0\n./a & b's.png 2 80 40 60 60 0 90 32 32\n";
    folder.write("set/split.dat", lines);
    let report = |list| folder.haar(&format!("eval set/{list} -m ring.xml --format json")).succeeds().out;
    assert_eq!(report("split.dat"), report("info.dat"));

    let (first, second) = lines.split_once('\n').unwrap();
    folder.write("set/first.dat", first);
    folder.write("set/second.dat", second);
    assert_eq!(report("first.dat set/second.dat"), report("info.dat"));
    assert_eq!(report("info.dat --negatives set"), report("info.dat"));
}

#[test]
fn the_suggested_score_gives_the_promised_figures() {
    let folder = scenes();
    let best = folder.haar("eval set/info.dat -m ring.xml --format json").json()["best_f1"].take();
    let line = format!("eval set/info.dat -m ring.xml --format json --min-score {}", best["min_score"]);
    let report = folder.haar(&line).succeeds().json();
    assert_eq!([&report["hits"], &report["false_alarms"]], [&best["hits"], &best["false_alarms"]]);
}

#[test]
fn the_pictures_are_well_formed_and_show_each_mistake() {
    let folder = scenes();
    folder.write("r&d.xml", folder.read("ring.xml"));
    folder.haar("eval set/info.dat -m r&d.xml --plot out/plot.svg --sheet out/sheet.svg").succeeds();
    let [plot, sheet] = ["out/plot.svg", "out/sheet.svg"].map(|name| folder.text(name));
    for svg in [&plot, &sheet] {
        let mut reader = Reader::from_str(svg);
        while reader.read_event().unwrap() != Event::Eof {}
    }
    assert!(plot.contains("r&amp;d.xml: average precision") && plot.contains("<polyline"));
    assert!(sheet.contains("Misses: 1") && sheet.contains("False alarms: 1"));
    assert!(sheet.contains("a &amp; b&apos;s.png: 32x30 at 0,90"));
    assert_eq!(sheet.matches("<image").count(), 2);
}

#[test]
fn mistakes_in_the_command_are_named() {
    let folder = scenes();
    folder.haar("eval set -m ring.xml").fails("marks no objects");
    folder.haar("eval set/info.dat --min-overlap 50 -m ring.xml").fails("overlap");
    folder.haar("eval set/info.dat --plot set/c.png -m ring.xml").fails(".svg");
    folder.haar("eval set/info.dat --plot a.svg --sheet ./a.svg -m ring.xml").fails("another output");
}

#[test]
fn a_name_in_a_windows_code_page_is_explained() {
    let folder = scenes();
    folder.write("ansi.dat", b"caf\xe9.png 0\nset/c.png 1 50 50 40 40");
    folder.haar("eval ansi.dat -m ring.xml").fails("ansi.dat:1").says("save the list as UTF-8");
}

#[test]
fn figures_that_leave_scenes_out_come_with_a_failure() {
    let folder = scenes();
    folder.write("more.dat", "\nset/gone.png 1 0 0 9 9\nset/c.png 1 50 50 40 40");
    assert!(
        folder.haar("eval more.dat -m ring.xml").fails("more.dat:2: set/gone.png").out.contains("100.0%")
    );
}
