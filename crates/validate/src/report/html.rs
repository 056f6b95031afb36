//! A report as an HTML page that needs no other file.
//!
//! All that a reviewer signs for is plain HTML. A script draws only the timeline and the listing of
//! the sequences, from the data in [`html_data`](super::html_data). In a table's headings, `#`
//! marks a column of numbers.
//!
//! The report is that of a *flight*: one run of command sequences on an emulated craft, under its
//! flight rules. A *waiver* is the user's written acceptance of one violation of a rule.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use flatsat_formats::html::{page, table, text as escape};
use flatsat_kernel::Value;

use super::margins::{MarginRow, Standing};
use super::text::assignments;
use super::{Report, Verdict, Violation, WaiverEntry};

const STYLE: &str = include_str!("../../assets/report.css");
const SCRIPT: &str = include_str!("../../assets/report.js");

/// The most violations that are written out. The timeline and the listing show all.
const MAX_LISTED_VIOLATIONS: usize = 3_000;

struct Section {
    /// The target of the links to the section.
    id: &'static str,
    title: &'static str,
    /// Empty if the section has nothing to say.
    html: String,
}

/// A list of terms, each with its description.
#[derive(Default)]
struct DescriptionList {
    items: String,
}

impl DescriptionList {
    fn add(&mut self, term: &str, html: impl Display) {
        self.items += &format!("<dt>{term}</dt><dd>{html}</dd>");
    }

    /// Adds nothing if there are no variables.
    fn add_variables(&mut self, term: &str, variables: &BTreeMap<String, Value>) {
        if !variables.is_empty() {
            self.add(term, code(assignments(variables).join(", ")));
        }
    }

    fn into_html(self) -> String {
        format!("<dl>{}</dl>\n", self.items)
    }
}

fn code(text: impl Display) -> String {
    format!("<code>{}</code>", escape(text))
}

/// The element that the page's script fills.
fn script_placeholder(id: &str) -> String {
    format!("<div id=\"{id}\"><p>This part needs JavaScript.</p></div>\n")
}

fn table_unless_empty<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: Vec<[String; COLUMNS]>,
) -> String {
    if rows.is_empty() {
        String::new()
    } else {
        table(headings, rows)
    }
}

impl Report {
    /// Writes the report as a page with a timeline. It has plots and the hashes of files only if
    /// the flight was asked to [keep them](crate::FlightSpec::keeps_plots).
    pub fn write_html(&self, mut sink: impl Write) -> io::Result<()> {
        let mut links = String::new();
        let mut sections = String::new();
        for Section { id, title, html } in self.sections() {
            let html = if html.is_empty() {
                "<p class=\"quiet\">None.</p>"
            } else {
                &html
            };
            links += &format!("<a href=\"#{id}\">{title}</a>");
            sections += &format!("<section id=\"{id}\"><h2>{title}</h2>\n{html}</section>\n");
        }
        let header = self.header_html();
        let data = self.packed_page_data()?;
        let body = format!(
            "<main class=\"paper\">\n{header}<nav class=\"tools\">{links}\
             <span class=\"grow\"></span><button id=\"theme\">Light or dark</button></nav>\n\
             {sections}</main>\n<script type=\"application/gzip\" id=\"flight\">{data}</script>"
        );
        let title = format!(
            "{}: {} on {}",
            self.verdict,
            self.sequences.join(", "),
            self.craft
        );
        sink.write_all(page(&title, &body, STYLE, SCRIPT).as_bytes())
    }

    fn sections(&self) -> Vec<Section> {
        let section = |id, title, html| Section { id, title, html };
        vec![
            section("timeline", "Timeline", script_placeholder("charts")),
            section("violations", "Violations", self.violations_html()),
            section("limits", "Margins", self.margins_html()),
            section("waivers", "Waivers", self.waivers_html()),
            section("warnings", "Warnings", self.warnings_html()),
            section("unchecked", "Not checked", self.unchecked_html()),
            section("provenance", "What was flown", self.provenance_html()),
            section("sequence", "Sequence", script_placeholder("listing")),
        ]
    }

    fn header_html(&self) -> String {
        let class = match self.verdict {
            Verdict::Pass => "pass",
            Verdict::Fail => "fail",
            Verdict::Incomplete => "incomplete",
        };
        let mut sequences: Vec<String> = self.sequences.iter().map(code).collect();
        if sequences.is_empty() {
            sequences.push("No sequence".into());
        }
        let mut html = format!(
            "<header class=\"verdict {class}\"><h1>{}</h1><p>{} on {}, for {} s from {}</p>",
            escape(self.headline()),
            sequences.join(", "),
            code(&self.craft),
            self.simulated_seconds,
            self.start,
        );
        if let Some(reason) = &self.stopped {
            html += &format!("<p>The run ended early: {}</p>", escape(reason));
        }
        for shortfall in &self.incomplete {
            html += &format!("<p>Incomplete: {}</p>", escape(&shortfall.message));
        }
        html + "</header>\n"
    }

    /// `file:line`, as a link into the listing if the file is a sequence.
    fn line_html(&self, file: &str, line: usize) -> String {
        let label = escape(format_args!("{file}:{line}"));
        match self.sequences.iter().position(|sequence| sequence == file) {
            Some(index) => format!("<a href=\"#line-{index}-{line}\">{label}</a>"),
            None => label,
        }
    }

    fn violations_html(&self) -> String {
        let mut numbered: Vec<(usize, &Violation)> = self.violations.iter().enumerate().collect();
        // Waived violations come last, so that no number of them can push another off the page.
        numbered.sort_by_key(|(_, violation)| violation.is_waived());
        let mut html = String::new();
        if numbered.len() > MAX_LISTED_VIOLATIONS {
            html += &format!(
                "<p>These are the first {MAX_LISTED_VIOLATIONS} of {}. The timeline and \
                 <code>--json</code> have all.</p>",
                numbered.len()
            );
        }
        for (number, violation) in numbered.into_iter().take(MAX_LISTED_VIOLATIONS) {
            html += &self.violation_html(number, violation);
        }
        html
    }

    /// `number` is the violation's position in the report, by which links name it.
    fn violation_html(&self, number: usize, violation: &Violation) -> String {
        let mut details = DescriptionList::default();
        if let (Some(file), Some(line), Some(command)) =
            (&violation.file, violation.line, &violation.command)
        {
            details.add(
                "Line",
                format!("{} &nbsp;{}", self.line_html(file, line), code(command)),
            );
        }
        let interval = violation.interval();
        let date = escape(violation.date_and_clock());
        details.add(
            "When",
            format!("<a href=\"#when-{number}\">{interval}</a>; {date}"),
        );
        if let Some(timing) = &violation.timing {
            details.add("Timing", escape(&timing.message));
        }
        details.add_variables("Values", &violation.values);
        if let Some(waiver) = &violation.waiver {
            details.add(
                "Waiver",
                escape(format_args!(
                    "{} ({}:{})",
                    waiver.reason, waiver.file, waiver.line
                )),
            );
        }
        if let Some(command) = &violation.shell {
            details.add(
                "Debug",
                format!("<code class=\"whole\">{}</code>", escape(command)),
            );
        }
        let (class, badge) = if violation.is_waived() {
            (
                "finding waived",
                " <span class=\"badge warn\">waived</span>",
            )
        } else {
            ("finding", "")
        };
        format!(
            "<article class=\"{class}\" id=\"violation-{number}\">\
             <h3>{rule}: <span>{message}</span>{badge}</h3>{details}</article>\n",
            rule = escape(&violation.rule),
            message = escape(&violation.message),
            details = details.into_html(),
        )
    }

    fn margins_html(&self) -> String {
        let headings = [
            "Rule",
            "Variable or time",
            "Limit",
            "#Worst value",
            "#At (s)",
            "#Margin",
            "State",
        ];
        let rows = self.margin_rows().into_iter().map(margin_cells);
        table_unless_empty(headings, rows.collect())
    }

    fn waivers_html(&self) -> String {
        let mut rows = Vec::new();
        for (number, violation) in self.violations.iter().enumerate() {
            if let Some(waiver) = &violation.waiver {
                let interval = violation.interval();
                let link = format!("<a href=\"#when-{number}\">the violation {interval}</a>");
                rows.push(waiver_row(waiver, link));
            }
        }
        for unused in &self.unused_waivers {
            let cause = escape(&unused.cause);
            let explanation = format!("<span class=\"badge warn\">unused</span> {cause}");
            rows.push(waiver_row(&unused.waiver, explanation));
        }
        table_unless_empty(["Rule", "Reason", "Where", "Accepts"], rows)
    }

    fn warnings_html(&self) -> String {
        let mut rows = Vec::new();
        for warning in &self.warnings {
            let message = match &warning.element {
                Some(element) => format!("{}: {}", code(element), escape(&warning.message)),
                None => escape(&warning.message),
            };
            let line = match (&warning.file, warning.line) {
                (Some(file), Some(line)) => self.line_html(file, line),
                _ => String::new(),
            };
            rows.push([warning.time.to_string(), message, line]);
        }
        table_unless_empty(["#At (s)", "Warning", "Line"], rows)
    }

    fn unchecked_html(&self) -> String {
        let mut items = String::new();
        for message in self.unchecked_messages() {
            items += &format!("<li>{}</li>", escape(message));
        }
        if items.is_empty() {
            items
        } else {
            format!("<ul>{items}</ul>\n")
        }
    }

    fn provenance_html(&self) -> String {
        let mut facts = DescriptionList::default();
        facts.add("Flatsat", self.version);
        facts.add("Digest", code(&self.digest));
        facts.add("Instructions", self.instructions);
        facts.add("Rules", escape(self.rules.join(", ")));
        facts.add_variables("Set at the start", &self.starting_state.set);
        facts.add_variables("Left at defaults", &self.starting_state.defaults);
        if let Some(command_line) = &self.command_line {
            facts.add("Command", code(command_line));
        }
        let mut rows = Vec::new();
        for input in &self.input_files {
            let hash = match &input.sha256 {
                Some(hash) => code(hash),
                None => "none: it is a pipe".into(),
            };
            rows.push([input.role_names(), code(input.path.display()), hash]);
        }
        facts.into_html() + table(["Part", "File", "SHA-256"], rows).as_str()
    }
}

fn margin_cells(row: MarginRow) -> [String; 7] {
    let tone = match row.standing {
        Standing::Kept => "good",
        Standing::Waived => "warn",
        Standing::Broken => "bad",
    };
    [
        escape(row.rule),
        code(row.subject),
        escape(row.bounds),
        escape(row.worst),
        row.time.to_string(),
        escape(row.margin),
        format!(
            "<span class=\"badge {tone}\">{}</span>",
            row.standing.word()
        ),
    ]
}

fn waiver_row(waiver: &WaiverEntry, what_it_accepts: String) -> [String; 4] {
    [
        escape(&waiver.rule),
        escape(&waiver.reason),
        escape(format_args!("{}:{}", waiver.file, waiver.line)),
        what_it_accepts,
    ]
}
