// Creates the craft's computers, buses and devices, and wires them together.
//
// There are two redundant strings, A and B. Each has a high-level module (HLM), which runs the
// sequence, and two low-level modules (LLMs). Only the prime string's LLMs drive the devices.
//
//   uplink --+--> a.hlm ==bus== a.llm1 --> power, recorder
//            |             \=== a.llm2 --> camera, platform
//            +--> b.hlm ==bus== b.llm1, b.llm2, which reach the same devices when B is prime

import "../reference/devices" as devices;

const FIRMWARE = "../../firmware-samples/galileo";
const SCRUB = parameter("scrub", false);

// The positions that an HLM can read from an LLM over the bus. `source` is the port that gives
// each.
const TAPE = #{ name: "tape", unit: "s", source: "recorder.motion" };
const CONE = #{ name: "cone", unit: "deg", source: "platform.cone_motion" };
const CLOCK = #{ name: "clock", unit: "deg", source: "platform.clock_motion" };

// The modules of a string, in the order of their addresses on its bus, from 1. `ram` is in bytes.
export const MODULES = [
    #{ name: "hlm", title: "HLM1", ram: 0x8000, devices: [], readouts: [] },
    #{ name: "llm1", title: "LLM1", ram: 0x4000, devices: ["power", "recorder"], readouts: [TAPE] },
    #{ name: "llm2", title: "LLM2", ram: 0x4000, devices: ["camera", "platform"], readouts: [CONE, CLOCK] },
];

export const STRINGS = ["a", "b"];

// A write to this address of an HLM's bus adapter makes that string prime. The HLM's processor can
// reach the address only over the bus.
export const CLAIM = 0xF000;

// Where an LLM's bus adapter finds the readouts of its devices' positions.
const READOUTS = 0x7100;

// Creates what every module has: a processor, RAM with the flight code in the file `source`, an
// input for the real-time interrupt (RTI), a timer of 2 ms that paces commands, and a bus adapter.
// Returns the flight code's symbols.
fn computer(options, source) {
    create("cdp1802", "cpu", #{ clock: "1.6128 MHz" });
    create("ram", "ram", #{ size: global::MODULES[options.number].ram });
    create("interrupts", "interrupts", #{ inputs: 1 });
    create("timer", "pacer", #{ clock: "100 kHz", reload: 200 });
    create("block_bus_adapter", "adapter", #{ terminal: options.number + 1 });
    splice("cpu.memory", "ram.bus");
    splice("adapter.memory", "ram.bus");
    splice("cpu.io", "interrupts.registers", #{ at: 1, size: 1 });
    splice("cpu.io", "pacer.registers", #{ at: 2, size: 1 });
    splice("interrupts.out", "cpu.interrupt");
    splice("pacer.expired", "cpu.ef2");
    alias("rti", "interrupts.pulse0");
    let defines = #{ MODULE: options.number, STRING: options.string, SCRUB: global::SCRUB };
    load("ram", `${global::FIRMWARE}/${source}`, #{ defines: defines })
}

// The symbols of the HLM's flight code, for the scripts that read its state.
let symbols = #{};

define_assembly("high_level_module", #{
    help: "A computer with bulk memory, a bus controller, the uplink and the downlink",
    options: #{ string: 0, number: 0 },
    build: |options| {
        symbols = computer(options, "hlm.asm");

        // There are two bulk memories. The bus adapter can also reach the second.
        create("ram", "bum", #{ size: 0x4000 });
        create("ram", "dbum", #{ size: 0x2000 });
        splice("cpu.memory", "bum.bus", #{ at: 0x8000 });
        splice("cpu.memory", "dbum.bus", #{ at: 0xC000 });
        splice("adapter.memory", "dbum.bus", #{ at: 0xC000 });

        create("command_port", "claim", #{ outputs: 1, frame: 2 });
        splice("adapter.memory", "claim.registers", #{ at: CLAIM, offset: 1 }); // Register 1 sends.

        create("block_bus_controller", "controller");
        splice("controller.memory", "ram.bus");
        splice("cpu.io", "controller.registers", #{ at: 3 });

        // The uplink's bytes go into a ring buffer by DMA. The ring appears twice in a row, so that
        // DMA can run past its end until the flight code moves the pointer back.
        create("dma_channel", "decoder");
        create("ram", "ring", #{ size: 256 });
        splice("decoder.dma_in", "cpu.dma_in");
        splice("cpu.memory", "ring.bus", #{ at: 0xE000 });
        splice("cpu.memory", "ring.bus", #{ at: 0xE100 });

        create("serial", "downlink", #{ baud: 2400 });
        splice("cpu.io", "downlink.registers", #{ at: 5, size: 1 });

        // These ports count the memory commands (such as MEM_WRITE) that each string has done.
        create("io_port", "from_a");
        create("io_port", "from_b");
        splice("cpu.io", "from_a.registers", #{ at: 6 });
        splice("cpu.io", "from_b.registers", #{ at: 7 });
        alias("memory_commands", "from_a.out");
    },
});

define_assembly("low_level_module", #{
    help: "A computer that commands two devices and reads their status",
    options: #{ string: 0, number: 1 },
    build: |options| {
        computer(options, "llm.asm");
        create("command_port", "commands", #{ outputs: 2, enabled: false });
        splice("cpu.io", "commands.registers", #{ at: 3 });
        // The processor reads two bytes of status from each of the module's two devices.
        for n in 0..2 {
            create("io_port", `status${n}`, #{ bits: 32 });
            splice("cpu.memory", `status${n}.registers`, #{ at: 0x7000 + 2 * n, size: 2 });
        }
        // Each readout has three bytes.
        for (readout, n) in MODULES[options.number].readouts {
            create("readout", readout.name, #{ unit: readout.unit });
            splice("adapter.memory", `${readout.name}.registers`, #{ at: READOUTS + 3 * n });
        }
    },
});

define_assembly("string", #{
    help: "A high-level module and two low-level ones, on a bus of their own",
    options: #{ number: 0 },
    build: |options| {
        for (part, number) in MODULES {
            let kind = if number == 0 { "high_level_module" } else { "low_level_module" };
            create(kind, part.name, #{ string: options.number, number: number });
            splice("hlm.controller.bus", `${part.name}.adapter.bus`, #{ latency: "2 us" });
        }
    },
});

create("clock", "rti", #{ period: "1/15 s" });
create("serial", "uplink", #{ baud: 19200, queue: 65536 });

// Sets the relay. Bit 0 of `mask` lets string A drive the devices, and bit 1 string B.
fn select_strings(mask) {
    this.output = mask & 3;
    send("out0", mask & 1);
    send("out1", (mask >> 1) & 1);
}

define_element("prime_relay", #{
    help: "Gives the devices to the string that last claimed them",
    variables: #{ output: #{ value: 1, help: "Bit 0 lets string A drive the devices, and bit 1 string B" } },
    inputs: #{
        a: #{ type: "bytes", help: "String A's claim", receive: |frame| this.select_strings(1) },
        b: #{ type: "bytes", help: "String B's claim", receive: |frame| this.select_strings(2) },
    },
    outputs: #{ out0: "line", out1: "line" },
    start: || this.select_strings(this.output),
    poked: || this.select_strings(this.output),
    reset: || this.select_strings(1),
});
create("prime_relay", "prime");

devices::create_devices();
if parameter("dynamics", false) {
    import "dual_spin";
} else {
    create("scan_platform", "platform", #{ rate: 1.0, cone: 90, clock: 0, motion: true });
}

for (string, number) in STRINGS {
    create("string", string, #{ number: number });
    splice("uplink.tx", `${string}.hlm.decoder.input`, #{ latency: "1 ms" });
    // The relay is as slow as the status lines below, and has moved by the next RTI.
    splice(`${string}.hlm.claim.out0`, `prime.${string}`, #{ latency: "50 ms" });
    for part in MODULES {
        let name = `${string}.${part.name}`;
        alias(part.title.to_lower() + string, name);
        splice("rti.tick", `${name}.rti`, #{ latency: "1 us" });
        if part.devices.len() > 0 {
            splice(`prime.out${number}`, `${name}.commands.enable`, #{ latency: "1 us" });
        }
        for (device, n) in part.devices {
            splice(`${name}.commands.out${n}`, `${device}.command`, #{ latency: "20 us" });
            // A status arrives 50 ms late, as through a filter. That latency also lets the
            // simulation run one string up to 50 ms ahead of the other.
            splice(`${device}.status`, `${name}.status${n}.input`, #{ latency: "50 ms" });
        }
        for readout in part.readouts {
            splice(readout.source, `${name}.${readout.name}.motion`, #{ latency: "50 ms" });
        }
    }
}

// Each HLM tells both HLMs, itself included, of its memory commands, with the same delay. So both
// learn of them in the same RTI, which keeps the two sequencers in step.
for from in STRINGS {
    for to in STRINGS {
        splice(`${from}.hlm.memory_commands`, `${to}.hlm.from_${from}.input`, #{ latency: "100 ms" });
    }
}

// Each string may have a thread. The rest do little work, and share one.
schedule(parallel(["a", "b", serial(["rti", "uplink", "prime", "power", "platform"])]));

export const SYMBOLS = symbols;
