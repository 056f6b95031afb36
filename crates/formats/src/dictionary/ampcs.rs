//! Reads the command dictionaries of AMPCS, the ground system of JPL's missions.
//!
//! The file lists tables of enum values, and then the commands. Each argument is an element whose
//! name gives its type, such as `<unsigned_arg name="count" bit_length="8"/>`.
//!
//! A command's *stem* is its name. A *repeat group* is a set of arguments that a command takes any
//! number of times.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use flatsat_base::Result;
use regex_lite::Regex;

use super::spec::{ArgumentSpec, ArgumentType, CommandSpec, EnumValue, Signedness};
use super::{Dictionary, collect_all};
use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, items, tag, text};
use crate::xtce::{BooleanWords, Value};

const ARGUMENT_PARTS: &[&str] = &[
    "description",
    "range_of_values",
    "boolean_format",
    "valid_regex",
    "repeat",
];

pub fn read<'a>(xml: &'a Xml<'a>, dictionary: &mut Dictionary) -> Result<()> {
    let mut reader = Reader {
        xml,
        enum_tables: BTreeMap::new(),
    };
    for table in items(xml.root(), "enum_definitions") {
        if let Some(name) = table.attribute("name") {
            reader.enum_tables.insert(name, table);
        }
    }
    let commands = xml.required_child(xml.root(), "command_definitions")?;
    collect_all(elements(commands).map(|command| reader.add_command(command, dictionary)))?;
    Ok(())
}

struct Reader<'a> {
    xml: &'a Xml<'a>,
    /// Each `<enum_table>`, by its name.
    enum_tables: BTreeMap<&'a str, Node<'a>>,
}

impl<'a> Reader<'a> {
    fn add_command(&self, node: Node<'a>, dictionary: &mut Dictionary) -> Result<()> {
        // The commands are for the flight software, the hardware, or the support equipment.
        let arguments = match tag(node) {
            "fsw_command" | "hw_command" | "sse_command" => self.arguments(node),
            _ => Err(self.xml.unsupported(node)),
        };
        let command = CommandSpec {
            is_hardware: tag(node) == "hw_command",
            ..CommandSpec::new(arguments)
        };
        let stem = self.xml.required_attribute(node, "stem")?;
        dictionary
            .add_command(stem, command)
            .map_err(|error| error.or_at(&self.xml.location(node)))
    }

    /// Reads the arguments of a command or of a `<repeat>`.
    fn arguments(&self, owner: Node<'a>) -> Result<Vec<ArgumentSpec>> {
        // A `<fill_arg>` is padding, for which a sequence gives no value.
        let nodes = items(owner, "arguments").filter(|&node| tag(node) != "fill_arg");
        collect_all(nodes.map(|node| self.argument(node)))
    }

    fn argument(&self, node: Node<'a>) -> Result<ArgumentSpec> {
        self.xml.allow_only(node, &[ARGUMENT_PARTS])?;
        let value_type = self.argument_type(node)?;
        let allowed_ranges = match value_type {
            ArgumentType::Enum(_) => vec![self.codes_that_fit(node)?],
            _ => collect_all(items(node, "range_of_values").map(|range| self.number_range(range)))?,
        };
        let unit = node
            .attribute("units")
            .filter(|unit| !unit.eq_ignore_ascii_case("none"));
        Ok(ArgumentSpec {
            name: self.xml.required_attribute(node, "name")?.into(),
            value_type,
            unit: unit.map(String::from),
            help: child(node, "description").map(|description| text(description).into()),
            default: node.attribute("default_value").map(String::from),
            allowed_ranges,
        })
    }

    fn argument_type(&self, node: Node<'a>) -> Result<ArgumentType> {
        let type_name = match tag(node) {
            "numeric_arg" => self.xml.required_attribute(node, "type")?,
            element_name => element_name,
        };
        let is_in_repeat = node.ancestors().any(|ancestor| tag(ancestor) == "repeat");
        match type_name.trim_end_matches("_arg") {
            "integer" => self.integer_type(node, Signedness::Signed),
            "unsigned" => self.integer_type(node, Signedness::Unsigned),
            "float" => Ok(ArgumentType::float(
                self.xml.required_number(node, "bit_length")?,
            )),
            "enum" => self.enum_values(node).map(ArgumentType::Enum),
            "boolean" => Ok(ArgumentType::Boolean(boolean_words(node))),
            "fixed_string" => self.string_type(node, "bit_length"),
            "var_string" => self.string_type(node, "max_bit_length"),
            "time" => Ok(ArgumentType::Time {
                max_count: self.largest_count(node, "bit_length")?,
            }),
            "repeat" if !is_in_repeat => self.repeat_type(node),
            _ => Err(self.xml.unsupported(node)),
        }
    }

    fn integer_type(&self, node: Node<'a>, signedness: Signedness) -> Result<ArgumentType> {
        let bits = self.xml.required_number(node, "bit_length")?;
        match signedness.range_of(bits) {
            Some(range) => Ok(ArgumentType::Integer(range)),
            None => Err(self.xml.error(node, "an integer has 1 to 64 bits")),
        }
    }

    /// Reads a string argument's type. Its longest value is limited both by the size of its field
    /// and by the size of any length prefix.
    fn string_type(&self, node: Node<'a>, size_attribute: &str) -> Result<ArgumentType> {
        let field_bits: u32 = self.xml.required_number(node, size_attribute)?;
        let largest_prefix = self.largest_count(node, "prefix_bit_length")?;
        let max_bytes = u64::from(field_bits / 8).min(largest_prefix) as usize;
        let Some(regex_node) = child(node, "valid_regex") else {
            return Ok(ArgumentType::string(max_bytes));
        };
        match Regex::new(&format!("^(?:{})$", text(regex_node))) {
            Ok(whole_text) => Ok(ArgumentType::String {
                max_bytes,
                pattern: Some(whole_text),
            }),
            Err(cause) => {
                let message = format!("this <valid_regex> is not supported: {cause}");
                Err(self.xml.error(regex_node, message))
            }
        }
    }

    /// Reads a repeat group's type. The size of its count prefix limits the number of repetitions,
    /// as well as any `max`.
    fn repeat_type(&self, node: Node<'a>) -> Result<ArgumentType> {
        let repeat = self.xml.required_child(node, "repeat")?;
        let largest_prefix = self.largest_count(node, "prefix_bit_length")?;
        let largest_prefix = usize::try_from(largest_prefix).unwrap_or(usize::MAX);
        let max = self
            .xml
            .optional_number(repeat, "max")?
            .unwrap_or(usize::MAX);
        let min = self.xml.optional_number(repeat, "min")?.unwrap_or(0);
        let members = self.arguments(repeat)?;
        if members.is_empty() {
            return Err(self.xml.error(repeat, "a <repeat> needs arguments"));
        }
        Ok(ArgumentType::Repeat {
            members,
            count: min..=max.min(largest_prefix),
        })
    }

    /// The values of an argument's table. If the argument has ranges, only those in a range count.
    fn enum_values(&self, node: Node<'a>) -> Result<Vec<EnumValue>> {
        let table_name = self.xml.required_attribute(node, "enum_name")?;
        let Some(&table) = self.enum_tables.get(table_name) else {
            let message = format!("there is no enum_table `{}`", shown(table_name));
            return Err(self.xml.error(node, message));
        };
        let mut values = collect_all(items(table, "values").map(|value| {
            Ok(EnumValue {
                name: self.xml.required_attribute(value, "symbol")?.into(),
                code: self.required_number(value, "numeric")?.integer(),
            })
        }))?;
        let ranges = collect_all(items(node, "range_of_values").map(|range| {
            let min = self.enum_range_end(range, "min", &values)?;
            let max = self.enum_range_end(range, "max", &values)?;
            Ok(min..=max)
        }))?;
        if !ranges.is_empty() {
            let is_included = |code| ranges.iter().any(|range| range.contains(&code));
            values.retain(|value| value.code.is_some_and(is_included));
        }
        Ok(values)
    }

    /// The code at one end of a range, which is written as a symbol or as a number. A range of one
    /// value has the attribute `enum` in place of both ends.
    fn enum_range_end(&self, range: Node<'a>, end: &str, values: &[EnumValue]) -> Result<i128> {
        let written = match range.attribute("enum") {
            Some(only_value) => only_value,
            None => self.xml.required_attribute(range, end)?,
        };
        let of_symbol = values
            .iter()
            .find(|value| value.name == written)
            .and_then(|value| value.code);
        let code = of_symbol.or_else(|| Value::parse_number(written)?.integer());
        code.ok_or_else(|| {
            self.xml.error(
                range,
                format!("`{}` is not in the argument's table", shown(written)),
            )
        })
    }

    /// The codes that an enum's field can hold. The dictionary does not say whether they are
    /// signed, so the range covers both readings: -128 to 255 for 8 bits.
    fn codes_that_fit(&self, node: Node<'a>) -> Result<RangeInclusive<f64>> {
        let largest_unsigned = self.largest_count(node, "bit_length")? as f64;
        let smallest_signed = -(largest_unsigned + 1.0) / 2.0;
        Ok(smallest_signed..=largest_unsigned)
    }

    fn number_range(&self, node: Node<'a>) -> Result<RangeInclusive<f64>> {
        if tag(node) != "include" {
            return Err(self.xml.unsupported(node));
        }
        let min = self
            .required_number(node, "min")?
            .number()
            .unwrap_or_default();
        let max = self
            .required_number(node, "max")?
            .number()
            .unwrap_or_default();
        Ok(min..=max)
    }

    /// The number in an attribute, which may be in hexadecimal.
    fn required_number(&self, node: Node<'a>, attribute: &str) -> Result<Value<'static>> {
        let written = self.xml.required_attribute(node, attribute)?;
        Value::parse_number(written).ok_or_else(|| {
            let message = format!("`{attribute}` must be a number, not `{}`", shown(written));
            self.xml.error(node, message)
        })
    }

    /// The largest unsigned number that fits in as many bits as `size_attribute` says. If the
    /// attribute is missing or 0, the string or group has no count prefix, so this gives
    /// `u64::MAX`.
    fn largest_count(&self, node: Node<'a>, size_attribute: &str) -> Result<u64> {
        match self.xml.optional_number::<u32>(node, size_attribute)? {
            Some(bits @ 1..64) => Ok((1 << bits) - 1),
            _ => Ok(u64::MAX),
        }
    }
}

fn boolean_words(argument: Node) -> Option<BooleanWords> {
    let format = child(argument, "boolean_format")?;
    Some(BooleanWords {
        for_false: format.attribute("false_str")?.into(),
        for_true: format.attribute("true_str")?.into(),
    })
}
