//! Errors on their way into Rhai and out of it, with their file and line.
//!
//! One of Flatsat's errors is thrown into a script as a value, which the script can catch. If it
//! does not, the same error comes out again at the other end.
//!
//! A *script function* is a Rust function that scripts can call. A *finding* is an error that says
//! that a check has failed, as opposed to one about bad input.

use std::any::type_name;
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, SourceLocation, files};
use rhai::{Dynamic, Engine, EvalAltResult, NativeCallContext, Position};

use super::bounded::fits_as_text;
use super::limits;
use crate::subscriptions::{Condition, MonitorInput};

/// What a script function returns to Rhai.
pub type ScriptResult<T = ()> = Result<T, Box<EvalAltResult>>;

/// An error as an exception in a script.
pub fn throw(error: Error) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
}

/// The body of a script function that can fail, and that does not need the simulation. An error of
/// `body` is thrown into the script.
pub fn throwing<T>(body: impl FnOnce() -> Result<T>) -> ScriptResult<T> {
    body().map_err(throw)
}

/// The script that is calling a script function.
pub fn calling_script(context: &NativeCallContext) -> PathBuf {
    context.call_source().unwrap_or_default().into()
}

/// The line that is calling a script function.
pub fn calling_line(context: &NativeCallContext) -> Option<SourceLocation> {
    Some(SourceLocation {
        file: calling_script(context),
        line: context.call_position().line()?,
    })
}

/// The path of a file that the calling script has named, relative to the script's folder.
pub fn beside_script(context: &NativeCallContext, file: &str) -> PathBuf {
    files::beside(&calling_script(context), file)
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Error>("Error");
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |error: &mut Error| error.to_string());
    }
    engine.register_fn("assert", |holds: bool| assert(holds, "assertion failed"));
    engine.register_fn("assert", |holds: bool, message: &str| {
        assert(holds, &format!("assertion failed: {message}"))
    });
    engine.register_fn("exit", exit);
}

fn assert(holds: bool, message: &str) -> ScriptResult {
    if holds {
        return Ok(());
    }
    Err(throw(Error::finding(message)))
}

/// Replaces Rhai's own `exit`, which ignores the status. With that, a script that called `exit(1)`
/// would count as a success.
fn exit(status: Dynamic) -> ScriptResult {
    if status.as_int() == Ok(0) {
        return Err(EvalAltResult::Exit(Dynamic::UNIT, Position::NONE).into());
    }
    let failure = Error::finding(format!("the script ended with `exit({status:?})`"));
    // A script cannot catch a termination.
    Err(EvalAltResult::ErrorTerminated(Dynamic::from(failure), Position::NONE).into())
}

/// Converts an error that Rhai has raised in `file` into one of Flatsat's. Its line is that of the
/// innermost call which has one, or else `location`.
pub(super) fn explain(
    engine: &Engine,
    mut error: EvalAltResult,
    file: &Path,
    mut location: Option<SourceLocation>,
) -> Error {
    let mut file = file.to_owned();
    let innermost = loop {
        if let Some(line) = error.take_position().line() {
            let file = file.clone();
            location = Some(SourceLocation { file, line });
        }
        match error {
            EvalAltResult::ErrorInFunctionCall(_, source, inner, _)
            | EvalAltResult::ErrorInModule(source, inner, _) => {
                if !source.is_empty() {
                    file = source.into();
                }
                error = *inner;
            }
            innermost => break innermost,
        }
    };

    let mut explained = reword(engine, innermost, &file);
    // Rhai's conversions know a type only by its name in Rust.
    let rust_names = [
        type_name::<Condition>(),
        type_name::<MonitorInput>(),
        type_name::<Error>(),
    ];
    for rust_name in rust_names {
        explained = explained.replacing(rust_name, engine.map_type_name(rust_name));
    }

    if let Some(location) = location {
        return explained.or_at(&location);
    }
    // Rhai gives a few errors no position, and those at least get their file.
    let problems = explained.problems();
    if problems.iter().all(|problem| problem.location.is_none()) {
        return explained.about(file.display());
    }
    explained
}

fn reword(engine: &Engine, error: EvalAltResult, file: &Path) -> Error {
    match error {
        EvalAltResult::ErrorRuntime(thrown, _) | EvalAltResult::ErrorTerminated(thrown, _) => {
            match thrown.try_cast_result::<Error>() {
                Ok(error) => error,
                Err(value) => match fits_as_text(&value) {
                    Ok(()) => Error::new(value.to_string()),
                    Err(too_large) => too_large,
                },
            }
        }
        EvalAltResult::ErrorFunctionNotFound(signature, _) => {
            no_such_function(engine, file, &signature)
        }
        EvalAltResult::ErrorMismatchDataType(wanted, found, _) => {
            wrong_type(engine.map_type_name(&wanted), engine.map_type_name(&found))
        }
        EvalAltResult::Exit(..) => {
            Error::new("`exit` ends a script; a monitor, event or element can `halt`")
        }
        error => limits::explain(&error).unwrap_or_else(|| Error::new(error.to_string())),
    }
}

fn wrong_type(wanted: &str, found: &str) -> Error {
    let advice = if wanted == "bool" && found == "Condition" {
        ": join conditions with `&` and `|`, not `&&` and `||`; in an `if`, use `peek`"
    } else {
        ""
    };
    Error::new(format!("expected {wanted}, not {found}{advice}"))
}

/// The error for a call that fits no function. `signature` is as in `peek (i64, i64)`.
fn no_such_function(engine: &Engine, file: &Path, signature: &str) -> Error {
    let name = signature.split(" (").next().unwrap_or(signature);
    let defined_by_script = functions_in(engine, file);
    let known_names = |includes_standard_library: bool| {
        let mut names = engine.collect_fn_metadata(
            None,
            |function| Some(function.metadata.name.to_string()),
            includes_standard_library,
        );
        names.extend(defined_by_script.iter().cloned());
        // Rhai's order changes from run to run, and of equally near names the first is suggested.
        names.sort();
        names
    };
    let is_operator = !name
        .chars()
        .all(|character| character.is_alphanumeric() || character == '_');
    if is_operator || known_names(true).iter().any(|known| known == name) {
        let types = signature.replace("&str | ImmutableString | String", "text");
        return Error::new(format!("no function takes these arguments: {types}"));
    }
    Error::unknown("function", name, known_names(false))
        .about(format!("no function fits `{name}` and its arguments"))
}

/// The names of the functions that a script defines.
fn functions_in(engine: &Engine, file: &Path) -> Vec<String> {
    // A pipe cannot be read a second time.
    if file.is_file()
        && let Ok(text) = files::read_text(file)
        && let Ok(script) = engine.compile(text)
    {
        let functions = script.iter_functions();
        return functions.map(|function| function.name.into()).collect();
    }
    Vec::new()
}
