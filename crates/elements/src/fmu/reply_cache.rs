//! An FMU's recent replies. When the kernel goes back to a snapshot and runs on with the same
//! inputs, the exchanges are answered from here, and the FMU itself need not be taken back.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. An
//! *exchange* gives the FMU its changed inputs, has it take one step, and reads its outputs. The
//! first exchange initialises it instead of stepping it. The *reply* is what was read. A
//! [`Position`] identifies a state of the FMU by the number of exchanges and the inputs that have
//! led to it.

use std::collections::VecDeque;

use flatsat_base::Result;

use super::history::{IndexedValues, Position, heap_bytes};

/// The most memory that the cache takes. The replies between two of the kernel's own snapshots take
/// far less.
const MAX_BYTES: usize = 16 << 20;

/// What an FMU has given in one exchange.
#[derive(Clone)]
pub struct Reply {
    /// The variables that were read.
    pub values: IndexedValues,
    pub warnings: Vec<String>,
}

struct CachedReply {
    /// The position after the exchange.
    position: Position,
    reply: Result<Reply>,
}

impl CachedReply {
    /// An estimate of the memory that this takes.
    fn bytes(&self) -> usize {
        let mut bytes = size_of::<Self>();
        if let Ok(reply) = &self.reply {
            bytes += heap_bytes(&reply.values);
            bytes += reply.warnings.iter().map(String::len).sum::<usize>();
        }
        bytes
    }
}

/// The replies of consecutive exchanges, the oldest first.
#[derive(Default)]
pub struct ReplyCache {
    replies: VecDeque<CachedReply>,
    bytes: usize,
}

impl ReplyCache {
    /// The reply of the exchange that led to `position`, if that is still kept.
    pub fn find(&self, position: Position) -> Option<&Result<Reply>> {
        let oldest = self.replies.front()?.position;
        let index = position.exchanges.checked_sub(oldest.exchanges)?;
        let cached = self.replies.get(index.try_into().ok()?)?;
        if cached.position == position {
            Some(&cached.reply)
        } else {
            None
        }
    }

    /// Keeps the reply of an exchange that led from `before` to `after`.
    pub fn insert(&mut self, before: Position, after: Position, reply: Result<Reply>) {
        // Replies beyond `before` belong to a run that had other inputs.
        while let Some(dropped) = self.replies.pop_back_if(|last| last.position != before) {
            self.bytes -= dropped.bytes();
        }
        while self.bytes > MAX_BYTES
            && let Some(dropped) = self.replies.pop_front()
        {
            self.bytes -= dropped.bytes();
        }
        let cached = CachedReply {
            position: after,
            reply,
        };
        self.bytes += cached.bytes();
        self.replies.push_back(cached);
    }
}
