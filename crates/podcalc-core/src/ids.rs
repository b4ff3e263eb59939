//! Typed positions in the lists of an analysis, so that a node's cannot be taken for a workload's.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A position in a list that has one entry for each thing of some kind.
pub trait Id: Copy + 'static {
    fn from_index(index: usize) -> Self;

    fn index(self) -> usize;

    /// The ids of a list of this length, in order.
    fn all(length: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..length).map(Self::from_index)
    }

    /// Like `enumerate`, with ids.
    fn enumerate<T>(list: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        list.into_iter().enumerate().map(|(index, item)| (Self::from_index(index), item))
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(usize);

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }

        id!(@indexes $name, [T]);
        id!(@indexes $name, Vec<T>);
    };
    (@indexes $name:ident, $list:ty) => {
        impl<T> Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

id! {
    /// A Pod or a pod template, by its place in the input.
    WorkloadId
}

id! {
    /// A node, by its place among the nodes that the scheduler is given.
    NodeId
}
