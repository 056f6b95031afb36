//! Bounded forms of those of Rhai's functions that can ask for any amount of memory at once.
//!
//! The heap is measured before each operation of a script, which stops one that grows step by step.
//! These functions could exhaust the host within a single operation, so they check the size of
//! their result first. Otherwise each does just what Rhai's own does.
//!
//! Rhai's own limits on size would cover most of them. But once any of those limits is set, Rhai
//! walks the whole of an array after each `push`, so filling one takes quadratic time.

use flatsat_base::Result;
use rhai::{Array, Blob, Dynamic, Engine, INT, ImmutableString, Map, NativeCallContext};

use super::limits::{check_size, refuse_next_operation};
use super::{ScriptResult, throw, throwing};

/// The bytes that a piece of text takes in an array, besides its characters.
const BYTES_PER_PIECE: usize = 64;

/// The bytes that an entry of a map takes, besides its value.
const BYTES_PER_MAP_ENTRY: usize = 64;

pub(super) fn register(engine: &mut Engine) {
    register_filling(engine);
    register_splitting(engine);
    register_writing(engine);
}

/// Refuses a script's value that would pass the limit of memory if it were written out as text.
pub fn fits_as_text(value: &Dynamic) -> Result<()> {
    check_size(bytes_of(value, Text::Copied))
}

/// What becomes of the text within a value.
#[derive(Clone, Copy)]
enum Text {
    /// A copy of the value shares it.
    Shared,
    /// It is written out, as often as it occurs.
    Copied,
}

/// Roughly the bytes that a copy of `value` takes.
fn bytes_of(value: &Dynamic, text: Text) -> usize {
    let contents = if let Ok(array) = value.as_array_ref() {
        array.iter().map(|item| bytes_of(item, text)).sum()
    } else if let Ok(map) = value.as_map_ref() {
        let entry_bytes = |item| BYTES_PER_MAP_ENTRY + bytes_of(item, text);
        map.values().map(entry_bytes).sum()
    } else if let Ok(blob) = value.as_blob_ref() {
        blob.len()
    } else if let (Text::Copied, Ok(string)) = (text, value.as_immutable_string_ref()) {
        string.len()
    } else {
        0
    };
    size_of::<Dynamic>() + contents
}

/// Converts `length` to a count. It fails if that many items, of `item_bytes` each, would pass the
/// limit of memory. As in Rhai, a negative length is zero.
fn checked_count(length: INT, item_bytes: usize) -> ScriptResult<usize> {
    let count = usize::try_from(length).unwrap_or(0);
    check_size(count.saturating_mul(item_bytes)).map_err(throw)?;
    Ok(count)
}

fn register_filling(engine: &mut Engine) {
    engine.register_fn("blob", |length: INT| new_blob(length, 0));
    engine.register_fn("blob", new_blob);
    engine.register_fn("pad", pad_blob);
    engine.register_fn("pad", pad_array);
    engine.register_fn("pad", pad_text);
    engine.register_fn(
        "pad",
        |text: &mut ImmutableString, length: INT, padding: char| {
            pad_text(text, length, &padding.to_string())
        },
    );
    engine.register_fn("replace", replace);
    engine.register_fn(
        "replace",
        |text: &mut ImmutableString, old: char, new: &str| replace(text, &old.to_string(), new),
    );
}

fn new_blob(length: INT, byte: INT) -> ScriptResult<Blob> {
    Ok(vec![byte as u8; checked_count(length, 1)?])
}

fn pad_blob(blob: &mut Blob, length: INT, byte: INT) -> ScriptResult {
    let length = checked_count(length, 1)?;
    blob.resize(length.max(blob.len()), byte as u8);
    Ok(())
}

fn pad_array(array: &mut Array, length: INT, item: Dynamic) -> ScriptResult {
    let length = checked_count(length, bytes_of(&item, Text::Shared))?;
    array.resize(length.max(array.len()), item);
    Ok(())
}

fn pad_text(text: &mut ImmutableString, length: INT, padding: &str) -> ScriptResult {
    let length = checked_count(length, size_of::<char>())?;
    let missing = length.saturating_sub(text.chars().count());
    let padding = padding.chars().cycle().take(missing);
    text.make_mut().extend(padding);
    Ok(())
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> ScriptResult {
    let added_bytes = text.matches(old).count().saturating_mul(new.len());
    check_size(added_bytes).map_err(throw)?;
    *text = text.as_str().replace(old, new).into();
    Ok(())
}

/// Registers the functions that split a blob or a text into an array. An item of an array takes
/// many times the memory of the byte or character that it was made from.
fn register_splitting(engine: &mut Engine) {
    engine.register_fn("to_array", |blob: Blob| -> ScriptResult<Array> {
        checked_count(blob.len() as INT, size_of::<Dynamic>())?;
        let items = blob.into_iter().map(|byte| Dynamic::from_int(byte.into()));
        Ok(items.collect())
    });
    engine.register_fn("to_chars", |text: &str| -> ScriptResult<Array> {
        checked_count(text.chars().count() as INT, size_of::<Dynamic>())?;
        Ok(text.chars().map(Dynamic::from).collect())
    });

    engine.register_fn("split", |text: &str| pieces(text, text.split_whitespace()));
    engine.register_fn("split", |text: &str, at: &str| pieces(text, text.split(at)));
    engine.register_fn("split", |text: &str, at: char| pieces(text, text.split(at)));
    engine.register_fn("split", |text: &str, at: &str, limit: INT| {
        pieces(text, text.splitn(at_least_one(limit), at))
    });
    engine.register_fn("split", |text: &str, at: char, limit: INT| {
        pieces(text, text.splitn(at_least_one(limit), at))
    });
    engine.register_fn("split_rev", |text: &str, at: &str| {
        pieces(text, text.rsplit(at))
    });
    engine.register_fn("split_rev", |text: &str, at: char| {
        pieces(text, text.rsplit(at))
    });
    engine.register_fn("split_rev", |text: &str, at: &str, limit: INT| {
        pieces(text, text.rsplitn(at_least_one(limit), at))
    });
    engine.register_fn("split_rev", |text: &str, at: char, limit: INT| {
        pieces(text, text.rsplitn(at_least_one(limit), at))
    });
}

fn at_least_one(count: INT) -> usize {
    usize::try_from(count).unwrap_or(0).max(1)
}

/// The `parts` into which `text` has been split, as an array. As in Rhai, empty text is one piece.
fn pieces<'a>(text: &str, parts: impl Iterator<Item = &'a str>) -> ScriptResult<Array> {
    if text.is_empty() {
        return Ok(vec![text.into()]);
    }
    let mut pieces = Array::new();
    for part in parts {
        check_size(pieces.len() * BYTES_PER_PIECE).map_err(throw)?;
        pieces.push(part.into());
    }
    Ok(pieces)
}

/// Registers the functions that turn an array or a map into text. The items of a small array can
/// all share one huge text, and the result would have a copy of it for each item.
fn register_writing(engine: &mut Engine) {
    for name in ["print", "debug", "to_string", "to_debug"] {
        engine.register_fn(name, |context: NativeCallContext, array: &mut Array| {
            let items = array.iter_mut().map(|item| (String::new(), item));
            format!("[{}]", write_items(&context, items.collect()))
        });
        engine.register_fn(name, |context: NativeCallContext, map: &mut Map| {
            let entries = map.iter_mut();
            let items = entries.map(|(key, item)| (format!("{key:?}: "), item));
            format!("#{{{}}}", write_items(&context, items.collect()))
        });
    }
    engine.register_fn("to_json", |map: Map| {
        throwing(|| {
            check_size(map.values().map(|item| bytes_of(item, Text::Copied)).sum())?;
            Ok(rhai::format_map_as_json(&map))
        })
    });
}

/// Writes items, each after its label, with commas between them.
fn write_items(context: &NativeCallContext, items: Vec<(String, &mut Dynamic)>) -> String {
    let sizes = items.iter().map(|(_, item)| bytes_of(item, Text::Copied));
    if let Err(error) = check_size(sizes.sum()) {
        // If this function returned an error, Rhai would ignore it and write out all the items
        // itself. So the script is stopped at its next operation instead.
        refuse_next_operation();
        return error.to_string();
    }
    let mut texts = Vec::new();
    for (label, item) in items {
        let first_is_reference = true;
        texts.push(
            match context.call_native_fn_raw("to_debug", first_is_reference, &mut [item]) {
                Ok(text) => format!("{label}{text}"),
                Err(_) => format!("{label}{item:?}"),
            },
        );
    }
    texts.join(", ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Calls that use the constants `TEXT`, `LIMIT` and `MAP`.
    const CALLS: &str = r#"[
        TEXT.split(), TEXT.split(""), TEXT.split(", "), TEXT.split(','), TEXT.split(LIMIT),
        TEXT.split("", LIMIT), TEXT.split(',', LIMIT),
        TEXT.split_rev(""), TEXT.split_rev(','),
        TEXT.split_rev("a", LIMIT), TEXT.split_rev(',', LIMIT),
        TEXT.to_chars(), TEXT.to_blob().to_array(),
        `${MAP}`, MAP.to_string(), MAP.to_json(), "" + [TEXT, MAP],
    ].to_debug()"#;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 40,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_bounded_function_gives_what_rhai_gives(text in "[a ,é]{0,6}", limit in -1..4) {
            let script = format!(
                r#"const TEXT = "{text}";
                const LIMIT = {limit};
                const MAP = #{{ "a b": [TEXT, 'c', 1.0, (), []], b: #{{}}, c: TEXT.to_blob() }};
                {CALLS}"#
            );
            let mut bounded = rhai::Engine::new();
            super::register(&mut bounded);

            let expected = rhai::Engine::new().eval::<String>(&script).unwrap();
            prop_assert_eq!(bounded.eval::<String>(&script).unwrap(), expected);
        }
    }
}
