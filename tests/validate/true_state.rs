//! Tests that the built-in crafts are judged by their true state, even where a sample of it or a
//! sensor's reading would hide a danger.
//!
//! A *flight* is a run of `flatsat validate`. A command has *no effect* if the state that it should
//! bring about does not come. In a sequence, `R5` is 5 s after the step above.
//! `--fault PATH@START,DURATION` injects a failure. The start and the duration are optional. A
//! `Bench` is a scratch folder in which the binary runs.

use crate::bench::{Bench, assert_says};

#[test]
fn a_fill_that_stops_half_way_has_no_effect_even_if_its_last_word_is_right() {
    // The fill writes 7 to 8,192 words from 0x8000. The poke has already put 7 in the last one.
    let bench = Bench::with(&[("a.seqn", r#"R1 MEM_FILL "CDS_B" 0x8000 8192 7"#)]);
    let flight = "cassini a.seqn --poke cds_b.ram.data[0x9FFF]=7";
    bench.validate(flight).assert_passes();

    let interrupted = bench.validate(&format!("{flight} --fault cds_b.off@1.002s,0.5s"));
    assert_eq!(interrupted.distinct_broken_rules(), ["COMMAND_NO_EFFECT"]);
}

#[test]
fn a_flight_waits_for_a_power_deficit_to_break_the_batterys_rule() {
    // The turn takes the solar array away from the Sun.
    let bench = Bench::with(&[("a.seqn", "R1 TURN 100 0 0")]);
    let flight = "cassini a.seqn --set dynamics=true --poke battery.charge=50";
    assert_eq!(bench.validate(flight).broken_rules(), ["BATTERY_CHARGE"]);

    // A flight that goes on from the saved end could still turn back in time.
    let saved = bench.validate(&format!("{flight} --save-end end.ckpt"));
    saved.assert_passes();
    assert_says(&saved.warnings[0].message, &["a power deficit"]);
}

#[test]
fn a_slow_power_deficit_is_a_warning_unless_the_battery_is_low() {
    // Half of the array gives 255 W, and the craft draws 300 W.
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP")]);
    let flight = "cassini a.seqn --set dynamics=true --fault array.lost_wing";
    let full_battery = bench.validate(flight);
    full_battery.assert_passes();
    assert_says(
        &full_battery.warnings[0].message,
        &["the battery is running down"],
    );

    // The rule's limit is a charge of 40 per cent.
    let low_battery = bench.validate(&format!("{flight} --poke battery.charge=40.5"));
    assert_eq!(low_battery.broken_rules(), ["BATTERY_CHARGE"]);
}

#[test]
fn a_frozen_encoder_does_not_hide_the_sun_and_a_sound_one_reports_it_once() {
    // The platform must keep a cone angle of 20 degrees from the Sun.
    let bench = Bench::with(&[("a.seqn", "R1 SCAN_SLEW 15 0")]);
    let flight = "galileo a.seqn --set dynamics=true --poke platform.cone=25 --for 20s";
    assert_eq!(bench.validate(flight).broken_rules(), ["SUN_AVOID"]);

    let frozen = bench.validate(&format!("{flight} --fault cone_gimbal.frozen@0.5s"));
    let violation = frozen.violations_of("SUN_AVOID")[0];
    assert_eq!(violation.line, Some(1));
    assert_says(&violation.message, &["true cone angle"]);
}
