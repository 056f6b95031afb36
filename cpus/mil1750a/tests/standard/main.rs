//! The core against the standard, on a board of plain memory.

mod interrupts;
mod io;
mod memory;
mod properties;
mod vectors;

use flatsat_mil1750a::assembler::{Source, assemble};
use flatsat_mil1750a::{Activity, Bus, Cpu, Fault, LOGICAL_SPACE, Model};

/// The commands that the board answers, with their top bit clear.
const DEVICE: std::ops::Range<u16> = 0x100..0x200;

/// What each word of the start-up ROM holds: `LISP R1,7`.
const ROM_WORD: u16 = 0x8216;

#[derive(Clone, Default, PartialEq)]
struct Board {
    memory: Vec<u16>,
    now: u64,
    outputs: Vec<(u16, u16)>,
    console: Vec<u8>,
    reports: Vec<Fault>,
}

impl Bus for Board {
    fn now(&self) -> u64 {
        self.now
    }

    fn read(&mut self, address: u32) -> Result<u16, Fault> {
        self.memory
            .get(address as usize)
            .copied()
            .ok_or(Fault::IllegalAddress)
    }

    fn write(&mut self, address: u32, value: u16) -> Result<(), Fault> {
        self.memory
            .get_mut(address as usize)
            .map(|word| *word = value)
            .ok_or(Fault::IllegalAddress)
    }

    fn read_startup_rom(&mut self, _: u32) -> Result<u16, Fault> {
        Ok(ROM_WORD)
    }

    fn input(&mut self, command: u16) -> Result<u16, Fault> {
        DEVICE
            .contains(&(command & 0x7FFF))
            .then_some(!command)
            .ok_or(Fault::IllegalIo)
    }

    fn output(&mut self, command: u16, value: u16) -> Result<(), Fault> {
        DEVICE
            .contains(&command)
            .then(|| self.outputs.push((command, value)))
            .ok_or(Fault::IllegalIo)
    }

    fn console_output(&mut self, bytes: [u8; 2]) {
        self.console.extend(bytes);
    }

    fn report(&mut self, fault: Fault, _: u16, _: u16) {
        self.reports.push(fault);
    }
}

#[derive(Clone)]
struct Computer {
    model: Model,
    cpu: Cpu,
    board: Board,
}

impl Computer {
    /// Where each interrupt stores the old state, and where its new state lies, in blocks of 16 words.
    const LINKAGE: usize = 0x800;
    const SERVICE: usize = 0x900;
    /// The handler of interrupt n is a `BPT` at this address plus n.
    const HANDLERS: u16 = 0xA00;

    fn blank(model: Model) -> Self {
        let memory = vec![
            0;
            if model.is_expanded() {
                2 * LOGICAL_SPACE
            } else {
                LOGICAL_SPACE
            }
        ];
        Self {
            cpu: Cpu::new(&model, 0),
            model,
            board: Board {
                memory,
                ..Board::default()
            },
        }
    }

    /// With a program at 0x100, whose statements are parted by `|` and followed by a `BPT`.
    fn with(model: Model, program: &str) -> Self {
        let mut computer = Self::blank(model);
        let memory = &mut computer.board.memory;
        for n in 0..16 {
            memory[0x20 + 2 * n] = (Self::LINKAGE + 16 * n) as u16;
            memory[0x21 + 2 * n] = (Self::SERVICE + 16 * n) as u16;
            memory[Self::SERVICE + 16 * n + 2] = Self::HANDLERS + n as u16;
            memory[usize::from(Self::HANDLERS) + n] = 0xFFFF;
        }
        let source = Source {
            file: "a.asm".into(),
            text: format!(" org 0x100\n {}\n bpt", program.replace('|', "\n")),
        };
        for segment in assemble(&source, &Default::default(), &mut |_, _| Err(String::new()))
            .unwrap()
            .segments
        {
            memory[segment.address as usize..][..segment.units.len()]
                .copy_from_slice(&segment.units);
        }
        computer.cpu.ic = 0x100;
        computer
    }

    fn new(program: &str) -> Self {
        Self::with(Model::default(), program)
    }

    /// A cycle takes 100 ns.
    fn step(&mut self) {
        self.board.now = 100 * self.cpu.cycles;
        self.cpu.expire_timers(self.board.now);
        self.cpu.step(&self.model, &mut self.board);
    }

    fn steps(mut self, count: usize) -> Self {
        (0..count).for_each(|_| self.step());
        self
    }

    #[track_caller]
    fn run(self) -> Self {
        let computer = self.steps(10_000);
        assert_eq!(computer.cpu.activity, Activity::Breakpoint);
        computer
    }

    /// The interrupt in whose handler it stands, and the IC that was saved.
    fn interrupted(&self) -> Option<(u16, u16)> {
        let number = self.cpu.ic.checked_sub(Self::HANDLERS)?;
        Some((
            number,
            self.board.memory[Self::LINKAGE + 16 * usize::from(number) + 2],
        ))
    }
}
