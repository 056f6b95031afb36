// Tells `validate` how to command the craft: how to encode and uplink a command's record, and learn
// what became of it (docs/commanding.md). The layouts are those of firmware-samples/galileo. The
// computers form two redundant *strings*, A and B, of which the *prime* one drives the devices.

import "hardware" as hardware;
import "telemetry" as telemetry;
import "../reference/devices" as devices;

// Times are in nanoseconds. An RTI is one period of the real-time interrupt.
const SECOND = 1_000_000_000;
const RTIS_A_SECOND = 15;

// The boot is long enough for the uplink to fill the queues: one immediate, and four for sequences.
const BOOT = 12 * SECOND;

// A device's number is the place of its status byte in the engineering frame.
const DEVICE = #{ power: 0x0C, recorder: 0x0E, camera: 0x14, platform: 0x16 };

// These flags say what a record's time counts from. The anchor is the last completion waited for.
const TIME_ORIGINS = #{ zero: 0x00, anchor: 0x10, completion: 0x20 };

// A record gives the place of a command within its RTI in this many steps.
const STEPS_IN_RTI = 256;

// How many records a queue holds, and how many bytes of RAM describe each queue.
const QUEUE_RECORDS = 255;
const QUEUE_STATE_BYTES = 32;

// The bus address of a string's high-level module (HLM).
const HLM_TERMINAL = 1;

// The symbols that every delivery needs. Rhai copies the whole table at each `hardware::SYMBOLS`.
const QUEUES = hardware::SYMBOLS.QUEUES;
const TAKEN = hardware::SYMBOLS.TAKEN;
const TICKS = hardware::SYMBOLS.TICKS;

// The two bytes of a 16-bit number, high byte first.
fn word(number) {
    [number >> 8, number & 0xFF]
}

// The action that sends a device its frame: the device's name and two words of arguments.
fn for_device(frame) {
    [global::DEVICE[frame[0]]] + word(frame[1]) + word(frame[2]) + [0, 0]
}

// The action that writes `count` bytes of a computer's RAM. A name such as LLM1A is a module's
// title, and then the letter of its string.
fn for_memory(args, count) {
    let number = hardware::MODULES.index_of(|part| args.computer.starts_with(part.title));
    let size = hardware::MODULES[number].ram;
    if args.address + count > size {
        throw `the RAM of ${args.computer} ends at 0x${(size - 1).to_hex().to_upper()}`;
    }
    let string = args.computer.sub_string(-1);
    let terminal = number + 1;
    bus_write(string, terminal, args.address, count, args.value)
}

// The action by which a string writes `value` to `count` addresses of a terminal on its bus.
fn bus_write(string, terminal, address, count, value) {
    [hardware::SYMBOLS[`MEMORY_${string}`], terminal] + word(address) + word(count) + [value]
}

// A command's action: the number of the device that takes it, then six bytes of arguments.
fn action(stem, args) {
    switch stem {
        "NO_OP" => [hardware::SYMBOLS.NO_OP, 0, 0, 0, 0, 0, 0],
        "MEM_WRITE" => for_memory(args, 1),
        "MEM_FILL" => for_memory(args, args.count),
        // A string claims the devices by writing one byte, with the value 1, to its own HLM.
        "PRIME" => bus_write(args.string, global::HLM_TERMINAL, hardware::CLAIM, 1, 1),
        _ => for_device(devices::frame(stem, args)),
    }
}

// Makes the record of 16 bytes that docs/galileo.md lays out under "Uplink record".
fn encode(command) {
    let origin = global::TIME_ORIGINS[command.from];
    let time = command.nanoseconds;
    if command.from == "zero" { time = global::BOOT + max(time, 0); }

    // The time is rounded up to whole RTIs. Within one RTI, an earlier command has a lower order.
    // An RTI is not a whole number of nanoseconds, so this counts in billionths of an RTI.
    let billionths = time * global::RTIS_A_SECOND;
    let rtis = (billionths + global::SECOND - 1) / global::SECOND;
    let rounded_up_by = rtis * global::SECOND - billionths;
    let order = global::STEPS_IN_RTI - 1 - rounded_up_by * global::STEPS_IN_RTI / global::SECOND;

    let arguments = action(command.stem, command.args);
    let device = arguments.shift();
    let flags = if command.stem == "PRIME" { hardware::SYMBOLS.HANDS_OVER } else { 0 };
    if command.waits { flags |= hardware::SYMBOLS.DATED_WAIT; }
    if command.ends_on_failure { flags |= hardware::SYMBOLS.ENDS_ON_FAILURE; }
    let record = [flags + origin + command.queue] + word(rtis >> 16) + word(rtis & 0xFFFF);
    record += [order, device] + word(command.tag) + arguments;

    let sum = 0;
    for byte in record { sum += byte; }
    let checksum = (0xFF - sum) & 0xFF;
    record + [checksum]
}

// Sends a record if its queue on board has room, and returns whether it was sent. The ground looks
// at the prime string's queue, unless only the other string is alive.
fn deliver(command) {
    // Bit 0 of the relay's output is set while string A is prime.
    let prime = if peek("prime.output")[0] { 0 } else { 1 };
    let string = hardware::STRINGS[prime];
    if !keeps_time(string) && keeps_time(hardware::STRINGS[1 - prime]) {
        string = hardware::STRINGS[1 - prime];
    }
    let queue = global::QUEUES + global::QUEUE_STATE_BYTES * command.queue;
    let taken = hlm_byte(string, queue + global::TAKEN);
    let queued = (command.index - taken) & 0xFF; // TAKEN counts the records that left the queue.
    let has_room = queued < global::QUEUE_RECORDS;
    if has_room { inject("uplink.send", command.bytes); }
    has_room
}

fn hlm_byte(string, address) {
    peek(`${string}.hlm.ram.data[${address}]`)
}

// Whether a string is alive, as shown by the low two bytes of its HLM's count of RTIs.
fn keeps_time(string) {
    let count_at = global::TICKS;
    let counted = hlm_byte(string, count_at + 2) * 256 + hlm_byte(string, count_at + 3);
    let elapsed = (global::BOOT + now()) * global::RTIS_A_SECOND / global::SECOND;
    let behind = (elapsed - counted) & 0xFFFF;
    // The HLM may not have counted the present RTI yet. Or it may have wrapped the low byte and not
    // yet carried into the next, which leaves the count 256 short.
    behind <= 1 || behind == 256
}

// Writes the spacecraft clock: major frames, minor frames, RTIs, and eighths of an RTI.
fn clock(nanoseconds) {
    let eighths = max(global::BOOT + nanoseconds, 0) * 8 * global::RTIS_A_SECOND / global::SECOND;
    let padded = |number, digits| `0000000${number}`.sub_string(-digits);
    // A minor frame has 10 RTIs, and a major frame has 91 minor frames.
    let rtis = eighths / 8;
    let minor_frames = rtis / 10;
    let major = padded.call(minor_frames / 91, 8);
    let minor = padded.call(minor_frames % 91, 2);
    `${major}:${minor}:${rtis % 10}:${eighths % 8}`
}

mission(#{
    epoch: "2030-001T00:00:00",
    boot: BOOT,
    sequences: 4,
    stored: true,
    dated_waits: true,
    give_up: "60 s",
    completion_limit: "400 s",
    linger: "10 s",
    encode: encode,
    deliver: deliver,
    clock: clock,
    downlink: hardware::STRINGS.map(|string| `${string}.hlm.downlink.tx`),
    state: |values| telemetry::state(values),
});

// To show what has become of a command, an HLM stores the command's tag in its RAM, and then
// advances a count modulo 128. This calls `report` with the tag each time that the count advances
// by one while the string is prime, which `prime_bit` of the relay's output shows.
fn follow_hlm(string, prime_bit, count_symbol, tag_symbol, report) {
    let tag_at = hardware::SYMBOLS[tag_symbol];
    let addresses = [hardware::SYMBOLS[count_symbol], tag_at, tag_at + 1];
    let paths = addresses.map(|address| `${string}.hlm.ram.data[${address}]`) + ["prime.output"];
    // The values are the count, the tag's high and low bytes, and the relay's output.
    on_change(paths, |values| {
        if values[0] == ((previous(paths[0]) + 1) & 0x7F) && values[3][prime_bit] {
            report.call(values[1] * 256 + values[2]);
        }
    });
}

for device in DEVICE.keys() {
    devices::follow(device);
}
for (string, bit) in hardware::STRINGS {
    for part in hardware::MODULES {
        // A bus adapter shows its memory commands as a device does.
        devices::follow(`${string}.${part.name}.adapter`);
    }
    follow_hlm(string, bit, "NO_OPS", "NO_OP_TAG", |tag| command_executed(tag));
    follow_hlm(string, bit, "COMPLETIONS", "COMPLETED_TAG", |tag| command_completed(tag));
    follow_hlm(string, bit, "REJECTIONS", "REJECTED_TAG", |tag| {
        command_rejected(tag, "a bad checksum, or a full queue")
    });
}
