//! Tests of single instructions, from a given state to the one that the standard's text gives.
//!
//! Each line of `vectors.txt` is `name | state before | state after`. A state is R0 to R15, IC, SW,
//! PI, MK and FT, followed by `address=word` pairs, all in hexadecimal.
//!
//! The standard is MIL-STD-1750A. The five named registers are the instruction counter, the status
//! word, the pending interrupts, their mask and the fault register.

use flatsat_mil1750a::Model;

use crate::computer::Computer;

fn parse_hex(digits: &str) -> u16 {
    u16::from_str_radix(digits, 16).unwrap()
}

fn computer_in_state(state: &str) -> Computer {
    let mut computer = Computer::blank(Model::default());
    let mut fields = state.split(' ');
    let mut next_register = || parse_hex(fields.next().unwrap());
    computer.cpu.r.fill_with(&mut next_register);
    computer.cpu.ic = next_register();
    computer.cpu.sw = next_register();
    computer.cpu.pi = next_register();
    computer.cpu.mk = next_register();
    computer.cpu.ft = next_register();
    for field in fields {
        let (address, word) = field.split_once('=').unwrap();
        computer.board.memory[usize::from(parse_hex(address))] = parse_hex(word);
    }
    computer
}

#[test]
fn each_instruction_gives_the_state_that_its_vectors_expect() {
    let lines = include_str!("vectors.txt").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        let parts: Vec<_> = line.split(" | ").collect();
        let [name, state_before, state_after] = parts[..] else {
            panic!("this is no vector: {line}");
        };
        let mut actual = computer_in_state(state_before);
        // A `MOV` takes a step for each word.
        while actual.cpu.instructions == 0 {
            actual.step();
        }
        let expected = computer_in_state(state_after);
        assert_eq!(actual.cpu.r, expected.cpu.r, "the registers after {name}");
        assert_eq!(actual.cpu.ic, expected.cpu.ic, "IC after {name}");
        assert_eq!(actual.cpu.sw, expected.cpu.sw, "SW after {name}");
        assert_eq!(actual.cpu.pi, expected.cpu.pi, "PI after {name}");
        assert_eq!(actual.cpu.mk, expected.cpu.mk, "MK after {name}");
        assert_eq!(actual.cpu.ft, expected.cpu.ft, "FT after {name}");
        assert!(
            actual.board.memory == expected.board.memory,
            "memory after {name}"
        );
    }
}
