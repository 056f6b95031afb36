//! A processor's translator, as its element holds it.

use std::sync::{Arc, Once};

use bytemuck::Pod;
use flatsat_translator::{RunReport, Thresholds, Window};
use parking_lot::Mutex;

use flatsat_kernel::{Context, Engine};

/// An element's snapshots share it, so that going back does not lose its regions.
#[derive(Default)]
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Shared<T> {
    #[inline(never)]
    pub fn run<U: Pod>(
        &self,
        cx: &mut Context,
        run: impl FnOnce(&mut T, &mut Window<U>, &Thresholds) -> RunReport,
    ) {
        let thresholds = if cx.engine() == Engine::Eager {
            &Thresholds::EAGER
        } else {
            &Thresholds::DEFAULT
        };
        let flatsat_kernel::CodeWindow {
            units,
            traps,
            stamp,
        } = cx.code_window();
        let tally = run(
            &mut self.0.lock(),
            &mut Window {
                units,
                traps,
                stamp,
            },
            thresholds,
        );
        cx.stats().translated += tally.translated;
        if let Some(compiled) = tally.compiled {
            cx.stats().regions += compiled.regions;
            cx.stats().compiling += compiled.time;
            // Or the threads that were on trial meanwhile would be blamed.
            cx.charge(compiled.time.as_nanos() as u64);
            compiled.failure.into_iter().for_each(warn);
        }
    }
}

fn warn(cause: String) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        tracing::warn!("flight code is interpreted, as translated code cannot run here: {cause}")
    });
}
