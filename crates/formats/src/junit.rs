//! JUnit XML, as CI servers read it.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::text::{printable, printable_lines};

pub enum Outcome {
    Passed,
    /// With a line that says why, and the details.
    Failed(String, String),
    /// It could not be run.
    Error(String),
}

pub struct Case {
    pub name: String,
    pub outcome: Outcome,
    pub output: String,
    pub seconds: Option<f64>,
}

pub fn write(suite: &str, cases: &[Case], sink: impl io::Write) -> io::Result<()> {
    let count = |is_counted: fn(&Outcome) -> bool| {
        cases
            .iter()
            .filter(|it| is_counted(&it.outcome))
            .count()
            .to_string()
    };
    let (failures, errors) = (
        count(|it| matches!(it, Outcome::Failed(..))),
        count(|it| matches!(it, Outcome::Error(_))),
    );
    let (suite, tests) = (printable(suite), cases.len().to_string());
    let counts = [
        ("name", &*suite),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
    ];
    let mut writer = Writer::new_with_indent(sink, ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer
        .create_element("testsuites")
        .with_attributes(counts)
        .write_inner_content(|writer| {
            let element = writer.create_element("testsuite").with_attributes(counts);
            element
                .write_inner_content(|writer| {
                    cases.iter().try_for_each(|case| case.write(writer, &suite))
                })
                .map(drop)
        })?;
    writer.get_mut().write_all(b"\n")
}

impl Case {
    fn write(&self, writer: &mut Writer<impl io::Write>, suite: &str) -> io::Result<()> {
        let (name, time) = (
            printable(&self.name),
            self.seconds.map(|seconds| format!("{seconds:.3}")),
        );
        let attributes = [("classname", suite), ("name", &name)]
            .into_iter()
            .chain(time.as_deref().map(|it| ("time", it)));
        let trouble = match &self.outcome {
            Outcome::Passed => None,
            Outcome::Failed(message, details) => Some(("failure", message, details)),
            Outcome::Error(message) => Some(("error", message, message)),
        };
        let written = writer
            .create_element("testcase")
            .with_attributes(attributes)
            .write_inner_content(|writer| {
                if let Some((tag, message, details)) = trouble {
                    let element = writer
                        .create_element(tag)
                        .with_attribute(("message", &*printable(message)));
                    element.write_text_content(BytesText::new(&printable_lines(details)))?;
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
