//! Builds small XTCE dictionaries around the types that a test is about.
//!
//! A test writes each type without a name. The types are then named `a`, `b` and so on, and each
//! gets an argument or a parameter of the same name.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. A *container* lays
//! out a packet as a list of *entries*, and a *calibrator* converts between a raw number and a
//! physical value. An *APID* is the number in a packet's header that says which kind it is.

pub const LITTLE_ENDIAN: &str = "byteOrder='leastSignificantByteFirst'";

/// The size of a string that has four bytes, and ends early at a zero.
pub const FOUR_BYTES_TERMINATED: &str =
    "<Fixed><FixedValue>32</FixedValue></Fixed><TerminationChar>00</TerminationChar>";

/// The size of a string that follows a byte with its length.
pub const AFTER_LENGTH_BYTE: &str = "<LeadingSize sizeInBitsOfSizeTag='8'/>";

/// The types with their names, one after another.
fn named_types(types: &[&str]) -> String {
    let mut text = String::new();
    for (definition, name) in types.iter().zip('a'..) {
        text += &definition.replacen("Type", &format!("Type name='{name}'"), 1);
        text.push('\n');
    }
    text
}

/// A copy of `template` for each of the types, with the type's name in place of `NAME`.
fn for_each_name(types: &[&str], template: &str) -> String {
    let names = ('a'..).take(types.len());
    names
        .map(|name| template.replace("NAME", &name.to_string()))
        .collect()
}

/// A dictionary whose command `GO` has an argument of each type. `GO` inherits a primary header and
/// an opcode, which make the bytes of [`GO_HEADER`].
pub fn command_dictionary(types: &[&str]) -> String {
    let definitions = named_types(types);
    let arguments = for_each_name(types, "<Argument name='NAME' argumentTypeRef='NAME'/>");
    let entries = for_each_name(types, "<ArgumentRefEntry argumentRef='NAME'/>");
    format!(
        "<SpaceSystem name='S'><CommandMetaData>
          <ArgumentTypeSet>
            {definitions}
            <IntegerArgumentType name='byte'><IntegerDataEncoding/></IntegerArgumentType>
          </ArgumentTypeSet>
          <MetaCommandSet>
            <MetaCommand name='Base' abstract='true'>
              <ArgumentList><Argument name='opcode' argumentTypeRef='byte'/></ArgumentList>
              <CommandContainer name='Base'><EntryList>
                <FixedValueEntry binaryValue='1007C0000000' sizeInBits='48'/>
                <ArgumentRefEntry argumentRef='opcode'/>
              </EntryList></CommandContainer>
            </MetaCommand>
            <MetaCommand name='GO'>
              <BaseMetaCommand metaCommandRef='Base'><ArgumentAssignmentList>
                <ArgumentAssignment argumentName='opcode' argumentValue='9'/>
              </ArgumentAssignmentList></BaseMetaCommand>
              <ArgumentList>{arguments}</ArgumentList>
              <CommandContainer name='GO'>
                <EntryList>{entries}</EntryList>
                <BaseContainer containerRef='Base'/>
              </CommandContainer>
            </MetaCommand>
          </MetaCommandSet>
        </CommandMetaData></SpaceSystem>"
    )
}

/// The bytes before the arguments of `GO`, in hexadecimal.
pub const GO_HEADER: &str = "1007c000000009";

/// A dictionary whose packets of APID 5 have a parameter of each type, in order.
pub fn telemetry_dictionary(types: &[&str]) -> String {
    let entries = for_each_name(types, "<ParameterRefEntry parameterRef='NAME'/>");
    telemetry_dictionary_with_entries(types, &entries)
}

/// A dictionary whose packets of APID 5 have the container `Mine`, with these entries. Its base has
/// the three words of the primary header, as the parameters `id`, `count` and `length`.
pub fn telemetry_dictionary_with_entries(types: &[&str], entries: &str) -> String {
    let definitions = named_types(types);
    let parameters = for_each_name(types, "<Parameter name='NAME' parameterTypeRef='NAME'/>");
    format!(
        "<SpaceSystem name='S'><TelemetryMetaData>
          <ParameterTypeSet>
            {definitions}
            <IntegerParameterType name='byte'><IntegerDataEncoding/></IntegerParameterType>
            <IntegerParameterType name='word'>
              <IntegerDataEncoding sizeInBits='16'/>
            </IntegerParameterType>
          </ParameterTypeSet>
          <ParameterSet>
            <Parameter name='id' parameterTypeRef='word'/>
            <Parameter name='count' parameterTypeRef='word'/>
            <Parameter name='length' parameterTypeRef='word'/>
            {parameters}
          </ParameterSet>
          <ContainerSet>
            <SequenceContainer name='Mine'>
              <EntryList>{entries}</EntryList>
              <BaseContainer containerRef='Header'><RestrictionCriteria>
                <Comparison parameterRef='id' value='0x5'/>
              </RestrictionCriteria></BaseContainer>
            </SequenceContainer>
            <SequenceContainer name='Header' abstract='true'><EntryList>
              <ParameterRefEntry parameterRef='id'/>
              <ParameterRefEntry parameterRef='count'/>
              <ParameterRefEntry parameterRef='length'/>
            </EntryList></SequenceContainer>
          </ContainerSet>
        </TelemetryMetaData></SpaceSystem>"
    )
}

/// How an error names the first line of `a.xml` that has `words`, given that file's text.
#[track_caller]
pub fn location_of(words: &str, dictionary: &str) -> String {
    let index = dictionary.lines().position(|line| line.contains(words));
    format!("a.xml:{}:", index.unwrap() + 1)
}

/// The encoding of a byte that has this calibrator.
pub fn calibrated_byte(calibrator: &str) -> String {
    format!(
        "<IntegerDataEncoding>
          <DefaultCalibrator>{calibrator}</DefaultCalibrator>
        </IntegerDataEncoding>"
    )
}

/// A calibrator that multiplies by `factor`.
pub fn scaling_by(factor: f64) -> String {
    let term = format!("<Term coefficient='{factor}' exponent='1'/>");
    format!("<PolynomialCalibrator>{term}</PolynomialCalibrator>")
}

/// The dimension of an array whose number of items is the value that `reference` names.
pub fn dimension_counted_by(reference: &str) -> String {
    format!(
        "<DimensionList><Dimension>
          <StartingIndex><FixedValue>0</FixedValue></StartingIndex>
          <EndingIndex>
            <DynamicValue>{reference}<LinearAdjustment intercept='-1'/></DynamicValue>
          </EndingIndex>
        </Dimension></DimensionList>"
    )
}
