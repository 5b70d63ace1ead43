//! `haar detect`.

use crate::support::{Folder, Run, scene};
use image::{DynamicImage, GrayImage, ImageEncoder, codecs::jpeg::JpegEncoder, imageops};
use serde_json::Value;
use std::process::Stdio;

const TWO_RINGS: &[(i64, i64, u32)] = &[(10, 20, 30), (80, 40, 60)];

/// The centres of the boxes in each picture, to the nearest 5 pixels, from left to right.
fn centres(folder: &Folder, line: &str) -> Vec<Vec<(u64, u64)>> {
    let centre = |found: &Value| {
        let middle = |start, length| {
            (found[start].as_u64().unwrap() + found[length].as_u64().unwrap() / 2 + 2) / 5 * 5
        };
        (middle("x", "width"), middle("y", "height"))
    };
    let in_picture = |picture: &Value| {
        let mut centres: Vec<_> = picture["detections"].as_array().unwrap().iter().map(centre).collect();
        centres.sort_unstable();
        centres
    };
    let pictures = folder.haar(&format!("detect --model ring.xml --format json {line}")).succeeds().json();
    pictures.as_array().unwrap().iter().map(in_picture).collect()
}

#[test]
fn the_built_in_model_finds_the_astronaut() {
    let folder = Folder::new();
    folder.write("photo.jpg", include_bytes!("../../examples/astronaut.jpg"));
    let found = folder.haar("detect photo.jpg --format json").succeeds().json();
    let [x, y, width] = ["x", "y", "width"].map(|key| found[0]["detections"][0][key].as_u64().unwrap());
    assert!((x + width / 2).abs_diff(225) < 20 && (y + width / 2).abs_diff(118) < 25, "{found}");
}

#[test]
fn the_search_options_reach_the_detector() {
    let folder = Folder::new();
    folder.save("a.png", &scene(TWO_RINGS));
    let (small, large) = ((25, 35), (110, 70));
    for (options, expected) in [
        ("", vec![small, large]),
        ("--equalize", vec![small, large]),
        ("--largest-only", vec![large]),
        ("--min-size 50x50", vec![large]),
        ("--max-size 36", vec![small]),
        ("--region 60,10,100,110", vec![large]),
        ("--min-neighbors 5000", vec![]),
        ("--min-score 1e6", vec![]),
    ] {
        assert_eq!(centres(&folder, &format!("a.png {options}")), [expected], "{options}");
    }
    folder.haar("detect a.png --scale-factor 1").fails("scale factor");
    folder.haar("detect a.png --min-size 50 --max-size 40").fails("larger than --max-size");
    folder.haar("detect a.png --min-size big").fails("such as 24x24");
    folder.haar("detect a.png --model a.png").fails("a.png");
}

#[test]
fn every_kind_of_picture_gives_the_same_boxes() {
    let (folder, gray) = (Folder::new(), scene(TWO_RINGS));
    let plain = DynamicImage::from(gray.clone());
    let mut translucent = plain.to_rgba8();
    translucent.pixels_mut().for_each(|pixel| pixel[3] = 128);
    let mut twelve_bits = plain.to_luma16();
    twelve_bits.iter_mut().for_each(|sample| *sample >>= 4);
    let kinds: [(&str, DynamicImage); 13] = [
        ("rgba12.png", DynamicImage::from(twelve_bits.clone()).to_rgba16().into()),
        ("gray12.png", twelve_bits.into()),
        ("gray.png", plain.clone()),
        ("gray.pgm", plain.clone()),
        ("gray16.png", plain.to_luma16().into()),
        ("gray16.tiff", plain.to_luma16().into()),
        ("gray-alpha.png", plain.to_luma_alpha8().into()),
        ("rgb.BMP", plain.to_rgb8().into()),
        ("rgb.webp", plain.to_rgb8().into()),
        ("rgb16.png", plain.to_rgb16().into()),
        ("rgba.png", translucent.into()),
        ("rgba16.png", plain.to_rgba16().into()),
        ("paletted.gif", plain.to_rgb8().into()),
    ];
    kinds.iter().for_each(|(name, image)| image.save(folder.path(&format!("all/{name}"))).unwrap());
    folder.write("all/really-a-png.jpg", folder.read("all/gray.png"));
    let found = folder.haar("detect all --model ring.xml --format json").succeeds().json();
    let found: Vec<_> = found.as_array().unwrap().iter().map(|picture| &picture["detections"]).collect();
    assert_eq!(found[0].as_array().unwrap().len(), 2);
    assert_eq!(found, [found[0]; 14]);
}

#[test]
fn photos_are_searched_and_drawn_as_their_exif_turns_them() {
    let (folder, upright) = (Folder::new(), scene(TWO_RINGS));
    let stored: [(u8, GrayImage); 4] = [
        (2, imageops::flip_horizontal(&upright)),
        (3, imageops::rotate180(&upright)),
        (6, imageops::rotate270(&upright)),
        (8, imageops::rotate90(&upright)),
    ];
    for (orientation, image) in stored {
        let exif =
            [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation], &[0; 7]].concat();
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, 98);
        encoder.set_exif_metadata(exif).unwrap();
        DynamicImage::from(image).to_rgb8().write_with_encoder(encoder).unwrap();
        folder.write(&format!("in/{orientation}.jpg"), jpeg);
    }
    assert_eq!(centres(&folder, "in --draw out"), [[(25, 35), (110, 70)]; 4]);
    assert_eq!(image::image_dimensions(folder.path("out/6.boxes.jpg")).unwrap(), (160, 120));
}

#[test]
fn a_batch_goes_on_past_unreadable_pictures_and_then_fails() {
    let folder = Folder::new();
    folder.save("good.png", &scene(TWO_RINGS));
    folder.write("empty.png", "");
    folder.write("page.jpg", "<!DOCTYPE html>");
    folder.write("cut.png", &folder.read("good.png")[..100]);
    folder.write("cut.jpg", &include_bytes!("../../examples/astronaut.jpg")[..20_000]);
    folder.write("huge.pgm", "P5 100000 100000 255\n");
    let run = folder
        .haar("detect missing.png empty.png page.jpg cut.png cut.jpg huge.pgm good.png -m ring.xml --format json")
        .fails("6 inputs could not be used");
    let run = ["missing.png: ", "empty.png: ", "page.jpg: ", "cut.png: ", "cut.jpg: ", "past the limit"]
        .into_iter()
        .fold(run, Run::says);
    assert_eq!(run.json()[0]["image"], "good.png");
}

#[test]
fn threads_change_nothing() {
    let folder = Folder::new();
    (0..13).for_each(|index| folder.save(&format!("in/{index}.png"), &scene(&[(5 * index, 9, 30)])));
    let csv = |threads| folder.haar(&format!("detect in -m ring.xml --format csv --threads {threads}")).out;
    assert!(csv(1).starts_with("image,x,y,width,height,score,neighbors\n"));
    assert!((0..13).all(|index| csv(1).contains(&format!("{index}.png,"))));
    assert_eq!([csv(3), csv(8)], [csv(1), csv(1)]);
}

#[cfg(unix)]
#[test]
fn names_stay_text() {
    let (folder, name) = (Folder::new(), "=1+2,\"a\"\n<b>\u{1b}[2J é.png");
    folder.save(name, &scene(&TWO_RINGS[..1]));
    let listed = |format| {
        Run::from(folder.command("detect -m ring.xml --format").args([format, name]).output().unwrap())
            .succeeds()
    };
    assert_eq!(listed("json").json()[0]["image"], name);
    let row = csv::Reader::from_reader(listed("csv").out.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!((&row[0], row.len()), (format!("./{name}").as_str(), 7));
    assert!(listed("table").out.contains(r"\n<b>\u{1b}[2J é.png"));
}

#[cfg(unix)]
#[test]
fn a_picture_can_come_through_a_pipe() {
    let (folder, (reader, mut writer)) = (Folder::new(), std::io::pipe().unwrap());
    folder.save("a.png", &scene(TWO_RINGS));
    std::io::Write::write_all(&mut writer, &folder.read("a.png")).unwrap();
    drop(writer);
    Run::from(folder.command("detect /dev/stdin -m ring.xml").stdin(reader).output().unwrap())
        .succeeds()
        .says("2 objects");
}

#[test]
fn drawings_overwrite_neither_inputs_nor_each_other() {
    let folder = Folder::new();
    for name in ["a/x.png", "b/x.png", "a/x.boxes.png"] {
        folder.save(name, &scene(TWO_RINGS));
    }
    folder.haar("detect a b -m ring.xml --draw b/../a").succeeds();
    assert_eq!(folder.read("a/x.boxes.png"), folder.read("a/x.png"));
    for name in ["a/x.boxes-2.png", "a/x.boxes-3.png", "a/x.boxes.boxes.png"] {
        let drawn = image::open(folder.path(name)).unwrap().into_rgb8();
        assert!(drawn.pixels().any(|pixel| pixel[1] > pixel[0]), "{name} has no green box");
    }
    folder.haar("detect a -m ring.xml --draw ring.xml").fails("is a file");
}

#[test]
fn closed_pipes_end_it_quietly() {
    let folder = Folder::new();
    folder.save("a.png", &scene(TWO_RINGS));
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for line in ["detect a.png -m ring.xml", "info ring.xml", "traincascade -help"] {
        assert_eq!(Run::from(folder.command(line).stdout(closed()).output().unwrap()).succeeds().err, "");
    }
    let run =
        Run::from(folder.command("detect missing a.png -m ring.xml").stderr(closed()).output().unwrap());
    assert_eq!((run.code, run.out.lines().count()), (Some(1), 3));
}
