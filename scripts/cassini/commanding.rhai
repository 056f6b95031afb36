// How `validate` commands the craft: the records that its flight code takes, the uplink, the clock, and where its
// state shows what has become of each command. The layouts are those of firmware-samples/cassini.

import "hardware" as hardware;
import "orders" as orders;
import "telemetry" as telemetry;
import "../reference/devices" as devices;

const SECOND = 1_000_000_000;
const RTI = SECOND / 8;

// Long enough to fill all five queues through the uplink.
const BOOT = 8 * SECOND;

fn for_memory(args, count) {
    if args.address + count > hardware::RAM {
        throw `the RAM of ${args.computer} ends at 0x${(hardware::RAM - 1).to_hex().to_upper()}`;
    }
    [hardware::COMPUTERS.index_of(args.computer.to_lower()), args.address, count, args.value]
}

fn for_device(frame) {
    [hardware::COMPUTERS.len() + hardware::DEVICES.index_of(frame[0]), frame[1], frame[2], 0]
}

// A command's device, then its three words of arguments.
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

fn encode(command) {
    let origin = #{ zero: 0x00, anchor: 0x10, completion: 0x20 }[command.from];
    let time = if origin == 0 { global::BOOT + max(command.nanoseconds, 0) } else { command.nanoseconds };
    let rtis = (time + global::RTI - 1) / global::RTI;
    let order = 0x7FFF - (rtis * global::RTI - time) * 0x8000 / global::RTI;
    // An anchor is the start of the RTI in which a completion was learnt, so a delay from it needs one more.
    if origin != 0 && time > 0 { rtis += 1; }

    let action = action(command.stem, command.args);
    let flags = 0;
    if command.waits { flags |= hardware::SYMBOLS.DATED_WAIT; }
    if command.ends_on_failure { flags |= hardware::SYMBOLS.ENDS_ON_FAILURE; }
    let words = [flags + origin + command.queue, rtis >> 16, rtis & 0xFFFF, order, action.shift(), command.tag] + action;
    let sum = 0;
    for word in words { sum += word; }
    let record = blob();
    for word in words + [0xFFFF - sum] {
        record.push(word >> 8);
        record.push(word);
    }
    record
}

fn word_path(computer, address) {
    `${computer}.ram.data[${address}]`
}

fn deliver(command) {
    let queue = hardware::SYMBOLS.QUEUES + hardware::SYMBOLS.QUEUE_WORDS * command.queue;
    let taken = peek(word_path("cds_a", queue + hardware::SYMBOLS.TAKEN));
    let has_room = ((command.index - taken) & 0xFFFF) < hardware::SYMBOLS.QUEUE_RECORDS;
    if has_room { inject("uplink.send", command.bytes); }
    has_room
}

// Seconds, and 256ths of a second.
fn clock(nanoseconds) {
    let time = max(global::BOOT + nanoseconds, 0);
    let padded = |number, digits| `000000000${number}`.sub_string(-digits);
    `${padded.call(time / global::SECOND, 10)}.${padded.call(time % global::SECOND * 256 / global::SECOND, 3)}`
}

if hardware::DYNAMICS { import "starting"; }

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

// A computer sets a tag in its RAM, and then advances a count.
fn follow(computer, count, tag, report) {
    let symbols = hardware::ATTITUDE_SYMBOLS + hardware::SYMBOLS;
    let counter = word_path(computer, symbols[count]);
    on_change([counter, word_path(computer, symbols[tag])], |seen| {
        if seen[0] == ((previous(counter) + 1) & 0x7F) { report.call(seen[1]); }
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
follow("cds_a", "REJECTIONS", "REJECTED_TAG", |tag| command_rejected(tag, "a bad checksum, or a full queue"));
