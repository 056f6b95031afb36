//! Fuzzes the reader of input files that `READER` names. One binary serves all the readers, as each
//! binary would take minutes to link.

#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<String> =
    LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));
static FOLDER: LazyLock<tempfile::TempDir> =
    LazyLock::new(|| tempfile::tempdir().expect("there is a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = flatsat::fuzzing::read(&READER, bytes, FOLDER.path()) {
        // An error is a proper answer, but formatting it must not panic either.
        drop(error.to_string());
    }
});
