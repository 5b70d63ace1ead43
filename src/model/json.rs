//! Our own format, which docs/model-format.md describes.

use super::{Cascade, HaarTest, LbpTest, MAX_NODES, MAX_STAGES, Model, Stage, Stages, validate};
use crate::{
    Error, Rect, Result, Size,
    boost::{Child, Node, Tree},
    feature::{Haar, Lbp, WeightedRect},
    file::json::{CASCADE, List},
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
    ser::SerializeStruct,
};
use std::fmt;

pub fn write(cascade: &Cascade) -> Result<Vec<u8>> {
    CASCADE.write(&Written(cascade))
}

pub fn read(text: &[u8]) -> Result<Model> {
    // A stump opens six lists at most, so this refuses a huge model before it takes memory.
    let lists = text.iter().filter(|&&byte| byte == b'[').count();
    validate::check_count(lists.saturating_sub(MAX_STAGES + 1) / 6, MAX_NODES, "nodes")?;
    CASCADE.read::<Parsed>(text)?.into_model()
}

/// A cascade, or a part of one, to be serialized.
pub struct Written<'a, T = Cascade>(pub &'a T);

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Cascade", 3)?;
        fields.serialize_field("window", &self.0.window)?;
        fields.serialize_field("min_contrast", &self.0.min_contrast)?;
        match &self.0.stages {
            Stages::Haar(stages) => {
                fields.serialize_field("haar_stages", &Each(stages.iter().map(Written)))?
            }
            Stages::Lbp(stages) => fields.serialize_field("lbp_stages", &Each(stages.iter().map(Written)))?,
        }
        fields.end()
    }
}

impl<'a, T> Serialize for Written<'a, Stage<T>>
where
    Written<'a, Node<T, f32>>: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Stage { trees, threshold, chained } = self.0;
        let trees = Each(trees.iter().map(|tree| Each(tree.nodes.iter().map(Written))));
        StageFields { threshold: *threshold, chained: *chained, trees }.serialize(serializer)
    }
}

/// The items of an iterator, as a list.
struct Each<I>(I);

impl<I: Clone + Iterator<Item: Serialize>> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Serialize for Written<'_, Node<HaarTest, f32>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Node { test, left, right } = self.0;
        let rects = test
            .used_rects()
            .iter()
            .map(|&WeightedRect { rect, weight }| (rect.x, rect.y, rect.width, rect.height, Weight(weight)));
        (Each(rects), u8::from(test.feature.tilted), test.threshold, Branch(*left), Branch(*right))
            .serialize(serializer)
    }
}

impl Serialize for Written<'_, Node<LbpTest, f32>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Node { test, left, right } = self.0;
        let Rect { x, y, width, height } = test.feature.cell;
        ([x, y, width, height], test.left_codes, Branch(*left), Branch(*right)).serialize(serializer)
    }
}

/// A number that is nearly always whole, and is then written without its `.0`.
struct Weight(f32);

impl Serialize for Weight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i16 {
            whole if f32::from(whole) == self.0 => whole.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}

/// A cascade as it was deserialized.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parsed {
    #[serde(default, rename = "format")]
    _format: IgnoredAny,
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    window: Size,
    min_contrast: f32,
    haar_stages: Option<ParsedStages<HaarNode>>,
    lbp_stages: Option<ParsedStages<LbpNode>>,
}

type ParsedStages<N> = List<StageFields<List<List<N>>>>;
type HaarNode = (Rects, u8, f32, Branch, Branch);
type LbpNode = ([u32; 4], [u32; 8], Branch, Branch);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StageFields<T> {
    threshold: f32,
    chained: bool,
    trees: T,
}

impl Parsed {
    /// Validates it.
    pub fn into_model(self) -> Result<Model> {
        let stages = match (self.haar_stages, self.lbp_stages) {
            (Some(stages), None) => Stages::Haar(build(stages, haar_node)?),
            (None, Some(stages)) => Stages::Lbp(build(stages, lbp_node)?),
            _ => return Err(Error::model("a model has either \"haar_stages\" or \"lbp_stages\"")),
        };
        Model::new(Cascade { window: self.window, min_contrast: self.min_contrast, stages })
    }
}

fn build<N, T>(stages: ParsedStages<N>, node: fn(N) -> Result<Node<T, f32>>) -> Result<Vec<Stage<T>>> {
    stages.try_map(|StageFields { threshold, chained, trees }| {
        Ok(Stage {
            trees: trees.try_map(|nodes| Ok(Tree { nodes: nodes.try_map(node)? }))?,
            threshold,
            chained,
        })
    })
}

fn haar_node((Rects(rects), tilted, threshold, left, right): HaarNode) -> Result<Node<HaarTest, f32>> {
    if tilted > 1 {
        return Err(Error::model(format_args!("a node's tilt is {tilted}, not 0 or 1")));
    }
    let test = HaarTest { feature: Haar { rects, tilted: tilted == 1 }, threshold };
    Ok(Node { test, left: left.0, right: right.0 })
}

fn lbp_node(([x, y, width, height], left_codes, left, right): LbpNode) -> Result<Node<LbpTest, f32>> {
    let test = LbpTest { feature: Lbp { cell: Rect::new(x, y, width, height) }, left_codes };
    Ok(Node { test, left: left.0, right: right.0 })
}

/// One to three rectangles.
struct Rects([WeightedRect; 3]);

impl<'de> Deserialize<'de> for Rects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Default::default()))
    }
}

impl<'de> Visitor<'de> for Rects {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("one to three rectangles")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        let mut count = 0;
        while let Some((x, y, width, height, weight)) = items.next_element()? {
            if let Some(place) = self.0.get_mut(count) {
                *place = WeightedRect { rect: Rect::new(x, y, width, height), weight };
            }
            count += 1;
        }
        if (1..=self.0.len()).contains(&count) {
            Ok(self)
        } else {
            Err(de::Error::invalid_length(count, &self))
        }
    }
}

/// A leaf's value, or `{"node": index}`.
struct Branch(Child<f32>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    node: u32,
}

impl Serialize for Branch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            // Leaves are read as 64 bits and narrowed, which this number's shortest form alone does not survive.
            Child::Leaf(value) if value.abs() == 7.038531e-26 => f64::from(value).serialize(serializer),
            Child::Leaf(value) => value.serialize(serializer),
            Child::Node(node) => Link { node }.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Branch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BranchVisitor).map(Self)
    }
}

struct BranchVisitor;

impl<'de> Visitor<'de> for BranchVisitor {
    type Value = Child<f32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a leaf's value or {\"node\": index}")
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Child::Leaf(value as f32))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Child::Leaf(value as f32))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(Child::Leaf(value as f32))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Link::deserialize(MapAccessDeserializer::new(fields)).map(|link| Child::Node(link.node))
    }
}
