//! Tests of how several verifiers of a command work together, and of those that cannot be checked.
//!
//! A command's *verifier* says what telemetry must show after the command, and its *window* is the
//! span of time in which that must come. Verifiers are taken in the order of their *stages*:
//! accepted, execution, complete and failed. By default a window opens when the previous verifier
//! passes. `Station`, in the parent module, verifies one command `SET "ON" 0.1`, and takes packets
//! at times in seconds after it. A window lasts 5 s unless a test says otherwise.

use super::*;
use crate::test_support::dictionary_of;

#[test]
fn a_window_counts_from_the_verifier_before_it() {
    let verifiers = complete_when(LAMP_IS_ON) + verifier("Execution", POWER_ARRIVES).as_str();
    let mut station = Station::new(&verifiers);
    assert_eq!(station.receive_at(4, power_packet(0.0)), pending_until(9));
    assert_eq!(station.receive_at(9, LAMP_ON), Status::Verified);
}

#[test]
fn a_window_can_count_from_the_command_instead() {
    let window = format!("{WITHIN_5_S} timeWindowIsRelativeTo='commandRelease'");
    let complete = verifier_with_window("Complete", LAMP_IS_ON, &window);
    let mut station = Station::new(&(complete + verifier("Execution", POWER_ARRIVES).as_str()));
    assert_eq!(station.receive_at(4, power_packet(0.0)), pending_until(5));
}

#[test]
fn evidence_for_a_later_stage_counts_once_the_earlier_has_passed() {
    let verifiers = complete_when(LAMP_IS_ON) + verifier("Execution", POWER_ARRIVES).as_str();
    let mut station = Station::new(&verifiers);
    assert_eq!(station.receive_at(1, LAMP_ON), pending_until(5));
    assert_failed(station.status_at(5), "ExecutionVerifier");
    assert_eq!(station.receive_at(2, power_packet(0.0)), Status::Verified);
}

#[test]
fn inherited_completions_are_added_to_and_other_stages_are_replaced() {
    let count_is_7 = "<Comparison parameterRef='COUNT' value='7'/>";
    let inherited = verifier("Accepted", HAS_ERRORS) + complete_when(POWER_ARRIVES).as_str();
    let declared = verifier("Accepted", LAMP_IS_ON) + complete_when(count_is_7).as_str();
    let earlier_packet = None;
    let mut station = Station::start(&inherited, &declared, earlier_packet);
    assert_eq!(station.receive_at(1, LAMP_ON), pending_until(6));
    assert_eq!(station.receive_at(2, power_packet(0.0)), pending_until(7));
    assert_eq!(
        station.receive_at(3, LAMP_ON.with_count(7)),
        Status::Verified
    );
}

#[test]
fn a_failure_is_watched_for_until_the_command_is_complete() {
    let verifiers = complete_when(LAMP_IS_ON) + verifier("Failed", HAS_ERRORS).as_str();
    let status_after = |packet: StatusPacket| Station::new(&verifiers).receive_at(1, packet);
    assert_failed(
        status_after(LAMP_OFF.with_errors(3)),
        "saw `ERRORS` > 0 at 1 s, when `ERRORS` was 3",
    );
    assert_failed(status_after(LAMP_ON.with_errors(3)), "FailedVerifier");
    assert_eq!(status_after(LAMP_ON), Status::Verified);
}

#[test]
fn without_a_completion_a_failure_is_watched_for_until_its_window_ends() {
    let verifiers = verifier("Execution", LAMP_IS_ON) + verifier("Failed", HAS_ERRORS).as_str();
    let mut station = Station::new(&verifiers);
    assert_eq!(station.receive_at(1, LAMP_ON), pending_until(6));
    assert_eq!(
        station.receive_at(7, LAMP_ON.with_errors(3)),
        Status::Verified
    );
}

#[test]
fn the_absence_of_a_failure_alone_verifies_nothing() {
    let station = Station::new(&verifier("Failed", HAS_ERRORS));
    assert_unverified(station.status_at(5), "only how it fails");
}

/// Asserts that a verifier leaves its command unverified, alone and beside one that passes.
#[track_caller]
fn assert_cannot_be_checked(declared: &str, cause: &str) {
    assert_unverified(Station::new(declared).verification.status().clone(), cause);
    let inherited = complete_when(LAMP_IS_ON);
    let earlier_packet = None;
    let mut station = Station::start(&inherited, declared, earlier_packet);
    assert_unverified(station.receive_at(1, LAMP_ON), cause);
}

#[test]
fn a_check_that_no_packet_can_satisfy_is_named_and_never_verified() {
    for (check, cause) in [
        (
            "<CustomAlgorithm name='a'/>",
            "<CustomAlgorithm> is not supported",
        ),
        (
            "<Comparison parameterRef='DERIVED' value='1'/>",
            "no packet carries `DERIVED`",
        ),
        (
            "<Comparison parameterRef='/yamcs/cmdHist/count' value='1'/>",
            "neither a parameter nor an argument",
        ),
        (
            "<Comparison parameterRef='COUNT' comparisonOperator='!=' value='ON'/>",
            "cannot be compared with `ON`",
        ),
        (
            "<Comparison parameterRef='LAMP' value='BRIGHT'/>",
            "no label `BRIGHT`",
        ),
        (
            "<Comparison parameterRef='/yamcs/cmd/arg/state' value='ON'/>",
            "names no parameter",
        ),
        ("<ComparisonList/>", "no conditions"),
        ("<ContainerRef containerRef='Dump'/>", "no container `Dump`"),
    ] {
        assert_cannot_be_checked(&complete_when(check), cause);
    }
}

#[test]
fn a_window_that_is_not_understood_is_named_and_never_verified() {
    let by_algorithm = format!(
        "<CompleteVerifier name='Done'>{LAMP_IS_ON}<CheckWindowAlgorithms/></CompleteVerifier>"
    );
    assert_cannot_be_checked(
        &by_algorithm,
        "`Done` (d.xml:65) cannot be checked: <CheckWindowAlgorithms>",
    );
    for duration in ["P1M", "5"] {
        let window = format!("timeToStopChecking='{duration}'");
        let declared = verifier_with_window("Complete", LAMP_IS_ON, &window);
        assert_cannot_be_checked(&declared, &format!("`{duration}` is no duration"));
    }
}

#[test]
fn a_window_allows_for_a_verifier_before_it_that_cannot_be_checked() {
    let verifiers =
        verifier("Execution", "<CustomAlgorithm/>") + complete_when(LAMP_IS_ON).as_str();
    let station = Station::new(&verifiers);
    assert_eq!(station.status_at(9), pending_until(10));
    assert_failed(station.status_at(10), "`LAMP` == ON");
}

#[test]
fn a_dictionary_gives_the_verifiers_that_the_crafts_packets_can_satisfy() {
    // `dictionary_text` takes the inherited and the declared verifiers, and `verifiers` takes the
    // layouts of the downlink, if there is one.
    let without_verifiers = dictionary_of(&dictionary_text("", ""));
    assert!(
        without_verifiers
            .dictionary
            .verifiers("SET", None)
            .is_none()
    );

    let file = dictionary_of(&dictionary_text("", &complete_when(LAMP_IS_ON)));
    let downlink = file.dictionary.downlink().unwrap();
    let with_downlink = file.dictionary.verifiers("SET", Some(&downlink)).unwrap();
    assert!(with_downlink.can_be_checked());
    assert!(with_downlink.unchecked().is_empty());

    let without_downlink = file.dictionary.verifiers("SET", None).unwrap();
    assert!(!without_downlink.can_be_checked());
    assert!(without_downlink.unchecked()[0].ends_with("no packet carries `LAMP`"));
}
