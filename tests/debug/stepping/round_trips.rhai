// The property that steps back undo steps. It is tried at random stops of a craft, with random steps.
//
// The test puts four statements before this script: they import the craft, and define the names of
// its `computers`, the `scratch` address that their programs leave alone, and the `seed`.

// Draws a number below `bound`, by the minimal standard generator of Park and Miller.
let draw = |bound| {
    seed = seed * 48_271 % 2_147_483_647;
    seed % bound
};

fn state() {
    [now(), digest()]
}

fn run_to(breakpoint) {
    assert(!run_for("2 s"), "the breakpoint was not met");
    remove_breakpoint(breakpoint);
}

// Takes one step of a kind, and says whether it was taken.
fn take_step(kind, cpu) {
    let before = state();
    try {
        switch kind {
            "instruction" => step(cpu),
            "over" => step_over(cpu),
            "line" => step_line(cpu),
            "into" => step_into(cpu),
            "out" => step_out(cpu),
        }
    } catch (error) {
        assert(kind == "out", `${error}`);
        assert_equal(state(), before);
    }
    now() != before[0]
}

const STOPS = [
    "time zero", "any instant", "first line of an interrupt", "breakpoint", "write",
    "interrupt", "another processor", "idle loop", "halt by an event", "the past",
];
const KINDS = ["instruction", "instruction", "over", "line", "into", "out"];

// A poke in the past makes the events of earlier rounds pending again, and those must not halt.
let wants_halt = false;

keep_history("50 ms");
for round in 0..3 * STOPS.len() {
    let stop = STOPS[round % STOPS.len()];
    let cpu = computers[draw.call(computers.len())];
    let other = computers.filter(|computer| computer != cpu)[draw.call(computers.len() - 1)];
    let byte = `${cpu}[${scratch}]`;

    // This breakpoint stays set during the steps, so that it cuts some of them short.
    let standing = ();
    switch stop {
        "time zero" => go_to(0),
        "any instant" => run_for(1 + draw.call(200_000_000)),
        "first line of an interrupt" => run_to(break_at(cpu, "RTI")),
        "breakpoint" => {
            run_to(break_at(cpu, "RTI"));
            step(cpu, 1 + draw.call(20));
            let here = backtrace(cpu)[0].address;
            step(cpu);
            run_to(break_at(cpu, here));
        }
        "write" => run_to(break_on_write(`${cpu}[HEARTBEAT]`)),
        "interrupt" => run_to(break_on_interrupt(cpu)),
        "another processor" => {
            standing = break_at(other, "RTI");
            assert(!run_for("2 s"));
        }
        "idle loop" => while peek(`${cpu}.cpu.idle`) != 1 { run_for("7 ms"); },
        "halt by an event" => {
            wants_halt = true;
            after(1 + draw.call(100_000_000), || if wants_halt { poke(byte, round); halt(); });
            assert(!run_for("1 s"));
            wants_halt = false;
        }
        "the past" => go_to(draw.call(now())),
    }

    // Each step is noted with the states before and after it. Pokes come between some of them.
    let steps = [];
    for attempt in 0..1 + draw.call(8) {
        if draw.call(3) == 0 {
            poke(byte, draw.call(256));
        }
        let taken = #{ kind: KINDS[draw.call(KINDS.len())], before: state() };
        taken.cpu = if draw.call(5) == 0 { other } else { cpu };
        if take_step(taken.kind, taken.cpu) {
            steps.push(taken);
        }
    }
    let end = state();

    let backwards = steps;
    backwards.reverse();
    for taken in backwards {
        step_back(taken.cpu);
        assert(state() == taken.before, `round ${round}, from ${stop}: ${taken} was not undone`);
    }
    for taken in steps {
        assert(state() == taken.before, `round ${round}, from ${stop}: ${taken} began elsewhere`);
        take_step(taken.kind, taken.cpu);
    }
    assert(state() == end, `round ${round}, from ${stop}: the steps ended elsewhere`);
    if standing != () {
        remove_breakpoint(standing);
    }

    // A run of instructions is undone in any two parts.
    for taken in backwards {
        step_back(taken.cpu);
    }
    let start = state();
    let count = 1 + draw.call(300);
    let first_part = draw.call(count);
    assert(step(cpu, count));
    step_back(cpu, first_part);
    step_back(cpu, count - first_part);
    assert(state() == start, `round ${round}, from ${stop}: ${count} instructions were not undone`);
    go_to(history().present);
}
