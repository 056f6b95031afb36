//! The 1802's control modes, which its pins CLEAR and WAIT choose, and its state codes, by which it
//! tells devices what a machine cycle is for (data sheet, "Signal Descriptions").
//!
//! The *core* is the field `cpu`, which has the registers.

use flatsat_cdp1802::RESET_CLOCKS;
use flatsat_kernel::{Context, Message, PortId};
use serde::{Deserialize, Serialize};

use super::Cdp1802Element;
use super::pins::{CLEAR, DMA_ACKNOWLEDGE, INTERRUPT_ACKNOWLEDGE, Q, SC0, SC1};

/// A control mode. One pin changes at a time, so the modes follow each other only in this order or
/// its reverse, and `Run` also follows `Pause`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Run,
    Reset,
    Load,
    Pause,
}

impl Mode {
    /// The name of each mode, in their order.
    pub const NAMES: &[&str] = &["run", "reset", "load", "pause"];

    /// The mode once `pin`, which is CLEAR or WAIT, has been asserted or released.
    fn with_pin(self, pin: PortId, is_asserted: bool) -> Self {
        let mut clear = matches!(self, Self::Reset | Self::Load);
        let mut wait = matches!(self, Self::Pause | Self::Load);
        if pin == CLEAR {
            clear = is_asserted;
        } else {
            wait = is_asserted;
        }
        match (clear, wait) {
            (false, false) => Self::Run,
            (true, false) => Self::Reset,
            (true, true) => Self::Load,
            (false, true) => Self::Pause,
        }
    }

    /// Whether the processor runs no machine cycles in this mode.
    #[inline]
    pub fn is_held(self) -> bool {
        matches!(self, Self::Reset | Self::Pause)
    }
}

/// A machine cycle that serves a request, and that the pins SC0 and SC1 show.
///
/// An instruction acts at a single instant, so its fetch (S0) and its execution (S1) are not told
/// apart. Both pins are low for them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StateCode {
    /// S2: SC1 is high, and SC0 low.
    Dma,
    /// S3: both are high.
    Interrupt,
}

/// The state of the control pins. It stays at its default on a board that does not use them.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub mode: Mode,
    /// While the processor is held: the clock periods from its release to its next machine cycle.
    clocks_to_resume: u64,
    /// The cycle that SC0 and SC1 show, if either has a splice.
    pub state_code: Option<StateCode>,
}

impl Control {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Cdp1802Element {
    /// Acts on a new level of `pin`, which is CLEAR or WAIT.
    pub(super) fn set_control_pin(&mut self, pin: PortId, is_asserted: bool, cx: &mut Context) {
        let mode = self.control.mode.with_pin(pin, is_asserted);
        if mode == self.control.mode {
            return;
        }
        self.control.mode = mode;
        self.cpu.cycles = self.cycles_at(cx.now());
        let clocks_to_next_cycle = match mode {
            Mode::Run | Mode::Load => self.control.clocks_to_resume,
            Mode::Pause => self.clock.ticks_until(self.cpu.cycles, cx.now()),
            Mode::Reset => {
                self.cpu.reset();
                cx.drive(Q, Message::level(self.cpu.q));
                self.clear_state_code(cx);
                RESET_CLOCKS
            }
        };
        self.enter_mode(clocks_to_next_cycle, cx);
        self.set_timer(cx);
    }

    /// Makes the core and the clock agree with the mode. The next machine cycle starts `clocks`
    /// periods from now or, if the processor is held, from its release.
    pub(super) fn enter_mode(&mut self, clocks: u64, cx: &Context) {
        if self.control.mode == Mode::Load {
            self.cpu.begin_loading();
        } else {
            self.cpu.loading = false;
        }
        if self.control.mode.is_held() {
            self.control.clocks_to_resume = clocks;
            self.clock.stop(self.cpu.cycles);
        } else {
            self.control.clocks_to_resume = 0;
            self.clock.restart(self.cpu.cycles, cx.now(), clocks);
        }
    }

    /// Tells any devices that listen of a DMA or interrupt cycle that is starting.
    #[inline]
    pub(super) fn show_state_code(&mut self, code: StateCode, cx: &mut Context) {
        if cx.is_spliced(SC0) || cx.is_spliced(SC1) {
            self.control.state_code = Some(code);
            // SC1 rises last and falls first, so that no device sees S2 on the way to or from S3.
            cx.drive(SC0, Message::level(code == StateCode::Interrupt));
            cx.drive(SC1, Message::level(true));
        }
        let acknowledge = match code {
            StateCode::Dma => DMA_ACKNOWLEDGE,
            StateCode::Interrupt => INTERRUPT_ACKNOWLEDGE,
        };
        if cx.is_spliced(acknowledge) {
            cx.send(acknowledge, Message::Pulse);
        }
    }

    /// Lowers SC1 and SC0.
    #[cold]
    pub(super) fn clear_state_code(&mut self, cx: &mut Context) {
        self.control.state_code = None;
        cx.drive(SC1, Message::level(false));
        cx.drive(SC0, Message::level(false));
    }
}
