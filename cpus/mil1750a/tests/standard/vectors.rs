//! Single instructions, from a given state to the one that the standard's text gives.

use flatsat_mil1750a::{Cpu, Model};

use crate::Computer;

fn state(text: &str) -> Computer {
    let mut computer = Computer::blank(Model::default());
    let hex = |digits| u16::from_str_radix(digits, 16).unwrap();
    let mut fields = text.split(' ');
    let Cpu {
        r,
        ic,
        sw,
        pi,
        mk,
        ft,
        ..
    } = &mut computer.cpu;
    r.iter_mut()
        .chain([ic, sw, pi, mk, ft])
        .for_each(|register| *register = hex(fields.next().unwrap()));
    for (address, word) in fields.map(|field| field.split_once('=').unwrap()) {
        computer.board.memory[usize::from(hex(address))] = hex(word);
    }
    computer
}

#[test]
fn each_instruction_gives_its_vectors() {
    let registers = |cpu: &Cpu| (cpu.r, cpu.ic, cpu.sw, cpu.pi, cpu.mk, cpu.ft);
    for line in include_str!("vectors.txt").lines().skip(1) {
        let [name, before, after] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (mut computer, expected) = (state(before), state(after));
        while computer.cpu.instructions == 0 {
            computer.step();
        }
        assert_eq!(registers(&computer.cpu), registers(&expected.cpu), "{name}");
        assert!(computer.board.memory == expected.board.memory, "{name}");
    }
}
