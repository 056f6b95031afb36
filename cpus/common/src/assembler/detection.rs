//! Tells from a source's own lines which assembler it was written for.

use std::sync::Arc;

use super::dialect::{Dialect, Syntax};
use super::line::{Fields, Line};
use super::literal::is_radix_mark;
use super::spellings::{Family, families_of};
use super::strings::outside_strings;
use super::{Diagnostic, Target};

/// Returns the syntax of a source for `target`. `lines` are those of the source and of the files
/// that it includes, as the target's own dialect splits them. Fails if the source is for an
/// assembler that is not supported.
pub fn detect(target: &dyn Target, lines: &[Arc<Line>]) -> Result<Syntax, Diagnostic> {
    let any = |is_sign: fn(&Fields) -> bool| lines.iter().any(|line| is_sign(&line.fields()));
    let has = |family: Family| lines.iter().any(|line| is_from(family, &line.fields()));

    if target.dialect() == Dialect::As1750 {
        let is_linked = has(Family::As1750) || any(has_as1750_form);
        return Ok(Syntax::only(if is_linked {
            Dialect::As1750Linked
        } else {
            Dialect::As1750
        }));
    }
    if let Some(line) = lines.iter().find(|line| line.code().starts_with("..")) {
        return Err(Diagnostic {
            location: line.location.clone(),
            message: "the dialect of RCA's own assembler, with `..` before a comment and `;` \
                      between statements, is not supported"
                .into(),
        });
    }

    let (dialect, alternatives): (_, &[_]) = if any(has_pseudosam_form) {
        (Dialect::PseudoSam, &[])
    } else if has(Family::Dotted) {
        // Many assemblers have dotted directives, and most bind their operators much as A18 does.
        if has(Family::Preprocessor) || any(rules_out_pseudosam) {
            (Dialect::Tasm, &[Dialect::A18])
        } else {
            (Dialect::Tasm, &[Dialect::A18, Dialect::PseudoSam])
        }
    } else if has(Family::Riley) || any(is_rcasm_include) {
        (Dialect::Riley, &[])
    } else if has(Family::Preprocessor) || has(Family::NotA18) {
        (Dialect::Riley, &[Dialect::A18])
    } else {
        (target.dialect(), &[])
    };
    Ok(Syntax {
        dialect,
        alternatives,
    })
}

/// Returns the word that would be the line's directive. One that starts with `.` or `#` may stand
/// in column one, where the target's own dialect has taken it for a label.
fn directive(fields: &Fields) -> String {
    let word = match fields.label {
        Some(label) if !fields.has_colon && label.starts_with(['.', '#']) => label,
        _ => fields.operation,
    };
    // Asm/02 writes `.arch=elf2k` with no blank.
    let name = word.split_inclusive('=').next().unwrap_or(word);
    let name = name.strip_suffix('=').filter(|name| !name.is_empty());
    name.unwrap_or(word).to_ascii_uppercase()
}

fn is_from(family: Family, fields: &Fields) -> bool {
    families_of(&directive(fields)).any(|found| found == family)
}

/// Returns whether the line has one of the forms, other than directives, that only as1750 has.
fn has_as1750_form(fields: &Fields) -> bool {
    let code = fields.line.code();
    let has_backquote = outside_strings(code, Dialect::As1750).any(|(_, byte)| byte == b'`');
    let asks_if_defined = fields.operands.to_ascii_uppercase().contains("DEF(");
    has_backquote
        || code.starts_with('#')
        || (fields.operation == "IF" && asks_if_defined)
        || (fields.operation == "EQU" && fields.operands == "*")
}

/// Returns whether the line has a directive of PseudoSam's, `.EQU NAME, VALUE`, or a number such as
/// `H'FF`.
fn has_pseudosam_form(fields: &Fields) -> bool {
    let code = fields.line.code();
    match directive(fields).as_str() {
        ".RS" | ".DRW" | ".COMMAND" | ".SEGMENT" | ".OPDEF" => true,
        ".EQU" | ".SET" if outside_strings(code, Dialect::A18).any(|(_, byte)| byte == b',') => {
            true
        }
        _ => outside_strings(code, Dialect::PseudoSam)
            .take_while(|&(_, byte)| byte != b';')
            .any(|(offset, byte)| byte == b'\'' && is_radix_mark(code, offset)),
    }
}

/// Returns whether the line has a form that PseudoSam lacks, and that TASM has.
fn rules_out_pseudosam(fields: &Fields) -> bool {
    let directive = directive(fields);
    let has_bare_label =
        !fields.has_colon && fields.label.is_some_and(|label| !label.starts_with('.'));
    let is_shared = [".ORG", ".DB", ".DW", ".END", ".PAGE", ".EJECT"].contains(&directive.as_str());
    has_bare_label || (is_from(Family::Dotted, fields) && !is_shared)
}

/// Returns whether the line is `include FILE` from column one, as rcasm has it.
fn is_rcasm_include(fields: &Fields) -> bool {
    let is_include = |label: &str| label.eq_ignore_ascii_case("INCLUDE");
    !fields.has_colon && fields.label.is_some_and(is_include)
}
