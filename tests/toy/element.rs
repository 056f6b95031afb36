//! The toy processor as an element: its kind, its port and variables, and its side of the run loop.
//!
//! The toy processor is a made-up 32-bit one, which shows how to add a processor to Flatsat. An
//! *element* is one part of a craft, and a *kind* is a type of element that scripts can create. The
//! kernel wakes an element at the time for which it has set its timer.
//!
//! Most instructions run on a `PagedWindow`, which is direct access to plain memory. An access that
//! the window cannot serve *traps*, and `step` then runs that one instruction through the port.

use flatsat::Result;
use flatsat::kernel::time::{NEVER, Nanos};
use flatsat::kernel::{
    Access, AccessSize, Blueprint, ByteOrder, Context, Data, Element, FULL_SPAN, Kind, PagedWindow,
    Port, PortId, ValueType, Variable, from_data, to_data,
};
use flatsat::processor::{
    self, Core, Counts, CycleClock, Heuristics, Processor, StepReport, processor_kind,
};

use crate::architecture::Toy32;
use crate::cpu::{Cpu, Memory};

const MEMORY: PortId = 0;

pub fn kind() -> Kind {
    processor_kind(&Toy32, "A toy processor with 32-bit addresses", |options| {
        let element = Toy32Element {
            cpu: Cpu::default(),
            clock: CycleClock::new(options.period("clock")?),
            heuristics: Heuristics::default(),
            #[cfg(feature = "translator")]
            translator: Default::default(),
        };
        Ok(Blueprint::new(element)
            // The bus is 32 bits wide.
            .ports([Port::master("memory", 32, FULL_SPAN, "The memory bus").required()])
            .variables(variables())
            .processor(MEMORY))
    })
    .option("clock", "1 MHz", "The rate of instructions")
}

/// Every processor has `cycles` and `instructions`. The flag `idle` is optional.
fn variables() -> [Variable; 5] {
    const WORD: ValueType = ValueType::Unsigned { bits: 32 };
    let count = |toy: &Toy32Element, _| toy.cpu.instructions;
    [
        Variable::new("r", WORD, "The registers", |toy: &Toy32Element, at| {
            toy.cpu.registers[at.index]
        })
        .array(8),
        Variable::new(
            "pc",
            WORD,
            "The program counter",
            |toy: &Toy32Element, _| toy.cpu.pc,
        )
        .writable(|toy: &mut Toy32Element, _, value| toy.cpu.pc = value.integer() as u32),
        Variable::new(
            "idle",
            ValueType::FLAG,
            "Stopped by HALT",
            |toy: &Toy32Element, _| toy.cpu.is_halted,
        ),
        Variable::new("cycles", ValueType::Integer, "Cycles run", count),
        Variable::new(
            "instructions",
            ValueType::Integer,
            "Instructions run",
            count,
        ),
    ]
}

#[derive(Clone)]
struct Toy32Element {
    cpu: Cpu,
    // A cycle lasts one period of the clock.
    clock: CycleClock<1>,
    // The run loop keeps here what it learns about the program, which affects only speed.
    heuristics: Heuristics,
    #[cfg(feature = "translator")]
    translator: processor::SharedTranslator<processor::translator::Translator>,
}

impl Toy32Element {
    fn set_timer(&self, cx: &mut Context) {
        if self.cpu.is_halted {
            cx.wake_at(NEVER);
        } else {
            cx.wake_at(self.clock.start_of(self.cpu.instructions));
        }
    }
}

impl Element for Toy32Element {
    fn start(&mut self, cx: &mut Context) {
        // The next cycle starts at the clock's next tick, with a delay of 0 ticks.
        self.clock.restart(self.cpu.instructions, cx.now(), 0);
        self.set_timer(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        processor::run(self, cx);
        self.set_timer(cx);
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&(&self.cpu, self.clock))
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        (self.cpu, self.clock) = from_data(state)?;
        self.heuristics = Heuristics::default();
        Ok(())
    }
}

impl Core for Cpu {
    fn counts(&self) -> Counts {
        Counts {
            cycles: self.instructions,
            instructions: self.instructions,
        }
    }

    fn set_counts(&mut self, counts: Counts) {
        self.instructions = counts.instructions;
    }
}

impl Processor for Toy32Element {
    type Core = Cpu;

    // This is about how many host nanoseconds an interpreted instruction takes.
    const INSTRUCTION_COST: u64 = 5;

    fn core(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    fn heuristics(&mut self) -> &mut Heuristics {
        &mut self.heuristics
    }

    // Every instruction takes one cycle.
    fn shortest_instruction(&self) -> u64 {
        1
    }

    fn cycles_before(&self, time: Nanos) -> u64 {
        self.clock.cycles_before(time)
    }

    fn is_waiting(&self) -> bool {
        self.cpu.is_halted
    }

    fn is_running(&self) -> bool {
        !self.cpu.is_halted
    }

    fn interpret(&mut self, until: u64, cx: &mut Context) {
        self.cpu.run(&mut cx.paged_window(), until);
    }

    #[cfg(feature = "translator")]
    fn run_translated(&mut self, until: u64, cx: &mut Context) {
        self.translator.run_on_pages(
            TranslatedPorts,
            &self.clock,
            cx,
            |translator, pages, thresholds| translator.run(&mut self.cpu, pages, until, thresholds),
        );
    }

    fn step(&mut self, cx: &mut Context) -> StepReport {
        let time = self.clock.start_of(self.cpu.instructions);
        cx.begin_instruction(self, time, self.cpu.pc, self.cpu.instructions);
        self.cpu.step(&mut Pins { cx });
        StepReport::default()
    }
}

/// Plain memory, on which most instructions run.
impl Memory for PagedWindow<'_> {
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]> {
        PagedWindow::read(self, address)
    }

    fn write(&mut self, address: u32, word: [u8; 4]) -> Option<()> {
        PagedWindow::write(self, address, word).then_some(())
    }
}

/// The memory port, which reaches devices and watched addresses too, and never traps.
struct Pins<'a, 'b> {
    cx: &'a mut Context<'b>,
}

/// An access to an instruction, which has 8 bytes, or to a word of data, which has 4.
fn access(address: u32, bytes: usize) -> Access {
    let size = if bytes == 8 {
        AccessSize::Eight
    } else {
        AccessSize::Four
    };
    Access {
        address,
        size,
        order: ByteOrder::Big,
    }
}

impl Memory for Pins<'_, '_> {
    fn read<const N: usize>(&mut self, address: u32) -> Option<[u8; N]> {
        let value = self.cx.read_sized(MEMORY, access(address, N));
        value.to_be_bytes().last_chunk().copied()
    }

    fn write(&mut self, address: u32, word: [u8; 4]) -> Option<()> {
        let value = u32::from_be_bytes(word);
        self.cx
            .write_sized(MEMORY, access(address, word.len()), value.into());
        Some(())
    }
}

/// The memory port, as translated code reaches it.
#[cfg(feature = "translator")]
struct TranslatedPorts;

#[cfg(feature = "translator")]
impl processor::Ports for TranslatedPorts {
    fn access(request: &processor::translator::PortAccess, cx: &mut Context) -> Option<u64> {
        // Translated code asks only for words of data.
        let word = access(request.address, size_of::<u32>());
        match request.written {
            Some(value) => {
                cx.write_sized(MEMORY, word, value);
                Some(value)
            }
            None => Some(cx.read_sized(MEMORY, word)),
        }
    }
}
