use serde_json::{Value, json};

use crate::dictionary::Dictionary;
use crate::sequence::tests::commands;

const AMPCS: &str = include_str!("../../../../../tests/data/ground/ampcs.xml");

fn read(text: &str) -> Dictionary {
    let (file, mut dictionary) = (
        tempfile::NamedTempFile::new().unwrap(),
        Dictionary::default(),
    );
    std::fs::write(&file, text).unwrap();
    dictionary.read(file.path()).unwrap();
    dictionary
}

/// `SET` has an argument of this type. `PRESET` inherits from it, and fixes that at 2. `OTHER` has another APID.
fn with_type(value_type: &str) -> Dictionary {
    let command = |name: &str, header: &str| {
        format!(
            "<MetaCommand name='{name}'><ArgumentList><Argument name='a' argumentTypeRef='a'/></ArgumentList>
            <CommandContainer name='{name}'><EntryList><FixedValueEntry binaryValue='{header}' sizeInBits='56'/>
            <ArgumentRefEntry argumentRef='a'/></EntryList></CommandContainer></MetaCommand>"
        )
    };
    read(&format!(
        "<SpaceSystem name='S'><CommandMetaData><ArgumentTypeSet>{}</ArgumentTypeSet><MetaCommandSet>{}{}
        <MetaCommand name='PRESET'><BaseMetaCommand metaCommandRef='SET'><ArgumentAssignmentList>
        <ArgumentAssignment argumentName='a' argumentValue='2'/></ArgumentAssignmentList></BaseMetaCommand></MetaCommand>
        </MetaCommandSet></CommandMetaData></SpaceSystem>",
        value_type.replacen("Type", "Type name='a'", 1),
        command("OTHER", "1008C000000009"),
        command("SET", "1007C000000009"),
    ))
}

fn calibrated(meaning: &str, calibrator: &str, range: &str) -> String {
    format!(
        "<{meaning}ArgumentType><IntegerDataEncoding><DefaultCalibrator>{calibrator}</DefaultCalibrator></IntegerDataEncoding>
        <ValidRangeSet><ValidRange {range}/></ValidRangeSet></{meaning}ArgumentType>"
    )
}

fn polynomial(factor: f64, exponent: u8, intercept: f64) -> String {
    format!(
        "<PolynomialCalibrator><Term coefficient='{factor}' exponent='{exponent}'/><Term coefficient='{intercept}' exponent='0'/></PolynomialCalibrator>"
    )
}

fn spline(raw_values: [u8; 3]) -> String {
    let points = [0, 10, 20]
        .into_iter()
        .zip(raw_values)
        .map(|(from, to)| format!("<SplinePoint raw='{from}' calibrated='{to}'/>"));
    format!(
        "<SplineCalibrator>{}</SplineCalibrator>",
        String::from_iter(points)
    )
}

/// The command in words and its arguments, or why it is refused.
fn receive(dictionary: &Dictionary, packet: &[u8]) -> Result<(String, Value), String> {
    let received = dictionary
        .receive(&dictionary.uplink().unwrap(), packet)
        .map_err(|error| error.to_string())?;
    Ok((
        format!("{} {}", received.stem, received.written)
            .trim_end()
            .into(),
        received.arguments.into(),
    ))
}

/// Sends a command as a sequence writes it, with a sequence count that the ground system has filled in.
fn send(dictionary: &Dictionary, text: &str) -> Result<String, String> {
    let command = &commands("a.seqn", &format!("C {text}"))[0];
    let arguments = dictionary.check(&command.stem, &command.args).unwrap();
    let mut packet = dictionary
        .encode(&command.stem, &arguments)
        .unwrap()
        .unwrap();
    packet[3] = 77;
    let (words, received) = receive(dictionary, &packet)?;
    assert_eq!(received, Value::Object(arguments), "{text}");
    Ok(words)
}

#[test]
fn a_command_comes_back_as_it_was_given() {
    let single = "<FloatArgumentType><FloatDataEncoding/><ValidRangeSet><ValidRange maxInclusive='2.2'/></ValidRangeSet></FloatArgumentType>";
    let little_endian = "<IntegerArgumentType><IntegerDataEncoding sizeInBits='12' byteOrder='leastSignificantByteFirst'/></IntegerArgumentType>";
    for (value_type, value) in [
        (calibrated("Float", &polynomial(10.0, 1, 0.0), ""), "2.5"),
        (calibrated("Float", &polynomial(0.1, 1, 4.0), ""), "30.0"),
        (
            calibrated("Float", &polynomial(-20.0, 1, 100.0), ""),
            "-1.35",
        ),
        // It is sent as 8, which stands for more than the range allows.
        (
            calibrated("Float", &polynomial(3.0, 1, 0.0), "maxInclusive='2.5'"),
            "2.5",
        ),
        (calibrated("Integer", &polynomial(2.5, 1, 0.0), ""), "7"),
        (calibrated("Float", &spline([0, 100, 120]), ""), "12.5"),
        (calibrated("Float", &spline([200, 100, 80]), ""), "12.5"),
        (single.into(), "0.1"),
        (single.into(), "2.2"),
        (little_endian.into(), "2748"),
    ] {
        let dictionary = with_type(&value_type);
        for text in [&format!("SET {value}"), &format!("OTHER {value}"), "PRESET"] {
            assert_eq!(send(&dictionary, text).as_deref(), Ok(text), "{value_type}");
        }
    }
}

#[test]
fn a_calibrator_that_has_no_inverse_refuses_the_command_unless_its_argument_is_fixed() {
    let formula = "<MathOperationCalibrator><ThisParameterOperand/><Operator>abs</Operator></MathOperationCalibrator>";
    for calibrator in [
        polynomial(1.0, 2, 0.0),
        spline([0, 100, 50]),
        formula.into(),
    ] {
        let dictionary = with_type(&calibrated("Float", &calibrator, ""));
        let refusal = send(&dictionary, "SET 3").unwrap_err();
        assert!(
            refusal.contains("argument `a`") && refusal.contains("no inverse"),
            "{refusal}"
        );
        assert_eq!(send(&dictionary, "PRESET").as_deref(), Ok("PRESET"));
    }
}

#[test]
fn a_raw_value_that_no_integer_gives_is_refused() {
    let dictionary = with_type(&calibrated("Integer", &polynomial(10.0, 1, 0.0), ""));
    let refusal = receive(&dictionary, &[0x10, 7, 0xC0, 0, 0, 1, 9, 25]).unwrap_err();
    assert!(refusal.contains("the raw value 25"), "{refusal}");
}

#[test]
fn a_packet_is_judged_by_the_dictionary_that_its_layout_was_written_from() {
    let dictionary = read(&AMPCS.replace("quantum_arg", "time_arg"));
    let uplink = dictionary.uplink().unwrap();
    let send = |stem: &str, fields: Value| {
        receive(
            &dictionary,
            &uplink
                .encode(uplink.command(stem).unwrap(), fields.as_object().unwrap())
                .unwrap(),
        )
    };
    let cells = json!([{ "n": -1, "x": 2.5 }]);
    assert_eq!(
        send(
            "STORE",
            json!({ "file": "a", "cells_count": 1, "cells": cells })
        ),
        Ok((
            r#"STORE "a" [-1 2.5]"#.into(),
            json!({ "file": "a", "cells": cells })
        ))
    );
    assert_eq!(
        send("ODD", json!({ "q": 5 })),
        Ok(("ODD 5".into(), json!({ "q": 5 })))
    );
    assert!(
        send(
            "STORE",
            json!({ "file": "A1", "cells_count": 1, "cells": cells })
        )
        .unwrap_err()
        .contains("does not match")
    );
    assert!(
        send("RESET", json!({}))
            .unwrap_err()
            .contains("is a hardware command")
    );
}
