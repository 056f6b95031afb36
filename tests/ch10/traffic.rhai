// A controller that sends every format of message, to real terminals or to a replay of them.
// The bus is a MIL-STD-1553 one. Each of 12 rounds sends the same 13 messages. Terminal 31 is the
// broadcast address, and there is no terminal 9, so the last message gets no response.

create("mil1553_bus", "bus", #{ log: true });
create("mil1553_controller", "bc");
splice("bus.stubs", "bc.bus");

let replay = parameter("replay", "");
if replay == "" {
    for (time, index) in ["4.5 us", "11 us"] {
        create("mil1553_terminal", `rt${index + 1}`, #{ address: index + 1, response_time: time });
        splice("bus.stubs", `rt${index + 1}.bus`);
    }
} else {
    create("mil1553_replay", "replay", #{ file: replay, terminals: [1, 2] });
    splice("bus.stubs", "replay.bus");
}

for round in 0..12 {
    if replay == "" {
        // Each subaddress has 32 words, so these are the first two of subaddress 1.
        poke("rt1.transmit[32]", [round, 0xBEEF]);
        // 8 is the busy bit of the status word.
        poke("rt2.conditions", if round == 5 { 8 } else { 0 });
        if round % 4 == 3 { bus_fault("bus", "no_response", #{ terminal: 1, count: 2 }); }
    }
    let channel = if round % 3 == 0 { "B" } else { "A" };
    for message in [
        #{ terminal: 1, subaddress: 1, count: 2 },
        #{ terminal: 2, subaddress: 30, count: 2, from_terminal: 1, from_subaddress: 1 },
        #{ terminal: 1, subaddress: 3, count: 2, from_terminal: 2, from_subaddress: 30 },
        #{ terminal: 2, subaddress: 4, data: [1, 2, round] },
        #{ terminal: 2, subaddress: 30, count: 32 },
        #{ terminal: 1, mode: 1 },
        #{ terminal: 1, mode: 18 },
        #{ terminal: 2, mode: 17, data: round },
        #{ terminal: 31, subaddress: 5, data: [round] },
        #{ terminal: 31, subaddress: 5, count: 1, from_terminal: 1, from_subaddress: 1 },
        #{ terminal: 31, mode: 1 },
        #{ terminal: 31, mode: 17, data: round },
        #{ terminal: 9, subaddress: 1, count: 1 },
    ] {
        bus_send("bc", message + #{ channel: channel });
    }
    run_for(if round < 9 { "70 ms" } else { "1.3 s" });
}
