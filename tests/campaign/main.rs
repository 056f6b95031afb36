//! Tests of `flatsat campaign` and `flatsat test`, through the binary.
//!
//! Most of them fly [`TANK`], a small craft with no processor, from a campaign file `c.rhai`. Its
//! results go to the folder `c.results`, unless `--out` names another.
//!
//! A *campaign* flies one craft many times with varied inputs, and stores a *record* of each run as
//! a line of JSON. A `Bench` is a scratch folder in which the binary runs. In a sequence, `R5` is
//! 5 s after the step above.

#[allow(dead_code, reason = "it also serves the tests of validation")]
#[path = "../validate/bench/mod.rs"]
mod bench;
mod causes;
mod earlier_releases;
mod inputs;
mod results;
mod suite_verdicts;
mod suites;
mod summary;
mod verdicts;

use serde_json::Value as Json;

use crate::bench::Bench;

/// A tank that leaks a litre a second while either of its valves has failed, and must not fall
/// below 95 litres. The parameter `misbehaviour` makes its script fail in one of three ways.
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
    if parameter("misbehaviour", "none") == "throw" { throw "the script has thrown"; }
    if parameter("misbehaviour", "none") == "hang" { at("1 s", || loop { blob(1000000); }); }
    if parameter("misbehaviour", "none") == "hoard" {
        at("1 s", || { let all = []; loop { all.push(blob(1000000)); } });
    }
    create("tank", "tank", #{ leak: parameter("leak", 1.0), noise: parameter("noise", 0.0) });
    create("ram", "ram", #{ size: 16 });
    define_command("NOTHING");
    mission(#{
        epoch: "2030-01-01T00:00:00",
        encode: |command| blob(1),
        deliver: |command| command_executed(command.tag),
    });
    limit("LEVEL", "tank.level", #{ min: 95 });"#;

/// A sequence whose second command comes after the end of a flight of 20 s.
const TWO_COMMANDS: &str = "R1 NOTHING\nR60 NOTHING\n";

/// A monitor whose warning has characters that HTML and XML must escape.
const WARNING_MONITOR: &str = r#"at("2 s", || warn("it <drips>"));"#;

/// A folder with a campaign that flies the tank for 20 s. `keys` are its further keys, which begin
/// on line 3 of its file.
fn tank_campaign(keys: &str) -> Bench {
    let file = format!("campaign(#{{\n craft: \"tank.rhai\", duration: \"20 s\",\n{keys}\n}});");
    Bench::with(&[("tank.rhai", TANK), ("c.rhai", &file)])
}

impl Bench {
    /// Runs the campaign with these options, and returns the JSON that it prints: the summary, or
    /// with `--replay` the run's record.
    #[track_caller]
    fn run_campaign(&self, options: &str) -> Json {
        let output = self.run(&format!("campaign c.rhai --json {options}"));
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr))
    }

    /// The lines of all the files of records in a folder, sorted. A folder that does not exist yet
    /// has none.
    fn record_lines(&self, folder: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in std::fs::read_dir(self.path(folder)).into_iter().flatten() {
            let path = entry.unwrap().path();
            if path
                .extension()
                .is_some_and(|extension| extension == "jsonl")
            {
                let text = std::fs::read_to_string(path).unwrap();
                lines.extend(text.lines().map(String::from));
            }
        }
        lines.sort();
        lines
    }

    /// The records in a folder, in the order of their runs.
    fn records(&self, folder: &str) -> Vec<Json> {
        let lines = self.record_lines(folder);
        let mut records: Vec<Json> = lines
            .iter()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        records.sort_by_key(|record| record["run"].as_u64());
        records
    }

    fn make_folder(&self, name: &str) {
        std::fs::create_dir(self.path(name)).unwrap();
    }
}
