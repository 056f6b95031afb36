// Defines the packets that each string's high-level module (HLM) sends, and works out a starting
// state from their values. A string is one of the craft's two redundant sets of computers. The
// layouts are those of hlm.asm and positions.inc in firmware-samples/galileo.

import "hardware" as hardware;
import "../reference/telemetry" as reference;

const RTIS_A_SECOND = 15.0; // An RTI is a real-time interrupt.

// If both strings are healthy, the clocks in their last packets are at most this many seconds
// apart. The rule `CPU_HEALTH` allows a heartbeat to stop for the same time.
const MAX_LAG = 2.0;

fn module_status(name) {
    [
        reference::count(`${name}_HEARTBEAT`, 8, "RTIs, modulo 256"),
        reference::count(`${name}_IDENTITY`, 8, "The string in the high digit, and the module in the low"),
        reference::count(`${name}_CODE_SUM`, 8, "The checksum of its code, when scrubbing"),
    ]
}

let fields = [reference::spare(24)] + module_status("HLM") + [
    reference::spare(8),
    reference::count("MEMORY_COMMANDS", 8, "Carried out, modulo 128"),
    reference::count("NO_OPS", 8, "Modulo 128"),
    reference::count("REJECTIONS", 8, "Uplink records refused, modulo 128"),
    reference::count("COMPLETIONS", 8, "Completions waited for, modulo 128"),
];
for part in hardware::MODULES.filter(|part| part.devices.len() > 0) {
    fields += module_status(part.title);
    fields.push(reference::count(`${part.title}_COMMANDS`, 8, "Commands passed on, modulo 256"));
    for device in part.devices {
        fields += reference::activity(device.to_upper()) + reference::state(device.to_upper());
    }
}
fields += [
    reference::count("MAJOR_FRAME", 24, "The spacecraft clock: frames of 91 minor ones"),
    reference::count("MINOR_FRAME", 8, "The spacecraft clock: frames of 10 RTIs"),
    reference::count("RTI", 8, "The spacecraft clock: RTIs"),
    reference::count("TICKS", 32, "RTIs since boot"),
    reference::spare(8),
    reference::count("CHECKSUM", 8, "It brings the sum of the packet's bytes to 0xFF"),
];

let positions = [reference::count("POSITIONS_TICKS", 32, "RTIs since boot, when the readouts were read")]
    + reference::as_read(reference::activity("RECORDER") + reference::state("RECORDER") + reference::activity("PLATFORM"))
    + reference::readout("TAPE", "s", "What the tape holds")
    + reference::readout("CONE", "deg", "The platform's cone angle")
    + reference::readout("CLOCK", "deg", "The platform's clock angle")
    + [reference::count("POSITIONS_CHECKSUM", 8, "It brings the sum of the packet's bytes to 0xFF")];

fn with_prefix(fields, prefix) {
    fields.map(|field| if "name" in field { field + #{ name: prefix + field.name } } else { field })
}

for (string, number) in hardware::STRINGS {
    let prefix = `${string.to_upper()}_`;
    define_packet(`${prefix}ENGINEERING`, #{
        apid: 16 + number,
        help: `What string ${string.to_upper()} sees, every four RTIs`,
        fields: with_prefix(fields, prefix),
    });
    define_packet(`${prefix}POSITIONS`, #{
        apid: 18 + number,
        help: `The tape and the platform as string ${string.to_upper()} reads them, every 64 RTIs`,
        fields: with_prefix(positions, prefix),
    });
}

// The starting values that one string's packets give. `prefix` begins the names of its fields.
// A variable is () if the packets lack it, or if it was changing when they ended.
fn string_state(values, prefix) {
    let variables = reference::variables(values, prefix) + #{ "platform.cone": (), "platform.clock": () };
    if `${prefix}POSITIONS_TICKS` !in values { return variables; }
    let age = (values[`${prefix}TICKS`] - values[`${prefix}POSITIONS_TICKS`]) / global::RTIS_A_SECOND;
    if !reference::is_recent(age) { return variables; }

    variables["recorder.tape"] = reference::tape(values, prefix, age);
    // The angles hold only if the platform was still when they were read, and has had no command
    // since.
    let is_still = !values[`${prefix}PLATFORM_BUSY_AS_READ`]
        && reference::is_as_read(values, `${prefix}PLATFORM_COMMANDS`);
    if is_still && values[`${prefix}CONE_VALID`] { variables["platform.cone"] = values[`${prefix}CONE`]; }
    if is_still && values[`${prefix}CLOCK_VALID`] { variables["platform.clock"] = values[`${prefix}CLOCK`]; }
    variables
}

fn count_lacking(variables) {
    variables.values().filter(|value| value == ()).len()
}

// A flight begins with both strings healthy, so packets that show otherwise cannot give its start.
fn require_both_strings(values) {
    let lead = (values.A_TICKS - values.B_TICKS) / global::RTIS_A_SECOND;
    if abs(lead) <= global::MAX_LAG { return; }
    let string = if lead > 0.0 { "B" } else { "A" };
    throw `string ${string} has gone silent or restarted: its last packet's clock is ${abs(lead).to_int()} s behind the other's, `
        + "and the flight would begin with both strings healthy";
}

// Gives `validate --state` a map of starting values, from the last value of each telemetry field.
// Both strings see the devices, so the string with the later packet is used. If their packets are
// equally late, the string that lacks fewer values is used.
fn state(values) {
    if "B_TICKS" !in values { return string_state(values, "A_"); }
    if "A_TICKS" !in values { return string_state(values, "B_"); }
    require_both_strings(values);
    let from_a = string_state(values, "A_");
    let from_b = string_state(values, "B_");
    if values.A_TICKS != values.B_TICKS { return if values.A_TICKS > values.B_TICKS { from_a } else { from_b }; }
    if count_lacking(from_b) < count_lacking(from_a) { from_b } else { from_a }
}
