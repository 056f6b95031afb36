//! Views.

use std::sync::Arc;

use rhai::Engine;

use crate::executive::Host;

pub(super) fn register(_: &mut Engine, _: &Arc<Host>) {}
