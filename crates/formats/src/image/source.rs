//! Assembly source as a load module.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_cpu_common::assembler::{Assembly, Diagnostic, Source};

use super::{Cpu, Image, wrong_cpu};
use flatsat_base::{Error, Result, files};

pub struct Program {
    pub image: Image,
    pub listing: String,
}

/// Assembles a source file. One with nothing to load is refused.
pub fn assemble(path: &Path, cpu: Cpu, defines: &BTreeMap<String, i64>) -> Result<Program> {
    let program = assemble_text(path, files::read_text(path)?, cpu, defines)?;
    Ok(Program {
        image: program.image.unless_empty(path)?,
        ..program
    })
}

/// The 1802, unless the source plainly has the instructions of another processor.
pub(super) fn likely_cpu(path: &Path, defines: &BTreeMap<String, i64>) -> Result<Cpu> {
    let (source, usual) = (
        Source {
            file: path.to_owned(),
            text: files::read_text(path)?,
        },
        Cpu::default(),
    );
    Ok(attempt(&source, usual, defines)
        .err()
        .and_then(|errors| better_cpu(&source, &errors, defines))
        .unwrap_or(usual))
}

pub(super) fn assemble_text(
    path: &Path,
    text: String,
    cpu: Cpu,
    defines: &BTreeMap<String, i64>,
) -> Result<Program> {
    let source = Source {
        file: path.to_owned(),
        text,
    };
    attempt(&source, cpu, defines).map_err(|diagnostics| {
        if let Some(own) = better_cpu(&source, &diagnostics, defines) {
            return wrong_cpu(path.display().to_string(), own, cpu);
        }
        let errors = diagnostics
            .into_iter()
            .map(|it| Error::at(&it.location.file, it.location.line, it.message));
        Error::gather(errors).expect_err("a failed assembly has an error")
    })
}

/// A processor that knows most of the instructions that the one which gave `errors` does not.
fn better_cpu(
    source: &Source,
    errors: &[Diagnostic],
    defines: &BTreeMap<String, i64>,
) -> Option<Cpu> {
    let unknown = |errors: &[Diagnostic]| {
        errors
            .iter()
            .filter(|error| error.is_unknown_instruction())
            .count()
    };
    let is_better = |&cpu: &Cpu| {
        let others = attempt(source, cpu, defines).err().unwrap_or_default();
        others.len() < errors.len() && 2 * unknown(&others) < unknown(errors)
    };
    [Cpu::Cdp1802, Cpu::Mil1750a]
        .into_iter()
        .filter(|_| unknown(errors) > 0)
        .find(is_better)
}

fn attempt(
    source: &Source,
    cpu: Cpu,
    defines: &BTreeMap<String, i64>,
) -> Result<Program, Vec<Diagnostic>> {
    let mut read = vec![source.file.clone()];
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
    let Assembly {
        segments,
        start,
        symbols,
        labels,
        lines,
        instructions,
        listing,
        ..
    } = assemble(source, defines, &mut include)?;
    Ok(Program {
        image: Image {
            segments,
            start,
            symbols,
            labels,
            lines,
            instructions,
            sources: read,
            ..Image::default()
        },
        listing,
    })
}
