//! Walks the elements of an XML file once, front to back, and reads their numbers.
//!
//! The bytes are not decoded and comments are not checked: real cascades have Latin-1 and `--` in them.

use crate::{Error, Result, file};
use quick_xml::{Reader, errors::SyntaxError, events::Event};
use std::fmt::Display;

/// A place inside an element. Each method that reads, but [`Cursor::child`], consumes the rest of that element.
pub struct Cursor<'a> {
    text: &'a [u8],
    reader: Reader<&'a [u8]>,
    /// The names of the elements around the place.
    open: Vec<&'a [u8]>,
}

enum Piece<'a> {
    Start(&'a [u8]),
    End,
    Text(&'a [u8]),
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Result<Self> {
        // The reader copies the names of open elements, and cannot report running out of memory. A name
        // holds no white space, so this and the limit on nesting keep those copies small.
        if text
            .chunks_exact(file::MAX_WORD_BYTES)
            .any(|chunk| !chunk.iter().any(|byte| b" \t\r\n".contains(byte)))
        {
            return Err(file::word_too_long());
        }
        let mut reader = Reader::from_reader(text);
        let config = reader.config_mut();
        (config.trim_text_start, config.expand_empty_elements, config.allow_dangling_amp) =
            (true, true, true);
        // Its own check of end tags would copy a wrong one of any length into the error.
        (config.check_end_names, config.allow_unmatched_ends) = (false, true);
        Ok(Self { text, reader, open: Vec::new() })
    }

    /// An error at the line that was read last.
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        let rest = *self.reader.get_ref();
        // Whatever the last few bytes of a cut-off file look like, the cut is what is wrong.
        if !rest.contains(&b'>') {
            return Error::model(file::CUT_OFF);
        }
        let line = 1 + memchr::memchr_iter(b'\n', &self.text[..self.text.len() - rest.len()]).count();
        Error::model(format_args!("line {line}: {message}"))
    }

    /// The next text or tag.
    fn next(&mut self) -> Result<Piece<'a>> {
        let text = self.text;
        // The events borrow from `text`, but do not say so.
        let borrowed = |part: &[u8]| &text[part.as_ptr().addr() - text.as_ptr().addr()..][..part.len()];
        loop {
            return match self.reader.read_event() {
                Ok(Event::Start(tag)) => {
                    let name = borrowed(tag.name().0);
                    self.open.push(name);
                    file::check_depth(self.open.len()).map(|()| Piece::Start(name))
                }
                Ok(Event::End(tag)) => match self.open.pop().unwrap_or_default() {
                    name if name == &*tag => Ok(Piece::End),
                    name => {
                        let (found, name) = (excerpt(&tag), excerpt(name));
                        Err(self.error(format_args!("the XML is damaged: {found:?} does not close {name:?}")))
                    }
                },
                Ok(Event::Text(words)) => Ok(Piece::Text(borrowed(&words))),
                // No number holds an entity.
                Ok(Event::GeneralRef(_)) => Ok(Piece::Text(b"&")),
                Ok(Event::Eof) | Err(quick_xml::Error::Syntax(SyntaxError::UnclosedComment)) => {
                    Err(Error::model(file::CUT_OFF))
                }
                Ok(_) => continue,
                Err(cause) => Err(self.error(format_args!("the XML is damaged: {cause}"))),
            };
        }
    }

    /// Enters the next child and gives its name, or leaves this element if it has no more.
    pub fn child(&mut self) -> Result<Option<&'a [u8]>> {
        loop {
            match self.next()? {
                Piece::Start(name) => return Ok(Some(name)),
                Piece::End => return Ok(None),
                Piece::Text(_) => {}
            }
        }
    }

    /// Calls `item` inside each child.
    pub fn items(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while self.child()?.is_some() {
            item(self)?;
        }
        Ok(())
    }

    pub fn skip(&mut self) -> Result<()> {
        self.items(Self::skip)
    }

    /// The next run of this element's text, which comments may divide; `None` at its end.
    fn words(&mut self) -> Result<Option<&'a [u8]>> {
        match self.next()? {
            Piece::Text(words) => Ok(Some(words)),
            Piece::End => Ok(None),
            Piece::Start(_) => Err(self.error("there is a tag where a value should be")),
        }
    }

    /// The text, which should be a short name.
    pub fn word(&mut self) -> Result<String> {
        let mut word = &[][..];
        while let Some(words) = self.words()? {
            word = first_word(words);
        }
        Ok(excerpt(word).replace('"', ""))
    }

    /// Calls `each` with every number.
    #[inline]
    pub fn numbers(&mut self, mut each: impl FnMut(f64) -> Result<()>) -> Result<()> {
        while let Some(mut words) = self.words()? {
            while !words.is_empty() {
                let ends_word =
                    |&(_, length): &(f64, usize)| words.get(length).is_none_or(u8::is_ascii_whitespace);
                let Some((number, length)) = leading_number(words).filter(ends_word) else {
                    return Err(self.error(format_args!("{:?} is not a number", excerpt(first_word(words)))));
                };
                each(number)?;
                words = words[length..].trim_ascii_start();
            }
        }
        Ok(())
    }

    /// Exactly `N` numbers.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[f64; N]> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        self.numbers(|number| {
            if let Some(place) = numbers.get_mut(count) {
                *place = number;
            }
            count += 1;
            Ok(())
        })?;
        if count != N {
            return Err(self.error(format_args!("there are {count} numbers where there should be {N}")));
        }
        Ok(numbers)
    }

    /// One number, narrowed as OpenCV narrows it.
    pub fn real(&mut self) -> Result<f32> {
        self.array().map(|[number]| number as f32)
    }

    /// One count, size or index.
    pub fn natural(&mut self) -> Result<u32> {
        let [number] = self.array()?;
        self.to_natural(number)
    }

    #[inline]
    pub fn to_natural(&self, number: f64) -> Result<u32> {
        whole(number).ok_or_else(|| self.error(format_args!("{number:?} is not a size, place or index")))
    }

    /// The content of an element that must have come by now.
    #[inline]
    pub fn require<T>(&self, content: Option<T>, name: &str) -> Result<T> {
        content.ok_or_else(|| self.error(format_args!("<{name}> is missing")))
    }
}

fn first_word(text: &[u8]) -> &[u8] {
    text.split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

/// The number that `text` starts with, and its length.
#[inline(always)]
fn leading_number(text: &[u8]) -> Option<(f64, usize)> {
    // Most are the sides and weights of rectangles, which need no general parser.
    match *text {
        [ones @ b'0'..=b'9', b' ', ..] | [ones @ b'0'..=b'9'] => Some((f64::from(ones - b'0'), 1)),
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b' ', ..] => {
            Some((f64::from(10 * (tens - b'0') + (ones - b'0')), 2))
        }
        _ => fast_float2::parse_partial(text).ok(),
    }
}

/// `number`, if it is an integer that `T` holds.
#[inline]
pub fn whole<T: TryFrom<i64>>(number: f64) -> Option<T> {
    T::try_from(number as i64).ok().filter(|_| number as i64 as f64 == number)
}

/// The start of some of the file's text, for a message.
pub fn excerpt(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(40)]).into_owned()
}
