//! Tests of decoding a single value of each encoding and meaning.
//!
//! `telemetry_dictionary(types)` is an XTCE dictionary of a packet whose parameters `a`, `b` and so
//! on have those types. `decode_data` decodes such a packet, whose data is given in hexadecimal.
//! `calibrated` makes the type of a byte with a *calibrator*, which turns the raw number into a
//! physical value.

use serde_json::{Value as Json, json};

use super::{calibrated, decode_data, float, integer, string, unsigned};
use crate::xtce::{
    AFTER_LENGTH_BYTE, FOUR_BYTES_TERMINATED, LITTLE_ENDIAN, scaling_by, telemetry_dictionary,
};

/// Asserts the value that a parameter of a type has, when its bytes are `data`.
#[track_caller]
fn assert_decodes(parameter_type: &str, data: &str, expected: impl Into<Json>) {
    let values = decode_data(&telemetry_dictionary(&[parameter_type]), data);
    assert_eq!(values["a"], expected.into());
}

fn little_endian(bits: u32) -> String {
    integer(&format!("sizeInBits='{bits}' {LITTLE_ENDIAN}"))
}

#[test]
fn an_integer_is_read_in_each_form() {
    assert_decodes(&unsigned(64), "FFFFFFFFFFFFFFFF", u64::MAX);
    assert_decodes(
        &integer("sizeInBits='64' encoding='twosComplement'"),
        "8000000000000000",
        i64::MIN,
    );
    // XTCE 1.1 has this misspelling.
    assert_decodes(&integer("encoding='twosCompliment'"), "FE", -2);
    assert_decodes(&integer("encoding='onesComplement'"), "FE", -1);
    assert_decodes(&integer("encoding='signMagnitude'"), "85", -5);
    assert_decodes(
        &integer("sizeInBits='16' encoding='packedBCD'"),
        "1987",
        1987,
    );
    assert_decodes(&little_endian(24), "010203", 0x03_02_01);
}

#[test]
fn a_float_is_read_in_each_form() {
    assert_decodes(&float("sizeInBits='16'"), "C100", -2.5);
    assert_decodes(&float(LITTLE_ENDIAN), "00004841", 12.5);
    assert_decodes(&float("sizeInBits='64'"), "7FF8000000000000", "NaN");
    // MIL-STD-1750A, tables III and IV.
    let single = float("encoding='MILSTD_1750A'");
    let extended = float("encoding='MILSTD_1750A' sizeInBits='48'");
    assert_decodes(&single, "50000004", 10.0);
    assert_decodes(&single, "9FFFFF04", -0.750_000_119_209_289_6 * 16.0);
    assert_decodes(&extended, "800000FF0000", -0.5);
}

#[test]
fn each_kind_of_calibrator_applies() {
    let polynomial = "<PolynomialCalibrator>
        <Term coefficient='1.5' exponent='0'/>
        <Term coefficient='2' exponent='2'/>
        </PolynomialCalibrator>";
    // 1.5 + 2 * 3² = 19.5.
    assert_decodes(&calibrated(polynomial), "03", 19.5);

    let spline = "<SplineCalibrator>
        <SplinePoint raw='0' calibrated='0'/>
        <SplinePoint raw='10' calibrated='5'/>
        <SplinePoint raw='20' calibrated='25'/>
        </SplineCalibrator>";
    // The raw value 15 is half way between the last two points, and so is 15 between 5 and 25.
    assert_decodes(&calibrated(spline), "0F", 15.0);
    let beyond_the_last_point = "15";
    assert_decodes(&calibrated(spline), beyond_the_last_point, "NaN");

    let twenty_less_raw = "<MathOperationCalibrator>
        <ValueOperand>20</ValueOperand><ThisParameterOperand/><Operator>-</Operator>
        </MathOperationCalibrator>";
    assert_decodes(&calibrated(twenty_less_raw), "03", 17.0);
}

#[test]
fn a_string_ends_at_its_terminator_its_count_or_its_padding() {
    let sized = |size: &str| format!("<SizeInBits>{size}</SizeInBits>");
    assert_decodes(&string("", &sized(FOUR_BYTES_TERMINATED)), "C3A90041", "é");
    assert_decodes(
        &string("encoding='UTF-16LE'", &sized(AFTER_LENGTH_BYTE)),
        "0441004200",
        "AB",
    );
    let four_bytes = sized("<Fixed><FixedValue>32</FixedValue></Fixed>");
    assert_decodes(&string("", &four_bytes), "61620000", "ab");
}

#[test]
fn a_byte_can_mean_a_truth_value_a_label_or_a_time() {
    let boolean = "<BooleanParameterType><IntegerDataEncoding/></BooleanParameterType>";
    assert_decodes(boolean, "02", true);

    let enumeration = "<EnumeratedParameterType>
        <IntegerDataEncoding/>
        <EnumerationList><Enumeration value='2' maxValue='4' label='ON'/></EnumerationList>
        </EnumeratedParameterType>";
    assert_decodes(enumeration, "03", "ON");

    let time = "<AbsoluteTimeParameterType>
        <Encoding scale='0.5' offset='10'><IntegerDataEncoding/></Encoding>
        </AbsoluteTimeParameterType>";
    // 10 + 0.5 * 3 = 11.5.
    assert_decodes(time, "03", 11.5);
}

/// Yamcs 5.12.8 gives these values.
#[test]
fn little_endian_fields_start_at_the_low_bit_of_a_byte() {
    let types = [3, 12, 16, 1].map(little_endian);
    let dictionary = telemetry_dictionary(&types.each_ref().map(String::as_str));
    let expected = json!({ "a": 5, "b": 0xABC, "c": 0x1234, "d": 1 });
    assert_eq!(decode_data(&dictionary, "E5551A89"), expected);
}

/// Yamcs 5.12.8 gives these values.
#[test]
fn an_integer_type_rounds_a_calibrated_value_and_cuts_a_raw_one() {
    let as_integer = |float_type: String| float_type.replace("FloatParameter", "IntegerParameter");
    let scaled = |factor| as_integer(calibrated(&scaling_by(factor)));
    // These bytes are 21 and 22, which give 10.29 and 10.78.
    assert_decodes(&scaled(0.49), "15", 10);
    assert_decodes(&scaled(0.49), "16", 11);
    assert_decodes(&scaled(-0.49), "16", -11);
    // This float is 12.75.
    assert_decodes(&as_integer(float("")), "414C0000", 12);
}
