//! Emits the host code for one 1802 instruction. Each must do just what [`crate::execute`] does.
//!
//! A [`Val`] is a number in the generated code, and an operator on it emits that operation. R(N) is
//! the register that the opcode's low four bits select, R(X) is the data pointer, and M(R) is the
//! byte at the address in R.
//!
//! P and X are the numbers of the registers that are the program counter and the data pointer. A
//! *guest address* is an instruction's address with P and X above it, so both are known while
//! translating. To *give up* is to leave the instruction to the interpreter as the code runs. A
//! *final* access is one after which the instruction cannot give up, so that it may reach a device.

use std::collections::BTreeSet;
use std::mem::offset_of;

use flatsat_translator::Width::{I8, I16, I32};
use flatsat_translator::{Emitter, GuestAddress, Val};

use super::{D, DF, IE, P_SHIFT, T, X_SHIFT, p_of, x_of};
use crate::cpu::Cpu;

/// The `split` for [`Emitter::note_parts`], which remembers the two bytes that a register's value
/// was made from. A `GHI` after a `PHI` then needs no shifting. Any number would do.
const REGISTER_BYTES: u8 = 0;

/// `MARK` pushes onto the stack that R2 points at.
const STACK_POINTER: usize = 2;

/// A branch takes the same time whether or not it is taken.
const NO_EXTRA_CYCLES: u64 = 0;

/// What a branch or skip tests.
#[derive(Clone, Copy)]
enum Condition {
    Always,
    Q,
    DIsZero,
    Df,
    /// One of EF1 to EF4, counted from 0.
    InputFlag(usize),
    InterruptsEnabled,
}

/// Whether a branch or skip is taken if its condition holds, or unless it does.
#[derive(Clone, Copy)]
enum When {
    If(Condition),
    Unless(Condition),
}

/// The state in which one instruction is translated.
pub(super) struct InstructionTranslator<'e> {
    emitter: &'e Emitter<'e>,
    x: usize,
    p: usize,
    /// R(P). The emitter's own value of that register is out of date for as long as it is the
    /// program counter.
    pc: Val<'e>,
}

impl<'e> InstructionTranslator<'e> {
    /// Starts just after the opcode at `address` has been fetched.
    pub fn new(emitter: &'e Emitter<'e>, address: GuestAddress) -> Self {
        Self {
            emitter,
            x: x_of(address),
            p: p_of(address),
            pc: emitter.constant(I16, address as i64 + 1),
        }
    }

    /// Emits the instruction. Returns the guest address that follows unless a branch is taken, or
    /// `None` to leave the instruction to the interpreter.
    pub fn translate(mut self, opcode: u8) -> Option<Val<'e>> {
        let emitter = self.emitter;
        let n = usize::from(opcode & 15);
        let cycles: u64 = if matches!(opcode, 0xC0..=0xCF) { 3 } else { 2 };
        emitter.spend(cycles);
        match opcode {
            // IDL, the illegal opcode, REQ and SEQ are more than an access.
            0x00 | 0x68 | 0x7A | 0x7B => return None,
            // LDN: M(R(N)) -> D.
            0x01..=0x0F => emitter.set(D, emitter.read_final(self.register(n))),
            // INC, DEC: R(N) + 1 or R(N) - 1 -> R(N).
            0x10..=0x1F => self.add_to_register(n, 1),
            0x20..=0x2F => self.add_to_register(n, -1),
            // BR to BN4: branch within the page.
            0x30..=0x3F => self.short_branch(branch_condition(opcode)),
            // LDA: M(R(N)) -> D; R(N) + 1 -> R(N).
            0x40..=0x4F => emitter.set(D, self.load_and_advance(n)),
            // STR: D -> M(R(N)).
            0x50..=0x5F => emitter.write_final(self.register(n), emitter.get(D)),
            // IRX: R(X) + 1 -> R(X).
            0x60 => self.add_to_register(self.x, 1),
            // OUT: M(R(X)) -> bus; R(X) + 1 -> R(X).
            0x61..=0x67 => {
                let byte = emitter.read(self.register(self.x));
                emitter.output(emitter.constant(I8, opcode & 7), byte);
                self.add_to_register(self.x, 1);
            }
            // INP: bus -> M(R(X)); bus -> D.
            0x69..=0x6F => {
                let byte = emitter.input(emitter.constant(I8, opcode & 7), I8);
                emitter.write_final(self.register(self.x), byte);
                emitter.set(D, byte);
            }
            // RET, DIS: M(R(X)) -> X, P; and enable or disable interrupts.
            0x70 | 0x71 => {
                let enables_interrupts = opcode == 0x70;
                return Some(self.restore_x_and_p(enables_interrupts));
            }
            // LDXA: M(R(X)) -> D; R(X) + 1 -> R(X).
            0x72 => emitter.set(D, self.load_and_advance(self.x)),
            // STXD: D -> M(R(X)); R(X) - 1 -> R(X).
            0x73 => self.store_and_decrement(self.x, emitter.get(D)),
            // SAV: T -> M(R(X)).
            0x78 => emitter.write_final(self.register(self.x), emitter.get(T)),
            // MARK: save X and P in T and on the stack; P -> X.
            0x79 => self.mark(),
            // GLO: the low byte of R(N) -> D.
            0x80..=0x8F => {
                let [_, low] = self.register_bytes(n);
                emitter.set(D, low);
            }
            // GHI: the high byte of R(N) -> D.
            0x90..=0x9F => {
                let [high, _] = self.register_bytes(n);
                emitter.set(D, high);
            }
            // PLO: D -> the low byte of R(N).
            0xA0..=0xAF => self.put_low_byte(n),
            // PHI: D -> the high byte of R(N).
            0xB0..=0xBF => self.put_high_byte(n),
            // LBR to LBDF, and LBNQ to LBNF: branch anywhere.
            0xC0..=0xC3 | 0xC9..=0xCB => self.long_branch(branch_condition(opcode)),
            // NOP.
            0xC4 => {}
            // LSNQ, LSNZ, LSNF, LSKP, LSIE, LSQ, LSZ, LSDF: skip two bytes.
            0xC5 => self.long_skip(When::Unless(Condition::Q)),
            0xC6 => self.long_skip(When::Unless(Condition::DIsZero)),
            0xC7 => self.long_skip(When::Unless(Condition::Df)),
            0xC8 => self.long_skip(When::If(Condition::Always)),
            0xCC => self.long_skip(When::If(Condition::InterruptsEnabled)),
            0xCD => self.long_skip(When::If(Condition::Q)),
            0xCE => self.long_skip(When::If(Condition::DIsZero)),
            0xCF => self.long_skip(When::If(Condition::Df)),
            // SEP: make R(N) the program counter.
            0xD0..=0xDF => {
                emitter.set(self.p, self.pc);
                self.pc = self.register(n);
                self.p = n;
            }
            // SEX: make R(N) the data pointer.
            0xE0..=0xEF => self.x = n,
            // Loads, logic, arithmetic and shifts of D.
            0x74..=0x77 | 0x7C..=0x7F | 0xF0..=0xFF => self.operate_on_d(opcode),
        }
        Some(self.guest_address(self.pc))
    }

    /// Returns the guest address of the code at `address`, under the present X and P.
    fn guest_address(&self, address: Val<'e>) -> Val<'e> {
        address.to(I32) | (self.x << X_SHIFT | self.p << P_SHIFT) as i64
    }

    fn register(&self, number: usize) -> Val<'e> {
        if number == self.p {
            self.pc
        } else {
            self.emitter.get(number)
        }
    }

    fn set_register(&mut self, number: usize, value: Val<'e>) {
        if number == self.p {
            self.pc = value;
        } else {
            self.emitter.set(number, value);
        }
    }

    fn add_to_register(&mut self, number: usize, amount: i64) {
        self.set_register(number, self.register(number) + amount);
    }

    /// Returns a register's high byte and low byte.
    fn register_bytes(&self, number: usize) -> [Val<'e>; 2] {
        let value = self.register(number);
        match self.emitter.parts(REGISTER_BYTES, &[value]) {
            Some(bytes) => bytes,
            None => [(value >> 8).to(I8), value.to(I8)],
        }
    }

    fn put_low_byte(&mut self, number: usize) {
        let [high, _] = self.register_bytes(number);
        let low = self.emitter.get(D);
        let old = self.register(number);
        // If the old value was itself made from two bytes, it need never be worked out.
        let high_part = match self.emitter.parts(REGISTER_BYTES, &[old]) {
            Some(_) => high.to(I16) << 8,
            None => old & 0xFF00,
        };
        self.set_register_bytes(number, high_part | low.to(I16), [high, low]);
    }

    fn put_high_byte(&mut self, number: usize) {
        let high = self.emitter.get(D);
        let [_, low] = self.register_bytes(number);
        self.set_register_bytes(number, high.to(I16) << 8 | low.to(I16), [high, low]);
    }

    /// Sets a register to `value`, whose high and low bytes are `bytes`.
    fn set_register_bytes(&mut self, number: usize, value: Val<'e>, bytes: [Val<'e>; 2]) {
        self.emitter.note_parts(REGISTER_BYTES, &[value], bytes);
        self.set_register(number, value);
    }

    /// Returns M(R(P)), and advances R(P). The byte is a constant, unless the program keeps
    /// patching it: then it is read as data.
    fn fetch(&mut self) -> Val<'e> {
        let address = self.pc;
        self.pc = address + 1;
        if let Some(known_address) = address.known()
            && let Some(byte) = self.emitter.code(known_address as u32)
        {
            return self.emitter.constant(I8, byte);
        }
        self.emitter.read(address)
    }

    fn load_and_advance(&mut self, number: usize) -> Val<'e> {
        let byte = self.emitter.read_final(self.register(number));
        self.add_to_register(number, 1);
        byte
    }

    fn store_and_decrement(&mut self, number: usize, byte: Val<'e>) {
        self.emitter.write_final(self.register(number), byte);
        self.add_to_register(number, -1);
    }

    /// Emits one of `F0` to `FF`, or one of the opcodes from `74` to `7F` that do the same with DF.
    ///
    /// The low three bits choose the operation. Bit 3 asks for an immediate operand in place of
    /// M(R(X)), or for a shift to the left in place of the right.
    fn operate_on_d(&mut self, opcode: u8) {
        const NO_CARRY: i64 = 0;
        const NO_BORROW: i64 = 1;
        let emitter = self.emitter;
        let has_bit_3 = opcode & 8 != 0;
        let uses_df = opcode < 0xF0;
        let df_or = |constant| {
            if uses_df {
                emitter.get(DF)
            } else {
                emitter.constant(I8, constant)
            }
        };
        let d = emitter.get(D);
        let mut operand = || {
            if has_bit_3 {
                self.fetch()
            } else {
                emitter.read_final(self.register(self.x))
            }
        };
        let result = match opcode & 7 {
            // LDX, OR, AND, XOR, and their immediate forms.
            0 => operand(),
            1 => d | operand(),
            2 => d & operand(),
            3 => d ^ operand(),
            // ADD: operand + D.
            4 => add_with_carry(emitter, operand(), d, df_or(NO_CARRY)),
            // SD: operand - D. Subtraction adds the complement.
            5 => add_with_carry(emitter, operand(), !d, df_or(NO_BORROW)),
            // SHL: shift left into DF.
            6 if has_bit_3 => {
                let shifted = d << 1 | df_or(NO_CARRY);
                emitter.set(DF, d >> 7);
                shifted
            }
            // SHR: shift right into DF.
            6 => {
                let shifted = d >> 1 | df_or(NO_CARRY) << 7;
                emitter.set(DF, d & 1);
                shifted
            }
            // SM: D - operand.
            _ => add_with_carry(emitter, d, !operand(), df_or(NO_BORROW)),
        };
        emitter.set(D, result);
    }

    /// Returns a value that is not zero if the branch or skip is taken.
    fn is_taken(&self, when: When) -> Val<'e> {
        match when {
            When::If(condition) => self.holds(condition),
            // These two need no comparison in the generated code.
            When::Unless(Condition::Always) => self.emitter.constant(I8, 0),
            When::Unless(Condition::DIsZero) => self.emitter.get(D),
            When::Unless(condition) => self.holds(condition).eq(0),
        }
    }

    fn holds(&self, condition: Condition) -> Val<'e> {
        let emitter = self.emitter;
        match condition {
            Condition::Always => emitter.constant(I8, 1),
            Condition::Q => emitter.state(I8, offset_of!(Cpu, q)),
            Condition::DIsZero => emitter.get(D).eq(0),
            Condition::Df => emitter.get(DF),
            Condition::InputFlag(index) => emitter.state(I8, offset_of!(Cpu, ef) + index),
            Condition::InterruptsEnabled => emitter.get(IE),
        }
    }

    fn branch(&self, is_taken: Val<'e>, target: Val<'e>) {
        self.emitter
            .branch(is_taken, self.guest_address(target), NO_EXTRA_CYCLES);
    }

    /// Emits a branch into the page of its operand byte.
    fn short_branch(&mut self, when: When) {
        let page = self.pc & 0xFF00;
        let target = page | self.fetch().to(I16);
        self.branch(self.is_taken(when), target);
    }

    fn long_branch(&mut self, when: When) {
        let is_taken = self.is_taken(when);
        let high_byte = self.fetch().to(I16) << 8;
        let target = high_byte | self.fetch().to(I16);
        self.branch(is_taken, target);
    }

    fn long_skip(&self, when: When) {
        self.branch(self.is_taken(when), self.pc + 2);
    }

    /// Emits `RET` or `DIS`, and returns the guest address that follows.
    ///
    /// The new P comes from memory as the code runs, but which register is read must be fixed when
    /// the code is compiled. So the generated code compares the new P with each value that this
    /// instruction has been seen to restore, and leaves any other value to the interpreter.
    fn restore_x_and_p(mut self, enables_interrupts: bool) -> Val<'e> {
        const UNEXPECTED_P: i64 = -1;
        let emitter = self.emitter;
        if enables_interrupts {
            // If the line is asserted, an interrupt cycle comes next.
            emitter.give_up_if(emitter.state(I8, offset_of!(Cpu, interrupt)));
        }
        let x_and_p = emitter.read(self.register(self.x)).to(I32);
        self.add_to_register(self.x, 1);
        emitter.set(self.p, self.pc);
        emitter.set(IE, emitter.constant(I8, enables_interrupts));

        let mut new_pc = emitter.constant(I32, UNEXPECTED_P);
        let expected_ps: BTreeSet<usize> = emitter.expected().into_iter().map(p_of).collect();
        for expected_p in expected_ps {
            let is_this_p = (x_and_p & 15).eq(expected_p as i64);
            new_pc = is_this_p.choose(self.register(expected_p).to(I32), new_pc);
        }
        emitter.give_up_if(new_pc.lt(0));
        x_and_p << i64::from(P_SHIFT) | new_pc
    }

    fn mark(&mut self) {
        let x_and_p = self.emitter.constant(I8, (self.x << 4 | self.p) as u8);
        self.store_and_decrement(STACK_POINTER, x_and_p);
        self.emitter.set(T, x_and_p);
        self.x = self.p;
    }
}

/// Decodes a short or long branch. Its low three bits choose the condition, and bit 3 inverts it.
fn branch_condition(opcode: u8) -> When {
    let condition = match opcode & 7 {
        0 => Condition::Always,
        1 => Condition::Q,
        2 => Condition::DIsZero,
        3 => Condition::Df,
        code => Condition::InputFlag(usize::from(code) - 4),
    };
    if opcode & 8 == 0 {
        When::If(condition)
    } else {
        When::Unless(condition)
    }
}

/// Returns the low byte of a sum, and puts its carry into DF.
fn add_with_carry<'e>(
    emitter: &Emitter<'e>,
    left: Val<'e>,
    right: Val<'e>,
    carry: Val<'e>,
) -> Val<'e> {
    let sum = left.to(I32) + right.to(I32) + carry.to(I32);
    emitter.set(DF, (sum >> 8).to(I8));
    sum.to(I8)
}
