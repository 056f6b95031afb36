//! Symbol files. Each line is source, `NAME EQU VALUE`, so that another program can include one.
//!
//! The symbols belong to an [`Image`], which is an assembled or loaded program. A *label* is a
//! symbol that is an address in the program, and any other symbol is a *constant*.

use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_cpu_common::assembler::hex;

use super::{Image, ImageOptions, source};

/// The comment that ends the line of a symbol that is not a label.
const CONSTANT_MARK: &str = "; constant";

/// The text of a file that holds an image's symbols.
pub fn write(image: &Image) -> String {
    let mut text = String::new();
    for (name, &value) in &image.symbols {
        let value = hex(value, 4);
        if image.labels.contains(name) {
            text += &format!("{name:<23} EQU     {value}\n");
        } else {
            text += &format!("{name:<23} EQU     {value:<7} {CONSTANT_MARK}\n");
        }
    }
    text
}

/// Reads a symbol file as an image. Each symbol is a label unless it is marked as a constant.
pub fn read(path: &Path, architecture: &'static dyn Architecture) -> Result<Image> {
    let source = source::read(path)?;
    let mut image = source::assemble_source(&source, &ImageOptions::new(architecture))?.image;
    if image.symbols.is_empty() {
        refuse!("{} defines no symbols", path.display());
    }
    image.labels = image.symbols.keys().cloned().collect();
    for line in source.text.lines() {
        if line.trim_end().ends_with(CONSTANT_MARK)
            && let Some(name) = line.split_whitespace().next()
        {
            image.labels.remove(&name.to_ascii_uppercase());
        }
    }
    Ok(image)
}
