// A tank that fills by a litre a second while its valve is open.
define_element("tank", #{
    variables: #{ level: #{ value: 0.0, unit: "L" }, open: false },
    failures: #{ blocked: "Nothing flows" },
    start: || repeat_timer("tick", "1 s"),
    timers: #{ tick: || if this.open && !failed("blocked") { this.level += 1.0; } },
});
create("tank", "tank");
define_command("OPEN");
mission(#{
    epoch: "2030-001T00:00:00",
    encode: |command| [1],
    deliver: |command| { poke("tank.open", true); command_executed(command.tag); true },
});
limit("OVERFLOW", "tank.level", #{ max: 30 });
warn_at_end("The valve is still open", flag("tank.open"));
