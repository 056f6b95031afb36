//! The `summit` kind: a SuMMIT-style interface chip, through which a processor is the controller of
//! a MIL-STD-1553 bus or a terminal on it.
//!
//! [`flatsat_mil1553::Summit`] models the chip. This element joins it to a bus, to the RAM that it
//! shares with its processor, and to an interrupt line.
//!
//! A *transmission* is the words that one sender puts on a cable without a gap. The bus merges all
//! transmissions, and passes on the result as an *update* of what is on the cable. To *splice* two
//! ports is to connect them.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{
    Access, At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType,
    ValueType, Variable, serde_state,
};
use flatsat_mil1553::{RecipientFilter, SharedRam, Summit};
use serde::{Deserialize, Serialize};

use super::{Outgoing, decode_transmission, sender_id, stub_port};

// Port 2 is `registers`.
const BUS: PortId = 0;
const MEMORY: PortId = 1;
const INTERRUPT: PortId = 3;

pub(super) fn kind() -> Kind {
    let help = "A SuMMIT-style 1553 chip, which software programs as a controller or a terminal";
    Kind::new("summit", help, make)
        .option(
            "controller",
            true,
            "Whether the chip can be a controller. A chip that can have only one role is simulated \
             faster",
        )
        .option("terminal", true, "Whether the chip can be a terminal")
        .option(
            "address",
            (),
            "Fixes the chip's terminal address, as its pins would. Software then cannot set the \
             address",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let mut summit = Summit::default();
    summit.is_terminal_only = !options.get::<bool>("controller")?;
    summit.is_controller_only = !options.get::<bool>("terminal")?;
    if options.has("address") {
        summit.address = Some(options.integer("address", 0..=30)?);
    }
    if summit.is_terminal_only && summit.is_controller_only {
        refuse!("it must be able to be a `controller` or a `terminal`");
    }
    let ports = [
        bus_port(&summit),
        Port::master(
            "memory",
            16,
            1 << 16,
            "The RAM that the chip shares with its processor",
        )
        .required(),
        Port::target(
            "registers",
            16,
            Summit::REGISTERS as u64,
            "The chip's registers",
        ),
        Port::output(
            "interrupt",
            PortType::Line,
            "High while an interrupt is pending",
        ),
    ];
    let get_register = |chip: &Chip, at: At| chip.summit.peek(at.index, at.now);
    // The variable is *drifting*: it can change between the chip's events, as a timer does.
    let registers = Variable::new(
        "register",
        ValueType::Unsigned { bits: 16 },
        "The chip's registers",
        get_register,
    )
    .drifting()
    .array(Summit::REGISTERS as u32)
    .writable(|chip: &mut Chip, at, value| {
        chip.summit.write(at.index, value.integer() as u16, at.now);
    });
    Ok(Blueprint::new(Chip { summit })
        .ports(ports)
        .variables([registers])
        .timer())
}

/// Declares the port `bus`. A chip that can have only one role is sent only the traffic that this
/// role needs.
fn bus_port(summit: &Summit) -> Port {
    if summit.is_controller_only {
        return stub_port().at_station(RecipientFilter::CONTROLLERS);
    }
    if !summit.is_terminal_only {
        return stub_port();
    }
    // A terminal sends only when it is commanded to, so the kernel may simulate the controller
    // ahead of the terminal's processor, without waiting for it.
    let least_delay = 0;
    let port = stub_port().sends_in_reply(&[BUS], least_delay);
    match summit.address {
        Some(address) => port.at_station(address),
        None => port,
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Chip {
    summit: Summit,
}

/// The RAM that is spliced to the port `memory`.
struct SplicedRam<'a, 'b> {
    cx: &'a mut Context<'b>,
}

impl SharedRam for SplicedRam<'_, '_> {
    fn read(&mut self, address: u16) -> u16 {
        self.cx.read(MEMORY, address.into())
    }

    fn write(&mut self, address: u16, value: u16) {
        self.cx.write(MEMORY, address.into(), value);
    }

    #[inline]
    fn read_block(&mut self, address: u16, words: &mut [u16]) {
        self.cx.read_words(MEMORY, address.into(), words);
    }

    #[inline]
    fn write_block(&mut self, address: u16, words: &[u16]) {
        self.cx.write_words(MEMORY, address.into(), words);
    }
}

impl Chip {
    /// Lets the chip do what is due by now, and sends its transmissions.
    fn advance(&mut self, cx: &mut Context) {
        let mut outgoing = Outgoing::default();
        self.summit
            .advance(cx.now(), &mut SplicedRam { cx }, &mut outgoing);
        outgoing.send(BUS, cx);
        self.update_interrupt_and_timer(cx);
    }

    #[inline]
    fn update_interrupt(&self, cx: &mut Context) {
        cx.drive(INTERRUPT, Message::level(self.summit.is_interrupting()));
    }

    fn update_interrupt_and_timer(&self, cx: &mut Context) {
        self.update_interrupt(cx);
        cx.wake_at(self.summit.next_event());
    }
}

impl Element for Chip {
    fn start(&mut self, cx: &mut Context) {
        self.summit.sender = sender_id(cx);
        self.reset(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.summit.reset(cx.now());
        self.update_interrupt_and_timer(cx);
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        if let Some(update) = decode_transmission(&message) {
            self.summit.hear(&update);
        }
        self.advance(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.advance(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        // Reading the pending interrupts clears them.
        let value = self.summit.read(access.address as usize, cx.now());
        self.update_interrupt(cx);
        value.into()
    }

    fn is_steady(&self, _: PortId, address: u32) -> bool {
        self.summit.is_steady(address as usize)
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        self.summit
            .write(access.address as usize, value as u16, cx.now());
        self.update_interrupt_and_timer(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update_interrupt_and_timer(cx);
    }

    serde_state!();
}
