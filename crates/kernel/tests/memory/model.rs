//! Compares paged memory with a plain model: an array of bytes, with a set of addresses for each
//! flag.
//!
//! Random steps reach the memory in every way that there is, while snapshots, checkpoints,
//! protection, watches and marks of translated code come and go.
//!
//! *Paged memory* is how the memories of a 32-bit processor are stored: each page that has been
//! written has a *frame* of host memory. A processor's *window* is its direct view of its address
//! space, which it uses without calling the kernel. A *watch* logs each change of a byte. The
//! *stamp* is a number that changes when translated code may be out of date. A *digest* is the hash
//! of a craft's whole state, by which runs are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use flatsat_kernel::{
    Access, AccessSize, Context, Entry, PAGE_BITS, PageTables, ProbeId, Snapshot, Value,
};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::board::{BUS, Board, CPU, RAM};

const PAGE: usize = 1 << PAGE_BITS;

/// The RAM ends in the middle of a page, and of one of a snapshot's blocks.
const SIZE: usize = 3 * PAGE + 700;

/// The bytes that each access moves.
const WORD: usize = 4;

/// Where the processor sees the RAM: twice on whole pages, and once up to the very last address.
const BASES: [u32; 3] = [0, 0x4000_0000, 0u32.wrapping_sub(SIZE as u32)];

/// A way for the processor to reach memory. Each falls back on the next when it is declined.
#[derive(Clone, Copy, Debug)]
enum Path {
    /// The page tables, as translated code uses them.
    Tables,
    Window,
    Port,
}

#[derive(Clone, Debug)]
enum Step {
    Read {
        path: Path,
        base: u32,
        offset: usize,
    },
    Write {
        path: Path,
        base: u32,
        offset: usize,
        word: [u8; WORD],
    },
    Poke {
        offset: usize,
        word: [u8; WORD],
    },
    Protect(Range<u32>),
    /// Adds a watch on one byte, or removes it if there is one.
    ToggleWatch {
        offset: usize,
    },
    MarkCode {
        offset: usize,
    },
    Snapshot,
    Restore(Index),
    Checkpoint,
}

/// Offsets within 6 bytes of the end of a page, or of a snapshot's first block of 512 bytes. Steps
/// then often overlap each other, and straddle those ends.
fn offsets() -> impl Strategy<Value = usize> {
    let edges = prop::sample::select(vec![0, 512, PAGE, 2 * PAGE, 3 * PAGE, SIZE]);
    (edges, 0..12usize).prop_map(|(edge, past)| (edge + past).saturating_sub(6).min(SIZE - WORD))
}

fn steps() -> impl Strategy<Value = Step> {
    let paths = || prop::sample::select(vec![Path::Tables, Path::Window, Path::Port]);
    let bases = || prop::sample::select(&BASES[..]);
    let words = || prop_oneof![3 => any::<[u8; WORD]>(), 1 => Just([0; WORD])];
    let reads = (paths(), bases(), offsets());
    let writes =
        (paths(), bases(), offsets(), words()).prop_map(|(path, base, offset, word)| Step::Write {
            path,
            base,
            offset,
            word,
        });
    prop_oneof![
        8 => reads.prop_map(|(path, base, offset)| Step::Read { path, base, offset }),
        10 => writes,
        2 => (offsets(), words()).prop_map(|(offset, word)| Step::Poke { offset, word }),
        1 => (offsets(), 0..9u32).prop_map(|(start, length)| {
            Step::Protect(start as u32..start as u32 + length)
        }),
        1 => offsets().prop_map(|offset| Step::ToggleWatch { offset }),
        1 => offsets().prop_map(|offset| Step::MarkCode { offset }),
        3 => Just(Step::Snapshot),
        2 => any::<Index>().prop_map(Step::Restore),
        1 => Just(Step::Checkpoint),
    ]
}

/// Where translated code would find a word among the frames, if `table` has an entry for it.
fn position_in_frames(table: &[u32], address: u32) -> Option<usize> {
    let entry = table[(address >> PAGE_BITS) as usize] as usize;
    let in_page = address as usize % PAGE;
    (entry != 0 && in_page + WORD <= PAGE).then_some(entry + in_page)
}

fn read(cx: &mut Context, path: Path, address: u32) -> [u8; WORD] {
    match path {
        Path::Tables => {
            let window = cx.paged_window();
            let PageTables {
                frames,
                read: table,
                ..
            } = window.into_tables();
            match position_in_frames(table, address) {
                Some(position) => *frames[position..].first_chunk().unwrap(),
                None => read(cx, Path::Window, address),
            }
        }
        Path::Window => match cx.paged_window().read(address) {
            Some(word) => word,
            None => read(cx, Path::Port, address),
        },
        Path::Port => {
            let value = cx.read_sized(BUS, Access::big_endian(address, AccessSize::Four));
            (value as u32).to_be_bytes()
        }
    }
}

fn write(cx: &mut Context, path: Path, address: u32, word: [u8; WORD]) {
    match path {
        Path::Tables => {
            let window = cx.paged_window();
            let PageTables {
                frames,
                write: table,
                ..
            } = window.into_tables();
            match position_in_frames(table, address) {
                Some(position) => frames[position..][..WORD].copy_from_slice(&word),
                None => write(cx, Path::Window, address, word),
            }
        }
        Path::Window => {
            if !cx.paged_window().write(address, word) {
                write(cx, Path::Port, address, word);
            }
        }
        Path::Port => {
            let access = Access::little_endian(address, AccessSize::Four);
            cx.write_sized(BUS, access, u32::from_le_bytes(word).into());
        }
    }
}

/// The part of the model that a snapshot holds.
#[derive(Clone)]
struct Model {
    bytes: Vec<u8>,
    protected: Range<u32>,
}

struct Comparison {
    board: Board,
    model: Model,
    /// The watch on each byte that has one.
    watches: BTreeMap<usize, ProbeId>,
    /// The bytes that are marked as translated code.
    code: BTreeSet<usize>,
    history: Vec<(Snapshot, Model)>,
}

impl Comparison {
    fn new() -> Self {
        let mut board = Board::new(SIZE as u32, BASES[0]);
        for base in &BASES[1..] {
            board.map("ram.bus", *base);
        }
        board.machine.prepare().unwrap();
        Self {
            board,
            model: Model {
                bytes: vec![0; SIZE],
                protected: 0..0,
            },
            watches: BTreeMap::new(),
            code: BTreeSet::new(),
            history: Vec::new(),
        }
    }

    fn apply(&mut self, step: Step) {
        match step {
            Step::Read { path, base, offset } => {
                let word = self
                    .board
                    .run_as(CPU, move |cx| read(cx, path, base + offset as u32));
                assert_eq!(word, self.model.bytes[offset..][..WORD]);
            }
            Step::Write {
                path,
                base,
                offset,
                word,
            } => {
                let stamp = self.stamp();
                self.board
                    .run_as(CPU, move |cx| write(cx, path, base + offset as u32, word));
                let mut addresses = (offset..offset + WORD).map(|address| address as u32);
                if !addresses.any(|address| self.model.protected.contains(&address)) {
                    self.expect_write(offset, word, stamp);
                }
            }
            Step::Poke { offset, word } => {
                let stamp = self.stamp();
                self.board.poke(offset, &word);
                self.expect_write(offset, word, stamp);
            }
            Step::Protect(range) => {
                self.model.protected = range.clone();
                self.board.run_as(RAM, |cx| cx.protect(vec![range]));
            }
            Step::ToggleWatch { offset } => self.toggle_watch(offset),
            Step::MarkCode { offset } => {
                self.board.run_as(CPU, move |cx| {
                    cx.paged_window().mark_code(offset as u32, WORD)
                });
                self.code.extend(offset..offset + WORD);
            }
            Step::Snapshot => self
                .history
                .push((self.board.machine.snapshot(), self.model.clone())),
            Step::Restore(_) if self.history.is_empty() => {}
            Step::Restore(index) => self.restore(index),
            Step::Checkpoint => {
                self.board.save_and_restore();
                self.history.clear();
                self.watches.clear();
                self.code.clear();
            }
        }
    }

    fn stamp(&mut self) -> u64 {
        self.board.run_as(CPU, |cx| cx.paged_window().stamp())
    }

    /// Writes a word to the model, and checks that the watches and the translator have been told
    /// of exactly the bytes that changed.
    fn expect_write(&mut self, offset: usize, word: [u8; WORD], stamp_before: u64) {
        let mut expected_changes = BTreeMap::new();
        let mut code_has_changed = false;
        for (address, byte) in (offset..).zip(word) {
            if self.model.bytes[address] != byte {
                self.model.bytes[address] = byte;
                code_has_changed |= self.code.remove(&address);
                if let Some(&probe) = self.watches.get(&address) {
                    expected_changes.insert(probe, Value::from(byte));
                }
            }
        }
        let mut changes = BTreeMap::new();
        for entry in self.board.take_log() {
            if let Entry::Change { probe, value, .. } = entry {
                changes.insert(probe, value);
            }
        }
        assert_eq!(changes, expected_changes);
        assert_eq!(self.stamp() != stamp_before, code_has_changed);
    }

    fn toggle_watch(&mut self, offset: usize) {
        let machine = &mut self.board.machine;
        if let Some(probe) = self.watches.remove(&offset) {
            machine.remove_probe(probe);
        } else {
            let handle = machine.handle(&format!("ram.data[{offset}]")).unwrap();
            self.watches.insert(offset, machine.watch(handle));
        }
    }

    fn restore(&mut self, index: Index) {
        let stamp = self.stamp();
        let (snapshot, model) = index.get(&self.history);
        let first_in_page = self
            .board
            .machine
            .handle(&format!("ram.data[{PAGE}]"))
            .unwrap();
        assert_eq!(
            self.board.machine.peek_in(snapshot, first_in_page),
            model.bytes[PAGE].into()
        );
        self.board.machine.restore_snapshot(snapshot);
        self.model = model.clone();
        assert_ne!(
            self.stamp(),
            stamp,
            "translated code must be checked after a restore"
        );
    }

    /// The digest must depend on the contents alone, and not on how they came about.
    fn check_digest(&mut self) {
        let mut fresh = Self::new().board;
        fresh.poke(0, &self.model.bytes);
        fresh
            .machine
            .run_until(self.board.machine.now(), &mut Vec::new())
            .unwrap();
        self.board.run_as(RAM, |cx| cx.protect(Vec::new()));
        assert_eq!(self.board.machine.digest(), fresh.machine.digest());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn paged_memory_behaves_as_an_array_of_bytes(steps in prop::collection::vec(steps(), 0..120)) {
        let mut comparison = Comparison::new();
        for step in steps {
            comparison.apply(step);
            prop_assert!(comparison.board.contents(SIZE) == comparison.model.bytes);
        }
        comparison.check_digest();
    }
}
