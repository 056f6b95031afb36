//! AMPCS command dictionaries.

use std::collections::BTreeMap;

use super::{Dictionary, Kind, Parameter, all, integers};
use crate::text::shown;
use crate::xml::{Node, Xml, child, elements, items, tag, text};
use crate::xtce::Value;
use flatsat_base::Result;

type Labels = Vec<(String, Option<i128>)>;

struct Reader<'a> {
    xml: &'a Xml<'a>,
    tables: BTreeMap<&'a str, Node<'a>>,
}

pub fn read<'a>(xml: &'a Xml<'a>, dictionary: &mut Dictionary) -> Result<()> {
    let tables = items(xml.root(), "enum_definitions")
        .filter_map(|table| Some((table.attribute("name")?, table)));
    let reader = Reader {
        xml,
        tables: tables.collect(),
    };
    let add = |command| {
        let parameters = match tag(command) {
            "fsw_command" | "hw_command" | "sse_command" => reader.parameters(command, false),
            _ => Err(xml.unsupported(command)),
        };
        let added = dictionary.add(xml.needed(command, "stem")?, parameters);
        added
            .map_err(|error| error.or_at(&xml.place(command)))?
            .is_hardware = tag(command) == "hw_command";
        Ok(())
    };
    all(elements(xml.part(xml.root(), "command_definitions")?).map(add)).map(drop)
}

impl<'a> Reader<'a> {
    fn parameters(&self, holder: Node<'a>, in_repeat: bool) -> Result<Vec<Parameter>> {
        // A filler is bits that nobody gives.
        all(items(holder, "arguments")
            .filter(|&it| tag(it) != "fill_arg")
            .map(|it| self.parameter(it, in_repeat)))
    }

    fn number(&self, node: Node<'a>, name: &str) -> Result<Value<'static>> {
        let written = self.xml.needed(node, name)?;
        Value::number_in(written).ok_or_else(|| {
            self.xml.error(
                node,
                format!("`{name}` must be a number, not `{}`", shown(written)),
            )
        })
    }

    fn parameter(&self, node: Node<'a>, in_repeat: bool) -> Result<Parameter> {
        self.xml.only(
            node,
            &[&[
                "description",
                "range_of_values",
                "boolean_format",
                "valid_regex",
                "repeat",
            ]],
        )?;
        let bits = |name| self.xml.parsed::<u32>(node, self.xml.needed(node, name)?);
        let integer = |is_signed| {
            let range = integers(bits("bit_length")?, is_signed);
            range
                .map(Kind::Integer)
                .ok_or_else(|| self.xml.error(node, "an integer has 1 to 64 bits"))
        };
        let string = |length| {
            let pattern = child(node, "valid_regex").map(|it| {
                regex_lite::Regex::new(&format!("^(?:{})$", text(it))).map_err(|cause| {
                    self.xml
                        .error(it, format!("this <valid_regex> is not supported: {cause}"))
                })
            });
            let max_length = u64::from(bits(length)? / 8)
                .min(self.largest_count(node, "prefix_bit_length")?)
                as usize;
            Ok(Kind::String {
                max_length,
                pattern: pattern.transpose()?,
            })
        };
        let form = if tag(node) == "numeric_arg" {
            self.xml.needed(node, "type")?
        } else {
            tag(node)
        };
        let kind = match form.trim_end_matches("_arg") {
            "integer" => integer(true),
            "unsigned" => integer(false),
            "float" => Ok(Kind::float(bits("bit_length")?)),
            "enum" => self.labels(node).map(Kind::Enum),
            "boolean" => {
                let word = |name| Some(child(node, "boolean_format")?.attribute(name)?.to_owned());
                Ok(Kind::Boolean(
                    word("false_str").zip(word("true_str")).map(<[_; 2]>::from),
                ))
            }
            "fixed_string" => string("bit_length"),
            "var_string" => string("max_bit_length"),
            "time" => Ok(Kind::Time {
                most: self.largest_count(node, "bit_length")?,
            }),
            "repeat" if !in_repeat => self.repeat(node),
            _ => Err(self.xml.unsupported(node)),
        }?;
        let range = |it| {
            let [min, max] = ["min", "max"].map(|name| {
                self.number(it, name)
                    .map(|it| it.number().unwrap_or_default())
            });
            if tag(it) == "include" {
                Ok(min?..=max?)
            } else {
                Err(self.xml.unsupported(it))
            }
        };
        let ranges = match &kind {
            // A code may be signed or not.
            Kind::Enum(_) => {
                let most = self.largest_count(node, "bit_length")? as f64;
                vec![-(most + 1.0) / 2.0..=most]
            }
            _ => all(items(node, "range_of_values").map(range))?,
        };
        Ok(Parameter {
            unit: node
                .attribute("units")
                .filter(|unit| !unit.eq_ignore_ascii_case("none"))
                .map(Into::into),
            help: child(node, "description").map(|it| text(it).into()),
            default: node.attribute("default_value").map(Into::into),
            ranges,
            ..Parameter::new(self.xml.needed(node, "name")?, kind)
        })
    }

    /// What a field holds that has as many bits as an attribute says. Without the attribute there is no limit.
    fn largest_count(&self, node: Node<'a>, attribute: &str) -> Result<u64> {
        // A string or a group may have no prefix at all.
        let bits = self.xml.number(node, attribute)?.filter(|&bits| bits > 0);
        Ok(bits
            .and_then(|bits| 1_u64.checked_shl(bits))
            .map_or(u64::MAX, |limit| limit - 1))
    }

    fn repeat(&self, node: Node<'a>) -> Result<Kind> {
        let repeat = self.xml.part(node, "repeat")?;
        let most =
            usize::try_from(self.largest_count(node, "prefix_bit_length")?).unwrap_or(usize::MAX);
        let most = self.xml.number(repeat, "max")?.unwrap_or(most).min(most);
        let count = self.xml.number(repeat, "min")?.unwrap_or(0)..=most;
        match self.parameters(repeat, true)? {
            members if members.is_empty() => {
                Err(self.xml.error(repeat, "a <repeat> needs arguments"))
            }
            members => Ok(Kind::Repeat { members, count }),
        }
    }

    /// Those of its table that its ranges include, by symbol or by number.
    fn labels(&self, node: Node<'a>) -> Result<Labels> {
        let name = self.xml.needed(node, "enum_name")?;
        let table = self.tables.get(name).ok_or_else(|| {
            self.xml
                .error(node, format!("there is no enum_table `{}`", shown(name)))
        })?;
        let labels: Labels = all(items(*table, "values").map(|it| {
            Ok((
                self.xml.needed(it, "symbol")?.into(),
                self.number(it, "numeric")?.integer(),
            ))
        }))?;
        let end = |range: Node<'a>, name| {
            let written = range
                .attribute("enum")
                .map_or_else(|| self.xml.needed(range, name), Ok)?;
            let by_symbol = labels
                .iter()
                .find(|(symbol, _)| symbol == written)
                .and_then(|(_, code)| *code);
            let code = by_symbol.or_else(|| Value::number_in(written)?.integer());
            code.ok_or_else(|| {
                self.xml.error(
                    range,
                    format!("`{}` is not in the argument's table", shown(written)),
                )
            })
        };
        let ranges =
            all(items(node, "range_of_values").map(|it| Ok(end(it, "min")?..=end(it, "max")?)))?;
        let is_included = |code: &Option<i128>| {
            ranges.is_empty()
                || ranges
                    .iter()
                    .any(|it| code.is_some_and(|code| it.contains(&code)))
        };
        Ok(labels
            .iter()
            .filter(|(_, code)| is_included(code))
            .cloned()
            .collect())
    }
}
