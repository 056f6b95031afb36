import "balloon";

let openings = 0;
on_condition(flag("valve.open"), || { openings += 1; print(`opening ${openings} at ${now()}`) });
every("3 s", || print(`${peek("valve.vented")} L`));
inject("ground.send", [1, 1, 2]);
run_for("1 s");
save("balloon.ckpt");

keep_history();
run_for("2 s");
inject("ground.send", [2, 1, 3]);
run_for("1 s");
poke("ram.data[9]", [1, 2]);
reset("heater");
run_for("3 s");
save_inputs("balloon.jsonl");
