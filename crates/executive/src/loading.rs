//! `load`: a load module or assembly source into a memory.

use std::collections::BTreeMap;
use std::path::Path;

use rhai::{Engine, Map, NativeCallContext};

use super::symbols::Program;
use crate::caller::with_simulation;
use crate::scripting::Fields;
use crate::scripting::calling_script;
use crate::simulation::Simulation;
use flatsat_base::{Error, Result, files};
use flatsat_formats::image::{self, Cpu, ImageOptions, Segment};
use flatsat_kernel::{Machine, Value, ValueType};

pub fn register(engine: &mut Engine) {
    let with_options = |context: NativeCallContext, memory: &str, file: &str, options: Map| {
        with_simulation(|simulation| {
            let script = calling_script(&context);
            load(
                simulation,
                memory,
                &files::beside(&script, file),
                &script,
                options,
            )
        })
    };
    engine.register_fn("load", with_options);
    engine.register_fn(
        "load",
        move |context: NativeCallContext, memory: &str, file: &str| {
            with_options(context, memory, file, Map::new())
        },
    );
}

/// Loads the whole of an image into a memory.
pub fn load_image(simulation: &mut Simulation, memory: &str, path: &Path) -> Result<()> {
    load(simulation, memory, path, path, Map::new()).map(drop)
}

/// Gives the image's symbols. A file in the options is found beside `script`.
fn load(
    simulation: &mut Simulation,
    memory: &str,
    path: &Path,
    script: &Path,
    options: Map,
) -> Result<Map> {
    let mut fields = Fields::new(
        options,
        &["format", "defines", "symbols", "from", "size", "at"],
    )?;
    let format = fields
        .text("format")?
        .map(|name| name.parse())
        .transpose()?;
    let mut defines = BTreeMap::new();
    for (name, value) in fields.map("defines")? {
        let number = value.as_int().or(value.as_bool().map(i64::from));
        defines.insert(
            name.to_string(),
            number
                .map_err(|found| Error::new(format!("`{name}` must be a number, not {found}")))?,
        );
    }
    let (from, size, at): (Option<u32>, Option<u32>, Option<u32>) = (
        fields.integer("from")?,
        fields.integer("size")?,
        fields.integer("at")?,
    );

    let memory = simulation.craft.full_name(memory);
    let cpu = cpu_of(&simulation.craft.machine, &memory)?;
    let mut image = image::read(
        path,
        &ImageOptions {
            cpu,
            format,
            defines,
        },
    )?;
    if let Some(file) = fields
        .text("symbols")?
        .map(|name| files::beside(script, name))
    {
        let own = image::symbols::read(&file, cpu)?;
        image.symbols.extend(own.symbols);
        image.labels.extend(own.labels);
        simulation.scripts.note_file(&file);
    }
    image
        .sources
        .iter()
        .map(|file| file.as_path())
        .chain([path])
        .for_each(|file| simulation.scripts.note_file(file));
    image
        .warnings
        .iter()
        .for_each(|warning| simulation.console.warn(warning));
    let first = from.unwrap_or(0);
    let taken = image.window(
        0,
        first,
        size.map_or(u32::MAX, |size| {
            first.saturating_add(size).saturating_sub(1)
        }),
    );
    let mut segments = taken.clone();
    if segments.is_empty() || size == Some(0) {
        return Err(Error::new(format!(
            "{} holds nothing at the addresses asked for",
            path.display()
        )));
    }
    for segment in &mut segments {
        segment.address = (segment.address - first).saturating_add(at.unwrap_or(0));
    }
    let craft = &mut simulation.craft;
    store(&mut craft.machine, &memory, &segments).map_err(|error| error.about(path.display()))?;
    let memory = craft.machine.handle(&format!("{memory}.data"))?.element();
    craft.add_program(Program::new(memory, path, &image, &taken, &segments));
    Ok(image
        .symbols
        .into_iter()
        .map(|(name, value)| (name.into(), value.into()))
        .collect())
}

/// The processor whose addresses are as wide as the memory's.
fn cpu_of(machine: &Machine, memory: &str) -> Result<Cpu> {
    Ok(
        match machine
            .variable(machine.handle(&format!("{memory}.data"))?)
            .value_type
        {
            ValueType::Unsigned { bits: 9.. } => Cpu::Mil1750a,
            _ => Cpu::Cdp1802,
        },
    )
}

/// Puts segments into a memory, unless any of them does not fit.
pub fn store(machine: &mut Machine, memory: &str, segments: &[Segment]) -> Result<()> {
    let size = machine
        .variable(machine.handle(&format!("{memory}.data"))?)
        .length
        .unwrap_or(0);
    if let Some(end) = segments
        .iter()
        .map(Segment::end)
        .max()
        .filter(|&end| end > size.into())
    {
        return Err(Error::new(format!(
            "it reaches 0x{:X}, and `{memory}` ends at 0x{:X}",
            end - 1,
            size.saturating_sub(1)
        )));
    }
    segments.iter().try_for_each(|segment| {
        let units = segment.units.iter().map(|&unit| unit.into()).collect();
        machine.poke(
            machine.handle(&format!("{memory}.data[{}]", segment.address))?,
            Value::List(units),
        )
    })
}
