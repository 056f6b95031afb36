//! Switching elements off and on in the middle of a run. No time passes for an element that is off,
//! and it is reset when it is switched on again.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_counting_computer()` creates a CDP1802 `cpu` and its `ram`, with a program that adds one
//! to R7 every 4 us. `create_body("rigid", options)` creates a rigid `body` of 100 kg.

use crate::support::assert_passes;

/// Runs `script` on a MIL-STD-1750A called `cpu`, whose `ram` holds no program yet.
#[track_caller]
fn with_1750a(script: &str) {
    let computer = r#"
        create("mil1750a", "cpu", #{ clock: "1 MHz" });
        create("ram", "ram", #{ size: 65536, width: 16 });
        splice("cpu.memory", "ram.bus");
    "#;
    assert_passes(&[computer, script].concat());
}

#[test]
fn a_clock_stops_and_starts_afresh() {
    assert_passes(
        r#"
        create("clock", "clock", #{ period: "1 s" });
        run_for("2500 ms");
        switch_off("clock");
        run_for("9 s");
        assert_is("clock.ticks", 2);
        assert_is("clock.switched_on", 0);

        switch_on("clock");
        run_for("999 ms");
        assert_is("clock.ticks", 0);
        run_for("2 ms");
        assert_is("clock.ticks", 1);
        "#,
    );
}

#[test]
fn a_cdp1802_stops_and_boots_again() {
    assert_passes(
        r#"
        create_counting_computer();
        run_for("1 ms");
        switch_off("cpu");
        let count = peek("cpu.r[7]");
        run_for("1 s");
        assert_is("cpu.r[7]", count);

        // A reset clears the program counter, R0, and leaves R7 as it is.
        switch_on("cpu");
        assert_is("cpu.r[0]", 0);
        run_for("1 ms");
        assert_is("cpu.r[7]", 2 * count);
        "#,
    );
}

#[test]
fn an_idle_cdp1802_counts_no_cycles_while_it_is_off() {
    assert_passes(
        r#"
        const IDLE = 0x00;
        create_counting_computer();
        poke("ram.data[0]", IDLE);
        run_for("1 ms");
        switch_off("cpu");
        let cycles = peek("cpu.cycles");
        // A machine cycle takes 1 us.
        assert_near(cycles, 1000, 2);
        run_for("1 s");
        assert_is("cpu.cycles", cycles);

        switch_on("cpu");
        run_for("1 ms");
        assert_near(peek("cpu.cycles"), 2000, 4);
        "#,
    );
}

#[test]
fn a_1750a_stops_and_boots_again() {
    with_1750a(
        r#"
        const ADD_ONE_TO_R1 = 0xA210;
        const BRANCH_BACK = 0x74FF;
        poke("ram.data", [ADD_ONE_TO_R1, BRANCH_BACK]);
        run_for("1 ms");
        switch_off("cpu");
        let count = peek("cpu.r[1]");
        let cycles = peek("cpu.cycles");
        assert(count > 0);
        run_for("1 s");
        assert_is("cpu.r[1]", count);
        assert_is("cpu.cycles", cycles);

        switch_on("cpu");
        run_for("1 ms");
        assert_near(peek("cpu.r[1]"), 2 * count, 1);
        assert_near(peek("cpu.cycles"), 2 * cycles, 20);
        "#,
    );
}

#[test]
fn a_1750a_in_an_idle_loop_counts_no_instructions_while_it_is_off() {
    with_1750a(
        r#"
        const BRANCH_TO_ITSELF = 0x7400;
        poke("ram.data[0]", BRANCH_TO_ITSELF);
        run_for("1 ms");
        switch_off("cpu");
        run_for("1 s");
        // An instruction takes 10 cycles of 1 us, and the processor has been on for 1 ms.
        assert_is("cpu.instructions", 100);

        switch_on("cpu");
        run_for("1 ms");
        assert_is("cpu.instructions", 200);
        "#,
    );
}

#[test]
fn an_assembly_is_switched_as_a_whole() {
    assert_passes(
        r#"
        define_assembly("string", #{
            build: |options| {
                create_counting_computer();
                create("clock", "clock", #{ period: "1 ms" });
            },
        });
        create("string", "prime");
        create("string", "backup");
        run_for("2500 us");
        set_failure("prime.off", #{ clears: "5 ms" });
        run_for("4 ms");
        assert_is("prime.clock.ticks", 2);
        assert_is("backup.clock.ticks", 6);
        // The program counts once in 4 us, and the prime string has been on for 2,500 us.
        assert_is("prime.cpu.r[7]", 2500 / 4);

        // The prime string comes on again at 7.5 ms, and runs for another 2.5 ms.
        run_for("3500 us");
        assert_is("prime.clock.ticks", 2);
        assert_is("prime.cpu.r[7]", 5000 / 4);
        "#,
    );
}

/// The thruster accelerates the body at 1 m/s².
#[test]
fn an_element_that_is_off_sends_zeros_and_keeps_its_inputs_for_later() {
    assert_passes(
        r#"
        create_body("rigid", #{ mounts: #{ nozzle: #{} } });
        create("thruster", "jet", #{ thrust: 100 });
        splice("jet.thrust", "body.mounts.nozzle.thrust");
        set_failure("jet.stuck_open");
        run_for("1005 ms");
        switch_off("jet");
        run_for("1 s");
        assert_near(peek("body.velocity[2]"), 1.005, 1e-12);

        switch_off("body");
        let position = peek("body.position");
        switch_on("jet");
        run_for("1 s");
        assert_is("body.position", position);

        switch_on("body");
        run_for("1 s");
        assert_near(peek("body.velocity[2]"), 2.005, 1e-12);
        "#,
    );
}

/// Each of the three states changes by 1 in a second.
#[test]
fn tanks_and_continuous_states_stand_still() {
    assert_passes(
        r#"
        fn assert_all_have_run_for(seconds) {
            assert_near(peek("tank.mass"), 9.0 - seconds, 1e-12);
            assert_near(peek("heater.temperature"), seconds, 1e-12);
            assert_near(peek("ramp.level"), seconds, 1e-12);
        }
        create("tank", "tank", #{ mass: 9, leak: 1 });
        set_failure("tank.leak");
        create("heater", "heater", #{ watts: 1, heat_capacity: 1, temperature: 0, on: true });
        define_element("ramp", #{
            variables: #{ level: 0.0 },
            continuous: #{ states: ["level"], step: "1 s", rates: || [1.0] },
        });
        create("ramp", "ramp");
        let names = ["tank", "heater", "ramp"];

        run_for("1500 ms");
        for name in names {
            switch_off(name);
        }
        run_for("5 s");
        assert_all_have_run_for(1.5);

        for name in names {
            switch_on(name);
        }
        run_for("1 s");
        assert_all_have_run_for(2.5);
        "#,
    );
}

#[test]
fn a_terminal_that_is_off_does_not_answer() {
    assert_passes(
        r#"
        fn gyro_answers() {
            bus_send("controller", #{ terminal: 5, subaddress: 1, count: 1 });
            run_for("1 ms");
            peek("controller.errors") == 0
        }
        create("mil1553_bus", "bus");
        create("mil1553_controller", "controller");
        create("gyro", "gyro", #{ address: 5 });
        splice("bus.stubs", "controller.bus");
        splice("bus.stubs", "gyro.bus");
        assert(gyro_answers());
        switch_off("gyro");
        assert(!gyro_answers());
        switch_on("gyro");
        assert(gyro_answers());
        "#,
    );
}
