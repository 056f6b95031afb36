//! Tests of the assembler and disassembler, from source text to bytes and back.
//!
//! They also test the parts of the assembler that all processors share. In the sources here, a line
//! that starts with a space has no label.

mod dialect;
mod dotted;
mod errors;
mod instructions;
mod macros;
mod preprocessor;
mod properties;
mod riley;

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_cdp1802::assembler::{Assembly, Source, assemble};

/// Assembles the first of `files`, which are names with their texts. It may include any of them.
/// Each error is `FILE:LINE: message`.
fn assemble_files(
    files: &[(&str, &str)],
    defines: &[(&str, i64)],
) -> Result<Assembly, Vec<String>> {
    let open = |wanted_name: &str| match files.iter().find(|(name, _)| *name == wanted_name) {
        Some(&(name, text)) => Ok(Source {
            file: name.into(),
            text: text.into(),
        }),
        None => Err(format!("there is no {wanted_name}")),
    };
    let (main_name, _) = files[0];
    let defines: BTreeMap<String, i64> = defines
        .iter()
        .map(|&(name, value)| (name.into(), value))
        .collect();
    let outcome = assemble(
        &open(main_name).unwrap(),
        &defines,
        &mut |_: &Path, name| open(name),
    );
    outcome.map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

/// Assembles `text` as the file `main`, which must have no error.
fn assembly_of(text: &str) -> Assembly {
    assemble_files(&[("main", text)], &[]).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"))
}

/// Returns the bytes of all segments, in order.
fn all_bytes(assembly: &Assembly) -> Vec<u8> {
    let units = assembly.segments.iter().flat_map(|segment| &segment.units);
    units.map(|&unit| u8::try_from(unit).unwrap()).collect()
}

fn bytes_of(text: &str) -> Vec<u8> {
    all_bytes(&assembly_of(text))
}

/// Returns the errors of `text` as the file `main`, which must have some.
fn errors_of(text: &str) -> Vec<String> {
    match assemble_files(&[("main", text)], &[]) {
        Ok(_) => panic!("this was accepted:\n{text}"),
        Err(errors) => errors,
    }
}

/// Asserts that the source has exactly one error, which is on `line` and says `cause`.
#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let errors = errors_of(text);
    assert_eq!(errors.len(), 1, "{errors:#?}");
    let error = &errors[0];
    assert!(
        error.starts_with(&format!("main:{line}: ")),
        "not on line {line}: {error}"
    );
    assert!(error.contains(cause), "no `{cause}` in: {error}");
}
