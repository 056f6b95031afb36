use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{LatestValues, Status, Verification, Verifiers};
use crate::dictionary::Dictionary;
use crate::xtce::Xtce;

const SECOND: u64 = 1_000_000_000;

/// `SET` inherits from `Base`. A packet is a byte that says which it is, and then its fields.
const DICTIONARY: &str = "<SpaceSystem name='S'><TelemetryMetaData><ParameterTypeSet>
    <IntegerParameterType name='byte' signed='false'><IntegerDataEncoding/></IntegerParameterType>
    <FloatParameterType name='real'><FloatDataEncoding/></FloatParameterType>
    <EnumeratedParameterType name='state'><IntegerDataEncoding/><EnumerationList>
      <Enumeration value='0' label='OFF'/><Enumeration value='1' label='ON'/></EnumerationList></EnumeratedParameterType>
    </ParameterTypeSet><ParameterSet>
    <Parameter name='ID' parameterTypeRef='byte'/><Parameter name='LAMP' parameterTypeRef='state' initialValue='ON'/>
    <Parameter name='COUNT' parameterTypeRef='byte'/><Parameter name='ERRORS' parameterTypeRef='byte'/>
    <Parameter name='VOLTS' parameterTypeRef='real'/><Parameter name='DERIVED' parameterTypeRef='byte'/>
    </ParameterSet><ContainerSet>
    <SequenceContainer name='Header' abstract='true'><EntryList><ParameterRefEntry parameterRef='ID'/></EntryList></SequenceContainer>
    <SequenceContainer name='Status'><EntryList><ParameterRefEntry parameterRef='LAMP'/><ParameterRefEntry parameterRef='COUNT'/>
      <ParameterRefEntry parameterRef='ERRORS'/></EntryList><BaseContainer containerRef='Header'>
      <RestrictionCriteria><Comparison parameterRef='ID' value='1'/></RestrictionCriteria></BaseContainer></SequenceContainer>
    <SequenceContainer name='Meter'><EntryList><ParameterRefEntry parameterRef='VOLTS'/></EntryList></SequenceContainer>
    <SequenceContainer name='Power'><EntryList><ContainerRefEntry containerRef='Meter'/></EntryList><BaseContainer containerRef='Header'>
      <RestrictionCriteria><Comparison parameterRef='ID' value='2'/></RestrictionCriteria></BaseContainer></SequenceContainer>
    </ContainerSet></TelemetryMetaData><CommandMetaData><MetaCommandSet>
    <MetaCommand name='Base' abstract='true'><VerifierSet>INHERITED</VerifierSet></MetaCommand>
    <MetaCommand name='SET'><BaseMetaCommand metaCommandRef='Base'/><ArgumentList>
      <Argument name='state' argumentTypeRef='state'/><Argument name='volts' argumentTypeRef='real'/></ArgumentList>
      <CommandContainer name='SET'><EntryList><ArgumentRefEntry argumentRef='state'/><ArgumentRefEntry argumentRef='volts'/></EntryList></CommandContainer>
      <VerifierSet>DECLARED</VerifierSet></MetaCommand></MetaCommandSet></CommandMetaData></SpaceSystem>";

const LAMP_IS_ON: &str = "<Comparison parameterRef='LAMP' value='ON'/>";
const HAS_ERRORS: &str = "<Comparison parameterRef='ERRORS' comparisonOperator='&gt;' value='0'/>";
const WITHIN_5_S: &str = "timeToStopChecking='PT5S'";

fn verifier(stage: &str, check: &str, window: &str) -> String {
    format!("<{stage}Verifier>{check}<CheckWindow {window}/></{stage}Verifier>")
}

fn complete(check: &str) -> String {
    verifier("Complete", check, WITHIN_5_S)
}

fn count_changes(amount: i32) -> String {
    format!(
        "<ParameterValueChange><ParameterRef parameterRef='COUNT'/><Change value='{amount}'/></ParameterValueChange>"
    )
}

fn status_packet(lamp: u8, count: u8, errors: u8) -> Vec<u8> {
    vec![1, lamp, count, errors]
}

fn power_packet(volts: f32) -> Vec<u8> {
    [&[2], &volts.to_be_bytes()[..]].concat()
}

fn text(inherited: &str, declared: &str) -> String {
    DICTIONARY
        .replace("INHERITED", inherited)
        .replace("DECLARED", declared)
}

/// A ground station that verifies one `SET`.
struct Station {
    xtce: Arc<Xtce>,
    latest: LatestValues,
    verification: Verification,
}

impl Station {
    fn start(inherited: &str, declared: &str, earlier_packets: &[Vec<u8>]) -> Self {
        let xtce = Arc::new(Xtce::parse(Path::new("d.xml"), &text(inherited, declared)).unwrap());
        let mut latest = LatestValues::default();
        for packet in earlier_packets {
            latest.update(&xtce, packet).unwrap().unwrap();
        }
        let Json::Object(arguments) = json!({ "state": "ON", "volts": 0.1 }) else {
            unreachable!()
        };
        let verification = Verifiers::of(&xtce, "SET", Some(&xtce))
            .unwrap()
            .for_command(&arguments)
            .unwrap();
        let verification = verification.begun(&latest, std::iter::empty());
        Self {
            xtce,
            latest,
            verification,
        }
    }

    fn with(declared: &str) -> Self {
        Self::start("", declared, &[])
    }

    /// It saves and restores its state before each packet.
    fn receive(&mut self, seconds: u64, bytes: &[u8]) -> Status {
        let saved = serde_json::to_string(&(&self.latest, &self.verification)).unwrap();
        (self.latest, self.verification) = serde_json::from_str(&saved).unwrap();
        let packet = self.latest.update(&self.xtce, bytes).unwrap().unwrap();
        self.verification.receive(&packet, seconds * SECOND).clone()
    }

    fn advance(&mut self, seconds: u64) -> Status {
        self.verification.advance(seconds * SECOND).clone()
    }
}

fn pending(seconds: u64) -> Status {
    Status::Pending {
        until: seconds * SECOND,
    }
}

#[track_caller]
fn assert_failed(status: Status, words: &str) {
    assert!(
        matches!(&status, Status::Failed(sentence) if sentence.contains(words)),
        "{status:?}"
    );
}

#[track_caller]
fn assert_unverified(status: Status, words: &str) {
    assert!(
        matches!(&status, Status::Unverified(sentence) if sentence.contains(words)),
        "{status:?}"
    );
}

#[test]
fn a_comparison_passes_up_to_the_end_of_its_window() {
    let mut station = Station::with(&complete(LAMP_IS_ON));
    assert_eq!(station.verification.status(), &pending(5));
    assert_eq!(station.receive(1, &status_packet(0, 0, 0)), pending(5));
    assert_eq!(
        station.receive(5, &status_packet(1, 0, 0)),
        Status::Verified
    );
    assert_eq!(
        station.receive(6, &status_packet(0, 0, 0)),
        Status::Verified
    );
}

#[test]
fn a_late_effect_fails_and_the_sentence_says_what_was_expected() {
    let mut station = Station::with(&complete(LAMP_IS_ON));
    station.receive(1, &status_packet(0, 0, 0));
    let sentence = "CompleteVerifier (d.xml:23) expected `LAMP` == ON between 0 s and 5 s after the command; \
        at the end `LAMP` was OFF";
    assert_eq!(
        station.receive(6, &status_packet(1, 0, 0)),
        Status::Failed(sentence.into())
    );
}

#[test]
fn a_value_from_before_the_execution_is_no_evidence() {
    let mut station = Station::start("", &complete(LAMP_IS_ON), &[status_packet(1, 0, 0)]);
    assert_eq!(station.receive(0, &power_packet(1.0)), pending(5));
    assert_eq!(station.advance(4), pending(5));
    assert_failed(station.advance(5), "no packet brought `LAMP`");
}

#[test]
fn a_value_from_before_the_window_is_no_evidence() {
    let late = verifier(
        "Complete",
        LAMP_IS_ON,
        "timeToStartChecking='PT2S' timeToStopChecking='P0Y0M0DT0H1M0.5S'",
    );
    let mut station = Station::with(&late);
    let waiting = Status::Pending {
        until: 60_500_000_000,
    };
    assert_eq!(station.receive(1, &status_packet(1, 0, 0)), waiting);
    assert_eq!(station.receive(2, &power_packet(1.0)), waiting);
    assert_eq!(
        station.receive(3, &status_packet(1, 0, 0)),
        Status::Verified
    );
}

#[test]
fn an_expression_compares_parameters_of_several_packets_with_arguments() {
    let condition = |parameter: &str, argument: &str| {
        format!(
            "<Condition><ParameterInstanceRef parameterRef='{parameter}'/><ComparisonOperator>==</ComparisonOperator>{argument}</Condition>"
        )
    };
    let lamp = condition("LAMP", "<ArgumentInstanceRef argumentRef='state'/>");
    let volts = condition(
        "VOLTS",
        "<ParameterInstanceRef parameterRef='/yamcs/cmd/arg/volts'/>",
    );
    let of = |list: &str| {
        complete(&format!(
            "<BooleanExpression><{list}>{lamp}{volts}</{list}></BooleanExpression>"
        ))
    };

    let mut both = Station::with(&of("ANDedConditions"));
    assert_eq!(both.receive(1, &status_packet(1, 0, 0)), pending(5));
    assert_eq!(both.receive(2, &power_packet(0.1001)), pending(5));
    assert_failed(
        both.verification.clone().advance(5 * SECOND).clone(),
        "`LAMP` == `state` (ON) and `VOLTS` == `volts` (0.1)",
    );
    assert_eq!(both.receive(3, &power_packet(0.1)), Status::Verified);

    assert_eq!(
        Station::with(&of("ORedConditions")).receive(1, &status_packet(1, 0, 0)),
        Status::Verified
    );
}

#[test]
fn every_comparison_of_a_list_must_hold_at_once() {
    let list = format!(
        "<ComparisonList>{LAMP_IS_ON}<Comparison parameterRef='COUNT' value='7'/></ComparisonList>"
    );
    let mut station = Station::with(&complete(&list));
    assert_eq!(station.receive(1, &status_packet(1, 6, 0)), pending(5));
    assert_eq!(station.receive(2, &status_packet(0, 7, 0)), pending(5));
    assert_eq!(
        station.receive(3, &status_packet(1, 7, 0)),
        Status::Verified
    );
}

#[test]
fn a_container_is_seen_as_a_packet_or_as_a_part_of_one() {
    for name in ["Power", "Meter"] {
        let mut station =
            Station::with(&complete(&format!("<ContainerRef containerRef='{name}'/>")));
        assert_eq!(station.receive(1, &status_packet(1, 0, 0)), pending(5));
        assert_failed(
            station.verification.clone().advance(5 * SECOND).clone(),
            &format!("a packet with `{name}`"),
        );
        assert_eq!(station.receive(2, &power_packet(0.0)), Status::Verified);
    }
}

#[test]
fn a_change_counts_from_the_value_at_the_execution() {
    for (amount, from, to, is_verified) in [
        (1, 7, 7, false),
        (1, 7, 8, true),
        (1, 7, 9, true),
        (2, 7, 8, false),
        (1, 255, 0, true),
        (1, 200, 0, false),
        (-2, 7, 5, true),
        (-2, 7, 9, false),
        (0, 7, 7, false),
        (0, 7, 6, true),
    ] {
        let mut station = Station::start(
            "",
            &complete(&count_changes(amount)),
            &[status_packet(0, from, 0)],
        );
        station.receive(1, &status_packet(0, to, 0));
        match station.advance(5) {
            status if is_verified => {
                assert_eq!(status, Status::Verified, "{amount} from {from} to {to}")
            }
            status => assert_failed(
                status,
                &format!(
                    "from {from} between 0 s and 5 s after the command; at the end `COUNT` was {to}"
                ),
            ),
        }
    }
}

#[test]
fn a_change_with_no_earlier_value_cannot_be_told() {
    let mut station = Station::with(&complete(&count_changes(1)));
    assert_eq!(station.receive(1, &status_packet(0, 8, 0)), pending(5));
    assert_unverified(
        station.advance(5),
        "no packet brought `COUNT` before the command",
    );
}

#[test]
fn a_window_counts_from_the_verifier_before_it_or_from_the_command() {
    let execution = verifier(
        "Execution",
        "<ContainerRef containerRef='Power'/>",
        WITHIN_5_S,
    );
    let mut chained = Station::with(&(complete(LAMP_IS_ON) + execution.as_str()));
    assert_eq!(chained.receive(4, &power_packet(0.0)), pending(9));
    assert_eq!(
        chained.receive(9, &status_packet(1, 0, 0)),
        Status::Verified
    );

    let from_release = verifier(
        "Complete",
        LAMP_IS_ON,
        &format!("{WITHIN_5_S} timeWindowIsRelativeTo='commandRelease'"),
    );
    assert_eq!(
        Station::with(&(from_release + execution.as_str())).receive(4, &power_packet(0.0)),
        pending(5)
    );

    let mut never_started = Station::with(&(complete(LAMP_IS_ON) + execution.as_str()));
    assert_eq!(
        never_started.receive(1, &status_packet(1, 0, 0)),
        pending(5)
    );
    assert_failed(
        never_started
            .verification
            .clone()
            .advance(5 * SECOND)
            .clone(),
        "ExecutionVerifier",
    );
    assert_eq!(
        never_started.receive(2, &power_packet(0.0)),
        Status::Verified
    );
}

#[test]
fn inherited_completions_are_added_to_and_other_stages_are_replaced() {
    let inherited = verifier("Accepted", HAS_ERRORS, WITHIN_5_S)
        + complete("<ContainerRef containerRef='Power'/>").as_str();
    let declared = verifier("Accepted", LAMP_IS_ON, WITHIN_5_S)
        + complete("<Comparison parameterRef='COUNT' value='7'/>").as_str();
    let mut station = Station::start(&inherited, &declared, &[]);
    assert_eq!(station.receive(1, &status_packet(1, 0, 0)), pending(6));
    assert_eq!(station.receive(2, &power_packet(0.0)), pending(7));
    assert_eq!(
        station.receive(3, &status_packet(1, 7, 0)),
        Status::Verified
    );
}

#[test]
fn a_failure_is_watched_for_until_the_command_is_complete() {
    let failed = verifier("Failed", HAS_ERRORS, WITHIN_5_S);
    let both = complete(LAMP_IS_ON) + failed.as_str();
    assert_failed(
        Station::with(&both).receive(1, &status_packet(0, 0, 3)),
        "saw `ERRORS` > 0 at 1 s, when `ERRORS` was 3",
    );
    assert_failed(
        Station::with(&both).receive(1, &status_packet(1, 0, 3)),
        "FailedVerifier",
    );
    assert_eq!(
        Station::with(&both).receive(1, &status_packet(1, 0, 0)),
        Status::Verified
    );

    let mut without_completion =
        Station::with(&(verifier("Execution", LAMP_IS_ON, WITHIN_5_S) + failed.as_str()));
    assert_eq!(
        without_completion.receive(1, &status_packet(1, 0, 0)),
        pending(6)
    );
    assert_eq!(
        without_completion.receive(7, &status_packet(1, 0, 3)),
        Status::Verified
    );

    assert_unverified(Station::with(&failed).advance(5), "only how it fails");
}

#[test]
fn what_cannot_be_checked_is_named_and_never_verified() {
    let by_algorithm = format!(
        "<CompleteVerifier name='Done'>{LAMP_IS_ON}<CheckWindowAlgorithms/></CompleteVerifier>"
    );
    for (declared, cause) in [
        (
            complete("<CustomAlgorithm name='a'/>"),
            "<CustomAlgorithm> is not supported",
        ),
        (
            by_algorithm,
            "`Done` (d.xml:23) cannot be checked: <CheckWindowAlgorithms>",
        ),
        (
            complete("<Comparison parameterRef='DERIVED' value='1'/>"),
            "no packet carries `DERIVED`",
        ),
        (
            complete("<Comparison parameterRef='/yamcs/cmdHist/count' value='1'/>"),
            "neither a parameter nor an argument",
        ),
        (
            complete("<Comparison parameterRef='COUNT' comparisonOperator='!=' value='ON'/>"),
            "cannot be compared with `ON`",
        ),
        (
            complete("<Comparison parameterRef='LAMP' value='BRIGHT'/>"),
            "no label `BRIGHT`",
        ),
        (
            complete("<Comparison parameterRef='/yamcs/cmd/arg/state' value='ON'/>"),
            "names no parameter",
        ),
        (complete("<ComparisonList/>"), "no conditions"),
        (
            complete("<ContainerRef containerRef='Dump'/>"),
            "no container `Dump`",
        ),
        (
            verifier("Complete", LAMP_IS_ON, "timeToStopChecking='P1M'"),
            "`P1M` is no duration",
        ),
        (
            verifier("Complete", LAMP_IS_ON, "timeToStopChecking='5'"),
            "`5` is no duration",
        ),
    ] {
        assert_unverified(
            Station::with(&declared).verification.status().clone(),
            cause,
        );
        let mut station = Station::start(&complete(LAMP_IS_ON), &declared, &[]);
        assert_unverified(station.receive(1, &status_packet(1, 0, 0)), cause);
    }
}

#[test]
fn a_window_allows_for_a_verifier_before_it_that_cannot_be_checked() {
    let mut station = Station::with(
        &(verifier("Execution", "<CustomAlgorithm/>", WITHIN_5_S) + complete(LAMP_IS_ON).as_str()),
    );
    assert_eq!(station.advance(9), pending(10));
    assert_failed(station.advance(10), "`LAMP` == ON");
}

#[test]
fn a_dictionary_gives_the_verifiers_that_the_crafts_packets_can_satisfy() {
    let folder = tempfile::tempdir().unwrap();
    let dictionary = |declared: &str| {
        let (path, mut dictionary) = (folder.path().join("d.xml"), Dictionary::default());
        std::fs::write(&path, text("", declared)).unwrap();
        dictionary.read(&path).unwrap();
        dictionary
    };
    assert!(dictionary("").verifiers("SET", None).is_none());

    let dictionary = dictionary(&complete(LAMP_IS_ON));
    let with_downlink = dictionary
        .verifiers("SET", Some(&dictionary.downlink().unwrap()))
        .unwrap();
    assert!(with_downlink.can_be_checked() && with_downlink.unchecked().is_empty());
    let silent = dictionary.verifiers("SET", None).unwrap();
    assert!(
        !silent.can_be_checked() && silent.unchecked()[0].ends_with("no packet carries `LAMP`")
    );
}

#[test]
fn a_packet_that_is_cut_or_unknown_brings_no_values() {
    let Station {
        xtce, mut latest, ..
    } = Station::with(&complete(LAMP_IS_ON));
    for bytes in [&[1, 1][..], &[9, 1, 0, 0]] {
        assert!(latest.update(&xtce, bytes).unwrap().is_none());
    }
    assert_eq!(latest, LatestValues::default());
}
