//! Switching elements off and on in a run.

use crate::check;

#[test]
fn a_clock_stops_and_starts_afresh() {
    check(
        r#"create("clock", "c", #{ period: "1 s" }); run_for("2500 ms"); switch_off("c"); run_for("9 s"); has("c.ticks", 2);
        has("c.switched_on", 0); switch_on("c"); run_for("999 ms"); has("c.ticks", 0); run_for("2 ms"); has("c.ticks", 1);"#,
    );
}

#[test]
fn a_processor_stops_and_boots_again() {
    check(
        r#"COMPUTER run_for("1 ms"); switch_off("cpu"); let count = peek("cpu.r[7]"); run_for("1 s"); has("cpu.r[7]", count);
        switch_on("cpu"); has("cpu.r[0]", 0); run_for("1 ms"); has("cpu.r[7]", 2 * count);"#,
    );
}

#[test]
fn a_waiting_processor_counts_no_cycles_while_it_is_off() {
    check(
        r#"COMPUTER poke("ram.data[0]", 0); run_for("1 ms"); switch_off("cpu"); let cycles = peek("cpu.cycles");
        near(cycles, 1000, 2); run_for("1 s"); has("cpu.cycles", cycles);
        switch_on("cpu"); run_for("1 ms"); near(peek("cpu.cycles"), 2000, 4);"#,
    );
}

#[test]
fn a_1750a_stops_and_boots_again() {
    check(
        r#"create("mil1750a", "cpu", #{ clock: "1 MHz" }); create("ram", "ram", #{ size: 65536, width: 16 }); splice("cpu.memory", "ram.bus");
        poke("ram.data", [0xA210, 0x74FF]); run_for("1 ms"); switch_off("cpu"); let count = peek("cpu.r[1]"); let cycles = peek("cpu.cycles");
        run_for("1 s"); has("cpu.r[1]", count); has("cpu.cycles", cycles); assert(count > 0);
        switch_on("cpu"); run_for("1 ms"); near(peek("cpu.r[1]"), 2 * count, 1); near(peek("cpu.cycles"), 2 * cycles, 20);"#,
    );
}

#[test]
fn a_1750a_in_an_idle_loop_counts_no_instructions_while_it_is_off() {
    check(
        r#"create("mil1750a", "cpu", #{ clock: "1 MHz" }); create("ram", "ram", #{ size: 65536, width: 16 }); splice("cpu.memory", "ram.bus");
        poke("ram.data[0]", 0x7400); run_for("1 ms"); switch_off("cpu"); run_for("1 s"); has("cpu.instructions", 100);
        switch_on("cpu"); run_for("1 ms"); has("cpu.instructions", 200);"#,
    );
}

#[test]
fn an_assembly_is_switched_as_a_whole() {
    check(
        r#"define_assembly("box", #{ build: |options| { COMPUTER create("clock", "c", #{ period: "1 ms" }); } });
        create("box", "a"); create("box", "b"); run_for("2500 us"); set_failure("a.off", #{ clears: "5 ms" });
        run_for("4 ms"); has("a.c.ticks", 2); has("b.c.ticks", 6); has("a.cpu.r[7]", 625);
        run_for("3500 us"); has("a.c.ticks", 2); has("a.cpu.r[7]", 1250);"#,
    );
}

#[test]
fn outputs_rest_and_inputs_are_kept_for_later() {
    check(
        r#"body("rigid", #{ mounts: #{ m: #{} } }); create("thruster", "jet", #{ thrust: 100 }); splice("jet.thrust", "sc.mounts.m.thrust");
        set_failure("jet.stuck_open"); run_for("1005 ms"); switch_off("jet"); run_for("1 s"); near(peek("sc.velocity[2]"), 1.005, 1e-12);
        switch_off("sc"); let place = peek("sc.position"); switch_on("jet"); run_for("1 s"); has("sc.position", place);
        switch_on("sc"); run_for("1 s"); near(peek("sc.velocity[2]"), 2.005, 1e-12);"#,
    );
}

#[test]
fn stores_and_continuous_states_stand_still() {
    check(
        r#"create("tank", "t", #{ mass: 9, leak: 1 }); set_failure("t.leak"); create("heater", "h", #{ watts: 1, heat_capacity: 1, temperature: 0, on: true });
        define_element("k", #{ variables: #{ x: 0.0 }, continuous: #{ states: ["x"], step: "1 s", rates: || [1.0] } }); create("k", "k");
        let has_run = |time| near([9.0 - peek("t.mass"), peek("h.temperature"), peek("k.x")], [time, time, time], 1e-12);
        run_for("1500 ms"); for name in ["t", "h", "k"] { switch_off(name) } run_for("5 s"); has_run.call(1.5);
        for name in ["t", "h", "k"] { switch_on(name) } run_for("1 s"); has_run.call(2.5);"#,
    );
}

#[test]
fn a_terminal_that_is_off_does_not_answer() {
    check(
        r#"create("mil1553_bus", "bus"); create("mil1553_controller", "bc"); create("gyro", "g", #{ address: 5 });
        splice("bus.stubs", "bc.bus"); splice("bus.stubs", "g.bus");
        fn answers() { bus_send("bc", #{ terminal: 5, subaddress: 1, count: 1 }); run_for("1 ms"); peek("bc.errors") == 0 }
        assert(answers()); switch_off("g"); assert(!answers()); switch_on("g"); assert(answers());"#,
    );
}
