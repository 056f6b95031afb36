//! `flatsat trace`.

use std::process::ExitCode;

use super::subject::Subject;
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub subject: Subject,
}

pub fn run(_: &Arguments) -> Result<ExitCode> {
    Err(Error::new("`trace` is not built yet"))
}
