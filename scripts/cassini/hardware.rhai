// Creates the craft's computers, buses and devices, and wires them together.
//
//   uplink --> cds_a ==bus== cds_b, aacs_a, aacs_b, power, recorder, camera
//                                   aacs_a ==attitude_bus== gyro, star_tracker, wheels
//
// The cds are command computers, and the aacs attitude computers. With `dynamics` the craft's
// motion is simulated: both aacs are then on the attitude bus, whose units are those of body.rhai.

import "../reference/devices" as devices;

const FIRMWARE = "../../firmware-samples/cassini";
const SCRUB = parameter("scrub", false); // The processors checksum their code instead of idling.
export const DYNAMICS = parameter("dynamics", false);

// Whether the parameter `name` is set to `alternative` and not to `usual`, its only other value.
// Every alternative needs dynamics.
fn is_chosen(name, usual, alternative) {
    let value = parameter(name, usual);
    if value != usual && value != alternative {
        throw `--set ${name} is ${usual} or ${alternative}, not ${value}`;
    }
    if value == alternative && !global::DYNAMICS {
        throw `--set ${name}=${alternative} needs --set dynamics=true`;
    }
    value == alternative
}

export const IS_FUNCTIONAL = is_chosen("aacs", "bit_level", "functional"); // The aacs run no code.
export const IS_BYPASSED = is_chosen("attitude_link", "bus", "bypass");

// The size of each computer's RAM, in words.
export const RAM = 0x10000;

// Where a computer's chips are in its I/O (XIO) address space. The flight code has the same
// numbers.
const MAIN_CHIP_AT = 0x100;
const ATTITUDE_CHIP_AT = 0x120;
const DOWNLINK_AT = 0x140;
const RECEIVER_AT = 0x142;

// The computers, and then the devices, are listed in the order of their addresses on the main bus.
// The first computer is the bus controller.
export const COMPUTERS = ["cds_a", "cds_b", "aacs_a", "aacs_b"];
export const ATTITUDE_COMPUTERS = ["aacs_a", "aacs_b"];
export const DEVICES = ["power", "recorder", "camera"];

// The symbols of the flight code of CDS_A and of an attitude computer, for the scripts that read
// their state.
let symbols = #{};
let attitude_symbols = #{};

// The sensors and actuators on the attitude bus, in the order of their addresses from 1.
let units = [];

if IS_FUNCTIONAL { import "functional"; }

// Gives a computer a chip on `bus`, with its registers at the I/O address `at`. The chip is the
// remote terminal `address`, or the bus controller if `address` is 0.
fn bus_chip(name, at, bus, address) {
    if address == 0 {
        create("summit", name, #{ terminal: false });
    } else {
        create("summit", name, #{ controller: false, address: address });
    }
    splice(`${name}.memory`, "ram.bus");
    splice("cpu.io", `${name}.registers`, #{ at: at });
    splice(bus, `${name}.bus`);
}

// Gives a computer a chip that looks like a bus controller, but reaches the registers of `units`
// directly. Each terminal address, from 1, has 32 registers.
fn bypass_chip(name, at, units) {
    create("summit_bypass", name);
    splice(`${name}.memory`, "ram.bus");
    splice("cpu.io", `${name}.registers`, #{ at: at });
    for (unit, index) in units {
        splice(`${name}.units`, `/${unit}.registers`, #{ at: 32 * (index + 1) });
    }
}

define_assembly("flight_computer", #{
    help: "A 1750A with its RAM, flight code and bus chip",
    // `terminal` is the address on the main bus. With `control` the computer runs the attitude
    // control law. With `sensors` it only reads the attitude bus, for a craft with no dynamics.
    options: #{ terminal: 0, sensors: false, control: false },
    build: |options| {
        let is_bus_controller = options.terminal == 0;
        let is_functional = options.control && IS_FUNCTIONAL;
        if !is_functional { create("mil1750a", "cpu"); }
        create("ram", "ram", #{ size: RAM, width: 16 });
        if is_bus_controller {
            symbols = load("ram", `${FIRMWARE}/cds.asm`, #{ defines: #{ SCRUB: SCRUB, DYNAMICS: DYNAMICS } });
        } else {
            let defines = #{
                SCRUB: SCRUB,
                TERMINAL: options.terminal,
                SENSORS: options.sensors,
                DYNAMICS: options.control,
            };
            let remote_symbols = load("ram", `${FIRMWARE}/remote.asm`, #{ defines: defines });
            if options.control { attitude_symbols = remote_symbols; }
            if is_functional { create("functional_aacs", "cpu", #{ symbols: remote_symbols }); }
        }
        splice("cpu.memory", "ram.bus");
        splice("/rti.tick", "cpu.interrupt8", #{ latency: "1 us" });
        bus_chip("chip", MAIN_CHIP_AT, "/bus.stubs", options.terminal);
        splice("chip.interrupt", "cpu.level10");
        if options.control && IS_BYPASSED {
            bypass_chip("attitude_chip", ATTITUDE_CHIP_AT, units);
        } else if options.control || options.sensors {
            bus_chip("attitude_chip", ATTITUDE_CHIP_AT, "/attitude_bus.stubs", 0);
        }
        if options.control {
            // By this signal, CDS_A says which attitude computer is in control.
            splice("/cds_a.cpu.discretes_out", "cpu.discretes_in", #{ latency: "100 ms" });
        }
        if is_bus_controller {
            create("serial", "downlink", #{ baud: 2400, width: 16 });
            create("serial", "receiver", #{ baud: 19200, width: 16, queue: 1024 });
            splice("cpu.io", "downlink.registers", #{ at: DOWNLINK_AT });
            splice("cpu.io", "receiver.registers", #{ at: RECEIVER_AT });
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

create("clock", "rti", #{ period: "8 Hz" }); // This is the real-time interrupt.
create("serial", "uplink", #{ baud: 19200, queue: 65536 });
create("mil1553_bus", "bus");
if !IS_BYPASSED { create("mil1553_bus", "attitude_bus"); }

if DYNAMICS {
    import "body" as body;
    units = body::UNITS;
}

for (name, terminal) in COMPUTERS {
    let control = DYNAMICS && name in ATTITUDE_COMPUTERS;
    let sensors = !DYNAMICS && name == "aacs_a";
    create("flight_computer", name, #{ terminal: terminal, sensors: sensors, control: control });
}

devices::create_devices();
for (device, n) in DEVICES {
    let unit = `${device}_terminal`;
    // Every device sends its status at subaddress 1, and the recorder its tape's position at 2.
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
    // The battery sees a change of load 100 ms late, as through a filter. That latency lets the
    // body be simulated apart from the power switches.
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
