//! Symbol files. Each line is `NAME EQU VALUE`, so that source can include one. A name may also be
//! one that no assembler takes, such as Forth's `FIL!` or `2DUP`.
//!
//! The symbols belong to an [`Image`], which is an assembled or loaded program. A *label* is a
//! symbol that is an address in the program, and any other symbol is a *constant*.

use std::path::Path;

use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_cpu_common::assembler::{Source, hex};

use super::contents::SymbolKind;
use super::{Image, ImageOptions, source};

/// The most characters in the name of a symbol.
pub const LONGEST_NAME: usize = 255;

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
    // Some files end their lines with a carriage return alone.
    let lines = (1..).zip(source.text.lines().flat_map(|line| line.split('\r')));
    let statements = lines.filter(|(_, line)| !is_blank_or_comment(line));
    let definitions = statements.map(|(number, line)| Some((number, Definition::read(line)?)));
    let image = match definitions.collect::<Option<Vec<_>>>() {
        Some(definitions) => from_definitions(path, &definitions)?,
        // A value may be an expression of other symbols, which only the assembler can work out.
        None => from_source(&source, architecture)?,
    };
    if image.symbols.is_empty() {
        refuse!("{} defines no symbols", path.display());
    }
    Ok(image)
}

/// A line that gives a name a plain number.
struct Definition<'a> {
    name: &'a str,
    value: i64,
    kind: SymbolKind,
}

impl<'a> Definition<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let mut fields = line.split_whitespace();
        let (name, keyword) = (fields.next()?, fields.next()?);
        let value_field = fields.next()?;
        let (value, has_comment) = match value_field.split_once(';') {
            Some((value, _)) => (value, true),
            None => (value_field, false),
        };
        let is_definition = ["EQU", ".EQU", "="].contains(&&*keyword.to_ascii_uppercase());
        let ends_there = has_comment || fields.next().is_none_or(|next| next.starts_with(';'));
        if !is_definition || !ends_there {
            return None;
        }
        let without_colon = name.strip_suffix(':').filter(|name| !name.is_empty());
        Some(Self {
            name: without_colon.unwrap_or(name),
            value: number(value)?,
            kind: if is_marked_constant(line) {
                SymbolKind::Constant
            } else {
                SymbolKind::Label
            },
        })
    }
}

/// Forth has words such as `;` and `;S`, so a definition is no comment if its name comes at once.
fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with(';') && !defines_semicolon_word(line)
}

/// A line such as `;OLD EQU 5` is taken to be commented out, unless it has one of Forth's names.
fn defines_semicolon_word(line: &str) -> bool {
    let names = [";", ";S", ";CODE", ";:"];
    Definition::read(line)
        .is_some_and(|definition| names.contains(&&*definition.name.to_ascii_uppercase()))
}

fn is_marked_constant(line: &str) -> bool {
    line.trim_end().ends_with(CONSTANT_MARK)
}

/// Reads `4000H`, `0x4000`, `$4000` or a decimal number.
fn number(text: &str) -> Option<i64> {
    let text = text.to_ascii_uppercase();
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(unsigned) => (-1, unsigned),
        None => (1, &*text),
    };
    let starts_with_digit = unsigned.starts_with(|first: char| first.is_ascii_digit());
    let with_suffix = unsigned.strip_suffix('H').filter(|_| starts_with_digit);
    let with_prefix = unsigned.strip_prefix("0X").or(unsigned.strip_prefix('$'));
    let magnitude = match with_prefix.or(with_suffix) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => unsigned.parse(),
    };
    Some(sign * i64::from(magnitude.ok()?))
}

fn from_definitions(path: &Path, definitions: &[(usize, Definition)]) -> Result<Image> {
    let mut image = Image::default();
    for &(line, Definition { name, value, kind }) in definitions {
        if name.len() > LONGEST_NAME || name.contains(char::is_control) {
            let message = format!("a name has at most {LONGEST_NAME} characters, all printable");
            return Err(Error::at(path, line, message));
        }
        let earlier = image.symbols.get(&name.to_ascii_uppercase());
        if let Some(earlier) = earlier.filter(|&&earlier| earlier != value) {
            let message = format!("`{name}` is already defined, as {}", hex(*earlier, 4));
            return Err(Error::at(path, line, message));
        }
        image.define(name, value, kind);
    }
    Ok(image)
}

fn from_source(source: &Source, architecture: &'static dyn Architecture) -> Result<Image> {
    let mut image = source::assemble_source(source, &ImageOptions::new(architecture))?.image;
    image.labels = image.symbols.keys().cloned().collect();
    for line in source.text.lines() {
        if is_marked_constant(line)
            && let Some(name) = line.split_whitespace().next()
        {
            image.labels.remove(&name.to_ascii_uppercase());
        }
    }
    Ok(image)
}
