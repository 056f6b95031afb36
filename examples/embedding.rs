//! A program that embeds Flatsat: it registers a kind of its own, and runs a craft in which an 1802 talks to one.
//!
//! ```text
//! ram <--memory-- cpu --io--> tank      reads the level at address 1, and opens the valve at address 2
//! ```

use flatsat::kernel::time::{MILLISECOND, Nanos, Period, SECOND};
use flatsat::kernel::{
    Access, Blueprint, Context, Data, Element, Entry, Kind, Machine, Port, PortId, Settings,
    SpliceOptions, Value, ValueType, Variable, from_data, to_data,
};
use flatsat::{Error, Result};
use flatsat_cdp1802::assembler::{Source, assemble};
use serde::{Deserialize, Serialize};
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

const LEVEL: u32 = 0;
const VALVE: u32 = 1;

/// A tank that loses a litre in each period while its valve is open.
#[derive(Clone, Serialize, Deserialize)]
struct Tank {
    litres: u8,
    is_open: bool,
    period: Period,
}

impl Element for Tank {
    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        let address = access.address;
        if address == LEVEL {
            self.litres.into()
        } else {
            self.is_open.into()
        }
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        if address == VALVE {
            self.is_open = value != 0;
            cx.print(format!(
                "valve {} at {} l",
                if self.is_open { "opened" } else { "closed" },
                self.litres
            ));
            cx.wake_at(cx.now() + self.period.time_of(1));
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.is_open && self.litres > 0 {
            self.litres -= 1;
            cx.wake_at(cx.now() + self.period.time_of(1));
        }
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(self)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        *self = from_data(state)?;
        Ok(())
    }
}

fn tank_kind() -> Kind {
    Kind::new(
        "draining_tank",
        "A tank with a gauge and a valve",
        |options| {
            let tank = Tank {
                litres: options.integer("litres", 0..=255)?,
                is_open: false,
                period: options.period("period")?,
            };
            let litres = Variable::new(
                "litres",
                ValueType::Integer,
                "What is left",
                |tank: &Tank, _| tank.litres,
            );
            Ok(Blueprint::new(tank)
                .ports([Port::target("registers", 8, 2, "The level, and the valve")])
                .variables([litres.unit("l")])
                .timer())
        },
    )
    .required_option("litres", "At the start")
    .option("period", "1 ms", "The time in which a litre drains")
}

fn craft() -> Result<Machine> {
    let mut kinds = flatsat::built_in_kinds();
    kinds.register(tank_kind())?;
    let mut machine = Machine::new(kinds, Settings::default());
    for (kind, name, options) in [
        ("cdp1802", "cpu", json!({ "clock": "2 MHz" })),
        ("ram", "ram", json!({ "size": 256 })),
        ("draining_tank", "tank", json!({ "litres": 100 })),
    ] {
        machine.create(kind, name, options.as_object().cloned().unwrap_or_default())?;
    }
    machine.splice("cpu.memory", "ram.bus", SpliceOptions::default())?;
    let mut from_one = SpliceOptions::default();
    from_one.at = Some(1);
    machine.splice("cpu.io", "tank.registers", from_one)?;

    let source = Source {
        file: "drain.asm".into(),
        text: PROGRAM.into(),
    };
    let assembly = assemble(&source, &Default::default(), &mut |_, name| {
        Err(format!("there is no {name}"))
    });
    for segment in assembly
        .map_err(|errors| Error::new(format!("{errors:?}")))?
        .segments
    {
        let start = machine.handle(&format!("ram.data[{}]", segment.address))?;
        machine.poke(
            start,
            Value::List(segment.units.into_iter().map(Value::from).collect()),
        )?;
    }
    Ok(machine)
}

fn main() -> Result<()> {
    let (mut machine, mut records) = (craft()?, Vec::new());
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
