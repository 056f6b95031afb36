//! Errors into Rhai and out of it, with their file and line.

use std::any::type_name;
use std::path::{Path, PathBuf};

use rhai::{Dynamic, Engine, EvalAltResult, NativeCallContext, Position};

use super::growth::fits_as_text;
use super::limits;
use super::monitors::{Condition, Input};
use flatsat_base::{Error, SourceLocation, files};

/// What a script function returns.
pub type Outcome<T = ()> = Result<T, Box<EvalAltResult>>;

pub fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Error>("Error");
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |error: &mut Error| error.to_string());
    }
    let check = |holds: bool, message: &str| -> Outcome {
        if holds {
            Ok(())
        } else {
            Err(Error::finding(message).into())
        }
    };
    engine.register_fn("assert", move |holds: bool| {
        check(holds, "assertion failed")
    });
    engine.register_fn("assert", move |holds: bool, message: &str| {
        check(holds, &format!("assertion failed: {message}"))
    });
    // Rhai's own would drop the status, and so pass a script that means to fail.
    engine.register_fn("exit", |status: Dynamic| -> Outcome {
        let failure = Dynamic::from(Error::finding(format!(
            "the script ended with `exit({status:?})`"
        )));
        let (passed, failed) = (EvalAltResult::Exit, EvalAltResult::ErrorTerminated);
        Err(if status.as_int() == Ok(0) {
            passed(Dynamic::UNIT, Position::NONE)
        } else {
            failed(failure, Position::NONE)
        }
        .into())
    });
}

/// The script that is calling.
pub fn file_of(context: &NativeCallContext) -> PathBuf {
    context.call_source().unwrap_or_default().into()
}

/// The line that is calling.
pub fn place_of(context: &NativeCallContext) -> Option<SourceLocation> {
    Some(SourceLocation {
        file: file_of(context),
        line: context.call_position().line()?,
    })
}

/// An error of Rhai's as one of ours, at the innermost line that it names, or else at `place`.
pub fn explain(
    engine: &Engine,
    mut error: EvalAltResult,
    file: &Path,
    mut place: Option<SourceLocation>,
) -> Error {
    let mut file = file.to_owned();
    let explained = loop {
        if let Some(line) = error.take_position().line() {
            place = Some(SourceLocation {
                file: file.clone(),
                line,
            });
        }
        error = match error {
            EvalAltResult::ErrorInFunctionCall(_, source, inner, _)
            | EvalAltResult::ErrorInModule(source, inner, _) => {
                if !source.is_empty() {
                    file = source.into();
                }
                *inner
            }
            EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => {
                break value.try_cast_result().unwrap_or_else(|thrown| {
                    fits_as_text(&thrown)
                        .err()
                        .unwrap_or_else(|| Error::new(thrown.to_string()))
                });
            }
            EvalAltResult::ErrorFunctionNotFound(signature, _) => {
                break no_such_function(engine, &file, &signature);
            }
            EvalAltResult::ErrorMismatchDataType(wanted, found, _) => {
                break wrong_type(engine.map_type_name(&wanted), engine.map_type_name(&found));
            }
            EvalAltResult::Exit(..) => {
                break Error::new("`exit` ends a script; a monitor, event or element can `halt`");
            }
            other => {
                break Error::new(limits::explain(&other).unwrap_or_else(|| other.to_string()));
            }
        };
    };
    // Rhai's conversions know a type only by its name in Rust.
    let explained = [
        type_name::<Condition>(),
        type_name::<Input>(),
        type_name::<Error>(),
    ]
    .into_iter()
    .fold(explained, |error, name| {
        error.replacing(name, engine.map_type_name(name))
    });
    match place {
        Some(place) => explained.or_at(&place),
        // Rhai gives a few errors no position.
        None if explained
            .problems()
            .iter()
            .all(|problem| problem.place.is_none()) =>
        {
            explained.about(file.display())
        }
        None => explained,
    }
}

fn wrong_type(wanted: &str, found: &str) -> Error {
    let advice = match (wanted, found) {
        ("bool", "Condition") => {
            ": join conditions with `&` and `|`, not `&&` and `||`; in an `if`, use `peek`"
        }
        _ => "",
    };
    Error::new(format!("expected {wanted}, not {found}{advice}"))
}

/// The names of the functions that a script defines. A pipe cannot be read a second time.
fn functions_in(engine: &Engine, file: &Path) -> Vec<String> {
    let script = file
        .is_file()
        .then(|| engine.compile(files::read_text(file).ok()?).ok())
        .flatten();
    script
        .iter()
        .flat_map(|script| script.iter_functions())
        .map(|function| function.name.into())
        .collect()
}

fn no_such_function(engine: &Engine, file: &Path, signature: &str) -> Error {
    let name = signature.split(" (").next().unwrap_or(signature);
    let own = functions_in(engine, file);
    let known = |standard| {
        let native = engine.collect_fn_metadata(
            None,
            |function| Some(function.metadata.name.to_string()),
            standard,
        );
        [native, own.clone()].concat()
    };
    if known(true).iter().any(|other| other == name)
        || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        let types = signature.replace("&str | ImmutableString | String", "text");
        Error::new(format!("no function takes these arguments: {types}"))
    } else {
        Error::unknown("function", name, known(false))
            .about(format!("no function fits `{name}` and its arguments"))
    }
}
