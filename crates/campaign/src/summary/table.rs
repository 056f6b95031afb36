//! The results as CSV, in the order of their runs.

use std::io::BufWriter;

use crate::inputs::as_text;
use crate::store::{Store, TABLE};
use crate::{Campaign, Record};
use flatsat_base::Result;
use flatsat_base::files::{Destination, cannot_write};
use flatsat_formats::text::as_cell;

pub fn write(campaign: &Campaign, store: &Store, margins: &[&String]) -> Result<()> {
    let (path, definition) = (store.folder.join(TABLE), &campaign.definition);
    let mut writer = csv::Writer::from_writer(BufWriter::new(Destination::open(&path)?));
    let mut put = |cells: Vec<String>| {
        writer
            .write_record(cells.iter().map(|cell| as_cell(cell)))
            .map_err(|cause| cannot_write(&path, &cause.into()))
    };
    let groups = [
        ("set", Vec::from_iter(definition.set.keys())),
        ("poke", Vec::from_iter(definition.poke.keys())),
        ("margins", margins.to_vec()),
        ("measures", Vec::from_iter(definition.measures.keys())),
    ];
    let named = groups
        .iter()
        .flat_map(|(group, names)| names.iter().map(move |name| format!("{group}.{name}")));
    put([
        "run",
        "verdict",
        "digest",
        "stopped",
        "broken",
        "sequences",
        "faults",
        "seed",
        "jitter",
    ]
    .map(String::from)
    .into_iter()
    .chain(named)
    .chain(["incomplete", "not_judged", "warnings"].map(String::from))
    .collect())?;
    for record in store.records(0..campaign.runs) {
        let Record {
            run,
            verdict,
            digest,
            stopped,
            broken,
            inputs,
            margins,
            measures,
            incomplete,
            not_judged,
            warnings,
            ..
        } = record?;
        let shortfalls = Vec::from_iter(incomplete.into_iter().map(|shortfall| shortfall.message));
        let warnings = Vec::from_iter(warnings.iter().map(ToString::to_string));
        let margins = margins
            .into_iter()
            .filter_map(|(name, margin)| Some((name, margin?.into())))
            .collect();
        let values = groups
            .iter()
            .zip([&inputs.set, &inputs.poke, &margins, &measures])
            .flat_map(|((_, names), values)| {
                names.iter().map(|&name| {
                    values
                        .get(name)
                        .filter(|it| !it.is_null())
                        .map(as_text)
                        .unwrap_or_default()
                })
            });
        let own = [
            run.to_string(),
            verdict.name().into(),
            digest.unwrap_or_default(),
            stopped.unwrap_or_default(),
        ];
        put(own
            .into_iter()
            .chain([broken, inputs.sequences, inputs.faults].map(|it| it.join("; ")))
            .chain([inputs.seed.to_string(), inputs.jitter.unwrap_or_default()])
            .chain(values)
            .chain([
                shortfalls.join("; "),
                not_judged.to_string(),
                warnings.join("; "),
            ])
            .collect())?;
    }
    let flushed = writer.into_inner().map_err(|cause| cause.into_error());
    flushed
        .and_then(|buffer| buffer.into_inner()?.commit())
        .map_err(|cause| cannot_write(&path, &cause))
}
