//! The elements that move bytes: serial lines, DMA channels, the block bus and command ports.
//!
//! The *block bus* copies blocks of bytes between its controller's memory and those of its
//! terminals. A *command port* gathers a frame from software, and sends it to a device. A *frame*
//! is a command to a device, in three big-endian words: a *tag*, which is the command's serial
//! number, and two arguments.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`. `create_master()`
//! creates a stand-in for a processor, whose `write_byte` and `read_byte` reach whatever is spliced
//! to `master.bus`. `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`.

use crate::support::assert_passes;

/// At 1,000 baud a byte takes 10 ms. A byte that ends at the very instant at which a run ends does
/// not yet count as sent. The bytes are 1 to 7, so the last one sent equals the count.
#[test]
fn a_serial_line_that_nothing_hears_keeps_its_pace() {
    assert_passes(
        r#"
        fn assert_has_sent(count) {
            assert_is("line.sent", count);
            assert_is("line.last_sent", count);
            assert_is("line.unsent", 7 - count);
        }
        create("serial", "line", #{ baud: 1000 });
        inject("line.send", [1, 2, 3, 4, 5, 6, 7]);
        run_for("40 ms");
        assert_has_sent(3);
        run_for("1 ns");
        assert_has_sent(4);
        run_for("1 s");
        assert_has_sent(7);
        "#,
    );
}

#[test]
fn a_serial_line_paces_its_bytes_and_loses_those_with_no_room() {
    assert_passes(
        r#"
        const DATA = 0;
        const STATUS = 1;
        const BYTE_WAITING = 1;
        const ROOM_TO_SEND = 2;
        create_master();
        create("serial", "sender", #{ baud: 1000 });
        create("serial", "receiver", #{ baud: 1000, queue: 2 });
        splice("sender.tx", "receiver.rx", #{ latency: "1 ns" });
        splice("master.bus", "receiver.registers");

        let arrival_times = [];
        let monitor = on_change("receiver.unread", |count| arrival_times.push(now()));
        inject("sender.send", "abc");
        run_for("1 s");
        remove_monitor(monitor);
        // A byte takes 10 ms, and the splice adds 1 ns. The queue has no room for the third byte.
        assert_equal(arrival_times, [10_000_001, 20_000_001]);

        assert_equal(read_byte(STATUS), BYTE_WAITING + ROOM_TO_SEND);
        assert_equal(read_byte(DATA), 'a'.to_int());
        assert_equal(read_byte(DATA), 'b'.to_int());
        assert_equal(read_byte(STATUS), ROOM_TO_SEND);
        assert_is("receiver.lost", 1);
        "#,
    );
}

/// The CDP1802's R0 is the address of its DMA cycles, so its program counter is moved to R3. A
/// pulse on `fetch` fetches `burst` bytes.
#[test]
fn a_dma_channel_stores_and_fetches_through_r0() {
    assert_passes(
        r#"
        create_computer();
        create("dma_channel", "channel", #{ burst: 2 });
        create("serial", "line", #{ baud: 1 });
        splice("channel.dma_in", "cpu.dma_in");
        splice("channel.dma_out", "cpu.dma_out");
        splice("channel.output", "line.rx");
        poke("cpu.p", 3);
        poke("cpu.r[0]", 0x80);

        inject("channel.input", [7, 8, 9]);
        inject("channel.fetch");
        run_for("1 ms");
        assert_is("ram.data[0x82]", 9);
        assert_is("channel.stored", 3);
        assert_is("channel.fetched", 2);
        assert_is("line.unread", 2);
        // R0 has advanced past the three bytes that were stored, and the two that were fetched.
        assert_is("cpu.r[0]", 0x80 + 3 + 2);
        "#,
    );
}

/// In a transaction, `address` is in the terminal's memory, and `local` in the controller's.
#[test]
fn the_block_bus_writes_fills_reads_and_times_out() {
    assert_passes(
        r#"
        const READ = 0x20;
        const WRITE = 0x40;
        const FILL = 0x60;
        const ALL_TERMINALS = 31;
        // A descriptor is a byte for the operation and the terminal, and four big-endian words.
        fn descriptor(fields) {
            let bytes = [fields.operation + fields.terminal];
            for word in [fields.address, fields.count, fields.tag, fields.local] {
                bytes += [word >> 8, word & 0xFF];
            }
            bytes
        }
        create_master();
        create("block_bus_controller", "controller");
        create("block_bus_adapter", "adapter", #{ terminal: 1 });
        create("ram", "near", #{ size: 64 });
        create("ram", "far", #{ size: 4 });
        splice("controller.memory", "near.bus");
        splice("adapter.memory", "far.bus");
        splice("controller.bus", "adapter.bus");
        splice("master.bus", "controller.registers");

        let list = [];
        for transaction in [
            #{ operation: WRITE, terminal: 1, address: 0, count: 2, tag: 9, local: 50 },
            #{ operation: FILL, terminal: ALL_TERMINALS, address: 2, count: 2, tag: 0, local: 8 },
            #{ operation: READ, terminal: 1, address: 1, count: 2, tag: 0, local: 62 },
            // There is no terminal 2.
            #{ operation: READ, terminal: 2, address: 0, count: 1, tag: 0, local: 60 },
        ] {
            list += descriptor(transaction);
        }
        poke("near.data", list);
        poke("near.data[50]", [5, 6]);

        // A write of register 0 starts the list, and a second one comes while it is running.
        const BUSY = 1;
        const TIMED_OUT = 2;
        write_byte(0, 0);
        write_byte(0, 0);
        assert_equal(read_byte(0), BUSY);
        run_for("10 ms");
        assert_equal(read_byte(0), TIMED_OUT);
        // The write copied 5 and 6. The fill took its value, 8, from the field `local`.
        assert_is("far.data", [5, 6, 8, 8]);
        assert_equal(peek("near.data").extract(62), [6, 8]);
        assert_is("controller.transactions", 4);
        assert_is("controller.timeouts", 1);
        assert_is("controller.overruns", 1);
        assert_is("adapter.tag", 9);
        "#,
    );
}

#[test]
fn a_command_port_sends_its_frame_only_while_enabled() {
    assert_passes(
        r#"
        const DATA = 0;
        const SEND = 1;
        const TO_CAMERA = 1 << 1;
        const TO_NOTHING = 1 << 0;
        create_master();
        create("command_port", "port", #{ enabled: false });
        create("camera", "camera");
        splice("master.bus", "port.registers");
        splice("port.out1", "camera.command");
        let tag = 7;
        let exposure_ms = 20;
        for byte in [0, tag, 0, exposure_ms, 0, 0] {
            write_byte(DATA, byte);
        }

        write_byte(SEND, TO_CAMERA);
        inject("port.enable", 1);
        write_byte(SEND, TO_NOTHING);
        assert_is("camera.commands", 0);

        write_byte(SEND, TO_CAMERA);
        assert_is("camera.tag", tag);
        let changes = [];
        on_change("camera.shutter", |is_open| changes.push(#{ time: now(), is_open: is_open }));
        run_for("1 s");
        assert_equal(changes, [#{ time: 20_000_000, is_open: 0 }]);
        "#,
    );
}
