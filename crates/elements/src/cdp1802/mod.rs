//! The RCA CDP1802 processor as an element.
//!
//! The *core* is the processor's registers and instruction logic, which know nothing of ports. This
//! element joins the core to the craft. Most instructions run on the *window*, a direct view of the
//! memory. Those that reach a device or a watched address are *stepped*: run singly, through the
//! ports.

mod control;
mod instrumented;
mod pins;
#[cfg(feature = "translator")]
mod translated;
mod variables;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_cdp1802::{CLOCKS_PER_CYCLE, Cdp1802, Cpu, FlatMemory, RESET_CLOCKS, Step};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, FaultKind, Kind, Message, PortId, from_data, to_data,
};
use serde::{Deserialize, Serialize};

use self::control::{Control, StateCode};
use self::pins::{CLEAR, DMA_IN, DMA_OUT, EF1, EF4, INTERRUPT, MEMORY, Pins, Q, WAIT};
use crate::processor::{
    self, Core, Counts, CycleClock, Heuristics, Processor, StepReport, processor_kind,
};

/// The number that is reported for an interrupt. The 1802 has only one.
const ONLY_INTERRUPT: u16 = 0;

/// The kind `cdp1802`.
pub fn kind() -> Kind {
    processor_kind(&Cdp1802, "An RCA CDP1802 processor", |options| {
        let element = Cdp1802Element {
            cpu: Cpu::default(),
            clock: CycleClock::new(options.period("clock")?),
            control: Control::default(),
            heuristics: Heuristics::default(),
            #[cfg(feature = "translator")]
            translator: Default::default(),
        };
        Ok(Blueprint::new(element)
            .ports(pins::ports())
            .variables(variables::variables())
            .processor(MEMORY))
    })
    .option(
        "clock",
        "1.6128 MHz",
        "The clock's frequency; a machine cycle is 8 clocks",
    )
}

#[derive(Clone)]
struct Cdp1802Element {
    cpu: Cpu,
    clock: CycleClock<CLOCKS_PER_CYCLE>,
    control: Control,
    /// What the run loop has learnt about the program. It affects only speed.
    heuristics: Heuristics,
    #[cfg(feature = "translator")]
    translator: processor::SharedTranslator<flatsat_cdp1802::Translator>,
}

/// The part of the element that is saved.
#[derive(Serialize, Deserialize)]
struct State {
    cpu: Cpu,
    clock: CycleClock<CLOCKS_PER_CYCLE>,
    #[serde(default, skip_serializing_if = "Control::is_default")]
    control: Control,
}

impl Cdp1802Element {
    /// The number of cycles that have run by `now`. The core does not count the cycles that it
    /// spends waiting in `IDL`, so those are worked out from the clock.
    fn cycles_at(&self, now: Nanos) -> u64 {
        if self.cpu.idle {
            self.cpu.cycles.max(self.clock.cycles_before(now))
        } else {
            self.cpu.cycles
        }
    }

    /// Puts the `word` of a message on the input `port`. It gives `None`, and does nothing, if that
    /// is CLEAR or WAIT.
    #[inline]
    fn set_input(&mut self, port: PortId, word: u64) -> Option<()> {
        match port {
            INTERRUPT => self.cpu.interrupt = word != 0,
            DMA_IN => self.cpu.dma_in = Some(word as u8),
            DMA_OUT => self.cpu.dma_out = true,
            EF1..=EF4 => self.cpu.ef[port - EF1] = word != 0,
            _ => return None,
        }
        Some(())
    }

    /// Asks to be woken for the next cycle, unless the processor is waiting.
    #[inline]
    fn set_timer(&mut self, cx: &mut Context) {
        if self.is_waiting() {
            cx.wake_at(NEVER);
            return;
        }
        let cycles = self.cycles_at(cx.now());
        cx.stats().idle_cycles += cycles - self.cpu.cycles;
        self.cpu.cycles = cycles;
        cx.wake_at(self.clock.start_of(cycles));
    }
}

impl Core for Cpu {
    #[inline]
    fn counts(&self) -> Counts {
        Counts {
            cycles: self.cycles,
            instructions: self.instructions,
        }
    }

    fn set_counts(&mut self, counts: Counts) {
        self.cycles = counts.cycles;
        self.instructions = counts.instructions;
    }
}

impl Processor for Cdp1802Element {
    type Core = Cpu;

    /// About how many host nanoseconds an interpreted instruction takes.
    const INSTRUCTION_COST: u64 = 3;

    #[inline]
    fn core(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    #[inline]
    fn heuristics(&mut self) -> &mut Heuristics {
        &mut self.heuristics
    }

    /// An instruction is a fetch cycle and at least one execute cycle.
    #[inline]
    fn shortest_instruction(&self) -> u64 {
        2
    }

    #[inline]
    fn cycles_before(&self, time: Nanos) -> u64 {
        self.clock.cycles_before(time)
    }

    #[inline]
    fn is_waiting(&self) -> bool {
        // Even an idle processor must lower SC0 and SC1 when their cycle is over.
        let is_idle = self.cpu.idle && !self.cpu.has_request() && self.control.state_code.is_none();
        is_idle || self.control.mode.is_held()
    }

    #[inline]
    fn has_stopped(&self) -> bool {
        self.cpu.idle
    }

    #[inline]
    fn is_running(&self) -> bool {
        self.cpu.is_running() && self.control.state_code.is_none()
    }

    #[inline]
    fn interpret(&mut self, until: u64, cx: &mut Context) {
        let (bytes, traps) = cx.window::<u8>();
        if let (Some(bytes), Some(traps)) = (bytes.first_chunk_mut(), traps.first_chunk()) {
            self.cpu.run(&mut FlatMemory { bytes, traps }, until);
        }
    }

    #[cfg(feature = "translator")]
    #[inline]
    fn run_translated(&mut self, until: u64, cx: &mut Context) {
        let ports = translated::TranslatedPorts;
        self.translator
            .run_on_window(ports, &self.clock, cx, |translator, window, thresholds| {
                translator.run(&mut self.cpu, window, until, thresholds)
            });
    }

    #[inline]
    fn instrumented(&mut self) -> Option<&mut dyn processor::Instrumented> {
        Some(self)
    }

    #[inline]
    fn step(&mut self, cx: &mut Context) -> StepReport {
        let address = u32::from(self.cpu.pc());
        let q_before = self.cpu.q;
        let time = self.clock.start_of(self.cpu.cycles);
        if self.control.state_code.is_some() && !self.cpu.has_request() {
            // This step takes no time. It lets devices see the end of a DMA or interrupt cycle
            // before they see anything of the next instruction.
            cx.begin_cycle(time, None);
            self.clear_state_code(cx);
            return StepReport::default();
        }
        if self.cpu.idle || self.cpu.has_request() {
            // An idle, DMA or interrupt cycle is reported as part of no instruction.
            cx.begin_cycle(time, None);
        } else {
            cx.begin_instruction(self, time, address, self.cpu.instructions);
        }
        match self.cpu.step(&mut Pins { cx }) {
            Step::Instruction if self.cpu.q != q_before => cx.drive(Q, Message::level(self.cpu.q)),
            Step::Illegal => cx.fault(FaultKind::IllegalInstruction, address, || {
                "illegal opcode 68".into()
            }),
            Step::DmaIn => {
                self.show_state_code(StateCode::Dma, cx);
                // The answer says only that the byte has been stored, so its word is unused.
                cx.send(DMA_IN, Message::Word(0));
            }
            Step::DmaOut(byte) => {
                self.show_state_code(StateCode::Dma, cx);
                cx.send(DMA_OUT, Message::Word(byte.into()));
            }
            Step::Interrupt => {
                self.show_state_code(StateCode::Interrupt, cx);
                cx.took_interrupt(ONLY_INTERRUPT, address);
            }
            Step::Instruction | Step::Idle => {}
        }
        cx.take_own_message(|port, word| self.set_input(port, word));
        StepReport::default()
    }
}

impl Element for Cdp1802Element {
    fn start(&mut self, cx: &mut Context) {
        self.enter_mode(RESET_CLOCKS, cx);
        self.poked(cx);
    }

    /// A request for DMA ends with the splice that carried it.
    fn unspliced(&mut self, port: PortId, cx: &mut Context) {
        match port {
            DMA_IN => self.cpu.dma_in = None,
            DMA_OUT => self.cpu.dma_out = false,
            _ => return,
        }
        self.set_timer(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.cpu.cycles = self.cycles_at(cx.now());
        self.clock.stop(self.cpu.cycles);
        self.clear_state_code(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.cpu.cycles = self.cycles_at(cx.now());
        self.cpu.reset();
        self.clear_state_code(cx);
        self.start(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port == CLEAR || port == WAIT {
            return self.set_control_pin(port, message.word() != 0, cx);
        }
        let was_waiting = self.is_waiting();
        self.set_input(port, message.word());
        if was_waiting != self.is_waiting() {
            self.set_timer(cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        processor::run(self, cx);
        self.set_timer(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        cx.drive(Q, Message::level(self.cpu.q));
        self.set_timer(cx);
    }

    fn state(&self, now: Nanos) -> Result<Data> {
        to_data(&State {
            cpu: Cpu {
                cycles: self.cycles_at(now),
                ..self.cpu.clone()
            },
            clock: self.clock,
            control: self.control,
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let state: State = from_data(state)?;
        self.cpu = state.cpu;
        self.clock = state.clock;
        self.control = state.control;
        self.heuristics = Heuristics::default();
        Ok(())
    }
}
