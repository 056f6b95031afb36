//! A ground station for the tests of verifiers, and the pieces of XTCE that they are made from.
//!
//! In `dictionary.xml` the command `SET` inherits from `Base`. A packet is a byte that says which
//! container it has (1 for `Status`, 2 for `Power`), and then its fields. Times in the tests are
//! seconds after the command. A window lasts 5 s from when the previous verifier passed, so one
//! that opens at 4 s is pending until 9 s.
//!
//! A command's *verifier* says what telemetry must show after the command, and its *window* is the
//! span of time in which that must come. XTCE is the XML format of the dictionary that declares
//! them.

mod evidence;
mod stages;

use std::path::Path;
use std::sync::Arc;

use flatsat_base::time::SECOND;
use serde_json::json;

use super::{LatestValues, Status, Verification, Verifiers};
use crate::xtce::Xtce;

const LAMP_IS_ON: &str = "<Comparison parameterRef='LAMP' value='ON'/>";
const HAS_ERRORS: &str = "<Comparison parameterRef='ERRORS' comparisonOperator='&gt;' value='0'/>";
const POWER_ARRIVES: &str = "<ContainerRef containerRef='Power'/>";
const WITHIN_5_S: &str = "timeToStopChecking='PT5S'";

/// The dictionary, with these verifiers in `Base` and in `SET`.
fn dictionary_text(inherited: &str, declared: &str) -> String {
    include_str!("dictionary.xml")
        .replace("INHERITED", inherited)
        .replace("DECLARED", declared)
}

fn verifier_with_window(stage: &str, check: &str, window: &str) -> String {
    format!("<{stage}Verifier>{check}<CheckWindow {window}/></{stage}Verifier>")
}

/// A verifier whose window is five seconds.
fn verifier(stage: &str, check: &str) -> String {
    verifier_with_window(stage, check, WITHIN_5_S)
}

fn complete_when(check: &str) -> String {
    verifier("Complete", check)
}

/// The fields of the container `Status`.
#[derive(Clone, Copy)]
struct StatusPacket {
    is_lamp_on: bool,
    count: u8,
    errors: u8,
}

const LAMP_OFF: StatusPacket = StatusPacket {
    is_lamp_on: false,
    count: 0,
    errors: 0,
};
const LAMP_ON: StatusPacket = StatusPacket {
    is_lamp_on: true,
    ..LAMP_OFF
};

impl StatusPacket {
    fn with_count(self, count: u8) -> Self {
        Self { count, ..self }
    }

    fn with_errors(self, errors: u8) -> Self {
        Self { errors, ..self }
    }
}

impl From<StatusPacket> for Vec<u8> {
    fn from(packet: StatusPacket) -> Self {
        vec![1, packet.is_lamp_on.into(), packet.count, packet.errors]
    }
}

fn power_packet(volts: f32) -> Vec<u8> {
    [&[2], &volts.to_be_bytes()[..]].concat()
}

/// A ground station that verifies one `SET "ON" 0.1`, which is executed at time zero.
struct Station {
    xtce: Arc<Xtce>,
    latest: LatestValues,
    verification: Verification,
}

impl Station {
    /// A station for a command that declares these verifiers, and inherits none.
    fn new(declared: &str) -> Self {
        Self::start("", declared, None)
    }

    /// `earlier_packet` comes before the command is executed.
    fn start(inherited: &str, declared: &str, earlier_packet: Option<StatusPacket>) -> Self {
        let text = dictionary_text(inherited, declared);
        let xtce = Arc::new(Xtce::parse(Path::new("d.xml"), &text).unwrap());
        let mut latest = LatestValues::default();
        if let Some(packet) = earlier_packet {
            latest.update(&xtce, &Vec::from(packet)).unwrap().unwrap();
        }
        let arguments = json!({ "state": "ON", "volts": 0.1 });
        // One dictionary describes both the command and the telemetry.
        let verifiers = Verifiers::of(&xtce, "SET", Some(&xtce)).unwrap();
        let verification = verifiers
            .for_command(arguments.as_object().unwrap())
            .unwrap();
        let earlier_verifications = std::iter::empty();
        let verification = verification.begun(&latest, earlier_verifications);
        Self {
            xtce,
            latest,
            verification,
        }
    }

    /// The state is saved and restored before each packet, so every test also covers checkpoints.
    fn receive_at(&mut self, seconds: u64, packet: impl Into<Vec<u8>>) -> Status {
        let saved = serde_json::to_string(&(&self.latest, &self.verification)).unwrap();
        (self.latest, self.verification) = serde_json::from_str(&saved).unwrap();
        let packet = self
            .latest
            .update(&self.xtce, &packet.into())
            .unwrap()
            .unwrap();
        self.verification.receive(&packet, seconds * SECOND).clone()
    }

    /// What the status would be at a time, if no more packets came.
    fn status_at(&self, seconds: u64) -> Status {
        self.verification.clone().advance(seconds * SECOND).clone()
    }
}

fn pending_until(seconds: u64) -> Status {
    Status::Pending {
        until: seconds * SECOND,
    }
}

#[track_caller]
fn assert_failed(status: Status, words: &str) {
    let Status::Failed(sentence) = status else {
        panic!("{status:?} is no failure")
    };
    assert!(sentence.contains(words), "{sentence}");
}

#[track_caller]
fn assert_unverified(status: Status, words: &str) {
    let Status::Unverified(sentence) = status else {
        panic!("{status:?} is not unverified")
    };
    assert!(sentence.contains(words), "{sentence}");
}
