// The computer of AMSAT OSCAR 10, running the recovery program that was sent to it. It prints the
// downlink.
//
//   flatsat run scripts/oscar10.rhai --set image=RECOV_20.BIN
//
// The image is AMSAT-OSCAR-10/RECOV_20.BIN in the repository amsat-dl/IPS. The program is its 512
// bytes at 0x1000.

// Takes each byte that DMA fetches, and asserts EF1 until the program answers with OUT 5.
define_element("modulator", #{
    help: "The telemetry modulator",
    state: #{ recent: 0, block: [] },
    variables: #{ blocks: #{ value: 0, help: "Sync words seen" } },
    inputs: #{
        data: #{
            type: "bytes",
            receive: |bytes| {
                send("taken", 1);
                this.block.push(bytes[0]);
                // `recent` holds the last four bytes. The sync word 39 15 ED 30 ends a block.
                this.recent = (this.recent << 8 | bytes[0]) & 0xFFFFFFFF;
                if this.recent == 0x3915ED30 {
                    if this.blocks > 0 {
                        let without_sync = this.block.extract(0, this.block.len() - 4);
                        print(`${now() / 1000000} ms: 39 15 ED 30 ${readable(without_sync)}`);
                    }
                    this.blocks += 1;
                    this.block = [];
                }
            },
        },
        io: #{ type: "address", size: 8, write: |port, byte| if port == 5 { send("taken", 0); } },
    },
    outputs: #{ taken: "line" },
});

// Returns the printable ASCII text at the start of a block. The rest of the block is left out,
// since the program sends its own code between its messages.
fn readable(bytes) {
    let text = blob();
    for byte in bytes {
        if byte < 0x20 || byte > 0x7E { break; }
        text.push(byte);
    }
    let line = text.as_string();
    line.trim();
    line
}

create("cdp1802", "cpu", #{ clock: "1.6 MHz" });
create("ram", "ram", #{ size: 0x4000 });
create("clock", "byte_clock", #{ period: "20 ms" });
create("dma_channel", "dma");
create("modulator", "modulator");

// The top two address lines are not decoded, so the 16K of RAM appear four times.
for at in [0x0000, 0x4000, 0x8000, 0xC000] {
    splice("cpu.memory", "ram.bus", #{ at: at });
}
splice("cpu.io", "modulator.io");
splice("byte_clock.tick", "dma.fetch");
splice("dma.dma_out", "cpu.dma_out");
splice("dma.output", "modulator.data");
splice("modulator.taken", "cpu.ef1");

load("ram", path_parameter("image"), #{ format: "raw", from: 0x1000, size: 512 });
run_for(parameter("duration", "20 s"));
assert(peek("modulator.blocks") > 0, "the downlink holds no sync word");
