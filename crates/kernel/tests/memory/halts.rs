//! A halt in the middle of a slice takes paged memory back to exactly that instant.
//!
//! The machine runs a *slice* of time before it shows the log to its observer, so a halt that the
//! observer asks for lies in the past. *Paged memory* is how the memories of a 32-bit processor are
//! stored. A processor's *window* is its direct view of its address space, which it uses without
//! calling the kernel. A *digest* is the hash of a craft's whole state, by which runs are compared.

use flatsat_kernel::time::{MICROSECOND, MILLISECOND, Nanos};
use flatsat_kernel::{
    Blueprint, Context, Element, Ending, FULL_SPAN, Kind, Observer, Port, Record, SpliceOptions,
    serde_state,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::board::{BUS, Board};

/// The distance between the words that are written: one in every other page.
const STRIDE: u32 = 0x2000;

/// A processor that writes a word to a new page in each microsecond, through its window.
#[derive(Clone, Default, Serialize, Deserialize)]
struct PageWriter {
    words_written: u32,
}

impl Element for PageWriter {
    fn start(&mut self, cx: &mut Context) {
        cx.wake_at(0);
    }

    fn wake(&mut self, cx: &mut Context) {
        let address = self.words_written * STRIDE;
        self.words_written += 1;
        assert!(
            cx.paged_window()
                .write(address, self.words_written.to_be_bytes())
        );
        cx.wake_at(cx.now() + MICROSECOND);
    }

    serde_state!();
}

struct HaltAt(Nanos);

impl Observer for HaltAt {
    fn observe(&mut self, _: &[Record], until: Nanos) -> Option<Nanos> {
        (self.0 <= until).then_some(self.0)
    }
}

fn board_with_writer() -> Board {
    let (ram_bytes, ram_address) = (64 << 20, 0);
    let mut board = Board::new(ram_bytes, ram_address);
    let writer = Kind::new("writer", "Writes page after page", |_| {
        let bus = Port::master("bus", 32, FULL_SPAN, "The memory bus");
        Ok(Blueprint::new(PageWriter::default())
            .ports([bus])
            .processor(BUS))
    });
    board.machine.registry().register(writer).unwrap();
    board.create("writer", "writer", json!({})).unwrap();
    board
        .machine
        .splice("writer.bus", "ram.bus", SpliceOptions::default())
        .unwrap();
    board
}

#[test]
fn a_halt_undoes_the_writes_that_ran_past_it() {
    let halt = 1_500 * MICROSECOND;
    let mut halted = board_with_writer();
    let ending = halted.machine.run_until(5 * MILLISECOND, &mut HaltAt(halt));
    assert_eq!(ending, Ok(Ending::Halted));

    let mut stopped = board_with_writer();
    stopped.machine.run_until(halt, &mut Vec::new()).unwrap();
    assert_eq!(halted.machine.digest(), stopped.machine.digest());
}
