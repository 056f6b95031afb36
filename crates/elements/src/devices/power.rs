//! Power switches.

use serde::{Deserialize, Serialize};

use super::Decoder;
use flatsat_base::refuse;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType, Variable,
    serde_state,
};

const FIRST_LOAD: PortId = 2;
const MAX_LOADS: usize = 16;
const MAX_WATTS: f64 = 1e9;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Load {
    name: String,
    watts: f64,
}

pub fn kind() -> Kind {
    Kind::new(
        "power_switches",
        "Switches loads, all off at first, and adds up what the craft draws",
        |options| {
            let loads: Vec<Load> = options.get("loads")?;
            if loads.len() > MAX_LOADS
                || loads
                    .iter()
                    .any(|load| !(0.0..=MAX_WATTS).contains(&load.watts))
            {
                refuse!("option `loads`: there can be {MAX_LOADS}, each of 0 to {MAX_WATTS} W");
            }
            let base = options.real("base", 0.0..=MAX_WATTS)?;
            let watts = loads.iter().map(|load| load.watts).collect();
            let most_watts = loads.iter().fold(base, |sum, load| sum + load.watts);
            let switch = |(n, load): (usize, &Load)| {
                Variable::new(
                    &load.name,
                    ValueType::FLAG,
                    "The load is on",
                    move |power: &Power, _| power.is_on(n),
                )
                .writable(move |power: &mut Power, _, on| {
                    power.on = power.on & !(1 << n) | (on.integer() as u16) << n
                })
            };
            Ok(Blueprint::new(Power {
                decoder: Decoder::default(),
                base,
                watts,
                on: 0,
            })
            .ports(Decoder::ports(
                "a mask of loads to switch on, and one to switch off",
                "the loads that are on",
            ))
            .ports(
                loads.iter().map(|load| {
                    Port::output(&load.name, PortType::Line, "High while the load is on")
                }),
            )
            .ports([Port::output(
                "watts",
                PortType::Signal { unit: "W".into() },
                "All that the craft draws",
            )])
            .variables([Variable::new(
                "watts",
                ValueType::Real,
                "All that the craft draws",
                |p: &Power, _| p.draw(),
            )
            .unit("W")
            .range(base, most_watts)])
            .variables(loads.iter().enumerate().map(switch))
            .variables(Decoder::variables(|power: &Power| &power.decoder))
            .failures([("stuck", "Its switches stay as they are")]))
        },
    )
    .required_option(
        "loads",
        "Up to 16 of `#{ name, watts }`, in the order of their bits",
    )
    .option("base", 0, "Watts that the rest of the craft draws")
}

#[derive(Clone, Serialize, Deserialize)]
struct Power {
    decoder: Decoder,
    base: f64,
    watts: Vec<f64>,
    on: u16,
}

impl Power {
    fn is_on(&self, load: usize) -> bool {
        self.on >> load & 1 != 0
    }

    fn draw(&self) -> f64 {
        (0..self.watts.len())
            .filter(|&load| self.is_on(load))
            .fold(self.base, |sum, load| sum + self.watts[load])
    }
}

impl Element for Power {
    fn start(&mut self, cx: &mut Context) {
        self.poked(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.on = 0;
        self.poked(cx);
    }

    fn receive(&mut self, _: PortId, frame: Message, cx: &mut Context) {
        if let Some([on, off]) = self.decoder.take(&frame).filter(|_| !cx.has_failed(0)) {
            self.on = (self.on | on) & !off & !u16::MAX.unbounded_shl(self.watts.len() as u32);
        }
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        for load in 0..self.watts.len() {
            cx.drive(FIRST_LOAD + load, Message::level(self.is_on(load)));
        }
        cx.drive(FIRST_LOAD + self.watts.len(), Message::Real(self.draw()));
        self.decoder.show(false, self.on.into(), cx);
    }

    serde_state!();
}
