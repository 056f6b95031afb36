// Helpers for the ready-made monitors: reading their options, and reporting what they find.

// Returns the caller's `options` with `defaults` filled in, and refuses an unknown option. Every
// monitor also has the option `action`, which is "halt", "warn" or "fail".
fn settings(options, defaults) {
    let merged = #{ action: "halt" } + defaults;
    for name in options.keys() {
        if name !in merged { throw `unknown option ``${name}``; choose from ${merged.keys()}`; }
    }
    merged += options;
    if merged.action !in ["halt", "warn", "fail"] {
        throw ```action`` is "halt", "warn" or "fail", not ${merged.action}`;
    }
    merged
}

// Reports a finding in the way that the option `action` asks for.
fn alarm(action, message) {
    switch action {
        "halt" => halt(message),
        "warn" => warn(message),
        "fail" => assert(false, message),
    }
}

// Writes a number with at least four hexadecimal digits, as in 0x00FF.
fn hex(number) {
    let digits = number.to_hex().to_upper();
    while digits.len() < 4 { digits = "0" + digits; }
    "0x" + digits
}

// Returns a processor's full name. `name` is the processor, or an assembly with just one processor.
fn processor(name) {
    let all_processors = processors();
    let members = elements(name).map(|element| element.name);
    let found = members.filter(|member| member in all_processors);
    if found.len() != 1 { throw ```${name}`` is not one processor`; }
    found[0]
}

fn is_1802(cpu) {
    elements(cpu)[0].kind == "cdp1802"
}
