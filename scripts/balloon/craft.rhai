// A weather balloon: one 1802, a radio, a heater and a gas valve.

define_element("valve", #{
    help: "Lets gas out for a number of seconds",
    variables: #{
        open: false,
        vented: #{ value: 0, unit: "L", help: "Gas let out so far" },
    },
    outputs: #{ busy: "line" },
    registers: [#{
        name: "seconds",
        write: |seconds| {
            this.open = true;
            send("busy", 1);
            repeat_timer("second", "1 s");
        },
    }],
    timers: #{
        second: || {
            this.vented += 2;
            this.seconds = max(this.seconds - 1, 0);
            if this.seconds == 0 {
                this.open = false;
                send("busy", 0);
                cancel_timer("second");
            }
        },
    },
});

// The computer, and what it is wired to.
create("cdp1802", "cpu", #{ clock: "1 MHz" });
create("rom", "rom", #{ size: 256 });
create("ram", "ram", #{ size: 256 });
create("serial", "radio", #{ baud: 1200 });
create("serial", "ground", #{ baud: 1200 });
create("latch", "heater", #{ bits: 1 });
create("valve", "valve");

let symbols = load("rom", "../../firmware-samples/balloon/flight.asm");

splice("cpu.memory", "rom.bus");
splice("cpu.memory", "ram.bus", #{ at: 0x8000 });
splice("cpu.io", "radio.registers", #{ at: symbols.RADIO, size: 1 });
splice("cpu.io", "heater.registers", #{ at: symbols.HEATER });
splice("cpu.io", "valve.registers", #{ at: symbols.VALVE });
splice("radio.interrupt", "cpu.ef1");
splice("valve.busy", "cpu.ef2");
splice("ground.tx", "radio.rx", #{ latency: "1 ms" });

// The commands, and how they reach the flight code: as a tag, a device's number and a value.
define_command("HEATER", #{ args: [#{ name: "state", type: "enum", values: ["OFF", "ON"] }] });
define_command("VENT", #{ args: [#{ name: "seconds", type: "integer", min: 1, max: 255, unit: "s" }] });

mission(#{
    epoch: "2030-06-01T06:00:00",
    stored: false, // The ground sends each command when it is due.
    tags: 255, // A tag is the number that identifies a command, and must fit in a byte.
    encode: |command| switch command.stem {
        "HEATER" => [command.tag, 0, if command.args.state == "ON" { 1 } else { 0 }],
        "VENT" => [command.tag, 1, command.args.seconds],
    },
    deliver: |command| inject("ground.send", command.bytes),
});

on_change(`ram.data[${symbols.EXECUTED - 0x8000}]`, |tag| command_executed(tag));
on_change(`ram.data[${symbols.COMPLETED - 0x8000}]`, |tag| command_completed(tag));

// What each command must bring about and keeps busy (`occupies`), and what a flight waits for.
command_effect("HEATER", |args| {
    let is_on = flag("heater.output");
    #{ state: if args.state == "ON" { is_on } else { !is_on }, within: "1 s" }
});
command_effect("VENT", |args| [
    #{ state: flag("valve.open"), within: "1 s" },
    #{ state: flag("valve.open").held_for(`${args.seconds * 1000 - 10} ms`), within: `${args.seconds + 1} s`, occupies: "valve" },
    #{ state: !flag("valve.open"), within: `${args.seconds + 1} s`, occupies: "valve" },
]);
activity("venting", flag("valve.open"), #{ blame: "VENT" });

// The flight rules.
let heating = flag("heater.output");
let venting = flag("valve.open");

never_while("IGNITION", heating, venting, #{ message: "the heater is on while hydrogen is let out" });
at_most("VALVE_ICING", venting, "30 s", #{ message: "the valve has been open for 30 s", blame: "VENT" });
limit("LIFT", "valve.vented", #{ max: 100, blame: "VENT" });
end_state("HEATER_LEFT_ON", !heating);
command_deadline("COMMAND_LATE", "1 s");
