//! A campaign's summary as an HTML page that needs no other file.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *margin* is how far a variable stayed inside a rule's limits, and a *measure* is a value that
//! the campaign records for each run. To *shrink* a run is to find the least of its injected faults
//! and varied values that still break the same rule.

use std::collections::BTreeMap;

use flatsat_formats::html::{page, table, text as escape};

use super::sections::{DISTRIBUTION_HEADINGS, VALUE_DIGITS, distribution_row};
use super::statistics::{Distribution, with_unit};
use super::{BrokenRule, Summary};

/// The distance from one bar of a histogram to the next, in pixels.
const BAR_PITCH: usize = 8;

/// The height of a histogram's tallest bar, in pixels.
const BAR_HEIGHT: u64 = 24;

impl Summary {
    pub(super) fn html(&self) -> String {
        let mut sections = String::new();
        if !self.rules.is_empty() {
            let articles: String = self
                .rules
                .iter()
                .map(|broken| self.broken_rule_html(broken))
                .collect();
            sections += &section("Failures by rule", &articles);
        }
        for contents in self.tables() {
            let rows = contents.rows.into_iter().map(|row| row.map(escape));
            sections += &section(contents.title, &table(contents.headings, rows));
        }
        for (title, distributions) in [("Margins", &self.margins), ("Measures", &self.measures)] {
            if !distributions.is_empty() {
                sections += &section(title, &distributions_table(distributions));
            }
        }
        let body = format!(
            "<main class=\"paper\"><header class=\"verdict {class}\"><h1>{headline}</h1>\
             <p>{subject}</p><p>{rate}</p>\
             <p><code>{file}</code>, campaign <code>{identity}</code>, \
             Flatsat {version}</p></header>\n{sections}</main>",
            class = self.verdict().to_lowercase(),
            headline = self.headline(),
            subject = self.subject_line(|name| format!("<code>{}</code>", escape(name))),
            rate = self.failure_rate_line(),
            file = escape(&self.file),
            identity = self.campaign,
            version = env!("CARGO_PKG_VERSION"),
        );
        let title = format!("{}: {}", self.verdict(), self.file);
        let (extra_style, script) = ("", "");
        page(&title, &body, extra_style, script)
    }

    fn broken_rule_html(&self, broken: &BrokenRule) -> String {
        let mut details = String::new();
        if let Some(timing) = &broken.timing {
            details += &format!("<dt>Timing</dt><dd>{}</dd>", escape(timing));
        }
        if let Some(shrunk) = &broken.shrunk {
            let needs: Vec<String> = shrunk.needs.iter().map(escape).collect();
            details += &format!("<dt>Cause</dt><dd>{}</dd>", needs.join("<br>"));
        }
        format!(
            "<article class=\"finding\"><h3>{rule}: <span>{frequency}</span></h3>\
             <dl><dt>Run {run}</dt><dd>{message}</dd>{details}\
             <dt>Replay</dt><dd><code class=\"whole\">{command}</code></dd></dl></article>\n",
            rule = escape(&broken.rule),
            frequency = broken.frequency(),
            run = broken.example,
            message = escape(broken.message.as_deref().unwrap_or_default()),
            command = escape(self.replay_command(broken)),
        )
    }
}

fn section(title: &str, html: &str) -> String {
    format!("<section><h2>{title}</h2>\n{html}</section>\n")
}

/// The terminal's table of distributions, with a further column of histograms.
fn distributions_table(distributions: &BTreeMap<String, Distribution>) -> String {
    let headings = with_last_column(DISTRIBUTION_HEADINGS, "From least to most");
    let rows = distributions.iter().map(|(name, distribution)| {
        let cells = distribution_row(name, distribution).map(escape);
        with_last_column(cells, histogram_svg(distribution))
    });
    table(headings, rows)
}

fn with_last_column<T: Clone>(cells: [T; 8], last: T) -> [T; 9] {
    std::array::from_fn(|column| cells.get(column).unwrap_or(&last).clone())
}

/// An inline picture: a base line, and on it a bar for each bin.
fn histogram_svg(distribution: &Distribution) -> String {
    let tallest = distribution.histogram.iter().copied().fold(1, u64::max);
    let mut bars = String::new();
    for (bin, count) in distribution.histogram.iter().enumerate() {
        // Rounding up keeps a single run visible.
        let height = (BAR_HEIGHT * count).div_ceil(tallest);
        // A bar is 7 pixels wide, which leaves a gap of 1 before the next.
        bars += &format!("M{} {BAR_HEIGHT}h7v-{height}h-7z", BAR_PITCH * bin);
    }
    let min = escape(with_unit(
        distribution.min,
        VALUE_DIGITS,
        &distribution.unit,
    ));
    let max = escape(with_unit(
        distribution.max,
        VALUE_DIGITS,
        &distribution.unit,
    ));
    // The picture is 24 bars wide, and as high as the tallest bar on a base line of 1 pixel.
    format!(
        "<svg role=\"img\" aria-label=\"Histogram from {min} to {max}\" width=\"192\" \
         height=\"25\" viewBox=\"0 0 192 25\">\
         <path fill=\"var(--accent)\" d=\"M0 24h191v1h-191z{bars}\"/></svg>"
    )
}
