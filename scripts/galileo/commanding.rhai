// How `validate` commands the craft: the records that its flight code takes, the uplink, the clock, and where
// its state shows what has become of each command. The layouts are those of firmware-samples/galileo.

import "hardware" as hardware;
import "telemetry" as telemetry;
import "../reference/devices" as devices;

const SECOND = 1_000_000_000;
const RTIS_A_SECOND = 15;

// Long enough to fill all five queues through the uplink.
const BOOT = 12 * SECOND;

// A device's number is the place of its status byte in the engineering frame.
const DEVICE = #{ power: 0x0C, recorder: 0x0E, camera: 0x14, platform: 0x16 };

fn word(number) {
    [number >> 8, number & 0xFF]
}

fn for_device(frame) {
    [global::DEVICE[frame[0]]] + word(frame[1]) + word(frame[2]) + [0, 0]
}

fn for_memory(args, count) {
    let number = hardware::MODULES.index_of(|part| args.computer.starts_with(part.title));
    let size = hardware::MODULES[number].ram;
    if args.address + count > size {
        throw `the RAM of ${args.computer} ends at 0x${(size - 1).to_hex().to_upper()}`;
    }
    bus_write(args.computer.sub_string(-1), number + 1, args.address, count, args.value)
}

fn bus_write(string, terminal, address, count, value) {
    [hardware::SYMBOLS[`MEMORY_${string}`], terminal] + word(address) + word(count) + [value]
}

// A command's device, then its six bytes of arguments.
fn action(stem, args) {
    switch stem {
        "NO_OP" => [hardware::SYMBOLS.NO_OP, 0, 0, 0, 0, 0, 0],
        "MEM_WRITE" => for_memory(args, 1),
        "MEM_FILL" => for_memory(args, args.count),
        "PRIME" => bus_write(args.string, 1, hardware::CLAIM, 1, 1),
        _ => for_device(devices::frame(stem, args)),
    }
}

fn encode(command) {
    let origin = #{ zero: 0x00, anchor: 0x10, completion: 0x20 }[command.from];
    let time = if origin == 0 { global::BOOT + max(command.nanoseconds, 0) } else { command.nanoseconds };
    let scaled = time * global::RTIS_A_SECOND;
    let rtis = (scaled + global::SECOND - 1) / global::SECOND;
    let order = 255 - (rtis * global::SECOND - scaled) * 256 / global::SECOND;

    let action = action(command.stem, command.args);
    let flags = if command.stem == "PRIME" { hardware::SYMBOLS.HANDS_OVER } else { 0 };
    if command.waits { flags |= hardware::SYMBOLS.DATED_WAIT; }
    if command.ends_on_failure { flags |= hardware::SYMBOLS.ENDS_ON_FAILURE; }
    let record = [flags + origin + command.queue] + word(rtis >> 16) + word(rtis & 0xFFFF) + [order, action.shift()];
    record += word(command.tag) + action;
    let sum = 0;
    for byte in record { sum += byte; }
    record + [(0xFF - sum) & 0xFF]
}

// A queue holds 255 records. The ground goes by the prime string, unless only the other is alive.
fn deliver(command) {
    let prime = if peek("prime.output")[0] { 0 } else { 1 };
    let string = hardware::STRINGS[prime];
    if !keeps_time(string) && keeps_time(hardware::STRINGS[1 - prime]) {
        string = hardware::STRINGS[1 - prime];
    }
    let taken = hlm_byte(string, hardware::SYMBOLS.QUEUES + 32 * command.queue + hardware::SYMBOLS.TAKEN);
    let has_room = ((command.index - taken) & 0xFF) < 255;
    if has_room { inject("uplink.send", command.bytes); }
    has_room
}

fn hlm_byte(string, address) {
    peek(`${string}.hlm.ram.data[${address}]`)
}

// Whether the low half of the HLM's count of RTIs is right, but for the one that it may be in.
fn keeps_time(string) {
    let ticks = hlm_byte(string, hardware::SYMBOLS.TICKS + 2) * 256 + hlm_byte(string, hardware::SYMBOLS.TICKS + 3);
    let behind = ((global::BOOT + now()) * global::RTIS_A_SECOND / global::SECOND - ticks) & 0xFFFF;
    // Between its two bytes, a carry leaves the count 256 short.
    behind <= 1 || behind == 256
}

// Major frames, minor frames, RTIs, and eighths of an RTI.
fn clock(nanoseconds) {
    let eighths = max(global::BOOT + nanoseconds, 0) * 8 * global::RTIS_A_SECOND / global::SECOND;
    let padded = |number, digits| `0000000${number}`.sub_string(-digits);
    `${padded.call(eighths / 7280, 8)}:${padded.call(eighths / 80 % 91, 2)}:${eighths / 8 % 10}:${eighths % 8}`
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

// The prime HLM sets a tag in its RAM, and then advances a count.
fn follow_hlm(string, bit, count, tag, report) {
    let bytes = [hardware::SYMBOLS[count], hardware::SYMBOLS[tag], hardware::SYMBOLS[tag] + 1];
    let paths = bytes.map(|address| `${string}.hlm.ram.data[${address}]`) + ["prime.output"];
    on_change(paths, |seen| {
        if seen[0] == ((previous(paths[0]) + 1) & 0x7F) && seen[3][bit] { report.call(seen[1] * 256 + seen[2]); }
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
    follow_hlm(string, bit, "REJECTIONS", "REJECTED_TAG", |tag| command_rejected(tag, "a bad checksum, or a full queue"));
}
