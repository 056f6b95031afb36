//! Tests of what satisfies a single verifier: comparisons, containers and changes.
//!
//! A command's *verifier* says what telemetry must show after the command, and its *window* is the
//! span of time in which that must come. `Station`, in the parent module, verifies one command
//! `SET "ON" 0.1`, and takes packets at times in seconds after it. A window lasts 5 s unless a test
//! says otherwise. `d.xml:65` is the line of the tests' dictionary at which the verifiers are put
//! in. `Station::start` takes the inherited verifiers, the command's own, and a packet that comes
//! before the command.

use super::*;

fn count_changes_by(amount: i32) -> String {
    let change = format!("<ParameterRef parameterRef='COUNT'/><Change value='{amount}'/>");
    complete_when(&format!(
        "<ParameterValueChange>{change}</ParameterValueChange>"
    ))
}

#[test]
fn a_comparison_passes_up_to_the_end_of_its_window() {
    let mut station = Station::new(&complete_when(LAMP_IS_ON));
    assert_eq!(station.verification.status(), &pending_until(5));
    assert_eq!(station.receive_at(1, LAMP_OFF), pending_until(5));
    assert_eq!(station.receive_at(5, LAMP_ON), Status::Verified);
    assert_eq!(station.receive_at(6, LAMP_OFF), Status::Verified);
}

#[test]
fn a_late_effect_fails_and_the_sentence_says_what_was_expected() {
    let mut station = Station::new(&complete_when(LAMP_IS_ON));
    station.receive_at(1, LAMP_OFF);
    let sentence = "CompleteVerifier (d.xml:65) expected `LAMP` == ON \
                    between 0 s and 5 s after the command; at the end `LAMP` was OFF";
    assert_eq!(
        station.receive_at(6, LAMP_ON),
        Status::Failed(sentence.into())
    );
}

#[test]
fn a_value_from_before_the_execution_is_no_evidence() {
    let mut station = Station::start("", &complete_when(LAMP_IS_ON), Some(LAMP_ON));
    assert_eq!(station.receive_at(0, power_packet(1.0)), pending_until(5));
    assert_eq!(station.status_at(4), pending_until(5));
    assert_failed(station.status_at(5), "no packet brought `LAMP`");
}

#[test]
fn a_value_from_before_the_window_is_no_evidence() {
    let window = "timeToStartChecking='PT2S' timeToStopChecking='P0Y0M0DT0H1M0.5S'";
    let mut station = Station::new(&verifier_with_window("Complete", LAMP_IS_ON, window));
    // The window stops after 1 min 0.5 s.
    let waiting = Status::Pending {
        until: 60_500_000_000,
    };
    assert_eq!(station.receive_at(1, LAMP_ON), waiting);
    assert_eq!(station.receive_at(2, power_packet(1.0)), waiting);
    assert_eq!(station.receive_at(3, LAMP_ON), Status::Verified);
}

#[test]
fn an_expression_compares_parameters_of_several_packets_with_arguments() {
    // The second condition names its argument as the Yamcs ground system does.
    let conditions = "
        <Condition>
          <ParameterInstanceRef parameterRef='LAMP'/>
          <ComparisonOperator>==</ComparisonOperator>
          <ArgumentInstanceRef argumentRef='state'/>
        </Condition>
        <Condition>
          <ParameterInstanceRef parameterRef='VOLTS'/>
          <ComparisonOperator>==</ComparisonOperator>
          <ParameterInstanceRef parameterRef='/yamcs/cmd/arg/volts'/>
        </Condition>";
    let station_for = |list: &str| {
        let list = format!("<{list}>{conditions}</{list}>");
        Station::new(&complete_when(&format!(
            "<BooleanExpression>{list}</BooleanExpression>"
        )))
    };

    let mut both = station_for("ANDedConditions");
    assert_eq!(both.receive_at(1, LAMP_ON), pending_until(5));
    assert_eq!(both.receive_at(2, power_packet(0.1001)), pending_until(5));
    assert_failed(
        both.status_at(5),
        "`LAMP` == `state` (ON) and `VOLTS` == `volts` (0.1)",
    );
    assert_eq!(both.receive_at(3, power_packet(0.1)), Status::Verified);

    let mut either = station_for("ORedConditions");
    assert_eq!(either.receive_at(1, LAMP_ON), Status::Verified);
}

#[test]
fn every_comparison_of_a_list_must_hold_at_once() {
    let count_is_7 = "<Comparison parameterRef='COUNT' value='7'/>";
    let list = format!("<ComparisonList>{LAMP_IS_ON}{count_is_7}</ComparisonList>");
    let mut station = Station::new(&complete_when(&list));
    assert_eq!(
        station.receive_at(1, LAMP_ON.with_count(6)),
        pending_until(5)
    );
    assert_eq!(
        station.receive_at(2, LAMP_OFF.with_count(7)),
        pending_until(5)
    );
    assert_eq!(
        station.receive_at(3, LAMP_ON.with_count(7)),
        Status::Verified
    );
}

#[test]
fn a_container_is_seen_as_a_packet_or_as_a_part_of_one() {
    for name in ["Power", "Meter"] {
        let check = format!("<ContainerRef containerRef='{name}'/>");
        let mut station = Station::new(&complete_when(&check));
        assert_eq!(station.receive_at(1, LAMP_ON), pending_until(5));
        assert_failed(station.status_at(5), &format!("a packet with `{name}`"));
        assert_eq!(station.receive_at(2, power_packet(0.0)), Status::Verified);
    }
}

/// The final status, if `COUNT` must change by `amount`, and goes from `before` to `after`.
fn status_after_change(amount: i32, [before, after]: [u8; 2]) -> Status {
    let earlier_packet = LAMP_OFF.with_count(before);
    let mut station = Station::start("", &count_changes_by(amount), Some(earlier_packet));
    station.receive_at(1, LAMP_OFF.with_count(after));
    station.status_at(5)
}

#[test]
fn a_change_of_at_least_the_amount_is_verified_even_across_a_wrap() {
    for (amount, counts) in [
        (1, [7, 8]),
        (1, [7, 9]),
        (1, [255, 0]),
        (-2, [7, 5]),
        (0, [7, 6]),
    ] {
        let status = status_after_change(amount, counts);
        assert_eq!(status, Status::Verified, "{amount} in {counts:?}");
    }
}

#[test]
fn a_change_that_is_too_small_or_the_wrong_way_fails() {
    for (amount, counts) in [
        (1, [7, 7]),
        (2, [7, 8]),
        (1, [200, 0]),
        (-2, [7, 9]),
        (0, [7, 7]),
    ] {
        let [before, after] = counts;
        let words = format!(
            "from {before} between 0 s and 5 s after the command; at the end `COUNT` was {after}"
        );
        assert_failed(status_after_change(amount, counts), &words);
    }
}

#[test]
fn a_change_too_large_for_any_counter_fails() {
    let check = "<ParameterValueChange>
        <ParameterRef parameterRef='COUNT'/><Change value='-1e300'/>
        </ParameterValueChange>";
    let mut station = Station::start("", &complete_when(check), Some(LAMP_OFF));
    station.receive_at(1, LAMP_OFF.with_count(1));
    assert_failed(station.status_at(5), "a change of `COUNT`");
}

#[test]
fn a_change_with_no_earlier_value_cannot_be_told() {
    let mut station = Station::new(&count_changes_by(1));
    assert_eq!(
        station.receive_at(1, LAMP_OFF.with_count(8)),
        pending_until(5)
    );
    assert_unverified(
        station.status_at(5),
        "no packet brought `COUNT` before the command",
    );
}

#[test]
fn a_packet_that_is_cut_or_unknown_brings_no_values() {
    let Station {
        xtce, mut latest, ..
    } = Station::new(&complete_when(LAMP_IS_ON));
    // The first byte says which container a packet is. Number 1 has four bytes, and 9 is not used.
    let cut: &[u8] = &[1, 1];
    let unknown: &[u8] = &[9, 1, 0, 0];
    for packet in [cut, unknown] {
        assert!(latest.update(&xtce, packet).unwrap().is_none());
    }
    assert_eq!(latest, LatestValues::default());
}
