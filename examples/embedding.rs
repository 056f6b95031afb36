//! Runs a craft on the kernel alone, with no script. An 1802 drains a tank down to a mark.
//!
//! ```text
//! ram <--memory-- cpu --io--> tank      The level is at I/O address 1, and the valve at 2.
//! ```

mod tank;

use flatsat::kernel::time::{MILLISECOND, SECOND};
use flatsat::kernel::{Entry, Machine, Settings, SpliceOptions, Value};
use flatsat::{Error, Result};
use flatsat_cdp1802::assembler::{Source, assemble};
use serde_json::json;

const PROGRAM: &str = "
        LDI 80H
        PLO R2          ; INP also stores what it reads, at R2
        OUT 2           ; open the valve
        DB 1
        SEX R2
WAIT    INP 1
        SMI 41
        BDF WAIT        ; until 40 litres are left
        SEX R0
        OUT 2           ; close it
        DB 0
        IDL
";

fn craft() -> Result<Machine> {
    let mut machine = Machine::new(tank::kinds()?, Settings::default());
    let elements = [
        ("cdp1802", "cpu", json!({ "clock": "2 MHz" })),
        ("ram", "ram", json!({ "size": 256 })),
        ("draining_tank", "tank", json!({ "litres": 100 })),
    ];
    for (kind, name, options) in elements {
        machine.create(kind, name, options.as_object().cloned().unwrap_or_default())?;
    }
    machine.splice("cpu.memory", "ram.bus", SpliceOptions::default())?;
    let at_address_1 = SpliceOptions {
        at: Some(1),
        ..SpliceOptions::default()
    };
    machine.splice("cpu.io", "tank.registers", at_address_1)?;
    load_program(&mut machine)?;
    Ok(machine)
}

fn load_program(machine: &mut Machine) -> Result<()> {
    let source = Source {
        file: "drain.asm".into(),
        text: PROGRAM.into(),
    };
    let defined_symbols = Default::default();
    let assembly = assemble(&source, &defined_symbols, &mut |_, included_file| {
        Err(format!("there is no {included_file}"))
    });
    let assembly = assembly.map_err(|errors| Error::new(format!("{errors:?}")))?;
    for segment in assembly.segments {
        let start = machine.handle(&format!("ram.data[{}]", segment.address))?;
        let bytes = segment.units.into_iter().map(Value::from).collect();
        machine.poke(start, Value::List(bytes))?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut machine = craft()?;
    let mut records = Vec::new();
    machine.run_until(SECOND, &mut records)?;
    for record in records {
        if let Entry::Print(line) = record.entry {
            println!("{} ms: {line}", record.time / MILLISECOND);
        }
    }
    let litres = machine.peek(machine.handle("tank.litres")?);
    println!("{litres} l are left");
    assert_eq!(litres, Value::Integer(40));
    Ok(())
}

#[test]
fn the_program_drains_the_tank_to_its_mark() -> Result<()> {
    main()
}
