// The functions that every script of the dynamics tests can call.

// Asserts that a number, or each number of an array, is within `tolerance` of what is expected.
fn assert_near(actual, expected, tolerance) {
    if type_of(expected) == "array" {
        for (expected_item, index) in expected {
            assert_near(actual[index], expected_item, tolerance);
        }
    } else {
        let message = `${actual} is not within ${tolerance} of ${expected}`;
        assert(abs(actual - expected) <= tolerance, message);
    }
}

// Asserts that the variable at `path` has exactly the expected value.
fn assert_is(path, expected) {
    assert(peek(path) == expected, `${path} is ${peek(path)}, not ${expected}`);
}

// Creates a multibody called `body` from the file NAME.urdf. `support.rs` describes the files.
fn create_body(name, options) {
    create("multibody", "body", options + #{ urdf: `${name}.urdf` });
}

// Creates a CDP1802 called `cpu`, with its `ram`. Its program counts in R7 once every 4 us.
fn create_counting_computer() {
    const INC_R7 = 0x17;
    const BRANCH = 0x30;
    create("cdp1802", "cpu", #{ clock: "8 MHz" });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "ram.bus");
    poke("ram.data", [INC_R7, BRANCH, 0x00]);
}
