//! OpenCV's .vec files: gray samples of one size, which the file does not state.

const HEADER: usize = 12;

/// The contents of a .vec file.
#[derive(Debug)]
pub struct Samples<'a> {
    /// The header's count. OpenCV writes the number that was asked for, even when the pictures run out.
    pub declared: usize,
    body: &'a [u8],
    record: usize,
}

/// Reads a .vec file whose samples should have `area` pixels each.
pub fn parse(bytes: &[u8], area: usize) -> Result<Samples<'_>, String> {
    let Some((header, body)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(format!("not a .vec file: it has only {} bytes", bytes.len()));
    };
    let field = |at: usize| i32::from_le_bytes(std::array::from_fn(|i| header[at + i]));
    let (Ok(declared), Ok(stated @ 1..=0xff_ffff)) = (usize::try_from(field(0)), usize::try_from(field(4)))
    else {
        return Err("not a .vec file, or one that was damaged by being saved as text: make it again".into());
    };
    if stated != area {
        let side = stated.isqrt();
        let guess = if side * side == stated { format!(" (such as {side}x{side})") } else { String::new() };
        return Err(format!(
            "its samples have {stated} pixels{guess}, but the window has {area}: give the size that it was made with"
        ));
    }
    let samples = Samples { declared, body, record: 1 + 2 * area };
    let is_sound = |record: &[u8]| record.iter().step_by(2).all(|&byte| byte == 0);
    let damaged = samples.records().position(|record| !is_sound(record));
    match damaged {
        Some(index) => Err(format!("sample {} is damaged: its values are not within 0 to 255", index + 1)),
        None if samples.count() == 0 => Err("it holds no samples".into()),
        None => Ok(samples),
    }
}

impl Samples<'_> {
    /// How many whole samples there are.
    pub fn count(&self) -> usize {
        self.records().len()
    }

    /// Each sample's pixels, row after row.
    pub fn iter(&self) -> impl Iterator<Item = Vec<u8>> {
        self.records().map(|record| record[1..].iter().step_by(2).copied().collect())
    }

    /// A record is a zero byte, then the pixels as little-endian 16-bit numbers.
    fn records(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.body.chunks_exact(self.record)
    }
}

/// The .vec file for samples of `area` pixels each, laid end to end in `pixels`.
pub fn encode(pixels: &[u8], area: usize) -> Vec<u8> {
    let mut bytes = [(pixels.len() / area) as i32, area as i32, 0].map(i32::to_le_bytes).concat();
    for sample in pixels.chunks_exact(area) {
        bytes.push(0);
        bytes.extend(sample.iter().flat_map(|&pixel| [pixel, 0]));
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_is_opencvs() {
        let bytes = encode(&[1, 2, 3, 255], 2);
        assert_eq!(bytes, [2, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 3, 0, 255, 0]);
        assert_eq!(parse(&bytes, 2).unwrap().iter().collect::<Vec<_>>(), [[1, 2], [3, 255]]);
    }

    #[test]
    fn the_length_counts_and_not_the_header() {
        let mut bytes = encode(&[7; 12], 4);
        bytes[..4].copy_from_slice(&i32::MAX.to_le_bytes());
        bytes.pop();
        let samples = parse(&bytes, 4).unwrap();
        assert_eq!((samples.count(), samples.declared), (2, i32::MAX as usize));
    }

    #[test]
    fn what_is_wrong_is_named() {
        let good = encode(&[7; 8], 4);
        let mut damaged = good.clone();
        *damaged.last_mut().unwrap() = 1;
        for (bytes, area, cause) in [
            (&good[..5], 4, "only 5 bytes"),
            (&good[..HEADER], 4, "no samples"),
            (&good, 6, "4 pixels (such as 2x2), but the window has 6"),
            (&damaged, 4, "sample 2 is damaged"),
            (b"<!DOCTYPE html><html>", 4, "not a .vec file"),
        ] {
            let message = parse(bytes, area).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
