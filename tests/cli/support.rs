//! A scratch folder to run the command in, and pictures of a made-up object to train on.

use image::{GrayImage, imageops};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};
use tempfile::TempDir;

/// A model that finds a bright square with a dark centre, by one centre-surround feature.
const RING_MODEL: &str = r#"<?xml version="1.0"?>
<opencv_storage><cascade>
<stageType>BOOST</stageType><featureType>HAAR</featureType><height>18</height><width>18</width>
<featureParams><maxCatCount>0</maxCatCount></featureParams>
<stages><_><stageThreshold>0.</stageThreshold><weakClassifiers>
<_><internalNodes>0 -1 0 -2.2</internalNodes><leafValues>1. -1.</leafValues></_>
</weakClassifiers></_></stages>
<features><_><rects><_>0 0 18 18 -1.</_><_>6 6 6 6 9.</_></rects></_></features>
</cascade></opencv_storage>"#;

pub struct Folder(TempDir);

/// A finished command.
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Self { code: output.status.code(), out, err }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, cause: &str) -> Self {
        assert!(matches!(self.code, Some(1 | 2)), "{:?}: {}", self.code, self.err);
        self.says(cause)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "no {words:?} in: {}", self.err);
        self
    }

    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl Folder {
    /// Holds `ring.xml`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("ring.xml", RING_MODEL);
        folder
    }

    /// Also holds 60 crops in `pos` and 8 backgrounds in `neg`, which `bg.txt` lists.
    pub fn with_examples() -> Self {
        let folder = Self::new();
        for seed in 0..60 {
            folder.save(&format!("pos/{seed:02}.png"), &faint_ring(seed));
        }
        for seed in 0..8 {
            folder.save(&format!("neg/{seed}.png"), &clutter(seed, 160, 120));
        }
        folder.write("bg.txt", (0..8).map(|seed| format!("neg/{seed}.png\n")).collect::<String>());
        folder
    }

    /// The file's place, in a folder that exists.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    pub fn save(&self, name: &str, image: &GrayImage) {
        image.save(self.path(name)).unwrap();
    }

    /// `haar` with the words of `line`, in this folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_haar"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn haar(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Asserts that an 18x18 model accepts a ring, and rejects most clutter that it has never seen.
    #[track_caller]
    pub fn assert_knows_rings(&self, model: &str) {
        (0..40).for_each(|seed| self.save(&format!("unseen/{seed}.png"), &clutter(500 + seed, 18, 18)));
        self.save("unseen/ring.png", &ring(18));
        let accepted = self.haar(&format!("detect unseen --model {model} --min-neighbors 0")).succeeds().out;
        assert!(accepted.contains("ring.png") && accepted.lines().count() < 20, "{accepted}");
    }
}

pub fn ring(side: u32) -> GrayImage {
    GrayImage::from_fn(side, side, |x, y| {
        [if 3 * x / side == 1 && 3 * y / side == 1 { 20 } else { 230 }].into()
    })
}

/// A mid-gray picture with rings at the given column, row and side.
pub fn scene(rings: &[(i64, i64, u32)]) -> GrayImage {
    let mut scene = GrayImage::from_pixel(160, 120, [200].into());
    rings.iter().for_each(|&(x, y, side)| imageops::replace(&mut scene, &ring(side), x, y));
    scene
}

/// Random overlapping rectangles.
pub fn clutter(seed: u64, width: u32, height: u32) -> GrayImage {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut image = GrayImage::from_pixel(width, height, [128].into());
    for _ in 0..width * height / 12 {
        let [w, h] = [(); 2].map(|()| random.random_range(2..12));
        let [x, y] = [width, height].map(|side| random.random_range(-6..i64::from(side)));
        imageops::replace(&mut image, &GrayImage::from_pixel(w, h, [random.random()].into()), x, y);
    }
    image
}

/// An 18x18 ring half hidden in clutter, so that it takes several stages to learn.
pub fn faint_ring(seed: u64) -> GrayImage {
    let (ring, clutter) = (ring(18), clutter(1000 + seed, 18, 18));
    GrayImage::from_fn(18, 18, |x, y| [ring[(x, y)][0] / 2 + clutter[(x, y)][0] / 2].into())
}
