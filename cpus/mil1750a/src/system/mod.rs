//! Interrupts, and the instructions that change how the processor runs or that reach beyond memory.

mod xio;

use crate::access::{Access, Board, Outcome, Stop};
use crate::bus::{Bus, Fault};
use crate::cpu::{Activity, Cpu, interrupt};
use crate::map::Reference;
use crate::model::Model;
use crate::timing::BEX;

/// Where the linkage and service pointers of interrupt 0 lie (table VIII).
const VECTOR_TABLE: u16 = 0x20;
const EXECUTIVE_CALL: u16 = interrupt::EXECUTIVE_CALL.leading_zeros() as u16;

/// Fields of the status word (4.4.2.2).
const PROCESSOR_STATE: u16 = 0x00F0;
const ADDRESS_STATE: u16 = 0x000F;

const BPT: u16 = 0xFFFF;

pub(crate) struct System<'a, B> {
    cpu: &'a mut Cpu,
    board: Board<'a, B>,
    /// The address of the instruction in hand.
    start: u16,
}

impl<'a, B: Bus> System<'a, B> {
    pub fn new(cpu: &'a mut Cpu, model: &'a Model, bus: &'a mut B) -> Self {
        Self {
            start: cpu.ic,
            cpu,
            board: Board { bus, model },
        }
    }

    /// Takes an interrupt, in the time of a `BEX`.
    pub fn interrupt(mut self, number: u16) {
        self.cpu.clear_pending(interrupt::bit(number));
        self.cpu.activity = Activity::Running;
        self.cpu.cycles += u64::from(self.board.model.timing.base(BEX));
        // An interrupt that cannot be disabled, and that stays pending, must not starve the program altogether.
        self.cpu.deferred = u16::MAX;
        // If the vector cannot be read, the machine error is all that comes of it.
        let _ = self.switch_context(number, 0);
    }

    /// Runs the instruction at IC, whose first word has been fetched.
    pub fn execute(mut self, word: u16) {
        let model = self.board.model;
        if word == BPT && model.maintenance_console {
            let now = self.board.bus.now();
            self.cpu
                .timers
                .iter_mut()
                .for_each(|timer| timer.set_frozen(true, now));
            self.cpu.activity = Activity::Breakpoint;
            return;
        }
        self.cpu.ic = self.cpu.ic.wrapping_add(1);
        let cycles = self
            .dispatch(word)
            .map_or(model.timing.aborted(), |()| model.timing.base(word >> 8));
        self.cpu.cycles += u64::from(cycles);
        self.cpu.instructions += 1;
    }

    fn dispatch(&mut self, word: u16) -> Outcome {
        let a = usize::from(word >> 4 & 15);
        match word {
            0x4800..=0x48FF => {
                let command = self.privileged_operand(word)?;
                if xio::is_input(command) {
                    self.cpu.r[a] = self.input(command)?;
                    return Ok(());
                }
                self.output(command, self.cpu.r[a])
            }
            0x4900..=0x49FF => {
                let table = self.privileged_operand(word)?;
                self.vectored_io(table, self.cpu.r[a])
            }
            0x7700..=0x770F => self.switch_context(EXECUTIVE_CALL, word & 15),
            0x7C00..=0x7C0F => {
                let pointer = self.privileged_operand(word)?;
                let address = self.read(pointer, 0)?;
                self.load_status(address)
            }
            0x7D00..=0x7D0F => {
                let address = self.privileged_operand(word)?;
                self.load_status(address)
            }
            BPT => Ok(()),
            _ => Err(self.refuse(Fault::IllegalInstruction, word)),
        }
    }

    fn refuse(&mut self, fault: Fault, word: u16) -> Stop {
        self.board.bus.report(fault, self.start, word);
        self.cpu.set_faults(fault as u16);
        Stop::Aborted
    }

    /// The second word plus the index register, if the processor state allows the instruction.
    fn privileged_operand(&mut self, word: u16) -> Outcome<u16> {
        let address = self.cpu.ic;
        self.cpu.ic = address.wrapping_add(1);
        let field = self.board.read(self.cpu, Reference::Fetch, address)?;
        if self.cpu.sw & PROCESSOR_STATE != 0 {
            return Err(self.refuse(Fault::PrivilegedInstruction, word));
        }
        let index = usize::from(word & 15);
        Ok(field.wrapping_add(if index == 0 { 0 } else { self.cpu.r[index] }))
    }

    fn read(&mut self, address: u16, offset: u16) -> Outcome<u16> {
        self.board
            .read(self.cpu, Reference::Read, address.wrapping_add(offset))
    }

    fn set_status_word(&mut self, sw: u16) -> Outcome {
        if !self.board.model.admits(sw) {
            return Err(self.refuse(Fault::AddressState, sw));
        }
        self.cpu.sw = sw;
        Ok(())
    }

    /// 5.35.
    fn load_status(&mut self, address: u16) -> Outcome {
        let (mk, sw, ic) = (
            self.read(address, 0)?,
            self.read(address, 1)?,
            self.read(address, 2)?,
        );
        self.set_status_word(sw)?;
        (self.cpu.mk, self.cpu.ic) = (mk, ic);
        Ok(())
    }

    /// 4.6.1.4 and 5.30. The new state is read in address state 0, and the old one stored in the new address
    /// state, both with the master key. An address state that does not exist is a fault, and 0 takes its place.
    fn switch_context(&mut self, number: u16, entry: u16) -> Outcome {
        self.cpu.interrupts_enabled = false;
        let old = [self.cpu.mk, self.cpu.sw, self.cpu.ic];
        let mut read = |address: u16, offset| {
            self.board.refer(
                self.cpu,
                0,
                Reference::Read,
                address.wrapping_add(offset),
                0,
            )
        };
        let (linkage, service) = (
            read(VECTOR_TABLE, 2 * number)?,
            read(VECTOR_TABLE, 2 * number + 1)?,
        );
        let (mk, sw, ic) = (
            read(service, 0)?,
            read(service, 1)?,
            read(service, 2 + entry)?,
        );
        if self.set_status_word(sw).is_err() {
            self.cpu.sw = sw & !ADDRESS_STATE;
        }
        (self.cpu.mk, self.cpu.ic) = (mk, ic);
        let state = self.cpu.sw & ADDRESS_STATE;
        for (offset, value) in (0..).zip(old) {
            self.board.refer(
                self.cpu,
                state,
                Reference::Write,
                linkage.wrapping_add(offset),
                value,
            )?;
        }
        Ok(())
    }

    /// 5.2. An illegal command ends the chain.
    fn vectored_io(&mut self, table: u16, stride: u16) -> Outcome {
        let (first, select) = (self.read(table, 0)?, self.read(table, 1)?);
        let selected = (0..16).filter(|&n| select & interrupt::bit(n) != 0);
        for (offset, n) in (2..).zip(selected) {
            let command = first.wrapping_add(stride.wrapping_mul(n));
            if xio::is_input(command) {
                let value = self.input(command)?;
                self.board
                    .write(self.cpu, table.wrapping_add(offset), value)?;
            } else {
                let value = self.read(table, offset)?;
                self.output(command, value)?;
            }
        }
        Ok(())
    }
}
