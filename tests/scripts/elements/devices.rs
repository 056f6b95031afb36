//! The devices that take command frames: power switches, the tape recorder and the scan platform.
//!
//! A *frame* is a command to a device, in three big-endian words: a *tag*, which is the command's
//! serial number, and two arguments. `assert_passes` runs a Rhai script, and asserts that the
//! script's own assertions hold. In a script, `assert_is(path, value)` asserts the value of the
//! variable at `path`.

use crate::support::assert_passes;

/// Runs `script` with a function that sends a device a frame with a tag of 0.
#[track_caller]
fn with_commands(script: &str) {
    let command = r#"
        fn command(device, first, second) {
            let frame = [0, 0, first >> 8, first & 0xFF, second >> 8, second & 0xFF];
            inject(`${device}.command`, frame);
        }
    "#;
    assert_passes(&[command, script].concat());
}

#[test]
fn power_switches_add_up_their_loads_and_show_their_status() {
    with_commands(
        r#"
        let loads = [#{ name: "heater", watts: 5 }, #{ name: "camera", watts: 2.5 }];
        create("power_switches", "power", #{ base: 100, loads: loads });
        create("camera", "camera");
        splice("power.camera", "camera.power");
        create("io_port", "status", #{ bits: 32 });
        splice("power.status", "status.input");

        // Each argument has a bit for each load. The heater, bit 0, is in both, and ends up off.
        let switch_on = 0xFFFF;
        let switch_off = 0b01;
        command("power", switch_on, switch_off);
        let too_short_for_a_frame = [1, 2, 3];
        inject("power.command", too_short_for_a_frame);
        assert_is("power.watts", 102.5);
        assert_is("camera.powered", 1);
        let frames_taken = 1;
        let loads_on = 0b10;
        assert_is("status.input", (loads_on << 8) + frames_taken);
        "#,
    );
}

/// `recorder.tape` is the length of the recording, in seconds.
#[test]
fn the_recorder_fills_drains_and_needs_power() {
    with_commands(
        r#"
        const RECORD = 1;
        const PLAY_BACK = 2;
        create("recorder", "recorder", #{ capacity: "10 s" });
        command("recorder", RECORD, 0);
        run_for("1 s");
        assert_is("recorder.tape", 0.0);
        assert_is("recorder.full", 0);

        inject("recorder.power", 1);
        command("recorder", RECORD, 0);
        run_for("4 s");
        assert_is("recorder.tape", 4.0);
        assert_is("recorder.full", 0);
        command("recorder", RECORD, 0);
        run_for("7 s");
        assert_is("recorder.tape", 10.0);
        assert_is("recorder.full", 1);

        command("recorder", PLAY_BACK, 0);
        run_for("2.5 s");
        assert_is("recorder.tape", 7.5);
        assert_is("recorder.full", 0);
        inject("recorder.power", 0);
        assert_is("recorder.mode", "stop");
        "#,
    );
}

#[test]
fn the_platform_slews_both_axes_at_its_rate() {
    with_commands(
        r#"
        create("scan_platform", "platform", #{ rate: 2, cone: 90, clock: 0 });
        command("platform", 80, 4);
        let stop_times = [];
        on_change("platform.moving", |is_moving| stop_times.push(now()));
        run_for("3 s");
        // At 2 degrees a second, the clock angle reached 4 at 2 s, and the cone angle will reach
        // 80 at 5 s.
        assert_is("platform.cone", 84.0);
        assert_is("platform.clock", 4.0);
        run_for("9 s");
        assert_equal(stop_times, [5_000_000_000]);
        "#,
    );
}
