use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> crate::Result<ExitCode> {
    Err(crate::Error::new("not built yet"))
}
