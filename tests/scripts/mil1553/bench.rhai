// Functions that set up a MIL-STD-1553 bus, and exchange messages on it.
//
// A command word has the terminal's address in its top five bits, then the transmit bit, five bits
// of subaddress, and five of word count. A status word with no flags is the address times 0x800.

// Creates an element, and joins it to the bus.
fn attach(kind, name, options) {
    create(kind, name, options);
    splice("bus.stubs", `${name}.bus`);
}

// Creates `bus`, its `controller`, and a `terminal` at address 5, whose subaddress 1 transmits the
// words 0xA, 0xB and 0xC.
fn create_bus(controller_options, terminal_options) {
    create("mil1553_bus", "bus", #{ log: parameter("log", false) });
    attach("mil1553_controller", "controller", controller_options);
    attach("mil1553_terminal", "terminal", terminal_options + #{ address: 5 });
    // Each subaddress has 32 words, so those of subaddress 1 begin at index 32.
    poke("terminal.transmit[32]", [0xA, 0xB, 0xC]);
}

fn create_bus() {
    create_bus(#{}, #{});
}

// Has the controller ask the terminal for its three words.
fn request_three_words() {
    bus_send("controller", #{ terminal: 5, subaddress: 1, count: 3 });
}

// Sends a message, and returns all its words in the order in which they were on the bus.
fn exchange(message) {
    bus_send("controller", message);
    run_for("1 ms");
    peek("controller.words").extract(0, peek("controller.length"))
}

// Asserts that a message has no error, and consists of just these words.
fn assert_exchange(message, words) {
    assert_equal(exchange(message), words);
    assert_is("controller.errors", 0);
}

// Attaches `sensor`, a terminal in Rhai at address 7.
fn attach_sensor() {
    define_element("sensor", #{
        variables: #{ gain: 1, frame: 0, flags: 0 },
        terminal: #{
            receive: |subaddress, words| this.gain = words[0],
            transmit: |subaddress, count| [this.gain * subaddress, count],
            mode: |code, word| {
                let synchronise_with_data = 17;
                if code == synchronise_with_data {
                    this.frame = word;
                }
                0x77 // This answers any mode code that asks for a data word.
            },
            conditions: || this.flags,
        },
    });
    attach("sensor", "sensor", #{ address: 7 });
}

// Attaches a SuMMIT chip, whose RAM is called NAME_ram.
fn attach_chip(name, options) {
    attach("summit", name, options);
    create("ram", `${name}_ram`, #{ size: 65536, width: 16 });
    splice(`${name}.memory`, `${name}_ram.bus`);
}

// Attaches two SuMMIT chips. `sender` is yet to be programmed. `receiver` runs as the terminal at
// address 1, which stores a message for subaddress 1 at 0x400 and then interrupts.
fn attach_two_chips() {
    const CONTROL = 0;
    const OPERATION = 1;
    const INTERRUPT_MASK = 3;
    attach_chip("sender", #{});
    attach_chip("receiver", #{ controller: false });
    // A descriptor has four words, so that of subaddress 1 is at address 4. It begins with a
    // control word, in which 0x40 asks for an interrupt on each access, and the buffer's address.
    let descriptor_of_subaddress_1 = [0x40, 0x400];
    poke("receiver_ram.data[4]", descriptor_of_subaddress_1);
    // The address 1 is in bits 15-11, and bit 8 selects the mode of a terminal.
    poke(`receiver.register[${OPERATION}]`, 0x0900);
    // Bit 10 enables the interrupt for an access to a subaddress.
    poke(`receiver.register[${INTERRUPT_MASK}]`, 0x400);
    // Bit 15 starts the chip, and bits 12 and 11 have it listen to channels A and B.
    poke(`receiver.register[${CONTROL}]`, 0x9800);
}
