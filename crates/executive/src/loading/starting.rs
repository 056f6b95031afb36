//! Starts a processor where its load module says, with the module's page registers.

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_formats::image::Image;
use flatsat_kernel::{ElementId, Machine};
use serde::{Deserialize, Serialize};

use crate::craft::Craft;
use crate::symbols::Listing;

/// Where a processor takes its first instruction after a reset.
const RESET_ADDRESS: u32 = 0;

/// How a load module asks to be started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// The value for each register, the program counter last.
    registers: Vec<(String, u32)>,
}

impl Start {
    /// What an image asks for, if anything.
    pub(crate) fn of(image: &Image, architecture: &dyn Architecture) -> Option<Self> {
        let mut registers = Vec::new();
        for setting in &image.registers {
            registers.push((setting.register.clone(), setting.value));
        }
        if let Some(address) = image.start {
            registers.push((architecture.board().start_register.into(), address));
        }
        (!registers.is_empty()).then_some(Self { registers })
    }

    /// Sets the registers, unless the processor lacks one that matters.
    pub(crate) fn apply(&self, machine: &mut Machine, processor: ElementId) -> Result<()> {
        let name = &machine.elements()[processor].name;
        let mut pokes = Vec::new();
        for (register, value) in &self.registers {
            match machine.handle(&format!("{name}.{register}")) {
                Ok(handle) => pokes.push((handle, *value)),
                // A processor with no page registers does what one that maps a page to itself does.
                Err(_) if register.ends_with(&format!("_pages[{value}]")) => {}
                Err(_) => refuse!(
                    "the module sets `{register}`, which `{name}` lacks; it needs expanded memory"
                ),
            }
        }
        for (handle, value) in pokes {
            machine.poke(handle, value.into())?;
        }
        Ok(())
    }
}

impl Craft {
    /// Before the craft first runs, starts each processor that has nothing to run at its reset
    /// address, and whose memory holds a module that says where to start. One that has a boot
    /// program is left to that.
    pub(crate) fn start_loaded_modules(&mut self) -> Result<()> {
        let has_start = self.programs.iter().any(|program| program.start.is_some());
        if self.machine.now() > 0 || !has_start {
            return Ok(());
        }
        for (&processor, listing) in &self.directory().listings {
            let mut programs = listing.programs.iter();
            if let Some(program) = programs.find(|program| program.start.is_some())
                && let Some(start) = &program.start
                && self.has_nothing_to_run(processor, listing)?
            {
                start
                    .apply(&mut self.machine, processor)
                    .map_err(|error| error.about(program.file.display()))?;
            }
        }
        Ok(())
    }

    fn has_nothing_to_run(&self, processor: ElementId, listing: &Listing) -> Result<bool> {
        let elements = self.machine.elements();
        let is_zero = |path: String| -> Result<bool> {
            Ok(self.machine.peek(self.machine.handle(&path)?).integer() == 0)
        };
        let counter = listing.architecture.program_counter();
        let mut programs = listing.programs.iter();
        let has_boot_program = programs.any(|program| program.extent.contains(RESET_ADDRESS));
        if has_boot_program || !is_zero(format!("{}.{counter}", elements[processor].name))? {
            return Ok(false);
        }
        match listing.target(RESET_ADDRESS) {
            Some((element, _)) if elements[element].memory_size().is_none() => Ok(false),
            Some((memory, own)) => is_zero(format!("{}.data[{own}]", elements[memory].name)),
            None => Ok(true),
        }
    }
}
