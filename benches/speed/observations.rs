//! A sequence with a command every 15 s, which both built-in crafts pass for up to two hours.

const OBSERVATION: [&str; 4] = [
    r#"RECORDER "RECORD""#,
    "CAMERA_SHUTTER 500",
    r#"RECORDER "STOP""#,
    "NO_OP",
];

pub fn sequence(minutes: usize) -> String {
    let opening = "R1 POWER \"CAMERA\" \"ON\"\nR1 POWER \"RECORDER\" \"ON\"\nR48 NO_OP\n";
    OBSERVATION
        .iter()
        .cycle()
        .take(4 * (minutes - 1))
        .fold(opening.into(), |text, command| {
            format!("{text}R15 {command}\n")
        })
}
