//! The script function `load`, which puts a load module or assembly source into memory.
//!
//! Either sort of file is read into an *image*: segments of data with their addresses, and symbols.
//! A *unit* is what one address holds, a byte or a 16-bit word. A memory keeps its units in its
//! variable `data`.

mod destination;
mod starting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, files, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_elements::processor::architectures;
use flatsat_formats::image::{self, ChosenBy, Format, Image, ImageOptions, Segment};
use flatsat_kernel::{Machine, Value};
use rhai::{Engine, Map, NativeCallContext};

use self::destination::{Destination, Part};
pub use self::starting::Start;
use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::{Fields, calling_script};
use crate::simulation::Simulation;
use crate::symbols::{Program, pages_of};

pub fn register(engine: &mut Engine) {
    let load_with_options = |context: NativeCallContext, memory: &str, file: &str, options: Map| {
        with_simulation(|simulation| {
            simulation.check_may_change()?;
            let script = calling_script(&context);
            let options = LoadOptions::read(options, &script)?;
            let symbols = load(simulation, memory, &files::beside(&script, file), options)?;
            Ok(symbols
                .into_iter()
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

/// Loads the whole of an image into a memory, or by the addresses of a processor. As it may be a
/// patch, it starts a processor only if that has nothing else to run.
pub fn load_image(simulation: &mut Simulation, destination: &str, path: &Path) -> Result<()> {
    let options = LoadOptions {
        is_patch: true,
        ..LoadOptions::default()
    };
    load(simulation, destination, path, options)?;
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
    from: Option<u32>,
    /// How many of the image's addresses to load, if not all.
    size: Option<u32>,
    /// The address, of the memory or the processor, at which the image's address `from` is placed.
    at: Option<u32>,
    /// Whether the processor is to be given the image's start address, if the script has said.
    start: Option<bool>,
    is_patch: bool,
}

impl LoadOptions {
    /// Reads the options that `script` has given. A file that they name is found beside it.
    fn read(options: Map, script: &Path) -> Result<Self> {
        let known = [
            "format", "defines", "symbols", "from", "size", "at", "start",
        ];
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
            from: fields.integer("from")?,
            size: fields.integer("size")?,
            at: fields.integer("at")?,
            start: fields.flag("start")?,
            is_patch: false,
            symbol_file: fields
                .text("symbols")?
                .map(|name| files::beside(script, name)),
        })
    }

    /// The part of an image that is to be loaded, at the image's addresses.
    fn chosen_part(&self, image: &Image) -> Vec<Segment> {
        let from = self.from.unwrap_or(0);
        match self.size {
            None => image.window(0, from, u32::MAX),
            Some(0) => Vec::new(),
            Some(size) => image.window(0, from, from.saturating_add(size - 1)),
        }
    }

    /// Says where the `chosen` segments of an image go.
    fn parts(
        &self,
        machine: &Machine,
        destination: Destination,
        chosen: Vec<Segment>,
    ) -> Result<Vec<Part>> {
        let from = i64::from(self.from.unwrap_or(0));
        let stated_shift = self.at.map(|at| i64::from(at) - from);
        match destination {
            Destination::Processor(processor) => {
                let shift = stated_shift.unwrap_or(0);
                destination::parts_for_processor(machine, processor, &chosen, shift)
            }
            Destination::Memory(memory) => {
                let shift = match (stated_shift, self.from) {
                    (Some(shift), _) => shift,
                    (None, Some(_)) => -from,
                    (None, None) => destination::shift_into_memory(machine, memory, &chosen),
                };
                Ok(vec![destination::part_in_memory(memory, chosen, shift)])
            }
        }
    }
}

/// Loads a file, and gives its symbols.
fn load(
    simulation: &mut Simulation,
    name: &str,
    path: &Path,
    options: LoadOptions,
) -> Result<BTreeMap<String, i64>> {
    let destination = Destination::find(&simulation.craft, name)?;
    let (mut image, architecture) = read_image(simulation, destination, path, &options)?;
    // The image's labels move with it. Those of a symbol file are the processor's addresses already.
    let mut movable_labels = image.labels.clone();
    if let Some(file) = &options.symbol_file {
        let extra = image::symbols::read(file, architecture)?;
        movable_labels.retain(|name| !extra.symbols.contains_key(name));
        image.symbols.extend(extra.symbols);
        image.labels.extend(extra.labels);
        simulation.scripts.note_file(file);
    }
    let chosen = options.chosen_part(&image);
    if chosen.is_empty() {
        refuse!(
            "{} holds nothing at the addresses asked for",
            path.display()
        );
    }

    let craft = &mut simulation.craft;
    let about_file = |error: Error| error.about(path.display());
    let parts = options.parts(&craft.machine, destination, chosen);
    let parts = parts.map_err(about_file)?;
    let start = Start::of(&image, architecture);
    let later_start = start_processor(craft, destination, architecture, start, &options);
    let later_start = later_start.map_err(about_file)?;
    // Source that is loaded from a stated address was assembled for where it will run, which may be
    // another memory, once the flight code has copied it there.
    let is_linked = !image.lines.is_empty() && options.from.is_some();
    for part in &parts {
        let memory = craft.machine.elements()[part.memory].name.clone();
        store(&mut craft.machine, &memory, &part.in_memory).map_err(about_file)?;
        let mut program = Program::new(part.memory, path, &image, &part.in_image, &part.in_memory);
        program.movable_labels = (!is_linked).then(|| movable_labels.clone());
        program.pages = pages_of(&image, architecture);
        program.start = later_start.clone();
        craft.add_program(program);
    }
    Ok(symbols_as_placed(craft, image.symbols))
}

/// Starts the processor now if it is to be. Otherwise this gives the start that is to be used if the
/// processor turns out to have nothing else to run.
fn start_processor(
    craft: &mut Craft,
    destination: Destination,
    architecture: &dyn Architecture,
    start: Option<Start>,
    options: &LoadOptions,
) -> Result<Option<Start>> {
    let is_usual = architecture.has_loader() && options.at.is_none();
    let processor = match (destination, options.start) {
        (_, Some(false)) => return Ok(None),
        (Destination::Memory(_), Some(true)) => {
            refuse!("only a load by a processor's addresses can start that processor")
        }
        (Destination::Processor(processor), Some(true)) => processor,
        (Destination::Processor(processor), None)
            if is_usual && !options.is_patch && craft.machine.now() == 0 && start.is_some() =>
        {
            processor
        }
        _ => return Ok(start.filter(|_| is_usual)),
    };
    let Some(start) = start else {
        refuse!("it has no start address")
    };
    start.apply(&mut craft.machine, processor)?;
    Ok(None)
}

/// The symbols of the program that was loaded last, with its labels where a processor sees them.
fn symbols_as_placed(craft: &Craft, symbols: BTreeMap<String, i64>) -> BTreeMap<String, i64> {
    let Some(loaded) = craft.programs.last() else {
        return symbols;
    };
    let directory = craft.directory();
    let listings = directory.listings.values();
    let mut latest = listings.filter_map(|listing| listing.programs.first());
    match latest.find(|placed| placed.memory == loaded.memory) {
        Some(placed) => placed.symbols.clone(),
        None => symbols,
    }
}

/// Reads an image and shows its warnings. It also gives the processor that the image is for.
fn read_image(
    simulation: &mut Simulation,
    destination: Destination,
    path: &Path,
    options: &LoadOptions,
) -> Result<(Image, &'static dyn Architecture)> {
    let all_architectures = architectures(&simulation.environment.kinds);
    let machine = &simulation.craft.machine;
    let candidates = destination.possible_architectures(machine, &all_architectures)?;
    let architecture = image::likely_architecture(path, options.format, &candidates)?;
    let image_options = ImageOptions {
        architecture,
        chosen_by: ChosenBy::Memory,
        alternatives: all_architectures,
        format: options.format,
        defines: options.defines.clone(),
    };
    let image = image::read(path, &image_options)?;
    for source in &image.sources {
        simulation.scripts.note_file(source);
    }
    simulation.scripts.note_file(path);
    for warning in &image.warnings {
        simulation.console.warn(warning);
    }
    Ok((image, architecture))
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
