//! Plants single faults in a copy of a craft's flight code, wiring or devices, and tests that
//! validation notices each one.
//!
//! Each craft flies a safe sequence and an unsafe one. A fault must change the outcome of one of
//! them, in the way that its [`Symptom`] says.
//!
//! Here a *fault* is a small edit of one of the craft's files. To *fly* a sequence is to run it
//! with `flatsat validate`. In a sequence, `R5` is 5 s after the step above, and `C` waits for the
//! step above to complete. A `Bench` is a scratch folder in which the binary runs.

mod faults;

use std::collections::BTreeSet;

use self::faults::{Fault, Symptom};
use crate::bench::Bench;

/// A sequence that passes, and draws all the 470 W that the budget allows: a base load of 300 W,
/// and 170 W for its first five loads. Each test replaces `FIRST` and `LAST` with the names of two
/// of its craft's computers.
const SAFE: &str = r#"R1 POWER "CAMERA" "ON"
R0 POWER "RECORDER" "ON"
R0 POWER "TRANSMITTER" "ON"
R0 POWER "HEATER_A" "ON"
R0 POWER "MAGNETOMETER" "ON"
R1 MEM_FILL "FIRST" 0x3000 200 7
C MEM_WRITE "LAST" 0x3001 9
C NO_OP
R58 RECORDER "RECORD"
R1 CAMERA_SHUTTER 1500
C RECORDER "STOP"
R6 RECORDER "PLAYBACK"
R1 POWER "HEATER_A" "OFF"
R0 POWER "SPECTROMETER" "ON"
C SAFE
R1 POWER "HEATER_B" "ON"
"#;

/// A sequence that breaks several rules.
const UNSAFE: &str = r#"R1 POWER "RECORDER" "ON"
R0 POWER "TRANSMITTER" "ON"
R0 POWER "HEATER_A" "ON"
R0 POWER "HEATER_B" "ON"
R1 RECORDER "RECORD"
R1 RECORDER "PLAYBACK"
R1 CAMERA_SHUTTER 3000
R1 MEM_FILL "LAST" 0 2000 0
"#;

/// A built-in craft, and the two flights that must reveal its faults.
struct Flights<'a> {
    craft: &'a str,
    options: &'a str,
    safe_sequence: &'a str,
    unsafe_sequence: &'a str,
    /// A script that adds to the list of events what the craft leaves out of it.
    extra_logging: &'a str,
}

impl Flights<'_> {
    /// Returns a bench with a fresh copy of the craft.
    fn copy_craft(&self) -> Bench {
        let bench = Bench::with(&[
            ("safe.seqn", self.safe_sequence),
            ("unsafe.seqn", self.unsafe_sequence),
            ("log.rhai", self.extra_logging),
        ]);
        let output = bench.run(&format!("init . --from {}", self.craft));
        assert_eq!(output.status, Some(0));
        bench
    }

    /// Returns where a file lies in the copy.
    fn path_of(&self, file: &str) -> String {
        if file == "devices.rhai" {
            format!("scripts/reference/{file}")
        } else if file.ends_with(".rhai") {
            format!("scripts/{}/{file}", self.craft)
        } else {
            format!("firmware-samples/{}/{file}", self.craft)
        }
    }

    /// Flies the safe sequence. Returns its events, or `None` if it does not pass.
    fn safe_timeline(&self, bench: &Bench) -> Option<Vec<Vec<String>>> {
        let report = bench.validate(&format!(
            ". safe.seqn --monitor log.rhai --events events.csv {}",
            self.options
        ));
        if report.verdict != "pass" {
            return None;
        }
        Some(
            bench
                .read("events.csv")
                .lines()
                .map(rounded_fields)
                .collect(),
        )
    }

    /// Flies the unsafe sequence, and returns the rules that it breaks.
    fn unsafe_rules(&self, bench: &Bench) -> BTreeSet<String> {
        let report = bench.validate(&format!(". unsafe.seqn {}", self.options));
        report
            .violations
            .into_iter()
            .map(|violation| violation.rule)
            .collect()
    }

    /// Plants each fault in a fresh copy, and asserts that the flights then have its symptom.
    fn assert_each_fault_shows(&self, faults: &[Fault]) {
        let unedited = self.copy_craft();
        let usual_timeline = self
            .safe_timeline(&unedited)
            .expect("the unedited copy passes");
        let usual_rules = self.unsafe_rules(&unedited);

        let mut unnoticed = Vec::new();
        for fault in faults {
            let bench = self.copy_craft();
            bench.edit(&self.path_of(fault.file), fault.old, fault.new);
            let has_shown = match fault.symptom {
                Symptom::SafeSequenceFails => self.safe_timeline(&bench).is_none(),
                Symptom::OtherRulesBroken => self.unsafe_rules(&bench) != usual_rules,
                Symptom::TimelineChanges => self
                    .safe_timeline(&bench)
                    .is_some_and(|timeline| timeline != usual_timeline),
            };
            if !has_shown {
                unnoticed.push(fault);
            }
        }
        assert!(unnoticed.is_empty(), "{unnoticed:#?}");
    }
}

/// Returns the fields of a row of events, with its numbers rounded and without its date and clock.
/// Any edit of the flight code moves events by microseconds, and that must not count as a change.
fn rounded_fields(row: &str) -> Vec<String> {
    const DATE_AND_CLOCK: std::ops::Range<usize> = 1..3;
    let mut fields: Vec<String> = row.split(',').map(String::from).collect();
    fields.drain(DATE_AND_CLOCK);
    for field in &mut fields {
        if let Ok(number) = field.parse::<f64>() {
            *field = format!("{number:.2}");
        }
    }
    fields
}

#[test]
fn each_fault_in_galileo_shows() {
    let name_computers =
        |sequence: &str| sequence.replace("FIRST", "HLM1A").replace("LAST", "LLM2B");
    // A string is one of the two redundant sets of computers. `PRIME` chooses the one in control.
    let slews_on_both_strings = r#"R1 SCAN_SLEW 93 5
        C PRIME "B"
        R1 SCAN_SLEW 90 4
        C SAFE"#;
    let flights = Flights {
        craft: "galileo",
        options: "",
        safe_sequence: &(name_computers(SAFE) + slews_on_both_strings),
        unsafe_sequence: &(name_computers(UNSAFE) + "R0 SCAN_SLEW 91 0"),
        // 0x205A is the low byte of the spacecraft clock's coarsest count, its major frame.
        extra_logging: r#"
            log_changes(["hlm1a.ram.data[0x205A]", "llm2b.ram.data[0x3001]", "prime.output"]);"#,
    };
    flights.assert_each_fault_shows(faults::GALILEO);
}

#[test]
fn each_fault_in_cassini_shows() {
    let name_computers =
        |sequence: &str| sequence.replace("FIRST", "CDS_A").replace("LAST", "AACS_B");
    let flights = Flights {
        craft: "cassini",
        options: "",
        safe_sequence: &name_computers(SAFE),
        unsafe_sequence: &name_computers(UNSAFE),
        extra_logging: r#"log_changes(["aacs_b.ram.data[0x3001]"]);"#,
    };
    flights.assert_each_fault_shows(faults::CASSINI);
}

#[test]
fn each_fault_in_the_closed_loop_shows() {
    let flights = Flights {
        craft: "cassini",
        options: "--set dynamics=true --for 200s",
        safe_sequence: r#"R1 POWER "CAMERA" "ON"
            R1 TURN 2 -1 3
            C CAMERA_SHUTTER 500
            C UNLOAD_WHEELS
            C NO_OP"#,
        unsafe_sequence: "R1 CAMERA_SHUTTER 100",
        extra_logging: "",
    };
    flights.assert_each_fault_shows(faults::CLOSED_LOOP);
}
