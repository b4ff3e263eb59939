//! Stable sorting through one copy of the algorithm. Each call of a standard sort would add its own copy to the wasm.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// For a key that is costly to work out.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        apply(swaps(self.len(), &|a, b| compare(&self[a], &self[b])), self);
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        apply(swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])), self);
    }
}

/// In order, and each once.
pub fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.order();
    items.dedup();
    items
}

fn apply<T>(swaps: Vec<usize>, items: &mut [T]) {
    for (to, from) in swaps.into_iter().enumerate() {
        items.swap(to, from);
    }
}

/// For each place in turn, the place to swap it with. None at all if they are in order.
#[inline(never)]
#[expect(clippy::disallowed_methods, reason = "this is the one copy")]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for to in 0..length {
        // What stood before `to` has been swapped away, so follow it.
        while sources[to] < to {
            sources[to] = sources[sources[to]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "it is the reference")]
    fn agrees_with_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut own: Vec<_> = (0..length).map(|at| (rng.u8(..20), at)).collect();
            let mut standard = own.clone();
            own.order_by_key(|(key, _)| *key);
            standard.sort_by_key(|(key, _)| *key);
            assert_eq!(own, standard);
        }
    }
}
