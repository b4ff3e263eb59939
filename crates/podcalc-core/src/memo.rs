//! Keeps what was worked out from a shared object for as long as that object stays in the input.

use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
pub struct Memo<K, V> {
    by_address: HashMap<usize, Kept<K, V>>,
}

#[derive(Debug)]
struct Kept<K, V> {
    /// Held, so that no other object can get its address.
    _object: Arc<K>,
    value: V,
    is_used: bool,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { by_address: HashMap::new() }
    }
}

impl<K, V> Memo<K, V> {
    pub fn get(&mut self, object: &Arc<K>, work_out: impl FnOnce() -> V) -> &V {
        let new = || Kept { _object: object.clone(), value: work_out(), is_used: true };
        let kept = self.by_address.entry(Arc::as_ptr(object).addr()).or_insert_with(new);
        kept.is_used = true;
        &kept.value
    }

    /// Forgets whatever was not asked for since the last sweep.
    pub fn sweep(&mut self) {
        self.by_address.retain(|_, kept| std::mem::take(&mut kept.is_used));
    }
}
