//! CCSDS OEM files.

use crate::{Output, flatsat};

/// A circle of 7,000 km at 1 mrad/s, for 10 minutes from the start of 2030.
fn segment(metadata: &str, radius: f64) -> String {
    let state = |minute: u8| {
        let (sine, cosine) = (f64::from(minute) * 0.06).sin_cos();
        let (x, y) = (radius * cosine, radius * sine);
        format!(
            "2030-01-01T00:{minute:02}:00.000 {x} {y} 0 {} {} 0\n",
            -y / 1e3,
            x / 1e3
        )
    };
    let states: String = (0..=10).map(state).collect();
    format!(
        "META_START\nCENTER_NAME = EARTH\nREF_FRAME = EME2000\nTIME_SYSTEM = UTC\n{metadata}\nMETA_STOP\n{states}"
    )
}

fn file(metadata: &str) -> String {
    format!(
        "CCSDS_OEM_VERS = 2.0\nCOMMENT A circle\n{}",
        segment(metadata, 7e3)
    )
}

fn fly(text: &str, script: &str) -> Output {
    let script = format!(
        r#"create("ephemeris", "e", #{{ oem: "a.oem", epoch: "2030-01-01T00:00:00" }}); {script}"#
    );
    flatsat("run a.rhai", &script, &[("a.oem", text)])
}

/// At 90 s the circle has gone on for `seconds`.
fn is_on_the_circle(seconds: f64) -> String {
    format!(
        r#"run_for("90 s"); let angle = {seconds:?} / 1e3; has("e.centre", "EARTH");
        near(peek("e.position"), [7e6 * cos(angle), 7e6 * sin(angle), 0.0], 1e-3);
        near(peek("e.velocity"), [-7e3 * sin(angle), 7e3 * cos(angle), 0.0], 1e-5);"#
    )
}

#[test]
fn states_are_interpolated_as_the_file_says() {
    for method in ["", "INTERPOLATION = HERMITE\nINTERPOLATION_DEGREE = 5"] {
        fly(&file(method), &is_on_the_circle(90.0)).passes();
    }
    let chord = r#"run_for("30 s"); near(peek("e.position[0]"), 3.5e6 * (1.0 + cos(0.06)), 1e-6)"#;
    fly(&file("INTERPOLATION = LINEAR"), chord).passes();
}

#[test]
fn other_time_systems_are_ahead_of_utc() {
    for (system, lead) in [("TAI", 37.0), ("TT", 69.184), ("GPS", 18.0)] {
        fly(
            &file("").replace("UTC", system),
            &is_on_the_circle(90.0 + lead),
        )
        .passes();
    }
}

#[test]
fn a_file_may_be_saved_in_many_ways() {
    let text = file("") + "COVARIANCE_START\nEPOCH = 2030-01-01T00:00:00\n1.0\nCOVARIANCE_STOP\n";
    for text in [
        format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")),
        text.replace('\n', "\r"),
        text.replace(' ', "\t").trim_end().to_lowercase(),
        text.replace("2030-01-01", "2030-001")
            .replace(".000 ", "Z "),
    ] {
        fly(&text, &is_on_the_circle(90.0)).passes();
    }
}

#[test]
fn a_segment_counts_only_in_its_useable_time() {
    let text = file("") + segment("USEABLE_START_TIME = 2030-01-01T00:05:00", 8e3).as_str();
    let later = r#"run_until("6 min"); near(peek("e.position[0]"), 8e6 * cos(0.36), 1e-3);"#;
    fly(&text, &(is_on_the_circle(90.0) + later)).passes();
}

#[test]
fn states_a_nanosecond_apart_and_years_away_can_be_read() {
    let head = file("").split("2030").next().unwrap().to_owned();
    let states = [
        "2000-01-01T00:00:00",
        "2000-01-01T00:00:00.000000001",
        "2060-01-01T00:00:00",
    ];
    let text = head
        + states
            .map(|date| format!("{date} 1 2 3 0 0 0\n"))
            .concat()
            .as_str();
    fly(&text, r#"near(peek("e.position"), [1e3, 2e3, 3e3], 1e-9)"#).passes();
}

#[test]
fn a_run_past_the_end_fails() {
    fly(&file(""), r#"run_for("1 h")"#).says(1, &["`e` at 660 s", "does not cover"]);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (old, new, parts) in [
        (
            "CCSDS_OEM_VERS",
            "CCSDS_OPM_VERS",
            ["a.oem:1", "CCSDS_OEM_VERS"],
        ),
        ("EME2000", "ITRF", ["a.oem:8", "ITRF"]),
        ("TIME_SYSTEM = UTC", "", ["a.oem:8", "TIME_SYSTEM"]),
        (" 7000 ", " ", ["a.oem:9", "a state is"]),
        (" 7000 ", " 1e308 ", ["a.oem:9", "a state is"]),
        ("T00:02", "T00:01", ["a.oem:11", "not later"]),
        ("META_STOP", "", ["a.oem:9", "metadata"]),
    ] {
        fly(&file("").replace(old, new), "").says(2, &parts);
    }
    fly("", "").says(2, &["a.oem:1", "ends early"]);
}
