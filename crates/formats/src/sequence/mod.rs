//! Command sequences: SeqN, SeqJSON and F Prime files, read into one form.

mod argument;
mod draft;
mod flight;
mod fprime;
mod json;
mod listing;
mod number;
mod parameter;
mod scanner;
mod seqjson;
mod seqn;
mod tag;
#[cfg(test)]
pub(super) mod tests;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use argument::Argument;
pub use flight::{Command, Role, StartOptions, Timing};

use self::draft::Draft;
use self::parameter::Parameter;
use self::tag::Tag;
use super::dictionary::Dictionary;
use flatsat_base::{Error, Result, SourceLocation, files};

const VARIABLE_TYPES: [&str; 5] = ["INT", "UINT", "FLOAT", "STRING", "ENUM"];

/// All that a file asks for, whether or not it can be flown. It displays as a listing, and serializes as one.
#[derive(Debug)]
pub struct Sequence {
    /// The declared name, or else the file's.
    pub id: String,
    pub file: PathBuf,
    format: Format,
    steps: Vec<Step>,
    /// The parameters and locals that it declares.
    variables: HashSet<String>,
    parameters: Vec<Parameter>,
    /// Loading it starts it.
    pub starts_when_loaded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    SeqN,
    SeqJson,
    FPrime,
}

#[derive(Debug)]
struct Step {
    line: usize,
    tag: Tag,
    kind: Kind,
    /// A command's stem, a note's text, or the name of a sequence, ground activity, request or directive.
    name: Arc<str>,
    args: Box<[Argument]>,
}

#[derive(Debug)]
enum Kind {
    Command,
    /// A command whose result goes to this variable.
    Assignment(Box<str>),
    Activate(Box<StartOptions>),
    Load(Box<StartOptions>),
    GroundBlock,
    GroundEvent,
    Note,
    Request(Box<[Step]>),
    /// A SeqN directive that only some mission knows, or a misspelt one.
    Directive,
}

pub fn is_sequence_extension(extension: &OsStr) -> bool {
    ["seqn", "txt", "json", "seq"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// A file's name without the extensions that sequences have: `heat.v2` for `lib/heat.v2.seq.json`.
pub fn name_of(file: &Path) -> String {
    let mut name = Path::new(file.file_name().unwrap_or_default());
    while name.extension().is_some_and(is_sequence_extension) {
        name = Path::new(name.file_stem().unwrap_or_default());
    }
    name.to_string_lossy().into_owned()
}

/// Reads `.json` as SeqJSON, `.seq` as F Prime and any other file as SeqN. Fails with many errors at once.
pub fn read(path: &Path) -> Result<Sequence> {
    parse(path, &files::read_text(path)?)
}

impl Sequence {
    /// Judges every command, whenever it is due and whether or not it could be flown.
    pub fn check(&self, dictionary: &Dictionary) -> Result<()> {
        let steps = self.steps.iter().flat_map(|step| match &step.kind {
            Kind::Request(steps) => &**steps,
            _ => std::slice::from_ref(step),
        });
        Error::gather(steps.filter_map(|step| {
            let outcome = match step.kind {
                Kind::Command if step.tag == Tag::Hardware => {
                    dictionary.check_hardware(&step.name, &step.args).map(drop)
                }
                Kind::Command | Kind::Assignment(_) => {
                    dictionary.check(&step.name, &step.args).map(drop)
                }
                Kind::Directive => Err(seqn::unknown_directive(&step.name)),
                _ => Ok(()),
            };
            outcome.err().map(|error| {
                error.or_at(&SourceLocation {
                    file: self.file.clone(),
                    line: step.line,
                })
            })
        }))
    }
}

fn parse(path: &Path, text: &str) -> Result<Sequence> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let (format, read): (_, fn(&str, &mut Draft)) = match extension.to_str() {
        Some("json") => (Format::SeqJson, seqjson::read),
        Some("seq") => (Format::FPrime, fprime::read),
        _ => (Format::SeqN, seqn::read),
    };
    let mut draft = Draft::new(path, format);
    read(text, &mut draft);
    draft.finish()
}
