//! Lists the operations that a source uses without assembling it, to tell which processor it is
//! for.

use std::collections::BTreeSet;

use super::directives::is_directive;
use super::line::{self, IncludedFiles};
use super::{Include, Source, limits};

/// Returns the operation of each line of a source and of the files that it includes, in upper case.
///
/// The directives that every processor has, and the source's own macros, are left out. A file that
/// cannot be included is passed over, as assembling will report it.
pub fn operations(source: &Source, include: &mut Include) -> Vec<String> {
    let mut files = IncludedFiles::new(include);
    let mut unread = vec![line::split_into_lines(source)];
    let mut included = BTreeSet::new();
    let mut macros = BTreeSet::new();
    let mut operations = Vec::new();
    let mut lines_read = 0;
    while lines_read < limits::MAX_LINES
        && let Some(lines) = unread.pop()
    {
        lines_read += lines.len();
        for line in lines.iter() {
            let fields = line.fields();
            match fields.operation {
                "" => {}
                "MACRO" => macros.extend(fields.label.map(str::to_ascii_uppercase)),
                "INCL" | "INCLUDE" => {
                    let name = fields.included_file();
                    if included.insert(name.clone()) {
                        unread.extend(files.open(&line.location.file, &name));
                    }
                }
                directive if is_directive(directive) => {}
                _ => operations.push(fields.operation.to_owned()),
            }
        }
    }
    operations.retain(|operation| !macros.contains(operation));
    operations
}
