//! What the unit tests of several formats share.

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};
use tempfile::NamedTempFile;

use crate::dictionary::Dictionary;
use crate::sequence::{self, Command};

/// Makes a property test try the same cases on every run.
pub fn fixed_seed() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1802),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The commands of a sequence, all of whose steps must be ones that a simulation can carry out. The
/// file's name chooses the format.
pub fn commands_of(file_name: &str, text: &str) -> Vec<Command> {
    let sequence = sequence::parse(Path::new(file_name), text).unwrap();
    let (commands, refusals) = sequence.commands_to_fly();
    assert_eq!(refusals, []);
    commands
}

/// A dictionary, and the temporary file from which it reads its packets again when they are needed.
pub struct DictionaryFile {
    pub dictionary: Dictionary,
    _file: NamedTempFile,
}

/// The dictionary in a file that has this text.
pub fn dictionary_of(text: &str) -> DictionaryFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut dictionary = Dictionary::default();
    dictionary.read(file.path()).unwrap();
    DictionaryFile {
        dictionary,
        _file: file,
    }
}
