// The functions that the scripts of these tests can call.

fn assert_equal(actual, expected) {
    assert(actual == expected, `${actual} is not ${expected}`);
}

// Asserts that the variable at `path` has the expected value.
fn assert_is(path, expected) {
    assert(peek(path) == expected, `${path} is ${peek(path)}, not ${expected}`);
}

// Creates a CDP1802 called `cpu`, with 256 bytes of `ram`. A machine cycle takes 1 us, and the
// first starts at 1,125 ns.
fn create_computer() {
    create("cdp1802", "cpu", #{ clock: "8 MHz" });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "ram.bus");
}

// Creates an element called `master`, which stands in for a processor. `write_byte` and `read_byte`
// reach whatever is spliced to its port `bus`.
fn create_master() {
    define_element("master", #{
        variables: #{ last_read: 0 },
        outputs: #{ bus: #{ type: "address", size: 65536 } },
        inputs: #{
            write: #{ type: "bytes", receive: |bytes| write("bus", bytes[0], bytes[1]) },
            read: #{ type: "bytes", receive: |bytes| this.last_read = read("bus", bytes[0]) },
        },
    });
    create("master", "master");
}

fn write_byte(address, value) {
    inject("master.write", [address, value]);
}

fn read_byte(address) {
    inject("master.read", [address]);
    peek("master.last_read")
}
