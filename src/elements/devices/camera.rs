//! A camera's shutter.

use serde::{Deserialize, Serialize};

use super::{COMMAND, Decoder};
use crate::kernel::time::{MILLISECOND, NEVER};
use crate::kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType, Variable, serde_state,
};

pub fn kind() -> Kind {
    Kind::new("camera", "A shutter that opens for a commanded time, powered or not; it makes no image", |_| {
        Ok(Blueprint::new(Camera::default())
            .ports(Decoder::ports("milliseconds to stay open from now, and 0", "1 if powered. Busy while open"))
            .ports([Port::input("power", PortType::Line, "High while it is powered")])
            .variables([
                Variable::new("shutter", ValueType::FLAG, "The shutter is open", |camera: &Camera, _| camera.open),
                Variable::new("powered", ValueType::FLAG, "It is powered", |camera: &Camera, _| camera.powered)
                    .writable(|camera: &mut Camera, _, value| camera.powered = value.integer() != 0),
            ])
            .variables(Decoder::variables(|camera: &Camera| &camera.decoder))
            .timer())
    })
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Camera {
    decoder: Decoder,
    powered: bool,
    open: bool,
}

impl Camera {
    fn open_for(&mut self, milliseconds: u16, cx: &mut Context) {
        self.open = milliseconds > 0;
        cx.wake_at(if self.open { cx.now() + u64::from(milliseconds) * MILLISECOND } else { NEVER });
        self.poked(cx);
    }
}

impl Element for Camera {
    fn reset(&mut self, cx: &mut Context) {
        self.open_for(0, cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port != COMMAND {
            self.powered = message.word() != 0;
            self.poked(cx);
        } else if let Some([milliseconds, _]) = self.decoder.take(&message) {
            self.open_for(milliseconds, cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.open_for(0, cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.decoder.show(self.open, self.powered.into(), cx);
    }

    serde_state!();
}
