//! Reads the SeqN lines that are not steps: declarations of variables, metadata, models, and the
//! options of a step that starts another sequence.
//!
//! Metadata and models are meant for ground tools. Their form is checked, and they are dropped.
//!
//! SeqN is the text format of command sequences, and a *step* is one item of a sequence, usually a
//! command. A *model* tells a planning tool what value a step gives to one of that tool's
//! variables. A sequence that a step starts runs in an *engine*, which is a numbered slot on board,
//! and can count its times from an *epoch*, which is a date.

use flatsat_base::{Result, refuse};

use super::values::{read_name, read_scalar, read_string};
use crate::sequence::builder::SequenceBuilder;
use crate::sequence::parameter::{Parameter, Scope, parse_type, split_values};
use crate::sequence::scanner::Scanner;
use crate::sequence::{Argument, StartOptions, StepKind};
use crate::text::shown;

/// The key of the metadata that stands for `@LOAD_AND_GO`, which makes a sequence start as soon as
/// it is loaded.
const LOAD_AND_GO_KEY: &str = "lgo";

/// Reads the names after `@LOCALS` or `@INPUT_PARAMS`. A JSON object may follow each name.
pub fn read_variable_list(
    scanner: &mut Scanner,
    scope: Scope,
    builder: &mut SequenceBuilder,
) -> Result<()> {
    loop {
        let name = read_name(scanner, "a variable's name")?.to_owned();
        let declaration = if scanner.peek() == Some('{') {
            scanner.json_text()?
        } else {
            "{}"
        };
        builder.declare(Parameter::from_json(name, declaration)?, scope);
        if scanner.is_at_end_of_line() {
            return Ok(());
        }
    }
}

/// Reads one line of a block of declarations: `name [TYPE [enum] ["ranges" ["values"]]]`.
pub fn read_declaration(
    scanner: &mut Scanner,
    scope: Scope,
    builder: &mut SequenceBuilder,
) -> Result<()> {
    let name = read_name(scanner, "a variable's name")?.to_owned();
    let mut variable = Parameter {
        name,
        ..Parameter::default()
    };
    if !scanner.is_at_end_of_line() {
        variable.type_name = parse_type(read_name(scanner, "a variable's type")?)?;
    }
    if scanner.peek().is_some_and(|next| next != '"') {
        read_name(scanner, "an enum's name")?;
    }
    if !scanner.is_at_end_of_line() {
        variable.allowed_ranges = read_string(scanner)?.into_owned();
    }
    if !scanner.is_at_end_of_line() {
        variable.allowed_values = split_values(&read_string(scanner)?);
    }
    builder.declare(variable, scope);
    Ok(())
}

/// Reads `"key" value` after a `@METADATA` that comes before the first step.
pub fn read_sequence_metadata(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    if read_string(scanner)? != LOAD_AND_GO_KEY {
        return skip_metadata_value(scanner, builder);
    }
    let Argument::Boolean(starts_when_loaded) = read_scalar(scanner, builder)? else {
        refuse!("\"{LOAD_AND_GO_KEY}\" is true or false")
    };
    builder.sequence.starts_when_loaded |= starts_when_loaded;
    Ok(())
}

/// Reads `"key" value` after a `@METADATA` that describes a step.
pub fn read_step_metadata(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    read_string(scanner)?;
    skip_metadata_value(scanner, builder)
}

/// Reads `"variable" value "offset"` after a `@MODEL`.
pub fn read_model(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    read_string(scanner)?;
    skip_literal(scanner, builder)?;
    read_string(scanner)?;
    Ok(())
}

/// Reads the number after an `@ENGINE`.
pub fn read_engine(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    let written = read_scalar(scanner, builder)?;
    let Some(engine) = written.as_number().and_then(|number| number.as_i64()) else {
        refuse!(
            "expected an engine's number, found `{}`",
            shown(&written.to_string())
        )
    };
    if let Some(options) = last_start_options(builder) {
        if options.engine.is_some() {
            refuse!("the step already has an @ENGINE");
        }
        options.engine = Some(engine);
    }
    Ok(())
}

/// Reads the name after an `@EPOCH`. An empty name stands for no epoch.
pub fn read_epoch(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    let name = builder.intern(&read_string(scanner)?);
    if !name.is_empty()
        && let Some(options) = last_start_options(builder)
    {
        if options.epoch.is_some() {
            refuse!("the step already has an @EPOCH");
        }
        options.epoch = Some(name);
    }
    Ok(())
}

/// The options of the last step. There are none if the line of that step was faulty.
fn last_start_options(builder: &mut SequenceBuilder) -> Option<&mut StartOptions> {
    match &mut builder.sequence.steps.last_mut()?.kind {
        StepKind::Activate(options) | StepKind::Load(options) => Some(options),
        _ => None,
    }
}

/// Skips any JSON value.
fn skip_metadata_value(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    if matches!(scanner.peek(), Some('{' | '[')) {
        scanner.json_text()?;
    } else if scanner.peek_word() == "null" {
        scanner.word();
    } else {
        skip_literal(scanner, builder)?;
    }
    Ok(())
}

/// Skips a number, a boolean or a string.
fn skip_literal(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    if let Argument::Variable(word) = read_scalar(scanner, builder)? {
        refuse!("put the text `{}` in double quotes", shown(&word));
    }
    Ok(())
}
