//! The CDP1802 core as an element.

use flatsat_cdp1802::{ADDRESS_SPACE, Bus, CLOCKS_PER_CYCLE, Cpu, FlatMemory, RESET_CLOCKS, Step};
use serde::{Deserialize, Serialize};

use super::cycle_clock::CycleClock;
use super::effort::{Effort, Lead};
use super::polling::{Bounds, Counted, Polling};
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, FaultKind, Kind, Message, Port, PortId, PortType, ValueType,
    Variable, from_data, to_data,
};

const MEMORY: PortId = 0;
const IO: PortId = 1;
const INTERRUPT: PortId = 2;
const DMA_IN: PortId = 3;
const DMA_OUT: PortId = 4;
const Q: PortId = 5;
const EF1: PortId = 6;

/// Host nanoseconds for an instruction, roughly.
const INSTRUCTION_COST: u64 = 3;

/// The fewest cycles that an instruction takes.
const SHORTEST: u64 = 2;

pub fn kind() -> Kind {
    Kind::new("cdp1802", "An RCA CDP1802 processor", |options| {
        let processor = Processor {
            cpu: Cpu::default(),
            clock: CycleClock::new(options.period("clock")?),
            lead: Lead::default(),
            polling: Polling::default(),
            #[cfg(feature = "translator")]
            translator: Default::default(),
        };
        Ok(Blueprint::new(processor)
            .ports(ports())
            .variables(variables())
            .processor(MEMORY))
    })
    .option(
        "clock",
        "1.6128 MHz",
        "The clock's frequency; a machine cycle is 8 clocks",
    )
}

fn ports() -> impl Iterator<Item = Port> {
    let flags = (1..=4).map(|n| {
        Port::input(
            format!("ef{n}"),
            PortType::Line,
            "An external flag; 1 is asserted",
        )
    });
    [
        Port::master("memory", 8, ADDRESS_SPACE as u64, "The memory bus").required(),
        Port::master(
            "io",
            8,
            8,
            "INP and OUT, with the N lines as the address, 1 to 7",
        ),
        Port::input(
            "interrupt",
            PortType::Line,
            "The interrupt request, a level",
        ),
        Port::input("dma_in", PortType::Dma, "Stores a byte at R0"),
        Port::input("dma_out", PortType::Dma, "Fetches the byte at R0"),
        Port::output("q", PortType::Line, "The Q output"),
    ]
    .into_iter()
    .chain(flags)
}

fn variables() -> Vec<Variable> {
    macro_rules! register {
        ($field:ident, $bits:literal, $help:literal) => {
            Variable::new(
                stringify!($field),
                ValueType::Unsigned { bits: $bits },
                $help,
                |p: &Processor, _| p.cpu.$field,
            )
            .writable(|p: &mut Processor, _, value| p.cpu.$field = value.integer() as u8)
        };
    }
    macro_rules! flag {
        ($name:expr, $help:literal, |$p:ident| $place:expr) => {
            Variable::new($name, ValueType::FLAG, $help, move |$p: &Processor, _| {
                $place
            })
            .writable(move |$p: &mut Processor, _, value| $place = value.integer() != 0)
        };
    }
    let mut variables = vec![
        Variable::new(
            "r",
            ValueType::Unsigned { bits: 16 },
            "The registers",
            |p: &Processor, at| p.cpu.r[at.index],
        )
        .array(16)
        .writable(|p: &mut Processor, at, value| p.cpu.r[at.index] = value.integer() as u16),
        register!(d, 8, "The accumulator"),
        flag!("df", "The carry flag", |p| p.cpu.df),
        register!(p, 4, "Which register is the program counter"),
        register!(x, 4, "Which register is the data pointer"),
        register!(t, 8, "X and P as an interrupt or MARK saved them"),
        flag!("ie", "Interrupts are enabled", |p| p.cpu.ie),
        flag!("q", "The Q output", |p| p.cpu.q),
    ];
    variables.extend((0..4).map(|n| {
        flag!(
            format!("ef{}", n + 1),
            "An external flag; 1 is asserted",
            |p| p.cpu.ef[n]
        )
    }));
    variables.extend([
        flag!("interrupt", "The interrupt line", |p| p.cpu.interrupt),
        Variable::new(
            "pc",
            ValueType::Unsigned { bits: 16 },
            "R(P)",
            |p: &Processor, _| p.cpu.pc(),
        ),
        Variable::new(
            "idle",
            ValueType::FLAG,
            "Waiting in IDL",
            |p: &Processor, _| p.cpu.idle,
        ),
        Variable::new(
            "cycles",
            ValueType::Integer,
            "Machine cycles, without the one after reset",
            |p: &Processor, at| p.cycles_at(at.now),
        )
        .drifting(),
        Variable::new(
            "instructions",
            ValueType::Integer,
            "Instructions run",
            |p: &Processor, _| p.cpu.instructions,
        ),
    ]);
    variables
}

#[derive(Clone)]
struct Processor {
    cpu: Cpu,
    clock: CycleClock<CLOCKS_PER_CYCLE>,
    lead: Lead,
    polling: Polling,
    #[cfg(feature = "translator")]
    translator: super::translation::Shared<flatsat_cdp1802::Translator>,
}

#[derive(Serialize, Deserialize)]
struct State {
    cpu: Cpu,
    clock: CycleClock<CLOCKS_PER_CYCLE>,
}

impl Counted for Cpu {
    fn counts(&mut self) -> (&mut u64, &mut u64) {
        (&mut self.cycles, &mut self.instructions)
    }
}

impl Processor {
    /// Cycles spent in `IDL` are counted only when somebody asks.
    fn cycles_at(&self, now: Nanos) -> u64 {
        if self.cpu.idle {
            self.cpu.cycles.max(self.clock.cycles_before(now))
        } else {
            self.cpu.cycles
        }
    }

    #[inline]
    fn is_waiting(&self) -> bool {
        self.cpu.idle && !self.cpu.has_request()
    }

    #[inline]
    fn plan_next_cycle(&mut self, cx: &mut Context) {
        if self.is_waiting() {
            return cx.wake_at(NEVER);
        }
        let cycles = self.cycles_at(cx.now());
        cx.stats().idle_cycles += cycles - std::mem::replace(&mut self.cpu.cycles, cycles);
        cx.wake_at(self.clock.start_of(cycles));
    }

    /// Runs the instructions that start before cycle `until`, for as long as they need only plain memory.
    #[inline]
    fn run_flat(&mut self, until: u64, cx: &mut Context) {
        let lead = self
            .cpu
            .cycles
            .saturating_add(self.lead.instructions(cx).saturating_mul(SHORTEST));
        let (bytes, traps) = cx.window::<u8>();
        if let (Some(bytes), Some(traps)) = (bytes.first_chunk_mut(), traps.first_chunk()) {
            self.cpu
                .run(&mut FlatMemory { bytes, traps }, until.min(lead));
        }
        #[cfg(feature = "translator")]
        if (lead..until).contains(&self.cpu.cycles) {
            self.translator.run(cx, |own, window, patience| {
                own.run(&mut self.cpu, window, until, patience)
            });
        }
        self.lead.was_unbroken = self.cpu.cycles >= until;
    }

    /// Runs one cycle or instruction through the ports.
    #[inline]
    fn step(&mut self, cx: &mut Context) {
        let (address, q) = (self.cpu.pc(), self.cpu.q);
        let time = self.clock.start_of(self.cpu.cycles);
        if self.cpu.idle || self.cpu.has_request() {
            cx.begin_cycle(time, None);
        } else {
            cx.begin_instruction(self, time, address.into(), self.cpu.instructions);
        }
        match self.cpu.step(&mut Pins(cx)) {
            Step::Instruction if self.cpu.q != q => cx.drive(Q, Message::level(self.cpu.q)),
            Step::Illegal => cx.fault(FaultKind::IllegalInstruction, address.into(), || {
                "illegal opcode 68".into()
            }),
            Step::DmaIn => cx.send(DMA_IN, Message::Word(0)),
            Step::DmaOut(byte) => cx.send(DMA_OUT, Message::Word(byte.into())),
            Step::Interrupt => cx.took_interrupt(0, address.into()),
            Step::Instruction | Step::Idle => {}
        }
    }
}

impl Element for Processor {
    fn start(&mut self, cx: &mut Context) {
        self.clock.restart(self.cpu.cycles, cx.now(), RESET_CLOCKS);
        self.poked(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.cpu.cycles = self.cycles_at(cx.now());
        self.clock.stop(self.cpu.cycles);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.cpu.cycles = self.cycles_at(cx.now());
        self.cpu.reset();
        self.start(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let was_waiting = self.is_waiting();
        match port {
            INTERRUPT => self.cpu.interrupt = message.word() != 0,
            DMA_IN => self.cpu.dma_in = Some(message.word() as u8),
            DMA_OUT => self.cpu.dma_out = true,
            _ => self.cpu.ef[port - EF1] = message.word() != 0,
        }
        if was_waiting != self.is_waiting() {
            self.plan_next_cycle(cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        let (goal, effort, mut mark) = (
            cx.goal(),
            Effort::at((self.cpu.cycles, self.cpu.instructions), cx),
            None,
        );
        let (mut limit, mut until) = (cx.limit(), self.clock.cycles_before(cx.limit()));
        // The instruction that meets a goal goes through the ports.
        let spare = |cpu: &Cpu| {
            goal.map_or(u64::MAX, |goal| {
                goal.instructions.saturating_sub(cpu.instructions + 1)
            })
        };
        while self.cpu.cycles < until {
            let due = self.polling.due(cx);
            if self.cpu.cycles < due && self.cpu.is_running() {
                let short_of_goal = self
                    .cpu
                    .cycles
                    .saturating_add(spare(&self.cpu).saturating_mul(SHORTEST));
                self.run_flat(until.min(due).min(short_of_goal), cx);
            }
            if self.cpu.cycles >= until {
                break;
            }
            self.step(cx);
            if goal.is_some_and(|goal| {
                self.cpu.instructions >= goal.instructions || goal.or_wait && self.cpu.idle
            }) {
                cx.halt();
            }
            if self.is_waiting() || cx.limit() <= cx.now() {
                break;
            }
            if cx.limit() != limit {
                (limit, until) = (cx.limit(), self.clock.cycles_before(cx.limit()));
            }
            if self.cpu.cycles >= due {
                let bounds = Bounds {
                    until,
                    instructions: spare(&self.cpu),
                    shortest: SHORTEST,
                };
                self.polling
                    .look(&mut self.cpu, &mut mark, false, bounds, cx);
            }
        }
        effort.charge(
            (self.cpu.cycles, self.cpu.instructions),
            INSTRUCTION_COST,
            SHORTEST,
            cx,
        );
        self.plan_next_cycle(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        cx.drive(Q, Message::level(self.cpu.q));
        self.plan_next_cycle(cx);
    }

    fn state(&self, now: Nanos) -> Result<Data> {
        to_data(&State {
            cpu: Cpu {
                cycles: self.cycles_at(now),
                ..self.cpu.clone()
            },
            clock: self.clock,
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        State {
            cpu: self.cpu,
            clock: self.clock,
        } = from_data(state)?;
        self.polling = Polling::default();
        Ok(())
    }
}

struct Pins<'a, 'b>(&'a mut Context<'b>);

impl Bus for Pins<'_, '_> {
    #[inline]
    fn read(&mut self, address: u16) -> u8 {
        let (bytes, traps) = self.0.window::<u8>();
        let at = usize::from(address);
        if traps[at] & FlatMemory::TRAP_READ == 0 {
            bytes[at]
        } else {
            self.0.read(MEMORY, address.into()) as u8
        }
    }

    fn write(&mut self, address: u16, value: u8) {
        self.0.write(MEMORY, address.into(), value.into());
    }

    fn input(&mut self, n: u8) -> u8 {
        self.0.read(IO, n.into()) as u8
    }

    fn output(&mut self, n: u8, value: u8) {
        self.0.write(IO, n.into(), value.into());
    }
}
