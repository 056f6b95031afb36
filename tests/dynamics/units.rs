//! Each unit alone, by its registers and on a 1553 bus.

use crate::{check, flatsat};

/// `unit` makes `u`, at address 5 of a bus. `take` reads its registers, `order` writes one, and `ask` uses the bus.
const BENCH: &str = r#"define_element("master", #{
    variables: #{ words: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0] }, outputs: #{ bus: #{ type: "address", size: 32, width: 16 } },
    inputs: #{
        take: #{ type: "pulse", receive: || for n in 0..10 { this.words[n] = read("bus", n) } },
        order: #{ type: "word", width: 32, receive: |it| write("bus", 16 + (it >> 16), it & 0xFFFF) },
    },
});
create("master", "master"); create("mil1553_bus", "bus"); create("mil1553_controller", "bc"); splice("bus.stubs", "bc.bus");
fn unit(kind, options) { create(kind, "u", options + #{ address: 5 }); splice("master.bus", "u.registers"); splice("bus.stubs", "u.bus"); }
fn take() { inject("master.take"); peek("master.words") }
fn order(register, word) { inject("master.order", register << 16 | word & 0xFFFF) }
fn long(words, first) { (words[first] << 48 >> 32) | words[first + 1] }
fn ask() { bus_send("bc", #{ terminal: 5, subaddress: 1, count: 10 }); run_for("1 ms"); peek("bc.words").extract(2, 10) }
fn only(mode) { for it in failures("u") { clear_failure(it.path) } set_failure(`u.${mode}`) }
fn deviation(all, mean) { sqrt(all.reduce(|sum, it| sum + (it - mean) ** 2, 0.0) / all.len()) }
"#;

#[track_caller]
fn bench(script: &str) -> String {
    check(&(BENCH.to_owned() + script))
}

/// Each kind, its options, what gives it something to read, and what changes that.
const UNITS: [(&str, &str, &str, &str); 11] = [
    ("thruster", "", "", r#"set_failure("u.stuck_open")"#),
    ("tank", "mass: 5", "", r#"poke("u.mass", 4)"#),
    ("reaction_wheel", "", "", r#"inject("u.motion", [0, 1])"#),
    (
        "gimbal",
        "stiffness: 1, damping: 1",
        "",
        r#"inject("u.motion", [1, 0])"#,
    ),
    ("gyro", "", "", r#"inject("u.rate", [0, 1, 0])"#),
    (
        "star_tracker",
        "",
        "",
        r#"inject("u.attitude", [0, 1, 0, 0])"#,
    ),
    (
        "sun_sensor",
        "",
        r#"inject("u.sunlight", [0, 0, 9])"#,
        r#"inject("u.sunlight", [1, 0, 9])"#,
    ),
    (
        "solar_array",
        "area: 1",
        "",
        r#"inject("u.sunlight", [0, 0, 9])"#,
    ),
    (
        "battery",
        "capacity: 1, charge: 50",
        "",
        r#"poke("u.charge", 9)"#,
    ),
    (
        "heater",
        "watts: 1, heat_capacity: 1",
        "",
        r#"poke("u.temperature", 9)"#,
    ),
    (
        "radio",
        "eb_n0: 9, range: 1",
        "",
        r#"set_failure("u.weak")"#,
    ),
];

#[test]
fn every_unit_has_two_faces_power_a_reset_and_the_common_failures() {
    for (kind, options, scene, change) in UNITS {
        bench(&format!(
            r#"unit("{kind}", #{{ {options} }}); {scene}; let first = take();
            assert(first[0] % 2 == 1 && ask() == first && peek("bc.errors") == 0, "{kind}");
            set_failure("u.frozen"); {change}; assert(take() == first && ask() == first, "{kind}");
            clear_failure("u.frozen"); assert(take() != first && ask() == take(), "{kind}");
            order(2, 9); has("u.orders[2]", 9); inject("u.reset"); has("u.orders[2]", 0);
            bus_send("bc", #{{ terminal: 5, subaddress: 1, data: [0, 0, 7] }}); run_for("1 ms"); has("u.orders[2]", 7);
            let is_dumb = || {{ order(2, 9); ask(); peek("bc.errors") != 0 && take().all(|it| it == 0) && peek("u.orders[2]") != 9 }};
            set_failure("u.silent"); assert(is_dumb.call(), "{kind}"); clear_failure("u.silent");
            inject("u.power", 0); assert(is_dumb.call(), "{kind}"); has("u.powered", 0); has("u.orders[2]", 0);
            inject("u.power", 1); assert(!is_dumb.call(), "{kind}");"#
        ));
    }
}

#[test]
fn every_units_noise_follows_the_seed() {
    for (kind, options, scene, _) in UNITS {
        let script = format!(
            r#"{BENCH} unit("{kind}", #{{ noise: 0.1, {options} }}); {scene};
            for n in 0..4 {{ order(0, 5); print([take(), if "{kind}" == "thruster" {{ peek("u.thrust") }}]); }}"#
        );
        let [first, again, other] = [1, 1, 2]
            .map(|seed| flatsat(&format!("run a.rhai --seed {seed}"), &script, &[]).passes());
        assert!(first == again && first != other, "{kind}: {first}");
    }
}

#[test]
fn a_power_line_counts_only_when_it_changes_and_however_late_it_is_spliced() {
    bench(
        r#"unit("reaction_wheel", #{}); order(0, 32767); set_failure("u.drag", #{ clears: "power_cycle" });
        inject("u.power", 1); has("u.torque", 0.2); has("u.failures.drag", 1);"#,
    );
    bench(
        r#"unit("reaction_wheel", #{}); order(0, 32767);
        create("power_switches", "power", #{ loads: [#{ name: "u", watts: 1 }] }); splice("power.u", "u.power");
        run_for("1 ms"); has("u.powered", 0); has("u.torque", 0.0); poke("power.u", 1); has("u.powered", 1);"#,
    );
}

#[test]
fn a_thruster_fires_for_its_time_and_a_stuck_one_can_be_isolated() {
    bench(
        r#"unit("thruster", #{ thrust: 3 }); order(0, 7); assert(take()[0] == 7);
        run_for("7 ms"); has("u.thrust", 3.0); run_for(1); has("u.thrust", 0.0);
        order(0, 65535); run_for("1 h"); has("u.thrust", 3.0); inject("u.reset"); has("u.thrust", 0.0);
        only("stuck_closed"); order(0, 9); assert(take()[0] == 5);
        only("stuck_open"); inject("u.power", 0); has("u.thrust", 3.0); inject("u.power", 1);
        order(1, 1); inject("u.reset"); assert(take()[0] == 9); order(1, 2); has("u.thrust", 3.0);"#,
    );
}

#[test]
fn a_tank_drains_by_its_outlets_and_its_leak() {
    bench(
        r#"unit("tank", #{ mass: 5, outlets: 2, leak: 0.5 }); inject("u.flow0", 0.1); inject("u.flow1", 0.15);
        run_for("2 s"); assert(long(take(), 1) == 4500); only("leak");
        let low = []; on_condition(value("u.mass") < 1.5, || low.push(now()));
        run_for("1 h"); near(low, [6000000000], 3); has("u.mass", 0.0);"#,
    );
}

#[test]
fn a_wheel_has_friction_and_saturates() {
    bench(
        r#"unit("reaction_wheel", #{ max_speed: 100, friction: 0.002, damping: 1e-5 });
        order(0, -32768); has("u.torque", -0.2); inject("u.motion", [0, -99.9]); assert(long(take(), 1) == -999000);
        near(peek("u.torque"), -0.2 + 0.002997, 1e-12); only("drag"); near(peek("u.torque"), -0.2 + 0.05994, 1e-12);
        only("no_torque"); near(peek("u.torque"), 0.002997, 1e-12); clear_failure("u.no_torque");
        inject("u.motion", [0, -101]); near(peek("u.torque"), 0.003, 1e-4); order(0, 32767); near(peek("u.torque"), 0.203, 1e-4);"#,
    );
}

const ON_A_JOINT: &str = r#"body("continuous", #{ step: "20 ms" });
    splice("u.torque", "sc.joints.j.torque"); splice("sc.joints.j.motion", "u.motion");"#;

#[test]
fn a_wheel_turns_its_body_the_other_way() {
    bench(&format!(
        r#"unit("reaction_wheel", #{{ max_torque: 8, max_speed: 2 }}); {ON_A_JOINT} order(0, 32767);
        run_for("1 s"); near([peek("sc.joints.j.rate"), peek("sc.omega[2]")], [1.0, -0.2], 1e-12);
        run_for("3 s"); near(peek("u.speed"), 2.0, 0.021);"#
    ));
}

#[test]
fn a_gimbal_goes_to_an_angle_or_runs_at_a_rate() {
    bench(&format!(
        r#"unit("gimbal", #{{ stiffness: 200, damping: 80, max_torque: 50, counts: 6283 }}); {ON_A_JOINT}
        run_for("3 s"); order(0, -1); order(1, -200); run_for("1 s"); assert(take()[0] == 3); near(peek("u.angle"), -0.06, 0.01);
        run_for("4 s"); assert(take()[0] == 1 && long(take(), 1) == -200);
        order(2, 0); order(3, 50); run_for("4 s"); near(peek("sc.joints.j.rate"), 0.05, 1e-5); near(long(take(), 1), 0, 2);
        only("hard_over"); has("u.torque", 50.0); only("no_torque"); has("u.torque", 0.0);"#
    ));
}

#[test]
fn a_gyro_has_bias_noise_and_a_random_walk() {
    bench(
        r#"unit("gyro", #{ bias: [1e-6, 0, 0] }); inject("u.rate", [0.001, -0.002, 9]);
        assert([1, 3, 5].map(|n| long(take(), n)) == [1001000, -2000000, 0x7FFFFFFF]);"#,
    );
    let draws = "fn draws(f) { let all = []; for n in 0..300 { all.push(f.call()) } all }";
    bench(&format!(
        r#"{draws} unit("gyro", #{{ noise: 1e-6 }}); near(deviation(draws(|| long(take(), 1)), 0.0), 1e3, 150);
        only("noisy"); near(deviation(draws(|| long(take(), 5)), 0.0), 1e5, 15e3);"#
    ));
    bench(&format!(
        r#"{draws} unit("gyro", #{{ drift: 1e-6 }});
        near(deviation(draws(|| {{ poke("u.bias[1]", 0); run_for("4 s"); long(take(), 3) }}), 0.0), 2e3, 300);"#
    ));
}

#[test]
fn a_star_tracker_gives_its_attitude_unless_it_is_blinded() {
    bench(
        r#"unit("star_tracker", #{}); inject("u.attitude", [-0.5, 0.5, 0.5, -0.5]);
        assert(take()[0] == 3 && [1, 3, 5, 7].map(|n| long(take(), n) >> 29) == [1, -1, -1, 1]);
        inject("u.sunlight", [-9, 5.3, 0]); assert(take()[0] == 3); inject("u.sunlight", [-9, 5.1, 0]); assert(take()[0] == 1);
        inject("u.sunlight", [0, 0, 0]); assert(take()[0] == 3); only("blind"); assert(take()[0] == 1);"#,
    );
}

#[test]
fn a_sun_sensor_gives_two_angles_within_its_field() {
    bench(
        r#"unit("sun_sensor", #{}); assert(take()[0] == 1);
        inject("u.sunlight", [tan(0.3), tan(-0.2), 1]); assert(take().extract(0, 3) == [3, 3000, 65536 - 2000]);
        only("blind"); assert(take()[0] == 1); clear_failure("u.blind"); inject("u.sunlight", [2, 0, 1]); assert(take()[0] == 1);"#,
    );
}

#[test]
fn an_array_follows_the_cosine() {
    bench(
        r#"unit("solar_array", #{ area: 2 }); inject("u.sunlight", [0, 0, 1000]); inject("u.attitude", [cos(PI() / 6.0), 0.5, 0, 0]);
        assert(long(take(), 1) == 250000); only("lost_wing"); near(peek("u.watts"), 125.0, 1e-9);
        inject("u.attitude", [0, 1, 0, 0]); has("u.watts", 0.0);"#,
    );
}

#[test]
fn a_battery_charges_at_a_loss_and_goes_flat_on_time() {
    bench(
        r#"unit("battery", #{ capacity: 100, charge: 50 }); create("gyro", "load"); splice("u.good", "load.power");
        inject("u.supply", 30.0); inject("u.load", 20.0); run_for("1 h"); assert(take().extract(0, 2) == [3, 5900]);
        only("no_charging"); run_for("1 h"); inject("u.supply", 0.0); run_for("1 h"); near(peek("u.charge"), 39.0, 1e-9);
        only("open_circuit"); run_for("1 h"); has("load.powered", 0); clear_failure("u.open_circuit");
        run_for("7019999 ms"); has("load.powered", 1); run_for("2 ms"); has("load.powered", 0); has("u.charge", 0.0);
        inject("u.supply", 900.0); run_for("1 h"); has("u.charge", 100.0);"#,
    );
}

#[test]
fn a_thermal_node_conducts_and_radiates() {
    bench(
        r#"unit("heater", #{ watts: 20, heat_capacity: 100, conductance: 2 }); run_for("500 ms"); order(0, 1); run_for("50 s");
        near(peek("u.temperature"), 283.15 - 10.0 * exp(-1.0), 1e-7); assert(take()[0] == 3 && long(take(), 1) == 279471);
        only("stuck_off"); has("u.heating", 0); order(0, 0); only("stuck_on"); has("u.heating", 1); inject("u.power", 0); has("u.heating", 0);"#,
    );
    bench(
        r#"unit("heater", #{ watts: 0, heat_capacity: 500, radiating_area: 1, surroundings: 0, temperature: 300 }); run_for("100 s");
        near(peek("u.temperature"), (300.0 ** -3.0 + 0.6 * 5.670374419e-8) ** (-1.0 / 3.0), 1e-7);"#,
    );
}

const LISTENER: &str = r#"define_element("ear", #{
    variables: #{ ones: 0, bytes: 0, last: 0 },
    inputs: #{ input: #{ type: "bytes", receive: |bytes| {
        this.bytes += bytes.len(); this.last = now();
        for byte in bytes.to_array().filter(|it| it != 0) { for bit in 0..8 { this.ones += byte >> bit & 1 } }
    } } },
}); create("ear", "ear"); splice("u.output", "ear.input");"#;

#[test]
fn a_radio_takes_the_light_time() {
    bench(&format!(
        r#"unit("radio", #{{ eb_n0: 60, range: 299792458 }}); {LISTENER}
        inject("u.input", [1, 3]); run_for("2 s"); has("ear.last", 1000000000); has("ear.ones", 3);
        inject("u.to_earth", [0, 0, 2997924580]); has("u.light_time", 10.0); assert(take()[1] == 4000);
        inject("u.input", [7]); inject("u.power", 0); inject("u.input", [7]); run_for("1 min");
        has("ear.last", 12000000000); has("ear.bytes", 3);"#
    ));
}

/// BPSK has an error rate of 0.0125 at 4 dB, and of 1e-5 at 9.6 dB.
#[test]
fn a_radios_errors_follow_its_pointing() {
    bench(&format!(
        r#"unit("radio", #{{ eb_n0: 19.6, range: 1000 }}); {LISTENER}
        only("weak"); near(peek("u.bit_error_rate"), 1e-5, 5e-7); clear_failure("u.weak");
        let off = (2.0 * sqrt(1.3)).to_radians(); inject("u.to_earth", [1000.0 * sin(off), 0, 1000.0 * cos(off)]);
        near(peek("u.eb_n0"), 4.0, 1e-9); inject("u.input", blob(10000)); run_for("1 s");
        near(peek("ear.ones"), 1000, 120); has("u.bit_errors", peek("ear.ones"));
        inject("u.attitude", [cos(off / 2.0), 0, sin(off / 2.0), 0]); near(peek("u.eb_n0"), 19.6, 1e-9);"#
    ));
}
