//! Tests of parsing, printing and counting between dates, above all across leap seconds.

use proptest::prelude::*;

use super::Date;
use crate::test_support::fixed_seed;

const SECOND: i128 = 1_000_000_000;

fn date(text: &str) -> Date {
    text.parse().unwrap()
}

#[test]
fn every_form_names_the_same_instant() {
    for text in [
        "2024-123T00:00:00",
        "2024-05-02T00:00:00.000Z",
        "2024-05-02 00:00:00",
        "2024-05-02",
        "2024-123",
    ] {
        assert_eq!(
            date(text).posix_nanoseconds(),
            1_714_608_000 * SECOND,
            "{text}"
        );
    }
    assert_eq!(
        date("2015-075T22:32:40.123").posix_nanoseconds(),
        1_426_545_160_123_000_000
    );
}

#[test]
fn a_leap_second_is_counted_and_shown() {
    let before = date("2016-366T23:59:59.5");
    let shown = [0, 1, 2].map(|seconds| before.after(seconds * SECOND).to_string());
    assert_eq!(
        shown,
        [
            "2016-366T23:59:59.500",
            "2016-366T23:59:60.500",
            "2017-001T00:00:00.500"
        ]
    );
    assert_eq!(date("2016-12-31T23:59:60.5Z"), before.after(SECOND));
    assert_eq!(before.since(date("2017-001T00:00:00.5")), -2 * SECOND);
    assert_eq!(
        date("2016-366T23:59:60").posix_nanoseconds(),
        date("2017-001").posix_nanoseconds()
    );
    // Those 46 years have 16,802 days, and 27 leap seconds were inserted in them.
    assert_eq!(
        date("2017-001").since(date("1971-001")),
        (16_802 * 86_400 + 27) * SECOND
    );
}

#[test]
fn far_years_keep_the_gregorian_calendar() {
    assert_eq!(
        date("0001-001").posix_nanoseconds(),
        -62_135_596_800 * SECOND
    );
    assert_eq!(
        date("9999-12-31T23:59:59").posix_nanoseconds(),
        253_402_300_799 * SECOND
    );
    assert_eq!(date("1600-02-29").to_string(), "1600-060T00:00:00.000");
    assert_eq!(date("2500-03-01").to_string(), "2500-060T00:00:00.000");
    assert_eq!(
        date("2024-001").after(i128::MAX).to_string(),
        "9999-365T23:59:59.999"
    );
    assert_eq!(
        date("1924-001").after(i128::MIN).to_string(),
        "0001-001T00:00:00.000"
    );
}

#[test]
fn a_date_that_never_was_is_refused() {
    for (text, cause) in [
        ("2023-366", "no day 366"),
        ("2024-000", "no day 000"),
        ("2100-02-29", "no day 02-29"),
        ("0000-001", "no day 001"),
        ("2015-365T23:59:60", "no leap second"),
        ("1971-365T23:59:60", "no leap second"),
        ("2016-366T23:58:60", "no leap second"),
        ("2024-001T24:00:00", "up to 23"),
        ("2024-001T00:00:00.0000000001", "nanosecond"),
        ("2024-05-02T04:05:06+02:00", "UTC"),
        ("01/02/2024", "2024-123T"),
    ] {
        let message = text.parse::<Date>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// A step of a few seconds, or of up to thousands of years.
fn near_or_far_step() -> impl Strategy<Value = i128> {
    let near = -3 * SECOND..3 * SECOND;
    let far = -60_000_000_000 * SECOND..250_000_000_000 * SECOND;
    prop_oneof![near, far]
}

proptest! {
    #![proptest_config(fixed_seed())]

    #[test]
    fn elapsed_time_and_text_round_trip(step in near_or_far_step()) {
        let start = date("2016-366T23:59:60");
        let end = start.after(step);
        prop_assert_eq!(end.since(start), step);
        // The alternate form keeps every decimal.
        prop_assert_eq!(date(&format!("{end:#}")), end);
    }
}
