//! A cache that keeps what was computed from an object for as long as that object stays in the input.
//!
//! A cache is only right if its key holds everything that the cached code can see. [`Memo::map`] therefore takes a
//! function pointer, which cannot capture anything. The function sees the object and a context, and both are the key.

use std::collections::HashMap;
use std::sync::Arc;

/// The values `V` that one function gave for shared objects `K`, all in one context `C`.
///
/// An object is known by its address, since a document that was not edited gives the same `Arc` again.
#[derive(Debug)]
pub struct Memo<K, V, C> {
    context: Option<C>,
    by_address: HashMap<usize, Entry<K, V>>,
}

#[derive(Debug)]
struct Entry<K, V> {
    /// Keeps the object alive, so that no other object can get its address.
    _object: Arc<K>,
    value: V,
    is_used: bool,
}

impl<K, V, C> Default for Memo<K, V, C> {
    fn default() -> Self {
        Self { context: None, by_address: HashMap::new() }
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
            self.by_address.clear();
        }
        let context = self.context.insert(context);

        let mut values = Vec::new();
        for object in objects {
            let entry = self.by_address.entry(Arc::as_ptr(object).addr()).or_insert_with(|| Entry {
                _object: object.clone(),
                value: compute(object, context),
                is_used: false,
            });
            entry.is_used = true;
            values.push(entry.value.clone());
        }
        self.by_address.retain(|_, entry| std::mem::take(&mut entry.is_used));
        values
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
