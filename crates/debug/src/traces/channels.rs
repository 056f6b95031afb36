//! The channels of a trace. A *channel* is one thing that is traced: a processor's instructions, a
//! bus's messages, the accesses to some addresses, or one value of a variable.
//!
//! A *pattern* is a name that the user gave, such as `cpu.r` or `power`, and `every` is the user's
//! period of sampling. A variable that *drifts* changes with no event, as a count of cycles does,
//! so only sampling sees its changes.

use flatsat_base::{Result, refuse};
use flatsat_executive::Craft;
use flatsat_kernel::{Addresses, Variable};

use super::Choice;
use crate::selection::{Pattern, chosen};

/// The most variables in a trace. Each is looked at whenever its element changes.
const MAX_VARIABLES: usize = 4_096;

pub struct Channel {
    /// The path or the addresses, as the trace shows them.
    pub name: String,
    pub carries: Carries,
}

/// What a channel carries.
pub enum Carries {
    Instructions { address_bits: u32 },
    Messages,
    Accesses { address_bits: u32, value_bits: u32 },
    Variable(Variable),
}

/// A channel for each variable, and each item of an array, that `choice` names.
pub fn variable_channels(craft: &Craft, choice: &Choice) -> Result<Vec<Channel>> {
    let mut patterns = Vec::new();
    for text in &choice.variables {
        patterns.push(Pattern::new(craft, text)?);
    }

    let mut channels = Vec::new();
    for element in craft.machine.elements() {
        for variable in element.variables() {
            let path = format!("{}.{}", element.name, variable.name);
            let items = traced_items(&patterns, choice, variable, &path)?;
            add_channels(&mut channels, variable, &path, &items)?;
        }
    }

    for (pattern, text) in patterns.iter().zip(&choice.variables) {
        let has_channel = channels.iter().any(|channel| {
            let path = channel.name.split('[').next().unwrap_or_default();
            pattern.choose(path).is_some()
        });
        if !has_channel || is_memory(craft, text) {
            refuse!(
                "`{text}` has nothing that can be traced whole; of a memory, name a range such as \
                 `ram.data[0..16]`"
            );
        }
    }
    Ok(channels)
}

/// The items of one variable that the patterns choose.
///
/// A pattern that names a whole group, such as an element, leaves out the contents of memories,
/// which are traced only if a pattern names them singly. A counter that runs by itself must be
/// sampled: with no `every`, a group leaves it out, and a pattern that names it singly is refused.
fn traced_items(
    patterns: &[Pattern],
    choice: &Choice,
    variable: &Variable,
    path: &str,
) -> Result<Addresses> {
    let mut single_patterns = patterns.iter().filter(|pattern| pattern.is_single());
    if variable.drifts && choice.every.is_none() {
        if single_patterns.any(|pattern| pattern.choose(path).is_some()) {
            refuse!(
                "`{path}` changes with time itself, so it needs a period at which to sample it: \
                 give `every`"
            );
        }
        return Ok(Addresses::default());
    }
    if variable.is_contents() {
        Ok(chosen(single_patterns, path))
    } else {
        Ok(chosen(patterns, path))
    }
}

fn add_channels(
    channels: &mut Vec<Channel>,
    variable: &Variable,
    path: &str,
    items: &Addresses,
) -> Result<()> {
    let length = variable.length.unwrap_or(1);
    let indices = items.ranges().iter().cloned().flatten();
    for index in indices.take_while(|&index| index < length) {
        if channels.len() == MAX_VARIABLES {
            refuse!(
                "a trace is limited to {MAX_VARIABLES} variables: of a memory, choose a range or \
                 trace its accesses"
            );
        }
        let name = match variable.length {
            Some(_) => format!("{path}[{index}]"),
            None => path.to_owned(),
        };
        let carries = Carries::Variable(variable.clone());
        channels.push(Channel { name, carries });
    }
    Ok(())
}

/// Whether `name` is a whole memory, which is too large to be traced without a range.
fn is_memory(craft: &Craft, name: &str) -> bool {
    let machine = &craft.machine;
    let element = machine.element(name);
    element.is_ok_and(|id| machine.elements()[id].memory_size().is_some())
}
