//! The assembler and disassembler, from source text to bytes and back.

mod dialect;
mod errors;
mod instructions;
mod macros;
mod properties;

use flatsat_cdp1802::assembler::{Assembly, Source, assemble};

/// Assembles the first of `files`, which may include any of them. Errors are `FILE:LINE: message`.
fn assemble_files(
    files: &[(&str, &str)],
    defines: &[(&str, i64)],
) -> Result<Assembly, Vec<String>> {
    let source = |&(name, text): &(&str, &str)| Source {
        file: name.into(),
        text: text.into(),
    };
    let defines = defines
        .iter()
        .map(|&(name, value)| (name.to_owned(), value))
        .collect();
    assemble(&source(&files[0]), &defines, &mut |_, name| {
        files
            .iter()
            .find(|file| file.0 == name)
            .map(source)
            .ok_or(format!("there is no {name}"))
    })
    .map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

fn assembled(text: &str) -> Assembly {
    assemble_files(&[("main", text)], &[]).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"))
}

fn bytes_of(assembly: &Assembly) -> Vec<u8> {
    assembly
        .segments
        .iter()
        .flat_map(|segment| &segment.units)
        .map(|&unit| u8::try_from(unit).unwrap())
        .collect()
}

fn bytes(text: &str) -> Vec<u8> {
    bytes_of(&assembled(text))
}

fn errors(text: &str) -> Vec<String> {
    assemble_files(&[("main", text)], &[])
        .err()
        .unwrap_or_else(|| panic!("accepted:\n{text}"))
}

/// The source has one error, which is on `line` and says `cause`.
#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let errors = errors(text);
    let is_expected =
        |error: &String| error.starts_with(&format!("main:{line}: ")) && error.contains(cause);
    assert!(
        errors.len() == 1 && is_expected(&errors[0]),
        "wanted `{cause}` on line {line}: {errors:#?}"
    );
}
