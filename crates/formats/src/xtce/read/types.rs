//! Reads the types of XTCE's parameters and arguments.
//!
//! `category` says whether a type is looked for among those of parameters or of arguments, and
//! `depth` counts the arrays and aggregates that hold it.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *aggregate* is a
//! struct. A field's bits give its *raw* value, which a formula (a *calibrator*) or a list of
//! labels turns into its *engineering* value. The methods here extend [`Reader`], which holds the
//! parsed XML and an index of its named definitions.

use std::sync::Arc;

use flatsat_base::Result;
use regex_lite::Regex;

use super::encodings::ENCODINGS;
use super::{Category, DESCRIPTIONS, Reader, description};
use crate::text::shown;
use crate::xml::{Node, elements, tag, text};
use crate::xtce::meaning::{BooleanWords, Label, Meaning, TimeScale};
use crate::xtce::model::{
    Array, Encoding, MAX_DEPTH, Member, Reference, Scalar, Shape, Size, Type,
};

const TYPE_PARTS: &[&str] = &[
    "UnitSet",
    "ToString",
    "ValidRange",
    "ValidRangeSet",
    "DefaultAlarm",
    "ContextAlarmList",
    "EnumerationList",
    "SizeRangeInCharacters",
    "MemberList",
    "DimensionList",
    "Encoding",
    "ReferenceTime",
];

/// The element of a type, and then those of its `baseType` and so on. A type has each part and
/// attribute from the first of them that has it.
pub struct TypeChain<'a> {
    nodes: Vec<Node<'a>>,
}

impl<'a> TypeChain<'a> {
    /// The element of the type itself.
    fn node(&self) -> Node<'a> {
        self.nodes[0]
    }

    pub fn child(&self, name: &str) -> Option<Node<'a>> {
        self.any_child(&[name])
    }

    /// The first child that has one of these names.
    pub fn any_child(&self, names: &[&str]) -> Option<Node<'a>> {
        let mut children = self.nodes.iter().flat_map(|&node| elements(node));
        children.find(|&child| names.contains(&tag(child)))
    }

    /// The elements inside the child called `list_name`.
    pub fn items(&self, list_name: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.child(list_name).into_iter().flat_map(elements)
    }

    /// The first element that has an attribute, or else that of the type itself.
    fn node_with(&self, attribute: &str) -> Node<'a> {
        let found = self.nodes.iter().find(|node| node.has_attribute(attribute));
        found.copied().unwrap_or(self.node())
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.node_with(name).attribute(name)
    }
}

impl<'a> Reader<'a> {
    /// The type that an attribute of `referrer` names.
    pub(super) fn referenced_type(
        &self,
        category: Category,
        referrer: Node<'a>,
        attribute: &str,
        depth: usize,
    ) -> Result<Arc<Type>> {
        let (category, node) = self.resolve_type(category, referrer, attribute)?;
        if depth == MAX_DEPTH {
            let message = format!("a type holds itself, or types nest more than {MAX_DEPTH} deep");
            return Err(self.xml.error(referrer, message));
        }
        if let Some(already_read) = self.types.borrow().get(&node.id()) {
            return already_read.clone();
        }
        let value_type = self.value_type(category, node, depth).map(Arc::new);
        self.types
            .borrow_mut()
            .insert(node.id(), value_type.clone());
        value_type
    }

    /// Reads a member of an aggregate or an argument, whose type is named by `type_attribute`.
    pub(super) fn member(
        &self,
        category: Category,
        node: Node<'a>,
        type_attribute: &str,
        depth: usize,
    ) -> Result<Member> {
        Ok(Member {
            name: self.xml.required_attribute(node, "name")?.into(),
            help: description(node),
            value_type: self.referenced_type(category, node, type_attribute, depth)?,
            initial_value: node.attribute("initialValue").map(String::from),
        })
    }

    /// The labels that the value of a reference in `referrer` can have. It fails if the reference
    /// names a member that its parameter lacks.
    ///
    /// It looks only at the XML, because a type that is being read may refer to its own parameter.
    pub(super) fn labels_of(
        &self,
        referrer: Node<'a>,
        reference: &Reference,
    ) -> Result<Vec<&'a str>> {
        let Some(id) = reference.parameter else {
            return Ok(Vec::new());
        };
        let chain_of = |holder, attribute| {
            let node = self
                .names
                .resolve_node(Category::ParameterType, holder, attribute)?;
            self.type_chain(Category::ParameterType, node)
        };
        let parameter = self.names.node(Category::Parameter, id);
        let Ok(mut chain) = chain_of(parameter, "parameterTypeRef") else {
            // The type is faulty. That error is raised when the parameter is used, so it is not
            // raised here.
            return Ok(Vec::new());
        };
        for name in &reference.members {
            let mut members = chain.items("MemberList");
            let Some(member) = members.find(|member| member.attribute("name") == Some(name)) else {
                let message = format!("`{}` has no member `{}`", reference.name, shown(name));
                return Err(self.xml.error(referrer, message));
            };
            chain = chain_of(member, "typeRef")?;
        }
        Ok(chain
            .items("EnumerationList")
            .filter_map(|node| node.attribute("label"))
            .collect())
    }

    /// Reads the size of each dimension in a `<DimensionList>`, if there is one.
    pub(super) fn array_sizes(&self, dimension_list: Option<Node<'a>>) -> Result<Vec<Size>> {
        let Some(list) = dimension_list else {
            return Ok(Vec::new());
        };
        if elements(list).count() > MAX_DEPTH {
            return Err(self
                .xml
                .error(list, format!("an array may have {MAX_DEPTH} dimensions")));
        }
        elements(list)
            .map(|dimension| self.dimension_size(dimension))
            .collect()
    }

    fn dimension_size(&self, node: Node<'a>) -> Result<Size> {
        if tag(node) == "Size" {
            return self.size_in(node);
        }
        let first = self.size_in(self.xml.required_child(node, "StartingIndex")?)?;
        let last = self.size_in(self.xml.required_child(node, "EndingIndex")?)?;
        match (first, last) {
            (Size::Fixed(first), Size::Fixed(last)) => {
                Ok(Size::Fixed(last.saturating_sub(first).saturating_add(1)))
            }
            (
                Size::Fixed(first),
                Size::Dynamic {
                    source,
                    slope,
                    intercept,
                },
            ) => {
                let intercept = intercept - first as f64 + 1.0;
                Ok(Size::Dynamic {
                    source,
                    slope,
                    intercept,
                })
            }
            _ => {
                let message =
                    "a <Dimension> must start at a fixed index, and end at a fixed or dynamic one";
                Err(self.xml.error(node, message))
            }
        }
    }

    /// Finds a type's element, and the category in which it is. An argument may have the type of a
    /// parameter.
    fn resolve_type(
        &self,
        category: Category,
        referrer: Node<'a>,
        attribute: &str,
    ) -> Result<(Category, Node<'a>)> {
        let resolve_in = |category| {
            let node = self.names.resolve_node(category, referrer, attribute);
            node.map(|node| (category, node))
        };
        let first_try = resolve_in(category);
        if first_try.is_err()
            && let Ok(parameter_type) = resolve_in(Category::ParameterType)
        {
            return Ok(parameter_type);
        }
        first_try
    }

    fn type_chain(&self, category: Category, node: Node<'a>) -> Result<TypeChain<'a>> {
        let mut nodes = vec![node];
        let mut current = node;
        while current.has_attribute("baseType") {
            if nodes.len() == MAX_DEPTH {
                return Err(self.xml.error(node, "the type is based on itself"));
            }
            (_, current) = self.resolve_type(category, current, "baseType")?;
            nodes.push(current);
        }
        Ok(TypeChain { nodes })
    }

    fn value_type(&self, category: Category, node: Node<'a>, depth: usize) -> Result<Type> {
        let chain = self.type_chain(category, node)?;
        for &node in &chain.nodes {
            self.xml
                .allow_only(node, &[DESCRIPTIONS, ENCODINGS, TYPE_PARTS])?;
        }
        let units: Vec<&str> = chain.items("UnitSet").map(text).collect();
        let valid_ranges: Vec<Node> = chain
            .child("ValidRange")
            .into_iter()
            .chain(chain.items("ValidRangeSet"))
            .collect();
        Ok(Type {
            shape: self.shape(category, &chain, depth)?,
            unit: units.join(" "),
            initial_value: chain.attribute("initialValue").map(String::from),
            valid_ranges: valid_ranges
                .iter()
                .map(|&range| self.interval(range))
                .collect::<Result<_>>()?,
            valid_ranges_are_raw: self.are_of_raw_values(&valid_ranges)?,
            alarms: self.alarms(&chain),
        })
    }

    /// Whether valid ranges apply to raw values. Dictionaries say so with either of two attributes,
    /// on any of three elements: the range, its set or its type.
    fn are_of_raw_values(&self, valid_ranges: &[Node<'a>]) -> Result<bool> {
        let mut are_raw = false;
        for holder in valid_ranges
            .iter()
            .flat_map(|range| range.ancestors().take(3))
        {
            for attribute in ["validRangeAppliesToCalibrated", "rangeAppliesToCalibrated"] {
                if self.xml.optional_bool(holder, attribute)? == Some(false) {
                    are_raw = true;
                }
            }
        }
        Ok(are_raw)
    }

    fn shape(&self, category: Category, chain: &TypeChain<'a>, depth: usize) -> Result<Shape> {
        // Names are matched loosely, because XTCE 1.1 has the misspelt name `ArgumementArrayType`.
        let element_name = tag(chain.node());
        if element_name.contains("Array") {
            let sizes = self.array_sizes(chain.child("DimensionList"))?;
            let referrer = chain.node_with("arrayTypeRef");
            let item_type = self.referenced_type(category, referrer, "arrayTypeRef", depth + 1)?;
            return Ok(Shape::Array(Array { item_type, sizes }));
        }
        if element_name.starts_with("Aggregate") {
            let members = chain
                .items("MemberList")
                .map(|node| self.member(category, node, "typeRef", depth + 1));
            return Ok(Shape::Aggregate(members.collect::<Result<_>>()?));
        }
        let meaning = self.meaning(chain)?;
        let encoding = self.encoding_of(chain, &meaning);
        Ok(Shape::Scalar(Scalar { encoding, meaning }))
    }

    fn encoding_of(&self, chain: &TypeChain<'a>, meaning: &Meaning) -> Result<Encoding> {
        // A time type has its encoding inside an <Encoding> element.
        let of_time = chain
            .items("Encoding")
            .find(|&node| ENCODINGS.contains(&tag(node)));
        let Some(node) = chain.any_child(ENCODINGS).or(of_time) else {
            let name = shown(chain.node().attribute("name").unwrap_or_default());
            return Err(self
                .xml
                .error(chain.node(), format!("the type `{name}` has no encoding")));
        };
        self.encoding(node, meaning)
    }

    fn meaning(&self, chain: &TypeChain<'a>) -> Result<Meaning> {
        let kind = tag(chain.node())
            .trim_end_matches("ParameterType")
            .trim_end_matches("ArgumentType");
        match kind {
            "Integer" => {
                let is_signed = self
                    .xml
                    .optional_bool(chain.node_with("signed"), "signed")?;
                Ok(Meaning::Integer {
                    is_signed: is_signed.unwrap_or(true),
                })
            }
            "Float" => Ok(Meaning::Float),
            "Enumerated" => {
                let labels = chain.items("EnumerationList").map(|node| self.label(node));
                Ok(Meaning::Enumerated(labels.collect::<Result<_>>()?))
            }
            "Boolean" => Ok(Meaning::Boolean(BooleanWords {
                for_false: chain.attribute("zeroStringValue").unwrap_or("False").into(),
                for_true: chain.attribute("oneStringValue").unwrap_or("True").into(),
            })),
            "String" => self.text_meaning(chain),
            "Binary" => Ok(Meaning::Binary),
            // XTCE 1.1 itself misspells "Argument" in the last of these.
            "AbsoluteTime" | "RelativeTime" | "RelativeTimeAgumentType" => self.time_meaning(chain),
            _ => Err(self.xml.unsupported(chain.node())),
        }
    }

    fn label(&self, node: Node<'a>) -> Result<Label> {
        let first_code = self.required_integer(node, "value")?;
        let last_code = match node.attribute("maxValue") {
            Some(text) => self.parse_integer(node, text)?,
            None => first_code,
        };
        Ok(Label {
            codes: first_code..=last_code,
            text: self.xml.required_attribute(node, "label")?.into(),
        })
    }

    fn text_meaning(&self, chain: &TypeChain<'a>) -> Result<Meaning> {
        let length = match chain.child("SizeRangeInCharacters") {
            Some(range) => Some(self.interval(range)?),
            None => None,
        };
        let Some(pattern) = chain.attribute("restrictionPattern") else {
            return Ok(Meaning::Text {
                length,
                pattern: None,
            });
        };
        match Regex::new(&format!("^(?:{pattern})$")) {
            Ok(whole_text) => Ok(Meaning::Text {
                length,
                pattern: Some(whole_text),
            }),
            Err(cause) => {
                let message = format!("this `restrictionPattern` is not supported: {cause}");
                Err(self.xml.error(chain.node(), message))
            }
        }
    }

    fn time_meaning(&self, chain: &TypeChain<'a>) -> Result<Meaning> {
        let mut time = TimeScale {
            scale: 1.0,
            offset: 0.0,
        };
        if let Some(encoding) = chain.child("Encoding") {
            time.scale = self
                .xml
                .optional_number(encoding, "scale")?
                .unwrap_or(time.scale);
            time.offset = self
                .xml
                .optional_number(encoding, "offset")?
                .unwrap_or(time.offset);
        }
        Ok(Meaning::Time(time))
    }
}
