//! Writes a dictionary's commands as XTCE's `<CommandMetaData>`.
//!
//! Each command becomes a space packet. After the primary header comes a 16-bit opcode, which is
//! the command's position among the stems, and then the arguments, each in whole bytes. An array of
//! varying length gets a further argument before it, which counts its items.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. A command's *stem*
//! is its name.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use flatsat_base::{Error, Result};

use super::element::Element;
use super::{enumeration_list, unit_set, xtce_name};
use crate::dictionary::spec::{ArgumentSpec, ArgumentType, CommandSpec, EnumValue, Signedness};
use crate::xtce::HARDWARE_MARK;

/// The application process identifier in every command's header. It is Flatsat's own choice.
const COMMAND_APID: u32 = 100;

/// The bit of the primary header's first word that marks a packet as a command.
const TELECOMMAND_TYPE: u32 = 0x1000;

/// The sequence flags, in the header's second word, of a packet that is not one segment of several.
const UNSEGMENTED: u32 = 0xC000;

/// A count of a string's bytes or an array's items has at most so many bits.
const COUNT_BITS: usize = 16;
const MAX_COUNT: usize = (1 << COUNT_BITS) - 1;

/// `commands` has each command by its stem.
pub fn metadata(commands: &BTreeMap<String, CommandSpec>) -> Result<Element> {
    let mut types = TypeSet::default();
    let mut meta_commands = Vec::new();
    for ((stem, command), opcode) in commands.iter().zip(1..) {
        let name = xtce_name(stem);
        let specs = command.arguments.as_ref().map_err(Error::clone)?;
        let arguments = types.declare_all(&name, specs);
        meta_commands.push(meta_command(&name, command, opcode, &arguments));
    }
    Ok(Element::new("CommandMetaData")
        .children(
            Element::new("ArgumentTypeSet")
                .children(types.elements)
                .unless_empty(),
        )
        .children(
            Element::new("MetaCommandSet")
                .children(meta_commands)
                .unless_empty(),
        ))
}

fn meta_command(
    name: &str,
    command: &CommandSpec,
    opcode: u32,
    arguments: &[Declaration],
) -> Element {
    let mut element = Element::new("MetaCommand")
        .attribute("name", name)
        .attribute("shortDescription", &command.help);
    if command.is_hardware {
        let mark = Element::new("AncillaryData").attribute("name", HARDWARE_MARK);
        element = element.child(Element::new("AncillaryDataSet").child(mark));
    }
    let argument_list = Element::new("ArgumentList").children(
        arguments
            .iter()
            .map(|argument| argument.to_element("Argument", "argumentTypeRef")),
    );
    let argument_entries = arguments
        .iter()
        .map(|argument| Element::new("ArgumentRefEntry").attribute("argumentRef", &argument.name));
    // The sequence count and the length are left for the ground system to fill in.
    let entries = Element::new("EntryList")
        .child(fixed_word("packet_id", TELECOMMAND_TYPE | COMMAND_APID))
        .child(fixed_word("sequence", UNSEGMENTED))
        .child(fixed_word("length", 0))
        .child(fixed_word("opcode", opcode))
        .children(argument_entries);
    let container = Element::new("CommandContainer")
        .attribute("name", name)
        .child(entries);
    element
        .children(argument_list.unless_empty())
        .child(container)
}

fn fixed_word(name: &str, word: u32) -> Element {
    Element::new("FixedValueEntry")
        .attribute("name", name)
        .attribute("binaryValue", format!("{word:04X}"))
        .attribute("sizeInBits", 16)
}

/// An argument, or a member of one, whose type has been added to the [`TypeSet`].
struct Declaration {
    name: String,
    type_name: String,
    help: String,
    default: String,
}

impl Declaration {
    fn to_element(&self, element_name: &'static str, type_attribute: &'static str) -> Element {
        Element::new(element_name)
            .attribute("name", &self.name)
            .attribute(type_attribute, &self.type_name)
            .attribute("initialValue", &self.default)
            .attribute("shortDescription", &self.help)
    }
}

/// The types of all the arguments so far. Each argument has a type of its own, which is named after
/// the command or the type that owns the argument, as in `SHUTTER__ms`.
#[derive(Default)]
struct TypeSet {
    elements: Vec<Element>,
}

impl TypeSet {
    /// Adds the types of a command's arguments or of a struct's members.
    fn declare_all(&mut self, owner: &str, specs: &[ArgumentSpec]) -> Vec<Declaration> {
        specs
            .iter()
            .flat_map(|spec| self.declare(owner, spec))
            .collect()
    }

    /// Adds the type of one argument. Gives the argument's declaration. For an array of varying
    /// length, the declaration of its count comes first.
    fn declare(&mut self, owner: &str, spec: &ArgumentSpec) -> Vec<Declaration> {
        let name = xtce_name(&spec.name);
        let type_name = format!("{owner}__{name}");
        let mut declarations = Vec::new();
        let element = match &spec.value_type {
            ArgumentType::Integer(range) => integer_type(&type_name, spec, range),
            ArgumentType::Float(range) => float_type(&type_name, spec, range),
            ArgumentType::Time { max_count } => {
                float_type(&type_name, spec, &(0.0..=*max_count as f64))
            }
            ArgumentType::Enum(values) => enum_type(&type_name, spec, values),
            ArgumentType::Boolean(words) => {
                let words = words.clone().unwrap_or_default();
                named("BooleanArgumentType", &type_name)
                    .attribute("zeroStringValue", words.for_false)
                    .attribute("oneStringValue", words.for_true)
                    .child(integer_encoding(&(0..=1)))
            }
            ArgumentType::String { max_bytes, .. } => string_type(&type_name, *max_bytes),
            ArgumentType::Struct(members) => {
                let members = self.declare_all(&type_name, members);
                let members = members
                    .iter()
                    .map(|member| member.to_element("Member", "typeRef"));
                named("AggregateArgumentType", &type_name)
                    .child(Element::new("MemberList").children(members))
            }
            ArgumentType::Array { item, count } => {
                self.declare(&type_name, item);
                let last_index = self.last_index(owner, &name, count, &mut declarations);
                array_type(&type_name, last_index)
            }
            ArgumentType::Repeat { members, count } => {
                let item = ArgumentSpec::new("item", ArgumentType::Struct(members.clone()));
                self.declare(&type_name, &item);
                let last_index = self.last_index(owner, &name, count, &mut declarations);
                array_type(&type_name, last_index)
            }
        };
        self.elements.push(element);
        declarations.push(Declaration {
            name,
            type_name,
            help: spec.help.clone().unwrap_or_default(),
            default: spec.default.clone().unwrap_or_default(),
        });
        declarations
    }

    /// The element that gives an array's last index. If the array's length can vary, this also adds
    /// the argument that counts its items to `declarations`.
    fn last_index(
        &mut self,
        owner: &str,
        array_name: &str,
        count: &RangeInclusive<usize>,
        declarations: &mut Vec<Declaration>,
    ) -> Element {
        if count.start() == count.end() {
            return Element::with_text("FixedValue", *count.end() as i128 - 1);
        }
        let count_name = format!("{array_name}_count");
        let range = *count.start() as i128..=MAX_COUNT.min(*count.end()) as i128;
        let count_spec = ArgumentSpec::new(&count_name, ArgumentType::Integer(range));
        declarations.extend(self.declare(owner, &count_spec));
        let less_one = Element::new("LinearAdjustment")
            .attribute("slope", 1)
            .attribute("intercept", -1);
        Element::new("DynamicValue")
            .child(Element::new("ArgumentInstanceRef").attribute("argumentRef", count_name))
            .child(less_one)
    }
}

fn named(element_name: &'static str, name: &str) -> Element {
    Element::new(element_name).attribute("name", name)
}

fn integer_type(type_name: &str, spec: &ArgumentSpec, range: &RangeInclusive<i128>) -> Element {
    let min = *range.start();
    // The limits of XTCE's ranges are signed integers of 64 bits.
    let max = (*range.end()).min(i64::MAX.into());
    let limits = [min.to_string(), max.to_string()];
    named("IntegerArgumentType", type_name)
        .attribute("signed", min < 0)
        .attribute("sizeInBits", 64)
        .children(unit_set(spec.unit.as_deref().unwrap_or_default()))
        .child(integer_encoding(range))
        .child(valid_range_set(
            spec,
            &(min as f64..=*range.end() as f64),
            limits,
        ))
}

fn float_type(type_name: &str, spec: &ArgumentSpec, range: &RangeInclusive<f64>) -> Element {
    let encoding = Element::new("FloatDataEncoding")
        .attribute("sizeInBits", 64)
        .attribute("encoding", "IEEE754_1985");
    // Debug formatting writes a huge limit with an exponent, and not with 300 digits.
    let limits = [format!("{:?}", range.start()), format!("{:?}", range.end())];
    named("FloatArgumentType", type_name)
        .attribute("sizeInBits", 64)
        .children(unit_set(spec.unit.as_deref().unwrap_or_default()))
        .child(encoding)
        .child(valid_range_set(spec, range, limits))
}

/// The `<ValidRangeSet>` of a number: its allowed ranges, each clipped to `type_range`.
/// `type_limits` has the ends of `type_range` as text, which keeps large integers exact.
fn valid_range_set(
    spec: &ArgumentSpec,
    type_range: &RangeInclusive<f64>,
    type_limits: [String; 2],
) -> Element {
    let valid_range = |min: &str, max: &str| {
        Element::new("ValidRange")
            .attribute("minInclusive", min)
            .attribute("maxInclusive", max)
    };
    let [type_min, type_max] = &type_limits;
    let mut ranges = Vec::new();
    for allowed in &spec.allowed_ranges {
        let min = if allowed.start() < type_range.start() {
            type_min
        } else {
            &allowed.start().to_string()
        };
        let max = if allowed.end() > type_range.end() {
            type_max
        } else {
            &allowed.end().to_string()
        };
        ranges.push(valid_range(min, max));
    }
    if ranges.is_empty() {
        ranges.push(valid_range(type_min, type_max));
    }
    Element::new("ValidRangeSet").children(ranges)
}

/// An enumerated type. A value that has no code gets its position in the list as its code. A value
/// whose code is outside the argument's ranges is left out.
fn enum_type(type_name: &str, spec: &ArgumentSpec, values: &[EnumValue]) -> Element {
    let mut labels = Vec::new();
    let mut min = 0;
    let mut max = 0;
    for (value, position) in values.iter().zip(0..) {
        let code = value.code.unwrap_or(position);
        if spec.is_in_allowed_range(code as f64) {
            labels.push((code, &value.name));
            min = code.min(min);
            max = code.max(max);
        }
    }
    named("EnumeratedArgumentType", type_name)
        .child(integer_encoding(&(min..=max)))
        .child(enumeration_list(labels))
}

/// A string type, in which a count of bytes comes before the text.
fn string_type(type_name: &str, max_bytes: usize) -> Element {
    // XTCE's schema requires a size even where a count gives the length. A reference to
    // `_yamcs_ignore` is how the Yamcs ground system says that there is none.
    let no_size = Element::new("DynamicValue")
        .child(Element::new("ParameterInstanceRef").attribute("parameterRef", "_yamcs_ignore"));
    let size = Element::new("Variable")
        .attribute("maxSizeInBits", COUNT_BITS + 8 * max_bytes.min(MAX_COUNT))
        .child(no_size)
        .child(Element::new("LeadingSize").attribute("sizeInBitsOfSizeTag", COUNT_BITS));
    let encoding = Element::new("StringDataEncoding")
        .attribute("encoding", "UTF-8")
        .child(size);
    named("StringArgumentType", type_name).child(encoding)
}

fn array_type(type_name: &str, last_index: Element) -> Element {
    let dimension = Element::new("Dimension")
        .child(Element::new("StartingIndex").child(Element::with_text("FixedValue", 0)))
        .child(Element::new("EndingIndex").child(last_index));
    named("ArrayArgumentType", type_name)
        .attribute("arrayTypeRef", format!("{type_name}__item"))
        .child(Element::new("DimensionList").child(dimension))
}

/// An encoding of 1, 2, 4 or 8 bytes, whichever is the smallest that holds a range.
fn integer_encoding(range: &RangeInclusive<i128>) -> Element {
    let (signedness, form) = if *range.start() < 0 {
        (Signedness::Signed, "twosComplement")
    } else {
        (Signedness::Unsigned, "unsigned")
    };
    let holds_range = |&bits: &u32| {
        signedness
            .range_of(bits)
            .is_some_and(|held| held.contains(range.start()) && held.contains(range.end()))
    };
    let bits = [8, 16, 32].into_iter().find(holds_range).unwrap_or(64);
    Element::new("IntegerDataEncoding")
        .attribute("sizeInBits", bits)
        .attribute("encoding", form)
}
