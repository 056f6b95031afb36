//! Tests of how a dictionary lays a packet out, and of what is refused in a dictionary.
//!
//! `telemetry_dictionary(types)` describes packets of APID 5, whose parameters `a`, `b` and so on
//! have those types. An *APID* is the number in a packet's header that says which kind it is. The
//! packet's layout is the XTCE *container* `Mine`, which is based on `Header`, and each field of a
//! container is an *entry*. The dictionary also has the types `byte` and `word`, of 8 and 16 bits.
//!
//! `decode_data` decodes one packet whose data is given in hexadecimal, and returns its values by
//! name. `location_of(text, dictionary)` gives the file and line of `text`, as an error would name
//! them. `passes` asserts that a command succeeded with no warning, and returns what it printed.

use serde_json::json;

use super::{calibrated, decode, decode_data, float, integer, packet, string, unsigned};
use crate::xtce::{
    LITTLE_ENDIAN, dimension_counted_by, location_of, telemetry_dictionary,
    telemetry_dictionary_with_entries,
};

const VALUE_OF_A: &str = "<ParameterInstanceRef parameterRef='a'/>";

#[test]
fn fields_cross_bytes_and_take_their_sizes_from_others() {
    let a_bytes = format!("<DynamicValue>{VALUE_OF_A}<LinearAdjustment slope='8'/></DynamicValue>");
    let binary = format!(
        "<BinaryParameterType>
          <BinaryDataEncoding><SizeInBits>{a_bytes}</SizeInBits></BinaryDataEncoding>
        </BinaryParameterType>"
    );
    let dimension = dimension_counted_by(VALUE_OF_A);
    let array = format!("<ArrayParameterType arrayTypeRef='byte'>{dimension}</ArrayParameterType>");
    let aggregate = "<AggregateParameterType><MemberList>
        <Member name='x' typeRef='byte'/>
        <Member name='y' typeRef='word'/>
        </MemberList></AggregateParameterType>";
    let text = string(
        "",
        &format!("<Variable maxSizeInBits='64'>{a_bytes}</Variable>"),
    );
    let dictionary = telemetry_dictionary(&[
        &unsigned(4),
        &binary,
        &unsigned(12),
        &array,
        aggregate,
        &text,
    ]);

    // `a` is 2, which gives the binary `b`, the array `d` and the text `f` two bytes each.
    let values = decode_data(&dictionary, "2 BEEF 123 0708 010002 4F4B");
    let expected = json!({
        "a": 2,
        "b": "beef",
        "c": 0x123,
        "d": [7, 8],
        "e": { "x": 1, "y": 2 },
        "f": "OK",
    });
    assert_eq!(values, expected);
}

#[test]
fn entries_are_placed_repeated_and_left_out() {
    let entries = format!(
        "<ParameterRefEntry parameterRef='a'/>
        <ParameterRefEntry parameterRef='b'>
          <RepeatEntry><Count><DynamicValue>{VALUE_OF_A}</DynamicValue></Count></RepeatEntry>
        </ParameterRefEntry>
        <ParameterRefEntry parameterRef='c'>
          <IncludeCondition>
            <Comparison parameterRef='a' comparisonOperator='&gt;' value='2'/>
          </IncludeCondition>
        </ParameterRefEntry>
        <ParameterRefEntry parameterRef='d'>
          <LocationInContainerInBits><FixedValue>8</FixedValue></LocationInContainerInBits>
        </ParameterRefEntry>
        <ParameterRefEntry parameterRef='d'>
          <LocationInContainerInBits referenceLocation='containerEnd'>
            <FixedValue>0</FixedValue>
          </LocationInContainerInBits>
        </ParameterRefEntry>"
    );
    let byte = unsigned(8);
    let dictionary = telemetry_dictionary_with_entries(&[byte.as_str(); 4], &entries);
    // `a` is 2, so `b` comes twice and `c` is left out. `d` comes once after a gap of 8 bits, and
    // again as the packet's last byte. The FFs are the bytes that are passed over. The earlier `d`
    // is reported as `d#1`.
    let values = decode_data(&dictionary, "02 0A0B FF 0C FF 0D");
    assert_eq!(values, json!({ "a": 2, "b": [10, 11], "d#1": 12, "d": 13 }));
}

/// A dictionary in which the byte `b` is there only if a comparison with these attributes holds.
/// `a` is an enumeration whose one label, `LOW`, has the code 1.
fn including_b_if(comparison: &str) -> String {
    let enumeration = "<EnumeratedParameterType>
        <IntegerDataEncoding/>
        <EnumerationList><Enumeration value='1' label='LOW'/></EnumerationList>
        </EnumeratedParameterType>";
    let entries = format!(
        "<ParameterRefEntry parameterRef='a'/>
        <ParameterRefEntry parameterRef='b'>
          <IncludeCondition><Comparison {comparison}/></IncludeCondition>
        </ParameterRefEntry>"
    );
    telemetry_dictionary_with_entries(&[enumeration, &unsigned(8)], &entries)
}

#[test]
fn a_condition_compares_an_enumeration_by_code_or_by_label() {
    let by_code = including_b_if("parameterRef='a' value='1'");
    assert_eq!(decode_data(&by_code, "01 07")["b"], 7);
    let by_label = including_b_if("parameterRef='a' comparisonOperator='!=' value='LOW'");
    assert_eq!(decode_data(&by_label, "09 07")["b"], 7);
}

#[test]
fn a_condition_on_a_label_or_member_that_is_missing_is_refused() {
    for (comparison, cause) in [
        ("parameterRef='a' value='LO'", "no label `LO`"),
        ("parameterRef='a.x' value='1'", "no member `x`"),
    ] {
        let dictionary = including_b_if(comparison);
        let location = location_of(comparison, &dictionary);
        decode(&dictionary, &packet("01 07")).assert_refused(&[&location, cause]);
    }
}

/// Asserts that a packet with a parameter of this type is refused for `cause`, on the line that has
/// `faulty_text`, and that a packet without that parameter is decoded.
#[track_caller]
fn assert_refused_only_where_used(faulty_type: &str, faulty_text: &str, cause: &str) {
    let types = [&unsigned(8), faulty_type];
    let using_it = telemetry_dictionary(&types);
    let location = location_of(faulty_text, &using_it);
    decode(&using_it, &packet("0102030405")).assert_refused(&[&location, cause]);

    let not_using_it =
        telemetry_dictionary_with_entries(&types, "<ParameterRefEntry parameterRef='a'/>");
    assert_eq!(decode_data(&not_using_it, "07"), json!({ "a": 7 }));
}

#[test]
fn what_is_not_supported_is_refused_by_name_and_line_only_where_it_is_used() {
    let curved_spline = "<SplineCalibrator>
        <SplinePoint order='2' raw='0' calibrated='0'/>
        <SplinePoint raw='9' calibrated='1'/>
        </SplineCalibrator>";
    let number_in_little_endian_bytes = format!(
        "<IntegerParameterType><BinaryDataEncoding {LITTLE_ENDIAN}>
          <SizeInBits><FixedValue>16</FixedValue></SizeInBits>
        </BinaryDataEncoding></IntegerParameterType>"
    );
    let alarm_on_change = "<IntegerParameterType>
        <IntegerDataEncoding/>
        <DefaultAlarm><ChangeAlarmRanges/></DefaultAlarm>
        </IntegerParameterType>";
    for (faulty_type, name) in [
        (integer("bitOrder='leastSignificantBitFirst'"), "bitOrder"),
        (float("encoding='DEC'"), "DEC"),
        (calibrated(curved_spline), "order"),
        (number_in_little_endian_bytes, "byteOrder"),
        (calibrated("<CustomCalibrator/>"), "<CustomCalibrator"),
        (alarm_on_change.into(), "<ChangeAlarmRanges"),
    ] {
        assert_refused_only_where_used(&faulty_type, name, name);
    }
}

#[test]
fn a_type_that_holds_itself_is_refused_only_where_it_is_used() {
    let array_of_itself = "<ArrayParameterType arrayTypeRef='b'/>";
    assert_refused_only_where_used(array_of_itself, "arrayTypeRef", "holds itself");
}

#[test]
fn an_entry_that_is_not_supported_is_refused_by_name_and_line() {
    let entry = "<IndirectParameterRefEntry/>";
    let dictionary = telemetry_dictionary_with_entries(&[], entry);
    let location = location_of(entry, &dictionary);
    decode(&dictionary, &packet("00")).assert_refused(&[&location, "<IndirectParameterRefEntry>"]);
}

#[test]
fn entities_are_refused() {
    let dictionary = "<!DOCTYPE a [<!ENTITY a 'aa'>]>\n<SpaceSystem name='&a;'/>";
    decode(dictionary, &[]).assert_refused(&["a.xml:1", "DOCTYPE"]);
}

#[test]
fn a_container_that_holds_itself_or_is_its_own_base_is_refused() {
    let holding_itself =
        telemetry_dictionary_with_entries(&[], "<ContainerRefEntry containerRef='Mine'/>");
    decode(&holding_itself, &packet(&"00".repeat(250))).assert_refused(&["APID 5", "no packet"]);

    let based_on_itself = holding_itself.replace("containerRef='Header'", "containerRef='Mine'");
    let location = location_of("name='Mine'", &based_on_itself);
    decode(&based_on_itself, &[]).assert_refused(&[&location, "its own base"]);
}

#[test]
fn a_dictionary_may_be_saved_in_many_ways() {
    let plain = telemetry_dictionary(&[&unsigned(8)]);
    let expected = decode(&plain, &packet("07")).passes();
    let with_crlf = plain.replace('\n', "\r\n\r\n");
    let after_mark_and_blank_line = format!("\u{feff}\r\n<?xml version='1.0'?>\r\n{with_crlf}");
    let with_tabs = plain.replace(' ', "\t");
    let with_namespace_prefix = plain.replace('<', "<x:").replace("<x:/", "</x:").replacen(
        " name",
        " xmlns:x='urn:xtce' name",
        1,
    );
    for dictionary in [after_mark_and_blank_line, with_tabs, with_namespace_prefix] {
        assert_eq!(decode(&dictionary, &packet("07")).passes(), expected);
    }
}
