//! How flags and their values are written, where commands agree.

use clap::{Parser, ValueEnum, error::ErrorKind};
use haarboost::{Rect, Size};
use std::{
    ffi::OsString,
    io::{self, Write},
    process,
};

/// Reads `WxH`, or one number for a square.
pub fn size(text: &str) -> Result<Size, &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    match [width, height].map(|side| side.trim().parse()) {
        [Ok(width), Ok(height)] => Ok(Size::new(width, height)),
        _ => Err("write a width and a height in pixels, such as 24x24"),
    }
}

/// Reads `X,Y,W,H`.
pub fn rect(text: &str) -> Result<Rect, &'static str> {
    match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[x, y, width, height]) => Ok(Rect::new(x, y, width, height)),
        _ => Err("write a column, a row, a width and a height in pixels, such as 0,100,640,200"),
    }
}

/// Reads a number other than NaN and the infinities.
pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("write a number, such as 0.5")
}

/// How a command prints a single result.
#[derive(Clone, Copy, ValueEnum)]
pub enum SummaryFormat {
    Table,
    Json,
}

/// A command line in OpenCV's style, where long flags have one dash.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct OpenCvLine {
    #[arg(allow_hyphen_values = true)]
    words: Vec<OsString>,
}

impl OpenCvLine {
    /// Parses it as if the flags had two dashes. On a mistake, or for help, prints and exits.
    pub fn parse<T: Parser>(self) -> T {
        let words = self.words.into_iter().map(|word| match word.as_encoded_bytes() {
            [b'-', letter, ..] if letter.is_ascii_alphabetic() => {
                [OsString::from("-"), word].into_iter().collect()
            }
            _ => word,
        });
        let command = T::command().no_binary_name(true).args_override_self(true).arg_required_else_help(true);
        let help = clap::Arg::new("help").long("help").help("Print help").action(clap::ArgAction::Help);
        let command = command.disable_help_flag(true).arg(help).allow_negative_numbers(true);
        command.try_get_matches_from(words).and_then(|found| T::from_arg_matches(&found)).unwrap_or_else(
            |error| {
                let text = error.to_string().replace("--", "-");
                let _ = match error.kind() {
                    ErrorKind::DisplayHelp => io::stdout().write_all(text.as_bytes()),
                    _ => io::stderr().write_all(text.as_bytes()),
                };
                process::exit(error.exit_code())
            },
        )
    }
}
