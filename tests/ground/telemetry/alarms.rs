//! Tests of when a parameter's alarm is raised and cleared.
//!
//! `telemetry_dictionary(types)` describes packets of APID 5, whose parameters `a`, `b` and so on
//! have those types. An *APID* is the number in a packet's header that says which kind it is.
//! `numbered_packet(count, data)` makes such a packet from a sequence count, and data in
//! hexadecimal. `decode` runs `flatsat telemetry`, which prints a line of JSON for each packet.

use super::{decode, numbered_packet};
use crate::xtce::telemetry_dictionary;

/// Sends one packet for each value of a byte, and asserts the alarm's level after each. `None`
/// means that there is no alarm.
#[track_caller]
fn assert_levels(parameter_type: &str, values_and_levels: &[(u8, Option<&str>)]) {
    let mut packets = Vec::new();
    for (value, _) in values_and_levels {
        packets.extend(numbered_packet(0, &format!("{value:02X}")));
    }
    let lines = decode(&telemetry_dictionary(&[parameter_type]), &packets).lines();
    let levels: Vec<_> = lines
        .iter()
        .map(|line| line["alarms"]["a"].as_str())
        .collect();
    let expected: Vec<_> = values_and_levels.iter().map(|&(_, level)| level).collect();
    assert_eq!(levels, expected);
}

#[test]
fn an_alarm_takes_its_count_of_values_to_be_raised_and_as_many_to_be_cleared() {
    let parameter_type = "<IntegerParameterType>
        <IntegerDataEncoding/>
        <ValidRange maxInclusive='200'/>
        <DefaultAlarm minViolations='2'><StaticAlarmRanges>
          <WarningRange maxInclusive='10'/>
          <CriticalRange maxExclusive='20'/>
        </StaticAlarmRanges></DefaultAlarm>
        </IntegerParameterType>";
    // The ranges are those of the good values: above 10 is a warning, 20 or more is critical, and
    // above 200 is invalid.
    let values_and_levels = [
        (10, None),
        (11, None),
        (11, Some("warning")),
        (20, Some("critical")),
        (0, Some("critical")),
        (0, None),
        (255, Some("invalid")),
    ];
    assert_levels(parameter_type, &values_and_levels);
}

#[test]
fn an_alarm_lasts_until_enough_values_in_a_row_conform() {
    let parameter_type = "<IntegerParameterType>
        <IntegerDataEncoding/>
        <DefaultAlarm minConformance='2'>
          <StaticAlarmRanges><WarningRange maxInclusive='10'/></StaticAlarmRanges>
        </DefaultAlarm>
        </IntegerParameterType>";
    let warning = Some("warning");
    let values_and_levels = [
        (11, warning),
        (0, warning),
        (11, warning),
        (0, warning),
        (0, None),
    ];
    assert_levels(parameter_type, &values_and_levels);
}

#[test]
fn a_code_with_no_label_has_the_default_level_of_alarm() {
    let parameter_type = "<EnumeratedParameterType>
        <IntegerDataEncoding/>
        <EnumerationList>
          <Enumeration value='0' label='OK'/>
          <Enumeration value='1' label='BAD'/>
        </EnumerationList>
        <DefaultAlarm defaultAlarmLevel='critical'><EnumerationAlarmList>
          <EnumerationAlarm alarmLevel='normal' enumerationLabel='OK'/>
        </EnumerationAlarmList></DefaultAlarm>
        </EnumeratedParameterType>";
    assert_levels(
        parameter_type,
        &[(0, None), (1, Some("critical")), (7, Some("critical"))],
    );
}
