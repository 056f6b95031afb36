//! The report as JUnit XML: a test case for each rule, and one for flying to the end.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Report, Violation};
use crate::formats::text::{printable, printable_lines};

const FLOWN_CASE: &str = "flown to the end";

struct Case<'a> {
    name: &'a str,
    /// A line that says why it failed, and the details.
    failure: Option<(String, String)>,
    output: String,
}

impl Report {
    fn cases(&self) -> Vec<Case<'_>> {
        let details =
            |violations: &[&Violation]| violations.iter().map(|violation| violation.to_string()).collect::<String>();
        let mut cases: Vec<_> = (self.rules.iter())
            .map(|name| {
                let own = self.violations.iter().filter(|violation| violation.rule == *name);
                let (waived, standing): (Vec<_>, Vec<_>) = own.partition(|violation| violation.waiver.is_some());
                Case {
                    name,
                    failure: standing.first().map(|first| (first.message.clone(), details(&standing))),
                    output: details(&waived),
                }
            })
            .collect();
        let output = self.warnings.iter().map(|warning| format!("{warning}\n")).collect();
        cases.push(Case {
            name: FLOWN_CASE,
            failure: self.stopped.clone().map(|reason| (reason.clone(), reason)),
            output,
        });
        cases
    }

    pub fn write_junit(&self, sink: impl io::Write) -> io::Result<()> {
        let (cases, suite) = (self.cases(), printable(&self.sequences.join(", ")));
        let (tests, failures) =
            (cases.len().to_string(), cases.iter().filter(|case| case.failure.is_some()).count().to_string());
        let counts = [("name", &*suite), ("tests", &tests), ("failures", &failures), ("errors", "0")];
        let mut writer = Writer::new_with_indent(sink, ' ', 2);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.create_element("testsuites").with_attributes(counts).write_inner_content(|writer| {
            let element = writer.create_element("testsuite").with_attributes(counts);
            element.write_inner_content(|writer| cases.iter().try_for_each(|case| case.write(writer, &suite))).map(drop)
        })?;
        writer.get_mut().write_all(b"\n")
    }
}

impl Case<'_> {
    fn write(&self, writer: &mut Writer<impl io::Write>, suite: &str) -> io::Result<()> {
        let element =
            writer.create_element("testcase").with_attributes([("classname", suite), ("name", &printable(self.name))]);
        let written = element.write_inner_content(|writer| {
            if let Some((message, details)) = &self.failure {
                let failure = writer.create_element("failure").with_attribute(("message", &*printable(message)));
                failure.write_text_content(BytesText::new(&printable_lines(details)))?;
            }
            if !self.output.is_empty() {
                writer
                    .create_element("system-out")
                    .write_text_content(BytesText::new(&printable_lines(&self.output)))?;
            }
            Ok(())
        });
        written.map(drop)
    }
}
