//! SeqN, JPL's text form: its steps, directives, blocks and sections.

mod annotations;
mod values;

use std::sync::Arc;

use super::draft::Draft;
use super::scanner::{Scanner, Syntax, read_lines};
use super::tag::Tag;
use super::{Argument, Kind, Step};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

const SYNTAX: Syntax = Syntax {
    comment: '#',
    punctuation: "[]()",
    continues_lines: false,
};

const DIRECTIVES: [&str; 21] = [
    "@ID",
    "@INPUT_PARAMS",
    "@INPUT_PARAMS_BEGIN",
    "@INPUT_PARAMS_END",
    "@LOCALS",
    "@LOCALS_BEGIN",
    "@LOCALS_END",
    "@METADATA",
    "@MODEL",
    "@LOAD_AND_GO",
    "@IMMEDIATE",
    "@HARDWARE",
    "@ACTIVATE",
    "@LOAD",
    "@ENGINE",
    "@EPOCH",
    "@GROUND_BLOCK",
    "@GROUND_EVENT",
    "@NOTE",
    "@REQUEST_BEGIN",
    "@REQUEST_END",
];

pub fn unknown_directive(name: &str) -> Error {
    Error::unknown("directive", name, DIRECTIVES)
}

/// A request whose end has not been read.
struct OpenRequest {
    line: usize,
    tag: Tag,
    name: Arc<str>,
    /// The index of its first step.
    first: usize,
}

struct Reader {
    /// What a step without a tag is, in the present section.
    section: Tag,
    id_line: Option<usize>,
    /// The line that began a block of declarations, and the directive that must end it.
    declarations: Option<(usize, &'static str)>,
    request: Option<OpenRequest>,
    after_step: bool,
    after_load_or_activate: bool,
}

pub fn read(text: &str, draft: &mut Draft) {
    let mut reader = Reader {
        section: Tag::Missing,
        id_line: None,
        declarations: None,
        request: None,
        after_step: false,
        after_load_or_activate: false,
    };
    read_lines(text, &SYNTAX, draft, |scanner, draft| {
        reader.statement(scanner, draft)
    });
    reader.abandon_declarations(draft);
    reader.abandon_request(draft);
}

impl Reader {
    fn statement(&mut self, scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
        if let Some((_, end)) = self.declarations.filter(|_| scanner.peek() != Some('@')) {
            return annotations::declaration(scanner, end == "@INPUT_PARAMS_END", draft);
        }
        let line = scanner.line;
        // A faulty tag is reported last, so that its line still opens a request or owns the lines after it.
        let tag = values::time_tag(scanner, draft);
        let known = tag.clone().unwrap_or_default();
        let outcome = if scanner.eat('@') {
            self.directive(known, scanner, draft)
        } else {
            (self.after_step, self.after_load_or_activate) = (true, false);
            self.command(line, known, scanner, draft)
        };
        tag.and(outcome)
    }

    fn command(
        &self,
        line: usize,
        tag: Option<Tag>,
        scanner: &mut Scanner,
        draft: &mut Draft,
    ) -> Result<()> {
        let name = draft.word(values::name(scanner, "a command's stem")?);
        let args = values::arguments(scanner, draft)?;
        draft.push(Step {
            line,
            tag: self.in_section(tag)?,
            kind: Kind::Command,
            name,
            args,
        });
        Ok(())
    }

    fn in_section(&self, tag: Option<Tag>) -> Result<Tag> {
        match (tag, &self.section) {
            (None, section) => Ok(section.clone()),
            (Some(tag), Tag::Missing) => Ok(tag),
            (Some(_), _) => refuse!(
                "a step after @IMMEDIATE or @HARDWARE takes no time tag; put timed steps first"
            ),
        }
    }

    fn directive(
        &mut self,
        tag: Option<Tag>,
        scanner: &mut Scanner,
        draft: &mut Draft,
    ) -> Result<()> {
        let line = scanner.line;
        let name = format!("@{}", values::name(scanner, "a directive's name")?);
        let directive = name.to_ascii_uppercase();
        if self
            .declarations
            .take_if(|(_, end)| *end == directive)
            .is_some()
        {
            return Ok(());
        }
        self.abandon_declarations(draft);
        let kind = match &*directive {
            "@ACTIVATE" => Kind::Activate(Box::default()),
            "@LOAD" => Kind::Load(Box::default()),
            "@GROUND_BLOCK" => Kind::GroundBlock,
            "@GROUND_EVENT" => Kind::GroundEvent,
            "@NOTE" => Kind::Note,
            "@REQUEST_BEGIN" => return self.begin_request(tag, scanner, draft),
            known if DIRECTIVES.contains(&known) && tag.is_some() => {
                refuse!("{known} takes no time tag")
            }
            known if DIRECTIVES.contains(&known) => {
                return self.untimed_directive(known, scanner, draft);
            }
            _ => {
                let args =
                    values::arguments(scanner, draft).map_err(|_| unknown_directive(&name))?;
                let name = draft.word(&name);
                draft.push(Step {
                    line,
                    tag: tag.unwrap_or(Tag::Missing),
                    kind: Kind::Directive,
                    name,
                    args,
                });
                return Ok(());
            }
        };
        (self.after_step, self.after_load_or_activate) =
            (true, matches!(kind, Kind::Activate(_) | Kind::Load(_)));
        let name = in_parentheses(scanner, draft)?;
        let args = if matches!(kind, Kind::Note) {
            Box::default()
        } else {
            values::arguments(scanner, draft)?
        };
        draft.push(Step {
            line,
            tag: self.in_section(tag)?,
            kind,
            name,
            args,
        });
        Ok(())
    }

    fn untimed_directive(
        &mut self,
        directive: &str,
        scanner: &mut Scanner,
        draft: &mut Draft,
    ) -> Result<()> {
        match directive {
            "@ID" => self.id(scanner, draft)?,
            "@INPUT_PARAMS" | "@LOCALS" => {
                annotations::variable_list(scanner, directive == "@INPUT_PARAMS", draft)?
            }
            "@INPUT_PARAMS_BEGIN" => self.declarations = Some((scanner.line, "@INPUT_PARAMS_END")),
            "@LOCALS_BEGIN" => self.declarations = Some((scanner.line, "@LOCALS_END")),
            "@METADATA" => annotations::metadata(scanner, !self.after_step, draft)?,
            "@MODEL" if !self.after_step => {
                refuse!("@MODEL must follow the step that it describes")
            }
            "@MODEL" => annotations::model(scanner, draft)?,
            "@ENGINE" | "@EPOCH" if !self.after_load_or_activate => {
                refuse!("{directive} must follow an @ACTIVATE or @LOAD step")
            }
            "@ENGINE" => annotations::engine(scanner, draft)?,
            "@EPOCH" => annotations::epoch(scanner, draft)?,
            "@LOAD_AND_GO" => draft.sequence.starts_when_loaded = true,
            "@IMMEDIATE" | "@HARDWARE" => {
                self.abandon_request(draft);
                self.section = if directive == "@IMMEDIATE" {
                    Tag::Immediate
                } else {
                    Tag::Hardware
                };
            }
            "@REQUEST_END" if self.request.is_some() => self.end_request(draft),
            end => refuse!("{end} has no {} before it", end.replace("_END", "_BEGIN")),
        }
        Ok(())
    }

    fn id(&mut self, scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
        if let Some(first) = self.id_line.replace(scanner.line) {
            refuse!("the sequence already has an @ID, in line {first}");
        }
        if scanner.peek().is_some() {
            draft.sequence.id = match values::scalar(scanner, draft)? {
                Argument::String(id) => id.to_string(),
                other => other.to_string(),
            };
        }
        Ok(())
    }

    fn begin_request(
        &mut self,
        tag: Option<Tag>,
        scanner: &mut Scanner,
        draft: &mut Draft,
    ) -> Result<()> {
        self.abandon_request(draft);
        let (line, first) = (scanner.line, draft.sequence.steps.len());
        let (tag, name) = (self.in_section(tag), in_parentheses(scanner, draft));
        let open = OpenRequest {
            line,
            tag: tag.clone().unwrap_or(Tag::Missing),
            name: name.clone().unwrap_or_default(),
            first,
        };
        self.request = Some(open);
        tag.and(name).map(drop)
    }

    fn end_request(&mut self, draft: &mut Draft) {
        if let Some(OpenRequest {
            line,
            tag,
            name,
            first,
        }) = self.request.take()
        {
            let steps = draft.sequence.steps.drain(first..).collect();
            draft.push(Step {
                line,
                tag,
                kind: Kind::Request(steps),
                name,
                args: Box::default(),
            });
        }
    }

    fn abandon_request(&mut self, draft: &mut Draft) {
        if let Some(OpenRequest { line, name, .. }) = self.request.take() {
            draft.complain(
                line,
                Error::new(format!(
                    "the request \"{}\" has no @REQUEST_END",
                    shown(&name)
                )),
            );
        }
    }

    fn abandon_declarations(&mut self, draft: &mut Draft) {
        if let Some((line, end)) = self.declarations.take() {
            draft.complain(
                line,
                Error::new(format!("these declarations have no {end}")),
            );
        }
    }
}

fn in_parentheses(scanner: &mut Scanner, draft: &mut Draft) -> Result<Arc<str>> {
    scanner.expect('(')?;
    let text = values::string(scanner)?;
    scanner.expect(')')?;
    Ok(draft.word(&text))
}
