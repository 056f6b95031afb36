//! Tests of SPICE clock kernels, which turn a command's date into a reading of the craft's clock.
//!
//! The expected readings are those of the function `sce2s` of SPICE N0067.
//!
//! SPICE is NASA's toolkit for spacecraft geometry and time. A *reading* is written
//! `PARTITION/SECONDS.TICKS`, where a *partition* is a stretch of time in which the clock runs
//! unbroken.

use crate::{Folder, Output};

/// A kernel whose clock has the number 99, and counts seconds and 256ths of a second. Its first
/// partition starts at 2.56E+05 ticks. Its first record says that tick 0.0 is 5.0E+08 s after the
/// epoch J2000, and that the rate from there is 1.0000001D0.
const KERNEL: &str = include_str!("../data/ground/clock.tsc");
const TICKS_PER_SECOND: u64 = 256;

/// A craft that prints the partition and the ticks at which each command is due.
const CRAFT: &str = r#"
    define_command("GO");
    mission(#{
        epoch: "2030-001T00:00:00",
        clock_kernel: "clock.tsc",
        encode: |command| { print(`${command.partition}/${command.ticks}`); [] },
        deliver: |command| command_executed(command.tag),
    });"#;

/// A date in the kernel's first partition.
const DATE_IN_2016: &str = "2016-100T01:02:03.4";

fn folder_with(craft: &str, kernel: &str, date: &str) -> Folder {
    Folder::with(&[
        ("craft.rhai", craft),
        ("clock.tsc", kernel),
        ("a.seqn", &format!("A{date} GO")),
    ])
}

/// Flies one command that is due at `date`.
fn fly_at(kernel: &str, date: &str) -> Output {
    folder_with(CRAFT, kernel, date).run("validate craft.rhai a.seqn")
}

/// The partition and the ticks that the craft prints for a date.
fn count_at(kernel: &str, date: &str) -> String {
    fly_at(kernel, date).err.trim().into()
}

/// Asserts the reading in the file of events, and that the craft is given the same in ticks.
#[track_caller]
fn assert_reading(kernel: &str, date: &str, reading: &str) {
    let folder = folder_with(CRAFT, kernel, date);
    let output = folder.run("validate craft.rhai a.seqn --events events.csv");
    assert!(folder.read_text("events.csv").contains(reading));

    let (partition, fields) = reading.split_once('/').unwrap();
    let (seconds, ticks) = fields.split_once('.').unwrap();
    let total_ticks =
        seconds.parse::<u64>().unwrap() * TICKS_PER_SECOND + ticks.parse::<u64>().unwrap();
    assert_eq!(output.err.trim(), format!("{partition}/{total_ticks}"));
}

#[test]
fn a_kernel_in_terrestrial_time_gives_the_readings_that_spice_does() {
    let with_crlf = KERNEL.replace('\n', "\r\n");
    assert_reading(&with_crlf, DATE_IN_2016, "1/0013436790.062");
    assert_reading(&with_crlf, "2018-001T00:00:00", "1/0068038044.142");
    assert_reading(&with_crlf, "2030-100T12:00:00.75", "2/0355321258.130");
}

#[test]
fn a_kernel_in_barycentric_time_gives_the_readings_that_spice_does() {
    let barycentric = KERNEL.replace("TIME_SYSTEM_99 = ( 2 )", "TIME_SYSTEM_99 = ( 1 )");
    let with_lone_cr = barycentric.replace('\n', "\r");
    assert_reading(&with_lone_cr, "2030-100T12:00:00.7521", "2/0355321258.131");
}

/// The two dates are one second apart, but their counts differ by 512 ticks, which is two seconds.
/// SPICE takes TAI - UTC as 9 s before 1972, and as 10 s from its start.
#[test]
fn the_clock_counts_two_seconds_across_the_start_of_1972_as_in_spice() {
    let beginning_in_1971 = KERNEL.replace("5.0E+08        1.0000001D0", "-9.0E+08 1.0");
    assert_eq!(
        count_at(&beginning_in_1971, "1971-365T23:59:59"),
        "1/4184330287"
    );
    assert_eq!(
        count_at(&beginning_in_1971, "1972-001T00:00:00"),
        "1/4184330799"
    );
}

#[test]
fn a_clock_is_never_read_below_zero() {
    let with_negative_partition = KERNEL.replace("( 2.56E+05,", "( -2.56E+10,");
    fly_at(&with_negative_partition, DATE_IN_2016)
        .assert_refused(&["a.seqn:1", "would be negative"]);
    let with_negative_record = KERNEL.replace("0.0        5.0E+08", "-1.0E+10 5.0E+08");
    fly_at(&with_negative_record, DATE_IN_2016).assert_refused(&["a.seqn:1", "first partition"]);
}

#[test]
fn a_kernel_may_have_dates_in_place_of_seconds() {
    let expected = count_at(KERNEL, DATE_IN_2016);
    // Each is 5.0E+08 s after noon of 1 January 2000.
    for date in [
        "@05-NOV-2015-12:53:20.000",
        "@2015-Nov-5/12:53:20",
        "@2015-11-05T12:53:20",
    ] {
        assert_eq!(
            count_at(&KERNEL.replace("5.0E+08", date), DATE_IN_2016),
            expected
        );
    }
}

#[test]
fn a_craft_must_choose_among_several_clocks() {
    let finer_clock = KERNEL.replace("_99", "_99001").replace("256 )", "65536 )");
    let two_clocks = format!("{KERNEL}{finer_clock}");
    fly_at(&two_clocks, DATE_IN_2016).assert_refused(&["`clock_id`", "99, 99001"]);

    // The sign of a clock's number is ignored.
    let choosing = CRAFT.replace("clock_kernel", "clock_id: -99, clock_kernel");
    let output =
        folder_with(&choosing, &two_clocks, DATE_IN_2016).run("validate craft.rhai a.seqn");
    assert_eq!(output.err.trim(), count_at(KERNEL, DATE_IN_2016));
}

#[test]
fn a_date_before_the_kernel_is_refused() {
    fly_at(KERNEL, "2001-001T00:00:00")
        .assert_refused(&["a.seqn:1", "before the clock kernel begins"]);
}

#[test]
fn a_faulty_kernel_is_refused_on_its_line() {
    let of_type_2 = KERNEL.replace("TYPE_99 = ( 1 )", "TYPE_99 = ( 2 )");
    fly_at(&of_type_2, DATE_IN_2016).assert_refused(&["clock.tsc:8", "only type"]);
    let with_word_for_rate = KERNEL.replace("1.0000001D0", "fast");
    fly_at(&with_word_for_rate, DATE_IN_2016).assert_refused(&["clock.tsc:16", "triples"]);
    let without_data = "KPL/SCLK";
    fly_at(without_data, DATE_IN_2016).assert_refused(&["clock.tsc:1", "SCLK_DATA_TYPE_"]);
}
