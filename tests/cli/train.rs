//! `haar train`: what it reads, what it checks and what its flags do.

use crate::support::{Folder, Run, clutter, faint_ring, ring};
use image::imageops;

const QUICK: &str = "train --size 18x18 --stages 2 --stage-positives 200 --stage-negatives 200";

fn train(folder: &Folder, line: &str) -> (Vec<u8>, Run) {
    let run = folder.haar(&format!("{QUICK} --output model.json {line}")).succeeds();
    (folder.read("model.json"), run)
}

#[test]
fn folders_give_a_detector_and_a_summary() {
    let folder = Folder::with_examples();
    let run = folder
        .haar("train --positives pos --negatives neg --size 18x18 --stages 4 --output new/ring.xml")
        .succeeds();
    assert!(run.out.contains("60 positives, 8 backgrounds") && run.out.contains("Stopped"), "{}", run.out);
    assert!(!folder.has("new/ring.xml.checkpoint"));
    folder.assert_knows_rings("new/ring.xml");
}

#[test]
fn untidy_folders_lists_and_vec_files_give_the_same_model_as_clean_ones() {
    let folder = Folder::with_examples();
    let (clean, _) = train(&folder, "--positives pos --negatives neg");

    for junk in
        ["pos/Thumbs.db", "pos/.DS_Store", "pos/._00.png", "neg/desktop.ini", "neg/notes.txt", "pos/zz.jpg"]
    {
        folder.write(junk, "junk");
    }
    std::fs::rename(folder.path("pos/59.png"), folder.path("pos/more/59 copy 10.PNG")).unwrap();
    let (model, run) = train(&folder, "--positives pos --negatives neg");
    assert!(model == clean && run.out.contains("1 input") && !run.err.contains("Thumbs"), "{}", run.err);
    run.says("zz.jpg: ").says("notes.txt");

    let absolute = folder.path("neg/3.png");
    let list = format!(
        "\u{feff}..\\neg\\0.png\r\n\r\n# more\r\nneg/1.png \r\n\"neg/2.png\"\r\n{}\r\ngone.png\r\n\
         C:\\Users\\me\\neg\\4.png\r\n./neg/5.png\r\nneg/6.png\r\nneg/7.png",
        absolute.display()
    );
    folder.write("lists/bg.txt", list);
    let (model, run) = train(&folder, "--positives pos --negatives lists/bg.txt");
    assert!(model == clean, "{}", run.err);
    run.says("bg.txt:7: gone.png: no such file");

    let records = (0..60).flat_map(|seed| {
        [0].into_iter().chain(faint_ring(seed).into_raw().into_iter().flat_map(|pixel| [pixel, 0]))
    });
    folder.write("pos.VEC", [[1000, 324, 0].map(i32::to_le_bytes).concat(), records.collect()].concat());
    let (model, run) = train(&folder, "--positives pos.VEC --negatives bg.txt");
    assert!(model == clean);
    run.says("holds 60 samples, though its header says 1000");
}

/// Ten cluttered scenes of five rings each, listed in `info.dat`.
fn annotated(width: u32, height: u32) -> Folder {
    let (folder, mut list) = (Folder::new(), String::new());
    for seed in 0..10 {
        let mut picture = clutter(seed, width, height);
        list += &format!("scenes/0_0_0 copy {seed}.png 5");
        for (x, y) in (0..5).map(|index| (40 * index - 1, 20 * index)) {
            imageops::replace(&mut picture, &ring(36), x, y);
            list += &format!(" {x} {y} 36 36");
        }
        list += "\r\n";
        folder.save(&format!("scenes/0_0_0 copy {seed}.png"), &picture);
    }
    folder.write("info.dat", list);
    folder
}

#[test]
fn annotated_scenes_need_no_other_negatives_and_bad_lines_are_located() {
    let folder = annotated(240, 160);
    folder.save("a.png", &clutter(99, 60, 60));
    folder.save("b.png", &clutter(98, 60, 60));
    folder.write(
        "info.dat",
        folder.text("info.dat") + "b.png 0\na.png 2 1 1 20 20\na.png 1 50 50 40 40\na.png\n",
    );
    let (_, run) = train(&folder, "--positives info.dat");
    assert!(run.out.contains("50 positives, 11 backgrounds") && run.out.contains("3 inputs"), "{}", run.out);
    run.says("info.dat:12: a.png: the count is 2")
        .says("info.dat:13: a.png: the box 50 50 40 40 lies too far outside")
        .says("info.dat:14: a.png: no count");
    folder.assert_knows_rings("model.json");
}

#[test]
fn what_several_lines_and_lists_say_about_a_scene_is_joined() {
    let folder = annotated(240, 160);
    folder.write(
        "more.dat",
        "./scenes/0_0_0 copy 0.png 1 200 9 36 36\nscenes/0_0_0 copy 1.png 0\nscenes/0_0_0 copy 1.png 1 9 9",
    );
    let (_, run) = train(&folder, "--positives info.dat more.dat");
    // The refused line may stand for an object, so its scene is no background.
    assert!(run.out.contains("51 positives, 9 backgrounds"), "{}", run.out);
}

#[test]
fn scenes_too_large_for_the_budget_keep_their_objects() {
    let folder = annotated(240, 160);
    let mut large = image::GrayImage::new(4000, 3000);
    imageops::replace(
        &mut large,
        &image::open(folder.path("scenes/0_0_0 copy 0.png")).unwrap().into_luma8(),
        0,
        0,
    );
    folder.save("large.pgm", &large);
    folder.save("large.jpg", &large);
    folder.write("info.dat", folder.text("info.dat") + "large.pgm 1 39 20 36 36\nlarge.pgm 1 79 40 36 36\n");
    let (_, run) =
        train(&folder, "--positives info.dat --negatives large.jpg large.jpg large.jpg --memory-mb 20");
    assert!(run.out.contains("52 positives, 14 backgrounds"), "{}", run.out);
    run.says("Shrinking 4 backgrounds");
    folder.assert_knows_rings("model.json");
}

#[test]
fn objects_past_the_budget_are_thinned_out() {
    let folder = Folder::with_examples();
    let mut sheet = image::GrayImage::new(50 * 18, 40 * 18);
    let corners = || (0..2000).map(|index| (index % 50 * 18, index / 50 * 18));
    for (index, (x, y)) in corners().enumerate() {
        imageops::replace(&mut sheet, &faint_ring(index as u64), x, y);
        folder.save(&format!("large/{index}.pgm"), &ring(48));
        folder.save(&format!("small/{index}.pgm"), &ring(30));
    }
    folder.save("sheet.pgm", &sheet);
    let boxes: String = corners().map(|(x, y)| format!(" {x} {y} 18 18")).collect();
    folder.write("sheet.dat", format!("sheet.pgm 2000{boxes}"));

    // A quarter of 16 MB holds 1,596 objects of 18x18 pixels with their 48x48 of detail.
    for (positives, noun) in [("large", "crops"), ("sheet.dat", "objects")] {
        let (_, run) = train(&folder, &format!("--positives {positives} --negatives neg --memory-mb 16"));
        assert!(run.out.contains("1596 positives"), "{}", run.out);
        run.says(&format!("Leaving out 404 {noun}"));
    }
    folder.assert_knows_rings("model.json");

    // Smaller crops take less, and a .vec file's samples least.
    folder.haar("createsamples -info sheet.dat -vec all.vec -num 2000 -w 18 -h 18").succeeds();
    for (positives, kept) in [("small".into(), 2000), ("all.vec ".repeat(7), 12_925)] {
        let (_, run) = train(&folder, &format!("--positives {positives} --negatives neg --memory-mb 16"));
        assert!(run.out.contains(&format!("{kept} positives")), "{}", run.out);
    }
}

#[test]
fn positives_are_never_learned_as_background() {
    let folder = Folder::with_examples();
    let (apart, _) = train(&folder, "--positives pos --negatives neg");
    assert!(train(&folder, "--positives pos --negatives .").0 == apart);
}

#[test]
fn each_algorithm_flag_changes_the_model() {
    let folder = Folder::with_examples();
    (0..60).for_each(|seed| folder.save(&format!("crops/{seed}.png"), &clutter(seed, 30, 30)));
    // No single feature may tell the classes apart, or every learner would stop at the same one.
    (60..80).for_each(|seed| folder.save(&format!("crops/{seed}.png"), &faint_ring(seed)));
    let mut models = Vec::new();
    let cascades =
        ["", "--no-chain", "--no-mirror", "--no-augment", "--seed 7", "--min-contrast 3"].map(|flags| {
            format!("--stages 2 --stage-positives 200 --stage-negatives 200 --negatives neg {flags}")
        });
    let classifiers = [
        "",
        "--augment",
        "--boosting gentle",
        "--boosting real",
        "--boosting logit",
        "--learner three-node",
        "--learner cart:3",
        "--learner cart:3 --validation-share 0.3",
        "--features edges --search exhaustive",
        "--features edges --search exhaustive --thresholds grid:10",
        "--target-error 0.4",
    ]
    .map(|flags| format!("--rounds 3 --negative-crops crops {flags}"));
    for flags in cascades.iter().chain(&classifiers) {
        folder.haar(&format!("train --positives pos --size 12x12 --output model.json {flags}")).succeeds();
        let model = folder.read("model.json");
        assert!(!models.contains(&model), "{flags}");
        models.push(model);
    }
}

#[test]
fn mistakes_are_named_before_training_starts() {
    let folder = Folder::with_examples();
    folder.write("empty/Thumbs.db", "");
    folder.write("list.json", folder.read("bg.txt"));
    folder.write("info.dat", "neg/0.png 1 0 0 20 20");
    for (line, cause) in [
        ("-p gone -n neg -o m.json", "gone"),
        ("-p gone.vec -n neg -o m.json", "gone.vec"),
        ("-p empty -n neg -o m.json", "empty holds no pictures"),
        ("-p . -n neg -o m.json", "info.dat marks the objects"),
        ("-p pos -o m.json", "no negative example"),
        ("-p pos -n info.dat -o m.json", "marks objects"),
        ("-p pos -n list.json -o list.json", "also an input"),
        ("-p pos -n neg -o m.json --checkpoint ./m.json", "another output"),
        ("-p pos -n neg -o bg.txt/m.json", "cannot write"),
        ("-p pos -n neg -o m.xml --min-contrast 3", "fixes the minimum contrast"),
        ("-p pos -n neg -o m.json --hit-rate 99.5", "hit_rate"),
        ("-p pos -n neg -o m.json --learner oak", "--learner"),
    ] {
        let run = folder.haar(&format!("{QUICK} {line}")).fails(cause);
        assert!(!run.err.contains("Training") && !folder.has("m.json"), "{line}");
    }
    folder
        .haar("train -p pos -n neg -s 18x18 -o m.json --rounds 5 --max-rotation 20")
        .fails("needs --augment");
}
