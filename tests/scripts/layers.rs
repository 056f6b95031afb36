//! Imports point up the table of docs/architecture.md, and never down.

use std::path::Path;

use regex_lite::Regex;

#[test]
fn a_module_imports_only_those_above_it() {
    let page = include_str!("../../docs/architecture.md");
    let layers = Vec::from_iter(
        page.lines()
            .filter_map(|line| line.strip_prefix("| `src/")?.split('`').next()),
    );
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap();
    let first_words = Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut seen = 0;
    for folder in source
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
    {
        let own = layers
            .iter()
            .position(|layer| folder.ends_with(layer))
            .expect("each folder is in the table");
        for file in walkdir::WalkDir::new(&folder)
            .into_iter()
            .map(Result::unwrap)
            .filter(|it| it.path().is_file())
        {
            for found in import.captures_iter(&std::fs::read_to_string(file.path()).unwrap()) {
                for word in first_words.captures_iter(&found[1]) {
                    assert!(
                        !layers[own + 1..].contains(&&word[1]),
                        "{} imports {}",
                        file.path().display(),
                        &word[1]
                    );
                    seen += usize::from(layers[..own].contains(&&word[1]));
                }
            }
        }
    }
    assert!(seen > 100, "the pattern has found only {seen} imports");
}
