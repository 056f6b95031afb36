//! Writing a dictionary as XTCE 1.2.
//!
//! A command is a space packet: its place among the stems in 16 bits, and then its arguments in whole bytes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use quick_xml::escape::escape;

use super::packet::{Field, Form, Packet};
use super::{Dictionary, Kind, Parameter, integers};
use crate::xtce::HARDWARE_MARK;
use flatsat_base::Result;
use flatsat_base::refuse;

const COMMAND_APID: u16 = 100;

/// The most bytes in a string, and items in a group.
const MAX_COUNT: usize = 0xFFFF;

/// The fields of the primary header, and their bits.
const HEADER: [(&str, u32); 7] = [
    ("CCSDS_VERSION", 3),
    ("CCSDS_TYPE", 1),
    ("CCSDS_SECONDARY_HEADER", 1),
    ("CCSDS_APID", 11),
    ("CCSDS_SEQUENCE_FLAGS", 2),
    ("CCSDS_SEQUENCE_COUNT", 14),
    ("CCSDS_LENGTH", 16),
];

/// An element's lines. It leaves out attributes that are empty.
fn element(
    name: &str,
    attributes: &[(&str, &dyn ToString)],
    children: impl IntoIterator<Item = String>,
) -> String {
    let written = attributes
        .iter()
        .map(|(name, value)| (name, value.to_string().replace(char::is_control, " ")));
    let attributes: String = written
        .filter(|(_, it)| !it.is_empty())
        .map(|(name, it)| format!(" {name}=\"{}\"", escape(it)))
        .collect();
    let inner: String = children
        .into_iter()
        .collect::<String>()
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect();
    if inner.is_empty() {
        format!("<{name}{attributes}/>\n")
    } else {
        format!("<{name}{attributes}>\n{inner}</{name}>\n")
    }
}

fn holding(name: &str, child: String) -> String {
    element(name, &[], [child])
}

fn leaf(name: &str, text: &dyn ToString) -> String {
    format!(
        "<{name}>{}</{name}>\n",
        escape(text.to_string().replace(char::is_control, " "))
    )
}

fn units(unit: &str) -> String {
    if unit.is_empty() {
        String::new()
    } else {
        holding("UnitSet", leaf("Unit", &unit))
    }
}

fn labels<'a>(labels: impl Iterator<Item = (i128, &'a String)>) -> String {
    element(
        "EnumerationList",
        &[],
        labels.map(|(value, label)| {
            element("Enumeration", &[("value", &value), ("label", label)], [])
        }),
    )
}

/// A name as XTCE allows it.
pub fn xtce_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// The fewest bytes that hold a range.
fn integer_encoding(range: &RangeInclusive<i128>) -> String {
    let is_signed = *range.start() < 0;
    let holds = |&bits: &u32| {
        integers(bits, is_signed)
            .is_some_and(|it| it.contains(range.start()) && it.contains(range.end()))
    };
    let (bits, form) = (
        [8, 16, 32].into_iter().find(holds).unwrap_or(64),
        if is_signed {
            "twosComplement"
        } else {
            "unsigned"
        },
    );
    element(
        "IntegerDataEncoding",
        &[("sizeInBits", &bits), ("encoding", &form)],
        [],
    )
}

impl Dictionary {
    /// The commands and the packets that scripts, AMPCS and F Prime have defined.
    pub fn to_xtce(&self, name: &str) -> Result<String> {
        let attributes: [(_, &dyn ToString); 2] = [
            ("xmlns", &"http://www.omg.org/spec/XTCE/20180204"),
            ("name", &xtce_name(name)),
        ];
        let telemetry = if self.packets.is_empty() {
            String::new()
        } else {
            self.telemetry()?
        };
        Ok(format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}",
            element("SpaceSystem", &attributes, [telemetry, self.commanding()?])
        ))
    }

    fn telemetry(&self) -> Result<String> {
        let header = HEADER.map(|(name, bits)| {
            let (values, scale, unit, help) = Default::default();
            Field {
                name: Some(name.into()),
                bits,
                r#type: Form::Unsigned,
                values,
                scale,
                unit,
                help,
            }
        });
        let (mut types, mut parameters, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        for field in header
            .iter()
            .chain(self.packets.iter().flat_map(|(_, packet)| &packet.fields))
        {
            let Some(name) = &field.name else { continue };
            if !seen.insert(name) {
                refuse!("two fields of the packets are called `{name}`");
            }
            types.push(parameter_type(name, field));
            parameters.push(element(
                "Parameter",
                &[
                    ("name", name),
                    ("parameterTypeRef", name),
                    ("shortDescription", &field.help),
                ],
                [],
            ));
        }
        let root = element(
            "SequenceContainer",
            &[("name", &"CCSDS_PACKET"), ("abstract", &true)],
            [entries(&header)],
        );
        let containers = [root].into_iter().chain(
            self.packets
                .iter()
                .map(|(name, packet)| container(name, packet)),
        );
        let sets = [
            element("ParameterTypeSet", &[], types),
            element("ParameterSet", &[], parameters),
            element("ContainerSet", &[], containers),
        ];
        Ok(element("TelemetryMetaData", &[], sets))
    }

    fn commanding(&self) -> Result<String> {
        let (mut types, mut commands) = (Vec::new(), Vec::new());
        for ((stem, definition), opcode) in self.commands.iter().zip(1_u32..) {
            let (name, mut arguments) = (xtce_name(stem), Vec::new());
            for parameter in definition.parameters.as_ref().map_err(Clone::clone)? {
                declare(&name, parameter, &mut types, &mut arguments);
            }
            // The sequence count and the length are left for the ground system.
            let fixed = [
                ("packet_id", 0x1000 | u32::from(COMMAND_APID)),
                ("sequence", 0xC000),
                ("length", 0),
                ("opcode", opcode),
            ];
            let fixed = fixed.map(|(name, word)| {
                element(
                    "FixedValueEntry",
                    &[
                        ("name", &name),
                        ("binaryValue", &format!("{word:04X}")),
                        ("sizeInBits", &16),
                    ],
                    [],
                )
            });
            let entries = arguments
                .iter()
                .map(|it| element("ArgumentRefEntry", &[("argumentRef", &it.name)], []));
            let container = element(
                "CommandContainer",
                &[("name", &name)],
                [element("EntryList", &[], fixed.into_iter().chain(entries))],
            );
            let list = arguments
                .iter()
                .map(|it| it.written("Argument", "argumentTypeRef"));
            let list = if arguments.is_empty() {
                String::new()
            } else {
                element("ArgumentList", &[], list)
            };
            let mark = definition
                .is_hardware
                .then(|| element("AncillaryData", &[("name", &HARDWARE_MARK)], []));
            let marks = mark
                .map(|mark| holding("AncillaryDataSet", mark))
                .unwrap_or_default();
            commands.push(element(
                "MetaCommand",
                &[("name", &name), ("shortDescription", &definition.help)],
                [marks, list, container],
            ));
        }
        let set = |name, items: Vec<String>| {
            if items.is_empty() {
                String::new()
            } else {
                element(name, &[], items)
            }
        };
        Ok(element(
            "CommandMetaData",
            &[],
            [
                set("ArgumentTypeSet", types),
                set("MetaCommandSet", commands),
            ],
        ))
    }
}

fn parameter_type(
    name: &str,
    Field {
        bits,
        r#type: form,
        values,
        scale,
        unit,
        ..
    }: &Field,
) -> String {
    let term = scale.map(|scale| element("Term", &[("coefficient", &scale), ("exponent", &1)], []));
    let calibrator =
        term.map(|term| holding("DefaultCalibrator", holding("PolynomialCalibrator", term)));
    let (encoding, written) = match form {
        Form::Unsigned | Form::Boolean => ("IntegerDataEncoding", "unsigned"),
        Form::Signed => ("IntegerDataEncoding", "twosComplement"),
        Form::Float => ("FloatDataEncoding", "IEEE754_1985"),
        Form::Float1750a => ("FloatDataEncoding", "MILSTD_1750A"),
    };
    let mut parts = vec![
        units(unit),
        element(
            encoding,
            &[("sizeInBits", bits), ("encoding", &written)],
            calibrator,
        ),
    ];
    match form {
        Form::Boolean => element("BooleanParameterType", &[("name", &name)], parts),
        Form::Unsigned if !values.is_empty() => {
            parts.push(labels((0..).zip(values)));
            element("EnumeratedParameterType", &[("name", &name)], parts)
        }
        Form::Unsigned | Form::Signed if scale.is_none() => {
            let size = if *bits > 32 { 64 } else { 32 };
            element(
                "IntegerParameterType",
                &[
                    ("name", &name),
                    ("signed", &(*form == Form::Signed)),
                    ("sizeInBits", &size),
                ],
                parts,
            )
        }
        _ => element(
            "FloatParameterType",
            &[("name", &name), ("sizeInBits", &64)],
            parts,
        ),
    }
}

fn entries(fields: &[Field]) -> String {
    let mut spare = 0;
    let entry = |field: &Field| {
        let Some(name) = &field.name else {
            spare += u64::from(field.bits);
            return None;
        };
        let gap = Some(std::mem::take(&mut spare)).filter(|&bits| bits > 0);
        let location = gap.map(|bits| {
            element(
                "LocationInContainerInBits",
                &[("referenceLocation", &"previousEntry")],
                [leaf("FixedValue", &bits)],
            )
        });
        Some(element(
            "ParameterRefEntry",
            &[("parameterRef", name)],
            location,
        ))
    };
    element("EntryList", &[], fields.iter().filter_map(entry))
}

fn container(name: &str, packet: &Packet) -> String {
    let criteria = holding(
        "RestrictionCriteria",
        element(
            "Comparison",
            &[("parameterRef", &"CCSDS_APID"), ("value", &packet.apid)],
            [],
        ),
    );
    let base = element(
        "BaseContainer",
        &[("containerRef", &"CCSDS_PACKET")],
        [criteria],
    );
    element(
        "SequenceContainer",
        &[("name", &name), ("shortDescription", &packet.help)],
        [entries(&packet.fields), base],
    )
}

/// An argument, or a member of one.
struct Declared {
    name: String,
    type_name: String,
    help: String,
    default: String,
}

impl Declared {
    fn written(&self, tag: &str, reference: &str) -> String {
        let Self {
            name,
            type_name,
            help,
            default,
        } = self;
        element(
            tag,
            &[
                ("name", name),
                (reference, type_name),
                ("initialValue", default),
                ("shortDescription", help),
            ],
            [],
        )
    }
}

/// Adds a parameter's types, and the parameter itself after the count that it may need.
fn declare(
    owner: &str,
    parameter: &Parameter,
    types: &mut Vec<String>,
    declared: &mut Vec<Declared>,
) {
    let (name, unit) = (
        xtce_name(&parameter.name),
        units(parameter.unit.as_deref().unwrap_or_default()),
    );
    let type_name = format!("{owner}__{name}");
    let named: (_, &dyn ToString) = ("name", &type_name);
    // A listed range may be wider than the field, whose own range is from `min` to `max`.
    let valid = |min: String, max: String, field: RangeInclusive<f64>| {
        let range = |min: &String, max: &String| {
            element(
                "ValidRange",
                &[("minInclusive", min), ("maxInclusive", max)],
                [],
            )
        };
        let mut listed = String::new();
        for given in &parameter.ranges {
            let first = if given.start() < field.start() {
                min.clone()
            } else {
                given.start().to_string()
            };
            let last = if given.end() > field.end() {
                max.clone()
            } else {
                given.end().to_string()
            };
            listed += &range(&first, &last);
        }
        holding(
            "ValidRangeSet",
            if listed.is_empty() {
                range(&min, &max)
            } else {
                listed
            },
        )
    };
    let float = |range: RangeInclusive<f64>| {
        let encoding = element(
            "FloatDataEncoding",
            &[("sizeInBits", &64), ("encoding", &"IEEE754_1985")],
            [],
        );
        let valid = valid(
            format!("{:?}", range.start()),
            format!("{:?}", range.end()),
            range,
        );
        element(
            "FloatArgumentType",
            &[named, ("sizeInBits", &64)],
            [unit.clone(), encoding, valid],
        )
    };
    let written = match &parameter.kind {
        Kind::Integer(range) => {
            let (min, max) = (*range.start(), *range.end().min(&i64::MAX.into()));
            let valid = valid(
                min.to_string(),
                max.to_string(),
                min as f64..=*range.end() as f64,
            );
            let parts = [unit, integer_encoding(range), valid];
            element(
                "IntegerArgumentType",
                &[named, ("signed", &(min < 0)), ("sizeInBits", &64)],
                parts,
            )
        }
        Kind::Float(range) => float(range.clone()),
        Kind::Time { most } => float(0.0..=*most as f64),
        Kind::Enum(values) => {
            let coded = || {
                values
                    .iter()
                    .zip(0..)
                    .map(|((label, code), position)| (code.unwrap_or(position), label))
            };
            let fits = |code: i128| {
                parameter
                    .ranges
                    .iter()
                    .all(|field| field.contains(&(code as f64)))
            };
            let coded = || coded().filter(|&(code, _)| fits(code));
            let range = coded().map(|(code, _)| code).fold(0..=0, |range, code| {
                code.min(*range.start())..=code.max(*range.end())
            });
            element(
                "EnumeratedArgumentType",
                &[named],
                [integer_encoding(&range), labels(coded())],
            )
        }
        Kind::Boolean(words) => {
            let [zero, one] = words.clone().unwrap_or_default();
            element(
                "BooleanArgumentType",
                &[named, ("zeroStringValue", &zero), ("oneStringValue", &one)],
                [integer_encoding(&(0..=1))],
            )
        }
        Kind::String { max_length, .. } => {
            // The schema wants a size, which Yamcs has this way of leaving to the string's own count.
            let no_size = holding(
                "DynamicValue",
                element(
                    "ParameterInstanceRef",
                    &[("parameterRef", &"_yamcs_ignore")],
                    [],
                ),
            );
            let parts = [
                no_size,
                element("LeadingSize", &[("sizeInBitsOfSizeTag", &16)], []),
            ];
            let size = element(
                "Variable",
                &[("maxSizeInBits", &(16 + 8 * MAX_COUNT.min(*max_length)))],
                parts,
            );
            element(
                "StringArgumentType",
                &[named],
                [element(
                    "StringDataEncoding",
                    &[("encoding", &"UTF-8")],
                    [size],
                )],
            )
        }
        Kind::Struct(members) => {
            let mut own = Vec::new();
            members
                .iter()
                .for_each(|member| declare(&type_name, member, types, &mut own));
            element(
                "AggregateArgumentType",
                &[named],
                [element(
                    "MemberList",
                    &[],
                    own.iter().map(|it| it.written("Member", "typeRef")),
                )],
            )
        }
        Kind::Array { count, .. } | Kind::Repeat { count, .. } => {
            let item = match &parameter.kind {
                Kind::Array { item, .. } => (**item).clone(),
                Kind::Repeat { members, .. } => {
                    Parameter::new("item", Kind::Struct(members.clone()))
                }
                _ => return,
            };
            declare(&type_name, &item, types, &mut Vec::new());
            let last = if count.start() == count.end() {
                leaf("FixedValue", &(*count.end() as i128 - 1))
            } else {
                let counts = *count.start() as i128..=MAX_COUNT.min(*count.end()) as i128;
                declare(
                    owner,
                    &Parameter::new(&format!("{name}_count"), Kind::Integer(counts)),
                    types,
                    declared,
                );
                let counted = element(
                    "ArgumentInstanceRef",
                    &[("argumentRef", &format!("{name}_count"))],
                    [],
                );
                element(
                    "DynamicValue",
                    &[],
                    [
                        counted,
                        element("LinearAdjustment", &[("slope", &1), ("intercept", &-1)], []),
                    ],
                )
            };
            let dimension = element(
                "Dimension",
                &[],
                [
                    holding("StartingIndex", leaf("FixedValue", &0)),
                    holding("EndingIndex", last),
                ],
            );
            element(
                "ArrayArgumentType",
                &[named, ("arrayTypeRef", &format!("{type_name}__item"))],
                [holding("DimensionList", dimension)],
            )
        }
    };
    types.push(written);
    let [help, default] =
        [&parameter.help, &parameter.default].map(|text| text.clone().unwrap_or_default());
    declared.push(Declared {
        name,
        type_name,
        help,
        default,
    });
}
