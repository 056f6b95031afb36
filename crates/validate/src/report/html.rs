//! The report as a page. All that is signed for is plain HTML; a script draws the timeline and the sequence.

use std::io::{self, BufWriter, Write};
use std::iter::once;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::text::assignments;
use super::{CommandEntry, LimitEntry, Report, Seconds, Verdict, Violation};
use crate::judge::quantity;
use crate::plot::Series;
use flatsat_formats::html::{page, table, text};

/// Violations that are written out. The timeline and the sequence show all.
const LISTED: usize = 3_000;

/// In all the plots together.
const MAX_POINTS: usize = 300_000;

/// What the script gets.
#[derive(Serialize)]
struct Flight<'a> {
    seconds: Seconds,
    commands: &'a [CommandEntry],
    violations: Vec<Json>,
    sources: Vec<Json>,
    plots: Vec<Series<'a>>,
    limits: &'a [LimitEntry],
}

fn code(own: impl std::fmt::Display) -> String {
    format!("<code>{}</code>", text(own))
}

fn terms(terms: impl IntoIterator<Item = (&'static str, Option<String>)>) -> String {
    let terms = terms
        .into_iter()
        .filter_map(|(term, html)| Some(format!("<dt>{term}</dt><dd>{}</dd>", html?)));
    format!("<dl>{}</dl>\n", String::from_iter(terms))
}

impl Report {
    pub fn write_html(&self, mut sink: impl Write) -> io::Result<()> {
        let needs_script =
            |id| format!("<div id=\"{id}\"><p>This part needs JavaScript.</p></div>\n");
        let sections = [
            ("timeline", "Timeline", needs_script("charts")),
            ("violations", "Violations", self.violations_html()),
            ("limits", "Margins", self.limits_html()),
            ("waivers", "Waivers", self.waivers_html()),
            ("warnings", "Warnings", self.warnings_html()),
            ("unchecked", "Not checked", self.gaps_html()),
            ("provenance", "What was flown", self.provenance_html()),
            ("sequence", "Sequence", needs_script("listing")),
        ];
        let links = String::from_iter(
            sections
                .iter()
                .map(|(id, title, _)| format!("<a href=\"#{id}\">{title}</a>")),
        );
        let sections = String::from_iter(sections.iter().map(|(id, title, html)| {
            let html = if html.is_empty() {
                "<p class=\"quiet\">None.</p>"
            } else {
                html
            };
            format!("<section id=\"{id}\"><h2>{title}</h2>\n{html}</section>\n")
        }));
        let body = format!(
            "<main class=\"paper\">\n{}<nav class=\"tools\">{links}<span class=\"grow\"></span>\
             <button id=\"theme\">Light or dark</button></nav>\n{sections}</main>\n\
             <script type=\"application/gzip\" id=\"flight\">{}</script>",
            self.verdict_html(),
            self.packed_flight()?,
        );
        let title = format!(
            "{}: {} on {}",
            self.verdict,
            self.sequences.join(", "),
            self.craft
        );
        let (style, script) = (
            include_str!("../../assets/report.css"),
            include_str!("../../assets/report.js"),
        );
        sink.write_all(page(&title, &body, style, script).as_bytes())
    }

    fn verdict_html(&self) -> String {
        let class = match self.verdict {
            Verdict::Pass => "pass",
            Verdict::Fail => "fail",
            Verdict::Incomplete => "incomplete",
        };
        let sequences = Vec::from_iter(self.sequences.iter().map(code)).join(", ");
        let sequences = if sequences.is_empty() {
            "No sequence".into()
        } else {
            sequences
        };
        let stopped = self
            .stopped
            .iter()
            .map(|reason| format!("<p>The run ended early: {}</p>", text(reason)));
        let incomplete = self
            .incomplete
            .iter()
            .map(|shortfall| format!("<p>Incomplete: {}</p>", text(&shortfall.message)));
        format!(
            "<header class=\"verdict {class}\"><h1>{}</h1><p>{sequences} on {}, for {} s from {}</p>{}</header>\n",
            text(self.summary()),
            code(&self.craft),
            self.simulated_seconds,
            self.start,
            String::from_iter(stopped.chain(incomplete)),
        )
    }

    /// A link to a line of the sequence's listing.
    fn line_html(&self, file: Option<&String>, line: Option<usize>) -> Option<String> {
        let (file, line) = file.zip(line)?;
        let place = text(format_args!("{file}:{line}"));
        let source = self.sequences.iter().position(|own| own == file);
        Some(source.map_or(place.clone(), |source| {
            format!("<a href=\"#line-{source}-{line}\">{place}</a>")
        }))
    }

    fn violation_html(&self, (number, violation): (usize, &Violation)) -> String {
        let Violation {
            rule,
            message,
            file,
            line,
            command,
            values,
            waiver,
            shell,
            ..
        } = violation;
        let line = self.line_html(file.as_ref(), *line).zip(command.as_ref());
        let values = assignments(values);
        let when = format!(
            "<a href=\"#when-{number}\">{}</a>; {}",
            violation.interval(),
            text(violation.calendar())
        );
        let details = terms([
            (
                "Line",
                line.map(|(link, command)| format!("{link} &nbsp;{}", code(command))),
            ),
            ("When", Some(when)),
            (
                "Values",
                (!values.is_empty()).then(|| code(values.join(", "))),
            ),
            (
                "Waiver",
                waiver
                    .as_ref()
                    .map(|it| text(format_args!("{} ({}:{})", it.reason, it.file, it.line))),
            ),
            (
                "Debug",
                shell
                    .as_ref()
                    .map(|command| format!("<code class=\"whole\">{}</code>", text(command))),
            ),
        ]);
        let (class, badge) = match waiver {
            Some(_) => (" waived", " <span class=\"badge warn\">waived</span>"),
            None => ("", ""),
        };
        format!(
            "<article class=\"finding{class}\" id=\"violation-{number}\"><h3>{}: <span>{}</span>{badge}</h3>{details}</article>\n",
            text(rule),
            text(message),
        )
    }

    /// Those that stand come first, so that no number of waivers can push one off the page.
    fn violations_html(&self) -> String {
        let mut all = Vec::from_iter(self.violations.iter().enumerate());
        all.sort_by_key(|(_, violation)| violation.waiver.is_some());
        let more = (all.len() > LISTED).then(|| {
            format!(
                "<p>These are the first {LISTED} of {}. The timeline and <code>--json</code> have all.</p>",
                all.len()
            )
        });
        more.into_iter()
            .chain(
                all.into_iter()
                    .take(LISTED)
                    .map(|it| self.violation_html(it)),
            )
            .collect()
    }

    fn limits_html(&self) -> String {
        let row = |LimitEntry {
                       rule,
                       variable,
                       unit,
                       min,
                       max,
                       worst,
                       time,
                       margin,
                   }: &LimitEntry| {
            let amount = |number: f64| {
                text(quantity(
                    &format!("{number:.5e}").parse().unwrap_or(number).into(),
                    unit,
                ))
            };
            let bounds = [("at least", min), ("at most", max)].into_iter();
            let bounds = Vec::from_iter(
                bounds.filter_map(|(side, bound)| Some(format!("{side} {}", amount((*bound)?)))),
            );
            let state = if *margin >= 0.0 {
                "good\">kept"
            } else {
                "bad\">broken"
            };
            let state = format!("<span class=\"badge {state}</span>");
            [
                text(rule),
                code(variable),
                bounds.join(", "),
                amount(*worst),
                time.to_string(),
                amount(*margin),
                state,
            ]
        };
        let headings = [
            "Rule",
            "Variable",
            "Limit",
            "#Worst value",
            "#At (s)",
            "#Margin",
            "State",
        ];
        if self.limits.is_empty() {
            String::new()
        } else {
            table(headings, self.limits.iter().map(row))
        }
    }

    fn waivers_html(&self) -> String {
        let used = self
            .violations
            .iter()
            .enumerate()
            .filter_map(|(number, it)| {
                Some((
                    it.waiver.as_ref()?,
                    format!(
                        "<a href=\"#when-{number}\">the violation {}</a>",
                        it.interval()
                    ),
                ))
            });
        let unused = self.unused_waivers.iter().map(|it| {
            (
                &it.waiver,
                format!(
                    "<span class=\"badge warn\">unused</span> {}",
                    text(&it.cause)
                ),
            )
        });
        let rows = Vec::from_iter(used.chain(unused).map(|(waiver, accepts)| {
            [
                text(&waiver.rule),
                text(&waiver.reason),
                text(format_args!("{}:{}", waiver.file, waiver.line)),
                accepts,
            ]
        }));
        if rows.is_empty() {
            String::new()
        } else {
            table(["Rule", "Reason", "Where", "Accepts"], rows)
        }
    }

    fn warnings_html(&self) -> String {
        let rows = self.warnings.iter().map(|it| {
            let message = it
                .element
                .as_ref()
                .map(|name| code(name) + ": ")
                .unwrap_or_default()
                + text(&it.message).as_str();
            [
                it.time.to_string(),
                message,
                self.line_html(it.file.as_ref(), it.line)
                    .unwrap_or_default(),
            ]
        });
        if self.warnings.is_empty() {
            String::new()
        } else {
            table(["#At (s)", "Warning", "Line"], rows)
        }
    }

    fn gaps_html(&self) -> String {
        let items = String::from_iter(
            self.gaps()
                .into_iter()
                .map(|gap| format!("<li>{}</li>", text(gap))),
        );
        if items.is_empty() {
            items
        } else {
            format!("<ul>{items}</ul>\n")
        }
    }

    fn provenance_html(&self) -> String {
        let variables = |all| {
            Some(assignments(all))
                .filter(|all| !all.is_empty())
                .map(|all| code(all.join(", ")))
        };
        let about = terms([
            ("Flatsat", Some(self.version.into())),
            ("Digest", Some(code(&self.digest))),
            ("Instructions", Some(self.instructions.to_string())),
            ("Rules", Some(text(self.rules.join(", ")))),
            ("Set at the start", variables(&self.starting_state.set)),
            ("Left at defaults", variables(&self.starting_state.defaults)),
            ("Command", self.command_line.as_ref().map(code)),
        ]);
        let rows = self.ingredients.iter().map(|it| {
            [
                it.roles.join(", "),
                code(it.file.display()),
                it.sha256.as_ref().map_or("none: it is a pipe".into(), code),
            ]
        });
        about + table(["Part", "File", "SHA-256"], rows).as_str()
    }

    /// Compressed, as a long sequence says much the same over and over.
    fn packed_flight(&self) -> io::Result<String> {
        let mut plots = self.plots.clone();
        while plots.iter().map(|plot| plot.points().len()).sum::<usize>()
            > MAX_POINTS.max(16 * plots.len())
        {
            let longest = plots.iter_mut().max_by_key(|plot| plot.points().len());
            longest
                .into_iter()
                .for_each(|plot| plot.thin(plot.points().len() / 2));
        }
        let source = |file: &String| {
            let ingredient = self
                .ingredients
                .iter()
                .find(|it| it.file.to_string_lossy() == *file);
            let mut lines = ingredient.map(|it| it.lines.clone()).unwrap_or_default();
            let needed = self
                .commands
                .iter()
                .filter(|it| it.file == *file)
                .map(|it| it.line);
            lines.resize(
                needed.chain(once(lines.len())).max().unwrap_or(0),
                String::new(),
            );
            json!({ "file": file, "lines": lines })
        };
        let violation = |Violation {
                             rule,
                             start,
                             end,
                             waiver,
                             file,
                             line,
                             ..
                         }: &Violation| json!({ "rule": rule, "start": start, "end": end, "waived": waiver.is_some(), "file": file, "line": line });
        let flight = Flight {
            seconds: self.simulated_seconds,
            commands: &self.commands,
            violations: self.violations.iter().map(violation).collect(),
            sources: self.sequences.iter().map(source).collect(),
            plots: plots.iter().map(|plot| plot.series()).collect(),
            limits: &self.limits,
        };
        let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::new(3)));
        serde_json::to_writer(&mut packer, &flight)?;
        Ok(BASE64_STANDARD.encode(packer.into_inner()?.finish()?))
    }
}
