//! Finds the cascade in a file, and reads what the two formats share.

use super::{
    cursor::{Cursor, excerpt},
    new_format::Tables,
    old_format,
};
use crate::{
    Error, ErrorKind, Result, Size, memory,
    model::{Cascade, HaarTest, MAX_STAGES, OPENCV_MIN_CONTRAST, Stage, Stages, validate::check_count},
};

/// The cascade in an XML file, not yet validated.
pub fn read(text: &[u8]) -> Result<Cascade> {
    let xml = &mut Cursor::new(text)?;
    match xml.child()?.unwrap_or_default() {
        b"opencv_storage" => {}
        name if name.eq_ignore_ascii_case(b"html") => return Err(Error::model(crate::file::WEB_PAGE)),
        name => {
            return Err(Error::model(format_args!(
                "this XML file is not an OpenCV cascade: its root is {:?}, not \"opencv_storage\"",
                excerpt(name)
            )));
        }
    }
    if xml.child()?.is_none() {
        return Err(Error::model(NO_CASCADE));
    }
    let mut parts = Parts::default();
    parts.read(xml)?;
    xml.skip()?;
    parts.assemble()
}

const NO_CASCADE: &str = "this OpenCV file holds no cascade (it has no <stages>); pass a cascade's .xml file";

/// The children of the cascade's element, which may come in any order.
#[derive(Default)]
struct Parts {
    width: Option<u32>,
    height: Option<u32>,
    is_lbp: Option<bool>,
    has_stages: bool,
    has_parameters: bool,
    old: Vec<Stage<HaarTest>>,
    old_nodes: usize,
    new: Tables,
}

impl Parts {
    fn read(&mut self, xml: &mut Cursor) -> Result<()> {
        while let Some(name) = xml.child()? {
            match name {
                b"width" => self.width = Some(xml.natural()?),
                b"height" => self.height = Some(xml.natural()?),
                b"size" => {
                    let [width, height] = xml.array()?;
                    (self.width, self.height) = (Some(xml.to_natural(width)?), Some(xml.to_natural(height)?));
                }
                b"featureType" => self.is_lbp = Some(is_lbp(&xml.word()?)?),
                b"stageType" => match xml.word()?.as_str() {
                    "BOOST" => self.has_parameters = true,
                    other => return Err(xml.error(format_args!("the stage type is {other:?}, not BOOST"))),
                },
                b"stages" if self.has_stages => return Err(xml.error("<stages> comes twice")),
                b"stages" => {
                    self.has_stages = true;
                    xml.items(|xml| self.read_stage(xml))?;
                }
                b"features" => self.new.read_features(xml)?,
                b"weakClassifiers" => {
                    return Err(Error::model(
                        "this is one stage that opencv_traincascade saved, not a cascade; use the cascade.xml \
                         beside it (to get one from unfinished training, rerun that with -numStages set to \
                         the number of stage files)",
                    ));
                }
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn read_stage(&mut self, xml: &mut Cursor) -> Result<()> {
        let (mut threshold, mut old_trees) = (None, None);
        while let Some(name) = xml.child()? {
            match name {
                b"stageThreshold" | b"stage_threshold" => threshold = Some(xml.real()?),
                b"weakClassifiers" => xml.items(|xml| self.new.read_tree(xml))?,
                b"trees" => old_trees = Some(old_format::read_trees(xml, &mut self.old_nodes)?),
                // Among them `parent` and `next`: OpenCV runs a tree of stages in file order.
                _ => xml.skip()?,
            }
        }
        match old_trees {
            Some(trees) => {
                let threshold = xml.require(threshold, "stage_threshold")?;
                memory::push(&mut self.old, Stage { trees, threshold, chained: false })?;
            }
            None => self.new.end_stage(xml.require(threshold, "stageThreshold")?)?,
        }
        check_count(self.old.len() + self.new.stage_count(), MAX_STAGES, "stages")
    }

    fn assemble(self) -> Result<Cascade> {
        if !self.has_stages {
            return Err(Error::model(match self.has_parameters {
                true => {
                    "this is opencv_traincascade's params.xml, which holds settings and no cascade; use the \
                     cascade.xml beside it"
                }
                false => NO_CASCADE,
            }));
        }
        let (Some(width), Some(height)) = (self.width, self.height) else {
            return Err(Error::model("the cascade lacks its <width> and <height>, or its <size>"));
        };
        let stages = match (self.new.stage_count(), self.old.len(), self.is_lbp) {
            (0, ..) => Stages::Haar(self.old),
            (_, 0, Some(false)) => Stages::Haar(self.new.haar_stages()?),
            (_, 0, Some(true)) => Stages::Lbp(self.new.lbp_stages()?),
            (_, 0, None) => return Err(Error::model("the cascade lacks its <featureType>")),
            _ => return Err(Error::model("the cascade mixes stages of the old and the new format")),
        };
        Ok(Cascade { window: Size::new(width, height), min_contrast: OPENCV_MIN_CONTRAST, stages })
    }
}

fn is_lbp(feature_type: &str) -> Result<bool> {
    match feature_type {
        "HAAR" => Ok(false),
        "LBP" => Ok(true),
        "HOG" => Err(Error::new(
            ErrorKind::Unsupported,
            "this is a HOG cascade, which OpenCV too has not run since 3.0; train it again with Haar features",
        )),
        other => Err(Error::model(format_args!("the feature type is {other:?}, not HAAR or LBP"))),
    }
}
