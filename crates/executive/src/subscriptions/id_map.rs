//! A map from the numbers of subscriptions or of probes, which is quick to look up.
//!
//! Each record of a run is looked up several times, to find the subscription that it is for. Most
//! records are for a few busy subscriptions, so the map remembers where it has lately found them.

use std::ops::Index;

/// The number of positions that the map remembers.
const HINTS: usize = 64;

/// Holds values by number, in the order of the numbers.
pub(super) struct IdMap<V> {
    /// The values are boxed so that removing an early one moves little.
    entries: Vec<(usize, Box<V>)>,
    /// For each remainder of a number by [`HINTS`]: where such a one was last put, or changed.
    hints: [usize; HINTS],
}

impl<V> Default for IdMap<V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            hints: [0; HINTS],
        }
    }
}

impl<V> IdMap<V> {
    /// The position of `id`, or else the position at which it would be inserted.
    #[inline(always)]
    fn position(&self, id: usize) -> Result<usize, usize> {
        let hint = self.hints[id % HINTS];
        match self.entries.get(hint) {
            Some(&(found, _)) if found == id => Ok(hint),
            _ => self.entries.binary_search_by_key(&id, |&(found, _)| found),
        }
    }

    pub fn contains_key(&self, id: &usize) -> bool {
        self.position(*id).is_ok()
    }

    #[inline(always)]
    pub fn get(&self, id: &usize) -> Option<&V> {
        let (_, value) = &self.entries[self.position(*id).ok()?];
        Some(value)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: &usize) -> Option<&mut V> {
        let position = self.position(*id).ok()?;
        self.hints[id % HINTS] = position;
        let (_, value) = &mut self.entries[position];
        Some(value)
    }

    /// Adds a value, in place of any that has the same number.
    pub fn insert(&mut self, id: usize, value: V) {
        let entry = (id, Box::new(value));
        match self.position(id) {
            Ok(position) => self.entries[position] = entry,
            Err(position) => {
                self.entries.insert(position, entry);
                self.hints[id % HINTS] = position;
            }
        }
    }

    pub fn remove(&mut self, id: &usize) -> Option<V> {
        let (_, value) = self.entries.remove(self.position(*id).ok()?);
        Some(*value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&usize, &V)> {
        self.entries.iter().map(|(id, value)| (id, &**value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&usize, &mut V)> {
        self.entries
            .iter_mut()
            .map(|(id, value)| (&*id, &mut **value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    pub fn into_entries(self) -> impl Iterator<Item = (usize, V)> {
        self.entries.into_iter().map(|(id, value)| (id, *value))
    }
}

impl<V> Index<&usize> for IdMap<V> {
    type Output = V;

    fn index(&self, id: &usize) -> &V {
        self.get(id).expect("the number is in the map")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_and_listed_in_order_after_others_are_removed() {
        let mut map = IdMap::default();
        for (id, name) in [(0, "a"), (1, "b"), (9, "d"), (2, "c")] {
            map.insert(id, name);
        }
        assert_eq!(map.get_mut(&2), Some(&mut "c"));
        assert_eq!(map.remove(&1), Some("b"));
        assert_eq!(map.remove(&1), None);
        assert_eq!([map[&0], map[&2], map[&9]], ["a", "c", "d"]);
        let entries = Vec::from_iter(map.into_entries());
        assert_eq!(entries, [(0, "a"), (2, "c"), (9, "d")]);
    }
}
