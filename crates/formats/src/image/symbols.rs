//! Symbol files. They are source, `NAME EQU VALUE`, so that another program can include one.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_cpu_common::assembler::hex;

use super::{Cpu, Image, source};
use flatsat_base::refuse;
use flatsat_base::{Result, files};

/// Ends the line of a symbol that marks no place in the program.
const CONSTANT: &str = "; constant";

pub fn write(image: &Image) -> String {
    let line = |(name, &value): (&String, &i64)| match image.labels.contains(name) {
        true => format!("{name:<23} EQU     {}\n", hex(value, 4)),
        false => format!("{name:<23} EQU     {:<7} {CONSTANT}\n", hex(value, 4)),
    };
    image.symbols.iter().map(line).collect()
}

/// An image with only symbols, each of which is a label unless it is marked as a constant.
pub fn read(path: &Path, cpu: Cpu) -> Result<Image> {
    let text = files::read_text(path)?;
    let mut image = source::assemble_text(path, text.clone(), cpu, &BTreeMap::new())?.image;
    if image.symbols.is_empty() {
        refuse!("{} defines no symbols", path.display());
    }
    image.labels = image.symbols.keys().cloned().collect();
    let constants = text
        .lines()
        .filter(|line| line.trim_end().ends_with(CONSTANT));
    for name in constants.filter_map(|line| line.split_whitespace().next()) {
        image.labels.remove(&name.to_ascii_uppercase());
    }
    Ok(image)
}
