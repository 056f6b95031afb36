//! The input and output commands of `XIO` and `VIO` (MIL-STD-1750A, 5.1).
//!
//! The processor carries out the commands for its own registers, timers and console. The rest go to
//! the *board*, the devices around the processor. So do the commands of an optional feature, such
//! as expanded memory, that this model of computer lacks.

use super::System;
use crate::access::Stop;
use crate::bus::{Bus, Fault};
use crate::cpu::interrupt::{self, MACHINE_ERROR};
use crate::map::PAGE_REGISTER_BITS;

// The bits of the console's status, which the standard leaves to each computer.
const INPUT_WAITING: u16 = 1;
const READY_FOR_OUTPUT: u16 = 2;

const RUNNING: bool = true;
const HALTED: bool = false;

/// Returns whether a command is for input, which its top bit says.
pub(super) fn is_input(command: u16) -> bool {
    command & 0x8000 != 0
}

/// Returns 0 for a command of timer A, and 1 for a command of timer B. Each command of timer B is 4
/// more than the same command of timer A.
fn timer_of(command: u16) -> usize {
    usize::from(command >> 2 & 1)
}

/// Returns which word of the memory protect RAM a command selects.
fn protect_word_of(command: u16) -> usize {
    usize::from(command & 0xFF)
}

/// Returns which group of page registers a command selects.
fn group_of(command: u16) -> usize {
    usize::from(command >> 4 & 15)
}

/// Returns which page register of its group a command selects.
fn page_of(command: u16) -> usize {
    usize::from(command & 15)
}

impl<B: Bus> System<'_, B> {
    /// Carries out an output command.
    pub(super) fn output(&mut self, command: u16, value: u16) -> Result<(), Stop> {
        let cpu = &mut *self.cpu;
        let model = self.board.model;
        let now = self.board.bus.now();
        // The computer has a group of page registers for each of its address states.
        let has_group = group_of(command) < usize::from(model.address_states);
        match command {
            // SMK: set the interrupt mask.
            0x2000 => cpu.mk = value,
            // CLIR: clear all pending interrupts.
            0x2001 => self.reset_pending(u16::MAX),
            // ENBL, DSBL: enable or disable interrupts.
            0x2002 => self.enable_interrupts(),
            0x2003 => cpu.interrupts_enabled = false,
            // RPI: reset the pending interrupt with this number.
            0x2004 => self.reset_pending(interrupt::bit(value)),
            // SPI: set pending interrupts. The new ones wait until the next instruction has run.
            0x2005 => {
                cpu.deferred |= value & !cpu.pi;
                cpu.pi |= value;
            }
            // OD: output discretes.
            0x2008 => cpu.discretes_out = value,
            // RNS: reset the normal power-up discrete.
            0x200A => cpu.normal_power_up = false,
            // WSW: write the status word.
            0x200E => self.set_status_word(value)?,
            // CO: output two characters to the console.
            0x4000 => self.board.bus.console_output(value.to_be_bytes()),
            // CLC: clear the console.
            0x4001 => cpu.console_in.clear(),
            // MPEN: let the memory protect RAM decide what is protected.
            0x4003 if model.block_protect => cpu.map.protect_ram_enabled = true,
            // ESUR, DSUR: enable or disable the start-up ROM.
            0x4004 if model.startup_rom != 0 => cpu.map.startup_rom_enabled = true,
            0x4005 if model.startup_rom != 0 => cpu.map.startup_rom_enabled = false,
            // DMAE, DMAD: enable or disable direct memory access.
            0x4006 => cpu.dma_enabled = true,
            0x4007 => cpu.dma_enabled = false,
            // TAS, TBS: start a timer.
            0x4008 | 0x400C => cpu.timers[timer_of(command)].set_running(RUNNING, now),
            // TAH, TBH: halt a timer.
            0x4009 | 0x400D => cpu.timers[timer_of(command)].set_running(HALTED, now),
            // OTA, OTB: load a timer, and start it.
            0x400A | 0x400E => {
                let timer = &mut cpu.timers[timer_of(command)];
                timer.set_running(RUNNING, now);
                timer.set_count(value, now);
            }
            // GO: restart the trigger-go counter, a watchdog whose output falls at the deadline.
            0x400B => {
                cpu.go = true;
                cpu.go_deadline = model.go_deadline(now);
            }
            // LMP: load a word of the memory protect RAM.
            0x5000..=0x507F if model.block_protect => {
                cpu.map.protect_ram.as_flattened_mut()[protect_word_of(command)] = value;
            }
            // WIPR: write an instruction page register.
            0x5100..=0x51FF if has_group => {
                let group = &mut cpu.map.instruction_pages[group_of(command)];
                group[page_of(command)] = value & PAGE_REGISTER_BITS;
            }
            // WOPR: write an operand page register.
            0x5200..=0x52FF if has_group => {
                let group = &mut cpu.map.operand_pages[group_of(command)];
                group[page_of(command)] = value & PAGE_REGISTER_BITS;
            }
            _ => {
                let answer = self.board.bus.output(command, value);
                self.abort_on_fault(answer)?;
            }
        }
        Ok(())
    }

    /// Carries out an input command, and returns its word.
    pub(super) fn input(&mut self, command: u16) -> Result<u16, Stop> {
        let cpu = &mut *self.cpu;
        let model = self.board.model;
        // The computer has a group of page registers for each of its address states.
        let has_group = group_of(command) < usize::from(model.address_states);
        let value = match command {
            // RMK: read the interrupt mask.
            0xA000 => cpu.mk,
            // RPIR: read the pending interrupts.
            0xA004 => cpu.pi,
            // RDOR, RDI: read the discrete outputs or inputs.
            0xA008 => cpu.discretes_out,
            0xA009 => cpu.discretes_in,
            // RMFS: read the memory fault status.
            0xA00D => cpu.map.fault_status,
            // RSW: read the status word.
            0xA00E => cpu.sw,
            // RCFR: read and clear the fault register.
            0xA00F => {
                cpu.clear_pending(MACHINE_ERROR);
                std::mem::take(&mut cpu.ft)
            }
            // CI: input two characters from the console, with zeros for any that are missing.
            0xC000 => {
                let first = cpu.console_in.pop_front().unwrap_or(0);
                let second = cpu.console_in.pop_front().unwrap_or(0);
                u16::from_be_bytes([first, second])
            }
            // RCS: read the console's status.
            0xC001 if cpu.console_in.is_empty() => READY_FOR_OUTPUT,
            0xC001 => READY_FOR_OUTPUT | INPUT_WAITING,
            // ITA, ITB: read a timer.
            0xC00A | 0xC00E => cpu.timers[timer_of(command)].count(self.board.bus.now()),
            // RMP: read a word of the memory protect RAM.
            0xD000..=0xD07F if model.block_protect => {
                cpu.map.protect_ram.as_flattened()[protect_word_of(command)]
            }
            // RIPR, ROPR: read an instruction page register or an operand page register.
            0xD100..=0xD1FF if has_group => {
                cpu.map.instruction_pages[group_of(command)][page_of(command)]
            }
            0xD200..=0xD2FF if has_group => {
                cpu.map.operand_pages[group_of(command)][page_of(command)]
            }
            _ => {
                let answer = self.board.bus.input(command);
                self.abort_on_fault(answer)?
            }
        };
        Ok(value)
    }

    /// Enables interrupts. Those that were disabled wait for one more instruction (4.6.1.2), so
    /// that a handler can return first.
    fn enable_interrupts(&mut self) {
        const NEVER_DISABLED: u16 =
            interrupt::POWER_DOWN | MACHINE_ERROR | interrupt::EXECUTIVE_CALL;
        if !self.cpu.interrupts_enabled {
            self.cpu.interrupts_enabled = true;
            self.cpu.deferred |= !NEVER_DISABLED;
        }
    }

    /// Clears pending interrupts. Clearing the machine error also clears the fault register.
    fn reset_pending(&mut self, interrupts: u16) {
        self.cpu.clear_pending(interrupts);
        if interrupts & MACHINE_ERROR != 0 {
            self.cpu.ft = 0;
        }
    }

    /// Passes on the board's answer to a command. A fault is recorded, and aborts the instruction.
    fn abort_on_fault<T>(&mut self, answer: Result<T, Fault>) -> Result<T, Stop> {
        answer.map_err(|fault| {
            self.cpu.set_faults(fault as u16);
            Stop::Aborted
        })
    }
}
