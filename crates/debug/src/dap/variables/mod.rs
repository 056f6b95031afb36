//! The debug adapter's requests that show and set variables, and that evaluate expressions.
//!
//! [`Target`] is the craft that the editor is debugging. The editor shows values as a tree, in
//! which a *container* is a branch and a *member* is a row under it. A *path* names a variable of
//! the craft, such as `cpu.r[3]`. A *frame* is an entry of a stack trace, and here it only says
//! which processor is meant.

mod tree;

use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::Reference;
use flatsat_executive::to_value;

pub use self::tree::Container;
use self::tree::{Content, Member};
use super::requests::{
    CompletionsArguments, EvaluateArguments, EvaluateContext, MemberFilter, ScopesArguments,
    SetVariableArguments, VariablesArguments,
};
use super::responses::{Body, CompletionItem, Scope, ValueShape, Variable};
use super::target::Target;
use crate::processor::{Processor, inspect};
use crate::shell::display;
use crate::views::shown;

/// The most members in one response. An editor asks for a longer array in parts.
const MAX_MEMBERS: usize = 1 << 16;

/// The line number that an expression's errors give. Each expression is evaluated by itself, so it
/// always begins on line 1.
const EXPRESSION_LINE: usize = 1;

impl Target {
    pub fn scopes(&mut self, arguments: ScopesArguments) -> Result<Body> {
        let processor = self.processor_of_frame(arguments.frame_id)?;
        let mut scope = |name, presentation_hint, container| Scope {
            name,
            presentation_hint,
            variables_reference: self.add_container(container),
            expensive: false,
        };
        let mut scopes = Vec::new();
        if let Some(processor) = processor {
            scopes.push(scope(
                "Registers",
                "registers",
                Container::Registers(processor),
            ));
            scopes.push(scope("Symbols", "locals", Container::Symbols(processor)));
        }
        let prefix = String::new();
        scopes.push(scope("Craft", "globals", Container::Group { prefix }));
        Ok(Body::Scopes { scopes })
    }

    pub fn variables(&mut self, arguments: VariablesArguments) -> Result<Body> {
        let start = arguments.start.unwrap_or(0);
        let count = match arguments.count {
            None | Some(0) => MAX_MEMBERS,
            Some(count) => count.min(MAX_MEMBERS),
        };
        let container = self.container(arguments.variables_reference)?;
        let mut variables = Vec::new();
        // All the members of one container are of the same sort.
        let sort = match container {
            Container::Array { .. } => MemberFilter::Indexed,
            _ => MemberFilter::Named,
        };
        if arguments.filter.is_some_and(|wanted| wanted != sort) {
            return Ok(Body::Variables { variables });
        }
        for member in container.members(&self.simulation.craft, start, count)? {
            variables.push(self.describe_member(member)?);
        }
        Ok(Body::Variables { variables })
    }

    pub fn set_variable(&mut self, arguments: SetVariableArguments) -> Result<Body> {
        let path = self.path_of_member(arguments.variables_reference, &arguments.name)?;
        let simulation = &mut self.simulation;
        let result = self
            .session
            .evaluate(simulation, &arguments.value, EXPRESSION_LINE)?;
        let new_value = to_value(&result)?;
        simulation.change(|craft| craft.machine.poke(craft.machine.handle(&path)?, new_value))?;
        let (value, shape) = self.describe_variable(&path)?;
        Ok(Body::VariableSet { value, shape })
    }

    /// Looks an expression up as a register, a symbol or a path, or else runs it as Rhai.
    pub fn evaluate(&mut self, arguments: EvaluateArguments) -> Result<Body> {
        let expression = &arguments.expression;
        // At the prompt, a word such as `status` means the shell's function, and not a symbol.
        let is_shell_word = arguments.context == Some(EvaluateContext::Repl)
            && self.session.knows(expression.trim());
        if let Some(path) = self.path_of_name(expression, arguments.frame_id)?
            && !is_shell_word
        {
            let (result, shape) = self.describe_variable(&path)?;
            return Ok(Body::Evaluated { result, shape });
        }
        // Running the text as Rhai could change the craft, and merely resting the mouse on some
        // text must not do that.
        if arguments.context == Some(EvaluateContext::Hover) {
            refuse!("that is no register, symbol or path");
        }
        let simulation = &mut self.simulation;
        let value = self
            .session
            .evaluate(simulation, expression, EXPRESSION_LINE)?;
        Ok(Body::Evaluated {
            result: display(simulation, value)?.unwrap_or_default(),
            shape: ValueShape::default(),
        })
    }

    pub fn completions(&self, arguments: CompletionsArguments) -> Body {
        let first_column = self.conventions.first_column;
        let units_typed = arguments.column.saturating_sub(first_column);
        let units: Vec<u16> = arguments.text.encode_utf16().take(units_typed).collect();
        let typed = String::from_utf16_lossy(&units);
        let (word_start, candidates) = self.session.complete(&self.simulation.craft, &typed);
        let (before_word, word) = typed.split_at(word_start);
        let item = |label| CompletionItem {
            label,
            start: first_column + before_word.encode_utf16().count(),
            length: word.encode_utf16().count(),
        };
        let targets = candidates.into_iter().map(item).collect();
        Body::Completions { targets }
    }

    /// The path of the variable that the editor shows as `name` under a container.
    pub fn path_of_member(&self, reference: usize, name: &str) -> Result<String> {
        let container = self.container(reference)?;
        let member = container.member(&self.simulation.craft, name)?;
        match member.map(|member| member.content) {
            Some(Content::Variable { path, .. }) => Ok(path),
            _ => refuse!("`{name}` is not a variable"),
        }
    }

    /// The path of the variable that `name` stands for. It is tried as a register and a symbol of
    /// the frame's processor, and then as a path.
    pub fn path_of_name(&self, name: &str, frame_id: Option<u64>) -> Result<Option<String>> {
        let name = name.trim();
        if let Some(frame_id) = frame_id
            && let Some(id) = self.processor_of_frame(frame_id)?
        {
            let path = inspect(&self.simulation, id, |processor| {
                Ok(path_in_processor(processor, name))
            })?;
            if path.is_some() {
                return Ok(path);
            }
        }
        let craft = &self.simulation.craft;
        let handle = craft.handle(name).ok();
        Ok(handle.map(|handle| craft.machine.path_of(handle)))
    }

    /// Gives a container the number by which the editor can ask for its members.
    fn add_container(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    fn container(&self, reference: usize) -> Result<&Container> {
        let container = self.containers.get(reference.wrapping_sub(1));
        container.ok_or_else(|| Error::new("the craft has moved since then"))
    }

    fn describe_member(&mut self, member: Member) -> Result<Variable> {
        let mut variable = Variable {
            name: member.name,
            value: String::new(),
            shape: ValueShape::default(),
            evaluate_name: None,
            memory_reference: None,
        };
        match member.content {
            Content::Group { prefix } => {
                variable.shape.variables_reference =
                    self.add_container(Container::Group { prefix });
            }
            Content::Variable { path, address } => {
                (variable.value, variable.shape) = self.describe_variable(&path)?;
                variable.evaluate_name = Some(path);
                if let Some((processor, address)) = address {
                    variable.memory_reference = Some(self.reference_of(processor, address)?);
                }
            }
        }
        Ok(variable)
    }

    /// A variable's value as text, and its shape. A whole array is shown only by its length.
    fn describe_variable(&mut self, path: &str) -> Result<(String, ValueShape)> {
        let machine = &self.simulation.craft.machine;
        let handle = machine.handle(path)?;
        let variable = machine.variable(handle);
        if let Some(length) = variable.length
            && handle.index().is_none()
        {
            let shape = ValueShape {
                value_type: None,
                variables_reference: self.add_container(Container::Array { path: path.into() }),
                indexed_variables: Some(length),
            };
            return Ok((format!("{length} items"), shape));
        }
        let shape = ValueShape {
            value_type: Some(variable.value_type.to_string()),
            ..ValueShape::default()
        };
        Ok((shown(variable, &machine.peek(handle)), shape))
    }
}

/// The path of a processor's register with this name, or else of the memory at this symbol.
fn path_in_processor(processor: Processor, name: &str) -> Option<String> {
    let register = name.to_lowercase();
    if processor.register(&register).is_some() {
        return Some(format!("{}.{register}", processor.name));
    }
    let address = processor.listing.symbol(name).ok()?;
    processor.path(address.try_into().ok()?, Reference::Operand)
}
