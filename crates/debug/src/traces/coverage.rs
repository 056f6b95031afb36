//! Flight-code coverage, as an LCOV tracefile. Processors that run one source are added together.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::tally::Tally;
use flatsat_base::files::BUILT_IN;
use flatsat_executive::symbols::Listing;
use flatsat_formats::text::printable;

#[derive(Default)]
struct File<'a> {
    lines: BTreeMap<usize, u64>,
    /// Each label's line and count.
    labels: BTreeMap<&'a str, (usize, u64)>,
    /// By line, and by place within a macro: how often it jumped, and how often it went straight on.
    branches: BTreeMap<(usize, usize), [u64; 2]>,
}

fn gather<'a>(files: &mut BTreeMap<&'a Path, File<'a>>, listing: &'a Listing, tally: &Tally) {
    for program in &listing.programs {
        let starts: Vec<_> = program
            .statements
            .iter()
            .filter(|(address, _)| program.code.contains(**address))
            .collect();
        // A macro makes several statements of one line.
        for statements in starts.chunk_by(|a, b| a.1 == b.1) {
            let (Some(line), first) = (program.source_of(*statements[0].1), *statements[0].0)
            else {
                continue;
            };
            // A patch may lie over it.
            let is_there = listing.line(first) == Some(line);
            let count = |address: u32| {
                tally
                    .counts
                    .get(address as usize)
                    .copied()
                    .filter(|_| is_there)
                    .unwrap_or_default()
            };
            let file = files.entry(line.file).or_default();
            *file.lines.entry(line.line).or_default() += statements
                .iter()
                .map(|(at, _)| count(**at).runs)
                .max()
                .unwrap_or(0);
            if let Some(label) = program.labels.get(&first) {
                file.labels.entry(label).or_insert((line.line, 0)).1 += count(first).runs;
            }
            let branches = statements
                .iter()
                .filter(|(address, _)| tally.branches.contains_key(address));
            for (place, count) in branches.map(|(address, _)| count(**address)).enumerate() {
                let [jumped, straight] = file.branches.entry((line.line, place)).or_default();
                (*jumped, *straight) = (
                    *jumped + count.jumps,
                    *straight + count.runs.saturating_sub(count.jumps),
                );
            }
        }
    }
}

pub fn write(output: &mut impl Write, tallies: &[(&Listing, &Tally)]) -> io::Result<()> {
    let mut files = BTreeMap::new();
    tallies
        .iter()
        .for_each(|(listing, tally)| gather(&mut files, listing, tally));
    for (
        path,
        File {
            lines,
            labels,
            branches,
        },
    ) in files
    {
        // A built-in file is named as `flatsat init` would write it.
        writeln!(
            output,
            "TN:\nSF:{}",
            printable(
                &path
                    .strip_prefix(BUILT_IN)
                    .unwrap_or(path)
                    .to_string_lossy()
            )
        )?;
        labels
            .iter()
            .try_for_each(|(name, (line, _))| writeln!(output, "FN:{line},{name}"))?;
        labels
            .iter()
            .try_for_each(|(name, (_, runs))| writeln!(output, "FNDA:{runs},{name}"))?;
        writeln!(
            output,
            "FNF:{}\nFNH:{}",
            labels.len(),
            labels.values().filter(|(_, runs)| *runs > 0).count()
        )?;
        for ((line, place), ways) in &branches {
            for (way, taken) in ways.iter().enumerate() {
                writeln!(
                    output,
                    "BRDA:{line},{place},{way},{}",
                    if *ways == [0; 2] {
                        "-".into()
                    } else {
                        taken.to_string()
                    }
                )?;
            }
        }
        let taken = branches
            .values()
            .flatten()
            .filter(|&&taken| taken > 0)
            .count();
        writeln!(output, "BRF:{}\nBRH:{taken}", 2 * branches.len())?;
        lines
            .iter()
            .try_for_each(|(line, runs)| writeln!(output, "DA:{line},{runs}"))?;
        writeln!(
            output,
            "LF:{}\nLH:{}\nend_of_record",
            lines.len(),
            lines.values().filter(|&&runs| runs > 0).count()
        )?;
    }
    Ok(())
}
