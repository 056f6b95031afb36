restore("balloon.ckpt");
print(digest());
replay("balloon.jsonl");
run_for("3 s");
print(digest());

for craft in ["galileo", "cassini"] {
    restore(`${craft}.ckpt`);
    print(digest());
    while !run() { print(last_stop().source); }
    for line in report().split("\n") {
        if line.starts_with("FAIL") || line.contains("Digest") || line.contains("  when") { print(line); }
    }
}

restore("tumbler.ckpt");
print(digest());
run_for("2 s");
print(["jet.thrust", "gyro.switched_on", "body.omega", "orbit.position"].map(|path| peek(path)));
reset("jet");
run_for("1 s");
print(`${peek("jet.thrust")} ${digest()}`);
