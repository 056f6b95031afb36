//! Solar arrays, batteries and heaters.
//!
//! A *unit* is a sensor or actuator. It gives *readings* and takes *orders*, both of which are
//! numbered 16-bit words. `on_bench` runs a Rhai script whose assertions must hold. In it,
//! `create_unit` creates the element `unit`, and `readings()` gives its first ten readings.
//! `order(n, value)` writes order `n`. A heater's order 0 switches it on with the value 1.
//! `status()` is reading 0, whose bit `POWERED` says that the unit has power. `reading_i32(n)` is
//! the signed number in readings `n` and `n + 1`. `fail_only(mode)` sets one of the unit's failure
//! modes, and clears its others. In a script, `assert_is(path, value)` asserts the value of the
//! variable at `path`.

use super::on_bench;

#[test]
fn a_solar_array_follows_the_cosine_of_the_suns_angle() {
    on_bench(
        r#"
        create_unit("solar_array", #{ area: 2, efficiency: 0.25 });
        inject("unit.sunlight", [0, 0, 1000]);
        let turned_by_60_degrees = [cos(PI() / 6.0), 0.5, 0, 0];
        inject("unit.attitude", turned_by_60_degrees);
        let milliwatts = reading_i32(1);
        // 1000 W/m² * 2 m² * 0.25 * cos 60° = 250 W. A lost wing halves that.
        assert(milliwatts == 250_000);

        fail_only("lost_wing");
        assert_near(peek("unit.watts"), 125.0, 1e-9);
        let facing_away = [0, 1, 0, 0];
        inject("unit.attitude", facing_away);
        assert_is("unit.watts", 0.0);
        "#,
    );
}

/// The battery holds 100 W h, so a watt for an hour is one per cent.
#[test]
fn a_battery_charges_at_a_loss_and_goes_flat_on_time() {
    on_bench(
        r#"
        const CHARGING = 2;
        create_unit("battery", #{ capacity: 100, charge: 50, efficiency: 0.9 });
        create("gyro", "load");
        splice("unit.good", "load.power");
        inject("unit.supply", 30.0);
        inject("unit.load", 20.0);
        run_for("1 h");
        assert(status() == POWERED + CHARGING);
        let hundredths_of_a_percent = readings()[1];
        // The surplus of 10 W, stored at an efficiency of 0.9, has added 9 per cent to the 50.
        assert(hundredths_of_a_percent == 5900);

        fail_only("no_charging");
        run_for("1 h");
        inject("unit.supply", 0.0);
        run_for("1 h");
        // The first of those hours added nothing, and in the second the load took 20 per cent.
        assert_near(peek("unit.charge"), 39.0, 1e-9);

        fail_only("open_circuit");
        run_for("1 h");
        assert_is("load.powered", 0);
        clear_failure("unit.open_circuit");

        // 39 W h at 20 W last for 7,020 s.
        run_for("7019999 ms");
        assert_is("load.powered", 1);
        run_for("2 ms");
        assert_is("load.powered", 0);
        assert_is("unit.charge", 0.0);

        inject("unit.supply", 900.0);
        run_for("1 h");
        assert_is("unit.charge", 100.0);
        "#,
    );
}

/// The node has a time constant of 100 / 2 = 50 s. It starts at its surroundings' default of
/// 273.15 K, and the heater takes it towards 20 / 2 = 10 K above that.
#[test]
fn a_heater_warms_a_node_that_conducts() {
    on_bench(
        r#"
        const HEATING = 2;
        create_unit("heater", #{ watts: 20, heat_capacity: 100, conductance: 2 });
        run_for("500 ms");
        order(0, 1);
        run_for("50 s");
        assert_near(peek("unit.temperature"), 283.15 - 10.0 * exp(-1.0), 1e-7);
        assert(status() == POWERED + HEATING);
        let millikelvin = reading_i32(1);
        // This is the same temperature: 283.15 - 10 / e = 279.471 K.
        assert(millikelvin == 279_471);
        "#,
    );
}

#[test]
fn a_heater_can_stick_off_or_on_but_needs_power() {
    on_bench(
        r#"
        create_unit("heater", #{ watts: 20, heat_capacity: 100 });
        order(0, 1);
        fail_only("stuck_off");
        assert_is("unit.heating", 0);
        order(0, 0);
        fail_only("stuck_on");
        assert_is("unit.heating", 1);
        inject("unit.power", 0);
        assert_is("unit.heating", 0);
        "#,
    );
}

/// Towards surroundings at 0 K, the inverse cube of the temperature grows steadily.
#[test]
fn a_thermal_node_radiates() {
    on_bench(
        r#"
        const STEFAN_BOLTZMANN = 5.670374419e-8;
        create_unit("heater", #{
            watts: 0,
            heat_capacity: 500,
            radiating_area: 1,
            surroundings: 0,
            temperature: 300,
        });
        run_for("100 s");
        let inverse_cube = 300.0 ** -3.0 + 3.0 * STEFAN_BOLTZMANN * 100.0 / 500.0;
        assert_near(peek("unit.temperature"), inverse_cube ** (-1.0 / 3.0), 1e-7);
        "#,
    );
}
