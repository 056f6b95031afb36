//! The faults that the parent module plants, one at a time, in a copy of a built-in craft. Each is
//! a small edit of the craft's flight code, wiring or devices.
//!
//! The parent module validates two command sequences on each copy. On the unedited craft the *safe*
//! sequence passes, and the *unsafe* one breaks some rules. An edit of a `.asm` or `.inc` file
//! changes flight code, and one of a `.rhai` file changes the craft's script.

use Symptom::{OtherRulesBroken, SafeSequenceFails, TimelineChanges};

/// How a fault must show.
#[derive(Clone, Copy, Debug)]
pub enum Symptom {
    /// The safe sequence no longer passes.
    SafeSequenceFails,
    /// The unsafe sequence breaks another set of rules.
    OtherRulesBroken,
    /// The safe sequence passes, as every command still has its effect in time, but its list of
    /// events changes.
    TimelineChanges,
}

/// An edit that replaces the text `old` with `new`.
#[derive(Debug)]
pub struct Fault {
    /// The name of a script or a source file of the craft, without its folder.
    pub file: &'static str,
    pub old: &'static str,
    pub new: &'static str,
    pub symptom: Symptom,
}

pub const GALILEO: &[Fault] = &[
    Fault {
        file: "llm.asm",
        old: "XRI     2\n",
        new: "XRI     4\n",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "llm.asm",
        old: "REPT    6 ",
        new: "REPT    5 ",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "llm.asm",
        old: "EQU     7000H",
        new: "EQU     7002H",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hlm.asm",
        old: "LBDF    CARRY_TICKS",
        new: "LBNF    CARRY_TICKS",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hlm.asm",
        old: "SMI     91",
        new: "SMI     90",
        symptom: TimelineChanges,
    },
    Fault {
        file: "sequencer.inc",
        old: "LBNF    POST",
        new: "LBDF    POST",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "sequencer.inc",
        old: "LBNF    COMPLETE",
        new: "LBR     COMPLETE",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "sequencer.inc",
        old: "N_REACHES ROUND_TRIP",
        new: "N_REACHES ROUND_TRIP+1",
        symptom: TimelineChanges,
    },
    Fault {
        file: "sequencer.inc",
        old: "COPY    V,Q,4\n        DEC",
        new: "COPY    V,Q,3\n        DEC",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "uplink.inc",
        old: "COPY    UP,AT,15",
        new: "COPY    UP,AT,14",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "uplink.inc",
        old: "LBNZ    REJECT",
        new: "LBZ     REJECT",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "memory.inc",
        old: "LBZ     TAG_IT",
        new: "LBR     TAG_IT",
        symptom: OtherRulesBroken,
    },
    Fault {
        file: "common.inc",
        old: "BUMP    BEAT",
        new: "LDN     BEAT",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "common.inc",
        old: "SLOTS   EQU     4",
        new: "SLOTS   EQU     3",
        symptom: TimelineChanges,
    },
    Fault {
        file: "hardware.rhai",
        old: r#"["power", "recorder"]"#,
        new: r#"["recorder", "power"]"#,
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: "0x7000 + 2 * n",
        new: "0x7002 - 2 * n",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: r#"period: "1/15 s""#,
        new: r#"period: "1/16 s""#,
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: r#"period: "1/15 s""#,
        new: r#"period: "1/14 s""#,
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: r#"splice("pacer.expired", "cpu.ef2");"#,
        new: "",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: "this.select_strings(2)",
        new: "this.select_strings(1)",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: "rate: 1.0",
        new: "rate: 1.1",
        symptom: TimelineChanges,
    },
    Fault {
        file: "commanding.rhai",
        old: "camera: 0x14",
        new: "camera: 0x16",
        symptom: OtherRulesBroken,
    },
    Fault {
        file: "devices.rhai",
        old: r#"splice("power.camera", "camera.power");"#,
        new: "",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "devices.rhai",
        old: r#"splice("power.recorder", "recorder.power");"#,
        new: "",
        symptom: OtherRulesBroken,
    },
    Fault {
        file: "devices.rhai",
        old: "watts: 80",
        new: "watts: 60",
        symptom: OtherRulesBroken,
    },
    Fault {
        file: "devices.rhai",
        old: "args.cone, args.clock",
        new: "args.clock, args.cone",
        symptom: SafeSequenceFails,
    },
];

pub const CASSINI: &[Fault] = &[
    Fault {
        file: "sequencer.inc",
        old: "jc      gt,telemetry",
        new: "jc      ge,telemetry",
        symptom: TimelineChanges,
    },
    Fault {
        file: "sequencer.inc",
        old: "andm    r3,BUSY",
        new: "andm    r3,0x40",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "sequencer.inc",
        old: "dst     r0,ANCHOR,r8",
        new: "",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "sequencer.inc",
        old: "lisp    r3,3",
        new: "lisp    r3,2",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "sequencer.inc",
        old: "ble     address_it",
        new: "blt     address_it",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "uplink.inc",
        old: "lisp    r3,RECORD_WORDS",
        new: "lisp    r3,RECORD_WORDS-2",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "cds.asm",
        old: "data    0,1\n",
        new: "data    0,2\n",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "cds.asm",
        old: " poll    6,GATHERED+24",
        new: " poll    5,GATHERED+24",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "remote.asm",
        old: "aisp    r1,2",
        new: "aisp    r1,1",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: "address: COMPUTERS.len() + n",
        new: "address: COMPUTERS.len() + 2 - n",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: r#"splice("chip.interrupt", "cpu.level10");"#,
        new: "",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: "splice(`${device}.status`, `${unit}.transmit1`);",
        new: "",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "hardware.rhai",
        old: r#"period: "8 Hz""#,
        new: r#"period: "7 Hz""#,
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "devices.rhai",
        old: "base: 300",
        new: "base: 305",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "devices.rhai",
        old: r#""STOP", "RECORD", "PLAYBACK""#,
        new: r#""STOP", "PLAYBACK", "RECORD""#,
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "devices.rhai",
        old: r#""magnetometer", "recorder"]"#,
        new: r#""magnetometer"]"#,
        symptom: SafeSequenceFails,
    },
];

/// The faults of the Cassini-like craft with dynamics.
pub const CLOSED_LOOP: &[Fault] = &[
    Fault {
        file: "attitude.inc",
        old: "dataf   0.4             ; a",
        new: "dataf   -0.4            ; a",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "attitude.inc",
        old: "dataf   2.5e-4",
        new: "dataf   2.5e-3",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "body.rhai",
        old: "address: 3 + n",
        new: "address: 5 - n",
        symptom: SafeSequenceFails,
    },
    Fault {
        file: "body.rhai",
        old: "max_torque: 0.4",
        new: "max_torque: 0.2",
        symptom: TimelineChanges,
    },
    Fault {
        file: "body.rhai",
        old: r#"splice("body.rate", "gyro.rate");"#,
        new: "",
        symptom: SafeSequenceFails,
    },
];
