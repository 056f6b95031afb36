//! Decoding by XTCE. The expected values are worked out from the standards' layouts.

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::{Folder, Output, from_hex};

/// A dictionary whose packets of APID 5 have the parameters `a`, `b` and so on, of these types.
fn dictionary(types: &[&str], entries: Option<&str>) -> String {
    let named = || types.iter().zip('a'..);
    let declared: String = named()
        .map(|(text, name)| text.replacen("Type", &format!("Type name='{name}'"), 1) + "\n")
        .collect();
    let parameters: String = named()
        .map(|(_, name)| format!("<Parameter name='{name}' parameterTypeRef='{name}'/>"))
        .collect();
    let in_order: String = named()
        .map(|(_, name)| format!("<ParameterRefEntry parameterRef='{name}'/>"))
        .collect();
    format!(
        "<SpaceSystem name='S'><TelemetryMetaData><ParameterTypeSet>\n{declared}
        <IntegerParameterType name='word'><IntegerDataEncoding sizeInBits='16'/></IntegerParameterType>
        <IntegerParameterType name='byte'><IntegerDataEncoding/></IntegerParameterType></ParameterTypeSet>
        <ParameterSet><Parameter name='id' parameterTypeRef='word'/><Parameter name='count' parameterTypeRef='word'/>
        <Parameter name='length' parameterTypeRef='word'/>{parameters}</ParameterSet><ContainerSet>
        <SequenceContainer name='Mine'><EntryList>{}</EntryList><BaseContainer containerRef='Header'><RestrictionCriteria>
        <Comparison parameterRef='id' value='0x5'/></RestrictionCriteria></BaseContainer></SequenceContainer>
        <SequenceContainer name='Header' abstract='true'><EntryList><ParameterRefEntry parameterRef='id'/>
        <ParameterRefEntry parameterRef='count'/><ParameterRefEntry parameterRef='length'/></EntryList></SequenceContainer>
        </ContainerSet></TelemetryMetaData></SpaceSystem>",
        entries.unwrap_or(&in_order)
    )
}

fn packet(apid: u8, count: u8, data: &str) -> Vec<u8> {
    let data = from_hex(data);
    [&[0, apid, 0xC0, count, 0, data.len() as u8 - 1], &data[..]].concat()
}

fn decode(xml: &str, bytes: &[u8]) -> Output {
    let folder = Folder::with(&[("a.xml", xml)]);
    folder.write("a.pkts", bytes);
    folder.run("telemetry a.pkts --dictionary a.xml --json")
}

#[track_caller]
fn values(types: &[&str], entries: Option<&str>, data: &str) -> Json {
    let mut values = serde_json::from_str::<Json>(
        &decode(&dictionary(types, entries), &packet(5, 0, data)).passes(),
    )
    .unwrap();
    values["values"]
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !["id", "count", "length"].contains(&name.as_str()));
    values["values"].take()
}

fn integer(attributes: &str) -> String {
    format!("<IntegerParameterType><IntegerDataEncoding {attributes}/></IntegerParameterType>")
}

fn float(attributes: &str) -> String {
    format!("<FloatParameterType><FloatDataEncoding {attributes}/></FloatParameterType>")
}

fn calibrated(calibrator: &str) -> String {
    format!(
        "<FloatParameterType><IntegerDataEncoding><DefaultCalibrator>{calibrator}</DefaultCalibrator></IntegerDataEncoding></FloatParameterType>"
    )
}

fn string(attributes: &str, size: &str) -> String {
    format!(
        "<StringParameterType><StringDataEncoding {attributes}>{size}</StringDataEncoding></StringParameterType>"
    )
}

const FROM_A: &str = "<DynamicValue><ParameterInstanceRef parameterRef='a'/><LinearAdjustment slope='8'/></DynamicValue>";

#[test]
fn every_encoding_of_one_value() {
    let spline = "<SplineCalibrator><SplinePoint raw='0' calibrated='0'/><SplinePoint raw='10' calibrated='5'/><SplinePoint raw='20' calibrated='25'/></SplineCalibrator>";
    let formula = "<MathOperationCalibrator><ValueOperand>20</ValueOperand><ThisParameterOperand/><Operator>-</Operator></MathOperationCalibrator>";
    for (own, data, expected) in [
        (integer("sizeInBits='64'"), "FFFFFFFFFFFFFFFF", json!(u64::MAX)),
        (integer("sizeInBits='64' encoding='twosComplement'"), "8000000000000000", json!(i64::MIN)),
        (integer("encoding='twosCompliment'"), "FE", json!(-2)),
        (integer("encoding='onesComplement'"), "FE", json!(-1)),
        (integer("encoding='signMagnitude'"), "85", json!(-5)),
        (integer("sizeInBits='16' encoding='packedBCD'"), "1987", json!(1987)),
        (integer("sizeInBits='24' byteOrder='leastSignificantByteFirst'"), "010203", json!(0x030201)),
        (float("sizeInBits='16'"), "C100", json!(-2.5)),
        (float("byteOrder='leastSignificantByteFirst'"), "00004841", json!(12.5)),
        (float("sizeInBits='64'"), "7FF8000000000000", json!("NaN")),
        // MIL-STD-1750A, tables III and IV.
        (float("encoding='MILSTD_1750A'"), "50000004", json!(10.0)),
        (float("encoding='MILSTD_1750A'"), "9FFFFF04", json!(-0.750_000_119_209_289_6 * 16.0)),
        (float("encoding='MILSTD_1750A' sizeInBits='48'"), "800000FF0000", json!(-0.5)),
        (calibrated("<PolynomialCalibrator><Term coefficient='1.5' exponent='0'/><Term coefficient='2' exponent='2'/></PolynomialCalibrator>"), "03", json!(19.5)),
        (calibrated(spline), "0F", json!(15.0)),
        (calibrated(spline), "15", json!("NaN")),
        (calibrated(formula), "03", json!(17.0)),
        (string("", "<SizeInBits><Fixed><FixedValue>32</FixedValue></Fixed><TerminationChar>00</TerminationChar></SizeInBits>"), "C3A90041", json!("é")),
        (string("encoding='UTF-16LE'", "<SizeInBits><LeadingSize sizeInBitsOfSizeTag='8'/></SizeInBits>"), "0441004200", json!("AB")),
        ("<BooleanParameterType><IntegerDataEncoding/></BooleanParameterType>".into(), "02", json!(true)),
        ("<EnumeratedParameterType><IntegerDataEncoding/><EnumerationList><Enumeration value='2' maxValue='4' label='ON'/></EnumerationList></EnumeratedParameterType>".into(), "03", json!("ON")),
        ("<AbsoluteTimeParameterType><Encoding scale='0.5' offset='10'><IntegerDataEncoding/></Encoding></AbsoluteTimeParameterType>".into(), "03", json!(11.5)),
    ] {
        assert_eq!(values(&[&own], None, data)["a"], expected, "{own}");
    }
}

#[test]
fn fields_cross_bytes_and_take_their_sizes_from_others() {
    let binary = format!(
        "<BinaryParameterType><BinaryDataEncoding><SizeInBits>{FROM_A}</SizeInBits></BinaryDataEncoding></BinaryParameterType>"
    );
    let last = "<DynamicValue><ParameterInstanceRef parameterRef='a'/><LinearAdjustment intercept='-1'/></DynamicValue>";
    let array = format!(
        "<ArrayParameterType arrayTypeRef='byte'><DimensionList><Dimension><StartingIndex><FixedValue>0</FixedValue></StartingIndex><EndingIndex>{last}</EndingIndex></Dimension></DimensionList></ArrayParameterType>"
    );
    let aggregate = "<AggregateParameterType><MemberList><Member name='x' typeRef='byte'/><Member name='y' typeRef='word'/></MemberList></AggregateParameterType>";
    let text = string(
        "",
        &format!("<Variable maxSizeInBits='64'>{FROM_A}</Variable>"),
    );
    let types = [
        &integer("sizeInBits='4'"),
        &binary,
        &integer("sizeInBits='12'"),
        &array,
        aggregate,
        &text,
    ];
    assert_eq!(
        values(&types, None, "2 BEEF 123 0708 010002 4F4B"),
        json!({ "a": 2, "b": "beef", "c": 0x123, "d": [7, 8], "e": { "x": 1, "y": 2 }, "f": "OK" })
    );
}

#[test]
fn entries_are_placed_repeated_and_left_out() {
    let entries = "<ParameterRefEntry parameterRef='a'/>
        <ParameterRefEntry parameterRef='b'><RepeatEntry><Count><DynamicValue><ParameterInstanceRef parameterRef='a'/></DynamicValue></Count></RepeatEntry></ParameterRefEntry>
        <ParameterRefEntry parameterRef='c'><IncludeCondition><Comparison parameterRef='a' comparisonOperator='&gt;' value='2'/></IncludeCondition></ParameterRefEntry>
        <ParameterRefEntry parameterRef='d'><LocationInContainerInBits><FixedValue>8</FixedValue></LocationInContainerInBits></ParameterRefEntry>
        <ParameterRefEntry parameterRef='d'><LocationInContainerInBits referenceLocation='containerEnd'><FixedValue>0</FixedValue></LocationInContainerInBits></ParameterRefEntry>";
    let byte = integer("");
    assert_eq!(
        values(&[&*byte; 4], Some(entries), "02 0A0B FF 0C FF 0D"),
        json!({ "a": 2, "b": [10, 11], "d#1": 12, "d": 13 })
    );
}

#[test]
fn an_alarm_takes_its_count_of_values_to_be_raised_and_as_many_to_be_cleared() {
    let own = "<IntegerParameterType><IntegerDataEncoding/><ValidRange maxInclusive='200'/><DefaultAlarm minViolations='2'><StaticAlarmRanges>
        <WarningRange maxInclusive='10'/><CriticalRange maxExclusive='20'/></StaticAlarmRanges></DefaultAlarm></IntegerParameterType>";
    let bytes = ["0A", "0B", "0B", "14", "00", "00", "FF"]
        .map(|data| packet(5, 0, data))
        .concat();
    let levels = Vec::from_iter(
        decode(&dictionary(&[own], None), &bytes)
            .lines()
            .iter()
            .map(|line| line["alarms"]["a"].clone()),
    );
    assert_eq!(
        Json::from(levels),
        json!([
            null, null, "warning", "critical", "critical", null, "invalid"
        ])
    );
}

#[test]
fn cut_unknown_and_long_packets_are_counted_and_the_rest_decoded() {
    let good = |count| packet(5, count, "000102030405060708");
    let xml = dictionary(&[&integer(""), &integer("sizeInBits='64'")], None);
    let pieces = [
        good(0),
        packet(5, 1, "01"),
        packet(6, 2, "01"),
        good(3),
        good(4)[..9].into(),
        good(5),
        vec![0xFF; 3],
        good(6),
    ];
    let output = decode(
        &xml,
        &[
            pieces.concat(),
            packet(5, 7, "00010203040506070809"),
            good(8)[..10].into(),
        ]
        .concat(),
    );
    let counts = Vec::from_iter(
        output
            .lines()
            .iter()
            .map(|line| line["values"]["count"].as_u64().unwrap() & 0xFF),
    );
    assert_eq!(counts, [0, 3, 5, 6, 7]);
    output.says(
        0,
        &[
            "1 packet(s) of APID 5 are cut",
            "1 packet(s) of APID 6 are unknown",
            "longer than `Mine`",
            "22 byte(s) are a cut",
        ],
    );
    decode(&xml, b"This is no file of packets at all.").says(2, &["a.pkts has no packet"]);
}

#[test]
fn a_file_may_start_anywhere_in_a_packet() {
    let xml = dictionary(
        &[&integer("sizeInBits='64'"), &integer("sizeInBits='64'")],
        None,
    );
    let bytes = Vec::from_iter(
        (0..60).flat_map(|count| packet(5, count, "0000000000000000 01020304000F0708")),
    );
    for cut in 1..22 {
        for damaged in [
            bytes[cut..].to_vec(),
            [&bytes[..cut], &bytes[22..]].concat(),
        ] {
            let lines = decode(&xml, &damaged).lines();
            assert_eq!(
                (lines.len(), &lines[0]["values"]["count"]),
                (59, &json!(0xC001)),
                "{cut}"
            );
        }
    }
}

#[test]
fn a_packet_inside_another_is_data_and_an_idle_one_is_nothing() {
    let dump = packet(6, 0, "FFFF 0005C0090000 63 FFFF");
    let idle = [&[7], &packet(0xFF, 0, "5555")[1..]].concat();
    let bytes = [packet(5, 0, "01"), dump, idle, packet(5, 1, "02")].concat();
    let output = decode(&dictionary(&[&integer("")], None), &bytes);
    assert_eq!(
        Vec::from_iter(
            output
                .lines()
                .iter()
                .map(|line| line["values"]["a"].clone())
        ),
        [1, 2]
    );
    assert!(
        output.err.contains("APID 6 are unknown") && output.err.lines().count() == 1,
        "{output:?}"
    );
}

#[test]
fn a_condition_names_what_there_is() {
    let mode = "<EnumeratedParameterType><IntegerDataEncoding/><EnumerationList><Enumeration value='1' label='LOW'/></EnumerationList></EnumeratedParameterType>";
    let types = [mode, &integer("")];
    let entries = |comparison| {
        format!(
            "<ParameterRefEntry parameterRef='a'/><ParameterRefEntry parameterRef='b'><IncludeCondition><Comparison {comparison}/></IncludeCondition></ParameterRefEntry>"
        )
    };
    assert_eq!(
        values(&types, Some(&entries("parameterRef='a' value='1'")), "0107")["b"],
        7
    );
    assert_eq!(
        values(
            &types,
            Some(&entries(
                "parameterRef='a' comparisonOperator='!=' value='LOW'"
            )),
            "0907"
        )["b"],
        7
    );
    for (comparison, cause) in [
        ("parameterRef='a' value='LO'", "no label `LO`"),
        ("parameterRef='a.x' value='1'", "no member `x`"),
    ] {
        decode(
            &dictionary(&types, Some(&entries(comparison))),
            &packet(5, 0, "0107"),
        )
        .says(2, &["a.xml:9", cause]);
    }
}

#[test]
fn an_alarm_lasts_until_enough_values_conform() {
    let own = "<IntegerParameterType><IntegerDataEncoding/><DefaultAlarm minConformance='2'><StaticAlarmRanges>
        <WarningRange maxInclusive='10'/></StaticAlarmRanges></DefaultAlarm></IntegerParameterType>";
    let bytes = ["0B", "00", "0B", "00", "00"]
        .map(|data| packet(5, 0, data))
        .concat();
    let lines = decode(&dictionary(&[own], None), &bytes).lines();
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| line["alarms"].is_object())),
        [true, true, true, true, false]
    );
}

#[test]
fn a_code_with_no_label_has_the_default_level_of_alarm() {
    let mode = "<EnumeratedParameterType><IntegerDataEncoding/>
        <EnumerationList><Enumeration value='0' label='OK'/><Enumeration value='1' label='BAD'/></EnumerationList>
        <DefaultAlarm defaultAlarmLevel='critical'><EnumerationAlarmList><EnumerationAlarm alarmLevel='normal' enumerationLabel='OK'/>
        </EnumerationAlarmList></DefaultAlarm></EnumeratedParameterType>";
    let bytes = ["00", "01", "07"].map(|data| packet(5, 0, data)).concat();
    let lines = decode(&dictionary(&[mode], None), &bytes).lines();
    assert_eq!(
        Json::from_iter(lines.iter().map(|line| line["alarms"]["a"].clone())),
        json!([null, "critical", "critical"])
    );
}

/// Yamcs 5.12.8 gives these values.
#[test]
fn little_endian_fields_start_at_the_low_bit_of_a_byte() {
    let [a, b, c, d] = [3, 12, 16, 1].map(|bits| {
        integer(&format!(
            "sizeInBits='{bits}' byteOrder='leastSignificantByteFirst'"
        ))
    });
    assert_eq!(
        values(&[&a, &b, &c, &d], None, "E5551A89"),
        json!({ "a": 5, "b": 0xABC, "c": 0x1234, "d": 1 })
    );
}

/// Yamcs 5.12.8 gives these values.
#[test]
fn an_integer_type_rounds_a_calibrated_value_and_cuts_a_raw_one() {
    let scaled = |factor: f64| {
        calibrated(&format!(
            "<PolynomialCalibrator><Term coefficient='{factor}' exponent='1'/></PolynomialCalibrator>"
        ))
    };
    for (as_float, data, expected) in [
        (scaled(0.49), "15", 10),
        (scaled(0.49), "16", 11),
        (scaled(-0.49), "16", -11),
        (float(""), "414C0000", 12),
    ] {
        assert_eq!(
            values(
                &[&as_float.replace("FloatParameterType", "IntegerParameterType")],
                None,
                data
            )["a"],
            json!(expected)
        );
    }
}

#[test]
fn a_fixed_string_loses_its_padding() {
    assert_eq!(
        values(
            &[&string(
                "",
                "<SizeInBits><Fixed><FixedValue>32</FixedValue></Fixed></SizeInBits>"
            )],
            None,
            "61620000"
        )["a"],
        "ab"
    );
}

#[test]
fn what_is_not_supported_is_refused_by_name_and_line_only_where_it_is_used() {
    for (own, name) in [
        (integer("bitOrder='leastSignificantBitFirst'"), "bitOrder"),
        (float("encoding='DEC'"), "DEC"),
        (calibrated("<SplineCalibrator><SplinePoint order='2' raw='0' calibrated='0'/><SplinePoint raw='9' calibrated='1'/></SplineCalibrator>"), "order"),
        ("<IntegerParameterType><BinaryDataEncoding byteOrder='leastSignificantByteFirst'><SizeInBits><FixedValue>16</FixedValue></SizeInBits></BinaryDataEncoding></IntegerParameterType>".into(), "byteOrder"),
        (calibrated("<CustomCalibrator/>"), "<CustomCalibrator>"),
        ("<ArrayParameterType arrayTypeRef='b'/>".into(), "holds itself"),
        ("<IntegerParameterType><IntegerDataEncoding/><DefaultAlarm><ChangeAlarmRanges/></DefaultAlarm></IntegerParameterType>".into(), "<ChangeAlarmRanges>"),
    ] {
        let types = [&*integer(""), &own];
        decode(&dictionary(&types, None), &packet(5, 0, "0102030405")).says(2, &["a.xml:3", name]);
        assert_eq!(values(&types, Some("<ParameterRefEntry parameterRef='a'/>"), "07"), json!({ "a": 7 }));
    }
    let indirect = dictionary(&[], Some("<IndirectParameterRefEntry/>"));
    decode(&indirect, &packet(5, 0, "00")).says(2, &["a.xml:7", "<IndirectParameterRefEntry>"]);
}

#[test]
fn entities_and_endless_containers_are_refused() {
    decode(
        "<!DOCTYPE a [<!ENTITY a 'aa'>]>\n<SpaceSystem name='&a;'/>",
        &[],
    )
    .says(2, &["a.xml:1", "DOCTYPE"]);
    let own = dictionary(&[], Some("<ContainerRefEntry containerRef='Mine'/>"));
    decode(&own, &packet(5, 0, &"00".repeat(250))).says(2, &["APID 5", "no packet"]);
    decode(
        &own.replace("containerRef='Header'", "containerRef='Mine'"),
        &[],
    )
    .says(2, &["a.xml:7", "its own base"]);
}

#[test]
fn a_dictionary_may_be_saved_in_many_ways() {
    let clean = dictionary(&[&integer("")], None);
    let expected = decode(&clean, &packet(5, 0, "07")).passes();
    let prefixed = clean.replace('<', "<x:").replace("<x:/", "</x:").replacen(
        " name",
        " xmlns:x='urn:xtce' name",
        1,
    );
    for xml in [
        format!(
            "\u{feff}\r\n<?xml version='1.0'?>\r\n{}",
            clean.replace('\n', "\r\n\r\n")
        ),
        clean.replace(' ', "\t"),
        prefixed,
    ] {
        assert_eq!(decode(&xml, &packet(5, 0, "07")).passes(), expected);
    }
}

#[test]
fn two_files_are_compared_within_tolerances() {
    let folder = Folder::with(&[("a.xml", &dictionary(&[&integer(""), &integer("")], None))]);
    folder.write(
        "a",
        &[
            packet(5, 1, "6401"),
            packet(5, 2, "6401"),
            packet(5, 3, "6401"),
        ]
        .concat(),
    );
    folder.write(
        "b",
        &[
            packet(5, 1, "6401"),
            packet(5, 2, "6602"),
            packet(5, 3, "6501"),
        ]
        .concat(),
    );
    folder.write("c", &[packet(5, 1, "6401"), packet(5, 3, "6401")].concat());
    let compare = |options: &str| {
        folder.run(&format!(
            "telemetry a --dictionary a.xml --against {options}"
        ))
    };
    compare("a").says(0, &["SAME: 3 pairs"]);
    compare("b").says(
        1,
        &[
            "a: in 2, by up to 2; first 100 and 102, at APID 5 count 2",
            "b: in 1",
        ],
    );
    assert_eq!(
        compare("b --tolerance a=1 --ignore b --json").json()["differences"]["a"]["count"],
        1
    );
    compare("b --tolerance *=1 --tolerance a=2%").says(0, &["SAME"]);
    compare("b --tolerance cuont=1").says(2, &["did you mean `count`"]);
    folder.write("d", &[folder.read("a"), packet(9, 0, "01")].concat());
    compare("d").says(1, &["APID 9 are only in the second"]);
    let by_count = compare("c --by-count --json").json();
    assert_eq!(
        (
            &by_count["pairs"],
            &by_count["unpaired"],
            &by_count["differences"]
        ),
        (&json!(2), &json!([{ "5": 1 }, {}]), &json!({}))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn damage_costs_only_the_packets_that_it_touches(at in 30_usize..130, lost in 0_usize..9, added: Vec<u8>) {
        let mut bytes = Vec::from_iter((0..20).flat_map(|count| packet(5, count, "AAAAAAAA")));
        bytes.splice(at..at + lost, added);
        let decoded = decode(&dictionary(&[&integer("sizeInBits='32'")], None), &bytes);
        prop_assert!(decoded.status == 0 && decoded.lines().len() >= 17, "{decoded:?}");
    }
}
