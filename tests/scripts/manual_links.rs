//! Checks that each link in the README and the manual leads to a file, and to a heading, that exist.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

#[test]
fn every_link_in_the_manual_has_its_target() {
    let link = Regex::new(r"\]\(([^)\s]+)\)").unwrap();
    let mut links_checked = 0;
    let mut broken_links = Vec::new();
    for page in pages() {
        for found in link.captures_iter(&prose_of(&page)) {
            let target = &found[1];
            if target.starts_with("https://") {
                continue;
            }
            links_checked += 1;
            if !target_exists(&page, target) {
                broken_links.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert_eq!(broken_links, Vec::<String>::new());
    assert!(links_checked > 100, "found only {links_checked} links");
}

fn pages() -> Vec<PathBuf> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = vec![
        repository.join("README.md"),
        repository.join("CHANGELOG.md"),
    ];
    for entry in repository.join("docs").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("md".as_ref()) {
            pages.push(path);
        }
    }
    pages
}

/// A page's text without its code blocks, in which `#` begins no heading.
fn prose_of(page: &Path) -> String {
    let text = std::fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).collect()
}

/// Whether `target`, which is `FILE`, `FILE#ANCHOR` or `#ANCHOR`, can be reached from `page`.
fn target_exists(page: &Path, target: &str) -> bool {
    let Some((file, anchor)) = target.split_once('#') else {
        return page.with_file_name(target).exists();
    };
    let target_page = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    if !target_page.is_file() {
        return false;
    }
    prose_of(&target_page)
        .lines()
        .any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

/// The anchor that GitHub gives a heading: in lower case, with no punctuation, and with hyphens
/// for blanks.
fn anchor_of(heading: &str) -> String {
    let mut title = heading.trim_start_matches(['#', ' ']).to_lowercase();
    title.retain(|character| character.is_alphanumeric() || " -_".contains(character));
    title.replace(' ', "-")
}
