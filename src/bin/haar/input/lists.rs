//! The text of OpenCV's lists: bg.txt has a path on each line, and info.dat adds a count and boxes.

/// One picture in a list.
#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Counted from 1.
    pub line: usize,
    /// With forward slashes and without quotes.
    pub path: String,
    /// What follows the path.
    pub boxes: Boxes,
}

/// What a line says about the objects in its picture.
#[derive(Debug, PartialEq)]
pub enum Boxes {
    /// The line holds only a path.
    Unstated,
    /// Column, row, width and height of each, as written.
    Stated(Vec<[f64; 4]>),
    /// Why the numbers make no sense.
    Faulty(String),
}

/// Reads a list of either kind. Paths may hold spaces and digits: one ends with its line's last word
/// that is not a number.
pub fn parse(bytes: &[u8]) -> Vec<Entry> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut records: Vec<(usize, &str, Vec<f64>)> = Vec::new();
    // Lists that were joined end to end have a byte order mark inside, and old Windows ends a file with ^Z.
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let line = line.trim_matches(is_blank);
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        match (split_numbers(line), records.last_mut()) {
            // To OpenCV a line break is a space, so a record may go on over several lines.
            (("", more), Some((.., numbers))) => numbers.extend(more),
            ((path, numbers), _) => records.push((index + 1, path, numbers)),
        }
    }
    let entry = |(line, path, numbers): (usize, &str, Vec<f64>)| Entry {
        line,
        path: unquoted(path).replace('\\', "/"),
        boxes: boxes(&numbers),
    };
    records.into_iter().map(entry).collect()
}

fn split_numbers(line: &str) -> (&str, Vec<f64>) {
    let (mut rest, mut numbers) = (line, Vec::new());
    loop {
        let (before, word) = rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest));
        let Some(number) = word.parse().ok().filter(|number: &f64| number.is_finite()) else { break };
        numbers.push(number);
        rest = before.trim_end();
    }
    numbers.reverse();
    (rest, numbers)
}

fn unquoted(path: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| path.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(path)
}

fn boxes(numbers: &[f64]) -> Boxes {
    let Some((&count, numbers)) = numbers.split_first() else { return Boxes::Unstated };
    match numbers.as_chunks() {
        (boxes, []) if boxes.len() as f64 == count => Boxes::Stated(boxes.to_vec()),
        _ => Boxes::Faulty(format!(
            "the count is {count}, but {} numbers follow it: write PATH COUNT, then X Y WIDTH HEIGHT for each object",
            numbers.len()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(line: usize, path: &str, boxes: &[[f64; 4]]) -> Entry {
        Entry { line, path: path.into(), boxes: Boxes::Stated(boxes.to_vec()) }
    }

    #[test]
    fn lists_read_as_people_save_them() {
        let text = "\u{feff}# cats\r\n\r\npos\\0_0_0 copy 10.jpg 1 4 4 20 20 \r\n\"C:\\a  b.png\"\t0\r\n\
                    7 8.jpg  2  -1 2.5 3 4\n  5 6 7 8\n\u{1a}";
        let expected = [
            entry(3, "pos/0_0_0 copy 10.jpg", &[[4.0, 4.0, 20.0, 20.0]]),
            entry(4, "C:/a  b.png", &[]),
            entry(5, "7 8.jpg", &[[-1.0, 2.5, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]),
        ];
        assert_eq!(parse(text.as_bytes()), expected);
        // What `>` writes in Windows PowerShell.
        assert_eq!(parse(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
    }

    #[test]
    fn a_bare_path_states_nothing() {
        assert_eq!(
            parse(b"a 1.jpg\rnan"),
            [(1, "a 1.jpg"), (2, "nan")].map(|(line, path)| Entry {
                line,
                path: path.into(),
                boxes: Boxes::Unstated
            })
        );
    }

    #[test]
    fn a_wrong_count_spoils_only_its_own_line() {
        let entries = parse(b"a.jpg 2 1 2 3 4\nb.jpg 1 2 3 4\nc.jpg 1 1 2 3 4");
        assert!(matches!(&entries[0].boxes, Boxes::Faulty(why) if why.contains("count is 2, but 4")));
        assert!(matches!(entries[1].boxes, Boxes::Faulty(_)));
        assert_eq!(entries[2], entry(3, "c.jpg", &[[1.0, 2.0, 3.0, 4.0]]));
    }
}
