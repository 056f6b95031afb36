//! Elements written in Rhai.

use crate::{flatsat, run};

#[test]
fn registers_options_and_variables() {
    run(r#"MASTER define_element("adder", #{
            options: #{ gain: 1 }, variables: #{ sum: #{ value: 0, unit: "V" }, seen: [false, false] },
            registers: ["plain", #{ name: "add", write: |v| this.sum += v * this.options.gain, read: || this.sum }],
            reset: || this.sum = 0, poked: || print(this.seen),
        });
        create("adder", "a", #{ gain: 2 }); splice("master.bus", "a.registers");
        put(0, 9); show(0); put(1, 3); put(1, 4); show(1); poke("a.seen[1]", 1); reset("a"); print(peek("a.sum"));"#)
    .prints("9|14|[false, true]|0");
}

#[test]
fn an_address_target_gets_translated_addresses() {
    run(r#"MASTER define_element("t", #{ inputs: #{ bus: #{ type: "address", size: 16, read: |at| at, write: |at, v| print([at, v]) } } });
        create("t", "t"); splice("master.bus", "t.bus", #{ at: 100, offset: 4 }); show(101); put(102, 7);"#)
    .prints("5|[6, 7]");
}

#[test]
fn timers_fire_once_or_repeat_until_cancelled() {
    run(r#"define_element("t", #{ start: || { repeat_timer("beat", "3 Hz"); set_timer("end", "1.1 s"); },
            timers: #{ beat: || print(now()), end: || cancel_timer("beat") } });
        create("t", "t"); run_for("5 s");"#)
    .prints("333333333|666666666|1000000000");
}

#[test]
fn an_arrival_does_not_delay_a_timer_of_the_same_instant() {
    run(r#"define_element("t", #{ start: || set_timer("t", 1000), timers: #{ t: || print(now()) },
            inputs: #{ tick: #{ type: "pulse", receive: || print("tick") } } });
        create("clock", "c", #{ period: "900 ns" }); create("t", "t"); splice("c.tick", "t.tick", #{ latency: 100 }); run_for(1500);"#)
    .prints("tick|1000");
}

#[test]
fn random_follows_the_seed_and_the_name() {
    let script = r#"define_element("r", #{ start: || print(random()) }); create("r", "a"); create("r", "b"); run_for(1);"#;
    let [first, again, other] =
        [1, 1, 2].map(|seed| flatsat(&format!("run a --seed {seed}"), &[("a", script)]).out);
    assert!(
        first == again && first != other && first.lines().next() != first.lines().last(),
        "{first}{other}"
    );
}

#[test]
fn a_broken_promise_is_an_error_even_where_it_would_do_no_harm() {
    run(
        r#"define_element("t", #{ outputs: #{ out: #{ type: "pulse", replies_to: "a" } },
            inputs: #{ a: "pulse", b: #{ type: "pulse", receive: || send("out") } } });
        create("t", "t"); inject("t.b");"#,
    )
    .ends(2, &["a.rhai:2", "`out` is sent in reply to `b`"]);
}

#[test]
fn an_element_has_only_itself_and_its_ports() {
    for (body, message) in [
        (r#"peek("t.n")"#, "cannot peek"),
        (r#"poke("t.n", 1)"#, "cannot be done inside"),
        ("run_for(1)", "cannot be done inside"),
        (r#"send("otu", 1)"#, "did you mean `out`"),
        (r#"send("out", 2)"#, "does not fit"),
        (r#"set_timer("t", 1)"#, "unknown timer"),
        (r#"this.n = "text""#, "`this.n`"),
        (r#"this.list[0] = "text""#, "`this.list`"),
    ] {
        run(&format!(
            r#"define_element("t", #{{ variables: #{{ n: 0, list: [1, 2] }}, outputs: #{{ out: "line" }}, start: || {body} }});
            create("t", "t"); run_for(1);"#
        ))
        .ends(2, &["a.rhai:1", "`t` at 0 s", message]);
    }
}
