// What `out` was flown from, in format version 2.
campaign(#{
    craft: "valve.rhai",
    sequences: "open.seqn",
    duration: "20 s",
    runs: 12,
    poke: #{ "tank.level": grid([0.0, 0.0, 29.0]) },
    faults: [#{ fault: "tank.blocked", at: uniform("5 s", "30 s") }, #{ fault: "tank.blocked", at: "1 h", chance: 0.3 }],
});
