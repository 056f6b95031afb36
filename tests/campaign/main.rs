//! Campaigns and regression suites.

#[allow(dead_code, reason = "it also serves the tests of validation")]
#[path = "../validate/bench.rs"]
mod bench;
mod earlier_releases;
mod inputs;
mod results;
mod suites;
mod summary;
mod verdicts;

use serde_json::Value as Json;

use crate::bench::Bench;

/// A tank that leaks a litre a second while either of its valves has failed, and must not fall below 95.
const TANK: &str = r#"
    define_element("tank", #{
        options: #{ leak: 1.0, noise: 0.0 },
        variables: #{ level: #{ value: 100.0, unit: "L" }, flags: 0 },
        failures: #{ upper: "It leaks", lower: "It leaks", label: "It does nothing" },
        start: || repeat_timer("tick", "1 s"),
        timers: #{ tick: || {
            if failed("upper") || failed("lower") { this.level -= this.options.leak; }
            if this.options.noise > 0.0 { this.level += this.options.noise * random(); }
        } },
    });
    if parameter("mood", "calm") == "cross" { throw "it is cross"; }
    if parameter("mood", "calm") == "stuck" { at("1 s", || loop { blob(1000000); }); }
    if parameter("mood", "calm") == "greedy" { at("1 s", || { let all = []; loop { all.push(blob(1000000)); } }); }
    create("tank", "tank", #{ leak: parameter("leak", 1.0), noise: parameter("noise", 0.0) });
    create("ram", "ram", #{ size: 16 });
    define_command("NOTHING");
    mission(#{ epoch: "2030-01-01T00:00:00", encode: |command| blob(1), deliver: |command| command_executed(command.tag) });
    limit("LEVEL", "tank.level", #{ min: 95 });"#;

/// A campaign on the tank for 20 s, with these further keys.
fn campaign(keys: &str) -> Bench {
    let file = format!("campaign(#{{\n craft: \"tank.rhai\", duration: \"20 s\",\n{keys}\n}});");
    Bench::with(&[("tank.rhai", TANK), ("c.rhai", &file)])
}

impl Bench {
    /// Those of all the folder's files, sorted.
    fn lines(&self, folder: &str) -> Vec<String> {
        let files = std::fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        let texts = files
            .filter(|it| it.extension().is_some_and(|it| it == "jsonl"))
            .map(std::fs::read_to_string);
        let mut lines = Vec::from_iter(
            texts.flat_map(|text| Vec::from_iter(text.unwrap().lines().map(String::from))),
        );
        lines.sort();
        lines
    }

    /// In the order of their runs.
    fn records(&self, folder: &str) -> Vec<Json> {
        let mut all = Vec::from_iter(
            self.lines(folder)
                .iter()
                .map(|line| serde_json::from_str::<Json>(line).unwrap()),
        );
        all.sort_by_key(|record| record["run"].as_u64());
        all
    }

    /// Gives the JSON that it prints.
    #[track_caller]
    fn fly(&self, options: &str) -> Json {
        let output = self.run(&format!("campaign c.rhai --json {options}"));
        serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{}", output.err))
    }
}
