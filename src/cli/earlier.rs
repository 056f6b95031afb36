//! Recognising what an earlier run has left where this one is to write. Only such a file is ever set aside.

use std::path::{Path, PathBuf};

use flatsat_base::files::{self, guard};
use flatsat_base::{Error, Result};

/// Bytes at the start of a file by which it is recognised.
const OPENING: u64 = 512;

pub fn checksum_file(uplink: &Path) -> PathBuf {
    uplink.with_added_extension("sha256")
}

/// Whether the file has beside it just the checksum that `--uplink` would have written.
fn is_uplink(file: &Path) -> bool {
    let checksum = files::opening(&checksum_file(file), OPENING);
    if checksum.is_empty() || !file.is_file() {
        return false;
    }
    let hash = files::sha256_of(&files::opening(file, files::MAX_FILE_SIZE));
    checksum
        == format!(
            "{hash}  {}\n",
            file.file_name().unwrap_or_default().display()
        )
        .as_bytes()
}

/// Claims an uplink and its checksum, and sets any earlier pair aside.
pub fn supersede_uplink(file: &Path) -> Result<()> {
    let checksum = checksum_file(file);
    guard::claim_all([file, &checksum])?;
    // The checksum goes first, so that nothing verifies if the process is killed between the two.
    if is_uplink(file) {
        guard::set_aside(&[&checksum, file])
    } else {
        Ok(())
    }
}

fn supersede_if_it_has(file: &Path, marks: &[&str]) -> Result<()> {
    let opening = files::decode(&files::opening(file, OPENING));
    if marks.iter().all(|mark| opening.contains(mark)) {
        guard::set_aside(&[file])
    } else {
        Ok(())
    }
}

pub fn supersede_page(file: &Path) -> Result<()> {
    supersede_if_it_has(
        file,
        &[
            "<!doctype html>",
            "default-src 'none'; script-src 'sha256-",
            "form-action 'none'",
        ],
    )
}

pub fn supersede_junit(file: &Path) -> Result<()> {
    supersede_if_it_has(
        file,
        &["<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\""],
    )
}

pub fn supersede_checkpoint(file: &Path) -> Result<()> {
    supersede_if_it_has(file, &["format", "flatsat checkpoint", "version"])
}

/// Sets aside the earlier results of a `validate` or a `test` whose command line cannot be parsed.
pub fn supersede_results_of_words(words: &[String]) -> Result<()> {
    if !words
        .iter()
        .any(|word| word == "validate" || word == "test")
    {
        return Ok(());
    }
    let mut parts = words.iter().flat_map(|word| word.splitn(2, '='));
    let mut results = Vec::new();
    while let Some(part) = parts.next() {
        if ["--uplink", "--report", "--junit", "--save-end"].contains(&part) {
            results.extend(parts.next().map(|file| (part, Path::new(file))));
        } else {
            // Any other word may be an input, and `--load` has its file after a memory's name.
            guard::note_input(Path::new(
                part.split_once('=').map_or(part, |(_, file)| file),
            ))?;
        }
    }
    let supersede = |(option, file): (&str, &Path)| match option {
        "--uplink" => supersede_uplink(file),
        "--report" => guard::claim_all([file]).and_then(|()| supersede_page(file)),
        "--junit" => guard::claim_all([file]).and_then(|()| supersede_junit(file)),
        _ => guard::claim_all([file]).and_then(|()| supersede_checkpoint(file)),
    };
    Error::gather(
        results
            .into_iter()
            .filter_map(|result| supersede(result).err()),
    )
}
