//! Where a copy of the element stands in an FMU's life, and how an instance can be brought there.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::interface::Changes;
use flatsat_kernel::Value;

/// It settles the FMU's state, as that follows from what the FMU was given, and when.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// Exchanges so far. The first initialises the FMU, and each other is a step.
    pub exchanges: u64,
    /// A hash of all the changes that they carried.
    lineage: [u8; 32],
}

impl Position {
    pub fn after(self, changes: &Changes) -> Self {
        let hash = || Sha256::digest(encoded(&(self, changes))).into();
        Self {
            exchanges: self.exchanges + 1,
            lineage: if changes.is_empty() {
                self.lineage
            } else {
                hash()
            },
        }
    }
}

/// Bytes that are equal just where values are, even those that are not numbers.
pub fn encoded(values: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(values, &mut bytes).expect("values are plain data");
    bytes
}

/// Bytes on the heap, estimated.
pub fn weight(values: &[(usize, Vec<Value>)]) -> usize {
    let item = |value: &Value| {
        size_of::<Value>()
            + if let Value::Text(text) = value {
                text.len()
            } else {
                0
            }
    };
    size_of_val(values)
        + values
            .iter()
            .flat_map(|(_, items)| items)
            .map(item)
            .sum::<usize>()
}

/// Stands for a state that the FMU holds, after so many exchanges. The state is freed once no route starts from it.
pub type Mark = Arc<u64>;

#[derive(Clone, Default)]
pub enum Origin {
    #[default]
    NewInstance,
    Mark(Mark),
    /// The changes passed their limit, and were dropped.
    Forgotten,
}

/// The changes of one exchange. Copies of a route share the links that they have in common.
struct Link {
    exchange: u64,
    changes: Vec<(usize, Vec<Value>)>,
    earlier: Option<Arc<Link>>,
}

impl Drop for Link {
    /// In a loop, as recursion down a long chain would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut link) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = link.earlier.take();
        }
    }
}

#[derive(Clone, Default)]
pub struct Route {
    pub origin: Origin,
    pub end: Position,
    latest: Option<Arc<Link>>,
    bytes: usize,
}

impl Route {
    pub fn starting(origin: Origin, end: Position) -> Self {
        Self {
            origin,
            end,
            latest: None,
            bytes: 0,
        }
    }

    /// Adds an exchange, and forgets the way if that takes more than `limit` bytes.
    pub fn extend(&mut self, changes: &Changes, limit: usize) {
        let (exchange, end) = (self.end.exchanges, self.end.after(changes));
        self.end = end;
        if changes.is_empty() || matches!(self.origin, Origin::Forgotten) {
            return;
        }
        let link = Link {
            exchange,
            changes: changes.clone().into_iter().collect(),
            earlier: self.latest.take(),
        };
        self.bytes += size_of::<Link>() + 2 * size_of::<usize>() + weight(&link.changes);
        self.latest = Some(Arc::new(link));
        if self.bytes > limit {
            *self = Self::starting(Origin::Forgotten, end);
        }
    }

    /// The number of its first exchange.
    pub fn first(&self) -> u64 {
        if let Origin::Mark(mark) = &self.origin {
            **mark
        } else {
            0
        }
    }

    /// Each exchange from the origin on, with its changes.
    pub fn exchanges(&self) -> impl Iterator<Item = (u64, Changes)> {
        let mut links = Vec::from_iter(std::iter::successors(self.latest.as_deref(), |link| {
            link.earlier.as_deref()
        }));
        (self.first()..self.end.exchanges).map(move |exchange| {
            let link = links.pop_if(|link| link.exchange == exchange);
            (
                exchange,
                link.into_iter()
                    .flat_map(|link| link.changes.clone())
                    .collect(),
            )
        })
    }
}
