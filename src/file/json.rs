//! The envelope of our JSON files: each says what it is, and in which version of its format.

use crate::{Error, ErrorKind, Result, memory};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor},
};
use std::{fmt, marker::PhantomData};

/// One kind of file.
#[derive(Clone, Copy)]
pub struct Kind {
    format: &'static str,
    /// The version that is written, and the newest that is read.
    version: u64,
    noun: &'static str,
    /// What to do with one that was passed for another kind.
    advice: &'static str,
}

pub const CASCADE: Kind =
    Kind { format: "haarboost-cascade", version: 1, noun: "a detection model", advice: "load it as a model" };
pub const CLASSIFIER: Kind = Kind {
    format: "haarboost-classifier",
    version: 1,
    noun: "a classifier of feature matrices",
    advice: "load it as a classifier",
};
pub const CHECKPOINT: Kind = Kind {
    format: "haarboost-checkpoint",
    version: 1,
    noun: "a training checkpoint",
    advice: "resume the training from it, which gives a model",
};

impl Kind {
    /// A file that holds the fields of `body` after `format` and `version`.
    pub fn write(self, body: &impl Serialize) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct File<'a, T> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            body: &'a T,
        }
        super::render(|output| {
            serde_json::to_writer(&mut *output, &File { format: self.format, version: self.version, body })?;
            std::io::Write::write_all(output, b"\n")
        })
    }

    /// The body of a file of this kind. `T` must let `format` and `version` pass.
    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let text = super::text(bytes)?;
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(Error::model(format_args!("this is not {}, which is a JSON file", self.noun)));
        }
        check_shape(text)?;
        // The header of someone else's file may have any type.
        self.check(match serde_json::from_slice(text) {
            Err(cause)
                if cause.is_data()
                    && !text.windows(self.format.len()).any(|part| part == self.format.as_bytes()) =>
            {
                Header::default()
            }
            header => header.map_err(|cause| damaged(text, &cause))?,
        })?;
        serde_json::from_slice(text).map_err(|cause| damaged(text, &cause))
    }

    fn check(self, Header { format, version, cascade }: Header) -> Result<()> {
        let Self { noun, version: newest, .. } = self;
        let found = [CASCADE, CLASSIFIER, CHECKPOINT].into_iter().find(|kind| kind.format == format);
        Err(match found {
            None if cascade.is_some() => Error::new(
                ErrorKind::Unsupported,
                "this is OpenCV's JSON; of its formats only XML is read, so use the cascade's .xml file",
            ),
            None => Error::model(format_args!(
                "this JSON file is not {noun}, which has \"format\": \"{}\"",
                self.format
            )),
            Some(other) if other.format != self.format => {
                Error::model(format_args!("this is {}, not {noun}; {}", other.noun, other.advice))
            }
            Some(_) if version == 0 => Error::model("the file states no \"version\" of 1 or more"),
            Some(_) if version > newest => Error::new(
                ErrorKind::Unsupported,
                format_args!(
                    "this is {noun} in format version {version}, and this haarboost reads up to version \
                     {newest}; upgrade haarboost"
                ),
            ),
            Some(_) => return Ok(()),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    format: String,
    version: u64,
    /// The one key of a cascade that OpenCV wrote as JSON.
    cascade: Option<IgnoredAny>,
}

fn damaged(text: &[u8], cause: &serde_json::Error) -> Error {
    let ends_in_number = matches!(text.last(), Some(b'.' | b'e' | b'-' | b'+'));
    match cause.is_eof() || ends_in_number {
        true => Error::model(super::CUT_OFF),
        false => Error::model(format_args!("the file is damaged: {cause}")),
    }
}

/// Bounds nesting and the length of strings and numbers, for which serde_json allocates without a way to fail.
fn check_shape(text: &[u8]) -> Result<()> {
    let (mut depth, mut token, mut quoted, mut escaped) = (0_usize, 0, false, false);
    for &byte in text {
        token += 1;
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | ..=b' ' => token = 0,
            _ => {}
        }
        super::check_depth(depth)?;
        if token > super::MAX_WORD_BYTES {
            return Err(super::word_too_long());
        }
    }
    Ok(())
}

/// A JSON array that is read without aborting when memory runs out.
///
/// The failure waits for [`List::into_vec`], since raising a serde error would itself allocate.
pub struct List<T>(Result<Vec<T>>);

impl<T> List<T> {
    pub fn into_vec(self) -> Result<Vec<T>> {
        self.0
    }

    /// Its items, each converted.
    pub fn try_map<U>(self, convert: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
        memory::try_collect(self.into_vec()?.into_iter().map(convert))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List<T>, A::Error> {
        // Most lists are the nodes of a stump.
        let mut list = memory::with_capacity(1);
        while let Some(item) = items.next_element()? {
            list = list.and_then(|mut list| memory::push(&mut list, item).map(|()| list));
        }
        Ok(List(list))
    }
}
