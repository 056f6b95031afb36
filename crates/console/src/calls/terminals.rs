//! Finds the terminals of a bus in the craft's wiring, so that the web console can name them.
//!
//! A *splice* connects two ports, and a *tap* is an element that is put into one. A *tag* is the
//! serial number by which the craft knows a ground command.

use flatsat_elements::tap;
use flatsat_kernel::{ElementId, End, Handle, Machine, PortType};
use serde::Serialize;

use super::buses::Bus;

/// The addresses of MIL-STD-1553 have five bits. Its controllers listen under a higher number.
const ADDRESSES_OF_1553: u8 = 32;

#[derive(Serialize)]
pub struct Terminal {
    pub address: u8,
    /// The name of the terminal's element.
    pub name: String,
    #[serde(skip)]
    element: ElementId,
}

/// The terminals that are spliced to a bus, in the order of their addresses.
pub fn of_bus(machine: &Machine, bus: &Bus) -> Vec<Terminal> {
    let is_1553 = bus.protocol.name() == "1553";
    let mut terminals = Vec::new();
    for end in sinks_of(machine, bus.element) {
        let element = &machine.elements()[end.element];
        let port = &element.ports()[end.port];
        // A chip that can be either a controller or a terminal listens to every address, so only its
        // options tell which is its own.
        let option = || {
            let has_option = element.options.has("address");
            has_option.then(|| element.options.integer("address", 0..=u8::MAX).ok())?
        };
        if matches!(port.carries, PortType::Bus { .. })
            && let Some(address) = port.station().or_else(option)
            && (address < ADDRESSES_OF_1553 || !is_1553)
        {
            terminals.push(Terminal {
                address,
                name: element.name.clone(),
                element: end.element,
            });
        }
    }
    terminals.sort_by_key(|terminal| terminal.address);
    terminals
}

impl Terminal {
    /// The variables in which the devices behind the terminal show the tags of their last commands.
    pub fn tag_variables(&self, machine: &Machine) -> Vec<Handle> {
        let mut variables = Vec::new();
        for end in sinks_of(machine, self.element) {
            let device = &machine.elements()[end.element];
            if device.ports()[end.port].carries == PortType::Bytes {
                variables.extend(machine.handle(&format!("{}.tag", device.name)).ok());
            }
        }
        variables
    }
}

/// The ports to which an element sends, beyond any taps.
fn sinks_of(machine: &Machine, element: ElementId) -> Vec<End> {
    let mut sinks = Vec::new();
    let mut senders = vec![element];
    let mut visited = 0;
    while let Some(&sender) = senders.get(visited) {
        visited += 1;
        for splice in machine.splices() {
            if splice.source.element != sender {
                continue;
            }
            let receiver = splice.sink.element;
            if machine.elements()[receiver].kind != tap::KIND {
                sinks.push(splice.sink);
            } else if !senders.contains(&receiver) {
                senders.push(receiver);
            }
        }
    }
    sinks
}
