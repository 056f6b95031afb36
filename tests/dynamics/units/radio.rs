//! The radio link: its delay, and its bit errors.
//!
//! A *unit* is a sensor or actuator. It gives *readings* and takes *orders*, both of which are
//! numbered 16-bit words. `on_bench` runs a Rhai script whose assertions must hold. In it,
//! `create_unit` creates the element `unit`, and `readings()` gives its first ten readings.
//! `fail_only(mode)` sets one of the unit's failure modes, and clears its others. In a script,
//! `assert_is(path, value)` asserts the value of the variable at `path`.
//!
//! `eb_n0` is the ratio of the energy in a bit to the density of the noise, in dB.

use super::on_bench;

/// An element that counts the bytes and the one bits that come out of the radio.
const RECEIVER: &str = r#"
    define_element("receiver", #{
        variables: #{ ones: 0, bytes: 0, last_arrival: 0 },
        inputs: #{
            input: #{
                type: "bytes",
                receive: |bytes| {
                    this.bytes += bytes.len();
                    this.last_arrival = now();
                    for byte in bytes.to_array().filter(|byte| byte != 0) {
                        for bit in 0..8 {
                            this.ones += (byte >> bit) & 1;
                        }
                    }
                },
            },
        },
    });
    create("receiver", "receiver");
    splice("unit.output", "receiver.input");
"#;

#[test]
fn a_radio_takes_the_light_time() {
    let radio = r#"
        const LIGHT_SECOND = 299792458;
        create_unit("radio", #{ eb_n0: 60, range: LIGHT_SECOND });
    "#;
    let script = r#"
        inject("unit.input", [0b01, 0b11]);
        run_for("2 s");
        assert_is("receiver.last_arrival", 1_000_000_000);
        assert_is("receiver.ones", 3);

        // Ten times the range costs 20 dB, which leaves 40 of the 60.
        inject("unit.to_earth", [0, 0, 10 * LIGHT_SECOND]);
        assert_is("unit.light_time", 10.0);
        let hundredths_of_a_db = readings()[1];
        assert(hundredths_of_a_db == 4000);

        // A byte that is on its way arrives, and one that is sent with no power is lost.
        inject("unit.input", [7]);
        inject("unit.power", 0);
        inject("unit.input", [7]);
        run_for("1 min");
        // The first of those two bytes left at 2 s, and took 10 s.
        assert_is("receiver.last_arrival", 12_000_000_000);
        assert_is("receiver.bytes", 3);
    "#;
    on_bench(&[radio, RECEIVER, script].concat());
}

/// Binary phase-shift keying has an error rate of 0.0125 at 4 dB, and of 1e-5 at 9.6 dB.
#[test]
fn a_radios_errors_follow_its_pointing() {
    let radio = r#"create_unit("radio", #{ eb_n0: 19.6, range: 1000, beamwidth: 2 });"#;
    let script = r#"
        // This failure costs 10 dB, which leaves 9.6.
        fail_only("weak");
        assert_near(peek("unit.bit_error_rate"), 1e-5, 5e-7);
        clear_failure("unit.weak");

        // The loss is 12 dB times the square of the error in beamwidths, which is here 15.6 dB.
        let off_axis = to_radians(2.0 * sqrt(1.3));
        inject("unit.to_earth", [1000.0 * sin(off_axis), 0, 1000.0 * cos(off_axis)]);
        assert_near(peek("unit.eb_n0"), 4.0, 1e-9);
        let zeros = blob(10000);
        inject("unit.input", zeros);
        run_for("1 s");
        // The 10,000 bytes were 80,000 zero bits, so each one bit that has arrived is an error.
        assert_near(peek("receiver.ones"), 80000 * 0.0125, 120);
        assert_is("unit.bit_errors", peek("receiver.ones"));

        let facing_the_earth = [cos(off_axis / 2.0), 0, sin(off_axis / 2.0), 0];
        inject("unit.attitude", facing_the_earth);
        assert_near(peek("unit.eb_n0"), 19.6, 1e-9);
    "#;
    on_bench(&[radio, RECEIVER, script].concat());
}
