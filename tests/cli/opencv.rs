//! `haar createsamples` and `haar traincascade`.

use crate::support::{Folder, clutter, ring, scene};
use image::GrayImage;

/// The header's count, and the samples.
fn read_vec(folder: &Folder, name: &str, area: usize) -> (u8, Vec<Vec<u8>>) {
    let bytes = folder.read(name);
    let pixels = |record: &[u8]| record[1..].iter().step_by(2).copied().collect();
    (bytes[0], bytes[12..].chunks(1 + 2 * area).map(pixels).collect())
}

#[test]
fn boxes_are_cut_into_a_vec_that_counts_them_truly() {
    let folder = Folder::new();
    folder.save("set/a.png", &scene(&[(10, 20, 36), (80, 40, 54)]));
    folder.write("set/bad.png", "?");
    folder.write("set/info.dat", "bad.png 1 0 0 9 9\na.png 2 10 20 36 36 80 40 54 54\n");
    folder.haar("createsamples -info set/info.dat -vec all.vec -w 18 -h 18").succeeds().says("info.dat:1");
    assert_eq!(read_vec(&folder, "all.vec", 324), (2, vec![ring(18).into_raw(); 2]));
    folder.haar("createsamples -info set/info.dat -vec one.vec -w 18 -h 18 -num 1").succeeds();
    assert_eq!(read_vec(&folder, "one.vec", 324), (1, vec![ring(18).into_raw()]));
    folder.haar("createsamples -info set/info.dat -vec set/info.dat").fails("also an input");
}

#[test]
fn one_picture_is_distorted_as_the_flags_say() {
    let folder = Folder::new();
    folder.save("ring.png", &ring(54));
    folder.save("plain.png", &GrayImage::from_pixel(40, 30, [99].into()));
    folder.write("bg.txt", "plain.png");
    let samples = |flags: &str| {
        folder
            .haar(&format!("createsamples -img ring.png -vec a.vec -num 20 -w 18 -h 18 {flags}"))
            .succeeds();
        read_vec(&folder, "a.vec", 324).1
    };
    let still = |flags| samples(&format!("-maxxangle 0 -maxyangle 0 -maxzangle 0 -maxidev 0 {flags}"));
    let painted = |outside, centre| -> Vec<u8> {
        ring(18).iter().map(|&pixel| if pixel > 128 { outside } else { centre }).collect()
    };
    assert_eq!(still("-bgthresh 0"), vec![painted(230, 20); 20]);
    assert_eq!(still("-bg bg.txt"), vec![painted(230, 99); 20]);
    assert_eq!(still("-inv -bgcolor 30")[0], painted(25, 30));
    assert!([painted(230, 0), painted(25, 0)].iter().all(|kind| still("-randinv").contains(kind)));

    let turned = samples("");
    assert!(turned.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(turned, samples("-rngseed 12345"));
    assert_ne!(turned, samples("-rngseed -1"));
}

#[test]
fn an_old_script_runs_with_only_the_names_changed() {
    let folder = Folder::with_examples();
    folder.write(
        "info.dat",
        (0..60).map(|seed| format!("pos/{seed:02}.png 1 0 0 18 18\r\n")).collect::<String>(),
    );
    folder.haar("createsamples -info info.dat -num 1000 -w 18 -h 18 -vec pos.vec").succeeds();
    let line = "traincascade -data out -vec pos.vec -bg bg.txt -numPos 50 -numNeg 200 -numStages 3 -w 18 -h 18 \
                -stageType BOOST -featureType HAAR -minHitRate 0.99 -maxFalseAlarmRate 0.3 -weightTrimRate 0.95 \
                -maxDepth 1 -maxWeakCount 50 -precalcValBufSize 4096 -precalcIdxBufSize 4096 -numThreads 2 \
                -acceptanceRatioBreakValue -1";
    let mut cascades = Vec::new();
    for variant in ["-bt GAB -mode BASIC", "-bt DAB", "-bt RAB", "-bt LB", "-mode ALL", "-maxDepth 2"] {
        folder.haar(&format!("{line} {variant}")).succeeds();
        let cascade = folder.text("out/cascade.xml");
        assert!(cascade.starts_with("<?xml") && !cascades.contains(&cascade), "{variant}");
        cascades.push(cascade);
    }
    folder.assert_knows_rings("out/cascade.xml");
    folder.haar(&format!("{line} -w 24")).fails("pos.vec: its samples have 324 pixels (such as 18x18)");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let folder = Folder::new();
    folder.save("a.png", &clutter(0, 20, 20));
    for (line, name) in [
        ("traincascade -data d -vec v -bg b -featureType LBP", "-featureType LBP"),
        ("traincascade -data d -vec v -bg b -featureType HOG", "-featureType HOG"),
        ("traincascade -data d -vec v -bg b -baseFormatSave", "-baseFormatSave"),
        ("traincascade -data d -vec v -bg b -minhitrate 0.9", "'-minhitrate'"),
        ("traincascade -data d -vec v", " -bg"),
        ("createsamples -vec v", "viewer"),
        ("createsamples -vec v -img a.png -show", "-show"),
        ("createsamples -vec v -img a.png -show 2.0", "-show"),
        ("createsamples -img a.png -bg b -info i", "test images"),
        ("createsamples -vec v -img a.png -bgthresh 255", "transparent"),
        ("createsamples -vec v -img a.png -num 2000000000", "past the limit"),
    ] {
        folder.haar(line).fails(name);
    }
    assert!(!folder.has("d") && !folder.has("v"));
}
