//! Signals: their units, their order, their loops, and that looking at them changes nothing.

use crate::{check, flatsat, run};

const GAIN: &str = r#"define_element("gain", #{
    inputs: #{ x: #{ type: "signal", unit: "V", receive: |x| send("y", x / 2.0) } },
    outputs: #{ y: #{ type: "signal", unit: "V" } },
}); create("gain", "a"); create("gain", "b"); splice("a.y", "b.x");"#;

#[test]
fn mismatched_units_are_refused() {
    let parts = r#"body("prismatic", #{ mounts: #{ m: #{} } }); create("reaction_wheel", "w"); create("gyro", "g");"#;
    for (a, b, units) in [
        ("w.torque", "sc.joints.j.torque", ["(N m)", "(N)"]),
        ("sc.acceleration", "g.rate", ["(m/s2)", "(rad/s)"]),
        ("w.torque", "sc.mounts.m.torque", ["signal", "vector of 3"]),
    ] {
        run(&format!(r#"{parts} splice("{a}", "{b}")"#)).says(2, &[a, b, units[0], units[1]]);
    }
}

#[test]
fn a_loop_with_no_break_is_refused_by_name() {
    run(&format!(r#"{GAIN} splice("b.y", "a.x"); run_for("1 s")"#))
        .says(2, &["`a.y` to `b.x`", "`b.y` to `a.x`"]);
}

#[test]
fn a_latency_or_a_state_breaks_a_loop() {
    check(&format!(
        r#"{GAIN} splice("b.y", "a.x", #{{ latency: "100 ms" }}); inject("a.x", 1.0); run_for("1 s")"#
    ));
    let gain = GAIN.replace(r#"unit: "V" }"#, r#"unit: "V", state: true }"#);
    check(&format!(r#"{gain} splice("b.y", "a.x"); run_for("1 s")"#));
}

/// The sampler is made first, and still sees each instant's own value.
#[test]
fn elements_of_mixed_rates_act_in_the_order_of_their_data() {
    let printed = check(
        r#"define_element("sampler", #{
            state: #{ angle: 0.0 }, start: || repeat_timer("look", "150 ms"), timers: #{ look: || print(round(this.angle * 1e3)) },
            inputs: #{ motion: #{ type: "vector", length: 2, unit: "rad, rad/s", receive: |it| this.angle = it[0] } },
        });
        create("sampler", "s"); body("continuous", #{ step: "100 ms", joints: #{ j: #{ rate: 1 } } });
        splice("sc.joints.j.motion", "s.motion"); run_for("601 ms");"#,
    );
    assert_eq!(printed, "100.0\n300.0\n400.0\n600.0\n");
}

#[test]
fn a_splice_that_is_made_late_has_its_value_at_once() {
    check(
        r#"body("rigid", #{ step: "1 s" }); poke("sc.omega", [0, 0, 1]); run_for("100 ms");
        create("pointing", "p"); splice("sc.attitude", "p.attitude"); run_for("1 ms"); near(peek("p.error"), 0.1.to_degrees(), 1e-5);"#,
    );
}

const CRAFT: &str = r#"body("continuous", #{ step: "70 ms", integrator: "dormand_prince", mounts: #{ m: #{ point: [1, 0, 0] } } });
    create("orbit", "o", #{ mu: 4e14, elements: #{ semi_major_axis: 7e6 } }); splice("sc.acceleration", "o.acceleration");
    create("reaction_wheel", "w", #{ friction: 0.01 }); splice("w.torque", "sc.joints.j.torque"); splice("sc.joints.j.motion", "w.motion");
    create("thruster", "jet", #{ noise: 0.1 }); splice("jet.thrust", "sc.mounts.m.thrust", #{ latency: "1 ms" });
    create("heater", "h", #{ watts: 5, heat_capacity: 9, conductance: 1, on: true });
    define_element("k", #{ variables: #{ x: 1.0 }, continuous: #{ states: ["x"], step: "90 ms", rates: || [-this.x] } }); create("k", "k");
    poke("w.orders[0]", 9000); every("300 ms", || poke("jet.orders[0]", 7));
    let paths = ["sc.omega", "sc.kinetic_energy", "o.position", "h.temperature", "k.x"];"#;

#[test]
fn the_digest_owes_nothing_to_looking_threads_slices_or_a_checkpoint() {
    let digest = |flags: &str, middle: &str| {
        flatsat(
            &format!("run a.rhai{flags}"),
            &format!(r#"{CRAFT} {middle} run_until("2 s"); print(digest());"#),
            &[],
        )
        .passes()
    };
    let plain = digest(" --threads 1", "");
    for middle in [
        r#"for n in 0..30 { run_for("33 ms"); paths.map(|path| peek(path)); digest(); }"#,
        r#"on_period("13 ms", paths, |values| ());"#,
        r#"schedule(parallel(["jet", "h", "k"]), "3 ms");"#,
        r#"run_for("903 ms"); save("a.ckpt"); run_for("500 ms"); restore("a.ckpt");"#,
    ] {
        assert_eq!(digest(" --threads 2", middle), plain, "{middle}");
    }
}
