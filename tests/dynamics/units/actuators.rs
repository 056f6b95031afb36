//! Thrusters and their tank, reaction wheels and gimbals.
//!
//! A *unit* is a sensor or actuator. It gives *readings* and takes *orders*, both of which are
//! numbered 16-bit words. `on_bench` runs a Rhai script whose assertions must hold. In it,
//! `create_unit` creates the element `unit`, and `readings()` gives its first ten readings.
//! `order(n, value)` writes order `n`. `status()` is reading 0, whose bit `POWERED` says that the
//! unit has power. `reading_i32(n)` is the signed number in readings `n` and `n + 1`.
//! `fail_only(mode)` sets one of the unit's failure modes, and clears its others. In a script,
//! `assert_is(path, value)` asserts the value of the variable at `path`.
//!
//! A wheel's order 0 is its torque, where 32767 stands for `max_torque`.
//! `create_body("continuous", options)` creates a `body` of two links, the *hub* and an arm, on a
//! joint called `shoulder`.

use super::on_bench;

/// A thruster of 3 N, with the names of its status bits and orders.
const THRUSTER: &str = r#"
    const FIRING = 2;
    const ORDERED_TO_FIRE = 4;
    const ISOLATED = 8;
    const FIRE_FOR_MS = 0;
    const UNTIL_STOPPED = 65535;
    const ISOLATION_VALVE = 1;
    const SHUT = 1;
    const OPEN = 2;
    create_unit("thruster", #{ thrust: 3 });
"#;

/// Puts the unit on the joint of a multibody, where it turns a reduced inertia of 8 kg m².
const ON_A_JOINT: &str = r#"
    create_body("continuous", #{ step: "20 ms" });
    splice("unit.torque", "body.joints.shoulder.torque");
    splice("body.joints.shoulder.motion", "unit.motion");
"#;

#[test]
fn a_thruster_fires_for_its_time_or_until_a_reset() {
    let script = r#"
        order(FIRE_FOR_MS, 7);
        assert(status() == POWERED + FIRING + ORDERED_TO_FIRE);
        run_for("7 ms");
        assert_is("unit.thrust", 3.0);
        run_for("1 ns");
        assert_is("unit.thrust", 0.0);

        order(FIRE_FOR_MS, UNTIL_STOPPED);
        run_for("1 h");
        assert_is("unit.thrust", 3.0);
        inject("unit.reset");
        assert_is("unit.thrust", 0.0);
    "#;
    on_bench(&[THRUSTER, script].concat());
}

#[test]
fn a_thruster_that_is_stuck_closed_does_not_fire() {
    let script = r#"
        fail_only("stuck_closed");
        order(FIRE_FOR_MS, 9);
        assert(status() == POWERED + ORDERED_TO_FIRE);
    "#;
    on_bench(&[THRUSTER, script].concat());
}

#[test]
fn a_thruster_that_is_stuck_open_fires_unpowered_until_it_is_isolated() {
    let script = r#"
        fail_only("stuck_open");
        inject("unit.power", 0);
        assert_is("unit.thrust", 3.0);
        inject("unit.power", 1);

        order(ISOLATION_VALVE, SHUT);
        inject("unit.reset");
        assert(status() == POWERED + ISOLATED);
        order(ISOLATION_VALVE, OPEN);
        assert_is("unit.thrust", 3.0);
    "#;
    on_bench(&[THRUSTER, script].concat());
}

#[test]
fn a_tank_drains_by_its_outlets_and_its_leak() {
    on_bench(
        r#"
        create_unit("tank", #{ mass: 5, outlets: 2, leak: 0.5 });
        inject("unit.flow0", 0.1);
        inject("unit.flow1", 0.15);
        run_for("2 s");
        let grams = reading_i32(1);
        // The outlets have taken 0.25 kg/s from 5 kg for 2 s.
        assert(grams == 4500);

        // With the leak, the tank loses 0.75 kg/s. The next 3 kg take 4 s, so it is low at 6 s.
        fail_only("leak");
        let times_when_low = [];
        on_condition(value("unit.mass") < 1.5, || times_when_low.push(now()));
        run_for("1 h");
        assert_near(times_when_low, [6_000_000_000], 3);
        assert_is("unit.mass", 0.0);
        "#,
    );
}

#[test]
fn a_wheel_has_friction_and_saturates() {
    on_bench(
        r#"
        const FULL_FORWARDS = 32767;
        const FULL_BACKWARDS = -32768;
        create_unit("reaction_wheel", #{ max_speed: 100, friction: 0.002, damping: 1e-5 });
        order(0, FULL_BACKWARDS);
        // The default `max_torque` is 0.2 N m.
        assert_is("unit.torque", -0.2);

        inject("unit.motion", [0, -99.9]);
        // The motion is an angle and a rate, and the reading is the rate in 1e-4 rad/s.
        assert(reading_i32(1) == -999_000);
        // Dry friction fades near rest, to half at 0.1 rad/s. Here it is 0.002 * 99.9 / (99.9 +
        // 0.1), and the damping adds 1e-5 * 99.9.
        let friction = 0.002997;
        assert_near(peek("unit.torque"), -0.2 + friction, 1e-12);
        fail_only("drag");
        // This failure makes the friction 20 times as large.
        assert_near(peek("unit.torque"), -0.2 + 20.0 * friction, 1e-12);
        fail_only("no_torque");
        assert_near(peek("unit.torque"), friction, 1e-12);
        clear_failure("unit.no_torque");

        // Beyond its top speed the motor can only slow the wheel.
        inject("unit.motion", [0, -101]);
        assert_near(peek("unit.torque"), friction, 1e-4);
        order(0, FULL_FORWARDS);
        assert_near(peek("unit.torque"), 0.2 + friction, 1e-4);
        "#,
    );
}

#[test]
fn a_wheel_turns_its_body_the_other_way() {
    let wheel = r#"create_unit("reaction_wheel", #{ max_torque: 8, max_speed: 2 });"#;
    let script = r#"
        const FULL_TORQUE = 32767;
        order(0, FULL_TORQUE);
        run_for("1 s");
        // 8 N m on 8 kg m² gives 1 rad/s². The hub takes a fifth of the motion, the other way.
        assert_near(peek("body.joints.shoulder.rate"), 1.0, 1e-12);
        assert_near(peek("body.omega[2]"), -0.2, 1e-12);

        // The wheel can pass its top speed by what it gains in one step of 20 ms: 0.02 rad/s.
        run_for("3 s");
        assert_near(peek("unit.speed"), 2.0, 0.021);
    "#;
    on_bench(&[wheel, ON_A_JOINT, script].concat());
}

/// The encoder has 6,283 counts in a turn, so one count is 1 mrad.
#[test]
fn a_gimbal_goes_to_an_angle_or_runs_at_a_rate() {
    let gimbal = r#"
        create_unit("gimbal", #{ stiffness: 200, damping: 80, max_torque: 50, counts: 6283 });
    "#;
    let script = r#"
        const SLEWING = 2;
        const GO_TO = 0;
        const RUN_AT = 2;
        fn order_i32(first_register, counts) {
            order(first_register, counts >> 16);
            order(first_register + 1, counts);
        }
        run_for("3 s");
        order_i32(GO_TO, -200);
        run_for("1 s");
        assert(status() == POWERED + SLEWING);
        // At the default `max_rate` of 0.1 rad/s, the reference has moved to -0.1 rad. The joint
        // lags it by about that rate times damping over stiffness, which is 0.04 rad.
        assert_near(peek("unit.angle"), -0.06, 0.01);
        run_for("4 s");
        assert(status() == POWERED);
        assert(reading_i32(1) == -200);

        order_i32(RUN_AT, 50);
        run_for("4 s");
        assert_near(peek("body.joints.shoulder.rate"), 0.05, 1e-5);
        // 4 s at 50 counts a second have brought it back from -200.
        assert_near(reading_i32(1), 0, 2);

        fail_only("hard_over");
        assert_is("unit.torque", 50.0);
        fail_only("no_torque");
        assert_is("unit.torque", 0.0);
    "#;
    on_bench(&[gimbal, ON_A_JOINT, script].concat());
}
