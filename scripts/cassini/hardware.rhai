// The data system and the devices.
//
//   uplink --> cds_a ==bus== cds_b, aacs_a, aacs_b, power, recorder, camera
//                                   aacs_a ==attitude_bus== gyro, star_tracker, wheels
//
// With dynamics, both attitude computers are on the attitude bus, and its units are those of body.rhai.

import "../reference/devices" as devices;

const FIRMWARE = "../../firmware-samples/cassini";
const SCRUB = parameter("scrub", false);
export const DYNAMICS = parameter("dynamics", false);

// Whether a parameter has the second of its two values, which needs dynamics.
fn is_chosen(name, usual, other) {
    let value = parameter(name, usual);
    if value != usual && value != other { throw `--set ${name} is ${usual} or ${other}, not ${value}`; }
    if value == other && !global::DYNAMICS { throw `--set ${name}=${other} needs --set dynamics=true`; }
    value == other
}

export const IS_FUNCTIONAL = is_chosen("aacs", "bit_level", "functional");
export const IS_BYPASSED = is_chosen("attitude_link", "bus", "bypass");

// Words in each computer.
export const RAM = 0x10000;

// In the order of their addresses on the main bus. The first is its controller.
export const COMPUTERS = ["cds_a", "cds_b", "aacs_a", "aacs_b"];
export const ATTITUDE_COMPUTERS = ["aacs_a", "aacs_b"];
export const DEVICES = ["power", "recorder", "camera"];

// The symbols of the flight code of CDS_A and of an attitude computer, for the scripts that read their state.
let symbols = #{};
let attitude_symbols = #{};

// What the attitude computers reach, in the order of their addresses from 1.
let units = [];

if IS_FUNCTIONAL { import "functional"; }

// Address 0 makes it the controller.
fn bus_chip(name, at, bus, address) {
    create("summit", name, if address == 0 { #{ terminal: false } } else { #{ controller: false, address: address } });
    splice(`${name}.memory`, "ram.bus");
    splice("cpu.io", `${name}.registers`, #{ at: at });
    splice(bus, `${name}.bus`);
}

fn bypass_chip(name, at, units) {
    create("summit_bypass", name);
    splice(`${name}.memory`, "ram.bus");
    splice("cpu.io", `${name}.registers`, #{ at: at });
    for (unit, n) in units { splice(`${name}.units`, `/${unit}.registers`, #{ at: 32 * (n + 1) }); }
}

define_assembly("flight_computer", #{
    help: "A 1750A with its RAM, flight code and bus chip",
    options: #{ terminal: 0, sensors: false, control: false },
    build: |options| {
        let is_prime = options.terminal == 0;
        let is_model = options.control && IS_FUNCTIONAL;
        if !is_model { create("mil1750a", "cpu"); }
        create("ram", "ram", #{ size: RAM, width: 16 });
        if is_prime {
            symbols = load("ram", `${FIRMWARE}/cds.asm`, #{ defines: #{ SCRUB: SCRUB, DYNAMICS: DYNAMICS } });
        } else {
            let defines = #{ SCRUB: SCRUB, TERMINAL: options.terminal, SENSORS: options.sensors, DYNAMICS: options.control };
            let loaded = load("ram", `${FIRMWARE}/remote.asm`, #{ defines: defines });
            if options.control { attitude_symbols = loaded; }
            if is_model { create("functional_aacs", "cpu", #{ symbols: loaded }); }
        }
        splice("cpu.memory", "ram.bus");
        splice("/rti.tick", "cpu.interrupt8", #{ latency: "1 us" });
        bus_chip("chip", 0x100, "/bus.stubs", options.terminal);
        splice("chip.interrupt", "cpu.level10");
        if options.control && IS_BYPASSED {
            bypass_chip("attitude_chip", 0x120, units);
        } else if options.control || options.sensors {
            bus_chip("attitude_chip", 0x120, "/attitude_bus.stubs", 0);
        }
        if options.control { splice("/cds_a.cpu.discretes_out", "cpu.discretes_in", #{ latency: "100 ms" }); }
        if is_prime {
            create("serial", "downlink", #{ baud: 2400, width: 16 });
            create("serial", "receiver", #{ baud: 19200, width: 16, queue: 1024 });
            splice("cpu.io", "downlink.registers", #{ at: 0x140 });
            splice("cpu.io", "receiver.registers", #{ at: 0x142 });
            splice("/uplink.tx", "receiver.rx", #{ latency: "1 ms" });
        }
    },
});

// With no dynamics, the gyro only counts its samples.
define_element("idle_gyro", #{
    help: "A remote terminal that sends a count of its samples, and three rates of zero",
    variables: #{ samples: #{ value: 0, min: 0, read_only: true } },
    terminal: #{
        transmit: |subaddress, count| {
            this.samples += 1;
            [this.samples & 0xFFFF, 0, 0, 0]
        },
    },
});

create("clock", "rti", #{ period: "8 Hz" });
create("serial", "uplink", #{ baud: 19200, queue: 65536 });
create("mil1553_bus", "bus");
if !IS_BYPASSED { create("mil1553_bus", "attitude_bus"); }

if DYNAMICS {
    import "body" as body;
    units = body::UNITS;
}

for (name, terminal) in COMPUTERS {
    let control = DYNAMICS && name in ATTITUDE_COMPUTERS;
    create("flight_computer", name, #{ terminal: terminal, sensors: !DYNAMICS && name == "aacs_a", control: control });
}

devices::create_devices();
for (device, n) in DEVICES {
    let unit = `${device}_terminal`;
    let inputs = if device == "recorder" { [1, 2] } else { [1] };
    create("mil1553_terminal", unit, #{ address: COMPUTERS.len() + n, outputs: [1], inputs: inputs });
    splice("bus.stubs", `${unit}.bus`);
    splice(`${unit}.receive1`, `${device}.command`);
    splice(`${device}.status`, `${unit}.transmit1`);
}
create("readout", "tape_readout", #{ unit: "s" });
splice("recorder.motion", "tape_readout.motion");
splice("tape_readout.reading", "recorder_terminal.transmit2");

if DYNAMICS {
    // The battery's meter is filtered, which lets the body run apart from the switches.
    splice("power.watts", "battery.load", #{ latency: "100 ms" });
} else {
    create("idle_gyro", "gyro", #{ address: 1 });
    create("mil1553_terminal", "star_tracker", #{ address: 2 });
    create("mil1553_terminal", "wheels", #{ address: 3 });
    units = ["gyro", "star_tracker", "wheels"];
}
if !IS_BYPASSED {
    for unit in units { splice("attitude_bus.stubs", `${unit}.bus`); }
}

export const SYMBOLS = symbols;
export const ATTITUDE_SYMBOLS = attitude_symbols;
