//! What all processor elements share: one run loop, and the declaration of an architecture.
//!
//! A processor's *core* is plain data that knows nothing of the kernel. Its element implements
//! [`Processor`] to join the core to ports, and calls [`run`] when it is woken. Its kind is made by
//! [`processor_kind`], so that loaders and debuggers find its [`Architecture`].
//!
//! An instruction is run in one of two ways. Most need only plain memory. They run in a *batch*,
//! interpreted or translated, on the kernel's *window*, which is a direct view of the processor's
//! memory. An instruction that meets a device or a watched address *traps*: the batch stops before
//! it, and it is *stepped*, which means run alone through the element's ports. Translated code can
//! also call a port for the commonest of those accesses, and go on.

mod clock;
mod cost;
mod polling;
mod probed;
mod run;
#[cfg(feature = "translator")]
mod translation;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_cpu_common::Architecture;
use flatsat_kernel::{Blueprint, Context, Declaration, Element, Kind, Options, Registry};
#[cfg(feature = "translator")]
pub use flatsat_translator as translator;

pub use self::clock::CycleClock;
pub use self::probed::Instrumented;
pub use self::run::{Heuristics, run};
#[cfg(feature = "translator")]
pub use self::translation::{FlatWindow, Pages, Ports, SharedTranslator, try_unit_access};

/// Makes the kind of a processor, which takes its name from its architecture.
pub fn processor_kind(
    architecture: &'static dyn Architecture,
    help: &str,
    make: impl Fn(&Options) -> Result<Blueprint> + Send + Sync + 'static,
) -> Kind {
    Kind::new(architecture.name(), help, make).with_interface(architecture)
}

/// The architecture of an element, if its kind was made by [`processor_kind`].
pub fn architecture_of(element: &Declaration) -> Option<&'static dyn Architecture> {
    element.interface().copied()
}

/// The architectures of all the kinds of processor in a registry, in the order of their names.
pub fn architectures(registry: &Registry) -> Vec<&'static dyn Architecture> {
    let kinds = registry.kinds();
    kinds.filter_map(|kind| kind.interface().copied()).collect()
}

/// How far a core has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    /// The cycles that have been run.
    pub cycles: u64,
    /// The instructions that have been run.
    pub instructions: u64,
}

/// The state of a processor's core. It is copied and compared to find polling loops.
pub trait Core: Clone + PartialEq {
    /// How far the core has got.
    fn counts(&self) -> Counts;

    /// Changes the counts and nothing else, to jump over the iterations of a polling loop.
    fn set_counts(&mut self, counts: Counts);
}

/// What the run loop needs to know of a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepReport {
    /// Whether the step read the time, as the read of an on-chip timer does. A loop that does so
    /// may end with no outside event, so it is never jumped over.
    pub has_read_time: bool,
}

/// An element that [`run`] can run.
pub trait Processor: Element {
    /// The type of the processor's core.
    type Core: Core;

    /// About how many host nanoseconds an interpreted instruction takes. The kernel uses the figure
    /// to share work among threads.
    const INSTRUCTION_COST: u64;

    /// The processor's core.
    fn core(&mut self) -> &mut Self::Core;

    /// Where the run loop keeps what it has learnt. It affects only speed, so the element does not
    /// save it with its state.
    fn heuristics(&mut self) -> &mut Heuristics;

    /// The fewest cycles that an instruction takes.
    fn shortest_instruction(&self) -> u64;

    /// The number of cycles that start before an instant. See [`CycleClock::cycles_before`].
    fn cycles_before(&self, time: Nanos) -> u64;

    /// The instant at which an on-chip timer next needs the element's attention. A run ends there.
    fn next_timer(&self) -> Nanos {
        NEVER
    }

    /// Whether the processor has nothing to run until an interrupt or another event comes.
    fn is_waiting(&self) -> bool;

    /// Whether the program has come to its end. If the user has asked to run until the processor
    /// stops, the craft halts when this holds.
    fn has_stopped(&self) -> bool {
        self.is_waiting()
    }

    /// Whether the next thing to do is an instruction, rather than an interrupt or a DMA cycle.
    fn is_running(&self) -> bool;

    /// Runs the instructions that start before cycle `until`, but stops before one that traps.
    fn interpret(&mut self, until: u64, cx: &mut Context);

    /// Has the same effect as [`Processor::interpret`], by way of the translator if there is one.
    /// Translated code may also make accesses that trap, and ends early if they lower
    /// [`Context::limit`].
    fn run_translated(&mut self, until: u64, cx: &mut Context) {
        self.interpret(until, cx);
    }

    /// The processor itself, if its batches can be watched and counted. Otherwise it runs one
    /// instruction at a time while a register is watched, or coverage or a profile is recorded.
    fn instrumented(&mut self) -> Option<&mut dyn Instrumented> {
        None
    }

    /// Runs one instruction, interrupt or DMA cycle through the ports. It must first call
    /// [`Context::begin_instruction`] or [`Context::begin_cycle`].
    fn step(&mut self, cx: &mut Context) -> StepReport;
}
