//! Reads XTCE's containers of telemetry, and the entries that containers and commands have.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *container*
//! lists the *entries* of a packet, and may inherit those of a *base* container. An entry holds a
//! *parameter* (a named value of telemetry), a command's *argument*, a constant, or another
//! container. The methods here extend [`Reader`], which holds the parsed XML and an index of its
//! named definitions. `DESCRIPTIONS` lists the elements that only describe a definition.

use flatsat_base::Result;

use super::{Category, DESCRIPTIONS, Reader};
use crate::xml::{Node, child, items, tag};
use crate::xtce::bits::from_hexadecimal;
use crate::xtce::model::{
    Container, ContainerId, Entry, Item, Location, MAX_DEPTH, Origin, Parameter, Repeat, Size,
};

const CONTAINER_PARTS: &[&str] = &[
    "EntryList",
    "BaseContainer",
    "BinaryEncoding",
    "DefaultRateInStream",
    "RateInStreamSet",
];

const ENTRY_PARTS: &[&str] = &[
    "LocationInContainerInBits",
    "RepeatEntry",
    "IncludeCondition",
    "DimensionList",
    "TimeAssociation",
];

impl<'a> Reader<'a> {
    /// Reads every container of telemetry, and marks the `parameters` that they hold as sent.
    pub(super) fn containers(&self, parameters: &mut [Parameter]) -> Result<Vec<Container>> {
        let ids = self.names.ids(Category::Container);
        let mut containers: Vec<Container> = ids
            .clone()
            .map(|id| self.container(id))
            .collect::<Result<_>>()?;
        let mut included_ids = Vec::new();
        for id in ids {
            self.check_inheritance_depth(&containers, id)?;
            if let Some(base) = containers[id].base {
                containers[base].derived.push(id);
            }
            for entry in containers[id].entries.iter().flatten() {
                match entry.item {
                    Item::Container(included_id) => included_ids.push(included_id),
                    Item::Parameter { id, .. } => parameters[id].is_sent = true,
                    Item::Argument { .. } | Item::Fixed { .. } => {}
                }
            }
        }
        for id in included_ids {
            containers[id].is_included = true;
        }
        Ok(containers)
    }

    fn check_inheritance_depth(&self, containers: &[Container], id: ContainerId) -> Result<()> {
        let mut with_bases = std::iter::successors(Some(id), |&id| containers[id].base);
        if with_bases.nth(MAX_DEPTH).is_some() {
            let message = format!("the container is its own base, or has more than {MAX_DEPTH}");
            return Err(self
                .xml
                .error(self.names.node(Category::Container, id), message));
        }
        Ok(())
    }

    fn container(&self, id: ContainerId) -> Result<Container> {
        let node = self.names.node(Category::Container, id);
        let mut container = Container {
            name: self.names.unique_name(Category::Container, id),
            is_abstract: self.xml.optional_bool(node, "abstract")?.unwrap_or(false),
            base: None,
            restriction: Ok(None),
            derived: Vec::new(),
            entries: Vec::new(),
            size_bits: None,
            is_included: false,
        };
        if let Some(base) = child(node, "BaseContainer") {
            container.base = Some(
                self.names
                    .resolve(Category::Container, base, "containerRef")?,
            );
            container.restriction = self.optional_condition(base, "RestrictionCriteria");
        }
        match self.container_size_bits(node) {
            Ok(size_bits) => container.size_bits = size_bits,
            // The error is stored as the first entry, so it is raised only when a packet is read as
            // this container.
            Err(error) => container.entries.push(Err(error)),
        }
        for entry in items(node, "EntryList") {
            container.entries.push(self.telemetry_entry(entry));
        }
        Ok(container)
    }

    /// A container's size, if it has a fixed one. This also refuses any part of the container that
    /// is not understood.
    pub(super) fn container_size_bits(&self, container: Node<'a>) -> Result<Option<usize>> {
        self.xml
            .allow_only(container, &[DESCRIPTIONS, CONTAINER_PARTS])?;
        let Some(encoding) = child(container, "BinaryEncoding") else {
            return Ok(None);
        };
        self.xml.allow_only(encoding, &[&["SizeInBits"]])?;
        let Some(size) = child(encoding, "SizeInBits") else {
            return Ok(None);
        };
        let Size::Fixed(bits) = self.size_in(size)? else {
            let message = "a container's <SizeInBits> is supported only if it is fixed";
            return Err(self.xml.error(encoding, message));
        };
        Ok(bits.try_into().ok())
    }

    fn telemetry_entry(&self, node: Node<'a>) -> Result<Entry> {
        match tag(node) {
            "ContainerRefEntry" => {
                let id = self
                    .names
                    .resolve(Category::Container, node, "containerRef")?;
                self.entry_holding(node, Item::Container(id))
            }
            "ParameterRefEntry" | "ArrayParameterRefEntry" => self.field_entry(node),
            _ => Err(self.xml.unsupported(node)),
        }
    }

    /// Reads an entry that holds a parameter, an argument or a fixed value.
    pub(super) fn field_entry(&self, node: Node<'a>) -> Result<Entry> {
        let array_sizes = self.array_sizes(child(node, "DimensionList"))?;
        let item = match tag(node) {
            "ParameterRefEntry" | "ArrayParameterRefEntry" => {
                let id = self
                    .names
                    .resolve(Category::Parameter, node, "parameterRef")?;
                Item::Parameter { id, array_sizes }
            }
            "ArgumentRefEntry" | "ArrayArgumentRefEntry" => {
                let name = self.xml.required_attribute(node, "argumentRef")?.into();
                Item::Argument { name, array_sizes }
            }
            "FixedValueEntry" => self.fixed_value(node)?,
            _ => return Err(self.xml.unsupported(node)),
        };
        self.entry_holding(node, item)
    }

    fn fixed_value(&self, node: Node<'a>) -> Result<Item> {
        let digits = self.xml.required_attribute(node, "binaryValue")?;
        let Some(bytes) = from_hexadecimal(digits) else {
            return Err(self.xml.error(node, "`binaryValue` must be hexadecimal"));
        };
        let bits = self
            .xml
            .optional_number(node, "sizeInBits")?
            .unwrap_or(8 * bytes.len());
        Ok(Item::Fixed { bytes, bits })
    }

    /// Reads where, how often and on what condition an entry has its `item`.
    fn entry_holding(&self, node: Node<'a>, item: Item) -> Result<Entry> {
        self.xml.allow_only(node, &[DESCRIPTIONS, ENTRY_PARTS])?;
        Ok(Entry {
            location: self.entry_location(node, &item)?,
            repeat: self.entry_repeat(node)?,
            condition: self.optional_condition(node, "IncludeCondition")?,
            item,
        })
    }

    fn entry_location(&self, entry: Node<'a>, item: &Item) -> Result<Option<Location>> {
        let Some(node) = child(entry, "LocationInContainerInBits") else {
            return Ok(None);
        };
        let origin = match node.attribute("referenceLocation") {
            None | Some("previousEntry") => Origin::PreviousEntry,
            Some("containerStart") => Origin::ContainerStart,
            Some("containerEnd") => Origin::ContainerEnd,
            Some(_) => {
                return Err(self
                    .xml
                    .error(node, "this `referenceLocation` is not supported"));
            }
        };
        let offset_bits = match origin {
            Origin::ContainerEnd => self.offset_from_container_end(entry, node, item)?,
            _ => self.size_in(node)?,
        };
        Ok(Some(Location {
            origin,
            offset_bits,
        }))
    }

    /// The offset of an entry's start from its container's end. XTCE gives the offset of the
    /// entry's end there (XTCE 1.2, `ReferenceLocationType`), so the entry's size must be fixed, to
    /// be added to it.
    fn offset_from_container_end(
        &self,
        entry: Node<'a>,
        location: Node<'a>,
        item: &Item,
    ) -> Result<Size> {
        let is_repeated = child(entry, "RepeatEntry").is_some();
        let item_bits = match item {
            Item::Parameter { id, .. } if !is_repeated => {
                self.parameter(*id).value_type?.fixed_bits()
            }
            _ => None,
        };
        let (Size::Fixed(offset), Some(item_bits)) = (self.size_in(location)?, item_bits) else {
            let message =
                "`containerEnd` is supported at a fixed offset, for one parameter of fixed size";
            return Err(self.xml.error(location, message));
        };
        Ok(Size::Fixed(offset.saturating_add(item_bits)))
    }

    fn entry_repeat(&self, entry: Node<'a>) -> Result<Option<Repeat>> {
        let Some(node) = child(entry, "RepeatEntry") else {
            return Ok(None);
        };
        let gap_bits = match child(node, "Offset") {
            Some(offset) => self.size_in(offset)?,
            None => Size::Fixed(0),
        };
        let count = self.size_in(self.xml.required_child(node, "Count")?)?;
        Ok(Some(Repeat { count, gap_bits }))
    }
}
