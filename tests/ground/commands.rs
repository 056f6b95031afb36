//! Encoding by XTCE.

use crate::{Folder, Output};

/// `GO` inherits a header and a fixed opcode, and has the arguments `a`, `b` and so on, of these types.
pub fn dictionary(types: &[&str]) -> String {
    let named = || types.iter().zip('a'..);
    let declared: String = named()
        .map(|(text, name)| text.replacen("Type", &format!("Type name='{name}'"), 1) + "\n")
        .collect();
    let arguments: String = named()
        .map(|(_, name)| format!("<Argument name='{name}' argumentTypeRef='{name}'/>"))
        .collect();
    let entries: String = named()
        .map(|(_, name)| format!("<ArgumentRefEntry argumentRef='{name}'/>"))
        .collect();
    format!(
        "<SpaceSystem name='S'><CommandMetaData><ArgumentTypeSet>\n{declared}
        <IntegerArgumentType name='byte'><IntegerDataEncoding/></IntegerArgumentType></ArgumentTypeSet><MetaCommandSet>
        <MetaCommand name='Base' abstract='true'><ArgumentList><Argument name='opcode' argumentTypeRef='byte'/></ArgumentList>
        <CommandContainer name='Base'><EntryList><FixedValueEntry binaryValue='1007C0000000' sizeInBits='48'/>
        <ArgumentRefEntry argumentRef='opcode'/></EntryList></CommandContainer></MetaCommand>
        <MetaCommand name='GO'><BaseMetaCommand metaCommandRef='Base'><ArgumentAssignmentList>
        <ArgumentAssignment argumentName='opcode' argumentValue='9'/></ArgumentAssignmentList></BaseMetaCommand>
        <ArgumentList>{arguments}</ArgumentList><CommandContainer name='GO'><EntryList>{entries}</EntryList>
        <BaseContainer containerRef='Base'/></CommandContainer></MetaCommand></MetaCommandSet></CommandMetaData></SpaceSystem>"
    )
}

fn encode(types: &[&str], arguments: &str) -> Output {
    Folder::with(&[("a.xml", &dictionary(types))])
        .run(&format!("command --dictionary a.xml {arguments}"))
}

pub fn integer(attributes: &str) -> String {
    format!("<IntegerArgumentType><IntegerDataEncoding {attributes}/></IntegerArgumentType>")
}

fn float(attributes: &str) -> String {
    format!("<FloatArgumentType><FloatDataEncoding {attributes}/></FloatArgumentType>")
}

fn string(size: &str) -> String {
    format!(
        "<StringArgumentType><StringDataEncoding><SizeInBits>{size}</SizeInBits></StringDataEncoding></StringArgumentType>"
    )
}

const TERMINATED: &str =
    "<Fixed><FixedValue>32</FixedValue></Fixed><TerminationChar>00</TerminationChar>";
const RANGED: &str = "<FloatArgumentType initialValue='1.5'><UnitSet><Unit>V</Unit></UnitSet><IntegerDataEncoding><DefaultCalibrator><PolynomialCalibrator><Term coefficient='100' exponent='1'/></PolynomialCalibrator></DefaultCalibrator></IntegerDataEncoding><ValidRangeSet><ValidRange minExclusive='0' maxInclusive='2'/></ValidRangeSet></FloatArgumentType>";
const BINARY: &str = "<BinaryArgumentType><BinaryDataEncoding><SizeInBits><FixedValue>16</FixedValue></SizeInBits></BinaryDataEncoding></BinaryArgumentType>";

#[test]
fn every_encoding_of_one_value() {
    for (own, value, expected) in [
        (integer("encoding='twosComplement'"), "a=-128", "80"),
        (integer("encoding='onesComplement'"), "a=-1", "fe"),
        (integer("encoding='signMagnitude'"), "a=-5", "85"),
        (
            integer("sizeInBits='16' encoding='packedBCD'"),
            "a=1987",
            "1987",
        ),
        (
            integer("sizeInBits='24' byteOrder='leastSignificantByteFirst'"),
            "a=0x010203",
            "030201",
        ),
        (integer("sizeInBits='3'"), "a=5", "a0"),
        (float(""), "a=12.5", "41480000"),
        // MIL-STD-1750A, tables III and IV.
        (float("encoding='MILSTD_1750A'"), "a=-1", "80000000"),
        (
            float("encoding='MILSTD_1750A'"),
            "a=0.99999999999",
            "40000001",
        ),
        (
            float("encoding='MILSTD_1750A' sizeInBits='48'"),
            "a=-12",
            "a00000040000",
        ),
        (string(TERMINATED), "a=é", "c3a90000"),
        (string(TERMINATED), "a=abcd", "61626364"),
        (
            string("<LeadingSize sizeInBitsOfSizeTag='8'/>"),
            "a=ab",
            "026162",
        ),
        (RANGED.into(), "a=0.29", "1d"),
        (RANGED.into(), "", "96"),
        (BINARY.into(), "a=BEEF", "beef"),
    ] {
        assert_eq!(
            encode(&[&own], &format!("GO {value}")).passes(),
            format!("1007c000000009{expected}\n"),
            "{own}"
        );
    }
}

#[test]
fn arrays_and_aggregates_are_json_and_the_length_can_be_filled_in() {
    let last = "<DynamicValue><ArgumentInstanceRef argumentRef='a'/><LinearAdjustment intercept='-1'/></DynamicValue>";
    let array = format!(
        "<ArrayArgumentType arrayTypeRef='byte'><DimensionList><Dimension><StartingIndex><FixedValue>0</FixedValue></StartingIndex><EndingIndex>{last}</EndingIndex></Dimension></DimensionList></ArrayArgumentType>"
    );
    let aggregate = "<AggregateArgumentType><MemberList><Member name='x' typeRef='byte'/><Member name='y' typeRef='byte' initialValue='3'/></MemberList></AggregateArgumentType>";
    let types = [&*integer(""), &array, aggregate];
    assert_eq!(
        encode(&types, r#"/S/GO a=2 b=[7,8] c={"x":1} --set-length"#).passes(),
        "1007c0000005090207080103\n"
    );
    assert_eq!(
        encode(&types, "GO a=0 b=[] c.x=1 c.y=2").passes(),
        "1007c000000009000102\n"
    );
    encode(&types, "GO a=1 b=[7,8] c.x=1").says(2, &["argument `b`", "an array of 1"]);
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    for (own, value, cause) in [
        (integer("encoding='twosComplement'"), "a=200", "-128 to 127"),
        (integer(""), "a=-1", "0 to 255"),
        (integer(""), "a=1.5", "an integer"),
        (
            integer("sizeInBits='64'"),
            "a=12345678901234567.0",
            "an integer",
        ),
        (
            string(TERMINATED).replacen("Type", "Type restrictionPattern='[A-Z]+'", 1),
            "a=A1",
            "[A-Z]+",
        ),
        (float(""), "a=1e39", "does not fit"),
        (float("encoding='MILSTD_1750A'"), "a=2e38", "does not fit"),
        (float(""), "a=NaN", "a number"),
        (string(TERMINATED), "a=abcde", "5 bytes"),
        (RANGED.into(), "a=0", "above 0 and at most 2 V"),
        (BINARY.into(), "a=BE", "16 bits"),
        (integer(""), "", "`a` must be given"),
        (integer(""), "a=1 a=2", "twice"),
        (integer(""), "a=1 z=2", "unknown argument `z`"),
        (integer(""), "a=1 opcode=2", "fixes `opcode`"),
        (integer("encoding='gray'"), "a=1", "a.xml:2"),
    ] {
        encode(&[&own], &format!("GO {value}")).says(2, &[cause]);
    }
    encode(&[], "Base opcode=1").says(2, &["unknown command `Base`"]);
}

#[test]
fn an_entry_that_cannot_be_placed_is_refused() {
    for (part, cause) in [
        (
            "<IncludeCondition><Comparison value='1'><ArgumentInstanceRef argumentRef='z'/></Comparison></IncludeCondition>",
            "no argument `z`",
        ),
        (
            "<LocationInContainerInBits referenceLocation='containerEnd'><FixedValue>0</FixedValue></LocationInContainerInBits>",
            "containerEnd",
        ),
    ] {
        let xml = dictionary(&[&integer("")]).replace(
            "argumentRef='a'/>",
            &format!("argumentRef='a'>{part}</ArgumentRefEntry>"),
        );
        Folder::with(&[("a.xml", &xml)])
            .run("command --dictionary a.xml GO a=1")
            .says(2, &["a.xml:", cause]);
    }
}

fn little_endian(bits: u32) -> String {
    integer(&format!(
        "sizeInBits='{bits}' byteOrder='leastSignificantByteFirst'"
    ))
}

/// Yamcs 5.12.8 gives these bytes.
#[test]
fn little_endian_fields_fill_a_byte_from_its_low_bit() {
    let types = [
        &*little_endian(3),
        &little_endian(12),
        &little_endian(16),
        &little_endian(1),
    ];
    assert_eq!(
        encode(&types, "GO a=5 b=0xABC c=0x1234 d=1").passes(),
        "1007c000000009e5551a89\n"
    );

    let spare = "argumentRef='a'/><FixedValueEntry binaryValue='02' sizeInBits='4'/>";
    let padded = dictionary(&[&little_endian(4)]).replace("argumentRef='a'/>", spare);
    assert_eq!(
        Folder::with(&[("a.xml", &padded)])
            .run("command --dictionary a.xml GO a=1")
            .passes(),
        "1007c00000000921\n"
    );
}

#[test]
fn fields_whose_orders_give_them_the_same_bits_are_refused() {
    encode(
        &[&integer("sizeInBits='4'"), &little_endian(4)],
        "GO a=1 b=2",
    )
    .says(2, &["the same bits of byte 7"]);
}

#[test]
fn a_leading_size_overrides_a_termination_character() {
    let (size, character) = (
        "<LeadingSize sizeInBitsOfSizeTag='8'/>",
        "<TerminationChar>00</TerminationChar>",
    );
    for both in [[size, character], [character, size]] {
        assert_eq!(
            encode(&[&string(&both.concat())], "GO a=hi").passes(),
            "1007c000000009026869\n"
        );
    }
}

#[test]
fn a_parameters_calibrator_is_refused_in_a_command() {
    let telemetry = "<TelemetryMetaData><ParameterTypeSet><FloatParameterType name='volts'><IntegerDataEncoding>
        <DefaultCalibrator><PolynomialCalibrator><Term coefficient='0.5' exponent='1'/></PolynomialCalibrator></DefaultCalibrator>
        </IntegerDataEncoding></FloatParameterType></ParameterTypeSet>
        <ParameterSet><Parameter name='V' parameterTypeRef='volts' initialValue='10'/></ParameterSet></TelemetryMetaData><CommandMetaData>";
    let plain = dictionary(&[&integer("")]).replacen("<CommandMetaData>", telemetry, 1);
    for xml in [
        plain.replace(
            "<ArgumentRefEntry argumentRef='a'/>",
            "<ParameterRefEntry parameterRef='V'/>",
        ),
        plain.replace("argumentTypeRef='a'", "argumentTypeRef='volts'"),
    ] {
        Folder::with(&[("a.xml", &xml)])
            .run("command --dictionary a.xml GO a=10")
            .says(2, &["a.xml:1", "parameter's calibrator"]);
    }
}

#[test]
fn a_set_or_a_list_may_come_in_several_parts() {
    let whole = dictionary(&[&integer(""), &integer("")]);
    let in_parts = whole
        .replace(
            "</IntegerArgumentType>",
            "</IntegerArgumentType></ArgumentTypeSet><ArgumentTypeSet>",
        )
        .replace(
            "argumentRef='a'/>",
            "argumentRef='a'/></EntryList><EntryList>",
        );
    let encoded =
        Folder::with(&[("a.xml", &in_parts)]).run("command --dictionary a.xml GO a=1 b=2");
    assert_eq!(encoded.passes(), "1007c0000000090102\n");
}
