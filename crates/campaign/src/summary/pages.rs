//! The summary as people read it: on a terminal, and as a page.

use std::fmt;

use super::statistics::{Distribution, figure, percent};
use super::{Broken, Cause, Summary};
use crate::shrink::Shrunk;
use flatsat_formats::html::{page, table, text};
use flatsat_formats::text::{aligned, counted};

const SPREAD: [&str; 7] = [
    "Name",
    "#Least",
    "#5 %",
    "#Median",
    "#95 %",
    "#Most",
    "#Run of the least",
];

impl fmt::Display for Shrunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.record.inputs.faults[..], self.from) {
            ([], from) => write!(f, "it needs none of its {}", counted(from, "fault"))?,
            (faults, from) => write!(
                f,
                "it needs {} of its {}: {}",
                faults.len(),
                counted(from, "fault"),
                faults.join(" and ")
            )?,
        }
        f.write_str(if self.is_least { "" } else { "; fewer may do" })
    }
}

/// Columns of text. A heading that begins with `#` is of numbers.
fn columns<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = Vec::from_iter(
        [headings.map(|it| it.trim_start_matches('#').to_lowercase())]
            .into_iter()
            .chain(rows),
    );
    aligned(&rows, |column| headings[column].starts_with('#'))
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect()
}

fn spread_row((name, it): (&String, &Distribution)) -> [String; 7] {
    let [least, p5, median, p95, most] =
        [it.least, it.p5, it.median, it.p95, it.most].map(|number| figure(number, 5));
    [
        name.clone(),
        least,
        p5,
        median,
        p95,
        most,
        it.least_run.to_string(),
    ]
}

fn histogram(
    Distribution {
        histogram,
        least,
        most,
        ..
    }: &Distribution,
) -> String {
    let tallest = histogram.iter().copied().fold(1, u64::max);
    // No run is too rare to be seen.
    let bars = histogram
        .iter()
        .zip(0..)
        .map(|(&count, bin)| format!("M{} 24h7v-{}h-7z", 8 * bin, (24 * count).div_ceil(tallest)));
    let label = format!(
        "Histogram from {} to {}",
        figure(*least, 5),
        figure(*most, 5)
    );
    format!(
        "<svg role=\"img\" aria-label=\"{label}\" width=\"192\" height=\"25\"><path fill=\"var(--accent)\" d=\"M0 24h191v1h-191z{}\"/></svg>",
        String::from_iter(bars)
    )
}

fn cause_rows(causes: &[Cause]) -> impl Iterator<Item = [String; 3]> {
    causes.iter().map(|cause| {
        [
            cause.runs.to_string(),
            cause.example.to_string(),
            cause.message.replace('\n', "; "),
        ]
    })
}

impl Summary {
    fn verdict(&self) -> &'static str {
        match self.failed + self.errors + self.timeouts {
            0 if self.has_passed() => "PASS",
            0 => "INCOMPLETE",
            _ => "FAIL",
        }
    }

    fn headline(&self) -> String {
        // The two counts overlap, so only one is shown.
        let ended_early = if self.not_judged > 0 {
            0
        } else {
            self.ended_before_a_fault
        };
        let others = [
            (self.failed, "failed"),
            (self.incomplete, "incomplete"),
            (self.errors, "had an error"),
            (self.timeouts, "passed their limit"),
            (self.missing, "not flown"),
            (
                self.not_judged,
                "not judged, as a drawn fault fell after the end",
            ),
            (ended_early, "ended before a fault was due"),
        ];
        let others = others
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!(", {count} {what}"));
        format!(
            "{}: {} of {} runs passed{}",
            self.verdict(),
            self.passed,
            self.runs,
            String::from_iter(others)
        )
    }

    fn rate(&self) -> String {
        let rate = self.failure_rate;
        if rate.of == 0 {
            return "No run was judged".into();
        }
        format!(
            "Failure rate {}; {} to {} at 95 % confidence",
            percent(rate.share()),
            percent(rate.low),
            percent(rate.high)
        )
    }

    fn replay(
        &self,
        Broken {
            rule,
            example,
            shrunk,
            ..
        }: &Broken,
    ) -> String {
        let shrink = shrunk
            .as_ref()
            .map(|_| format!(" --shrink {}", shlex::try_quote(rule).unwrap_or_default()));
        format!(
            "flatsat campaign {} --replay {example}{}",
            self.file,
            shrink.unwrap_or_default()
        )
    }

    fn suspect_rows(&self) -> impl Iterator<Item = [String; 3]> {
        let rate = |it: super::Rate| format!("{} of {} ({})", it.count, it.of, percent(it.share()));
        self.suspects
            .iter()
            .map(move |it| [it.input.clone(), rate(it.with), rate(it.without)])
    }

    pub(super) fn html(&self) -> String {
        let finding = |broken @ Broken {
                           rule,
                           rate,
                           example,
                           message,
                           shrunk,
                       }: &Broken| {
            let shrunk = shrunk
                .as_ref()
                .map(|it| format!("<dt>Shrunk</dt><dd>{}</dd>", text(it)))
                .unwrap_or_default();
            format!(
                "<article class=\"finding\"><h3>{}: <span>{}, {rate}</span></h3><dl><dt>Run {example}</dt><dd>{}</dd>\
                 {shrunk}<dt>Replay</dt><dd><code class=\"whole\">{}</code></dd></dl></article>\n",
                text(rule),
                counted(rate.count as usize, "run"),
                text(message.as_deref().unwrap_or_default()),
                text(self.replay(broken)),
            )
        };
        let spreads = |all: &std::collections::BTreeMap<String, Distribution>| {
            let row = |entry: (&String, &Distribution)| {
                let (cells, chart) = (spread_row(entry).map(text), histogram(entry.1));
                std::array::from_fn(|column| cells.get(column).unwrap_or(&chart).clone())
            };
            table::<8>(
                std::array::from_fn(|column| *SPREAD.get(column).unwrap_or(&"From least to most")),
                all.iter().map(row),
            )
        };
        let sections = [
            (
                "Failures by rule",
                self.rules.is_empty(),
                self.rules.iter().map(finding).collect(),
            ),
            (
                "Runs with no report",
                self.causes.is_empty(),
                table(CAUSES, cause_rows(&self.causes).map(|row| row.map(text))),
            ),
            (
                "Warnings",
                self.warnings.is_empty(),
                table(
                    WARNINGS,
                    cause_rows(&self.warnings).map(|row| row.map(text)),
                ),
            ),
            (
                "Not checked",
                self.unchecked.is_empty(),
                table(
                    UNCHECKED,
                    cause_rows(&self.unchecked).map(|row| row.map(text)),
                ),
            ),
            (
                "Inputs that go with failing",
                self.suspects.is_empty(),
                table(SUSPECTS, self.suspect_rows().map(|row| row.map(text))),
            ),
            ("Margins", self.margins.is_empty(), spreads(&self.margins)),
            (
                "Measures",
                self.measures.is_empty(),
                spreads(&self.measures),
            ),
        ];
        let sections = sections.into_iter().filter(|(_, is_empty, _)| !is_empty);
        let body = format!(
            "<main class=\"paper\"><header class=\"verdict {}\"><h1>{}</h1><p>{}</p><p><code>{}</code>, campaign <code>{}</code>, \
             Flatsat {}</p></header>\n{}</main>",
            self.verdict().to_lowercase(),
            self.headline(),
            self.rate(),
            text(&self.file),
            self.campaign,
            env!("CARGO_PKG_VERSION"),
            String::from_iter(
                sections.map(|(title, _, html)| format!(
                    "<section><h2>{title}</h2>\n{html}</section>\n"
                ))
            ),
        );
        page(&format!("{}: {}", self.verdict(), self.file), &body, "", "")
    }
}

const CAUSES: [&str; 3] = ["#Runs", "#First", "Cause"];
const WARNINGS: [&str; 3] = ["#Runs", "#First", "Warning"];
const UNCHECKED: [&str; 3] = ["#Runs", "#First", "What"];
const SUSPECTS: [&str; 3] = ["Input", "#Fail with it", "#Fail otherwise"];

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.headline(), self.rate())?;
        for broken @ Broken {
            rule,
            rate,
            example,
            message,
            shrunk,
        } in &self.rules
        {
            writeln!(
                f,
                "\n{rule}: {}, {rate}\n  run {example}: {}",
                counted(rate.count as usize, "run"),
                message.as_deref().unwrap_or_default()
            )?;
            shrunk
                .iter()
                .try_for_each(|shrunk| writeln!(f, "  {shrunk}"))?;
            writeln!(f, "  {}", self.replay(broken))?;
        }
        let sections = [
            (
                "Runs with no report",
                self.causes.is_empty(),
                columns(CAUSES, cause_rows(&self.causes)),
            ),
            (
                "Warnings",
                self.warnings.is_empty(),
                columns(WARNINGS, cause_rows(&self.warnings)),
            ),
            (
                "Not checked",
                self.unchecked.is_empty(),
                columns(UNCHECKED, cause_rows(&self.unchecked)),
            ),
            (
                "Inputs that go with failing",
                self.suspects.is_empty(),
                columns(SUSPECTS, self.suspect_rows()),
            ),
            (
                "Margins",
                self.margins.is_empty(),
                columns(SPREAD, self.margins.iter().map(spread_row)),
            ),
            (
                "Measures",
                self.measures.is_empty(),
                columns(SPREAD, self.measures.iter().map(spread_row)),
            ),
        ];
        sections
            .iter()
            .filter(|(_, is_empty, _)| !is_empty)
            .try_for_each(|(title, _, rows)| write!(f, "\n{title}\n{rows}"))
    }
}
