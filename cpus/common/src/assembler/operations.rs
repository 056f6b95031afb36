//! Lists the operations that a source uses without assembling it, to tell which processor it is
//! for.

use std::collections::BTreeSet;

use super::directives::is_directive;
use super::files::{IncludedFiles, split_into_lines};
use super::spellings::{Family, families_of};
use super::{Dialect, Include, Source, Target};

/// Returns the operation of each line of a source and of the files that it includes, in upper case.
///
/// The directives that every processor has, and the source's own macros, are left out. A file that
/// cannot be included is passed over, as assembling will report it.
pub fn operations(source: &Source, include: &mut Include) -> Vec<String> {
    let mut files = IncludedFiles::new(include, Dialect::A18);
    let mut macros = BTreeSet::new();
    let mut operations = Vec::new();
    for line in files.all_lines(split_into_lines(source, Dialect::A18)) {
        let fields = line.fields();
        // What follows `#ifdef` in column one is no operation, though it is where one would be.
        if let Some(directive) = fields.label.filter(|label| label.starts_with('#')) {
            operations.push(directive.to_ascii_uppercase());
            continue;
        }
        match fields.operation {
            "" => {}
            "MACRO" => {
                // as1750 has the name after the directive.
                let name = fields.label.unwrap_or(fields.operands);
                macros.insert(name.to_ascii_uppercase());
            }
            directive if is_directive(directive) => {}
            _ => operations.push(fields.operation.to_owned()),
        }
    }
    operations.retain(|operation| !macros.contains(operation));
    operations
}

/// Returns whether `name`, in upper case, is a sign that a source is for `target`: one of its
/// instructions, or a directive of one of its dialects.
pub fn is_operation_of(target: &dyn Target, name: &str) -> bool {
    let is_as1750 = target.dialect().is_as1750();
    let is_for_target = |family| match family {
        Family::As1750 => is_as1750,
        Family::Preprocessor | Family::Dotted | Family::Riley => !is_as1750,
        // One of these is `DD`, which is also an instruction of the 1750A.
        Family::NotA18 => false,
    };
    target.knows(name) || target.reserves(name) || families_of(name).any(is_for_target)
}
