//! A processor's translator, as its element holds it.

use std::sync::{Arc, Once};

use bytemuck::Pod;
use flatsat_translator::{Patience, Tally, Window};
use parking_lot::Mutex;

use crate::kernel::{Context, Engine};

/// An element's snapshots share it, so that going back does not lose its regions.
#[derive(Default)]
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Shared<T> {
    /// Says whether the engine is one that translates, and so `run` was called.
    #[inline]
    pub fn run<U: Pod>(&self, cx: &mut Context, run: impl FnOnce(&mut T, &mut Window<U>, &Patience) -> Tally) -> bool {
        let patience = match cx.engine() {
            Engine::Interpreter => return false,
            Engine::Translator => &Patience::USUAL,
            Engine::Eager => &Patience::NONE,
        };
        let (units, traps, stamp) = cx.code_window();
        let tally = run(&mut self.0.lock(), &mut Window { units, traps, stamp }, patience);
        cx.stats().translated += tally.translated;
        if let Some(compiled) = tally.compiled {
            cx.stats().regions += compiled.regions;
            cx.stats().compiling += compiled.time;
            compiled.failure.into_iter().for_each(warn);
        }
        true
    }
}

fn warn(cause: String) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| tracing::warn!("flight code is interpreted, as translated code cannot run here: {cause}"));
}
