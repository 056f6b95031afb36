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
