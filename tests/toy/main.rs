//! Adds a toy 32-bit processor and a toy bus to Flatsat through its public library alone, and shows
//! that scripts can then do with them all that they do with the built-in ones.
//!
//! These files are also the worked example of the manual's steps for adding a processor and a bus.

mod architecture;
mod bus;
mod cpu;
mod element;
mod scripted_node;
mod scripts;
#[cfg(feature = "translator")]
mod translate;

use flatsat::kernel::Registry;

/// The built-in kinds of element, and the toy ones.
fn kinds() -> Registry {
    let mut kinds = flatsat::built_in_kinds();
    for kind in [element::kind(), bus::bus_kind(), bus::display_kind()] {
        kinds.register(kind).unwrap();
    }
    kinds
}
