//! Tests that the verifiers of an XTCE dictionary serve as its commands' effects. A *verifier* says
//! what telemetry must show within some time of a command.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. A command's *effect*
//! is the state that it must bring about, and a verifier's *window* is the time that it allows for
//! that. To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after
//! the step above.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.

use crate::bench::{Bench, Report, assert_says, violation};

/// After `LAMP`, `LEVEL` must be 9 within 20 s. After `PING`, `PINGS` must rise by 1 within 5 s.
const DICTIONARY: &str = r#"<SpaceSystem xmlns="http://www.omg.org/spec/XTCE/20180204" name="Kite">
<TelemetryMetaData>
 <ParameterTypeSet>
  <IntegerParameterType name="u48" signed="false">
   <IntegerDataEncoding sizeInBits="48"/>
  </IntegerParameterType>
  <IntegerParameterType name="u8" signed="false">
   <IntegerDataEncoding sizeInBits="8"/>
  </IntegerParameterType>
 </ParameterTypeSet>
 <ParameterSet>
  <Parameter name="HEAD" parameterTypeRef="u48"/>
  <Parameter name="LEVEL" parameterTypeRef="u8"/>
  <Parameter name="PINGS" parameterTypeRef="u8"/>
 </ParameterSet>
 <ContainerSet><SequenceContainer name="Status"><EntryList>
  <ParameterRefEntry parameterRef="HEAD"/>
  <ParameterRefEntry parameterRef="LEVEL"/>
  <ParameterRefEntry parameterRef="PINGS"/>
 </EntryList></SequenceContainer></ContainerSet>
</TelemetryMetaData>
<CommandMetaData><MetaCommandSet>
 <MetaCommand name="LAMP">
  <CommandContainer name="LAMP_bits">
   <EntryList><FixedValueEntry binaryValue="01" sizeInBits="8"/></EntryList>
  </CommandContainer>
  <VerifierSet><CompleteVerifier>
   <Comparison parameterRef="LEVEL" value="9"/>
   <CheckWindow timeToStopChecking="PT20S"/>
  </CompleteVerifier></VerifierSet>
 </MetaCommand>
 <MetaCommand name="PING">
  <CommandContainer name="PING_bits">
   <EntryList><FixedValueEntry binaryValue="02" sizeInBits="8"/></EntryList>
  </CommandContainer>
  <VerifierSet><CompleteVerifier>
   <ParameterValueChange>
    <ParameterRef parameterRef="PINGS"/><Change value="1"/>
   </ParameterValueChange>
   <CheckWindow timeToStopChecking="PT5S"/>
  </CompleteVerifier></VerifierSet>
 </MetaCommand>
</MetaCommandSet></CommandMetaData>
</SpaceSystem>"#;

/// A craft that sends a packet each second. It takes the command at the position `ignored`, counted
/// from 0, without acting on it. `header` is the six bytes that begin a CCSDS space packet.
const CRAFT: &str = r#"
    load_dictionary("d.xml");
    let ignored = parameter("ignored", -1);
    define_element("kite", #{
        variables: #{ level: 0, pings: 0, sent: 0 },
        outputs: #{ packets: "bytes" },
        start: || repeat_timer("second", "1 s"),
        timers: #{ second: || {
            let header = [0, 5, 0xC0, this.sent, 0, 1];
            send("packets", header + [this.level, this.pings]);
            this.sent += 1;
        } },
    });
    create("kite", "kite");
    mission(#{ epoch: "2030-001T00:00:00", downlink: "kite.packets", deliver: |command| {
        if command.index != ignored {
            let is_lamp = command.bytes[0] == 1;
            if is_lamp { poke("kite.level", 9) } else { poke("kite.pings", peek("kite.pings") + 1) }
        }
        command_executed(command.tag);
    } });"#;

fn bench(sequence: &str) -> Bench {
    Bench::with(&[
        ("d.xml", DICTIONARY),
        ("craft.rhai", CRAFT),
        ("a.seqn", sequence),
    ])
}

/// The argument `.` names the craft by its folder, which holds `craft.rhai`.
fn fly(sequence: &str, options: &str) -> Report {
    bench(sequence).validate(&format!(". a.seqn {options}"))
}

#[test]
fn telemetry_must_show_what_a_verifier_expects() {
    let verified = fly("R2.5 LAMP", "");
    verified.assert_passes();
    assert_eq!(verified.unchecked, []);

    let ignored = fly("R2.5 LAMP", "--set ignored=0");
    ignored.assert_violations(&[violation("COMMAND_NO_EFFECT").on_line(1).during(2.5, 22.5)]);
    assert_says(&ignored.violations[0].message, &["LEVEL", "was 0"]);

    let still_in_its_window = fly("R2.5 LAMP", "--set ignored=0 --for 9s");
    assert_eq!(still_in_its_window.verdict, "incomplete");
}

#[test]
fn one_step_of_a_counter_verifies_one_command() {
    let between_two_packets = "R2.2 PING\nR0.2 PING";
    fly(between_two_packets, "").assert_passes();
    let second_ignored = fly(between_two_packets, "--set ignored=1");
    assert_eq!(second_ignored.broken_rules(), ["COMMAND_NO_EFFECT"]);
}

#[test]
fn a_verifier_is_judged_after_a_restore() {
    let bench = bench("R2.5 LAMP");
    bench.run_with_input(
        "shell . --sequence a.seqn --set ignored=0 --at 4s",
        r#"save("half.ckpt")"#,
    );
    let restored = bench.run_with_input("shell half.ckpt", "run(); print(report())");
    assert_says(&restored.stdout, &["FAIL", "COMMAND_NO_EFFECT"]);
}

#[test]
fn verifiers_are_listed_as_unchecked_on_a_craft_that_sends_no_packets() {
    let bench = bench("R2.5 LAMP");
    bench.edit("craft.rhai", r#"downlink: "kite.packets","#, "");
    let report = bench.validate(". a.seqn");
    report.assert_passes();
    assert_eq!(report.unchecked[0].name, "LAMP");
    assert_says(&report.unchecked[0].message, &["cannot be checked"]);
}
