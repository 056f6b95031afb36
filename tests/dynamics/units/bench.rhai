// A test bench for one sensor or actuator, which is called `unit`. The bench reaches the unit's
// registers both directly, as a processor does, and over a MIL-STD-1553 bus. A unit gives
// *readings* and takes *orders*, both of which are numbered 16-bit words. Reading 0 is its status.

// The bit of every unit's status that says that it has power.
const POWERED = 1;

define_element("register_master", #{
    variables: #{ words: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
    outputs: #{ bus: #{ type: "address", size: 32, width: 16 } },
    inputs: #{
        read_all: #{
            type: "pulse",
            receive: || {
                for address in 0..10 {
                    this.words[address] = read("bus", address);
                }
            },
        },
        // The high half of the word is the address, and the low half is the value.
        write_one: #{
            type: "word",
            width: 32,
            receive: |word| write("bus", word >> 16, word & 0xFFFF),
        },
    },
});
create("register_master", "master");
create("mil1553_bus", "bus");
create("mil1553_controller", "controller");
splice("bus.stubs", "controller.bus");

fn create_unit(kind, options) {
    create(kind, "unit", options + #{ address: 5 });
    splice("master.bus", "unit.registers");
    splice("bus.stubs", "unit.bus");
}

// Ten fresh readings, through the registers.
fn readings() {
    inject("master.read_all");
    peek("master.words")
}

// Ten fresh readings, over the bus. They follow the command word and the status word.
fn readings_by_bus() {
    bus_send("controller", #{ terminal: 5, subaddress: 1, count: 10 });
    run_for("1 ms");
    peek("controller.words").extract(2, 10)
}

fn status() {
    readings()[0]
}

// The signed 32-bit number in two fresh readings, from `first` on.
fn reading_i32(first) {
    let words = readings();
    // Rhai's integers have 64 bits, so the two shifts extend the sign of a 16-bit word.
    let signed_high_word = (words[first] << 48) >> 48;
    (signed_high_word << 16) | words[first + 1]
}

// Writes an order through the registers, where the orders start at address 16.
fn order(register, value) {
    let address = 16 + register;
    inject("master.write_one", (address << 16) | (value & 0xFFFF));
}

// Sets one failure mode of the unit, and clears all its others.
fn fail_only(mode) {
    for failure in failures("unit") {
        clear_failure(failure.path);
    }
    set_failure(`unit.${mode}`);
}
