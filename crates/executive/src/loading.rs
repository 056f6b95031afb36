//! The script function `load`, which puts a load module or assembly source into a memory.
//!
//! Either sort of file is read into an *image*: segments of data with their addresses, and symbols.
//! A *unit* is what one address holds, a byte or a 16-bit word. A memory keeps its units in its
//! variable `data`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, files, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_elements::processor::{architecture_of, architectures};
use flatsat_formats::image::{self, ChosenBy, Format, Image, ImageOptions, Segment};
use flatsat_kernel::{Handle, Machine, Value, ValueType};
use rhai::{Engine, Map, NativeCallContext};

use crate::caller::with_simulation;
use crate::scripting::{Fields, calling_script};
use crate::simulation::Simulation;
use crate::symbols::Program;

pub fn register(engine: &mut Engine) {
    let load_with_options = |context: NativeCallContext, memory: &str, file: &str, options: Map| {
        with_simulation(|simulation| {
            let script = calling_script(&context);
            let options = LoadOptions::read(options, &script)?;
            let image = load(simulation, memory, &files::beside(&script, file), options)?;
            let symbols = image.symbols.into_iter();
            Ok(symbols
                .map(|(name, value)| (name.into(), value.into()))
                .collect::<Map>())
        })
    };
    engine.register_fn("load", load_with_options);
    engine.register_fn(
        "load",
        move |context: NativeCallContext, memory: &str, file: &str| {
            load_with_options(context, memory, file, Map::new())
        },
    );
}

/// Loads the whole of an image into a memory.
pub fn load_image(simulation: &mut Simulation, memory: &str, path: &Path) -> Result<()> {
    load(simulation, memory, path, LoadOptions::default())?;
    Ok(())
}

/// The options of the script function `load`.
#[derive(Default)]
struct LoadOptions {
    format: Option<Format>,
    defines: BTreeMap<String, i64>,
    /// A file with more symbols for the image.
    symbol_file: Option<PathBuf>,
    /// The first of the image's addresses to load.
    from: u32,
    /// How many of the image's addresses to load, if not all.
    size: Option<u32>,
    /// The address within the memory at which the image's address `from` is placed.
    at: u32,
}

impl LoadOptions {
    /// Reads the options that `script` has given. A file that they name is found beside it.
    fn read(options: Map, script: &Path) -> Result<Self> {
        let known = ["format", "defines", "symbols", "from", "size", "at"];
        let mut fields = Fields::new(options, &known)?;
        let format = match fields.text("format")? {
            Some(name) => Some(name.parse()?),
            None => None,
        };
        let mut defines = BTreeMap::new();
        for (name, value) in fields.map("defines")? {
            match value.as_int().or(value.as_bool().map(i64::from)) {
                Ok(number) => defines.insert(name.to_string(), number),
                Err(found) => refuse!("`{name}` must be a number, not {found}"),
            };
        }
        Ok(Self {
            format,
            defines,
            from: fields.integer("from")?.unwrap_or(0),
            size: fields.integer("size")?,
            at: fields.integer("at")?.unwrap_or(0),
            symbol_file: fields
                .text("symbols")?
                .map(|name| files::beside(script, name)),
        })
    }

    /// The part of an image that is to be loaded, at the image's addresses.
    fn chosen_part(&self, image: &Image) -> Vec<Segment> {
        match self.size {
            None => image.window(0, self.from, u32::MAX),
            Some(0) => Vec::new(),
            Some(size) => image.window(0, self.from, self.from.saturating_add(size - 1)),
        }
    }
}

/// Loads a file into a memory, and gives the file's image.
fn load(
    simulation: &mut Simulation,
    memory: &str,
    path: &Path,
    options: LoadOptions,
) -> Result<Image> {
    let memory = simulation.craft.full_name(memory);
    let contents = simulation.craft.machine.handle(&format!("{memory}.data"))?;
    let image = read_image(simulation, contents, path, &options)?;

    let chosen = options.chosen_part(&image);
    if chosen.is_empty() {
        refuse!(
            "{} holds nothing at the addresses asked for",
            path.display()
        );
    }
    let mut in_memory = chosen.clone();
    for segment in &mut in_memory {
        segment.address = (segment.address - options.from).saturating_add(options.at);
    }
    let craft = &mut simulation.craft;
    store(&mut craft.machine, &memory, &in_memory).map_err(|error| error.about(path.display()))?;
    craft.add_program(Program::new(
        contents.element(),
        path,
        &image,
        &chosen,
        &in_memory,
    ));
    Ok(image)
}

/// Reads the image for the memory whose variable `data` is `contents`, and shows its warnings.
fn read_image(
    simulation: &mut Simulation,
    contents: Handle,
    path: &Path,
    options: &LoadOptions,
) -> Result<Image> {
    let all_architectures = architectures(&simulation.environment.kinds);
    let candidates =
        possible_architectures(&simulation.craft.machine, contents, &all_architectures);
    let architecture = image::likely_architecture(path, options.format, &candidates)?;
    let image_options = ImageOptions {
        architecture,
        chosen_by: ChosenBy::Memory,
        alternatives: all_architectures,
        format: options.format,
        defines: options.defines.clone(),
    };
    let mut image = image::read(path, &image_options)?;
    if let Some(file) = &options.symbol_file {
        let extra = image::symbols::read(file, architecture)?;
        image.symbols.extend(extra.symbols);
        image.labels.extend(extra.labels);
        simulation.scripts.note_file(file);
    }
    for source in &image.sources {
        simulation.scripts.note_file(source);
    }
    simulation.scripts.note_file(path);
    for warning in &image.warnings {
        simulation.console.warn(warning);
    }
    Ok(image)
}

/// The architectures that a memory's program may be for.
///
/// That is the architecture of the processor that is connected ("spliced") to the memory. A memory
/// may also be loaded before it is connected, or have no processor. Then the candidates are all
/// architectures whose addressable unit (a byte or a 16-bit word) suits the memory's width, and the
/// file decides among them.
fn possible_architectures(
    machine: &Machine,
    contents: Handle,
    all: &[&'static dyn Architecture],
) -> Vec<&'static dyn Architecture> {
    for splice in machine.splices() {
        if splice.sink.element == contents.element()
            && let Some(architecture) = architecture_of(&machine.elements()[splice.source.element])
        {
            return vec![architecture];
        }
    }
    let unit_bits = match machine.variable(contents).value_type {
        ValueType::Unsigned { bits: 9.. } => 16,
        _ => 8,
    };
    let fitting = all
        .iter()
        .filter(|architecture| architecture.unit_bits() == unit_bits);
    fitting.copied().collect()
}

/// Puts segments into a memory at its own addresses, unless any of them does not fit.
pub fn store(machine: &mut Machine, memory: &str, segments: &[Segment]) -> Result<()> {
    let contents = machine.handle(&format!("{memory}.data"))?;
    let size = machine.variable(contents).length.unwrap_or(0);
    let end = segments.iter().map(Segment::end).max().unwrap_or(0);
    if end > size.into() {
        return Err(Error::new(format!(
            "it reaches 0x{:X}, and `{memory}` ends at 0x{:X}",
            end - 1,
            size.saturating_sub(1)
        )));
    }
    for segment in segments {
        let first_unit = machine.handle(&format!("{memory}.data[{}]", segment.address))?;
        let units = segment.units.iter().map(|&unit| unit.into()).collect();
        machine.poke(first_unit, Value::List(units))?;
    }
    Ok(())
}
