//! The examples in the manual run, and their assertions hold.

#[test]
fn the_examples_run() {
    for page in [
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
    ] {
        let examples: Vec<_> = page
            .split("```")
            .filter_map(|block| block.strip_prefix("rhai"))
            .collect();
        assert!(!examples.is_empty());
        let urdf = page
            .split("```")
            .find_map(|block| block.strip_prefix("xml"))
            .unwrap_or_default();
        for example in examples {
            crate::flatsat("run a.rhai", &[("a.rhai", example), ("probe.urdf", urdf)]).ends(0, &[]);
        }
    }
}
