// The scripted kinds of the tests' random crafts. A message is a count of hops left and a checksum
// of everything that its sender has received, so that any change of order or timing spreads.

// Adds a received byte to the checksum. At arbitrary values of that, prints, halts or warns.
fn hear(port, byte) {
    this.heard = (this.heard * 31 + port * 7 + byte + now()) % 65521;
    this.recent[port] = byte;
    this.drift += random();
    if this.heard % 5 == 0 { print(`${now()} ${this.options.name} ${port} ${this.heard}`); }
    if this.heard % 97 == 0 { halt("heard enough"); }
    if this.heard % 89 == 0 { warn("heard a lot"); }
    if this.options.memory {
        write("memory", this.heard % 8, (read("memory", byte % 8) + byte) % 256);
    }
}

// Forwards a message that has hops left.
fn pass(port, bytes) {
    if bytes[0] > 0 { send(port, [bytes[0] - 1, this.heard % 256]); }
}

// Defines a kind of node. `declares_replies` tells the scheduler which inputs cause which outputs.
fn define_node(kind, declares_replies, has_timer) {
    let node = #{
        options: #{ name: "", period: 1000, memory: false },
        state: #{ recent: blob(6), drift: 0.5 },
        variables: #{ heard: 0 },
        registers: [
            #{ name: "data", write: |byte| { this.hear(0, byte); this.pass("onward", [2]); } },
        ],
        inputs: #{
            request: #{ type: "bytes", receive: |bytes| {
                this.hear(1, bytes[-1]);
                this.pass("reply", bytes);
                if this.heard % 3 == 0 { this.pass("onward", bytes); }
                send("flag", this.heard % 2);
            } },
            answer: #{ type: "bytes", receive: |bytes| {
                this.hear(2, bytes[-1]);
                if this.heard % 2 == 0 { this.pass("onward", bytes); }
                if this.options.period > 0 && this.heard % 3 == 0 {
                    set_timer("later", 125 * (this.heard % 16));
                }
            } },
            up: #{ type: "bus", protocol: "test", receive: |bytes| {
                this.hear(3, bytes[1]);
                this.pass(if this.heard % 2 == 0 { "up" } else { "down" }, bytes);
            } },
            tick: #{ type: "pulse", receive: || { this.hear(4, 0); send("down", [4, 1], 250); } },
        },
        outputs: #{
            reply: #{ type: "bytes" },
            onward: #{ type: "bytes" },
            flag: #{ type: "line" },
            down: #{ type: "bus", protocol: "test", receive: |bytes| {
                this.hear(5, bytes[1]);
                this.pass("up", bytes);
            } },
            memory: #{ type: "address", size: 8 },
        },
    };
    if declares_replies {
        node.outputs.reply.replies_to = "request";
        node.outputs.flag.replies_to = "request";
        node.outputs.onward.replies_to = ["request", "answer", "registers"];
        node.outputs.down.replies_to = ["up", "tick"];
        node.inputs.up.replies_to = ["up", "down"];
    }
    if has_timer {
        node.start = || repeat_timer("beat", `${this.options.period} ns`);
        node.timers = #{
            beat: || this.pass(if random() < 0.5 { "onward" } else { "down" }, [4]),
            later: || send("reply", [0, 9]),
        };
    }
    define_element(kind, node);
}

define_node("terminal", true, false);
define_node("free_terminal", false, false);
define_node("master", true, true);
define_node("free_master", false, true);

// A device that can reach no other element, so that processors run past its timers.
fn move_needle() {
    this.level = (this.level * 5 + now()) % 251;
    if this.level % 7 == 0 { print(`${now()} gauge ${this.level}`); }
    if this.level % 61 == 0 { halt("gauge is full"); }
}

define_element("gauge", #{
    options: #{ period: 1000 },
    registers: [
        #{ name: "level", value: 1 },
        #{ name: "kick", write: |byte| set_timer("later", 125 * (1 + byte % 32)) },
    ],
    start: || repeat_timer("beat", `${this.options.period} ns`),
    timers: #{ beat: || this.move_needle(), later: || this.move_needle() },
});

// A 1553 remote terminal.
define_element("remote", #{
    variables: #{ heard: 0 },
    terminal: #{
        receive: |subaddress, words| this.heard += words[0],
        transmit: |subaddress, count| this.heard,
    },
});
