//! Tests that a command's packet is turned back into the command and the values that were given.
//!
//! The dictionaries are in XML, as XTCE or AMPCS. An argument's *calibrator* is the formula that
//! turns the value that a user gives into the *raw* value that is sent. Commands are written as in
//! SeqN sequence files, where `C` is a step's time tag.

use serde_json::{Value as Json, json};

use crate::dictionary::{Dictionary, Received};
use crate::test_support::{commands_of, dictionary_of};

const AMPCS: &str = include_str!("../../../../../tests/data/ground/ampcs.xml");

/// The byte of a space packet that holds the low bits of its sequence count.
const SEQUENCE_COUNT_BYTE: usize = 3;

/// A dictionary with three commands. `SET` has one argument of the given type, which is named `a`.
/// `PRESET` inherits from `SET`, and fixes the argument at 2. `OTHER` is `SET` with another APID.
fn with_argument_type(argument_type: &str) -> Dictionary {
    let command = |name: &str, header: &str| {
        format!(
            "<MetaCommand name='{name}'>
              <ArgumentList><Argument name='a' argumentTypeRef='a'/></ArgumentList>
              <CommandContainer name='{name}'><EntryList>
                <FixedValueEntry binaryValue='{header}' sizeInBits='56'/>
                <ArgumentRefEntry argumentRef='a'/>
              </EntryList></CommandContainer>
            </MetaCommand>"
        )
    };
    // Each header is the 6 bytes of a primary header, with the APID 8 or 7, and the opcode 9.
    let other = command("OTHER", "1008C000000009");
    let set = command("SET", "1007C000000009");
    let text = format!(
        "<SpaceSystem name='S'><CommandMetaData>
          <ArgumentTypeSet>{argument_type}</ArgumentTypeSet>
          <MetaCommandSet>
            {other}{set}
            <MetaCommand name='PRESET'>
              <BaseMetaCommand metaCommandRef='SET'><ArgumentAssignmentList>
                <ArgumentAssignment argumentName='a' argumentValue='2'/>
              </ArgumentAssignmentList></BaseMetaCommand>
            </MetaCommand>
          </MetaCommandSet>
        </CommandMetaData></SpaceSystem>"
    );
    dictionary_of(&text).dictionary
}

/// An `Integer` or `Float` type that is sent as one calibrated byte. `limits` are the attributes of
/// its valid range.
fn calibrated_type(kind: &str, calibrator: &str, limits: &str) -> String {
    format!(
        "<{kind}ArgumentType name='a'>
          <IntegerDataEncoding>
            <DefaultCalibrator>{calibrator}</DefaultCalibrator>
          </IntegerDataEncoding>
          <ValidRangeSet><ValidRange {limits}/></ValidRangeSet>
        </{kind}ArgumentType>"
    )
}

fn calibrated_float(calibrator: &str) -> String {
    calibrated_type("Float", calibrator, "")
}

fn polynomial(coefficient: f64, exponent: u8, intercept: f64) -> String {
    format!(
        "<PolynomialCalibrator>
          <Term coefficient='{coefficient}' exponent='{exponent}'/>
          <Term coefficient='{intercept}' exponent='0'/>
        </PolynomialCalibrator>"
    )
}

fn line(slope: f64, intercept: f64) -> String {
    polynomial(slope, 1, intercept)
}

/// A spline that sends 0, 10 and 20 as these raw values.
fn spline(raw_values: [u8; 3]) -> String {
    let mut points = String::new();
    for (input, output) in [0, 10, 20].into_iter().zip(raw_values) {
        points += &format!("<SplinePoint raw='{input}' calibrated='{output}'/>");
    }
    format!("<SplineCalibrator>{points}</SplineCalibrator>")
}

fn receive<'a>(dictionary: &'a Dictionary, packet: &[u8]) -> Result<Received<'a>, String> {
    let uplink = dictionary.uplink().unwrap();
    dictionary
        .receive(&uplink, packet)
        .map_err(|error| error.to_string())
}

/// Encodes a SeqN command and receives it again. Gives it as SeqN, or else why it is refused.
fn round_trip(dictionary: &Dictionary, text: &str) -> Result<String, String> {
    let command = &commands_of("a.seqn", &format!("C {text}"))[0];
    let arguments = dictionary.check(&command.stem, &command.args).unwrap();
    let mut packet = dictionary
        .encode(&command.stem, &arguments)
        .unwrap()
        .unwrap();
    // A ground system fills in the sequence count, so any value there must be accepted.
    packet[SEQUENCE_COUNT_BYTE] = 77;
    let received = receive(dictionary, &packet)?;
    assert_eq!(received.arguments, arguments, "{text}");
    Ok(format!("{} {}", received.stem, received.written)
        .trim_end()
        .into())
}

#[test]
fn a_command_comes_back_as_it_was_given() {
    let float_of_32_bits = "<FloatArgumentType name='a'>
        <FloatDataEncoding/>
        <ValidRangeSet><ValidRange maxInclusive='2.2'/></ValidRangeSet>
        </FloatArgumentType>";
    let little_endian = "<IntegerArgumentType name='a'>
        <IntegerDataEncoding sizeInBits='12' byteOrder='leastSignificantByteFirst'/>
        </IntegerArgumentType>";
    // 3 * 2.5 is rounded to the raw value 8. Converted back, that is 2.67, which is above the
    // range.
    let rounded_out_of_range = calibrated_type("Float", &line(3.0, 0.0), "maxInclusive='2.5'");
    for (argument_type, value) in [
        (calibrated_float(&line(10.0, 0.0)), "2.5"),
        (calibrated_float(&line(0.1, 4.0)), "30.0"),
        (calibrated_float(&line(-20.0, 100.0)), "-1.35"),
        (rounded_out_of_range, "2.5"),
        (calibrated_type("Integer", &line(2.5, 0.0), ""), "7"),
        (calibrated_float(&spline([0, 100, 120])), "12.5"),
        (calibrated_float(&spline([200, 100, 80])), "12.5"),
        (float_of_32_bits.into(), "0.1"),
        (float_of_32_bits.into(), "2.2"),
        (little_endian.into(), "2748"),
    ] {
        let dictionary = with_argument_type(&argument_type);
        for text in [&format!("SET {value}"), &format!("OTHER {value}"), "PRESET"] {
            let received = round_trip(&dictionary, text);
            assert_eq!(received.as_deref(), Ok(text), "{argument_type}");
        }
    }
}

#[test]
fn a_calibrator_that_has_no_inverse_refuses_the_command_unless_its_argument_is_fixed() {
    let square = polynomial(1.0, 2, 0.0);
    let rising_then_falling = spline([0, 100, 50]);
    let formula = "<MathOperationCalibrator>
        <ThisParameterOperand/><Operator>abs</Operator>
        </MathOperationCalibrator>";
    for calibrator in [&square, &rising_then_falling, formula] {
        let dictionary = with_argument_type(&calibrated_float(calibrator));
        let message = round_trip(&dictionary, "SET 3").unwrap_err();
        assert!(message.contains("argument `a`"), "{message}");
        assert!(message.contains("no inverse"), "{message}");
        assert_eq!(round_trip(&dictionary, "PRESET").as_deref(), Ok("PRESET"));
    }
}

#[test]
fn a_raw_value_that_no_integer_gives_is_refused() {
    let dictionary = with_argument_type(&calibrated_type("Integer", &line(10.0, 0.0), ""));
    // The argument is multiplied by 10 when it is sent, so no integer gives 25.
    let set_with_raw_value_25 = [0x10, 7, 0xC0, 0, 0, 1, 9, 25];
    let message = receive(&dictionary, &set_with_raw_value_25).err().unwrap();
    assert!(message.contains("the raw value 25"), "{message}");
}

#[test]
fn a_packet_is_checked_by_the_dictionary_from_which_its_layout_was_written() {
    // The file's command `ODD` has an argument of an unknown type, which is made a time here.
    let dictionary = dictionary_of(&AMPCS.replace("quantum_arg", "time_arg")).dictionary;
    // This is the XTCE, generated from the dictionary, by which a ground system encodes commands.
    let uplink = dictionary.uplink().unwrap();
    let send = |stem: &str, fields: Json| {
        let command = uplink.command(stem).unwrap();
        let packet = uplink.encode(command, fields.as_object().unwrap()).unwrap();
        receive(&dictionary, &packet)
    };

    // `STORE` takes a file's name, and a repeated group of arguments called `cells`.
    let cells = json!([{ "n": -1, "x": 2.5 }]);
    let store = send(
        "STORE",
        json!({ "file": "a", "cells_count": 1, "cells": cells }),
    )
    .unwrap();
    assert_eq!(store.stem, "STORE");
    assert_eq!(store.written, r#""a" [-1 2.5]"#);
    assert_eq!(
        Json::Object(store.arguments),
        json!({ "file": "a", "cells": cells })
    );

    let with_time = send("ODD", json!({ "q": 5 })).unwrap();
    assert_eq!(with_time.stem, "ODD");
    assert_eq!(with_time.written, "5");
    assert_eq!(Json::Object(with_time.arguments), json!({ "q": 5 }));

    let against_pattern = send(
        "STORE",
        json!({ "file": "A1", "cells_count": 1, "cells": cells }),
    );
    assert!(against_pattern.err().unwrap().contains("does not match"));
    let hardware = send("RESET", json!({}));
    assert!(hardware.err().unwrap().contains("is a hardware command"));
}
