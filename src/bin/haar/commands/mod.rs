//! One module for each subcommand: its flags, and what it does with them.

pub mod convert;
pub mod createsamples;
pub mod detect;
pub mod eval;
pub mod info;
pub mod train;
pub mod traincascade;
