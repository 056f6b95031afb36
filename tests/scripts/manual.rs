//! The Rhai examples in the manual run, and their assertions hold.

use crate::support::run_flatsat;

const PAGES: [&str; 11] = [
    include_str!("../../docs/scripting.md"),
    include_str!("../../docs/elements.md"),
    include_str!("../../docs/debugging.md"),
    include_str!("../../docs/checkpoints.md"),
    include_str!("../../docs/traces.md"),
    include_str!("../../docs/monitors.md"),
    include_str!("../../docs/mil1553.md"),
    include_str!("../../docs/mil1750a.md"),
    include_str!("../../docs/dynamics.md"),
    include_str!("../../docs/units.md"),
    include_str!("../../docs/failures.md"),
];

/// The text of each of a page's fenced code blocks that is marked as `language`.
fn code_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .filter_map(|block| block.strip_prefix(language))
        .collect()
}

#[test]
fn the_examples_run() {
    for page in PAGES {
        let examples = code_blocks(page, "rhai");
        assert!(!examples.is_empty(), "no examples in: {page}");
        // A page's first XML block is the URDF file (a description of a multibody) that its
        // examples load.
        let urdf = code_blocks(page, "xml")
            .first()
            .copied()
            .unwrap_or_default();
        for example in examples {
            let files = [("example.rhai", example), ("probe.urdf", urdf)];
            run_flatsat("run example.rhai", &files).assert_ends(0, &[]);
        }
    }
}
