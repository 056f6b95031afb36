//! The `ephemeris` kind: a craft or a body whose motion is read from a file, a CCSDS Orbit
//! Ephemeris Message (OEM). It gives a position and a velocity by the same output and variables as
//! the kind `orbit`, which computes them, and can take the place of one.

use std::path::PathBuf;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{Nanos, Period};
use flatsat_dynamics::orbit::OrbitState;
use flatsat_formats::oem;
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Policy, Value, ValueType, Variable,
};

use super::orbit::{STATE, STATE_VECTORS, state_port};

pub(super) fn kind() -> Kind {
    Kind::new(
        "ephemeris",
        "A craft or a body that follows a CCSDS OEM file",
        make,
    )
    .file_option("oem", "The OEM file, in key-value form")
    .required_option(
        "epoch",
        "The UTC date at which the craft is created. Any time that the craft takes to boot comes \
         after it",
    )
    .option("step", "60 s", "The time between outputs")
}

fn make(options: &Options) -> Result<Blueprint> {
    let epoch = options.get::<String>("epoch")?.parse()?;
    let path: PathBuf = options.get("oem")?;
    let ephemeris = Ephemeris {
        file: Arc::new(oem::Ephemeris::read(&path, epoch)?),
        step: options.period("step")?,
    };
    let centre_name = |ephemeris: &Ephemeris, _| Value::Text(ephemeris.file.centre.clone().into());
    Ok(Blueprint::new(ephemeris)
        .ports([state_port()])
        .variables(STATE_VECTORS.map(|vector| vector.variable(Ephemeris::state_at)))
        .variables([Variable::new(
            "centre",
            ValueType::Text,
            "The file's CENTER_NAME",
            centre_name,
        )])
        .timer())
}

#[derive(Clone)]
struct Ephemeris {
    file: Arc<oem::Ephemeris>,
    /// The period of the output.
    step: Period,
}

impl Ephemeris {
    /// The state at `now`, which is all NaN where the file does not cover that instant.
    fn state_at(&self, now: Nanos) -> OrbitState {
        self.file.state(now as i64).unwrap_or([f64::NAN; 6])
    }
}

impl Element for Ephemeris {
    fn start(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        let Some(state) = self.file.state(cx.now() as i64) else {
            cx.notice("its file does not cover this date".into(), Policy::Fail);
            return;
        };
        cx.drive(STATE, Message::vector(&state));
        let next_step = self.step.ticks_before(cx.now() + 1);
        cx.wake_at(self.step.time_of(next_step));
    }

    /// There is nothing to save, because the output depends only on the file and the time.
    fn state(&self, _: Nanos) -> Result<Data> {
        Ok(Data::Null)
    }

    fn set_state(&mut self, _: &Data) -> Result<()> {
        Ok(())
    }
}
