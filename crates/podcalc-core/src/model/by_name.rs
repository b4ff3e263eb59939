//! A small map sorted by name. A pod holds dozens, so each must cost less than a B-tree node.

use std::sync::Arc;

use crate::order::Order;

/// Up to this many names, a scan beats a binary search, because the lengths alone rule most names out.
const MOST_SCANNED: usize = 24;

pub type Name = Arc<str>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByName<V>(Vec<(Name, V)>);

impl<V> Default for ByName<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> ByName<V> {
    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| (**key).cmp(name))
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        if self.0.len() <= MOST_SCANNED {
            return self.0.iter().find(|(key, _)| **key == *name).map(|(_, value)| value);
        }
        self.search(name).ok().map(|at| &self.0[at].1)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn insert(&mut self, name: impl Into<Name>, value: V) {
        let name = name.into();
        match self.search(&name) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name, value)),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(key, _)| **key != *name);
    }

    pub fn get_or_insert(&mut self, name: &Name, value: impl FnOnce() -> V) -> &mut V {
        // Most names are shared, so their addresses find them without a look at the letters.
        let shared = self.0.iter().take(MOST_SCANNED).position(|(key, _)| Arc::ptr_eq(key, name));
        let at = shared.map_or_else(|| self.search(name), Ok).unwrap_or_else(|at| {
            self.0.insert(at, (name.clone(), value()));
            at
        });
        &mut self.0[at].1
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &V)> + Clone {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> + Clone {
        self.0.iter().map(|(name, _)| name)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Of equal names, the last wins.
impl<V> FromIterator<(Name, V)> for ByName<V> {
    fn from_iter<I: IntoIterator<Item = (Name, V)>>(entries: I) -> Self {
        Self::from_unsorted(entries.into_iter().collect())
    }
}

impl<V> ByName<V> {
    /// Apart from `from_iter`, so that the wasm holds one copy for each `V` and not one for each iterator.
    fn from_unsorted(mut entries: Vec<(Name, V)>) -> Self {
        entries.order_by(|(a, _), (b, _)| a.cmp(b));
        entries.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                std::mem::swap(later, kept);
            }
            is_same
        });
        entries.shrink_to_fit();
        Self(entries)
    }
}
