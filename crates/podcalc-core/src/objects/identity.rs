//! Finds the objects that share a kind, a namespace and a name, and the one that stands for them.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt};

use crate::memo::Memo;
use crate::model::{Counted, Meta, Workload};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    /// Which of a custom resource's pod templates it is.
    role: Option<&'a str>,
}

impl<'a> Identity<'a> {
    /// `None` for an object that has no name, or whose name the API server would generate.
    pub fn new(kind: &'a str, meta: &'a Meta, role: Option<&'a str>) -> Option<Self> {
        meta.has_name.then(|| Self { kind, namespace: meta.namespace(), name: &meta.name, role })
    }
}

/// For each object, the place of the one that stands for it: the last manifest, or else the last live copy.
pub(super) fn survivors(objects: &[(Option<Identity<'_>>, &Meta)]) -> Vec<usize> {
    let mut firsts: HashMap<&Identity<'_>, usize> = HashMap::with_capacity(objects.len());
    let mut first_of_each = Vec::with_capacity(objects.len());
    let mut survivor_by_first: Vec<usize> = (0..objects.len()).collect();
    for (index, (identity, meta)) in objects.iter().enumerate() {
        let first = identity.as_ref().map_or(index, |identity| *firsts.entry(identity).or_insert(index));
        if first != index && meta.replaces(objects[survivor_by_first[first]].1) {
            survivor_by_first[first] = index;
        }
        first_of_each.push(first);
    }
    first_of_each.into_iter().map(|first| survivor_by_first[first]).collect()
}

/// An object that may have twins.
pub(super) trait Identified {
    fn identity(&self) -> (Option<Identity<'_>>, &Meta);
}

impl Identified for Workload {
    fn identity(&self) -> (Option<Identity<'_>>, &Meta) {
        (Identity::new(&self.kind_name, &self.meta, self.role.as_deref()), &self.meta)
    }
}

impl Identified for Counted {
    fn identity(&self) -> (Option<Identity<'_>>, &Meta) {
        (Identity::new(&self.kind, &self.meta, None), &self.meta)
    }
}

/// Keeps the hash of each identity between analyses, so that an edit looks only at the objects that may be twins.
#[derive(Debug, Default)]
pub struct IdentityMemo {
    pub(super) workloads: Memo<Workload, u64, ()>,
    pub(super) counted: Memo<Counted, u64, ()>,
}

/// As [`survivors`], for a list that can be as long as a cluster.
pub(super) fn survivors_of_many<T: Identified>(objects: &[&Arc<T>], memo: &mut Memo<T, u64, ()>) -> Vec<usize> {
    let hashes =
        memo.map(objects.iter().copied(), (), |object, ()| FixedState::default().hash_one(object.identity().0));
    let suspects = places_of_repeats(&hashes);
    let identities: Vec<_> = suspects.iter().map(|place| objects[*place].identity()).collect();
    let mut all: Vec<usize> = (0..objects.len()).collect();
    for (place, survivor) in suspects.iter().zip(survivors(&identities)) {
        all[*place] = suspects[survivor];
    }
    all
}

fn places_of_repeats(hashes: &[u64]) -> Vec<usize> {
    let mut latest = HashMap::with_capacity(hashes.len());
    let mut is_repeated = vec![false; hashes.len()];
    for (place, hash) in hashes.iter().enumerate() {
        if let Some(earlier) = latest.insert(*hash, place) {
            (is_repeated[earlier], is_repeated[place]) = (true, true);
        }
    }
    (0..hashes.len()).filter(|place| is_repeated[*place]).collect()
}
