// What the monitors share: their options, and what they do with a finding.

// The options with their defaults. `action` is "halt", "warn" or "fail".
fn settings(options, defaults) {
    let all = #{ action: "halt" } + defaults;
    for name in options.keys() {
        if name !in all { throw `unknown option ``${name}``; choose from ${all.keys()}`; }
    }
    all += options;
    if all.action !in ["halt", "warn", "fail"] { throw ```action`` is "halt", "warn" or "fail", not ${all.action}`; }
    all
}

fn alarm(action, message) {
    switch action {
        "halt" => halt(message),
        "warn" => warn(message),
        "fail" => assert(false, message),
    }
}

fn hex(number) {
    let digits = number.to_hex().to_upper();
    while digits.len() < 4 { digits = "0" + digits; }
    "0x" + digits
}

// A processor's own name, where an assembly's was given.
fn processor(name) {
    let all = processors();
    let own = elements(name).map(|element| element.name).filter(|element| element in all);
    if own.len() != 1 { throw ```${name}`` is not one processor`; }
    own[0]
}

fn is_1802(cpu) {
    elements(cpu)[0].kind == "cdp1802"
}
