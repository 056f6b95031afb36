//! The data from which the script of a report's page draws the timeline and lists the sequences.
//!
//! The page holds it as JSON that is compressed with gzip and encoded in Base64, as a long sequence
//! says much the same over and over.
//!
//! The report is that of a *flight*: one run of command sequences on an emulated craft. A *plot*
//! has one variable's values over time, and to *thin* it is to drop points while keeping its peaks.

use std::io::{self, BufWriter};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{CommandEntry, LimitEntry, Report, Seconds, Violation};
use crate::plot::{Plot, Series};

/// The most points of all the plots together, unless there are very many plots.
const MAX_POINTS: usize = 300_000;

/// However many plots there are, each may have this many points on average.
const MIN_POINTS_PER_PLOT: usize = 16;

/// From 1 to 9. Higher levels take much longer, and save little.
const GZIP_LEVEL: u32 = 3;

#[derive(Serialize)]
struct PageData<'a> {
    seconds: Seconds,
    commands: &'a [CommandEntry],
    violations: Vec<Json>,
    sources: Vec<Json>,
    plots: Vec<Series<'a>>,
    limits: &'a [LimitEntry],
}

impl Report {
    pub(super) fn packed_page_data(&self) -> io::Result<String> {
        let plots = self.thinned_plots();
        let data = PageData {
            seconds: self.simulated_seconds,
            commands: &self.commands,
            violations: self
                .violations
                .iter()
                .map(|violation| self.violation_json(violation))
                .collect(),
            sources: self
                .sequences
                .iter()
                .map(|file| self.source_json(file))
                .collect(),
            plots: plots.iter().map(Plot::series).collect(),
            limits: &self.limits,
        };
        let mut writer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::new(GZIP_LEVEL)));
        serde_json::to_writer(&mut writer, &data)?;
        Ok(BASE64_STANDARD.encode(writer.into_inner()?.finish()?))
    }

    fn violation_json(&self, violation: &Violation) -> Json {
        let mut limits = self.limits.iter();
        let limit = limits.find(|limit| Some(limit.rule_index) == violation.rule_index);
        json!({
            "rule": violation.rule,
            "variable": limit.map(|limit| &limit.variable),
            "start": violation.start,
            "end": violation.end,
            "waived": violation.is_waived(),
            "file": violation.file,
            "line": violation.line,
        })
    }

    /// Halves the longest plot until all fit on a page.
    fn thinned_plots(&self) -> Vec<Plot> {
        let mut plots = self.plots.clone();
        let max_points = MAX_POINTS.max(MIN_POINTS_PER_PLOT * plots.len());
        let length = |plot: &Plot| plot.points().len();
        while plots.iter().map(length).sum::<usize>() > max_points
            && let Some(longest) = plots.iter_mut().max_by_key(|plot| length(plot))
        {
            longest.thin(length(longest) / 2);
        }
        plots
    }

    /// The lines of a sequence. If its text could not be kept, as with a pipe, its commands still
    /// get an empty line each.
    fn source_json(&self, file: &str) -> Json {
        let input = self
            .input_files
            .iter()
            .find(|input| input.path.to_string_lossy() == file);
        let mut lines = input.map(|input| input.lines.clone()).unwrap_or_default();
        for command in &self.commands {
            if command.file == file && command.line > lines.len() {
                lines.resize(command.line, String::new());
            }
        }
        json!({ "file": file, "lines": lines })
    }
}
