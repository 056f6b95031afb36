//! The built-in crafts are judged by their true state, where a sample, a reading or a packet could hide it.

use crate::bench::{Bench, assert_says};

const DYNAMICS: &str = "--set dynamics=true";

#[test]
fn a_fill_that_stops_half_way_has_no_effect_even_if_its_last_word_is_right() {
    let bench = Bench::with(&[("a.seqn", "R1 MEM_FILL \"CDS_B\" 0x8000 8192 7\n")]);
    let flight = "cassini a.seqn --poke cds_b.ram.data[0x9FFF]=7";
    assert_eq!(bench.validate(flight).verdict, "pass");

    let interrupted = bench.validate(&format!("{flight} --fault cds_b.off@1.002s,0.5s"));
    let mut rules = interrupted.broken_rules();
    rules.dedup();
    assert_eq!(rules, ["COMMAND_NO_EFFECT"]);
}

#[test]
fn a_flight_waits_for_a_power_deficit_to_break_the_batterys_rule() {
    let bench = Bench::with(&[("a.seqn", "R1 TURN 100 0 0\n")]);
    let flight = format!("cassini a.seqn {DYNAMICS} --poke battery.charge=50");
    assert_eq!(bench.validate(&flight).broken_rules(), ["BATTERY_CHARGE"]);

    let handed_on = bench.validate(&format!("{flight} --save-end end.ckpt"));
    assert_eq!(handed_on.verdict, "pass");
    assert_says(&handed_on.warnings[0].message, &["a power deficit"]);
}

#[test]
fn a_slow_power_deficit_is_a_warning_unless_the_battery_is_low() {
    // Half of the array gives 255 W, and the craft draws 300 W.
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP\n")]);
    let flight = format!("cassini a.seqn {DYNAMICS} --fault array.lost_wing");
    let full = bench.validate(&flight);
    assert_eq!(full.verdict, "pass");
    assert_says(&full.warnings[0].message, &["the battery is running down"]);

    let low = bench.validate(&format!("{flight} --poke battery.charge=40.5"));
    assert_eq!(low.broken_rules(), ["BATTERY_CHARGE"]);
}

#[test]
fn a_frozen_encoder_does_not_hide_the_sun_and_a_sound_one_reports_it_once() {
    let bench = Bench::with(&[("a.seqn", "R1 SCAN_SLEW 15 0\n")]);
    let flight = format!("galileo a.seqn {DYNAMICS} --poke platform.cone=25 --for 20s");
    assert_eq!(bench.validate(&flight).broken_rules(), ["SUN_AVOID"]);

    let frozen = bench.validate(&format!("{flight} --fault cone_gimbal.frozen@0.5s"));
    let violation = frozen
        .violations
        .iter()
        .find(|violation| violation.rule == "SUN_AVOID")
        .unwrap();
    assert_eq!(violation.line, Some(1));
    assert_says(&violation.message, &["true cone angle"]);
}

#[test]
fn packets_that_end_in_an_exposure_are_refused() {
    for craft in ["galileo", "cassini"] {
        let bench = Bench::with(&[("a.seqn", "R1 CAMERA_SHUTTER 10000\n")]);
        bench.validate(&format!("{craft} a.seqn --for 8s --telemetry open.pkts"));
        bench.assert_refused(
            &format!("validate {craft} --for 1s --state open.pkts"),
            &["camera busy"],
        );

        bench.validate(&format!("{craft} a.seqn --telemetry closed.pkts"));
        assert_eq!(
            bench
                .validate(&format!("{craft} --for 1s --state closed.pkts"))
                .verdict,
            "pass"
        );
    }
}

#[test]
fn packets_in_which_a_string_has_gone_silent_are_refused() {
    for (string, cause) in [
        ("a", "string A has gone silent"),
        ("b", "string B has gone silent"),
    ] {
        let bench = Bench::with(&[]);
        bench.validate(&format!(
            "galileo --for 15s --fault {string}.off@5s --telemetry a.pkts"
        ));
        bench.assert_refused("validate galileo --for 1s --state a.pkts", &[cause]);
    }
}
