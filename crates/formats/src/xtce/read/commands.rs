//! Reads XTCE's commands. Each becomes one flat list of entries, with all that it inherits.
//!
//! A command inherits in two ways: arguments from its `<BaseMetaCommand>`, and entries from the
//! `<BaseContainer>` of its container.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *container*
//! lists *entries*, which are the fields of the command's bytes. An *abstract* command exists only
//! to be inherited from, and a *verifier* says what telemetry must show after a command. The
//! methods here extend [`Reader`], which holds the parsed XML and an index of its named
//! definitions. `DESCRIPTIONS` lists the elements that only describe a definition.

use flatsat_base::Result;

use super::{Category, DESCRIPTIONS, Reader};
use crate::text::shown;
use crate::xml::{Node, child, elements, items, tag};
use crate::xtce::model::{
    Assignment, Command, Comparand, Comparison, Condition, Entry, HARDWARE_MARK, Item, Layout,
    MAX_DEPTH, Operator, Origin,
};

const MAX_ENTRIES: usize = 100_000;

/// The parts of a command that decide its bytes.
const LAYOUT_PARTS: &[&str] = &["BaseMetaCommand", "ArgumentList", "CommandContainer"];

/// The parts that say what a ground system does around sending a command.
const OPERATIONAL_PARTS: &[&str] = &[
    "SystemName",
    "TransmissionConstraintList",
    "DefaultSignificance",
    "ContextSignificanceList",
    "Interlock",
    "VerifierSet",
    "ParameterToSetList",
    "ParametersToSuspendAlarmsOnSet",
];

impl<'a> Reader<'a> {
    /// Reads every command that is not abstract.
    pub(super) fn commands(&self) -> Vec<Command> {
        let mut commands = Vec::new();
        for id in self.names.ids(Category::Command) {
            let node = self.names.node(Category::Command, id);
            let is_abstract = self.xml.optional_bool(node, "abstract") == Ok(Some(true));
            if !is_abstract {
                commands.push(self.command(id, node));
            }
        }
        commands
    }

    fn command(&self, id: usize, node: Node<'a>) -> Command {
        let unique_name = self.names.unique_name(Category::Command, id);
        // If the base commands cannot be found, the command gets no verifiers. The error is not
        // lost, because `self.layout` runs into it too.
        let with_bases = self.with_base_commands(node).unwrap_or_default();
        Command {
            name: unique_name.trim_start_matches('/').replace('/', "_"),
            path: self.names.path(Category::Command, id).into(),
            layout: self.layout(node),
            is_hardware: items(node, "AncillaryDataSet")
                .any(|data| data.attribute("name") == Some(HARDWARE_MARK)),
            verifiers: self.verifiers(&with_bases),
        }
    }

    /// A command's bases, the most general first, and then the command itself.
    fn with_base_commands(&self, command: Node<'a>) -> Result<Vec<Node<'a>>> {
        let mut chain = vec![command];
        let mut current = command;
        while let Some(base) = child(current, "BaseMetaCommand") {
            if chain.len() == MAX_DEPTH {
                let message = format!("the command is its own base, or has more than {MAX_DEPTH}");
                return Err(self.xml.error(command, message));
            }
            current = self
                .names
                .resolve_node(Category::Command, base, "metaCommandRef")?;
            chain.push(current);
        }
        chain.reverse();
        Ok(chain)
    }

    fn layout(&self, command: Node<'a>) -> Result<Layout> {
        let mut layout = Layout::default();
        // A command has the entries of its base commands, whether or not its <BaseContainer> names
        // their containers.
        let mut containers = Vec::new();
        for node in self.with_base_commands(command)? {
            self.add_arguments(node, &mut layout)?;
            if let Some(container) = child(node, "CommandContainer") {
                containers.push(container);
            }
        }
        let Some(&most_derived) = containers.last() else {
            return Err(self
                .xml
                .error(command, "the command has no <CommandContainer>"));
        };
        let mut added_containers = Vec::new();
        for (index, &container) in containers.iter().enumerate() {
            // If a derived command's container has this one as an entry, its fields are added at
            // that entry, and must not be added here too.
            let later_containers = &containers[index + 1..];
            if !later_containers
                .iter()
                .any(|&later| self.holds_as_entry(later, container))
            {
                let depth = 0;
                self.add_container(container, &mut layout, &mut added_containers, depth)?;
            }
        }
        layout.size_bits = self.container_size_bits(most_derived)?;
        Ok(layout)
    }

    /// Adds one command's own arguments, and the values that it assigns to those of its bases.
    fn add_arguments(&self, command: Node<'a>, layout: &mut Layout) -> Result<()> {
        if tag(command) != "MetaCommand" {
            return Err(self.xml.unsupported(command));
        }
        self.xml
            .allow_only(command, &[DESCRIPTIONS, LAYOUT_PARTS, OPERATIONAL_PARTS])?;
        for assignment in items(command, "BaseMetaCommand").flat_map(elements) {
            let path = self.xml.required_attribute(assignment, "argumentName")?;
            self.check_argument_exists(assignment, path, layout)?;
            let value = self.xml.required_attribute(assignment, "argumentValue")?;
            layout.assignments.push(Assignment {
                path: path.into(),
                value: value.into(),
            });
        }
        let depth = 0;
        for node in items(command, "ArgumentList") {
            let argument = self.member(Category::ArgumentType, node, "argumentTypeRef", depth)?;
            layout.arguments.push(argument);
        }
        Ok(())
    }

    /// Refuses a path in `node` that does not begin with the name of one of the arguments so far.
    fn check_argument_exists(&self, node: Node, path: &str, layout: &Layout) -> Result<()> {
        let name = path.split('.').next().unwrap_or_default();
        if layout.argument(name).is_none() {
            return Err(self
                .xml
                .error(node, format!("there is no argument `{}`", shown(path))));
        }
        Ok(())
    }

    fn holds_as_entry(&self, holder: Node<'a>, container: Node<'a>) -> bool {
        items(holder, "EntryList").any(|entry| {
            tag(entry) == "ContainerRefEntry" && self.referenced_container(entry) == Ok(container)
        })
    }

    /// The container that a `containerRef` names. That may be one of telemetry, and dictionaries
    /// often name a command when they mean its container.
    fn referenced_container(&self, referrer: Node<'a>) -> Result<Node<'a>> {
        let resolve = |category| self.names.resolve_node(category, referrer, "containerRef");
        let error = match resolve(Category::CommandContainer) {
            Ok(container) => return Ok(container),
            Err(error) => error,
        };
        if let Ok(container) = resolve(Category::Container) {
            return Ok(container);
        }
        let command = resolve(Category::Command).ok();
        command
            .and_then(|command| child(command, "CommandContainer"))
            .ok_or(error)
    }

    /// Adds a container's entries after those of its bases, unless it is among `added_containers`.
    fn add_container(
        &self,
        container: Node<'a>,
        layout: &mut Layout,
        added_containers: &mut Vec<Node<'a>>,
        depth: usize,
    ) -> Result<()> {
        if depth == MAX_DEPTH || layout.entries.len() > MAX_ENTRIES {
            return Err(self
                .xml
                .error(container, "the container holds itself, or far too much"));
        }
        if added_containers.contains(&container) {
            return Ok(());
        }
        // The size is not needed here. The call is made because it refuses a container that has
        // unsupported parts.
        self.container_size_bits(container)?;
        if let Some(base) = child(container, "BaseContainer") {
            self.add_base_container(base, layout, added_containers, depth)?;
        }
        added_containers.push(container);
        for node in items(container, "EntryList") {
            if tag(node) == "ContainerRefEntry" {
                self.add_included_container(node, layout, depth)?;
            } else {
                layout.entries.push(self.command_entry(node, layout)?);
            }
        }
        Ok(())
    }

    /// Adds the entries that a `<BaseContainer>` element stands for, and the values that it fixes.
    fn add_base_container(
        &self,
        base: Node<'a>,
        layout: &mut Layout,
        added_containers: &mut Vec<Node<'a>>,
        depth: usize,
    ) -> Result<()> {
        let container = self.referenced_container(base)?;
        let entries_before = layout.entries.len();
        let follows_base_command = !added_containers.is_empty() && entries_before > 0;
        self.add_container(container, layout, added_containers, depth + 1)?;

        // The base command has given entries already, and this unrelated root container gives more.
        // XTCE's schema would put this container first, and the Yamcs ground system would put it
        // second. Refuse that, rather than guess.
        let is_root = child(container, "BaseContainer").is_none();
        if is_root && follows_base_command && layout.entries.len() > entries_before {
            let message = "the <BaseContainer> and the <BaseMetaCommand> \
                           give the command two different beginnings";
            return Err(self.xml.error(base, message));
        }
        if let Some(criteria) = child(base, "RestrictionCriteria") {
            self.add_restrictions(criteria, self.condition_in(criteria)?, layout)?;
        }
        Ok(())
    }

    fn add_included_container(
        &self,
        entry: Node<'a>,
        layout: &mut Layout,
        depth: usize,
    ) -> Result<()> {
        self.xml.allow_only(entry, &[DESCRIPTIONS])?;
        // An empty entry counts towards `MAX_ENTRIES`, so that empty containers cannot multiply for
        // ever.
        layout.entries.push(Entry {
            item: Item::Fixed {
                bytes: Vec::new(),
                bits: 0,
            },
            location: None,
            repeat: None,
            condition: None,
        });
        let container = self.referenced_container(entry)?;
        self.add_container(container, layout, &mut Vec::new(), depth + 1)
    }

    /// Reads an entry that holds a field, and checks that the command has the arguments it names.
    fn command_entry(&self, node: Node<'a>, layout: &Layout) -> Result<Entry> {
        let entry = self.field_entry(node)?;
        if let Item::Argument { name, .. } = &entry.item {
            self.check_argument_exists(node, name, layout)?;
        }
        if let Some(condition) = &entry.condition {
            for reference in condition.references() {
                let is_argument = reference.parameter.is_none();
                if is_argument {
                    self.check_argument_exists(node, &reference.name, layout)?;
                }
            }
        }
        if let Some(location) = &entry.location
            && location.origin == Origin::ContainerEnd
        {
            return Err(self
                .xml
                .error(node, "`containerEnd` is not supported in a command"));
        }
        Ok(entry)
    }

    /// Turns the restrictions of a command's container into assignments. In a command, `APID == 5`
    /// means that the parameter `APID` is sent as 5.
    fn add_restrictions(
        &self,
        criteria: Node,
        condition: Condition,
        layout: &mut Layout,
    ) -> Result<()> {
        match condition {
            Condition::All(parts) => {
                for part in parts {
                    self.add_restrictions(criteria, part, layout)?;
                }
            }
            Condition::Compare(Comparison {
                left,
                operator: Operator::Equal,
                right: Comparand::Literal { text, .. },
            }) => {
                let mut path = left.name;
                for member in left.members {
                    path += &format!(".{member}");
                }
                layout.assignments.push(Assignment { path, value: text });
            }
            _ => {
                let message =
                    "a command's <RestrictionCriteria> are supported only if they are equalities";
                return Err(self.xml.error(criteria, message));
            }
        }
        Ok(())
    }
}
