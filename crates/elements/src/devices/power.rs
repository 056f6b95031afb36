//! The `power_switches` kind: a switch for each of up to 16 electrical loads. Each switch drives a
//! line that powers another device, and one more output gives the power that the whole craft draws.
//!
//! A command comes as a *frame* of three 16-bit words: a tag that identifies it, and two arguments.
//! The [`CommandDecoder`] reads frames and drives the status output. The arguments are masks of the
//! loads to switch on and off.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use super::decoder::{CommandDecoder, FIRST_DEVICE_PORT, Status};
use crate::signals;

/// The output that powers the first load. The other loads' outputs follow it, and then `watts`.
const FIRST_LOAD: PortId = FIRST_DEVICE_PORT;

/// The number of the element's only failure mode.
const STUCK: usize = 0;

/// A command's argument has a bit for each load.
const MAX_LOADS: usize = 16;
const MAX_WATTS: f64 = 1e9;

const WATTS_HELP: &str = "The power that the whole craft draws";

/// An item of the option `loads`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Load {
    name: String,
    watts: f64,
}

pub fn kind() -> Kind {
    let help = "Switches electrical loads, which all start off, and adds up the power that the \
                craft draws";
    Kind::new("power_switches", help, make)
        .required_option(
            "loads",
            "A list of up to 16 loads, each as `#{ name, watts }`, in the order of their bits in a \
             command",
        )
        .option(
            "base",
            0,
            "The power that the craft draws with every load off, in W",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let loads: Vec<Load> = options.get("loads")?;
    let are_in_range = loads
        .iter()
        .all(|load| (0.0..=MAX_WATTS).contains(&load.watts));
    if loads.len() > MAX_LOADS || !are_in_range {
        refuse!("option `loads`: there can be {MAX_LOADS}, each of 0 to {MAX_WATTS} W");
    }
    let switches = PowerSwitches {
        decoder: CommandDecoder::default(),
        base_watts: options.real("base", 0.0..=MAX_WATTS)?,
        load_watts: loads.iter().map(|load| load.watts).collect(),
        on_mask: 0,
    };

    let mut ports = Vec::from(CommandDecoder::ports(
        "a mask of the loads to switch on, and a mask of the loads to switch off",
        "a mask of the loads that are on",
    ));
    let mut variables = vec![watts_variable(&switches)];
    for (index, load) in loads.iter().enumerate() {
        ports.push(Port::output(
            &load.name,
            PortType::Line,
            "High while the load is on",
        ));
        variables.push(switch_variable(index, &load.name));
    }
    ports.push(Port::output("watts", signals::scalar("W"), WATTS_HELP));
    variables.extend(CommandDecoder::variables(|switches: &PowerSwitches| {
        &switches.decoder
    }));
    Ok(Blueprint::new(switches)
        .ports(ports)
        .variables(variables)
        .failures([("stuck", "The switches ignore commands")]))
}

fn watts_variable(switches: &PowerSwitches) -> Variable {
    let watts = |switches: &PowerSwitches, _| switches.watts_with(switches.on_mask);
    Variable::new("watts", ValueType::Real, WATTS_HELP, watts)
        .unit("W")
        .range(switches.base_watts, switches.watts_with(u16::MAX))
}

fn switch_variable(load: usize, name: &str) -> Variable {
    let is_on = move |switches: &PowerSwitches, _| switches.is_on(load);
    Variable::new(name, ValueType::FLAG, "The load is on", is_on).writable(
        move |switches: &mut PowerSwitches, _, value| {
            if value.integer() == 0 {
                switches.on_mask &= !(1 << load);
            } else {
                switches.on_mask |= 1 << load;
            }
        },
    )
}

#[derive(Clone, Serialize, Deserialize)]
struct PowerSwitches {
    decoder: CommandDecoder,
    /// What the craft draws with every load off.
    #[serde(rename = "base")]
    base_watts: f64,
    /// What each load draws while it is on.
    #[serde(rename = "watts")]
    load_watts: Vec<f64>,
    /// A bit for each load that is on.
    #[serde(rename = "on")]
    on_mask: u16,
}

impl PowerSwitches {
    fn is_on(&self, load: usize) -> bool {
        self.on_mask & (1 << load) != 0
    }

    /// What the craft draws while the loads in `on_mask` are on.
    fn watts_with(&self, on_mask: u16) -> f64 {
        let mut total = self.base_watts;
        for (load, watts) in self.load_watts.iter().enumerate() {
            if on_mask & (1 << load) != 0 {
                total += watts;
            }
        }
        total
    }

    fn update_outputs(&self, cx: &mut Context) {
        let load_count = self.load_watts.len();
        for load in 0..load_count {
            cx.drive(FIRST_LOAD + load, Message::level(self.is_on(load)));
        }
        cx.drive(
            FIRST_LOAD + load_count,
            Message::Real(self.watts_with(self.on_mask)),
        );
        let status = Status {
            is_busy: false,
            state: self.on_mask.into(),
        };
        self.decoder.drive_status(status, cx);
    }
}

impl Element for PowerSwitches {
    fn start(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.on_mask = 0;
        self.update_outputs(cx);
    }

    fn receive(&mut self, _: PortId, frame: Message, cx: &mut Context) {
        if let Some([switch_on, switch_off]) = self.decoder.decode(&frame)
            && !cx.has_failed(STUCK)
        {
            // Ones in the bits of the loads that exist, so that a command's other bits are ignored.
            let existing_loads = !u16::MAX.unbounded_shl(self.load_watts.len() as u32);
            self.on_mask = (self.on_mask | switch_on) & !switch_off & existing_loads;
        }
        self.update_outputs(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    serde_state!();
}
