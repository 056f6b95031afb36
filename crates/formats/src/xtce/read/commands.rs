//! Commands, each with all that it inherits.

use super::{DESCRIPTIONS, Reader, Sort};
use crate::text::shown;
use crate::xml::{Node, child, elements, items, tag};
use crate::xtce::model::{
    Command, Comparand, Condition, Entry, HARDWARE_MARK, Item, Layout, MAX_DEPTH, Origin,
};
use flatsat_base::Result;

const MAX_ENTRIES: usize = 100_000;

/// What a ground system does around sending a command, which changes none of its bytes.
const OPERATIONS: &[&str] = &[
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
    pub(super) fn commands(&self) -> Vec<Command> {
        let all = self.all[Sort::Command as usize].iter().enumerate();
        let concrete =
            all.filter(|(_, (_, node))| self.xml.flag(*node, "abstract") != Ok(Some(true)));
        let command = |(id, (path, node)): (usize, &(String, Node<'a>))| Command {
            name: self
                .name(Sort::Command, id)
                .trim_start_matches('/')
                .replace('/', "_"),
            path: path.clone(),
            layout: self.layout(*node),
            is_hardware: items(*node, "AncillaryDataSet")
                .any(|data| data.attribute("name") == Some(HARDWARE_MARK)),
            // The layout has the error of a command whose bases cannot be found.
            verifiers: self.verifiers(&self.with_base_commands(*node).unwrap_or_default()),
        };
        concrete.map(command).collect()
    }

    /// A command after its base commands, the most general first.
    fn with_base_commands(&self, command: Node<'a>) -> Result<Vec<Node<'a>>> {
        let mut lineage = vec![command];
        while let Some(base) = lineage
            .last()
            .and_then(|&last| child(last, "BaseMetaCommand"))
        {
            if lineage.len() == MAX_DEPTH {
                return Err(self.xml.error(
                    command,
                    format!("the command is its own base, or has more than {MAX_DEPTH}"),
                ));
            }
            lineage.push(self.node(
                Sort::Command,
                self.follow(Sort::Command, base, "metaCommandRef")?,
            ));
        }
        lineage.reverse();
        Ok(lineage)
    }

    fn layout(&self, command: Node<'a>) -> Result<Layout> {
        let mut layout = Layout::default();
        let lineage = self.with_base_commands(command)?;
        for &node in &lineage {
            if tag(node) != "MetaCommand" {
                return Err(self.xml.unsupported(node));
            }
            self.xml.only(
                node,
                &[
                    DESCRIPTIONS,
                    OPERATIONS,
                    &["BaseMetaCommand", "ArgumentList", "CommandContainer"],
                ],
            )?;
            for assignment in items(node, "BaseMetaCommand").flat_map(elements) {
                let name = self.argument_name(
                    assignment,
                    self.xml.needed(assignment, "argumentName")?,
                    &layout,
                )?;
                layout.assigned.push((
                    name.into(),
                    self.xml.needed(assignment, "argumentValue")?.into(),
                ));
            }
            for argument in items(node, "ArgumentList") {
                layout.arguments.push(self.member(
                    Sort::ArgumentType,
                    argument,
                    "argumentTypeRef",
                    0,
                )?);
            }
        }
        // A command has the fields of its base commands, whether or not its <BaseContainer> names theirs.
        let containers = Vec::from_iter(
            lineage
                .iter()
                .filter_map(|&node| child(node, "CommandContainer")),
        );
        let Some(&last) = containers.last() else {
            return Err(self
                .xml
                .error(command, "the command has no <CommandContainer>"));
        };
        let mut laid_out = Vec::new();
        for (position, &container) in containers.iter().enumerate() {
            // One that a later container holds as an entry has its place there.
            if !containers[position + 1..]
                .iter()
                .any(|&holder| self.holds_as_entry(holder, container))
            {
                self.flatten(container, &mut layout, &mut laid_out, 0)?;
            }
        }
        layout.bits = self.container_size(last)?;
        Ok(layout)
    }

    fn holds_as_entry(&self, holder: Node<'a>, container: Node<'a>) -> bool {
        let mut entries =
            items(holder, "EntryList").filter(|&entry| tag(entry) == "ContainerRefEntry");
        entries.any(|entry| self.referred_container(entry) == Ok(container))
    }

    fn argument_name<'n>(&self, node: Node, name: &'n str, layout: &Layout) -> Result<&'n str> {
        let is_known = layout
            .arguments
            .iter()
            .any(|argument| name.split('.').next() == Some(&argument.name));
        is_known.then_some(name).ok_or_else(|| {
            self.xml
                .error(node, format!("there is no argument `{}`", shown(name)))
        })
    }

    fn referred_container(&self, from: Node<'a>) -> Result<Node<'a>> {
        let of_sort = |sort| {
            self.follow(sort, from, "containerRef")
                .map(|id| self.node(sort, id))
        };
        // Dictionaries often name the command for its container.
        let of_command = |_| self.xml.part(of_sort(Sort::Command)?, "CommandContainer");
        of_sort(Sort::CommandContainer).or_else(|error| {
            of_sort(Sort::Container)
                .or_else(of_command)
                .map_err(|_| error)
        })
    }

    /// Adds a container's entries, after those of its bases. `laid_out` has the containers that are in place already.
    fn flatten(
        &self,
        container: Node<'a>,
        layout: &mut Layout,
        laid_out: &mut Vec<Node<'a>>,
        depth: usize,
    ) -> Result<()> {
        if depth == MAX_DEPTH || layout.entries.len() > MAX_ENTRIES {
            return Err(self
                .xml
                .error(container, "the container holds itself, or far too much"));
        }
        if laid_out.contains(&container) {
            return Ok(());
        }
        self.container_size(container)?;
        if let Some(base) = child(container, "BaseContainer") {
            let (base_container, inherited) =
                (self.referred_container(base)?, layout.entries.len());
            let is_a_root = child(base_container, "BaseContainer").is_none();
            let follows_base_command = !laid_out.is_empty() && inherited > 0;
            self.flatten(base_container, layout, laid_out, depth + 1)?;
            // By the schema the packet starts with that container, and in Yamcs with the base command's.
            if is_a_root && follows_base_command && layout.entries.len() > inherited {
                let cause = "the <BaseContainer> and the <BaseMetaCommand> give the command two different beginnings";
                return Err(self.xml.error(base, cause));
            }
            if let Some(criteria) = child(base, "RestrictionCriteria") {
                self.restrict(criteria, self.condition(criteria)?, layout)?;
            }
        }
        laid_out.push(container);
        for node in items(container, "EntryList") {
            if tag(node) == "ContainerRefEntry" {
                self.xml.only(node, &[DESCRIPTIONS])?;
                // It counts as an entry, so that empty containers cannot multiply without bound.
                layout.entries.push(Entry {
                    item: Item::Fixed(Vec::new(), 0),
                    location: None,
                    repeat: None,
                    condition: None,
                });
                self.flatten(
                    self.referred_container(node)?,
                    layout,
                    &mut Vec::new(),
                    depth + 1,
                )?;
                continue;
            }
            let entry = self.entry(node)?;
            if let Item::Argument(name, _) = &entry.item {
                self.argument_name(node, name, layout)?;
            }
            let mut consulted = entry
                .condition
                .iter()
                .flat_map(Condition::references)
                .filter(|it| it.parameter.is_none());
            consulted.try_for_each(|it| self.argument_name(node, &it.name, layout).map(drop))?;
            if matches!(entry.location, Some((Origin::ContainerEnd, _))) {
                return Err(self
                    .xml
                    .error(node, "`containerEnd` is not supported in a command"));
            }
            layout.entries.push(entry);
        }
        Ok(())
    }

    /// A command's restrictions give its parameters their values.
    fn restrict(&self, node: Node, condition: Condition, layout: &mut Layout) -> Result<()> {
        match condition {
            Condition::All(parts) => parts
                .into_iter()
                .try_for_each(|part| self.restrict(node, part, layout)),
            Condition::Compare(reference, [false, true, false], Comparand::Literal(value, _)) => {
                layout.assigned.push((
                    [vec![reference.name], reference.members].concat().join("."),
                    value,
                ));
                Ok(())
            }
            _ => Err(self.xml.error(
                node,
                "a command's <RestrictionCriteria> are supported only if they are equalities",
            )),
        }
    }
}
