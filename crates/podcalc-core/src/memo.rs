//! A cache that keeps what was computed from an object for as long as that object stays in the input.
//!
//! A cache is only right if its key holds everything that the cached code can see. [`Memo::map`] therefore takes a
//! function pointer, which cannot capture anything. The function sees the object and a context, and both are the key.

use std::mem;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

/// The values `V` that one function gave for shared objects `K`, all in one context `C`.
///
/// An object is known by its address, since a document that was not edited gives the same `Arc` again.
#[derive(Debug)]
pub struct Memo<K, V, C> {
    context: Option<C>,
    /// In the order of the previous call. Each keeps its object alive, so that no other object can get its address.
    entries: Vec<Option<(Arc<K>, V)>>,
}

impl<K, V, C> Default for Memo<K, V, C> {
    fn default() -> Self {
        Self { context: None, entries: Vec::new() }
    }
}

impl<K, V: Clone, C: PartialEq> Memo<K, V, C> {
    /// Gives `compute(object, &context)` for each object, in order.
    ///
    /// A value from the previous call is reused if its object is the same and the contexts are equal. The values of
    /// objects that are no longer there are dropped.
    pub fn map<'a>(
        &mut self,
        objects: impl IntoIterator<Item = &'a Arc<K>>,
        context: C,
        compute: fn(&Arc<K>, &C) -> V,
    ) -> Vec<V>
    where
        K: 'a,
    {
        if self.context.as_ref() != Some(&context) {
            self.entries.clear();
        }
        let context = self.context.insert(context);

        let mut earlier = mem::take(&mut self.entries);
        let mut finder = Finder::new(earlier.iter().flatten().map(|(object, _)| Arc::as_ptr(object).addr()).collect());
        let mut values = Vec::with_capacity(earlier.len());
        self.entries.reserve(earlier.len());
        for object in objects {
            let known = finder.find(Arc::as_ptr(object).addr()).and_then(|place| earlier[place].take());
            let (object, value) = known.unwrap_or_else(|| (object.clone(), compute(object, context)));
            values.push(value.clone());
            self.entries.push(Some((object, value)));
        }
        values
    }
}

/// Finds addresses in a list. An edit leaves most objects in their order, so it first tries the one after the last.
struct Finder {
    addresses: Vec<usize>,
    next: usize,
    /// The place of each address from `indexed_from` on. It grows only as far back as a search needs.
    places: HashMap<usize, usize>,
    indexed_from: usize,
}

impl Finder {
    fn new(addresses: Vec<usize>) -> Self {
        Self { next: 0, places: HashMap::new(), indexed_from: addresses.len(), addresses }
    }

    /// What stands before the first mismatch has all been found already, so it needs no index.
    fn find(&mut self, address: usize) -> Option<usize> {
        if self.addresses.get(self.next) != Some(&address) {
            while self.indexed_from > self.next {
                self.indexed_from -= 1;
                self.places.insert(self.addresses[self.indexed_from], self.indexed_from);
            }
            self.next = *self.places.get(&address)?;
        }
        self.next += 1;
        Some(self.next - 1)
    }
}

/// Whether two lists hold the very same objects in the same order. It is for a context's `PartialEq`.
pub fn same_objects<'a, T: 'a>(
    a: impl IntoIterator<Item = &'a Arc<T>>,
    b: impl IntoIterator<Item = &'a Arc<T>>,
) -> bool {
    a.into_iter().map(Arc::as_ptr).eq(b.into_iter().map(Arc::as_ptr))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::Memo;

    /// Each call makes a new `Arc`, so a value's address tells whether it was computed again.
    fn multiply(number: &Arc<u32>, factor: &u32) -> Arc<u32> {
        Arc::new(**number * factor)
    }

    #[test]
    fn reuses_a_value_only_for_the_same_object_in_an_equal_context() {
        let (kept, edited) = (Arc::new(2), Arc::new(3));
        let mut memo = Memo::default();
        let first = memo.map([&kept, &edited], 10, multiply);

        let second = memo.map([&kept, &Arc::new(4)], 10, multiply);
        assert!(Arc::ptr_eq(&first[0], &second[0]));
        assert_eq!(*second[1], 40);
        assert_eq!(Arc::strong_count(&edited), 1, "an object that left the input is released");

        assert_eq!(*memo.map([&kept], 100, multiply)[0], 200);
    }
}
