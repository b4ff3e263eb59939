//! A short list of named strings.

use serde::{Serialize, Serializer};

/// Amounts by resource, or contents by file name. It serializes as an object.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "std::collections::BTreeMap<String, String>")
)]
pub struct Entries(Box<[(Box<str>, Box<str>)]>);

impl Entries {
    pub(crate) fn new<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, String)>) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.as_ref().into(), value.into())).collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }
}

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
