//! The `ephemeris` element, and the CCSDS Orbit Ephemeris Message (OEM) files that it reads.
//!
//! `passes` asserts that a command succeeded with no warning, and returns what it printed. `says`
//! asserts a command's exit status, and that its output has each of the given texts. In a script,
//! `assert_is(path, value)` asserts the value of the variable at `path`.

use crate::folder::Output;
use crate::support::{FAILED, REFUSED, run_with_files};

/// The rate at which the test files' circular orbit turns, in rad/s.
const ORBIT_RATE: f64 = 1e-3;

/// A segment with a circular orbit, given each minute for the first 10 minutes of 2030.
fn segment(extra_metadata: &str, radius_km: f64) -> String {
    let mut text = format!(
        "META_START\n\
         CENTER_NAME = EARTH\n\
         REF_FRAME = EME2000\n\
         TIME_SYSTEM = UTC\n\
         {extra_metadata}\n\
         META_STOP\n"
    );
    for minute in 0..=10 {
        let (sine, cosine) = (f64::from(minute) * 60.0 * ORBIT_RATE).sin_cos();
        let [x, y] = [radius_km * cosine, radius_km * sine];
        let [x_rate, y_rate] = [-y * ORBIT_RATE, x * ORBIT_RATE];
        text += &format!("2030-01-01T00:{minute:02}:00.000 {x} {y} 0 {x_rate} {y_rate} 0\n");
    }
    text
}

/// A file with one segment of 7,000 km. `META_STOP` is on line 8, and the first state on line 9.
fn oem_file(extra_metadata: &str) -> String {
    format!(
        "CCSDS_OEM_VERS = 2.0\nCOMMENT A circle\n{}",
        segment(extra_metadata, 7e3)
    )
}

/// Runs `script` on an ephemeris called `moon`, which follows the file `oem` from the start of
/// 2030.
fn run_on(oem: &str, script: &str) -> Output {
    let moon =
        r#"create("ephemeris", "moon", #{ oem: "moon.oem", epoch: "2030-01-01T00:00:00" });"#;
    run_with_files(&[moon, script].concat(), &[("moon.oem", oem)])
}

/// A script that runs for 90 s, and asserts that the moon is then `file_seconds` along its circle.
fn check_circle_after_90_s(file_seconds: f64) -> String {
    let angle = file_seconds * ORBIT_RATE;
    format!(
        r#"
        run_for("90 s");
        let angle = {angle:?};
        assert_is("moon.centre", "EARTH");
        assert_near(peek("moon.position"), [7e6 * cos(angle), 7e6 * sin(angle), 0.0], 1e-3);
        assert_near(peek("moon.velocity"), [-7e3 * sin(angle), 7e3 * cos(angle), 0.0], 1e-5);
        "#
    )
}

#[test]
fn lagrange_and_hermite_interpolation_follow_the_circle() {
    let lagrange_by_default = "";
    let hermite = "INTERPOLATION = HERMITE\nINTERPOLATION_DEGREE = 5";
    for method in [lagrange_by_default, hermite] {
        run_on(&oem_file(method), &check_circle_after_90_s(90.0)).passes();
    }
}

#[test]
fn linear_interpolation_follows_the_chord() {
    let script = r#"
        run_for("30 s");
        // The first two states are 60 s apart, in which the orbit turns by 0.06 rad.
        let middle_of_chord = (7e6 + 7e6 * cos(0.06)) / 2.0;
        assert_near(peek("moon.position[0]"), middle_of_chord, 1e-6);
    "#;
    run_on(&oem_file("INTERPOLATION = LINEAR"), script).passes();
}

#[test]
fn other_time_systems_are_ahead_of_utc() {
    // TAI is ahead of UTC by 37 leap seconds. TT is 32.184 s ahead of TAI, and GPS is 19 s behind
    // TAI.
    for (system, seconds_ahead) in [("TAI", 37.0), ("TT", 69.184), ("GPS", 18.0)] {
        let oem = oem_file("").replace("UTC", system);
        run_on(&oem, &check_circle_after_90_s(90.0 + seconds_ahead)).passes();
    }
}

#[test]
fn a_file_may_be_saved_in_many_ways() {
    let plain =
        oem_file("") + "COVARIANCE_START\nEPOCH = 2030-01-01T00:00:00\n1.0\nCOVARIANCE_STOP\n";
    let from_windows = format!("\u{feff}{}", plain.replace('\n', "\r\n\r\n"));
    let with_carriage_returns = plain.replace('\n', "\r");
    let with_tabs_in_lower_case = plain.replace(' ', "\t").trim_end().to_lowercase();
    let with_day_of_year = plain
        .replace("2030-01-01", "2030-001")
        .replace(".000 ", "Z ");
    for oem in [
        from_windows,
        with_carriage_returns,
        with_tabs_in_lower_case,
        with_day_of_year,
    ] {
        run_on(&oem, &check_circle_after_90_s(90.0)).passes();
    }
}

#[test]
fn a_segment_counts_only_in_its_useable_time() {
    let wider_circle = segment("USEABLE_START_TIME = 2030-01-01T00:05:00", 8e3);
    let check_wider_circle = r#"
        run_until("6 min");
        // In 6 minutes the orbit turns by 0.36 rad.
        assert_near(peek("moon.position[0]"), 8e6 * cos(0.36), 1e-3);
    "#;
    let oem = [oem_file(""), wider_circle].concat();
    run_on(&oem, &(check_circle_after_90_s(90.0) + check_wider_circle)).passes();
}

#[test]
fn states_a_nanosecond_apart_and_years_away_can_be_read() {
    let whole_file = oem_file("");
    let (header, _states) = whole_file.split_once("2030").unwrap();
    let oem = format!(
        "{header}\
         2000-01-01T00:00:00 1 2 3 0 0 0\n\
         2000-01-01T00:00:00.000000001 1 2 3 0 0 0\n\
         2060-01-01T00:00:00 1 2 3 0 0 0\n"
    );
    run_on(
        &oem,
        r#"assert_near(peek("moon.position"), [1e3, 2e3, 3e3], 1e-9);"#,
    )
    .passes();
}

/// The file ends at 600 s, and the element sends its state every 60 s.
#[test]
fn a_run_past_the_end_of_the_file_fails() {
    run_on(&oem_file(""), r#"run_for("1 h");"#)
        .says(FAILED, &["`moon` at 660 s", "does not cover"]);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let with_replaced = |good, bad| run_on(&oem_file("").replace(good, bad), "");
    with_replaced("CCSDS_OEM_VERS", "CCSDS_OPM_VERS")
        .says(REFUSED, &["moon.oem:1", "CCSDS_OEM_VERS"]);
    with_replaced("EME2000", "ITRF").says(REFUSED, &["moon.oem:8", "ITRF"]);
    with_replaced("TIME_SYSTEM = UTC", "").says(REFUSED, &["moon.oem:8", "TIME_SYSTEM"]);
    with_replaced(" 7000 ", " ").says(REFUSED, &["moon.oem:9", "a state is"]);
    with_replaced(" 7000 ", " 1e308 ").says(REFUSED, &["moon.oem:9", "a state is"]);
    with_replaced("T00:02", "T00:01").says(REFUSED, &["moon.oem:11", "not later"]);
    with_replaced("META_STOP", "").says(REFUSED, &["moon.oem:9", "metadata"]);
    run_on("", "").says(REFUSED, &["moon.oem:1", "ends early"]);
}
