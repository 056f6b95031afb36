//! A flight that keeps pace with the clock on the wall, sends its telemetry and takes commands as they come.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::links::{Arrival, Links};
use crate::error::refuse;
use crate::formats::text::{printable, shown};
use crate::kernel::time::{Nanos, SECOND, seconds};
use crate::validate::{Helm, Validation};
use crate::{Error, Result};

/// Host time between two looks at the links.
const TURN: Duration = Duration::from_millis(10);

/// Host time by which it may be late before it says so, and stops trying to catch up.
const MAX_LAG: Duration = Duration::from_secs(1);

/// Host time between two such warnings.
const QUIET: Duration = Duration::from_secs(10);

/// Seconds of flight in a second, which may be infinite.
pub fn parse_rate(text: &str) -> Result<f64> {
    match text.trim() {
        "max" => Ok(f64::INFINITY),
        number if let Ok(rate @ 1e-6..) = number.parse() => Ok(rate),
        _ => refuse!("a rate is `max` or a number above zero, not `{}`", shown(text)),
    }
}

pub struct Live {
    links: Links,
    packets: Receiver<Vec<u8>>,
    /// Lines that the operator has typed.
    orders: Receiver<String>,
    rate: f64,
    is_paused: bool,
    /// An instant of the host's and one of the flight's that go together.
    origin: Option<(Instant, Nanos)>,
    warned: Option<Instant>,
    /// When the last leg began, and how long it was.
    leg: (Instant, Nanos),
}

impl Live {
    pub fn new(
        validation: &Validation,
        links: Links,
        orders: Receiver<String>,
        rate: f64,
        is_paused: bool,
    ) -> Result<Self> {
        let (sender, packets) = mpsc::channel();
        if validation.has_downlink()? {
            validation.listen(move |packet| {
                sender.send(packet.to_vec()).ok();
                Ok(())
            })?;
        }
        Ok(Self {
            links,
            packets,
            orders,
            rate,
            is_paused,
            origin: None,
            warned: None,
            leg: (Instant::now(), SECOND / 100),
        })
    }

    /// Says whether to go on.
    fn obey(&mut self, order: &str, flown: Nanos, say: &dyn Fn(&str)) -> bool {
        match order.trim().to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [] => return true,
            ["quit"] => return false,
            [word @ ("pause" | "resume")] => self.is_paused = word == "pause",
            ["rate", rate] => parse_rate(rate).map_or_else(|error| say(&error.to_string()), |rate| self.rate = rate),
            ["status"] => {}
            _ => say(&Error::unknown("order", &shown(order.trim()), ["pause", "resume", "rate N", "status", "quit"])
                .to_string()),
        }
        self.origin = None;
        let pace = if self.is_paused { "paused".into() } else { format!("running at {} times real time", self.rate) };
        say(&format!("at {:.3} s, {pace}", seconds(flown)));
        true
    }

    /// Sends the last of the telemetry.
    pub fn flush(&mut self) {
        self.packets.try_iter().for_each(|packet| self.links.send(&packet));
        self.links.serve();
    }

    /// Sends the telemetry so far, and takes commands.
    fn exchange(&mut self, validation: &Validation) -> Result<()> {
        let say = |line: &str| validation.executive.host().console.print(&printable(line));
        self.packets.try_iter().for_each(|packet| self.links.send(&packet));
        for arrival in self.links.serve() {
            match arrival {
                Arrival::News(news) => say(&news),
                Arrival::Command(packet, from) => match validation.command(&packet)? {
                    Ok(command) => say(&format!("{from} sent {command}")),
                    Err(error) if error.is_finding() && self.links.drop_peer(from) => {
                        say(&format!("{from} is dropped: {error}"))
                    }
                    Err(error) => say(&format!("a command from {from} is refused: {error}")),
                },
            }
        }
        Ok(())
    }

    /// How far the flight should have come by now.
    fn due(&mut self, flown: Nanos, warn: &dyn Fn(&str)) -> Nanos {
        let (start, from) = *self.origin.get_or_insert((Instant::now(), flown));
        let (elapsed, length) = (start.elapsed().as_secs_f64(), seconds(flown - from));
        if self.rate.is_finite() && elapsed - length / self.rate > MAX_LAG.as_secs_f64() {
            if self.warned.is_none_or(|then| then.elapsed() > QUIET) {
                warn(&format!(
                    "falling behind at {:.0} s: running at {:.3} times real time, not {}",
                    seconds(flown),
                    length / elapsed,
                    self.rate
                ));
                self.warned = Some(Instant::now());
            }
            self.origin = Some((Instant::now(), flown));
        }
        from.saturating_add(((elapsed + 1e-9) * self.rate * SECOND as f64) as Nanos)
    }
}

impl Helm for Live {
    fn next_stop(&mut self, validation: &Validation, flown: Nanos, _: Nanos) -> Result<Option<Nanos>> {
        let console = &validation.executive.host().console;
        // A leg is kept to about one turn, however fast the craft is asked to go.
        let longest =
            if self.leg.0.elapsed() > 2 * TURN { self.leg.1 / 2 } else { self.leg.1.saturating_mul(2) }.max(1_000);
        loop {
            self.exchange(validation)?;
            while let Ok(order) = self.orders.try_recv() {
                if !self.obey(&order, flown, &|line| console.print(line)) {
                    return Ok(None);
                }
            }
            if console.is_interrupted() {
                return Ok(None);
            }
            let length =
                if self.is_paused { 0 } else { self.due(flown, &|line| console.warn(line)).saturating_sub(flown) };
            if length >= longest || length > 0 && self.leg.0.elapsed() >= TURN {
                self.leg = (Instant::now(), length.min(longest));
                return Ok(Some(flown + self.leg.1));
            }
            std::thread::sleep(TURN / 4);
        }
    }
}
