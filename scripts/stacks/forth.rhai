// Supplies the call stack of an indirect-threaded Forth, so that backtraces and profiles are by word.
//
// In such a Forth a definition is a list of cells. Each points at the code field of another word,
// and that points at machine code.

// `options` describe the Forth. docs/images.md has a table of them.
fn follow(cpu, options) {
    let defaults = #{
        ip: (), rp: (), base: (), nesting: (),
        cell: 2, little_endian: false, little_endian_stack: (), points_at_top: true, active: (),
    };
    for name in options.keys() {
        if name !in defaults { throw `unknown option ``${name}``; choose from ${defaults.keys()}`; }
    }
    let forth = defaults + options;
    for name in ["ip", "rp", "base", "nesting"] {
        if type_of(forth[name]) == "()" { throw `the option ``${name}`` is needed`; }
    }
    if forth.cell !in [1, 2, 4] { throw `a cell has 1, 2 or 4 addresses, not ${forth.cell}`; }
    forth.little_endian_stack = forth.little_endian_stack ?? forth.little_endian;

    let members = elements(cpu).map(|element| element.name);
    let found = members.filter(|member| member in processors());
    if found.len() != 1 { throw ```${cpu}`` is not one processor`; }
    forth.cpu = `/${found[0]}`;
    for register in ["ip", "rp"] {
        forth[register] = `${forth.cpu}.${forth[register]}`;
        peek(forth[register]); // A wrong name is refused now, and not at the first backtrace.
    }
    forth.base = address(cpu, `${forth.base}`);
    let places = if type_of(forth.nesting) == "array" { forth.nesting } else { [forth.nesting] };
    forth.nesting = places.map(|place| address(cpu, `${place}`));
    call_stack(cpu, || words_under_way(forth));
}

// Returns the address of the cell that each word under way has come to, the innermost first. It
// returns () while the Forth is not running.
fn words_under_way(forth) {
    const DEEPEST_STACK = 1024; // A pointer that is further from its base has not been set up yet.
    let active = forth.active;
    if type_of(active) != "()" && !active.call() { return; }
    let top = peek(forth.rp) + if forth.points_at_top { 0 } else { 1 };
    if top > forth.base || forth.base - top > DEEPEST_STACK { return; }

    // The instruction pointer is past the cell that is being run, unless the first cell of a word
    // has yet to be fetched whole. The word's code field then lies just before that cell.
    let ip = peek(forth.ip);
    let stack = [max(ip - forth.cell, 0)];
    for fetched in 0..forth.cell {
        if cell_at(forth, ip - fetched - forth.cell) in forth.nesting { stack = [ip - fetched]; }
    }

    // The return stack also holds loop counters and saved registers. A return address is known by
    // the cell before it, which must name a word that nests.
    while top + forth.cell <= forth.base {
        let calling_cell = cell_at(forth, top, forth.little_endian_stack) - forth.cell;
        let called_word = cell_at(forth, calling_cell);
        if cell_at(forth, called_word) in forth.nesting {
            stack.push(calling_cell);
            top += forth.cell;
        } else {
            top += 1;
        }
    }
    stack
}

// Returns the cell at an address, or -1 where there is no memory.
fn cell_at(forth, address) { cell_at(forth, address, forth.little_endian) }

fn cell_at(forth, address, is_little_endian) {
    let value = 0;
    try {
        for index in 0..forth.cell {
            let offset = if is_little_endian { forth.cell - 1 - index } else { index };
            value = value << 8 | peek(`${forth.cpu}[${address + offset}]`);
        }
    } catch {
        value = -1;
    }
    value
}
