//! Names the files that people pass by mistake, and says what to do about each.

use crate::{
    Error,
    ErrorKind::{self, InvalidModel, Unsupported},
    Result,
};

pub const WEB_PAGE: &str =
    "this is a web page, not a model; download the file itself (on GitHub, with the Raw button)";

/// How files start, in any case, and what to say about them.
const SIGNATURES: [(&[&[u8]], ErrorKind, &str); 7] = [
    (&[b"<!doctype html", b"<html", b"<head", b"<body", b"{\"payload\":"], InvalidModel, WEB_PAGE),
    (
        &[b"version https://git-lfs"],
        InvalidModel,
        "this is a Git LFS pointer, not the model that it stands for; run `git lfs pull` to fetch that",
    ),
    (
        &[b"404: Not Found"],
        InvalidModel,
        "this is a server's \"404: Not Found\" reply, not a model; check the address and download it again",
    ),
    (&[b"\x1f\x8b"], Unsupported, "this file is compressed with gzip; unpack it first, with `gunzip`"),
    (&[b"PK\x03\x04"], Unsupported, "this is a zip archive; unpack it and pass the model inside"),
    (
        &[b"%YAML", b"---"],
        Unsupported,
        "this is a YAML file; of OpenCV's formats only XML is read, so use the cascade's .xml file",
    ),
    (
        &[b"\x89PNG", b"\xff\xd8\xff", b"GIF8"],
        InvalidModel,
        "this is a picture, not a model; check the order of the arguments",
    ),
];

/// The file without its byte-order mark, unless it is too large or of a kind that holds no model.
///
/// Only comments hold anything but ASCII, so the bytes need no decoding.
pub fn text(bytes: &[u8]) -> Result<&[u8]> {
    super::check_length(bytes.len() as u64)?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let start = text.trim_ascii_start();
    let starts_with = |mark: &&[u8]| start.get(..mark.len()).is_some_and(|s| s.eq_ignore_ascii_case(mark));
    if let Some(&(_, kind, message)) = SIGNATURES.iter().find(|(marks, ..)| marks.iter().any(starts_with)) {
        return Err(Error::new(kind, message));
    }
    match start {
        [] => Err(Error::model("the file is empty; download or save it again")),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'<' | b'{', 0, ..] | [0, b'<' | b'{', ..] => {
            Err(Error::new(Unsupported, "this file is UTF-16 text; save it as UTF-8"))
        }
        _ => Ok(text),
    }
}
