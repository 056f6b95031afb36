// The computer of Galileo's magnetometer: an 1802 that runs Forth from 4K of ROM and 4K of RAM.
// docs/magnetometer.md says where to get the images, and reviews a real patch with this board.
//
//   flatsat shell scripts/magnetometer.rhai --set rom=rom.dump --set ram=ram.dump --set symbols=words.sym
//
// The devices follow the notes in the flight code's source, and measure a constant field.

import "stacks/forth" as forth;

define_element("converter", #{
    help: "The multiplexer and the analogue-to-digital converter",
    state: #{ channel: 0, result: 0 },
    variables: #{ conversions: #{ value: 0, help: "Conversions so far" } },
    inputs: #{
        // The lowest three address bits choose the function, and the next four the channel.
        bus: #{
            type: "address", width: 8, size: 256,
            read: |address| switch address & 7 {
                0 => (this.result >> 8) & 255,
                1 => this.result & 255,
                _ => 0,
            },
            write: |address, value| if (address & 7) == 0 {
                this.channel = (address >> 3) & 15;
            } else if (address & 7) == 1 {
                this.conversions += 1;
                let levels = [1024, 2048, -512, 0, 256, 512, -512, 0, 19648, 16384, -19648, 4096, 8192, 4912, -4096, 0];
                this.result = levels[this.channel] & 0xFFFF;
            },
        },
    },
});

define_element("multiplier", #{
    help: "The multiplier of two bytes",
    state: #{ factor: 0, product: 0 },
    inputs: #{
        bus: #{
            type: "address", width: 8, size: 256,
            read: |address| if (address & 1) == 1 { this.product & 255 } else { this.product >> 8 },
            write: |address, value| if (address & 1) == 0 {
                this.factor = value;
            } else {
                this.product = this.factor * value;
            },
        },
    },
});

define_element("switches", #{
    help: "The switches for power, gain and the flippers",
    variables: #{ on: #{ value: 0, help: "A bit for each switch that is on" } },
    inputs: #{
        // Each of the last 16 addresses is a switch. AB turns it on, and AA turns it off.
        bus: #{
            type: "address", width: 8, size: 256,
            read: |address| 0,
            write: |address, value| if address >= 0xF0 {
                let bit = 1 << (address & 15);
                if value == 0xAB { this.on |= bit; } else if value == 0xAA { this.on &= 0xFFFF ^ bit; }
            },
        },
    },
});

// A minor frame has 20 interrupts, and a major frame has 91 minor frames. Once in each minor frame
// the data system writes the time into the RAM, and reads both of the instrument's output buffers.
define_element("data_system", #{
    help: "The spacecraft's command and data system",
    state: #{ ticks: 0 },
    variables: #{
        minor: #{ value: 0, help: "The count of minor frames" },
        major: #{ value: 1, help: "The count of major frames" },
        frame: #{ value: "", help: "The output buffers as they were last read, in hexadecimal" },
    },
    outputs: #{ interrupt: "line", ef1: "line", dma: #{ type: "address", width: 8, size: 0x1000 } },
    start: || repeat_timer("tick", "1/30 s"),
    timers: #{
        release: || send("interrupt", 0),
        tick: || {
            let phase = this.ticks % 20;
            this.ticks += 1;
            send("ef1", phase & 1);
            send("interrupt", 1);
            set_timer("release", "100 us");
            if phase == 17 {
                let time = [1, (this.major >> 16) & 255, (this.major >> 8) & 255, this.major & 255, this.minor, 8];
                for i in 0..6 { write("dma", 0xE20 + i, time[i]); }
                this.minor += 1;
                if this.minor == 91 { this.minor = 0; this.major += 1; }
            }
            if phase == 10 {
                let text = "";
                for base in [0xE00, 0xF00] {
                    for i in 0..20 { text += to_hex(256 + read("dma", base + i)).sub_string(1); }
                }
                this.frame = text;
            }
        },
    },
});

create("cdp1802", "cpu", #{ clock: "1.6128 MHz" });
create("rom", "rom", #{ size: 0x1000 });
create("ram", "ram", #{ size: 0x1000 });
create("data_system", "cds");
splice("cpu.memory", "rom.bus");
splice("cpu.memory", "ram.bus", #{ at: 0x4000 });
splice("cds.interrupt", "cpu.interrupt");
splice("cds.ef1", "cpu.ef1");
splice("cds.dma", "ram.bus");

// Plain memory stands in for the parity and protection registers. With `--set devices=false` it
// stands in for the other devices too, which leaves only the Forth to be timed.
let modelled = if parameter("devices", true) { ["converter", "multiplier", "switches"] } else { [] };
let registers = #{ converter: 0x7000, multiplier: 0x7200, switches: 0x7400, parity: 0x7500, protection: 0x7700 };
for name in registers.keys() {
    if name in modelled { create(name, name); } else { create("ram", name, #{ size: 256 }); }
    splice("cpu.memory", `${name}.bus`, #{ at: registers[name] });
}

let options = #{};
if parameter("symbols", "") != "" { options.symbols = path_parameter("symbols"); }
load("rom", path_parameter("rom"), options);
load("ram", path_parameter("ram"));

// The flight code stores once into its ROM, and in time it reads past the end of its RAM.
on_fault("any", "ignore");

forth::follow("cpu", #{
    ip: "r[13]",
    rp: "r[2]",
    base: 0x4DF0,
    // The code of EXECUTE, of a word that was defined with DOES>, and of a colon definition.
    nesting: [0x14, 0xB9, 0xCA],
    // The interrupt routine is machine code, and runs with interrupts disabled.
    active: || peek("cpu.ie") == 1,
});
