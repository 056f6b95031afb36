//! Single faults planted in a copy of a craft's flight code, wiring or devices, and where each one shows.

use std::collections::BTreeSet;

use crate::bench::Bench;
use Shows::{Events, Rules, Verdict};

#[derive(Clone, Copy, Debug)]
enum Shows {
    /// The safe sequence fails.
    Verdict,
    /// The unsafe sequence breaks another set of rules.
    Rules,
    /// Only the safe sequence's timeline changes, as every command still has its effect in time.
    Events,
}

/// Where it shows, a file's name, the text there, and what replaces it.
type Fault = (Shows, &'static str, &'static str, &'static str);

/// Draws all that the budget allows. `FIRST` and `LAST` stand for computers.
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

const UNSAFE: &str = r#"R1 POWER "RECORDER" "ON"
R0 POWER "TRANSMITTER" "ON"
R0 POWER "HEATER_A" "ON"
R0 POWER "HEATER_B" "ON"
R1 RECORDER "RECORD"
R1 RECORDER "PLAYBACK"
R1 CAMERA_SHUTTER 3000
R1 MEM_FILL "LAST" 0 2000 0
"#;

const GALILEO: &[Fault] = &[
    (Verdict, "llm.asm", "XRI     2\n", "XRI     4\n"),
    (Verdict, "llm.asm", "REPT    6 ", "REPT    5 "),
    (Verdict, "llm.asm", "EQU     7000H", "EQU     7002H"),
    (
        Verdict,
        "hlm.asm",
        "LBDF    CARRY_TICKS",
        "LBNF    CARRY_TICKS",
    ),
    (Events, "hlm.asm", "SMI     91", "SMI     90"),
    (Verdict, "sequencer.inc", "LBNF    POST", "LBDF    POST"),
    (
        Verdict,
        "sequencer.inc",
        "LBNF    COMPLETE",
        "LBR     COMPLETE",
    ),
    (
        Events,
        "sequencer.inc",
        "N_REACHES ROUND_TRIP",
        "N_REACHES ROUND_TRIP+1",
    ),
    (
        Verdict,
        "sequencer.inc",
        "COPY    V,Q,4\n        DEC",
        "COPY    V,Q,3\n        DEC",
    ),
    (
        Verdict,
        "uplink.inc",
        "COPY    UP,AT,15",
        "COPY    UP,AT,14",
    ),
    (Verdict, "uplink.inc", "LBNZ    REJECT", "LBZ     REJECT"),
    (Rules, "memory.inc", "LBZ     TAG_IT", "LBR     TAG_IT"),
    (Verdict, "common.inc", "BUMP    BEAT", "LDN     BEAT"),
    (
        Events,
        "common.inc",
        "SLOTS   EQU     4",
        "SLOTS   EQU     3",
    ),
    (
        Verdict,
        "hardware.rhai",
        r#"["power", "recorder"]"#,
        r#"["recorder", "power"]"#,
    ),
    (Verdict, "hardware.rhai", "0x7000 + 2 * n", "0x7002 - 2 * n"),
    (
        Verdict,
        "hardware.rhai",
        r#"period: "1/15 s""#,
        r#"period: "1/16 s""#,
    ),
    (
        Verdict,
        "hardware.rhai",
        r#"period: "1/15 s""#,
        r#"period: "1/14 s""#,
    ),
    (
        Verdict,
        "hardware.rhai",
        r#"splice("pacer.expired", "cpu.ef2");"#,
        "",
    ),
    (
        Verdict,
        "hardware.rhai",
        "this.select_strings(2)",
        "this.select_strings(1)",
    ),
    (Events, "hardware.rhai", "rate: 1.0", "rate: 1.1"),
    (Rules, "commanding.rhai", "camera: 0x14", "camera: 0x16"),
    (
        Verdict,
        "devices.rhai",
        r#"splice("power.camera", "camera.power");"#,
        "",
    ),
    (
        Rules,
        "devices.rhai",
        r#"splice("power.recorder", "recorder.power");"#,
        "",
    ),
    (Rules, "devices.rhai", "watts: 80", "watts: 60"),
    (
        Verdict,
        "devices.rhai",
        "args.cone, args.clock",
        "args.clock, args.cone",
    ),
];

const CASSINI: &[Fault] = &[
    (
        Events,
        "sequencer.inc",
        "jc      gt,telemetry",
        "jc      ge,telemetry",
    ),
    (
        Verdict,
        "sequencer.inc",
        "andm    r3,BUSY",
        "andm    r3,0x40",
    ),
    (Verdict, "sequencer.inc", "dst     r0,ANCHOR,r8", ""),
    (Verdict, "sequencer.inc", "lisp    r3,3", "lisp    r3,2"),
    (
        Verdict,
        "sequencer.inc",
        "ble     address_it",
        "blt     address_it",
    ),
    (
        Verdict,
        "uplink.inc",
        "lisp    r3,RECORD_WORDS",
        "lisp    r3,RECORD_WORDS-2",
    ),
    (Verdict, "cds.asm", "data    0,1\n", "data    0,2\n"),
    (
        Verdict,
        "cds.asm",
        " poll    6,GATHERED+24",
        " poll    5,GATHERED+24",
    ),
    (Verdict, "remote.asm", "aisp    r1,2", "aisp    r1,1"),
    (
        Verdict,
        "hardware.rhai",
        "address: COMPUTERS.len() + n",
        "address: COMPUTERS.len() + 2 - n",
    ),
    (
        Verdict,
        "hardware.rhai",
        r#"splice("chip.interrupt", "cpu.level10");"#,
        "",
    ),
    (
        Verdict,
        "hardware.rhai",
        "splice(`${device}.status`, `${unit}.transmit1`);",
        "",
    ),
    (
        Verdict,
        "hardware.rhai",
        r#"period: "8 Hz""#,
        r#"period: "7 Hz""#,
    ),
    (Verdict, "devices.rhai", "base: 300", "base: 305"),
    (
        Verdict,
        "devices.rhai",
        r#""STOP", "RECORD", "PLAYBACK""#,
        r#""STOP", "PLAYBACK", "RECORD""#,
    ),
    (
        Verdict,
        "devices.rhai",
        r#""magnetometer", "recorder"]"#,
        r#""magnetometer"]"#,
    ),
];

const CLOSED_LOOP: &[Fault] = &[
    (
        Verdict,
        "attitude.inc",
        "dataf   0.4             ; a",
        "dataf   -0.4            ; a",
    ),
    (Verdict, "attitude.inc", "dataf   2.5e-4", "dataf   2.5e-3"),
    (Verdict, "body.rhai", "address: 3 + n", "address: 5 - n"),
    (Events, "body.rhai", "max_torque: 0.4", "max_torque: 0.2"),
    (
        Verdict,
        "body.rhai",
        r#"splice("body.rate", "gyro.rate");"#,
        "",
    ),
];

struct Trial<'a> {
    craft: &'a str,
    options: &'a str,
    safe: &'a str,
    dangerous: &'a str,
    /// A script that adds to the timeline what the craft leaves out of it.
    watch: &'a str,
}

impl Trial<'_> {
    fn copy(&self) -> Bench {
        let bench = Bench::with(&[
            ("safe.seqn", self.safe),
            ("unsafe.seqn", self.dangerous),
            ("watch.rhai", self.watch),
        ]);
        assert_eq!(
            bench.run(&format!("init . --from {}", self.craft)).status,
            Some(0)
        );
        bench
    }

    fn path(&self, file: &str) -> String {
        match file {
            "devices.rhai" => format!("scripts/reference/{file}"),
            _ if file.ends_with(".rhai") => format!("scripts/{}/{file}", self.craft),
            _ => format!("firmware-samples/{}/{file}", self.craft),
        }
    }

    /// The safe sequence's timeline, if it passes.
    fn events(&self, bench: &Bench) -> Option<Vec<Vec<String>>> {
        let report = bench.validate(&format!(
            ". safe.seqn --monitor watch.rhai --events events.csv {}",
            self.options
        ));
        (report.verdict == "pass").then(|| bench.read("events.csv").lines().map(rounded).collect())
    }

    fn rules(&self, bench: &Bench) -> BTreeSet<String> {
        let report = bench.validate(&format!(". unsafe.seqn {}", self.options));
        report
            .violations
            .into_iter()
            .map(|violation| violation.rule)
            .collect()
    }

    fn plant(&self, faults: &[Fault]) {
        let clean = self.copy();
        let (events, rules) = (
            self.events(&clean).expect("the unedited copy passes"),
            self.rules(&clean),
        );
        let mut unseen = Vec::new();
        for &(shows, file, old, new) in faults {
            let bench = self.copy();
            bench.edit(&self.path(file), old, new);
            let has_shown = match shows {
                Verdict => self.events(&bench).is_none(),
                Rules => self.rules(&bench) != rules,
                Events => self.events(&bench).is_some_and(|found| found != events),
            };
            if !has_shown {
                unseen.push(format!(
                    "`{old}` to `{new}` in {file} should show as {shows:?}"
                ));
            }
        }
        assert!(unseen.is_empty(), "{unseen:#?}");
    }
}

/// Rounds an event's numbers and drops its date and clock, since any edit of code moves events by microseconds.
fn rounded(event: &str) -> Vec<String> {
    let fields = event.split(',').take(1).chain(event.split(',').skip(3));
    fields
        .map(|field| {
            field
                .parse::<f64>()
                .map_or_else(|_| field.to_owned(), |it| format!("{it:.2}"))
        })
        .collect()
}

#[test]
fn each_fault_in_galileo_shows() {
    let named = |sequence: &str| sequence.replace("FIRST", "HLM1A").replace("LAST", "LLM2B");
    let safe = named(SAFE) + "R1 SCAN_SLEW 93 5\nC PRIME \"B\"\nR1 SCAN_SLEW 90 4\nC SAFE\n";
    let dangerous = named(UNSAFE) + "R0 SCAN_SLEW 91 0\n";
    // 0x205A is the low byte of the clock's major frame.
    let watch =
        r#"log_changes(["hlm1a.ram.data[0x205A]", "llm2b.ram.data[0x3001]", "prime.output"]);"#;
    Trial {
        craft: "galileo",
        options: "",
        safe: &safe,
        dangerous: &dangerous,
        watch,
    }
    .plant(GALILEO);
}

#[test]
fn each_fault_in_cassini_shows() {
    let [safe, dangerous] =
        [SAFE, UNSAFE].map(|sequence| sequence.replace("FIRST", "CDS_A").replace("LAST", "AACS_B"));
    let watch = r#"log_changes(["aacs_b.ram.data[0x3001]"]);"#;
    Trial {
        craft: "cassini",
        options: "",
        safe: &safe,
        dangerous: &dangerous,
        watch,
    }
    .plant(CASSINI);
}

#[test]
fn each_fault_in_the_closed_loop_shows() {
    let safe = "R1 POWER \"CAMERA\" \"ON\"\nR1 TURN 2 -1 3\nC CAMERA_SHUTTER 500\nC UNLOAD_WHEELS\nC NO_OP\n";
    let (options, dangerous) = ("--set dynamics=true --for 200s", "R1 CAMERA_SHUTTER 100\n");
    Trial {
        craft: "cassini",
        options,
        safe,
        dangerous,
        watch: "",
    }
    .plant(CLOSED_LOOP);
}
