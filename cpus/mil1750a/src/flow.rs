//! Follows a 1750A program's jumps and calls from its entry points. Paragraph numbers are the
//! standard's.

use flatsat_cpu_common::Architecture;
use flatsat_cpu_common::calls::Transfer;
use flatsat_cpu_common::flow::{FoundCode, ProgramReader};

use crate::Mil1750a;

/// Each of the 16 interrupts has a linkage pointer and then a service pointer, from here on (4.5.7).
const INTERRUPT_POINTERS: u32 = 0x20;
const INTERRUPT_COUNT: u32 = 16;

/// A saved state is the interrupt mask, the status word, and then the instruction counter.
const COUNTER_IN_STATE: u32 = 2;

/// The instructions that can be reached from `entries`, and from the program's interrupt pointers.
pub(crate) fn find_code(entries: &[u32], read: ProgramReader) -> FoundCode {
    let mut found = FoundCode::default();
    follow(&mut found, entries.to_vec(), read);
    // A program that takes no interrupts may have its code where the pointers belong.
    let pointers = INTERRUPT_POINTERS..INTERRUPT_POINTERS + 2 * INTERRUPT_COUNT;
    if found.instructions.range(pointers).next().is_none() {
        let handlers = (0..INTERRUPT_COUNT).filter_map(|number| handler(number, read));
        follow(&mut found, handlers.collect(), read);
    }
    found
}

fn handler(number: u32, read: ProgramReader) -> Option<u32> {
    let service_pointer = read(INTERRUPT_POINTERS + 2 * number + 1)?;
    if service_pointer == 0 {
        return None;
    }
    read(u32::from(service_pointer) + COUNTER_IN_STATE).map(u32::from)
}

fn follow(found: &mut FoundCode, mut pending: Vec<u32>, read: ProgramReader) {
    while let Some(address) = pending.pop() {
        if found.instructions.contains_key(&address) {
            continue;
        }
        let words: Vec<u16> = (address..address + 2).map_while(read).collect();
        let Some(instruction) = Mil1750a.decode(address, &words) else {
            continue;
        };
        if instruction.mnemonic == "DATA" {
            continue;
        }
        let length = instruction.length as u32;
        found.instructions.insert(address, length);

        let transfer = Mil1750a.transfer(&[words[0], words.get(1).copied().unwrap_or(0)]);
        let is_indexed = length == 2 && words[0] & 15 != 0;
        // The condition 0 never holds (5.24).
        let never_jumps = matches!(instruction.mnemonic, "JC" | "JCI") && words[0] >> 4 & 15 == 0;
        let is_conditional = Mil1750a.is_conditional_branch(&words);
        let (jumps, goes_on) = match instruction.mnemonic {
            _ if never_jumps => (false, true),
            "JS" | "SJS" => (true, true),
            "JC" | "JCI" | "BR" => (true, is_conditional),
            "URS" | "LST" | "LSTI" | "BPT" => (false, false),
            _ => (is_conditional, true),
        };
        if goes_on {
            pending.push(address + length);
        }
        let is_return = Some(Transfer::ComputedJump {
            is_likely_return: true,
        }) == transfer;
        if !jumps || is_return {
            continue;
        }
        let is_computed = is_indexed || instruction.mnemonic == "JCI";
        match instruction.target {
            Some(target) if !is_computed && read(target).is_some() => pending.push(target),
            _ => {
                found.unfollowed.insert(address);
            }
        }
    }
}
