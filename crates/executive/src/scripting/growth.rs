//! Bounded forms of Rhai's functions that could ask for any amount of memory in one operation.

use rhai::{Array, Blob, Dynamic, Engine, INT, ImmutableString, Map, NativeCallContext};

use super::limits::{check_size, refuse_next_operation};
use super::{ScriptResult, throw};

fn fits(bytes: usize) -> ScriptResult {
    check_size(bytes).map_err(throw)
}

/// The bytes that an item of text takes in an array, besides its characters.
const PIECE_SIZE: usize = 64;

/// `length` as a count, if so many items of `size` bytes are within the limit.
fn count(length: INT, size: usize) -> ScriptResult<usize> {
    let length = usize::try_from(length).unwrap_or(0);
    fits(length.saturating_mul(size))?;
    Ok(length)
}

/// The bytes that a copy of `value` takes, roughly. Copies share their text, which is counted only `with_text`.
fn weight(value: &Dynamic, with_text: bool) -> usize {
    let inner = if let Ok(array) = value.as_array_ref() {
        array.iter().map(|item| weight(item, with_text)).sum()
    } else if let Ok(map) = value.as_map_ref() {
        map.values()
            .map(|item| size_of::<[usize; 8]>() + weight(item, with_text))
            .sum()
    } else if let Ok(text) = value.as_immutable_string_ref() {
        if with_text { text.len() } else { 0 }
    } else {
        value.as_blob_ref().map_or(0, |blob| blob.len())
    };
    size_of::<Dynamic>() + inner
}

/// Refuses a value that would pass the limit if it were written out.
pub fn fits_as_text(value: &Dynamic) -> flatsat_base::Result<()> {
    check_size(weight(value, true))
}

/// As in Rhai, empty text is one piece.
fn pieces<'a>(parts: impl Iterator<Item = &'a str>, text: &str) -> ScriptResult<Array> {
    if text.is_empty() {
        return Ok(vec![text.into()]);
    }
    parts
        .enumerate()
        .map(|(index, part)| fits(index * PIECE_SIZE).map(|()| part.into()))
        .collect()
}

pub fn register(engine: &mut Engine) {
    register_filling(engine);
    register_splitting(engine);
    register_writing(engine);
}

/// Items with their labels, as Rhai writes them. It would answer an error here by writing them all regardless.
fn written(context: &NativeCallContext, items: Vec<(String, &mut Dynamic)>) -> String {
    if let Err(error) = check_size(items.iter().map(|(_, item)| weight(item, true)).sum()) {
        refuse_next_operation();
        return error.to_string();
    }
    let write = |(label, item): (String, &mut Dynamic)| match context.call_native_fn_raw(
        "to_debug",
        true,
        &mut [item],
    ) {
        Ok(text) => format!("{label}{text}"),
        Err(_) => format!("{label}{item:?}"),
    };
    Vec::from_iter(items.into_iter().map(write)).join(", ")
}

fn register_writing(engine: &mut Engine) {
    for name in ["print", "debug", "to_string", "to_debug"] {
        engine.register_fn(name, |context: NativeCallContext, array: &mut Array| {
            format!(
                "[{}]",
                written(
                    &context,
                    array.iter_mut().map(|item| (String::new(), item)).collect()
                )
            )
        });
        engine.register_fn(name, |context: NativeCallContext, map: &mut Map| {
            format!(
                "#{{{}}}",
                written(
                    &context,
                    map.iter_mut()
                        .map(|(key, item)| (format!("{key:?}: "), item))
                        .collect()
                )
            )
        });
    }
    engine.register_fn("to_json", |map: Map| -> ScriptResult<_> {
        fits(map.values().map(|item| weight(item, true)).sum())?;
        Ok(rhai::format_map_as_json(&map))
    });
}

fn register_splitting(engine: &mut Engine) {
    let most = |segments: INT| usize::try_from(segments).unwrap_or(0).max(1);
    engine
        .register_fn("to_array", |blob: Blob| -> ScriptResult<Array> {
            fits(blob.len() * size_of::<Dynamic>())?;
            Ok(blob
                .into_iter()
                .map(|byte| INT::from(byte).into())
                .collect())
        })
        .register_fn("to_chars", |text: &str| -> ScriptResult<Array> {
            fits(text.chars().count() * size_of::<Dynamic>())?;
            Ok(text.chars().map(Dynamic::from).collect())
        })
        .register_fn("split", |text: &str| pieces(text.split_whitespace(), text))
        .register_fn("split", |text: &str, at: &str| pieces(text.split(at), text))
        .register_fn("split", |text: &str, at: char| pieces(text.split(at), text))
        .register_fn("split", move |text: &str, at: &str, n: INT| {
            pieces(text.splitn(most(n), at), text)
        })
        .register_fn("split", move |text: &str, at: char, n: INT| {
            pieces(text.splitn(most(n), at), text)
        })
        .register_fn("split_rev", |text: &str, at: &str| {
            pieces(text.rsplit(at), text)
        })
        .register_fn("split_rev", |text: &str, at: char| {
            pieces(text.rsplit(at), text)
        })
        .register_fn("split_rev", move |text: &str, at: &str, n: INT| {
            pieces(text.rsplitn(most(n), at), text)
        })
        .register_fn("split_rev", move |text: &str, at: char, n: INT| {
            pieces(text.rsplitn(most(n), at), text)
        });
}

fn register_filling(engine: &mut Engine) {
    fn pad_text(text: &mut ImmutableString, length: INT, padding: &str) -> ScriptResult {
        let missing = count(length, size_of::<char>())?.saturating_sub(text.chars().count());
        text.make_mut()
            .extend(padding.chars().cycle().take(missing));
        Ok(())
    }
    fn replace(text: &mut ImmutableString, old: &str, new: &str) -> ScriptResult {
        fits(text.matches(old).count().saturating_mul(new.len()))?;
        *text = text.as_str().replace(old, new).into();
        Ok(())
    }
    engine
        .register_fn("blob", |length: INT| {
            count(length, 1).map(|length| vec![0u8; length])
        })
        .register_fn("blob", |length: INT, byte: INT| {
            count(length, 1).map(|length| vec![byte as u8; length])
        })
        .register_fn("pad", |blob: &mut Blob, length: INT, byte: INT| {
            count(length, 1).map(|length| blob.resize(length.max(blob.len()), byte as u8))
        })
        .register_fn("pad", |array: &mut Array, length: INT, item: Dynamic| {
            count(length, weight(&item, false))
                .map(|length| array.resize(length.max(array.len()), item))
        })
        .register_fn("pad", pad_text)
        .register_fn(
            "pad",
            |text: &mut ImmutableString, length: INT, padding: char| {
                pad_text(text, length, &padding.to_string())
            },
        )
        .register_fn("replace", replace)
        .register_fn(
            "replace",
            |text: &mut ImmutableString, old: char, new: &str| replace(text, &old.to_string(), new),
        );
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_gives_what_rhais_own_does(pieces in prop::collection::vec(prop::sample::select(&["a", " ", ",", "é"][..]), 0..7), n in -1..4) {
            let script = format!(
                r#"const T = "{}"; const N = {n}; const M = #{{ "a b": [T, 'c', 1.0, (), []], b: #{{}}, c: T.to_blob() }};
                [T.split(), T.split(""), T.split(", "), T.split(','), T.split("", N), T.split(',', N), T.split(N), T.split_rev(""),
                 T.split_rev(','), T.split_rev("a", N), T.split_rev(',', N), T.to_chars(), T.to_blob().to_array(),
                 `${{M}}`, M.to_string(), M.to_json(), "" + [T, M]].to_debug()"#,
                pieces.concat()
            );
            let mut bounded = rhai::Engine::new();
            super::register(&mut bounded);
            prop_assert_eq!(bounded.eval::<String>(&script).unwrap(), rhai::Engine::new().eval::<String>(&script).unwrap());
        }
    }
}
