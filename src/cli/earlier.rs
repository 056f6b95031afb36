//! Sets aside the results that an earlier run has left under the names that this run will write.
//!
//! If a run is refused or killed, an earlier passing report or uplink must not be taken for its
//! result. So such a file is renamed ("superseded") before the run starts. A file is renamed only
//! if its contents show that Flatsat wrote it.
//!
//! An *uplink* is the file of command bytes that `validate --uplink` writes. The *guard* keeps a
//! command's outputs from overwriting its inputs, so each output is claimed from it first.

use std::path::{Path, PathBuf};

use flatsat_base::files::{self, guard};
use flatsat_base::{Error, Result};

/// A file is recognised by this many bytes at its start.
const RECOGNISED_BYTES: u64 = 512;

/// Texts that are all found at the start of an HTML report.
const PAGE_MARKS: &[&str] = &[
    "<!doctype html>",
    "default-src 'none'; script-src 'sha256-",
    "form-action 'none'",
];

/// The start of a JUnit report.
const JUNIT_MARKS: &[&str] = &["<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\""];

/// Texts that are all found in a checkpoint's header.
const CHECKPOINT_MARKS: &[&str] = &["format", "flatsat checkpoint", "version"];

/// The file in which `--uplink` writes an uplink's checksum.
fn checksum_file(uplink: &Path) -> PathBuf {
    uplink.with_added_extension("sha256")
}

/// Whether `file` is an uplink that Flatsat wrote: it has a checksum file beside it, whose text is
/// exactly what `--uplink` would write for it.
fn is_uplink(file: &Path) -> bool {
    let checksum = files::first_bytes(&checksum_file(file), RECOGNISED_BYTES);
    if checksum.is_empty() || !file.is_file() {
        return false;
    }
    let hash = files::sha256_of(&files::first_bytes(file, files::MAX_FILE_SIZE));
    let name = file.file_name().unwrap_or_default().display();
    checksum == format!("{hash}  {name}\n").as_bytes()
}

/// Claims the names of an uplink and its checksum as outputs, and sets any earlier pair aside.
pub fn supersede_uplink(file: &Path) -> Result<()> {
    let checksum = checksum_file(file);
    guard::claim_all([file, &checksum])?;
    if is_uplink(file) {
        // The checksum is renamed first. If the process is killed between the two, the old uplink
        // is then left without a checksum, and cannot pass for a good one.
        guard::set_aside(&[&checksum, file])?;
    }
    Ok(())
}

/// Sets `file` aside if it is an earlier HTML report.
pub fn supersede_page(file: &Path) -> Result<()> {
    supersede_if_marked(file, PAGE_MARKS)
}

/// Sets `file` aside if it is an earlier JUnit report.
pub fn supersede_junit(file: &Path) -> Result<()> {
    supersede_if_marked(file, JUNIT_MARKS)
}

/// Sets `file` aside if it is an earlier checkpoint.
pub fn supersede_checkpoint(file: &Path) -> Result<()> {
    supersede_if_marked(file, CHECKPOINT_MARKS)
}

fn supersede_if_marked(file: &Path, marks: &[&str]) -> Result<()> {
    let start = files::decode_text(&files::first_bytes(file, RECOGNISED_BYTES));
    if marks.iter().all(|mark| start.contains(mark)) {
        guard::set_aside(&[file])?;
    }
    Ok(())
}

/// Sets aside the earlier results of a `validate` or a `test` whose command line cannot be parsed.
///
/// `words` is that command line. The result files are found by their options alone.
pub fn supersede_results_of_words(words: &[String]) -> Result<()> {
    let gives_a_verdict = words
        .iter()
        .any(|word| word == "validate" || word == "test");
    if !gives_a_verdict {
        return Ok(());
    }

    // `--report=a.html` means the same as `--report a.html`.
    let mut words = words.iter().flat_map(|word| word.splitn(2, '='));
    let mut results = Vec::new();
    while let Some(word) = words.next() {
        if ["--uplink", "--report", "--junit", "--save-end"].contains(&word) {
            if let Some(file) = words.next() {
                results.push((word, Path::new(file)));
            }
        } else {
            // Any other word may name an input. `--load` has its file after `NAME=`.
            let file = word.split_once('=').map_or(word, |(_memory, file)| file);
            guard::note_input(Path::new(file))?;
        }
    }

    let errors = results
        .into_iter()
        .filter_map(|(option, file)| supersede_result(option, file).err());
    Error::gather(errors)
}

/// Sets aside the earlier result that the command line's `option` would write to `file`.
fn supersede_result(option: &str, file: &Path) -> Result<()> {
    if option == "--uplink" {
        return supersede_uplink(file);
    }
    guard::claim_all([file])?;
    match option {
        "--report" => supersede_page(file),
        "--junit" => supersede_junit(file),
        _ => supersede_checkpoint(file),
    }
}
