//! Programs on boards whose memory is not at address 0, and images that have no source.

mod code;
mod forth;
mod loading;

use crate::bench::Bench;

/// An 1802 with a ROM at 0 that jumps to its RAM, which is at 0x4000.
const BOARD: &str = r#"
    create("cdp1802", "cpu");
    create("rom", "rom", #{ size: 256 });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "rom.bus");
    splice("cpu.memory", "ram.bus", #{ at: 0x4000 });
    poke("rom.data", [0xC0, 0x40, 0x00]);"#;

const BOARD_1750A: &str = r#"
    create("mil1750a", "cpu", #{ expanded: true });
    create("ram", "ram", #{ size: 0x20000, width: 16 });
    splice("cpu.memory", "ram.bus");"#;

/// Stores a NOP over its own byte at 0x4007, with the instruction at 0x4009.
const OVERWRITES_ITSELF: &str = "F840 B7 F807 A7 F8C4 C4 57 300A\n";

fn board(files: &[(&str, &str)]) -> Bench {
    let bench = Bench::with(files);
    bench.write("craft.rhai", BOARD);
    bench
}
