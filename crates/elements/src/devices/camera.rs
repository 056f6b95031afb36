//! The `camera` kind, which is only a shutter. The shutter opens even while the camera has no
//! power, so that a flight rule (a check on the craft's state) can catch a command sequence that
//! takes a picture with the camera off.
//!
//! A command comes as a *frame* of three 16-bit words: a tag that identifies it, and two arguments.
//! The [`CommandDecoder`] reads frames and drives the status output. The first argument is the
//! exposure in milliseconds, and 0 closes the shutter.

use flatsat_base::Result;
use flatsat_base::time::{MILLISECOND, NEVER};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, Restart,
    ValueType, Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use super::decoder::{COMMAND, CommandDecoder, FIRST_DEVICE_PORT, Status};

const POWER: PortId = FIRST_DEVICE_PORT;

/// The number of the camera's only failure mode.
const STUCK_OPEN: usize = 0;

pub fn kind() -> Kind {
    let help = "A camera's shutter, which opens for a commanded time even with no power. No image \
                is made";
    Kind::new("camera", help, make)
}

fn make(_: &Options) -> Result<Blueprint> {
    let is_open = |camera: &Camera, _| camera.is_open;
    let is_powered = |camera: &Camera, _| camera.is_powered;
    let variables = [
        Variable::new("shutter", ValueType::FLAG, "The shutter is open", is_open),
        Variable::new(
            "powered",
            ValueType::FLAG,
            "The camera is powered",
            is_powered,
        )
        // While the port `power` is connected, a starting state must set its source instead.
        .copy_of("power")
        .writable(|camera: &mut Camera, _, value| camera.is_powered = value.integer() != 0),
    ];
    Ok(Blueprint::new(Camera::default())
        .ports(CommandDecoder::ports(
            "the milliseconds for which to stay open from now, and 0",
            "1 if the camera is powered. The camera is busy while its shutter is open",
        ))
        .ports([Port::input(
            "power",
            PortType::Line,
            "High while the camera is powered",
        )])
        .variables(variables)
        .variables(CommandDecoder::variables(|camera: &Camera| &camera.decoder))
        .failures([("stuck_open", "Once the shutter is open, it does not close")])
        .timer())
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Camera {
    decoder: CommandDecoder,
    #[serde(rename = "powered")]
    is_powered: bool,
    #[serde(rename = "open")]
    is_open: bool,
    /// The exposure has ended, so the shutter will close as soon as it is no longer stuck.
    #[serde(
        rename = "is_stuck",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    is_due_to_close: bool,
}

impl Camera {
    fn start_exposure(&mut self, milliseconds: u16, cx: &mut Context) {
        self.is_open = true;
        self.is_due_to_close = false;
        cx.wake_at(cx.now() + u64::from(milliseconds) * MILLISECOND);
        self.update(cx);
    }

    fn end_exposure(&mut self, cx: &mut Context) {
        self.is_due_to_close = true;
        cx.wake_at(NEVER);
        self.update(cx);
    }

    /// Closes the shutter if it should and can close, and drives the status.
    fn update(&mut self, cx: &mut Context) {
        let is_stuck = self.is_open && cx.has_failed(STUCK_OPEN);
        if self.is_due_to_close && !is_stuck {
            self.is_open = false;
            self.is_due_to_close = false;
        }
        let status = Status {
            is_busy: self.is_open,
            state: self.is_powered.into(),
        };
        self.decoder.drive_status(status, cx);
    }
}

impl Element for Camera {
    fn reset(&mut self, cx: &mut Context) {
        self.end_exposure(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            COMMAND => match self.decoder.decode(&message) {
                Some([0, _]) => self.end_exposure(cx),
                Some([milliseconds, _]) => self.start_exposure(milliseconds, cx),
                None => {}
            },
            POWER => {
                self.is_powered = message.word() != 0;
                if self.is_powered {
                    cx.clear_failures(Restart::PowerCycle);
                }
                self.update(cx);
            }
            _ => {}
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.end_exposure(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update(cx);
    }

    serde_state!();
}
