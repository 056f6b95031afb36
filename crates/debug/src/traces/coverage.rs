//! Writes the coverage of flight code as an LCOV tracefile.
//!
//! A label counts as a function. Processors that run the same source are added together. An image with
//! no source is listed by address: its "line" is the address plus one, as lines count from 1.
//!
//! A *tally* has one processor's counts of how often each instruction ran and jumped. Its *listing*
//! has the source lines of its programs. A *patch* is a program that was loaded over another.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use flatsat_base::files::BUILT_IN;
use flatsat_cpu_common::instruments::Count;
use flatsat_executive::symbols::{Listing, Program, Statement};
use flatsat_formats::text::printable;

use super::tally::Tally;

/// The coverage of one source file.
#[derive(Default)]
struct FileCoverage<'a> {
    /// How often each line has run, by its number.
    lines: BTreeMap<usize, u64>,
    labels: BTreeMap<&'a str, LabelCoverage>,
    /// The branches, by line and then by position within the line, as a macro may have several.
    branches: BTreeMap<(usize, usize), BranchCoverage>,
}

struct LabelCoverage {
    line: usize,
    runs: u64,
}

#[derive(Default)]
struct BranchCoverage {
    jumped: u64,
    went_straight_on: u64,
}

/// Writes a record for each source file of the processors' programs.
pub fn write(output: &mut impl Write, tallies: &[(&Listing, &Tally)]) -> io::Result<()> {
    let mut files = BTreeMap::new();
    for (listing, tally) in tallies {
        for program in &listing.programs {
            if program.has_source() {
                add_program(&mut files, program, listing, tally);
            } else {
                let file = files.entry(&program.file).or_default();
                add_image(file, program, listing, tally);
            }
        }
        // Code that was poked into memory has no file, so it stands under its processor's name.
        if listing.programs.is_empty() {
            let file = files.entry(Path::new(&tally.name)).or_default();
            for (&address, count) in &tally.counts {
                file.lines.insert(line_of(address), count.runs);
            }
        }
    }
    for (path, coverage) in files {
        // A built-in file is named as `flatsat init` would write it.
        let path = path.strip_prefix(BUILT_IN).unwrap_or(path);
        writeln!(output, "TN:\nSF:{}", printable(&path.to_string_lossy()))?;
        coverage.write_labels(output)?;
        coverage.write_branches(output)?;
        coverage.write_lines(output)?;
        writeln!(output, "end_of_record")?;
    }
    Ok(())
}

fn add_program<'a>(
    files: &mut BTreeMap<&'a Path, FileCoverage<'a>>,
    program: &'a Program,
    listing: &Listing,
    tally: &Tally,
) {
    for (statement, addresses) in instructions_by_line(program) {
        let Some(source) = program.source_of(statement) else {
            continue;
        };
        let first_address = addresses[0];
        // What ran at the address does not count for this line if a patch lies over it.
        let is_patched = listing.line(first_address) != Some(source);
        let count_at = |address: u32| {
            if is_patched {
                Count::default()
            } else {
                tally.count_at(address)
            }
        };
        let line = source.line;
        let file = files.entry(source.file).or_default();

        let most_runs = addresses
            .iter()
            .map(|&address| count_at(address).runs)
            .max();
        *file.lines.entry(line).or_default() += most_runs.unwrap_or(0);
        if let Some(name) = program.labels.get(&first_address) {
            file.add_label(name, line, count_at(first_address));
        }
        let branches = addresses
            .iter()
            .filter(|address| tally.plan.branches.contains_key(address));
        for (position, &address) in branches.enumerate() {
            file.add_branch(line, position, count_at(address));
        }
    }
}

fn line_of(address: u32) -> usize {
    address as usize + 1
}

/// Adds the instructions of a program that has no source, as far as no patch lies over them.
fn add_image<'a>(
    file: &mut FileCoverage<'a>,
    image: &Program,
    listing: &'a Listing,
    tally: &Tally,
) {
    let has_run = |address: u32| tally.count_at(address).runs > 0;
    // What has not run is decoded onwards from each symbol, and from each instruction that has.
    let mut next_instruction = 0;
    for address in image.extent.ranges().iter().cloned().flatten() {
        let is_instruction = has_run(address)
            || image.code.contains(address)
                && (address >= next_instruction || listing.is_boundary(address));
        if !is_instruction {
            continue;
        }
        let length = tally.lengths.get(&address).copied().unwrap_or(1);
        next_instruction = address.saturating_add(length);
        let is_patched = listing
            .program_at(address)
            .is_none_or(|top| !std::ptr::eq(top, image));
        let count = if is_patched {
            Count::default()
        } else {
            tally.count_at(address)
        };
        let line = line_of(address);
        *file.lines.entry(line).or_default() += count.runs;
        if let Some((name, 0)) = listing.label(address) {
            file.add_label(name, line, count);
        }
        if tally.plan.branches.contains_key(&address) {
            file.add_branch(line, 0, count);
        }
    }
}

/// Each use of a source line that makes code, with the addresses of its instructions. A line that
/// calls a macro can have several instructions.
fn instructions_by_line(program: &Program) -> Vec<(Statement, Vec<u32>)> {
    let mut lines: Vec<(Statement, Vec<u32>)> = Vec::new();
    for (&address, &statement) in &program.statements {
        if !program.code.contains(address) {
            continue;
        }
        match lines.last_mut() {
            Some((last, addresses)) if *last == statement => addresses.push(address),
            _ => lines.push((statement, vec![address])),
        }
    }
    lines
}

impl<'a> FileCoverage<'a> {
    fn add_label(&mut self, name: &'a str, line: usize, count: Count) {
        let label = self.labels.entry(name);
        label.or_insert(LabelCoverage { line, runs: 0 }).runs += count.runs;
    }

    fn add_branch(&mut self, line: usize, position: usize, count: Count) {
        let branch = self.branches.entry((line, position)).or_default();
        branch.jumped += count.jumps;
        branch.went_straight_on += count.runs.saturating_sub(count.jumps);
    }

    fn write_labels(&self, output: &mut impl Write) -> io::Result<()> {
        for (name, label) in &self.labels {
            writeln!(output, "FN:{},{name}", label.line)?;
        }
        for (name, label) in &self.labels {
            writeln!(output, "FNDA:{},{name}", label.runs)?;
        }
        let reached = self.labels.values().filter(|label| label.runs > 0).count();
        writeln!(output, "FNF:{}\nFNH:{reached}", self.labels.len())
    }

    fn write_branches(&self, output: &mut impl Write) -> io::Result<()> {
        let mut ways_taken = 0;
        for ((line, position), branch) in &self.branches {
            let ways = [branch.jumped, branch.went_straight_on];
            for (way, times) in ways.into_iter().enumerate() {
                if ways == [0, 0] {
                    // A dash says that the branch was never reached.
                    writeln!(output, "BRDA:{line},{position},{way},-")?;
                } else {
                    writeln!(output, "BRDA:{line},{position},{way},{times}")?;
                }
                if times > 0 {
                    ways_taken += 1;
                }
            }
        }
        writeln!(output, "BRF:{}\nBRH:{ways_taken}", 2 * self.branches.len())
    }

    fn write_lines(&self, output: &mut impl Write) -> io::Result<()> {
        for (line, runs) in &self.lines {
            writeln!(output, "DA:{line},{runs}")?;
        }
        let reached = self.lines.values().filter(|&&runs| runs > 0).count();
        writeln!(output, "LF:{}\nLH:{reached}", self.lines.len())
    }
}
