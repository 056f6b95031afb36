//! Tests of `flatsat command`, which encodes a command by an XTCE dictionary.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry.
//! `command_dictionary(types)` has one command, `GO`, whose arguments `a`, `b` and so on have those
//! types. `GO` inherits from the abstract command `Base`, and its bytes begin with `GO_HEADER`: a
//! packet header and the opcode 9.
//!
//! `location_of(text, dictionary)` gives the file and line of `text`, as an error would name them.
//! `passes` asserts that a command succeeded with no warning, and returns what it printed.

use crate::xtce::{
    AFTER_LENGTH_BYTE, FOUR_BYTES_TERMINATED, GO_HEADER, LITTLE_ENDIAN, calibrated_byte,
    command_dictionary, dimension_counted_by, location_of, scaling_by,
};
use crate::{Folder, Output};

const TWO_BYTES: &str = "<BinaryArgumentType><BinaryDataEncoding>
    <SizeInBits><FixedValue>16</FixedValue></SizeInBits>
    </BinaryDataEncoding></BinaryArgumentType>";

/// The entry of the argument `a`, as the dictionary has it.
const ENTRY_OF_A: &str = "<ArgumentRefEntry argumentRef='a'/>";

/// An integer type whose encoding has these attributes. With none, it is an unsigned byte.
pub fn integer(attributes: &str) -> String {
    format!("<IntegerArgumentType><IntegerDataEncoding {attributes}/></IntegerArgumentType>")
}

fn little_endian(bits: u32) -> String {
    integer(&format!("sizeInBits='{bits}' {LITTLE_ENDIAN}"))
}

fn float(attributes: &str) -> String {
    format!("<FloatArgumentType><FloatDataEncoding {attributes}/></FloatArgumentType>")
}

fn string(size: &str) -> String {
    format!(
        "<StringArgumentType>
          <StringDataEncoding><SizeInBits>{size}</SizeInBits></StringDataEncoding>
        </StringArgumentType>"
    )
}

/// Volts above 0 and up to 2, which are sent in hundredths. The default is 1.5.
fn volts() -> String {
    let encoding = calibrated_byte(&scaling_by(100.0));
    format!(
        "<FloatArgumentType initialValue='1.5'>
          <UnitSet><Unit>V</Unit></UnitSet>
          {encoding}
          <ValidRangeSet><ValidRange minExclusive='0' maxInclusive='2'/></ValidRangeSet>
        </FloatArgumentType>"
    )
}

fn encode_by(dictionary: &str, command: &str) -> Output {
    Folder::with(&[("a.xml", dictionary)]).run(&format!("command --dictionary a.xml {command}"))
}

/// Encodes `GO`, whose arguments `a`, `b` and so on have these types.
fn encode_go(types: &[&str], arguments: &str) -> Output {
    encode_by(&command_dictionary(types), &format!("GO {arguments}"))
}

/// Asserts that `GO` was encoded, and that its arguments became these bytes.
#[track_caller]
fn assert_argument_bytes(output: Output, hexadecimal: &str) {
    assert_eq!(output.passes(), format!("{GO_HEADER}{hexadecimal}\n"));
}

/// Asserts the bytes that one value of a type is sent as.
#[track_caller]
fn assert_encodes(argument_type: &str, value: &str, hexadecimal: &str) {
    assert_argument_bytes(
        encode_go(&[argument_type], &format!("a={value}")),
        hexadecimal,
    );
}

#[track_caller]
fn assert_value_refused(argument_type: &str, value: &str, cause: &str) {
    encode_go(&[argument_type], &format!("a={value}")).assert_refused(&[cause]);
}

#[test]
fn an_integer_is_sent_in_each_form() {
    assert_encodes(&integer("encoding='twosComplement'"), "-128", "80");
    assert_encodes(&integer("encoding='onesComplement'"), "-1", "fe");
    assert_encodes(&integer("encoding='signMagnitude'"), "-5", "85");
    assert_encodes(
        &integer("sizeInBits='16' encoding='packedBCD'"),
        "1987",
        "1987",
    );
    assert_encodes(&little_endian(24), "0x010203", "030201");
    // The three bits, 101, go at the top of a byte that is padded with zeros.
    assert_encodes(&integer("sizeInBits='3'"), "5", "a0");
}

#[test]
fn a_float_is_sent_in_each_form() {
    assert_encodes(&float(""), "12.5", "41480000");
    // MIL-STD-1750A, tables III and IV.
    let single = float("encoding='MILSTD_1750A'");
    let extended = float("encoding='MILSTD_1750A' sizeInBits='48'");
    assert_encodes(&single, "-1", "80000000");
    // This rounds up to 1, which is a mantissa of 0.5 with an exponent of 1.
    assert_encodes(&single, "0.99999999999", "40000001");
    assert_encodes(&extended, "-12", "a00000040000");
}

#[test]
fn text_and_bytes_are_sent_in_each_form() {
    assert_encodes(&string(FOUR_BYTES_TERMINATED), "é", "c3a90000");
    assert_encodes(&string(FOUR_BYTES_TERMINATED), "abcd", "61626364");
    assert_encodes(&string(AFTER_LENGTH_BYTE), "ab", "026162");
    assert_encodes(TWO_BYTES, "BEEF", "beef");
}

#[test]
fn a_calibrator_applies_to_a_value_and_to_a_default() {
    // 0.29 V is 29 hundredths, or 0x1d. The default of 1.5 V is 150, or 0x96.
    assert_encodes(&volts(), "0.29", "1d");
    assert_argument_bytes(encode_go(&[&volts()], ""), "96");
}

#[test]
fn arrays_and_aggregates_are_json_and_the_length_can_be_filled_in() {
    let dimension = dimension_counted_by("<ArgumentInstanceRef argumentRef='a'/>");
    let array = format!("<ArrayArgumentType arrayTypeRef='byte'>{dimension}</ArrayArgumentType>");
    let aggregate = "<AggregateArgumentType><MemberList>
        <Member name='x' typeRef='byte'/>
        <Member name='y' typeRef='byte' initialValue='3'/>
        </MemberList></AggregateArgumentType>";
    let types = [&*integer(""), &array, aggregate];

    let by_path = r#"/S/GO a=2 b=[7,8] c={"x":1} --set-length"#;
    let with_length = encode_by(&command_dictionary(&types), by_path).passes();
    // After the header come the opcode 09, `a` 02, `b` 07 08 and `c` 01 03. The header's last word
    // is one less than the number of those bytes.
    assert_eq!(with_length, "1007c0000005090207080103\n");
    assert_argument_bytes(encode_go(&types, "a=0 b=[] c.x=1 c.y=2"), "000102");
    encode_go(&types, "a=1 b=[7,8] c.x=1").assert_refused(&["argument `b`", "an array of 1"]);
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    assert_value_refused(&integer("encoding='twosComplement'"), "200", "-128 to 127");
    assert_value_refused(&integer(""), "-1", "0 to 255");
    assert_value_refused(&integer(""), "1.5", "an integer");
    assert_value_refused(
        &integer("sizeInBits='64'"),
        "12345678901234567.0",
        "an integer",
    );
    assert_value_refused(&float(""), "1e39", "does not fit");
    assert_value_refused(&float("encoding='MILSTD_1750A'"), "2e38", "does not fit");
    assert_value_refused(&float(""), "NaN", "a number");
    assert_value_refused(&volts(), "0", "above 0 and at most 2 V");
    assert_value_refused(TWO_BYTES, "BE", "16 bits");

    let text = string(FOUR_BYTES_TERMINATED);
    assert_value_refused(&text, "abcde", "5 bytes");
    let upper_case = text.replacen("Type", "Type restrictionPattern='[A-Z]+'", 1);
    assert_value_refused(&upper_case, "A1", "[A-Z]+");
}

#[test]
fn each_free_argument_is_given_once_and_no_other() {
    let byte = integer("");
    encode_go(&[&byte], "").assert_refused(&["`a` must be given"]);
    encode_go(&[&byte], "a=1 a=2").assert_refused(&["twice"]);
    encode_go(&[&byte], "a=1 z=2").assert_refused(&["unknown argument `z`"]);
    encode_go(&[&byte], "a=1 opcode=2").assert_refused(&["fixes `opcode`"]);
}

#[test]
fn an_abstract_command_cannot_be_sent() {
    encode_by(&command_dictionary(&[]), "Base opcode=1")
        .assert_refused(&["unknown command `Base`"]);
}

#[test]
fn an_unknown_encoding_is_refused_on_its_line() {
    let dictionary = command_dictionary(&[&integer("encoding='gray'")]);
    encode_by(&dictionary, "GO a=1").assert_refused(&[&location_of("gray", &dictionary)]);
}

#[test]
fn an_entry_that_cannot_be_placed_is_refused() {
    let on_unknown_argument = "<IncludeCondition>
        <Comparison value='1'><ArgumentInstanceRef argumentRef='z'/></Comparison>
        </IncludeCondition>";
    let from_the_end = "<LocationInContainerInBits referenceLocation='containerEnd'>
        <FixedValue>0</FixedValue>
        </LocationInContainerInBits>";
    for (placement, cause) in [
        (on_unknown_argument, "no argument `z`"),
        (from_the_end, "containerEnd"),
    ] {
        let entry = format!("<ArgumentRefEntry argumentRef='a'>{placement}</ArgumentRefEntry>");
        let dictionary = command_dictionary(&[&integer("")]).replace(ENTRY_OF_A, &entry);
        encode_by(&dictionary, "GO a=1").assert_refused(&["a.xml:", cause]);
    }
}

/// Yamcs 5.12.8 gives these bytes.
#[test]
fn little_endian_fields_fill_a_byte_from_its_low_bit() {
    let types = [3, 12, 16, 1].map(little_endian);
    let types = types.each_ref().map(String::as_str);
    assert_argument_bytes(encode_go(&types, "a=5 b=0xABC c=0x1234 d=1"), "e5551a89");

    let with_fixed_nibble =
        format!("{ENTRY_OF_A}<FixedValueEntry binaryValue='02' sizeInBits='4'/>");
    let dictionary =
        command_dictionary(&[&little_endian(4)]).replace(ENTRY_OF_A, &with_fixed_nibble);
    assert_argument_bytes(encode_by(&dictionary, "GO a=1"), "21");
}

#[test]
fn fields_whose_orders_give_them_the_same_bits_are_refused() {
    // The arguments begin at byte 7, after the header and the opcode. The big-endian nibble takes
    // the high half of that byte. The little-endian one counts from the low end, so its bits 4 to 7
    // are that same half.
    let big_endian = integer("sizeInBits='4'");
    encode_go(&[&big_endian, &little_endian(4)], "a=1 b=2")
        .assert_refused(&["the same bits of byte 7"]);
}

#[test]
fn a_leading_size_overrides_a_termination_character() {
    let terminator = "<TerminationChar>00</TerminationChar>";
    for parts in [
        [AFTER_LENGTH_BYTE, terminator],
        [terminator, AFTER_LENGTH_BYTE],
    ] {
        assert_encodes(&string(&parts.concat()), "hi", "026869");
    }
}

#[test]
fn a_parameters_calibrator_is_refused_in_a_command() {
    let encoding = calibrated_byte(&scaling_by(0.5));
    let telemetry = format!(
        "<TelemetryMetaData>
          <ParameterTypeSet>
            <FloatParameterType name='volts'>{encoding}</FloatParameterType>
          </ParameterTypeSet>
          <ParameterSet>
            <Parameter name='V' parameterTypeRef='volts' initialValue='10'/>
          </ParameterSet>
        </TelemetryMetaData>"
    );
    let both = command_dictionary(&[&integer("")]).replace(
        "<CommandMetaData>",
        &format!("{telemetry}<CommandMetaData>"),
    );
    let with_parameter_entry = both.replace(ENTRY_OF_A, "<ParameterRefEntry parameterRef='V'/>");
    let with_parameter_type = both.replace("argumentTypeRef='a'", "argumentTypeRef='volts'");
    for dictionary in [with_parameter_entry, with_parameter_type] {
        let location = location_of("name='volts'", &dictionary);
        encode_by(&dictionary, "GO a=10").assert_refused(&[&location, "parameter's calibrator"]);
    }
}

#[test]
fn a_set_or_a_list_may_come_in_several_parts() {
    let type_end = "</IntegerArgumentType>";
    let in_parts = command_dictionary(&[&integer(""), &integer("")])
        .replace(
            type_end,
            &format!("{type_end}</ArgumentTypeSet><ArgumentTypeSet>"),
        )
        .replace(ENTRY_OF_A, &format!("{ENTRY_OF_A}</EntryList><EntryList>"));
    assert_argument_bytes(encode_by(&in_parts, "GO a=1 b=2"), "0102");
}
