//! Removing a splice, which is a connection between two ports.
//!
//! The messages that are in flight on the splice are lost at once. Its two elements learn of the
//! removal only when the craft is next *arranged*, which is to rebuild its cells and start its new
//! elements. By then a new splice may have taken the old one's place, and an input that it holds at
//! the same level never sees a zero in between.

use super::Machine;
use crate::message::Message;
use crate::wiring::{End, Splice};

/// A port that has lost a splice.
pub(super) struct CutEnd {
    end: End,
    /// For an input that the splice may have left at a value other than zero: the zero of its type.
    zero: Option<Message>,
}

impl Machine {
    /// Removes the splice at `position` in [`Machine::splices`]. Later splices move down by one.
    ///
    /// Messages in flight on it are lost. An input that holds a value falls to zero, unless a new
    /// splice gives it another before the craft is next run or poked.
    ///
    /// # Panics
    /// If there is no splice at `position`.
    pub fn unsplice(&mut self, position: usize) {
        let renumber = |other: usize| other - usize::from(other > position);
        let mut messages = self.messages_in_flight();
        let lost_messages = messages.extract_if(.., |(link, _)| link.splice == position);
        let last_lost = lost_messages.last().map(|(_, envelope)| envelope.message);
        for (link, _) in &mut messages {
            link.splice = renumber(link.splice);
        }
        let splice = self.wiring.splices.remove(position);
        let saved = self.saved_splice(&splice);
        if !self.removed_splices.contains(&saved) {
            self.removed_splices.push(saved);
        }
        let was_connected = self.connected_splices.remove(&position);
        self.connected_splices = self
            .connected_splices
            .iter()
            .copied()
            .map(renumber)
            .collect();
        if was_connected {
            self.note_cut_ends(splice, last_lost);
        }
        self.note_rewiring();
        // The cells name splices by their positions, so they cannot wait to be rebuilt.
        self.rebuild_cells(self.detached_elements().collect(), messages);
    }

    /// `last_lost` is the last of any messages that were in flight on the splice.
    fn note_cut_ends(&mut self, splice: Splice, last_lost: Option<Message>) {
        let mut zero = None;
        if self.wiring.port(splice.sink).carries.holds() {
            // If a change has been lost, the input still has some earlier value.
            let value = last_lost.as_ref().or(self.value_of_output(splice.source));
            zero = value.map(Message::zeroed);
        }
        self.cut_ends.push(CutEnd {
            end: splice.source,
            zero: None,
        });
        self.cut_ends.push(CutEnd {
            end: splice.sink,
            zero,
        });
    }

    /// The value that an output gives its splices, unless that is zero.
    fn value_of_output(&self, output: End) -> Option<&Message> {
        let kept = &self.instance(output.element).kept;
        if kept.health.is_off {
            return None;
        }
        kept.held[output.port].as_ref()
    }

    /// Tells each element which of its ports have lost a splice.
    pub(super) fn announce_cuts(&mut self, cut_ends: &[CutEnd]) {
        for &CutEnd { end, .. } in cut_ends {
            self.call_element(end.element, |element, cx| element.unspliced(end.port, cx));
        }
    }

    /// Gives zero to each input that has lost its splice, unless a new one has sent it a value.
    pub(super) fn zero_cut_inputs(&mut self, cut_ends: Vec<CutEnd>) {
        for CutEnd { end, zero } in cut_ends {
            let gives_value = |splice: &Splice| {
                splice.sink == end && self.value_of_output(splice.source).is_some()
            };
            if let Some(zero) = zero
                && !self.wiring.splices.iter().any(gives_value)
            {
                self.act_on_cell(end.element, |state, plan, local| {
                    state.deliver(plan, local, end.port, zero);
                });
            }
        }
    }
}
