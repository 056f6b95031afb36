//! Tests of parsing durations and periods, and that clocks do not drift.

use super::{
    DAY, ExactTime, MILLISECOND, Period, SECOND, parse_duration, parse_time, time_as_argument,
};

#[test]
fn durations_are_read_exactly() {
    assert_eq!(parse_duration("0.123 s"), Ok(123 * MILLISECOND));
    assert_eq!(parse_duration("1/15 s"), Ok(66_666_666));
    assert_eq!(parse_duration("7d"), Ok(7 * DAY));
    assert_eq!(parse_duration(" 1e3 US "), Ok(MILLISECOND));
}

#[test]
fn what_is_no_duration_is_refused() {
    // `9999 d` is past the limit of ten years.
    for text in [
        "",
        "5",
        "-1 s",
        "1/0 s",
        "9999 d",
        "1e400 s",
        "3 parsecs",
        "15 Hz",
        "1,5 s",
    ] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
}

#[test]
fn a_time_written_as_an_argument_reads_back() {
    for nanoseconds in [0, 1, -1_500_000_000, 10_000_000_000] {
        assert_eq!(parse_time(&time_as_argument(nanoseconds)), Ok(nanoseconds));
    }
}

#[test]
fn clocks_do_not_drift() {
    const DAYS: u64 = 3_000;
    for (text, hertz) in [
        ("1.6128 MHz", 1_612_800),
        ("1/15 s", 15),
        ("128 Hz", 128),
        ("300 hz", 300),
    ] {
        let period = Period::parse(text).unwrap();
        let late_tick = hertz * 86_400 * DAYS;
        assert_eq!(period.time_of(late_tick), DAYS * DAY, "{text}");
        for tick in [1, 7, late_tick + 1] {
            let time = period.time_of(tick);
            assert_eq!(period.ticks_before(time), tick);
            assert_eq!(period.ticks_before(time + 1), tick + 1);
        }
    }
}

#[test]
fn impossible_clocks_are_refused() {
    // A period must be from 1 ns to ten years. `mHz` is no unit, as it could be taken for `MHz`.
    for text in ["0 Hz", "0 s", "2 GHz", "1 mHz", "1e-18 Hz"] {
        assert!(Period::parse(text).is_err(), "{text}");
    }
}

#[test]
fn fractions_of_a_nanosecond_add_up() {
    let sum_of = |texts: &[&str]| {
        let durations = texts.iter().map(|text| ExactTime::parse(text).unwrap());
        durations.fold(ExactTime::default(), ExactTime::plus)
    };
    assert_eq!(sum_of(&["1/15 s"; 15]), SECOND.into());
    assert_eq!(
        sum_of(&["1/2 s", "1/3 s", "1/7 s", "1/42 s"]),
        SECOND.into()
    );
    assert_eq!(sum_of(&["0.25 ns"; 8]), 2.into());
    // These denominators have no common factor, and their product has more than 64 bits.
    let finest = ["1/9999999999 ns", "1/9999999998 ns"];
    assert_eq!(sum_of(&finest), sum_of(&finest[1..]));
}
