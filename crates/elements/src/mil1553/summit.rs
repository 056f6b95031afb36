//! The SuMMIT-style chip as an element.

use flatsat_mil1553::{RecipientFilter, SharedRam, Summit};
use serde::{Deserialize, Serialize};

use super::{Outgoing, announce, news, sender, stub};
use flatsat_base::refuse;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const BUS: PortId = 0;
const MEMORY: PortId = 1;
const INTERRUPT: PortId = 3;

pub fn kind() -> Kind {
    Kind::new(
        "summit",
        "A SuMMIT-style 1553 chip, which software programs as a controller or a terminal",
        |options| {
            let register = Variable::new(
                "register",
                ValueType::Unsigned { bits: 16 },
                "The registers",
                |chip: &Chip, at| chip.summit.peek(at.index, at.now),
            );
            let mut summit = Summit::default();
            summit.is_terminal_only = !options.get::<bool>("controller")?;
            summit.is_controller_only = !options.get::<bool>("terminal")?;
            summit.address = options
                .has("address")
                .then(|| options.integer("address", 0..=30))
                .transpose()?;
            let bus = match (summit.is_terminal_only, summit.is_controller_only) {
                // A terminal speaks only when spoken to, which lets the controller's cell run ahead of its processor.
                (true, false) => summit
                    .address
                    .into_iter()
                    .fold(stub().sends_in_reply(&[BUS], 0), Port::at_station),
                (false, true) => stub().at_station(RecipientFilter::CONTROLLERS),
                (false, false) => stub(),
                (true, true) => refuse!("it must be able to be a `controller` or a `terminal`"),
            };
            Ok(Blueprint::new(Chip { summit })
                .ports([
                    bus,
                    Port::master(
                        "memory",
                        16,
                        1 << 16,
                        "The RAM that it shares with its processor",
                    )
                    .required(),
                    Port::target("registers", 16, Summit::REGISTERS as u64, "The registers"),
                    Port::output(
                        "interrupt",
                        PortType::Line,
                        "High while an interrupt is pending",
                    ),
                ])
                .variables([register
                    .drifting()
                    .array(Summit::REGISTERS as u32)
                    .writable(|chip: &mut Chip, at, value| {
                        chip.summit.write(at.index, value.integer() as u16, at.now);
                    })])
                .timer())
        },
    )
    .option(
        "controller",
        true,
        "It can be a controller. A chip that is strapped to one role runs faster",
    )
    .option("terminal", true, "It can be a terminal")
    .option(
        "address",
        (),
        "Straps its address as a terminal, which software then cannot set",
    )
}

#[derive(Clone, Serialize, Deserialize)]
struct Chip {
    summit: Summit,
}

struct Ram<'a, 'b>(&'a mut Context<'b>);

impl SharedRam for Ram<'_, '_> {
    fn read(&mut self, address: u16) -> u16 {
        self.0.read(MEMORY, address.into())
    }

    fn write(&mut self, address: u16, value: u16) {
        self.0.write(MEMORY, address.into(), value);
    }

    #[inline]
    fn read_block(&mut self, address: u16, words: &mut [u16]) {
        self.0.read_words(MEMORY, address.into(), words);
    }

    #[inline]
    fn write_block(&mut self, address: u16, words: &[u16]) {
        self.0.write_words(MEMORY, address.into(), words);
    }
}

impl Element for Chip {
    fn start(&mut self, cx: &mut Context) {
        self.summit.sender = sender(cx);
        self.reset(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.summit.reset(cx.now());
        self.poked(cx);
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        news(&message).inspect(|news| self.summit.hear(news));
        self.wake(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        let mut out = Outgoing::new();
        self.summit.advance(cx.now(), &mut Ram(cx), &mut out);
        out.iter()
            .for_each(|transmission| announce(BUS, transmission, cx));
        self.poked(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        let value = self.summit.read(address as usize, cx.now());
        cx.drive(INTERRUPT, Message::level(self.summit.is_interrupting()));
        value.into()
    }

    fn is_steady(&self, _: PortId, address: u32) -> bool {
        self.summit.is_steady(address as usize)
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let value = value as u16;
        self.summit.write(address as usize, value, cx.now());
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        cx.drive(INTERRUPT, Message::level(self.summit.is_interrupting()));
        cx.wake_at(self.summit.next_event());
    }

    serde_state!();
}
