//! Assembly source as a load module.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_cpu_common::assembler::{Assembly, Source};

use super::{Cpu, Image};
use crate::{Error, Result, files};

pub struct Program {
    pub image: Image,
    pub listing: String,
}

/// Assembles a source file. One with nothing to load is refused.
pub fn assemble(path: &Path, cpu: Cpu, defines: &BTreeMap<String, i64>) -> Result<Program> {
    let program = assemble_text(path, files::read_text(path)?, cpu, defines)?;
    Ok(Program { image: program.image.unless_empty(path)?, ..program })
}

pub(super) fn assemble_text(path: &Path, text: String, cpu: Cpu, defines: &BTreeMap<String, i64>) -> Result<Program> {
    let mut read = vec![path.to_owned()];
    let mut include = |from: &Path, name: &str| {
        let file = files::beside(from, name);
        let text = files::read_text(&file).map_err(|error| error.to_string())?;
        read.push(file.clone());
        Ok(Source { file, text })
    };
    let assemble = match cpu {
        Cpu::Cdp1802 => flatsat_cdp1802::assembler::assemble,
        Cpu::Mil1750a => flatsat_mil1750a::assembler::assemble,
    };
    let outcome = assemble(&Source { file: path.to_owned(), text }, defines, &mut include);
    let Assembly { segments, start, symbols, labels, lines, listing, .. } = outcome.map_err(|diagnostics| {
        let errors = diagnostics.into_iter().map(|it| Error::at(&it.location.file, it.location.line, it.message));
        Error::gather(errors).expect_err("a failed assembly has an error")
    })?;
    Ok(Program { image: Image { segments, start, symbols, labels, lines, sources: read, ..Image::default() }, listing })
}
