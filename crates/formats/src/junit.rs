//! Writes test results as JUnit XML, the format that CI servers read.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::text::{printable, printable_lines};

/// How a test ended.
pub enum Outcome {
    /// The test ran, and found nothing wrong.
    Passed,
    /// The test ran and failed. The fields are a one-line message, and the details.
    Failed(String, String),
    /// The test could not be run, for the reason given.
    Error(String),
}

/// One `<testcase>` of a suite.
pub struct Case {
    /// The test's name.
    pub name: String,
    /// How the test ended.
    pub outcome: Outcome,
    /// What the test printed.
    pub output: String,
    /// How long the test took on the host, if that was measured.
    pub seconds: Option<f64>,
}

/// Writes a document that holds one suite of test cases.
pub fn write(suite_name: &str, cases: &[Case], sink: impl Write) -> io::Result<()> {
    let failures = cases
        .iter()
        .filter(|case| matches!(case.outcome, Outcome::Failed(..)));
    let errors = cases
        .iter()
        .filter(|case| matches!(case.outcome, Outcome::Error(_)));
    let suite_name = printable(suite_name);
    let attributes = [
        ("name", suite_name.as_str()),
        ("tests", &cases.len().to_string()),
        ("failures", &failures.count().to_string()),
        ("errors", &errors.count().to_string()),
    ];

    let mut writer = Writer::new_with_indent(sink, ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all_suites = writer
        .create_element("testsuites")
        .with_attributes(attributes);
    all_suites.write_inner_content(|writer| {
        let suite = writer
            .create_element("testsuite")
            .with_attributes(attributes);
        suite.write_inner_content(|writer| {
            for case in cases {
                write_case(writer, &suite_name, case)?;
            }
            Ok(())
        })?;
        Ok(())
    })?;
    writer.get_mut().write_all(b"\n")
}

fn write_case(writer: &mut Writer<impl Write>, suite_name: &str, case: &Case) -> io::Result<()> {
    let mut element = writer
        .create_element("testcase")
        .with_attribute(("classname", suite_name))
        .with_attribute(("name", printable(&case.name).as_str()));
    if let Some(seconds) = case.seconds {
        element = element.with_attribute(("time", format!("{seconds:.3}").as_str()));
    }
    element.write_inner_content(|writer| {
        match &case.outcome {
            Outcome::Passed => {}
            Outcome::Failed(message, details) => {
                write_problem(writer, "failure", message, details)?
            }
            Outcome::Error(message) => write_problem(writer, "error", message, message)?,
        }
        if !case.output.is_empty() {
            let output = printable_lines(&case.output);
            writer
                .create_element("system-out")
                .write_text_content(BytesText::new(&output))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Writes a `<failure>` or an `<error>`.
fn write_problem(
    writer: &mut Writer<impl Write>,
    tag: &str,
    message: &str,
    details: &str,
) -> io::Result<()> {
    writer
        .create_element(tag)
        .with_attribute(("message", printable(message).as_str()))
        .write_text_content(BytesText::new(&printable_lines(details)))?;
    Ok(())
}
