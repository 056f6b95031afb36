//! A camera's shutter.

use serde::{Deserialize, Serialize};

use super::{COMMAND, Decoder};
use flatsat_base::time::{MILLISECOND, NEVER};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, Restart, ValueType,
    Variable, serde_state,
};

pub fn kind() -> Kind {
    Kind::new(
        "camera",
        "A shutter that opens for a commanded time, powered or not; it makes no image",
        |_| {
            Ok(Blueprint::new(Camera::default())
                .ports(Decoder::ports(
                    "milliseconds to stay open from now, and 0",
                    "1 if powered. Busy while open",
                ))
                .ports([Port::input(
                    "power",
                    PortType::Line,
                    "High while it is powered",
                )])
                .variables([
                    Variable::new(
                        "shutter",
                        ValueType::FLAG,
                        "The shutter is open",
                        |camera: &Camera, _| camera.open,
                    ),
                    Variable::new(
                        "powered",
                        ValueType::FLAG,
                        "It is powered",
                        |camera: &Camera, _| camera.powered,
                    )
                    .copy_of("power")
                    .writable(|camera: &mut Camera, _, value| {
                        camera.powered = value.integer() != 0
                    }),
                ])
                .variables(Decoder::variables(|camera: &Camera| &camera.decoder))
                .failures([("stuck_open", "Once open, its shutter does not close")])
                .timer())
        },
    )
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Camera {
    decoder: Decoder,
    powered: bool,
    open: bool,
    /// The shutter should have closed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_stuck: bool,
}

impl Camera {
    fn open_for(&mut self, milliseconds: u16, cx: &mut Context) {
        (self.open, self.is_stuck) = (self.open || milliseconds > 0, milliseconds == 0);
        cx.wake_at(if milliseconds > 0 {
            cx.now() + u64::from(milliseconds) * MILLISECOND
        } else {
            NEVER
        });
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
            if self.powered {
                cx.clear_failures(Restart::PowerCycle);
            }
            self.poked(cx);
        } else if let Some([milliseconds, _]) = self.decoder.take(&message) {
            self.open_for(milliseconds, cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.open_for(0, cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        if self.is_stuck && !(self.open && cx.has_failed(0)) {
            (self.open, self.is_stuck) = (false, false);
        }
        self.decoder.show(self.open, self.powered.into(), cx);
    }

    serde_state!();
}
