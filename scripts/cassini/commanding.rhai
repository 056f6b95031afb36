// Tells `validate` how to command the craft: how a command becomes a record, how records are
// uplinked, how the spacecraft clock is written, and where the flight code's RAM shows what has
// become of each command. The layouts are those of firmware-samples/cassini.

import "hardware" as hardware;
import "orders" as orders;
import "telemetry" as telemetry;
import "../reference/devices" as devices;

// Times are in nanoseconds. An RTI is one period of the real-time interrupt.
const SECOND = 1_000_000_000;
const RTI = SECOND / 8;

// The boot lasts long enough to uplink five full queues: four for sequences, and an immediate one.
const BOOT = 8 * SECOND;

// The bits of a record's first word that say what its time counts from: see docs/commanding.md.
const TIME_ORIGINS = #{ zero: 0x00, anchor: 0x10, completion: 0x20 };

// A record gives the place of a command within its RTI in this many steps.
const STEPS_IN_RTI = 0x8000;

// The flight code's counts of commands wrap at 128.
const COUNT_MASK = 0x7F;

// The symbols that every delivery needs. Rhai copies the whole table at each `hardware::SYMBOLS`.
const QUEUES = hardware::SYMBOLS.QUEUES;
const QUEUE_WORDS = hardware::SYMBOLS.QUEUE_WORDS;
const QUEUE_RECORDS = hardware::SYMBOLS.QUEUE_RECORDS;
const TAKEN = hardware::SYMBOLS.TAKEN;

// The action that writes `count` words of a computer's RAM.
fn for_memory(args, count) {
    if args.address + count > hardware::RAM {
        throw `the RAM of ${args.computer} ends at 0x${(hardware::RAM - 1).to_hex().to_upper()}`;
    }
    [hardware::COMPUTERS.index_of(args.computer.to_lower()), args.address, count, args.value]
}

// The action that sends a device its frame: the device's name and two words of arguments.
// On the bus, the devices' addresses follow those of the computers.
fn for_device(frame) {
    let terminal = hardware::COMPUTERS.len() + hardware::DEVICES.index_of(frame[0]);
    [terminal, frame[1], frame[2], 0]
}

// A command's action: the address of the device that takes it, then three words of arguments.
// The third is 0 unless that device is a computer.
fn action(stem, args) {
    switch stem {
        "NO_OP" => [hardware::SYMBOLS.NO_OP, 0, 0, 0],
        "MEM_WRITE" => for_memory(args, 1),
        "MEM_FILL" => for_memory(args, args.count),
        "TURN" => [hardware::SYMBOLS.ATTITUDE] + orders::turn(args.roll, args.pitch, args.yaw),
        "UNLOAD_WHEELS" => [hardware::SYMBOLS.ATTITUDE] + orders::unload(),
        _ => for_device(devices::frame(stem, args)),
    }
}

// Refuses an action that would not reach its device whole. The flight code passes on all three
// words of arguments to a computer, but only the first two to any other device.
fn check_action(stem, device, arguments) {
    if arguments.len() != 3 {
        throw `the action of ${stem} must be an address and three words, and has ${arguments.len()} words`;
    }
    for word in arguments {
        if word < -32768 || word > 65535 { throw `the action of ${stem} has ${word}, which does not fit a word`; }
    }
    let is_attitude_order = hardware::DYNAMICS && device == hardware::SYMBOLS.ATTITUDE;
    let is_for_computer = device < hardware::COMPUTERS.len() || is_attitude_order;
    if !is_for_computer && arguments[2] != 0 {
        throw `device ${device} gets only two words of arguments, so the third of ${stem} must be 0, not ${arguments[2]}`;
    }
}

// Makes the record of ten words that docs/cassini.md lays out under "Uplink record".
fn encode(command) {
    let origin = global::TIME_ORIGINS[command.from];
    let counts_from_boot = command.from == "zero";
    let time = command.nanoseconds;
    if counts_from_boot { time = global::BOOT + max(time, 0); }

    // The time is rounded up to whole RTIs. Within one RTI, an earlier command has a lower order.
    let rtis = (time + global::RTI - 1) / global::RTI;
    let rounded_up_by = rtis * global::RTI - time;
    let order = global::STEPS_IN_RTI - 1 - rounded_up_by * global::STEPS_IN_RTI / global::RTI;

    // The flight code counts a delay from the start of the RTI in which it learnt of the
    // completion. One more RTI keeps the delay from being too short.
    if !counts_from_boot && time > 0 { rtis += 1; }

    let arguments = action(command.stem, command.args);
    let device = arguments.shift();
    check_action(command.stem, device, arguments);
    let flags = 0;
    if command.waits { flags |= hardware::SYMBOLS.DATED_WAIT; } // It also awaits a completion.
    if command.ends_on_failure { flags |= hardware::SYMBOLS.ENDS_ON_FAILURE; }
    let first_word = flags + origin + command.queue;
    let words = [first_word, rtis >> 16, rtis & 0xFFFF, order, device, command.tag] + arguments;

    let sum = 0;
    for word in words { sum += word; }
    let checksum = 0xFFFF - sum;

    // Each word goes high byte first. A blob keeps the low eight bits of what is pushed.
    let record = blob();
    for word in words + [checksum] {
        record.push(word >> 8);
        record.push(word);
    }
    record
}

fn word_path(computer, address) {
    `${computer}.ram.data[${address}]`
}

// Sends a record if its queue on board has room, and returns whether it was sent.
fn deliver(command) {
    let queue = global::QUEUES + global::QUEUE_WORDS * command.queue;
    let taken = peek(word_path("cds_a", queue + global::TAKEN));
    let queued = (command.index - taken) & 0xFFFF;
    let has_room = queued < global::QUEUE_RECORDS;
    if has_room { inject("uplink.send", command.bytes); }
    has_room
}

// Writes the spacecraft clock: the seconds since boot, a dot, and the 256ths of a second.
fn clock(nanoseconds) {
    let time = max(global::BOOT + nanoseconds, 0);
    let padded = |number, digits| `000000000${number}`.sub_string(-digits);
    let seconds = time / global::SECOND;
    let fraction = time % global::SECOND * 256 / global::SECOND;
    `${padded.call(seconds, 10)}.${padded.call(fraction, 3)}`
}

if hardware::DYNAMICS { import "starting"; } // It lets a flight start from a given attitude.

mission(#{
    epoch: "2030-001T00:00:00",
    boot: BOOT,
    sequences: 4,
    stored: true,
    dated_waits: true,
    give_up: "60 s",
    completion_limit: if hardware::DYNAMICS { "900 s" } else { "400 s" },
    linger: "10 s",
    encode: encode,
    deliver: deliver,
    clock: clock,
    downlink: "cds_a.downlink.tx",
    state: |values| telemetry::state(values),
});

// To show what has become of a command, a computer stores the command's tag in its RAM, and then
// advances a count. This calls `report` with the tag each time that the count advances by one.
fn follow(computer, count_symbol, tag_symbol, report) {
    let symbols = hardware::ATTITUDE_SYMBOLS + hardware::SYMBOLS;
    let count_path = word_path(computer, symbols[count_symbol]);
    let tag_path = word_path(computer, symbols[tag_symbol]);
    let count_mask = global::COUNT_MASK;
    on_change([count_path, tag_path], |count_and_tag| {
        if count_and_tag[0] == ((previous(count_path) + 1) & count_mask) {
            report.call(count_and_tag[1]);
        }
    });
}

for device in hardware::DEVICES {
    devices::follow(device);
}
for computer in hardware::COMPUTERS {
    follow(computer, "MEMORY_DONE", "MEMORY_TAG", |tag| command_executed(tag));
}
if hardware::DYNAMICS {
    for computer in hardware::ATTITUDE_COMPUTERS {
        follow(computer, "ORDERS_DONE", "ORDER_TAG", |tag| command_executed(tag));
    }
}
follow("cds_a", "NO_OPS", "NO_OP_TAG", |tag| command_executed(tag));
follow("cds_a", "COMPLETIONS", "COMPLETED_TAG", |tag| command_completed(tag));
follow("cds_a", "REJECTIONS", "REJECTED_TAG", |tag| {
    command_rejected(tag, "a bad checksum, or a full queue")
});
