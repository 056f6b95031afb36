//! The input and output commands (5.1). Those of an option that the model lacks go to the board, like any other.

use super::System;
use crate::access::{Outcome, Stop};
use crate::bus::{Bus, Fault};
use crate::cpu::interrupt::{self, MACHINE_ERROR};
use crate::map::PAGE_BITS;

/// Bits of the console's status, which the standard leaves to each computer.
const INPUT_WAITING: u16 = 1;
const READY_FOR_OUTPUT: u16 = 2;

pub(super) fn is_input(command: u16) -> bool {
    command & 0x8000 != 0
}

/// Which of timers A and B a timer command is for.
fn timer_of(command: u16) -> usize {
    usize::from(command >> 2 & 1)
}

impl<B: Bus> System<'_, B> {
    pub(super) fn output(&mut self, command: u16, value: u16) -> Outcome {
        let (cpu, model, now) = (&mut *self.cpu, self.board.model, self.board.bus.now());
        let (item, has_group) = (
            usize::from(command & 0xFF),
            command >> 4 & 15 < model.address_states,
        );
        match command {
            0x2000 => cpu.mk = value,                            // SMK
            0x2001 => self.reset_pending(u16::MAX),              // CLIR
            0x2002 => self.enable_interrupts(),                  // ENBL
            0x2003 => cpu.interrupts_enabled = false,            // DSBL
            0x2004 => self.reset_pending(interrupt::bit(value)), // RPI
            0x2005 => (cpu.deferred, cpu.pi) = (cpu.deferred | value & !cpu.pi, cpu.pi | value), // SPI
            0x2008 => cpu.discretes_out = value,    // OD
            0x200A => cpu.normal_power_up = false,  // RNS
            0x200E => self.set_status_word(value)?, // WSW
            0x4000 => self.board.bus.console_output(value.to_be_bytes()), // CO
            0x4001 => cpu.console_in.clear(),       // CLC
            0x4003 if model.block_protect => cpu.map.protect_ram_enabled = true, // MPEN
            0x4004 | 0x4005 if model.startup_rom != 0 => {
                cpu.map.startup_rom_enabled = command == 0x4004
            } // ESUR, DSUR
            0x4006 | 0x4007 => cpu.dma_enabled = command == 0x4006, // DMAE, DMAD
            0x4008 | 0x400C => cpu.timers[timer_of(command)].set_running(true, now), // TAS, TBS
            0x4009 | 0x400D => cpu.timers[timer_of(command)].set_running(false, now), // TAH, TBH
            // OTA, OTB
            0x400A | 0x400E => {
                let timer = &mut cpu.timers[timer_of(command)];
                timer.set_running(true, now);
                timer.set_count(value, now);
            }
            0x400B => {
                (cpu.go, cpu.go_deadline) =
                    (true, model.go_timeout.map(|time| now.saturating_add(time)))
            } // GO
            0x5000..=0x507F if model.block_protect => {
                cpu.map.protect_ram.as_flattened_mut()[item] = value
            } // LMP
            0x5100..=0x51FF if has_group => {
                cpu.map.instruction_pages[item / 16][item % 16] = value & PAGE_BITS
            } // WIPR
            0x5200..=0x52FF if has_group => {
                cpu.map.operand_pages[item / 16][item % 16] = value & PAGE_BITS
            } // WOPR
            _ => self
                .board
                .bus
                .output(command, value)
                .map_err(|fault| self.unanswered(fault))?,
        }
        Ok(())
    }

    pub(super) fn input(&mut self, command: u16) -> Outcome<u16> {
        let (cpu, model) = (&mut *self.cpu, self.board.model);
        let (item, has_group) = (
            usize::from(command & 0xFF),
            command >> 4 & 15 < model.address_states,
        );
        Ok(match command {
            0xA000 => cpu.mk,               // RMK
            0xA004 => cpu.pi,               // RPIR
            0xA008 => cpu.discretes_out,    // RDOR
            0xA009 => cpu.discretes_in,     // RDI
            0xA00D => cpu.map.fault_status, // RMFS
            0xA00E => cpu.sw,               // RSW
            // RCFR
            0xA00F => {
                cpu.clear_pending(MACHINE_ERROR);
                std::mem::take(&mut cpu.ft)
            }
            0xC000 => u16::from_be_bytes([(); 2].map(|()| cpu.console_in.pop_front().unwrap_or(0))), // CI
            0xC001 => {
                READY_FOR_OUTPUT
                    | if cpu.console_in.is_empty() {
                        0
                    } else {
                        INPUT_WAITING
                    }
            } // RCS
            0xC00A | 0xC00E => cpu.timers[timer_of(command)].count(self.board.bus.now()), // ITA, ITB
            0xD000..=0xD07F if model.block_protect => cpu.map.protect_ram.as_flattened()[item], // RMP
            0xD100..=0xD1FF if has_group => cpu.map.instruction_pages[item / 16][item % 16], // RIPR
            0xD200..=0xD2FF if has_group => cpu.map.operand_pages[item / 16][item % 16],     // ROPR
            _ => self
                .board
                .bus
                .input(command)
                .map_err(|fault| self.unanswered(fault))?,
        })
    }

    /// Interrupts stay disabled for one more instruction (4.6.1.2), so that a handler can return first.
    fn enable_interrupts(&mut self) {
        if !std::mem::replace(&mut self.cpu.interrupts_enabled, true) {
            self.cpu.deferred |=
                !(interrupt::POWER_DOWN | MACHINE_ERROR | interrupt::EXECUTIVE_CALL);
        }
    }

    fn reset_pending(&mut self, bits: u16) {
        self.cpu.clear_pending(bits);
        if bits & MACHINE_ERROR != 0 {
            self.cpu.ft = 0;
        }
    }

    fn unanswered(&mut self, fault: Fault) -> Stop {
        self.cpu.set_faults(fault as u16);
        Stop::Aborted
    }
}
