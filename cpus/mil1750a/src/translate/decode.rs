//! From an opcode to its operation and operands (tables X and XI), and the transfers of control.

use flatsat_translator::Val;
use flatsat_translator::Width::{I8, I64};

use super::arithmetic::Operation::{self, *};
use super::operands::Words;
use super::{CARRY, Instruction, SIGN};
use crate::cpu::interrupt::bit;
use crate::execute::shifts::Shift::{Arithmetic, Cyclic, Logical};
use crate::timing::{BASE_INDEXED_SLOTS, IMMEDIATE_SLOTS};

const STACK_POINTER: u16 = 15;

/// The conditions of `BR` to `BGE`, as `JC` has them. The gap is `BEX`.
const BRANCH_CONDITIONS: [u16; 8] = [7, 2, 1, 0, 3, 4, 5, 6];

/// Mode IM's operations, from extension 1 (4.2.6).
const IMMEDIATE_OPERATIONS: [Operation; 11] = [
    Add,
    Subtract,
    MultiplyWide,
    Multiply,
    DivideWide,
    Divide,
    And,
    Or,
    Xor,
    Compare,
    Nand,
];

impl<'e> Instruction<'_, 'e> {
    /// Gives the address that it always jumps to, if it has one, and `None` for what is not translated.
    pub(super) fn translate(&mut self) -> Option<Option<Val<'e>>> {
        let (opcode, a, b) = (self.word.opcode(), self.word.ra(), self.word.rb());
        let base = || self.r(12 | u16::from(opcode));
        match opcode {
            0x00..=0x3F => {
                let operation = [15, 14, 12, 13].get(usize::from(opcode >> 2).wrapping_sub(12));
                self.base_relative(
                    *operation.unwrap_or(&(opcode >> 2).into()),
                    base() + i64::from(self.word.0 & 0xFF),
                );
            }
            0x40..=0x43 => {
                self.base_relative(a, self.indexed(base()));
                self.e.spend(self.timing.base(BASE_INDEXED_SLOTS + a));
            }
            0x4A => {
                let (operation, operand) = (
                    IMMEDIATE_OPERATIONS.get(usize::from(b).checked_sub(1)?)?,
                    self.fetch()?,
                );
                self.fixed(*operation, a, &[operand]);
                self.e.spend(self.timing.base(IMMEDIATE_SLOTS + b));
            }
            0x50..=0x5F => self.bit_operation(opcode, a, b)?,
            0x60..=0x63 | 0x65..=0x68 => {
                let kinds = [
                    (Logical, true),
                    (Logical, false),
                    (Arithmetic, false),
                    (Cyclic, true),
                ];
                let (kind, is_left) = kinds[usize::from(opcode - 0x60) % 5];
                self.shift_fixed(u16::from(opcode - 0x60) / 5 + 1, kind, is_left);
            }
            0x6A..=0x6F => {
                let kind = [Logical, Arithmetic, Cyclic][usize::from(opcode - 0x6A) % 3];
                self.shift_variable(u16::from(opcode - 0x6A) / 3 + 1, kind);
            }
            0x70..=0x7F => return self.transfer(opcode, a, b),
            0x80..=0x8F => self.loading(opcode, a, b)?,
            0x90..=0x9F => self.storing(opcode, a)?,
            0xE0..=0xE7 => {
                let operand = self.operand(opcode, 1)?;
                self.fixed(
                    [Or, And, Xor, Nand][usize::from(opcode >> 1 & 3)],
                    a,
                    &operand,
                );
            }
            0xE8 => self.to_integer(a, &self.registers(b, 2)), // FIX
            0xE9 => self.to_float(a, &self.registers(b, 1)),   // FLT
            0xEA => self.to_integer(a, &self.registers(b, 3)), // EFIX
            0xEB => self.to_float(a, &self.registers(b, 2)),   // EFLT
            0xEC if b == 0 => self.load(a, &[self.r(a).rotate_left(8)]), // XBR
            // XWR
            0xED => {
                let value = self.r(b);
                self.set(b, self.r(a));
                self.load(a, &[value]);
            }
            0xFF if self.word.0 == 0xFF00 => {} // NOP
            0xA0..=0xAF => self.arithmetic(Add, opcode, a, b)?,
            0xB0..=0xBF => self.arithmetic(Subtract, opcode, a, b)?,
            0xC0..=0xCF => self.arithmetic(Multiply, opcode, a, b)?,
            0xD0..=0xDF => self.arithmetic(Divide, opcode, a, b)?,
            0xF0..=0xFF => self.arithmetic(Compare, opcode, a, b)?,
            _ => return None,
        }
        Some(None)
    }

    /// From memory for an even opcode, and from RB for an odd one.
    fn operand(&mut self, opcode: u8, count: u16) -> Option<Words<'e>> {
        if opcode & 1 != 0 {
            return Some(self.registers(self.word.rb(), count));
        }
        let address = self.direct()?;
        Some(self.read(address, count))
    }

    /// Modes B and BX, with the operations numbered as BX numbers them. The accumulator is implied (4.4.1).
    fn base_relative(&self, operation: u16, address: Val<'e>) {
        let fixed = |operation| self.fixed(operation, 2, &self.read(address, 1));
        let float = |operation| self.float(operation, 0, &self.read(address, 2));
        match operation {
            0 => fixed(Load),
            1 => self.load(0, &self.read(address, 2)),
            2 => self.write(address, &self.registers(2, 1)),
            3 => self.write(address, &self.registers(0, 2)),
            4..=7 => fixed([Add, Subtract, MultiplyWide, DivideWide][usize::from(operation & 3)]),
            8..=11 => float([Add, Subtract, Multiply, Divide][usize::from(operation & 3)]),
            12 => fixed(Compare),
            13 => float(Compare),
            14 => fixed(And),
            _ => fixed(Or),
        }
    }

    /// Rows A to D and F, whose columns are much alike.
    fn arithmetic(&mut self, operation: Operation, opcode: u8, a: u16, b: u16) -> Option<()> {
        match (opcode & 15, operation) {
            (column @ (0 | 1 | 6 | 7), _) => {
                let operand = self.operand(opcode, if column < 6 { 1 } else { 2 })?;
                self.fixed(operation, a, &operand);
            }
            (2, _) => self.fixed(operation, a, &[self.constant(b + 1)]),
            // INCM, DECM
            (3, Add | Subtract) => {
                let address = self.direct()?;
                self.sum(
                    operation,
                    self.read(address, 1)[0],
                    self.constant(a + 1),
                    |result| {
                        self.write(address, &[result]);
                        self.test(result);
                    },
                );
            }
            (3, _) => self.fixed(operation, a, &[self.constant(!b)]),
            // ABS, DABS, NEG, DNEG
            (column @ (4 | 5), Add | Subtract) => {
                let value = self
                    .integer(&self.registers(b, u16::from(column) - 3))
                    .signed(I64);
                self.load_checked(
                    a,
                    usize::from(column) - 3,
                    if let Add = operation {
                        value.abs()
                    } else {
                        -value
                    },
                );
            }
            (4 | 5, Multiply | Divide) => {
                let operand = self.operand(opcode, 1)?;
                self.fixed(
                    if let Multiply = operation {
                        MultiplyWide
                    } else {
                        DivideWide
                    },
                    a,
                    &operand,
                );
            }
            // CBL
            (4, _) => {
                let limits = self.operand(opcode, 2)?;
                self.compare_limits(a, &limits);
            }
            (column @ 8..=11, _) => {
                let operand = self.operand(opcode, if column < 10 { 2 } else { 3 })?;
                self.float(operation, a, &operand);
            }
            (12, Add | Subtract) => self.negate(a, &self.registers(b, 2), matches!(operation, Add)),
            _ => return None,
        }
        Some(())
    }

    /// 5.3 to 5.9.
    fn bit_operation(&mut self, opcode: u8, a: u16, b: u16) -> Option<()> {
        let mask = match opcode {
            0x5A | 0x5C | 0x5E => self.constant(bit(0)) >> (self.r(a) & 15),
            0x50..=0x59 => self.constant(bit(a)),
            _ => return None,
        };
        let address = match opcode {
            0x50 | 0x53 | 0x56 | 0x59 => Some(self.direct()?),
            0x52 | 0x55 | 0x58 => Some(self.indirect()?),
            _ => None,
        };
        let old = address.map_or_else(|| self.r(b), |address| self.read(address, 1)[0]);
        let keep = |value| {
            address.map_or_else(
                || self.set(b, value),
                |address| self.write(address, &[value]),
            )
        };
        match opcode {
            0x50..=0x52 | 0x59 | 0x5A => keep(old | mask),
            0x53..=0x55 | 0x5C => keep(old & !mask),
            _ => {}
        }
        if matches!(opcode, 0x56..=0x59 | 0x5E) {
            self.test(old & mask);
        }
        Some(())
    }

    /// How many registers lie from the first field up to the second, wrapping around.
    fn span(&self) -> u16 {
        (self.word.rb().wrapping_sub(self.word.ra()) & 15) + 1
    }

    fn loading(&mut self, opcode: u8, a: u16, b: u16) -> Option<()> {
        let address = match opcode {
            0x80 | 0x85 | 0x86 | 0x89..=0x8C => self.direct()?,
            0x84 | 0x88 | 0x8D | 0x8E => self.indirect()?,
            0x8F => self.r(STACK_POINTER),
            _ => self.constant(0),
        };
        let words = match opcode {
            0x80 | 0x84 => self.read(address, 1), // L, LI
            0x81 => self.registers(b, 1),         // LR
            0x82 => vec![self.constant(b + 1)],   // LISP
            0x83 => vec![self.constant(!b)],      // LISN
            0x85 => vec![address],                // LIM
            0x86 | 0x88 => self.read(address, 2), // DL, DLI
            0x87 => self.registers(b, 2),         // DLR
            0x8A => self.read(address, 3),        // EFL
            0x8B | 0x8D => vec![self.r(a) & 0xFF00 | self.read(address, 1)[0] >> 8], // LUB, LUBI
            0x8C | 0x8E => vec![self.r(a) & 0xFF00 | self.read(address, 1)[0] & 0xFF], // LLB, LLBI
            // LM, POPM
            _ => {
                let (first, count) = if opcode == 0x89 {
                    (0, a + 1)
                } else {
                    (a, self.span())
                };
                self.set_registers(first, &self.read(address, count));
                if opcode == 0x8F {
                    self.set(STACK_POINTER, address + i64::from(count));
                }
                self.e.spend(self.extra() * u64::from(count));
                return Some(());
            }
        };
        self.load(a, &words);
        Some(())
    }

    fn storing(&mut self, opcode: u8, a: u16) -> Option<()> {
        let address = match opcode {
            0x93 | 0x95 => return None, // MOV can be interrupted
            0x92 | 0x94 | 0x98 | 0x9D | 0x9E => self.indirect()?,
            0x9F => self.r(STACK_POINTER) - i64::from(self.span()),
            _ => self.direct()?,
        };
        let masked =
            |value: Val<'e>, mask: Val<'e>| vec![self.read(address, 1)[0] & !mask | value & mask];
        // The stack pointer is pushed as it is once decremented (5.54).
        let pushed = |n: u16| {
            if (a + n) & 15 == STACK_POINTER {
                address + i64::from(n)
            } else {
                self.r(a + n)
            }
        };
        let words = match opcode {
            0x90 | 0x94 => self.registers(a, 1),      // ST, STI
            0x91 | 0x92 => vec![self.constant(a)],    // STC, STCI
            0x96 | 0x98 => self.registers(a, 2),      // DST, DSTI
            0x97 => masked(self.r(a), self.r(a + 1)), // SRM
            0x99 => self.registers(0, a + 1),         // STM
            0x9A => self.registers(a, 3),             // EFST
            0x9B | 0x9D => masked(self.r(a) << 8, self.constant(0xFF00)), // STUB, SUBI
            0x9C | 0x9E => masked(self.r(a), self.constant(0x00FF)), // STLB, SLBI
            _ => (0..self.span()).map(pushed).collect(), // PSHM
        };
        self.write(address, &words);
        if opcode == 0x9F {
            self.set(STACK_POINTER, address);
        }
        if matches!(opcode, 0x99 | 0x9F) {
            self.e.spend(self.extra() * words.len() as u64);
        }
        Some(())
    }

    /// 5.24.
    fn holds(&self, condition: u16) -> Val<'e> {
        let sign = || self.e.get(SIGN);
        let by_sign = match condition & 7 {
            0 => self.e.constant(I8, 0),
            1 => sign().lt(0),
            2 => sign().eq(0),
            3 => sign().le(0),
            4 => sign().gt(0),
            5 => sign().ne(0),
            6 => sign().ge(0),
            _ => return self.e.constant(I8, 1),
        };
        if condition & 8 == 0 {
            by_sign
        } else {
            self.e.get(CARRY) | by_sign
        }
    }

    fn transfer(&mut self, opcode: u8, a: u16, b: u16) -> Option<Option<Val<'e>>> {
        let here = self.constant(self.place as u16);
        let target = match opcode {
            0x70 | 0x72 | 0x73 | 0x7E => self.direct()?,
            0x71 => self.indirect()?,
            0x74..=0x76 | 0x78..=0x7B => here + i64::from(self.word.0 as i8),
            0x7F if b == 0 => self.read(self.r(a), 1)[0],
            _ => return None,
        };
        let condition = match opcode {
            0x70 | 0x71 => self.holds(a), // JC, JCI
            // SOJ
            0x73 => {
                self.load(a, &[self.r(a) - 1]);
                self.r(a)
            }
            0x74..=0x7B => self.holds(BRANCH_CONDITIONS[usize::from(opcode - 0x74)]),
            _ => {
                let link = self.constant(self.next);
                match opcode {
                    0x72 => self.set(a, link),          // JS
                    0x7F => self.set(a, self.r(a) + 1), // URS
                    // SJS
                    _ => {
                        self.set(a, self.r(a) - 1);
                        self.write(self.r(a), &[link]);
                    }
                }
                return Some(Some(target));
            }
        };
        // A jump to itself leaves the processor idle.
        match (opcode, (target - here).known()) {
            (0x71 | 0x73, _) | (_, Some(1..)) => {}
            _ => self.e.give_up_if(target.eq(here) & condition),
        }
        self.e
            .branch(condition, self.place_of(target), self.extra());
        Some(None)
    }
}
