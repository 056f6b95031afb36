//! Generates the scripts that exercise a craft, and the monitors that watch it.
//!
//! The craft is a random one, which tests whether a run is the same however it is scheduled. A
//! *phase* is one script that changes the craft and runs it for a while. A *node* is a scripted
//! element that passes messages on, and keeps a checksum of them in `heard`.

use super::{Generator, PERIODS};

/// What a monitor's action does after it prints. `id` is the monitor's id.
const ACTION_ENDINGS: [&str; 4] = [
    "",
    "",
    "if now() % 3 == 0 { halt(); }",
    "halt(); remove_monitor(id);",
];

impl Generator {
    /// Returns a script that changes the craft, schedules more changes, and runs it. The script
    /// calls `run_through_halts` and `step_through_halts`, which the test supplies.
    pub(super) fn phase(&mut self) -> String {
        let mut script = self.stimulus();
        if !self.processors.is_empty() && self.random.one_in(2) {
            let processor = self.random.pick(&self.processors);
            let count = 1 + self.random.below(12);
            script += &format!(r#"step_through_halts("{processor}", {count});"#);
        }

        let delay_ns = 1_000 * self.random.below(30);
        let halt = self.random.pick(&["", "halt();"]);
        let delayed = self.stimulus();
        script += &format!("after({delay_ns}, || {{ {delayed} {halt} }});");

        let repeated = self.stimulus();
        let duration_ns = 30_000 + 125 * self.random.below(400);
        script += &format!(r#"let event = every("17 us", || {{ {repeated} }});"#);
        script += &format!("run_through_halts({duration_ns}); remove_event(event);\n");
        script
    }

    /// Returns a statement that changes the craft.
    fn stimulus(&mut self) -> String {
        if self.has_mil1553 && self.random.one_in(2) {
            return self.bus_stimulus();
        }

        let node = self.random.pick(&self.nodes);
        let byte = self.random.below(256);
        // The last three kinds of statement need a processor.
        let choices = if self.processors.is_empty() { 3 } else { 6 };
        match self.random.below(choices) {
            0 => format!(r#"poke("{node}.heard", {byte});"#),
            // The message may be passed on 4 times.
            1 => format!(r#"inject("{node}.request", [4, {byte}]);"#),
            // The three words are a tag, and the cone and clock angles to turn the platform to.
            2 => format!(r#"inject("platform.command", [0, 1, 0, {byte}, 0, 0]);"#),
            3 => {
                let computer = self.random.pick(&self.computers);
                // The address is in the data that the computer's program and its bus work on.
                format!(r#"poke("{computer}.ram.data[0x162]", {byte});"#)
            }
            4 => {
                let processor = self.random.pick(&self.processors);
                format!(r#"poke("{processor}.interrupt", {});"#, byte % 2)
            }
            _ => format!(r#"reset("{}");"#, self.random.pick(&self.processors)),
        }
    }

    /// Returns a statement that adds a monitor of one or two variables.
    pub(super) fn monitor(&mut self) -> String {
        let first = self.random.pick(&self.variables);
        let second = self.random.pick(&self.variables);
        let period = self.random.pick(&PERIODS);
        let level = self.random.pick(reachable_levels(&first));
        let ending = self.random.pick(&ACTION_ENDINGS);

        let action = format!(r#"{{ print(`${{now()}} {first} ${{peek("{first}")}}`); {ending} }}"#);
        let both = format!(r#"["{first}", "{second}"]"#);
        let above = format!(r#"(value("{first}") > {level:?})"#);
        let on_condition = |condition: &str| format!("on_condition({condition}, || {action})");
        let monitor = match self.random.below(8) {
            0 | 1 => format!(r#"on_change("{first}", |value| {action})"#),
            2 => format!("on_change({both}, |values| {action})"),
            3 => format!(r#"on_period("{period} ns", {both}, |values| {action})"#),
            4 => on_condition(&format!(r#"{above}.held_for("3 us")"#)),
            5 => on_condition(&format!(
                r#"begins({above}).within("5 us") & flag("{second}")"#
            )),
            6 => on_condition(&format!(r#"unchanged_for("{first}", "4 us")"#)),
            // `test` refuses a variable that changes continuously, as the platform's angle does.
            _ if first.ends_with(".cone") || second.ends_with(".cone") => on_condition(&above),
            _ => on_condition(&format!("test({both}, |values| values[0] > values[1])")),
        };
        format!("{{ let id = 0; id = {monitor}; }}\n")
    }
}

/// Returns levels that a variable can exceed. A condition with any other level would be refused.
fn reachable_levels(path: &str) -> &'static [f64] {
    match path.rsplit('.').next() {
        // The platform's cone angle starts at 90 degrees.
        Some("cone") => &[90.02, 100.0],
        Some("count" | "heard" | "instructions") => &[0.0, 100.0, 30_000.0],
        _ => &[0.0],
    }
}
