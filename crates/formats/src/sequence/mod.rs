//! Command sequences: SeqN, SeqJSON and F Prime files, all read into one [`Sequence`].
//!
//! A sequence is a list of *steps*. Most are commands, each with a *stem*, which is its name, and
//! arguments. A step's *time tag* says when it is due. Reading keeps all that a file says, and
//! [`Sequence::commands_to_fly`] then gives the [`Command`]s that a simulation can carry out, or
//! *fly*.

mod argument;
mod builder;
mod command;
mod flight;
mod fprime;
mod listing;
mod number;
mod parameter;
mod scanner;
mod seqjson;
mod seqn;
#[cfg(test)]
mod tests;
mod time_tag;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::{Error, Result, SourceLocation, files};

pub use self::argument::{Argument, NamedArgument};
use self::builder::SequenceBuilder;
pub use self::command::{Command, Role, StartOptions, Timing};
use self::parameter::Parameter;
use self::time_tag::TimeTag;
use crate::dictionary::Dictionary;

/// All that a sequence file asks for, whether or not it can be flown.
///
/// It displays as a listing of its steps, and serializes as the same listing in JSON.
#[derive(Debug)]
pub struct Sequence {
    /// The name that the sequence declares, or else that of its file.
    pub id: String,
    /// The file from which the sequence was read.
    pub file: PathBuf,
    format: Format,
    steps: Vec<Step>,
    /// The names of all the parameters and local variables that the sequence declares.
    variable_names: HashSet<String>,
    /// The variables whose values are given by the step that starts this sequence.
    parameters: Vec<Parameter>,
    /// Whether loading the sequence also starts it, as SeqN's `@LOAD_AND_GO` asks.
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
    tag: TimeTag,
    kind: StepKind,
    /// A command's stem, a note's text, or the name of a sequence, ground activity, request or
    /// directive.
    name: Arc<str>,
    args: Box<[Argument]>,
}

#[derive(Debug)]
enum StepKind {
    Command,
    /// A command whose result goes to the variable of this name.
    Assignment(Box<str>),
    /// Starts another sequence.
    Activate(Box<StartOptions>),
    /// Loads another sequence, to be started later.
    Load(Box<StartOptions>),
    /// Stands for commands that a ground tool has yet to expand.
    GroundBlock,
    /// Marks something that happens on the ground.
    GroundEvent,
    Note,
    /// A named group of steps that a ground tool has yet to merge into the sequence.
    Request(Box<[Step]>),
    /// A SeqN directive that only some mission knows, or a misspelt one.
    UnknownDirective,
}

/// Whether files with this extension are taken for sequences.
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

/// Reads a `.json` file as SeqJSON, a `.seq` file as F Prime, and any other file as SeqN.
///
/// Reading goes on after a faulty line, so the error has all the file's problems at once.
pub fn read(path: &Path) -> Result<Sequence> {
    parse(path, &files::read_text(path)?)
}

pub(crate) fn parse(path: &Path, text: &str) -> Result<Sequence> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let format = match extension.to_str() {
        Some("json") => Format::SeqJson,
        Some("seq") => Format::FPrime,
        _ => Format::SeqN,
    };
    let mut builder = SequenceBuilder::new(path, format);
    match format {
        Format::SeqN => seqn::read(text, &mut builder),
        Format::SeqJson => seqjson::read(text, &mut builder),
        Format::FPrime => fprime::read(text, &mut builder),
    }
    builder.finish()
}

impl Sequence {
    /// Checks every command against a dictionary, whether or not it could be flown.
    pub fn check(&self, dictionary: &Dictionary) -> Result<()> {
        let all_steps = self.steps.iter().flat_map(|step| match &step.kind {
            StepKind::Request(inner_steps) => &**inner_steps,
            _ => std::slice::from_ref(step),
        });
        let errors = all_steps.filter_map(|step| {
            let error = step.check(dictionary).err()?;
            let location = SourceLocation {
                file: self.file.clone(),
                line: step.line,
            };
            Some(error.or_at(&location))
        });
        Error::gather(errors)
    }
}

impl Step {
    fn check(&self, dictionary: &Dictionary) -> Result<()> {
        match self.kind {
            StepKind::Command if self.tag == TimeTag::Hardware => {
                dictionary.check_hardware(&self.name, &self.args)?;
            }
            StepKind::Command | StepKind::Assignment(_) => {
                dictionary.check(&self.name, &self.args)?;
            }
            StepKind::UnknownDirective => return Err(seqn::unknown_directive(&self.name)),
            _ => {}
        }
        Ok(())
    }
}
