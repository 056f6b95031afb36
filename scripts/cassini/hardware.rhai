// The data system and the devices.
//
//   uplink --> cds_a ==bus== cds_b, aacs_a, aacs_b, power, recorder, camera
//                                   aacs_a ==attitude_bus== gyro, star_tracker, wheels

import "../reference/devices" as devices;

const FIRMWARE = "../../firmware-samples/cassini";
const SCRUB = parameter("scrub", false);

// Words in each computer.
export const RAM = 0x10000;

// In the order of their addresses on the main bus. The first is its controller.
export const COMPUTERS = ["cds_a", "cds_b", "aacs_a", "aacs_b"];
export const DEVICES = ["power", "recorder", "camera"];

// The symbols of CDS_A's flight code, for the scripts that read its state.
let symbols = #{};

// Address 0 makes it the controller.
fn bus_chip(name, at, bus, address) {
    create("summit", name, if address == 0 { #{ terminal: false } } else { #{ controller: false, address: address } });
    splice(`${name}.memory`, "ram.bus");
    splice("cpu.io", `${name}.registers`, #{ at: at });
    splice(bus, `${name}.bus`);
}

define_assembly("flight_computer", #{
    help: "A 1750A with its RAM, flight code and bus chip",
    options: #{ terminal: 0, sensors: false },
    build: |options| {
        let is_prime = options.terminal == 0;
        create("mil1750a", "cpu");
        create("ram", "ram", #{ size: RAM, width: 16 });
        splice("cpu.memory", "ram.bus");
        splice("/rti.tick", "cpu.interrupt8", #{ latency: "1 us" });
        bus_chip("chip", 0x100, "/bus.stubs", options.terminal);
        splice("chip.interrupt", "cpu.level10");
        if options.sensors { bus_chip("attitude_chip", 0x120, "/attitude_bus.stubs", 0); }
        if is_prime {
            create("serial", "downlink", #{ baud: 2400, width: 16 });
            create("serial", "receiver", #{ baud: 19200, width: 16, queue: 1024 });
            splice("cpu.io", "downlink.registers", #{ at: 0x140 });
            splice("cpu.io", "receiver.registers", #{ at: 0x142 });
            splice("/uplink.tx", "receiver.rx", #{ latency: "1 ms" });
            symbols = load("ram", `${FIRMWARE}/cds.asm`, #{ defines: #{ SCRUB: SCRUB } });
        } else {
            let defines = #{ SCRUB: SCRUB, TERMINAL: options.terminal, SENSORS: options.sensors };
            load("ram", `${FIRMWARE}/remote.asm`, #{ defines: defines });
        }
    },
});

// The craft has no dynamics, so the gyro only counts its samples.
define_element("gyro", #{
    help: "A remote terminal that sends a count of its samples, and three rates of zero",
    variables: #{ samples: 0 },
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
create("mil1553_bus", "attitude_bus");

for (name, terminal) in COMPUTERS {
    create("flight_computer", name, #{ terminal: terminal, sensors: name == "aacs_a" });
}

devices::create_devices();
for (device, n) in DEVICES {
    let unit = `${device}_terminal`;
    create("mil1553_terminal", unit, #{ address: COMPUTERS.len() + n, outputs: [1], inputs: [1] });
    splice("bus.stubs", `${unit}.bus`);
    splice(`${unit}.receive1`, `${device}.command`);
    splice(`${device}.status`, `${unit}.transmit1`);
}

create("gyro", "gyro", #{ address: 1 });
create("mil1553_terminal", "star_tracker", #{ address: 2 });
create("mil1553_terminal", "wheels", #{ address: 3 });
for unit in ["gyro", "star_tracker", "wheels"] {
    splice("attitude_bus.stubs", `${unit}.bus`);
}

export const SYMBOLS = symbols;
