//! A sequence with a command every 15 s, which the crafts `galileo` and `cassini` pass for up to
//! two hours. It is in SeqN, where `R15` means 15 s after the previous command.

/// The first minute, in which the camera warms up.
const OPENING: &str = r#"R1 POWER "CAMERA" "ON"
R1 POWER "RECORDER" "ON"
R48 NO_OP
"#;

/// Each later minute.
const OBSERVATION: &str = r#"R15 RECORDER "RECORD"
R15 CAMERA_SHUTTER 500
R15 RECORDER "STOP"
R15 NO_OP
"#;

/// The text of a SeqN sequence that lasts for `minutes`.
pub fn sequence(minutes: usize) -> String {
    OPENING.to_owned() + &OBSERVATION.repeat(minutes - 1)
}
