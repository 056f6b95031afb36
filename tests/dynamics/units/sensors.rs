//! Gyros, star trackers and sun sensors.
//!
//! A *unit* is a sensor or actuator. It gives *readings* and takes *orders*, both of which are
//! numbered 16-bit words. `on_bench` runs a Rhai script whose assertions must hold. In it,
//! `create_unit` creates the element `unit`, and `readings()` gives its first ten readings.
//! `status()` is reading 0, whose bit `POWERED` says that the unit has power. `reading_i32(n)` is
//! the signed number in readings `n` and `n + 1`. `fail_only(mode)` sets one of the unit's failure
//! modes, and clears its others.

use super::on_bench;

/// A gyro's readings, in 1e-9 rad/s, and a way to measure their spread.
const GYRO_READINGS: &str = r#"
    const X_RATE = 1;
    const Y_RATE = 3;
    const Z_RATE = 5;
    fn root_mean_square(take_sample) {
        let sum_of_squares = 0.0;
        for count in 0..300 {
            let sample = take_sample.call();
            sum_of_squares += sample * sample;
        }
        sqrt(sum_of_squares / 300.0)
    }
"#;

#[test]
fn a_gyro_adds_its_bias_and_saturates() {
    let script = r#"
        create_unit("gyro", #{ bias: [1e-6, 0, 0] });
        inject("unit.rate", [0.001, -0.002, 9]);
        // The rate about x is 0.001 rad/s plus the bias. The 9 rad/s about z do not fit in 32 bits.
        assert(reading_i32(X_RATE) == 1_001_000);
        assert(reading_i32(Y_RATE) == -2_000_000);
        assert(reading_i32(Z_RATE) == 0x7FFF_FFFF);
    "#;
    on_bench(&[GYRO_READINGS, script].concat());
}

#[test]
fn a_gyro_has_noise_which_a_failure_makes_100_times_as_large() {
    let script = r#"
        create_unit("gyro", #{ noise: 1e-6 });
        assert_near(root_mean_square(|| reading_i32(X_RATE)), 1e3, 150);
        fail_only("noisy");
        assert_near(root_mean_square(|| reading_i32(Z_RATE)), 1e5, 15e3);
    "#;
    on_bench(&[GYRO_READINGS, script].concat());
}

#[test]
fn a_gyros_bias_walks_with_the_square_root_of_time() {
    let script = r#"
        create_unit("gyro", #{ drift: 1e-6 });
        let walk_in_4_s = || {
            poke("unit.bias[1]", 0);
            run_for("4 s");
            reading_i32(Y_RATE)
        };
        // The drift times the square root of 4 s is 2e-6 rad/s, or 2,000 units of the reading.
        assert_near(root_mean_square(walk_in_4_s), 2e3, 300);
    "#;
    on_bench(&[GYRO_READINGS, script].concat());
}

#[test]
fn a_star_tracker_gives_its_attitude_unless_it_is_blinded() {
    on_bench(
        r#"
        const SEES_STARS = 2;
        // The quaternion is read in units of 2^-30.
        const HALF = 1 << 29;
        create_unit("star_tracker", #{ sun_exclusion: 30 });
        // This attitude turns the tracker's axis to -x. It is read with a positive w.
        inject("unit.attitude", [-0.5, 0.5, 0.5, -0.5]);
        assert(status() == POWERED + SEES_STARS);
        let quaternion = [1, 3, 5, 7].map(|first| reading_i32(first));
        assert(quaternion == [HALF, -HALF, -HALF, HALF]);

        let sun_at_30_5_degrees = [-9, 5.3, 0];
        inject("unit.sunlight", sun_at_30_5_degrees);
        assert(status() == POWERED + SEES_STARS);
        let sun_at_29_5_degrees = [-9, 5.1, 0];
        inject("unit.sunlight", sun_at_29_5_degrees);
        assert(status() == POWERED);
        inject("unit.sunlight", [0, 0, 0]);
        assert(status() == POWERED + SEES_STARS);

        fail_only("blind");
        assert(status() == POWERED);
        "#,
    );
}

#[test]
fn a_sun_sensor_gives_two_angles_within_its_field() {
    on_bench(
        r#"
        const SEES_SUN = 2;
        create_unit("sun_sensor", #{ field_of_view: 60 });
        assert(status() == POWERED);

        // The angles are signed words of 1e-4 rad.
        inject("unit.sunlight", [tan(0.3), tan(-0.2), 1]);
        assert(status() == POWERED + SEES_SUN);
        assert(readings()[1] == 3000);
        assert(readings()[2] == 0x10000 - 2000);

        fail_only("blind");
        assert(status() == POWERED);
        clear_failure("unit.blind");
        let sun_at_63_degrees = [2, 0, 1];
        inject("unit.sunlight", sun_at_63_degrees);
        assert(status() == POWERED);
        "#,
    );
}
