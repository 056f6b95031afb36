//! What every kind of unit has: registers, a bus terminal, power, a reset, noise, and the failure
//! modes `frozen` and `silent`.
//!
//! A *unit* is a sensor or actuator. It gives *readings* and takes *orders*, both of which are
//! numbered 16-bit words. `on_bench` runs a Rhai script whose assertions must hold. In it,
//! `create_unit` creates the element `unit`, and `readings()` gives its first ten readings.
//! `order(n, value)` writes order `n`. Both of those go through the unit's registers, and
//! `readings_by_bus()` goes over a MIL-STD-1553 bus instead, on which the unit is terminal 5. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`.
//!
//! Order 0 is a wheel's torque, or the milliseconds for which a thruster fires. Where a test only
//! needs some order to be stored, it uses order 2.

use super::{BENCH, on_bench};
use crate::support::assert_output_follows_seed;

/// A kind of unit, and the Rhai that it takes to test it.
struct Case {
    kind: &'static str,
    /// The options that the kind requires.
    options: &'static str,
    /// Statements that give the unit something to measure.
    setup: &'static str,
    /// Statements that change what it measures.
    change: &'static str,
}

const CASES: [Case; 11] = [
    Case {
        kind: "thruster",
        options: "",
        setup: "",
        change: r#"set_failure("unit.stuck_open");"#,
    },
    Case {
        kind: "tank",
        options: "mass: 5",
        setup: "",
        change: r#"poke("unit.mass", 4);"#,
    },
    Case {
        kind: "reaction_wheel",
        options: "",
        setup: "",
        change: r#"inject("unit.motion", [0, 1]);"#,
    },
    Case {
        kind: "gimbal",
        options: "stiffness: 1, damping: 1",
        setup: "",
        change: r#"inject("unit.motion", [1, 0]);"#,
    },
    Case {
        kind: "gyro",
        options: "",
        setup: "",
        change: r#"inject("unit.rate", [0, 1, 0]);"#,
    },
    Case {
        kind: "star_tracker",
        options: "",
        setup: "",
        change: r#"inject("unit.attitude", [0, 1, 0, 0]);"#,
    },
    Case {
        kind: "sun_sensor",
        options: "",
        setup: r#"inject("unit.sunlight", [0, 0, 9]);"#,
        change: r#"inject("unit.sunlight", [1, 0, 9]);"#,
    },
    Case {
        kind: "solar_array",
        options: "area: 1",
        setup: "",
        change: r#"inject("unit.sunlight", [0, 0, 9]);"#,
    },
    Case {
        kind: "battery",
        options: "capacity: 1, charge: 50",
        setup: "",
        change: r#"poke("unit.charge", 9);"#,
    },
    Case {
        kind: "heater",
        options: "watts: 1, heat_capacity: 1",
        setup: "",
        change: r#"poke("unit.temperature", 9);"#,
    },
    Case {
        kind: "radio",
        options: "eb_n0: 9, range: 1",
        setup: "",
        change: r#"set_failure("unit.weak");"#,
    },
];

/// Runs `script` once for each kind of unit. The script can use `kind`, and call `change_input()`.
#[track_caller]
fn on_every_unit(script: &str) {
    for Case {
        kind,
        options,
        setup,
        change,
    } in CASES
    {
        on_bench(&format!(
            r#"
            let kind = "{kind}";
            fn change_input() {{ {change} }}
            create_unit(kind, #{{ {options} }});
            {setup}
            {script}
            "#
        ));
    }
}

#[test]
fn the_registers_and_the_bus_give_the_same_readings_which_can_freeze() {
    on_every_unit(
        r#"
        let first_readings = readings();
        assert((first_readings[0] & POWERED) != 0, kind);
        assert(readings_by_bus() == first_readings, kind);
        assert_is("controller.errors", 0);

        set_failure("unit.frozen");
        change_input();
        assert(readings() == first_readings, kind);
        assert(readings_by_bus() == first_readings, kind);

        clear_failure("unit.frozen");
        assert(readings() != first_readings, kind);
        assert(readings_by_bus() == readings(), kind);
        "#,
    );
}

#[test]
fn orders_come_by_the_registers_or_the_bus_and_end_with_a_reset() {
    on_every_unit(
        r#"
        order(2, 9);
        assert_is("unit.orders[2]", 9);
        inject("unit.reset");
        assert_is("unit.orders[2]", 0);
        bus_send("controller", #{ terminal: 5, subaddress: 1, data: [0, 0, 7] });
        run_for("1 ms");
        assert_is("unit.orders[2]", 7);
        "#,
    );
}

#[test]
fn a_unit_that_is_silent_or_unpowered_neither_answers_nor_takes_orders() {
    on_every_unit(
        r#"
        fn is_unresponsive() {
            order(2, 9);
            let ignores_orders = peek("unit.orders[2]") != 9;
            readings_by_bus();
            let ignores_the_bus = peek("controller.errors") != 0;
            let reads_as_zeros = readings().all(|word| word == 0);
            ignores_orders && ignores_the_bus && reads_as_zeros
        }
        order(2, 7);
        set_failure("unit.silent");
        assert(is_unresponsive(), kind);
        clear_failure("unit.silent");

        inject("unit.power", 0);
        assert(is_unresponsive(), kind);
        assert_is("unit.powered", 0);
        assert_is("unit.orders[2]", 0);

        inject("unit.power", 1);
        assert(!is_unresponsive(), kind);
        "#,
    );
}

#[test]
fn every_units_noise_follows_the_seed() {
    for Case {
        kind,
        options,
        setup,
        ..
    } in CASES
    {
        // A thruster's noise is in the thrust of each pulse, which no reading shows.
        let noisy_value = if kind == "thruster" {
            r#"peek("unit.thrust")"#
        } else {
            "readings()"
        };
        assert_output_follows_seed(&format!(
            r#"
            {BENCH}
            create_unit("{kind}", #{{ noise: 0.1, {options} }});
            {setup}
            for sample in 0..4 {{
                order(0, 5);
                print({noisy_value});
            }}
            "#
        ));
    }
}

#[test]
fn a_power_line_that_stays_high_is_no_power_cycle() {
    on_bench(
        r#"
        const FULL_TORQUE = 32767;
        create_unit("reaction_wheel", #{ max_torque: 0.2 });
        order(0, FULL_TORQUE);
        set_failure("unit.drag", #{ clears: "power_cycle" });
        inject("unit.power", 1);
        assert_is("unit.torque", 0.2);
        assert_is("unit.failures.drag", 1);
        "#,
    );
}

#[test]
fn a_low_power_line_takes_the_power_away_however_late_it_is_spliced() {
    on_bench(
        r#"
        const FULL_TORQUE = 32767;
        create_unit("reaction_wheel", #{});
        order(0, FULL_TORQUE);
        create("power_switches", "power", #{ loads: [#{ name: "wheel", watts: 1 }] });
        splice("power.wheel", "unit.power");
        run_for("1 ms");
        assert_is("unit.powered", 0);
        assert_is("unit.torque", 0.0);
        poke("power.wheel", 1);
        assert_is("unit.powered", 1);
        "#,
    );
}
